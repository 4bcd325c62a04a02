"""Sets or keys one property at a time, so that the user's keys on all the others stay."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, cast

import bpy
import numpy as np
from bpy.types import FCurve, bpy_struct

from ...geometry.arrays import Floats
from .. import compat, fingerprints
from ..typed import Animatable, anim_data, required
from .fcurves import Curve, curves_if_changing, has_linear_keys, keys_of, set_keys
from .key_updates import digest_of

_ROUNDING = 1e-5  # a difference that single precision may cause in a colour, an angle or a place


class KeyedValue(NamedTuple):
    """The values that a source asks of one property over time."""

    holder: bpy_struct  # what has the property, such as an object, a material or a node's socket
    name: str
    frames: Floats
    values: Floats  # (frames, components)
    tolerance: Floats | float  # for keyframe reduction, in the property's own values

    @property
    def owner(self) -> Animatable:
        """The data-block whose action animates the property."""
        return _owner_of(self.holder)

    @property
    def path(self) -> str:
        """The property's data path from its owner."""
        return self.holder.path_from_id(self.name)

    def curves(self) -> list[Curve]:
        """Return the curves for the components that change."""
        return curves_if_changing(self.path, self.frames, self.values, self.tolerance)

    def is_like(self, other: KeyedValue) -> bool:
        """Return whether the two give the same values in all the frames of either."""
        frames = np.union1d(self.frames, other.frames)
        for own_values, other_values in zip(self.values.T, other.values.T, strict=True):
            own_resampled = np.interp(frames, self.frames, own_values)
            other_resampled = np.interp(frames, other.frames, other_values)
            if not np.allclose(own_resampled, other_resampled):
                return False
        return True


def _owner_of(holder: bpy_struct) -> Animatable:
    return cast("Animatable", holder.id_data)


def _existing_fcurves(owner: Animatable) -> bpy.types.ActionChannelbagFCurves:
    """Return the F-curves of a data-block that is known to have some."""
    return cast("bpy.types.ActionChannelbagFCurves", compat.fcurves_of(owner))


def write(value: KeyedValue, action_name: str) -> None:
    """Replace the property's value and its keys. Drivers, strips and other F-curves stay."""
    owner = value.owner
    first = value.values[0].tolist()
    remove_keys(owner, [value.path])
    setattr(value.holder, value.name, first if len(first) > 1 else first[0])
    add_curves(value.holder, value.name, value.curves(), action_name)
    fingerprints.note(owner, fingerprints.noted(owner) | {value.path: _digest(value)})
    owner.update_tag()


def add_curves(holder: bpy_struct, name: str, curves: list[Curve], action_name: str) -> None:
    """Add a property's curves to the active action, or else to a new one of that name."""
    owner = _owner_of(holder)
    definition = cast("bpy.types.FloatProperty", holder.bl_rna.properties[name])
    has_action = owner.animation_data and owner.animation_data.action
    if curves and not has_action:
        compat.assign_new_action(owner, action_name)
    for curve in curves:
        # This has Blender make the F-curve in the right slot, whoever made the action.
        holder.keyframe_insert(name, index=curve.component if definition.is_array else -1)
        fcurve = _existing_fcurves(owner).find(curve.path, index=curve.component)
        set_keys(fcurve, curve.keyframes(), curve.interpolation)


def remove_keys(owner: Animatable, paths: Iterable[str]) -> None:
    """Remove the F-curves whose paths begin with any of these, and an action that is left empty.

    If another data-block plays the same F-curves, the owner first gets a copy of the action.
    """
    if compat.shares_curves(owner):
        animation = anim_data(owner)
        compat.swap_action(animation, required(animation.action).copy())
    prefixes = tuple(paths)
    stale = [curve for curve in compat.fcurves_of(owner) if curve.data_path.startswith(prefixes)]
    if not stale:
        return
    fcurves = _existing_fcurves(owner)
    for fcurve in stale:
        fcurves.remove(fcurve)
    action = required(anim_data(owner).action)
    if not fcurves and action.users == 1:
        bpy.data.actions.remove(action)


def is_as_written(value: KeyedValue) -> bool:
    """Return whether the user has left the property alone since it was given this value."""
    written = fingerprints.noted(value.owner).get(value.path)
    if written is None:
        return _matches(value)
    return written == _digest(value)


def _fcurves_by_component(value: KeyedValue) -> dict[int, FCurve]:
    path = value.path
    fcurves = compat.fcurves_of(value.owner)
    return {fcurve.array_index: fcurve for fcurve in fcurves if fcurve.data_path == path}


def _unkeyed_components(value: KeyedValue) -> dict[int, float]:
    """Return the current values that have no F-curve. The others depend on the current frame."""
    current = np.ravel(getattr(value.holder, value.name)).tolist()
    keyed = _fcurves_by_component(value)
    return {index: number for index, number in enumerate(current) if index not in keyed}


def _digest(value: KeyedValue) -> int:
    """Return a digest of the property as it is in Blender."""
    fcurves = _fcurves_by_component(value).values()
    modifier_count = sum(len(fcurve.modifiers) for fcurve in fcurves)
    return fingerprints.digest(digest_of(fcurves), modifier_count, _unkeyed_components(value))


def _matches(value: KeyedValue) -> bool:
    """Return whether the property is as `write` would make it."""
    fcurves = _fcurves_by_component(value)
    wanted = {curve.component: curve for curve in value.curves()}
    if fcurves.keys() != wanted.keys():
        return False
    if not all(_has_keys_of(fcurves[index], curve) for index, curve in wanted.items()):
        return False
    return all(
        np.isclose(number, value.values[0, index], atol=_ROUNDING)
        for index, number in _unkeyed_components(value).items()
    )


def _has_keys_of(fcurve: FCurve, curve: Curve) -> bool:
    return (
        not fcurve.modifiers
        and has_linear_keys(fcurve)
        and len(fcurve.keyframe_points) == len(curve.frames)
        and np.allclose(keys_of(fcurve), curve.keyframes(), atol=_ROUNDING)
    )
