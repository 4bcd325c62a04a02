"""When each sign is danced, and with what Effort."""

from bisect import bisect_right
from itertools import count

import numpy as np

from ...geometry.arrays import Floats
from ...motion.simulator.instructions import LONG_AGO, Effort, When
from .score import Sign
from .vocabulary import EFFORTS


def qualities(sign: Sign, known: dict[str, tuple[int, int]], size: int) -> Floats:
    amounts = np.zeros(size)
    for word in sign.words:
        amounts[known[word][0]] = known[word][1]
    return amounts


class Clock:
    """One dancer's. `pace` is the seconds in a beat."""

    def __init__(self, pace: float, signs: list[Sign]) -> None:
        self.pace, self._order = pace, count()
        changes = [(-np.inf, np.zeros(4))]
        for sign in (sign for sign in signs if sign.kind == "effort"):
            # One in the starting position colours the whole dance.
            amounts, end = qualities(sign, EFFORTS, 4), np.inf if sign.is_start else sign.end
            changes += [(sign.beat, amounts), (end, -amounts)]
        changes.sort(key=lambda change: change[0])
        self._beats = [beat for beat, _ in changes]
        totals = np.cumsum([amounts for _, amounts in changes], axis=0).clip(-1, 1)
        self._efforts = [Effort(*each) for each in totals.tolist()]

    def seconds(self, beat: float) -> float:
        return LONG_AGO if beat < 0 else beat * self.pace

    def when(self, sign: Sign) -> When:
        """The signs of a starting position are taken up in turn."""
        if sign.is_start:
            time = LONG_AGO + 1e-4 * next(self._order)
            return When(time, time, sign.line)
        effort = self._efforts[bisect_right(self._beats, (sign.beat + sign.end) / 2) - 1]
        return When(sign.beat * self.pace, sign.end * self.pace, sign.line, effort)
