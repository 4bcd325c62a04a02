"""The planner's main loop, which goes through a dance's events in order of time.

An event is a step, a flight, a tumble, or a gesture that takes a limb off the floor. Each may reach
back to lift or to land a foot before it, so that the foot is free or bears weight in time.
"""

import math
from bisect import bisect_right
from collections.abc import Mapping
from typing import TypeAlias

from ....choreography.goals import Direction, Goal
from ....choreography.model import Choreography
from ....choreography.parts import FOOT
from ....choreography.spans import LONG_AGO, Span
from ....choreography.supports import Flight, Placing, Step
from ...locomotion.supports import HANDS, KNEES
from ..agenda import Agenda, Trouble
from .floor_steps import RELEASE_LEAD, go_down
from .footfalls import SHORTEST_DOUBLE_SUPPORT, SHORTEST_FLIGHT, Footfalls
from .footwork import Footwork
from .jumps import Jumps
from .middle_path import MiddlePath
from .stepping import Stepper
from .strides import Strides

# Seconds.
_FIRST_LIFT = 0.06  # No foot lifts sooner after the start, so that the starting position is seen.
_SUPPORT_LEAD = 0.1  # So long before one leg's gesture, the other foot is to bear the weight.
_LEAST_OVERLAP = 0.05  # Two legs' gestures that overlap by more are made at once.

_PLUMB_COSINE = 0.99  # A leg that points within about 8 degrees of straight down only hangs.

_Event: TypeAlias = Step | Flight | Goal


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
            elif event.part.name == "arm":
                self._free_hand(event)
            elif event.part.side:
                self._free_leg(event)
            else:
                self._prepare_tumble(event.span)
        self._land_if_airborne()

    def _events(self) -> list[_Event]:
        dance = self.dance
        events: list[_Event] = [*dance.steps, *dance.tumbles, *dance.flights]
        for gestures in self.leg_gestures:
            events += gestures
        if any(_part_of(step) == "hand" for step in dance.steps):
            arm_goals = [*self.agenda.of(-1, "arm"), *self.agenda.of(1, "arm")]
            events += [goal for goal in arm_goals if isinstance(goal, Direction)]
        return sorted(events, key=_event_order)

    def _take_starting_position(self) -> None:
        """The feet are placed first, on both if nothing says otherwise, and then any other part."""
        steps = [step for step in self.dance.steps if step.span.is_start]
        on_feet = [step for step in steps if _part_of(step) == "foot"]
        on_both = Step(Span.at_start(), tuple(Placing(foot) for foot in FOOT))
        self.stepper.stand(on_feet[-1] if on_feet else on_both)
        for step in steps:
            if _part_of(step) != "foot":
                self._go_down(step)

    def _step(self, step: Step) -> None:
        if step.span.is_start:
            return
        if _part_of(step) == "foot":
            self.stepper.step(step)
        else:
            self._go_down(step)

    def _land_if_airborne(self) -> None:
        if self.feet.is_airborne:
            self._step(self.jumps.unwritten_landing())

    def _stand_on_both(self, time: float) -> None:
        for side in (0, 1):
            self.feet.ensure_standing(side, time, anywhere=True)

    def _go_down(self, step: Step) -> None:
        """Takes a step onto the hands, or from both feet onto the knees or the hips."""
        self._land_if_airborne()
        if _part_of(step) != "hand":
            self._stand_on_both(step.span.start)
        end = step.span.end
        to_balls = self.work.ankle_to_ball * self.work.strides.facing(end)
        go_down(self.work, step, self.middle.from_standing_feet(end) + to_balls)

    def _prepare_tumble(self, span: Span) -> None:
        """A tumble that is not in the air starts from both feet, with nothing else down."""
        if not self.feet.is_airborne:
            self.work.take_up(span.start)
            self._stand_on_both(span.start)

    def _free_hand(self, goal: Goal) -> None:
        """An arm's gesture takes its hand off the floor, if the hand is there by then."""
        hand = HANDS[goal.part.number]
        if not self.work.is_down(hand):
            return
        put_down = self.work.others[hand][-1].start
        if goal.span.start >= put_down - 1e-6:
            self.work.take_up(goal.span.start, hand)

    def _free_leg(self, goal: Goal) -> None:
        """A leg's gesture takes its foot off the floor, once something else bears the weight."""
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
        if feet.stands(side) and not feet.is_airborne and not self.work.is_held_up:
            self._take_weight_off(side, span, with_other_leg)
        # Before a jump, one leg may go first while the other pushes. Two leave together.
        other_stance = feet.stance(1 - side)
        leads_jump = other_stance.lift == feet.take_off and not with_other_leg
        if leads_jump or not feet.is_airborne:
            self.work.take_up(span.start - RELEASE_LEAD, KNEES[side])
            unloaded = max(other_stance.land, self.work.last_put_down) + SHORTEST_DOUBLE_SUPPORT
            feet.lift(side, max(span.start, unloaded), quietly=not self.work.others)
        feet.busy_until[side] = span.start if _only_hangs(goal) else span.end

    def _free_leg_at_start(self, goal: Goal) -> None:
        """A gesture in the starting position lifts its foot only if something else is down."""
        if _only_hangs(goal):
            return
        side = goal.part.number
        if self.feet.stands(1 - side):
            self.feet.stance(side).lift = LONG_AGO
        elif self.work.is_held_up:
            self.feet.lift(side, 0)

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


def _part_of(step: Step) -> str:
    """Returns the kind of part that a step is onto, such as "foot" or "hand"."""
    return step.placings[0].part.name


def _event_order(event: _Event) -> tuple[float, int]:
    """Sorts by time. At one moment come a step, a take-off, a turn's pivot, and then the goals."""
    if isinstance(event, Step):
        rank = 2 if event.is_pivot else 0
    elif isinstance(event, Flight):
        rank = 1
    else:
        rank = 3
    return round(event.span.start, 3), rank


def _only_hangs(goal: Goal) -> bool:
    """Tells whether a goal only lets its leg hang. Such a leg is on its way to the next step."""
    if not isinstance(goal, Direction) or goal.is_movement or goal.front:
        return False
    return goal.vector is None or goal.vector[1] < -_PLUMB_COSINE
