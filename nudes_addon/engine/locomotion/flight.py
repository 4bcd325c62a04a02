"""The height of a jump: a parabola in the air, and a plié on either side of it.

`airborne` tells, for the interval after each sample, whether no part bears weight. Heights are the
pelvis's, and arrays are (S,).
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats
from ...motion.easing import ease
from ...motion.poses.balance import GRAVITY

# The flight.
_HIGHEST_JUMP = 0.7  # Leg lengths. A flight that gravity would take higher floats instead.
_MOST_GRAVITY = 2.8  # Against the real one, where a leap must reach its height in a short time.
_LONGEST_BOUND = 0.13  # Seconds. A flight that is no longer is a running stride,
_SHORTEST_JUMP = 0.19  # and one that is this long is fully a jump.

# The thrust, between the bottom of a plié and the flight. A landing is a thrust in reversed time.
_QUICKEST_THRUST = 0.12  # Seconds, if the feet are down for long enough.
_FLIGHT_SPEEDS = (1.0, 3.0)  # Leg lengths a second, of a small jump and a big one,
_SLOWEST_THRUSTS = (0.16, 0.24)  # and the most seconds for each.
_LEAST_THRUST_SPEED = 2.2  # Leg lengths a second, which the legs can give even to a small jump.
_MOST_MEAN_SPEED = 0.85  # Against that speed or the flight's. It bounds a hurried plié's depth.

# The sinking into a plié, or the recovery from one.
_SINKING_TIME = 0.15  # Seconds,
_SINKING_TIME_PER_DEPTH = 2.2  # and so many more for each leg length that it goes down.
_QUICKEST_SINKING = 1.0  # Leg lengths a second, from the starting position.


class JumpHeights(NamedTuple):
    """What the legs and the body ask of the pelvis's height about each flight."""

    grounded: Floats  # As it would be with no jump.
    contact: Floats  # On stretched legs and toes, as it leaves the floor or meets it.
    plie: Floats  # At the bottom of the plié that the nearest flight calls for.
    least_top: Floats  # In a landing's sample, the least that it is at the top of that flight.
    mass: Floats  # From the pelvis up to the centre of mass.


class _FlightEnd(NamedTuple):
    """A take-off or a landing."""

    row: int
    height: float
    speed: float  # Upward at a take-off, and downward at a landing.


class _Plie(NamedTuple):
    """The bend of the knees before a take-off, or after a landing."""

    end: _FlightEnd
    thrust_time: float  # Seconds between its bottom and the flight.
    bottom: float
    sinking_time: float  # Seconds between its bottom and the grounded height.


