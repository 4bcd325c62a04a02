"""Keys the values of a mesh's shape keys, with care for what the user has keyed there.

The cues have an action of their own, which stores a digest of the keyframes written on each path.
Any animation that was there first is pushed down to the NLA, and the cues are added to it.
"""

import hashlib

import numpy as np
from bpy.types import Action, FCurve, Key, Object

from ...engine.face.shape_sets import LIDS, Weights
from ...geometry.arrays import Flags, Floats
from .. import compat, stored
from ..animation.fcurves import Curve, has_linear_keys, keys_of, reduced_keys, write_curves
from ..animation.nla_stack import curves_in, layers_of, push_down
from ..typed import Singles, anim_data, has_property, required
from .face_meshes import make_single_user, shape_keys_of
from .whole_face import FaceMesh

CUES_KEY = "nudes_face_keys"  # It marks the cues' action, and holds the digests.
CARRIED_KEY = "nudes_carried"  # It marks an action that holds a retargeted face.

# These are all in a shape key's value, which runs from 0 to 1.
_TOLERANCE = 0.01  # for keyframe reduction
_END_TOLERANCE = 1e-7  # for a value of 0 or 1, since lips and lids have to meet exactly
_LEAST_USED = 1e-4  # A shape key that stays below this gets no F-curve.
_SHUT = 0.5  # An eyelid that is keyed beyond this is blinking.
_UNCHANGED = 1e-9  # Values that are this near each other count as the same.

_DIGEST_LENGTH = 16  # hexadecimal digits


def curves_for(mesh: FaceMesh, frames: Floats, weights: Weights) -> dict[str, Curve]:
    """Return, by name, a curve for each shape key that these weights of its shapes ever use."""
    key_blocks = shape_keys_of(mesh.object).key_blocks
    curves = {}
    for name, values in mesh.key_values(weights).items():
        if values.max(initial=0) > _LEAST_USED:
            kept = _needed_keys(frames, values)
            path = key_blocks[name].path_from_id("value")
            curves[name] = Curve(path, 0, frames[kept], values[kept])
    return curves


def _needed_keys(frames: Floats, values: Floats) -> Flags:
    """Flag the samples to key, with none before the first change or after the last."""
    is_at_end = (values < _UNCHANGED) | (values > 1 - _UNCHANGED)
    tolerance = np.where(is_at_end, _END_TOLERANCE, _TOLERANCE)
    kept = reduced_keys(frames, values[:, None], tolerance)
    changes = np.flatnonzero(np.abs(np.diff(values)) > _UNCHANGED)
    first, last = (changes[0], changes[-1] + 1) if len(changes) else (0, 0)
    kept[:first] = False
    kept[last + 1 :] = False
    kept[[first, last]] = True
    return kept


def _edited_paths(keys: Key) -> set[str]:
    """Return the paths in the cues' action whose keyframes are not as they were written."""
    action = _cues_action(keys)
    if not action:
        return set()
    written = _written_digests(action)
    fcurves = compat.channels(action).fcurves
    return {fcurve.data_path for fcurve in fcurves if not _is_as_written(fcurve, written)}


def _is_as_written(fcurve: FCurve, written: dict[str, str]) -> bool:
    return (
        written.get(fcurve.data_path) == _digest(keys_of(fcurve))
        and not fcurve.modifiers
        and has_linear_keys(fcurve)
    )


def conflicts(keys: Key, curves: dict[str, Curve]) -> list[str]:
    """Return the names of the shape keys that were keyed by hand, and whose curves would change."""
    edited = _edited_paths(keys)
    if not edited:
        return []
    written = _written_digests(required(_cues_action(keys)))
    return [
        name
        for name, curve in curves.items()
        if curve.path in edited and written.get(curve.path) != _digest(curve.keyframes())
    ]


