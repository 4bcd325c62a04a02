"""Closes digits until they touch. All is in the hand's own space."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ...body.fingers import INDEX, LEAST, LINKS, MOST, THUMB, Digits
from ...geometry.arrays import Floats, Indices, length, unit

# For points, the nearest ones of a surface. No inside is needed, as flesh never steps through it.
Nearest = Callable[[Floats], Floats]

TOUCHING = 0.35
_PRESS = 0.15  # how far a step may go into a surface, or the last would never be taken
_MOST_STEPS = 60
_JOINT_OF = np.array([0, 0, 0, 1, 2])  # by angle
_THUMB_STARTS = list(product((-52, -40, -27, -13, 2, 15, 28), (-32, -14, 4)))
_EASY_THUMB = np.array([-25, -22, 5, 25, 25])
_WEB = np.array([[0.25], [0.5], [0.75]])
_SKIN = 1.0  # by which the skin of the palm and of the thumb's mound may stand off its cones


class Closed(NamedTuple):
    """By row, a digit as it has ended."""

    angles: Floats
    centres: Floats  # of its balls
    gaps: Floats  # from each of those to the surface
    ways: Floats

    def only(self, row: int) -> "Closed":
        return Closed(*(each[row] for each in self))

    @property
    def touches(self) -> bool:
        """Past its root, which is a part of the palm, and without sinking in anywhere."""
        return bool(self.gaps[3:].min() < 2 * TOUCHING and self.gaps.min() > -1)

    @property
    def pressure(self) -> Floats:
        """The way that it pushes."""
        return unit(np.exp(-self.gaps.clip(0) / 2) * np.arange(len(self.gaps)) ** 2 @ self.ways)


@dataclass(frozen=True, eq=False)
class Closer:
    digits: Digits
    nearest: Nearest

    def measured(self, digit: int, angles: Floats) -> Closed:
        centres = self.digits.centres(digit, angles)
        ways = self.nearest(centres.reshape(-1, 3)).reshape(centres.shape) - centres
        links, along, radii = self.digits.balls[digit]
        is_mound = (digit == THUMB) & ((links == 0) | ((links == 1) & (along < 6)))
        return Closed(angles, centres, length(ways) - radii - _SKIN * is_mound, unit(ways))

    def close(self, digit: int, starts: Floats, ends: Floats) -> Closed:
        """All joints bend together. A link that touches stops those before it; the rest go on."""
        links, levers = self.digits.balls[digit].links, _levers(self.digits, digit)
        swings = np.radians(np.abs(ends - starts)) @ np.eye(3)[_JOINT_OF]
        shares, free = np.zeros(swings.shape), np.ones(swings.shape, dtype=bool)
        found, rows = self.measured(digit, starts.astype(float)), np.arange(len(starts))
        for _ in range(_MOST_STEPS):
            last_touching = np.where(found.gaps < TOUCHING, links, -1).max(axis=1)
            free &= (np.arange(3) > last_touching[:, None]) & (shares < 1)
            if not len(rows := np.flatnonzero(free.any(axis=1))):
                break
            speeds = (swings * free)[rows] @ levers
            steps = ((found.gaps[rows].clip(0) + _PRESS) / (speeds + 1e-9)).min(axis=1)
            shares[rows] = np.minimum(shares[rows] + steps[:, None] * free[rows], 1)
            angles = (starts + (ends - starts) * shares[:, _JOINT_OF])[rows]
            for whole, moved in zip(found, self.measured(digit, angles), strict=True):
                whole[rows] = moved
        return found

    def fingers(self, start: Floats, end: Floats) -> list[Closed]:
        return [self.close(n, start[None, n], end[None, n]).only(0) for n in range(1, 5)]

    def thumb(self, fingers: list[Closed], against: Floats) -> tuple[Closed, Floats, float]:
        """The best of many ways to close it, against fingers that push that way.

        Gives also where it starts from, and how poor it is.
        """
        spreads, bends = np.array(_THUMB_STARTS, dtype=float).T
        twists = (0.7 * spreads - 8).clip(LEAST[THUMB, 1], 10)
        starts = np.column_stack([spreads, twists, bends, 0 * bends, 0 * bends - 5])
        swing = np.array([[0, 0, 40, 55, 65], [-45, -15, 8, 20, 25]])[1 * (spreads > 10)]
        found = self.close(THUMB, starts, (starts + swing).clip(LEAST[THUMB], MOST[THUMB]))
        balls, others = self.digits.balls[THUMB], self.digits.balls[1:]
        flesh = np.vstack([each.centres for each in fingers])
        apart = length(found.centres[:, :, None] - flesh) - balls.radii[:, None]
        overlaps = -(apart - np.concatenate([each.radii for each in others])).min(axis=(1, 2))
        costs = (overlaps - 1.5).clip(0) + (((found.angles - _EASY_THUMB) / 55) ** 2).sum(axis=1)
        costs += found.gaps[:, balls.links == 2].min(axis=1).clip(0, 20) / 5
        costs += 10 * (found.gaps[:, balls.links > 0][:, 1:].min(axis=1) > 2 * TOUCHING)
        found.gaps[:, 0] = np.minimum(found.gaps[:, 0], self._web_gaps(found.angles))
        costs += 5 * (-found.gaps.min(axis=1) - 0.5).clip(0)
        for row in range(len(costs)):
            own = found.only(row)
            costs[row] += 3 * (1 + own.pressure @ against) + 100 * (not own.touches)
        best = int(costs.argmin())
        return found.only(best), starts[best], float(costs[best])

    def _web_gaps(self, angles: Floats) -> Floats:
        """By row, of the flesh that is stretched from the thumb to the root of the index."""
        joints = self.digits.frames(THUMB, angles)[0][:, 1, None]
        centres = (joints + _WEB * (self.digits.bases[INDEX] * (1, 0.7, 1) - joints)).reshape(-1, 3)
        gaps = length(self.nearest(centres) - centres) - self.digits.radii[THUMB, 1]
        result: Floats = gaps.reshape(len(angles), -1).min(axis=1)
        return result


@cache
def _levers(digits: Digits, digit: int) -> Floats:
    """By joint and ball, the farthest that the ball can be from a joint that moves it."""
    (links, along, _), joints = digits.balls[digit], np.cumsum([0, *LINKS[digit, :2]])
    result: Floats = (joints[links] + along - joints[:, None]).clip(0)
    return result


@cache
def palm_balls(digits: Digits) -> tuple[Floats, Floats]:
    """Centres and radii."""
    shares: Indices = np.arange(10)[:, None, None]
    balls = digits.palm[:, 0] + (digits.palm[:, 1] - digits.palm[:, 0]) * shares / 9
    balls = np.vstack([balls.reshape(-1, 4), [*digits.bases[THUMB], digits.radii[THUMB, 0]]])
    return balls[:, :3], balls[:, 3] + _SKIN
