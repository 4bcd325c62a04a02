"""The tempo map, which is the only place where beats become seconds."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

_SLACK = 1e-9  # Beats. With it, rounding never puts a bar's first beat in the bar before.


@dataclass(frozen=True)
class TempoMap:
    """Converts between beats, seconds and bars, through any changes of tempo and metre.

    Both lists are in order of their beats, and the first entry of each also holds before its beat.

    Attributes:
        tempos: Pairs of a beat and the tempo from there on, in beats a minute.
        metres: Pairs of a beat and the number of beats in each bar from there on. Each of these
            beats is on a bar line, and the first begins bar 1.
    """

    tempos: tuple[tuple[float, float], ...] = ((0.0, 120.0),)
    metres: tuple[tuple[float, int], ...] = ((0.0, 4),)

    def seconds(self, beat: float) -> float:
        """Returns the time of a beat, in seconds from beat 0."""
        change = max(bisect_right(self.tempos, (beat, math.inf)) - 1, 0)
        start, tempo = self.tempos[change]
        return self._change_seconds[change] + (beat - start) * 60 / tempo

    def beat(self, seconds: float) -> float:
        """Returns the beat that falls at a time. It is the inverse of `seconds`."""
        change = max(bisect_right(self._change_seconds, seconds) - 1, 0)
        start, tempo = self.tempos[change]
        return start + (seconds - self._change_seconds[change]) * tempo / 60

    def faster(self, pace: float) -> "TempoMap":
        """Returns the map with every tempo multiplied by `pace`."""
        tempos = tuple((beat, tempo * pace) for beat, tempo in self.tempos)
        return TempoMap(tempos, self.metres)

    def bar_of(self, beat: float) -> tuple[int, float]:
        """Returns a beat's bar and its beat in that bar, both from 1. An upbeat is in bar 0."""
        change = max(bisect_right(self.metres, (beat + _SLACK, math.inf)) - 1, 0)
        start, beats_per_bar = self.metres[change]
        whole_bars = math.floor((beat + _SLACK - start) / beats_per_bar)
        into_bar = max(beat - start - whole_bars * beats_per_bar, 0)
        return self._change_bars[change] + whole_bars, into_bar + 1

    def start_of(self, bar: int) -> float:
        """Returns the beat on which a bar begins."""
        change = max(bisect_right(self._change_bars, bar) - 1, 0)
        start, beats_per_bar = self.metres[change]
        return start + (bar - self._change_bars[change]) * beats_per_bar

    @cached_property
    def _change_seconds(self) -> list[float]:
        """The time at which each of the `tempos` begins."""
        first_beat, first_tempo = self.tempos[0]
        seconds = [first_beat * 60 / first_tempo]
        for (start, tempo), (end, _) in pairwise(self.tempos):
            seconds.append(seconds[-1] + (end - start) * 60 / tempo)
        return seconds

    @cached_property
    def _change_bars(self) -> list[int]:
        """The bar in which each of the `metres` begins."""
        bars = [1]
        for (start, beats_per_bar), (end, _) in pairwise(self.metres):
            bars.append(bars[-1] + round((end - start) / beats_per_bar))
        return bars


SECONDS = TempoMap(((0.0, 60.0),))  # Each of its beats lasts one second.
