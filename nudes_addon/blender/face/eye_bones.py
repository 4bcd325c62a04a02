"""Finds the bones that turn a character's eyes."""

from typing import NamedTuple, cast

import bpy
import numpy as np
from bpy.types import Object, PoseBone

from ...engine.face.actions import SIDES
from ...engine.face.names import eye_side_of
from ...engine.face.timeline import EYE_TURN
from ...geometry.arrays import Floats
from .. import stored
from ..rig.rig import Rig
from ..typed import armature_data, has_property, pose_bones

_DECLARED_KEY = "nudes_eyes"  # on an armature's data
_AIMING_CONSTRAINTS = ("DAMPED_TRACK", "TRACK_TO", "IK")


class Eye(NamedTuple):
    """One eye of a character."""

    bone: PoseBone  # It turns about its head, which is the middle of the eyeball.
    target: PoseBone | None  # The control at which a constraint aims it, as on a Rigify face.
    limits: Floats  # (2, 2) in radians: the least yaw and pitch, and the most


def declare_eyes(armature: Object, names: list[str], turns: list[float]) -> None:
    """Store the left and the right eye's bones, or with no names that bones do not turn them.

    `turns` are the most radians that an eye turns outward, inward, up and down.
    """
    stored.save(armature_data(armature), {"bones": names, "turns": turns}, _DECLARED_KEY)


def eyes_of(owner: Object) -> list[Eye]:
    """Return the left eye and the right, or nothing unless the character has a bone for each."""
    if owner.type != "ARMATURE" or not owner.pose:
        return []
    bones = pose_bones(owner)
    chosen, turns = _named_bones(owner), [EYE_TURN] * 4
    if has_property(armature_data(owner), _DECLARED_KEY):
        declared = stored.load(armature_data(owner), _DECLARED_KEY)
        if all(name in bones for name in declared["bones"]):
            chosen, turns = [bones[name] for name in declared["bones"]], declared["turns"]
    outward, inward, up, down = turns
    limits = np.array([[[-inward, -down], [outward, up]], [[-outward, -down], [inward, up]]])
    return [Eye(bone, _target_of(bone), each) for bone, each in zip(chosen, limits, strict=False)]


def _named_bones(armature: Object) -> list[PoseBone]:
    """A rig may have several bones that are named for an eye, of which only one turns it."""

    def fitness(bone: PoseBone) -> tuple[bool, bool, int]:
        return bool(_target_of(bone)), bone.bone.use_deform, -len(bone.parent_recursive)

    named = [bone for bone in pose_bones(armature) if "eye" in bone.name.lower()]
    by_side = [[bone for bone in named if eye_side_of(bone.name) == side] for side in SIDES]
    if not all(by_side):
        return []
    rig = Rig.of(armature)
    if rig and not rig.is_character:  # The eyes of a figure of ours are parts, which it dances.
        return []
    return [max(bones, key=fitness) for bones in by_side]


def _target_of(bone: PoseBone) -> PoseBone | None:
    for constraint in bone.constraints:
        if constraint.type in _AIMING_CONSTRAINTS and not constraint.mute:
            aim = cast("bpy.types.DampedTrackConstraint", constraint)
            if aim.target and aim.target == bone.id_data:
                return pose_bones(aim.target).get(aim.subtarget)
    return None
