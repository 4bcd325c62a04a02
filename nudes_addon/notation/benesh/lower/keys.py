"""What a stave's signs ask of each limb, in arrays with a row for each frame."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....geometry.arrays import Flags, Floats, Indices
from ....motion.poses.two_bone_ik import Angles


class Touches(NamedTuple):
    """Where a hand or a foot is to touch the body, as in a Site."""

    hosts: Indices  # the segment, or -1 for no touch
    points: Floats
    sides: Floats

    @classmethod
    def none(cls, count: int) -> "Touches":
        return cls(np.full(count, -1), np.zeros((count, 3)), np.zeros((count, 3)))


class ArmKeys(NamedTuple):
    angles: Angles  # against the shoulders
    twist: Floats  # as Dancer.place_arm takes them
    curl: Floats
    touches: Touches


class LegKeys(NamedTuple):
    """Against the facing, and so unmoved by the pelvis."""

    angles: Angles  # Of a leg that bears weight, the swivel is its knee's yaw.
    bears: Flags
    ankles: NDArray[np.complex128]  # if it bears weight: from the middle of the stance
    yaw: Floats
    rise: Floats
    on_floor: Flags  # It is written there, even if it bears no weight.
    height: Floats  # as it is written
    flexed: Flags
    touches: Touches
