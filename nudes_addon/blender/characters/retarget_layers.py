"""Lays a retargeted action among a character's own animation, and loses none of that.

The first such action is a layer that replaces the pose beneath it (a cover; see `nla_stack`). A
later one takes its place, and keeps the keys that the user has added to it.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal, TypeAlias, cast

import bpy
import numpy as np
from bpy.types import Action, Object, PoseBone
from mathutils import Euler, Quaternion

from ...geometry.arrays import Floats
from ...problems import HandEditedError, listed
from ..animation import nla_stack
from ..animation.body_controls import constraints_on, mute_drivers
from ..animation.bone_space import REST_TRANSFORM, TURN, bone_path
from ..animation.fcurves import CONSTANT, Curve
from ..animation.written_keys import successor
from ..rig.rig import armature_of
from ..sources.source import Source, holders
from ..typed import pose_bones
from . import rigify
from .characters import RETARGETED_KEY

_EulerOrder: TypeAlias = Literal["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"]
_RotationMode: TypeAlias = _EulerOrder | Literal["QUATERNION", "AXIS_ANGLE"]

_EULER = "rotation_euler"
_AXIS_ANGLE = "rotation_axis_angle"


def check_pair(source: Object, target: Object, overwrite: bool) -> None:
    """Raise unless the target can take a new layer, and the direction looks intended.

    Retargeting from a character to a figure that has its own dance is usually a slip, so it has to
    be confirmed with `overwrite`.
    """
    nla_stack.check_can_add_layer(target)
    has_own_dance = Source.of(target) and not nla_stack.marked_layer(target, RETARGETED_KEY)
    is_from_character = not armature_of(source)
    if has_own_dance and is_from_character and not overwrite:
        raise HandEditedError(
            f"this would hide the dance of {target.name!r} under the movement of {source.name!r}"
        )


def add_retargeted_action(
    armature: Object, name: str, curves: list[Curve], overwrite: bool
) -> Action:
    """Have the armature play these curves as a new action, and return that.

    The curves rotate bones by quaternions, and each one's group is the name of its bone. Whatever
    else would move those bones is muted or keyed at rest.
    """
    layer = nla_stack.marked_layer(armature, RETARGETED_KEY)
    previous = layer.action if layer else None
    keyed_names = dict.fromkeys(curve.group for curve in curves)
    keyed_bones = [pose_bones(armature)[bone_name] for bone_name in keyed_names]
    body_bones = _body_bones(armature, keyed_bones)
    # On a Rigify character, the constraints and drivers of the other bones are the rig's mechanism.
    controlled_bones = set(keyed_bones) if rigify.is_rigify(armature) else body_bones
    modes = {bone.name: _rotation_mode(armature, bone, previous) for bone in keyed_bones}

    curves = list(_in_rotation_modes(curves, modes))
    first_frame = np.array([min(curve.frames[0] for curve in curves)])
    curves += _constraint_muting_curves(armature, controlled_bones, first_frame)
    curves += _rest_curves(armature, body_bones, curves, previous, first_frame)

    action, rewrite = successor(armature, layer, curves)
    if rewrite.edits_lost_to_paint and not overwrite:
        bpy.data.actions.remove(action)
        names = listed(rewrite.edits_lost_to_paint, "and")
        raise HandEditedError(f"this would replace the keys that were edited by hand on {names}")

    for bone in body_bones:
        bone.rotation_mode = modes.get(bone.name, bone.rotation_mode)
        bone.matrix_basis.identity()
    mute_drivers(armature, controlled_bones)
    rewrite.carry_out(armature, action)
    action.name = name
    action[RETARGETED_KEY] = True
    nla_stack.succeed(armature, layer, action)
    return action


def _body_bones(armature: Object, keyed_bones: list[PoseBone]) -> set[PoseBone]:
    """Return the bones whose pose affects the body's. Fingers, a face and the like are left out."""
    if rigify.is_rigify(armature):
        return {bone for bone in pose_bones(armature) if not rigify.is_finger_or_face(bone)}
    ancestors = {ancestor for bone in keyed_bones for ancestor in bone.parent_recursive}
    return {*keyed_bones, *ancestors}


