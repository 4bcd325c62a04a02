"""When each foot lifts and lands.

A lift is only a plan until the foot's next step is known. That step may bring the lift forward, and
a need for the foot's support may call it off.
"""

import math

import numpy as np

from ....choreography.parts import FOOT
from ....choreography.spans import LONG_AGO, Span
from ....choreography.supports import Level, Placing, Step
from ....motion.poses.feet import DEMI
from ..agenda import Trouble
from .footwork import Footwork, Stance, StanceChange

# Seconds.
QUICKEST_SWING = 0.2
SHORTEST_DOUBLE_SUPPORT = 0.05  # From one foot's landing to the other's lift.
SHORTEST_FLIGHT = 0.16
_NATURAL_SWING = 0.39
_LONGEST_SWING = 0.75
_SHORTEST_STANCE = 0.08
_LOWERING_TIME = 0.11  # More in a swing, for each radian that a gesture has raised the leg.
_FIRST_LANDING = 0.022  # A step on the first beat lands within a frame, so that it is seen to.
_MOMENTUM_TIME = 1.0  # For so long after a step that travels, no foot moves quietly.
_QUICKEST_LEVEL_CHANGE = 0.15  # From a landing to the step's own level.
_LONGEST_LOOK_AHEAD = 0.5  # On a curve, a foot points as the body will face up to so much later.
_RECALL_TIME = 0.15  # A lift that is less long before the foot is needed can be called off.
_UNWRITTEN_STEP_TIME = 0.35

# Shares of a step's time. The first three make a quick step's times shorter than those above.
_MOST_SWING_SHARE = 0.78
_QUICKEST_SWING_SHARE = 0.7
_DOUBLE_SUPPORT_SHARE = 0.15
_LOOK_AHEAD_SHARE = 0.55

# The manner of a step.
_SUDDEN_SHORTENING = 0.25  # The share of its swing that a fully sudden step saves.
_LANDING_RISE = 0.6  # The most that a foot has risen as it lands, on its way up to a level.
_STAMP_FLEXION = 0.55  # Radians by which a knee gives under a fully strong step.
_STRIKE_PITCHES = {"heel": math.radians(-18), "sole": 0.0}
_LIGHT_STRIKE_PITCH = math.radians(22)  # A light step lands on the ball of the foot.
_FORWARD_COSINE = 0.7  # A step within about 45 degrees of the front is forward.
_SPLIT_SOARING = 0.29  # Leg lengths by which the hips rise above standing, in a full split.
_SOARING_ELEVATIONS = (math.radians(35), math.radians(75))  # Of the lower leg: none of it, and all.
_NEAR_FEET = 0.3  # Leg lengths between two feet, within which either can take the weight.


