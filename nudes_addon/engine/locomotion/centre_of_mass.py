"""The path of the weight over the ground, as an inverted pendulum.

`airborne` tells, for the interval after each sample, whether no part bears weight.
"""

import numpy as np

from ...geometry.arrays import Flags, Floats
from ...motion.easing import ease
from ...motion.filters import smoothed, upper_envelope
from ...motion.poses.balance import GRAVITY
from .flight import jump_nearness

# The pendulum.
_SETTLING_TIME = 0.45  # Seconds at either end, in which the body is drawn over its supports.
_PINNING = 0.999  # How firmly it is held there in the first and the last sample. 1 is rigid.
_FORCE_SMOOTHING = 1.4  # Seconds over which the ground's force averages out to the body's weight.
_LEAST_GROUNDED = 0.3  # The least share of that time that counts as ground, to bound the force.
_JUMP_FORCE = 3.5  # Body weights, as a jump leaves or lands. It keeps the feet under the body.
_THRUST_TIME = 0.12  # Seconds for which that lasts. It then fades as slowly.

# The height between flights.
_HEIGHT_SMOOTHING = 0.24  # Seconds.
_SINKING_SPEED = 0.25  # Leg lengths a second, at which the pelvis comes down ahead of need.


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
    thrust = _JUMP_FORCE * jump_nearness(times, airborne, _THRUST_TIME, _THRUST_TIME)
    force = np.where(airborne, 0.0, np.maximum(1 / grounded_share.clip(_LEAST_GROUNDED), thrust))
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
