"""The pose in which a figure is rigged and skinned."""

import math
from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Floats, transposed
from ..geometry.ellipsoids import Ellipsoids
from ..geometry.rotations import X, Z, about
from .figure import Figure
from .humanoid import ARMS, LEGS, Roles, find_roles
from .kinematics import centres_of, declared_centres, heads, unturned
from .pairs import find_pairs
from .tree import Tree

_ARM_SPREAD = math.radians(45)
_LEG_SPREAD = math.radians(5)


@dataclass(frozen=True, eq=False)
class Rest:
    """One connected figure, standing on the floor with its root part over the origin."""

    figure: Figure
    roles: Roles
    tree: Tree
    orientations: Floats

    @property
    def root(self) -> int:
        return self.tree.order[0]

    def ellipsoids(self) -> Ellipsoids:
        centres = centres_of(self.tree, self.figure.offsets, self.orientations)
        shape = Ellipsoids(centres, self.orientations, self.figure.semi_axes)
        centres[:, 1] -= shape.lowest().min()
        return shape

    def heads(self) -> Floats:
        return heads(self.tree, self.figure.offsets, self.ellipsoids().centres, self.orientations)


def rest_of(figure: Figure, orientations: Floats) -> Rest:
    """For one connected figure, given how its parts are turned over time.

    A joint that never moves rests as it is, and so needs no keys. Any other rests as declared,
    except that a humanoid stands flat-footed in an A-pose.
    """
    roles = find_roles(figure, figure.groups[0])
    pelvis = roles.parts.get("pelvis")
    tree = figure.tree(figure.tree().middles()[0] if pelvis is None else pelvis)
    local = transposed(orientations[:, tree.parent]) @ orientations
    local[:, tree.order[0]] = orientations[:, tree.order[0]]
    still = np.abs(local - local[0]).max(axis=(0, 2, 3)) < 1e-9
    for left, right in find_pairs(figure, roles):
        still[left] = still[right] = still[left] and still[right]
    posed = {} if roles.missing else _a_pose(figure, roles, tree)
    for part in posed:
        still[tree.lineage(part)] = False
    rest = unturned(figure)
    for part in tree.order:
        carried = rest[tree.parent[part]] if tree.parent[part] >= 0 else np.eye(3)
        rest[part] = posed.get(part, carried @ local[0, part] if still[part] else carried)
    return Rest(figure, roles, tree, rest)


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
