"""How far a joint is turned, in the terms of its limits."""

import numpy as np

from ..geometry.arrays import Floats, length, transposed, unit
from ..geometry.rotations import Y, about, shortest_turn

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
    past: Floats = np.abs(np.subtract(*limited_angles(turns, limits)))
    return past


def within_limits(turns: Floats, limits: tuple[float, ...]) -> Floats:
    """The nearest turns, axis by axis, that are inside them."""
    return turns_of(limited_angles(turns, limits)[1])


def turns_of(angles: Floats) -> Floats:
    """The reverse of `joint_angles`."""
    swing = np.radians(angles) * (1, 0, 1)
    return about(unit(swing), length(swing)) @ about(Y, np.radians(angles[..., 1]))


def limited_angles(turns: Floats, limits: tuple[float, ...]) -> tuple[Floats, Floats]:
    """The angles, and the nearest that are allowed."""
    angles, (low, high) = joint_angles(turns), np.sort(np.reshape(limits, (3, 2))).T
    swing = np.hypot(angles[..., :1], angles[..., 2:])
    # An arm overhead may have come there the long way round.
    other = angles * (1 - np.array([360, 0, 360]) / np.maximum(swing, 1))
    past = [length(each - each.clip(low, high))[..., None] for each in (angles, other)]
    angles = np.where((swing > _OVERTURNED) & (past[1] < past[0]), other, angles)
    # With a limb turned right over, the least sway is a great twist.
    is_free = (swing >= _OVERTURNED) & (False, True, False)
    return angles, np.where(is_free, angles, angles.clip(low, high))
