"""The progression processor: it looks ahead, so that each foot is free in time for its step."""

import cmath
from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from ..stepping.supports import HANDS, HIPS, KNEES
from .footwork import Change, Footwork, Stance, level_of, strike_of
from .going_down import go_down
from .instructions import (
    LONG_AGO,
    Direction,
    Flight,
    Gesture,
    Part,
    Placing,
    Program,
    Step,
    Trouble,
    When,
)
from .limbs import freeing
from .strides import Strides
from .timing import row_at

_STEERING = 0.8  # the most that a step gives way to a partner, in lengths of the leg
# Seconds.
_SWING, _LONGEST_SWING, _QUICKEST_SWING = 0.39, 0.75, 0.2
_BOTH_DOWN = 0.05
_LONGEST_FLIGHT, _SHORTEST_FLIGHT, _CROUCHING = 0.48, 0.16, 0.2
_GETTING_UP = 0.5
_LOWERING = 0.11  # for each radian that a leg is raised
_HALF_RISEN = 0.6  # as a foot lands, on its way up
_FOOT = (Part("foot", -1), Part("foot", 1))


@dataclass(eq=False)
class Progression:
    program: Program
    strides: Strides

    def __post_init__(self) -> None:
        self.work, self.troubles = Footwork(self.strides.dancer), list[Trouble]()
        self.middle = self.strides.led(0.0) if self.strides.lead else self.program.place
        self.busy = [LONG_AGO, LONG_AGO]  # until when each leg is making a gesture
        self.take_off: float | None = None
        self.landing = 0.0
        self.moved = 1  # the foot that last did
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
            if self.take_off is not None and each.when.start > self.landing + 0.05:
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
        if self.take_off is not None:
            self._land_unwritten()
        return self.work

    def _last(self, side: int) -> Stance | None:
        return self.work.feet[side][-1] if self.work.feet[side] else None

    def _stands(self, side: int) -> bool:
        return (last := self._last(side)) is not None and last.lift == np.inf

    def _middle(self, time: float, *sides: int) -> complex:
        """As those feet give it, or else those that stand."""
        stances = [self.work.feet[s][-1] for s in sides or (0, 1) if sides or self._stands(s)]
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
        step = on_feet[-1] if on_feet else Step(When(-1, 0), tuple(map(Placing, _FOOT)))
        offsets = (
            self.strides.offsets(step)[0]
            if step.placings[1:]
            else [self.strides.home(step.placings[0], 0)]
        )
        for placing, offset in zip(step.placings, offsets, strict=True):
            ball, level = self.middle + offset * self.strides.facing(0), level_of(placing, (0, 0))
            self.work.feet[placing.part.number].append(Stance(LONG_AGO, ball, offset, *level))
        for each in (each for each in steps if each not in on_feet):
            self._go_down(each)

    def _step(self, step: Step) -> None:
        if step.placings[0].part.name != "foot":
            self._go_down(step)
            return
        if step.is_pivot and (self.take_off is not None or self._is_pivot_made(step)):
            return
        self._get_up(step)
        if step.placings[1:]:
            self._onto_both(step)
        else:
            self._onto_one(step)
        self.take_off = None

    def _is_pivot_made(self, step: Step) -> bool:
        """A turn beside a step, or on the floor, leaves the supports to those."""
        landed = max(last.land for side in (0, 1) if (last := self._last(side)))
        return landed > step.when.start - 0.03 or any(map(self.work.is_down, self.work.others))

    def _get_up(self, step: Step) -> None:
        own = [KNEES[each.part.number] for each in step.placings]
        if self.work.take_up(step.when.start - 0.2, *own, *HANDS, HIPS):
            for each in step.placings:
                self.busy[each.part.number] = step.when.start + _GETTING_UP
        if not step.keeps_other:
            self.work.take_up(step.when.start + 0.6 * step.when.lasting)

    def _onto_one(self, step: Step) -> None:
        (placing,), when = step.placings, step.when
        side, way = placing.part.number, placing.way or step.drift
        other, is_flying = 1 - side, self.take_off is not None
        if self._stands(side) and not way:
            self.work.change(side, placing, when)
            landed = when.start
        else:
            if not is_flying:
                self._need(other, when.start - _QUICKEST_SWING, when)
            over = when.start + 0.3 * when.lasting
            facing = self.strides.facing(over)
            start = self.middle if is_flying else self._middle(over, other)
            size = placing.size * (1 + 0.45 * is_flying) * (1 - 0.12 * (placing.level == 1))
            middle = start + self.strides.travel(way, size, when) * facing
            middle = self._steered(middle, when.start + min(0.6 * when.lasting, 0.4))
            home = self.strides.home(placing._replace(pin=placing.pin * (not way)), when.end)
            ball = middle + home * facing
            if not is_flying:
                standing = self.work.feet[other][-1].last_ball
                if placing.pin and not way:  # it closes against the other, which stays
                    ball += (home - self.strides.home(placing._replace(pin=0j), when.end)) * facing
                ball = standing + self.strides.apart((ball - standing) / facing, placing) * facing
            landed = self._put(placing, when, ball, (ball - middle) / facing)
        if self._stands(other) and not step.keeps_other:
            # The legs would wind round each other in a turn.
            is_turning = (
                abs(cmath.phase(self.strides.facing(when.end) / self.strides.facing(when.start)))
                > 0.9
            )
            leaving = when.start + (0.1 if step.is_pivot or is_turning else 0.62) * when.lasting
            self._lift(other, max(leaving, landed + _BOTH_DOWN, self.busy[other]))

    def _onto_both(self, step: Step) -> None:
        (offsets, travel), when = self.strides.offsets(step), step.when
        facing, is_flying = self.strides.facing(when.start), self.take_off is not None
        if step.is_pivot:
            self._pivot_on_both(step)
            return
        # Of two feet that stand, the one that was last to move does so again.
        leader = int(travel.imag > 0) if abs(travel.imag) > 1 else self.moved
        order = sorted(
            (0, 1), key=lambda s: (self._stands(s), step.placings[s].way == 0, s != leader)
        )
        if is_flying:
            middle = self._steered(self.middle + 1.3 * travel * facing, when.start)
        else:
            self._need(order[1], when.start - _QUICKEST_SWING, when)
            middle = self.work.feet[order[1]][-1].last_ball - offsets[order[1]] * facing
            middle = self._steered(middle + travel * facing, when.end, float(bool(travel)))
        for number, side in enumerate(order):
            placing, ball = step.placings[side], middle + offsets[side] * facing
            if (
                self._stands(side)
                and abs(ball - self.work.feet[side][-1].last_ball) < 0.05 * self.strides.length
            ):
                self.work.feet[side][-1].offset = offsets[side]
                self.work.change(side, placing, when)
            else:
                late = (
                    0
                    if is_flying
                    else when.lasting * (0.85 if number else 0.45 * self._stands(side))
                )
                self._put(placing, when, ball, offsets[side], when.start + late)

    def _pivot_on_both(self, step: Step) -> None:
        """The legs would wind round each other in a long turn, so the outer foot steps round."""
        when = step.when
        if not (self._stands(0) and self._stands(1)):
            return
        turn = float(np.diff(np.interp(when[:2], self.strides.times, self.strides.front))[0])
        inner, facing = int(turn > 0), self.strides.facing(when.end)
        pivot, outer = (self.work.feet[side][-1] for side in (inner, 1 - inner))
        gap = outer.offset - pivot.offset
        if (
            abs(cmath.phase((outer.last_ball - pivot.last_ball) / (gap * facing))) > 1.1
            or abs(turn) > 2
        ):
            self._lift(1 - inner, when.start + _BOTH_DOWN)
            placing, ball = Placing(_FOOT[1 - inner], level=None), pivot.last_ball + gap * facing
            self._put(placing, when, ball, outer.offset, when.end)
            self._steered(self._middle(when.end), when.end, 0.0)

    def _lift(self, side: int, time: float) -> float:
        if (last := self._last(side)) is None:
            return LONG_AGO
        last.lift = min(last.lift, max(time, last.land + 0.08, self.strides.times[0] + 0.06))
        return last.lift

    def _put(
        self, placing: Placing, when: When, ball: complex, offset: complex, due: float | None = None
    ) -> float:
        """It lands when it is `due`, or as soon after as it can. Gives that time."""
        side, due = placing.part.number, when.start if due is None else due
        last, other = self._last(side), self._last(1 - side)
        quickest = min(_QUICKEST_SWING, 0.7 * when.lasting)
        if self.take_off is not None:
            land, was = max(due, self.take_off + _SHORTEST_FLIGHT), (0.0, 0.0)
        else:
            assert other is not None
            swing = max(0.5 * when.lasting, min(_SWING, 0.78 * when.lasting))
            swing = min(swing, _LONGEST_SWING) * (1 - 0.25 * when.effort.time)
            free = max(
                other.land + min(_BOTH_DOWN, 0.15 * when.lasting), self.strides.times[0] + 0.06
            )
            if last and last.lift > self.busy[side]:
                free = max(free, self.busy[side])
            lifted = self._lift(side, max(due - swing, free))
            if lifted < 0.07 + self.strides.times[0] and last:  # a first step is not snatched
                quickest = min(0.55 * when.lasting, _SWING)
            if self.busy[side] > lifted:  # a high leg has farther to come
                raised = self.strides.legs[side].upper[
                    row_at(self.strides.times, self.busy[side]), 1, 1
                ]
                quickest += _LOWERING * float(np.arccos(np.clip(raised, -1, 1)))
            land, was = max(due, max(lifted, self.busy[side]) + quickest), other.level
        rise, bend = level_of(placing, was)
        landing = (min(rise, _HALF_RISEN if was[0] < 1 else rise), (bend + was[1]) / 2)
        stance = Stance(land, ball, offset, *landing, strike_of(placing, when.effort))
        if last is None and self.take_off is None and placing.way.real > 0.7:
            stance.strike = strike_of(
                placing._replace(contact=placing.contact or "heel"), when.effort
            )
        if when.effort.weight > 0:  # a strong step goes down into the floor before it stands
            stance.strike, middle = 0.0, (land + max(when.end, land + 0.2)) / 2
            stance.changes.append(
                Change(land, middle, landing[0], max(bend, 0.55 * when.effort.weight))
            )
        self.work.feet[side].append(stance)
        self.work.change(side, placing, When(land, max(when.end, land + 0.15)))
        self.moved, self.busy[side] = side, LONG_AGO
        return land

    def _need(self, side: int, time: float, when: When, is_written: bool = False) -> None:
        """Has that foot bear weight from about this time, and tells if the score does not."""
        last, other = self._last(side), self._last(1 - side)
        if self._stands(side):
            return
        if last and other and last.lift > max(time - 0.15, self.busy[side]):
            is_near = abs(last.last_ball - other.last_ball) < 0.3 * self.strides.length
            if is_near or is_written:
                last.lift = np.inf
                return
        assert other is not None
        other.lift = np.inf
        placing, time = Placing(_FOOT[side], level=None), max(time, self.busy[side])
        home, facing = self.strides.home(placing, time), self.strides.facing(time + _QUICKEST_SWING)
        ball = other.last_ball + 2 * home * facing
        self._put(placing, When(time, time + 0.35), ball, home)
        other.offset = -home
        if not is_written:
            message = f"the {_FOOT[side]} is put down, since the other must be free"
            self.troubles.append(Trouble(when, message))

    def _fly(self, flight: Flight) -> None:
        when = flight.when
        self.landing = when.end
        if self.take_off is not None:
            return
        self.work.take_up(when.start - _GETTING_UP)
        landed = max(last.land for side in (0, 1) if (last := self._last(side)))
        early = when.start if flight.is_carried else max(when.start, when.end - _LONGEST_FLIGHT)
        crouching = min(_CROUCHING, 0.5 * when.lasting)
        self.take_off = max(early, max(landed, self.strides.times[0] + 0.03) + crouching)
        self.middle = self._middle(when.start)
        self.work.track.append((self.take_off, self.middle))
        self.sprang = [side for side in (0, 1) if self._stands(side)] or [0, 1]
        for side in (0, 1):
            self._lift(side, self.take_off)

    def _land_unwritten(self) -> None:
        placings = tuple(Placing(_FOOT[side]) for side in self.sprang)
        self._step(Step(When(self.landing, self.landing + 0.4), placings))

    def _free(self, gesture: Gesture) -> None:
        side, when = gesture.part.number, gesture.when
        other, held_up = 1 - side, any(map(self.work.is_down, (*HANDS, HIPS)))
        if when.start < 0:
            if self._last(other) or held_up:
                self.work.feet[side].clear() if self._last(other) else self._lift(side, 0)
            return
        if self.take_off is None and self._stands(side) and not held_up:
            both = any(
                each.start < when.end - 0.05 and each.end > when.start + 0.05
                for each in self._near(other, when)
            )
            if both and not self._stands(other):
                self._fly(Flight(When(when.start, when.end + _SHORTEST_FLIGHT)))
                self.sprang = [0, 1]
                message = "both legs make gestures, so the dancer jumps"
                self.troubles.append(Trouble(when, message))
            else:
                self._need(other, when.start - 0.1, when)
        if self.take_off is None or self._stands_until_take_off(other):
            self.work.take_up(when.start - 0.2, KNEES[side])
            twin = self._last(other)
            self._lift(side, max(when.start, twin.land + _BOTH_DOWN if twin else 0))
        self.busy[side] = when.start if _only_hangs(gesture) else when.end

    def _near(self, side: int, when: When) -> list[When]:
        own = self.gestures[side]
        first = bisect_right(own, when.start, key=lambda each: each.end)
        return own[first : first + 2]

    def _stands_until_take_off(self, side: int) -> bool:
        return (last := self._last(side)) is not None and last.lift == self.take_off

    def _tumble(self, when: When) -> None:
        if self.take_off is None:
            self.work.take_up(when.start)
            for side in (0, 1):
                self._need(side, when.start, when, is_written=True)

    def _go_down(self, step: Step) -> None:
        if self.take_off is not None:
            self._land_unwritten()
        for side in (0, 1) if step.placings[0].part.name != "hand" else ():
            self._need(side, step.when.start, step.when, is_written=True)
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
