"""The hidden bones that keep a smooth skin's joints in shape. Constraints alone move them.

A *middle* turns half as far as a limb's joint does. A humanoid's shoulders, hips and feet have a
*corrective* as well, which `skin/body/joints.py` explains.
"""

from typing import cast

import numpy as np
from bpy.types import (
    CopyTransformsConstraint,
    DampedTrackConstraint,
    EditBone,
    LimitRotationConstraint,
    PoseBone,
    TransformConstraint,
)
from mathutils import Vector

from ...body.humanoid import ARMS
from ...geometry.arrays import Floats, unit
from ...skin.body.joints import feet_of, sockets_of
from .. import space
from ..context import editing
from ..typed import pose_bones, required
from .bone_looks import bone_collection
from .bones import HELPER_LENGTH
from .rig import CORRECTIVE_KEY, MIDDLE_KEY, Rig

_HALF_WAY = 0.5  # the influence with which a middle bone follows its joint

# A swing bone loses about this share of its limb's twist.
_UNTWISTING = 0.58
# A twist is measured as if the limb had come straight from this direction, here for the right side.
# Each is in the middle of the limb's range, as the measure fails in the opposite direction.
_ARM_MIDST = unit(np.array([1.0, 0.0, 0.85]))
_LEG_MIDST = unit(np.array([0.4, -1.0, 0.4]))

# The arch forms as the foot points from the first of these angles to the second. A foot that is
# flat on the floor never comes to the first, so its sole stays flat.
_ARCHING_FLEXIONS = np.radians([32, 90])
_FULL_ARCH = np.radians(29)  # by which the heel then lags behind the forefoot


def add_helpers(rig: Rig, parts: list[int]) -> None:
    """Give the joint of each of these parts its helper bones.

    A joint that has a middle is left as it is, since a mesh may be weighted for just those bones.
    """
    present = rig.bones(MIDDLE_KEY)
    names = {
        part: bone.name
        for part, bone in rig.bones().items()
        if part in parts and part not in present
    }
    if not names:
        return
    sockets = sockets_of(rig.rest)
    feet = feet_of(rig.rest)
    with editing([rig.object]):
        collection = bone_collection(rig, "Joint Middles")
        for part, name in names.items():
            bone = rig.armature.edit_bones[name]
            middle = _new_helper(rig, part, bone, "mid", MIDDLE_KEY)
            middle.parent = bone.parent
            collection.assign(middle)
            if part in sockets or part in feet:
                prefix = "swing" if part in sockets else "arch"
                corrective = _new_helper(rig, part, bone, prefix, CORRECTIVE_KEY)
                corrective.parent = bone
                collection.assign(corrective)
        collection.is_visible = False

    middles = rig.bones(MIDDLE_KEY)
    correctives = rig.bones(CORRECTIVE_KEY)
    for part, name in names.items():
        followed = pose_bones(rig.object)[name]
        if part in sockets:
            swing = rig.pose_bone(correctives[part])
            _constrain_swing(rig, swing, followed, _midst(rig, part))
            followed = swing
        elif part in feet:
            _constrain_arch(rig, rig.pose_bone(correctives[part]), followed)
        _constrain_middle(rig, rig.pose_bone(middles[part]), followed)


def _new_helper(rig: Rig, part: int, bone: EditBone, prefix: str, key: str) -> EditBone:
    """Create a short bone that has the head and the axes of the part's own."""
    helper = rig.armature.edit_bones.new(f"{prefix}_{bone.name}")
    helper.head = bone.head
    helper.tail = bone.head.lerp(bone.tail, HELPER_LENGTH)
    helper.roll = bone.roll
    helper[key] = rig.rest.figure.parts[part]
    return helper


def _constrain_middle(rig: Rig, middle: PoseBone, followed: PoseBone) -> None:
    follow = cast("CopyTransformsConstraint", middle.constraints.new("COPY_TRANSFORMS"))
    follow.target = rig.object
    follow.subtarget = followed.name
    follow.influence = _HALF_WAY


def _midst(rig: Rig, part: int) -> Floats:
    """Return the direction in the middle of an upper arm's or a thigh's range, in NUDES space."""
    role = next(role for role, each in rig.rest.roles.parts.items() if each == part)
    midst = _ARM_MIDST if role in ARMS[role[0]] else _LEG_MIDST
    sided: Floats = midst * (-1 if role[0] == "l" else 1, 1, 1)
    return sided


def _constrain_swing(rig: Rig, swing: PoseBone, limb: PoseBone, midst: Floats) -> None:
    """Turn the bone most of the way to the midst of its range, and then aim it down the limb.

    Aiming takes the shortest arc, which adds no twist. At rest the two steps undo each other.
    """
    socket = required(limb.parent)
    at_rest = limb.bone.matrix_local.to_3x3()
    to_midst = Vector(at_rest.col[1]).rotation_difference(space.points(midst).tolist())
    in_socket = socket.bone.matrix_local.to_3x3().transposed() @ to_midst.to_matrix() @ at_rest

    # Limits that leave no room hold a bone at a fixed angle to another.
    hold = cast("LimitRotationConstraint", swing.constraints.new("LIMIT_ROTATION"))
    hold.owner_space = "CUSTOM"
    hold.space_object = rig.object
    hold.space_subtarget = socket.name
    hold.euler_order = "XYZ"
    hold.influence = _UNTWISTING
    for axis, angle in zip("xyz", in_socket.to_euler("XYZ")[:], strict=True):
        setattr(hold, f"use_limit_{axis}", True)
        setattr(hold, f"min_{axis}", angle)
        setattr(hold, f"max_{axis}", angle)

    aim = cast("DampedTrackConstraint", swing.constraints.new("DAMPED_TRACK"))
    aim.target = rig.object
    aim.subtarget = limb.name
    aim.head_tail = 1.0


def _constrain_arch(rig: Rig, arch: PoseBone, foot: PoseBone) -> None:
    """Turn the bone back against its foot, as that points."""
    # A figure faces Blender's -Y, so a foot points by turning about +X.
    pointing = np.sign(foot.bone.matrix_local[0][0])
    flexions = pointing * _ARCHING_FLEXIONS
    lags = np.array([0.0, -pointing * _FULL_ARCH])
    order = np.argsort(flexions)

    lag = cast("TransformConstraint", arch.constraints.new("TRANSFORM"))
    lag.target = rig.object
    lag.subtarget = foot.name
    lag.owner_space = "LOCAL"
    lag.target_space = "LOCAL"
    lag.map_from = "ROTATION"
    lag.map_to = "ROTATION"
    lag.from_rotation_mode = "SWING_TWIST_X"
    lag.from_min_x_rot, lag.from_max_x_rot = flexions[order]
    lag.to_min_x_rot, lag.to_max_x_rot = lags[order]
