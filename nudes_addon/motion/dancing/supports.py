"""Where on the floor each foot stands at each key, so that none slides while it bears weight.

Keys are added between the written ones where the weight changes feet, and for leaving and meeting
the floor. A place is the complex number z + ix, so that multiplying by
exp(i yaw) turns it to the right.
"""

import cmath
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Flags, Floats, Indices
from ..balance import bearing_points, support_centres
from ..dancer import Dancer
from ..feet import DEMI
from .moves import JUMP, TAKE_OFF, Moves
from .positions import LegGoals, Positions, rows_of

_BOTH = 2
_UNNOTICED = 0.45  # radians that the body may turn in a step, over a foot that does not


class _Stance(NamedTuple):
    key: float  # between two written ones, a fraction
    sources: tuple[int, int]  # the key that each leg takes its shape from
    bears: tuple[bool, bool]
    tips: tuple[complex, ...]
    yaws: tuple[float, ...]
    stepped: int = -1  # a foot that bore weight at the key before, and has moved since; or _BOTH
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
    springs: Flags  # by key alone: it leaves the floor there, or meets it

    def only(self, written: slice) -> "Supports":
        """From the first of these written keys to the last."""
        numbers = self.written[written]
        rows = slice(numbers[0], numbers[-1] + 1)
        legs = [rows_of(each, rows) for each in self.legs]
        planted = self.planted[:, rows.start : numbers[-1]]
        return Supports(
            self.times[rows],
            numbers - rows.start,
            legs,
            self.tips[:, rows],
            self.yaws[:, rows],
            planted,
            self.springs[rows],
        )

    def unsprung(self, side: int) -> LegGoals:
        """With no push written into the keys of take-offs and landings."""
        keys = np.arange(len(self.times))
        follows = np.append(False, self.planted[side]) & ~np.roll(self.springs, 1)
        return rows_of(self.legs[side], keys + self.springs * np.where(follows, -1, 1))

    def places(self, dancer: Dancer) -> NDArray[np.complex128]:
        """By written key, where the dancer stands, from where it started."""
        points = bearing_points(dancer.feet, self.tips, self.yaws, self.rises)
        x, _, z = support_centres(points, self.bears)[self.written].T
        places: NDArray[np.complex128] = z - z[0] + 1j * (x - x[0])
        return places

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
    planted = (
        bears[:, :-1]
        & bears[:, 1:]
        & (stepped[1:] != np.arange(2)[:, None])
        & (stepped[1:] != _BOTH)
    )
    legs = [_goals_at(*each, springs) for each in zip(keys.legs, sources, strict=True)]
    times = np.interp(key, np.arange(len(keys.times)), keys.times)
    places = np.stack([tips.imag, 0 * tips.real, tips.real], axis=-1)
    return Supports(times, np.flatnonzero(key % 1 == 0), legs, places, yaws, planted, springs)


