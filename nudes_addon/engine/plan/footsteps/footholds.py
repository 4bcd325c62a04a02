"""The planner's main loop, which goes through a dance's events in order of time.

An event is a step, a flight, a spell on the floor, or a gesture that lifts a leg. Each may reach
back to lift or to land a foot before it, so that the foot is free or bears weight in time.
"""

import math
from bisect import bisect_right
from collections.abc import Mapping
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from ....choreography.goals import Direction, Goal
from ....choreography.model import Choreography
from ....choreography.parts import FOOT
from ....choreography.spans import LONG_AGO, Span
from ....choreography.supports import Flight, Level, Placing, Step
from ..agenda import Agenda, Trouble
from .footfalls import SHORTEST_DOUBLE_SUPPORT, SHORTEST_FLIGHT, Footfalls
from .footwork import Footwork, StanceChange
from .jumps import Jumps
from .middle_path import MiddlePath
from .stepping import Stepper
from .strides import FloorTravel, Strides

# Seconds.
_FIRST_LIFT = 0.06  # No foot lifts sooner after the start, so that the starting position is seen.
_SUPPORT_LEAD = 0.1  # So long before one leg's gesture, the other foot is to bear the weight.
_LEAST_OVERLAP = 0.05  # Two legs' gestures that overlap by more are made at once.
_STAND_IN_MARGIN = 0.25  # A stand-in is still for so long at either end of a spell.
_STAND_IN_PACE = 0.05  # In a turn, its feet are placed this often.

_SAME_FACING = 1e-6  # Radians.
_PLUMB_COSINE = 0.99  # A leg that points within about 8 degrees of straight down only hangs.

_Event: TypeAlias = Step | Flight | FloorTravel | Goal


def plan_footholds(
    dance: Choreography,
    agenda: Agenda,
    strides: Strides,
    start: complex,
    nudges: Mapping[Span, complex],
) -> tuple[Footwork, list[Trouble]]:
    """Returns a dance's footwork, and what could not be danced as it is written.

    The dancer starts with the weight over `start`. `nudges` are vectors in the room, by a step's
    span, that are added to its travel.
    """
    planner = _Planner(dance, agenda, strides, start, nudges)
    planner.run()
    return planner.work, planner.feet.troubles


