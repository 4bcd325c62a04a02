"""The pose in which a figure is rigged and skinned."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..geometry.arrays import Flags, Floats, apply, batches, length, transposed
from ..geometry.ellipsoids import Ellipsoids
from ..geometry.rotations import X, Z, about, mirrored
from .figure import Figure
from .humanoid import ARMS, LEGS, Roles, find_roles
from .kinematics import centres_of, declared_centres, heads, unturned
from .pairs import find_pairs
from .tree import Tree

_ARM_SPREAD = math.radians(45)
_LEG_SPREAD = math.radians(5)
_FEW_PARTS = 48


@dataclass(frozen=True, eq=False)
class Rest:
    """One connected figure, standing on the floor with its root part over the origin."""

    figure: Figure
    roles: Roles
    tree: Tree
    orientations: Floats
    # Of a character: by part, points of its mesh, from that part's centre and on its axes.
    skin: dict[int, Floats] = field(default_factory=dict)

    @property
    def root(self) -> int:
        return self.tree.order[0]

    @property
    def is_character(self) -> bool:
        """Whether it was measured from a user's character."""
        return bool(self.skin)

    def ellipsoids(self) -> Ellipsoids:
        centres = centres_of(self.tree, self.figure.offsets, self.orientations)
        shape = Ellipsoids(centres, self.orientations, self.figure.semi_axes)
        centres[:, 1] -= shape.lowest().min()
        return shape

    def centres(self, orientations: Floats) -> Floats:
        """Of its parts when they are turned so, (S, P, 3), with the root's at the origin."""
        if len(self.figure.parts) > _FEW_PARTS:
            return centres_of(self.tree, self.figure.offsets, orientations)
        count, parts = orientations.shape[:2]
        flat = orientations.reshape(count, 9 * parts) @ self._centres_matrix
        return flat.reshape(count, parts, 3)

    @cached_property
    def _centres_matrix(self) -> Floats:
        """The centres are linear in the orientations, and one product is quicker than a chain."""
        parts = len(self.figure.parts)
        basis = np.eye(9 * parts).reshape(-1, parts, 3, 3)
        return centres_of(self.tree, self.figure.offsets, basis).reshape(-1, 3 * parts)

    @cached_property
    def limits(self) -> dict[int, tuple[float, ...]]:
        """By the part that hangs on each joint that has any."""
        joints = ((part, self.figure.joints[e]) for part, e in enumerate(self.tree.joint) if e >= 0)
        return {part: joint.limits for part, joint in joints if joint.limits}

    def is_like(self, other: "Rest") -> bool:
        same = self.root == other.root and self.figure.is_like(other.figure)
        return same and np.allclose(self.figure.masses(), other.figure.masses())

    def moves_like(self, other: "Rest") -> bool:
        """Whether one dance would do for both, whatever their parts are called."""

        def numbers(rest: Rest) -> Floats:
            arrays = (
                rest.figure.semi_axes,
                rest.figure.offsets,
                rest.figure.masses(),
                rest.orientations,
            )
            return np.concatenate([each.ravel() for each in arrays])

        is_alike = (self.tree, self.roles.parts, self.limits) == (
            other.tree,
            other.roles.parts,
            other.limits,
        )
        return is_alike and np.allclose(numbers(self), numbers(other), rtol=0, atol=1e-9)

    def heads(self) -> Floats:
        return heads(self.tree, self.figure.offsets, self.ellipsoids().centres, self.orientations)

    def stature(self) -> float:
        return max(float(self.ellipsoids().bounds()[1][1]), 1e-9)

    def spine(self) -> list[int]:
        """The trunk's parts from the pelvis up, as far as the roles tell."""
        top = self.roles.parts.get("shldrs", self.roles.parts.get("chest"))
        return (
            self.tree.lineage(top)[::-1] if top is not None and "pelvis" in self.roles.parts else []
        )

    def details(self) -> Flags:
        """By part: whether it is, like an eye or a heel, an end that is half sunk in its parent."""
        shape, parent = self.ellipsoids(), self.tree.parent
        sizes = np.abs(shape.semi_axes)
        within = apply(
            transposed(shape.orientations[parent]), shape.centres - shape.centres[parent]
        )
        sunk = length(within / (sizes[parent] + 0.5 * sizes.min(axis=1, keepdims=True) + 1e-9)) < 1
        sunk[[self.root, *self.spine(), *self.roles.parts.values()]] = False
        for part in reversed(self.tree.order[1:]):
            sunk[parent[part]] &= sunk[part]
        return sunk


def rest_of(figure: Figure, orientations: Floats) -> Rest:
    """For one connected figure, given how its parts are turned over time.

    A joint that never moves rests as it is, and so needs no keys. A humanoid stands flat-footed in
    an A-pose. Other figures keep whatever of their first pose is the same on both sides. All else
    rests as declared.
    """
    roles = find_roles(figure, figure.groups[0])
    pelvis = roles.parts.get("pelvis")
    tree = figure.tree(figure.tree().middles()[0] if pelvis is None else pelvis)
    local = against_parents(orientations[:1], tree)
    runs = (against_parents(orientations[r], tree) for r in batches(*orientations.shape[:2]))
    still = np.max([np.abs(run - local).max(axis=0) for run in runs], axis=(0, 2, 3)) < 1e-9
    twins = np.arange(len(still))
    for left, right in find_pairs(figure, roles):
        twins[[left, right]] = right, left
    still &= still[twins]
    if roles.missing:
        still |= np.abs(mirrored(local[0]) - local[0, twins]).max(axis=(1, 2)) < 1e-9
    posed = {} if roles.missing else _a_pose(figure, roles, tree)
    for part in posed:
        still[tree.lineage(part)] = False
    rest = unturned(figure)
    for part in tree.order:
        carried = rest[tree.parent[part]] if tree.parent[part] >= 0 else np.eye(3)
        rest[part] = posed.get(part, carried @ local[0, part] if still[part] else carried)
    return Rest(figure, roles, tree, rest)


def rests_of(figure: Figure, orientations: Floats) -> tuple[list[Rest], Tree]:
    """One for each connected group, and the whole as it hangs from their roots."""
    rests = [rest_of(figure.only(group)[0], orientations[:, group]) for group in figure.groups]
    return rests, figure.tree(*(g[rest.root] for g, rest in zip(figure.groups, rests, strict=True)))


def against_parents(orientations: Floats, tree: Tree) -> Floats:
    local = transposed(orientations[:, tree.parent]) @ orientations
    local[:, tree.order[0]] = orientations[:, tree.order[0]]
    return local


def _a_pose(figure: Figure, roles: Roles, tree: Tree) -> dict[int, Floats]:
    joints = heads(tree, figure.offsets, declared_centres(figure, tree), unturned(figure))
    pose = {part: np.eye(3) for part in roles.parts.values()}
    for side, outward in (("l", -1), ("r", 1)):
        for limb, spread in ((ARMS[side], _ARM_SPREAD), (LEGS[side], _LEG_SPREAD)):
            parts = [roles.parts[role] for role in limb]
            x, y, _ = joints[parts[-1]] - joints[parts[0]]
            pose |= dict.fromkeys(parts, about(Z, outward * spread - math.atan2(x, -y)))
        foot = roles.parts[f"{side}foot"]
        _, along, across = np.abs(figure.semi_axes[foot])
        pose[foot] = about(X, -math.pi / 2 if along >= across else 0.0)
    return pose
