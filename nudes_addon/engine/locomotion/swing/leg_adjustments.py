"""Small measures and changes of a leg's angles. Vectors are on the axes of those angles."""

import numpy as np

from ....geometry.arrays import Floats, length, times_one, transposed, unit
from ....geometry.rotations import Y
from ....motion.poses.balance import LEVEL
from ....motion.poses.two_bone_ik import Angles, Limb

# A leg with this slant clears the ground by swinging farther out. A plumb one bends its knee.
SWINGING_SLANT = 0.25

_LEAST_ELEVATION = 1e-3  # Radians from plumb, so that a lowered leg keeps its direction outward.


def ankle_vectors(leg: Limb, angles: Angles) -> Floats:
    """Returns the vectors (N, 3) from the hip to the ankle."""
    return angles.direction * leg.span(angles.bend)[:, None]


def slant_of(angles: Angles) -> Floats:
    """Returns the sine of the angle between plumb and the line from the hip to the ankle."""
    return length(angles.direction * LEVEL)


def with_ankle_shifted(leg: Limb, angles: Angles, shifts: Floats) -> Angles:
    """Returns the angles that move the ankle by `shifts` (N, 3), with the same swivel."""
    return leg.reaching(ankle_vectors(leg, angles) + shifts, angles.swivel)


def swung_out(leg: Limb, angles: Angles, extra: Floats) -> Angles:
    """Returns the leg raised by `extra` radians more from plumb. A plumb leg goes to its side."""
    outward = unit(angles.direction * LEVEL + leg.sided(1e-6, 0, 0))
    elevation = np.arccos((-angles.direction[:, 1]).clip(-1, 1))
    raised = (elevation + extra).clip(_LEAST_ELEVATION)[:, None]
    return angles._replace(direction=np.sin(raised) * outward - np.cos(raised) * Y)


def blended_angles(first: Angles, second: Angles, share: Floats) -> Angles:
    """Returns the angles that lie that share (N,) of the way from the first to the second."""
    direction = first.direction + share[:, None] * (second.direction - first.direction)
    swivel = first.swivel + share * (second.swivel - first.swivel)
    bend = first.bend + share * (second.bend - first.bend)
    return Angles(unit(direction), swivel, bend)


def foot_keeping_slope(leg: Limb, before: Angles, after: Angles, foot: Floats) -> Floats:
    """Returns the foot against the shin, so that it keeps its slope as the leg's angles change.

    Otherwise a knee that bends to lift the foot would tip its toes down again.
    """
    old_shin = times_one(leg.frames(before)[1], leg.alignments[1])
    new_shin = times_one(leg.frames(after)[1], leg.alignments[1])
    kept: Floats = transposed(new_shin) @ old_shin @ foot
    return kept
