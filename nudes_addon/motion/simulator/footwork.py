"""From steps to the places and times at which each part bears weight."""

import cmath
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Floats
from ..dancer import Dancer
from ..feet import DEMI, POINTE
from ..stepping.supports import FEET, HANDS, HIPS, KNEES, Support
from .instructions import LONG_AGO, Effort, Placing, When

_PLIE = np.radians(52)
_SITTING_BACK = {1: 0.0, 0: np.radians(32), -1: np.radians(58)}  # a kneeling thigh, by level
_LIGHTLY = float(np.radians(22))
_STRIKES = {"heel": np.radians(-18), "sole": 0.0}


@dataclass(eq=False)
class Change:
    """Of a foot that stays down."""

    start: float
    end: float
    rise: float
    bend: float
    ball: complex | None = None  # where it slides to


@dataclass(eq=False)
class Stance:
    """A foot, from its landing until it lifts."""

    land: float
    ball: complex
    offset: complex  # from the middle of the dancer's track, against the front
    rise: float = 0.0
    bend: float = 0.0
    strike: float | None = None
    lift: float = np.inf
    changes: list[Change] = field(default_factory=list)

    @property
    def is_before_start(self) -> bool:
        """That of a foot which the starting position has off the floor."""
        return self.lift == LONG_AGO

    @property
    def level(self) -> tuple[float, float]:
        last = self.changes[-1] if self.changes else self
        return last.rise, last.bend

    @property
    def last_ball(self) -> complex:
        return next((e.ball for e in reversed(self.changes) if e.ball is not None), self.ball)


def level_of(placing: Placing, present: tuple[float, float]) -> tuple[float, float]:
    """A foot's rise, and the bend of its knee."""
    if placing.level is None:
        return present
    rise = float(DEMI * (placing.level > 0))
    if placing.contact == "toe":
        rise = POINTE if placing.level > 0 else DEMI
    elif placing.contact:
        rise = max(rise, 0.6) * (placing.contact == "ball")
    return rise, float(_PLIE * (placing.level < 0))


def strike_of(placing: Placing, effort: Effort) -> float | None:
    """A light step lands on the ball of the foot."""
    return _STRIKES.get(placing.contact, _LIGHTLY if effort.weight < 0 else None)


def on_floor(place: complex) -> tuple[float, float, float]:
    return place.imag, 0.0, place.real


@dataclass(eq=False)
class Footwork:
    """A dancer's supports. `others` are the knees', the hands' and the hips'."""

    dancer: Dancer
    feet: tuple[list[Stance], list[Stance]] = field(default_factory=lambda: ([], []))
    others: dict[str, list[Support]] = field(default_factory=dict)
    track: list[tuple[float, complex]] = field(default_factory=list)  # where the middle is, when

    def is_down(self, part: str) -> bool:
        return part in self.others and self.others[part][-1].end == np.inf

    @property
    def is_held_up(self) -> bool:
        """By the hands or the hips, so that it needs no foot."""
        return any(map(self.is_down, (*HANDS, HIPS)))

    @property
    def last_put(self) -> float:
        """When the last of the knees, hands and hips that are down got there."""
        down = (own[-1].start for part, own in self.others.items() if self.is_down(part))
        return max(down, default=LONG_AGO)

    def put(self, part: str, when: When, place: complex, yaw: float, level: int | None = 1) -> None:
        """One that is down already goes there without lifting."""
        is_down, time = self.is_down(part), when.end
        own = self.others.setdefault(part, [])
        bend = _SITTING_BACK[1 if level is None else level] * (part in KNEES)
        here = Support(part, time, np.inf, on_floor(place), yaw, bend=bend)
        if is_down:
            own[-1] = own[-1]._replace(end=(start := max(when.start, own[-1].start)))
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

    def supports(self, yaw: Callable[[Stance], float]) -> list[Support]:
        """For the footstep engine."""
        feet = [
            each
            for part, stances in zip(FEET, self.feet, strict=True)
            for stance in stances
            if not stance.is_before_start
            for each in self._of_stance(part, stance, yaw(stance))
        ]
        return feet + [each for own in self.others.values() for each in own]

    def _of_stance(self, part: str, stance: Stance, yaw: float) -> Iterator[Support]:
        def tip(ball: complex, rise: float) -> tuple[float, float, float]:
            behind = self.dancer.feet[0].bearing(np.array(max(rise, DEMI)))
            return on_floor(ball + float(behind) * cmath.rect(1, yaw))

        last = Support(
            part,
            stance.land,
            stance.land,
            tip(stance.ball, stance.rise),
            yaw,
            stance.rise,
            stance.bend,
        )
        last = last._replace(strike=stance.strike)
        yield last
        for change in (each for each in stance.changes if each.start < stance.lift - 0.04):
            start, last = max(change.start, last.end), last._replace(place=None, yaw=None)
            if start > last.end:
                yield last._replace(start=last.end, end=start)
            end = max(min(max(change.end, start + 0.05), stance.lift), start)
            place = None if change.ball is None else tip(change.ball, change.rise)
            last = Support(part, start, end, place, None, change.rise, change.bend)
            yield last
        if stance.lift > last.end:
            yield last._replace(start=last.end, end=stance.lift, place=None, yaw=None)

    def change(self, side: int, placing: Placing, when: When, ball: complex | None = None) -> None:
        stance = self.feet[side][-1]
        level = level_of(placing, stance.level)
        if level != stance.level or ball is not None:
            stance.changes.append(Change(when.start, when.end, *level, ball))
