"""When each sign is danced, and with what Effort."""

from bisect import bisect_right

import numpy as np

from ....choreography.spans import LONG_AGO, Effort, Span
from ....geometry.arrays import Floats
from ..model import Sign
from ..vocabulary import EFFORTS


def qualities(sign: Sign, known: dict[str, tuple[int, int]], size: int) -> Floats:
    amounts = np.zeros(size)
    for word in sign.words:
        amounts[known[word][0]] = known[word][1]
    return amounts


class Clock:
    """One dancer's."""

    def __init__(self, signs: list[Sign]) -> None:
        changes = [(-np.inf, np.zeros(4))]
        for sign in (sign for sign in signs if sign.kind == "effort"):
            # One in the starting position colours the whole dance.
            amounts, end = qualities(sign, EFFORTS, 4), np.inf if sign.is_start else sign.end
            changes += [(sign.beat, amounts), (end, -amounts)]
        changes.sort(key=lambda change: change[0])
        self._beats = [beat for beat, _ in changes]
        totals = np.cumsum([amounts for _, amounts in changes], axis=0).clip(-1, 1)
        self._efforts = [Effort(*each) for each in totals.tolist()]

    def span(self, sign: Sign) -> Span:
        if sign.is_start:
            return Span.at_start(sign.line)
        effort = self._efforts[bisect_right(self._beats, (sign.beat + sign.end) / 2) - 1]
        return Span(sign.beat, sign.end, sign.line, effort)


def between(start: float, end: float, line: int) -> Span:
    """Of two beats, either of which may be before the double bar."""
    return Span(LONG_AGO if start < 0 else start, LONG_AGO if end < 0 else end, line)
