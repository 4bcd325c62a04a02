"""The header lines for the time at either end of a score, which are the same in every notation."""

from typing import NamedTuple

from ...choreography.tempo import TempoMap
from .lines import Line

KEYWORDS = ("lead-in", "lead-out")
_SHORTEST_BEAT, _LONGEST = 0.06, 60.0  # Seconds.


class Margins(NamedTuple):
    """Both are in seconds, and None is what the notation takes for granted.

    Attributes:
        lead_in: The length of the first beat. A recording seldom begins on a beat, and with this
            its draft can keep both its times and its pulse.
        lead_out: How long the dance goes on after its last sign.
    """

    lead_in: float | None = None
    lead_out: float | None = None

    def read(self, line: Line) -> "Margins":
        """Returns them with the one that a line sets."""
        if line.keyword == "lead-in":
            margins = self._replace(lead_in=line.value("seconds", _SHORTEST_BEAT, _LONGEST))
        else:
            margins = self._replace(lead_out=line.value("seconds", 0, _LONGEST))
        line.end()
        return margins

    def lines(self) -> list[str]:
        given = zip(KEYWORDS, self, strict=True)
        return [f"{word} {round(seconds, 4):g}" for word, seconds in given if seconds is not None]

    def played(self, written: TempoMap) -> TempoMap:
        """Returns the map that a score with these written tempos is danced to."""
        if self.lead_in is None:
            return written
        *_, (_, after) = (change for change in written.tempos if change[0] <= 1)
        later = (change for change in written.tempos if change[0] > 1)
        return TempoMap(((0.0, 60 / self.lead_in), (1.0, after), *later), written.metres)


USUAL_MARGINS = Margins()
