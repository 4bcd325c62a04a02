"""The planner's record of the places and the times at which each foot bears weight."""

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
from ...locomotion.supports import FEET, Support
from .strides import Strides

_QUIET_SWING_FLEXION = math.radians(34)  # By this a knee bends to carry a foot to a new position.

# Seconds.
_SHORTEST_CHANGE = 0.05  # A change of level takes this long at least.
_LAST_CHANGE = 0.04  # A change that would start nearer than this to the foot's lift is dropped.


class StanceChange(NamedTuple):
    """A foot that stays down goes to a new level, and may slide."""

    start: float
    end: float
    level: Level
    ball: complex | None = None  # Where its ball slides to.
    is_quiet: bool = False  # The slide takes the weight nowhere.


@dataclass(eq=False)
class Stance:
    """A foot, from its landing until it lifts.

    A quiet landing or lift is one that goes nowhere, as in a tendu. The foot then stays flat, and
    the weight stays over the supports.
    """

    side: int
    land: float
    ball: complex  # Where the ball of the foot lands, in the room.
    yaw: float  # In the room, but without the dancer's pivots and the foot's own turnout.
    offset: complex  # From the middle to its ankle, against the front.
    level: Level  # As it lands.
    strike: float | None = None  # Its pitch as it lands. None is whatever suits the step.
    lift: float = math.inf
    lands_quietly: bool = False
    lifts_quietly: bool = False
    swing_start: float | None = None  # When the leg starts toward it, if that is written.
    soaring: float = 0.0  # As a `Support` has it.
    line: int = 0  # Of its step, in the source.
    changes: list[StanceChange] = field(default_factory=list)

    @property
    def is_before_start(self) -> bool:
        """Whether it only stands in for a foot that the starting position has off the floor."""
        return self.lift == LONG_AGO

    @property
    def last_level(self) -> Level:
        """Its level after all the changes so far."""
        return self.changes[-1].level if self.changes else self.level

    @property
    def last_ball(self) -> complex:
        """The place of its ball after all the slides so far."""
        for change in reversed(self.changes):
            if change.ball is not None:
                return change.ball
        return self.ball


def _in_space(place: complex) -> tuple[float, float, float]:
    return place.imag, 0.0, place.real


