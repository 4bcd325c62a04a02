"""Steps, slides, jumps and turns between key positions, and when in its span each one falls."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Flags, Floats, Indices

if TYPE_CHECKING:
    from .positions import Positions

NONE, STEP, SLIDE, JUMP = range(4)
TAKE_OFF = 0.55  # how far through the time before a jump's top the feet leave the floor
_EARLY = 0.45  # when a step lands, if there is more to do by its key
_LONGEST_FLIGHT = 0.5  # seconds


class Moves(NamedTuple):
    """By key: how the dancer comes to it."""

    kinds: Indices
    feet: Indices  # the one that steps or slides
    ways: NDArray[np.complex128]  # over the floor, as in `supports`
    is_open: Flags  # the feet are apart as a step left them, whatever their signs say
    leaves: Floats  # the shares of the span at which a jump leaves the floor,
    lands: Floats  # and at which it or a step lands
    turning: Floats  # (keys, 2): those between which the facing changes
    spots: Floats  # the facing that the head keeps to in a turn; else NaN
    rate: float  # the keys' frames a second


def timed_moves(
    keys: "Positions",
    rate: float,
    kinds: Indices,
    feet: Indices,
    ways: NDArray[np.complex128],
    is_open: Flags,
    turns: Floats,
) -> Moves:
    """A step lands on its key, unless there is more to do by then. A jump lands just before.

    `turns` are the whole ones that are written.
    """
    seconds = np.diff(keys.times, prepend=keys.times[0] - 1) / rate
    stands = np.any([leg.bears for leg in keys.legs], axis=0)
    is_jump, is_turning = kinds == JUMP, np.abs(np.diff(keys.facing, prepend=0)) > 1
    lands = np.where(is_jump, 1 - np.minimum(0.11 / seconds, 0.22), np.where(is_open, 1.0, _EARLY))
    leaves = np.maximum(np.minimum(0.14 / seconds, 0.28), lands - _LONGEST_FLIGHT / seconds)
    turning = np.tile([0.0, 1.0], (len(kinds), 1))
    turning[is_jump] = np.column_stack([leaves, lands])[is_jump]
    turning[((kinds == STEP) | (kinds == SLIDE)) & ~is_open & is_turning, 0] = _EARLY
    for key in np.flatnonzero(is_jump & ~np.roll(stands, 1)).tolist():
        turning[key] = (0, 1 - TAKE_OFF)
        turning[np.flatnonzero(stands[:key])[-1:] + 1] = (TAKE_OFF, 1)
    return Moves(
        kinds, feet, ways, is_open, leaves, lands, turning, _spots(keys.facing, turns), rate
    )


def _spots(facing: Floats, turns: Floats) -> Floats:
    """Legato may have spread a turn over the spans before its own."""
    spots, changes = np.full(len(turns), np.nan), np.diff(facing, prepend=facing[0])
    for key in np.flatnonzero(np.abs(turns) >= 0.75).tolist():
        first = key
        while first > 1 and changes[first - 1] * turns[key] > 0 and not turns[first - 1]:
            first -= 1
        spots[first : key + 1] = facing[key]
    return spots
