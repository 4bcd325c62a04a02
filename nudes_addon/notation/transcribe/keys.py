"""Chooses the few moments that tell a movement best.

Each key has a price, which is the error that it must save to be worth its lines. The choice with
the least error and price together is found exactly, by dynamic programming.
"""

from collections.abc import Collection

import numpy as np

from ...geometry.arrays import Floats, Indices, length
from ...motion.easing import ease

_LONGEST_MOVEMENT = 16  # In candidates. A longer one has a key on its way, even if it needs none.
_TOO_QUICK = 1e3  # An error that outweighs any other.
_EASING = 0.5  # A movement between two keys is so much eased, and the rest of it is even.


class KeyFinder:
    """`values` are (rows, vectors, components), and an error is the sum of the vectors' misses.

    Only the rows that are `candidates` can be keys. They rise, and the first and the last are keys.
    """

    def __init__(
        self, values: Floats, seconds: Floats, candidates: Indices, quickest: float = 0.0
    ) -> None:
        """A movement of fewer seconds than `quickest` is used only between keys that are needed."""
        self._candidates = candidates
        values, times = values[candidates], seconds[candidates]
        count = len(candidates)
        weights = np.gradient(times) if count > 1 else times
        # By the last candidate of a movement and by its length, its error over time.
        self._errors = np.full((count, _LONGEST_MOVEMENT), np.inf)
        for span in range(1, min(_LONGEST_MOVEMENT + 1, count)):
            rows = np.add.outer(np.arange(count - span), np.arange(span + 1))
            first, inner, last = rows[:, :1], rows[:, 1:-1], rows[:, -1:]
            even = (times[inner] - times[first]) / (times[last] - times[first])
            shares = (even + _EASING * (ease(even) - even))[..., None, None]
            between = values[first] + shares * (values[last] - values[first])
            misses = length(between - values[inner]).sum(axis=-1)
            self._errors[span:, span - 1] = (misses * weights[inner]).sum(axis=1)
            self._errors[span:, span - 1] += _TOO_QUICK * (times[span:] - times[:-span] < quickest)

    def keys(
        self,
        price: float,
        needed: Collection[int] = (),
        shared: Collection[int] = (),
        saving: float = 0.0,
    ) -> list[int]:
        """Returns the rows of the keys, among which are those candidates that are `needed`.

        A key saves so much of its price on a row that is `shared` with other signs.
        """
        candidates = self._candidates.tolist()
        costs, before = [0.0], [0]
        earliest = 0
        for last, errors in enumerate(self._errors.tolist()[1:], start=1):
            firsts = range(max(earliest, last - _LONGEST_MOVEMENT), last)
            cost, first = min((costs[e] + errors[last - e - 1], e) for e in firsts)
            costs.append(cost + price - saving * (candidates[last] in shared))
            before.append(first)
            earliest = last if candidates[last] in needed else earliest
        keys = [len(candidates) - 1]
        while keys[-1]:
            keys.append(before[keys[-1]])
        return [candidates[key] for key in reversed(keys)]
