"""Takes an arm that crosses the body round the front of it.

The straight way lies through the trunk, and from there descent could not tell which way is out.
"""

import numpy as np

from ...geometry.arrays import Floats, apply, cross, dot, transposed, unit
from ...geometry.rotations import Z, about, shortest_turn
from ...motion.dancer import Dancer
from ...motion.flow import ease
from ...motion.limbs import Limb
from ...motion.posture import Posture

_AHEAD = 0.5  # how far forward its line is taken, against its length
# Radians.
_ONE_OVER = 0.24  # by which one of two crossed arms is raised, and the other lowered
_STRAIGHT = np.radians(36)  # across from ahead, past which the elbow bends
_BENDING = 1.5  # for each radian more


def wrap_arms(posture: Posture, dancer: Dancer, freedoms: list[Floats]) -> None:
    """`freedoms` are by arm and sample, from 0 where it must stay as it is, to 1."""
    chest = posture.turns[:, dancer.part("shldrs")]
    lines = [apply(transposed(chest), unit(_chord(posture, arm))) for arm in dancer.arms]
    shares = [
        ease(-arm.side * line[:, 0] / 0.3 - 0.1) * ease((line[:, 2] + 0.45) / 0.3) * freedom
        for arm, line, freedom in zip(dancer.arms, lines, freedoms, strict=True)
    ]
    for arm, line, share in zip(dancer.arms, lines, shares, strict=True):
        if not share.any():
            continue
        inward, ahead = (-arm.side * line[:, 0]).clip(0), line[:, 2]
        # Overhead, nothing is in its way.
        forward = _AHEAD * share * ease((ahead - 0.6) / -0.6) * ease((0.97 - line[:, 1]) / 0.2)
        excess = (np.arctan2(inward, ahead.clip(0)) - _STRAIGHT).clip(0) * ease(inward / 0.8)
        _bend(posture, arm, _BENDING * excess * share)
        goal = apply(chest, unit(line + np.outer(forward, Z)))
        posture.turn(arm.parts[0], shortest_turn(unit(_chord(posture, arm)), goal))
        elbow = arm.sided(0.8, 0, -0.7) + np.outer(1.6 * inward, Z)
        _swivel(posture, arm, apply(chest, elbow), share * ease(excess / 0.9))
        over = -arm.side * _ONE_OVER * shares[0] * shares[1] * ease((ahead - 0.8) / -0.4)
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
