"""Matrices of place, turn and size, and the channels that a file stores them as."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....geometry.arrays import Floats
from ....geometry.rotations import continuous, nearest_rotations, to_matrix, to_quaternion

UP = 1  # the axis
ON_FLOOR = np.array([1.0, 0.0, 1.0])  # Multiplying by this drops a point to the floor.


def placed(places: Floats, turns: Floats | None = None) -> Floats:
    """Return the matrices that turn and then move."""
    matrices = np.tile(np.eye(4), (*places.shape[:-1], 1, 1))
    matrices[..., :3, 3] = places
    if turns is not None:
        matrices[..., :3, :3] = turns
    return matrices


def rigid(matrices: Floats) -> Floats:
    """Return the matrices without their sizes and their shear."""
    return placed(matrices[..., :3, 3], _turns_and_sizes(matrices)[0])


def _turns_and_sizes(matrices: Floats) -> tuple[Floats, Floats]:
    """Split matrices as nearly as their shear allows. A mirrored one gets a negative size in x."""
    linear = matrices[..., :3, :3]
    unmirrored = linear.copy()
    unmirrored[np.linalg.det(linear) < 0, :, 0] *= -1
    turns = nearest_rotations(unmirrored)
    return turns, (turns * linear).sum(axis=-2)


class Channels(NamedTuple):
    """The bones of a skeleton over time, each in its parent's space."""

    places: Floats  # (frames, bones, 3)
    turns: Floats  # (frames, bones, 4); quaternions with w first, and no flips of sign
    sizes: Floats  # (frames, bones, 3)

    @classmethod
    def of(cls, poses: Floats, parents: Sequence[int]) -> "Channels":
        """Express poses, (frames, bones, 4, 4) in the world, whose parents come before them.

        Channels cannot hold shear. So each bone is measured from its parent as a player will
        have it, and what one bone loses is not handed down the limb.
        """
        played = np.empty_like(poses)
        places, sizes = np.empty((2, *poses.shape[:2], 3))
        turns = np.empty((*poses.shape[:2], 3, 3))
        for bone, parent in enumerate(parents):
            above = played[:, parent] if parent >= 0 else np.eye(4)
            local = np.linalg.pinv(above) @ poses[:, bone]  # A parent may shrink to nothing.
            places[:, bone] = local[:, :3, 3]
            turns[:, bone], sizes[:, bone] = _turns_and_sizes(local)
            played[:, bone] = above @ placed(places[:, bone], turns[:, bone] * sizes[:, bone, None])
        return cls(places, continuous(to_quaternion(turns)), sizes)

    def poses(self, parents: Sequence[int]) -> Floats:
        """Return the bones' matrices in the world, as a player works them out."""
        poses = placed(self.places, to_matrix(self.turns) * self.sizes[..., None, :])
        for bone, parent in enumerate(parents):
            if parent >= 0:
                poses[:, bone] = poses[:, parent] @ poses[:, bone]
        return poses
