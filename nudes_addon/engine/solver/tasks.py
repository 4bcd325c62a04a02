"""The interface of a task, and the tasks that put something at a goal.

Shapes are written as in `kinematics`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, cross, dot, transposed
from ...geometry.rotations import left_jacobian, to_rotation_vector
from .kinematics import Pose


class Priority(NamedTuple):
    """How much an error costs, against moving a limb by one unit. It is Huber's loss.

    The cost is (weight * error)^2 as far as `give`, and from there on grows evenly. So a task pulls
    no harder than weight^2 * give, and one that cannot be met does not drag a greater one along.
    """

    weight: float
    give: float = math.inf

    def weights(self, misses: Floats) -> Floats:
        """Those with which least squares pulls as hard as this does, at errors of these sizes."""
        weights: Floats = self.weight / np.sqrt(np.maximum(misses / self.give, 1))
        return weights


class Rows(NamedTuple):
    """A task made linear about a pose. Each row is one number in one sample."""

    samples: Indices  # (N,)
    errors: Floats  # (N,)
    jacobian: Floats  # (N, D): the slope of each error against each freedom in that sample

    @classmethod
    def of(cls, samples: Indices, errors: Floats, jacobian: Floats) -> "Rows":
        """From errors (N, K) and a Jacobian (N, K, D), with K rows to each sample."""
        each = np.repeat(samples, errors.shape[1])
        return cls(each, errors.ravel(), jacobian.reshape(errors.size, jacobian.shape[-1]))

    @classmethod
    def together(cls, several: Sequence["Rows"]) -> "Rows":
        return cls._make(np.concatenate(each) for each in zip(*several, strict=True))

    def only(self, chosen: Flags | Indices) -> "Rows":
        return Rows._make(each[chosen] for each in self)

    def of_samples(self, chosen: Flags) -> "Rows":
        """The rows of these samples, which are numbered anew."""
        rows = self.only(chosen[self.samples])
        return rows._replace(samples=(np.cumsum(chosen) - 1)[rows.samples])

    def after(self, change: Floats) -> "Rows":
        """As they would be after this change (S, D) in the correction, if they were linear."""
        return self._replace(errors=self.errors + dot(self.jacobian, change[self.samples]))


@dataclass(frozen=True, eq=False)
class Task(ABC):
    """Something that is asked of N things, each in one sample. Every array has a row for each."""

    samples: Indices
    priority: Priority

    is_inequality: ClassVar[bool] = False  # An error above nought then costs nothing.
    radian: ClassVar[float] = 0.0  # the error that one radian makes, if it is an angle

    @abstractmethod
    def rows(self, pose: Pose) -> Rows:
        """An inequality may leave out the rows that are far from being broken."""

    def misses(self, errors: Floats) -> Floats:
        """How much of each error costs anything."""
        return (-errors).clip(0) if self.is_inequality else np.abs(errors)

    def only(self, chosen: Flags) -> Self:
        """What it asks in these samples, which are numbered anew."""
        kept = np.flatnonzero(chosen[self.samples])
        arrays = {name: each for name, each in vars(self).items() if isinstance(each, np.ndarray)}
        own: dict[str, Any] = {name: each[kept] for name, each in arrays.items()}
        return replace(self, **own | {"samples": (np.cumsum(chosen) - 1)[own["samples"]]})


@dataclass(frozen=True, eq=False)
class PointTask(Task):
    """Points of the body go to places. The error is in units, along each of the scene's axes."""

    parts: Indices  # (N,)
    offsets: Floats  # (N, 3), from each part's centre on its own axes
    goals: Floats  # (N, 3)

    def rows(self, pose: Pose) -> Rows:
        points = pose.points(self.samples, self.parts, self.offsets)
        velocities = pose.velocities(self.samples, points)
        jacobian = transposed(velocities) * pose.linkage.carries[self.parts, None]
        return Rows.of(self.samples, points - self.goals, jacobian)


@dataclass(frozen=True, eq=False)
class OrientationTask(Task):
    """Parts turn to orientations. The error is the rotation vector from each goal, in radians."""

    parts: Indices  # (N,)
    goals: Floats  # (N, 3, 3)

    radian = 1.0

    def rows(self, pose: Pose) -> Rows:
        orientations = pose.shapes.orientations[self.samples, self.parts]
        errors = to_rotation_vector(orientations @ transposed(self.goals))
        turning = transposed(pose.angular[self.samples]) * pose.linkage.carries[self.parts, None]
        jacobian: Floats = np.linalg.inv(left_jacobian(errors)) @ turning
        return Rows.of(self.samples, errors, jacobian)


@dataclass(frozen=True, eq=False)
class CentreOfMassTask(Task):
    """A centre of mass goes over places on the floor. The error is in units, along x and z."""

    masses: tuple[float, ...]  # by part, and nought for the parts of other figures
    goals: Floats  # (N, 3)

    def rows(self, pose: Pose) -> Rows:
        shares, centres = (
            np.divide(self.masses, sum(self.masses)),
            pose.shapes.centres[self.samples],
        )
        carried = (pose.linkage.carries * shares[:, None]).T  # (D, P)
        # A freedom moves the whole centre as it moves the centre of what it carries, by that share.
        velocities = pose.linear[self.samples] * carried.sum(axis=1)[:, None]
        velocities += cross(pose.angular[self.samples], carried @ centres)
        errors = shares @ centres - self.goals
        return Rows.of(self.samples, errors[:, ::2], transposed(velocities)[:, ::2])
