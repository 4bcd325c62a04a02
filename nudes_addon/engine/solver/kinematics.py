"""Forward kinematics of a corrected guide, and the geometric Jacobians of points on it.

The package's docstring explains the letters in the shapes, and the units.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...body.tree import Tree
from ...geometry.arrays import Flags, Floats, Indices, apply, cross, transposed
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import from_rotation_vector, left_jacobian


class DegreeOfFreedom(NamedTuple):
    """One number that the solver may change: a part's rotation or a root's translation.

    A part's rotational degrees of freedom are the components of one rotation vector (exponential
    coordinates) on the part's own axes, as the guide has them. So a correction stays far from any
    singularity, however the guide turns. A translation is along one of the scene's axes.

    Attributes:
        part: The part that moves, with all its descendants.
        axis: 0, 1 or 2, for x, y or z.
        cost: The movement, in units, that counts as much as one radian or one unit of this. For
            a rotation it is about the length of the lever that the joint swings.
    """

    part: int
    axis: int
    cost: float
    is_translation: bool = False


class Linkage:
    """A kinematic tree that follows a guide, with the degrees of freedom that may correct it.

    A *correction* is an array (S, D), with a value for each of `dofs` in each sample. A correction
    of zero gives the guide. The tree may hold several figures.

    Attributes:
        guide: Every part in every sample, (S, P).
        joints: The point in the scene that each part of the guide turns about, (S, P, 3).
        parts, axes, costs, is_translation: The fields of `dofs` as arrays, (D,).
        influence: 1 where a part is moved by a degree of freedom, and otherwise 0, (P, D).
        free_parts: The parts that have a degree of freedom of their own, parents first.
        moved_parts: The free parts and their descendants, parents first.
    """

    def __init__(
        self, tree: Tree, guide: Ellipsoids, joints: Floats, dofs: Sequence[DegreeOfFreedom]
    ) -> None:
        self.tree = tree
        self.guide = guide
        self.joints = joints
        self.dofs = dofs
        self.parts = np.array([dof.part for dof in dofs], dtype=np.intp)
        self.axes = np.array([dof.axis for dof in dofs], dtype=np.intp)
        self.costs = np.array([dof.cost for dof in dofs])
        self.is_translation = np.array([dof.is_translation for dof in dofs], dtype=bool)
        self.influence = np.zeros((len(tree.order), len(dofs)))
        for column, dof in enumerate(dofs):
            self.influence[tree.branch(dof.part), column] = 1
        self.free_parts = [part for part in tree.order if part in self.parts]
        self.moved_parts = [part for part in tree.order if self.influence[part].any()]

    def only(self, samples: Flags | Indices) -> "Linkage":
        """Returns the linkage in just these samples."""
        return Linkage(self.tree, self.guide.only(samples), self.joints[samples], self.dofs)

    def corrected(self, correction: Floats) -> "Linkage":
        """Returns a linkage whose guide is this one's with the correction (S, D) applied."""
        pose = self.pose(correction)
        return Linkage(self.tree, pose.shapes, pose.joints, self.dofs)

    def pose(self, correction: Floats) -> "Pose":
        """Applies a correction (S, D) to the guide, by forward kinematics."""
        rotation_vectors, translations = self._by_part(correction)
        shapes, joints = self._forward_kinematics(rotation_vectors, translations)
        angular, linear = self._screw_axes(shapes.orientations, joints, rotation_vectors)
        return Pose(self, shapes, joints, angular, linear)

    def _by_part(self, correction: Floats) -> tuple[Floats, Floats]:
        """Unpacks a correction into each part's rotation vector and translation, both (S, P, 3)."""
        vectors = np.zeros((2, *self.joints.shape))
        vectors[self.is_translation.astype(int), :, self.parts, self.axes] = correction.T
        return vectors[0], vectors[1]

    def _forward_kinematics(
        self, rotation_vectors: Floats, translations: Floats
    ) -> tuple[Ellipsoids, Floats]:
        """Returns the corrected parts (S, P) and their joints (S, P, 3)."""
        guide = self.guide
        rotations = from_rotation_vector(rotation_vectors[:, self.free_parts])
        local_rotations = dict(zip(self.free_parts, rotations.swapaxes(0, 1), strict=True))
        centres = guide.centres.copy()
        orientations = guide.orientations.copy()
        joints = self.joints.copy()
        # Each part's delta is the rotation, in the scene, that takes it from the guide to the pose.
        deltas: dict[int, Floats] = {}
        for part in self.moved_parts:
            parent = self.tree.parent[part]
            if parent in deltas:
                from_parent = self.joints[:, part] - self.joints[:, parent]
                joints[:, part] = joints[:, parent] + apply(deltas[parent], from_parent)
                orientations[:, part] = deltas[parent] @ orientations[:, part]
            if part in local_rotations:
                joints[:, part] += translations[:, part]
                orientations[:, part] = orientations[:, part] @ local_rotations[part]
                deltas[part] = orientations[:, part] @ transposed(guide.orientations[:, part])
            else:
                deltas[part] = deltas[parent]
            from_joint = guide.centres[:, part] - self.joints[:, part]
            centres[:, part] = joints[:, part] + apply(deltas[part], from_joint)
        return Ellipsoids(centres, orientations, guide.semi_axes), joints

    def _screw_axes(
        self, orientations: Floats, joints: Floats, rotation_vectors: Floats
    ) -> tuple[Floats, Floats]:
        """Returns `Pose.angular` and `Pose.linear`, both (S, D, 3)."""
        free = self.free_parts
        # The right Jacobian of SO(3) takes a change of the rotation vector to an angular velocity
        # on the rotated part's own axes. It is the transpose of the left one.
        right_jacobians = transposed(left_jacobian(rotation_vectors[:, free]))
        scene_axes = orientations[:, free] @ right_jacobians
        owners = [free.index(part) for part in self.parts]
        is_rotation = ~self.is_translation
        angular = transposed(scene_axes)[:, owners, self.axes] * is_rotation[:, None]
        linear = cross(joints[:, self.parts], angular)
        linear[:, self.is_translation] = np.eye(3)[self.axes[self.is_translation]]
        return angular, linear


