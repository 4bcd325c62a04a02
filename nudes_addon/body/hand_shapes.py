"""The named shapes of a hand, as poses of its digits."""

import numpy as np

from ..geometry.arrays import Floats
from .fingers import RELAXED

_CURLED = [[2, 0, 84, 100, 58], [0, 0, 86, 100, 58], [-3, 0, 88, 100, 58], [-7, 0, 90, 98, 58]]

# The thumb, and then the fingers from the index.
SHAPES: dict[str, Floats] = {
    "relaxed": RELAXED,
    # The middle finger drops toward the thumb, and the index and the little finger float.
    "ballet": np.array(
        [
            [-6, -12, 20, 6, 4],
            [-5, 0, 2, 9, 5],
            [0, 0, 27, 19, 8],
            [4, 0, 17, 17, 8],
            [13, 0, 2, 13, 8],
        ]
    ),
    "flat": np.array(
        [
            [24, 10, -6, 20, -4],
            [1, 0, 0, 0, 0],
            [0, 0, 0, 0, 0],
            [-1, 0, 0, 0, 0],
            [-2, 0, 0, 0, 0],
        ]
    ),
    "spread": np.array(
        [
            [17, 12, -22, 0, -14],
            [-15, 0, -4, 0, 0],
            [-1, 0, -4, 0, 0],
            [12, 0, -4, 0, 0],
            [28, 0, -4, 0, 0],
        ]
    ),
    "fist": np.array([[-29, -34, 12, 45, 53], *_CURLED]),
    "point": np.array([[-25, -31, 12, 43, 56], [-2, 0, 2, 0, 0], *_CURLED[1:]]),
    "pinch": np.array(
        [
            [-21, -35, 4, 41, 20],
            [-1, 0, 48, 52, 28],
            [2, 0, 24, 28, 12],
            [7, 0, 14, 22, 10],
            [15, 0, 4, 16, 8],
        ]
    ),
}
HAND_SHAPES = tuple(SHAPES)


def shaped(name: str, amount: float = 1.0) -> Floats:
    """That far from relaxed."""
    result: Floats = RELAXED + amount * (SHAPES[name] - RELAXED)
    return result
