"""Finds the shoulder girdle of a humanoid: the parts that lie between its trunk and its arms.

The built-in figures have two such parts on each side. The collar bone (clavicle) swings about the
breastbone. The shoulder blade (scapula) at its end is kept parallel to the shoulders, so an arm's
angles and limits mean the same wherever the collar bone has taken it.
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Floats, length, unit
from .humanoid import ARMS
from .rest import Rest

# A collar bone spans at least this share of the way from the middle of the body to the shoulder
# joint. Turning a shorter part, such as a ball that pads the shoulder, would not move the arm.
_LEAST_SPAN = 0.3
# These directions to the corners, edges and faces of a cube sample an ellipsoid's surface.
_PROBES = unit(np.array([way for way in product((-1.0, 0.0, 1.0), repeat=3) if any(way)]))


class Girdle(NamedTuple):
    """One side of the shoulder girdle.

    Attributes:
        side: -1 for the left, and 1 for the right.
        parts: The parts from the collar bone out to the one that the upper arm hangs on.
        base: The part of the trunk that the collar bone hangs on.
        upper_arm: The part that the girdle carries.
        link: The vector from the collar bone's joint to the shoulder joint, at rest.
    """

    side: int
    parts: list[int]
    base: int
    upper_arm: int
    link: Floats

    @property
    def collar(self) -> int:
        return self.parts[0]


@lru_cache(maxsize=16)
def girdles_of(rest: Rest) -> dict[int, Girdle]:
    """Returns the girdle of each side that has a collar bone, by the upper arm that it carries."""
    if rest.roles.missing:
        return {}
    left, right = (rest.roles.parts[roles[0]] for roles in ARMS.values())
    lineages = {-1: rest.tree.lineage(left), 1: rest.tree.lineage(right)}
    joints = rest.heads()
    half_width = length(joints[right] - joints[left]) / 2
    girdles = {}
    for side, (upper_arm, *above) in lineages.items():
        shared = {*lineages[-side], *rest.spine()}
        parts = [part for part in reversed(above) if part not in shared]
        if not parts:
            continue
        link = joints[upper_arm] - joints[parts[0]]
        if side * link[0] > _LEAST_SPAN * half_width:
            girdles[upper_arm] = Girdle(side, parts, rest.tree.parent[parts[0]], upper_arm, link)
    return girdles


@lru_cache(maxsize=16)
def inner_parts(rest: Rest) -> dict[int, int]:
    """Returns the girdles' parts that lie wholly inside the trunk, each with the part it is in.

    They are bones rather than flesh. They take their proportions from that part, and never collide.
    """
    girdles = girdles_of(rest).values()
    if not girdles:
        return {}
    shape = rest.ellipsoids()
    from_ball = shape.shapes()
    to_ball = shape.unshapes()
    inner = {}
    for girdle in girdles:
        for part in girdle.parts:
            surface = shape.centres[part] + _PROBES @ from_ball[part].T
            in_base = (surface - shape.centres[girdle.base]) @ to_ball[girdle.base].T
            if length(in_base).max() < 1:
                inner[part] = girdle.base
    return inner
