"""One arm or leg over time: its three joints, put together."""

from typing import NamedTuple

import numpy as np

from ....choreography.goals import Direction
from ....choreography.model import Choreography
from ....geometry.arrays import Floats, apply, length, transposed, unit
from ....geometry.rotations import X, Y, about, shortest_turn
from ....motion.poses.two_bone_ik import Limb
from ..agenda import Agenda
from ..curves.frames import ReferenceFrames
from ..curves.rotation_curve import Curve
from ..curves.timing import SPACE, WEIGHT, Timing
from ..curves.value_curve import ValueCurve
from .ball_joint import BallJoint
from .context import LimbContext
from .end_joint import EndJoint, within_wrist_range
from .hinge_joint import HingeJoint
from .links import Links

# A direct movement cuts the corner of its arc, by shortening the chord by up to this share.
_MAX_CORNER_CUT = 0.2

# In follow-through, a hand trails its arm's swing by what the arm covers in this many seconds.
_TRAIL_TIME = 0.11
# A swing that takes less than this many seconds trails no more than one that takes so long.
_QUICKEST_TRAILED_SWING = 0.5
# The trail levels off toward this many radians.
_MAX_TRAIL = 0.6
# The wrist gives by these shares about the forearm's axes: a little sideways, and not in twist.
_TRAIL_SHARES = (0.4, 0, 1)


class LimbPose(NamedTuple):
    """The pose of a whole limb in N samples."""

    links: Links
    end: Floats  # (N, 3, 3) the hand or the foot, in the frame of the lower link


class LimbCurves:
    """The curves of a limb. It takes its goals when it is made, and can be read at any times.

    Attributes:
        ball, hinge, end: Its joints, from the trunk outward.
        shift: The millimetres by which written strokes have moved its wrist or ankle.
        troubles: A warning for each goal that the limb cannot reach.
    """

    def __init__(
        self,
        limb: Limb,
        dance: Choreography,
        agenda: Agenda,
        frames: ReferenceFrames,
        spread: float = 0.0,
    ) -> None:
        """`spread` is the angle by which the limb must be held out to clear the hip as it hangs."""
        context = LimbContext(limb, dance, agenda, spread)
        self.limb = limb
        self._context = context
        # Each joint reads its goals against what the joints before it have done.
        self.ball = BallJoint(context, frames)
        self.hinge = HingeJoint(context, self.ball)
        self.shift = _shift_curve(context, frames)
        self.end = EndJoint(context, frames, lambda times: self._links_at(times).lower(limb))
        self.troubles = context.troubles

    @property
    def curves(self) -> list[Curve]:
        """All of its curves, which `changes` compares to find what an edit has touched."""
        return [*self.ball.curves, *self.hinge.curves, self.shift, *self.end.curves]

    def at(self, times: Floats) -> LimbPose:
        """Return its pose in its parent's frame at these rising times."""
        links = self._links_at(times)
        end = self.end.at(times)
        if self._context.is_arm:
            if not self._context.is_plain:
                end = self._with_follow_through(times, links, end)
            end = within_wrist_range(end)
        return LimbPose(links, end)

    def looseness(self, times: Floats) -> Floats:
        """Return (N,): 0 where the limb is placed exactly, and 1 where it may be adjusted."""
        return self.ball.looseness.at(times)

    def freedom_to_spread(self, times: Floats) -> Floats:
        """Return (N,): its `looseness`, which goes to 0 too where its lower link is aimed."""
        return self.looseness(times) * (1 - self.hinge.is_aimed.at(times))

    def _links_at(self, times: Floats) -> Links:
        upper = self.ball.at(times)
        roll, bend = self.hinge.at(times)
        if roll.any():
            upper = upper @ about(Y, roll)
        return self._with_end_moved(times, Links(upper, bend))

    def _with_end_moved(self, times: Floats, links: Links) -> Links:
        """Move the wrist or the ankle by its shift, and cut the corners of direct movements."""
        direct_swing = length(self.ball.swing.swing_pulses(times, _directness))
        if not (self.shift.spans or direct_swing.any()):
            return links
        limb = self.limb
        chord = links.chord(limb)
        shortening = _MAX_CORNER_CUT * np.tanh(direct_swing / 2) ** 2
        target = (chord + self.shift.at(times)) * (1 - shortening)[:, None]

        # Two-bone IK gives the new flexion, which does not depend on the swivel.
        bend = limb.reaching(target, np.zeros(len(times))).bend
        lean_change = limb.upper_lean(links.bend) - limb.upper_lean(bend)
        swing = shortest_turn(unit(chord), unit(target))
        upper = swing @ links.upper @ about(X, limb.hinge.front * lean_change)
        return Links(upper, bend)

    def _with_follow_through(self, times: Floats, links: Links, hand: Floats) -> Floats:
        """Return the hand's orientations, bent back against the swing of its arm."""
        trail = self.ball.swing.swing_pulses(times, _trail_gains)
        if not trail.any():
            return hand
        trail = apply(transposed(links.lower(self.limb)), trail) * _TRAIL_SHARES
        angle = -_MAX_TRAIL * np.tanh(length(trail) / _MAX_TRAIL)
        return about(unit(trail), angle) @ hand


def _shift_curve(context: LimbContext, frames: ReferenceFrames) -> ValueCurve:
    """Return the sum of a limb's straight strokes. Aiming the limb anew cancels them."""
    shift = ValueCurve(np.zeros(3), context.is_plain)
    for goal in context.goals(context.whole, context.upper, context.lower, *context.ends):
        if not isinstance(goal, Direction):
            continue
        if goal.is_movement:
            to_parent = frames.to_parent(goal.axes, goal.span.start)
            stroke = to_parent @ (goal.vector or (0.0, 0.0, 0.0))
            shift.move_to(shift.last + stroke, goal.span)
        elif shift.spans and goal.part.name in (context.whole, context.upper):
            shift.move_to(np.zeros(3), goal.span)
    return shift


def _directness(timing: Timing) -> Floats:
    """Return how direct each movement's Effort is, from 0 to 1."""
    return timing.efforts[:, SPACE].clip(0)


def _trail_gains(timing: Timing) -> Floats:
    """Return the share of each swing by which the hand trails it.

    A hand trails a quick or a light movement, and not a strong or a direct one.
    """
    lightness = 1 - timing.efforts[:, WEIGHT]
    durations = (timing.ends - timing.starts).clip(_QUICKEST_TRAILED_SWING)
    gains: Floats = _TRAIL_TIME * lightness * (1 - _directness(timing)) / durations
    return gains
