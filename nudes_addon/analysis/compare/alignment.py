"""Finds which moment of one dance answers to each moment of another, by dynamic time warping."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, Indices, length
from ...motion.filters import smoothed

RATE = 20  # Moments in a second.
# Seconds by which the second dance may be off the pace that would make both end together.
_LEAST_REACH, _MOST_REACH = 6.0, 30.0
# The price of waiting, of keeping pace, and of skipping one moment or two, against a pose's miss.
_PRICES = np.array([0.06, 0.0, 0.06, 0.18])
_MOST_UNEXPLAINED = 0.5
_SETTING = RATE  # So many moments on either side of a lag are looked at with it.
_SAME_PACE = 0.02
_PACE_SAMPLES = 200


class Alignment(NamedTuple):
    """All times are in seconds.

    Attributes:
        answers: For each moment of the first dance, the row of the second that answers to it.
        certainty: How much the first is moving then. A pose that is held tells nothing of timing.
        delay: How much later the second begins.
        stretch: How many times as long it takes, on the whole.
        misses: How unlike the poses are at each moment and the one that answers to it.
        paced_misses: The same, but at the moment that the delay and the stretch alone give.
    """

    answers: Indices
    certainty: Floats
    delay: float
    stretch: float
    misses: Floats
    paced_misses: Floats

    def is_matter_of_time(self, rows: slice) -> bool:
        """Tells whether a lag explains most of the difference. A wrong shape may look like one."""
        # The start of a movement to a wrong place is like the right one at another pace.
        rows = slice(max(rows.start - _SETTING, 0), rows.stop + _SETTING)
        usual = np.median(self.misses)
        left, whole = (each[rows].mean() - usual for each in (self.misses, self.paced_misses))
        return bool(left < _MOST_UNEXPLAINED * whole)

    @property
    def lags(self) -> Floats:
        """How late the second is at each moment, against its own start and its own pace."""
        times = np.arange(len(self.answers)) / RATE
        lags: Floats = self.answers / RATE - self.delay - self.stretch * times
        return lags


def aligned(first: Floats, second: Floats) -> Alignment:
    """Each is (moments, vectors, 3), at RATE. Either may go on after the other, or begin before."""
    answers = _warp(first, second)
    times = np.arange(len(first)) / RATE
    moves = length(np.diff(first, axis=0, append=first[-1:])).mean(axis=1) * RATE
    certainty = smoothed(times, moves, 0.3) * ((answers > 0) & (answers < len(second) - 1))
    misses = length(second[answers] - first).mean(axis=1)
    if certainty.sum() < 1e-3:
        return Alignment(answers, certainty, 0.0, 1.0, misses, misses)

    # The medians of slopes and of offsets are not drawn aside by a bar that is late.
    shares = (np.arange(_PACE_SAMPLES) + 0.5) / _PACE_SAMPLES
    rows = np.searchsorted(np.cumsum(certainty) / certainty.sum(), shares).clip(max=len(first) - 1)
    earlier, later = rows[np.array(np.triu_indices(len(rows), 1))]
    is_apart = later - earlier >= max(RATE, (rows[-1] - rows[0]) / 4)
    slopes = (answers[later] - answers[earlier])[is_apart] / (later - earlier)[is_apart]
    stretch = float(np.median(slopes)) if len(slopes) else 1.0
    stretch = 1.0 if abs(stretch - 1) < _SAME_PACE or stretch <= 0 else stretch
    delay = float(np.median(answers[rows] - stretch * rows)) / RATE
    paced = (RATE * (delay + stretch * times)).round().astype(int).clip(0, len(second) - 1)
    paced_misses = length(second[paced] - first).mean(axis=1)
    return Alignment(answers, certainty, delay, stretch, misses, paced_misses)


def _warp(first: Floats, second: Floats) -> Indices:
    """Only a band about the diagonal is searched, so the work grows as the dance does."""
    count, others = len(first), len(second)
    reach = int(RATE * np.clip(abs(count - others) / RATE + _LEAST_REACH, 0, _MOST_REACH))
    width = min(2 * reach + 1, others)
    middles = np.linspace(0, others - 1, count).round().astype(int)
    starts = (middles - reach).clip(0, others - width)
    steps = np.zeros((count, width), dtype=np.int8)
    # Of two ways that are alike, the one that begins together is taken.
    costs = 1e-4 * np.arange(width)
    for row, start in enumerate(starts.tolist()):
        if row:
            before = np.arange(width) + start - starts[row - 1] - np.arange(len(_PRICES))[:, None]
            is_known = (before >= 0) & (before < width)
            ways = np.where(is_known, costs[before.clip(0, width - 1)], 1e9) + _PRICES[:, None]
            # Before the second begins and after it ends, there is nothing to keep pace with.
            ways[0, [0, -1]] -= _PRICES[0] * np.array([start == 0, start + width == others])
            steps[row], costs = ways.argmin(axis=0), ways.min(axis=0)
        costs = costs + length(second[start : start + width] - first[row]).mean(axis=1)
    answers = np.zeros(count, dtype=int)
    answer = int(starts[-1] + costs.argmin())
    for row in reversed(range(count)):
        answers[row] = answer = int(np.clip(answer, starts[row], starts[row] + width - 1))
        answer -= int(steps[row, answer - starts[row]])
    return answers
