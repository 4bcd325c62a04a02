"""Sets or keys one property at a time, so that the user's keys on all the others stay."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...geometry.arrays import Floats
from .. import compat, fingerprints
from .fcurves import Curve, changing, keys_of, set_keys
from .key_updates import digest_of

_SAME = 1e-5  # a difference that single precision may cause, in a colour, an angle or a place


class KeyedValue(NamedTuple):
    """What a source asks of one property over time."""

    holder: Any  # such as an object, a material or a node's socket
    name: str
    frames: Floats
    values: Floats  # (frames, components)
    tolerance: Floats | float

    @property
    def path(self) -> str:
        return str(self.holder.path_from_id(self.name))

    def curves(self) -> list[Curve]:
        return changing(self.path, self.frames, self.values, self.tolerance)

    def is_like(self, other: "KeyedValue") -> bool:
        frames = np.union1d(self.frames, other.frames)
        return all(
            np.allclose(np.interp(frames, self.frames, own), np.interp(frames, other.frames, its))
            for own, its in zip(self.values.T, other.values.T, strict=True)
        )


def write(value: KeyedValue, action_name: str) -> None:
    """Replaces the property's value and its keys. Drivers, strips and other curves stay."""
    owner, first = value.holder.id_data, value.values[0].tolist()
    remove_keys(owner, [value.path])
    setattr(value.holder, value.name, first if len(first) > 1 else first[0])
    add_curves(value.holder, value.name, value.curves(), action_name)
    fingerprints.note(owner, fingerprints.noted(owner) | {value.path: _digest(value)})
    owner.update_tag()


def add_curves(holder: Any, name: str, curves: list[Curve], action_name: str) -> None:
    """Adds a property's curves to the action that plays, or to a new one of that name."""
    owner, is_array = holder.id_data, holder.bl_rna.properties[name].is_array
    if curves and not (owner.animation_data and owner.animation_data.action):
        compat.assign_new_action(owner, action_name)
    for curve in curves:
        # This has Blender make the curve in the right slot, whoever made the action.
        holder.keyframe_insert(name, index=curve.component if is_array else -1)
        fcurve = compat.fcurves_of(owner).find(curve.path, index=curve.component)
        set_keys(fcurve, np.column_stack([curve.frames, curve.values]), curve.interpolation)


def remove_keys(owner: Any, paths: Iterable[str]) -> None:
    """Removes the curves whose paths begin so, and an action that this leaves empty."""
    if compat.shares_curves(owner):
        compat.swap_action(owner.animation_data, owner.animation_data.action.copy())
    fcurves, beginnings = compat.fcurves_of(owner), tuple(paths)
    stale = [curve for curve in fcurves if curve.data_path.startswith(beginnings)]
    for curve in stale:
        fcurves.remove(curve)
    if stale and not fcurves and owner.animation_data.action.users == 1:
        bpy.data.actions.remove(owner.animation_data.action)


def is_as_written(value: KeyedValue) -> bool:
    """Whether the user has left the property alone, since it was given this value."""
    made = fingerprints.noted(value.holder.id_data).get(value.path)
    return _shows(value) if made is None else made == _digest(value)


def _fcurves(value: KeyedValue) -> dict[int, Any]:
    """The property's, by component."""
    path, every = value.path, compat.fcurves_of(value.holder.id_data)
    return {curve.array_index: curve for curve in every if curve.data_path == path}


def _unkeyed(value: KeyedValue) -> dict[int, float]:
    """The components that have no curve, as the others change from frame to frame."""
    present = np.ravel(getattr(value.holder, value.name)).tolist()
    return {n: each for n, each in enumerate(present) if n not in _fcurves(value)}


def _digest(value: KeyedValue) -> int:
    curves = _fcurves(value).values()
    modifiers = sum(len(curve.modifiers) for curve in curves)
    return fingerprints.digest(digest_of(curves), modifiers, _unkeyed(value))


def _shows(value: KeyedValue) -> bool:
    """Whether the property is as `write` would make it."""
    found, wanted = _fcurves(value), {curve.component: curve for curve in value.curves()}
    if found.keys() != wanted.keys():
        return False
    for component, curve in wanted.items():
        fcurve, pairs = found[component], np.column_stack([curve.frames, curve.values])
        is_plain = all(key.interpolation == "LINEAR" for key in fcurve.keyframe_points)
        if fcurve.modifiers or not is_plain or len(fcurve.keyframe_points) != len(pairs):
            return False
        if not np.allclose(keys_of(fcurve), pairs, atol=_SAME):
            return False
    return all(np.isclose(v, value.values[0, n], atol=_SAME) for n, v in _unkeyed(value).items())
