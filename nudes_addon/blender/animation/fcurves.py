"""Reads and writes the keyframes of F-curves in bulk, as arrays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

import bpy
import numpy as np
from bpy.types import ID, Action, FCurve
from numpy.typing import NDArray

from ...geometry.arrays import Flags, Floats
from ...motion.key_reduction import thin
from .. import compat
from ..typed import Singles

# These are the numbers that Blender gives to a keyframe's interpolation.
CONSTANT = 0
LINEAR = 1
BEZIER = 2
# These are its numbers for the two types of handle that stay where they are put.
_FREE = 0
_ALIGNED = 3

KEY_CLEARANCE = 0.011  # frames; Blender merges keys that are within 0.01 of each other
REST_TOLERANCE = 1e-6  # A constant value that is this near its rest value needs no F-curve.
_UNCHANGED = 1e-9  # Two values that are this near each other count as the same.

# For each field of a keyframe that is saved, how many numbers it has and their NumPy type.
_KEYFRAME_FIELDS = {
    "interpolation": (1, "i"),
    "easing": (1, "i"),
    "handle_left_type": (1, "i"),
    "handle_right_type": (1, "i"),
    "co": (2, "f"),
    "handle_left": (2, "f"),
    "handle_right": (2, "f"),
}

# An F-curve's data path and array index, which identify it within an action.
CurveId: TypeAlias = tuple[str, int]
# An F-curve's path, index, group and keyframe fields, in a form that a custom property can hold.
SavedCurve: TypeAlias = dict[str, Any]


class Curve(NamedTuple):
    """An F-curve that is yet to be written."""

    path: str
    component: int  # its array index
    frames: Floats
    values: Floats
    group: str = ""
    interpolation: int = LINEAR
    handles: Floats | None = None  # (keys, 2, 2), left and right; otherwise they are automatic

    @classmethod
    def fitted(cls, path: str, component: int, keys: Floats, group: str) -> Curve:
        """Return a Bézier curve from its keys and their handles, (keys, 3, 2)."""
        return cls(path, component, keys[:, 0, 0], keys[:, 0, 1], group, BEZIER, keys[:, 1:])

    def stays_at(self, value: float) -> bool:
        """Return whether it has just one key, of this value."""
        return len(self.values) == 1 and abs(self.values[0] - value) < REST_TOLERANCE

    def keyframes(self) -> Floats:
        """Return the frame and the value of each key, as (keys, 2)."""
        return np.column_stack([self.frames, self.values])


def curves_of(
    path: str,
    frames: Floats,
    values: Floats,
    keep: Flags,
    rest: Iterable[float],
    group: str = "",
    same: float = _UNCHANGED,
) -> Iterator[Curve]:
    """Yield a curve for each component of a property that leaves its rest value.

    `values` is (samples, components), and `keep` flags the samples that may become keys. Of those,
    a component is keyed only where it differs from a neighbour by more than `same`.
    """
    frames = frames[keep]
    values = values[keep]
    changes = np.abs(np.diff(values, axis=0)) > same
    is_needed = np.zeros(values.shape, dtype=bool)
    is_needed[:-1] |= changes
    is_needed[1:] |= changes
    is_moving = is_needed.any(axis=0)
    for component, (rest_value, moves) in enumerate(zip(rest, is_moving, strict=True)):
        if moves:
            keys = is_needed[:, component]
            yield Curve(path, component, frames[keys], values[keys, component], group)
        elif abs(values[0, component] - rest_value) > REST_TOLERANCE:
            yield Curve(path, component, frames[:1], values[:1, component], group)


def curves_if_changing(
    path: str, frames: Floats, values: Floats, tolerance: Floats | float
) -> list[Curve]:
    """Return reduced curves for a property that is set to its first value, if it leaves that."""
    values = values.reshape(len(frames), -1)
    if np.abs(values - values[0]).max() <= _UNCHANGED:
        return []
    keep = reduced_keys(frames, values, tolerance)
    return list(curves_of(path, frames, values, keep, rest=values[0]))


def reduced_keys(
    frames: Floats, values: Floats, tolerance: Floats | float, on_sphere: bool = False
) -> Flags:
    """Flag the samples of one track, (samples, components), that keyframe reduction keeps."""
    keep, _ = thin(frames, values[None], tolerance, on_sphere=on_sphere)
    result: Flags = keep[0]
    return result


def animate(owner: ID, name: str, curves: list[Curve]) -> Action | None:
    """Give the owner a new action with these curves, unless there are none."""
    if not curves:
        return None
    action = compat.assign_new_action(owner, name)
    write_curves(action, curves)
    return action


def write_curves(action: Action, curves: Iterable[Curve]) -> None:
    """Add curves to an action, which must not have them yet."""
    channels = compat.channels(action)
    groups = {group.name: group for group in channels.groups}
    for curve in curves:
        fcurve = channels.fcurves.new(curve.path, index=curve.component)
        if curve.group:
            if curve.group not in groups:
                groups[curve.group] = channels.groups.new(curve.group)
            fcurve.group = groups[curve.group]
        set_keys(fcurve, curve.keyframes(), curve.interpolation, curve.handles)


def by_id(fcurves: Iterable[FCurve]) -> dict[CurveId, FCurve]:
    return {(fcurve.data_path, fcurve.array_index): fcurve for fcurve in fcurves}


def keys_of(fcurve: FCurve, field: str = "co") -> Singles:
    """Return the frame and the value of each keyframe, or of one of its handles, as (keys, 2)."""
    pairs = np.empty(2 * len(fcurve.keyframe_points), dtype=np.float32)
    fcurve.keyframe_points.foreach_get(field, pairs)
    return pairs.reshape(-1, 2)


def interpolations_of(fcurve: FCurve) -> NDArray[np.intc]:
    """Return each keyframe's interpolation, as a number such as LINEAR."""
    interpolations = np.empty(len(fcurve.keyframe_points), dtype=np.intc)
    fcurve.keyframe_points.foreach_get("interpolation", interpolations)
    return interpolations


