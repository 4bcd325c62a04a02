"""Turns the goals of the pelvis, the chest or the head into curves, as they are written."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....body.limits import turns_of
from ....choreography.goals import (
    Contraction,
    Direction,
    Facing,
    Goal,
    Orientation,
    Revolution,
    SpaceHold,
)
from ....geometry.arrays import Floats, cross, unit
from ....geometry.rotations import X, Y, Z, about, trunk_turn
from ..agenda import Agenda, Trouble, shortfall
from ..curves.frames import ReferenceFrames
from ..curves.rotation_curve import Curve, RotationCurve
from ..curves.value_curve import ValueCurve

# Each joint carries out the goals of these parts. The torso's are shared between two joints.
_PARTS_OF_JOINT = {
    "pelvis": ("pelvis", "torso"),
    "chest": ("chest", "torso", "shoulders"),
    "head": ("head", "face"),
}
_MAX_TWIST_DEGREES = {"pelvis": 45, "chest": 88, "head": 80}
# A tilt stops this many degrees from upright, since upside down it would have no direction.
_MAX_TILT_DEGREES = 170

# The pelvis takes these shares of a tilt of the whole torso, and the back takes the rest.
_PELVIS_SHARE_FORWARD = 0.75
_PELVIS_SHARE_BACK = 0.3
_PELVIS_SHARE_ASIDE = 0.3
# A contraction bows a part forward by this share of the bend that it would give an elbow.
_CONTRACTION_SHARE = 0.4


class Aim(NamedTuple):
    """A written direction, kept in order to check afterwards whether the trunk can reach it."""

    goal: Direction
    direction: Floats  # It is a unit vector in the room.


class TrunkJoint:
    """One of the trunk's three joints: a swing of its y axis, and then a twist about that axis.

    Only the twist is limited here. `Trunk` limits the swing, since the joints help each other.
    """

    def __init__(self, name: str, frames: ReferenceFrames, agenda: Agenda, is_plain: bool) -> None:
        """`name` is that of the part which it turns: "pelvis", "chest" or "head"."""
        self.name = name
        self.frames = frames
        self.swing = RotationCurve(frames, Y, is_plain)
        self.twist = ValueCurve(0.0, is_plain)
        self.aims: list[Aim] = []
        self.troubles: list[Trouble] = []
        for goal in agenda.of(0, *_PARTS_OF_JOINT[name]):
            self._add(goal)

    @property
    def curves(self) -> list[Curve]:
        return [self.swing, self.swing.roll, self.twist]

    def at(self, times: Floats) -> Floats:
        """Return its (N, 3, 3) rotations relative to its parent."""
        swings = self.swing.at(times)
        if self.twist.spans:
            return swings @ about(Y, self.twist.at(times))
        return swings

    def _add(self, goal: Goal) -> None:
        is_torso = goal.part.name == "torso"
        is_pelvis_share = is_torso and self.name == "pelvis"
        if isinstance(goal, Direction) and not goal.is_movement:
            self._add_tilt(goal, is_pelvis_share)
        elif isinstance(goal, Revolution) and goal.is_about_itself:
            # A torso that rotates as one piece turns at the hips. A twist leaves them behind.
            turns_at_hips = is_torso and not goal.is_twist
            if is_pelvis_share == turns_at_hips:
                self._add_twist(goal)
        elif isinstance(goal, SpaceHold):
            self.swing.hold(goal)
        elif not is_pelvis_share:
            self._add_unshared(goal)

    def _add_unshared(self, goal: Goal) -> None:
        """Add one of the goals in which the pelvis takes no part when they are the torso's."""
        if isinstance(goal, Revolution):
            self.swing.revolve(goal, is_limb=False)
        elif isinstance(goal, Contraction):
            bow = _CONTRACTION_SHARE * (goal.bend or 0)
            self.swing.aim(about(X, bow) @ Y, goal.span)
        elif isinstance(goal, Orientation):
            self.swing.orient(trunk_turn(np.array([goal.turn, goal.tilt, goal.bend])), goal.span)
            self.twist.move_to(0.0, goal.span)
        elif isinstance(goal, Facing):
            to_parent = self.frames.to_parent(goal.axes, goal.span.end)
            self.swing.orient(to_parent @ _look_rotation(*goal.vector), goal.span)
            self.twist.move_to(0.0, goal.span)

    def _add_tilt(self, goal: Direction, is_pelvis_share: bool) -> None:
        target = Y
        if goal.vector is not None:
            target = self.frames.to_parent(goal.axes, goal.span.end) @ goal.vector
            if not is_pelvis_share:
                in_room = self.frames.parent.at_key(goal.span.end) @ target
                self.aims.append(Aim(goal, in_room))
        tilt = _tilt_toward(is_pelvis_share, *target.round(12).tolist())
        self.swing.orient(tilt, goal.span)

    def _add_twist(self, goal: Revolution) -> None:
        limit = math.radians(_MAX_TWIST_DEGREES[self.name])
        target = goal.angle
        if not goal.is_from_neutral:
            target += float(self.twist.last)
        self.twist.move_to(np.clip(target, -limit, limit), goal.span)
        self.troubles += shortfall(goal, "twist", abs(target) - limit)


def _look_rotation(x: float, y: float, z: float) -> Floats:
    """Return the yaw and then the pitch that point the z axis along this unit vector."""
    yaw = np.arctan2(x, z + 1e-9)
    pitch = -np.arcsin(np.clip(y, -1, 1))
    return about(Y, yaw) @ about(X, pitch)


@lru_cache(maxsize=512)
def _tilt_toward(is_pelvis_share: bool, *direction: float) -> Floats:
    """Return the swing from upright to this direction, or the pelvis's share of that swing.

    The direction comes as plain numbers so that the few which a score uses can be cached.
    """
    target = np.array(direction)
    degrees = np.degrees(np.arccos(np.clip(target[1], -1, 1)))
    # The nudge makes a trunk that is to point straight down go there by bending forward.
    angles = degrees * unit(cross(Y, target + 1e-6 * Z))
    if is_pelvis_share:
        bend_share = _PELVIS_SHARE_BACK if angles[0] < 0 else _PELVIS_SHARE_FORWARD
        angles *= (bend_share, 0, _PELVIS_SHARE_ASIDE)
    return turns_of(angles.clip(-_MAX_TILT_DEGREES, _MAX_TILT_DEGREES))
