"""Lowers the legs' signs: which foot moves to make each position, and when in its span.

A step lands on its frame, unless there is more to do by then. A jump lands just before.
"""

import cmath
import math

import numpy as np

from ....body.limits import bounds_of, joint_angles
from ....choreography.contacts import TOUCH, Contact
from ....choreography.goals import Contraction, Direction, Orientation, Revolution, vector_of
from ....choreography.model import Choreography
from ....choreography.parts import FLOOR, FOOT, Part
from ....choreography.spans import Span
from ....choreography.supports import CURVE, SIDEWAYS, Elevation, Flight, Level, Placing, Step, Turn
from ....geometry.arrays import Floats
from ....geometry.rotations import Y, about
from ....motion.easing import changes
from ....motion.poses.dancer import Dancer
from ....motion.poses.two_bone_ik import Limb
from ..model import Move, Position
from ..read.travel import stride_place
from .keys import LegKeys
from .phrasing import FACING, Phrasing
from .warnings import Troubles

_LEGS = ("lleg", "rleg")
_FLEXED = math.radians(-100)
# Shares of a span.
_EARLY = 0.45  # at which a step lands, if there is more to do by its frame
_ALOFT = 0.45  # for which the dancer is in the air before a position that is, and after it
# For a jump's push and its landing: the seconds that each takes, and the most of its span.
_PUSHING, _LANDING = (0.14, 0.28), (0.11, 0.22)
_LONGEST_FLIGHT = 0.5  # seconds
_HEIGHTS = (0.01, 0.3)  # the least and the most of the feet in the air, in lengths of the leg
_SPARE = 2.0  # degrees that are left to a limit
_SAME_PLACE = 0.5  # units


