"""What a writer needs to know of one part, and what it has learnt from its own drafts."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from ...choreography.contacts import Contact
from ...choreography.floor import CRAWL, ROLL, FloorMove
from ...choreography.parts import FLOOR, Part
from ...choreography.supports import NATURAL_STEP
from ...engine.plan.agenda import is_twisting
from ...geometry.arrays import Floats, degrees_between
from .course import Course
from .footwork import Footwork, swivels_of
from .model import Piece, Role, tick_of
from .movements import Movement, movements_of, refined
from .outline import LEGS, UNITS, Outline

_LEAST_TOLERANCE = 5.0  # Degrees by which a draft may stray on its way from one sign to the next.


class Study:
    """One Role, sorted for writing.

    Attributes:
        movements: For each unit, when it has signs.
        last: The tick on which the last of its signs ends.
        step: The length of a natural step, in millimetres.
        slack: The natural steps by which a foot's place may be rounded.
    """

    def __init__(self, piece: Piece, role: Role, inward: int) -> None:
        """A landing on a repeat's edge is moved by `inward` ticks, to be inside its passage."""
        self.role = role
        self.precision = piece.precision
        self.outline = outline = Outline(role.dancer, role.dance, piece.last_beat)
        end = tick_of(piece.last_beat)
        edges: set[int] = set()
        for each in piece.reprises:
            times = range(inward < 0, each.times + (inward < 0))
            edges |= {tick_of(each.start + time * each.length) for time in times}
        self.footwork = Footwork(outline, edges, inward)
        self.swivels = list(swivels_of(outline))
        self.course = Course(self.footwork.landings, role.dancer.leg_length)
        self.movements = {unit: self._movements(unit, end) for unit in UNITS}
        self.last = max(end, self.footwork.landings[-1].tick)
        self.step = NATURAL_STEP * role.dancer.leg_length * role.dance.style.step_length
        self.slack = math.radians(piece.precision) / NATURAL_STEP / 4
        self._sited: dict[Part, list[tuple[int, int]]] = defaultdict(list)
        for contact in (each for each in self.contacts() if each.site):
            last = tick_of(min(contact.span.end, piece.last_beat))
            self._sited[contact.part.limb].append((tick_of(contact.span.start), last))
        self._floor_touches = [
            sorted(
                tick_of(contact.span.start)
                for contact in role.dance.contacts
                if contact.other == FLOOR and contact.part.limb == leg
            )
            for leg in LEGS
        ]

    def _movements(self, unit: Part, end: int) -> list[Movement]:
        outline = self.outline
        movements = movements_of(outline.spans(unit), lambda time: min(outline.tick_at(time), end))
        if unit not in LEGS:
            return movements
        return [
            each
            for each in movements
            if self.footwork.is_free(unit.number, each.tick) or outline.is_on_floor[each.tick]
        ]

    def turnout_changes(self) -> list[Movement]:
        """Returns the times in which a leg turns in or out, and first the starting position."""
        goals = [e for e in self.role.dance.goals if e.part.name in ("leg", "thigh")]
        changes = movements_of((goal.span for goal in goals if is_twisting(goal)), tick_of)
        return [Movement(0, 0), *(each for each in changes if 0 < each.tick <= self.last)]

    def turnout_at(self, ticks: int | list[int]) -> Floats:
        """Returns the radians by which the legs are turned out, on average."""
        turnouts: Floats = self.outline.turnouts[:, ticks].mean(axis=0)
        return turnouts

    def turnout_line(self, tick: int) -> int:
        """Returns the source's line for the change of turnout that ends on this tick."""
        twists = (
            goal for goal in self.role.dance.goals if goal.part.limb in LEGS and is_twisting(goal)
        )
        return next((goal.span.line for goal in twists if tick_of(goal.span.end) == tick), 0)

    def touches_itself(self, limb: Part, tick: int) -> bool:
        """Tells whether a hand or a foot is then at an exact place on the dancer's own body."""
        spans = self._sited[limb]
        begun = bisect_right(spans, (tick, math.inf))
        return begun > 0 and tick <= spans[begun - 1][1]

    def touches_floor(self, foot: int, tick: int) -> bool:
        """Tells whether the gesture that arrives on this tick puts a free foot on the floor."""
        ticks = self._floor_touches[foot]
        return any(each <= tick for each in ticks[bisect_left(ticks, tick) :][:1])

    def contacts(self) -> list[Contact]:
        """Returns those with a body, in order."""
        contacts = (each for each in self.role.dance.contacts if each.other != FLOOR)
        return sorted(contacts, key=lambda contact: contact.span.start)

    def floor_moves(self) -> Iterator[tuple[Movement, FloorMove]]:
        """Yields each with its time. No two end together."""
        last = -1
        for move in self.outline.floor_moves:
            is_idle = move.kind == CRAWL and not move.way
            if move.kind == ROLL:
                move = move._replace(amount=round(4 * move.amount) / 4)
                is_idle = not move.amount
            if move.span.is_start and move.can_open:
                last = 0
                yield Movement(0, 0), move
            elif not (is_idle or move.span.is_start):
                start = self.outline.tick_at(move.span.start)
                last = max(self.outline.tick_at(move.span.end), start + 1, last + 1)
                yield Movement(start, last), move

    def learn(self, drafted: Outline) -> bool:
        """Takes what the last draft came to. Tells whether another draft would be nearer."""
        has_learnt = self.course.learn(Footwork(drafted).landings)
        for unit, movements in self.movements.items():
            if any(each.tick for each in movements):
                misses = degrees_between(self.outline.lines(unit), drafted.lines(unit)).max(axis=1)
                tolerance = max(_LEAST_TOLERANCE, 3 * self.precision)
                self.movements[unit] = refined(movements, misses, tolerance)
                has_learnt |= len(self.movements[unit]) > len(movements)
        return has_learnt
