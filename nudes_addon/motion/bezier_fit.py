"""Fits Bézier curves with few keys to sampled values.

A key lies on a sample. Between two keys is the cubic that fits the samples best, by least squares.
Its handles are a third of the way along in time, so its value is a cubic in time too. No gap
depends on another, so one can be split or replaced and the rest stay as they are.
"""

from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Flags, Floats, Indices

_STRAIGHTNESS = 1e-5  # It settles a gap that has too few samples to decide both of its handles.
_FIRST_REACH = 16  # samples
_GROWTH = 1.4  # of a gap that fits, at the next try
_NEAR_ENOUGH = 16  # The search for a gap's end stops within one part in so many of its length.
# Runs of samples are searched side by side, so a long one is cut up at the cost of a key.
_LONGEST_RUN = 600
_LEVEL = 1e-9  # Samples that differ by less are the same.
_LEVEL_KEYS = 2e-7  # So are keys, some of which may have been stored in single precision.
_SHORTEST_HOLD = 6  # samples


class _Cubics(NamedTuple):
    """The best cubics in some gaps. A bulge is how far a handle is off the straight line."""

    bulges: Floats  # (2, gaps), at the start and at the end
    samples: Indices  # those of each gap in turn, with its first key and without its last
    starts: Indices  # where each gap begins in `samples`
    errors: Floats  # by each of `samples`, the cubic less the value


