"""Keeps a figure's feet planted as its actions have them, when its proportions change.

Rotations need no change, so only location keys are rewritten. They are always worked out from the
keys as they were authored, which the action keeps, so that changing a figure back is exact.
"""

from __future__ import annotations

import hashlib
import json

import bpy
import numpy as np
from bpy.types import Action, FCurve

from ...body.proportions import Proportions, instance_of
from ...body.rest import Rest
from ...geometry.arrays import Floats
from ...motion.poses.refit import size_ratio, travel
from .. import compat
from ..rig.rig import Rig
from ..sources.source import actions_of, holders, remember_actions
from ..typed import as_vector, pose_bones
from . import fcurves, nla_stack
from .action_poses import LocalPoses, sample_poses
from .bone_space import bone_axes, bone_path
from .fcurves import SavedCurve
from .key_updates import hand_edited, note_written
from .written_keys import refitting

# On an action. It holds the authored location "curves", the "shape" of the figure that they were
# authored for, and a digest of the location keys that were "written" in their place.
_AUTHORED_KEY = "nudes_authored"
_ROOT_TOLERANCE = 0.25  # NUDES units by which keyframe reduction may move the root
_LOCATION_DECIMALS = 6  # An unkeyed location is rounded, so that no shift at all is exactly 0.


def keep_footing(rig: Rig, before: Proportions) -> None:
    """Adapt the actions and the pose of a rig that has just been given new proportions."""
    parts = set(rig.rest.tree.order)
    for action in _single_user_actions(rig):
        unedited: set[int] = set()
        if compat.find_channels(action):
            unedited = parts - set(hand_edited(rig, action, parts))
        with refitting(action):
            _adapt_action(rig, action, before)
        if unedited:
            note_written(rig, action, unedited)
    _adapt_current_pose(rig, before)
    rig.object.update_tag(refresh={"OBJECT", "DATA", "TIME"})


def _adapt_current_pose(rig: Rig, before: Proportions) -> None:
    """Adapt what is posed by hand and not keyed. Blender will set again all that is keyed."""
    old_figure = instance_of(rig.template(), before)
    current_pose = sample_poses(rig, (), np.zeros(1))
    root_location = _root_locations(rig, old_figure, current_pose)[0]
    ratio = size_ratio(rig.rest, old_figure)
    for bone in pose_bones(rig.object):
        bone.location *= ratio
    root = rig.pose_bone(rig.bones()[rig.rest.root])
    root.location = as_vector(root_location.round(_LOCATION_DECIMALS))


def _single_user_actions(rig: Rig) -> list[Action]:
    """Return the figure's actions, after replacing with a copy any that another object has too."""
    shared: set[Action] = set()
    for other in bpy.data.objects:
        if other != rig.object:
            shared.update(holder.action for holder in holders(other))
            shared.update(actions_of(other))
    playing = [holder.action for holder in holders(rig.object)]
    distinct = dict.fromkeys([*actions_of(rig.object), *playing])
    replacements = {action: action.copy() if action in shared else action for action in distinct}
    for holder in holders(rig.object):
        compat.swap_action(holder, replacements[holder.action])
    remember_actions(rig.object, [replacements[action] for action in actions_of(rig.object)])
    return list(replacements.values())


def _adapt_action(rig: Rig, action: Action, before: Proportions) -> None:
    """Go back to the authored location keys, and adapt them unless they suit the new shape."""
    channels = compat.find_channels(action)
    if not channels:
        return
    if not any(fcurve.data_path.startswith("pose.bones") for fcurve in channels.fcurves):
        return
    record = action.get(_AUTHORED_KEY)
    if record and record["written"] == _digest_locations(channels):
        authored = record.to_dict()
        _replace_locations(channels, authored["curves"])
    else:
        # The keys were never adapted, or have been edited since, so they are the authored ones.
        authored = {"shape": json.dumps(before.shape()), "curves": _read_locations(channels)}
    action.pop(_AUTHORED_KEY, None)
    authored_shape = json.loads(authored["shape"])
    if authored_shape != rig.proportions().shape():
        _rekey_locations(rig, action, instance_of(rig.template(), Proportions(**authored_shape)))
        action[_AUTHORED_KEY] = authored | {"written": _digest_locations(channels)}


