"""A camera for a motion that has none of its own."""

import numpy as np

from ..geometry.ellipsoids import Ellipsoids
from ..geometry.rotations import X, Y, about
from .motion import Camera, Motion

_FROM_THE_AUDIENCE = np.array([-6.0, 180.0, 0.0])  # and from a little above
_MARGIN = 1.12
_MOST_SAMPLES = 4000


def framed(motion: Motion, parts: list[int]) -> Camera:
    """It stands still, and these parts are always in its square."""
    down, around, _ = np.radians(_FROM_THE_AUDIENCE)
    view = about(X, down) @ about(Y, around)
    step = 1 + len(motion.frames) // _MOST_SAMPLES
    centres, axes, sizes = (array[::step, parts] for array in motion.ellipsoids())
    low, high = Ellipsoids(centres @ view.T, view @ axes, sizes).bounds()
    shape = len(motion.frames), 3
    angles, place = (
        np.broadcast_to(v, shape) for v in (_FROM_THE_AUDIENCE, (low + high) / 2 @ view)
    )
    return Camera(angles, place, _MARGIN * float((high - low)[:2].max()))
