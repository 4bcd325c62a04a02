"""Levenberg-Marquardt descent to the least smooth correction that meets some tasks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, dot, transposed
from .kinematics import Linkage
from .spline import Spline, Windows, padded
from .tasks import Rows, Task

_MOST_ROUNDS = (10, 14)  # as a rule, and in a thorough solve
_LEAST_GAIN = (0.04, 0.02)  # likewise, the share of a cost that another round must promise to save
_LONGEST_TURN = 0.4  # radians in one round, within which a task is nearly linear
_RETREAT = 0.3  # A step that raises the cost is damped to about this share of its length.
_ROUNDING = 1e-3  # A guide often lies just on a bound, and its last bits must not decide.
_NOTHING = 1e-6  # a cost
_MOST_GUESSES = 4  # at which inequalities bind, in one round
_STICKINESS = 0.3  # A row goes on binding within this of its bound, or the guesses would chatter.


class Solution(NamedTuple):
    points: Floats  # the spline's control points, (K, D)
    correction: Floats  # (S, D)
    rows: Rows  # the tasks there
    costs: Floats  # by window


class _State(NamedTuple):
    points: Floats  # the spline's control points, (K, D)
    rows: Rows  # the tasks there
    costs: Floats  # by window
    dampings: Floats  # by window


@dataclass(frozen=True, eq=False)
class Problem:
    """The cost of a correction is its effort, and the sum of its tasks' weighted squared errors.

    So the guide's posture needs no task: it is what the effort is measured from. One task outranks
    another by a much greater weight.
    """

    linkage: Linkage
    windows: Windows
    tasks: Sequence[Task]
    is_thorough: bool = False

    @cached_property
    def spline(self) -> Spline:
        return Spline(self.windows)

    def only(self, chosen: Flags) -> "Problem":
        """With just these windows."""
        samples = chosen[self.windows.numbers]
        tasks = [task.only(samples) for task in self.tasks]
        linkage, windows = self.linkage.only(samples), self.windows.only(samples)
        return Problem(linkage, windows, tasks, self.is_thorough)

    def solve(self, start: Floats | None = None) -> Solution:
        """The nearest minimum to these control points, or to the guide itself.

        Descent cannot choose the way round an obstacle. The caller does, by the `start`.
        """
        shape = self.spline.size, len(self.linkage.freedoms)
        points = np.zeros(shape) if start is None else start.copy()
        rows = self.rows(points)
        costs = self.costs(points, rows)
        dampings, is_open = np.zeros(len(costs)), costs > _NOTHING
        part, was_open = self, np.ones(len(costs), dtype=bool)
        samples, finished = np.arange(len(self.windows.seconds)), []
        for _ in range(_MOST_ROUNDS[self.is_thorough]):
            if not is_open.any():
                break
            # A window that is finished costs no more time.
            if not (going := is_open[was_open]).all():
                kept = going[part.windows.numbers]
                finished.append(
                    rows._replace(samples=samples[rows.samples]).only(~kept[rows.samples])
                )
                rows, part, samples = rows.of_samples(kept), part.only(going), samples[kept]
            own, was_open = is_open[self.spline.numbers], is_open.copy()
            state = _State(points[own], rows, costs[was_open], dampings[was_open])
            state, is_open[was_open] = part._improved(state)
            points[own], rows, costs[was_open], dampings[was_open] = state
        finished.append(rows._replace(samples=samples[rows.samples]))
        return Solution(points, self.spline.at_samples(points), Rows.together(finished), costs)

    def rows(self, points: Floats) -> Rows:
        pose = self.linkage.pose(self.spline.at_samples(points))
        return Rows.together([task.rows(pose) for task in self.tasks])

    def costs(self, points: Floats, rows: Rows) -> Floats:
        """By window."""
        efforts = self.spline.efforts(points, self.linkage.costs)
        return efforts + np.bincount(self.windows.numbers[rows.samples], rows.costs(), len(efforts))

    def _improved(self, state: "_State") -> tuple["_State", Flags]:
        """After one more round; and by window, whether another is worth its time."""
        (points, rows, costs, dampings), numbers = state, self.spline.numbers
        step, expected = self._step(points, rows, dampings[numbers])
        least = self.costs(points + step, expected)
        turns = np.abs(self.spline.at_samples(step)[:, ~self.linkage.is_slide])
        turns = np.maximum.reduceat(turns.max(axis=1, initial=0), self.windows.firsts)
        shares = _LONGEST_TURN / np.maximum(turns, _LONGEST_TURN)

        tried = points + shares[numbers, None] * step
        new_rows = self.rows(tried)
        new_costs = self.costs(tried, new_rows)
        is_better = new_costs < costs
        # A window is finished if the linear guess came true, or if that promised little.
        gain = _LEAST_GAIN[self.is_thorough]
        is_true = (np.abs(new_costs - least) < gain * new_costs) & (dampings == 0)
        is_open = ~is_true & (np.abs(costs - least) > gain * costs)

        # A damping as great as the cost's own curvature along a step would halve that step.
        sizes = np.bincount(numbers, np.square(step * self.linkage.costs).sum(axis=1))
        curvatures = np.abs(costs - least) / (sizes + _NOTHING)
        retreat = (dampings + curvatures) * (1 / (_RETREAT * shares) - 1)
        taken = is_better[self.windows.numbers]
        state = _State(
            np.where(is_better[numbers, None], tried, points),
            Rows.together(
                [new_rows.only(taken[new_rows.samples]), rows.only(~taken[rows.samples])]
            ),
            np.minimum(new_costs, costs),
            np.where(is_better, _RETREAT * dampings, retreat),
        )
        return state, is_open

    def _step(self, points: Floats, rows: Rows, dampings: Floats) -> tuple[Floats, Rows]:
        """The best change to the control points if the tasks were linear, and the rows then."""
        rows = rows.only(np.argsort(rows.samples, kind="stable"))
        weighted = rows.weights[:, None] * np.column_stack([rows.jacobian, rows.errors])
        binds = ~rows.is_inequality | (rows.errors < -_ROUNDING)
        for _ in range(_MOST_GUESSES):
            by_sample = padded(weighted[binds], rows.samples[binds], len(self.windows.seconds))
            squares = transposed(by_sample) @ by_sample
            step = self.spline.best_step(points, self.linkage.costs, squares, dampings)
            errors = rows.errors + dot(rows.jacobian, self.spline.at_samples(step)[rows.samples])
            binding = ~rows.is_inequality | (errors < -_ROUNDING) | (binds & (errors < _STICKINESS))
            if (binding == binds).all():
                break
            binds = binding
        return step, rows._replace(errors=errors)
