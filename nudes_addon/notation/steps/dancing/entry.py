"""An Entry: one step to dance, with its time and the moments that it leaves out."""

from dataclasses import dataclass

from ..data.model import (
    BETWEEN,
    IN_BEATS,
    Form,
    Moment,
)
from ..vocabulary import PACE
from ..words.calls import Call
from .habits import Studio

_PACES = {"slow": 2.0, "quick": 0.5}


@dataclass(eq=False)
class Entry:
    """One step to dance.

    Attributes:
        call: Its words, as they hold for this time.
        written: The call as it stands in the text.
        number: Which time this is, from 0, and `of` how many.
        counts: The time that it has, or None for its usual time.
        dropped: The roles of the last moments that it leaves to the next step.
    """

    call: Call
    written: Call
    number: int = 0
    of: int = 1
    counts: float | None = None
    dropped: tuple[str, ...] = ()

    def moments(self, form: Form) -> tuple[Moment, ...]:
        dropped = self.dropped + (BETWEEN,) * (self.number == self.of - 1)
        kept = tuple(moment for moment in form.moments if moment.role not in dropped)
        return kept or form.moments

    def usual_counts(self, form: Form, studio: Studio) -> float:
        counts = self.moments(form)[-1].at * _PACES.get(self.call.terms.get(PACE, ""), 1.0)
        return counts / max(studio.count_beats, 1) if self.has_trait(IN_BEATS) else counts

    def has_trait(self, *traits: str) -> bool:
        return self.call.has_trait(*traits)
