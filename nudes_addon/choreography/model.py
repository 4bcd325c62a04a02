"""A Choreography: all that one dancer is to do."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from ..motion.poses.balance import Ground
from .contacts import Contact
from .goals import Goal, Reach, Revolution, Shaping
from .spans import LONG_AGO, Span
from .styles import Style
from .supports import Elevation, Flight, Footprint, Location, Step, Turn
from .tempo import SECONDS, TempoMap


@dataclass
class Choreography:
    tempo: TempoMap
    style: Style = field(default_factory=Style)
    place: complex | None = 0j  # None is wherever its first location calls for
    front: float = 0.0
    is_under_way: bool = False  # It is already moving as it begins.
    is_literal: bool = False  # Its arms heed neither the body nor their joints' limits.
    ground: Ground | None = None  # None is a level floor
    goals: list[Goal] = field(default_factory=list)
    shapings: list[Shaping] = field(default_factory=list)
    contacts: list[Contact] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    footprints: list[Footprint] = field(default_factory=list)  # in place of steps
    reaches: list[Reach] = field(default_factory=list)
    flights: list[Flight] = field(default_factory=list)
    elevations: list[Elevation] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    tumbles: list[Revolution] = field(default_factory=list)
    locations: list[Location] = field(default_factory=list)

    def in_seconds(self) -> "Choreography":
        """The same at 60 beats a minute, so that its spans are in seconds."""

        def seconds(beat: float) -> float:
            return LONG_AGO if beat <= LONG_AGO else self.tempo.seconds(beat)

        def timed(span: Span) -> Span:
            return Span(seconds(span.start), seconds(span.end), span.line, span.effort)

        return replace(self._with_spans(timed), tempo=SECONDS)

    def _with_spans(self, change: Callable[[Span], Span]) -> "Choreography":
        def changed(event: Any) -> Any:
            return event._make(change(each) if type(each) is Span else each for each in event)

        lists = {name: value for name, value in vars(self).items() if isinstance(value, list)}
        events: dict[str, Any] = {name: list(map(changed, own)) for name, own in lists.items()}
        return replace(self, **events)