class Footing:
    def __init__(
        self,
        dance: Choreography,
        dancer: Dancer,
        legs: list[LegKeys],
        turnout: Floats,
        phrasing: Phrasing,
        troubles: Troubles,
    ) -> None:
        self.dance, self.dancer, self.legs, self.phrasing = dance, dancer, legs, phrasing
        self.frames, self.beats, self.facings = phrasing.frames, phrasing.beats, phrasing.facings
        self.reporter, self.turnout = troubles.reporter, turnout.tolist()
        self.bears: list[list[bool]] = np.transpose([leg.bears for leg in legs]).tolist()
        self.ankles: list[list[complex]] = np.transpose([leg.ankles for leg in legs]).tolist()
        self.thighs = [_thighs(dancer, *each) for each in zip(dancer.legs, legs, strict=True)]
        self.is_new = [
            np.append(True, changes(*e.angles, e.flexed, e.bears, e.on_floor)) for e in legs
        ]

        self.yaws = [math.nan, math.nan]  # each foot's turnout, as it was last given
        self.levels = [Level(), Level()]
        self.touches: list[Span | None] = [None, None]  # of the floor, by legs that are free
        self.is_open = False  # The feet are apart as a step left them, whatever their signs say.
        self.leading: int | None = None  # the foot that took that step
        self.drift = 0j  # of the middle of the stance, since the dancer last travelled
        self.settled = 0  # the last frame at which the weight changed feet; legato stops there
        self.take_off = 0.0  # the beat at which the present flight began
        self.may_lift = 0.0  # the first beat, in this span, at which a standing foot is free

    def lower(self) -> None:
        self._start()
        for key in range(1, len(self.frames)):
            move, was, now = self.frames[key].move, self.bears[key - 1], self.bears[key]
            self.may_lift = -math.inf
            was_open = self.is_open
            self.is_open = self._stays_open(key, move)
            self._turn_out(key)
            if not any(now):
                self._fly(key)
            elif not any(was) or (move and move.kind == "jump"):
                self._land(key)
            elif move:
                self._step(key, move)
            else:
                self._turn(key, self.phrasing.span(FACING, key, self.settled))
                self._rearrange(key, was_open)
            for side in (0, 1):
                self._gesture(side, key)
            if move or was != now:
                self.settled = key
            if not self.is_open:
                self.leading = None
        for side in (0, 1):
            self._end_touch(side, math.inf)
        if not any(self.bears[-1]):
            self.dance.flights.append(
                Flight(Span(self.take_off, self.beats[-1] + _ALOFT), may_last=True)
            )

    def _span(self, key: int, start: float = 0.0, end: float = 1.0) -> Span:
        """Those shares of the time before that frame."""
        first, lasting = self.beats[key - 1], self.beats[key] - self.beats[key - 1]
        last = self.beats[key] if end == 1 else first + end * lasting
        return Span(first + start * lasting, last, self.frames[key].line)

    def _level(self, side: int, key: int) -> Level:
        leg = self.legs[side]
        bend, knee = (
            float(leg.angles.bend[key]),
            (2 * side - 1) * leg.angles.swivel[key] - leg.yaw[key],
        )
        return Level(float(leg.rise[key]), bend, float(knee) * (bend > 0))

    def _placings(self, key: int, way: complex = 0j) -> tuple[Placing, ...]:
        """Of the feet that bear weight in that frame, exactly as they stand."""
        self.levels = [self._level(side, key) for side in (0, 1)]
        sides = (side for side in (0, 1) if self.bears[key][side])
        return tuple(
            Placing(FOOT[s], way, self.levels[s], ankle=self.ankles[key][s]) for s in sides
        )

    def _start(self) -> None:
        self.dance.front = self.facings[0]
        self._turn_out(0)
        if any(self.bears[0]):
            self.dance.steps.append(Step(Span.at_start(self.frames[0].line), self._placings(0)))
        else:
            self.dance.is_under_way, self.take_off = True, -_ALOFT
            self.may_lift = self.take_off
            self._elevate(0)
        for side in (0, 1):
            self._gesture(side, 0)

    def _stays_open(self, key: int, move: Move | None) -> bool:
        feet = _feet(self.frames[key].position)
        if move and move.side:
            return feet == [stride_place(move, side, 0)[:2] for side in "lr"]
        return self.is_open and not move and feet == _feet(self.frames[key - 1].position)

    def _turn_out(self, key: int) -> None:
        """A foot that alone bears the weight keeps its turnout, unless another is written."""
        for side, leg in enumerate(self.legs):
            wanted = (2 * side - 1) * self.turnout[key]
            if all(self.bears[key]) and not self.is_open:
                wanted = float(leg.yaw[key])
            elif key and self.bears[key][side] and self.turnout[key] == self.turnout[key - 1]:
                move = self.frames[key].move
                is_planted = self.bears[key - 1][side] and not (
                    move and move.side in ("", "lr"[side])
                )
                wanted = self.yaws[side] if is_planted else wanted
            if not abs(wanted - self.yaws[side]) < 2e-3:
                span = self._span(key) if key else Span.at_start(self.frames[0].line)
                self.dance.goals.append(
                    Revolution(Part("leg", 2 * side - 1), span, wanted, is_from_neutral=True)
                )
                self.yaws[side] = wanted

    def _curve(self, key: int) -> float:
        """The part of the change of facing that a curved path makes."""
        frame, change = self.frames[key], self.facings[key] - self.facings[key - 1]
        return change - frame.turn * math.pi / 4 if frame.veer else 0.0

    def _turn(self, key: int, span: Span) -> None:
        """A pivot is made in that span."""
        curve = self._curve(key)
        if curve:
            self.dance.turns.append(Turn(self._span(key), curve, CURVE))
        if abs(pivot := self.facings[key] - self.facings[key - 1] - curve) > 1e-9:
            self.dance.turns.append(Turn(span, pivot))

    def _way(self, key: int, has_turned: bool) -> complex:
        """Of a move, against the facing as it lands. A turn travels the way that it set off."""
        frame, curve = self.frames[key], self._curve(key)
        if not (move := frame.move):
            return 0j
        forward, right = move.way
        to_come = 0.0 if has_turned else self.facings[key] - self.facings[key - 1] - curve
        turn = to_come - frame.turn * math.pi / 4 - curve / 2
        return (
            move.length
            * complex(forward, right * (SIDEWAYS if move.side else 1))
            * cmath.rect(1, turn)
        )

    def _elevate(self, key: int) -> None:
        least, most = (share * self.dancer.leg_length for share in _HEIGHTS)
        height = min(max(min(float(leg.height[key]) for leg in self.legs), least), most)
        self.dance.elevations.append(Elevation(Span(self.beats[key], self.beats[key]), height))

    def _fly(self, key: int) -> None:
        """To a position in the air."""
        span = self._span(key)
        if any(self.bears[key - 1]):
            span = self._span(key, 1 - _ALOFT)
            self.take_off = self.may_lift = span.start
        self._turn(key, span)
        self._elevate(key)

    def _land(self, key: int) -> None:
        if any(self.bears[key - 1]):
            seconds = self.dance.tempo.seconds(self.beats[key]) - self.dance.tempo.seconds(
                self.beats[key - 1]
            )
            lands = 1 - min(_LANDING[0] / seconds, _LANDING[1])
            leaves = max(min(_PUSHING[0] / seconds, _PUSHING[1]), lands - _LONGEST_FLIGHT / seconds)
            aloft = self._span(key, leaves, lands)
            self.take_off = self.may_lift = aloft.start
        else:
            lands, aloft = _ALOFT, self._span(key, 0, _ALOFT)
        if self.frames[
            key
        ].move:  # A jump is made on a true parabola, whatever heights are written.
            self.dance.elevations = [e for e in self.dance.elevations if e.span.end < self.take_off]
        self._turn(key, aloft)
        self.dance.flights.append(Flight(aloft._replace(start=self.take_off), may_last=True))
        placings = self._placings(key, self._way(key, has_turned=True))
        self.dance.steps.append(
            Step(self._span(key, lands)._replace(start=aloft.end), placings, within=aloft)
        )
        self.drift = 0j

    def _step(self, key: int, move: Move) -> None:
        side, lands = int(move.side == "r"), 1.0 if self.is_open else _EARLY
        within, after = self._span(key, 0, lands)._replace(line=move.line), self._span(key, lands)
        after = after._replace(start=within.end, line=move.line)
        self._turn(key, within if self.is_open else after)
        self.levels[side] = self._level(side, key)
        placing = Placing(FOOT[side], self._way(key, self.is_open), self.levels[side])
        self.dance.steps.append(
            Step(after, (placing,), True, slides=move.kind == "slide", within=within)
        )
        self.leading, self.drift, self.may_lift = side, 0j, after.start
        if self.is_open:
            self._change_level(1 - side, key)
        elif all(self.bears[key]):
            self._place(1 - side, key, after)

    def _rearrange(self, key: int, was_open: bool) -> None:
        """With no step written, one foot stays, and the other takes its place by it."""
        was, now, mover = self.bears[key - 1], self.bears[key], None
        has_turned = self.facings[key] != self.facings[key - 1]
        if self.is_open and has_turned:
            span = self.phrasing.span(FACING, key, self.settled)
            feet = tuple(Placing(foot, level=None) for foot in FOOT)
            self.dance.steps.append(Step(span, feet, is_pivot=True, within=span))
        elif all(now) and not self.is_open:
            mover = self._mover(key, was_open) if all(was) else was.index(False)
        elif not self.is_open and not was[now.index(True)]:
            # The weight changes feet by way of both.
            side, closing = now.index(True), self._span(key, 0, 0.5)
            self.levels[side], self.may_lift = self._level(side, key), closing.end
            placing = Placing(FOOT[side], level=self.levels[side])
            self.dance.steps.append(
                Step(closing._replace(start=closing.end), (placing,), True, within=closing)
            )
        if mover is not None:
            name = FACING if has_turned and all(was) else _LEGS[mover]
            self._place(mover, key, self.phrasing.span(name, key, self.settled))
            self.settled = key if all(was) else self.settled
        for side in (side for side in (0, 1) if was[side] and now[side] and side != mover):
            self._change_level(side, key)

    def _mover(self, key: int, was_open: bool) -> int | None:
        """Of two feet that bear weight before and after, the one that has to move, if any."""
        before, now = (cmath.rect(1, self.facings[each]) for each in (key - 1, key))
        pairs = list(zip(self.ankles[key - 1], self.ankles[key], strict=True))
        middles = [self.drift + old * before - new * now for old, new in pairs]
        if not was_open and abs(middles[0] - middles[1]) < _SAME_PLACE:
            return None
        has_moved = [abs(new - old) > _SAME_PLACE for old, new in pairs]
        # The foot that led stays; or the one whose sign is unchanged; or the one nearer home.
        # Of two that are alike in all that, the one on the inside of a turn stays.
        inner = int(self.facings[key] > self.facings[key - 1])
        stays = min(
            (0, 1),
            key=lambda s: (s != self.leading, has_moved[s], round(abs(middles[s]), 3), s != inner),
        )
        self.drift = 0j if was_open else middles[stays]
        return 1 - stays

    def _place(self, side: int, key: int, within: Span) -> None:
        self.levels[side], ankles = self._level(side, key), self.ankles[key]
        placing = Placing(
            FOOT[side], level=self.levels[side], ankle=ankles[side], twin=ankles[1 - side]
        )
        self.dance.steps.append(
            Step(within._replace(start=within.end), (placing,), True, within=within)
        )

    def _change_level(self, side: int, key: int) -> None:
        if (level := self._level(side, key)) != self.levels[side]:
            span = self.phrasing.span(_LEGS[side], key, self.settled)
            self.dance.steps.append(
                Step(span, (Placing(FOOT[side], level=level),), keeps_other=True)
            )
            self.levels[side] = level

    def _gesture(self, side: int, key: int) -> None:
        """It is the thigh that takes the straight way, so that a développé keeps its knee up."""
        leg, name, frame = self.legs[side], _LEGS[side], self.frames[key]
        has_via = name in frame.vias and key > 0
        if has_via and leg.bears[key] and leg.bears[key - 1]:
            message = "this foot bears weight before and after, so its `via` is not danced"
            self.reporter.warn(frame.vias[name].line, message)
        if not (self.is_new[side][key] or has_via):
            return
        span = self.phrasing.span(name, key, self.settled)
        if not key and self.may_lift < 0:
            span = Span(self.may_lift, 0.0, span.line)
        elif key and leg.bears[key - 1]:
            span = span._replace(start=max(span.start, self.may_lift))
        self._end_touch(side, span.start)
        via, sense = self.phrasing.via(name, key), 2 * side - 1
        if leg.bears[key]:
            if via and not leg.bears[key - 1]:
                self._pass_on_the_way_down(side, via)
            return
        thigh = self.thighs[side][key]
        self.dance.goals += [
            Direction(
                Part("thigh", sense),
                span,
                vector_of(-thigh[:, 1]),
                front=vector_of(thigh[:, 2]),
                via=via,
                is_implied=bool(leg.on_floor[key]),
            ),
            Contraction(Part("shin", sense), span, float(leg.angles.bend[key])),
            Orientation(FOOT[side], span, bend=_FLEXED * bool(leg.flexed[key])),
        ]
        self.touches[side] = span if leg.on_floor[key] else None

    def _pass_on_the_way_down(self, side: int, via: tuple[float, ...]) -> None:
        """The first half of the leg's way to the floor becomes a gesture to its movement line."""
        steps = self.dance.steps
        for number in reversed(range(len(steps))):
            if (within := steps[number].within) and any(
                e.part == FOOT[side] for e in steps[number].placings
            ):
                middle = (within.start + within.end) / 2
                self.dance.goals.append(
                    Direction(Part("thigh", 2 * side - 1), within._replace(end=middle), via)
                )
                steps[number] = steps[number]._replace(within=within._replace(start=middle))
                return

    def _end_touch(self, side: int, beat: float) -> None:
        if arrival := self.touches[side]:
            self.dance.contacts.append(
                Contact(FOOT[side], Span(arrival.end, beat, arrival.line), TOUCH, FLOOR)
            )
        self.touches[side] = None


def _thighs(dancer: Dancer, leg: Limb, keys: LegKeys) -> Floats:
    """By frame. One in the air is turned out only as far as its hip lets it, as any dancer's is."""
    frames = leg.frames(keys.angles)[0]
    if limits := dancer.rest.figure.joints[dancer.rest.tree.joint[leg.parts[0]]].limits:
        twists, (least, most) = joint_angles(frames)[:, 1], bounds_of(limits)
        excess = twists - twists.clip(least[1] + _SPARE, most[1] - _SPARE)
        is_free = ~keys.on_floor & (keys.touches.hosts < 0) & (leg.side * excess > 0)
        frames = frames @ about(Y, -np.radians(excess) * is_free)
    return frames


def _feet(position: Position) -> list[tuple[float, ...] | None]:
    """Their depths and x, if they bear weight."""
    ends = (position.limbs[limb].end for limb in _LEGS)
    return [
        end[:2] if end and bears else None
        for end, bears in zip(ends, position.bearing(), strict=True)
    ]
