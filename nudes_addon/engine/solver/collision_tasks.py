"""The tasks that keep parts out of each other, and out of planes such as the floor.

Each error is a signed distance less the least that is wanted, in units. Shapes are written as in
`kinematics`.
"""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np

from ...geometry.arrays import Floats, Indices, dot, length
from ...geometry.contact import distances
from ...geometry.ellipsoids import Ellipsoids
from .kinematics import Pose
from .tasks import Priority, Rows, Task

NEAR = 25.0  # units; a wider gap is left out, as one step of the solver is unlikely to close it
_NEAR_PLANE = 60.0  # likewise; these rows are cheap


class Partings(NamedTuple):
    """The directions (N, 3) that last parted some pairs. Nought is no direction.

    The gap along one is quick to find, and is never more than the true gap. A task shares them with
    the parts of it that `only` gives, so each round of the solver goes on from the last.
    """

    directions: Floats


@dataclass(frozen=True, eq=False)
class GapTask(Task):
    """Pairs of ellipsoids stay apart."""

    first: Indices  # (N,), parts
    second: Indices  # (N,), parts
    least: Floats  # (N,); it is negative where the two may press together
    partings: Partings
    places: Indices  # (N,), among the partings

    is_inequality = True
    widest: ClassVar[float] = NEAR

    @classmethod
    def of(
        cls, samples: Indices, priority: Priority, first: Indices, second: Indices, least: Floats
    ) -> Self:
        partings, places = Partings(np.zeros((len(samples), 3))), np.arange(len(samples))
        return cls(samples, priority, first, second, least, partings, places)

    def gaps(self, shapes: Ellipsoids) -> Floats:
        """Each pair's signed distance. One that is over the `widest` may be understated."""
        every = shapes.flat()
        starts = self.samples * shapes.centres.shape[1]
        first, second = starts + self.first, starts + self.second
        gaps = _between_boxes(every, first, second)

        near = np.flatnonzero(gaps < self.widest)
        normals = self.partings.directions[self.places[near]]
        gaps[near] = _along(every, first[near], second[near], normals)

        is_near = gaps[near] < self.widest
        near, normals = near[is_near], normals[is_near]
        one, other = every.only(first[near]), every.only(second[near])
        gaps[near], normals = distances(other, one, self.widest, 0, (gaps[near], normals))
        self.partings.directions[self.places[near]] = normals
        return gaps

    def rows(self, pose: Pose) -> Rows:
        gaps = self.gaps(pose.shapes)
        near = np.flatnonzero(gaps < self.widest)
        samples, first = self.samples[near], self.first[near]
        normals = self.partings.directions[self.places[near]]
        # The two nearest points lie on one normal, so either gives the same speeds along it.
        points = pose.shapes.only(samples, first).farthest(-normals)
        parting = pose.linkage.carries[first] - pose.linkage.carries[self.second[near]]
        jacobian = pose.speeds_along(samples, points, normals) * parting
        return Rows(samples, gaps[near] - self.least[near], jacobian)


class TouchTask(GapTask):
    """Pairs of ellipsoids are no farther apart than the `least` either."""

    is_inequality = False
    widest = np.inf


def _between_boxes(every: Ellipsoids, first: Indices, second: Indices) -> Floats:
    """By pair, the widest gap along an axis of the scene."""
    gaps = np.full(len(first), -np.inf)
    for places, reaches in zip(every.centres.T, every.half_extents().T, strict=True):
        apart = np.abs(places[first] - places[second]) - reaches[first] - reaches[second]
        gaps = np.maximum(gaps, apart)
    return gaps


def _along(every: Ellipsoids, first: Indices, second: Indices, normals: Floats) -> Floats:
    """By pair, the gap along a direction from the second to the first."""
    gaps = np.where(normals.any(axis=1), 0.0, -np.inf)
    for sense, parts in ((1, first), (-1, second)):
        centres, axes, sizes = (each.take(parts, 0) for each in every)
        reaches = length(np.einsum("nij,ni->nj", axes, normals) * sizes)
        gaps += sense * dot(centres, normals) - reaches
    return gaps


@dataclass(frozen=True, eq=False)
class PlaneTask(Task):
    """Ellipsoids stay on one side of planes."""

    parts: Indices  # (N,)
    normals: Floats  # (N, 3), toward the side that is free
    levels: Floats  # (N,): how far along its normal each plane lies from the scene's origin
    least: Floats  # (N,)

    is_inequality = True

    def gaps(self, shapes: Ellipsoids) -> Floats:
        """Each one's signed distance from its plane."""
        return dot(self._deepest(shapes), self.normals) - self.levels

    def rows(self, pose: Pose) -> Rows:
        points = self._deepest(pose.shapes)
        errors = dot(points, self.normals) - self.levels - self.least
        near = np.flatnonzero(errors < _NEAR_PLANE)
        speeds = pose.speeds_along(self.samples[near], points[near], self.normals[near])
        jacobian = speeds * pose.linkage.carries[self.parts[near]]
        return Rows(self.samples[near], errors[near], jacobian)

    def _deepest(self, shapes: Ellipsoids) -> Floats:
        return shapes.only(self.samples, self.parts).farthest(-self.normals)
