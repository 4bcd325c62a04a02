"""The tempo map, which is the only place where beats become seconds."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

_SLACK = 1e-9  # beats, so that rounding never puts a first beat in the bar before


@dataclass(frozen=True)
class TempoMap:
    """Each change is its beat and its new value, in order. The first holds before its beat too."""

    tempos: tuple[tuple[float, float], ...] = ((0.0, 120.0),)  # beats a minute
    metres: tuple[tuple[float, int], ...] = ((0.0, 4),)  # beats in a bar; each is on a bar line

    def seconds(self, beat: float) -> float:
        """From beat 0."""
        change = max(bisect_right(self.tempos, (beat, math.inf)) - 1, 0)
        start, tempo = self.tempos[change]
        return self._change_seconds[change] + (beat - start) * 60 / tempo

    def beat(self, seconds: float) -> float:
        """The reverse of `seconds`."""
        change = max(bisect_right(self._change_seconds, seconds) - 1, 0)
        start, tempo = self.tempos[change]
        return start + (seconds - self._change_seconds[change]) * tempo / 60

    def faster(self, pace: float) -> "TempoMap":
        """With every tempo multiplied by this."""
        return TempoMap(tuple((beat, tempo * pace) for beat, tempo in self.tempos), self.metres)

    def bar_of(self, beat: float) -> tuple[int, float]:
        """Its bar and its beat in that bar, both from 1. An upbeat is in bar 0."""
        change = max(bisect_right(self.metres, (beat + _SLACK, math.inf)) - 1, 0)
        start, beats = self.metres[change]
        bars = math.floor((beat + _SLACK - start) / beats)
        return self._change_bars[change] + bars, max(beat - start - bars * beats, 0) + 1

    def start_of(self, bar: int) -> float:
        """The beat on which that bar begins."""
        change = max(bisect_right(self._change_bars, bar) - 1, 0)
        start, beats = self.metres[change]
        return start + (bar - self._change_bars[change]) * beats

    @cached_property
    def _change_seconds(self) -> list[float]:
        spans = ((end - start) * 60 / tempo for (start, tempo), (end, _) in pairwise(self.tempos))
        return list(accumulate(spans, initial=self.tempos[0][0] * 60 / self.tempos[0][1]))

    @cached_property
    def _change_bars(self) -> list[int]:
        spans = (round((end - start) / beats) for (start, beats), (end, _) in pairwise(self.metres))
        return list(accumulate(spans, initial=1))


SECONDS = TempoMap(((0.0, 60.0),))  # Its beats are seconds.
