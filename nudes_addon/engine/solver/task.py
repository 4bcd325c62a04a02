"""The interface between the solver and what is asked of it. `Task` tells how to add a task.

The package's docstring explains the letters in the shapes, and the units.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, dot
from .kinematics import Pose


class Priority(NamedTuple):
    """What a task's residuals cost, as a Huber loss. With w as `weight` and d as `huber_delta`:

        loss(r) = w^2 r^2               where |r| <= d
        loss(r) = w^2 d (2 |r| - d)     beyond that

    So a task pulls no harder than w^2 d, and one that cannot be met does not drag a stronger one
    along. Where two tasks conflict badly, the one with the greater w^2 d wins.

    Attributes:
        weight: A residual of 1 costs as much as to move a limb this many units off its guide.
        huber_delta: The residual at which the pull stops growing, in the residual's own unit. The
            default gives plain least squares.
    """

    weight: float
    huber_delta: float = math.inf

    def weights(self, violations: Floats) -> Floats:
        """Returns the weights (R,) with which least squares pulls as hard as this loss does.

        They hold at residuals of these sizes, as in iteratively reweighted least squares.
        """
        weights: Floats = self.weight / np.sqrt(np.maximum(violations / self.huber_delta, 1))
        return weights


class Linearisation(NamedTuple):
    """A task to first order about a pose. For a change dq (S, D) in the correction, row i is

        r[i](q + dq) = residuals[i] + jacobian[i] @ dq[samples[i]]

    Attributes:
        samples: The one sample that each row depends on, (R,), in any order.
        residuals: The scalar residuals, (R,).
        jacobian: Each residual's derivative by each degree of freedom in its sample, (R, D).
    """

    samples: Indices
    residuals: Floats
    jacobian: Floats

    @classmethod
    def of_vectors(cls, samples: Indices, residuals: Floats, jacobian: Floats) -> "Linearisation":
        """Flattens vector residuals (N, M) and their Jacobian (N, M, D) into N * M rows."""
        row_samples = np.repeat(samples, residuals.shape[1])
        row_jacobian = jacobian.reshape(residuals.size, jacobian.shape[-1])
        return cls(row_samples, residuals.ravel(), row_jacobian)

    @classmethod
    def together(cls, several: Sequence["Linearisation"]) -> "Linearisation":
        """Stacks the rows of several."""
        return cls._make(np.concatenate(arrays) for arrays in zip(*several, strict=True))

    def only(self, rows: Flags | Indices) -> "Linearisation":
        """Returns just these rows."""
        return Linearisation._make(array[rows] for array in self)

    def in_samples(self, is_chosen: Flags) -> "Linearisation":
        """Returns the rows of the chosen samples (S,), with those samples renumbered from 0."""
        kept = self.only(is_chosen[self.samples])
        return kept._replace(samples=_renumbered(kept.samples, is_chosen))

    def after(self, change: Floats) -> "Linearisation":
        """Predicts the residuals after a change (S, D) in the correction."""
        return self._replace(residuals=self.residuals + dot(self.jacobian, change[self.samples]))


@dataclass(frozen=True, eq=False)
class Task(ABC):
    """Something that the solver should make true, as residuals r(q) of the correction q.

    An equality asks for r = 0, and an inequality for r >= 0. Both are soft: what is left costs as
    the `priority` says. A task is a batch of N *entries*, each of which asks for one thing in one
    sample, such as "the right hand is at this point in sample 12". A sample may have any number
    of entries, and an entry any number of scalar residuals.

    To add a task:

    1. Subclass this as a dataclass with `frozen=True, eq=False`. Every field that is a NumPy array
       must have the N entries along its first axis, because `only` slices them all. Keep anything
       else in another type, as `CentreOfMassTask` keeps its masses in a tuple.
    2. Write `linearise`. A residual may depend only on the pose in its own sample. `Pose` has the
       derivatives of points and orientations, and `Linkage.influence` says which apply to a part.
    3. Set `is_inequality` if it is one, and `residual_per_radian` if the residual is an angle.
    4. Scale the weight to the residual's unit. The solver leaves a residual under about 0.2 to
       the linear model, so units and degrees are good measures.
    5. Put an instance among a `Problem`'s tasks. `correction/tasks.py` builds those of a dance,
       with the priorities in `correction/demands.py`, and `reach/body_ik.py` those of a reach.
       A dance is solved only about its faults, so see the recipe in `docs/architecture.md` too.
    6. Add it to `every_task` in `tests/engine/test_solver.py`, and to the test there that checks
       each Jacobian against finite differences.

    This task keeps the centres of parts under a ceiling:

        @dataclass(frozen=True, eq=False)
        class CeilingTask(Task):
            parts: Indices  # (N,)
            heights: Floats  # (N,)

            is_inequality = True

            def linearise(self, pose: Pose) -> Linearisation:
                centres = pose.shapes.centres[self.samples, self.parts]
                rising = pose.velocities(self.samples, centres)[..., 1]
                jacobian = -rising * pose.linkage.influence[self.parts]
                return Linearisation(self.samples, self.heights - centres[:, 1], jacobian)

    Attributes:
        samples: Each entry's sample, (N,), as an index into the problem's S samples.
        priority: What the residuals cost.
        is_inequality: Whether a positive residual costs nothing.
        residual_per_radian: How much one radian at a joint changes a residual that is an angle:
            1 for radians, and 57.3 for degrees. It scales the damping. Leave it at 0 for a length,
            and the solver takes the length of a typical lever.
    """

    samples: Indices
    priority: Priority

    is_inequality: ClassVar[bool] = False
    residual_per_radian: ClassVar[float] = 0.0

    @abstractmethod
    def linearise(self, pose: Pose) -> Linearisation:
        """Returns the residuals in this pose and their Jacobian, both unweighted.

        The solver calls this up to once an iteration, often on `only` the samples that have moved.
        An inequality may leave out the rows that one step is unlikely to violate.
        """

    def violations(self, residuals: Floats) -> Floats:
        """Returns the size of each residual, or 0 for an inequality that holds."""
        if self.is_inequality:
            return (-residuals).clip(0)
        return np.abs(residuals)

    def only(self, is_chosen: Flags) -> Self:
        """Returns the entries of the chosen samples (S,), with those samples renumbered from 0."""
        kept = self.among(is_chosen[self.samples])
        return replace(kept, samples=_renumbered(kept.samples, is_chosen))

    def among(self, is_chosen: Flags) -> Self:
        """Returns just the chosen entries (N,)."""
        entries = np.flatnonzero(is_chosen)
        arrays: dict[str, Any] = {
            name: field[entries]
            for name, field in vars(self).items()
            if isinstance(field, np.ndarray)
        }
        return replace(self, **arrays)


def _renumbered(samples: Indices, is_chosen: Flags) -> Indices:
    """Returns the index of each of these samples among the chosen ones."""
    indices: Indices = (np.cumsum(is_chosen) - 1)[samples]
    return indices
