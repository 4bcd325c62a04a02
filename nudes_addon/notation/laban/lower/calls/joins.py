"""Makes a staff's own gestures and those of its calls follow on from each other.

Each knows nothing of the other. So here a contact that one of them has left is ended when the other
moves that limb, and a twist that one has left is undone.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import TypeVar

from .....choreography.contacts import Contact
from .....choreography.goals import Direction, Facing, Goal, Revolution, SpaceHold
from .....choreography.model import Choreography
from .....choreography.parts import Part
from .....choreography.spans import Span
from .....choreography.supports import Step
from .standing import SLACK, limb_of

_SWING_TIME = 0.4  # Seconds that a foot needs, to step from where a call has left it.
_LATEST_LANDING = 0.6  # It lands by this share of its sign, however quick that is.

_Lasting = TypeVar("_Lasting", Contact, SpaceHold)


def _ending_later(first: Span, second: Span) -> Span:
    return second if second.end > first.end else first


class SpanIndex:
    """Some spans, in the order in which they begin."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans = sorted(spans)
        self._starts = [span.start for span in self._spans]
        self._latest = list(accumulate(self._spans, _ending_later))

    def overlapping(self, span: Span) -> Span | None:
        begun = bisect_left(self._starts, span.end - SLACK)
        latest = self._latest[begun - 1] if begun else None
        return latest if latest and latest.end > span.start + SLACK else None

    def count_before(self, beat: float) -> int:
        return bisect_left(self._starts, beat - SLACK)

    def first_from(self, beat: float) -> Span | None:
        index = self.count_before(beat)
        return self._spans[index] if index < len(self._spans) else None


@dataclass
class _CalledContact:
    contact: Contact
    kept_until: float  # Its calls have seen to it as far as this beat.


class Joins:
    """Gathers the steps, goals and contacts of one staff's calls, and adds them in `finish`."""

    def __init__(self, dance: Choreography) -> None:
        self.dance = dance
        self._own_steps: list[Step] = []
        self._steps: list[Step] = []
        self._firm: list[Goal] = []
        self._yielding: list[Goal] = []
        self._contacts: list[_CalledContact] = []
        self._last_contacts: dict[Part, _CalledContact] = {}

    def add(
        self,
        span: Span,
        goals: list[Goal],
        contacts: list[Contact],
        steps: list[Step],
        yields: bool,
    ) -> None:
        """Takes one call's events. One that `yields` leaves the upper body to any other sign."""
        (self._yielding if yields else self._firm).extend(goals)
        self._steps += steps
        for contact in contacts:
            last = self._last_contacts.get(contact.part)
            if span.is_start or not contact.span.is_start:
                self._contacts.append(_CalledContact(contact, max(span.end, 0)))
                self._last_contacts[contact.part] = self._contacts[-1]
            elif last and math.isinf(last.contact.span.end):  # It goes on from an earlier call.
                release = contact.within or contact.span
                last.contact = _ended(last.contact, Span(contact.span.end, release.end))
                last.kept_until = span.end

    def finish(self, footwork_ends: list[float]) -> None:
        """`footwork_ends` are the rising beats on which the calls that move the legs end."""
        dance = self.dance
        self._own_steps = [self._after_call(step, footwork_ends) for step in dance.steps]
        dance.steps = [*self._own_steps, *self._steps]
        written = _by_limb(
            goal for goal in [*dance.goals, *self._firm] if not isinstance(goal, SpaceHold)
        )
        called = self._firm + [
            goal
            for goal in self._yielding
            if limb_of(goal.part).name == "leg"
            or not written[limb_of(goal.part)].overlapping(goal.span)
        ]
        called.sort(key=lambda goal: goal.span.start)
        called_moves = _movements(called, self._steps)
        all_moves = _movements([*called, *dance.goals], [*self._steps, *self._own_steps])

        # A hold of a partner outlasts the arms that go with a step.
        dance.contacts = [
            each if each.is_hold else _until_moved(each, called_moves) for each in dance.contacts
        ]
        dance.contacts += [
            _until_moved(each.contact, all_moves, each.kept_until) for each in self._contacts
        ]
        own = [
            _until_moved(goal, called_moves) if isinstance(goal, SpaceHold) else goal
            for goal in dance.goals
        ]
        untwisting = [*self._forearms_back(called_moves), *self._turnout_back(called_moves)]
        # Of two goals that end together, the later in this list has the last word.
        goals = [*self._palms_back(called), *called, *untwisting, *own]
        swings = _indexed((s.placings[0].part, s.within) for s in self._own_steps if s.within)
        dance.goals = [_after_swing(goal, swings) for goal in goals]

    def _after_call(self, step: Step, footwork_ends: list[float]) -> Step:
        """A foot lands as its sign begins, but it cannot set off while a call still needs it."""
        span = step.span
        ended = bisect_left(footwork_ends, span.start + SLACK)
        travels = any(placing.way or placing.pin for placing in step.placings) or step.drift
        if not (ended and travels and len(step.placings) == 1):
            return step
        seconds = self.dance.tempo.seconds
        free = footwork_ends[ended - 1]
        if seconds(span.start) - seconds(free) > _SWING_TIME:
            return step
        soonest = self.dance.tempo.beat(seconds(free) + _SWING_TIME)
        landing = min(soonest, span.start + _LATEST_LANDING * span.lasting)
        swing = span._replace(start=free, end=landing)
        return step._replace(span=span._replace(start=landing), within=swing)

    def _palms_back(self, called: list[Goal]) -> Iterator[Goal]:
        """Yields goals by which a call's arm cancels a palm's sign, as any arm's direction does."""
        if any(isinstance(goal, Facing) and goal.part.name == "palm" for goal in self.dance.goals):
            for goal in called:
                if isinstance(goal, Direction) and goal.part.name == "arm":
                    yield Direction(Part("palm", goal.part.side), goal.span, None)

    def _forearms_back(self, called_moves: dict[Part, SpanIndex]) -> Iterator[Goal]:
        """Yields the style's twist of the forearm, with an arm's first direction after a call."""
        aims = [g for g in self.dance.goals if isinstance(g, Direction) and g.part.name == "arm"]
        for arm, span in _first_after_calls([(g.part, g.span) for g in aims], called_moves):
            twist = arm.side * math.radians(self.dance.style.palm)
            yield Revolution(Part("forearm", arm.side), span, twist, is_from_neutral=True)

    def _turnout_back(self, called_moves: dict[Part, SpanIndex]) -> Iterator[Goal]:
        """Yields the style's turnout with a leg's first step after a call, if none is written."""
        if any(
            isinstance(goal, Revolution) and goal.part.name == "leg" for goal in self.dance.goals
        ):
            return
        steps = [step for step in self._own_steps if not step.is_pivot]
        landings = [(each.part.limb, step.span) for step in steps for each in step.placings]
        for leg, span in _first_after_calls(landings, called_moves):
            if leg.name == "leg":
                turnout = leg.side * math.radians(self.dance.style.turnout)
                yield Revolution(leg, span, turnout, is_from_neutral=True)


