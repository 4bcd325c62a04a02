"""Forward kinematics for a skeleton from a file, whose axes are right-handed with y up."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...analysis.capture.recording import MIRROR, Recording, Tracks
from ...body.skeletons.bone_map import Skeleton
from ...geometry.arrays import Floats, apply
from ...geometry.rotations import mirrored

# For a bone and some samples: its place, and its rotation, both against its parent.
LocalPose = Callable[[int, slice], tuple[Floats, Floats]]
_BATCH = 4096  # samples, so that memory goes only on the bones that are asked for


def recording_of(skeleton: Skeleton, seconds: Floats, local_pose: LocalPose) -> Recording:
    """Each parent comes before its children, and no bone is turned in the zero pose."""
    return Recording(skeleton, seconds, partial(_tracks, skeleton, local_pose))


def _tracks(skeleton: Skeleton, local_pose: LocalPose, bones: list[int], count: int) -> Tracks:
    needed = sorted({above for bone in bones for above in skeleton.lineage(bone)})
    joints = np.empty((len(bones), count, 3))
    turns = np.empty((len(bones), count, 3, 3))
    for start in range(0, count, _BATCH):
        samples = slice(start, min(start + _BATCH, count))
        poses = {-1: (np.zeros(3), np.eye(3))}
        for bone in needed:
            origin, axes = poses[skeleton.parents[bone]]
            place, matrix = local_pose(bone, samples)
            poses[bone] = origin + apply(axes, place), axes @ matrix
        for row, bone in enumerate(bones):
            place, matrix = poses[bone]
            joints[row, samples] = place * MIRROR
            turns[row, samples] = mirrored(matrix)
    return Tracks(skeleton.heads[bones] * MIRROR, joints, turns)
