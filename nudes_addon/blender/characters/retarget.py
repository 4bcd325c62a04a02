"""Keys one armature's movement on another."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...body.humanoid import ARMS, LEGS
from ...body.skeletons.bone_map import Skeleton
from ...geometry.arrays import Floats, times_one, transposed
from ...geometry.rotations import continuous, to_quaternion
from ...motion.poses.retarget import SPINE, Movement, retargeted
from ...problems import NudesError, listed
from .. import stored
from ..animation.bone_tracks import played_span, tracks_of, turns_of
from ..animation.fcurves import Curve, curves_of
from ..animation.pose_curves import bone_path
from ..context import view_layer
from ..face.transfer import carry_face
from ..rig.skeletons import bones_of, skeleton_of
from ..scenes import frame_rate
from . import rigify
from .flesh import flesh_of
from .retarget_layers import check_pair, lay_dance
from .touches import keep_touches

_ROUNDING = 1e-7  # of the source's keys
_NEEDED = ("pelvis", *ARMS["l"], *ARMS["r"], *LEGS["l"], *LEGS["r"])


def retarget(source: Any, target: Any, touches: bool, overwrite: bool) -> Any:
    """Gives the target's new action. See `laying` for what becomes of its other animation."""
    check_pair(source, target, overwrite)
    view_layer().update()
    theirs, own, skeleton = _whole_map(source), _whole_map(target), skeleton_of(target)
    if not (is_rigify := rigify.is_rigify(target)):
        own |= _spine(skeleton, own)
    controls = rigify.CONTROLS if is_rigify else own
    first, last = played_span(source)
    frames = np.arange(np.floor(first), np.ceil(last) + 1)
    model = _movement(source, theirs, frames)
    rest = {role: skeleton.heads[skeleton.names.index(name)] for role, name in controls.items()}
    movement = retargeted(model, rest)
    if touches:
        own = {role: name for role, name in own.items() if role in movement.turns}
        flesh = flesh_of(source, theirs, model.resting)
        keep_touches(model, flesh, movement, lambda: flesh_of(target, own, rest))
    curves = list(_chain_curves(target, controls, movement, frames))
    if is_rigify:
        curves += _rigify_curves(target, movement, frames)
    action = lay_dance(target, f"{source.name} on {target.name}", curves, overwrite)
    carry_face(source, target, overwrite)
    return action


def _whole_map(armature: Any) -> dict[str, str]:
    bones = bones_of(armature)
    if missing := [role for role in _NEEDED if role not in bones]:
        roles = listed(missing, "or", len(_NEEDED))
        raise NudesError(f"{armature.name!r} has no bone for {roles}; correct its bone map")
    return bones


def _spine(skeleton: Skeleton, bones: dict[str, str]) -> dict[str, str]:
    """The bones between the pelvis and the chest, which share their bend."""
    if "chest" not in bones:
        return {}
    above, below = (skeleton.lineage(skeleton.names.index(bones[r])) for r in ("chest", "pelvis"))
    between = [skeleton.names[bone] for bone in above[:-1] if bone not in below]
    return {f"{SPINE}{number:03}": name for number, name in enumerate(between)}


def _movement(armature: Any, names: dict[str, str], frames: Floats) -> Movement:
    arrays = tracks_of(armature, list(names.values()), frames)
    rest, joints, by_role = (dict(zip(names, each, strict=True)) for each in arrays)
    # A recording's rest pose need not stand on its floor.
    lowest = np.percentile(np.minimum(joints["lfoot"][:, 2], joints["rfoot"][:, 2]), 5)
    standing = rest["lfoot"][2] if stored.is_ours(armature.data) else lowest
    return Movement(rest, joints, by_role, frame_rate(), float(standing))


def _chain_curves(
    armature: Any, bones: dict[str, str], movement: Movement, frames: Floats
) -> Iterator[Curve]:
    turns = {bones[role]: each for role, each in movement.turns.items()}
    turns[bones["pelvis"]] = movement.turns["pelvis"]
    travel = movement.joints["pelvis"] - movement.resting["pelvis"]
    for name, turn in turns.items():
        posed = armature.pose.bones[name]
        above = next((each.name for each in posed.parent_recursive if each.name in turns), None)
        local = transposed(turns[above]) @ turn if above else turn
        yield from _bone_curves(posed, frames, local, travel if name == bones["pelvis"] else None)


def _rigify_curves(armature: Any, movement: Movement, frames: Floats) -> Iterator[Curve]:
    for name, turns, moves in rigify.ik_controls(armature, movement):
        yield from _bone_curves(armature.pose.bones[name], frames, turns, moves)
    for posed, path, value in rigify.settings(armature):
        yield Curve(posed.path_from_id() + path, 0, frames[:1], np.array([value]), posed.name)


def _bone_curves(
    posed: Any, frames: Floats, turns: Floats | None, moves: Floats | None
) -> Iterator[Curve]:
    """Both are on the world's axes."""
    world = np.array(posed.id_data.matrix_world @ posed.bone.matrix_local, dtype=float)
    if turns is not None:
        axes = turns_of(world)
        own = transposed(times_one(transposed(times_one(turns, axes)), axes))
        quaternions = continuous(to_quaternion(own))
        yield from _curves(posed.name, "rotation_quaternion", frames, quaternions)
    if moves is not None:
        if not posed.bone.use_local_location:
            parent = posed.parent.bone.matrix_local if posed.parent else np.eye(4)
            world = np.array(posed.id_data.matrix_world) @ np.array(parent)
        yield from _curves(posed.name, "location", frames, moves @ np.linalg.inv(world[:3, :3]).T)


def _curves(bone: str, name: str, frames: Floats, values: Floats) -> Iterator[Curve]:
    every, no_rest = np.ones(len(frames), dtype=bool), [np.inf] * values.shape[1]
    return curves_of(bone_path(bone, name), frames, values, every, no_rest, bone, _ROUNDING)
