"""The progression processor: it looks ahead, so that each foot is free in time for its step."""

import cmath
from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from ..stepping.supports import HANDS, HIPS, KNEES
from .footfalls import BOTH_DOWN, FOOT, QUICKEST_SWING, SHORTEST_FLIGHT, Footfalls
from .footwork import Footwork, Stance, level_of
from .going_down import go_down
from .instructions import (
    LONG_AGO,
    Direction,
    Flight,
    Gesture,
    Placing,
    Program,
    Step,
    Trouble,
    When,
)
from .limbs import freeing
from .strides import LEAPING, RISEN, SPRINGING, Strides

_STEERING = 0.8  # the most that a step gives way to a partner, in lengths of the leg
# Seconds.
_LONGEST_FLIGHT, _CROUCHING = 0.48, 0.2
_GETTING_UP = 0.5


@dataclass(eq=False)
class Progression:
    program: Program
    strides: Strides

    def __post_init__(self) -> None:
        self.work, self.troubles = Footwork(self.strides.dancer), list[Trouble]()
        self.middle = self.strides.led(0.0) if self.strides.lead else self.program.place
        self.feet = Footfalls(self.work, self.strides)
        self.landing, self.sprang = 0.0, [0, 1]  # of the present flight
        self.gestures = [[e.when for e in freeing(self.program, side)] for side in (-1, 1)]

    def run(self) -> Footwork:
        program = self.program
        events: list[Step | Flight | Gesture] = [*program.steps, *program.tumbles, *program.flights]
        events += [each for side in (-1, 1) for each in freeing(program, side)]
        events += [
            e for side in (-1, 1) for e in program.of(side, "arm") if isinstance(e, Direction)
        ]
        self._stand([each for each in program.steps if each.when.start < 0])
        for each in sorted(events, key=_order):
            if self.feet.take_off is not None and each.when.start > self.landing + 0.05:
                self._land_unwritten()
            if isinstance(each, Step):
                if each.when.start >= 0:
                    self._step(each)
            elif isinstance(each, Flight):
                self._fly(each)
            elif each.part.name == "arm":
                self._take_hand(each)
            elif each.part.side:
                self._free(each)
            else:
                self._tumble(each.when)
        if self.feet.take_off is not None:
            self._land_unwritten()
        return self.work

    def _middle(self, time: float, *sides: int) -> complex:
        """As those feet give it, or else those that stand."""
        stances = [self.feet.last(s) for s in sides or (0, 1) if sides or self.feet.stands(s)]
        found = [each.last_ball - each.offset * self.strides.facing(time) for each in stances]
        return sum(found) / len(found) if found else self.middle

    def _steered(self, middle: complex, time: float, share: float = 1.0) -> complex:
        if self.strides.lead:
            wanted, most = self.strides.led(time) - middle, share * _STEERING * self.strides.length
            middle += wanted * min(most / (abs(wanted) + 1e-9), 1)
        self.middle = middle
        self.work.track.append((time, middle))
        return middle

    def _stand(self, steps: list[Step]) -> None:
        """The starting position."""
        self.work.track.append((LONG_AGO, self.middle))
        on_feet = [each for each in steps if each.placings[0].part.name == "foot"]
        step = on_feet[-1] if on_feet else Step(When(-1, 0), tuple(map(Placing, FOOT)))
        lone = step.placings[0]
        pair = step.placings if step.placings[1:] else [lone._replace(part=foot) for foot in FOOT]
        offsets = [self.strides.home(each, 0) for each in pair]
        offsets = self.strides.offsets(step)[0] if step.placings[1:] else offsets
        for side, (placing, offset) in enumerate(zip(pair, offsets, strict=True)):
            ball, level = self.middle + offset * self.strides.facing(0), level_of(placing, (0, 0))
            lift = np.inf if placing in step.placings else LONG_AGO
            self.work.feet[side].append(Stance(LONG_AGO, ball, offset, *level, lift=lift))
        for each in (each for each in steps if each not in on_feet):
            self._go_down(each)

    def _step(self, step: Step) -> None:
        if step.placings[0].part.name != "foot":
            self._go_down(step)
            return
        if step.is_pivot and (self.feet.take_off is not None or self._is_pivot_made(step)):
            return
        self._get_up(step)
        self.work.pause(step.when.start - 0.4)
        if step.placings[1:]:
            self._onto_both(step)
        else:
            self._onto_one(step)
        self.feet.take_off = None

    def _is_pivot_made(self, step: Step) -> bool:
        """A turn beside a step, or on the floor, leaves the supports to those."""
        return self.feet.landed > step.when.start - 0.03 or any(
            map(self.work.is_down, self.work.others)
        )

    def _get_up(self, step: Step) -> None:
        """The feet must be down before the hands or the hips can leave the floor."""
        start, own = step.when.start, [KNEES[each.part.number] for each in step.placings]
        if self.work.is_held_up and sum(self.feet.need(side, start, True) for side in (0, 1)):
            start = self.feet.landed + 0.3
        if self.work.take_up(start - 0.2, *own, *HANDS, HIPS):
            for each in step.placings:
                self.feet.busy[each.part.number] = start + _GETTING_UP
        if not step.keeps_other:
            self.work.take_up(start + 0.6 * step.when.lasting)

    def _onto_one(self, step: Step) -> None:
        (placing,), when = step.placings, step.when
        side, way = placing.part.number, placing.way or step.drift
        other, is_flying = 1 - side, self.feet.take_off is not None
        if self.feet.stands(side) and not (way or placing.pin):
            self.work.change(side, placing, when)
            landed = when.start
        else:
            if not is_flying:
                self._need(other, when.start - QUICKEST_SWING, when)
            over = when.start + 0.3 * when.lasting
            facing = self.strides.facing(over)
            start = self.middle if is_flying else self._middle(over, other)
            size = placing.size * LEAPING**is_flying * RISEN ** (placing.level == 1)
            middle = start + self.strides.travel(way, size, when) * facing
            middle = self._steered(middle, when.start + min(0.6 * when.lasting, 0.4))
            home = self.strides.home(placing._replace(pin=placing.pin * (not way)), when.end)
            ball = middle + home * facing
            if not is_flying:
                standing = self.feet.last(other).last_ball
                if placing.pin and not way:  # it closes against the other, which stays
                    ball += (home - self.strides.home(placing._replace(pin=0j), when.end)) * facing
                ball = standing + self.strides.apart((ball - standing) / facing, placing) * facing
            landed = self.feet.put(placing, when, ball, (ball - middle) / facing)
        if self.feet.stands(other) and not step.keeps_other:
            # The legs would wind round each other in a turn.
            is_turning = abs(self.strides.yaw(when.end) - self.strides.yaw(when.start)) > 0.9
            leaving = when.start + (0.1 if step.is_pivot or is_turning else 0.62) * when.lasting
            self.feet.lift(other, max(leaving, landed + BOTH_DOWN, self.feet.busy[other]))

    def _onto_both(self, step: Step) -> None:
        (offsets, travel), when = self.strides.offsets(step), step.when
        facing, is_flying = self.strides.facing(when.start), self.feet.take_off is not None
        if step.is_pivot:
            self._pivot_on_both(step)
            return
        # Of two feet that stand, the one that was last to move does so again.
        leader = int(travel.imag > 0) if abs(travel.imag) > 1 else self.feet.moved
        order = sorted(
            (0, 1), key=lambda s: (self.feet.stands(s), step.placings[s].way == 0, s != leader)
        )
        if is_flying:
            middle = self._steered(self.middle + SPRINGING * travel * facing, when.start)
        else:
            self._need(order[1], when.start - QUICKEST_SWING, when)
            middle = self.feet.last(order[1]).last_ball - offsets[order[1]] * facing
            middle = self._steered(middle + travel * facing, when.end, float(bool(travel)))
        for number, side in enumerate(order):
            placing, ball = step.placings[side], middle + offsets[side] * facing
            if (
                self.feet.stands(side)
                and abs(ball - self.feet.last(side).last_ball) < 0.05 * self.strides.length
            ):
                self.feet.last(side).offset = offsets[side]
                self.work.change(side, placing, when)
            else:
                late = (
                    0
                    if is_flying
                    else when.lasting * (0.85 if number else 0.45 * self.feet.stands(side))
                )
                self.feet.put(placing, when, ball, offsets[side], when.start + late)

    def _pivot_on_both(self, step: Step) -> None:
        """The legs would wind round each other in a long turn, so the outer foot steps round."""
        when = step.when
        if not (self.feet.stands(0) and self.feet.stands(1)):
            return
        turn = self.strides.yaw(when.end) - self.strides.yaw(when.start)
        inner, facing = int(turn > 0), self.strides.facing(when.end)
        pivot, outer = (self.feet.last(side) for side in (inner, 1 - inner))
        gap = outer.offset - pivot.offset
        if (
            abs(cmath.phase((outer.last_ball - pivot.last_ball) / (gap * facing))) > 1.1
            or abs(turn) > 2
        ):
            self.feet.lift(1 - inner, when.start + BOTH_DOWN)
            placing, ball = Placing(FOOT[1 - inner], level=None), pivot.last_ball + gap * facing
            self.feet.put(placing, when, ball, outer.offset, when.end)
            self._steered(self._middle(when.end), when.end, 0.0)

    def _need(self, side: int, time: float, when: When) -> None:
        """For a movement of the other leg. It tells if the score leaves no weight on this one."""
        if self.feet.need(side, time):
            message = f"the {FOOT[side]} is put down, since the other must be free"
            self.troubles.append(Trouble(when, message))

    def _fly(self, flight: Flight) -> None:
        when = flight.when
        self.landing = when.end
        if self.feet.take_off is not None:
            return
        self.work.take_up(when.start - _GETTING_UP)
        early = when.start if flight.is_carried else max(when.start, when.end - _LONGEST_FLIGHT)
        crouching = min(_CROUCHING, 0.5 * when.lasting)
        self.feet.take_off = max(
            early, max(self.feet.landed, self.feet.earliest - 0.03) + crouching
        )
        self.middle = self._middle(when.start)
        self.work.track.append((self.feet.take_off, self.middle))
        self.sprang = [side for side in (0, 1) if self.feet.stands(side)] or [0, 1]
        for side in (0, 1):
            self.feet.lift(side, self.feet.take_off)

    def _land_unwritten(self) -> None:
        placings = tuple(Placing(FOOT[side]) for side in self.sprang)
        self._step(Step(When(self.landing, self.landing + 0.4), placings))

    def _free(self, gesture: Gesture) -> None:
        side, when = gesture.part.number, gesture.when
        other, held_up = 1 - side, self.work.is_held_up
        if when.start < 0:
            if _only_hangs(gesture):
                return
            if self.feet.stands(other):
                self.feet.last(side).lift = LONG_AGO
            elif held_up:
                self.feet.lift(side, 0)
            return
        both = any(
            each.start < when.end - 0.05 and each.end > when.start + 0.05
            for each in self._near(other, when)
        )
        if self.feet.take_off is None and self.feet.stands(side) and not held_up:
            if both and not self.feet.stands(other):
                self._fly(Flight(When(when.start, when.end + SHORTEST_FLIGHT)))
                self.sprang = [0, 1]
                message = "both legs make gestures, so the dancer jumps"
                self.troubles.append(Trouble(when, message))
            else:
                self._need(other, when.start - 0.1, when)
        # Before a jump, one leg may go first; two leave together.
        if self.feet.take_off is None or (
            self.feet.last(other).lift == self.feet.take_off and not both
        ):
            self.work.take_up(when.start - 0.2, KNEES[side])
            borne = max(self.feet.last(other).land, self.work.last_put) + BOTH_DOWN
            self.feet.lift(side, max(when.start, borne))
        self.feet.busy[side] = when.start if _only_hangs(gesture) else when.end

    def _near(self, side: int, when: When) -> list[When]:
        own = self.gestures[side]
        first = bisect_right(own, when.start, key=lambda each: each.end)
        return own[first : first + 2]

    def _tumble(self, when: When) -> None:
        if self.feet.take_off is None:
            self.work.take_up(when.start)
            for side in (0, 1):
                self.feet.need(side, when.start, wherever=True)

    def _go_down(self, step: Step) -> None:
        if self.feet.take_off is not None:
            self._land_unwritten()
        for side in (0, 1) if step.placings[0].part.name != "hand" else ():
            self.feet.need(side, step.when.start, wherever=True)
        go_down(self.work, self.strides, step, self._middle(step.when.end))

    def _take_hand(self, gesture: Gesture) -> None:
        """An arm's gesture takes its hand off the floor."""
        part = HANDS[gesture.part.number]
        if (
            self.work.is_down(part)
            and gesture.when.start >= self.work.others[part][-1].start - 1e-6
        ):
            self.work.take_up(gesture.when.start, part)


def _order(event: Step | Flight | Gesture) -> tuple[float, int]:
    """At one moment: a step, a take-off, a turn's pivot, and then the gestures."""
    rank = 2 * event.is_pivot if isinstance(event, Step) else 1 if isinstance(event, Flight) else 3
    return round(event.when.start, 3), rank


def _only_hangs(gesture: Gesture) -> bool:
    """Such a leg is on its way to the next step."""
    if not isinstance(gesture, Direction) or gesture.is_movement:
        return False
    return gesture.vector is None or bool(gesture.vector[1] < -0.99)
