"""The tasks that keep parts out of each other, and out of planes such as the floor.

A *gap* is a signed distance in units, which is negative where two things overlap.
"""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np

from ...geometry.arrays import Floats, Indices, dot, length
from ...geometry.contact import distances
from ...geometry.ellipsoids import Ellipsoids
from .kinematics import Pose
from .task import Linearisation, Priority, Task

# A gap wider than this many units gets no row, as one step of the solver is unlikely to close it.
_PAIR_CUTOFF = 25.0
_PLANE_CUTOFF = 60.0  # A plane's rows are cheap, so more of them are kept.


class AxisCache(NamedTuple):
    """The separating axis that was last found for each pair, to warm-start the next query.

    The gap along any axis is quick to find, and is a lower bound on the true gap. The array is
    wrapped so that `Task.only` does not copy it, and a task shares it with all of its slices.

    Attributes:
        normals: Unit vectors from the second part to the first, or zero if unknown, (N, 3).
    """

    normals: Floats


@dataclass(frozen=True, eq=False)
class GapTask(Task):
    """Keeps pairs of ellipsoids apart. Make one with `of`.

    Each entry has one residual, in units. With n as the contact normal and p as the nearest point:

        r = gap(first, second) - min_gap >= 0
        dr/dq = n . (dp/dq on the first - dp/dq on the second)

    Attributes:
        first, second: The two parts of each pair, (N,).
        min_gaps: The least gap that is allowed, (N,). It is negative where the two may overlap.
        cache: The separating axes of the task that this one was sliced from.
        cache_rows: Each entry's row in the cache, (N,).
        cutoff: The gap from which a pair gets no row.
    """

    first: Indices
    second: Indices
    min_gaps: Floats
    cache: AxisCache
    cache_rows: Indices

    is_inequality = True
    cutoff: ClassVar[float] = _PAIR_CUTOFF

    @classmethod
    def of(
        cls, samples: Indices, priority: Priority, first: Indices, second: Indices, min_gaps: Floats
    ) -> Self:
        """Makes the task with an empty cache."""
        cache = AxisCache(np.zeros((len(samples), 3)))
        return cls(samples, priority, first, second, min_gaps, cache, np.arange(len(samples)))

    def gaps(self, shapes: Ellipsoids) -> Floats:
        """Returns each pair's gap (N,) among these shapes (S, P), and updates the cache.

        Two cheap lower bounds cull the pairs first, so a gap over the `cutoff` may be understated.
        """
        flat = shapes.flat()
        sample_starts = self.samples * shapes.centres.shape[1]
        first = sample_starts + self.first
        second = sample_starts + self.second
        gaps = _bounding_box_gaps(flat, first, second)

        near = np.flatnonzero(gaps < self.cutoff)
        normals = self.cache.normals[self.cache_rows[near]]
        gaps[near] = _gaps_along(flat, first[near], second[near], normals)

        is_still_near = gaps[near] < self.cutoff
        near = near[is_still_near]
        guess = gaps[near], normals[is_still_near]
        first_shapes = flat.only(first[near])
        second_shapes = flat.only(second[near])
        gaps[near], normals = distances(second_shapes, first_shapes, self.cutoff, 0, guess)
        self.cache.normals[self.cache_rows[near]] = normals
        return gaps

    def linearise(self, pose: Pose) -> Linearisation:
        gaps = self.gaps(pose.shapes)
        near = np.flatnonzero(gaps < self.cutoff)
        samples = self.samples[near]
        first = self.first[near]
        normals = self.cache.normals[self.cache_rows[near]]
        # The two nearest points lie on one normal, so either gives the same speeds along it.
        points = pose.shapes.only(samples, first).farthest(-normals)
        influence = pose.linkage.influence
        relative_influence = influence[first] - influence[self.second[near]]
        jacobian = pose.speeds_along(samples, points, normals) * relative_influence
        return Linearisation(samples, gaps[near] - self.min_gaps[near], jacobian)


class TouchTask(GapTask):
    """Holds pairs of ellipsoids exactly `min_gaps` apart, from however far away they start."""

    is_inequality = False
    cutoff = np.inf


def _bounding_box_gaps(shapes: Ellipsoids, first: Indices, second: Indices) -> Floats:
    """Returns the widest gap between each pair's axis-aligned bounding boxes, along x, y or z."""
    gaps = np.full(len(first), -np.inf)
    for centres, extents in zip(shapes.centres.T, shapes.half_extents().T, strict=True):
        axis_gaps = np.abs(centres[first] - centres[second]) - extents[first] - extents[second]
        gaps = np.maximum(gaps, axis_gaps)
    return gaps


def _gaps_along(shapes: Ellipsoids, first: Indices, second: Indices, normals: Floats) -> Floats:
    """Returns each pair's gap along a normal from the second to the first, or -inf without one."""
    gaps = np.where(normals.any(axis=1), 0.0, -np.inf)
    for sign, parts in ((1, first), (-1, second)):
        centres, orientations, semi_axes = (array.take(parts, 0) for array in shapes)
        local_normals = np.einsum("nij,ni->nj", orientations, normals)
        extents = length(local_normals * semi_axes)
        gaps += sign * dot(centres, normals) - extents
    return gaps


@dataclass(frozen=True, eq=False)
class PlaneTask(Task):
    """Keeps ellipsoids on the free side of planes.

    Each entry has one residual, in units. With p as the part's support point against the normal,
    which is its point that lies deepest toward the plane:

        r = normal . p - offset - min_gap >= 0

    Attributes:
        parts: The parts, (N,).
        normals: Each plane's unit normal in the scene, toward the free side, (N, 3).
        offsets: How far along its normal each plane lies from the scene's origin, (N,).
        min_gaps: The least gap that is allowed, (N,). It is negative where the part may sink in.
    """

    parts: Indices
    normals: Floats
    offsets: Floats
    min_gaps: Floats

    is_inequality = True
    cutoff: ClassVar[float] = _PLANE_CUTOFF

    def gaps(self, shapes: Ellipsoids) -> Floats:
        """Returns each part's gap (N,) from its plane, among these shapes (S, P)."""
        return dot(self._support_points(shapes), self.normals) - self.offsets

    def linearise(self, pose: Pose) -> Linearisation:
        points = self._support_points(pose.shapes)
        residuals = dot(points, self.normals) - self.offsets - self.min_gaps
        near = np.flatnonzero(residuals < self.cutoff)
        speeds = pose.speeds_along(self.samples[near], points[near], self.normals[near])
        jacobian = speeds * pose.linkage.influence[self.parts[near]]
        return Linearisation(self.samples[near], residuals[near], jacobian)

    def _support_points(self, shapes: Ellipsoids) -> Floats:
        return shapes.only(self.samples, self.parts).farthest(-self.normals)


class RestingTask(PlaneTask):
    """Holds ellipsoids exactly `min_gaps` off their planes, from however far away they start."""

    is_inequality = False
    cutoff = np.inf
