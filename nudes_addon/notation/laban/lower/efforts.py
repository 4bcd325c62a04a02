"""Gives each sign its Span, with the Effort that holds while it is danced."""

from bisect import bisect_right

import numpy as np

from ....choreography.spans import Effort, Span
from ....geometry.arrays import Floats
from ..model import Sign
from ..vocabulary import EFFORTS

_FACTORS = len(Effort._fields)


def qualities(sign: Sign, vocabulary: dict[str, tuple[int, int]], size: int) -> Floats:
    """Turns the words of an Effort or a Shape sign into `size` amounts, each -1, 0 or 1.

    `vocabulary` gives the index and the amount that each word sets.
    """
    amounts = np.zeros(size)
    for word in sign.words:
        index, amount = vocabulary[word]
        amounts[index] = amount
    return amounts


class EffortTimeline:
    """One dancer's Effort as a step function of the beat. Effort signs that overlap add up."""

    def __init__(self, signs: list[Sign]) -> None:
        changes = [(-np.inf, np.zeros(_FACTORS))]
        for sign in signs:
            if sign.kind == "effort":
                amounts = qualities(sign, EFFORTS, _FACTORS)
                # An Effort in the starting position colours the whole dance.
                end = np.inf if sign.is_start else sign.end
                changes += [(sign.beat, amounts), (end, -amounts)]
        changes.sort(key=lambda change: change[0])
        totals = np.cumsum([amounts for _, amounts in changes], axis=0).clip(-1, 1)
        self._beats = [beat for beat, _ in changes]
        self._efforts = [Effort(*amounts) for amounts in totals.tolist()]

    def span(self, sign: Sign) -> Span:
        """Returns the sign's time and line, with the Effort that holds half way through it."""
        if sign.is_start:
            return Span.at_start(sign.line)
        middle = (sign.beat + sign.end) / 2
        effort = self._efforts[bisect_right(self._beats, middle) - 1]
        return Span(sign.beat, sign.end, sign.line, effort)
