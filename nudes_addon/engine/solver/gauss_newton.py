"""Damped Gauss-Newton descent to the smallest, smoothest correction that meets some tasks.

Each iteration linearises the tasks, finds which inequalities are active, solves the normal
equations for a step in the spline's control points, and clamps that step to a trust region.

The damping is Levenberg-Marquardt's, but is set in each sample by the residuals there, after
Sugihara's "Solvability-unconcerned inverse kinematics" (2011). So no step is ever tried and taken
back, and a place where tasks conflict holds up neither the rest of its window nor the other limbs.

The size of a change is measured in *lever radians*: its greatest cost in any one degree of freedom,
over the cost of a radian at a typical joint. That puts rotations and translations on one scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, flags_at, transposed
from .kinematics import Linkage
from .spline import Spline, Windows, padded_groups
from .task import Linearisation, Task

# The most that a control point moves in each iteration, in lever radians. The first steps are short
# enough not to take a limb through anything, and the last make an oscillating limb settle.
_TRUST_RADII = (0.24, 0.24, 0.24, 0.24, 0.2, 0.16, 0.12, 0.08, 0.05, 0.03, 0.02, 0.01)
# A sample is linearised again once it has moved by this many lever radians.
_LINEAR_RANGE = 0.012
_THOROUGH_LINEAR_RANGE = 0.002
_SETTLING_KNOTS = 6  # Samples within this many knots of one that has moved may have to follow it.
# A residual's second derivative is taken to be this fraction of its change for a radian.
_CURVATURE = 0.25
_MAX_ACTIVE_SET_ROUNDS = 3
# These two are in each residual's own unit.
_ROUNDING = 1e-3  # A guide often lies just on a bound, and its last bits must not decide.
_NEGLIGIBLE = 0.2  # A smaller violation is not worth another round, or another iteration.


@dataclass(frozen=True, eq=False)
class Problem:
    """A nonlinear least-squares problem: minimise a correction's effort plus its tasks' losses.

    The effort is measured from the guide, so no posture task is needed. To use it:

        problem = Problem(linkage, Windows.whole(seconds), tasks)
        correction = problem.spline.evaluate(problem.solve())
        shapes = linkage.pose(correction).shapes

    Attributes:
        linkage: The guide in S samples, and what may move.
        windows: The times of the same S samples.
        tasks: At least one task.
    """

    linkage: Linkage
    windows: Windows
    tasks: Sequence[Task]

    @cached_property
    def spline(self) -> Spline:
        return Spline(self.windows)

    @cached_property
    def typical_lever(self) -> float:
        """The median cost of a radian, which is about the length in units that a joint swings."""
        return float(np.median(self.linkage.costs[~self.linkage.is_translation]))

    def only(self, is_chosen: Flags) -> "Problem":
        """Returns the problem in just the chosen samples (S,)."""
        tasks = [task.only(is_chosen) for task in self.tasks]
        return Problem(self.linkage.only(is_chosen), self.windows.only(is_chosen), tasks)

    def linearise(self, correction: Floats) -> list[Linearisation]:
        """Linearises each task about a correction (S, D)."""
        pose = self.linkage.pose(correction)
        return [task.linearise(pose) for task in self.tasks]

    def solve(
        self,
        start: Floats | None = None,
        is_thorough: bool = False,
        trust_radii: Sequence[float] = _TRUST_RADII,
    ) -> Floats:
        """Descends toward a local minimum, and returns the spline's control points (K, D) there.

        It stops when no sample needs linearising again, or after the last of the trust radii. It
        raises nothing if a task cannot be met, so the caller has to measure what is left.

        Args:
            start: The control points to start from, which by default are zero. Descent cannot
                choose the way round an obstacle, so the caller chooses it by these.
            is_thorough: Whether to linearise again after smaller changes, which is slower.
            trust_radii: The longest step of each iteration, in lever radians.
        """
        shape = self.spline.size, len(self.linkage.dofs)
        control_points = np.zeros(shape) if start is None else start.copy()
        linear_range = _THOROUGH_LINEAR_RANGE if is_thorough else _LINEAR_RANGE
        _Descent(self, control_points, linear_range).run(trust_radii)
        return control_points


class _Descent:
    """The state of one solve. Its problem shrinks as samples settle, so they cost no more time.

    Attributes:
        control_points: Those of the whole problem, which are changed in place.
        problem: The part of the problem that is still being solved. The rest refer to this.
        indices: The index of each of its control points among the whole problem's.
        is_pinned: Whether each of its control points also acts on a settled sample, and must stay.
        linearised_at: The correction (S, D) about which each sample was last linearised.
        models: Each task's linearisation, with the residuals that it predicts at present.
    """

    def __init__(self, problem: Problem, control_points: Floats, linear_range: float) -> None:
        self.control_points = control_points
        self.linear_range = linear_range
        self.problem = problem
        self.indices = np.arange(len(control_points))
        self.is_pinned = np.zeros(len(control_points), dtype=bool)
        self.linearised_at = problem.spline.evaluate(control_points)
        self.models = problem.linearise(self.linearised_at)

    def run(self, trust_radii: Sequence[float]) -> None:
        for number, trust_radius in enumerate(trust_radii, start=1):
            step = self._take_step(trust_radius)
            change = self.problem.spline.evaluate(step)
            correction = self.problem.spline.evaluate(self.control_points[self.indices])
            predicted = [model.after(change) for model in self.models]
            is_stale = self._stale_samples(correction, predicted)
            if not is_stale.any() or number == len(trust_radii):
                break
            self._relinearise(is_stale, correction, predicted)
            self._drop_settled_samples(is_stale)

    def _take_step(self, trust_radius: float) -> Floats:
        """Moves the control points by a step that is clamped point by point, and returns it."""
        control_points = self.control_points[self.indices]
        step = _gauss_newton_step(self.problem, control_points, self.models, self.is_pinned)
        step *= trust_radius / np.maximum(self._lever_radians(step), trust_radius)[:, None]
        self.control_points[self.indices] += step
        return step

    def _lever_radians(self, changes: Floats) -> Floats:
        """Returns the size of each row of changes to the D degrees of freedom."""
        greatest_costs: Floats = np.abs(changes * self.problem.linkage.costs).max(axis=1)
        return greatest_costs / self.problem.typical_lever

    def _stale_samples(self, correction: Floats, predicted: list[Linearisation]) -> Flags:
        """Flags the samples that have left their linear range, or have a task still improving."""
        is_stale = self._lever_radians(correction - self.linearised_at) > self.linear_range
        for task, model, prediction in zip(self.problem.tasks, self.models, predicted, strict=True):
            before = task.violations(model.residuals)
            after = task.violations(prediction.residuals)
            is_improving = (after > _NEGLIGIBLE) & (before - after > _NEGLIGIBLE)
            is_stale[model.samples[is_improving]] = True
        return is_stale

    def _relinearise(
        self, is_stale: Flags, correction: Floats, predicted: list[Linearisation]
    ) -> None:
        """Linearises the stale samples afresh. The others keep their predicted rows."""
        stale = np.flatnonzero(is_stale)
        self.linearised_at[is_stale] = correction[is_stale]
        fresh = self.problem.only(is_stale).linearise(correction[stale])
        self.models = []
        for old, new in zip(predicted, fresh, strict=True):
            kept = old.only(~is_stale[old.samples])
            renumbered = new._replace(samples=stale[new.samples])
            self.models.append(Linearisation.together([kept, renumbered]))

    def _drop_settled_samples(self, is_stale: Flags) -> None:
        """Cuts the problem down to the samples near stale ones.

        It does so however little that saves. Otherwise, how long a place went on being solved
        would depend on what else is in the problem, and an edit would differ from a fresh dance.
        """
        old = self.problem
        is_unsettled = _near(old, is_stale)
        if is_unsettled.all():
            return
        self.problem = replace(old.only(is_unsettled), windows=old.windows.split(is_unsettled))
        self.models = [model.in_samples(is_unsettled) for model in self.models]
        self.linearised_at = self.linearised_at[is_unsettled]
        kept = self.problem.spline.indices_in(old.spline, is_unsettled)
        self.is_pinned = (self.is_pinned | old.spline.acts_on(~is_unsettled))[kept]
        self.indices = self.indices[kept]


class _Stack(NamedTuple):
    """The rows of all the tasks, sorted by sample, with what each needs from its task, (R,)."""

    model: Linearisation
    weights: Floats
    curvatures: Floats
    is_equality: Flags

    @classmethod
    def of(cls, problem: Problem, models: list[Linearisation]) -> "_Stack":
        weights = []
        curvatures = []
        for task, model in zip(problem.tasks, models, strict=True):
            weights.append(task.priority.weights(task.violations(model.residuals)))
            curvatures.append(_CURVATURE * (task.residual_per_radian or problem.typical_lever))
        is_inequality = np.array([task.is_inequality for task in problem.tasks])
        owners = np.repeat(np.arange(len(models)), [len(model.samples) for model in models])

        stacked = Linearisation.together(models)
        order = np.argsort(stacked.samples, kind="stable")
        return cls(
            model=stacked.only(order),
            weights=np.concatenate(weights)[order],
            curvatures=np.array(curvatures)[owners[order]],
            is_equality=~is_inequality[owners[order]],
        )


def _gauss_newton_step(
    problem: Problem, control_points: Floats, models: list[Linearisation], is_pinned: Flags
) -> Floats:
    """Returns the step (K, D) that would be best if the tasks were linear.

    The inequalities go by an active-set method: those that are active count as equalities, and
    the set is revised for as long as the step would violate others. It is revised only near those,
    so that the step in one place does not depend on what happens far from it.
    """
    stack = _Stack.of(problem, models)
    model = stack.model
    is_active = stack.is_equality | (model.residuals < -_ROUNDING)
    damping = _damping(problem, stack, is_active)
    weighted_rows = stack.weights[:, None] * np.column_stack([model.jacobian, model.residuals])
    sample_count, dof_count = damping.shape
    diagonal = np.arange(dof_count)

    for round_number in range(_MAX_ACTIVE_SET_ROUNDS):
        by_sample = padded_groups(weighted_rows[is_active], model.samples[is_active], sample_count)
        quadratics = transposed(by_sample) @ by_sample
        quadratics[:, diagonal, diagonal] += damping
        step = problem.spline.best_step(
            control_points, problem.linkage.costs, quadratics, is_pinned
        )
        residuals = model.after(problem.spline.evaluate(step)).residuals
        is_newly_violated = ~is_active & (residuals < -_ROUNDING)
        needs_revision = is_newly_violated & (residuals < -_NEGLIGIBLE)
        if not needs_revision.any():
            break
        is_revised = _near(problem, flags_at(model.samples[needs_revision], sample_count))
        is_revised = is_revised[model.samples]
        # Rows are released only in the first round, or the active set could cycle.
        if round_number == 0:
            is_active &= stack.is_equality | (residuals < _ROUNDING**2) | ~is_revised
        is_active |= is_newly_violated & is_revised
    return step


def _near(problem: Problem, is_chosen: Flags) -> Flags:
    """Flags the samples (S,) that may have to follow a change in the chosen ones."""
    windows = problem.windows
    return windows.near(is_chosen, _SETTLING_KNOTS * windows.knot_spacing)


def _damping(problem: Problem, stack: _Stack, is_active: Flags) -> Floats:
    """Returns the Levenberg-Marquardt damping of each degree of freedom in each sample, (S, D).

    It stands for the term of the Hessian that Gauss-Newton leaves out, which is each residual
    times its own second derivative. Over the sample's active rows that depend on d:

        damping[d] = (cost[d] / typical lever)^2 * sum of weight^2 |r| curvature
    """
    model = stack.model
    second_order = (stack.weights**2 * np.abs(model.residuals) * stack.curvatures)[is_active, None]
    depends_on_dof = np.abs(model.jacobian[is_active]) > _ROUNDING
    sample_count = len(problem.windows.seconds)
    by_sample = padded_groups(second_order * depends_on_dof, model.samples[is_active], sample_count)
    damping: Floats = by_sample.sum(axis=1) * (problem.linkage.costs / problem.typical_lever) ** 2
    return damping
