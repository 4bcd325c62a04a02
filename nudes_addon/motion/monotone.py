"""Monotone cubic interpolation, which passes through its keys and never overshoots them."""

import numpy as np

from ..geometry.arrays import Floats
from .easing import ease


def monotone_tangents(slopes: Floats) -> Floats:
    """Returns a spline's tangents at the N + 1 ends of N segments that have these mean slopes.

    Each is the harmonic mean of the slopes beside it, so that nothing overshoots. It is zero where
    the direction changes, and at both ends.
    """
    before = slopes[:-1]
    after = slopes[1:]
    products = before * after
    means = 2 * products.clip(0) / np.where(products > 0, before + after, 1)
    return np.pad(means, ((1, 1), (0, 0)))


class MonotoneSpline:
    """Goes through rows of values at two or more rising times, and holds still beyond them."""

    def __init__(self, times: Floats, values: Floats) -> None:
        self._times = times
        self._values = values
        self._durations = np.diff(times)[:, None]
        self._changes = np.diff(values, axis=0)
        self._tangents = monotone_tangents(self._changes / self._durations)

    def at(self, times: Floats) -> Floats:
        segments = (np.searchsorted(self._times, times) - 1).clip(0, len(self._changes) - 1)
        durations = self._durations[segments]
        phases = ((times - self._times[segments])[:, None] / durations).clip(0, 1)
        slopes = (1 - phases) * self._tangents[segments] - phases * self._tangents[segments + 1]
        bows = phases * (1 - phases) * durations * slopes
        values: Floats = self._values[segments] + ease(phases) * self._changes[segments] + bows
        return values
