"""Reads what a figure does in the scene, as postures in NUDES space."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from bpy.types import Action, Bone, Object
from mathutils import Matrix

from ...geometry.arrays import Floats, apply
from ...geometry.rotations import nearest_rotations
from ...motion.poses.blend import Clip
from ...motion.poses.posture import Posture
from ...problems import NudesError
from .. import space, stored
from ..rig.rig import FINGER_KEY, Rig, figure_frame, is_helper, stage_frame
from ..scenes import at_frame, go_to
from ..sources.source import holders
from ..typed import Animatable, Singles, current_scene, has_property, pose_bones
from . import nla_stack
from .action_poses import sample_poses
from .bone_space import pose_bone_path
from .combine_keys import sampled_frames
from .fcurves import keys_of

_FRAME_DECIMALS = 3  # Keys whose frames agree to so many decimals are sampled once.


@dataclass(frozen=True, eq=False)
class Played:
    """A figure's movement in its own space: that of its root bone, in NUDES axes and units."""

    posture: Posture
    from_world: Floats  # (samples, 4, 4), from Blender's world space to the figure's
    watched: Floats  # (samples, 3), the watched object's location in world space

    def points(self, world: Floats, sample: int | slice = 0) -> Floats:
        """Convert points from world space to the figure's, as that lies at these samples."""
        matrices = self.from_world[sample]
        result: Floats = apply(matrices[..., :3, :3], world) + matrices[..., :3, 3]
        return result

    @property
    def metre(self) -> float:
        """The length of one Blender unit, in the figure's units."""
        return float(np.cbrt(abs(np.linalg.det(self.from_world[0]))))


class _Samples(NamedTuple):
    """What is read from Blender, with the frame as the first axis."""

    bone_matrices: Floats  # (frames, bones, 4, 4), in armature space
    object_matrices: Floats  # (frames, 4, 4), of the armature in the world
    watched_locations: Floats  # (frames, 3), in world space


def played(rig: Rig, frames: Floats, watched: Object | None = None) -> Played:
    """Sample a figure as Blender evaluates it, with all its strips and constraints."""
    root_part = rig.rest.root
    part_bones = rig.all_bones()
    root_bone = part_bones[root_part].parent
    bones = [part_bones[part] for part in range(len(part_bones))]
    if root_bone:
        bones.append(root_bone)
    if watched is None and _is_static(rig.object):
        samples = _sample_static(rig.object, bones, len(frames))
    else:
        samples = _sample_scene(rig.object, bones, frames, watched or rig.object)

    # Each bone's move from rest, first in armature space and then relative to the root bone's.
    moves = samples.bone_matrices @ np.linalg.inv(np.array([bone.matrix_local for bone in bones]))
    root_moves = moves[:, -1] if root_bone else np.eye(4)[None]
    skinning_matrices = np.linalg.inv(root_moves)[:, None] @ moves[:, : len(part_bones)]

    frame = stage_frame(rig.armature)
    moved = np.linalg.inv(frame) @ skinning_matrices
    turns = space.from_rotations(nearest_rotations(moved @ figure_frame(rig.armature)))
    orientations = turns @ rig.rest.orientations
    root_centres = (moved[:, root_part] @ rig.part_frames()[root_part])[:, :3, 3]
    posture = Posture(rig.rest, space.from_points(root_centres, rig.scale), orientations)
    to_nudes = np.eye(4)
    to_nudes[:3, :3] = space.from_points(np.eye(3), rig.scale).T
    from_world = to_nudes @ np.linalg.inv(samples.object_matrices @ root_moves @ frame)
    return Played(posture, from_world, samples.watched_locations)


def played_without(rig: Rig, frames: Floats, hidden: Collection[nla_stack.Layer]) -> Played:
    """Sample a figure as it would play without the `hidden` layers."""
    if not hidden:
        return played(rig, frames)
    with nla_stack.without(rig.object, hidden) as copy:
        current_scene().collection.objects.link(copy)
        return played(replace(rig, object=copy), frames)


def _is_static(armature: Object) -> bool:
    """Return whether the body has no keys, drivers, parent or constraints to move it."""
    animation = armature.animation_data
    has_drivers = animation and animation.drivers
    if holders(armature) or has_drivers or armature.parent or armature.constraints:
        return False
    constrained = (bone.bone for bone in pose_bones(armature) if bone.constraints)
    return all(is_helper(bone) or has_property(bone, FINGER_KEY) for bone in constrained)


