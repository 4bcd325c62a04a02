"""The elbow or the knee: it carries out contractions, and the goals of the lower link."""

import math

import numpy as np

from ....choreography.goals import Contraction, Direction, Goal, vector_of
from ....geometry import single
from ....geometry.arrays import Floats
from ....geometry.rotations import X, Y, Z, about
from ....motion.easing import ease
from ....motion.filters import smoothed
from ..agenda import is_aiming, is_twisting
from ..curves.rotation_curve import Curve, RotationCurve
from ..curves.value_curve import ValueCurve
from .ball_joint import BallJoint
from .context import LimbContext, follow_goal
from .links import hanging_weight
from .routes import HANGING_Y

# A straight limb has no plane of its own, so any roll would suit it. These small offsets of the
# lower link's direction, along the hinge's plane and across it, settle which one it takes.
_STRAIGHT_BIAS_ALONG = 0.004
_STRAIGHT_BIAS_ACROSS = 0.002
# Near straight, the roll is smoothed over this many seconds.
_ROLL_SMOOTHING = 0.5
# It is exact once the sine of the flexion has reached this.
_EXACT_ROLL_SINE = 0.3


class HingeJoint:
    """The curves that point a limb's lower link.

    A score may point the lower link anywhere, but a hinge bends in one plane only. So the link is
    first aimed freely, and `at` then rolls the upper link to bring the hinge's plane round to it.

    Attributes:
        swing: It aims the lower link freely, in the frame of the upper link.
        is_aimed: It is 1 where the lower link is told to point anywhere but down, and else 0.
    """

    def __init__(self, context: LimbContext, ball: BallJoint) -> None:
        self.context = context
        self._ball = ball
        self._rest = self._flexed(context.rest_bend)
        self.swing = RotationCurve(ball.frames.child(ball.at), -Y, context.is_plain, self._rest)
        self.is_aimed = ValueCurve(0.0, is_plain=True)
        for goal in context.goals(context.whole, context.lower):
            if isinstance(goal, Contraction):
                self._add_contraction(goal)
            elif goal.part.name == context.lower and not is_twisting(goal):
                self._add_lower_link_goal(goal)

    @property
    def curves(self) -> list[Curve]:
        return [self.swing, self.swing.roll, self.is_aimed]

    def at(self, times: Floats) -> tuple[Floats, Floats]:
        """Return the roll that is to be added to the upper link, and the flexion. Each is (N,)."""
        x, y, z = -self.swing.at(times)[:, :, 1].T
        bend = np.arctan2(np.hypot(x, z), -y).clip(max=self.context.max_bend)
        # This is the lower link as seen along the upper one. It is real and positive where the
        # hinge can bend that way with no roll, and otherwise its argument is the roll.
        offset = -self.context.limb.hinge.front * (z + 1j * x)
        if np.abs(offset.imag).max() < 1e-6 and offset.real.min() > -1e-6:
            return np.zeros_like(bend), bend

        biased = offset + _STRAIGHT_BIAS_ALONG - 1j * _STRAIGHT_BIAS_ACROSS * self.context.side
        exact_roll = np.unwrap(np.angle(biased))
        smooth_roll = smoothed(times, exact_roll, _ROLL_SMOOTHING)
        exactness = ease(np.abs(offset) / _EXACT_ROLL_SINE)
        return smooth_roll + exactness * (exact_roll - smooth_roll), bend

    def _flexed(self, bend: float) -> Floats:
        """Return the lower link's frame in the upper link's, at this flexion."""
        return single.turn(X, self.context.limb.hinge.front * bend)

    def _add_contraction(self, goal: Contraction) -> None:
        context = self.context
        written = context.rest_bend if goal.bend is None else goal.bend
        # For a whole limb, the ball joint has settled the flexion already and has leant to suit.
        bend = min(self._ball.bends.get(id(goal), written), context.max_bend)
        target = -self._flexed(bend)[:, 1]
        self.is_aimed.move_to(0.0, goal.span)
        self.swing.aim(target, goal.span, ahead=-context.limb.hinge.front * Z)

    def _add_lower_link_goal(self, goal: Goal) -> None:
        if not (isinstance(goal, Direction) and is_aiming(goal)):
            follow_goal(self.swing, goal, self._rest)
            return
        goal = self._clear_of_hip(goal)
        is_raised = goal.vector is not None and goal.vector[1] > HANGING_Y
        self.is_aimed.move_to(float(is_raised), goal.span)
        follow_goal(self.swing, goal, self._rest)
        bend = math.acos(np.clip(-self.swing.direction[1], -1, 1))
        self.context.warn_if_short(goal, "bend", bend - self.context.max_bend)

    def _clear_of_hip(self, goal: Direction) -> Direction:
        """Return the goal, turned out as far as the upper arm is if it has the forearm hang."""
        context = self.context
        if not context.spread or goal.vector is None or goal.vector[1] > HANGING_Y:
            return goal
        chest = self._ball.frames.parent.at_key(goal.span.end)
        upper_arm = self.swing.frames.parent.at_key(goal.span.end)
        spread = context.side * context.spread * hanging_weight(chest.T @ upper_arm)
        return goal._replace(vector=vector_of(about(Z, spread) @ goal.vector))
