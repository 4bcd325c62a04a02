"""When each foot lifts and lands. A lift is only a plan until the foot's next step is known."""

import math

from ....choreography.parts import FOOT
from ....choreography.spans import LONG_AGO, Span
from ....choreography.supports import Level, Placing, Step
from .footwork import Change, Footwork, Stance

# Seconds.
QUICKEST_SWING, BOTH_DOWN, SHORTEST_FLIGHT = 0.2, 0.05, 0.16
_SWING, _LONGEST_SWING = 0.39, 0.75
_LOWERING = 0.11  # for each radian that a leg is raised
_FIRST_LANDING = 0.022  # A step on the first beat lands within a frame, so that it is seen to.
_STRIDING = 1.0  # for which a step's impetus lasts
_HALF_RISEN = 0.6  # as a foot lands, on its way up
_STAMP = 0.55  # radians that a knee gives under a strong step
_STRIKES = {"heel": math.radians(-18), "sole": 0.0}
_LIGHTLY = math.radians(22)  # A light step lands on the ball of the foot.


class Footfalls:
    def __init__(self, work: Footwork, earliest: float) -> None:
        """A foot lifts before the `earliest` time only if its step could not else be on time."""
        self.work, self.strides, self.earliest = work, work.strides, earliest
        self.busy = [LONG_AGO, LONG_AGO]  # until when each leg is making a gesture,
        self.raised = [0.0, 0.0]  # and the radians from plumb at which that leaves it
        self.take_off: float | None = None  # while the dancer is in the air
        self.moved = 1  # the foot that last did
        self.strode = LONG_AGO  # when a step last travelled, if the feet are still as it left them

    def last(self, side: int) -> Stance:
        return self.work.feet[side][-1]

    def stands(self, side: int) -> bool:
        return self.last(side).lift == math.inf

    def ankle(self, side: int, time: float) -> complex:
        return self.work.ankle(self.last(side), time)

    @property
    def landed(self) -> float:
        """When either last did."""
        return max(self.last(0).land, self.last(1).land)

    def lift(self, side: int, time: float, quietly: bool = False, is_urgent: bool = False) -> float:
        """By this time, or as soon after as it can. Gives the time that it does."""
        last = self.last(side)
        time = max(time, last.land + 0.08, -math.inf if is_urgent else self.earliest)
        if time < last.lift:
            last.lift, last.lifts_quietly = time, quietly and time > self.strode + _STRIDING
        return last.lift

    def put(
        self, placing: Placing, step: Step, ankle: complex, offset: complex, due: float
    ) -> float:
        """It lands when it is `due`, or as soon after as it can. Gives that time."""
        side, span = placing.part.number, step.span
        travels = bool(placing.way or step.drift) or self.take_off is not None
        is_rested = (step.within.start if step.within else due) > self.strode + _STRIDING
        is_quiet = is_rested and not (travels or self.work.others)
        if self.take_off is None:
            land, was = (
                max(due, self._swung(side, step, due, is_quiet)),
                self.last(1 - side).last_level,
            )
        else:
            land, was = max(due, self.take_off + SHORTEST_FLIGHT), Level()
        if abs(land) < _FIRST_LANDING and self.earliest > 0:
            land = _FIRST_LANDING
        level = placing.level or was._replace(knee=0.0)
        first = level
        if span.end > land:  # It is on its way to its level as it lands.
            rise = min(level.rise, _HALF_RISEN) if was.rise < 1 else level.rise
            first = level._replace(rise=rise, bend=(level.bend + was.bend) / 2)
        is_setting_off = self.last(side).is_before_start and self.take_off is None
        is_forward = placing.way.real > 0.7 * abs(placing.way) and not level.rise
        strike = placing.strike or "heel" * (is_setting_off and is_forward)

        stance = self.work.add(side, land, ankle, offset, first, min(0.55 * _time_for(step), 0.5))
        stance.strike = _STRIKES.get(strike, _LIGHTLY if span.effort.weight < 0 else None)
        stance.lands_quietly, stance.line = is_quiet, span.line
        stance.sets_off = step.within and step.within.start
        end = max(span.end, land + 0.15)
        if span.effort.weight > 0:
            stance.strike, bend = 0.0, max(level.bend, _STAMP * span.effort.weight)
            stance.changes.append(Change(land, (land + end) / 2, first._replace(bend=bend)))
        self.work.change(side, level, Span(land, end))
        self.moved, self.busy[side], self.raised[side] = side, LONG_AGO, 0.0
        self.strode = land if travels else LONG_AGO
        return land

    def _swung(self, side: int, step: Step, due: float, is_quiet: bool) -> float:
        """Lifts the foot for a step. Gives the earliest that it can land."""
        time, busy = _time_for(step), self.busy[side]
        swing = min(max(0.5 * time, min(_SWING, 0.78 * time)), _LONGEST_SWING)
        swing = time if is_quiet and step.within else swing * (1 - 0.25 * step.span.effort.time)
        quickest = min(QUICKEST_SWING, 0.7 * time)
        free = self.last(1 - side).land + min(BOTH_DOWN, 0.15 * time)
        is_urgent = due - quickest < self.earliest
        lifted = self.lift(side, max(due - swing, free, busy), is_quiet, is_urgent)
        if busy > lifted and not step.within:  # A high leg has farther to come.
            quickest += _LOWERING * self.raised[side]
        return max(lifted, busy) + quickest

    def need(self, side: int, time: float, wherever: bool = False) -> bool:
        """Has that foot bear weight from about this time. Tells whether that takes a step.

        One that has hardly left stays, if it is near the other or may be `wherever` it is.
        """
        last, other = self.last(side), self.last(1 - side)
        is_near = abs(last.last_ball - other.last_ball) < 0.3 * self.strides.length
        has_left = last.lift <= max(time - 0.15, self.busy[side])
        if self.stands(side) or (not has_left and (is_near or wherever)):
            last.lift = math.inf
            return False
        placing, time = Placing(FOOT[side], level=None), max(time, self.busy[side])
        step = Step(Span(time, time + 0.35), (placing,))
        if self.work.is_held_up:  # It goes back to where it was.
            self.put(
                placing._replace(level=Level()), step, self.ankle(side, time), last.offset, time
            )
            return True
        home, landing = self.strides.home(placing, time), time + QUICKEST_SWING
        ankle = self.ankle(1 - side, landing) + 2 * home * self.strides.facing(landing)
        self.put(placing, step, ankle, home, time)
        other.offset = -home
        return True


def _time_for(step: Step) -> float:
    """The seconds that set a step's pace."""
    return (step.within or step.span).lasting
