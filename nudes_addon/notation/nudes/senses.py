"""Plain words for what a number does, since the signs of angles are so hard to get right."""

import numpy as np

from ...body.kinematics import declared_centres
from ...body.rest import Rest
from ...geometry.arrays import Floats, length
from ...geometry.rotations import Y, Z

_WORDS = (("left", "right"), ("down", "up"), ("back", "forward"))


def axis_of(rest: Rest, action: str, part: int, joint: int) -> Floats:
    """The axis of a positive FLEX, ABDUCT or ROTATE, with its sense."""
    mirror = -1 if part in rest.figure.rights else 1
    is_knee = "kne" in rest.figure.joints[joint].name.lower()
    axes = {
        "flex": (1 if is_knee else -1, 0, 0),
        "abduct": (0, 0, -mirror),
        "rotate": (0, mirror, 0),
    }
    return np.array(axes[action], dtype=float)


def way_of(vector: Floats, side: float = 0) -> str:
    """For a part on this side of the body, left and right are in and out."""
    axis = int(np.abs(vector).argmax())
    if not vector.any():
        return "nowhere"
    if axis == 0 and side:
        return "out" if vector[0] * side > 0 else "in"
    return _WORDS[axis][int(vector[axis] > 0)]


def sense_of(rest: Rest, part: int, joint: int | None, turn: Floats) -> str:
    """What a turn about this vector does to a part of the figure as it is declared."""
    figure, centres = rest.figure, declared_centres(rest.figure, rest.tree)
    reach = Y
    if joint is not None and part in figure.joints[joint].parts:
        reach = -figure.offsets[joint, figure.joints[joint].parts.index(part)]
        if part == rest.tree.parent[sum(figure.joints[joint].parts) - part] and reach[1] > 0:
            reach = Y  # the trunk over a leg
    side = float(centres[part, 0]) if abs(centres[part, 0]) > 0.2 * figure.semi_axes[part, 0] else 0
    sweep = np.cross(turn, reach)
    if length(sweep) > 0.35 * length(turn) * length(reach):
        return way_of(sweep, side)
    return f"turn {way_of(np.cross(turn, Z if abs(turn[2]) < abs(turn[1]) else Y), side)}"