def _rekey_locations(rig: Rig, action: Action, old_figure: Rest) -> None:
    """Scale the location keys to the new figure, and solve the root's so that no foot slides."""
    channels = compat.channels(action)
    root_name = rig.bones()[rig.rest.root].name
    root_path = bone_path(root_name, "location")
    is_overlay = _is_overlay(rig, action, root_path)
    key_frames = np.concatenate([fcurves.keys_of(fcurve)[:, 0] for fcurve in channels.fcurves])
    whole_frames = np.arange(np.ceil(key_frames.min()), key_frames.max())
    frames = np.union1d(key_frames, whole_frames)
    root_locations = _root_locations(rig, old_figure, sample_poses(rig, channels.fcurves, frames))

    ratio = size_ratio(rig.rest, old_figure)
    scaled = {
        key: _scaled(curve, ratio)
        for key, curve in _read_locations(channels).items()
        if is_overlay or curve["path"] != root_path
    }
    _replace_locations(channels, scaled)
    if is_overlay:
        return
    keep = fcurves.reduced_keys(frames, root_locations, _ROOT_TOLERANCE * rig.scale)
    # Every component is keyed, or a location that is posed by hand would show through.
    never_at_rest = [np.inf] * 3
    curves = fcurves.curves_of(root_path, frames, root_locations, keep, never_at_rest, root_name)
    fcurves.write_curves(action, curves)


def _scaled(curve: SavedCurve, ratio: float) -> SavedCurve:
    """Scale a saved curve's values in place. Its arrays alternate between frames and values."""
    for field in ("co", "handle_left", "handle_right"):
        curve[field][1::2] *= ratio
    return curve


def _is_overlay(rig: Rig, action: Action, root_path: str) -> bool:
    """Return whether the action leaves the figure's footing to the layers beneath it."""
    for height, layer in enumerate(nla_stack.layers_of(rig.object)):
        if layer.action != action:
            continue
        if nla_stack.adds(layer):
            return True
        if height > 0 and root_path not in nla_stack.keyed_paths([layer]):
            return True
    return False


def _root_locations(rig: Rig, old_figure: Rest, poses: LocalPoses) -> Floats:
    """Return the root part's bone location, (samples, 3), that keeps the old figure's footing."""
    root = rig.rest.root
    ratio = size_ratio(rig.rest, old_figure)
    old_body = poses.forward_kinematics(old_figure)
    new_body = poses.forward_kinematics(rig.rest, stretch=ratio)
    for body in (old_body, new_body):
        body.centres[..., 1] += rig.setting("lift")
    same_parts = {part: part for part in old_figure.tree.order}
    shifts = travel(old_body, new_body, same_parts, ratio)
    shifts[:, ::2] -= shifts[0, ::2]  # The figure sets out from the same x and z.
    translations = ratio * poses.translations[:, root] + shifts
    locations: Floats = translations @ bone_axes(rig.bones()[root])
    return locations * rig.scale


def _is_bone_location(fcurve: FCurve) -> bool:
    return fcurve.data_path.startswith("pose.bones") and fcurve.data_path.endswith(".location")


def _read_locations(channels: bpy.types.ActionChannelbag) -> dict[str, SavedCurve]:
    """Copy out the location curves. They are numbered, as a custom property cannot list them."""
    locations = filter(_is_bone_location, channels.fcurves)
    return {str(index): fcurves.read_curve(fcurve) for index, fcurve in enumerate(locations)}


def _replace_locations(channels: bpy.types.ActionChannelbag, curves: dict[str, SavedCurve]) -> None:
    """Make these the only location curves of bones."""
    wanted = {(curve["path"], curve["index"]): curve for curve in curves.values()}
    for fcurve in list(filter(_is_bone_location, channels.fcurves)):
        if (fcurve.data_path, fcurve.array_index) not in wanted:
            channels.fcurves.remove(fcurve)
    for curve in wanted.values():
        fcurves.restore_curve(channels, curve)


def _digest_locations(channels: bpy.types.ActionChannelbag) -> str:
    curves = _read_locations(channels).values()
    in_order = sorted(curves, key=lambda curve: (curve["path"], curve["index"]))
    return hashlib.sha256(b"".join(curve["co"].tobytes() for curve in in_order)).hexdigest()
