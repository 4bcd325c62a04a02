"""Where movements end, so that a slow one is told once and not at each count on its way."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, dot, length, unit
from .clock import Clock

_STILL = 1e-3
_JOLT = 0.1  # a change of speed by this ratio parts two movements
_PAUSE = 0.3  # and so does slowing to this share, between them
_CORNER = np.radians((30, 68))  # between short strides, and between the longest


class Movement(NamedTuple):
    since: int
    key: int


def movements(
    clock: Clock, samples: Floats, values: Floats, stops: Flags | None = None
) -> list[Movement]:
    """From the start to the end, with the rests. `values` are vectors by sample, in about radians.

    The first is the starting position. `stops` are the keys at which one must end.
    """
    strides = np.diff(values[clock.rows], axis=0)
    sizes = length(strides)
    speeds = sizes / np.diff(clock.frames)
    slower, faster = np.sort([speeds[:-1], speeds[1:]], axis=0)
    rows = clock.rows[1:-1]
    before, after = (rows - 1).clip(0), (rows + 1).clip(max=len(samples) - 1)
    passing = length(values[after] - values[before]) / (samples[after] - samples[before] + 1e-9)
    # A limb moves on a circle, so even a plain swing bends by as much as its strides are long.
    bend = np.minimum(_CORNER[0] + (sizes[:-1] + sizes[1:]) / 2, _CORNER[1])
    goes_on = (
        (np.minimum(sizes[:-1], sizes[1:]) > _STILL)
        & (slower > _JOLT * faster)
        & (passing > _PAUSE * slower)
        & (dot(unit(strides[:-1]), unit(strides[1:])) > np.cos(bend))
    )
    if stops is not None:
        goes_on &= ~stops[1:-1]
    ends = sorted({0, *(1 + np.flatnonzero(~goes_on)).tolist(), clock.last})
    return [Movement(*pair) for pair in zip([0, *ends], ends, strict=False)]
