"""Moves a footprint that would have one foot in the other while both bear weight.

The solver cannot, since a support has to stay where it is. So a whole stance is shifted here.
"""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, length, unit
from ...geometry.contact import distances, gap_bounds
from ...geometry.ellipsoids import Ellipsoids
from ...motion.poses.balance import LEVEL
from ...motion.poses.dancer import Dancer
from ...motion.poses.feet import Foot
from .foot_roll import Roll
from .supports import FEET, SupportTrack, aloft_of

# In lengths of the foot.
_OVERLAP = 0.016  # that is let be, so that a closed position stays closed
_ROOM = 0.015  # that is left between two feet that are parted
_SHIFTS = np.linspace(0.04, 0.6, 15)
_PASSES = 2  # A foot that is moved off one stance may come too near the next.


class Standing(NamedTuple):
    """One foot of a dancer."""

    foot: Foot
    stay: SupportTrack
    aloft: Flags  # as `aloft_of` gives it

    @classmethod
    def both(cls, dancer: Dancer, stays: dict[str, SupportTrack]) -> list["Standing"]:
        aloft = aloft_of(list(stays.values()))
        return [cls(foot, stays[part], aloft) for foot, part in zip(dancer.feet, FEET, strict=True)]


def part_feet(one: Standing, other: Standing) -> None:
    """In place. Where the two meet, the later to land moves, by as little as it can."""
    left, right = feet = one.stay, other.stay
    size, apart = one.foot.length, right.places - left.places
    poses = np.column_stack([apart, left.yaws, right.yaws, left.rises, right.rises])
    is_new = np.abs(np.diff(poses, axis=0, prepend=np.inf)).max(axis=1) > 1e-9
    is_rolling = np.min([(each.since, each.until) for each in feet], axis=(0, 1)) < 0.1
    is_near = left.down & right.down & (length(apart) < 2 * size)
    rows = np.flatnonzero(is_near & (is_new | is_rolling))
    if not len(rows):
        return
    soles = [_solids(Roll.of(*each), rows) for each in (one, other)]
    for _ in range(_PASSES):
        is_in = _gaps(soles[0], soles[1], size) < -_OVERLAP * size
        for stances in np.unique([each.stance[rows[is_in]] for each in feet], axis=1).T:
            own = (left.stance[rows] == stances[0]) & (right.stance[rows] == stances[1])
            shift = _least_shift(soles[0].only(own), soles[1].only(own), size)
            first, second = left.starts[stances[0]], right.starts[stances[1]]
            share = 0.5 if first == second else float(second > first)
            for stay, sole, stance, moved in zip(
                feet, soles, stances, (share - 1, share), strict=True
            ):
                stay.places[stay.stance == stance] += moved * shift
                sole.centres[stay.stance[rows] == stance] += moved * shift
        if not is_in.any():
            return


def _solids(roll: Roll, rows: Indices) -> Ellipsoids:
    """By sample and part."""
    sole = roll.sole(rows=rows)
    shapes = roll.foot.alone(sole.foot, sole.toes).ellipsoids(roll.foot.parts)
    return shapes._replace(centres=shapes.centres + sole.ankles[:, None])


def _gaps(first: Ellipsoids, second: Ellipsoids, size: float) -> Floats:
    """By sample, the least between the two feet's parts. A wide one may be understated."""
    apart = length(first.centres[:, :, None] - second.centres[:, None])
    apart -= first.semi_axes.max(axis=2)[:, :, None] + second.semi_axes.max(axis=2)[:, None]
    near = samples, mine, theirs = np.nonzero(apart < _ROOM * size)
    apart[near] = gap_bounds(first.only(samples, mine), second.only(samples, theirs))
    near = samples, mine, theirs = np.nonzero(apart < -_OVERLAP * size)
    apart[near] = distances(first.only(samples, mine), second.only(samples, theirs), 0, 0)[0]
    gaps: Floats = apart.min(axis=(1, 2))
    return gaps


def _least_shift(fixed: Ellipsoids, moved: Ellipsoids, size: float) -> Floats:
    """Straight away from the other foot."""
    gaps = _gaps(fixed, moved, size)
    if gaps.min() > -_OVERLAP * size:
        return np.zeros(3)
    way = unit((moved.centres - fixed.centres)[gaps.argmin(), 0] * LEVEL)
    for shift in np.outer(_SHIFTS * size, way):
        if _gaps(fixed, moved._replace(centres=moved.centres + shift), size).min() > _ROOM * size:
            break
    result: Floats = shift
    return result
