"""A figure reduced to a few rigid segments, and forward kinematics for arrays of their poses.

A figure has many ellipsoids that are never posed, such as a nose or a heel. Each of those is
merged into the nearest posed part above it in the tree. A segment goes by the index of its posed
part. Lengths are in millimetres, and an orientation's columns are the part's own axes.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from ...body.rest import Rest
from ...geometry.arrays import Flags, Floats, Indices, length, times_one
from ...geometry.ellipsoids import Ellipsoids

Rows: TypeAlias = slice | Sequence[int] | Indices | Flags  # An index into an array's first axis.

_NO_PARENT = -1


@dataclass(frozen=True, eq=False)
class Segment:
    """A rigid body: one posed part, and all the parts that are fixed to it.

    Its local frame has the posed part's axes, and its origin at the joint that the part hangs on.

    Attributes:
        parts: The indices of its parts in the figure, with the posed one first.
        parent: The segment that carries it, or -1 for the root.
        joint: Its joint in the parent's local frame, (3,).
        shape: An ellipsoid for each of its `parts`, in its local frame.
        mass: The sum of its parts' masses.
        centre_of_mass: Their centre of mass in its local frame, (3,).
    """

    parts: list[int]
    parent: int
    joint: Floats
    shape: Ellipsoids
    mass: float
    centre_of_mass: Floats

    def lowest(self, turns: Floats) -> Floats:
        """Returns the height of its lowest point above its joint, for turns (poses, 3, 3)."""
        local_up = turns[:, 1]
        half_heights = length(np.tensordot(local_up, self.shape.shapes(), (1, 1)))
        centre_heights = local_up @ self.shape.centres.T
        lowest: Floats = (centre_heights - half_heights).min(axis=1)
        return lowest

    def placed(self, joints: Floats, turns: Floats) -> Ellipsoids:
        """Returns its ellipsoids, (poses, parts), for joints (poses, 3) and turns (poses, 3, 3)."""
        centres, orientations, semi_axes = self.shape
        return Ellipsoids(
            joints[:, None] + np.tensordot(turns, centres, (2, 1)).swapaxes(1, 2),
            np.tensordot(turns, orientations, (2, 1)).swapaxes(1, 2),
            np.broadcast_to(semi_axes, (len(turns), *semi_axes.shape)),
        )


def segments_of(rest: Rest, posed: set[int]) -> dict[int, Segment]:
    """Builds a segment for each posed part, with parents before their children.

    Every other part is fixed to its nearest posed ancestor, as it lies in the rest pose.
    """
    tree = rest.tree
    shape = rest.ellipsoids()
    joints = rest.heads()
    masses = rest.figure.masses()
    owners = {part: _first_posed(tree.lineage(part), posed) for part in tree.order}

    def segment_for(owner: int) -> Segment:
        parts = [part for part in tree.order if owners[part] == owner]
        parent = owners.get(tree.parent[owner], _NO_PARENT)
        joint = np.zeros(3)
        if parent != _NO_PARENT:
            joint = (joints[owner] - joints[parent]) @ rest.orientations[parent]
        axes = rest.orientations[owner]
        centres = (shape.centres[parts] - joints[owner]) @ axes
        local = Ellipsoids(centres, axes.T @ rest.orientations[parts], abs(shape.semi_axes[parts]))
        mass = float(masses[parts].sum()) + 1e-300  # A massless segment must not divide by zero.
        return Segment(parts, parent, joint, local, mass, masses[parts] @ centres / mass)

    return {part: segment_for(part) for part in tree.order if part in posed}


def _first_posed(lineage: Iterable[int], posed: set[int]) -> int:
    return next(part for part in lineage if part in posed)


@dataclass(eq=False)
class Poses:
    """An array of poses of a figure's segments. It is filled by `place`, from the root outward.

    Attributes:
        segments: All of the figure's segments, whether or not they are placed yet.
        turns: For each placed segment, its orientations in the scene, (poses, 3, 3).
        joints: For each placed segment, the places of its joint, (poses, 3). `place` puts the root
            part's centre at the origin.
    """

    segments: dict[int, Segment]
    turns: dict[int, Floats] = field(default_factory=dict)
    joints: dict[int, Floats] = field(default_factory=dict)

    def joint(self, part: int) -> Floats:
        """Returns the places that a segment hangs from. Only its parent need be placed."""
        segment = self.segments[part]
        return self.point(segment.parent, segment.joint)

    def point(self, part: int, local: Floats) -> Floats:
        """Returns the places, (poses, 3), of one point that is given in a segment's local frame."""
        return self.joints[part] + times_one(self.turns[part], local)

    def place(self, part: int, turns: Floats) -> None:
        """Hangs a segment on its parent with these orientations. Its children are not moved."""
        is_root = self.segments[part].parent == _NO_PARENT
        self.joints[part] = np.zeros((len(turns), 3)) if is_root else self.joint(part)
        self.turns[part] = turns

    def only(self, rows: Rows, parts: Iterable[int] | None = None) -> "Poses":
        """Returns some of the poses, of these segments or else of all. A slice gives views."""
        parts = list(self.turns if parts is None else parts)
        turns = {part: self.turns[part][rows] for part in parts}
        joints = {part: self.joints[part][rows] for part in parts}
        return Poses(self.segments, turns, joints)

    def of_each(self, parts: Indices) -> tuple[Floats, Floats]:
        """Returns the joint and the orientation of segment `parts[n]` in each pose n.

        A pose whose part is negative gets zeros.
        """
        joints = np.zeros((len(parts), 3))
        turns = np.zeros((len(parts), 3, 3))
        for part in np.unique(parts[parts >= 0]).tolist():
            rows = parts == part
            joints[rows] = self.joints[part][rows]
            turns[rows] = self.turns[part][rows]
        return joints, turns

    def ellipsoids(self, parts: Iterable[int]) -> Ellipsoids:
        """Returns all the ellipsoids of these segments, as an array (poses, ellipsoids)."""
        placed = [self.segments[part].placed(self.joints[part], self.turns[part]) for part in parts]
        fields = zip(*placed, strict=True)
        return Ellipsoids(*(np.concatenate(arrays, axis=1) for arrays in fields))

    def lowest(self, parts: Iterable[int]) -> Floats:
        """Returns the height of the lowest point of these segments, (poses,)."""
        heights = []
        for part in parts:
            above_joint = self.segments[part].lowest(self.turns[part])
            heights.append(self.joints[part][:, 1] + above_joint)
        lowest: Floats = np.min(heights, axis=0)
        return lowest

    def centre_of_mass(self) -> Floats:
        """Returns the centre of mass of the segments that are placed, (poses, 3)."""
        moments = []
        for part in self.turns:
            segment = self.segments[part]
            moments.append(segment.mass * self.point(part, segment.centre_of_mass))
        total_mass = sum(self.segments[part].mass for part in self.turns)
        centre: Floats = np.sum(moments, axis=0) / total_mass
        return centre
