"""Steps onto one foot or both, landings from a jump, and the feet's part in a turn."""

import cmath
import math

from ....choreography.parts import FOOT
from ....choreography.spans import LONG_AGO, Span
from ....choreography.supports import Level, Placing, Step
from .footfalls import QUICKEST_SWING, SHORTEST_DOUBLE_SUPPORT, Footfalls
from .footwork import StanceChange
from .middle_path import MiddlePath
from .strides import JUMP_SCALE, LEAP_SCALE
from .swivel import swivel_paths

# Seconds.
_SETTING_OFF_TIME = 0.4  # So long before a step lands, the middle starts to move.
_LONGEST_ARRIVAL = 0.4  # So long after it at most, the middle is there.
_SAME_MOMENT = 0.03  # A turn that starts so soon after a landing belongs to that step.

# Shares of the span of a step onto one foot.
AIMING_SHARE = 0.3  # The step goes by the way that the dancer faces then.
_ARRIVAL_SHARE = 0.6  # The middle is over the new foot.
LEAVING_SHARE = 0.62  # The other foot lifts.
_TURNING_LEAVING_SHARE = 0.1  # In a turn it lifts sooner, or the legs would wind round each other.

# Shares of the span of a step onto both feet, at which they land.
_FIRST_FOOT_SHARE = 0.45  # If it must lift first. One that is free already lands at once.
_SECOND_FOOT_SHARE = 0.85

_SAME_PLACE = 0.05  # Leg lengths. A foot that is so near its new place does not step.
_LONGEST_LED_STEP = 0.85  # Leg lengths between the ankles.
_LEAST_SIDEWAYS = 1  # Units of length to one side, from which that side's foot leads.

# Radians.
_TURNING_STEP = 0.9  # A step in which the dancer turns farther counts as a turn.
# In a turn on both feet, the outer foot steps round if any of these is passed.
_MOST_TURN_ON_BOTH = 2
_MOST_TURN_ON_CLOSED_FEET = 0.3  # Feet that are close together have no room to turn on their balls.
_MOST_WINDING = 1.1  # Between the line of the ankles and the line that their position calls for.


