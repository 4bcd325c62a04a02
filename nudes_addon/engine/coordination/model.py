"""Predicts the pelvis, the spine and the neck from where the limbs point.

The model is a linear regression on two kinds of feature of the eight links' directions x:

    x(t), and x(t + lag) - x(t) for a few lags, which give preparation and follow-through;
    cos([x(t), its velocity] @ projection + phase), the random Fourier features of a smooth kernel.

It has no state and draws no random numbers, so the same limbs always get the same answer.
"""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ...bundled import presets
from ...geometry.arrays import Floats, unit
from ...motion.poses.dancer import Dancer
from ...motion.poses.segments import Poses

RATE = 10  # The model's samples in a second. A trunk does little that is quicker.
# Seconds over which the directions are smoothed before they are sampled at that rate.
SMOOTHING = 0.3
INPUTS = 24  # Two sides, four links and three coordinates.
_LAGS = (-4, -2, 2, 4)  # In samples.
_VELOCITY_LAG = 2  # The velocity is the change from this many samples before to as many after.
_VELOCITY_WEIGHT = 0.3  # Against the directions, in the kernel's measure of likeness.
# The cosines together weigh as much as the eight unit vectors do, so one penalty suits both.
_KERNEL_ENERGY = 8


@dataclass(frozen=True, eq=False)
class CoordinationModel:
    """The fitted numbers. K is the number of random features, and F that of all features."""

    projection: Floats  # (2 * INPUTS, K)
    phases: Floats  # (K,), in radians.
    weights: Floats  # (F, 9), in degrees.

    @classmethod
    def load(cls, path: Path) -> "CoordinationModel":
        with np.load(path) as arrays:
            return cls(**{name: arrays[name].astype(float) for name in arrays.files})

    def save(self, path: Path) -> None:
        arrays = {name: array.astype(np.float32) for name, array in asdict(self).items()}
        np.savez(path, **arrays)

    def features(self, directions: Floats) -> Floats:
        """(N, F), from directions of shape (N, 2, 4, 3) at the model's rate."""
        now = directions.reshape(len(directions), INPUTS)
        changes = [_shifted(now, lag) - now for lag in _LAGS]
        velocity = _shifted(now, _VELOCITY_LAG) - _shifted(now, -_VELOCITY_LAG)
        state = np.hstack([now, _VELOCITY_WEIGHT * velocity])
        scale = np.sqrt(_KERNEL_ENERGY / len(self.phases))
        kernel = scale * np.cos(state @ self.projection + self.phases)
        return np.hstack([now, *changes, kernel])

    def predict(self, directions: Floats) -> Floats:
        """Degrees of shape (N, 3, 3), by joint and axis, from directions at the model's rate.

        The joints are the pelvis against the dancer's front, the shoulders against the pelvis,
        and the head against the shoulders. The axes are those of `joint_angles`. Only differences
        mean anything, since each recorded person holds themselves in their own way.

        The answer is averaged with that for the mirror image, so neither side is favoured.
        """
        direct = self._regressed(directions)
        reflected = mirrored_angles(self._regressed(mirrored_directions(directions)))
        return (direct + reflected) / 2

    def _regressed(self, directions: Floats) -> Floats:
        angles: Floats = self.features(directions) @ self.weights
        return angles.reshape(-1, 3, 3)


@cache
def bundled_model() -> CoordinationModel:
    return CoordinationModel.load(presets("models", ".npz")["coordination"])


def link_directions(dancer: Dancer, poses: Poses, fronts: Floats) -> Floats:
    """Unit vectors of shape (N, 2, 4, 3), on the axes of the dancer's `fronts`, (N, 3, 3).

    The left side comes first. The links are the upper arm, the forearm, the thigh and the shin.
    """
    links = [
        poses.joints[limb.parts[link + 1]] - poses.joints[limb.parts[link]]
        for side in zip(dancer.arms, dancer.legs, strict=True)
        for limb in side
        for link in (0, 1)
    ]
    directions = unit(np.stack(links, axis=1)) @ fronts
    return directions.reshape(-1, 2, 4, 3)


def mirrored_directions(directions: Floats) -> Floats:
    mirrored: Floats = directions[:, ::-1] * (-1, 1, 1)
    return mirrored


def mirrored_angles(angles: Floats) -> Floats:
    mirrored: Floats = angles * (1, -1, -1)
    return mirrored


def _shifted(values: Floats, lag: int) -> Floats:
    """The values this many samples later. They stay as they are beyond either end."""
    rows = (np.arange(len(values)) + lag).clip(0, len(values) - 1)
    shifted: Floats = values[rows]
    return shifted