class Footfalls:
    """Lifts and lands the feet, and keeps their state at the point that the plan has reached."""

    def __init__(self, work: Footwork, earliest_lift: float) -> None:
        """A foot lifts before `earliest_lift` only if its step could not otherwise be on time."""
        self.work = work
        self.strides = work.strides
        self.earliest_lift = earliest_lift
        self.troubles: list[Trouble] = []
        self.busy_until = [LONG_AGO, LONG_AGO]  # By side, when the leg is free to start a step.
        self.leg_elevations = [0.0, 0.0]  # By side, the radians from plumb of its last gesture.
        self.split = 0.0  # The most that the lower leg has been raised, in the present flight.
        self.take_off: float | None = None  # When the present flight began, if there is one.
        self.last_moved = 1  # The side that landed last.
        self.last_travel = LONG_AGO  # When it did, if that step travelled.

    def stance(self, side: int) -> Stance:
        """Returns that foot's latest stance, which it may have left."""
        return self.work.feet[side][-1]

    def stands(self, side: int) -> bool:
        """Tells whether that foot is down, with no lift planned."""
        return self.stance(side).lift == math.inf

    def ankle(self, side: int, time: float) -> complex:
        return self.work.ankle(self.stance(side), time)

    @property
    def is_airborne(self) -> bool:
        return self.take_off is not None

    @property
    def last_landing(self) -> float:
        return max(self.stance(0).land, self.stance(1).land)

    def raise_leg(self, side: int, elevation: float) -> None:
        """Notes that a gesture takes that leg so many radians from plumb."""
        self.leg_elevations[side] = elevation
        self.split = max(self.split, min(self.leg_elevations))

    def lift(self, side: int, time: float, quietly: bool = False, is_urgent: bool = False) -> float:
        """Has a foot off the floor by this time, or as soon after as it can be. Returns when."""
        stance = self.stance(side)
        time = max(time, stance.land + _SHORTEST_STANCE)
        if not is_urgent:
            time = max(time, self.earliest_lift)
        if time < stance.lift:
            stance.lift = time
            stance.lifts_quietly = quietly and self._is_at_rest(time)
        return stance.lift

    def land(
        self, placing: Placing, step: Step, ankle: complex, offset: complex, due: float
    ) -> float:
        """Takes a foot to a new stance when it is `due`, or as soon after as it can. Returns when.

        `ankle` is its place in the room, and `offset` is from the middle, against the front.
        """
        side = placing.part.number
        travels = bool(placing.way or step.drift) or self.is_airborne
        start = step.within.start if step.within else due
        is_quiet = self._is_at_rest(start) and not travels
        landing = self._landing_time(side, step, due, is_quiet)

        old_level = Level() if self.is_airborne else self.stance(1 - side).last_level
        level = placing.level or old_level._replace(knee=0.0)
        # A piqué goes straight onto its risen leg, where a step that rises takes its time.
        is_pique = is_pulled_up(level) and step.within is not None and not self.is_airborne
        is_at_level = is_pique or step.span.end <= landing
        landing_level = level if is_at_level else level_on_the_way(old_level, level)
        strike = self._strike_pitch(placing, step, level)
        look_ahead = min(_LOOK_AHEAD_SHARE * _pace_of(step), _LONGEST_LOOK_AHEAD)

        stance = self.work.add_stance(side, landing, ankle, offset, landing_level, look_ahead)
        stance.strike = strike
        stance.lands_quietly = is_quiet
        if self.is_airborne:
            share = float(np.interp(self.split, _SOARING_ELEVATIONS, (0, 1)))
            stance.soaring = share * _SPLIT_SOARING * self.strides.length
        stance.line = step.span.line
        stance.swing_start = step.within.start if step.within else None
        self._settle(stance, level, step.span)

        self.last_moved = side
        self.last_travel = landing if travels else LONG_AGO
        self.busy_until[side] = LONG_AGO
        self.leg_elevations[side] = 0.0
        self.split = 0.0
        return landing

    def _is_at_rest(self, time: float) -> bool:
        """Tells whether the momentum of the last step is spent by then."""
        return time > self.last_travel + _MOMENTUM_TIME

    def _landing_time(self, side: int, step: Step, due: float, is_quiet: bool) -> float:
        """Lifts the foot if the dancer is not in the air already, and returns when it lands."""
        if self.take_off is None:
            earliest = self._lift_for_step(side, step, due, is_quiet)
        else:
            earliest = self.take_off + SHORTEST_FLIGHT
        landing = max(due, earliest)
        if abs(landing) < _FIRST_LANDING and self.earliest_lift > 0:
            return _FIRST_LANDING
        return landing

    def _lift_for_step(self, side: int, step: Step, due: float, is_quiet: bool) -> float:
        """Lifts the foot in time for a step. Returns the earliest time at which it can land."""
        pace = _pace_of(step)
        busy_until = self.busy_until[side]
        quickest = min(QUICKEST_SWING, _QUICKEST_SWING_SHARE * pace)
        double_support = min(SHORTEST_DOUBLE_SUPPORT, _DOUBLE_SUPPORT_SHARE * pace)
        unloaded = self.stance(1 - side).land + double_support
        wanted = max(due - _swing_time(step, is_quiet), unloaded, busy_until)
        is_urgent = due - quickest < self.earliest_lift
        lifted = self.lift(side, wanted, is_quiet, is_urgent)
        if busy_until > lifted and not step.within:
            # A leg that comes from a high gesture has farther to go.
            quickest += _LOWERING_TIME * self.leg_elevations[side]
        return max(lifted, busy_until) + quickest

    def _strike_pitch(self, placing: Placing, step: Step, level: Level) -> float | None:
        """Returns the pitch at which a foot is to land, or None to leave that to the engine."""
        weight = step.span.effort.weight
        if weight > 0:
            return _STRIKE_PITCHES["sole"]
        strike = placing.strike
        # The engine goes by the last stance to tell a step forward, and this foot has had none.
        is_first_stance = self.stance(placing.part.number).is_before_start and not self.is_airborne
        is_forward = placing.way.real > _FORWARD_COSINE * abs(placing.way)
        if not strike and is_first_stance and is_forward and not level.rise:
            strike = "heel"
        if strike in _STRIKE_PITCHES:
            return _STRIKE_PITCHES[strike]
        return _LIGHT_STRIKE_PITCH if weight < 0 else None

    def _settle(self, stance: Stance, level: Level, span: Span) -> None:
        """Takes a foot that has just landed to its step's level. A strong step gives first."""
        end = max(span.end, stance.land + _QUICKEST_LEVEL_CHANGE)
        if span.effort.weight > 0:
            bend = max(level.bend, _STAMP_FLEXION * span.effort.weight)
            halfway = (stance.land + end) / 2
            sunk = stance.level._replace(bend=bend)
            stance.changes.append(StanceChange(stance.land, halfway, sunk))
        self.work.change_stance(stance.side, level, Span(stance.land, end))

    def ensure_standing(self, side: int, time: float, anywhere: bool = False) -> bool:
        """Has that foot bear weight from about this time. Tells whether that takes a step.

        A foot that has hardly left stays down, if it is near the other or may be `anywhere`.
        """
        stance = self.stance(side)
        apart = abs(stance.last_ball - self.stance(1 - side).last_ball)
        is_well_placed = anywhere or apart < _NEAR_FEET * self.strides.length
        has_left = stance.lift <= max(time - _RECALL_TIME, self.busy_until[side])
        if self.stands(side) or (is_well_placed and not has_left):
            stance.lift = math.inf
            return False
        self._step_unwritten(side, max(time, self.busy_until[side]))
        return True

    def ensure_supporting(self, side: int, time: float, span: Span) -> None:
        """Has that foot bear weight for the other leg's movement, and warns if it takes a step."""
        if self.ensure_standing(side, time):
            message = f"the {FOOT[side]} is put down, since the other must be free"
            self.troubles.append(Trouble(span, message))

    def _step_unwritten(self, side: int, time: float) -> None:
        """Puts a foot down beside the other."""
        placing = Placing(FOOT[side], level=None)
        step = Step(Span(time, time + _UNWRITTEN_STEP_TIME), (placing,))
        offset = self.strides.standing_offset(placing, time)
        landing = time + QUICKEST_SWING
        ankle = self.ankle(1 - side, landing) + 2 * offset * self.strides.facing(landing)
        self.land(placing, step, ankle, offset, time)
        self.stance(1 - side).offset = -offset


