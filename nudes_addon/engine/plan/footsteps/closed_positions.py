"""The closed positions of the feet, in which they touch: first, third and fifth."""

from functools import lru_cache

import numpy as np

from ....geometry.arrays import Floats, dot
from ....geometry.contact import contact
from ....geometry.ellipsoids import Ellipsoids
from ....geometry.rotations import X, Z
from ....motion.poses.balance import heading
from ....motion.poses.dancer import Dancer

_LEAST_CROSSED_TURNOUT = np.radians(45)  # Third and fifth cannot be made with less.
# How far along the other foot the front heel is, from 0 at its heel to 1 at its tip.
_CROSSINGS = {"third": 0.5, "fifth": 0.82}
_LEAST_ANKLE_GAP = 1.9  # In radii of the shin, so that the calves have room in first.
_DRAWING_IN = 0.85  # Legs that are crossed more tightly cannot both straighten in a quick step.

# The search for the place where the feet touch.
_MOST_ITERATIONS = 12
_TOLERANCE = 0.05  # Units of length.
_LEAST_APPROACH = 1e-3  # The least rate at which a gap is taken to close, for a unit of sliding.


@lru_cache(maxsize=64)
def closed(dancer: Dancer, kind: str, front: str, turnout: float) -> tuple[Floats, Floats]:
    """Returns the ankles' level places (2, 3) and the feet's yaws (2,) in a closed position.

    They are left, then right, for a dancer at the origin who faces +z. `kind` is "first", "third"
    or "fifth". In the last two, `front` is "l" or "r" for the foot that is in front.
    """
    if kind in _CROSSINGS:
        yaws = np.array([-1, 1]) * max(turnout, _LEAST_CROSSED_TURNOUT)
        left_to_right = _crossed(dancer, yaws, _CROSSINGS[kind], front)
    else:
        yaws = np.array([-turnout, turnout])
        left_to_right = _side_by_side(dancer, yaws)
    return np.array([-left_to_right / 2, left_to_right / 2]), yaws


def drawn_together(dancer: Dancer, ankles: Floats, yaws: Floats, rise: float) -> Floats:
    """Returns the places (2, 3) of a fifth position that is to have this rise.

    The arrays are as `closed` gives them. A foot rises over its toes, which would uncross the legs.
    So each is placed nearly that much farther in, and its ankle rises about where it stood.
    """
    foot = dancer.feet[0]
    risen_ankle = foot.ankle(*foot.standing(np.zeros(1), np.full(1, rise)))[0]
    advance = _DRAWING_IN * (risen_ankle[2] - foot.flat_ankle[2])
    places: Floats = ankles - advance * heading(yaws) * X
    return places


def _side_by_side(dancer: Dancer, yaws: Floats) -> Floats:
    """Returns the vector from the left ankle to the right one in first position."""
    shin_radius = dancer.segments[dancer.legs[0].parts[1]].shape.semi_axes[0, 0]
    touching = _touching_distance(dancer, yaws, np.zeros(3), X)
    apart: Floats = X * max(touching, _LEAST_ANKLE_GAP * shin_radius)
    return apart


def _crossed(dancer: Dancer, yaws: Floats, crossing: float, front: str) -> Floats:
    """Returns the vector from the left ankle to the right one in third or fifth position."""
    foot = dancer.feet[0]
    heel_to_ankle = foot.length + foot.flat_ankle[2]
    sideways_share = heading(yaws)[1, 0]
    across = X * sideways_share * (2 * heel_to_ankle - crossing * foot.length)
    direction = Z if front == "r" else -Z
    apart: Floats = across + direction * _touching_distance(dancer, yaws, across, direction)
    return apart


def _touching_distance(dancer: Dancer, yaws: Floats, start: Floats, direction: Floats) -> float:
    """Returns how far from `start` the right ankle is when, sliding in, its foot meets the left.

    The left ankle is at the origin, and the right one comes from far off in that `direction`.
    """
    left, right = (foot.shape(yaw) for foot, yaw in zip(dancer.feet, yaws, strict=True))
    # With this axis, each part of the left foot is tested against each part of the right.
    left = Ellipsoids(*(array[:, None] for array in left))
    distance = 2 * dancer.feet[0].length
    for _ in range(_MOST_ITERATIONS):
        moved = right._replace(centres=right.centres + start + distance * direction)
        gaps = contact(left, moved)
        # This is conservative advancement: no pair meets before the plane between them is crossed.
        approach = np.maximum(dot(gaps.normal, direction), _LEAST_APPROACH)
        advance = (gaps.distance / approach).min()
        distance = max(distance - float(advance), 0.0)
        if advance < _TOLERANCE or not distance:
            break
    return distance
