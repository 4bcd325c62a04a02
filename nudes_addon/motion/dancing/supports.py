"""Where on the floor each foot stands at each key, so that none slides while it bears weight.

Keys are added between the written ones where the weight changes feet, and for leaving and meeting
the floor. A place is the complex number z + ix, so that multiplying by
exp(i yaw) turns it to the right.
"""

import cmath
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices
from ..dancer import Dancer
from ..feet import DEMI
from .positions import LegGoals, Positions, rows_of

_TAKE_OFF = 0.55  # how far through the time before a jump's top the feet leave the floor


class _Stance(NamedTuple):
    key: float  # between two written ones, a fraction
    sources: tuple[int, int]  # the key that each leg takes its shape from
    bears: tuple[bool, bool]
    tips: tuple[complex, ...]
    yaws: tuple[float, ...]
    stepped: int = -1  # a foot that bore weight at the key before, and has moved since
    springs: bool = False


@dataclass(frozen=True, eq=False)
class Supports:
    """Arrays are by foot, then by key or span."""

    times: Floats
    written: Indices  # which of the keys are the written ones
    legs: list[LegGoals]
    tips: Floats
    yaws: Floats
    planted: Flags  # by span

    def only(self, written: slice) -> "Supports":
        """From the first of these written keys to the last."""
        numbers = self.written[written]
        rows = slice(numbers[0], numbers[-1] + 1)
        legs, planted = (
            [rows_of(each, rows) for each in self.legs],
            self.planted[:, rows.start : numbers[-1]],
        )
        return Supports(
            self.times[rows],
            numbers - rows.start,
            legs,
            self.tips[:, rows],
            self.yaws[:, rows],
            planted,
        )

    @property
    def bears(self) -> Flags:
        return np.array([leg.bears for leg in self.legs])

    @property
    def rises(self) -> Floats:
        return np.array([leg.rise for leg in self.legs])


def plan_supports(dancer: Dancer, keys: Positions) -> Supports:
    stances = _Planner(dancer, keys).plan()
    key, sources, bears, tips, yaws, stepped, springs = (
        np.array(e).T for e in zip(*stances, strict=True)
    )
    planted = bears[:, :-1] & bears[:, 1:] & (stepped[1:] != np.arange(2)[:, None])
    legs = [_goals_at(*each, springs) for each in zip(keys.legs, sources, strict=True)]
    times = np.interp(key, np.arange(len(keys.times)), keys.times)
    places = np.stack([tips.imag, 0 * tips.real, tips.real], axis=-1)
    return Supports(times, np.flatnonzero(key % 1 == 0), legs, places, yaws, planted)


def _goals_at(written: LegGoals, sources: Indices, springs: Flags) -> LegGoals:
    goals = rows_of(written, sources)
    pushing = springs & goals.bears
    goals.rise[pushing] = np.maximum(goals.rise[pushing], DEMI)
    goals.angles.bend[pushing] *= 0.2
    return goals


