"""Curves through key positions that flow through those that are passed and ease into the rest."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import Flags, Floats, Indices, length


@dataclass(frozen=True, eq=False)
class Spans:
    """Where samples fall among two or more keys. Span n runs from key n to key n + 1."""

    times: Floats  # of the keys
    index: Indices  # by sample, its span
    part: Floats  # and how far through that it is, from 0 to 1

    @classmethod
    def of(cls, times: Floats, samples: Floats) -> "Spans":
        index = (np.searchsorted(times, samples, side="right") - 1).clip(0, len(times) - 2)
        return cls(times, index, ((samples - times[index]) / np.diff(times)[index]).clip(0, 1))

    @property
    def eased(self) -> Floats:
        return ease(self.part)

    def blend(self, values: Floats, share: Floats) -> Floats:
        first, second = values[self.index], values[self.index + 1]
        result: Floats = first + _along(share, values) * (second - first)
        return result

    def flow(self, values: Floats) -> Floats:
        """Numbers or vectors by key, as a cubic. It is at rest at the ends."""
        vectors = values.reshape(len(values), -1)
        durations = np.diff(self.times)[:, None]
        speeds = np.diff(vectors, axis=0) / durations
        before, after = length(speeds[:-1])[:, None], length(speeds[1:])[:, None]
        # A harmonic mean: nought before a hold or at a reversal, so that nothing overshoots.
        slopes = np.zeros(vectors.shape)
        slopes[1:-1] = (after * speeds[:-1] + before * speeds[1:]) / (before + after + 1e-300)
        t = self.part[:, None]
        leaving, arriving = slopes[self.index] * (1 - t), slopes[self.index + 1] * t
        lean = durations[self.index] * t * (1 - t) * (leaving - arriving)
        result: Floats = self.blend(values, self.eased) + lean.reshape(-1, *values.shape[1:])
        return result


def ease(part: Floats) -> Floats:
    part = part.clip(0, 1)
    result: Floats = part * part * (3 - 2 * part)
    return result


def changes(*arrays: NDArray[Any]) -> Flags:
    """By span, whether any of these arrays by key differs at its two ends."""
    differences = (np.abs(np.diff(each.astype(float), axis=0)) > 1e-6 for each in arrays)
    changed: Flags = np.any([d.any(axis=tuple(range(1, d.ndim))) for d in differences], axis=0)
    return changed


def _along(share: Floats, values: Floats) -> Floats:
    return share.reshape(-1, *[1] * (values.ndim - 1))
