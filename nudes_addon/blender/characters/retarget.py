"""Retargets one armature's movement to another, and keys it there.

A bone map gives the name of the bone that plays each humanoid role, such as "lthigh". Rotations
are from the rest pose and on the world's axes, until `_bone_curves` puts them in a bone's own.
"""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np
from bpy.types import Action, Object, PoseBone

from ...body.skeletons.bone_map import Skeleton
from ...geometry.arrays import Floats, times_one, transposed
from ...geometry.rotations import continuous, to_quaternion
from ...motion.poses.retarget import SPINE, Feet, Movement, retargeted
from ..animation.bone_space import bone_path
from ..animation.bone_tracks import played_span, tracks_of, turns_of
from ..animation.fcurves import Curve, curves_of
from ..context import view_layer
from ..face.transfer import carry_face
from ..rig.rig import Rig
from ..rig.skeletons import skeleton_of
from ..scenes import frame_rate
from ..typed import pose_bones
from . import rigify
from .body_bones import complete_bone_map
from .retarget_layers import add_retargeted_action, check_pair
from .segment_meshes import SegmentMesh, segment_meshes
from .stance import FEET, floor_of, sole_points, way_up
from .touches import keep_touches

_KEY_ROUNDING = 1e-7  # The source's keys have single precision, so a smaller change is none.
_FLOOR_PERCENTILE = 5  # Of the lower ankle's heights. It ignores the few frames that dip too low.


def retarget(source: Object, target: Object, touches: bool, overwrite: bool) -> Action:
    """Key the source's movement on the target, and return the new action.

    With `touches`, a hand that touches the source's body touches the target's too. See
    `retarget_layers` for what becomes of the target's other animation.
    """
    check_pair(source, target, overwrite)
    view_layer().update()
    source_map = complete_bone_map(source)
    target_map = complete_bone_map(target)
    skeleton = skeleton_of(target)
    is_rigify = rigify.is_rigify(target)
    if not is_rigify:
        target_map |= _spine_map(skeleton, target_map)
    source_map |= _collar_map(skeleton_of(source), source_map)
    target_map |= _collar_map(skeleton, target_map)
    controls = rigify.body_bones(target)[0] if is_rigify else target_map
    controls = {
        role: name
        for role, name in controls.items()
        if role in source_map or role.startswith(SPINE)
    }

    first, last = played_span(source)
    frames = np.arange(np.floor(first), np.ceil(last) + 1)
    original = _sample_movement(source, source_map, frames)
    rest_joints = {
        role: skeleton.heads[skeleton.names.index(name)] for role, name in controls.items()
    }
    moved_map = {role: target_map[role] for role in controls if role in target_map}
    source_meshes = cache(partial(segment_meshes, source, source_map, original.resting))
    meshes = cache(partial(segment_meshes, target, moved_map, rest_joints))
    # A built-in figure's feet are known well enough by their bones.
    is_built = (rig := Rig.of(target)) and not rig.is_character
    feet = Feet({}) if is_built else _feet_of(target, meshes(), rest_joints)
    source_feet = _feet_of(source, source_meshes(), original.resting) if feet.points else feet
    movement = retargeted(original, source_feet, rest_joints, feet)
    if touches:
        keep_touches(original, source_meshes(), movement, meshes)

    curves = list(_fk_curves(target, controls, movement, frames))
    if is_rigify:
        curves += _rigify_curves(target, movement, frames)
    action = add_retargeted_action(target, f"{source.name} on {target.name}", curves, overwrite)
    carry_face(source, target, overwrite)
    return action


def _spine_map(skeleton: Skeleton, bone_map: dict[str, str]) -> dict[str, str]:
    """Return numbered roles for the bones between the pelvis and the chest, which share a bend."""
    if "chest" not in bone_map:
        return {}
    to_chest = skeleton.lineage(skeleton.names.index(bone_map["chest"]))
    to_pelvis = skeleton.lineage(skeleton.names.index(bone_map["pelvis"]))
    between = [skeleton.names[bone] for bone in to_chest[:-1] if bone not in to_pelvis]
    return {f"{SPINE}{number:03}": name for number, name in enumerate(between)}


def _collar_map(skeleton: Skeleton, bone_map: dict[str, str]) -> dict[str, str]:
    """Return the bones that each carry an arm and no other part of the body."""
    lines = {side: skeleton.lineage(skeleton.names.index(bone_map[f"{side}uarm"])) for side in "lr"}
    collars = {}
    for side, other in ("lr", "rl"):
        own = [bone for bone in lines[side][:-1] if bone not in lines[other]]
        if own:
            collars[f"{side}clav"] = skeleton.names[own[0]]
    return collars


