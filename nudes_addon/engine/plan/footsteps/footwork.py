"""The places and the times at which each part bears weight. Times are in seconds."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....choreography.spans import LONG_AGO, Span
from ....choreography.supports import Footprint, Level
from ....geometry.arrays import Floats
from ....motion.poses.feet import POINTE
from ...locomotion.supports import FEET, HANDS, HIPS, KNEES, Support
from .strides import Strides

_QUIET_LIFT = math.radians(34)  # by which the knee bends to carry a foot to a new position


class Change(NamedTuple):
    """Of a foot that stays down."""

    start: float
    end: float
    level: Level
    ball: complex | None = None  # where it slides to


@dataclass(eq=False)
class Stance:
    """A foot, from its landing until it lifts.

    A quiet landing or lift is one that goes nowhere, as in a tendu. The foot then stays flat, and
    the weight stays over the supports.
    """

    side: int  # 0 is the left
    land: float
    ball: complex
    yaw: float  # without the dancer's pivots and its own turnout
    offset: complex  # of its ankle from the middle of the dancer's track, against the front
    level: Level
    strike: float | None = None
    lift: float = math.inf
    lands_quietly: bool = False
    lifts_quietly: bool = False
    sets_off: float | None = None  # when the leg starts down to it, if that is written
    line: int = 0
    changes: list[Change] = field(default_factory=list)

    @property
    def is_before_start(self) -> bool:
        """That of a foot which the starting position has off the floor."""
        return self.lift == LONG_AGO

    @property
    def last_level(self) -> Level:
        return self.changes[-1].level if self.changes else self.level

    @property
    def last_ball(self) -> complex:
        return next((e.ball for e in reversed(self.changes) if e.ball is not None), self.ball)


def on_floor(place: complex) -> tuple[float, float, float]:
    return place.imag, 0.0, place.real


@dataclass(eq=False)
class Footwork:
    """A dancer's supports. `others` are the knees', the hands' and the hips'."""

    strides: Strides
    feet: tuple[list[Stance], list[Stance]] = field(default_factory=lambda: ([], []))
    others: dict[str, list[Support]] = field(default_factory=dict)
    track: list[tuple[float, complex]] = field(default_factory=list)  # where the middle is, when
    settled: list[Support] = field(default_factory=list)  # in place of those of the feet's stances

    def __post_init__(self) -> None:
        self.foot = self.strides.dancer.feet[0]
        self.to_ball = -float(self.foot.flat_ankle[2]) - self.foot.ball  # from the ankle

    def pointing(self, side: int, yaw: float, time: float) -> complex:
        """The way that a foot points which has this yaw of its own."""
        strides = self.strides
        swivel = strides.at(strides.front.pivoting, time) + strides.at(strides.turnouts[side], time)
        return cmath.rect(1, yaw + swivel)

    def ankle(self, stance: Stance, time: float) -> complex:
        """It turns on its ball; but on its tip on pointe, and on its heel to turn out when flat."""
        side, rise, ball = stance.side, stance.last_level.rise, stance.last_ball
        now = self.pointing(side, stance.yaw, time)
        if rise == POINTE:
            ball += self.foot.ball * (self.pointing(side, stance.yaw, stance.land) - now)
        elif not rise:
            was, out = (
                self.strides.at(self.strides.turnouts[side], t) for t in (stance.land, time)
            )
            opening = max((2 * side - 1) * out, 0) - max((2 * side - 1) * was, 0)
            ball += (
                (self.foot.heel - self.foot.ball)
                * now
                * (1 - cmath.rect(1, (1 - 2 * side) * opening))
            )
        return ball - self.to_ball * now

    def bearing(self, stance: Stance, time: float) -> complex:
        """Where that foot bears the weight."""
        behind = float(self.foot.bearing(np.array(stance.last_level.rise)))
        ahead = self.to_ball + self.foot.ball - behind
        return self.ankle(stance, time) + ahead * self.pointing(stance.side, stance.yaw, time)

    def add(
        self, side: int, land: float, ankle: complex, offset: complex, level: Level, over: float = 0
    ) -> Stance:
        """On a curve, a foot lands as the body will face when `over` it, so many seconds on."""
        front = self.strides.front
        yaw = front.start + self.strides.at(front.curving, land + over)
        ball = ankle + self.to_ball * self.pointing(side, yaw, land)
        self.feet[side].append(Stance(side, land, ball, yaw, offset, level))
        return self.feet[side][-1]

    def change(
        self, side: int, level: Level | None, span: Span, ball: complex | None = None
    ) -> None:
        stance = self.feet[side][-1]
        level = level or stance.last_level
        if level != stance.last_level or ball is not None:
            stance.changes.append(Change(span.start, span.end, level, ball))

    def take(self, footprint: Footprint, is_swung: bool) -> None:
        """If it `is_swung`, the leg goes straight here from its last one, however slowly."""
        part, (land, lift, *_), place, yaw, level, normal, strike, push, bend = footprint
        support = Support(FEET[part.number], land, lift, place, yaw, *level)
        self.settled.append(support._replace(normal=normal, strike=strike, push=push, lift=bend))
        own = self.feet[part.number]
        if not own or own[-1].lift < land:
            stance = Stance(part.number, land, complex(place[2], place[0]), yaw, 0j, level)
            stance.sets_off = own[-1].lift if own and is_swung else None
            own.append(stance)
        own[-1].lift = lift

    def is_down(self, part: str) -> bool:
        return part in self.others and self.others[part][-1].end == math.inf

    @property
    def is_held_up(self) -> bool:
        """By the hands or the hips, so that it needs no foot."""
        return any(map(self.is_down, (*HANDS, HIPS)))

    @property
    def last_put(self) -> float:
        """When the last of the knees, hands and hips that are down got there."""
        down = (own[-1].start for part, own in self.others.items() if self.is_down(part))
        return max(down, default=LONG_AGO)

    def put(self, part: str, span: Span, place: complex, yaw: float, bend: float = 0.0) -> None:
        """One that is down already goes there without lifting."""
        is_down, time = self.is_down(part), span.end
        own = self.others.setdefault(part, [])
        here = Support(part, time, math.inf, on_floor(place), yaw, bend=bend)
        if is_down:
            own[-1] = own[-1]._replace(end=(start := max(span.start, own[-1].start)))
            own.append(here._replace(start=start, end=max(time, start)))
        own.append(here._replace(start=max(time, own[-1].end) if own else time))

    def take_up(self, time: float, *parts: str) -> bool:
        """Those parts, or else all but the feet. Tells whether any was down."""
        down = [part for part in parts or (*KNEES, *HANDS, HIPS) if self.is_down(part)]
        for part in down:
            last = self.others[part][-1]
            self.others[part][-1] = last._replace(end=max(time, last.start + 0.05))
        return bool(down)

    def pause(self, time: float) -> None:
        """The middle has not moved by this time."""
        if self.track[-1][0] < time:
            self.track.append((time, self.track[-1][1]))

    def middle(self, times: Floats) -> NDArray[np.complex128]:
        marks = sorted(self.track, key=lambda mark: mark[0])
        return np.interp(times, [time for time, _ in marks], [place for _, place in marks])

    def supports(self) -> list[Support]:
        """For the footstep engine."""
        if self.settled:
            return self.settled
        stances = (stance for own in self.feet for stance in own if not stance.is_before_start)
        feet = [each for stance in stances for each in self._of_stance(stance)]
        return feet + [each for own in self.others.values() for each in own]

    def _of_stance(self, stance: Stance) -> Iterator[Support]:
        to_tip = self.foot.ball * self.pointing(stance.side, stance.yaw, stance.land)
        last = Support(
            FEET[stance.side],
            stance.land,
            stance.land,
            on_floor(stance.ball + to_tip),
            stance.yaw,
            *stance.level,
            strike=0.0 if stance.lands_quietly and stance.strike is None else stance.strike,
            push=0.0 if stance.lifts_quietly else None,
            lift=_QUIET_LIFT * stance.lands_quietly,
        )
        yield last
        for start, end, level, ball in stance.changes:
            if start > stance.lift - 0.04:
                break
            if (start := max(start, last.end)) > last.end:
                yield last._replace(start=last.end, end=start)
            end = max(min(max(end, start + 0.05), stance.lift), start)
            place = last.place if ball is None else on_floor(ball + to_tip)
            last = last._replace(start=start, end=end, place=place, **level._asdict())
            yield last
        if stance.lift > last.end:
            yield last._replace(start=last.end, end=stance.lift)
