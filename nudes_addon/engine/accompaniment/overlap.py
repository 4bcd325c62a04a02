"""Overlap and follow-through: a gesture runs outward, so the forearm and the hand trail it."""

import numpy as np

from ...geometry.arrays import Flags, Floats, apply, cross, dot, length, transposed, unit
from ...geometry.rotations import about, from_rotation_vector
from ...motion.filters import smoothed
from ...motion.poses.segments import Poses
from ...motion.poses.two_bone_ik import Limb
from . import breath
from .leeway import delayed, pinned
from .trunk import softly_within

# Each link is behind by as far as the one above it turns in this many seconds.
_FOREARM_LAG, _HAND_LAG = 0.2, 0.1
_SOFTENING = 0.16  # Likewise. An elbow yields a little whichever way its arm goes.
_DELAY = 0.12  # Seconds that the movement takes to reach the next joint.
_REBOUND = 0.3  # The share of its lag by which a link swings through afterwards.
_REBOUND_DELAY = 0.5  # Seconds.
_SMOOTHING = 0.3  # Seconds.
# Radians.
_MOST_FLEXION = np.radians(28)
_MOST_WRIST = np.radians([8.0, 1e-3, 20.0])  # A wrist bends far toward its palm, and hardly aside.
_DEEPEST_BEND = np.radians(140)


def trail_forearm(
    arm: Limb, times: Floats, poses: Poses, arrives: Flags, amounts: Floats, breathing: Floats
) -> None:
    """Changes the elbow's bend, and leaves the line from shoulder to wrist as it is.

    `amounts` and `breathing` are (N,), and are 1 in the neutral style.
    """
    upper, lower, hand = arm.parts
    above = poses.joints[lower] - poses.joints[upper]
    below = poses.joints[hand] - poses.joints[lower]
    hinge = arm.hinge.front * poses.turns[upper] @ arm.alignments[0, 0]
    bend = np.arctan2(dot(cross(above, below), hinge), dot(above, below))

    spin = _spin(times, poses, arm, above + below)
    drive = _SOFTENING * length(spin) - _FOREARM_LAG * dot(spin, hinge)
    drive = softly_within(drive, _MOST_FLEXION)
    change = amounts[:, None] * _followed_through(times, drive[:, None])
    change += breathing[:, None] * np.radians(breath.ELBOW.at(times)[:, :1])
    change = pinned(times, change, arrives)[:, 0]
    # An elbow never goes past straight, nor folds shut.
    room = np.where(change < 0, bend, _DEEPEST_BEND - bend).clip(1e-9)
    change = softly_within(change, room)

    lean = arm.upper_lean(bend + change) - arm.upper_lean(bend)
    poses.place(upper, about(hinge, -lean) @ poses.turns[upper])
    for part in (lower, hand):
        poses.place(part, about(hinge, change - lean) @ poses.turns[part])


def trail_hand(arm: Limb, times: Floats, poses: Poses, arrives: Flags, amounts: Floats) -> None:
    """Bends the wrist against the forearm's turning."""
    _, lower, hand = arm.parts
    spin = _spin(times, poses, arm, poses.joints[hand] - poses.joints[lower])
    drive = -_HAND_LAG * apply(transposed(poses.turns[hand]), spin)
    change = amounts[:, None] * softly_within(_followed_through(times, drive), _MOST_WRIST)
    turn = from_rotation_vector(pinned(times, change, arrives))
    poses.place(hand, poses.turns[hand] @ turn)


def _spin(times: Floats, poses: Poses, arm: Limb, lines: Floats) -> Floats:
    """The angular velocity of a line against the chest: (N, 3) radians a second, in the room.

    An arm that is only carried round by a turn does not trail.
    """
    chest = poses.turns[poses.segments[arm.parts[0]].parent]
    directions = unit(apply(transposed(chest), lines))
    return apply(chest, cross(directions, np.gradient(directions, times, axis=0)))


def _followed_through(times: Floats, drive: Floats) -> Floats:
    """What a damped spring makes of this pull: it comes late, and then swings back a little."""
    smooth = smoothed(times, drive, _SMOOTHING)
    return delayed(times, smooth, _DELAY) - _REBOUND * delayed(times, smooth, _REBOUND_DELAY)
