"""The ground, gravity and headings, which all code that balances a body shares."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ...geometry.arrays import Floats

CARRIED = 0.88  # The share of the body's mass that moves with the pelvis while the feet stay put.
LEVEL = np.array([1.0, 0.0, 1.0])  # Multiplying a vector by this drops its vertical component.
GRAVITY = 9810.0  # Millimetres a second squared.

# A height field. It takes points (points, 3), and gives the ground's height under each (points,).
Ground: TypeAlias = Callable[[Floats], Floats]


def heading(yaw: Floats) -> Floats:
    """Returns the level unit vectors, (..., 3), that lie `yaw` radians to the right of +z."""
    return np.stack([np.sin(yaw), 0 * yaw, np.cos(yaw)], axis=-1)
