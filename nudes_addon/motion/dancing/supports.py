"""Where on the floor each foot stands at each key, so that none slides while it bears weight.

Keys are added between the written ones where the weight changes feet, where both feet must move,
and for leaving and meeting the floor. A place is the complex number z + ix, so that multiplying by
exp(i yaw) turns it to the right.
"""

import cmath
import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices
from ..dancer import Dancer
from ..feet import DEMI
from .positions import LegGoals, Positions, rows_of

_TAKE_OFF = 0.55  # how far through the time before a jump's top the feet leave the floor
_MOST_STEP_TURN = math.pi / 2


class _Stance(NamedTuple):
    key: float  # between two written ones, a fraction
    sources: tuple[float, float]  # the key that each leg takes its shape from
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


def _goals_at(written: LegGoals, sources: Floats, springs: Flags) -> LegGoals:
    goals, keys = rows_of(written, sources.round().astype(int)), np.arange(len(written.rise))
    rise, swivel, bend = (np.interp(sources, keys, e) for e in (written.rise, *written.angles[1:]))
    pushing = springs & goals.bears
    rise[pushing], bend[pushing] = np.maximum(rise[pushing], DEMI), 0.2 * bend[pushing]
    return replace(goals, rise=rise, angles=goals.angles._replace(swivel=swivel, bend=bend))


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
        swing = cmath.exp(1j * yaws[foot]) - cmath.exp(1j * last.yaws[foot])
        tip = last.tips[foot] + self.pivots[key - 1][foot] * swing
        stance = self._about(key, tip - self.offsets[key][foot])
        self.stances.append(stance._replace(yaws=tuple(yaws)))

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
            self._step_round(key)
            return
        middles = [tip - offset for tip, offset in zip(last.tips, self.offsets[key], strict=True)]
        moved = (np.abs(self.written[key] - self.written[key - 1]) > 1e-6).tolist()
        # The foot whose sign is unchanged stays; or else the one that keeps the dancer near home.
        stays = min(unturned, key=lambda foot: (moved[foot], round(abs(middles[foot]), 3)))
        steps = len(unturned) < 2 or abs(middles[0] - middles[1]) > 1e-6
        stance = self._about(key, middles[stays])
        self.stances.append(stance._replace(stepped=1 - stays if steps else -1))

    def _step_round(self, key: int) -> None:
        """The feet take turns, led by the one on the side of the turn."""
        first, middle = self.stances[-1], self._middle(key)
        turn = self.facings[key] - self.facings[key - 1]
        pairs = max(math.ceil(abs(turn) / _MOST_STEP_TURN - 1e-6), 1)
        for step in range(1, 2 * pairs + 1):
            foot, share = (step + (turn < 0)) % 2, (step + 1) // 2 / pairs
            tips, yaws = list(self.stances[-1].tips), list(self.stances[-1].yaws)
            written = (1 - share) * self.written[key - 1, foot] + share * self.written[key, foot]
            tips[foot] = middle + written * cmath.exp(1j * (self.facings[key - 1] + share * turn))
            yaws[foot] = first.yaws[foot] + share * (self.yaws[key][foot] - first.yaws[foot])
            at = key - 1 + step / (2 * pairs)
            self.stances.append(_Stance(at, (at, at), (True, True), tuple(tips), tuple(yaws), foot))


def pivots(dancer: Dancer, rises: Floats) -> Floats:
    """By foot and span, how far behind its tip it turns: on the ball, unless it is on pointe."""
    highest = np.maximum(np.maximum(rises[:, :-1], rises[:, 1:]), DEMI)
    return np.array([foot.bearing(rise) for foot, rise in zip(dancer.feet, highest, strict=True)])
