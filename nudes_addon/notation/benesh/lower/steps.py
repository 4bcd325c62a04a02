"""Lowers the legs' signs into supports: which foot moves to make each position, and when.

A step lands on its frame, unless there is more to do by then. A jump lands just before its frame.
Throughout, `foot` is 0 for the left and 1 for the right, so the other one is `1 - foot`.
"""

import cmath
import math

import numpy as np

from ....choreography.model import Choreography
from ....choreography.parts import FOOT
from ....choreography.spans import Span
from ....choreography.supports import Elevation, Flight, Level, Placing, Step
from ....engine.plan.footsteps.footfalls import is_pulled_up
from ....geometry.arrays import Floats
from ....motion.poses.dancer import Dancer
from ...text.words import Reporter
from ..model import FREE, MOVE, TRUNK, Frame, Move, Position
from ..read.travel import stride_place
from .arms import ARMS
from .jump_times import FLOATING, JumpTimes
from .keys import LegKeys
from .leg_goals import LegGoals
from .legs import LEGS
from .phrasing import FACING, Phrasing
from .pirouettes import LEAST_PIROUETTE, Pirouette, pirouette_in
from .turns import pivot_to, travel_to, turns_to

_FEET = (0, 1)

# These are shares of the time from one frame to the next.
_EARLY_LANDING = 0.45  # A step lands here, if the other foot has a sign to reach by the frame.
_LANDING_TO_TURN = 0.35  # It lands here, if there is a pirouette to make on it.
_WEIGHT_CHANGE = 0.5  # A free foot is down by here, if it takes over the weight with no step.

_BRUSH_SHARE = 0.55  # Of the time from a leap's take-off to its shape in the air.

# The range of the feet's height in the air, in lengths of the leg.
_LOWEST_ELEVATION, _HIGHEST_ELEVATION = 0.01, 0.3

_PUSHING_RISE = 0.7  # Of the foot that pushes the dancer onto demi-pointe or pointe.
_SAME_PLACE = 0.5  # Millimetres. A foot that is this near its place does not step.