def _feet_of(armature: Object, meshes: dict[str, SegmentMesh], joints: dict[str, Floats]) -> Feet:
    points = {role: sole_points(meshes, joints, role) for role in FEET if role in meshes}
    if not points.keys() >= {"lfoot", "rfoot"}:
        return Feet({})
    placed = [own + joints[role] for role, own in points.items()]
    return Feet(points, way_up(joints, placed), floor_of(armature, joints, placed))


def _sample_movement(armature: Object, bone_map: dict[str, str], frames: Floats) -> Movement:
    def by_role(array: Floats) -> dict[str, Floats]:
        return dict(zip(bone_map, array, strict=True))

    tracks = tracks_of(armature, list(bone_map.values()), frames)
    rest_joints, joints, rotations = map(by_role, tracks)
    if (rig := Rig.of(armature)) and not rig.is_character:
        ankle_height = rest_joints["lfoot"][2]
    else:  # A recording's rest pose need not stand on its floor.
        lower_ankle = np.minimum(joints["lfoot"][:, 2], joints["rfoot"][:, 2])
        ankle_height = np.percentile(lower_ankle, _FLOOR_PERCENTILE)
    return Movement(rest_joints, joints, rotations, frame_rate(), float(ankle_height))


def _fk_curves(
    armature: Object, bone_map: dict[str, str], movement: Movement, frames: Floats
) -> Iterator[Curve]:
    """Yield rotation curves for every mapped bone, and location curves for the pelvis."""
    pelvis = bone_map["pelvis"]
    rotations = {bone_map[role]: rotation for role, rotation in movement.turns.items()}
    rotations[pelvis] = movement.turns["pelvis"]  # It wins if its bone has another role too.
    travel = movement.joints["pelvis"] - movement.resting["pelvis"]
    # Rigify's arms follow their collar bones, though they are not their children.
    collars = {bone_map[f"{side}uarm"]: bone_map.get(f"{side}clav") for side in "lr"}
    for name, rotation in rotations.items():
        bone = pose_bones(armature)[name]
        carriers = [collars.get(name), *(each.name for each in bone.parent_recursive)]
        keyed_ancestors = [each for each in carriers if each and each in rotations]
        if keyed_ancestors:
            rotation = transposed(rotations[keyed_ancestors[0]]) @ rotation
        translation = travel if name == pelvis else None
        yield from _bone_curves(armature, bone, frames, rotation, translation)


def _rigify_curves(armature: Object, movement: Movement, frames: Floats) -> Iterator[Curve]:
    """Yield curves for the IK controls, and one key for each rig setting that the keys rely on."""
    for name, rotations, translations in rigify.ik_controls(armature, movement):
        control = pose_bones(armature)[name]
        yield from _bone_curves(armature, control, frames, rotations, translations)
    for bone, path, value in rigify.required_settings(armature):
        yield Curve(bone.path_from_id() + path, 0, frames[:1], np.array([value]), bone.name)


def _bone_curves(
    armature: Object,
    pose_bone: PoseBone,
    frames: Floats,
    rotations: Floats | None,
    translations: Floats | None,
) -> Iterator[Curve]:
    """Yield a bone's curves for rotations (frames, 3, 3) and translations (frames, 3).

    Both are given on the world's axes.
    """
    to_world = np.array(armature.matrix_world @ pose_bone.bone.matrix_local, dtype=float)
    if rotations is not None:
        # With the bone's rest axes A, the local rotation is Aᵀ R A = ((R A)ᵀ A)ᵀ.
        axes = turns_of(to_world)
        posed_axes = times_one(rotations, axes)
        local = transposed(times_one(transposed(posed_axes), axes))
        quaternions = continuous(to_quaternion(local))
        yield from _property_curves(pose_bone.name, "rotation_quaternion", frames, quaternions)
    if translations is not None:
        if not pose_bone.bone.use_local_location:  # Its location is then on its parent's axes.
            parent = pose_bone.parent
            parent_rest = np.array(parent.bone.matrix_local) if parent else np.eye(4)
            to_world = np.array(armature.matrix_world) @ parent_rest
        locations = translations @ np.linalg.inv(to_world[:3, :3]).T
        yield from _property_curves(pose_bone.name, "location", frames, locations)


def _property_curves(bone: str, name: str, frames: Floats, values: Floats) -> Iterator[Curve]:
    """Yield a curve for every component of a property, even one that stays at rest."""
    every_frame = np.ones(len(frames), dtype=bool)
    never_at_rest = [np.inf] * values.shape[1]
    path = bone_path(bone, name)
    return curves_of(path, frames, values, every_frame, never_at_rest, bone, _KEY_ROUNDING)