class Splines:
    """Curves over the same times, each fitted from its sample `first` to its sample `last`.

    Within the class, a sample is known by its place in the flattened (curves, samples).
    """

    def __init__(
        self, times: Floats, values: Floats, tolerances: Floats, first: Indices, last: Indices
    ) -> None:
        """`values` and `tolerances` are (curves, samples). No curve is fitted that ends first."""
        self._size = len(times)
        self._times = np.tile(times, len(values))
        self._values = values.ravel()
        samples = np.arange(self._size)
        is_inside = (samples >= first[:, None]) & (samples <= last[:, None])
        is_end = (samples == first[:, None]) | (samples == last[:, None])
        self.is_key: Flags = is_inside & (is_end | _ends_of_holds(values))
        self.errors = np.zeros(values.shape)
        self._cut_long_runs()
        self._add_keys(tolerances.ravel())
        self._note_errors(*self._gaps())

    def split(self, curves: Indices, samples: Indices) -> Indices:
        """Put a key in the middle of the gap about each sample. Return the samples that change."""
        keys = np.flatnonzero(self.is_key)
        after = np.unique(np.searchsorted(keys, curves * self._size + samples))
        left, right = keys[after - 1], keys[after]
        middle = (left + right) // 2
        self.is_key.flat[middle] = True
        changed = self._note_errors(np.append(left, middle), np.append(middle, right))
        return changed % self._size

    def keys(self) -> list[Floats]:
        """By curve, (keys, 3, 2): the time and the value of each key and of its two handles."""
        keys = np.flatnonzero(self.is_key)
        points = np.column_stack([self._times[keys], self._values[keys]])
        found = level_keys(points)
        left, right = self._gaps()
        before = np.searchsorted(keys, left)
        thirds = (points[before + 1] - points[before]) / 3
        bulges = self._cubics(left, right).bulges[..., None] * (0, 1)
        found[before, 2] = points[before] + thirds + bulges[0]
        found[before + 1, 1] = points[before + 1] - thirds + bulges[1]
        return np.split(found, np.cumsum(self.is_key.sum(axis=1))[:-1])

    def _gaps(self) -> tuple[Indices, Indices]:
        keys = np.flatnonzero(self.is_key)
        is_one_curve = np.diff(keys // self._size) == 0
        return keys[:-1][is_one_curve], keys[1:][is_one_curve]

    def _cut_long_runs(self) -> None:
        for left, right in zip(*self._gaps(), strict=True):
            if right - left > _LONGEST_RUN and np.ptp(self._values[left : right + 1]) > _LEVEL:
                cuts = np.linspace(left, right, (right - left) // _LONGEST_RUN + 2)
                self.is_key.flat[cuts.round().astype(int)] = True

    def _add_keys(self, tolerances: Floats) -> None:
        """Go along every run at once, and put each key as far from the last as will fit."""
        left, end = self._gaps()
        fits = np.ones(len(left), dtype=np.intp)  # the longest gap that is known to fit
        fails = end - left + 1  # the shortest that is known not to
        tried = end - left
        reach = np.full(len(left), _FIRST_REACH)
        while len(left):
            cubics = self._cubics(left, left + tried)
            is_near = np.abs(cubics.errors) <= tolerances[cubics.samples]
            is_good = np.logical_and.reduceat(is_near, cubics.starts)
            fits, fails = np.where(is_good, tried, fits), np.where(is_good, fails, tried)
            is_found = fails - fits <= np.where(fails > end - left, 1, 1 + fits // _NEAR_ENOUGH)

            left = left + fits * is_found
            self.is_key.flat[left] = True
            reach = np.where(is_found, fits, reach)
            fits, fails = np.where(is_found, 1, fits), np.where(is_found, end - left + 1, fails)
            farther = np.where(fits == 1, reach, fits * _GROWTH + 1).astype(np.intp)
            tried = np.where(farther < fails, farther, (fits + fails) // 2).clip(min=2)
            going = end - left > 1
            left, end, fits, fails, tried, reach = (
                each[going] for each in (left, end, fits, fails, tried, reach)
            )

    def _note_errors(self, left: Indices, right: Indices) -> Indices:
        cubics = self._cubics(left, right)
        self.errors.flat[cubics.samples] = cubics.errors
        return cubics.samples

    def _cubics(self, left: Indices, right: Indices) -> _Cubics:
        times, values = self._times, self._values
        spans = right - left
        starts = np.cumsum(spans) - spans
        samples = np.arange(spans.sum()) + (left - starts).repeat(spans)
        durations, rises = times[right] - times[left], values[right] - values[left]
        shares = (times[samples] - times[left].repeat(spans)) / durations.repeat(spans)
        off_line = values[samples] - values[left].repeat(spans) - shares * rises.repeat(spans)
        arch = 3 * shares * (1 - shares)
        late = arch * shares
        early = arch - late
        products = early * early, late * late, early * late, early * off_line, late * off_line
        earlies, lates, both, to_early, to_late = (np.add.reduceat(e, starts) for e in products)
        earlies, lates = earlies + _STRAIGHTNESS, lates + _STRAIGHTNESS
        bulges = np.array([to_early * lates - to_late * both, to_late * earlies - to_early * both])
        bulges /= earlies * lates - both * both
        errors = early * bulges[0].repeat(spans) + late * bulges[1].repeat(spans) - off_line
        return _Cubics(bulges, samples, starts, errors)


def level_keys(points: Floats) -> Floats:
    """Keys, as `Splines.keys` gives them, with level handles at these times and values."""
    keys: Floats = points[:, None] + np.array([(0, 0), (-1 / 3, 0), (1 / 3, 0)])
    return keys


def without_level_keys(keys: Floats) -> Floats:
    """Drop each key that has the curve level on both sides of it, but keep at least one."""
    values = keys[:, :, 1]
    gaps = np.column_stack([values[:-1, ::2], values[1:, :2]])
    moves = np.ptp(gaps, axis=1) > _LEVEL_KEYS
    if not moves.any():
        return level_keys(keys[:1, 0])
    needed: Floats = keys[np.append(moves, False) | np.append(False, moves)]
    return needed


def values_at(keys: Floats, times: Floats) -> Floats:
    """Play one curve's keys, which hold still beyond their ends."""
    place = np.interp(times, keys[:, 0, 0], np.arange(len(keys)))
    before = place.astype(np.intp)
    after = np.minimum(before + 1, len(keys) - 1)
    gone, left = place - before, 1 - place + before
    start, _, leaving = keys[before, :, 1].T
    end, arriving, _ = keys[after, :, 1].T
    values: Floats = left * left * (left * start + 3 * gone * leaving)
    values += gone * gone * (gone * end + 3 * left * arriving)
    return values


def _ends_of_holds(values: Floats) -> Flags:
    """Flag where each curve comes to rest or sets out. Keys there keep a hold quite still."""
    is_level = np.pad(np.abs(np.diff(values)) < _LEVEL, ((0, 0), (0, 1))).ravel()
    runs = np.flatnonzero(np.diff(is_level, prepend=False)).reshape(-1, 2)
    flags = np.zeros(values.shape, dtype=bool)
    flags.flat[runs[runs[:, 1] - runs[:, 0] >= _SHORTEST_HOLD]] = True
    return flags
