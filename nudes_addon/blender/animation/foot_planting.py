"""Keeps a figure's feet where its actions put them, when its proportions change.

Turns need no change, so only location keys are rewritten. They are always worked out from the keys
as they were authored, which the action keeps, so that changing a figure back is exact.
"""

import hashlib
import json
from typing import Any

import bpy
import numpy as np

from ...body.proportions import Proportions, instance_of
from ...body.rest import Rest
from ...geometry.arrays import Floats
from ...motion.key_reduction import thin
from ...motion.poses.refit import size_ratio, travel
from .. import compat
from ..rig.rig import Rig
from ..sources.source import actions_of, holders, remember_actions
from . import fcurves, nla_stack
from .action_poses import Poses, sample_poses
from .key_updates import hand_edited, note_written
from .pose_curves import bone_axes, bone_path
from .written_keys import refitting

_AUTHORED_KEY = "nudes_authored"
_TOLERANCE = 0.25  # units


def keep_footing(rig: Rig, before: Proportions) -> None:
    """The rig has its new proportions."""
    for action in _own_actions(rig):
        parts = set(rig.rest.tree.order)
        untouched = (
            parts - set(hand_edited(rig, action, parts)) if compat.channels(action) else set()
        )
        with refitting(action):
            _refoot_action(rig, action, before)
        if untouched:
            note_written(rig, action, untouched)
    # What is posed by hand and not keyed. Blender will set all that is keyed.
    source = instance_of(rig.template(), before)
    place = _root_places(rig, source, sample_poses(rig, (), np.zeros(1)))[0]
    ratio = size_ratio(rig.rest, source)
    for bone in rig.object.pose.bones:
        bone.location *= ratio
    rig.object.pose.bones[rig.bones()[rig.rest.root].name].location = place.round(6)
    rig.object.update_tag(refresh={"OBJECT", "DATA", "TIME"})


def _own_actions(rig: Rig) -> list[Any]:
    """The figure's actions. Any that another object plays too is replaced by a copy."""
    others = {h.action for each in bpy.data.objects if each != rig.object for h in holders(each)}
    others.update(a for each in bpy.data.objects if each != rig.object for a in actions_of(each))
    found = dict.fromkeys([*actions_of(rig.object), *(h.action for h in holders(rig.object))])
    own = {action: action.copy() if action in others else action for action in found}
    for holder in holders(rig.object):
        compat.swap_action(holder, own[holder.action])
    remember_actions(rig.object, [own[action] for action in actions_of(rig.object)])
    return list(own.values())


def _refoot_action(rig: Rig, action: Any, before: Proportions) -> None:
    channels = compat.channels(action)
    if not (channels and any(c.data_path.startswith("pose.bones") for c in channels.fcurves)):
        return
    kept = action.get(_AUTHORED_KEY)
    if kept and kept["written"] == _digest(channels):
        authored = kept.to_dict()
        _replace_locations(channels, authored["curves"])
    else:  # never changed here, or edited since
        authored = {"shape": json.dumps(before.shape()), "curves": _locations(channels)}
    action.pop(_AUTHORED_KEY, None)
    shape = json.loads(authored["shape"])
    if shape != rig.proportions().shape():
        _rekey(rig, action, instance_of(rig.template(), Proportions(**shape)))
        action[_AUTHORED_KEY] = authored | {"written": _digest(channels)}


def _rekey(rig: Rig, action: Any, source: Rest) -> None:
    channels, name = compat.channels(action), rig.bones()[rig.rest.root].name
    path, ratio = bone_path(name, "location"), size_ratio(rig.rest, source)
    is_overlay = _is_overlay(rig, action, path)
    times = np.concatenate([fcurves.keys_of(curve)[:, 0] for curve in channels.fcurves])
    frames = np.union1d(times, np.arange(np.ceil(times.min()), times.max()))
    places = _root_places(rig, source, sample_poses(rig, channels.fcurves, frames))
    others = {key: c for key, c in _locations(channels).items() if is_overlay or c["path"] != path}
    for curve in others.values():
        for points in ("co", "handle_left", "handle_right"):
            curve[points][1::2] *= ratio
    _replace_locations(channels, others)
    if is_overlay:
        return
    keep = thin(frames, places[None], _TOLERANCE * rig.scale)[0][0]
    # Every component is keyed, or the place that is posed by hand would show through.
    fcurves.write_curves(action, fcurves.curves_of(path, frames, places, keep, [np.inf] * 3, name))


def _is_overlay(rig: Rig, action: Any, root_path: str) -> bool:
    """Whether it leaves the figure's footing to the layers beneath it."""
    layers = nla_stack.layers_of(rig.object)
    return any(
        nla_stack.adds(layer) or (height > 0 and root_path not in nla_stack.keyed_paths([layer]))
        for height, layer in enumerate(layers)
        if layer.action == action
    )


def _root_places(rig: Rig, source: Rest, poses: Poses) -> Floats:
    """By sample, the location for the bone that carries all the others."""
    root, ratio = rig.rest.root, size_ratio(rig.rest, source)
    shapes = poses.on(source), poses.on(rig.rest, ratio)
    for shape in shapes:
        shape.centres[..., 1] += rig.setting("lift")
    shifts = travel(*shapes, {part: part for part in source.tree.order}, ratio)
    shifts[:, ::2] -= shifts[0, ::2]  # it sets out from the same place
    places: Floats = (ratio * poses.slides[:, root] + shifts) @ bone_axes(rig.bones()[root])
    return places * rig.scale


def _is_location(curve: Any) -> bool:
    return bool(curve.data_path.startswith("pose.bones") and curve.data_path.endswith(".location"))


def _locations(channels: Any) -> dict[str, dict[str, Any]]:
    """By number, for Blender keeps dictionaries and arrays but not lists of them."""
    curves = filter(_is_location, channels.fcurves)
    return {str(number): fcurves.read_curve(curve) for number, curve in enumerate(curves)}


def _replace_locations(channels: Any, curves: dict[str, dict[str, Any]]) -> None:
    wanted = {(curve["path"], curve["index"]): curve for curve in curves.values()}
    for fcurve in list(filter(_is_location, channels.fcurves)):
        if (fcurve.data_path, fcurve.array_index) not in wanted:
            channels.fcurves.remove(fcurve)
    for curve in wanted.values():
        fcurves.restore_curve(channels, curve)


def _digest(channels: Any) -> str:
    curves = sorted(_locations(channels).values(), key=lambda c: (c["path"], c["index"]))
    return hashlib.sha256(b"".join(curve["co"].tobytes() for curve in curves)).hexdigest()
