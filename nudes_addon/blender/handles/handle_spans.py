"""When a handle acts: from its first key to its last, or else about the frame that it came in.

A handle that has been neither keyed nor moved does nothing. One that acts fades in and out, except
where the figure has no animation to fade from or to. Drivers on its constraints see to all this.
They are simple expressions, which Blender evaluates without Python and without the add-on.
"""

from typing import Any

import bpy
import numpy as np

from ..animation.playback import keyed_range

FADE = 10  # frames
_SEAT_KEY = "nudes_seat"  # the handle's location and rotation when it was put on its limb
_FRAMES_KEY = "nudes_frames"  # the frame of that, and the first and last of the figure's animation
_NEVER = 2_000_000.0  # a frame beyond Blender's last
_MOVED = 1e-4  # metres or radians

_KEYS = "animation_data.action.curve_frame_range"
_PLACE = [f"{name}[{axis}]" for name in ("location", "rotation_euler") for axis in range(3)]
_VARIABLES = {
    "a": f"{_KEYS}[0]",
    "b": f"{_KEYS}[1]",
    **{name: f'["{_FRAMES_KEY}"][{index}]' for index, name in enumerate(("h", "s", "e"))},
    **dict(zip("xyzuvw", _PLACE, strict=True)),
    **{name: f'["{_SEAT_KEY}"][{index}]' for index, name in enumerate("XYZUVW")},
}


def _window(first: str, last: str) -> str:
    fade_in = f"({first}<=s or smoothstep(-{FADE},0,frame-{first}))"
    fade_out = f"({last}>=e or smoothstep(-{FADE},0,{last}-frame))"
    return f"{fade_in}*{fade_out}"


_DISTANCE = "+".join(f"abs({name}-{name.upper()})" for name in "xyzuvw")
_INFLUENCE = f"{_window('a', 'b')} if a or b else {_window('h', 'h')}*({_DISTANCE}>{_MOVED})"


def drive(constraint: Any, handle: Any) -> None:
    """Has the constraint act only when the handle does."""
    curve = constraint.driver_add("influence")
    curve.keyframe_points.clear()
    for name, path in _VARIABLES.items():
        variable = curve.driver.variables.new()
        variable.name = name
        (target,) = variable.targets
        target.id, target.data_path = handle, path
        target.use_fallback_value = True  # A handle with no keys has no action.
    curve.driver.expression = _INFLUENCE


def seat(handle: Any, matrix: Any) -> None:
    """Puts the handle here, as the place where it does nothing in the present frame."""
    animated = keyed_range(handle.parent)
    scene: Any = bpy.context.scene
    handle.matrix_basis = matrix
    handle[_SEAT_KEY] = _place_of(handle)
    handle[_FRAMES_KEY] = [float(scene.frame_current), *(animated or (_NEVER, -_NEVER))]
    handle.update_tag()


def span_of(handle: Any) -> tuple[float, float] | None:
    """The frames in which its effect changes, fades and all, or None if it does nothing."""
    action = handle.animation_data and handle.animation_data.action
    keys = action.curve_frame_range[:] if action else (0, 0)
    if _SEAT_KEY not in handle:  # One from an earlier version acts in every frame.
        return keyed_range(handle.parent, handle) or (1, 1)
    seated, begins, ends = handle[_FRAMES_KEY]
    is_moved = np.abs(np.subtract(_place_of(handle), handle[_SEAT_KEY][:])).sum() > _MOVED
    if not (any(keys) or is_moved):
        return None
    first, last = keys if any(keys) else (seated, seated)
    return first - FADE * (first > begins), last + FADE * (last < ends)


def _place_of(handle: Any) -> list[float]:
    return [*handle.location, *handle.rotation_euler]
