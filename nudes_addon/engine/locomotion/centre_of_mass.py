"""The path of the weight: over the ground as an inverted pendulum, and through the air.

`airborne` tells, for the interval after each sample, whether no part bears weight.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats
from ...motion.easing import ease
from ...motion.filters import smoothed, upper_envelope
from ...motion.poses.balance import GRAVITY

# The pendulum.
_SETTLING_TIME = 0.45  # Seconds at either end, in which the body is drawn over its supports.
_PINNING = 0.999  # How firmly it is held there in the first and the last sample. 1 is rigid.
_FORCE_SMOOTHING = 1.4  # Seconds over which the ground's force averages out to the body's weight.
_LEAST_GROUNDED = 0.3  # The least share of that time that counts as ground, to bound the force.

# The height between flights.
_HEIGHT_SMOOTHING = 0.24  # Seconds.
_SINKING_SPEED = 0.25  # Leg lengths a second, at which the pelvis comes down ahead of need.

# Jumps.
_HIGHEST_JUMP = 0.7  # Leg lengths. A flight that gravity would take higher floats instead.
_LONGEST_SPRING = 0.55  # Seconds in which the body sinks and rises before a flight, or after it.
_PLIE_TIME = 0.3  # Seconds from a flight within which an asked-for plié takes over that spring.
# A plié takes over by ease(gain * depth - onset), for a depth in leg lengths: from 0.11 to 0.19.
_PLIE_GAIN = 12
_PLIE_ONSET = 1.3


class _FlightEnd(NamedTuple):
    """The pelvis's height and the upward speed at a take-off or a landing."""

    height: float
    speed: float


def pendulum_path(times: Floats, pressures: Floats, airborne: Flags, height: float) -> Floats:
    """Returns the level path (S, 3) of a centre of mass over these centres of pressure (S, 3).

    This is the linear inverted pendulum, x'' = (g / height) (x - p), with x'' = 0 in flight. It is
    solved as a boundary value problem, at rest at both ends. That gives it preview: the weight
    starts toward each support before the last one is lifted.
    """
    # A foot may lift at once, and the body must still set off gently.
    setting_off = 1 - ease((times - times[0]) / _SETTLING_TIME)
    pressures = pressures + setting_off[:, None] * (pressures[0] - pressures)
    stiffness = _pendulum_stiffness(times, airborne, height)
    # As complex numbers, both level coordinates are solved in one sweep.
    loads = stiffness * (pressures[:, 2] + 1j * pressures[:, 0])
    couplings = np.pad(1 / np.diff(times), 1)
    path = np.array(_solve_tridiagonal(couplings.tolist(), stiffness.tolist(), loads.tolist()))
    return np.column_stack([path.imag, np.zeros(len(times)), path.real])


def _pendulum_stiffness(times: Floats, airborne: Flags, height: float) -> Floats:
    """Returns g / height, times the seconds of ground contact that each sample stands for."""
    # Between flights, the ground pushes with more than the body's weight.
    grounded_share = smoothed(times, np.where(airborne, 0.0, 1.0), _FORCE_SMOOTHING)
    force = np.where(airborne, 0.0, 1 / grounded_share.clip(_LEAST_GROUNDED))
    impulses = np.pad(np.diff(times) * force[:-1], 1)
    stiffness = GRAVITY / height * (impulses[:-1] + impulses[1:]) / 2
    # A very stiff pendulum stays right over its centre of pressure.
    time_from_ends = np.minimum(times - times[0], times[-1] - times)
    pinned = 1 - ease(time_from_ends / _SETTLING_TIME)
    pinned_stiffness: Floats = stiffness / (1 - _PINNING * pinned) ** 2
    return pinned_stiffness


def _solve_tridiagonal(
    couplings: list[float], stiffness: list[float], loads: list[complex]
) -> list[complex]:
    """Solves for x by the Thomas algorithm. The couplings c have one more entry than the others.

    (stiffness[i] + c[i] + c[i + 1]) x[i] - c[i] x[i - 1] - c[i + 1] x[i + 1] = loads[i]
    """
    factors = [0.0]
    solution = [0j]
    for before, after, own, load in zip(couplings, couplings[1:], stiffness, loads, strict=False):
        pivot = own + before + after - before * factors[-1]
        factors.append(after / pivot)
        solution.append((load + before * solution[-1]) / pivot)
    for row in range(len(loads) - 1, 0, -1):
        solution[row] += factors[row] * solution[row + 1]
    return solution[1:]


