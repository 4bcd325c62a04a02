"""Reads what a figure does in the scene."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats, apply
from ...motion.poses.blend import Clip
from ...motion.poses.posture import Posture
from ...problems import NudesError
from .. import space, stored
from ..rig.rig import FINGER_KEY, MIDDLE_KEY, Rig
from ..scenes import at_frame, go_to
from ..sources.source import holders
from . import nla_stack
from .action_poses import sample_poses
from .combine_keys import sampled_frames
from .fcurves import keys_of
from .pose_curves import bone_path


@dataclass(frozen=True, eq=False)
class Played:
    """By sample, in the figure's own space: that of its root bone, in NUDES axes and units."""

    posture: Posture
    from_world: Floats  # matrices, 4 by 4
    watched: Floats  # where an object was

    def points(self, world: Floats, sample: int | slice = 0) -> Floats:
        matrices = self.from_world[sample]
        result: Floats = apply(matrices[..., :3, :3], world) + matrices[..., :3, 3]
        return result

    @property
    def metre(self) -> float:
        """In the figure's units."""
        return float(np.cbrt(abs(np.linalg.det(self.from_world[0]))))


def played(rig: Rig, frames: Floats, watched: Any = None) -> Played:
    """As Blender evaluates it, with all its strips and constraints."""
    bones = rig.whole_bones()
    carrier = bones[rig.rest.root].parent
    order = [*(bones[part] for part in range(len(bones))), *([carrier] if carrier else [])]
    read = _standing if watched is None and _is_inert(rig.object) else _evaluated
    moves, worlds, places = read(rig.object, order, frames, watched or rig.object)
    moved = np.array(moves) @ np.linalg.inv([bone.matrix_local for bone in order])
    base = moved[:, -1] if carrier else np.eye(4)[None]
    moved = np.linalg.inv(base)[:, None] @ moved[:, : len(bones)]
    left, _, right = np.linalg.svd(moved[..., :3, :3])
    turns = space.from_rotations(left @ right) @ rig.rest.orientations
    origins = (moved[:, rig.rest.root] @ rig.part_frames()[rig.rest.root])[:, :3, 3]
    axes = np.eye(4)
    axes[:3, :3] = space.from_points(np.eye(3), rig.scale).T
    from_world = axes @ np.linalg.inv(np.array(worlds) @ base)
    posture = Posture(rig.rest, space.from_points(origins, rig.scale), turns)
    return Played(posture, from_world, np.array(places))


def played_without(rig: Rig, frames: Floats, hidden: Collection[nla_stack.Layer]) -> Played:
    """As it would be if these layers were not there."""
    if not hidden:
        return played(rig, frames)
    scene: Any = bpy.context.scene
    with nla_stack.without(rig.object, hidden) as copy:
        scene.collection.objects.link(copy)
        return played(replace(rig, object=copy), frames)


def _is_inert(armature: Any) -> bool:
    """Whether nothing moves it but its own settings."""
    animation, bones = armature.animation_data, armature.pose.bones
    if (
        holders(armature)
        or (animation and animation.drivers)
        or armature.parent
        or armature.constraints
    ):
        return False
    constrained = (bone.bone for bone in bones if bone.constraints)
    return all(MIDDLE_KEY in bone or FINGER_KEY in bone for bone in constrained)


def _standing(
    armature: Any, bones: list[Any], frames: Floats, watched: Any
) -> tuple[list[Any], ...]:
    """Without evaluating the scene, which in a crowd costs more than a walk does."""

    @cache
    def posed(name: str) -> Any:
        bone = armature.pose.bones[name]
        parent = (posed(bone.parent.name), bone.parent.bone.matrix_local) if bone.parent else ()
        options = dict(zip(("parent_matrix", "parent_matrix_local"), parent, strict=False))
        return bone.bone.convert_local_to_pose(bone.matrix_basis, bone.bone.matrix_local, **options)

    found = (
        np.array([posed(bone.name) for bone in bones]),
        np.array(armature.matrix_basis),
        np.zeros(3),
    )
    return tuple([each] * len(frames) for each in found)


def pose_matrices(armature: Any) -> Floats:
    """By pose bone, in the armature's space."""
    flat = np.empty(16 * len(armature.pose.bones), "f")
    armature.pose.bones.foreach_get("matrix", flat)
    return flat.reshape(-1, 4, 4).swapaxes(1, 2)


def _evaluated(
    armature: Any, bones: list[Any], frames: Floats, watched: Any
) -> tuple[list[Any], ...]:
    """By frame: the bones' matrices, the armature's, and the watched object's place."""
    posed, moves, worlds, places = armature.pose.bones, [], [], []
    numbers = [posed.find(bone.name) for bone in bones]
    with at_frame(float(frames[0])):
        for frame in frames.tolist():
            go_to(frame)
            moves.append(pose_matrices(armature)[numbers])
            worlds.append(np.array(armature.matrix_world))
            places.append(np.array(watched.matrix_world.translation))
    return moves, worlds, places


def clip_of(rig: Rig, action: Any) -> Clip:
    """What an action does to the figure, at each frame and each key.

    That is the action alone, unless it is a change, which means nothing without what is beneath it.
    """
    for layer in nla_stack.layers_of(rig.object):
        if layer.action == action and nla_stack.adds(layer):
            frames = sampled_frames(*nla_stack.span_of(layer))
            above = nla_stack.layers_above(rig.object, action)
            return Clip(frames, played_without(rig, frames, above).posture)
    paths = {bone_path(bone.name, "")[:-1] for bone in rig.bones().values()}
    every = nla_stack.curves_in(action)
    curves = [each for each in every if each.data_path.rpartition(".")[0] in paths]
    keys = np.concatenate([np.empty(0), *(keys_of(curve)[:, 0] for curve in curves)])
    if not len(keys):
        raise NudesError(f"the action {action.name!r} moves no bone of {rig.object.name!r}")
    first, last = stored.load(action)["frames"] if stored.is_ours(action) else keys[[0, 0]]
    first, last = min(first, keys.min()), max(last, keys.max())
    frames = np.union1d(keys.round(3), [first, *np.arange(np.ceil(first), last), last])
    shape = sample_poses(rig, curves, frames, from_rest=True).on(rig.rest)
    return Clip(frames, Posture(rig.rest, shape.centres[:, rig.rest.root], shape.orientations))


def keyed_range(*owners: Any) -> tuple[float, float] | None:
    """Of the actions and the strips that these objects play."""
    layers = (layer for owner in owners for layer in holders(owner))
    ranges = [nla_stack.span_of(layer) for layer in layers if nla_stack.curves_in(layer.action)]
    return (float(np.min(ranges)), float(np.max(ranges))) if ranges else None
