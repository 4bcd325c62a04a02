"""The progression processor: it looks ahead, so that each foot is free in time for its step."""

import cmath
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats
from ..dancer import Dancer
from ..stepping.progression import Lead
from ..stepping.supports import HANDS, HIPS, KNEES
from .footwork import Change, Footwork, Stance, level_of, strike_of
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
from .limbs import Links, freeing
from .timing import row_at

# In lengths of the leg.
_FORWARD, _ASIDE, _KNEELING = 0.56, 0.38, 0.27
_NARROWEST = 0.115
_STEERING = 0.8  # the most that a step gives way to a partner
_SEAT, _HANDS, _HANDS_APART = 0.66, 0.62, 0.24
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
    """`stride` is the leg that steps are measured by, which partners share."""

    dancer: Dancer
    program: Program
    times: Floats
    front: Floats
    legs: list[Links]  # as their gestures have them
    stride: float
    lead: Lead | None = None

    def __post_init__(self) -> None:
        self.work, self.troubles = Footwork(self.dancer), list[Trouble]()
        self.middle = self._led(0.0) if self.lead else self.program.place
        self.busy = [LONG_AGO, LONG_AGO]  # until when each leg is making a gesture
        self.take_off: float | None = None
        self.landing = 0.0
        self.moved = 1  # the foot that last did
        self.gestures = [[e.when for e in freeing(self.program, side)] for side in (-1, 1)]

    def run(self) -> Footwork:
        program = self.program
        events: list[Step | Flight | Gesture] = [*program.steps, *program.tumbles, *program.flights]
        events += [each for side in (-1, 1) for each in freeing(program, side)]
        events += [e for side in (-1, 1) for e in program.of(side, "arm") if isinstance(e, Direction)]
        self._stand([each for each in program.steps if each.when.start < 0])
        for each in sorted(events, key=lambda each: round(each.when.start, 3)):
            if self.take_off is not None and each.when.start > self.landing + 0.05:
                self._land_unwritten()
            if isinstance(each, Step):
                if each.when.start >= 0:
                    self._step(each)
            elif isinstance(each, Flight):
                self._fly(each)
            elif each.part.name == "arm":
                if self.work.is_down(part := HANDS[each.part.index]):
                    if each.when.start >= self.work.others[part][-1].start - 1e-6:
                        self.work.take_up(each.when.start, part)
            elif each.part.side:
                self._free(each)
            else:
                self._tumble(each.when)
        if self.take_off is not None:
            self._land_unwritten()
        return self.work

    def _facing(self, time: float) -> complex:
        return cmath.rect(1, float(np.interp(time, self.times, self.front)))

    def _last(self, side: int) -> Stance | None:
        return self.work.feet[side][-1] if self.work.feet[side] else None

    def _stands(self, side: int) -> bool:
        return (last := self._last(side)) is not None and last.lift == np.inf

    def _middle(self, time: float, *sides: int) -> complex:
        """As those feet give it, or else those that stand."""
        stances = [self.work.feet[s][-1] for s in sides or (0, 1) if sides or self._stands(s)]
        found = [each.last_ball - each.offset * self._facing(time) for each in stances]
        return sum(found) / len(found) if found else self.middle

    def _home(self, placing: Placing, time: float) -> complex:
        """Of a foot that is in place. The more it is turned out, the more a pin crosses it."""
        side, pin = placing.part.side, placing.pin
        home = 0.42j * side * self.dancer.hip_width
        if not pin.real:
            return home
        out = side * float(np.interp(time, self.times, self.legs[placing.part.index].twist))
        crossing = min(max(out / 0.8 - 0.4, 0), 1) * (1.0 + 0.9 * (abs(pin.imag) < 0.1))
        return home * (1 - crossing) + 0.065 * np.sign(pin.real) * self.dancer.leg_length

    def _travel(self, way: complex, size: float, when: When) -> complex:
        """A quick step is a short one."""
        if not way:
            return 0j
        reach = self.stride / abs(complex(way.real / _FORWARD, way.imag / _ASIDE))
        pace = 1.0 if when.start < 0 else min(max((when.lasting / 0.5) ** 0.5, 0.6), 1.0)
        return way * reach * size * pace

    def _led(self, time: float) -> complex:
        """Where the ball of a foot is under that weight."""
        assert self.lead
        x, _, z = self.lead.places[row_at(self.times, time)]
        return complex(z, x) + 0.25 * self.dancer.feet[0].length * self._facing(time)

    def _steered(self, middle: complex, time: float, share: float = 1.0) -> complex:
        if self.lead:
            wanted, most = self._led(time) - middle, share * _STEERING * self.stride
            middle += wanted * min(most / (abs(wanted) + 1e-9), 1)
        self.middle = middle
        self.work.track.append((time, middle))
        return middle

    def _offsets(self, step: Step) -> tuple[list[complex], complex]:
        """Of two feet from their middle, and the way that both of them go."""
        first, second = step.placings
        if first.way and abs(first.way - second.way) < 0.1:
            travel = self._travel(first.way, first.size, step.when)
            return [self._home(each, step.when.end) for each in step.placings], travel
        offsets = [
            self._home(each, step.when.end) + 0.5 * self._travel(each.way, each.size, When(-1, 0))
            for each in step.placings
        ]
        offsets[1] = offsets[0] + self._apart(offsets[1] - offsets[0], second)
        middle = sum(offsets) / 2
        return [each - middle for each in offsets], self._travel(step.drift, 1.0, step.when)

    def _apart(self, gap: complex, placing: Placing) -> complex:
        """From the other foot to this one, so that neither stands on the other."""
        side, long = placing.part.side, 1.05 * self.dancer.feet[0].length
        least = _NARROWEST * self.dancer.leg_length
        if abs(gap.real) >= long or side * gap.imag >= least or (placing.pin and not placing.way):
            return gap
        is_crossing = side * placing.way.imag < -0.5  # as written, and not only as steered
        if side * gap.imag > -0.4 * least or (self.lead and not is_crossing):
            return complex(gap.real, side * least)
        ahead = placing.pin.real or (gap.real if abs(gap.real) > 0.3 * long else 1)
        return complex(np.sign(ahead) * 1.3 * long, gap.imag)

    def _stand(self, steps: list[Step]) -> None:
        """The starting position."""
        self.work.track.append((LONG_AGO, self.middle))
        on_feet = [each for each in steps if each.placings[0].part.name == "foot"]
        step = on_feet[-1] if on_feet else Step(When(-1, 0), tuple(map(Placing, _FOOT)))
        offsets = self._offsets(step)[0] if step.placings[1:] else [self._home(step.placings[0], 0)]
        for placing, offset in zip(step.placings, offsets, strict=True):
            ball, level = self.middle + offset * self._facing(0), level_of(placing, (0, 0))
            self.work.feet[placing.part.index].append(Stance(LONG_AGO, ball, offset, *level))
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
        own = [KNEES[each.part.index] for each in step.placings]
        if self.work.take_up(step.when.start - 0.2, *own, *HANDS, HIPS):
            for each in step.placings:
                self.busy[each.part.index] = step.when.start + _GETTING_UP
        if not step.keeps_other:
            self.work.take_up(step.when.start + 0.6 * step.when.lasting)

    def _onto_one(self, step: Step) -> None:
        (placing,), when = step.placings, step.when
        side, way = placing.part.index, placing.way or step.drift
        other, is_flying = 1 - side, self.take_off is not None
        if self._stands(side) and not way:
            self._change(side, placing, when)
            landed = when.start
        else:
            if not is_flying:
                self._need(other, when.start - _QUICKEST_SWING, when)
            over = when.start + 0.3 * when.lasting
            facing = self._facing(over)
            start = self.middle if is_flying else self._middle(over, other)
            size = placing.size * (1 + 0.45 * is_flying) * (1 - 0.12 * (placing.level == 1))
            middle = start + self._travel(way, size, when) * facing
            middle = self._steered(middle, when.start + min(0.6 * when.lasting, 0.4))
            home = self._home(placing._replace(pin=placing.pin * (not way)), when.end)
            ball = middle + home * facing
            if not is_flying:
                standing = self.work.feet[other][-1].last_ball
                if placing.pin and not way:  # it closes against the other, which stays
                    ball += (home - self._home(placing._replace(pin=0j), when.end)) * facing
                ball = standing + self._apart((ball - standing) / facing, placing) * facing
            landed = self._put(placing, when, ball, (ball - middle) / facing)
        if self._stands(other) and not step.keeps_other:
            # The legs would wind round each other in a turn.
            is_turning = abs(cmath.phase(self._facing(when.end) / self._facing(when.start))) > 0.9
            leaving = when.start + (0.1 if step.is_pivot or is_turning else 0.62) * when.lasting
            self._lift(other, max(leaving, landed + _BOTH_DOWN, self.busy[other]))

    def _onto_both(self, step: Step) -> None:
        (offsets, travel), when = self._offsets(step), step.when
        facing, is_flying = self._facing(when.start), self.take_off is not None
        if step.is_pivot:
            self._pivot_on_both(step)
            return
        # Of two feet that stand, the one that was last to move does so again.
        leader = int(travel.imag > 0) if abs(travel.imag) > 1 else self.moved
        order = sorted((0, 1), key=lambda s: (self._stands(s), step.placings[s].way == 0, s != leader))
        if is_flying:
            middle = self._steered(self.middle + 1.3 * travel * facing, when.start)
        else:
            self._need(order[1], when.start - _QUICKEST_SWING, when)
            middle = self.work.feet[order[1]][-1].last_ball - offsets[order[1]] * facing
            middle = self._steered(middle + travel * facing, when.end, float(bool(travel)))
        for number, side in enumerate(order):
            placing, ball = step.placings[side], middle + offsets[side] * facing
            if self._stands(side) and abs(ball - self.work.feet[side][-1].last_ball) < 0.05 * self.stride:
                self.work.feet[side][-1].offset = offsets[side]
                self._change(side, placing, when)
            else:
                late = 0 if is_flying else when.lasting * (0.85 if number else 0.45 * self._stands(side))
                self._put(placing, when, ball, offsets[side], when.start + late)

    def _pivot_on_both(self, step: Step) -> None:
        """The legs would wind round each other in a long turn, so the outer foot steps round."""
        when = step.when
        if not (self._stands(0) and self._stands(1)):
            return
        turn = float(np.diff(np.interp(when[:2], self.times, self.front))[0])
        inner, facing = int(turn > 0), self._facing(when.end)
        pivot, outer = (self.work.feet[side][-1] for side in (inner, 1 - inner))
        gap = outer.offset - pivot.offset
        if abs(cmath.phase((outer.last_ball - pivot.last_ball) / (gap * facing))) > 1.1 or abs(turn) > 2:
            self._lift(1 - inner, when.start + _BOTH_DOWN)
            placing, ball = Placing(_FOOT[1 - inner], level=None), pivot.last_ball + gap * facing
            self._put(placing, when, ball, outer.offset, when.end)
            self._steered(self._middle(when.end), when.end, 0.0)

    def _change(self, side: int, placing: Placing, when: When, ball: complex | None = None) -> None:
        stance = self.work.feet[side][-1]
        level = level_of(placing, stance.level)
        if level != stance.level or ball is not None:
            stance.changes.append(Change(when.start, when.end, *level, ball))

    def _lift(self, side: int, time: float) -> float:
        if (last := self._last(side)) is None:
            return LONG_AGO
        last.lift = min(last.lift, max(time, last.land + 0.08, self.times[0] + 0.06))
        return last.lift

    def _put(
        self, placing: Placing, when: When, ball: complex, offset: complex, due: float | None = None
    ) -> float:
        """It lands when it is `due`, or as soon after as it can. Gives that time."""
        side, due = placing.part.index, when.start if due is None else due
        last, other = self._last(side), self._last(1 - side)
        quickest = min(_QUICKEST_SWING, 0.7 * when.lasting)
        if self.take_off is not None:
            land, was = max(due, self.take_off + _SHORTEST_FLIGHT), (0.0, 0.0)
        else:
            assert other is not None
            swing = max(0.5 * when.lasting, min(_SWING, 0.78 * when.lasting))
            swing = min(swing, _LONGEST_SWING) * (1 - 0.25 * when.effort.time)
            free = max(other.land + min(_BOTH_DOWN, 0.15 * when.lasting), self.times[0] + 0.06)
            if last and last.lift > self.busy[side]:
                free = max(free, self.busy[side])
            lifted = self._lift(side, max(due - swing, free))
            if lifted < 0.07 + self.times[0] and last:  # a first step is not snatched
                quickest = min(0.55 * when.lasting, _SWING)
            if self.busy[side] > lifted:  # a high leg has farther to come
                raised = self.legs[side].upper[row_at(self.times, self.busy[side]), 1, 1]
                quickest += _LOWERING * float(np.arccos(np.clip(raised, -1, 1)))
            land, was = max(due, max(lifted, self.busy[side]) + quickest), other.level
        rise, bend = level_of(placing, was)
        landing = (min(rise, _HALF_RISEN if was[0] < 1 else rise), (bend + was[1]) / 2)
        lift = np.radians(14) * max(-when.effort.weight, 0)
        stance = Stance(land, ball, offset, *landing, strike_of(placing), lift)
        if when.effort.weight > 0:  # a strong step goes down into the floor before it stands
            stance.strike, middle = 0.0, (land + max(when.end, land + 0.2)) / 2
            stance.changes.append(Change(land, middle, landing[0], max(bend, 0.55 * when.effort.weight)))
        self.work.feet[side].append(stance)
        self._change(side, placing, When(land, max(when.end, land + 0.15)))
        self.moved, self.busy[side] = side, LONG_AGO
        return land

    def _need(self, side: int, time: float, when: When, is_written: bool = False) -> None:
        """Has that foot bear weight from about this time, and tells if the score does not."""
        last, other = self._last(side), self._last(1 - side)
        if self._stands(side):
            return
        if last and other and last.lift > max(time - 0.15, self.busy[side]):
            is_near = abs(last.last_ball - other.last_ball) < 0.3 * self.stride
            if is_near or is_written:
                last.lift = np.inf
                return
        assert other is not None
        other.lift = np.inf
        placing, time = Placing(_FOOT[side], level=None), max(time, self.busy[side])
        home, facing = self._home(placing, time), self._facing(time + _QUICKEST_SWING)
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
        self.take_off = max(early, max(landed, self.times[0] + 0.03) + crouching)
        self.middle = self._middle(when.start)
        self.work.track.append((self.take_off, self.middle))
        self.sprang = [side for side in (0, 1) if self._stands(side)] or [0, 1]
        for side in (0, 1):
            self._lift(side, self.take_off)

    def _land_unwritten(self) -> None:
        placings = tuple(Placing(_FOOT[side]) for side in self.sprang)
        self._step(Step(When(self.landing, self.landing + 0.4), placings))

    def _free(self, gesture: Gesture) -> None:
        side, when = gesture.part.index, gesture.when
        other, held_up = 1 - side, any(map(self.work.is_down, (*HANDS, HIPS)))
        if when.start < 0:
            if self._last(other) or held_up:
                self.work.feet[side].clear() if self._last(other) else self._lift(side, 0)
            return
        if self.take_off is None and self._stands(side) and not held_up:
            both = any(each.start < when.end - 0.05 and each.end > when.start + 0.05 for each in self._near(other, when))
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
        # One that only hangs is on its way to the next step.
        is_passing = isinstance(gesture, Direction) and not gesture.is_movement
        is_passing = is_passing and (gesture.vector is None or gesture.vector[1] < -0.99)  # type: ignore[union-attr]
        self.busy[side] = when.start if is_passing else when.end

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
        """Onto the knees, the hands or the hips. The feet stay down, and slide if they must."""
        when, first, leg = step.when, step.placings[0], self.dancer.leg_length
        if self.take_off is not None:
            self._land_unwritten()
        for side in (0, 1) if first.part.name != "hand" else ():
            self._need(side, when.start, when, is_written=True)
        facing, middle = self._facing(when.end), self._middle(when.end)
        yaw = float(np.interp(when.end, self.times, self.front))
        if first.part.name == "hand":
            kneels = any(map(self.work.is_down, KNEES))
            for each in step.placings:
                way = each.way or (-1.9 if self.work.is_down(HIPS) else 1)
                place = _HANDS * each.size * way + 0.55 * kneels + 1j * each.part.side * _HANDS_APART
                out = each.part.side * (2.8 if way.real < -0.5 else 0.15)
                self.work.put(HANDS[each.part.index], when, middle + place * leg * facing, yaw + out)
        elif first.part.name == "knee":
            self._kneel(step, facing, yaw)
        else:
            shift = 0.25 * leg * first.way * first.size * facing * self.work.is_down(HIPS)
            self.work.take_up(when.start, *KNEES)
            self.work.put(HIPS, when, middle + shift - _SEAT * leg * facing, yaw)
            for side in (0, 1):
                ball = self.work.feet[side][-1].last_ball + shift
                self._change(side, Placing(_FOOT[side]), when, ball if shift else None)

    def _kneel(self, step: Step, facing: complex, yaw: float) -> None:
        when = step.when
        self.work.take_up(when.start, HIPS)
        for each in step.placings:
            side, ball = each.part.index, None
            stance, twin = (self.work.feet[s][-1] for s in (side, 1 - side))
            if each.way:
                travel = each.way * each.size * _KNEELING * self.stride
                if not self.work.is_down(KNEES[1 - side]) and not step.placings[1:]:
                    travel = complex(-0.9 * self.stride, travel.imag)  # behind the foot that stands
                start = (stance if step.placings[1:] else twin).last_ball
                gap = travel + 2 * self._home(each, when.end) * (not step.placings[1:])
                ball = start + gap * facing
                self.work.track.append((when.end, ball))
            self._change(side, Placing(_FOOT[side]), when, ball)
            self.work.put(KNEES[side], when, stance.last_ball, yaw, each.level)
