"""Puts a take on a figure."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...geometry.arrays import Floats, transposed
from ...geometry.rotations import X, about, blended
from ...motion.filters import smoothed
from ...motion.poses.balance import LEVEL
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.segments import Poses
from ...motion.poses.shoulders import follow_arm
from .anatomy import Anatomy
from .take import Take, middle

_LONGEST_FLIGHT = 1.2  # seconds


def posture_of(take: Take, dancer: Dancer) -> Posture:
    """Its limbs point as the take's do, and it travels as far for the length of its legs.

    The take is the right way up. The figure starts over the origin.
    """
    anatomy, poses = Anatomy(take), Poses(dancer.segments)
    pelvis, chest, shoulders, head = map(anatomy.trunk, ("pelvis", "chest", "shldrs", "head"))
    spine = dancer.rest.spine()
    chest_number = spine.index(dancer.part("chest"))
    for number, part in enumerate(spine):
        is_above = number > chest_number
        poses.place(part, shoulders if is_above else blended(pelvis, chest, number / chest_number))
    poses.place(dancer.part("neck"), blended(shoulders, head, 0.5))
    poses.place(dancer.part("head"), head)
    for side, arm, leg, foot in zip("lr", dancer.arms, dancer.legs, dancer.feet, strict=True):
        upper_arm, elbow = anatomy.arm(side)
        wrist = transposed(upper_arm @ about(X, -elbow)) @ anatomy.hand(side)
        dancer.place_links(poses, arm, upper_arm, elbow, wrist)
        thigh, knee = anatomy.leg(side)
        poses.place(leg.parts[0], thigh @ leg.alignments[0])
        poses.place(leg.parts[1], thigh @ about(X, knee) @ leg.alignments[1])
        sole = anatomy.foot(side) @ about(X, -np.pi / 2)
        foot.place(poses, sole, sole)
    hips = middle(take.joints, "thigh") * dancer.leg_length / take.leg_length
    origins = hips - sum(poses.joints[leg.parts[0]] for leg in dancer.legs) / 2
    origins -= origins[0] * LEVEL
    posture = Posture.of_poses(dancer.rest, poses, origins)
    for arm in dancer.arms:
        follow_arm(posture, arm)
    lowest = posture.ellipsoids().lowest().min(axis=1)
    posture.origins[:, 1] -= np.minimum(_floor(take.seconds, lowest), lowest)
    return posture


def _floor(seconds: Floats, lowest: Floats) -> Floats:
    """Under the lowest point. A recording's floor is seldom level, and is never at nought."""
    half = int(np.searchsorted(seconds, seconds[0] + _LONGEST_FLIGHT / 2))
    windows = sliding_window_view(
        np.pad(lowest, half, mode="reflect" if half < len(lowest) else "edge"), 2 * half + 1
    )
    return smoothed(seconds, np.percentile(windows, 18, axis=1), _LONGEST_FLIGHT)