class Stepper:
    """Decides where the feet go in each step, and leaves the timing to the `Footfalls`."""

    def __init__(self, feet: Footfalls, middle: MiddlePath) -> None:
        self.feet = feet
        self.middle = middle
        self.work = feet.work
        self.strides = feet.strides

    def stand(self, step: Step) -> None:
        """Gives both feet their first stance, from the step of the starting position.

        A foot that the step does not name is given one that it left long ago.
        """
        if len(step.placings) > 1:
            placings = step.placings
            offsets, _ = self.strides.both_offsets(step)
        else:
            placings = tuple(step.placings[0]._replace(part=foot) for foot in FOOT)
            offsets = [self.strides.standing_offset(placing, 0) for placing in placings]
        facing = self.strides.facing(0)
        for side, (placing, offset) in enumerate(zip(placings, offsets, strict=True)):
            ankle = self.middle.place + offset * facing
            stance = self.work.add_stance(side, LONG_AGO, ankle, offset, placing.level or Level())
            stance.lift = math.inf if placing in step.placings else LONG_AGO
        start = self.middle.place
        if not self.strides.lead:
            start += self._put_weight_over(start, step)
        self.middle.move_to(start, LONG_AGO)

    def _put_weight_over(self, place: complex, step: Step) -> complex:
        """Shifts both first stances, for the weight to be over that place. Returns the shift."""
        stances = [self.feet.stance(placing.part.number) for placing in step.placings]
        pressures = [self.work.centre_of_pressure(stance, 0) for stance in stances]
        shift = place - sum(pressures) / len(pressures)
        for side in (0, 1):
            self.feet.stance(side).ball += shift
        return shift

    def step(self, step: Step) -> None:
        """Takes a step onto the feet. If the dancer is in the air, it ends the flight."""
        if step.is_pivot and self._is_pivot_needless(step):
            return
        self.middle.wait_until(step.span.start - _SETTING_OFF_TIME)
        if len(step.placings) == 1:
            self._onto_one(step)
        elif step.is_pivot:
            self._pivot_on_both(step)
        elif step.slides and self.feet.stands(0) and self.feet.stands(1):
            self._slide_both(step)
        else:
            self._onto_both(step)
        self.feet.take_off = None

    def _is_pivot_needless(self, pivot: Step) -> bool:
        """A turn in the air or beside a step leaves the supports to those."""
        has_just_landed = self.feet.last_landing > pivot.span.start - _SAME_MOMENT
        is_beside_step = pivot.within is None and has_just_landed
        return self.feet.is_airborne or is_beside_step

    def _onto_one(self, step: Step) -> None:
        """The foot only changes its level, or slides, or swings. Then the other one lifts."""
        feet = self.feet
        span = step.span
        (placing,) = step.placings
        side = placing.part.number
        other = 1 - side
        has_new_place = placing.way or step.drift or placing.pin or placing.ankle is not None
        landing = span.start
        if feet.stands(side) and not (has_new_place or step.within):
            self.work.change_stance(side, placing.level, span)
        elif feet.stands(side) and step.slides and step.within:
            self._slide(step, step.within)
        else:
            if not feet.is_airborne:
                feet.ensure_supporting(other, span.start - QUICKEST_SWING, span)
            ankle, offset = self._advance_one(step)
            landing = feet.land(placing, step, ankle, offset, span.start)
        if feet.stands(other) and not step.keeps_other:
            self._lift_trailing_foot(other, step, landing)

    def _slide(self, step: Step, span: Span) -> None:
        """Takes the step's foot to its place along the floor, during that span."""
        (placing,) = step.placings
        side = placing.part.number
        stance = self.feet.stance(side)
        ankle, stance.offset = self._advance_one(step)
        ball = stance.last_ball + ankle - self.feet.ankle(side, step.span.start)
        self.work.change_stance(side, placing.level, span, ball)
        self.feet.last_travel = step.span.start

    def _lift_trailing_foot(self, side: int, step: Step, landing: float) -> None:
        """Plans the lift of the foot that a step leaves, whose own foot lands at `landing`."""
        span = step.span
        turn = self.strides.turn_between(span.start, span.end)
        is_turning = step.is_pivot or abs(turn) > _TURNING_STEP
        share = _TURNING_LEAVING_SHARE if is_turning else LEAVING_SHARE
        wanted = span.start + share * span.lasting
        unloaded = landing + SHORTEST_DOUBLE_SUPPORT
        self.feet.lift(side, max(wanted, unloaded, self.feet.busy_until[side]))

    def _advance_one(self, step: Step) -> tuple[complex, complex]:
        """Moves the middle on for a step onto one foot. Returns that foot's ankle and offset."""
        strides = self.strides
        span = step.span
        (placing,) = step.placings
        other = 1 - placing.part.number
        is_airborne = self.feet.is_airborne
        way = placing.way or step.drift
        aiming_time = span.start + AIMING_SHARE * span.lasting
        facing = strides.facing(aiming_time)
        other_ankle = self.feet.ankle(other, aiming_time)
        # A foot that neither travels nor lands from a jump closes to the other, which stays.
        closes = not (way or is_airborne)
        if placing.twin is not None:
            self.feet.stance(other).offset = placing.twin
        elif closes and not placing.pin:
            self.feet.stance(other).offset = strides.standing_offset(Placing(FOOT[other]), span.end)
        self._move_middle_for_one(step, way, aiming_time)

        if way and placing.ankle is None:
            offset = strides.walking_offset(placing.part.side)
        else:
            offset = strides.standing_offset(placing, span.end)
        ankle = self.middle.place + offset * facing
        if closes and placing.pin:
            ankle = other_ankle + 2 * offset * facing
        elif not is_airborne and (way or strides.lead):
            gap = strides.clear_gap((ankle - other_ankle) / facing, placing)
            if strides.lead:
                # A partner's needs do not stretch a step past what the legs can do.
                longest = max(_LONGEST_LED_STEP * strides.length, abs(strides.travel(way)))
                gap *= min(longest / (abs(gap) + 1e-9), 1)
            ankle = other_ankle + gap * facing
        return ankle, (ankle - self.middle.place) / facing

    def _move_middle_for_one(self, step: Step, way: complex, aiming_time: float) -> None:
        """Moves the middle that way, from the standing foot or from where a jump took off."""
        (placing,) = step.placings
        travel = self.strides.travel(way)
        if self.feet.is_airborne:
            start = self.middle.place
            if placing.ankle is None:
                travel *= LEAP_SCALE
        else:
            start = self.middle.from_foot(1 - placing.part.number, aiming_time)
        travel = self.middle.nudged(step, travel * self.strides.facing(aiming_time))
        # The weight follows the foot, even in a step that is over as it lands.
        pace = step.span.lasting or (step.within or step.span).lasting
        arrival = step.span.start + min(_ARRIVAL_SHARE * pace, _LONGEST_ARRIVAL)
        self.middle.steer_to(start + travel, arrival)

    def _onto_both(self, step: Step) -> None:
        """The feet land together from a jump. Otherwise each that must move does so in turn."""
        feet = self.feet
        span = step.span
        offsets, travel = self.strides.both_offsets(step)
        first, second = self._order_of_feet(step, travel)
        self._move_middle_for_both(step, travel, second, offsets[second])
        facing = self.strides.facing(span.start)
        for side in (first, second):
            placing = step.placings[side]
            ankle = self.middle.place + offsets[side] * facing
            if self._stands_at(side, ankle, span.start):
                feet.stance(side).offset = offsets[side]
                self.work.change_stance(side, placing.level, span)
            else:
                due = span.start + self._landing_share(side, side == first) * span.lasting
                feet.land(placing, step, ankle, offsets[side], due)

    def _slide_both(self, step: Step) -> None:
        """Both feet slide to their places about the middle, and go round with any turn."""
        offsets, _ = self.strides.both_offsets(step)
        stances = [self.feet.stance(side) for side in (0, 1)]
        paths = swivel_paths(self.work, stances, offsets, step.span)
        for stance, placing, offset, path in zip(
            stances, step.placings, offsets, paths, strict=True
        ):
            level = placing.level or stance.last_level
            stance.offset = offset
            stance.changes += [
                StanceChange(*when, level, ball, is_quiet=True) for when, ball in path
            ]

    def _order_of_feet(self, step: Step, travel: complex) -> list[int]:
        """Returns the sides in the order in which they move, in a step onto both.

        A free foot goes first, and else one with a way of its own. Failing that, it is the one on
        the side that the step goes to, or the one that moved last.
        """
        leader = self.feet.last_moved
        if abs(travel.imag) > _LEAST_SIDEWAYS:
            leader = 1 if travel.imag > 0 else 0

        def reluctance(side: int) -> tuple[bool, bool, bool]:
            return self.feet.stands(side), step.placings[side].way == 0, side != leader

        return sorted((0, 1), key=reluctance)

    def _move_middle_for_both(
        self, step: Step, travel: complex, second: int, second_offset: complex
    ) -> None:
        """Moves the middle on, from the foot that moves `second` or from where a jump took off."""
        span = step.span
        facing = self.strides.facing(span.start)
        if self.feet.is_airborne:
            if step.placings[0].ankle is None:
                travel *= JUMP_SCALE
            in_room = self.middle.nudged(step, travel * facing)
            self.middle.steer_to(self.middle.place + in_room, span.start)
            return
        self.feet.ensure_supporting(second, span.start - QUICKEST_SWING, span)
        start = self.feet.ankle(second, span.start) - second_offset * facing
        if travel:
            self.middle.steer_to(start + travel * facing, span.end)
        else:
            self.middle.move_to(start, span.end)

    def _stands_at(self, side: int, ankle: complex, time: float) -> bool:
        if not self.feet.stands(side):
            return False
        return abs(ankle - self.feet.ankle(side, time)) < _SAME_PLACE * self.strides.length

    def _landing_share(self, side: int, is_first: bool) -> float:
        """Returns how far into a step onto both feet that one lands."""
        if self.feet.is_airborne:
            return 0.0
        if not is_first:
            return _SECOND_FOOT_SHARE
        return _FIRST_FOOT_SHARE if self.feet.stands(side) else 0.0

    def _pivot_on_both(self, pivot: Step) -> None:
        """Each foot turns on its ball, unless the legs would wind. Then the outer steps round."""
        feet = self.feet
        span = pivot.span
        if not (feet.stands(0) and feet.stands(1)):
            return
        turn = self.strides.turn_between(span.start, span.end)
        inner = 1 if turn > 0 else 0
        outer = 1 - inner
        outer_offset = feet.stance(outer).offset
        inner_ankle = feet.ankle(inner, span.end)
        # These go from the inner ankle to the outer one, in the room, when the turn is over.
        wanted_gap = (outer_offset - feet.stance(inner).offset) * self.strides.facing(span.end)
        unstepped_gap = feet.ankle(outer, span.end) - inner_ankle
        winding = abs(cmath.phase(unstepped_gap * wanted_gap.conjugate()))
        is_closed = abs(wanted_gap) < self.strides.dancer.hip_width
        most_turn = _MOST_TURN_ON_CLOSED_FEET if is_closed else _MOST_TURN_ON_BOTH
        if winding > _MOST_WINDING or abs(turn) > most_turn:
            feet.lift(outer, span.start + SHORTEST_DOUBLE_SUPPORT, quietly=True)
            placing = Placing(FOOT[outer], level=None)
            step_round = pivot._replace(within=span)
            feet.land(placing, step_round, inner_ankle + wanted_gap, outer_offset, span.end)
            self.middle.move_to(self.middle.from_standing_feet(span.end), span.end)