def blinks_by_hand(mesh: FaceMesh) -> bool:
    """Return whether the user has edited the cues' keys on an eyelid, or shuts it in an action."""
    keys = shape_keys_of(mesh.object)
    lids = (name for shape in LIDS & mesh.binds.keys() for name in mesh.binds[shape])
    lid_paths = {keys.key_blocks[name].path_from_id("value") for name in lids}
    actions = (layer.action for layer in layers_of(keys))
    shut_paths = {
        fcurve.data_path
        for action in actions
        if not (has_property(action, CUES_KEY) or has_property(action, CARRIED_KEY))
        for fcurve in curves_in(action)
        if (keys_of(fcurve)[:, 1] > _SHUT).any()
    }
    return bool((_edited_paths(keys) | shut_paths) & lid_paths)


def write(mesh: Object, curves: dict[str, Curve], overwrite: bool) -> None:
    """Replace the cues' F-curves. Hand edits stay, except the `conflicts` if it may `overwrite`."""
    if not (curves or _cues_action(shape_keys_of(mesh))):
        return
    make_single_user(mesh)
    keys = shape_keys_of(mesh)
    action = _ensure_cues_action(mesh)
    kept_paths = _edited_paths(keys)
    if overwrite:
        kept_paths -= {curves[name].path for name in conflicts(keys, curves)}
    _remove_curves(keys, action, kept_paths)
    fresh = [curve for curve in curves.values() if curve.path not in kept_paths]
    write_curves(action, fresh)

    earlier = _written_digests(action)
    written = {path: digest for path, digest in earlier.items() if path in kept_paths}
    written |= {curve.path: _digest(curve.keyframes()) for curve in fresh}
    stored.save(action, {"written": written}, CUES_KEY)
    action.update_tag()
    keys.update_tag()


def _remove_curves(keys: Key, action: Action, kept_paths: set[str]) -> None:
    """Remove all F-curves but those kept, and zero the values that Blender would leave behind."""
    fcurves = compat.channels(action).fcurves
    stale_paths = {fcurve.data_path for fcurve in fcurves} - kept_paths
    for path in stale_paths:
        fcurves.remove(fcurves.find(path))
    for shape_key in keys.key_blocks:
        if shape_key.path_from_id("value") in stale_paths:
            shape_key.value = 0


def is_keyed_by_hand(keys: Key | None) -> bool:
    """Return whether shape keys have any animation besides what their cues give them."""
    if not (keys and keys.animation_data):
        return False
    animation = keys.animation_data
    has_user_action = animation.action and not _cues_action(keys)
    return bool(has_user_action or animation.nla_tracks or animation.drivers or _edited_paths(keys))


def keep_if_edited(keys: Key | None) -> Action | None:
    """Return the shape keys' active action, with a fake user if the user has worked on it."""
    if not (keys and keys.animation_data):
        return None
    action = keys.animation_data.action
    if action and (not _cues_action(keys) or _edited_paths(keys)):
        action.use_fake_user = True
    return action


def _cues_action(keys: Key) -> Action | None:
    """Return the active action, if it is the one that the cues are keyed in."""
    action = keys.animation_data.action if keys.animation_data else None
    return action if action and has_property(action, CUES_KEY) else None


def _ensure_cues_action(mesh: Object) -> Action:
    """Return an action for the cues that nothing else plays, making one if need be."""
    keys = shape_keys_of(mesh)
    action = _cues_action(keys)
    if action:
        if compat.has_other_users(action):  # A duplicate plays it too.
            action = action.copy()
            compat.swap_action(anim_data(keys), action)
        return action
    has_layers_beneath = push_down(keys)
    action = compat.assign_new_action(keys, f"{mesh.name} cues")
    if has_layers_beneath:
        anim_data(keys).action_blend_type = "ADD"
    stored.save(action, {"written": {}}, CUES_KEY)
    return action


def _written_digests(action: Action) -> dict[str, str]:
    return dict(stored.load(action, CUES_KEY)["written"])


def _digest(keyframes: Floats | Singles) -> str:
    return hashlib.sha256(keyframes.astype(np.float32).tobytes()).hexdigest()[:_DIGEST_LENGTH]