class FootworkLowering:
    """Walks through a stave's frames, and adds what the legs do to a Choreography.

    Attributes:
        supports: For each frame, whether each foot bears weight.
        ankles: For each frame, each foot's place from the middle of the stance.
        levels: The level that each leg was last given.
        is_mid_stride: Whether the feet are apart as a step left them, whatever their signs say.
        leading: While they are, the foot that took that step.
        stance_shift: How far the middle of the stance has moved in the room, in millimetres, by
            changes of position since the dancer last travelled.
        settled_key: The last frame at which the weight changed feet. No legato movement of the
            legs starts before it.
        take_off: The beat at which the present flight began.
        earliest_lift: The first beat, on the way to the present frame, at which a foot that was
            bearing weight is free for a gesture.
    """

    def __init__(
        self,
        dance: Choreography,
        dancer: Dancer,
        legs: list[LegKeys],
        turnout: Floats,
        phrasing: Phrasing,
        reporter: Reporter,
    ) -> None:
        """`turnout` is each frame's, in radians."""
        self.dance = dance
        self.dancer = dancer
        self.legs = legs
        self.phrasing = phrasing
        self.frames = phrasing.frames
        self.beats = phrasing.beats
        self.facings = phrasing.facings
        self.supports: list[list[bool]] = np.transpose([leg.bears_weight for leg in legs]).tolist()
        self.ankles: list[list[complex]] = np.transpose([leg.ankles for leg in legs]).tolist()
        self.leg_goals = [
            LegGoals(dance, dancer, foot, legs[foot], turnout, phrasing, reporter) for foot in _FEET
        ]
        self.jump_times = JumpTimes(phrasing, dance.tempo, legs)

        self.levels = [Level(), Level()]
        self.is_mid_stride = False
        self.leading: int | None = None
        self.stance_shift = 0j
        self.settled_key = 0
        self.take_off = 0.0
        self.earliest_lift = 0.0

    def lower(self) -> None:
        """Adds the steps, flights, turns and leg gestures of the whole stave."""
        self._start()
        for key in range(1, len(self.frames)):
            self._lower_frame(key)
        for goals in self.leg_goals:
            goals.end_floor_touch(math.inf)
        if not (any(self.supports[-1]) or self.frames[-1].is_on_floor):
            last_flight = Span(self.take_off, self.beats[-1] + FLOATING)
            self.dance.flights.append(Flight(last_flight, is_unlimited=True))

    def _start(self) -> None:
        self.dance.front = self.facings[0]
        self._add_turnout(0)
        if any(self.supports[0]):
            span = Span.at_start(self.frames[0].line)
            self.dance.steps.append(Step(span, self._take_stance(0)))
        elif not self.frames[0].is_on_floor:
            self.dance.is_under_way = True
            self.take_off = self.earliest_lift = -FLOATING
            self._add_elevation(0)
        self._add_gestures(0)

    def _lower_frame(self, key: int) -> None:
        move = self.frames[key].move
        before = self.supports[key - 1]
        after = self.supports[key]
        was_mid_stride = self.is_mid_stride
        self.is_mid_stride = self._ends_mid_stride(key)
        self.earliest_lift = -math.inf

        self._add_turnout(key)
        is_lying = self.frames[key].is_on_floor if any(before) else self.frames[key - 1].is_on_floor
        if is_lying and not (move or (any(before) and any(after))):
            # Both legs can be up without a jump, for one who sits or lies.
            self._add_turns(key, self._legato_span(FACING, key))
        elif not any(after):
            self._fly(key)
        elif not any(before) or (move and move.kind == "jump"):
            self._land(key)
        elif move and (swing := self.phrasing.written(MOVE, key)):
            self._step_on_time(key, move, swing._replace(line=move.line))
        elif move:
            self._step(key, move)
        else:
            self._time_pirouette(key, self._legato_span(FACING, key))
            self._add_turns(key, self._legato_span(FACING, key))
            self._change_position(key, was_mid_stride)
        self._free_feet(key)
        self._add_gestures(key)

        if move or before != after:
            self.settled_key = key
        if not self.is_mid_stride:
            self.leading = None

    def _ends_mid_stride(self, key: int) -> bool:
        """Whether a frame has the feet as its own step leaves them, or as an earlier step did."""
        frame = self.frames[key]
        feet = _supporting_signs(frame.position)
        if frame.closing:
            return False
        if frame.move is None:
            return self.is_mid_stride and feet == _supporting_signs(self.frames[key - 1].position)
        if not frame.move.side:  # It is a jump.
            return False
        return feet == [stride_place(frame.move, side, 0)[:2] for side in "lr"]

    def _legato_span(self, name: str, key: int) -> Span:
        return self.phrasing.span(name, key, self.settled_key)

    def _add_turnout(self, key: int) -> None:
        is_in_position = all(self.supports[key]) and not self.is_mid_stride
        for goals in self.leg_goals:
            goals.add_turnout(key, is_in_position)

    def _add_gestures(self, key: int) -> None:
        for goals in self.leg_goals:
            goals.add_gesture(key, self.settled_key, self.earliest_lift)

    def _add_turns(self, key: int, pivot_span: Span) -> None:
        self.dance.turns += turns_to(self.phrasing, key, pivot_span)

    def _time_pirouette(self, key: int, span: Span) -> Pirouette | None:
        """Retimes the turn and the legs, if a frame's turn in that span is a pirouette."""
        before = self.supports[key - 1]
        after = self.supports[key]
        is_alike = not any(goals.is_new[key] for goals in self.leg_goals)
        if is_alike or self.frames[key].lasting or (all(before) and all(after)):
            return None
        foot = before.index(True) if all(after) else after.index(True)
        leg = self.legs[foot]
        straightens = leg.angles.bend[key] < leg.angles.bend[key - 1]
        goes_up = bool(straightens or leg.rise[key] > leg.rise[key - 1])
        rises = not all(after) and (before != after or goes_up)
        angle = pivot_to(self.phrasing, key)
        is_stepped = self.frames[key].move is not None
        pirouette = pirouette_in(span, self.dance.tempo, angle, rises, is_stepped)
        if pirouette:
            self.phrasing.retime(FACING, key, pirouette.turn)
            for name in LEGS:
                self.phrasing.retime(name, key, pirouette.legs)
            for name in (*ARMS, *TRUNK):
                self.phrasing.retime(name, key, pirouette.arms)
        return pirouette

    def _take_level(self, foot: int, key: int) -> Level:
        """Returns a leg's level in a frame, and notes it as the last one that the leg was given."""
        leg = self.legs[foot]
        bend = float(leg.angles.bend[key])
        knee_yaw = FOOT[foot].side * leg.angles.swivel[key]
        knee_from_foot = float(knee_yaw - leg.yaw[key]) if bend > 0 else 0.0
        self.levels[foot] = Level(float(leg.rise[key]), bend, knee_from_foot)
        return self.levels[foot]

    def _take_stance(self, key: int, travel: complex = 0j) -> tuple[Placing, ...]:
        """Returns exact placings for a frame's supporting feet, and notes both levels."""
        placings = []
        for foot in _FEET:
            level = self._take_level(foot, key)
            if self.supports[key][foot]:
                placings.append(Placing(FOOT[foot], travel, level, ankle=self.ankles[key][foot]))
        return tuple(placings)

    def _fly(self, key: int) -> None:
        """Goes to a position that has both feet off the floor."""
        span = self.phrasing.interval(key)
        if any(self.supports[key - 1]):
            span = self.jump_times.rise_to(key)
            self.take_off = self.earliest_lift = span.start
        self._add_turns(key, span)
        self._add_elevation(key)

    def _add_elevation(self, key: int) -> None:
        """Has the flight pass through the height at which the lower foot is written."""
        written = min(float(leg.height[key]) for leg in self.legs)
        height = max(written, _LOWEST_ELEVATION * self.dancer.leg_length)
        height = min(height, _HIGHEST_ELEVATION * self.dancer.leg_length)
        beat = self.beats[key]
        self.dance.elevations.append(Elevation(Span(beat, beat, self.frames[key].line), height))

    def _land(self, key: int) -> None:
        """Lands in a frame's position, from a jump or from a position in the air."""
        if any(self.supports[key - 1]):
            in_air = self.jump_times.between_frames(key)
            self.take_off = self.earliest_lift = in_air.start
        else:
            in_air = self.jump_times.fall_to(key)
        written = self.phrasing.written(MOVE, key)
        if written:
            in_air = written
            self.take_off = self.earliest_lift = in_air.start
        if self.frames[key].move:
            # A written jump follows a true parabola, whatever heights the frames in it have.
            elevations = self.dance.elevations
            self.dance.elevations = [each for each in elevations if each.span.end < self.take_off]
        self._add_turns(key, in_air)
        self.dance.flights.append(Flight(in_air._replace(start=self.take_off), is_unlimited=True))

        placings = self._take_stance(key, travel_to(self.phrasing, key, has_pivoted=True))
        landing = Span(in_air.end, self.beats[key], in_air.line)
        self.dance.steps.append(Step(landing, placings, within=in_air))
        self.stance_shift = 0j

    def _step_on_time(self, key: int, move: Move, swing: Span) -> None:
        """Takes a step that says how long it takes. It lands on its frame, and does no more."""
        foot = 1 if move.side == "r" else 0
        self._add_turns(key, swing)
        travel = travel_to(self.phrasing, key, has_pivoted=True)
        placing = Placing(FOOT[foot], travel, self._take_level(foot, key))
        self._put_down(placing, swing, slides=move.kind == "slide")
        self.leading = foot
        self.stance_shift = 0j
        if self.supports[key][1 - foot]:
            self._change_level(1 - foot, key)

    def _free_feet(self, key: int) -> None:
        """Takes the weight off a foot that this frame sets free."""
        move = self.frames[key].move
        for foot, name in enumerate(LEGS):
            is_free = self.frames[key].position.limbs[name].lift == FREE
            has_jumped = move is not None and move.kind == "jump"
            if is_free and self.supports[key - 1][foot] and not has_jumped:
                lift = self.phrasing.interval(key, 1)
                if self.supports[key][1 - foot]:
                    self.dance.steps.append(Step(lift, (Placing(FOOT[1 - foot], level=None),)))

    def _step(self, key: int, move: Move) -> None:
        """Takes a written step or slide, and then brings the other foot to its sign."""
        foot = 1 if move.side == "r" else 0
        leaps = self._leaps_from_step(key, foot)
        touch_down = 1.0 if self.is_mid_stride else _EARLY_LANDING
        if not self.is_mid_stride and abs(pivot_to(self.phrasing, key)) >= LEAST_PIROUETTE:
            touch_down = _LANDING_TO_TURN
        if leaps:
            touch_down = self.jump_times.step_before_leap(key)
        swing = self.phrasing.interval(key, 0, touch_down)._replace(line=move.line)
        landed = Span(swing.end, self.beats[key], move.line)
        # A step that lands on its frame leaves no time after it, so any pivot goes with the swing.
        turning = swing if self.is_mid_stride else landed
        if not all(self.supports[key]) and (pirouette := self._time_pirouette(key, landed)):
            turning = pirouette.turn
            landed = pirouette.legs
        self._add_turns(key, turning)

        travel = travel_to(self.phrasing, key, has_pivoted=self.is_mid_stride)
        placing = Placing(FOOT[foot], travel, self._take_level(foot, key))
        slides = move.kind == "slide"
        step = Step(landed, (placing,), keeps_other=not leaps, slides=slides, within=swing)
        self.dance.steps.append(step)
        self.leading = foot
        self.stance_shift = 0j
        self.earliest_lift = landed.start

        if leaps:
            self._brush(1 - foot, key + 1, swing.end)
        elif self.is_mid_stride:
            self._change_level(1 - foot, key)
        else:
            self._push_for_pique(foot, swing)
            if all(self.supports[key]):
                self._place_by_other(1 - foot, key, landed)

    def _leaps_from_step(self, key: int, foot: int) -> bool:
        """Whether the next frame springs from the foot of this one's step, as the other leads.

        It does if it has a shape in the air, or lands on the other foot alone.
        """
        if not self.is_mid_stride or key + 1 == len(self.frames):
            return False
        after = self.supports[key + 1]
        move = self.frames[key + 1].move
        is_jump = move is not None and move.kind == "jump"
        return not any(after) or (is_jump and not after[foot])

    def _brush(self, foot: int, key: int, start: float) -> None:
        """Throws a leap's leading leg to a frame's shape in the air, if it has one.

        The leg is up before the top of the leap, and so helps to lift it.
        """
        if not any(self.supports[key]):
            rising = self.jump_times.rise_to(key)
            end = rising.start + _BRUSH_SHARE * rising.lasting
            self.phrasing.retime(LEGS[foot], key, Span(start, end))

    def _push_for_pique(self, foot: int, swing: Span) -> None:
        """Has the other leg push up during a step onto a straight leg, if it is lower."""
        other = self.levels[1 - foot]
        rises = is_pulled_up(self.levels[foot]) and not is_pulled_up(other)
        stretches = self.levels[foot].bend == 0 < other.bend
        if rises or stretches:
            self.levels[1 - foot] = Level(max(other.rise, _PUSHING_RISE * rises))
            placing = Placing(FOOT[1 - foot], level=self.levels[1 - foot])
            self.dance.steps.append(Step(swing, (placing,), keeps_other=True))

    def _change_position(self, key: int, was_mid_stride: bool) -> None:
        """Goes to a frame that has no step written. At most one foot moves, and the other stays."""
        before = self.supports[key - 1]
        after = self.supports[key]
        frame = self.frames[key]
        has_turned = self.facings[key] != self.facings[key - 1] and not frame.manner
        moved_foot = None
        if frame.closing:
            moved_foot = self._close_as_written(frame.closing, key)
        elif self.is_mid_stride:
            if has_turned:
                self._pivot_on_both(key)
        elif not has_turned and _stays_in_fifth(*self.frames[key - 1 : key + 1]):
            self._rise_in_fifth(key)
        elif not was_mid_stride and self._moves_both_feet(key, has_turned):
            span = self._legato_span(FACING, key)
            self.dance.steps.append(Step(span, self._take_stance(key), slides=True))
        elif all(before) and all(after):
            moved_foot = self._step_between_positions(key, was_mid_stride, has_turned)
        elif all(after):
            moved_foot = before.index(False)
            self._place_by_other(moved_foot, key, self._legato_span(LEGS[moved_foot], key))
        elif not before[after.index(True)]:
            self._change_support(after.index(True), key)

        for foot in (e for e in _FEET if before[e] and after[e] and e != moved_foot):
            self._change_level(foot, key)

    def _close_as_written(self, closing: str, key: int) -> int | None:
        """Follows a `close` line. Returns the foot that moves, unless both slide."""
        if closing == "lr":
            span = self._legato_span(LEGS[0], key)
            self.dance.steps.append(Step(span, self._take_stance(key), slides=True))
            return None
        foot = "lr".index(closing)
        self._place_by_other(foot, key, self._legato_span(LEGS[foot], key))
        return foot

    def _step_between_positions(
        self, key: int, was_mid_stride: bool, has_turned: bool
    ) -> int | None:
        """Goes from one position on both feet to another. Returns the foot that steps, if any."""
        foot = self._choose_moving_foot(key, was_mid_stride)
        if foot is not None:
            self._place_by_other(
                foot, key, self._legato_span(FACING if has_turned else LEGS[foot], key)
            )
            self.settled_key = key
        return foot

    def _moves_both_feet(self, key: int, has_turned: bool) -> bool:
        """Whether both feet slide at once: in a turn on their balls, or in an échappé to a rise."""
        if not all(self.supports[key - 1] + self.supports[key]):
            return False
        rows = (key - 1, key)
        is_risen = [all(leg.rise[row] >= 1 for leg in self.legs) for row in rows]
        if has_turned:
            return all(is_risen)
        is_closed = [bool(self.frames[row].position.limbs[LEGS[0]].closed) for row in rows]
        is_bent = [all(leg.angles.bend[row] > 0 for leg in self.legs) for row in rows]
        is_open = [not closed for closed in is_closed]
        return is_closed[0] != is_closed[1] and is_bent == is_closed and is_risen == is_open

    def _rise_in_fifth(self, key: int) -> None:
        """Slides both feet together as they rise, or apart as they are lowered."""
        if self.ankles[key] != self.ankles[key - 1]:
            span = self._legato_span(LEGS[0], key)
            self.dance.steps.append(Step(span, self._take_stance(key), slides=True))

    def _pivot_on_both(self, key: int) -> None:
        span = self._legato_span(FACING, key)
        feet = tuple(Placing(part, level=None) for part in FOOT)
        self.dance.steps.append(Step(span, feet, is_pivot=True, within=span))

    def _change_support(self, foot: int, key: int) -> None:
        """Moves the weight from the other foot alone to this one alone, by way of both."""
        swing = self.phrasing.interval(key, 0, _WEIGHT_CHANGE)
        self._put_down(Placing(FOOT[foot], level=self._take_level(foot, key)), swing)
        self.earliest_lift = swing.end

    def _choose_moving_foot(self, key: int, was_mid_stride: bool) -> int | None:
        """Returns the foot that steps between two positions on both feet, or None if neither must.

        It also notes where that leaves the middle of the stance.
        """
        old_front = cmath.rect(1, self.facings[key if self.frames[key].manner else key - 1])
        new_front = cmath.rect(1, self.facings[key])
        old = self.ankles[key - 1]
        new = self.ankles[key]
        # For each foot, this is where the middle of the stance would be if that foot stayed.
        shifts = [
            self.stance_shift + old[foot] * old_front - new[foot] * new_front for foot in _FEET
        ]
        if not was_mid_stride and abs(shifts[0] - shifts[1]) < _SAME_PLACE:
            return None
        inside_of_turn = 1 if self.facings[key] > self.facings[key - 1] else 0

        def reasons_to_move(foot: int) -> tuple[bool, bool, float, bool]:
            """They are in order of importance, so each only breaks a tie in those before it."""
            is_trailing = foot != self.leading
            has_new_sign = abs(new[foot] - old[foot]) > _SAME_PLACE
            drift_if_it_stays = round(abs(shifts[foot]), 3)
            is_outside_of_turn = foot != inside_of_turn
            return is_trailing, has_new_sign, drift_if_it_stays, is_outside_of_turn

        staying = min(_FEET, key=reasons_to_move)
        self.stance_shift = 0j if was_mid_stride else shifts[staying]
        return 1 - staying

    def _place_by_other(self, foot: int, key: int, swing: Span) -> None:
        """Puts a foot at its written place from the other foot, which stays."""
        ankles = self.ankles[key]
        level = self._take_level(foot, key)
        placing = Placing(FOOT[foot], level=level, ankle=ankles[foot], twin=ankles[1 - foot])
        self._put_down(placing, swing)

    def _put_down(self, placing: Placing, swing: Span, slides: bool = False) -> None:
        """Adds a step that lands at the end of its swing, and is at its level at once."""
        landing = swing._replace(start=swing.end)
        self.dance.steps.append(
            Step(landing, (placing,), keeps_other=True, slides=slides, within=swing)
        )

    def _change_level(self, foot: int, key: int) -> None:
        """Has a planted leg rise or bend as a frame asks, if that is a change."""
        old_level = self.levels[foot]
        level = self._take_level(foot, key)
        if level != old_level:
            span = self._legato_span(LEGS[foot], key)
            placing = Placing(FOOT[foot], level=level)
            self.dance.steps.append(Step(span, (placing,), keeps_other=True))


def _stays_in_fifth(before: Frame, after: Frame) -> bool:
    """Whether both frames stand in fifth position, with the same foot in front and turnout."""
    legs = [frame.position.limbs[name] for frame in (before, after) for name in LEGS]
    signs = {leg.closed and (leg.closed.kind, leg.closed.side) for leg in legs}
    stands = all(before.position.bearing() + after.position.bearing())
    is_same_fifth = signs in ({("fifth", "l")}, {("fifth", "r")})
    return stands and is_same_fifth and before.position.turnout == after.position.turnout


def _supporting_signs(position: Position) -> list[tuple[float, ...] | None]:
    """Returns the depth and the x of each foot's sign, or None for a foot that bears no weight."""
    signs: list[tuple[float, ...] | None] = []
    for name, bears_weight in zip(LEGS, position.bearing(), strict=True):
        place = position.limbs[name].end
        signs.append((place.depth, place.x) if place and bears_weight else None)
    return signs
