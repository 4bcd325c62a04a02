"""From steps to places on the floor. It looks ahead, so that each foot is free in time."""

import cmath
import math
from bisect import bisect_right
from collections.abc import Mapping

from ....choreography.goals import Direction, Goal
from ....choreography.model import Choreography
from ....choreography.parts import FOOT
from ....choreography.spans import LONG_AGO, Span
from ....choreography.supports import Flight, Level, Placing, Step
from ...locomotion.supports import HANDS, HIPS, KNEES
from ..agenda import Agenda, Trouble
from .floor_steps import go_down
from .footfalls import BOTH_DOWN, QUICKEST_SWING, SHORTEST_FLIGHT, Footfalls
from .footwork import Footwork
from .strides import LEAPING, SPRINGING, Strides

# In lengths of the leg.
_STEERING = 0.8  # the most that a step gives way to a partner
_LONGEST_STEP, _LONGEST_JUMP = 1.0, 2.5  # to which one is stretched for a location
# Seconds.
_LONGEST_FLIGHT, _CROUCHING = 0.48, 0.2
_GETTING_UP = 0.5
_FIRST_LIFT = 0.06  # so that the starting position is seen


class Footholds:
    def __init__(
        self,
        dance: Choreography,
        agenda: Agenda,
        strides: Strides,
        start: complex,
        nudges: Mapping[Span, complex],
    ) -> None:
        """The dancer starts with the weight over `start`. `nudges` move steps on, in the room."""
        self.dance, self.agenda, self.strides, self.nudges = dance, agenda, strides, nudges
        self.work, self.troubles = Footwork(strides), list[Trouble]()
        self.middle = strides.led(0.0) if strides.lead else start
        earliest = float(strides.front.times[0]) if dance.is_under_way else 0.0
        self.feet = Footfalls(self.work, earliest + _FIRST_LIFT)
        self.landing, self.sprang = 0.0, [0, 1]  # of the present flight
        self.freeing = [agenda.freeing(side) for side in (-1, 1)]

    def run(self) -> Footwork:
        dance = self.dance
        events: list[Step | Flight | Goal] = [*dance.steps, *dance.tumbles, *dance.flights]
        events += [goal for own in self.freeing for goal in own]
        if any(step.placings[0].part.name == "hand" for step in dance.steps):
            events += [
                e for s in (-1, 1) for e in self.agenda.of(s, "arm") if isinstance(e, Direction)
            ]
        self._stand([step for step in dance.steps if step.span.is_start])
        for event in sorted(events, key=_order):
            if self.feet.take_off is not None and event.span.start > self.landing + 0.05:
                self._land_unwritten()
            if isinstance(event, Step):
                self._step(event)
            elif isinstance(event, Flight):
                self._fly(event)
            elif event.part.name == "arm":
                self._take_hand(event)
            elif event.part.side:
                self._free(event)
            else:
                self._tumble(event.span)
        if self.feet.take_off is not None:
            self._land_unwritten()
        return self.work

    def _middle(self, time: float, *sides: int) -> complex:
        """As those feet give it, or else those that stand."""
        feet, facing = self.feet, self.strides.facing(time)
        own = [side for side in sides or (0, 1) if sides or feet.stands(side)]
        found = [feet.ankle(side, time) - feet.last(side).offset * facing for side in own]
        return sum(found) / len(found) if found else self.middle

    def _travel(self, step: Step, travel: complex) -> complex:
        """In the room, with any nudge."""
        if step.span not in self.nudges:
            return travel
        longest = _LONGEST_STEP if self.feet.take_off is None else _LONGEST_JUMP
        return _at_most(travel + self.nudges[step.span], longest * self.strides.length)

    def _steered(self, middle: complex, time: float, share: float = 1.0) -> complex:
        if self.strides.lead:
            middle += _at_most(
                self.strides.led(time) - middle, share * _STEERING * self.strides.length
            )
        self.middle = middle
        self.work.track.append((time, middle))
        return middle

    def _stand(self, steps: list[Step]) -> None:
        """The starting position."""
        work, facing = self.work, self.strides.facing(0)
        on_feet = [step for step in steps if step.placings[0].part.name == "foot"]
        step = on_feet[-1] if on_feet else Step(Span.at_start(), tuple(map(Placing, FOOT)))
        if step.placings[1:]:
            pair, offsets = step.placings, self.strides.offsets(step)[0]
        else:
            pair = tuple(step.placings[0]._replace(part=foot) for foot in FOOT)
            offsets = [self.strides.home(each, 0) for each in pair]
        for side, (placing, offset) in enumerate(zip(pair, offsets, strict=True)):
            stance = work.add(
                side, LONG_AGO, self.middle + offset * facing, offset, placing.level or Level()
            )
            stance.lift = math.inf if placing in step.placings else LONG_AGO
        if not self.strides.lead:
            bearing = [work.bearing(self.feet.last(e.part.number), 0) for e in step.placings]
            shift = self.middle - sum(bearing) / len(bearing)
            for (stance,) in work.feet:
                stance.ball += shift
            self.middle += shift
        work.track.append((LONG_AGO, self.middle))
        for each in (each for each in steps if each not in on_feet):
            self._go_down(each)

    def _step(self, step: Step) -> None:
        if step.span.is_start:
            return
        if step.placings[0].part.name != "foot":
            self._go_down(step)
            return
        if step.is_pivot and (self.feet.take_off is not None or self._is_pivot_made(step)):
            return
        self._get_up(step)
        self.work.pause(step.span.start - 0.4)
        if step.placings[1:]:
            self._onto_both(step)
        else:
            self._onto_one(step)
        self.feet.take_off = None

    def _is_pivot_made(self, step: Step) -> bool:
        """A turn beside a step, or on the floor, leaves the supports to those."""
        is_beside = step.within is None and self.feet.landed > step.span.start - 0.03
        return is_beside or any(map(self.work.is_down, self.work.others))

    def _get_up(self, step: Step) -> None:
        """The feet must be down before the hands or the hips can leave the floor."""
        if not self.work.others:
            return
        start, own = step.span.start, [KNEES[each.part.number] for each in step.placings]
        if self.work.is_held_up and sum(self.feet.need(side, start, True) for side in (0, 1)):
            start = self.feet.landed + 0.3
        if self.work.take_up(start - 0.2, *own, *HANDS, HIPS):
            for each in step.placings:
                self.feet.busy[each.part.number] = start + _GETTING_UP
        if not step.keeps_other:
            self.work.take_up(start + 0.6 * step.span.lasting)

    def _onto_one(self, step: Step) -> None:
        (placing,), span, feet = step.placings, step.span, self.feet
        side, other, landed = placing.part.number, 1 - placing.part.number, step.span.start
        goes = placing.way or step.drift or placing.pin or placing.ankle is not None or step.within
        if feet.stands(side) and not goes:
            self.work.change(side, placing.level, span)
        elif step.slides and step.within and feet.stands(side):
            ankle, feet.last(side).offset = self._place_for(step)
            ball = feet.last(side).last_ball + ankle - feet.ankle(side, landed)
            self.work.change(side, placing.level, step.within, ball)
            feet.strode = landed
        else:
            if feet.take_off is None:
                self._need(other, span.start - QUICKEST_SWING, span)
            landed = feet.put(placing, step, *self._place_for(step), span.start)
        if feet.stands(other) and not step.keeps_other:
            # The legs would wind round each other in a turn.
            is_turning = abs(self.strides.yaw(span.end) - self.strides.yaw(span.start)) > 0.9
            leaving = span.start + (0.1 if step.is_pivot or is_turning else 0.62) * span.lasting
            feet.lift(other, max(leaving, landed + BOTH_DOWN, feet.busy[other]))

    def _place_for(self, step: Step) -> tuple[complex, complex]:
        """Of a step onto one foot: its ankle, and that one's offset from the new middle."""
        (placing,), span, strides = step.placings, step.span, self.strides
        other, is_flying = 1 - placing.part.number, self.feet.take_off is not None
        way, over = placing.way or step.drift, span.start + 0.3 * span.lasting
        facing, standing = strides.facing(over), self.feet.ankle(other, over)
        if not (way or is_flying or placing.twin is not None or placing.pin):
            # It closes beside the other, which stays.
            placing = placing._replace(twin=strides.home(Placing(FOOT[other]), span.end))
        if placing.twin is not None:
            self.feet.last(other).offset = placing.twin
        start = self.middle if is_flying else self._middle(over, other)
        leap = LEAPING if is_flying and placing.ankle is None else 1
        middle = start + self._travel(step, leap * strides.travel(way) * facing)
        middle = self._steered(middle, span.start + min(0.6 * span.lasting, 0.4))
        is_on_track = way and placing.ankle is None
        home = strides.track(placing.part.side) if is_on_track else strides.home(placing, span.end)
        ankle = middle + home * facing
        if placing.pin and not (way or is_flying):  # It closes against the other, which stays.
            ankle = standing + 2 * home * facing
        elif not is_flying and (way or strides.lead):
            ankle = standing + strides.apart((ankle - standing) / facing, placing) * facing
        return ankle, (ankle - middle) / facing

    def _onto_both(self, step: Step) -> None:
        if step.is_pivot:
            self._pivot_on_both(step)
            return
        (offsets, travel), span, feet = self.strides.offsets(step), step.span, self.feet
        facing, is_flying = self.strides.facing(span.start), feet.take_off is not None
        # Of two feet that stand, the one that was last to move does so again.
        leader = int(travel.imag > 0) if abs(travel.imag) > 1 else feet.moved
        order = sorted(
            (0, 1), key=lambda s: (feet.stands(s), step.placings[s].way == 0, s != leader)
        )
        if is_flying:
            spring = SPRINGING if step.placings[0].ankle is None else 1
            middle = self._steered(
                self.middle + self._travel(step, spring * travel * facing), span.start
            )
        else:
            self._need(order[1], span.start - QUICKEST_SWING, span)
            middle = feet.ankle(order[1], span.start) - offsets[order[1]] * facing
            middle = self._steered(middle + travel * facing, span.end, float(bool(travel)))
        for number, side in enumerate(order):
            placing, ankle = step.placings[side], middle + offsets[side] * facing
            if (
                feet.stands(side)
                and abs(ankle - feet.ankle(side, span.start)) < 0.05 * self.strides.length
            ):
                feet.last(side).offset = offsets[side]
                self.work.change(side, placing.level, span)
            else:
                late = 0 if is_flying else 0.85 if number else 0.45 * feet.stands(side)
                feet.put(placing, step, ankle, offsets[side], span.start + late * span.lasting)

    def _pivot_on_both(self, step: Step) -> None:
        """The legs would wind round each other in a long turn, so the outer foot steps round."""
        span, feet = step.span, self.feet
        if not (feet.stands(0) and feet.stands(1)):
            return
        turn = self.strides.yaw(span.end) - self.strides.yaw(span.start)
        inner, facing = int(turn > 0), self.strides.facing(span.end)
        outer, pivot = feet.last(1 - inner), feet.ankle(inner, span.end)
        gap = (outer.offset - feet.last(inner).offset) * facing
        apart = feet.ankle(1 - inner, span.end) - pivot
        is_tangled = abs(cmath.phase(apart / gap)) > 1.1 or abs(turn) > 2
        # Feet that are close together have no room to turn, each on its own ball.
        if is_tangled or (abs(gap) < self.strides.dancer.hip_width and abs(turn) > 0.3):
            feet.lift(1 - inner, span.start + BOTH_DOWN, quietly=True)
            carried = step._replace(within=span)
            feet.put(
                Placing(FOOT[1 - inner], level=None), carried, pivot + gap, outer.offset, span.end
            )
            self._steered(self._middle(span.end), span.end, 0.0)

    def _need(self, side: int, time: float, span: Span) -> None:
        """For a movement of the other leg. It tells if the score leaves no weight on this one."""
        if self.feet.need(side, time):
            message = f"the {FOOT[side]} is put down, since the other must be free"
            self.troubles.append(Trouble(span, message))

    def _fly(self, flight: Flight) -> None:
        span, feet = flight.span, self.feet
        self.landing = span.end
        if feet.take_off is not None:
            return
        self.work.take_up(span.start - _GETTING_UP)
        early = span.start if flight.may_last else max(span.start, span.end - _LONGEST_FLIGHT)
        crouching = min(_CROUCHING, 0.5 * span.lasting)
        feet.take_off = max(early, max(feet.landed, feet.earliest - 0.03) + crouching)
        self.middle = self._middle(span.start)
        self.work.track.append((feet.take_off, self.middle))
        self.sprang = [side for side in (0, 1) if feet.stands(side)] or [0, 1]
        for side in (0, 1):
            feet.lift(side, feet.take_off)

    def _land_unwritten(self) -> None:
        placings = tuple(Placing(FOOT[side]) for side in self.sprang)
        self._step(Step(Span(self.landing, self.landing + 0.4), placings))

    def _free(self, goal: Goal) -> None:
        side, span, feet = goal.part.number, goal.span, self.feet
        other, held_up = 1 - side, self.work.is_held_up
        if isinstance(goal, Direction) and goal.vector and not goal.is_movement:
            feet.raised[side] = math.acos(min(max(-goal.vector[1], -1), 1))
        if span.is_start:
            if feet.stands(other) and not _only_hangs(goal):
                feet.last(side).lift = LONG_AGO
            elif held_up and not _only_hangs(goal):
                feet.lift(side, 0)
            return
        both = any(
            each.start < span.end - 0.05 and each.end > span.start + 0.05
            for each in self._near(other, span)
        )
        if feet.take_off is None and feet.stands(side) and not held_up:
            if both and not feet.stands(other):
                self._fly(Flight(Span(span.start, span.end + SHORTEST_FLIGHT)))
                self.sprang = [0, 1]
                self.troubles.append(Trouble(span, "both legs make gestures, so the dancer jumps"))
            else:
                self._need(other, span.start - 0.1, span)
        # Before a jump, one leg may go first; two leave together.
        if feet.take_off is None or (feet.last(other).lift == feet.take_off and not both):
            self.work.take_up(span.start - 0.2, KNEES[side])
            borne = max(feet.last(other).land, self.work.last_put) + BOTH_DOWN
            feet.lift(side, max(span.start, borne), quietly=not self.work.others)
        feet.busy[side] = span.start if _only_hangs(goal) else span.end

    def _near(self, side: int, span: Span) -> list[Span]:
        own = self.freeing[side]
        first = bisect_right(own, span.start, key=lambda goal: goal.span.end)
        return [goal.span for goal in own[first : first + 2]]

    def _tumble(self, span: Span) -> None:
        if self.feet.take_off is None:
            self.work.take_up(span.start)
            for side in (0, 1):
                self.feet.need(side, span.start, wherever=True)

    def _go_down(self, step: Step) -> None:
        if self.feet.take_off is not None:
            self._land_unwritten()
        for side in (0, 1) if step.placings[0].part.name != "hand" else ():
            self.feet.need(side, step.span.start, wherever=True)
        end = step.span.end
        go_down(self.work, step, self._middle(end) + self.work.to_ball * self.strides.facing(end))

    def _take_hand(self, goal: Goal) -> None:
        """An arm's gesture takes its hand off the floor."""
        part = HANDS[goal.part.number]
        if self.work.is_down(part) and goal.span.start >= self.work.others[part][-1].start - 1e-6:
            self.work.take_up(goal.span.start, part)


def _order(event: Step | Flight | Goal) -> tuple[float, int]:
    """At one moment: a step, a take-off, a turn's pivot, and then the gestures."""
    rank = 2 * event.is_pivot if isinstance(event, Step) else 1 if isinstance(event, Flight) else 3
    return round(event.span.start, 3), rank


def _only_hangs(goal: Goal) -> bool:
    """Such a leg is on its way to the next step."""
    if not isinstance(goal, Direction) or goal.is_movement or goal.front:
        return False
    return goal.vector is None or goal.vector[1] < -0.99


def _at_most(way: complex, most: float) -> complex:
    return way * min(most / (abs(way) + 1e-9), 1)
