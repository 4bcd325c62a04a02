"""Handles that drag a figure's hands and feet, by Blender's own IK."""

from typing import Any

import bpy
import numpy as np

from ...body.limits import joint_angles
from ...motion.poses.dancer import Dancer
from ...motion.poses.two_bone_ik import Limb
from ..animation.pose_curves import bone_axes
from ..context import view_layer
from ..rig.rig import Rig
from .handle_spans import drive, seat

HANDLED = ("lhand", "rhand", "lfoot", "rfoot")
_HANDLE_KEY = "nudes_handle"
_CONSTRAINTS = {"IK": "NUDES Handle", "COPY_ROTATION": "NUDES Handle Turn"}
_HINGE, _AIM = "NUDES Handle Hinge", "NUDES Handle Aim"
_STIFF = 0.99  # the most that Blender allows
_LEAST_BEND = np.radians(8)  # from dead straight, the solver cannot tell how to shorten a limb


def handles_of(armature: Any) -> dict[str, Any]:
    """By role."""
    return {child[_HANDLE_KEY]: child for child in armature.children if _HANDLE_KEY in child}


def _limb_of(dancer: Dancer, role: str) -> Limb:
    return (dancer.arms + dancer.legs)[HANDLED.index(role)]


def limb_end(rig: Rig, dancer: Dancer, role: str) -> Any:
    """The matrix of the hand or the foot, as it now is."""
    view_layer().update()
    return rig.object.pose.bones[rig.bones()[_limb_of(dancer, role).parts[2]].name].matrix.copy()


def add_handle(rig: Rig, dancer: Dancer, role: str) -> Any:
    """Where the hand or the foot now is."""
    limb, matrix = _limb_of(dancer, role), limb_end(rig, dancer, role)
    upper, middle, end = (rig.object.pose.bones[rig.bones()[part].name] for part in limb.parts)
    handle: Any = bpy.data.objects.new(f"{rig.object.name} {role}", None)
    handle[_HANDLE_KEY], handle.parent = role, rig.object
    seat(handle, matrix)
    handle.empty_display_type, handle.show_in_front = "CUBE", True
    handle.empty_display_size = 0.07 * dancer.leg_length * rig.scale
    rig.object.users_collection[0].objects.link(handle)
    for kind, name in _CONSTRAINTS.items():
        constraint = end.constraints.new(kind)
        constraint.name, constraint.target = name, handle
    solver = end.constraints[_CONSTRAINTS["IK"]]
    solver.use_tail, solver.use_stretch = False, False
    solver.chain_count = len(rig.rest.tree.lineage(limb.parts[2])) - len(
        rig.rest.tree.lineage(limb.parts[0])
    )
    # Aimed first, the limb has only to bend; turning as well, the solver may lock it straight.
    aim = upper.constraints.new("DAMPED_TRACK")
    aim.name, aim.target = _AIM, handle
    _make_hinge(rig, limb, middle)
    for bone in (upper, middle, end):
        for constraint in _constraints_on(bone):
            drive(constraint, handle)
    return handle


def _make_hinge(rig: Rig, limb: Limb, bone: Any) -> None:
    upper, lower = rig.rest.orientations[list(limb.parts[:2])]
    straight = joint_angles(limb.alignments[0].T @ limb.alignments[1])[0]
    at_rest = np.radians(joint_angles(upper.T @ lower)[0] - straight)
    bends = limb.hinge.front * np.array([_LEAST_BEND, np.radians(limb.hinge.most_bend)]) - at_rest
    # The change of axes is a mirror, so it reverses each sense of turning.
    sense = -np.sign(bone_axes(bone.bone)[:, 0] @ lower[:, 0])
    bone.lock_ik_z = bone.use_ik_limit_x = True
    # A locked axis would lose the twist that the dance gives it, as soon as the handle acted.
    bone.ik_stiffness_y = _STIFF
    bone.ik_min_x, bone.ik_max_x = sorted(sense * bends * (0, 1))
    start = bone.constraints.new("LIMIT_ROTATION")
    start.name, start.owner_space, start.use_limit_x = _HINGE, "LOCAL", True
    start.euler_order = "YZX"  # It twists about its own length, however far it is bent.
    start.min_x, start.max_x = sorted(sense * bends)


def _constraints_on(bone: Any) -> list[Any]:
    """Those that belong to a handle."""
    names = (_HINGE, _AIM, *_CONSTRAINTS.values())
    return [each for each in bone.constraints if each.name in names]


def remove_handles(armature: Any) -> None:
    for bone in armature.pose.bones:
        for constraint in _constraints_on(bone):
            constraint.driver_remove("influence")
            if constraint.name == _HINGE:
                bone.lock_ik_y = bone.lock_ik_z = bone.use_ik_limit_x = False
                bone.ik_stiffness_y = 0
            bone.constraints.remove(constraint)
    bpy.data.batch_remove(list(handles_of(armature).values()))
