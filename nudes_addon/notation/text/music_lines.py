"""The header lines that name a score's music and put the dance on it, alike in every notation."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ...choreography.tempo import TempoMap
from .limits import MAX_BAR_BEATS, TEMPOS
from .lines import Line
from .remarks import without_remark

MUSIC, COUNT_ONE, TAPS = KEYWORDS = ("music", "count-one", "taps")
_LATEST = 36_000.0  # Seconds into a recording, which is ten hours.
_EARLIEST = -600.0  # The dance may begin before its music does.
_MOST_TAPS = 20_000
_TAPS_IN_A_LINE = 12
_TIMING = re.compile(r"\s*(?:count[- ]one|taps)\s*:?\s*-?\d", re.IGNORECASE)
_MINUTES = re.compile(r"\d+:\d")
_NOTE_VALUES = (1, 2, 4, 8, 16, 32)


class Metre(NamedTuple):
    """A time signature."""

    upper: int = 4
    lower: int = 4

    @property
    def beats(self) -> int:
        """Those in a bar. In compound time, such as 6/8, a beat is a dotted note."""
        return self.upper // 3 if self.upper > 3 and self.upper % 3 == 0 else self.upper

    def __str__(self) -> str:
        return f"{self.upper}/{self.lower}"


def read_beats(line: Line) -> tuple[int, Metre | None]:
    """Reads the beats in a bar, as a number or as a time signature, and returns that too."""
    line.go_on_with(line.remaining().replace("\u2044", "/").replace(" / ", "/"))
    if "/" not in line.peek():
        return line.whole("the beats in a bar", 1, MAX_BAR_BEATS), None
    line.split("/")
    upper = line.whole("the upper figure of a time signature", 1, MAX_BAR_BEATS)
    lower = line.whole("the lower figure of a time signature", 1, _NOTE_VALUES[-1])
    if lower not in _NOTE_VALUES:
        line.fail(f"the lower figure of a time signature is 1, 2, 4, 8, 16 or 32, and not {lower}")
    metre = Metre(upper, lower)
    return metre.beats, metre


def _read_seconds(line: Line) -> float:
    """They may have minutes before them, as a player shows them: `1:03.5`."""
    minutes = 0
    if _MINUTES.match(line.peek()):
        line.split(":")
        minutes = line.whole("minutes into the music", 0, round(_LATEST / 60))
    return 60 * minutes + line.value("seconds into the music", _EARLIEST, _LATEST)


class NamedMusic(NamedTuple):
    """What a score says of its music.

    Attributes:
        name, line: The sound file as it is typed, if one is, and where.
        taps: The seconds in the recording at which count 1 falls, and then any beats after it. With
            none, the recording begins as the dance does.
        origin: The beat of the score's tempo map that is count 1.
    """

    name: str = ""
    line: int = 0
    taps: tuple[float, ...] = ()
    origin: float = 0.0

    def read(self, line: Line) -> "NamedMusic":
        """Returns it with what a line adds."""
        if line.keyword == MUSIC:
            name = line.rest() or line.word("the name of a sound file")
            return self._replace(name=name.strip("\"'"), line=line.number)
        if line.keyword == COUNT_ONE and len(self.taps) > 1:
            line.fail("the first of the `taps` is count 1 already")
        taps = [*self.taps] * (line.keyword == TAPS)
        taps.append(_read_seconds(line))
        while line.keyword == TAPS and line.peek():
            taps.append(_read_seconds(line))
        line.optional(("s", "seconds"))
        line.end()
        if len(taps) > _MOST_TAPS:
            line.stop(f"over the limit of {_MOST_TAPS:,} taps")
        quickest, slowest = (60 / tempo for tempo in reversed(TEMPOS))
        for before, tap in pairwise(taps[max(len(self.taps) - 1, 0) :]):
            if not quickest <= tap - before <= slowest:
                gap = f"from {quickest:g} to {slowest:g} seconds"
                line.fail(f"each tap must be {gap} after the last, but {tap:g} follows {before:g}")
        return self._replace(taps=tuple(taps))

    def lines(self) -> list[str]:
        words = [f"{round(tap, 3) + 0:.8g}" for tap in self.taps]
        keyword = TAPS if len(words) > 1 else COUNT_ONE
        rows = (words[n : n + _TAPS_IN_A_LINE] for n in range(0, len(words), _TAPS_IN_A_LINE))
        return [f"{MUSIC} {self.name}"] * bool(self.name) + [" ".join([keyword, *e]) for e in rows]

    def followed(self, written: TempoMap) -> TempoMap:
        """Returns the map with each tapped beat as long as it was tapped."""
        if len(self.taps) < 2:
            return written
        end = self.origin + len(self.taps) - 1
        before = [change for change in written.tempos if change[0] < self.origin]
        tapped = [(self.origin + n, 60 / (b - a)) for n, (a, b) in enumerate(pairwise(self.taps))]
        *_, (_, resumed) = (change for change in written.tempos if change[0] <= end)
        later = [change for change in written.tempos if change[0] > end]
        return TempoMap((*before, *tapped, (end, resumed), *later), written.metres)

    def seconds_at(self, beat: float, played: TempoMap) -> float:
        """Returns where a beat falls in the recording."""
        start = self.taps[0] - played.seconds(self.origin) if self.taps else 0.0
        return start + played.seconds(beat)

    def counted_from(self, origin: float, played: TempoMap) -> "NamedMusic":
        """Returns the same timing, for a score whose count 1 is another beat."""
        if not self.taps:
            return self._replace(origin=origin)
        end = self.origin + len(self.taps) - 1
        count = max(round(end - origin), 0) + 1 if len(self.taps) > 1 else 1
        taps = tuple(self.seconds_at(origin + number, played) for number in range(count))
        return self._replace(taps=taps, origin=origin)

    def cut_at(self, beat: float, played: TempoMap) -> "NamedMusic":
        """Returns it for an excerpt, whose beat 0 is this one."""
        placed = self._replace(taps=self.taps or (self.seconds_at(self.origin, played),))
        return placed.counted_from(beat, played)._replace(origin=0.0)


def with_taps(text: str, taps: Sequence[float], has_version: bool) -> str:
    """Returns a score's text with these taps in place of any that it had."""
    lines = [line for line in text.split("\n") if not _TIMING.match(line)]
    keywords = [
        (without_remark(line).lower().replace(":", " ").split() or [""])[0] for line in lines
    ]
    after = next((number + 1 for number, word in enumerate(keywords) if word), 0) * has_version
    after = keywords.index(MUSIC) + 1 if MUSIC in keywords else after
    return "\n".join([*lines[:after], *NamedMusic(taps=tuple(taps)).lines(), *lines[after:]])