def flights_of(airborne: Flags) -> list[tuple[int, int]]:
    """Returns the rows of each flight's take-off and landing."""
    edges = np.flatnonzero(np.diff(airborne, prepend=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def nearest_flights(times: Floats, airborne: Flags) -> tuple[Floats, Floats]:
    """Returns the seconds to the nearest flight, which are 0 within it, and how long it lasts."""
    if not airborne.any():
        return np.full(len(times), np.inf), np.zeros(len(times))
    take_offs, landings = times[np.array(flights_of(airborne))].T
    nearest = np.searchsorted((landings[:-1] + take_offs[1:]) / 2, times)
    time_away = np.maximum(take_offs[nearest] - times, times - landings[nearest]).clip(0)
    return time_away, (landings - take_offs)[nearest]


def jump_nearness(times: Floats, airborne: Flags, hold: float, fade: float) -> Floats:
    """Returns 1 in a jump and for `hold` seconds about it, easing to 0 in `fade` seconds more.

    The flights of a run do not count.
    """
    time_away, durations = nearest_flights(times, airborne)
    size: Floats = (durations - _LONGEST_BOUND) / (_SHORTEST_JUMP - _LONGEST_BOUND)
    faded: Floats = (time_away - hold) / fade
    return ease(size) * ease(1.0 - faded)


def with_flights(times: Floats, airborne: Flags, wanted: JumpHeights, leg_length: float) -> Floats:
    """Returns the heights with a parabola for each flight, and a plié on either side."""
    heights = wanted.grounded.copy()
    take_offs: list[_FlightEnd | None] = []
    landings: list[_FlightEnd | None] = []
    for first, last in flights_of(airborne):
        rows = slice(first, last + 1)
        heights[rows], rising, falling = _ballistic_arc(times, rows, wanted, leg_length)
        take_offs.append(_FlightEnd(first, heights[first], rising))
        landings.append(_FlightEnd(last, heights[last], falling))
    for landing, take_off in zip([None, *landings], [*take_offs, None], strict=True):
        first = landing.row if landing else 0
        last = take_off.row if take_off else len(times) - 1
        if first < last:
            ends = [end for end in (landing, take_off) if end]
            rows = slice(first, last + 1)
            plies = _plies(times, rows, ends, wanted, leg_length)
            heights[rows] = _through_plies(times, rows, plies, wanted.grounded)
    return heights


def _ballistic_arc(
    times: Floats, rows: slice, wanted: JumpHeights, leg_length: float
) -> tuple[Floats, float, float]:
    """Returns the heights in one flight's rows, and the speeds at which it rises and falls.

    What follows the parabola is the centre of mass.
    """
    times = times[rows]
    mass = wanted.mass[rows]
    duration = times[-1] - times[0]
    phase = (times - times[0]) / duration
    wanted_start, wanted_end = (wanted.contact[rows] + mass)[[0, -1]]

    # The apex is measured above the chord.
    natural_apex = GRAVITY * duration**2 / 8
    top = wanted.least_top[rows][-1] + np.interp(0.5, phase, mass)
    needed_apex = min(top - (wanted_start + wanted_end) / 2, _MOST_GRAVITY * natural_apex)
    apex = min(max(natural_apex, needed_apex), _HIGHEST_JUMP * leg_length)

    # The body rises as it leaves and falls as it lands, so a short flight ends about level.
    start = min(wanted_start, wanted_end + 2 * apex)
    end = min(wanted_end, wanted_start + 2 * apex)
    climb = end - start
    heights = start + (climb + 4 * apex * (1 - phase)) * phase - mass
    return heights, (4 * apex + climb) / duration, (4 * apex - climb) / duration


def _plies(
    times: Floats, rows: slice, ends: list[_FlightEnd], wanted: JumpHeights, leg_length: float
) -> list[_Plie]:
    """Returns a plié for each flight that begins or ends these rows on the ground."""
    own_times = times[rows]
    ground_time = own_times[-1] - own_times[0]
    grounded = wanted.grounded[rows]
    lowest = np.minimum(grounded, wanted.plie[rows])

    def height_at(heights: Floats, end: _FlightEnd, seconds: float) -> float:
        """Returns the height so many seconds from that end, on the side of the ground."""
        sense = 1 if end.row == rows.start else -1
        return float(np.interp(times[end.row] + sense * seconds, own_times, heights))

    thrust_times = []
    for end in ends:
        # Under an even force, the mean speed is half of the flight's.
        depth = end.height - height_at(lowest, end, min(_QUICKEST_THRUST, ground_time / len(ends)))
        slowest = np.interp(end.speed / leg_length, _FLIGHT_SPEEDS, _SLOWEST_THRUSTS)
        seconds = np.clip(2 * depth / (end.speed + 1e-9), _QUICKEST_THRUST, slowest)
        thrust_times.append(min(float(seconds), ground_time / len(ends)))
    spare_time = ground_time - sum(thrust_times)

    plies = []
    for end, seconds in zip(ends, thrust_times, strict=True):
        bottom = min(height_at(lowest, end, seconds), end.height - end.speed * seconds / 3)
        quickest = _MOST_MEAN_SPEED * max(end.speed, _LEAST_THRUST_SPEED * leg_length)
        bottom = max(bottom, end.height - quickest * seconds)
        upright = height_at(grounded, end, seconds)
        if len(ends) == 1:
            # The first and the last sample show their own positions.
            play = _QUICKEST_SINKING * leg_length * spare_time
            bottom = float(np.clip(bottom, upright - play, upright + play))
        sinking_time = _SINKING_TIME + _SINKING_TIME_PER_DEPTH * abs(upright - bottom) / leg_length
        plies.append(_Plie(end, seconds, bottom, min(sinking_time, spare_time)))
    if len(plies) == 2:
        plies = _joined(plies[0], plies[1], spare_time)
    return plies


def _joined(landing: _Plie, take_off: _Plie, spare_time: float) -> list[_Plie]:
    """Returns two pliés with their bottoms drawn together, as far as they are one and the same."""
    sameness = 1 - float(ease(np.array(spare_time / _SINKING_TIME)))
    shift = sameness * (take_off.bottom - landing.bottom) / 2
    return [
        landing._replace(bottom=landing.bottom + shift),
        take_off._replace(bottom=take_off.bottom - shift),
    ]


def _through_plies(times: Floats, rows: slice, plies: list[_Plie], grounded: Floats) -> Floats:
    """Returns the heights in these rows on the ground, which go through each plié."""
    heights = grounded[rows].copy()
    times_away = [np.abs(times[rows] - times[plie.end.row]) for plie in plies]
    for plie, time_away in zip(plies, times_away, strict=True):
        recovery = ease((time_away - plie.thrust_time) / (plie.sinking_time + 1e-9))
        heights += (plie.bottom - grounded[rows]) * (1 - recovery)
    for plie, time_away in zip(plies, times_away, strict=True):
        # A cubic Hermite curve has the flight's height and speed, and is at rest at the bottom.
        is_thrusting = time_away <= plie.thrust_time + 1e-6
        phase = time_away[is_thrusting] / plie.thrust_time
        thrust = plie.end.height + (plie.bottom - plie.end.height) * ease(phase)
        thrust -= plie.end.speed * time_away[is_thrusting] * (1 - phase) ** 2
        heights[is_thrusting] = thrust
    return heights


def set_elevations(
    times: Floats, heights: Floats, airborne: Flags, elevations: dict[int, float]
) -> None:
    """Changes `heights`, so that a flight with written heights floats from one to the next.

    `elevations` has the pelvis's height by row. Rows that are not inside a flight are ignored.
    """
    if not elevations:
        return
    for take_off, landing in flights_of(airborne):
        keys = sorted(row for row in elevations if take_off < row < landing)
        if not keys:
            continue
        heights[keys] = [elevations[row] for row in keys]
        for start, end in pairwise([take_off, *keys, landing]):
            phase = (times[start:end] - times[start]) / (times[end] - times[start])
            if start == take_off:
                share = 1 - (1 - phase) ** 2
            elif end == landing:
                share = phase**2
            else:
                share = ease(phase)
            heights[start:end] = heights[start] + share * (heights[end] - heights[start])
