"""The end effectors that can reach, and the two-bone IK that aims a limb for each.

The aimed limb is only a guide, which the whole-body solver then corrects.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from ...geometry.arrays import Floats, apply, length, transposed, unit
from ...geometry.rotations import X, Y, about
from ...motion.easing import ease
from ...motion.filters import smoothed
from ...motion.poses.blend import facings
from ...motion.poses.dancer import Dancer
from ...motion.poses.feet import Foot
from ...motion.poses.posture import Posture
from ...motion.poses.two_bone_ik import Angles, Limb
from ..solver.goal_tasks import PointTask
from .body_ik import point_task

_ELBOW_SWIVEL = np.radians(50)  # This lowers the elbow of a reaching arm.
_HAND_TWIST = -0.5  # Radians from where the thumb lies toward the inside of the elbow.
_TURNOUT = 0.3  # The knee of a reaching leg points out by this many radians.

# An arm goes behind by its own side. Through the back, it would whip round.
_BEHIND_PLANE = 0.2  # Depth behind is measured from this many arm lengths before the shoulder.
_OUTWARD_PER_DEPTH = 1.2  # The hand stays this far out to the side, for each unit of depth.
_MAX_SHIFT_PER_DEPTH = 3  # To get there, it is shifted by no more than this for each unit.
_SHIFT_FADE_DEPTH = 0.25  # The shift fades in over this many arm lengths behind.
_SMOOTHING_FADE_DEPTH = 0.125  # So does a smoothing of the hand's path.
_SMOOTHING_WIDTH = 0.8  # Seconds.


class Pull(NamedTuple):
    """How one solve pulls an effector toward its goal.

    A far goal would outweigh the limits and the balance. So each solve has a nearer goal on the
    way there, and the shorter pulls have the greater weights.

    Attributes:
        max_distance: The farthest that the effector is pulled, in leg lengths.
        weight: The weight of a unit by which it falls short of that.
    """

    max_distance: float
    weight: float


@dataclass(frozen=True, eq=False)
class Effector(ABC):
    """A point at the end of a limb, which is to follow `goals` (S, 3) in the scene.

    Attributes:
        max_extension: The fraction of its length to which the limb extends before the body helps.
        max_crouch: The farthest that the body sinks, in leg lengths.
        full_effort_shortfall: The body does all it can if the limb alone falls short by this many
            leg lengths.
        free_joints: How many of the limb's joints, from its base, move while the body leans.
    """

    dancer: Dancer
    limb: Limb
    goals: Floats

    max_extension: ClassVar[float] = 0.975
    max_crouch: ClassVar[float]
    full_effort_shortfall: ClassVar[float]
    free_joints: ClassVar[int]

    @property
    @abstractmethod
    def overhang(self) -> float:
        """How many units the point lies beyond the wrist or the ankle."""

    @abstractmethod
    def points(self, posture: Posture) -> Floats:
        """Returns where the point is in the scene, (S, 3)."""

    @abstractmethod
    def aim(self, posture: Posture, times: Floats) -> None:
        """Changes the posture in place, so that the limb alone reaches toward the goals."""

    def easy_reach(self, posture: Posture) -> Floats:
        """Returns vectors (S, 3) from the limb's base toward the goals, as far as it may extend."""
        to_goals = self.goals - posture.joints()[:, self.limb.parts[0]]
        full_length = self.limb.lengths.sum() + self.overhang
        return clamp_length(to_goals, self.max_extension * full_length)

    def task(self, posture: Posture, pull: Pull) -> PointTask:
        """Returns the task that pulls the point from where this posture has it toward the goals."""
        points = self.points(posture)
        steps = clamp_length(self.goals - points, pull.max_distance * self.dancer.leg_length)
        return point_task(posture, self.limb.parts[2], points, points + steps, pull.weight)


class Palm(Effector):
    """The middle of a hand."""

    max_crouch = 0.36
    full_effort_shortfall = 0.8
    free_joints = 1

    @property
    def overhang(self) -> float:
        return float(-self.dancer.segments[self.limb.parts[2]].shape.centres[0, 1])

    def points(self, posture: Posture) -> Floats:
        return posture.ellipsoids().centres[:, self.limb.parts[2]]

    def aim(self, posture: Posture, times: Floats) -> None:
        arm = self.limb
        into_shoulders = transposed(posture.turns[:, self.dancer.part("shldrs")])
        targets = _round_the_side(arm, apply(into_shoulders, self.easy_reach(posture)), times)
        zeros = np.zeros(len(posture))
        poles = arm.pole(Angles(unit(targets), swivel=zeros + _ELBOW_SWIVEL, bend=zeros))
        angles = arm.pointing(targets, poles, self.overhang)
        poses = posture.poses(self.dancer.segments)
        self.dancer.place_arm(poses, arm, angles, zeros + _HAND_TWIST, zeros)
        for part in arm.parts:
            posture.orient(part, poses.turns[part])


class Wrist(Palm):
    """A wrist, for a grasp. The arm is left a little bent, since the hand has yet to be turned."""

    max_extension = 0.96
    max_crouch = 0.55

    @property
    def overhang(self) -> float:
        return 0.0

    def points(self, posture: Posture) -> Floats:
        return posture.joints()[:, self.limb.parts[2]]


class FootTip(Effector):
    """The tip of a pointed foot."""

    max_crouch = 0.25
    full_effort_shortfall = 0.4
    free_joints = 2

    @property
    def foot(self) -> Foot:
        return self.dancer.feet[self.limb.side > 0]

    @property
    def overhang(self) -> float:
        return float(-self.foot.pointed[1])

    def points(self, posture: Posture) -> Floats:
        return self.foot.tip(posture.poses(self.dancer.segments))

    def aim(self, posture: Posture, times: Floats) -> None:
        leg = self.limb
        facing = about(Y, facings(posture))
        targets = apply(transposed(facing), self.easy_reach(posture))
        knee_axis = about(Y, leg.side * _TURNOUT) @ X
        poles = np.cross(unit(targets), knee_axis)
        angles = leg.pointing(targets, poles, self.overhang)
        poses = posture.poses(self.dancer.segments)
        shin = self.dancer.place_leg(poses, leg, facing, angles)
        self.foot.place(poses, shin, shin)
        for part in (*leg.parts[:2], *self.foot.parts):
            posture.orient(part, poses.turns[part])


def clamp_length(vectors: Floats, max_length: float) -> Floats:
    """Returns the vectors (N, 3), with those that are longer than this shortened to it."""
    clamped: Floats = vectors * (max_length / np.maximum(length(vectors), max_length))[:, None]
    return clamped


def _round_the_side(arm: Limb, targets: Floats, times: Floats) -> Floats:
    """Moves the targets that are behind the shoulder out to the arm's own side, and smooths them.

    The targets (S, 3) are from the shoulder joint, on the shoulders' axes. They change in place.
    """
    arm_length = arm.lengths.sum()
    depths = (_BEHIND_PLANE * arm_length - targets[:, 2]).clip(0)
    outward = arm.side * targets[:, 0]
    shifts = (_OUTWARD_PER_DEPTH * depths - outward).clip(0, _MAX_SHIFT_PER_DEPTH * depths)
    targets[:, 0] += arm.side * shifts * ease(depths / _SHIFT_FADE_DEPTH / arm_length)
    smoothing = ease(depths / _SMOOTHING_FADE_DEPTH / arm_length)
    targets += smoothing[:, None] * (smoothed(times, targets, _SMOOTHING_WIDTH) - targets)
    return targets
