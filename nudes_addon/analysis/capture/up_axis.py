"""Finds which way is up in a take. A BVH file does not say, and other files may say wrongly.

The body alone cannot tell, since to lie along one axis is to stand along another. So each of the
six directions is scored for how well the take sits on a floor, were that direction up.
"""

import numpy as np

from ...geometry.arrays import Floats, unit
from ...geometry.rotations import Y, Z, shortest_turn
from .take import NEEDED, Take, middle, standing_frame

_DIRECTIONS = np.concatenate([np.eye(3), -np.eye(3)])
_MOST_SAMPLES = 2000
_UPRIGHT = np.cos(np.radians(40))
# In lengths of the leg.
_ON_THE_FLOOR = 0.12  # between joints that both rest on it
_INSIDE = 0.02  # the least that the pelvis is above any floor
_UNDER, _OVER = -0.15, 0.3  # the heights between which a lowest joint is on the file's own floor
# What each kind of evidence is worth, where a body that is upright throughout is worth 1.
_LYING, _UPSIDE_DOWN = 0.4, -0.5
_STEADY_FLOOR = 1.0
_FLOOR_AT_NOUGHT, _FLOOR_ABOVE_NOUGHT = 1.0, 0.5
_UP_OF_ZERO_POSE = 0.4
_Y_UP, _Z_UP = 0.5, 0.25  # the two conventions


def upright(takes: list[Take]) -> list[Take]:
    """The takes of one file, turned together so that y is up."""
    stride = len(takes[0].seconds) // _MOST_SAMPLES + 1
    thinned = [take.only(slice(None, None, stride)) for take in takes]

    def score(up: Floats) -> float:
        return sum(_evidence(take, up) + _custom(take, up) for take in thinned)

    up = max(_DIRECTIONS, key=score)
    return takes if up @ Y > 0 else [take.turned(shortest_turn(up, Y)) for take in takes]


def _evidence(take: Take, up: Floats) -> float:
    heights = {role: take.joints[role] @ up / take.leg_length for role in NEEDED}
    lowest = np.min(list(heights.values()), axis=0)
    rise = unit(take.joints["head"] - middle(take.joints, "foot")) @ up
    trunk = np.maximum(middle(heights, "thigh"), middle(heights, "uarm"))
    is_lying = trunk - lowest < _ON_THE_FLOOR
    is_steady = np.abs(lowest - np.median(lowest)) < _ON_THE_FLOOR / 2
    floor = np.where(lowest < _OVER, _FLOOR_AT_NOUGHT, _FLOOR_ABOVE_NOUGHT) * (lowest > _UNDER)
    if heights["pelvis"].min() < _INSIDE:  # The file is measured from the body, and has no floor.
        floor = np.zeros_like(floor)
    posture = (rise > _UPRIGHT) + _LYING * is_lying + _UPSIDE_DOWN * (rise < -_UPRIGHT)
    return float(np.mean(posture + _STEADY_FLOOR * is_steady + floor))


def _custom(take: Take, up: Floats) -> float:
    """How likely a direction is before the movement is seen."""
    standing = standing_frame(take.resting)
    is_up_at_zero = standing is not None and standing[:, 1] @ up > _UPRIGHT
    return float(_UP_OF_ZERO_POSE * is_up_at_zero + _Y_UP * (up @ Y > 0) + _Z_UP * (up @ Z > 0))
