"""A figure as a few rigid segments, and arrays of poses of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...body.rest import Rest
from ...geometry.arrays import Floats, Indices, length, times_one
from ...geometry.ellipsoids import Ellipsoids


@dataclass(frozen=True, eq=False)
class Segment:
    """A part that is posed, and all that is fixed to it. Places are from its joint, on its axes."""

    parts: list[int]  # the posed one first
    parent: int  # the posed part that carries it, or -1
    joint: Floats  # in that one
    shape: Ellipsoids
    mass: float
    centre_of_mass: Floats

    def lowest(self, turns: Floats) -> Floats:
        """How far above its joint it ends."""
        up = turns[:, 1]
        reach = length(np.tensordot(up, self.shape.shapes(), (1, 1)))
        lowest: Floats = (up @ self.shape.centres.T - reach).min(axis=1)
        return lowest

    def placed(self, joints: Floats, turns: Floats) -> Ellipsoids:
        centres, axes, sizes = self.shape
        return Ellipsoids(
            joints[:, None] + np.tensordot(turns, centres, (2, 1)).swapaxes(1, 2),
            np.tensordot(turns, axes, (2, 1)).swapaxes(1, 2),
            np.broadcast_to(sizes, (len(turns), *sizes.shape)),
        )


def segments_of(rest: Rest, posed: set[int]) -> dict[int, Segment]:
    """By posed part, parents first. The other parts stay as they lie at rest."""
    tree, shape, joints, masses = rest.tree, rest.ellipsoids(), rest.heads(), rest.figure.masses()
    leaders = {part: next(p for p in tree.lineage(part) if p in posed) for part in tree.order}
    segments = {}
    for leader in (part for part in tree.order if part in posed):
        parts, axes = [p for p in tree.order if leaders[p] == leader], rest.orientations[leader]
        parent = leaders.get(tree.parent[leader], -1)
        joint = (joints[leader] - joints[parent]) @ rest.orientations[parent] * (parent >= 0)
        centres = (shape.centres[parts] - joints[leader]) @ axes
        local = Ellipsoids(centres, axes.T @ rest.orientations[parts], abs(shape.semi_axes[parts]))
        mass = float(masses[parts].sum()) + 1e-300
        segments[leader] = Segment(
            parts, parent, joint, local, mass, masses[parts] @ centres / mass
        )
    return segments


@dataclass(eq=False)
class Poses:
    """By posed part, then by pose. Joints are measured from the root part's centre."""

    segments: dict[int, Segment]
    turns: dict[int, Floats] = field(default_factory=dict)
    joints: dict[int, Floats] = field(default_factory=dict)

    def joint(self, part: int) -> Floats:
        """Where it hangs, once its parent has been placed."""
        segment = self.segments[part]
        return self.point(segment.parent, segment.joint)

    def point(self, part: int, local: Floats) -> Floats:
        return self.joints[part] + times_one(self.turns[part], local)

    def place(self, part: int, turns: Floats) -> None:
        is_root = self.segments[part].parent < 0
        self.joints[part] = np.zeros((len(turns), 3)) if is_root else self.joint(part)
        self.turns[part] = turns

    def only(self, rows: Any, parts: Iterable[int] | None = None) -> "Poses":
        parts = list(self.turns if parts is None else parts)
        turns, joints = ({p: each[p][rows] for p in parts} for each in (self.turns, self.joints))
        return Poses(self.segments, turns, joints)

    def of_each(self, parts: Indices) -> tuple[Floats, Floats]:
        """The joint and the turn of a different part in each pose."""
        joints, turns = np.zeros((len(parts), 3)), np.zeros((len(parts), 3, 3))
        for part in np.unique(parts[parts >= 0]).tolist():
            rows = parts == part
            joints[rows], turns[rows] = self.joints[part][rows], self.turns[part][rows]
        return joints, turns

    def ellipsoids(self, parts: Iterable[int]) -> Ellipsoids:
        """By pose, those of these segments."""
        placed = [self.segments[p].placed(self.joints[p], self.turns[p]) for p in parts]
        return Ellipsoids(*(np.concatenate(each, axis=1) for each in zip(*placed, strict=True)))

    def lowest(self, parts: Iterable[int]) -> Floats:
        heights = [self.joints[p][:, 1] + self.segments[p].lowest(self.turns[p]) for p in parts]
        lowest: Floats = np.min(heights, axis=0)
        return lowest

    def centre_of_mass(self) -> Floats:
        placed = {part: self.segments[part] for part in self.turns}
        moments = [each.mass * self.point(p, each.centre_of_mass) for p, each in placed.items()]
        centre: Floats = np.sum(moments, axis=0) / sum(each.mass for each in placed.values())
        return centre
