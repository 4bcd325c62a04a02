"""A way over the ground, and where along it the steps fall."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats, length
from ...motion.poses.balance import LEVEL, Ground

_MOST_TURN = np.radians(38)  # in one step


@dataclass(frozen=True, eq=False)
class Path:
    """Points along the way, and the facing at each. Two at one place turn on the spot."""

    points: Floats
    yaws: Floats

    @classmethod
    def through(cls, points: Floats, facing: float | None = None) -> "Path":
        """It begins by turning from any `facing` that is given."""
        points = points[np.append(True, length(np.diff(points, axis=0) * LEVEL) > 1e-6)]
        steps = np.diff(points, axis=0)
        yaws = np.arctan2(steps[:, 0], steps[:, 2])
        yaws = np.unwrap(np.append(yaws[0] if facing is None else facing, yaws))
        # Each stretch has its own facing, so a corner is a turn on the spot.
        return cls(np.repeat(points, 2, axis=0)[:-1], np.repeat(yaws, 2)[1:])

    @property
    def length(self) -> float:
        return float(length(np.diff(self.points, axis=0) * LEVEL).sum())

    def cut(self, distance: float) -> "Path":
        along = np.append(0, np.cumsum(length(np.diff(self.points, axis=0) * LEVEL)))
        if distance >= along[-1]:
            return self
        kept = along < distance
        last = [np.interp(distance, along, each) for each in self.points.T]
        return Path(np.vstack([self.points[kept], last]), self.yaws[: kept.sum() + 1])


def spaced(
    path: Path, usual: float, ramps: tuple[float, ...], ground: Ground | None, leg: float
) -> tuple[Floats, Floats, Floats]:
    """The start and each landing: its point, its facing and its share of a full step.

    Steps are shorter at the start and the end, round a bend, and up or down a slope. `ramps`
    are the shares of the first and the last, and what each next one gains.
    """
    efforts = np.hypot(
        length(np.diff(path.points, axis=0) * LEVEL) / usual, np.diff(path.yaws) / _MOST_TURN
    )
    along = np.append(0, np.cumsum(efforts + 1e-9))
    fine = np.linspace(0, along[-1], int(16 * along[-1]) + 2)
    points = np.column_stack([np.interp(fine, along, each) for each in path.points.T])
    yaws = np.interp(fine, along, path.yaws)
    climbs = np.diff(points[:, 1] if ground is None else ground(points))
    # Over about a step, so that a stair's edge counts as its slope does.
    climbs, turns = (
        np.convolve(np.pad(np.abs(each), 8, "edge"), np.ones(17) / 17, "valid")
        for each in (climbs, np.diff(yaws))
    )
    level = length(np.diff(points, axis=0) * LEVEL) / usual
    costs = np.sqrt(level**2 + (turns / _MOST_TURN) ** 2 + (climbs / (0.22 * leg)) ** 2)
    along = np.append(0, np.cumsum(costs + 1e-9))
    first, last, ramp = ramps

    def shares(count: int) -> Floats:
        rising = ramp * np.arange(count)
        result: Floats = np.minimum(first + rising, last + rising[::-1]).clip(max=1)
        return result

    count = max(int(along[-1]), 1)
    while shares(count).sum() * 1.04 < along[-1]:
        count += 1
    marks = np.cumsum([0, *shares(count), 0]) * along[-1] / shares(count).sum()
    places = np.column_stack([np.interp(marks, along, each) for each in points.T])
    # The body turns through a corner, and not at it.
    near = np.minimum(np.minimum(marks, along[-1] - marks), 0.5)
    facings = np.mean([np.interp(marks + way * near, along, yaws) for way in (-1, 0, 1)], axis=0)
    return places, facings, np.diff(marks, prepend=0)
