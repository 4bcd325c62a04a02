"""Handles: empties that drag a figure's hands and feet by Blender's own IK constraints."""

from typing import cast

import bpy
import numpy as np
from bpy.types import (
    Constraint,
    CopyRotationConstraint,
    DampedTrackConstraint,
    KinematicConstraint,
    LimitRotationConstraint,
    Object,
    PoseBone,
)
from mathutils import Matrix

from ...body.limits import joint_angles
from ...motion.poses.dancer import Dancer
from ...motion.poses.two_bone_ik import Limb
from ..animation.bone_space import bone_axes
from ..context import view_layer
from ..rig.rig import Rig
from ..typed import has_property, pose_bones
from .handle_spans import drive_influence, seat

HANDLED = ("lhand", "rhand", "lfoot", "rfoot")  # the roles that can have a handle

_HANDLE_KEY = "nudes_handle"  # on a handle; it holds the role

# The names of a handle's constraints.
_IK_NAME = "NUDES Handle"  # on the hand or the foot
_ROTATION_NAME = "NUDES Handle Turn"  # on the hand or the foot
_HINGE_NAME = "NUDES Handle Hinge"  # on the forearm or the shin
_AIM_NAME = "NUDES Handle Aim"  # on the upper arm or the thigh
_CONSTRAINT_NAMES = (_IK_NAME, _ROTATION_NAME, _HINGE_NAME, _AIM_NAME)

_DISPLAY_SIZE = 0.07  # of the leg's length
_TWIST_STIFFNESS = 0.99  # the most that Blender allows
_LEAST_FLEXION = np.radians(8)  # From dead straight, the solver cannot tell how to shorten a limb.


def handles_of(armature: Object) -> dict[str, Object]:
    """Return the armature's handles by role."""
    children = armature.children
    return {child[_HANDLE_KEY]: child for child in children if has_property(child, _HANDLE_KEY)}


def _limb_of(dancer: Dancer, role: str) -> Limb:
    return (dancer.arms + dancer.legs)[HANDLED.index(role)]


def limb_end(rig: Rig, dancer: Dancer, role: str) -> Matrix:
    """Return the current matrix of a hand or a foot, in armature space."""
    view_layer().update()
    _, _, end_part = _limb_of(dancer, role).parts
    return rig.pose_bone(rig.bones()[end_part]).matrix.copy()


def add_handle(rig: Rig, dancer: Dancer, role: str) -> Object:
    """Add a handle where a hand or a foot is, and constrain the limb to follow it."""
    limb = _limb_of(dancer, role)
    matrix = limb_end(rig, dancer, role)
    bones = rig.bones()
    upper, lower, end = (rig.pose_bone(bones[part]) for part in limb.parts)
    handle = _new_handle(rig, role, matrix, _DISPLAY_SIZE * dancer.leg_length * rig.scale)
    _constrain_end(end, handle, _chain_length(rig, limb))
    # Aimed first, the limb has only to bend; turning as well, the solver may lock it straight.
    aim = cast("DampedTrackConstraint", upper.constraints.new("DAMPED_TRACK"))
    aim.name = _AIM_NAME
    aim.target = handle
    _make_hinge(rig, limb, lower)
    for bone in (upper, lower, end):
        for constraint in _handle_constraints(bone):
            drive_influence(constraint, handle)
    return handle


def _new_handle(rig: Rig, role: str, matrix: Matrix, display_size: float) -> Object:
    handle = bpy.data.objects.new(f"{rig.object.name} {role}", None)
    handle[_HANDLE_KEY] = role
    handle.parent = rig.object
    seat(handle, matrix)
    handle.empty_display_type = "CUBE"
    handle.empty_display_size = display_size
    handle.show_in_front = True
    rig.object.users_collection[0].objects.link(handle)
    return handle


def _chain_length(rig: Rig, limb: Limb) -> int:
    """Return the number of bones from the shoulder to the wrist, or from the hip to the ankle."""
    upper_part, _, end_part = limb.parts
    tree = rig.rest.tree
    return len(tree.lineage(end_part)) - len(tree.lineage(upper_part))


def _constrain_end(end: PoseBone, handle: Object, chain_length: int) -> None:
    """Make a hand or a foot reach the handle with its head, and take the handle's rotation."""
    ik = cast("KinematicConstraint", end.constraints.new("IK"))
    ik.name = _IK_NAME
    ik.target = handle
    ik.use_tail = False
    ik.use_stretch = False
    ik.chain_count = chain_length
    rotation = cast("CopyRotationConstraint", end.constraints.new("COPY_ROTATION"))
    rotation.name = _ROTATION_NAME
    rotation.target = handle


def _make_hinge(rig: Rig, limb: Limb, bone: PoseBone) -> None:
    """Make an elbow or a knee flex only about its x axis, and only in its own direction."""
    upper_axes, lower_axes = rig.rest.orientations[list(limb.parts[:2])]
    straight_angle = joint_angles(limb.alignments[0].T @ limb.alignments[1])[0]
    rest_flexion = np.radians(joint_angles(upper_axes.T @ lower_axes)[0] - straight_angle)
    flexion_range = np.array([_LEAST_FLEXION, np.radians(limb.hinge.most_bend)])
    range_from_rest = limb.hinge.front * flexion_range - rest_flexion
    # The change of axes is a mirror, so it reverses each sense of turning.
    sense = -np.sign(bone_axes(bone.bone)[:, 0] @ lower_axes[:, 0])
    least_flexed, most_flexed = sense * range_from_rest

    bone.lock_ik_z = True
    bone.use_ik_limit_x = True
    # A locked axis would lose the twist that the dance gives it, as soon as the handle acted.
    bone.ik_stiffness_y = _TWIST_STIFFNESS
    bone.ik_min_x, bone.ik_max_x = sorted((0.0, most_flexed))

    # This limit acts before the solver does, which therefore starts from a limb that is bent.
    limit = cast("LimitRotationConstraint", bone.constraints.new("LIMIT_ROTATION"))
    limit.name = _HINGE_NAME
    limit.owner_space = "LOCAL"
    limit.use_limit_x = True
    limit.euler_order = "YZX"  # It twists about its own length, however far it is bent.
    limit.min_x, limit.max_x = sorted((least_flexed, most_flexed))


def _handle_constraints(bone: PoseBone) -> list[Constraint]:
    return [constraint for constraint in bone.constraints if constraint.name in _CONSTRAINT_NAMES]


def remove_handles(armature: Object) -> None:
    """Remove the armature's handles, with their constraints, drivers and IK settings."""
    for bone in pose_bones(armature):
        for constraint in _handle_constraints(bone):
            constraint.driver_remove("influence")
            if constraint.name == _HINGE_NAME:
                bone.lock_ik_y = False
                bone.lock_ik_z = False
                bone.use_ik_limit_x = False
                bone.ik_stiffness_y = 0
            bone.constraints.remove(constraint)
    bpy.data.batch_remove(list(handles_of(armature).values()))
