"""The geometry of a limb's two links, in N samples."""

from typing import NamedTuple

import numpy as np

from ....geometry.arrays import Floats, cross, unit
from ....geometry.rotations import X, about
from ....motion.easing import ease
from ....motion.poses.two_bone_ik import Angles, Limb

# An upper link stops counting as hanging at this many radians from straight down.
_HANGING_RANGE = 0.6


class Links(NamedTuple):
    """The pose of a limb as far as its wrist or ankle, in the limb's parent frame."""

    upper: Floats  # (N, 3, 3) the frame of the upper link
    bend: Floats  # (N,) the flexion of the elbow or the knee

    def lower(self, limb: Limb) -> Floats:
        """Return the (N, 3, 3) frames of the lower link."""
        return self.upper @ about(X, limb.hinge.front * self.bend)

    def chord(self, limb: Limb) -> Floats:
        """Return the (N, 3) vectors from the shoulder to the wrist, or the hip to the ankle."""
        upper_length, lower_length = limb.lengths
        upper = -upper_length * self.upper[:, :, 1]
        lower = -lower_length * self.lower(limb)[:, :, 1]
        chord: Floats = upper + lower
        return chord

    def angles(self, limb: Limb) -> Angles:
        """Return the same pose as two-bone IK has it: a direction, a swivel and a bend."""
        direction = unit(self.chord(limb))
        pole = limb.hinge.front * cross(direction, self.upper[:, :, 0])
        return Angles(direction, limb.swivel_toward(direction, pole), self.bend)


def hanging_weight(upper: Floats) -> Floats:
    """Return 1 for an upper link's frame that points down its parent's y axis, easing to 0."""
    angle_from_down = np.arccos(upper[..., 1, 1].clip(-1, 1))
    return ease(1 - angle_from_down / _HANGING_RANGE)
