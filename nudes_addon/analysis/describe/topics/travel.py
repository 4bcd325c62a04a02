"""Where a figure is on the stage, and where it goes when no steps tell that."""

from collections.abc import Iterator

import numpy as np

from ....body.rest import Rest
from ....geometry.arrays import Floats
from ....motion.motion import Motion
from ....motion.poses.balance import LEVEL
from ..arrivals import movements
from ..clock import Clock, Told
from ..words import course, joined

_METRE = 1000.0
_CENTRE = 0.55 * _METRE


def stage_place(point: Floats) -> str:
    # Each axis counts alone, as a stage is wider than it is deep.
    signs = np.sign(point) * (np.abs(point) > _CENTRE) * LEVEL
    return course(signs).replace("to ", "at ") if signs.any() else "near the centre"


def travels(
    motion: Motion, rest: Rest, clock: Clock, axes: Floats
) -> Iterator[tuple[int, int, Told]]:
    """Each with the keys at which it begins and ends. Only these `axes` of the scene count."""
    path = motion.centres[:, rest.root] * axes
    size = max(rest.stature(), 0.1 * _METRE)
    for since, key in movements(clock, motion.frames, path / size):
        shift = path[clock.rows[key]] - path[clock.rows[since]]
        along, rise, clauses = float(np.linalg.norm(shift * LEVEL)), shift[1], []
        if along > 0.3 * size:
            clauses.append(f"travels {_distance(along)} {course(shift)}")
        if abs(rise) > 0.3 * size:
            clauses.append(f"{'rises' if rise > 0 else 'sinks'} {_distance(abs(rise))}")
        if clauses:
            yield since, key, clock.told(joined(clauses), key, since)


def _distance(units: float) -> str:
    return f"{units / _METRE:.1f} m" if units >= _METRE else f"{units / 10:.0f} cm"
