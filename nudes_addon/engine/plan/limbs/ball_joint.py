"""The shoulder or the hip: it carries out the goals of a whole limb and of its upper link."""

import math
from functools import lru_cache

import numpy as np

from ....choreography.goals import Contraction, Direction, Facing, Goal, Revolution
from ....geometry import single
from ....geometry.arrays import Floats, cross, unit
from ....geometry.rotations import X, Y, Z, about
from ....motion.poses.two_bone_ik import Angles, Limb
from ..curves.frames import ReferenceFrames
from ..curves.rotation_curve import Curve, RotationCurve, roll_between
from ..curves.value_curve import ValueCurve
from .context import UPPER_ARM_TWIST_SHARE, LimbContext, TwistRange, follow_goal
from .links import hanging_weight
from .routes import arm_route, leg_route

_SHOULDER_TWIST = TwistRange(inward=110, outward=100)
_HIP_TWIST = TwistRange(inward=45, outward=90)
# A roll of more than this angle may be better made the other way round.
_LARGE_ROLL = math.radians(100)
_NEAR_COSINE = math.cos(math.radians(50))

# A leg rises no more than this angle above the horizontal.
_MAX_LEG_ELEVATION = math.radians(68)
# Straight up has no heading. These shares of the leg's last direction, and of forward, give it one.
_LAST_HEADING_BIAS = 0.1
_FORWARD_BIAS = 0.01