def has_placed_handles(fcurve: FCurve) -> bool:
    """Return whether any right handle was put in its place, and is not automatic."""
    kinds = np.empty(len(fcurve.keyframe_points), dtype=np.intc)
    fcurve.keyframe_points.foreach_get("handle_right_type", kinds)
    return bool(np.isin(kinds, (_FREE, _ALIGNED)).any())


def has_linear_keys(fcurve: FCurve) -> bool:
    return bool((interpolations_of(fcurve) == LINEAR).all())


def set_keys(
    fcurve: FCurve, pairs: Floats, interpolation: int, handles: Floats | None = None
) -> None:
    """Replace all the keyframes with these frames and values, (keys, 2)."""
    keyframes = fcurve.keyframe_points
    keyframes.clear()
    keyframes.add(len(pairs))
    keyframes.foreach_set("co", pairs.astype(np.float32).ravel())
    keyframes.foreach_set("interpolation", np.full(len(pairs), interpolation, dtype="i"))
    if handles is not None:
        for side, name in enumerate(("handle_left", "handle_right")):
            keyframes.foreach_set(f"{name}_type", np.full(len(pairs), _FREE, dtype="i"))
            keyframes.foreach_set(name, handles[:, side].astype(np.float32).ravel())
    fcurve.update()


def read_curve(fcurve: FCurve) -> SavedCurve:
    """Copy out an F-curve's keyframes, with their handles and interpolation."""
    keyframes = fcurve.keyframe_points
    group = fcurve.group.name if fcurve.group else ""
    saved: SavedCurve = {"path": fcurve.data_path, "index": fcurve.array_index, "group": group}
    for field, (width, dtype) in _KEYFRAME_FIELDS.items():
        saved[field] = np.empty(width * len(keyframes), dtype=dtype)
        keyframes.foreach_get(field, saved[field])
    return saved


def restore_curve(channels: bpy.types.ActionChannelbag, saved: SavedCurve) -> None:
    """Put back the keyframes that `read_curve` copied, making the F-curve again if it is gone."""
    fcurve = channels.fcurves.find(saved["path"], index=saved["index"])
    if fcurve is None:
        fcurve = channels.fcurves.new(saved["path"], index=saved["index"])
        fcurve.group = channels.groups.get(saved["group"])
    keyframes = fcurve.keyframe_points
    keyframes.clear()
    keyframes.add(len(saved["co"]) // 2)
    for field, (_, dtype) in _KEYFRAME_FIELDS.items():
        keyframes.foreach_set(field, np.array(saved[field], dtype=dtype))
    fcurve.update()
