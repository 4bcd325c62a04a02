"""The tasks that keep parts out of each other, and out of planes such as the floor.

Each error is a signed distance less the least that is wanted, in units. Shapes are written as in
`kinematics`.
"""

from dataclasses import dataclass, field

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, dot, length
from ...geometry.contact import distances, gap_bounds
from ...geometry.ellipsoids import Ellipsoids
from .kinematics import Pose
from .tasks import Rows, Task

NEAR = 25.0  # units; a wider gap is left out, as one step of the solver is unlikely to close it


@dataclass(frozen=True, eq=False)
class GapTask(Task):
    """Pairs of ellipsoids stay apart, or touch."""

    first: Indices  # (N,), parts
    second: Indices  # (N,), parts
    least: Floats  # (N,); it is negative where the two may press together
    is_touch: Flags  # (N,): the gap must be no wider either

    # (N, 3): the directions that last parted them. The gap along one is quick to find, and is never
    # more than the true one. Nought is no direction.
    partings: Floats = field(default_factory=lambda: np.zeros((0, 3)))

    def __post_init__(self) -> None:
        if len(self.partings) != len(self.samples):
            object.__setattr__(self, "partings", np.zeros((len(self.samples), 3)))

    def gaps(self, shapes: Ellipsoids, is_rough: bool = False) -> tuple[Floats, Floats]:
        """Each pair's signed distance, and the way to move its first part to widen that.

        One that is not NEAR may be understated. Rough ones are quick, and have no directions.
        """
        gaps, normals = self._along_partings(shapes), self.partings
        near = np.flatnonzero((gaps < (self.least if is_rough else NEAR)) | self.is_touch)
        first, second = (
            shapes.only(self.samples[near], p[near]) for p in (self.first, self.second)
        )
        if is_rough:
            gaps[near] = gap_bounds(second, first)
        else:
            widest, guess = np.inf if self.is_touch.any() else NEAR, (gaps[near], normals[near])
            gaps[near], normals[near] = distances(second, first, widest, 0, guess)
        return gaps, normals.copy()

    def _along_partings(self, shapes: Ellipsoids) -> Floats:
        centres, axes = shapes.centres.reshape(-1, 3), shapes.orientations.reshape(-1, 3, 3)
        sizes, starts = shapes.semi_axes.reshape(-1, 3), self.samples * shapes.centres.shape[1]
        gaps = np.where(self.partings.any(axis=1), 0.0, -np.inf)
        for sense, parts in ((1, starts + self.first), (-1, starts + self.second)):
            own = np.einsum("nij,ni->nj", axes.take(parts, 0), self.partings) * sizes.take(parts, 0)
            gaps += sense * dot(centres.take(parts, 0), self.partings) - length(own)
        return gaps

    def rows(self, pose: Pose) -> Rows:
        gaps, normals = self.gaps(pose.shapes)
        near = np.flatnonzero((gaps < NEAR) | self.is_touch)
        samples, first, normals = self.samples[near], self.first[near], normals[near]
        # The two nearest points lie on one normal, so either gives the same speeds along it.
        points = pose.shapes.only(samples, first).farthest(-normals)
        parting = pose.linkage.carries[first] - pose.linkage.carries[self.second[near]]
        jacobian = pose.speeds_along(samples, points, normals) * parting
        errors = gaps[near] - self.least[near]
        return Rows(samples, errors, jacobian, self.weights[near], ~self.is_touch[near])


@dataclass(frozen=True, eq=False)
class PlaneTask(Task):
    """Ellipsoids stay on one side of planes."""

    parts: Indices  # (N,)
    normals: Floats  # (N, 3), toward the side that is free
    levels: Floats  # (N,): how far along its normal each plane lies from the scene's origin
    least: Floats  # (N,)

    def gaps(self, shapes: Ellipsoids) -> tuple[Floats, Floats]:
        """Each one's signed distance from its plane, and its point that is deepest."""
        points = shapes.only(self.samples, self.parts).farthest(-self.normals)
        return dot(points, self.normals) - self.levels, points

    def rows(self, pose: Pose) -> Rows:
        gaps, points = self.gaps(pose.shapes)
        near = np.flatnonzero(gaps - self.least < NEAR)
        samples = self.samples[near]
        speeds = pose.speeds_along(samples, points[near], self.normals[near])
        jacobian = speeds * pose.linkage.carries[self.parts[near]]
        errors = gaps[near] - self.least[near]
        return Rows(samples, errors, jacobian, self.weights[near], np.ones(len(near), dtype=bool))
