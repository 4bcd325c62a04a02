"""Closed positions of the feet, in which they touch."""

from functools import lru_cache

import numpy as np

from ....geometry.arrays import Floats, dot
from ....geometry.contact import contact
from ....geometry.ellipsoids import Ellipsoids
from ....geometry.rotations import X, Z
from ....motion.poses.balance import heading
from ....motion.poses.dancer import Dancer

_LEAST_CROSSED_TURNOUT = np.radians(45)  # Third and fifth cannot be made with less.
# Where the front heel is along the other foot, from its heel to its tip.
_CROSSINGS = {"third": 0.5, "fifth": 0.82}


@lru_cache(maxsize=64)
def closed(dancer: Dancer, kind: str, front: str, turnout: float) -> tuple[Floats, Floats]:
    """By foot, the place of its ankle and its yaw. `front` is the side of the foot that is."""
    foot = dancer.feet[0]
    if kind not in _CROSSINGS:
        yaws = np.array([-turnout, turnout])
        shins = dancer.segments[dancer.legs[0].parts[1]].shape.semi_axes[0, 0]
        apart = X * max(_to_touch(dancer, yaws, 0 * X, X), 1.9 * shins)
    else:
        yaws = np.array([-1, 1]) * max(turnout, _LEAST_CROSSED_TURNOUT)
        heel = foot.length + foot.flat_ankle[2]  # behind the ankle
        across = X * heading(yaws)[1, 0] * (2 * heel - _CROSSINGS[kind] * foot.length)
        way = Z if front == "r" else -Z
        apart = across + way * _to_touch(dancer, yaws, across, way)
    return np.array([-apart / 2, apart / 2]), yaws


def _to_touch(dancer: Dancer, yaws: Floats, start: Floats, way: Floats) -> float:
    """How far that way from `start` the right foot is when, sliding in, it meets the left."""
    left, right = (foot.shape(yaw) for foot, yaw in zip(dancer.feet, yaws, strict=True))
    left, distance = Ellipsoids(*(array[:, None] for array in left)), 2 * dancer.feet[0].length
    for _ in range(12):
        found = contact(left, right._replace(centres=right.centres + start + distance * way))
        # No pair can meet before the plane between them is crossed.
        step = (found.distance / np.maximum(dot(found.normal, way), 1e-3)).min()
        distance = max(distance - float(step), 0.0)
        if step < 0.05 or not distance:
            break
    return distance