class _Planner:
    def __init__(
        self,
        dance: Choreography,
        agenda: Agenda,
        strides: Strides,
        start: complex,
        nudges: Mapping[Span, complex],
    ) -> None:
        self.dance = dance
        self.agenda = agenda
        self.work = Footwork(strides)
        start_time = float(strides.front.times[0]) if dance.is_under_way else 0.0
        self.feet = Footfalls(self.work, start_time + _FIRST_LIFT)
        self.middle = MiddlePath(self.feet, start, nudges)
        self.stepper = Stepper(self.feet, self.middle)
        self.jumps = Jumps(self.feet, self.middle)
        # By side, the goals that take the leg off the floor, in the order in which they end.
        self.leg_gestures = [agenda.leg_gestures(sign) for sign in (-1, 1)]

    def run(self) -> None:
        self._take_starting_position()
        for event in self._events():
            if self.jumps.is_overdue(event.span.start):
                self._land_if_airborne()
            if isinstance(event, Step):
                self._step(event)
            elif isinstance(event, Flight):
                self.jumps.take_off(event)
            elif isinstance(event, FloorTravel):
                self._stand_in(event)
            else:
                self._free_leg(event)
        self._land_if_airborne()

    def _events(self) -> list[_Event]:
        dance = self.dance
        events: list[_Event] = [*dance.steps, *dance.flights, *self.work.strides.floor_travels]
        for gestures in self.leg_gestures:
            events += gestures
        return sorted(events, key=_event_order)

    def _take_starting_position(self) -> None:
        """The dancer starts on both feet, if nothing says otherwise."""
        steps = [step for step in self.dance.steps if step.span.is_start]
        on_both = Step(Span.at_start(), tuple(Placing(foot) for foot in FOOT))
        self.stepper.stand(steps[-1] if steps else on_both)

    def _step(self, step: Step) -> None:
        if not step.span.is_start:
            self.stepper.step(step)

    def _land_if_airborne(self) -> None:
        if self.feet.is_airborne:
            self._step(self.jumps.unwritten_landing())

    def _stand_in(self, spell: FloorTravel) -> None:
        """Stands on both feet through a spell on the floor, and slides to where that ends."""
        feet = self.feet
        strides = self.work.strides
        start, end = spell.span.start, spell.span.end
        self._land_if_airborne()
        for side in (0, 1):
            if spell.span.is_start:
                feet.stance(side).lift = math.inf
            feet.ensure_standing(side, start, anywhere=True)
        place = self.middle.from_standing_feet(start)
        self.work.floor_places.append(place)
        self.middle.move_to(place, start)
        self.middle.move_to(place + spell.travel * strides.facing(start), end)

        margin = min(_STAND_IN_MARGIN, spell.span.lasting / 4)
        first, last = max(start, 0) + margin, end - margin
        # The feet go round each other with any turn, for they would meet on a straight way. A spell
        # that never ends has no turn after the last sample.
        known = max(min(last, float(strides.front.times[-1])), first)
        moments = np.linspace(first, known, max(round((known - first) / _STAND_IN_PACE), 1) + 1)
        moments[-1] = last
        yaws = strides.front.at(moments)
        turning = np.abs(np.diff(yaws, append=np.inf)) + np.abs(np.diff(yaws, prepend=np.inf))
        for side in (0, 1):
            self._slide_stand_in(side, place, moments[turning > _SAME_FACING].tolist(), end)
            feet.busy_until[side] = end

    def _slide_stand_in(self, side: int, place: complex, moments: list[float], end: float) -> None:
        """Slides one foot from moment to moment, as the middle goes evenly on from `place`."""
        strides = self.work.strides
        stance = self.feet.stance(side)
        stance.offset = strides.standing_offset(Placing(FOOT[side]), end)
        first, last = moments[0], moments[-1]
        for before, moment in pairwise(moments):
            aimed = end if moment == last else moment
            stance.changes.append(StanceChange(before, before, Level(), is_quiet=True))
            middle = place + (self.middle.place - place) * (moment - first) / (last - first or 1)
            ankle = middle + stance.offset * strides.facing(aimed)
            ball = stance.last_ball + ankle - self.feet.ankle(side, aimed)
            stance.changes[-1] = StanceChange(before, moment, Level(), ball, is_quiet=True)

    def _free_leg(self, goal: Goal) -> None:
        """A leg's gesture takes its foot off the floor, once the other bears the weight."""
        feet = self.feet
        side = goal.part.number
        span = goal.span
        if isinstance(goal, Direction) and goal.vector and not goal.is_movement:
            downward = min(max(-goal.vector[1], -1), 1)
            feet.raise_leg(side, math.acos(downward))
        if span.is_start:
            self._free_leg_at_start(goal)
            return
        with_other_leg = self._gestures_during(1 - side, span)
        if feet.stands(side) and not feet.is_airborne:
            self._take_weight_off(side, span, with_other_leg)
        # Before a jump, one leg may go first while the other pushes. Two leave together.
        other_stance = feet.stance(1 - side)
        leads_jump = other_stance.lift == feet.take_off and not with_other_leg
        if leads_jump or not feet.is_airborne:
            unloaded = other_stance.land + SHORTEST_DOUBLE_SUPPORT
            feet.lift(side, max(span.start, unloaded), quietly=True)
        feet.busy_until[side] = span.start if _only_hangs(goal) else span.end

    def _free_leg_at_start(self, goal: Goal) -> None:
        """A gesture in the starting position lifts its foot only if the other is down."""
        if _only_hangs(goal):
            return
        side = goal.part.number
        if self.feet.stands(1 - side):
            self.feet.stance(side).lift = LONG_AGO

    def _take_weight_off(self, side: int, span: Span, with_other_leg: bool) -> None:
        """Puts the weight on the other foot for a gesture, or jumps if that one is in a gesture."""
        other = 1 - side
        if with_other_leg and not self.feet.stands(other):
            self.jumps.take_off(Flight(Span(span.start, span.end + SHORTEST_FLIGHT)))
            self.jumps.landing_sides = [0, 1]
            self.feet.troubles.append(Trouble(span, "both legs make gestures, so the dancer jumps"))
        else:
            self.feet.ensure_supporting(other, span.start - _SUPPORT_LEAD, span)

    def _gestures_during(self, side: int, span: Span) -> bool:
        """Tells whether one of that leg's next two gestures overlaps the span."""
        gestures = self.leg_gestures[side]
        first = bisect_right(gestures, span.start, key=lambda goal: goal.span.end)
        start = span.start + _LEAST_OVERLAP
        end = span.end - _LEAST_OVERLAP
        upcoming = gestures[first : first + 2]
        return any(goal.span.start < end and goal.span.end > start for goal in upcoming)


def _event_order(event: _Event) -> tuple[float, int]:
    """Sorts by time. At one moment come a step, a take-off, a turn's pivot, and then the goals."""
    if isinstance(event, Step):
        rank = 2 if event.is_pivot else 0
    elif isinstance(event, Flight | FloorTravel):
        rank = 1
    else:
        rank = 3
    return round(event.span.start, 3), rank


def _only_hangs(goal: Goal) -> bool:
    """Tells whether a goal only lets its leg hang. Such a leg is on its way to the next step."""
    if not isinstance(goal, Direction) or goal.is_movement or goal.front:
        return False
    return goal.vector is None or goal.vector[1] < -_PLUMB_COSINE
