"""Cameras that hold a whole dance, from any of Cecchetti's points."""

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.ellipsoids import Ellipsoids
from ..geometry.rotations import X, Y, Z, about
from .motion import Camera, Motion

WALLS = (5, 1, 8, 4, 7, 3, 6, 2)  # clockwise from the audience
# The degrees by which a camera looks up: for a figure alone, on a floor, and with its track.
LEVEL, RAISED, STEEP = -6.0, -11.0, -22.0
_MARGIN = 1.12
_FORE_STAGE = 0.05  # The share of the height that is left for shadows before the feet.
# The margin holds what is between the samples. A crowd's is wide, and so it needs fewer.
_MOST_SAMPLES = 1200
_MOST_ELLIPSOIDS = 100_000
_FOLLOWING_SPREAD = 10.0  # frames either way over which a following camera is smoothed


def view_turn(degrees: Floats) -> Floats:
    a, b, c = np.radians(degrees)
    return about(X, a) @ about(Y, b) @ about(Z, c)


def dancers_of(motion: Motion) -> list[int]:
    """The parts of the figures that move, without the scenery; or else all."""
    step = 1 + len(motion.frames) // 200
    moves = (np.ptp(motion.orientations[::step], axis=0).max(axis=(1, 2)) > 1e-3) | (
        np.ptp(motion.centres[::step], axis=0).max(axis=1) > 1
    )
    moving = [part for group in motion.figure.groups if moves[group].any() for part in group]
    return moving or list(range(len(moves)))


def framed(
    motion: Motion,
    parts: list[int],
    wall: int = 5,
    aspect: float = 1.0,
    follow: bool = False,
    pitch: float = LEVEL,
) -> Camera:
    """These parts are always in its picture, which is `aspect` times as wide as it is high.

    It stands still, unless it is to `follow` them.
    """
    degrees = np.array([pitch, 180.0 - 45 * WALLS.index(wall), 0.0])
    view = view_turn(degrees)
    count = len(motion.frames)
    step = 1 + max(count // _MOST_SAMPLES, count * len(parts) // _MOST_ELLIPSOIDS)
    path = _path(motion, parts) if follow else np.broadcast_to(0.0, (len(motion.frames), 3))
    centres, axes, sizes = (array[::step, parts] for array in motion.ellipsoids())
    low, high = Ellipsoids((centres - path[::step, None]) @ view.T, view @ axes, sizes).bounds()
    low[1] -= _FORE_STAGE * (high[1] - low[1]) * (pitch != LEVEL)
    middle, (across, up, _) = (low + high) / 2 @ view, high - low
    places = path + middle if follow else np.broadcast_to(middle, path.shape)
    shorter_side = max(up, across / aspect) * min(aspect, 1)
    return Camera(np.broadcast_to(degrees, path.shape), places, _MARGIN * max(shorter_side, 1e-3))


def _path(motion: Motion, parts: list[int]) -> Floats:
    """Over the floor, and smooth."""
    frames = np.arange(motion.frames[0], motion.frames[-1] + 1)
    weights = np.hanning(4 * _FOLLOWING_SPREAD + 1)
    path = motion.centres[:, parts].mean(axis=1) * (1, 0, 1)
    for values in path.T:
        even = np.pad(np.interp(frames, motion.frames, values), len(weights) // 2, mode="edge")
        values[:] = np.interp(
            motion.frames, frames, np.convolve(even, weights / weights.sum(), "valid")
        )
    smooth: Floats = path
    return smooth
