"""The way that the weight goes: over the ground as a pendulum, and through the air."""

from itertools import pairwise

import numpy as np

from ...geometry.arrays import Flags, Floats
from ...motion.easing import ease
from ...motion.filters import smoothed, upper_envelope
from ...motion.poses.balance import GRAVITY

_SETTLING = 0.45  # seconds at either end, in which the body comes to rest over its supports
_SPRINGING = 0.55  # the longest that it sinks and rises for a jump
_BOB = 0.24  # the width of the smoothing of its height
_SINKING = 0.25  # lengths of the leg a second
_HIGHEST = 0.7  # of a jump, in lengths of the leg; a longer one floats


def pendulum_path(times: Floats, pressures: Floats, aloft: Flags, height: float) -> Floats:
    """The path over the ground of a centre of mass that these centres of pressure carry.

    It falls away from each, as an upturned pendulum does, and flies straight. The one such path
    that ends at rest starts toward each support before the last one is lifted. `aloft` is by
    the span after each sample.
    """
    steps = np.diff(times)
    pins = 1 - ease(np.minimum(times - times[0], times[-1] - times) / _SETTLING)
    # A foot may lift at once, and the body must still set off gently.
    setting_off = 1 - ease((times - times[0]) / _SETTLING)
    pressures = pressures + setting_off[:, None] * (pressures[0] - pressures)
    # Between flights, the ground pushes harder.
    force = 1 / smoothed(times, 1.0 - aloft, 1.4).clip(0.3)
    borne = np.pad(steps * (force * ~aloft)[:-1], 1)
    pull = GRAVITY / height * (borne[:-1] + borne[1:]) / 2 / (1 - 0.999 * pins) ** 2
    links = np.pad(1 / steps, 1).tolist()
    goals = (pull * (pressures[:, 2] + 1j * pressures[:, 0])).tolist()
    # The equations are tridiagonal, and one sweep each way solves them.
    shares, places = [0.0], [0j]
    for before, after, own, goal in zip(links, links[1:], pull.tolist(), goals, strict=False):
        middle = own + before + after - before * shares[-1]
        shares.append(after / middle)
        places.append((goal + before * places[-1]) / middle)
    for row in range(len(times) - 1, 0, -1):
        places[row] += shares[row] * places[row + 1]
    path = np.array(places[1:])
    return np.column_stack([path.imag, 0 * times, path.real])


def carried(times: Floats, wishes: Floats, ceilings: Floats, leg: float) -> Floats:
    """Smooth heights that are near the wishes, where there are any, and under the ceilings."""
    known, sunk = np.isfinite(wishes), _SINKING * leg * times
    # It starts down in good time for a foot that will land far off.
    ceilings = np.minimum.accumulate((ceilings + sunk)[::-1])[::-1] - sunk
    # Nor does it spring up as soon as a foot that was far behind has left.
    ceilings = np.minimum.accumulate(ceilings - 2 * sunk) + 2 * sunk
    wishes = np.minimum(wishes, ceilings)
    heights = smoothed(times, np.interp(times, times[known], wishes[known]), _BOB)
    return heights - upper_envelope(times, heights - ceilings, _BOB)


def with_flights(
    times: Floats, heights: Floats, aloft: Flags, reaches: Floats, masses: Floats, leg: float
) -> Floats:
    """With a parabola for each flight, and a bend before and after it at the same speed.

    The pelvis leaves the ground and meets it at the heights that it `reaches`. The centre of mass
    lies over it by `masses`.
    """
    edges = np.flatnonzero(np.diff(aloft, prepend=False)).tolist()
    bounds, slopes = [0, *edges, len(times) - 1], np.gradient(heights, times)
    result, speeds, reached = heights.copy(), {}, {}
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        rows, lasting = slice(first, last + 1), times[last] - times[first]
        part = (times[rows] - times[first]) / lasting
        top = min(GRAVITY * lasting**2 / 8, _HIGHEST * leg)
        start, end = (reaches[row] + masses[row] for row in (first, last))
        # It rises as it leaves and falls as it lands, so a short flight ends about level.
        start, end = min(start, end + 2 * top), min(end, start + 2 * top)
        reached[first], reached[last] = start - masses[first], end - masses[last]
        result[rows] = start + (end - start + 4 * top * (1 - part)) * part - masses[rows]
        speeds[first], speeds[last] = ((end - start + way * top) / lasting for way in (4, -4))
    for first, last in list(pairwise(bounds))[::2]:
        rows = slice(first + (first in speeds), last + (last not in speeds))
        lasting = min(times[last] - times[first], _SPRINGING) + 1e-9
        for edge in {first, last} & speeds.keys():
            time = times[rows] - times[edge]
            # A bend that is asked for is gone right into, and sooner.
            depth = reached[edge] - heights[rows][np.abs(time) < 0.3].min(initial=np.inf)
            asked = ease(np.array(12 * depth / leg - 1.3))
            own = lasting + asked * (min(times[last] - times[first], 0.6) / 2 - lasting)
            part = (np.abs(time) / (own + 1e-9)).clip(0, 1)
            result[rows] += (reached[edge] - heights[edge]) * (1 - ease(part))
            result[rows] += (speeds[edge] - slopes[edge]) * time * (1 - part) ** 2
    return result


def with_elevations(times: Floats, heights: Floats, aloft: Flags, tops: dict[int, float]) -> Floats:
    """A flight that has these heights in some of its samples floats from one to the next."""
    edges = np.flatnonzero(np.diff(aloft, prepend=False)).tolist() if tops else []
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        if own := sorted(row for row in tops if first < row < last):
            heights[own] = [tops[row] for row in own]
            for start, end in pairwise([first, *own, last]):
                part = (times[start:end] - times[start]) / (times[end] - times[start])
                rising, falling = 1 - (1 - part) ** 2, part**2
                share = rising if start == first else falling if end == last else ease(part)
                heights[start:end] = heights[start] + share * (heights[end] - heights[start])
    return heights
