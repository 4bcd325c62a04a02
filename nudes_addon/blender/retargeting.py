"""Keys one armature's movement on another."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..body.humanoid import ARMS, LEGS
from ..geometry.arrays import Floats, transposed
from ..geometry.rotations import continuous, to_quaternion
from ..motion.retargeting import Movement, retargeted
from ..problems import NudesError, listed
from . import compat, stored
from .bone_tracks import played_span, tracks_of, turns_of
from .context import view_layer
from .keys import Curve, write_curves
from .pose_curves import bone_path
from .scenes import frame_rate
from .skeletons import bones_of, skeleton_of

_NEEDED = ("pelvis", *ARMS["l"], *ARMS["r"], *LEGS["l"], *LEGS["r"])
_LIMBS = {"thigh": "thigh", "leg": "shin", "foot": "foot"}
_LIMBS |= {"uarm": "upper_arm", "larm": "forearm", "hand": "hand"}
_RIGIFY = {"pelvis": "torso", "chest": "spine_fk.002", "shldrs": "spine_fk.003"}
_RIGIFY |= {"neck": "neck", "head": "head"}
_RIGIFY |= {s + role: f"{name}_fk.{s.upper()}" for s in "lr" for role, name in _LIMBS.items()}
# With these, each of Rigify's controls follows its parent, and the deforming bones follow them.
_SWITCHES = {"IK_FK": 1.0, "FK_limb_follow": 0.0, "neck_follow": 1.0, "head_follow": 1.0}


def retarget(source: Any, target: Any) -> Any:
    """Gives the target's new action."""
    view_layer().update()
    names = _whole_map(target)
    is_rigify = "rig_id" in target.data and all(n in target.data.bones for n in _RIGIFY.values())
    names = _RIGIFY if is_rigify else names
    first, last = played_span(source)
    frames = np.arange(np.floor(first), np.ceil(last) + 1)
    skeleton = skeleton_of(target)
    bones = {role: skeleton.names.index(name) for role, name in names.items()}
    by_role, travel = retargeted(_movement(source, frames), skeleton, bones)
    turns = {bones[role]: each for role, each in by_role.items()}
    turns[bones["pelvis"]] = by_role["pelvis"]
    for posed in target.pose.bones:
        posed.matrix_basis.identity()
    curves = list(_switches(target, frames)) if is_rigify else []
    for bone, turn in turns.items():
        posed = target.pose.bones[skeleton.names[bone]]
        world = np.array(target.matrix_world @ posed.bone.matrix_local, dtype=float)
        above = [each for each in skeleton.lineage(bone)[:-1] if each in turns]
        local = transposed(turns[above[-1]]) @ turn if above else turn
        axes, posed.rotation_mode = turns_of(world), "QUATERNION"
        quaternions = continuous(to_quaternion(axes.T @ local @ axes))
        curves += _curves(posed.name, "rotation_quaternion", frames, quaternions)
        if bone == bones["pelvis"]:
            into = np.linalg.inv(world[:3, :3])
            curves += _curves(posed.name, "location", frames, travel @ into.T)
    if target.animation_data and target.animation_data.action:
        target.animation_data.action.use_fake_user = True  # or it would be lost on saving
    action = compat.assign_new_action(target, f"{source.name} on {target.name}")
    write_curves(action, curves)
    return action


def _whole_map(armature: Any) -> dict[str, str]:
    bones = bones_of(armature)
    if missing := [role for role in _NEEDED if role not in bones]:
        roles = listed(missing, "or", len(_NEEDED))
        raise NudesError(f"{armature.name!r} has no bone for {roles}; correct its bone map")
    return bones


def _movement(armature: Any, frames: Floats) -> Movement:
    names = _whole_map(armature)
    arrays = tracks_of(armature, list(names.values()), frames)
    rest, joints, by_role = (dict(zip(names, each, strict=True)) for each in arrays)
    # A recording's rest pose need not stand on its floor.
    lowest = np.percentile(np.minimum(joints["lfoot"][:, 2], joints["rfoot"][:, 2]), 5)
    standing = rest["lfoot"][2] if stored.is_ours(armature.data) else lowest
    return Movement(rest, joints, by_role, frame_rate(), float(standing))


def _curves(bone: str, name: str, frames: Floats, values: Floats) -> Iterator[Curve]:
    for component, each in enumerate(values.T):
        count = len(frames) if np.ptp(each) > 1e-7 else 1
        yield Curve(bone_path(bone, name), component, frames[:count], each[:count], bone)


def _switches(armature: Any, frames: Floats) -> Iterator[Curve]:
    for posed in armature.pose.bones:
        for name, value in _SWITCHES.items():
            if name in posed:
                path = f'{posed.path_from_id()}["{name}"]'
                yield Curve(path, 0, frames[:1], np.array([value]), posed.name)
