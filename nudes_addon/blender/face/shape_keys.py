"""Writes weights on a mesh's shape keys, with care for what the user has keyed there."""

import hashlib
from typing import Any

import numpy as np

from ...engine.face.actions import ACTIONS
from ...geometry.arrays import Floats
from ...motion.key_reduction import thin
from .. import compat, stored
from ..animation.fcurves import Curve, keys_of, write_curves
from ..animation.nla_stack import push_down
from .face_meshes import key_names, make_own

CUES_KEY = "nudes_face_keys"  # on an action: by path, a digest of the keys that we wrote
_TOLERANCE = 0.01


def curves_for(mesh: Any, frames: Floats, weights: Floats) -> dict[str, Curve]:
    """By the shape key's name, for those that are ever used."""
    curves, blocks = {}, mesh.data.shape_keys.key_blocks
    for name, action in key_names(mesh).items():
        values = weights[:, ACTIONS.index(action)]
        if values.max(initial=0) > 1e-4:
            # Lips and lids have to meet exactly.
            tolerance = np.where((values < 1e-9) | (values > 1 - 1e-9), 1e-7, _TOLERANCE)
            kept = thin(frames, values[None, :, None], tolerance)[0][0]
            moves = np.flatnonzero(np.abs(np.diff(values)) > 1e-9)
            first, last = (moves[0], moves[-1] + 1) if len(moves) else (0, 0)
            kept[:first] = kept[last + 1 :] = False
            kept[[first, last]] = True
            curves[name] = Curve(blocks[name].path_from_id("value"), 0, frames[kept], values[kept])
    return curves


def edited(keys: Any) -> set[str]:
    """The paths in our action whose keys are not as we wrote them."""
    action = _our_action(keys)
    if not action:
        return set()
    written = stored.load(action, CUES_KEY)["written"]
    return {
        curve.data_path
        for curve in compat.channels(action).fcurves
        if written.get(curve.data_path) != _digest(keys_of(curve))
        or curve.modifiers
        or any(point.interpolation != "LINEAR" for point in curve.keyframe_points)
    }


def in_the_way(keys: Any, curves: dict[str, Curve]) -> list[str]:
    """The names of the shape keys that were edited by hand, and now need other keys."""
    paths = edited(keys)
    written = stored.load(_our_action(keys), CUES_KEY)["written"] if paths else {}
    return [
        name
        for name, curve in curves.items()
        if curve.path in paths and written.get(curve.path) != _digest_of(curve)
    ]


def blinks_by_hand(mesh: Any) -> bool:
    keys, names = mesh.data.shape_keys, key_names(mesh)
    lids = (keys.key_blocks[name] for name in names if names[name].startswith("eyeBlink"))
    return bool(edited(keys) & {lid.path_from_id("value") for lid in lids})


def write(mesh: Any, curves: dict[str, Curve], overwrite: bool) -> None:
    """Hand edits stay, but for those that are in the way if it may `overwrite`."""
    if not (curves or _our_action(mesh.data.shape_keys)):
        return
    make_own(mesh)
    keys = mesh.data.shape_keys
    action, kept = _action_to_write(mesh), edited(keys)
    if overwrite:
        kept -= {curves[name].path for name in in_the_way(keys, curves)}
    written = {p: d for p, d in stored.load(action, CUES_KEY)["written"].items() if p in kept}
    fcurves = compat.channels(action).fcurves
    stale = {curve.data_path for curve in fcurves} - kept
    for path in stale:
        fcurves.remove(fcurves.find(path))
    for block in keys.key_blocks:
        if block.path_from_id("value") in stale:
            block.value = 0  # Blender would leave it as it last was
    fresh = [curve for curve in curves.values() if curve.path not in kept]
    write_curves(action, fresh)
    stored.save(action, {"written": written | {c.path: _digest_of(c) for c in fresh}}, CUES_KEY)
    action.update_tag()
    keys.update_tag()


def is_keyed_by_hand(keys: Any) -> bool:
    """Whether they have any animation but that which their cues give."""
    animation = keys and keys.animation_data
    if not animation:
        return False
    is_foreign = animation.action and not _our_action(keys)
    return bool(is_foreign or animation.nla_tracks or animation.drivers or edited(keys))


def keep_if_edited(keys: Any) -> Any:
    """Gives the action that they play, which will outlast them if the user has worked on it."""
    action = keys and keys.animation_data and keys.animation_data.action
    if action and (not _our_action(keys) or edited(keys)):
        action.use_fake_user = True
    return action


def _our_action(keys: Any) -> Any:
    action = keys.animation_data and keys.animation_data.action
    return action if action and CUES_KEY in action else None


def _action_to_write(mesh: Any) -> Any:
    keys = mesh.data.shape_keys
    if action := _our_action(keys):
        if action.users > 1 + action.use_fake_user:  # a duplicate plays it too
            compat.swap_action(keys.animation_data, action.copy())
        return keys.animation_data.action
    is_covering = push_down(keys)
    action = compat.assign_new_action(keys, f"{mesh.name} cues")
    if is_covering:
        keys.animation_data.action_blend_type = "ADD"
    stored.save(action, {"written": {}}, CUES_KEY)
    return action


def _digest_of(curve: Curve) -> str:
    return _digest(np.column_stack([curve.frames, curve.values]))


def _digest(pairs: Floats) -> str:
    return hashlib.sha256(pairs.astype(np.float32).tobytes()).hexdigest()[:16]