class _Planner:
    def __init__(self, dancer: Dancer, keys: Positions) -> None:
        self.facings, self.turnouts = keys.facing.tolist(), keys.turnout.tolist()
        self.bears = list(zip(*(leg.bears.tolist() for leg in keys.legs), strict=True))
        self.written = np.array([leg.tip[:, 2] + 1j * leg.tip[:, 0] for leg in keys.legs]).T
        self.offsets = (self.written * np.exp(1j * keys.facing)[:, None]).tolist()
        self.yaws = (np.array([leg.yaw for leg in keys.legs]) + keys.facing).T.tolist()
        self.pivots = pivots(dancer, np.array([leg.rise for leg in keys.legs])).T.tolist()
        self.ankle = -float(dancer.feet[0].flat_ankle[2])  # behind the tip
        self.closed = 0.55 * dancer.feet[0].length  # between the ankles
        self.stances = [self._about(0, 0j)]

    def plan(self) -> list[_Stance]:
        for key in range(1, len(self.bears)):
            was, now = self.bears[key - 1], self.bears[key]
            if not (any(was) and any(now)):
                self._fly(key)
            elif all(was) and all(now):
                self._rearrange(key)
            elif all(now):
                self._stand_on(key, was.index(True))
            else:
                if not was[now.index(True)]:
                    self._close_beside(key, now.index(True))
                self._stand_on(key, now.index(True))
        return self.stances

    def _about(self, key: int, middle: complex) -> _Stance:
        tips = tuple(middle + offset for offset in self.offsets[key])
        return _Stance(key, (key, key), self.bears[key], tips, tuple(self.yaws[key]))

    def _middle(self, key: int) -> complex:
        """Of the stance before this key."""
        last = self.stances[-1]
        foot = int(last.bears[1])
        middle: complex = last.tips[foot] - self.offsets[key - 1][foot]
        return middle

    def _fly(self, key: int) -> None:
        last, stance = self.stances[-1], self._about(key, self._middle(key))
        if any(last.bears):
            self.stances.append(last._replace(key=key - 1 + _TAKE_OFF, stepped=-1, springs=True))
        elif any(stance.bears):
            self.stances.append(stance._replace(key=key - _TAKE_OFF, springs=True))
        self.stances.append(stance)

    def _stand_on(self, key: int, foot: int) -> None:
        """That foot stays, or pivots, and the other takes its place by it."""
        last, yaws = self.stances[-1], list(self.yaws[key])
        if not all(self.bears[key]) and last.key == key - 1:  # it keeps the turnout that it has
            turnout = (2 * foot - 1) * (self.turnouts[key] - self.turnouts[key - 1])
            yaws[foot] = last.yaws[foot] + self.facings[key] - self.facings[key - 1] + turnout
        stance = self._about(key, self._pivoted(key, foot, yaws[foot]))
        self.stances.append(stance._replace(yaws=tuple(yaws)))

    def _pivot_on_one(self, key: int) -> None:
        """Both feet are to turn. The other is carried round, clear of the floor."""
        middles = [self._pivoted(key, foot, self.yaws[key][foot]) for foot in (0, 1)]
        stays = int(round(abs(middles[1]), 3) < round(abs(middles[0]), 3))
        self.stances.append(self._about(key, middles[stays])._replace(stepped=1 - stays))

    def _pivoted(self, key: int, foot: int, yaw: float) -> complex:
        """The middle of this key's stance, once that foot has turned to this yaw."""
        last = self.stances[-1]
        swing = cmath.exp(1j * yaw) - cmath.exp(1j * last.yaws[foot])
        middle: complex = (
            last.tips[foot] + self.pivots[key - 1][foot] * swing - self.offsets[key][foot]
        )
        return middle

    def _close_beside(self, key: int, foot: int) -> None:
        last, facing = self.stances[-1], (self.facings[key - 1] + self.facings[key]) / 2
        ankle = last.tips[1 - foot] - self.ankle * cmath.exp(1j * last.yaws[1 - foot])
        ankle += 1j * (2 * foot - 1) * self.closed * cmath.exp(1j * facing)
        tips, yaws = list(last.tips), list(last.yaws)
        yaws[foot] = self.yaws[key][foot]
        tips[foot] = ankle + self.ankle * cmath.exp(1j * yaws[foot])
        sources = (key - foot, key - 1 + foot)
        self.stances.append(_Stance(key - 0.5, sources, (True, True), tuple(tips), tuple(yaws)))

    def _rearrange(self, key: int) -> None:
        last = self.stances[-1]
        unturned = [foot for foot in (0, 1) if abs(last.yaws[foot] - self.yaws[key][foot]) < 1e-6]
        if not unturned:
            self._pivot_on_one(key)
            return
        middles = [tip - offset for tip, offset in zip(last.tips, self.offsets[key], strict=True)]
        moved = (np.abs(self.written[key] - self.written[key - 1]) > 1e-6).tolist()
        # The foot whose sign is unchanged stays; or else the one that keeps the dancer near home.
        stays = min(unturned, key=lambda foot: (moved[foot], round(abs(middles[foot]), 3)))
        steps = len(unturned) < 2 or abs(middles[0] - middles[1]) > 1e-6
        stance = self._about(key, middles[stays])
        self.stances.append(stance._replace(stepped=1 - stays if steps else -1))


def pivots(dancer: Dancer, rises: Floats) -> Floats:
    """By foot and span, how far behind its tip it turns: on the ball, unless it is on pointe."""
    highest = np.maximum(np.maximum(rises[:, :-1], rises[:, 1:]), DEMI)
    return np.array([foot.bearing(rise) for foot, rise in zip(dancer.feet, highest, strict=True)])
