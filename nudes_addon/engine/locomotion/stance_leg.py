"""A leg that stands: how high it holds the pelvis, and its pose under a pelvis that is placed."""

from functools import cached_property

import numpy as np

from ...geometry.arrays import Floats, apply, dot, length, times_one, transposed, unit
from ...geometry.rotations import Y, about
from ...motion.easing import ease
from ...motion.filters import upper_envelope
from ...motion.poses.balance import LEVEL, heading
from ...motion.poses.dancer import Dancer
from ...motion.poses.feet import DEMI
from ...motion.poses.segments import Poses
from .foot_roll import FootPose, FootRoll
from .swing_leg import BodyPose, LegPose, dorsiflexion

STANCE_FLEXION = np.radians(7)  # Of a standing knee, while the body travels.
_PRE_SWING_FLEXION = np.radians(36)  # Of a trailing knee, as its foot leaves the ground.
_CROSSING_RANGE = 0.15  # Leg lengths. A leg crossed by half of this starts to lose that flexion.

# A leg is pulled up, and does not yield to a step, if it is higher and straighter than these.
_TIPTOE_RISE = 0.86
_PULLED_UP_FLEXION = np.radians(12)

# Past these angles of the ankle, the heel comes up.
_MOST_TRAVELLING_DORSIFLEXION = np.radians(28)
_MOST_PLIE_DORSIFLEXION = np.radians(38)
_DORSIFLEXION_TOLERANCE = 0.02  # Radians.
_HEEL_ITERATIONS = 4
_NEGLIGIBLE_ANGLE = 1e-3  # Radians.
_HEEL_GAIN = 0.9  # The share of the excess by which each of those raises the heel.
_HEEL_SMOOTHING = 0.2  # Seconds.


