"""Makes a character's body answer to keys of rotation, whatever else was rigged to move it."""

from collections.abc import Iterable, Iterator
from typing import cast

import bpy
import numpy as np
from bpy.types import Action, Constraint, Object, PoseBone
from mathutils import Euler

from ...geometry.rotations import continuous
from .. import compat
from ..rig.rig import Rig
from ..typed import pose_bones
from .bone_space import TURN, bone_path
from .fcurves import CONSTANT, Curve, by_id, write_curves

_CHAIN_CONSTRAINTS = ("IK", "SPLINE_IK")
_TRANSFORMS = ("location", TURN, "rotation_euler", "rotation_axis_angle", "scale")


def constraints_on(armature: Object, bones: set[PoseBone]) -> Iterator[tuple[PoseBone, Constraint]]:
    """Yield each constraint that moves any of these bones, with the bone that has it."""
    for owner in pose_bones(armature):
        for constraint in owner.constraints:
            if bones.intersection(_bones_moved_by(constraint, owner)):
                yield owner, constraint


def _bones_moved_by(constraint: Constraint, owner: PoseBone) -> list[PoseBone]:
    chain = [owner, *owner.parent_recursive]
    count = 1
    if constraint.type in _CHAIN_CONSTRAINTS:
        count = cast("bpy.types.KinematicConstraint", constraint).chain_count
    if count == 0:  # The chain goes all the way to the root.
        return chain
    if not getattr(constraint, "use_tail", True):  # The chain is counted from the owner's parent.
        count += 1
    return chain[:count]


def mute_drivers(armature: Object, bones: set[PoseBone]) -> None:
    """Mute the drivers of these bones' transforms. They override keys, and cannot be keyed off."""
    if not armature.animation_data:
        return
    paths = {bone_path(bone.name, name) for bone in bones for name in _TRANSFORMS}
    for driver in armature.animation_data.drivers:
        driver.mute |= driver.data_path in paths


def key_controls(rig: Rig, action: Action, frame: float) -> None:
    """Key, in a dance's action, the switches that hand a character's bones over to it.

    So the character's other actions can switch them back.
    """
    present = by_id(compat.channels(action).fcurves)
    curves = [
        Curve(path, 0, np.array([frame]), np.array([value]), group, CONSTANT)
        for path, value, group in rig.setting("controls", ())
        if (path, 0) not in present
    ]
    write_curves(action, curves)


def turn_by_quaternions(bones: Iterable[PoseBone], actions: Iterable[Action]) -> None:
    """Set these bones to quaternions. The actions' Euler keys are copied, to play as before."""
    euler_bones = [bone for bone in bones if len(bone.rotation_mode) == 3]
    for action in actions:
        write_curves(action, [curve for bone in euler_bones for curve in _copied(bone, action)])
    for bone in bones:
        bone.rotation_mode = "QUATERNION"


def _copied(bone: PoseBone, action: Action) -> Iterator[Curve]:
    fcurves = by_id(compat.channels(action).fcurves)
    own = [fcurves.get((bone_path(bone.name, "rotation_euler"), axis)) for axis in range(3)]
    path = bone_path(bone.name, TURN)
    keyed = [key.co[0] for fcurve in own if fcurve for key in fcurve.keyframe_points]
    if not keyed or (path, 0) in fcurves:
        return
    frames = np.union1d(keyed, np.arange(np.ceil(min(keyed)), max(keyed)))
    angles = [[e.evaluate(frame) if e else 0.0 for e in own] for frame in frames.tolist()]
    turns = continuous(
        np.array([Euler(each, bone.rotation_mode).to_quaternion() for each in angles])
    )
    for component, values in enumerate(turns.T):
        yield Curve(path, component, frames, values, bone.name)
