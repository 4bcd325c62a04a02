"""A quiet breath, which keeps a held position alive.

It is one wave that starts in the ribs, and reaches the head, the arms and the hands a little later.
It goes by the clock alone, so it is the same in every dance of a score.
"""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats

_PERIOD = 3.4  # Seconds. That is 18 breaths a minute, as in light exercise.


class Breathing(NamedTuple):
    """How one joint takes part."""

    degrees: tuple[float, float, float]  # At the top of the breath. Arms' are the right one's.
    lags: tuple[float, float, float]  # By axis, in breaths behind the ribs.

    def at(self, times: Floats, side: int | Floats = 1) -> Floats:
        """Degrees, (N, 3). `side` is from -1 (left) to 1, and may be by sample."""
        waves = np.sin(2 * np.pi * (times[:, None] / _PERIOD - np.array(self.lags)))
        angles: Floats = waves * self.degrees
        angles[:, 1:] *= np.reshape(side, (-1, 1))
        return angles


# The breastbone lifts, and the shoulder on the leading side then opens.
CHEST = Breathing((-1.3, 1.1, 0), (0, 0.25, 0))
PELVIS = Breathing((0.5, 0, 0), (0.05, 0, 0))  # It tips the other way, as the back lengthens.
HEAD = Breathing((-1.0, 0, 0), (0.25, 0, 0))
ARM = Breathing((-1.0, 0.0, 1.1), (0.35, 0, 0.1))  # It opens with the ribs, and then comes forward.
ELBOW = Breathing((1.6, 0, 0), (0.3, 0, 0))