@dataclass(eq=False)
class Footwork:
    """One dancer's supports, in order of time. The planner adds to them as it goes."""

    strides: Strides
    feet: tuple[list[Stance], list[Stance]] = field(default_factory=lambda: ([], []))
    # The place of the middle as each spell on the floor begins.
    floor_places: list[complex] = field(default_factory=list)
    # Times, each with the place of the middle then.
    waypoints: list[tuple[float, complex]] = field(default_factory=list)
    # The supports of a dance that came with its footprints. They replace those of the stances.
    given_supports: list[Support] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.foot = self.strides.dancer.feet[0]
        self.ankle_to_ball = -float(self.foot.flat_ankle[2]) - self.foot.ball

    # The feet.

    def pointing(self, side: int, yaw: float, time: float) -> complex:
        """Returns the unit vector in the room along a foot whose stance has this yaw."""
        strides = self.strides
        swivel = strides.value_at(strides.front.pivoting, time) + strides.turnout(side, time)
        return cmath.rect(1, yaw + swivel)

    def ankle(self, stance: Stance, time: float) -> complex:
        """Returns the ankle's place, after whatever the foot has turned by since it landed.

        A foot turns on its ball, but on its tip on pointe, and on its heel to turn out when flat.
        """
        pointing = self.pointing(stance.side, stance.yaw, time)
        rise = stance.last_level.rise
        ball = stance.last_ball
        if rise == POINTE:
            as_landed = self.pointing(stance.side, stance.yaw, stance.land)
            ball += self.foot.ball * (as_landed - pointing)
        elif not rise:
            heel_to_ball = (self.foot.heel - self.foot.ball) * pointing
            ball += heel_to_ball * (1 - cmath.rect(1, -self._turn_on_heel(stance, time)))
        return ball - self.ankle_to_ball * pointing

    def _turn_on_heel(self, stance: Stance, time: float) -> float:
        """Returns how far a flat foot has turned to the right by its turnout, since it landed."""
        sign = 1 if stance.side else -1
        as_landed = max(sign * self.strides.turnout(stance.side, stance.land), 0)
        present = max(sign * self.strides.turnout(stance.side, time), 0)
        return sign * (present - as_landed)

    def centre_of_pressure(self, stance: Stance, time: float) -> complex:
        """Returns where that foot bears the weight."""
        behind_tip = float(self.foot.bearing(np.array(stance.last_level.rise)))
        before_ankle = self.ankle_to_ball + self.foot.ball - behind_tip
        pointing = self.pointing(stance.side, stance.yaw, time)
        return self.ankle(stance, time) + before_ankle * pointing

    def add_stance(
        self,
        side: int,
        land: float,
        ankle: complex,
        offset: complex,
        level: Level,
        look_ahead: float = 0,
    ) -> Stance:
        """Lands a foot. On a curve, it points as the body will face `look_ahead` seconds later."""
        front = self.strides.front
        yaw = front.start + self.strides.value_at(front.curving, land + look_ahead)
        ball = ankle + self.ankle_to_ball * self.pointing(side, yaw, land)
        stance = Stance(side, land, ball, yaw, offset, level)
        self.feet[side].append(stance)
        return stance

    def change_stance(
        self, side: int, level: Level | None, span: Span, ball: complex | None = None
    ) -> None:
        """Takes a foot that is down to a level, and slides it to `ball`. None keeps either."""
        stance = self.feet[side][-1]
        level = level or stance.last_level
        if level != stance.last_level or ball is not None:
            stance.changes.append(StanceChange(span.start, span.end, level, ball))

    def add_footprint(self, footprint: Footprint, swings_directly: bool) -> None:
        """Adds a support that needs no planning.

        A leg that `swings_directly` goes straight here from its last stance, however slowly.
        """
        side = footprint.part.number
        land = footprint.span.start
        self.given_supports.append(_support_of_footprint(footprint))
        stances = self.feet[side]
        if not stances or stances[-1].lift < land:
            x, _, z = footprint.place
            stance = Stance(side, land, complex(z, x), footprint.yaw, 0j, footprint.level)
            if stances and swings_directly:
                stance.swing_start = stances[-1].lift
            stances.append(stance)
        elif footprint.level != stances[-1].last_level:
            stances[-1].changes.append(StanceChange(land, footprint.span.end, footprint.level))
        stances[-1].lift = footprint.span.end

    # The results.

    def middle(self, times: Floats) -> NDArray[np.complex128]:
        """Returns the middle's places at these times."""
        waypoints = sorted(self.waypoints, key=lambda waypoint: waypoint[0])
        known_times = [time for time, _ in waypoints]
        places = [place for _, place in waypoints]
        return np.interp(times, known_times, places)

    def supports(self) -> list[Support]:
        """Returns both feet's supports, as the footstep engine takes them."""
        if self.given_supports:
            return self.given_supports
        supports: list[Support] = []
        for stance in (*self.feet[0], *self.feet[1]):
            if not stance.is_before_start:
                supports.extend(self._supports_of_stance(stance))
        return supports

    def _supports_of_stance(self, stance: Stance) -> Iterator[Support]:
        """Yields supports that follow on with no gap: the landing, each change and each hold."""
        ball_to_tip = self.foot.ball * self.pointing(stance.side, stance.yaw, stance.land)
        last = _landing_support(stance, stance.ball + ball_to_tip)
        yield last
        for change in stance.changes:
            if change.start > stance.lift - _LAST_CHANGE:
                break
            start = max(change.start, last.end)
            if start > last.end:
                yield last._replace(start=last.end, end=start)
            end = max(change.end, start + _SHORTEST_CHANGE)
            end = max(min(end, stance.lift), start)
            place = last.place if change.ball is None else _in_space(change.ball + ball_to_tip)
            last = last._replace(start=start, end=end, place=place, **change.level._asdict())
            yield last
        if stance.lift > last.end:
            yield last._replace(start=last.end, end=stance.lift)


def _landing_support(stance: Stance, tip: complex) -> Support:
    """Returns the support, which lasts no time, that a stance begins with."""
    lands_flat = stance.lands_quietly and stance.strike is None
    return Support(
        part=FEET[stance.side],
        start=stance.land,
        end=stance.land,
        place=_in_space(tip),
        yaw=stance.yaw,
        rise=stance.level.rise,
        bend=stance.level.bend,
        knee=stance.level.knee,
        strike=0.0 if lands_flat else stance.strike,
        push=0.0 if stance.lifts_quietly else None,
        lift=_QUIET_SWING_FLEXION if stance.lands_quietly else 0.0,
        soaring=stance.soaring,
    )


def _support_of_footprint(footprint: Footprint) -> Support:
    return Support(
        part=FEET[footprint.part.number],
        start=footprint.span.start,
        end=footprint.span.end,
        place=footprint.place,
        yaw=footprint.yaw,
        rise=footprint.level.rise,
        bend=footprint.level.bend,
        knee=footprint.level.knee,
        normal=footprint.normal,
        strike=footprint.strike,
        push=footprint.push,
        lift=footprint.lift,
    )
