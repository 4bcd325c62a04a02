"""What the three joints of one limb share while they turn their goals into curves."""

import math
from typing import NamedTuple

import numpy as np

from ....choreography.goals import Direction, Goal, Orientation, Revolution, SpaceHold
from ....choreography.model import Choreography
from ....choreography.parts import ARM_PARTS, LEG_PARTS
from ....geometry.arrays import Floats
from ....geometry.rotations import Y, trunk_turn
from ....motion.poses.two_bone_ik import ARM, Limb
from ..agenda import Agenda, Trouble, shortfall
from ..curves.rotation_curve import RotationCurve
from ..curves.value_curve import ValueCurve

# The upper arm takes this share of a twist of the whole arm, and the forearm takes the rest.
UPPER_ARM_TWIST_SHARE = 0.45


class TwistRange(NamedTuple):
    """How far a part can turn about its own length, in degrees."""

    inward: float
    outward: float


class LimbContext:
    """One limb, with its goals, its style and the warnings that its joints have raised.

    Attributes:
        whole, upper, lower: The names of its parts, such as "arm", "upper-arm" and "forearm".
        ends: The names of the parts beyond its wrist or ankle.
        spread: The angle by which it is held out when it hangs, so as to clear the hip.
        max_bend: The greatest flexion of its elbow or knee.
        rest_bend: The flexion that the style gives it when it hangs.
    """

    def __init__(self, limb: Limb, dance: Choreography, agenda: Agenda, spread: float) -> None:
        self.limb = limb
        self.side = limb.side
        self.is_arm = limb.hinge is ARM
        self.whole, self.upper, self.lower, *self.ends = ARM_PARTS if self.is_arm else LEG_PARTS
        self.style = dance.style
        self.is_plain = dance.style.is_plain
        self.spread = spread
        self.max_bend = math.pi if dance.is_literal else math.radians(limb.hinge.most_bend)
        self.rest_bend = self.style_bend(-Y)
        self.troubles: list[Trouble] = []
        self._agenda = agenda

    def goals(self, *names: str) -> list[Goal]:
        """Return the goals of these parts of the limb, in the order in which they end."""
        return self._agenda.of(self.side, *names)

    def style_bend(self, direction: Floats) -> float:
        """Return the flexion that the style gives the limb when it points this way."""
        if not self.is_arm:
            return math.radians(self.style.soft_knee)
        elbow, _ = self.style.rounded(self.side * float(direction[0]))
        return elbow

    def warn_if_short(self, goal: Goal, verb: str, angle: float) -> None:
        """Record a warning if the limb falls short of a goal by a noticeable angle."""
        self.troubles += shortfall(goal, verb, angle)

    def add_twist(
        self, curve: ValueCurve, goal: Revolution, share: float, limits: TwistRange
    ) -> None:
        """Add this share of a goal's angle to a curve of twist, as far as the limits allow."""
        target = share * goal.angle
        if not goal.is_from_neutral:
            target += float(curve.last)
        inmost = -self.side * math.radians(limits.inward)
        outmost = self.side * math.radians(limits.outward)
        least, greatest = sorted((inmost, outmost))
        allowed = min(max(target, least), greatest)
        curve.move_to(allowed, goal.span)
        self.warn_if_short(goal, "twist", abs(target - allowed))


def follow_goal(curve: RotationCurve, goal: Goal, rest: Floats | None = None) -> None:
    """Add a goal that means the same at every joint. Goals of other kinds are passed over.

    A Direction that has no vector takes the joint back to its `rest` orientation.
    """
    if isinstance(goal, SpaceHold):
        curve.hold(goal)
    elif isinstance(goal, Revolution):
        curve.revolve(goal)
    elif isinstance(goal, Orientation):
        curve.orient(trunk_turn(np.array([goal.turn, goal.tilt, goal.bend])), goal.span)
    elif isinstance(goal, Direction) and not goal.is_movement:
        if goal.vector is not None:
            to_parent = curve.frames.to_parent(goal.axes, goal.span.end)
            curve.aim(to_parent @ goal.vector, goal.span)
        elif rest is not None:
            curve.orient(rest, goal.span)
