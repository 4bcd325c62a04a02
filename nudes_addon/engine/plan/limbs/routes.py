"""Chooses the way from one direction of a limb to the next, where the shortest arc will not do.

Directions are unit vectors in the limb's parent frame. Each function returns a direction for the
limb to pass through, or None for the shortest arc.
"""

import math

import numpy as np

from ....geometry.arrays import Floats, unit
from ....geometry.rotations import Z
from ....motion.poses.two_bone_ik import Limb

# These are thresholds on the components of an arm's direction.
BEHIND_Z = -0.15  # With less z than this, it passes behind the back.
_BEFORE_Z = 0.1  # With more z than this, it passes before the chest.
_ACROSS_X = 0.2  # With more x than this toward the other side, it crosses the body,
_OVERHEAD_Y = 0.75  # unless it has this much y, and so passes over the head.
HANGING_Y = -0.95  # With less y than this, it hangs.
# An arm that goes between front and back hits the trunk if it is this far inward as it passes,
_THROUGH_TRUNK_X = 0.1
_THROUGH_TRUNK_Y = 0.7  # and lower than this.
# A right arm then goes by this direction instead, which is down beside the hip.
_BESIDE_HIP = (0.3, -1, 0)
# The way between hanging and crossed bows away from the body by this share of the arm's length.
_BOW = 0.7

# A leg counts as lifted when the sine of its angle from straight down is at least this.
_LIFTED_SINE = 0.25
# It is carried round if its two level headings add up to a length between these, which is when
# they are from about 11 to 127 degrees apart.
_MIN_HEADING_SUM = 0.9
_MAX_HEADING_SUM = 1.99


def arm_route(arm: Limb, start: Floats, end: Floats) -> Floats | None:
    """Return a way round the trunk for an arm whose shortest arc would go through it."""
    start_side = _front_or_back(arm, start)
    end_side = _front_or_back(arm, end)
    if start_side * end_side < 0:
        # This is where the shortest arc passes from the front of the body to the back.
        x, y, _ = unit(abs(end[2]) * start + abs(start[2]) * end)
        hits_trunk = -arm.side * x > _THROUGH_TRUNK_X and y < _THROUGH_TRUNK_Y
        return unit(arm.sided(*_BESIDE_HIP)) if hits_trunk else None

    crosses_at_one_end = _crosses_body(arm, start) != _crosses_body(arm, end)
    hangs_at_one_end = min(start[1], end[1]) < HANGING_Y
    if crosses_at_one_end and hangs_at_one_end:
        return unit(start + end + np.sign(start_side + end_side) * _BOW * Z)
    return None


def leg_route(start: Floats, end: Floats) -> Floats | None:
    """Return the way by which a lifted leg keeps its height, as in a rond de jambe."""
    start_heading = complex(start[2], start[0])
    end_heading = complex(end[2], end[0])
    if min(abs(start_heading), abs(end_heading)) < _LIFTED_SINE:
        return None
    heading_sum = start_heading / abs(start_heading) + end_heading / abs(end_heading)
    if not _MIN_HEADING_SUM < abs(heading_sum) < _MAX_HEADING_SUM:
        return None
    elevation = (math.asin(start[1]) + math.asin(end[1])) / 2
    level = heading_sum / abs(heading_sum) * math.cos(elevation)
    return np.array([level.imag, math.sin(elevation), level.real])


def _crosses_body(arm: Limb, direction: Floats) -> bool:
    return bool(-arm.side * direction[0] > _ACROSS_X and direction[1] < _OVERHEAD_Y)


def _front_or_back(arm: Limb, direction: Floats) -> int:
    """Return 1 for an arm before the body, -1 for one behind it, and 0 for one beside it.

    An arm that points straight across counts as being before the body.
    """
    if direction[2] < BEHIND_Z:
        return -1
    if direction[2] > _BEFORE_Z or -arm.side * direction[0] > _ACROSS_X:
        return 1
    return 0
