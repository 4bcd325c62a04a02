"""Moves a stretched bone's size to a leaf bone, as the built-in rigs have it for a part that grows.

In a file, a bone that is stretched one way hands a shear down to its children, which their own
channels cannot undo. Rigify's limbs and spine stretch so.
"""

from dataclasses import replace

import numpy as np

from ....geometry.arrays import length, transposed
from .takes import Skeleton, Take, unused_name
from .transforms import rigid

_LEAST_STRETCH = 1e-3  # metres over the bone's length. Less is not worth a bone.


def with_size_leaves(takes: list[Take]) -> list[Take]:
    """Return takes of the same figures, with a leaf for each parent that any of them stretches."""
    stretched = [_stretched_parents(takes, number) for number in range(len(takes[0].skeletons))]
    return [_with_leaves(take, stretched) for take in takes]


def _stretched_parents(takes: list[Take], number: int) -> list[int]:
    skeleton = takes[0].skeletons[number]
    sizes = np.concatenate([length(transposed(t.poses[number][..., :3, :3])) for t in takes])
    stretches = np.ptp(sizes, axis=-1).max(axis=0) * skeleton.lengths
    bones = np.flatnonzero(stretches > _LEAST_STRETCH).tolist()
    return [bone for bone in bones if bone in skeleton.parents]


def _with_leaves(take: Take, stretched: list[list[int]]) -> Take:
    skeletons, all_poses = [], []
    for skeleton, poses, bones in zip(take.skeletons, take.poses, stretched, strict=True):
        skeletons.append(_extended(skeleton, bones))
        all_poses.append(np.concatenate([poses, poses[:, bones]], axis=1))
        all_poses[-1][:, bones] = rigid(poses[:, bones])
    return take._replace(skeletons=skeletons, poses=all_poses)


def _extended(skeleton: Skeleton, bones: list[int]) -> Skeleton:
    names = list(skeleton.bones)
    leaves = {}
    for bone in bones:
        names.append(unused_name(f"size_{names[bone]}", names))
        leaves[names[bone]] = names[-1]
    return replace(
        skeleton,
        bones=tuple(names),
        parents=(*skeleton.parents, *bones),
        rest=np.concatenate([skeleton.rest, skeleton.rest[bones]]),
        lengths=np.concatenate([skeleton.lengths, skeleton.lengths[bones]]),
        size_leaves=leaves,
    )
