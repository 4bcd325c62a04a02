"""The kinds of grip: how the fingers open and close for each, and where the thing lies."""

from typing import NamedTuple

import numpy as np

from ...body.fingers import INDEX
from ...body.hand_shapes import SHAPES
from ...geometry.arrays import Floats

PINCH = "PINCH"  # This is a precision grip, between the thumb and the index finger.
WRAP = "WRAP"  # This is a cylindrical power grip.
SPHERE = "SPHERE"  # This is a spherical power grip, with the fingers spread.
TWO_HANDS = "TWO_HANDS"  # The two palms press from opposite sides.

_OPEN_FLEXIONS = (-6, 3, 0)  # The degrees at the three joints of an open finger.
_FLEXIONS = slice(2, None)  # These are the flexions among a digit's five angles.


class GripStyle(NamedTuple):
    """One kind of grip, in the hand's own space and unit.

    The thing's middle comes toward the hand along an *approach line*, of which several are tried.

    Attributes:
        opened: The pre-grasp pose, (5, 5). The thumb's row is not used, as it finds its own way.
        closed: The pose that the fingers flex toward until they touch, (5, 5).
        seat: A point (3,) on the approach line, before that is shifted.
        pitches: The line's angles to try, in degrees from the palm's normal toward the fingers.
        shifts: The line's offsets to try, toward the fingers.
        rolls: The hand's rotations about the line to try, in degrees.
    """

    opened: Floats
    closed: Floats
    seat: Floats
    pitches: tuple[float, ...]
    shifts: tuple[float, ...]
    rolls: tuple[float, ...] = (0, -30, 30)


def _finger_pose(spreads: tuple[float, ...], flexions: tuple[float, float, float]) -> Floats:
    """Returns a pose (5, 5) in which the four fingers have these spreads, and all flex alike."""
    thumb = [0] * 5
    fingers = [[spread, 0, *flexions] for spread in spreads]
    return np.array([thumb, *fingers], dtype=float)


def _pinch_style() -> GripStyle:
    opened = SHAPES["pinch"].copy()
    opened[INDEX:, _FLEXIONS] = (4, 14, 8)
    closed = SHAPES["pinch"].copy()
    closed[INDEX, _FLEXIONS] = (66, 60, 34)
    seat = np.array([22, 90, 57])
    return GripStyle(opened, closed, seat, pitches=(15, 45), shifts=(0, -6, 6), rolls=(0,))


_WRAP_SPREADS = (-3, 0, 3, 7)
_SPHERE_SPREADS = (-11, -2, 6, 15)
_TWO_HANDS_SPREADS = (-10, -1, 7, 17)

STYLES = {
    PINCH: _pinch_style(),
    WRAP: GripStyle(
        opened=_finger_pose(_WRAP_SPREADS, _OPEN_FLEXIONS),
        closed=_finger_pose(_WRAP_SPREADS, (86, 100, 62)),
        seat=np.array([3, 80, 35]),
        pitches=(0, 25, 55),
        shifts=(0, -12, 14),
    ),
    SPHERE: GripStyle(
        opened=_finger_pose(_SPHERE_SPREADS, _OPEN_FLEXIONS),
        closed=_finger_pose(_SPHERE_SPREADS, (76, 84, 52)),
        seat=np.array([5, 82, 35]),
        pitches=(0, 30),
        shifts=(0, -12, 12),
    ),
    TWO_HANDS: GripStyle(
        opened=_finger_pose(_TWO_HANDS_SPREADS, _OPEN_FLEXIONS),
        closed=_finger_pose(_TWO_HANDS_SPREADS, (62, 70, 42)),
        seat=np.array([0, 76, 0]),
        pitches=(0,),
        shifts=(0, 16, 40, 65),
    ),
}