class BallJoint:
    """The curves that orient a limb's upper link in the limb's parent frame.

    Attributes:
        swing: It aims the chord, or the upper link itself if the goal is for that link.
        twist: The angle about the line that is aimed. For a leg, this is the turnout.
        lean: The angle between the upper link and that line, which a bend of the limb makes.
        looseness: It is 0 where the limb is placed exactly, and 1 where it may be adjusted.
        bends: The flexion that each Contraction came to, by the goal's `id`, for the hinge.
    """

    def __init__(self, context: LimbContext, frames: ReferenceFrames) -> None:
        self.context = context
        self.frames = frames
        style = context.style
        self._swivel = math.radians(style.elbow_drop) if context.is_arm else 0.0
        self._twist_range = _SHOULDER_TWIST if context.is_arm else _HIP_TWIST
        turnout = 0.0 if context.is_arm else context.side * math.radians(style.turnout)
        hanging = _natural_frame(context.limb, self._swivel, 0.0, -1.0, 0.0)

        self.swing = RotationCurve(frames, -Y, context.is_plain, hanging)
        self.twist = ValueCurve(turnout, context.is_plain)
        self.lean = ValueCurve(context.limb.upper_lean(context.rest_bend), context.is_plain)
        self.looseness = ValueCurve(1.0, is_plain=True)
        self.bends: dict[int, float] = {}
        for goal in context.goals(context.whole, context.upper):
            self._add(goal)

    @property
    def curves(self) -> list[Curve]:
        return [self.swing, self.swing.roll, self.twist, self.lean, self.looseness]

    def at(self, times: Floats) -> Floats:
        """Return the (N, 3, 3) frames of the upper link. A hanging arm is held off the hip."""
        context = self.context
        aimed = self.swing.at(times) @ about(Y, self.twist.at(times))
        upper = aimed @ about(X, -context.limb.hinge.front * self.lean.at(times))
        if not context.spread:
            return upper
        spread = context.spread * hanging_weight(upper) * self.looseness.at(times)
        return about(Z, context.side * spread) @ upper

    def _add(self, goal: Goal) -> None:
        context = self.context
        is_whole_limb = goal.part.name == context.whole
        if isinstance(goal, Contraction):
            self._add_contraction(goal)
        elif isinstance(goal, Direction) and not goal.is_movement:
            self._add_direction(goal)
            if not is_whole_limb:
                self.lean.move_to(0.0, goal.span)
        elif isinstance(goal, Revolution) and goal.is_about_itself:
            is_shared = is_whole_limb and context.is_arm and goal.is_twist
            share = UPPER_ARM_TWIST_SHARE if is_shared else 1.0
            context.add_twist(self.twist, goal, share, self._twist_range)
        elif isinstance(goal, Facing):
            self._add_facing(goal)
        else:
            follow_goal(self.swing, goal)

    def _add_contraction(self, goal: Contraction) -> None:
        """Lean the upper link so that the limb's end stays on its line as the hinge bends."""
        context = self.context
        bend = context.style_bend(self.swing.direction) if goal.bend is None else goal.bend
        context.warn_if_short(goal, "bend", bend - context.max_bend)
        bend = min(bend, context.max_bend)
        self.bends[id(goal)] = bend
        self.lean.move_to(context.limb.upper_lean(bend), goal.span)

    def _add_facing(self, goal: Facing) -> None:
        """Twist the limb so that its front, which is its z axis, faces the goal's way."""
        to_parent = self.frames.to_parent(goal.axes, goal.span.end)
        x, _, z = self.swing.last.T @ to_parent @ goal.vector
        twist = Revolution(goal.part, goal.span, math.atan2(x, z), is_from_neutral=True)
        self.context.add_twist(self.twist, twist, 1.0, self._twist_range)

    def _add_direction(self, goal: Direction) -> None:
        """Swing the limb to the goal's direction, and roll it on the way to lie as it should."""
        to_parent = self.frames.to_parent(goal.axes, goal.span.end)
        target = -Y if goal.vector is None else to_parent @ goal.vector
        if self.context.is_arm:
            route = arm_route(self.context.limb, self.swing.direction, target)
        else:
            target = self._within_leg_elevation(goal, target)
            route = leg_route(self.swing.direction, target)
        # An exact pose that is near the last one is a point on a path that goes round already.
        is_on_path = goal.front is not None and target @ self.swing.direction > _NEAR_COSINE
        route = None if is_on_path else route
        via = to_parent @ goal.via if goal.via else route

        swings_before = len(self.swing.spans)
        roll_before = float(self.swing.roll.last)
        self.swing.aim(target, goal.span, via)
        has_swung = len(self.swing.spans) > swings_before
        self.looseness.move_to(1.0 if goal.front is None else 0.0, goal.span)

        if goal.front is not None:
            final_frame = self._exact_frame(target, to_parent @ goal.front)
        elif goal.is_rigid:
            return
        else:
            final_frame = self._natural(target)
        roll = roll_between(self.swing.last, final_frame)
        if has_swung and abs(roll) > _LARGE_ROLL:
            roll = self._natural_way_round(roll, roll_before)
        self.swing.roll.move_to(self.swing.roll.last + roll, goal.span)

    def _within_leg_elevation(self, goal: Direction, target: Floats) -> Floats:
        """Return the target, lowered with a warning if it is higher than a leg can go."""
        if target[1] <= math.sin(_MAX_LEG_ELEVATION):
            return target
        elevation = math.asin(min(target[1], 1))
        self.context.warn_if_short(goal, "rise", elevation - _MAX_LEG_ELEVATION)
        biased = target + _LAST_HEADING_BIAS * self.swing.direction + _FORWARD_BIAS * Z
        heading = unit(biased * (1, 0, 1))
        lowered: Floats = math.cos(_MAX_LEG_ELEVATION) * heading + math.sin(_MAX_LEG_ELEVATION) * Y
        return lowered

    def _exact_frame(self, direction: Floats, front: Floats) -> Floats:
        """Return the frame that points and faces these ways once the twist has been applied."""
        frame: Floats = np.column_stack([cross(front, direction), -direction, front])
        return frame @ single.turn(Y, -float(self.twist.last))

    def _natural_way_round(self, roll: float, roll_before: float) -> float:
        """Return the roll, give or take whole turns, that is most natural half way through.

        Both ways round end alike, but one of them would wring the limb in mid-swing.
        """
        halfway = self.swing.halfway_through_last_swing() @ single.turn(Y, roll_before)
        natural_half = roll_between(halfway, self._natural(-halfway[:, 1]))
        whole_turns = round((roll - 2 * natural_half) / (2 * math.pi))
        return roll - 2 * math.pi * whole_turns

    def _natural(self, direction: Floats) -> Floats:
        return _natural_frame(self.context.limb, self._swivel, *direction.round(5).tolist())


@lru_cache(maxsize=512)
def _natural_frame(limb: Limb, swivel: float, *direction: float) -> Floats:
    """Return the (3, 3) frame of a straight limb that points this way, with this swivel.

    The direction comes as plain numbers so that the few which a score uses can be cached.
    """
    straight = Angles(unit(np.array([direction])), np.array([swivel]), bend=np.zeros(1))
    upper, _ = limb.frames(straight)
    frame: Floats = upper[0]
    return frame
