"""The floor, gravity and headings, by which a body is balanced."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ...geometry.arrays import Floats

CARRIED = 0.88  # the share of the mass that moves with the pelvis, when the feet stay put
LEVEL = np.array([1.0, 0.0, 1.0])
GRAVITY = 9810.0  # units a second squared

Ground: TypeAlias = Callable[[Floats], Floats]  # the heights under some points


def heading(yaw: Floats) -> Floats:
    """The level unit vectors that are turned this far to the right of +z."""
    return np.stack([np.sin(yaw), 0 * yaw, np.cos(yaw)], axis=-1)
