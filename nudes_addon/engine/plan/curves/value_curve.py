"""The curve of a number or a vector, such as a twist angle or the shift of a shoulder."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ....choreography.spans import Span
from ....geometry.arrays import Floats
from .timing import Timing


class ValueCurve:
    """A number or a vector of K components, which M movements change over time."""

    TIMING_COLUMNS = 6  # So many columns of `keys` describe the movement, and the rest its result.

    def __init__(self, start: ArrayLike = 0.0, is_plain: bool = False) -> None:
        """A plain curve stops at every corner between two movements, and others round it."""
        self.is_plain = is_plain
        self.spans: list[Span] = []
        self._values = [np.array(start, dtype=float)]

    @property
    def last(self) -> Floats:
        """The value at which the movements that have been added so far leave it."""
        return self._values[-1]

    def move_to(self, value: ArrayLike, span: Span) -> None:
        """Add a movement that arrives at this value, unless the curve is there already."""
        value = np.array(value, dtype=float)
        if math.dist(value.flat, self.last.flat) > 1e-9:
            self._values.append(value)
            self.spans.append(span)

    def keys(self) -> Floats:
        """Return a table by which two curves can be compared.

        It has a row for the start and one for each movement: the timing, and then the value.
        """
        values, _, timing = self._baked
        return np.hstack([timing.keys(), values])

    def movement_keys(self) -> Floats:
        """Return `keys` with each movement's change in place of the value that it leaves."""
        _, changes, timing = self._baked
        return np.hstack([timing.keys(), np.pad(changes, ((1, 0), (0, 0)))])

    def at(self, times: Floats) -> Floats:
        """Return its values at these rising times: (N,) for a number, and (N, K) for a vector."""
        shape = (len(times), *self.last.shape)
        if not self.spans:
            return np.full(shape, self.last)
        values, changes, timing = self._baked
        progress = timing.at(times)
        partial_changes = progress.shares[:, None] * changes[progress.movements]
        partial_changes = partial_changes + progress.start_terms + progress.end_terms
        result = values[progress.finished]
        np.add.at(result, progress.rows, partial_changes)
        return result.reshape(shape)

    @cached_property
    def _baked(self) -> tuple[Floats, Floats, Timing]:
        """The values (M + 1, K), the changes between them (M, K), and their timing."""
        values = np.array(self._values).reshape(len(self._values), -1)
        changes = np.diff(values, axis=0)
        return values, changes, Timing(self.spans, changes, self.is_plain)
