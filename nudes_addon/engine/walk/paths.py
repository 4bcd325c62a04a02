"""A way over the ground, and where along it the steps fall."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, length
from ...motion.poses.balance import LEVEL, Ground

# Each of these uses up one whole step, as a full step's length on the level does.
_TURN_PER_STEP = np.radians(38)
_CLIMB_PER_STEP = 0.22  # Leg lengths.

_SAMPLES_PER_STEP = 16  # How finely the path is measured.
_MOST_STRETCH = 1.04  # Steps are lengthened by up to this factor, before one more is taken.


@dataclass(frozen=True, eq=False)
class Path:
    """Points along the way, and the facing at each. Two points at one place turn on the spot."""

    points: Floats  # (P, 3)
    yaws: Floats  # (P,), not wrapped.

    @classmethod
    def through(cls, points: Floats, facing: float | None = None) -> "Path":
        """Returns the polyline through the points. It begins by turning from any given `facing`."""
        is_distinct = np.append(True, level_distances(points) > 1e-6)
        points = points[is_distinct]
        segments = np.diff(points, axis=0)
        yaws = np.arctan2(segments[:, 0], segments[:, 2])
        first_yaw = yaws[0] if facing is None else facing
        yaws = np.unwrap(np.append(first_yaw, yaws))
        # Each segment has its own facing, so a corner is a turn on the spot.
        return cls(np.repeat(points, 2, axis=0)[:-1], np.repeat(yaws, 2)[1:])

    @property
    def length(self) -> float:
        """Its length as it is seen from above."""
        return float(level_distances(self.points).sum())

    def cut(self, distance: float) -> "Path":
        """Returns the path's first stretch of this length, or all of it if it is shorter."""
        along = np.append(0, np.cumsum(level_distances(self.points)))
        if distance >= along[-1]:
            return self
        is_kept = along < distance
        end = [np.interp(distance, along, coordinate) for coordinate in self.points.T]
        return Path(np.vstack([self.points[is_kept], end]), self.yaws[: is_kept.sum() + 1])


class StepRamp(NamedTuple):
    """How steps grow from a standstill and shrink to one. Each is a share of a full step."""

    first: float
    last: float
    gain: float  # From each step to the next.

    def shares(self, count: int) -> Floats:
        """Returns the size of each of so many steps."""
        gains = self.gain * np.arange(count)
        shares: Floats = np.minimum(self.first + gains, self.last + gains[::-1]).clip(max=1)
        return shares


class Stations(NamedTuple):
    """Where the body is on its path: at the start, and then over each foot that lands.

    The last step only closes the feet, so the last two rows have the same point.
    """

    points: Floats  # (L + 1, 3)
    yaws: Floats
    shares: Floats  # Of a full step, in the step that gets there.


def level_distances(points: Floats) -> Floats:
    """Returns the distances (P - 1,) from each point to the next, as they are seen from above."""
    return length(np.diff(points, axis=0) * LEVEL)


def space_steps(
    path: Path, full_step: float, ramp: StepRamp, ground: Ground | None, leg_length: float
) -> Stations:
    """Divides a path into steps, which are shorter at its ends, round a bend and on a slope."""
    fine = _resampled(path, full_step)
    # This measures the path in full steps.
    along = np.append(0, np.cumsum(_step_costs(fine, full_step, ground, leg_length) + 1e-9))
    total = along[-1]
    count = max(int(total), 1)
    while ramp.shares(count).sum() * _MOST_STRETCH < total:
        count += 1
    shares = ramp.shares(count)
    marks = np.cumsum([0, *shares, 0]) * total / shares.sum()

    # The body turns through a corner and not at it, so the facing is a mean over about a step.
    reach = np.minimum(np.minimum(marks, total - marks), 0.5)
    yaws = [np.interp(at, along, fine.yaws) for at in (marks - reach, marks, marks + reach)]
    points = _interpolate_points(marks, along, fine.points)
    return Stations(points, np.mean(yaws, axis=0), np.diff(marks, prepend=0))


def _resampled(path: Path, full_step: float) -> Path:
    """Returns the path with its points evenly and closely spaced, in travel and turn together."""
    costs = np.hypot(level_distances(path.points) / full_step, np.diff(path.yaws) / _TURN_PER_STEP)
    along = np.append(0, np.cumsum(costs + 1e-9))
    marks = np.linspace(0, along[-1], int(_SAMPLES_PER_STEP * along[-1]) + 2)
    return Path(_interpolate_points(marks, along, path.points), np.interp(marks, along, path.yaws))


def _step_costs(path: Path, full_step: float, ground: Ground | None, leg_length: float) -> Floats:
    """Returns the share of a full step that each segment takes, by its travel, turn and climb."""
    heights = path.points[:, 1] if ground is None else ground(path.points)
    travel = level_distances(path.points) / full_step
    turn = _mean_over_a_step(np.abs(np.diff(path.yaws))) / _TURN_PER_STEP
    # Averaged so, a stair's edge counts as its slope does.
    climb = _mean_over_a_step(np.abs(np.diff(heights))) / (_CLIMB_PER_STEP * leg_length)
    costs: Floats = np.sqrt(travel**2 + turn**2 + climb**2)
    return costs


def _mean_over_a_step(values: Floats) -> Floats:
    width = _SAMPLES_PER_STEP + 1
    padded = np.pad(values, _SAMPLES_PER_STEP // 2, "edge")
    return np.convolve(padded, np.ones(width) / width, "valid")


def _interpolate_points(marks: Floats, along: Floats, points: Floats) -> Floats:
    return np.column_stack([np.interp(marks, along, coordinate) for coordinate in points.T])
