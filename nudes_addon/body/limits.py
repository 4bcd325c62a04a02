"""How far a joint is turned, in the terms of its limits."""

import numpy as np

from ..geometry.arrays import Floats, length, unit
from ..geometry.rotations import Y, about

OVERTURNED = 120  # degrees of swing


def joint_angles(turns: Floats) -> Floats:
    """Degrees about x, y and z: a twist about the part's own y, and then a swing of that axis."""
    x, y, z = (turns[..., row, 1] for row in range(3))
    sine = np.hypot(x, z)
    swing = np.arctan2(sine, y) / np.maximum(sine, 1e-12)
    twist = np.arctan2(turns[..., 0, 2] - turns[..., 2, 0], turns[..., 0, 0] + turns[..., 2, 2])
    angles: Floats = np.degrees(np.stack([swing * z, twist, -swing * x], axis=-1))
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


def bounds_of(limits: tuple[float, ...] | Floats) -> tuple[Floats, Floats]:
    """The least angles and the most. `limits` are as a Joint has them, or an array of those."""
    one, other = np.asarray(limits)[..., 0::2], np.asarray(limits)[..., 1::2]
    return np.minimum(one, other), np.maximum(one, other)


def limited_angles(turns: Floats, limits: tuple[float, ...] | Floats) -> tuple[Floats, Floats]:
    """The angles, and the nearest that are allowed. `limits` may be an array for several joints."""
    angles, (low, high) = joint_angles(turns), bounds_of(limits)
    swing = np.hypot(angles[..., :1], angles[..., 2:])
    # An arm overhead may have come there the long way round.
    other = angles * (1 - np.array([360, 0, 360]) / np.maximum(swing, 1))
    past = [length(each - each.clip(low, high))[..., None] for each in (angles, other)]
    angles = np.where((swing > OVERTURNED) & (past[1] < past[0]), other, angles)
    # With a limb turned right over, the least sway is a great twist.
    is_free = (swing >= OVERTURNED) & (False, True, False)
    return angles, np.where(is_free, angles, angles.clip(low, high))
