"""Drafts a time on the floor that no named positions tell, as poses of the hips.

The limbs and the back then have signs of their own, as they do for one who stands.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...analysis.capture.observation import Observed
from ...choreography.floor import POSE, FloorMove
from ...geometry.arrays import Floats, Indices, transposed
from ...geometry.rotations import Y, about, angle_between, trunk_angles
from .keys import KeyFinder
from .supports import span_of

_DEGREES = 5  # An angle is rounded to this, and a length to the next.
_MILLIMETRES = 50
_LEAST_CLEARANCE = 0.12  # Leg lengths. A body that is lower than this is resting on the floor.
_WIDEST_TURN = math.radians(100)  # Between two poses, so that the way round is in no doubt.
_TRAVEL_WEIGHT = 1.5  # The radians that a leg length of travel counts for.


def pose_finder(seen: Observed, candidates: Indices) -> KeyFinder:
    axes = transposed(seen.turns("pelvis"))[:, 1:]
    places = _TRAVEL_WEIGHT * seen.posture.origins[:, None] / seen.dancer.leg_length
    return KeyFinder(np.concatenate([axes, places], axis=1), seen.seconds, candidates)


def turning_ticks(seen: Observed, candidates: Indices) -> set[int]:
    """Returns ticks between which the hips turn through no more than a pose can tell."""
    hips = seen.turns("pelvis")
    ticks = [int(candidates[0])]
    for tick, following in pairwise(candidates.tolist()):
        if angle_between(hips[ticks[-1]], hips[following]) > _WIDEST_TURN:
            ticks.append(tick)
    return set(ticks)


def poses_at(seen: Observed, keys: list[int], front: float, turn: float) -> Iterator[FloorMove]:
    """The dancer sets off on the first key, and gets up from the last one, turned by `turn`."""
    hips = about(Y, -front) @ seen.turns("pelvis")[keys]
    travels = (seen.places[keys] - seen.places[keys[0]]) * np.exp(-1j * front)
    ways = np.diff(_MILLIMETRES * (travels / _MILLIMETRES).round(), prepend=0)
    lowest = seen.posture.only(np.array(keys)).ellipsoids().lowest().min(axis=1)
    clearances = np.where(lowest > _LEAST_CLEARANCE * seen.dancer.leg_length, lowest, 0)
    for number, (start, tick) in enumerate(pairwise([keys[0], *keys])):
        bearing = _rounded(trunk_angles(hips[number]))
        if number == len(keys) - 1 and turn:
            _, tilt, bend = _rounded(trunk_angles(about(Y, -turn) @ hips[number]))
            bearing = (round(math.degrees(turn), 1), tilt, bend)
        clearance = _MILLIMETRES * round(float(clearances[number]) / _MILLIMETRES)
        # A dance that opens on the floor has a pose for its starting position.
        if number or not tick:
            span, way = span_of(start, tick), complex(ways[number])
            yield FloorMove(span, POSE, way=way, amount=clearance, bearing=bearing)


def _rounded(radians: Floats) -> tuple[float, float, float]:
    turn, tilt, bend = (_DEGREES * (np.degrees(radians) / _DEGREES).round() + 0.0).tolist()
    return turn, tilt, bend
