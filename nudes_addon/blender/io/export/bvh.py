"""Writes one skeleton as motion capture has it: y up, and from the hips, which carry the travel."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np

from ....geometry.arrays import Floats
from ....geometry.rotations import continuous, to_quaternion
from ...animation.bone_space import REST_VALUES, TURN, bone_path
from ...animation.fcurves import Curve, animate, curves_of
from ...context import select_only
from ...scenes import scratch_scene
from .bind_scene import new_armature
from .clips import Clip
from .exporters import run_exporter
from .takes import ROOT, STILL, Skeleton
from .transforms import placed, rigid


def write_bvh(skeleton: Skeleton, clip: Clip, number: int, path: Path) -> None:
    """Write the clip's skeleton of this number, without its root bone."""
    body = slice(ROOT + 1, None)
    centred = placed(-skeleton.rest[body][0, :3, 3]) @ skeleton.rest[body]
    parents = tuple(parent - 1 for parent in skeleton.parents[body])
    wanted = replace(
        skeleton,
        bones=skeleton.bones[body],
        parents=parents,
        rest=centred,
        lengths=skeleton.lengths[body],
    )
    with scratch_scene(clip.name, clip.fps):
        armature, built = new_armature(wanted)
        poses = clip.channels[number].poses(skeleton.parents)[:, body]
        changes = _changes_from_rest(built, rigid(poses) @ np.linalg.inv(centred) @ built.rest)
        animate(armature, clip.name, list(_curves(built, changes)))
        slides = np.abs(changes[:, 1:, :3, 3]).max(initial=0) > STILL
        select_only([armature], armature)
        with bpy.context.temp_override(object=armature, active_object=armature):
            run_exporter(
                "export_anim.bvh",
                path,
                frame_start=0,
                frame_end=clip.frame_count - 1,
                rotate_mode="ZXY",
                root_transform_only=not slides,
            )


def _changes_from_rest(skeleton: Skeleton, poses: Floats) -> Floats:
    """Return each pose bone's own matrix in each frame, which is what Blender keys."""
    moves = poses @ np.linalg.inv(skeleton.rest)
    above = moves[:, skeleton.parents]
    above[:, np.array(skeleton.parents) < 0] = np.eye(4)
    changes: Floats = np.linalg.inv(above @ skeleton.rest) @ poses
    return changes


def _curves(skeleton: Skeleton, changes: Floats) -> Iterator[Curve]:
    frames = np.arange(len(changes), dtype=float)
    every = np.ones(len(frames), dtype=bool)
    turns = continuous(to_quaternion(changes[..., :3, :3]))
    for bone, name in enumerate(skeleton.bones):
        for property, values in (("location", changes[:, bone, :3, 3]), (TURN, turns[:, bone])):
            path = bone_path(name, property)
            yield from curves_of(path, frames, values, every, REST_VALUES[property])
