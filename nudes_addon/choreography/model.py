"""The Choreography, which holds all that one dancer is to do."""

import cmath
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..motion.poses.balance import Ground
from .barre import BarreHold
from .contacts import Contact
from .floor import FloorMove
from .goals import Goal, Reach, Revolution, Shaping
from .groups import Formation
from .spans import LONG_AGO, Span
from .styles import Style
from .supports import Elevation, Flight, Footprint, Location, Step, Turn
from .tempo import SECONDS, TempoMap


@dataclass
class Choreography:
    """One dancer's starting state, and lists of the events that follow it.

    Attributes:
        tempo: The map from the beats of its spans to seconds.
        style: What is taken for granted where no event says otherwise.
        place: The place on the room's floor, in millimetres, that the weight starts over. None
            starts the dancer wherever the first of the `locations` calls for.
        front: The way that the dancer faces at the start, in radians to the right of the audience.
        is_under_way: Whether the dancer is already moving as the dance begins.
        is_literal: Whether the arms go exactly where they are told, even through the body or past
            their joints' limits.
        ground: The height of the ground under any point. None is a level floor.
        goals: The gestures of the limbs, the trunk and the head.
        shapings: The changes of Laban's Shape.
        contacts: What this dancer touches, nears or addresses.
        steps: The transfers of weight. The engine works out where and when each foot lands.
        footprints: Footfalls that are worked out already, as for a Walk. They replace `steps`.
        reaches: The targets in the room that a hand, a foot or the face goes to.
        flights: The times for which the dancer is in the air.
        elevations: The heights that those flights pass through.
        turns: The changes of front.
        tumbles: The somersaults and cartwheels, as revolutions of the whole BODY.
        floor_moves: The ways down to the floor, about on it, and up again.
        locations: The places in the room that the steps must lead to.
        formations: Those that a group walks to. They are turned into steps before it is danced.
        barre_holds: The times for which a hand may rest on the barre, in order.
    """

    tempo: TempoMap
    style: Style = field(default_factory=Style)
    place: complex | None = 0j
    front: float = 0.0
    is_under_way: bool = False
    is_literal: bool = False
    ground: Ground | None = None
    goals: list[Goal] = field(default_factory=list)
    shapings: list[Shaping] = field(default_factory=list)
    contacts: list[Contact] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    footprints: list[Footprint] = field(default_factory=list)
    reaches: list[Reach] = field(default_factory=list)
    flights: list[Flight] = field(default_factory=list)
    elevations: list[Elevation] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    tumbles: list[Revolution] = field(default_factory=list)
    floor_moves: list[FloorMove] = field(default_factory=list)
    locations: list[Location] = field(default_factory=list)
    formations: list[Formation] = field(default_factory=list)
    barre_holds: list[BarreHold] = field(default_factory=list)

    @property
    def starting_place(self) -> complex:
        """Where it begins. A location in the starting position goes before its `place`."""
        if self.locations and (self.locations[0].span.end <= 0 or self.place is None):
            return self.locations[0].place
        return self.place or 0j

    def footwork_spans(self) -> list[Span]:
        """Returns the times of all that takes up the feet."""
        kinds = (self.steps, self.turns, self.flights, self.floor_moves, self.tumbles)
        return [event.span for events in kinds for event in events]

    def front_at(self, time: float) -> float:
        """Returns the way that the dancer faces after the turns that are over by then."""
        return self.front + sum(turn.angle for turn in self.turns if turn.span.end <= time)

    def moved(self, yaw: float, pivot: complex, place: complex) -> "Choreography":
        """Returns the same dance turned about a `pivot` on the floor, with that put at `place`."""

        def move(point: complex) -> complex:
            return place + (point - pivot) * cmath.rect(1, yaw)

        return replace(
            self,
            place=None if self.place is None else move(self.place),
            front=self.front + yaw,
            locations=[each._replace(place=move(each.place)) for each in self.locations],
            barre_holds=[hold._replace(way=hold.way + yaw) for hold in self.barre_holds],
        )

    def in_seconds(self) -> "Choreography":
        """Returns the same dance with its spans in seconds, and so at 60 beats a minute."""
        return replace(self.with_spans(self._span_in_seconds), tempo=SECONDS)

    def with_spans(self, convert: Callable[[Span], Span]) -> "Choreography":
        """Returns the same dance with every span of every event converted."""
        retimed: dict[str, Any] = {}
        for name, events in vars(self).items():
            if isinstance(events, list):
                retimed[name] = [_with_spans(event, convert) for event in events]
        return replace(self, **retimed)

    def _span_in_seconds(self, span: Span) -> Span:
        return Span(self._seconds(span.start), self._seconds(span.end), span.line, span.effort)

    def _seconds(self, beat: float) -> float:
        return LONG_AGO if beat <= LONG_AGO else self.tempo.seconds(beat)


def _with_spans(event: NamedTuple, convert: Callable[[Span], Span]) -> NamedTuple:
    """Returns a copy of the event in which each field that is a Span has been converted."""
    return event._make(convert(value) if type(value) is Span else value for value in event)
