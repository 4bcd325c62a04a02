"""Takes an arm that crosses the body round the front of it, or round the back.

As it is written, such an arm lies inside the trunk. The solver only goes downhill, and from there
it could not tell which way is out. So the way is chosen here, before the solver starts.
"""

from typing import NamedTuple

import numpy as np

from ....geometry.arrays import Floats, apply, cross, dot, transposed, unit
from ....geometry.rotations import Z, about, shortest_turn
from ....motion.easing import ease
from ....motion.poses.dancer import Dancer
from ....motion.poses.posture import Posture
from ....motion.poses.two_bone_ik import Limb
from .routes import BEHIND_Z

# These are components of the arm's unit direction, in the frame of the shoulders.
# Wrapping eases in over this much x toward the other side, after a dead zone of this share of it.
_CROSSING_RANGE = 0.3
_CROSSING_DEAD_ZONE = 0.1
# Within this much z of `BEHIND_Z`, an arm is partly before the body and partly behind it.
_UNDECIDED_Z = 0.1
# The arm's line is pushed this far away from the body, unless it has that much z already.
_PUSH = 0.5
_CLEAR_Z = 0.6
# Nothing is in the way overhead, so the push fades out over this much y, and is gone at that.
_OVERHEAD_FADE = 0.2
_OVERHEAD_Y = 0.97

# The elbow bends once the arm points across by more than this angle from straight ahead.
_STRAIGHT_ARM_ANGLE = np.radians(36)
_FLEXION_GAIN = 1.5  # It bends by this many radians for each radian more,
_FULL_FLEXION_X = 0.8  # and does so fully when the arm has this much x toward the other side.
# A right elbow swivels toward this direction, fully when the arm is so many radians past straight.
_ELBOW_POLE = (0.8, 0, -0.7)
_FULL_SWIVEL_ANGLE = 0.9
# Before the chest, the pole comes forward by this much for each unit of x that the arm crosses.
_POLE_FORWARD_GAIN = 1.6

# Of two crossed arms, the right is raised and the left lowered by this many radians.
_STACKING_ANGLE = 0.24
# That fades out over this much z away from the body, and is gone at that.
_STACKING_FADE = 0.4
_STACKING_CLEAR_Z = 0.8


class _Crossing(NamedTuple):
    """How one arm lies across the body, in N samples."""

    direction: Floats  # (N, 3) the direction of its chord, in the frame of the shoulders
    weight: Floats  # (N,) how fully it is to be wrapped, from 0 to 1
    in_front: Floats  # (N,) from -1 behind the back to 1 before the chest

    @property
    def away(self) -> Floats:
        """How much it points away from the body: forward if it is in front, and else backward."""
        return self.in_front * self.direction[:, 2]


def wrap_arms(posture: Posture, dancer: Dancer, freedoms: list[Floats]) -> None:
    """Wrap both arms round the trunk wherever they cross it, changing the posture in place.

    `freedoms` has an (N,) array for each arm: 0 where it must stay as it is, and 1 where it may go.
    """
    chest = posture.turns[:, dancer.part("shldrs")]
    left, right = (
        _crossing(posture, arm, chest, freedom)
        for arm, freedom in zip(dancer.arms, freedoms, strict=True)
    )
    on_same_side = (left.in_front * right.in_front).clip(0)
    both_cross = left.weight * right.weight * on_same_side
    for arm, crossing in zip(dancer.arms, (left, right), strict=True):
        if crossing.weight.any():
            _wrap(posture, arm, chest, crossing)
            near_body = ease((_STACKING_CLEAR_Z - crossing.away) / _STACKING_FADE)
            stacking = -arm.side * _STACKING_ANGLE * both_cross * near_body
            posture.turn(arm.parts[0], about(chest[:, :, 0], stacking))


def _crossing(posture: Posture, arm: Limb, chest: Floats, freedom: Floats) -> _Crossing:
    direction = apply(transposed(chest), _chord_direction(posture, arm))
    inward = -arm.side * direction[:, 0]
    weight = ease(inward / _CROSSING_RANGE - _CROSSING_DEAD_ZONE) * freedom
    in_front = ((direction[:, 2] - BEHIND_Z) / _UNDECIDED_Z).clip(-1, 1)
    return _Crossing(direction, weight, in_front)


def _wrap(posture: Posture, arm: Limb, chest: Floats, crossing: _Crossing) -> None:
    """Bend the elbow, swing the arm away from the body, and then swivel the elbow outward."""
    direction, weight, in_front = crossing
    inward = (-arm.side * direction[:, 0]).clip(0)
    angle_across = np.arctan2(inward, crossing.away.clip(0))
    excess = (angle_across - _STRAIGHT_ARM_ANGLE).clip(0) * ease(inward / _FULL_FLEXION_X)
    _flex_at_least(posture, arm, _FLEXION_GAIN * excess * weight)

    near_body = ease((_CLEAR_Z - crossing.away) / _CLEAR_Z)
    below_head = ease((_OVERHEAD_Y - direction[:, 1]) / _OVERHEAD_FADE)
    push = _PUSH * weight * near_body * below_head
    target = apply(chest, unit(direction + np.outer(in_front * push, Z)))
    posture.turn(arm.parts[0], shortest_turn(_chord_direction(posture, arm), target))

    pole_forward = _POLE_FORWARD_GAIN * inward * in_front.clip(0)
    pole = arm.sided(*_ELBOW_POLE) + np.outer(pole_forward, Z)
    _swivel_toward(posture, arm, apply(chest, pole), weight * ease(excess / _FULL_SWIVEL_ANGLE))


def _chord_direction(posture: Posture, arm: Limb) -> Floats:
    """Return the (N, 3) unit vectors from the shoulder toward the wrist, in the room."""
    upper, lower = posture.links(arm)
    return unit(upper + lower)


def _flex_at_least(posture: Posture, arm: Limb, least_flexion: Floats) -> None:
    """Bend the elbow wherever it has less than this flexion. The upper arm stays."""
    upper, lower = posture.links(arm)
    cosine = (unit(upper) * unit(lower)).sum(axis=1)
    flexion = np.arccos(cosine.clip(-1, 1))
    hinge_axis = arm.hinge.front * posture.turns[:, arm.parts[0]] @ arm.alignments[0, 0]
    posture.turn(arm.parts[1], about(hinge_axis, (least_flexion - flexion).clip(0)))


def _swivel_toward(posture: Posture, arm: Limb, target_pole: Floats, weight: Floats) -> None:
    """Turn the elbow about the chord, by this share of the way to the pole. The wrist stays."""
    chord = _chord_direction(posture, arm)
    hinge_axis = posture.turns[:, arm.parts[0]] @ arm.alignments[0, 0]
    pole = cross(hinge_axis, chord)
    angle = np.arctan2(dot(cross(pole, target_pole), chord), dot(pole, target_pole))
    posture.turn(arm.parts[0], about(chord, weight * angle))