@dataclass(frozen=True, eq=False)
class Pose:
    """Where a corrected linkage is in every sample, and how each degree of freedom would move it.

    `angular` and `linear` are the screw axes of the degrees of freedom, which are the columns of
    the space Jacobian. A point p in the scene, on a part that degree of freedom d moves, has

        dp/dq[d] = linear[d] + cross(angular[d], p)

    The methods give that for every d. Multiply by `linkage.influence[part]` to zero the columns of
    those that do not move the part.

    Attributes:
        shapes: The corrected parts, (S, P).
        joints: The point in the scene that each part turns about, (S, P, 3).
        angular: The angular velocity in the scene, for a unit rate of each, (S, D, 3).
        linear: The velocity that each would give a point at the scene's origin, (S, D, 3).
    """

    linkage: Linkage
    shapes: Ellipsoids
    joints: Floats
    angular: Floats
    linear: Floats

    def points(self, samples: Indices, parts: Indices, offsets: Floats) -> Floats:
        """Takes offsets (N, 3), from each part's centre on its own axes, to points in the scene."""
        centres = self.shapes.centres[samples, parts]
        return centres + apply(self.shapes.orientations[samples, parts], offsets)

    def velocities(self, samples: Indices, points: Floats) -> Floats:
        """Returns dp/dq, (N, D, 3), for points (N, 3) in the scene."""
        return self.linear[samples] + cross(self.angular[samples], points[:, None])

    def speeds_along(self, samples: Indices, points: Floats, directions: Floats) -> Floats:
        """Returns the component (N, D) of `velocities` along a unit direction for each point.

        This is quicker than to find the velocities and project them.
        """
        moments = cross(points, directions)
        return apply(self.linear[samples], directions) + apply(self.angular[samples], moments)
