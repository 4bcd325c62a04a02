"""How far a joint is turned, in the terms of its limits."""

import numpy as np

from ..geometry.arrays import Floats, transposed
from ..geometry.rotations import Y, shortest_turn

_OVERTURNED = 120  # degrees


def joint_angles(turns: Floats) -> Floats:
    """Degrees about x, y and z: a twist about the part's own y, and then a swing of that axis."""
    axis = turns[..., 1]
    twist = transposed(shortest_turn(Y, axis)) @ turns
    sine = np.hypot(axis[..., 0], axis[..., 2])
    swing = np.arctan2(sine, axis[..., 1]) / np.maximum(sine, 1e-12)
    about_y = np.arctan2(twist[..., 0, 2], twist[..., 0, 0])
    angles: Floats = np.degrees(
        np.stack([swing * axis[..., 2], about_y, -swing * axis[..., 0]], -1)
    )
    return angles


def excess(turns: Floats, limits: tuple[float, ...]) -> Floats:
    """By axis, the degrees past the limits."""
    angles, (low, high) = joint_angles(turns), np.reshape(limits, (3, 2)).T
    past: Floats = np.abs(angles - angles.clip(np.minimum(low, high), np.maximum(low, high)))
    # With a limb turned right over, the least sway is a great twist.
    past[..., 1] *= np.hypot(angles[..., 0], angles[..., 2]) < _OVERTURNED
    return past
