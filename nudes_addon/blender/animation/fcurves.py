"""Writes animation curves in bulk."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...geometry.arrays import Flags, Floats
from ...motion.key_reduction import thin
from .. import compat

CONSTANT, LINEAR, BEZIER = 0, 1, 2  # Blender's numbers for these interpolations
_SAME = 1e-9
_KEY_FIELDS = {  # the numbers to a key, and their type
    **dict.fromkeys(("interpolation", "easing", "handle_left_type", "handle_right_type"), (1, "i")),
    **dict.fromkeys(("co", "handle_left", "handle_right"), (2, "f")),
}


class Curve(NamedTuple):
    path: str
    component: int
    frames: Floats
    values: Floats
    group: str = ""
    interpolation: int = LINEAR


def curves_of(
    path: str,
    frames: Floats,
    values: Floats,
    keep: Flags,
    rest: Iterable[float],
    group: str = "",
    same: float = _SAME,
) -> Iterator[Curve]:
    """A curve for each component that leaves its rest value, keyed only where it changes."""
    frames, values = frames[keep], values[keep]
    moves = np.abs(np.diff(values, axis=0)) > same
    needed = np.zeros(values.shape, dtype=bool)
    needed[:-1] |= moves
    needed[1:] |= moves
    for component, (at_rest, moving) in enumerate(zip(rest, needed.any(axis=0), strict=True)):
        if moving:
            keys = needed[:, component]
            yield Curve(path, component, frames[keys], values[keys, component], group)
        elif abs(values[0, component] - at_rest) > 1e-6:
            yield Curve(path, component, frames[:1], values[:1, component], group)


def changing(path: str, frames: Floats, values: Floats, tolerance: Floats | float) -> list[Curve]:
    """Curves for a property that has been set to its first value; none if it stays there."""
    values = values.reshape(len(frames), -1)
    if np.abs(values - values[0]).max() <= _SAME:
        return []
    keep, _ = thin(frames, values[None], tolerance)
    return list(curves_of(path, frames, values, keep[0], values[0]))


def animate(owner: Any, name: str, curves: list[Curve]) -> bpy.types.Action | None:
    """Gives the owner a new action, if there is anything to put in it."""
    if not curves:
        return None
    action = compat.assign_new_action(owner, name)
    write_curves(action, curves)
    return action


def keys_of(fcurve: Any, field: str = "co") -> Any:
    """By key, the frame and the value."""
    pairs = np.empty(2 * len(fcurve.keyframe_points), dtype=np.float32)
    fcurve.keyframe_points.foreach_get(field, pairs)
    return pairs.reshape(-1, 2)


def set_keys(fcurve: Any, pairs: Floats, interpolation: int) -> None:
    points = fcurve.keyframe_points
    points.clear()
    points.add(len(pairs))
    points.foreach_set("co", pairs.astype(np.float32).ravel())
    points.foreach_set("interpolation", np.full(len(pairs), interpolation, dtype="i"))
    fcurve.update()


def read_curve(fcurve: Any) -> dict[str, Any]:
    """All of its keys, in a form that a custom property can hold."""
    points, group = fcurve.keyframe_points, fcurve.group.name if fcurve.group else ""
    curve = {"path": fcurve.data_path, "index": fcurve.array_index, "group": group}
    for name, (width, kind) in _KEY_FIELDS.items():
        curve[name] = np.empty(width * len(points), dtype=kind)
        points.foreach_get(name, curve[name])
    return curve


def restore_curve(channels: Any, curve: dict[str, Any]) -> None:
    """Gives the channel the keys that `read_curve` read."""
    fcurve = channels.fcurves.find(curve["path"], index=curve["index"])
    if fcurve is None:
        fcurve = channels.fcurves.new(curve["path"], index=curve["index"])
        fcurve.group = channels.groups.get(curve["group"])
    points = fcurve.keyframe_points
    points.clear()
    points.add(len(curve["co"]) // 2)
    for name, (_, kind) in _KEY_FIELDS.items():
        points.foreach_set(name, np.array(curve[name], dtype=kind))
    fcurve.update()


def write_curves(action: bpy.types.Action, curves: Iterable[Curve]) -> None:
    channels = compat.channels(action)
    groups = {group.name: group for group in channels.groups}
    for curve in curves:
        fcurve = channels.fcurves.new(curve.path, index=curve.component)
        if curve.group:
            if curve.group not in groups:
                groups[curve.group] = channels.groups.new(curve.group)
            fcurve.group = groups[curve.group]
        set_keys(fcurve, np.column_stack([curve.frames, curve.values]), curve.interpolation)
