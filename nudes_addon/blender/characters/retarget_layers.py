"""Lays a retargeted dance among a character's own animation, and loses none of that.

The first dance is a cover (see `stack`). A later one takes its place, with the keys that the user
has added to it.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Quaternion

from ...problems import HandEditedError, listed
from ..animation import nla_stack
from ..animation.fcurves import CONSTANT, Curve
from ..animation.pose_curves import REST_VALUES, TURN, bone_path
from ..animation.written_keys import successor
from ..rig.rig import armature_of
from ..sources.source import Source, holders
from . import rigify
from .characters import RETARGETED_KEY

_EULER, _AXIS_ANGLE = "rotation_euler", "rotation_axis_angle"
_AT_REST = REST_VALUES | {_AXIS_ANGLE: (0, 0, 1, 0)}
_CHAINS = ("IK", "SPLINE_IK")  # constraints that also move the bones above their own


def check_pair(source: Any, target: Any, overwrite: bool) -> None:
    """From a character to a dancer is more often a slip than a wish, so it has to be confirmed."""
    nla_stack.check_free(target)
    is_dancing = Source.of(target) and not nla_stack.marked_layer(target, RETARGETED_KEY)
    if is_dancing and not armature_of(source) and not overwrite:
        raise HandEditedError(
            f"this would hide the dance of {target.name!r} under the movement of {source.name!r}"
        )


def lay_dance(armature: Any, name: str, curves: list[Curve], overwrite: bool) -> Any:
    """Gives the new action. The curves turn bones by quaternions."""
    layer = nla_stack.marked_layer(armature, RETARGETED_KEY)
    earlier = layer.action if layer else None
    keyed = [armature.pose.bones[bone] for bone in dict.fromkeys(each.group for each in curves)]
    carriers = _carriers(armature, keyed)
    modes = {bone: _rotation_mode(bone, earlier) for bone in keyed}
    curves = list(_in_modes(armature, curves, modes))
    frame = np.array([min(curve.frames[0] for curve in curves)])
    # On a Rigify character the constraints of the other bones are the rig's own workings.
    posed = set(keyed) if rigify.is_rigify(armature) else carriers
    curves += _muting_curves(armature, posed, frame)
    curves += _resting_curves(armature, carriers, curves, earlier, frame)

    action, rewrite = successor(armature, layer, curves)
    if rewrite.in_the_way and not overwrite:
        bpy.data.actions.remove(action)
        names = listed(rewrite.in_the_way, "and")
        raise HandEditedError(f"this would replace the keys that were edited by hand on {names}")

    for bone in carriers:
        bone.rotation_mode = modes.get(bone, bone.rotation_mode)
        bone.matrix_basis.identity()
    _mute_drivers(armature, posed)
    rewrite.carry_out(armature, action)
    action.name, action[RETARGETED_KEY] = name, True
    nla_stack.succeed(armature, layer, action)
    return action


def _carriers(armature: Any, keyed: list[Any]) -> set[Any]:
    """The bones whose pose bears on the dance. Fingers, a face and the like are not among them."""
    if rigify.is_rigify(armature):
        return {bone for bone in armature.pose.bones if not rigify.is_finger_or_face(bone)}
    return {each for bone in keyed for each in (bone, *bone.parent_recursive)}


def _rotation_mode(bone: Any, dance: Any) -> str:
    """Quaternions, unless that would stop the user's own keys on the bone from playing."""
    own = [each for each in holders(bone.id_data) if each.action != dance]
    paths = {bone_path(bone.name, name) for name in (_EULER, _AXIS_ANGLE)}
    return str(bone.rotation_mode) if paths & nla_stack.keyed_paths(own) else "QUATERNION"


def _in_modes(armature: Any, curves: list[Curve], modes: dict[Any, str]) -> Iterator[Curve]:
    for (path, name), group in groupby(curves, lambda curve: (curve.path, curve.group)):
        own, mode = list(group), modes[armature.pose.bones[name]]
        if mode == "QUATERNION" or path != bone_path(name, TURN):
            yield from own
            continue
        frames = np.unique(np.concatenate([curve.frames for curve in own]))
        turns = np.column_stack([np.interp(frames, curve.frames, curve.values) for curve in own])
        path = bone_path(name, _AXIS_ANGLE if mode == "AXIS_ANGLE" else _EULER)
        for component, values in enumerate(np.array(list(_converted(turns.tolist(), mode))).T):
            yield Curve(path, component, frames, values, name)


def _converted(quaternions: list[list[float]], mode: str) -> Iterator[tuple[float, ...]]:
    """Each set of Euler angles is the one nearest to the last, so that none jumps."""
    angles = Euler()
    for each in map(Quaternion, quaternions):
        if mode == "AXIS_ANGLE":
            yield each.angle, *each.axis[:]
        else:
            angles = each.to_euler(mode, angles)
            yield angles[:]


def _muting_curves(armature: Any, posed: set[Any], frame: Any) -> list[Curve]:
    """Keys that switch off the constraints on those bones. All their settings stay."""
    curves = []
    for bone in armature.pose.bones:
        for constraint in bone.constraints:
            count = constraint.chain_count if constraint.type in _CHAINS else 1
            count += bool(count and not getattr(constraint, "use_tail", True))
            moved = [bone, *bone.parent_recursive][: count or None]
            if posed.intersection(moved):
                path = constraint.path_from_id("mute")
                curves.append(Curve(path, 0, frame, np.ones(1), bone.name, CONSTANT))
    return curves


def _mute_drivers(armature: Any, posed: set[Any]) -> None:
    """A driver comes before any key, and cannot itself be keyed off."""
    paths = {bone_path(bone.name, name) for bone in posed for name in _AT_REST}
    for driver in armature.animation_data.drivers if armature.animation_data else ():
        driver.mute |= driver.data_path in paths


def _resting_curves(
    armature: Any, carriers: set[Any], curves: list[Curve], dance: Any, frame: Any
) -> list[Curve]:
    """Keys at rest for whatever else the layers beneath would move, such as a collar bone."""
    above = nla_stack.layers_above(armature, dance) if dance else nla_stack.own_layers(armature)
    beneath = [each for each in nla_stack.layers_of(armature) if each not in above]
    showing = nla_stack.keyed_paths([each for each in beneath if each.action != dance])
    showing -= {curve.path for curve in curves}
    return [
        Curve(bone_path(bone.name, name), component, frame, np.array([value]), bone.name)
        for bone in armature.pose.bones
        if bone in carriers
        for name, rest in _AT_REST.items()
        if bone_path(bone.name, name) in showing
        for component, value in enumerate(rest)
    ]
