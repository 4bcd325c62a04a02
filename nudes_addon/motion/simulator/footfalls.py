"""When each foot lifts and lands. A lift is only a plan until the foot's next step is known."""

from dataclasses import dataclass

import numpy as np

from .footwork import Change, Footwork, Stance, level_of, strike_of
from .instructions import LONG_AGO, Part, Placing, When
from .strides import Strides
from .timing import row_at

FOOT = (Part("foot", -1), Part("foot", 1))
# Seconds.
QUICKEST_SWING, BOTH_DOWN, SHORTEST_FLIGHT = 0.2, 0.05, 0.16
_SWING, _LONGEST_SWING = 0.39, 0.75
_LOWERING = 0.11  # for each radian that a leg is raised
_HALF_RISEN = 0.6  # as a foot lands, on its way up
_STAMP = 0.55  # radians that a knee gives under a strong step


@dataclass(eq=False)
class Footfalls:
    work: Footwork
    strides: Strides

    def __post_init__(self) -> None:
        self.busy = [LONG_AGO, LONG_AGO]  # until when each leg is making a gesture
        self.take_off: float | None = None  # while the dancer is in the air
        self.moved = 1  # the foot that last did
        self.earliest = float(self.strides.times[0]) + 0.06  # that one can lift

    def last(self, side: int) -> Stance:
        return self.work.feet[side][-1]

    def stands(self, side: int) -> bool:
        return self.last(side).lift == np.inf

    @property
    def landed(self) -> float:
        """When either last did."""
        return max(self.last(0).land, self.last(1).land)

    def lift(self, side: int, time: float) -> float:
        """By this time, or as soon after as it can. Gives the time that it does."""
        last = self.last(side)
        last.lift = min(last.lift, max(time, last.land + 0.08, self.earliest))
        return last.lift

    def put(
        self, placing: Placing, when: When, ball: complex, offset: complex, due: float | None = None
    ) -> float:
        """It lands when it is `due`, or as soon after as it can. Gives that time."""
        side, due = placing.part.number, when.start if due is None else due
        if self.take_off is None:
            land, was = max(due, self._swung(side, when, due)), self.last(1 - side).level
            if self.last(side).is_before_start and placing.way.real > 0.7 and placing.level != 1:
                placing = placing._replace(contact=placing.contact or "heel")
        else:
            land, was = max(due, self.take_off + SHORTEST_FLIGHT), (0.0, 0.0)
        rise, bend = level_of(placing, was)
        rise = min(rise, _HALF_RISEN) if was[0] < 1 else rise
        stance = Stance(
            land, ball, offset, rise, (bend + was[1]) / 2, strike_of(placing, when.effort)
        )
        end = max(when.end, land + 0.15)
        if when.effort.weight > 0:
            stance.strike, bend = 0.0, max(bend, _STAMP * when.effort.weight)
            stance.changes.append(Change(land, (land + end) / 2, rise, bend))
        self.work.feet[side].append(stance)
        self.work.change(side, placing, When(land, end))
        self.moved, self.busy[side] = side, LONG_AGO
        return land

    def _swung(self, side: int, when: When, due: float) -> float:
        """Lifts the foot for a step. Gives the earliest that it can land."""
        swing = max(0.5 * when.lasting, min(_SWING, 0.78 * when.lasting))
        swing = min(swing, _LONGEST_SWING) * (1 - 0.25 * when.effort.time)
        busy, quickest = self.busy[side], min(QUICKEST_SWING, 0.7 * when.lasting)
        free = self.last(1 - side).land + min(BOTH_DOWN, 0.15 * when.lasting)
        lifted = self.lift(side, max(due - swing, free, busy))
        if lifted == self.earliest:  # a first step is not snatched
            quickest = min(0.55 * when.lasting, _SWING)
        if busy > lifted:  # a high leg has farther to come
            upright = self.strides.legs[side].upper[row_at(self.strides.times, busy), 1, 1]
            quickest += _LOWERING * float(np.arccos(np.clip(upright, -1, 1)))
        return max(lifted, busy) + quickest

    def need(self, side: int, time: float, wherever: bool = False) -> bool:
        """Has that foot bear weight from about this time. Tells whether that takes a step.

        One that has hardly left stays, if it is near the other or may be `wherever` it is.
        """
        last, other = self.last(side), self.last(1 - side)
        is_near = abs(last.last_ball - other.last_ball) < 0.3 * self.strides.length
        has_left = last.lift <= max(time - 0.15, self.busy[side])
        if self.stands(side) or (not has_left and (is_near or wherever)):
            last.lift = np.inf
            return False
        placing, time = Placing(FOOT[side], level=None), max(time, self.busy[side])
        if self.work.is_held_up:  # it goes back to where it was
            self.put(
                placing._replace(level=0), When(time, time + 0.35), last.last_ball, last.offset
            )
            return True
        home, facing = self.strides.home(placing, time), self.strides.facing(time + QUICKEST_SWING)
        self.put(placing, When(time, time + 0.35), other.last_ball + 2 * home * facing, home)
        other.offset = -home
        return True