def _after_swing(goal: Goal, swings: dict[Part, SpanIndex]) -> Goal:
    """Has a leg's gesture wait for the other foot, if a call has made that land late."""
    if goal.part.limb.name != "leg" or isinstance(goal, Revolution):
        return goal
    swing = swings[goal.part.limb.mirrored()].overlapping(goal.span)
    if swing and swing.start - SLACK < goal.span.start and swing.end < goal.span.end:
        return goal._replace(span=goal.span._replace(start=swing.end))
    return goal


def _first_after_calls(
    movements: list[tuple[Part, Span]], called_moves: dict[Part, SpanIndex]
) -> Iterator[tuple[Part, Span]]:
    """Yields each movement that is its limb's first since a call's. They must be in order."""
    seen: dict[Part, int] = defaultdict(int)
    for limb, span in movements:
        count = called_moves[limb].count_before(span.start)
        if count > seen[limb]:
            seen[limb] = count
            yield limb, span


def _indexed(spans: Iterable[tuple[Part, Span]]) -> dict[Part, SpanIndex]:
    by_limb: dict[Part, list[Span]] = defaultdict(list)
    for part, span in spans:
        by_limb[limb_of(part)].append(span)
    indices = {limb: SpanIndex(own) for limb, own in by_limb.items()}
    return defaultdict(lambda: SpanIndex(()), indices)


def _by_limb(goals: Iterable[Goal]) -> dict[Part, SpanIndex]:
    return _indexed((goal.part, goal.span) for goal in goals)


def _movements(goals: list[Goal], steps: list[Step]) -> dict[Part, SpanIndex]:
    """Returns when each limb is taken somewhere else. A twist, or a bend alone, leaves it there."""
    aims = [(goal.part, goal.span) for goal in goals if isinstance(goal, Direction)]
    swings = [(each.part, step.within or step.span) for step in steps for each in step.placings]
    return _indexed([*aims, *swings])


def _until_moved(
    event: _Lasting, moves: dict[Part, SpanIndex], since: float | None = None
) -> _Lasting:
    """Ends an event with its limb's first movement since that beat, or since its own start."""
    move = moves[limb_of(event.part)].first_from(
        max(event.span.start, 0) if since is None else since
    )
    if move is None or move.start >= event.span.end:
        return event
    if isinstance(event, Contact):
        return _ended(event, move)
    return event._replace(span=event.span._replace(end=move.start))


def _ended(contact: Contact, release: Span) -> Contact:
    within = contact.within and contact.within._replace(end=release.end)
    return contact._replace(span=contact.span._replace(end=release.start), within=within)