def is_pulled_up(level: Level) -> bool:
    """Tells whether a leg stands straight, on demi-pointe or on pointe."""
    return level.rise >= DEMI and level.bend == 0


def _pace_of(step: Step) -> float:
    """Returns the seconds that set a step's pace: those for its swing if written, or its own."""
    return (step.within or step.span).lasting


def _swing_time(step: Step, is_quiet: bool) -> float:
    """Returns the seconds that a step's foot is in the air for, if nothing hurries it."""
    pace = _pace_of(step)
    if is_quiet and step.within:
        return pace
    return swing_time(pace) * (1 - _SUDDEN_SHORTENING * step.span.effort.time)


def swing_time(pace: float) -> float:
    """Returns the seconds in the air of a foot that travels, in a step of so many seconds."""
    natural = min(_NATURAL_SWING, _MOST_SWING_SHARE * pace)
    return min(max(0.5 * pace, natural), _LONGEST_SWING)


def pace_for(swing: float) -> float:
    """Returns the seconds of the quickest step whose foot is in the air for so long."""
    return swing / _MOST_SWING_SHARE if swing <= _NATURAL_SWING + 1e-6 else 2 * swing


def level_on_the_way(old: Level, new: Level) -> Level:
    """Returns the level at which a foot lands, in a step that goes on to the new one."""
    rise = min(new.rise, _LANDING_RISE) if old.rise < 1 else new.rise
    return new._replace(rise=rise, bend=(new.bend + old.bend) / 2)