class StanceLeg:
    """One leg, as it is while its foot is down. Its values mean nothing in the other samples.

    Attributes:
        down: (S,) whether the foot is on the ground.
        staged_ankles: (5, S, 3) the ankle's places, as `FootRoll.staged_ankles` gives them.
    """

    def __init__(self, dancer: Dancer, side: int, roll: FootRoll) -> None:
        self.dancer = dancer
        self.side = side
        self.leg = dancer.legs[side]
        self.roll = roll
        self.track = roll.track
        self.down = roll.track.down
        self.staged_ankles = roll.staged_ankles()

    @cached_property
    def pulled_up(self) -> Floats:
        """A weight (S,) that is 1 where the leg is asked to be straight on a fully risen foot."""
        is_risen = ease((self.track.rises - _TIPTOE_RISE) / (DEMI - _TIPTOE_RISE))
        return is_risen * (1 - ease(self.track.bends / _PULLED_UP_FLEXION))

    def hips(self, poses: Poses) -> Floats:
        """Returns the hip joint's places (S, 3), measured from the pelvis."""
        return poses.joint(self.leg.parts[0])

    def pelvis_heights(
        self, poses: Poses, places: Floats, bends: Floats, heel_stage: int = 1
    ) -> Floats:
        """Returns the pelvis's height (S,) over its `places` that gives the knee this flexion.

        The heel is at that stage of its range. The height is infinite where the foot is not down.
        """
        hips = self.hips(poses)
        ankles = self.staged_ankles[heel_stage]
        apart = (hips + places - ankles) * LEVEL
        rise = np.sqrt(np.maximum(self.leg.span(bends) ** 2 - dot(apart, apart), 0))
        return np.where(self.down, ankles[:, 1] + rise - hips[:, 1], np.inf)

    def pelvis_ceilings(self, poses: Poses, places: Floats, least_bends: Floats) -> Floats:
        """Returns the highest (S,) that this leg lets the pelvis be, or infinity if it is free.

        The heel comes up a stage for that only as far as the pelvis gains by the ankle's move.
        """
        flat = np.where(self.down, self.pelvis_heights(poses, places, least_bends, 0), 0)
        raised = np.where(self.down, self.pelvis_heights(poses, places, least_bends, 1), 0)
        gains = raised - flat
        ankle_moves = length(self.staged_ankles[1] - self.staged_ankles[0]) + 1e-9
        helped = flat + gains * ease(2 * gains / ankle_moves)
        return np.where(self.down, np.minimum(helped, raised), np.inf)

    def pose(self, body: BodyPose, facing: Floats, poised: Floats, is_rough: bool) -> LegPose:
        """Returns the leg's pose. Where the shin would lean too far over the foot, the heel rises.

        `facing` and `poised` are those of the `BodyTargets`. A rough pose leaves the heel as it is.
        """
        heel_rise = self._pre_swing_heel_rise(body.origins + self.hips(body.poses), facing)
        pose = self._over_foot(body, self.roll.pose(heel_rise))
        giving = np.maximum(poised, self.roll.springing)
        most = np.interp(giving, (0, 1), (_MOST_TRAVELLING_DORSIFLEXION, _MOST_PLIE_DORSIFLEXION))
        for _ in range(0 if is_rough else _HEEL_ITERATIONS):
            # The tolerance is each sample's own, so that no heel depends on others in its window.
            excess = dorsiflexion(pose.foot) - most - _DORSIFLEXION_TOLERANCE
            excess = np.where(self.down, excess, 0.0)
            if excess.max() < _NEGLIGIBLE_ANGLE:
                break
            heel_rise += _HEEL_GAIN * upper_envelope(self.track.times, excess, _HEEL_SMOOTHING)
            pose = self._over_foot(body, self.roll.pose(heel_rise))
        return pose

    def _pre_swing_heel_rise(self, hips: Floats, facing: Floats) -> Floats:
        """Returns the extra pitch (S,) that lets a trailing knee go on bending into its swing.

        `hips` (S, 3) are the hip joint's places in the room.
        """
        # Crossed behind the other leg, its knee would bend into that one's calf.
        rightward = heading(facing + np.pi / 2)
        crossing = -self.leg.side * dot(self.staged_ankles[0] - hips, rightward)
        room = 1 - ease(crossing / (_CROSSING_RANGE * self.dancer.leg_length) - 0.5)
        extra_flexion = (_PRE_SWING_FLEXION - STANCE_FLEXION) * room * self.roll.push_off**4
        wanted_spans = self.leg.span((STANCE_FLEXION + extra_flexion) * (1 - self.pulled_up))

        # Each stage of the heel's range is used for as much of it as the leg is too short in,
        # and only if it brings the ankle nearer to the hip.
        shortfalls = length(hips - self.staged_ankles) - wanted_spans
        gains = shortfalls[:-1] - shortfalls[1:]
        ankle_moves = length(np.diff(self.staged_ankles, axis=0)) + 1e-9
        needed = (shortfalls[:-1] / np.maximum(gains, 0.5 * ankle_moves)).clip(0, 1)
        used = needed * ease(2 * gains / ankle_moves)
        heel_rise: Floats = used.mean(axis=0) * self.roll.heel_range()
        return heel_rise

    def _over_foot(self, body: BodyPose, foot: FootPose) -> LegPose:
        """Solves the leg from its hip to that foot, with the knee bending over the toes."""
        leg = self.leg
        into_frames = transposed(body.frames)
        to_ankles = apply(into_frames, foot.ankles - body.origins - self.hips(body.poses))
        knee_axes = foot.foot[:, :, 0]
        if self.track.knees.any():
            knee_axes = apply(about(Y, self.track.knees), knee_axes)
        pole = np.cross(unit(to_ankles), apply(into_frames, knee_axes))
        angles = leg.reaching(to_ankles, leg.swivel_toward(unit(to_ankles), pole))
        shin = body.frames @ times_one(leg.frames(angles)[1], leg.alignments[1])
        return LegPose(angles, transposed(shin) @ foot.foot, transposed(foot.foot) @ foot.toes)
