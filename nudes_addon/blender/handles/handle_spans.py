"""When a handle acts: from its first key to its last, or else about the frame it was placed in.

A handle that has been neither keyed nor moved does nothing. One that acts fades in and out, except
where the figure has no animation to fade from or to. Drivers on its constraints see to all this.
They are simple expressions, which Blender evaluates without Python and without the add-on.
"""

from typing import cast

import numpy as np
from bpy.types import Constraint, FCurve, Object
from mathutils import Matrix

from ..animation.playback import keyed_range
from ..typed import current_scene, has_property, required

FADE = 10  # frames

# The handle's location and Euler rotation when it was seated, that is, put on its limb.
_SEAT_KEY = "nudes_seat"
# The frame in which it was seated, and the first and last frames of the figure's animation.
_FRAMES_KEY = "nudes_frames"

_BEYOND_LAST_FRAME = 2_000_000.0  # Blender has no frame as late as this.
_MOVED = 1e-4  # metres and radians, summed over the location and the rotation

_KEYED_RANGE = "animation_data.action.curve_frame_range"
_TRANSFORM = [f"{name}[{axis}]" for name in ("location", "rotation_euler") for axis in range(3)]
# The driver's variables, each with its data path on the handle. The names are single letters, since
# Blender limits the length of an expression.
_VARIABLES = {
    # The handle's first and last keyed frames, which are both 0 if it has no keys.
    "a": f"{_KEYED_RANGE}[0]",
    "b": f"{_KEYED_RANGE}[1]",
    # The frame in which it was seated, and the start and end of the figure's animation.
    "h": f'["{_FRAMES_KEY}"][0]',
    "s": f'["{_FRAMES_KEY}"][1]',
    "e": f'["{_FRAMES_KEY}"][2]',
    # Its current location and rotation, and in capitals those that it was seated with.
    **dict(zip("xyzuvw", _TRANSFORM, strict=True)),
    **{name: f'["{_SEAT_KEY}"][{index}]' for index, name in enumerate("XYZUVW")},
}


def _window(first: str, last: str) -> str:
    """Return an expression that is 1 between two variables' frames, and fades to 0 outside."""
    fade_in = f"({first}<=s or smoothstep(-{FADE},0,frame-{first}))"
    fade_out = f"({last}>=e or smoothstep(-{FADE},0,{last}-frame))"
    return f"{fade_in}*{fade_out}"


_DISTANCE = "+".join(f"abs({name}-{name.upper()})" for name in "xyzuvw")
_WHEN_KEYED = _window("a", "b")
_WHEN_UNKEYED = f"{_window('h', 'h')}*({_DISTANCE}>{_MOVED})"
_INFLUENCE = f"{_WHEN_KEYED} if a or b else {_WHEN_UNKEYED}"


def drive_influence(constraint: Constraint, handle: Object) -> None:
    """Add the driver that makes a constraint act only when the handle does."""
    fcurve = cast("FCurve", constraint.driver_add("influence"))
    fcurve.keyframe_points.clear()
    driver = required(fcurve.driver)
    for name, path in _VARIABLES.items():
        variable = driver.variables.new()
        variable.name = name
        (target,) = variable.targets
        target.id = handle
        target.data_path = path
        target.use_fallback_value = True  # A handle with no keys has no action.
    driver.expression = _INFLUENCE


def seat(handle: Object, matrix: Matrix) -> None:
    """Move a handle, and record that as the place where it does nothing in the current frame."""
    animated = keyed_range(required(handle.parent))
    # With no animation, every frame is before the start and after the end, so nothing fades.
    start, end = animated or (_BEYOND_LAST_FRAME, -_BEYOND_LAST_FRAME)
    handle.matrix_basis = matrix
    handle[_SEAT_KEY] = _transform_of(handle)
    handle[_FRAMES_KEY] = [float(current_scene().frame_current), start, end]
    handle.update_tag()


def span_of(handle: Object) -> tuple[float, float] | None:
    """Return the frames over which a handle's effect changes, with its fades, or None if idle."""
    if not has_property(handle, _SEAT_KEY):  # One from an earlier release acts in every frame.
        return keyed_range(required(handle.parent), handle) or (1, 1)
    seated_frame, animation_start, animation_end = handle[_FRAMES_KEY]
    first, last = _keyed_frames(handle)
    if not (first or last):
        if not _is_moved(handle):
            return None
        first = last = seated_frame
    if first > animation_start:
        first -= FADE
    if last < animation_end:
        last += FADE
    return first, last


def _keyed_frames(handle: Object) -> tuple[float, float]:
    """Return the first and last keyed frames as the driver reads them: both 0 if there are none."""
    animation = handle.animation_data
    if not (animation and animation.action):
        return 0, 0
    first, last = animation.action.curve_frame_range[:]
    return first, last


def _is_moved(handle: Object) -> bool:
    offsets = np.subtract(_transform_of(handle), handle[_SEAT_KEY][:])
    return bool(np.abs(offsets).sum() > _MOVED)


def _transform_of(handle: Object) -> list[float]:
    return [*handle.location[:], *handle.rotation_euler[:]]
