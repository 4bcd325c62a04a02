"""Gauss-Newton descent to the least smooth correction that meets some tasks.

Each sample is damped by the forces that act in it, after Sugihara's "Solvability-unconcerned
inverse kinematics" (2011). So no step is ever tried and taken back, and a place where the tasks
conflict holds up neither the rest of its window nor the other limbs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...geometry.arrays import Flags, Floats, transposed
from .kinematics import Linkage
from .spline import Spline, Windows, padded
from .tasks import Rows, Task

# By round, the most that a control point moves, in radians of a usual lever. The first are
# short enough not to take a limb through anything, and the last make a wavering limb settle.
_STRIDES = (0.24, 0.24, 0.24, 0.24, 0.2, 0.16, 0.12, 0.08, 0.05, 0.03, 0.02, 0.01)
_LINEAR = (0.012, 0.002)  # likewise, within which a sample keeps its rows; less if it is thorough
_SETTLING = 6  # knots about a sample that has moved, which may have to follow it
_WORTH_CUTTING = 0.8  # the share of the samples that is left
_CURVATURE = 0.25  # how fast an error's slope changes, against what one radian of a lever makes
_ROUNDING = 1e-3  # A guide often lies just on a bound, and its last bits must not decide.
_SLIGHT = 0.2  # an error that is not worth another guess, or another round
_MOST_GUESSES = 3  # at which inequalities bind, in one round


@dataclass(frozen=True, eq=False)
class Problem:
    """The cost of a correction is its effort, and the sum of what its tasks' errors cost.

    So the guide's posture needs no task: it is what the effort is measured from.
    """

    linkage: Linkage
    windows: Windows
    tasks: Sequence[Task]

    @cached_property
    def spline(self) -> Spline:
        return Spline(self.windows)

    def only(self, samples: Flags) -> "Problem":
        tasks = [task.only(samples) for task in self.tasks]
        return Problem(self.linkage.only(samples), self.windows.only(samples), tasks)

    def solve(self, start: Floats | None = None, is_thorough: bool = False) -> Floats:
        """The spline's control points (K, D) at the minimum nearest to these, or to the guide.

        Descent cannot choose the way round an obstacle. The caller does, by the `start`.
        """
        shape = self.spline.size, len(self.linkage.freedoms)
        points = np.zeros(shape) if start is None else start.copy()
        part, own = self, np.arange(len(points))
        is_held = np.zeros(len(points), dtype=bool)
        # The correction at which each sample's rows were made.
        linear_at = self.spline.at_samples(points)
        rows = self._rows(linear_at)
        for stride in _STRIDES:
            step = part._step(points[own], rows, is_held)
            step *= stride / np.maximum(part._sizes(step), stride)[:, None]
            points[own] += step

            change, correction = (part.spline.at_samples(each) for each in (step, points[own]))
            is_stale = part._sizes(correction - linear_at) > _LINEAR[is_thorough]
            for task, each in zip(part.tasks, rows, strict=True):
                was, now = (task.misses(e.errors) for e in (each, each.after(change)))
                is_stale[each.samples[(now > _SLIGHT) & (was - now > _SLIGHT)]] = True
            if not is_stale.any() or stride == _STRIDES[-1]:
                break
            linear_at[is_stale] = correction[is_stale]
            rows = part._renewed([each.after(change) for each in rows], is_stale, correction)

            # What has settled costs no more time.
            is_open = part.windows.near(is_stale, _SETTLING * part.windows.spacing)
            if is_open.mean() < _WORTH_CUTTING:
                rows, linear_at = [each.of_samples(is_open) for each in rows], linear_at[is_open]
                rest = replace(part.only(is_open), windows=part.windows.cut(is_open))
                kept = rest.spline.among(part.spline, is_open)
                is_held = (is_held | part.spline.acting(~is_open))[kept]
                own, part = own[kept], rest
        return points

    @cached_property
    def _lever(self) -> float:
        """The units that the end of a usual lever moves for a radian."""
        return float(np.median(self.linkage.costs[~self.linkage.is_slide]))

    def _sizes(self, changes: Floats) -> Floats:
        """Of each row of changes to the freedoms, in radians of a usual lever."""
        sizes: Floats = np.abs(changes * self.linkage.costs).max(axis=1) / self._lever
        return sizes

    def _rows(self, correction: Floats) -> list[Rows]:
        pose = self.linkage.pose(correction)
        return [task.rows(pose) for task in self.tasks]

    def _renewed(self, rows: list[Rows], is_stale: Flags, correction: Floats) -> list[Rows]:
        samples = np.flatnonzero(is_stale)
        fresh = self.only(is_stale)._rows(correction[samples])
        return [
            Rows.together([old.only(~is_stale[old.samples]), new._replace(samples=samples[new[0]])])
            for old, new in zip(rows, fresh, strict=True)
        ]

    def _step(self, points: Floats, by_task: list[Rows], is_held: Flags) -> Floats:
        """The best change to the control points, if the tasks were linear."""
        count, costs = len(self.windows.seconds), self.linkage.costs
        rows = Rows.together(by_task)
        order = np.argsort(rows.samples, kind="stable")
        rows, traits = rows.only(order), np.vstack(list(map(self._traits, self.tasks, by_task)))
        weights, curvatures, is_equality = traits[order].T
        binds = (is_equality > 0) | (rows.errors < -_ROUNDING)

        # A force that is at work bends the cost too, by as much as its own error is not linear.
        forces = (weights**2 * np.abs(rows.errors) * curvatures)[binds, None]
        bending = padded(
            forces * (np.abs(rows.jacobian[binds]) > _ROUNDING), rows.samples[binds], count
        )
        dampings = bending.sum(axis=1) * (costs / self._lever) ** 2

        weighted = weights[:, None] * np.column_stack([rows.jacobian, rows.errors])
        diagonal = np.arange(len(costs))
        for guess in range(_MOST_GUESSES):
            by_sample = padded(weighted[binds], rows.samples[binds], count)
            squares = transposed(by_sample) @ by_sample
            squares[:, diagonal, diagonal] += dampings
            step = self.spline.best_step(points, costs, squares, is_held)
            errors = rows.after(self.spline.at_samples(step)).errors
            is_broken = ~binds & (errors < -_ROUNDING)
            if not (errors[is_broken] < -_SLIGHT).any():
                break
            # Rows are let go only once, or the guesses could go round in a circle.
            binds = is_broken | (
                binds & ((is_equality > 0) | (errors < _ROUNDING**2) | (guess > 0))
            )
        return step

    def _traits(self, task: Task, rows: Rows) -> Floats:
        """By row: its weight, its curvature, and 1 if it is an equality."""
        misses = task.misses(rows.errors)
        curvature = _CURVATURE * (task.radian or self._lever)
        traits = np.tile([0.0, curvature, not task.is_inequality], (len(misses), 1))
        traits[:, 0] = task.priority.weights(misses)
        return traits
