"""Moves a footprint that would have one foot inside another while both bear weight.

The whole-body solver cannot do that, since it keeps a support where it is. So a whole stance is
shifted here, before the body is posed.
"""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, length, unit
from ...geometry.contact import distances, gap_bounds
from ...geometry.ellipsoids import Ellipsoids
from ...motion.poses.balance import LEVEL
from ...motion.poses.dancer import Dancer
from ...motion.poses.feet import Foot
from .foot_roll import FootRoll
from .supports import FEET, SupportTrack, airborne_intervals

# In foot lengths.
ALLOWED_OVERLAP = 0.016  # This much is let be, so that a closed position stays closed.
_MARGIN = 0.015  # This much is left between two feet that are parted.
_TRIAL_SHIFTS = np.linspace(0.04, 0.6, 15)

_ROLLING_TIME = 0.1  # Seconds after a landing and before a lift, in which every sample is checked.
_PASSES = 2  # A foot that is moved off one stance may come too near the next.


class StandingFoot(NamedTuple):
    """One foot of a dancer, with all that decides how it stands."""

    foot: Foot
    track: SupportTrack
    airborne: Flags  # For the interval after each sample, whether the dancer is in flight.

    @classmethod
    def both(cls, dancer: Dancer, tracks: dict[str, SupportTrack]) -> list["StandingFoot"]:
        """Returns the left foot and the right."""
        airborne = airborne_intervals(list(tracks.values()))
        feet = zip(dancer.feet, FEET, strict=True)
        return [cls(foot, tracks[part], airborne) for foot, part in feet]


def separate_feet(one: StandingFoot, other: StandingFoot) -> None:
    """Changes the tracks' places where two feet overlap. They may be two dancers' feet.

    The later to land moves, by as little as it can. Two that land together share the move.
    """
    foot_length = one.foot.length
    rows = _rows_to_check(one.track, other.track, foot_length)
    if not len(rows):
        return
    shapes = _foot_shapes(one, rows)
    other_shapes = _foot_shapes(other, rows)
    stances = one.track.stance[rows]
    other_stances = other.track.stance[rows]
    for _ in range(_PASSES):
        overlaps = _gaps(shapes, other_shapes, foot_length) < -ALLOWED_OVERLAP * foot_length
        if not overlaps.any():
            return
        pairs = np.unique([stances[overlaps], other_stances[overlaps]], axis=1).T
        for stance, other_stance in pairs:
            together = (stances == stance) & (other_stances == other_stance)
            shift = _least_shift(shapes.only(together), other_shapes.only(together), foot_length)
            share = _share_of_shift(other.track.starts[other_stance], one.track.starts[stance])
            _move_stance(one.track, stance, shapes, rows, (share - 1) * shift)
            _move_stance(other.track, other_stance, other_shapes, rows, share * shift)


def _rows_to_check(first: SupportTrack, second: SupportTrack, foot_length: float) -> Indices:
    """Returns the samples in which both feet are down, near each other, and not just as before."""
    apart = second.places - first.places
    layout = np.column_stack([apart, first.yaws, second.yaws, first.rises, second.rises])
    has_changed = np.abs(np.diff(layout, axis=0, prepend=np.inf)).max(axis=1) > 1e-9
    time_from_swing = np.min([first.since, first.until, second.since, second.until], axis=0)
    is_rolling = time_from_swing < _ROLLING_TIME
    is_near = first.down & second.down & (length(apart) < 2 * foot_length)
    return np.flatnonzero(is_near & (has_changed | is_rolling))


def _foot_shapes(standing: StandingFoot, rows: Indices) -> Ellipsoids:
    """Returns the foot's ellipsoids in the room, by row and then by part."""
    foot = standing.foot
    pose = FootRoll.of(foot, standing.track, standing.airborne).pose(rows=rows)
    shapes = foot.alone(pose.foot, pose.toes).ellipsoids(foot.parts)
    return shapes._replace(centres=shapes.centres + pose.ankles[:, None])


def _share_of_shift(landing: float, other_landing: float) -> float:
    """Returns how much of a shift falls to the foot that lands at the first of these times."""
    if landing == other_landing:
        return 0.5
    return 1.0 if landing > other_landing else 0.0


def _move_stance(
    track: SupportTrack, stance: int, shapes: Ellipsoids, rows: Indices, shift: Floats
) -> None:
    """Shifts one stance in its track, and in the `shapes` that were made for those rows."""
    track.places[track.stance == stance] += shift
    shapes.centres[track.stance[rows] == stance] += shift


def _gaps(first: Ellipsoids, second: Ellipsoids, foot_length: float) -> Floats:
    """Returns, by sample, the least distance between two feet, which is negative in an overlap.

    Bounding spheres come first, and then two finer tests of the pairs of parts that are still in
    doubt. So a wide gap may be understated.
    """
    first_radii = first.semi_axes.max(axis=2)
    second_radii = second.semi_axes.max(axis=2)
    gaps = length(first.centres[:, :, None] - second.centres[:, None])
    gaps -= first_radii[:, :, None] + second_radii[:, None]

    rows, parts, others = np.nonzero(gaps < _MARGIN * foot_length)
    gaps[rows, parts, others] = gap_bounds(first.only(rows, parts), second.only(rows, others))

    rows, parts, others = np.nonzero(gaps < -ALLOWED_OVERLAP * foot_length)
    exact = distances(first.only(rows, parts), second.only(rows, others), 0, 0)[0]
    gaps[rows, parts, others] = exact
    least: Floats = gaps.min(axis=(1, 2))
    return least


def _least_shift(fixed: Ellipsoids, moved: Ellipsoids, foot_length: float) -> Floats:
    """Returns the least trial shift (3,) that takes the `moved` foot straight out of the other."""
    gaps = _gaps(fixed, moved, foot_length)
    if gaps.min() > -ALLOWED_OVERLAP * foot_length:
        return np.zeros(3)
    deepest = gaps.argmin()
    away = unit((moved.centres[deepest, 0] - fixed.centres[deepest, 0]) * LEVEL)
    shift: Floats
    for shift in np.outer(_TRIAL_SHIFTS * foot_length, away):
        shifted = moved._replace(centres=moved.centres + shift)
        if _gaps(fixed, shifted, foot_length).min() > _MARGIN * foot_length:
            break
    return shift