def smooth_heights(times: Floats, targets: Floats, ceilings: Floats, leg_length: float) -> Floats:
    """Returns smooth heights (S,) that are near the targets and nowhere above the ceilings.

    A target or a ceiling is infinite in a sample that has none.
    """
    has_target = np.isfinite(targets)
    descent = _SINKING_SPEED * leg_length * times
    # The pelvis starts down in good time for a foot that will land far off.
    ceilings = np.minimum.accumulate((ceilings + descent)[::-1])[::-1] - descent
    # Nor does it spring up as soon as a foot that was far behind has left.
    ascent = 2 * descent
    ceilings = np.minimum.accumulate(ceilings - ascent) + ascent
    targets = np.minimum(targets, ceilings)
    filled = np.interp(times, times[has_target], targets[has_target])
    heights = smoothed(times, filled, _HEIGHT_SMOOTHING)
    return heights - upper_envelope(times, heights - ceilings, _HEIGHT_SMOOTHING)


def with_flights(
    times: Floats,
    heights: Floats,
    airborne: Flags,
    contact_heights: Floats,
    mass_heights: Floats,
    leg_length: float,
) -> Floats:
    """Returns the pelvis's heights with a parabola for each flight, and a spring on either side.

    The pelvis leaves the ground and meets it at its `contact_heights`. What follows the parabola
    is the centre of mass, which lies above the pelvis by `mass_heights`. All arrays are (S,).
    """
    result = heights.copy()
    flights = _flights(airborne)
    ends: dict[int, _FlightEnd] = {}
    for take_off, landing in flights:
        rows = slice(take_off, landing + 1)
        result[rows], ends[take_off], ends[landing] = _ballistic_arc(
            times[rows], contact_heights[rows], mass_heights[rows], leg_length
        )
    slopes = np.gradient(heights, times)
    grounded_firsts = [0, *(landing for _, landing in flights)]
    grounded_lasts = [*(take_off for take_off, _ in flights), len(times) - 1]
    for first, last in zip(grounded_firsts, grounded_lasts, strict=True):
        # The samples of a take-off and of a landing belong to the flight.
        rows = slice(first + 1 if first in ends else first, last if last in ends else last + 1)
        ground_time = times[last] - times[first]
        for row in {first, last} & ends.keys():
            offsets = times[rows] - times[row]
            near_heights = heights[rows][np.abs(offsets) < _PLIE_TIME]
            plie_depth = ends[row].height - near_heights.min(initial=np.inf)
            duration = _spring_duration(ground_time, plie_depth, leg_length)
            # A cubic Hermite blend matches the flight's height and speed, and then fades.
            phase = (np.abs(offsets) / (duration + 1e-9)).clip(0, 1)
            result[rows] += (ends[row].height - heights[row]) * (1 - ease(phase))
            result[rows] += (ends[row].speed - slopes[row]) * offsets * (1 - phase) ** 2
    return result


def _flights(airborne: Flags) -> list[tuple[int, int]]:
    """Returns the rows of each flight's take-off and landing."""
    edges = np.flatnonzero(np.diff(airborne, prepend=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _ballistic_arc(
    times: Floats, contact_heights: Floats, mass_heights: Floats, leg_length: float
) -> tuple[Floats, _FlightEnd, _FlightEnd]:
    """Returns the pelvis's heights in the samples of one flight, its take-off and its landing."""
    duration = times[-1] - times[0]
    phase = (times - times[0]) / duration
    apex = min(GRAVITY * duration**2 / 8, _HIGHEST_JUMP * leg_length)  # Above the chord.
    wanted_start = contact_heights[0] + mass_heights[0]
    wanted_end = contact_heights[-1] + mass_heights[-1]
    # The body rises as it leaves and falls as it lands, so a short flight ends about level.
    start = min(wanted_start, wanted_end + 2 * apex)
    end = min(wanted_end, wanted_start + 2 * apex)
    climb = end - start
    heights = start + (climb + 4 * apex * (1 - phase)) * phase - mass_heights
    take_off = _FlightEnd(start - mass_heights[0], (climb + 4 * apex) / duration)
    landing = _FlightEnd(end - mass_heights[-1], (climb - 4 * apex) / duration)
    return heights, take_off, landing


def _spring_duration(ground_time: float, plie_depth: float, leg_length: float) -> Floats:
    """Returns the seconds in which the body goes between a flight and its grounded height.

    It goes right into a plié that is asked for, and sooner.
    """
    usual = min(ground_time, _LONGEST_SPRING) + 1e-9
    into_plie = min(ground_time / 2, _PLIE_TIME)
    plie_weight = ease(np.array(_PLIE_GAIN * plie_depth / leg_length - _PLIE_ONSET))
    return usual + plie_weight * (into_plie - usual)


def set_elevations(
    times: Floats, heights: Floats, airborne: Flags, elevations: dict[int, float]
) -> None:
    """Changes `heights`, so that a flight with written heights floats from one to the next.

    `elevations` has the pelvis's height by row. Rows that are not inside a flight are ignored.
    """
    if not elevations:
        return
    for take_off, landing in _flights(airborne):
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
