"""The header lines that set a score against the clock, which are the same in every notation."""

from typing import NamedTuple

from ...choreography.tempo import TempoMap
from . import music_lines
from .lines import Line
from .music_lines import Metre, NamedMusic

_ENDS = ("lead-in", "lead-out")
KEYWORDS = (*_ENDS, *music_lines.KEYWORDS)
_SHORTEST_BEAT, _LONGEST = 0.06, 60.0  # Seconds.


class Margins(NamedTuple):
    """The two leads are in seconds, and None is what the notation takes for granted.

    Attributes:
        lead_in: The length of the first beat. A recording seldom begins on a beat, and with this
            its draft can keep both its times and its pulse.
        lead_out: How long the dance goes on after its last sign.
        signatures: The time signatures that `beats` lines have been written as.
    """

    lead_in: float | None = None
    lead_out: float | None = None
    music: NamedMusic = NamedMusic()
    signatures: tuple[Metre, ...] = ()

    def read(self, line: Line) -> "Margins":
        """Returns them with the one that a line sets."""
        if line.keyword in music_lines.KEYWORDS:
            return self._replace(music=self.music.read(line))
        if line.keyword == "lead-in":
            margins = self._replace(lead_in=line.value("seconds", _SHORTEST_BEAT, _LONGEST))
        else:
            margins = self._replace(lead_out=line.value("seconds", 0, _LONGEST))
        line.end()
        return margins

    def lines(self) -> list[str]:
        given = zip(_ENDS, (self.lead_in, self.lead_out), strict=True)
        ends = [f"{word} {round(seconds, 4):g}" for word, seconds in given if seconds is not None]
        return self.music.lines() + ends

    def read_beats(self, line: Line) -> tuple[int, "Margins"]:
        """Returns the beats in a bar, and these with the line's time signature if it has one."""
        beats, metre = music_lines.read_beats(line)
        is_new = metre is not None and metre not in self.signatures
        return beats, self._replace(signatures=(*self.signatures, *filter(None, [metre] * is_new)))

    def metre_words(self, beats: int) -> str:
        """Returns the signature of a bar of so many beats, if only one is known, or that number."""
        known = [each for each in self.signatures if each.beats == beats]
        return str(known[0] if len(known) == 1 else beats)

    def counted_from(self, origin: float, written: TempoMap) -> "Margins":
        """Returns them for a score that has count 1 on this beat."""
        return self._replace(music=self.music.counted_from(origin, self.played(written)))

    def played(self, written: TempoMap) -> TempoMap:
        """Returns the map that a score with these written tempos is danced to."""
        return self.music.followed(self._led_in(written))

    def _led_in(self, written: TempoMap) -> TempoMap:
        if self.lead_in is None:
            return written
        *_, (_, after) = (change for change in written.tempos if change[0] <= 1)
        later = (change for change in written.tempos if change[0] > 1)
        return TempoMap(((0.0, 60 / self.lead_in), (1.0, after), *later), written.metres)


USUAL_MARGINS = Margins()
