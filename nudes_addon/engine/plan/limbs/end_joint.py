"""The wrist or the ankle: it carries out the goals of a hand, a palm or a foot."""

import math

import numpy as np

from ....choreography.goals import Contraction, Direction, Facing, Goal, Revolution
from ....choreography.parts import HAND_PARTS
from ....geometry.arrays import Floats, cross, unit
from ....geometry.rotations import X, Y, Z, about
from ....motion.poses.two_bone_ik import Limb
from ..agenda import is_twisting
from ..curves.frames import ReferenceFrames, Rotations
from ..curves.rotation_curve import Curve, RotationCurve
from ..curves.value_curve import ValueCurve
from .context import UPPER_ARM_TWIST_SHARE, LimbContext, TwistRange, follow_goal

_END_TWIST = TwistRange(inward=135, outward=135)
# A hand bends no more than this angle from the line of its forearm.
_MAX_WRIST_BEND = math.radians(82)
# A hand that is to point back up its arm may bend by only this times its angle from doing so.
_WRIST_STRAIGHTENING = 1.4
# Straight back up the arm has no side, so this much of a bias sends the hand toward its palm.
_PALMWARD_BIAS = 0.05
# A contraction bends a wrist by this share of the bend that it would give an elbow.
_WRIST_CONTRACTION_SHARE = 0.6

# The twist that turns a palm is counted through one whole turn, from this many radians inward.
_PALM_TWIST_WRAP = 2.7
# Any twist suits a palm that is to face along the arm. This much of a bias leaves it face down,
# so that the fingers point up as the wrist bends.
_PALM_DOWN_BIAS = 0.02


class EndJoint:
    """The curves that orient a hand or a foot relative to the lower link, applied in this order.

    Attributes:
        twist: The angle about the lower link's length. For a hand, this is pronation.
        swing: It aims the hand or the foot.
        palm: The further twist, and then the flexion, that face a palm as it is written.
    """

    def __init__(
        self, context: LimbContext, frames: ReferenceFrames, lower_link: Rotations
    ) -> None:
        """`frames` are the limb's, and `lower_link` gives that link's frames in their parent."""
        self.context = context
        style = context.style
        if context.is_arm:
            rest_twist = context.side * math.radians(style.palm)
            self._rest = about(Z, -context.side * math.radians(style.curl[0]))
        else:
            rest_twist = 0.0
            self._rest = about(X, -math.radians(style.slack_foot))

        self.twist = ValueCurve(rest_twist, context.is_plain)
        for goal in context.goals(context.whole, context.lower, *context.ends):
            if isinstance(goal, Revolution) and goal.is_about_itself:
                self._add_twist(goal)

        twisted = frames.child(lambda times: lower_link(times) @ about(Y, self.twist.at(times)))
        self.swing = RotationCurve(twisted, -Y, context.is_plain, self._rest)
        for goal in context.goals(*context.ends):
            self._add_swing(goal)

        self.palm = ValueCurve(np.zeros(2), context.is_plain)
        if context.is_arm:
            hand = twisted.child(self.swing.at)
            for goal in context.goals(*HAND_PARTS):
                self._add_palm(goal, hand)

    @property
    def curves(self) -> list[Curve]:
        return [self.twist, self.swing, self.swing.roll, self.palm]

    def at(self, times: Floats) -> Floats:
        """Return the (N, 3, 3) orientations of the hand or the foot in the lower link's frame."""
        orientations = about(Y, self.twist.at(times)) @ self.swing.at(times)
        if self.palm.spans:
            twist, flexion = self.palm.at(times).T
            orientations = orientations @ about(Y, twist) @ about(Z, flexion)
        return orientations

    def _add_twist(self, goal: Revolution) -> None:
        context = self.context
        if goal.part.name != context.whole:
            share = 1.0
        elif context.is_arm and goal.is_twist:
            share = 1 - UPPER_ARM_TWIST_SHARE
        elif context.is_arm and goal.is_from_neutral:
            # The shoulder makes all of this rotation, so the forearm goes back to neutral.
            share = 0.0
        else:
            return
        context.add_twist(self.twist, goal, share, _END_TWIST)

    def _add_swing(self, goal: Goal) -> None:
        context = self.context
        if isinstance(goal, Contraction):
            self.swing.orient(self._contracted(goal.bend or 0), goal.span)
        elif isinstance(goal, Direction) and goal.vector is not None and not goal.is_movement:
            target = self.swing.frames.to_parent(goal.axes, goal.span.end) @ goal.vector
            if context.is_arm:
                bend = math.acos(np.clip(-target[1], -1, 1))
                context.warn_if_short(goal, "bend", bend - _MAX_WRIST_BEND)
                target = _nearest_hand_direction(target, context.limb)
            self.swing.aim(target, goal.span)
        elif goal.part.name != "palm" and not is_twisting(goal):
            follow_goal(self.swing, goal, self._rest)

    def _contracted(self, bend: float) -> Floats:
        """Return the orientation of a hand that is bent toward its palm, or of a flexed foot."""
        if self.context.is_arm:
            return about(Z, -self.context.side * _WRIST_CONTRACTION_SHARE * bend)
        return about(X, -bend)

    def _add_palm(self, goal: Goal, hand: ReferenceFrames) -> None:
        """Face the palm by twisting the hand as far as that helps. The wrist bends for the rest."""
        side = self.context.side
        if isinstance(goal, Facing):
            to_hand = hand.to_parent(goal.axes, goal.span.end)
            facing = to_hand @ goal.vector
            toward_elbow = facing[1]
            x, _, z = facing + _PALM_DOWN_BIAS * toward_elbow * to_hand[:, 1]
            twist = math.atan2(z, -side * x)
            twist = (twist + _PALM_TWIST_WRAP) % (2 * math.pi) - _PALM_TWIST_WRAP
            flexion = math.asin(np.clip(-toward_elbow, -1, 1))
            self.palm.move_to((side * twist, side * flexion), goal.span)
        elif isinstance(goal, Direction) and goal.part.name == "palm":
            self.palm.move_to(np.zeros(2), goal.span)


def within_wrist_range(hand: Floats) -> Floats:
    """Return a hand's (N, 3, 3) orientations on its forearm, bent no more than a wrist can be.

    A hand that is told to point back up the arm straightens, so that it need not flip from one
    side of the wrist's range to the other.
    """
    hand_axis = hand[:, :, 1]
    bend = np.arccos(hand_axis[:, 1].clip(-1, 1))
    if bend.max() <= _MAX_WRIST_BEND:
        return hand
    limit = np.minimum(_MAX_WRIST_BEND, _WRIST_STRAIGHTENING * (np.pi - bend))
    allowed = np.minimum(bend, limit)
    return about(unit(cross(Y, hand_axis)), allowed - bend) @ hand


def _nearest_hand_direction(target: Floats, arm: Limb) -> Floats:
    """Return the direction nearest to the target, in the forearm's frame, that a hand can point."""
    if -target[1] > np.cos(_MAX_WRIST_BEND):
        return target
    sideways = unit(target * (1, 0, 1) + arm.sided(-_PALMWARD_BIAS, 0, 0))
    nearest: Floats = np.sin(_MAX_WRIST_BEND) * sideways - np.cos(_MAX_WRIST_BEND) * Y
    return nearest