def _rotation_mode(armature: Object, bone: PoseBone, previous: Action | None) -> _RotationMode:
    """Choose quaternions, unless that would stop the user's own keys on the bone from playing."""
    users_layers = [holder for holder in holders(armature) if holder.action != previous]
    other_mode_paths = {bone_path(bone.name, _EULER), bone_path(bone.name, _AXIS_ANGLE)}
    if other_mode_paths & nla_stack.keyed_paths(users_layers):
        return bone.rotation_mode
    return "QUATERNION"


def _in_rotation_modes(curves: list[Curve], modes: dict[str, _RotationMode]) -> Iterator[Curve]:
    """Yield the curves, with the quaternions converted to the mode of each bone by name."""
    for (path, bone), components in groupby(curves, lambda curve: (curve.path, curve.group)):
        mode = modes[bone]
        if mode == "QUATERNION" or path != bone_path(bone, TURN):
            yield from components
        else:
            yield from _converted_curves(list(components), bone, mode)


def _converted_curves(components: list[Curve], bone: str, mode: _RotationMode) -> Iterator[Curve]:
    """Convert a quaternion's four curves, at every frame where any of them has a key."""
    frames = np.unique(np.concatenate([curve.frames for curve in components]))
    columns = [np.interp(frames, curve.frames, curve.values) for curve in components]
    quaternions = [Quaternion(row) for row in np.column_stack(columns).tolist()]
    if mode == "AXIS_ANGLE":
        path = bone_path(bone, _AXIS_ANGLE)
        rows = [(quaternion.angle, *quaternion.axis[:]) for quaternion in quaternions]
    else:
        path = bone_path(bone, _EULER)
        rows = _continuous_eulers(quaternions, cast("_EulerOrder", mode))
    for component, values in enumerate(np.array(rows).T):
        yield Curve(path, component, frames, values, bone)


def _continuous_eulers(
    quaternions: list[Quaternion], order: _EulerOrder
) -> list[tuple[float, ...]]:
    """Return Euler angles that are each the nearest to those before, so that none jumps."""
    rows = []
    angles = Euler()
    for quaternion in quaternions:
        angles = quaternion.to_euler(order, angles)
        rows.append(angles[:])
    return rows


def _constraint_muting_curves(
    armature: Object, bones: set[PoseBone], first_frame: Floats
) -> list[Curve]:
    """Return keys that mute every constraint that moves these bones. Its settings stay."""
    return [
        Curve(constraint.path_from_id("mute"), 0, first_frame, np.ones(1), owner.name, CONSTANT)
        for owner, constraint in constraints_on(armature, bones)
    ]


def _rest_curves(
    armature: Object,
    bones: set[PoseBone],
    curves: list[Curve],
    previous: Action | None,
    first_frame: Floats,
) -> list[Curve]:
    """Return rest keys for what the layers beneath would still move, such as a collar bone."""
    showing_through = _paths_keyed_beneath(armature, previous) - {curve.path for curve in curves}
    rest_curves = []
    for bone in pose_bones(armature):
        if bone not in bones:
            continue
        for name, rest_value in REST_TRANSFORM.items():
            path = bone_path(bone.name, name)
            if path in showing_through:
                rest_curves += [
                    Curve(path, component, first_frame, np.array([value]), bone.name)
                    for component, value in enumerate(rest_value)
                ]
    return rest_curves


def _paths_keyed_beneath(armature: Object, previous: Action | None) -> set[str]:
    """Return the data paths of the layers that will lie beneath the new action."""
    if previous:
        above = nla_stack.layers_above(armature, previous)
    else:
        above = nla_stack.user_layers(armature)
    beneath = [
        layer
        for layer in nla_stack.layers_of(armature)
        if layer not in above and layer.action != previous
    ]
    return nla_stack.keyed_paths(beneath)
