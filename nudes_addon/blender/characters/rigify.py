"""Knows the controls of a generated Rigify human.

Both its FK and its IK controls are keyed, so the movement plays whichever a limb is switched to.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from bpy.types import Object, PoseBone

from ...body.humanoid import ARMS, LEGS
from ...geometry.arrays import Floats, apply, dot, length, unit
from ...motion.poses.retarget import Movement
from ..typed import armature_data, has_property, pose_bones

# By role without its side, Rigify's name for the bone.
_LIMB_BONES = {
    "thigh": "thigh",
    "leg": "shin",
    "foot": "foot",
    "uarm": "upper_arm",
    "larm": "forearm",
    "hand": "hand",
}
FK_CONTROLS = {
    "pelvis": "torso",
    "chest": "spine_fk.002",
    "shldrs": "spine_fk.003",
    "neck": "neck",
    "head": "head",
    **{f"l{role}": f"{name}_fk.L" for role, name in _LIMB_BONES.items()},
    **{f"r{role}": f"{name}_fk.R" for role, name in _LIMB_BONES.items()},
}
# With these custom properties, FK controls follow their parents and IK controls follow the root.
_SETTINGS = {
    "FK_limb_follow": 0,
    "neck_follow": 1,
    "head_follow": 1,
    "torso_parent": 1,
    "IK_parent": 1,
    "pole_parent": 1,
    "pole_vector": 1,
    "IK_Stretch": 0,
}
_IK_CHAIN_PREFIXES = ("thigh_ik.", "MCH-shin_ik.", "upper_arm_ik.", "MCH-forearm_ik.")
_FINGER_AND_FACE_PARENTS = ("ORG-hand.L", "ORG-hand.R", "DEF-hand.L", "DEF-hand.R", "ORG-face")
# In lengths of the upper bone. A knee or an elbow this near its limb's line shows no plane of bend.
_NEARLY_STRAIGHT = 0.01


class ControlMotion(NamedTuple):
    """A control's movement from its rest pose, on the world's axes."""

    bone: str
    rotations: Floats | None  # (samples, 3, 3). A pole target has none.
    translations: Floats  # (samples, 3)


def is_rigify(armature: Object) -> bool:
    """Return whether Rigify generated the armature, and it has all the FK controls of a human."""
    data = armature_data(armature)
    return has_property(data, "rig_id") and all(name in data.bones for name in FK_CONTROLS.values())


def body_bones(armature: Object) -> tuple[dict[str, str], dict[str, str]]:
    """Return, by part, the control that turns it, and the bone whose weights are its flesh."""
    controls = dict(FK_CONTROLS)
    flesh = {"pelvis": "ORG-spine", "chest": "ORG-spine.002", "shldrs": "ORG-spine.003"}
    flesh |= {"neck": "ORG-spine.004", "head": "ORG-spine.006"}
    bones = armature_data(armature).bones
    for side, ending in (("l", ".L"), ("r", ".R")):
        flesh |= {side + role: f"ORG-{name}{ending}" for role, name in _LIMB_BONES.items()}
        for part, names in (("clav", ["shoulder"]), ("toes", ["toe_fk", "toe"])):
            if found := [name + ending for name in names if name + ending in bones]:
                controls[side + part] = found[0]
                flesh[side + part] = f"ORG-{names[-1]}{ending}"
    return controls, flesh


def is_finger_or_face(bone: PoseBone) -> bool:
    return any(ancestor.name in _FINGER_AND_FACE_PARENTS for ancestor in bone.parent_recursive)


def required_settings(armature: Object) -> Iterator[tuple[PoseBone, str, float]]:
    """Yield each setting that the keys rely on: its bone, the path from that, and its value."""
    for bone in pose_bones(armature):
        for name, value in _SETTINGS.items():
            if has_property(bone, name):
                yield bone, f'["{name}"]', value
        if bone.name.startswith(_IK_CHAIN_PREFIXES):
            yield bone, ".ik_stretch", 0.0  # Otherwise a limb would grow before it straightened.


def forward_kinematics(armature: Object) -> Iterator[tuple[PoseBone, str, float]]:
    """Yield, as `required_settings` does, the switches that set each limb to its FK controls."""
    for bone in pose_bones(armature):
        if has_property(bone, "IK_FK"):
            yield bone, '["IK_FK"]', 1.0


def ik_controls(armature: Object, movement: Movement) -> Iterator[ControlMotion]:
    """Yield the movement of the IK target and the pole target of each limb that has both."""
    bones = armature_data(armature).bones
    for limb in (*ARMS.values(), *LEGS.values()):
        root, _, end = limb
        side = root[0].upper()
        target = f"{_LIMB_BONES[end[1:]]}_ik.{side}"
        pole = f"{_LIMB_BONES[root[1:]]}_ik_target.{side}"
        if target not in bones or pole not in bones:
            continue
        target_rest = np.array(armature.matrix_world @ bones[target].head_local)
        pole_rest = np.array(armature.matrix_world @ bones[pole].head_local)

        rotations = movement.turns[end]
        positions = movement.joints[end] + rotations @ (target_rest - movement.resting[end])
        yield ControlMotion(target, rotations, positions - target_rest)
        yield ControlMotion(pole, None, _pole_positions(movement, limb, pole_rest) - pole_rest)


def _pole_positions(movement: Movement, limb: tuple[str, ...], pole_rest: Floats) -> Floats:
    """Return where the pole target must be for the knee or elbow to point as it does.

    As the limb straightens, the direction fades to the one that the upper bone carries from rest.
    """
    root, middle, end = limb
    joints = movement.joints
    limb_axis = unit(joints[end] - joints[root])
    upper_bone = joints[middle] - joints[root]
    rest_offset = pole_rest - movement.resting[middle]

    def across_limb(vectors: Floats) -> Floats:
        return vectors - limb_axis * dot(vectors, limb_axis)[:, None]

    bend = across_limb(upper_bone)
    carried = across_limb(apply(movement.turns[root], unit(rest_offset)))
    missing_bend = (_NEARLY_STRAIGHT * length(upper_bone) - length(bend)).clip(0)[:, None]
    direction = unit(bend + 2 * missing_bend * unit(carried))
    return joints[middle] + direction * length(rest_offset)
