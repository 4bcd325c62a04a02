"""The limbs of a dancer who is seen, in the terms that a Choreography's goals have."""

import numpy as np

from ...analysis.capture.observation import Observed
from ...geometry.arrays import Floats, cross, transposed, unit
from ...geometry.rotations import X, about
from ...motion.poses.two_bone_ik import Limb

_HAND_WEIGHT = 0.25  # Against a link of the arm.


def arm_lines(seen: Observed, arm: Limb) -> Floats:
    """Returns the directions of both links and of the hand, each as long as its weight."""
    hands = seen.dancer.hand_frames(seen.poses, arm)
    fingers = -hands[:, :, 1]
    return np.concatenate([seen.links(arm), _HAND_WEIGHT * fingers[:, None]], axis=1)


def leg_joints(seen: Observed, foot: int) -> tuple[Floats, Floats, Floats]:
    """Returns the thigh's frames in the room, the knee's bends, and the foot's against the shin."""
    leg = seen.dancer.legs[foot]
    thighs, bends = upper_frames(seen, leg), seen.bends(leg)
    return thighs, bends, transposed(thighs @ about(X, bends)) @ seen.foot_frames(foot)


def upper_frames(seen: Observed, limb: Limb) -> Floats:
    """Returns the frames of a limb's upper link, as `Limb.frames` has them, in the room.

    The hinge is square to both links. A limb that is nearly straight has the hinge of its own bone.
    """
    upper, lower = seen.links(limb).swapaxes(0, 1)
    own = (seen.poses.turns[limb.parts[0]] @ limb.alignments[0].T)[:, :, 0]
    hinges = limb.hinge.front * cross(upper, lower) + 0.05 * own
    fronts = unit(cross(hinges, -upper))
    return np.stack([cross(-upper, fronts), -upper, fronts], axis=-1)