def _sample_static(armature: Object, bones: list[Bone], frame_count: int) -> _Samples:
    """Repeat the current pose. Evaluating a scene with a crowd costs more than making a walk."""

    @cache
    def pose_matrix(name: str) -> Matrix:
        pose_bone = pose_bones(armature)[name]
        bone = pose_bone.bone
        parent = pose_bone.parent
        if not parent:
            return bone.convert_local_to_pose(pose_bone.matrix_basis, bone.matrix_local)
        return bone.convert_local_to_pose(
            pose_bone.matrix_basis,
            bone.matrix_local,
            parent_matrix=pose_matrix(parent.name),
            parent_matrix_local=parent.bone.matrix_local,
        )

    bone_matrices = np.array([pose_matrix(bone.name) for bone in bones])
    object_matrix = np.array(armature.matrix_basis)
    return _Samples(
        np.array([bone_matrices] * frame_count),
        np.array([object_matrix] * frame_count),
        np.zeros((frame_count, 3)),
    )


def _sample_scene(armature: Object, bones: list[Bone], frames: Floats, watched: Object) -> _Samples:
    """Step the scene through the frames, and go back to the current one afterwards."""
    indices = [pose_bones(armature).find(bone.name) for bone in bones]
    bone_matrices = []
    object_matrices = []
    watched_locations = []
    with at_frame(float(frames[0])):
        for frame in frames.tolist():
            go_to(frame)
            bone_matrices.append(pose_matrices(armature)[indices])
            object_matrices.append(np.array(armature.matrix_world))
            watched_locations.append(np.array(watched.matrix_world.translation))
    return _Samples(np.array(bone_matrices), np.array(object_matrices), np.array(watched_locations))


def pose_matrices(armature: Object) -> Singles:
    """Return the current matrix of every pose bone in armature space, as (bones, 4, 4)."""
    bones = pose_bones(armature)
    column_major = np.empty(16 * len(bones), np.float32)
    bones.foreach_get("matrix", column_major)
    return column_major.reshape(-1, 4, 4).swapaxes(1, 2)


def clip_of(rig: Rig, action: Action) -> Clip:
    """Return what an action does to the figure, sampled at each frame and each key.

    The action is taken alone, unless it plays as an additive layer. That means nothing by itself,
    so it is taken together with the layers beneath it.
    """
    for layer in nla_stack.layers_of(rig.object):
        if layer.action == action and nla_stack.adds(layer):
            frames = sampled_frames(*nla_stack.span_of(layer))
            above = nla_stack.layers_above(rig.object, action)
            return Clip(frames, played_without(rig, frames, above).posture)
    return _clip_from_keys(rig, action)


def _clip_from_keys(rig: Rig, action: Action) -> Clip:
    bone_paths = {pose_bone_path(bone.name) for bone in rig.bones().values()}
    fcurves = [
        fcurve
        for fcurve in nla_stack.curves_in(action)
        if fcurve.data_path.rpartition(".")[0] in bone_paths
    ]
    key_frames = np.concatenate([np.empty(0), *(keys_of(fcurve)[:, 0] for fcurve in fcurves)])
    if not len(key_frames):
        raise NudesError(f"the action {action.name!r} moves no bone of {rig.object.name!r}")
    first = key_frames.min()
    last = key_frames.max()
    if stored.is_ours(action):
        # A motion may begin or end with a hold, which has no keys.
        noted_first, noted_last = stored.load(action)["frames"]
        first = min(noted_first, first)
        last = max(noted_last, last)
    whole_frames = np.arange(np.ceil(first), last)
    frames = np.union1d(key_frames.round(_FRAME_DECIMALS), [first, *whole_frames, last])
    body = sample_poses(rig, fcurves, frames, from_rest=True).forward_kinematics(rig.rest)
    return Clip(frames, Posture(rig.rest, body.centres[:, rig.rest.root], body.orientations))


def keyed_range(*owners: Animatable) -> tuple[float, float] | None:
    """Return the first and the last frame of the owners' actions and strips that have F-curves."""
    layers = (layer for owner in owners for layer in holders(owner))
    spans = [nla_stack.span_of(layer) for layer in layers if nla_stack.curves_in(layer.action)]
    if not spans:
        return None
    return float(np.min(spans)), float(np.max(spans))
