"""Forward kinematics of a guide with a correction, and the Jacobians of points on it.

In the shapes, S counts samples, P parts, D degrees of freedom, and N the rows that are asked for.
Lengths are in NUDES units, and angles in radians.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...body.tree import Tree
from ...geometry.arrays import Flags, Floats, Indices, apply, cross, transposed
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import from_rotation_vector, left_jacobian


class Freedom(NamedTuple):
    """One degree of freedom: a part turns on its joint, or a root slides.

    A turn is about one of the part's own axes, as the guide has them. So a correction is always
    small, and has no singular pose. A slide is along one of the scene's axes.
    """

    part: int
    axis: int
    cost: float  # the units of movement that one radian, or one unit, of it is as bad as
    is_slide: bool = False


class Linkage:
    """Figures that follow a guide, with the freedoms by which it may be corrected."""

    def __init__(
        self, tree: Tree, guide: Ellipsoids, joints: Floats, freedoms: Sequence[Freedom]
    ) -> None:
        """`guide` is (S, P). `joints`, (S, P, 3), are the points in the scene that they turn on."""
        self.tree, self.guide, self.joints, self.freedoms = tree, guide, joints, freedoms
        self.parts = np.array([each.part for each in freedoms], dtype=np.intp)
        self.axes = np.array([each.axis for each in freedoms], dtype=np.intp)
        self.is_slide = np.array([each.is_slide for each in freedoms], dtype=bool)
        self.costs = np.array([each.cost for each in freedoms])
        # By part and freedom, 1 where the one is moved by the other.
        self.carries = np.zeros((len(tree.order), len(freedoms)))
        for number, freedom in enumerate(freedoms):
            self.carries[tree.branch(freedom.part), number] = 1
        self.free_parts = [part for part in tree.order if part in self.parts]
        self.moved_parts = [part for part in tree.order if self.carries[part].any()]

    def only(self, samples: Flags | Indices) -> "Linkage":
        return Linkage(self.tree, self.guide.only(samples), self.joints[samples], self.freedoms)

    def corrected(self, correction: Floats) -> "Linkage":
        """With the guide as this correction (S, D) leaves it."""
        pose = self.pose(correction)
        return Linkage(self.tree, pose.shapes, pose.joints, self.freedoms)

    def by_part(self, correction: Floats) -> tuple[Floats, Floats]:
        """A correction (S, D) as each part's rotation vector and slide, both (S, P, 3)."""
        vectors = np.zeros((2, *self.joints.shape))
        vectors[self.is_slide.astype(int), :, self.parts, self.axes] = correction.T
        return vectors[0], vectors[1]

    def pose(self, correction: Floats) -> "Pose":
        """The guide with a correction (S, D)."""
        guide, tree = self.guide, self.tree
        vectors, slides = self.by_part(correction)
        free = self.free_parts
        own_turns = dict(
            zip(free, from_rotation_vector(vectors[:, free]).swapaxes(0, 1), strict=True)
        )
        centres, orientations, joints = (
            guide.centres.copy(),
            guide.orientations.copy(),
            self.joints.copy(),
        )
        # By part, the turn in the scene that takes it from the guide to the pose.
        changes: dict[int, Floats] = {}
        for part in self.moved_parts:
            parent = tree.parent[part]
            if parent in changes:
                from_parent = self.joints[:, part] - self.joints[:, parent]
                joints[:, part] = joints[:, parent] + apply(changes[parent], from_parent)
                orientations[:, part] = changes[parent] @ orientations[:, part]
            if part in own_turns:
                joints[:, part] += slides[:, part]
                orientations[:, part] = orientations[:, part] @ own_turns[part]
                changes[part] = orientations[:, part] @ transposed(guide.orientations[:, part])
            else:
                changes[part] = changes[parent]
            from_joint = guide.centres[:, part] - self.joints[:, part]
            centres[:, part] = joints[:, part] + apply(changes[part], from_joint)
        shapes = Ellipsoids(centres, orientations, guide.semi_axes)
        return Pose(self, shapes, joints, *self._screws(orientations, joints, vectors))

    def _screws(
        self, orientations: Floats, joints: Floats, vectors: Floats
    ) -> tuple[Floats, Floats]:
        """Each freedom's angular velocity, and the velocity that it gives the scene's origin."""
        free = self.free_parts
        # The transposed left Jacobian is the right one, which is on the turned part's own axes.
        axes = orientations[:, free] @ transposed(left_jacobian(vectors[:, free]))
        places = [free.index(part) for part in self.parts]
        angular = transposed(axes)[:, places, self.axes] * ~self.is_slide[:, None]
        linear = cross(joints[:, self.parts], angular)
        linear[:, self.is_slide] = np.eye(3)[self.axes[self.is_slide]]
        return angular, linear


@dataclass(frozen=True, eq=False)
class Pose:
    """Where a linkage is in every sample, and how it would move with each freedom.

    A point p that a freedom carries moves at `linear + angular x p` for each unit of that freedom.
    """

    linkage: Linkage
    shapes: Ellipsoids  # (S, P)
    joints: Floats  # (S, P, 3)
    angular: Floats  # (S, D, 3)
    linear: Floats  # (S, D, 3)

    def points(self, samples: Indices, parts: Indices, offsets: Floats) -> Floats:
        """In the scene, (N, 3). Each offset is from its part's centre, on that part's own axes."""
        shapes = self.shapes
        return shapes.centres[samples, parts] + apply(shapes.orientations[samples, parts], offsets)

    def velocities(self, samples: Indices, points: Floats) -> Floats:
        """Of points (N, 3), if each freedom carried them: (N, D, 3)."""
        return self.linear[samples] + cross(self.angular[samples], points[:, None])

    def speeds_along(self, samples: Indices, points: Floats, directions: Floats) -> Floats:
        """The same along a direction for each point: (N, D). It is quicker than `velocities`."""
        moments = cross(points, directions)
        return apply(self.linear[samples], directions) + apply(self.angular[samples], moments)