def _goals_at(written: LegGoals, sources: Indices, springs: Flags) -> LegGoals:
    goals = rows_of(written, sources)
    goals.via[1:][sources[1:] == sources[:-1]] = 0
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
        self.moves, self.home = keys.moves, 0j
        self.leading: int | None = (
            None  # the foot that stepped last, while the feet are still apart
        )

    def plan(self) -> list[_Stance]:
        for key in range(1, len(self.bears)):
            was, now = self.bears[key - 1], self.bears[key]
            if self.moves and self.moves.is_open[key]:
                self._keep_apart(key)
            if self.moves and self.moves.kinds[key]:
                self._move(key, self.moves)
                continue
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
            if self.moves and not self.moves.is_open[key]:
                self.leading = None
        return self.stances

    def _keep_apart(self, key: int) -> None:
        turn = self.facings[key] - self.facings[key - 1]
        opening = self.turnouts[key] - self.turnouts[key - 1]
        self.offsets[key] = [each * cmath.exp(1j * turn) for each in self.offsets[key - 1]]
        self.yaws[key] = [
            yaw + turn + (2 * foot - 1) * opening for foot, yaw in enumerate(self.yaws[key - 1])
        ]

    def _move(self, key: int, moves: Moves) -> None:
        if moves.kinds[key] == JUMP:
            self._jump(key, moves)
        else:
            self._step(key, moves)
        self.home = self._middle(key + 1)

    def _jump(self, key: int, moves: Moves) -> None:
        last, stance = self.stances[-1], self._about(key, self._middle(key) + moves.ways[key])
        lands = key - TAKE_OFF
        if any(last.bears):
            self.stances.append(
                last._replace(key=key - 1 + moves.leaves[key], stepped=-1, springs=True)
            )
            lands = key - 1 + moves.lands[key]
        self.stances += [stance._replace(key=lands, stepped=_BOTH, springs=True), stance]

    def _step(self, key: int, moves: Moves) -> None:
        last, foot, lands = self.stances[-1], int(moves.feet[key]), float(moves.lands[key])
        other, tips, yaws = 1 - foot, list(last.tips), list(last.yaws)
        turned = (self.facings[key] - self.facings[key - 1]) * lands * (moves.turning[key, 0] == 0)
        facing = self.facings[key - 1] + turned
        if abs(turned) > _UNNOTICED:
            yaws[other] += turned
            swing = cmath.exp(1j * yaws[other]) - cmath.exp(1j * last.yaws[other])
            tips[other] += self.pivots[key - 1][other] * swing
        yaws[foot] = facing + (2 * foot - 1) * self.turnouts[key]
        ankle = tips[other] - self.ankle * cmath.exp(1j * yaws[other])
        ankle += self._stride(foot, moves.ways[key] * cmath.exp(-1j * facing)) * cmath.exp(
            1j * facing
        )
        tips[foot] = ankle + self.ankle * cmath.exp(1j * yaws[foot])
        self.leading = foot if moves.is_open[key] else None
        if moves.is_open[key]:
            middle = (ankle + tips[other] - self.ankle * cmath.exp(1j * yaws[other])) / 2
            self.offsets[key], self.yaws[key] = [tip - middle for tip in tips], yaws
            self.stances.append(
                _Stance(key, (key, key), (True, True), tuple(tips), tuple(yaws), foot)
            )
            return
        sources = (key - foot, key - 1 + foot)
        self.stances.append(
            _Stance(key - 1 + lands, sources, (True, True), tuple(tips), tuple(yaws), foot)
        )
        self._stand_on(key, foot)
        self.stances[-1] = self.stances[-1]._replace(stepped=other)

    def _stride(self, foot: int, way: complex) -> complex:
        """From the standing ankle, against the facing. A foot crosses in front, or behind."""
        stride = way + 1j * (2 * foot - 1) * self.closed
        crossing = min(max(1 - (2 * foot - 1) * stride.imag / self.closed, 0), 1)
        ahead = max(abs(stride.real), 2.2 * self.closed * crossing)
        return complex(ahead if way.real > -0.3 * self.closed else -ahead, stride.imag)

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
            self.stances.append(last._replace(key=key - 1 + TAKE_OFF, stepped=-1, springs=True))
        elif any(stance.bears):
            self.stances.append(stance._replace(key=key - TAKE_OFF, springs=True))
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
        stays = int(round(abs(middles[1] - self.home), 3) < round(abs(middles[0] - self.home), 3))
        stays = stays if self.leading is None else self.leading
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
        # The foot that led stays; or the one whose sign is unchanged; or the one nearer home.
        stays = min(
            unturned,
            key=lambda f: (f != self.leading, moved[f], round(abs(middles[f] - self.home), 3)),
        )
        steps = len(unturned) < 2 or abs(middles[0] - middles[1]) > 1e-6
        stance = self._about(key, middles[stays])
        self.stances.append(stance._replace(stepped=1 - stays if steps else -1))


def pivots(dancer: Dancer, rises: Floats) -> Floats:
    """By foot and span, how far behind its tip it turns: on the ball, unless it is on pointe."""
    highest = np.maximum(np.maximum(rises[:, :-1], rises[:, 1:]), DEMI)
    return np.array([foot.bearing(rise) for foot, rise in zip(dancer.feet, highest, strict=True)])
