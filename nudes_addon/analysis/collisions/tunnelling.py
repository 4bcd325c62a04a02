"""Where to look between two samples, for a pair that could pass right through each other."""

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, length
from ...geometry.contact import gap_bounds
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import angle_between

_MOST_LOOKS = 24


def looks_needed(
    shapes: Ellipsoids, rows: Indices, first: Indices, second: Indices, gaps: Floats, depth: float
) -> Indices:
    """By pair, how many times to look before its next sample. `gaps` are at its own."""
    sizes = shapes.semi_axes
    thinnest = sizes.min(axis=-1)
    thickness = np.maximum(thinnest[rows, first] + thinnest[rows, second], 1e-3)
    turned = angle_between(shapes.orientations[1:], shapes.orientations[:-1])
    steps, swings = np.diff(shapes.centres, axis=0), turned * sizes.max(axis=-1)[1:]
    arc = 1 + np.maximum(turned[rows, first], turned[rows, second]) / 5
    travel = length(steps[rows, first] - steps[rows, second]) * arc
    travel += swings[rows, first] + swings[rows, second]
    fast = np.flatnonzero(travel > np.maximum(0.7 * thickness, gaps + thickness / 2))
    after = (shapes.only(rows[fast] + 1, each[fast]) for each in (first, second))
    ends = np.array([gaps[fast], gap_bounds(*after)])
    can_pass: Flags = ends.clip(0).sum(axis=0) + thickness[fast] < travel[fast]
    fast = fast[can_pass & (ends.max(axis=0) > -depth)]
    looks = np.zeros(len(rows), np.intp)
    looks[fast] = np.ceil(3 * travel[fast] / thickness[fast]).clip(2, _MOST_LOOKS)
    return looks


def moments(frames: Floats, rows: Indices, looks: Indices) -> tuple[Floats, Indices, Indices]:
    """The times to look at; and for each look, its pair and its time. Pairs share their times."""
    counts = np.zeros(len(frames), np.intp)
    np.maximum.at(counts, rows, looks)
    counts = (counts + counts % 2 - 1).clip(0)  # an odd number, with one midway
    steps = np.flatnonzero(counts)
    times = [np.linspace(frames[row], frames[row + 1], counts[row] + 2)[1:-1] for row in steps]
    pairs = np.repeat(np.arange(len(rows)), counts[rows] * (looks > 0))
    starts = np.cumsum(counts) - counts
    at = starts[rows[pairs]] + np.arange(len(pairs)) - np.searchsorted(pairs, pairs)
    return np.concatenate(times), pairs, at
