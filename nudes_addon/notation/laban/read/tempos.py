"""Gathers a score's tempos and metres as it is read. All its staffs share them."""

from bisect import bisect_right
from itertools import groupby
from typing import NamedTuple

from ....choreography.tempo import TempoMap
from ...text.lines import Line
from ...text.words import Reporter
from ..model import MAX_BEATS, USUAL_TIME


class Metre(NamedTuple):
    bar: int  # from which it holds
    start: int  # that bar's first beat
    beats: int
    line: int = 0


class _Tempo(NamedTuple):
    tempo: float
    line: int = 0


class Timing:
    def __init__(self, reporter: Reporter) -> None:
        self.reporter = reporter
        self._metres = [Metre(1, 0, USUAL_TIME.metres[0][1])]
        self._tempos = {0.0: _Tempo(USUAL_TIME.tempos[0][1])}  # by beat
        self._last_counted = 0  # the latest bar in which a sign has been given its beat

    def metre_of(self, bar: int) -> Metre:
        return self._metres[bisect_right(self._metres, bar, key=lambda each: each.bar) - 1]

    def start_of(self, bar: int) -> int:
        metre = self.metre_of(bar)
        return metre.start + (bar - metre.bar) * metre.beats

    def count_in(self, bar: int) -> int:
        """Gives the first beat of a bar that has a sign, after which that bar cannot move."""
        self._last_counted = max(self._last_counted, bar)
        return self.start_of(bar)

    @property
    def most_bars(self) -> int:
        last = self._metres[-1]
        return last.bar - 1 + max((MAX_BEATS - last.start) // last.beats, 1)

    def begin_with(self, beats: int, line: int = 0) -> None:
        """For the whole score, before anything has been counted."""
        self._metres = [Metre(1, 0, beats, line)]

    def set_metre(self, bar: int, beats: int, line: Line, may_lead: bool) -> None:
        """From that bar on. Unless it `may_lead`, the line can only agree with what holds there."""
        held = self.metre_of(bar)
        if beats == held.beats:
            return
        if not may_lead:
            source = f", from line {held.line}" * bool(held.line)
            message = f"the first dancer's staff sets the metre, and has `beats {held.beats}` here"
            line.error(message + source, relies_on=["beats"])
            self.reporter.unread.setdefault("beats", line.number)
            return
        if (later := max(self._last_counted, self._metres[-1].bar - 1)) >= bar:
            line.fail(
                f"this would move what is written above, up to bar {later}; put bars in order"
            )
        if (start := self.start_of(bar)) >= MAX_BEATS:
            line.stop(f"over the limit of {MAX_BEATS:,} beats")
        if held.bar == bar:
            self._metres.pop()
            if held.line:
                line.warn(f"this replaces the `beats` on line {held.line}")
        self._metres.append(Metre(bar, start, beats, line.number))

    def set_tempo(self, beat: float, tempo: float, line: int) -> None:
        earlier = self._tempos.get(beat)
        if earlier and earlier.line and earlier.tempo != tempo:
            message = f"this replaces the `tempo` on line {earlier.line}"
            doubt = "; all dancers share one tempo, so is a beat wrong?" * bool(beat)
            self.reporter.warn(line, message + doubt)
        self._tempos[beat] = _Tempo(tempo, line)

    def tempo_map(self) -> TempoMap:
        """A value that only says again what holds is no change."""
        tempos = groupby(sorted(self._tempos.items()), lambda each: each[1].tempo)
        metres = groupby(self._metres, lambda each: each.beats)
        return TempoMap(
            tuple((next(run)[0], tempo) for tempo, run in tempos),
            tuple((float(next(run).start), beats) for beats, run in metres),
        )

    def warn_of_idle_changes(self, end: float) -> None:
        """`end` is the last written beat."""
        idle = [(each.line, "tempo") for beat, each in self._tempos.items() if beat and beat >= end]
        idle += [(each.line, "beats") for each in self._metres if each.start > end]
        for line, word in idle:
            self.reporter.warn(line, f"the signs end before this `{word}`, so it changes nothing")
