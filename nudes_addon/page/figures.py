"""A motion's ellipsoids as the player takes them: whole numbers, which compress well."""

from typing import Any

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.rotations import continuous, to_quaternion
from ..motion import tracks
from ..motion.motion import Motion

# The player's space is right-handed, so x is reversed.
_FLIP = np.array([-1.0, 1.0, 1.0])
_TURN_STEPS = 2048  # In each unit of a quaternion, which is about a twentieth of a degree.
_SIZE_STEPS = 4  # In a NUDES unit.
_OPACITY_STEPS = 100


def packed_figures(motion: Motion, fps: float, rate: float) -> tuple[dict[str, Any], bytes]:
    """Returns what the player must know of the samples, and those, at `rate` in a second.

    Each part has 14 channels in turn: its centre, its quaternion, its semi-axes, its colour and its
    opacity. A channel holds its change from each sample to the next.
    """
    count = int(np.ceil((motion.frames[-1] - motion.frames[0]) / fps * rate)) + 1
    frames = np.minimum(motion.frames[0] + np.arange(count) * fps / rate, motion.frames[-1])
    tree = motion.figure.tree(*motion.figure.tree().middles())
    pose = tracks.stacked(tracks.tracks_of(motion, tree), frames)
    centres, orientations = tracks.placed(tree, pose.turns, pose.arms, pose.grips)
    turns = np.array([_quaternions(each) for each in orientations])
    looks = pose.colours * (1, 1, 1, _OPACITY_STEPS)
    channels = [centres * _FLIP, turns * _TURN_STEPS, np.abs(pose.sizes) * _SIZE_STEPS, looks]
    values = np.concatenate(channels, axis=2).round().swapaxes(1, 2)
    steps = {"turn": _TURN_STEPS, "size": _SIZE_STEPS, "opacity": _OPACITY_STEPS}
    about = {"rate": rate, "samples": count, "parts": len(motion.parts), "steps": steps}
    return about, np.diff(values, axis=2, prepend=0).astype("<i4").tobytes()


def _quaternions(orientations: Floats) -> Floats:
    """As x, y, z and w, in the player's space."""
    mirrored = _FLIP[:, None] * orientations * _FLIP
    return np.roll(continuous(to_quaternion(mirrored)), -1, axis=1)
