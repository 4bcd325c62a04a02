"""Takes an arm that crosses the body round the front of it, or round the back.

The straight way lies through the trunk, and from there descent could not tell which way is out.
"""

import numpy as np

from ...geometry.arrays import Floats, apply, cross, dot, transposed, unit
from ...geometry.rotations import Z, about, shortest_turn
from ...motion.easing import ease
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.two_bone_ik import Limb
from .limbs import BEHIND

_AHEAD = 0.5  # how far forward its line is taken, against its length
_EITHER = 0.1  # to either side of what is just behind, within which it could go either way
# Radians.
_ONE_OVER = 0.24  # by which one of two crossed arms is raised, and the other lowered
_STRAIGHT = np.radians(36)  # across from ahead, past which the elbow bends
_BENDING = 1.5  # for each radian more


def wrap_arms(posture: Posture, dancer: Dancer, freedoms: list[Floats]) -> None:
    """`freedoms` are by arm and sample, from 0 where it must stay as it is, to 1."""
    chest = posture.turns[:, dancer.part("shldrs")]
    lines = [apply(transposed(chest), unit(_chord(posture, arm))) for arm in dancer.arms]
    shares = [
        ease(-arm.side * line[:, 0] / 0.3 - 0.1) * freedom
        for arm, line, freedom in zip(dancer.arms, lines, freedoms, strict=True)
    ]
    # From -1 behind the back to 1 before the chest.
    faces = [((line[:, 2] - BEHIND) / _EITHER).clip(-1, 1) for line in lines]
    both = shares[0] * shares[1] * (faces[0] * faces[1]).clip(0)
    for arm, line, share, face in zip(dancer.arms, lines, shares, faces, strict=True):
        if not share.any():
            continue
        inward, out = (-arm.side * line[:, 0]).clip(0), face * line[:, 2]
        # Overhead, nothing is in its way.
        round_ = _AHEAD * share * ease((out - 0.6) / -0.6) * ease((0.97 - line[:, 1]) / 0.2)
        excess = (np.arctan2(inward, out.clip(0)) - _STRAIGHT).clip(0) * ease(inward / 0.8)
        _bend(posture, arm, _BENDING * excess * share)
        goal = apply(chest, unit(line + np.outer(face * round_, Z)))
        posture.turn(arm.parts[0], shortest_turn(unit(_chord(posture, arm)), goal))
        elbow = arm.sided(0.8, 0, -0.7) + np.outer(1.6 * inward * face.clip(0), Z)
        _swivel(posture, arm, apply(chest, elbow), share * ease(excess / 0.9))
        over = -arm.side * _ONE_OVER * both * ease((out - 0.8) / -0.4)
        posture.turn(arm.parts[0], about(chest[:, :, 0], over))


def _chord(posture: Posture, arm: Limb) -> Floats:
    upper, lower = posture.links(arm)
    return upper + lower


def _bend(posture: Posture, arm: Limb, wanted: Floats) -> None:
    """To at least these radians."""
    upper, lower = (unit(each) for each in posture.links(arm))
    more = (wanted - np.arccos((upper * lower).sum(axis=1).clip(-1, 1))).clip(0)
    hinge = arm.hinge.front * posture.turns[:, arm.parts[0]] @ arm.alignments[0, 0]
    posture.turn(arm.parts[1], about(hinge, more))


def _swivel(posture: Posture, arm: Limb, toward: Floats, shares: Floats) -> None:
    """Turns its elbow that share of the way to pointing there. Its wrist stays."""
    line = unit(_chord(posture, arm))
    pole = cross(posture.turns[:, arm.parts[0]] @ arm.alignments[0, 0], line)
    angle = np.arctan2(dot(cross(pole, toward), line), dot(pole, toward))
    posture.turn(arm.parts[0], about(line, shares * angle))
