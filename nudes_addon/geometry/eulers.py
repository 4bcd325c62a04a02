"""Euler angles for the file formats that need them, exact also at gimbal lock."""

import numpy as np

from .arrays import Flags, Floats, transposed
from .rotations import about

_LOCKED = 1e-5  # Under this cosine of the middle angle, the first one is only noise.


def continuous_eulers(matrices: Floats, axes: tuple[int, int, int]) -> Floats:
    """The radians about three axes whose matrices, multiplied in that order, give these.

    The first axis of `matrices` is time, along which the angles change as little as they can.
    """
    a, b, c = axes
    sense = 1 if (b - a) % 3 == 1 else -1
    sine, cosine = -sense * matrices[..., b, c], matrices[..., c, c]
    first = _held(np.arctan2(sine, cosine), np.hypot(sine, cosine) > _LOCKED)
    # The others are found from what the first leaves, so they make up for any error in it.
    rest = transposed(about(np.eye(3)[a], first)) @ matrices
    middle = np.arctan2(sense * rest[..., a, c], rest[..., c, c])
    last = np.arctan2(sense * rest[..., b, a], rest[..., b, b])
    angles = np.stack([first, middle, last], axis=-1)
    twins = np.pi + angles * (1, -1, 1)  # These give the same matrices.
    crosses = _apart(twins[1:], angles[:-1]) < _apart(angles[1:], angles[:-1])
    is_twin = np.cumsum(crosses, axis=0) % 2 == 1
    angles[1:] = np.where(is_twin[..., None], twins[1:], angles[1:])
    return np.unwrap(angles, axis=0)


def _held(angles: Floats, is_known: Flags) -> Floats:
    """Each unknown angle becomes the last known one before it, or nought."""
    samples = np.indices(angles.shape)[0]
    latest = np.maximum.accumulate(samples * is_known, axis=0)
    return np.take_along_axis(angles * is_known, latest, axis=0)


def _apart(first: Floats, second: Floats) -> Floats:
    distances: Floats = np.abs((first - second + np.pi) % (2 * np.pi) - np.pi).sum(axis=-1)
    return distances
