"""A leg that is off the ground: its pose, its gesture, and the phases in which it swings.

A leg's pose is known where it stands, and where its gesture is at a goal. The samples between two
known ones are a swing. A swing from the ground to the ground is a step. The `swing` package poses
the leg in each swing, from what is described here.
"""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices
from ...geometry.rotations import X, Y, about
from ...motion.easing import ease
from ...motion.poses.balance import Ground
from ...motion.poses.dancer import Dancer
from ...motion.poses.segments import Poses
from ...motion.poses.two_bone_ik import Angles
from .flight import jump_nearness
from .supports import SupportTrack

_RELAXED_ANKLE = -1.0  # Radians from fully pointed, at which an idle foot hangs.
_UPRIGHT_COSINE = 0.99  # A pelvis that is tilted by less than about 8 degrees is upright.

# Seconds.
_STRETCHING_TIME = 0.06  # In this a leg that pushes off stretches, and its foot points.
_LEADING_STRETCH_TIME = 0.15  # A leg that is free before a jump, or after it, takes this long.
_SPRING_TIME = 0.25  # From the bottom of a plié to the flight, at the most.


class BodyPose(NamedTuple):
    """The body that the legs hang from, by sample."""

    poses: Poses  # The trunk and the arms, measured from the pelvis. The legs are added to it.
    origins: Floats  # (S, 3): the pelvis's place in the room.
    frames: Floats  # (S, 3, 3): the axes in the room that the legs' angles are measured on.

    def is_upright(self, rows: Indices) -> Flags:
        """Tells whether the legs hang toward the ground in those samples."""
        is_upright: Flags = self.frames[rows, 1, 1] > _UPRIGHT_COSINE
        return is_upright


class LegPose(NamedTuple):
    """A leg in N samples. A foot whose rotations are the identity is fully pointed."""

    angles: Angles
    foot: Floats  # (N, 3, 3): the foot's rotation against the shin.
    toes: Floats  # (N, 3, 3): the toes' rotation against the foot.

    def only(self, rows: Indices) -> "LegPose":
        return LegPose(self.angles.only(rows), self.foot[rows], self.toes[rows])

    def put(self, rows: Indices, other: "LegPose") -> None:
        self.angles.put(rows, other.angles)
        self.foot[rows] = other.foot
        self.toes[rows] = other.toes

    def copy(self) -> "LegPose":
        return LegPose(self.angles.copy(), self.foot.copy(), self.toes.copy())


class Gesture(NamedTuple):
    """What a leg does while it is free. Each field is by sample, or one value for all."""

    pose: LegPose
    is_at_goal: Flags  # The leg must have that pose there, as far as the ground lets it.
    touches: Flags | bool = False  # At such a goal, the foot touches the ground.
    stiffness: Floats | float = 0.0  # At 1 even a hanging leg clears the ground by swinging out.
    releasing: Floats | float = 0.0  # At 1 a foot that touches is just clear of the ground.


def dorsiflexion(foot: Floats) -> Floats:
    """Returns how far a foot is drawn up past a right angle, from its rotation against the shin."""
    return np.arctan2(-foot[:, 1, 1], -foot[:, 2, 1])


def idle_leg(bend: Floats) -> LegPose:
    """Returns a leg that hangs in line with the trunk, with this knee flexion (S,)."""
    count = len(bend)
    angles = Angles(np.tile(-Y, (count, 1)), np.zeros(count), bend)
    foot = np.tile(about(X, _RELAXED_ANKLE), (count, 1, 1))
    toes = np.tile(np.eye(3), (count, 1, 1))
    return LegPose(angles, foot, toes)


class SwingPhases:
    """Sorts a leg's samples into those that stand, those at a goal, and the N that swing.

    Attributes:
        down: (S,) whether the foot is on the ground.
        goal_rows: The samples in which the leg is off the ground and its pose is known.
        rows: (N,) the samples in which it swings. All that follow are (N,) too.
        swing_number: A number that the samples of one swing share. It grows with time.
        start_rows, end_rows: The known samples before the swing and after it.
        elapsed, remaining: The seconds since the first of those, and until the second.
        phase: The share of the swing that has passed, from 0 to 1.
        leaves_ground, lands: Whether the swing starts on the ground, and whether it ends there.
        is_step: Whether it does both.
    """

    def __init__(self, track: SupportTrack, is_at_goal: Flags) -> None:
        times = track.times
        self.down = track.down
        is_known = self.down | is_at_goal
        is_known[[0, -1]] = True
        known_rows = np.flatnonzero(is_known)
        self.goal_rows = np.flatnonzero(is_known & ~self.down)
        self.rows = np.flatnonzero(~is_known)
        self.swing_number = np.searchsorted(known_rows, self.rows)
        self.start_rows = known_rows[self.swing_number - 1]
        self.end_rows = known_rows[self.swing_number]
        self.elapsed = times[self.rows] - times[self.start_rows]
        self.remaining = times[self.end_rows] - times[self.rows]
        self.phase = self.elapsed / self.durations
        self.leaves_ground = self.down[self.start_rows]
        self.lands = self.down[self.end_rows]
        self.is_step = self.leaves_ground & self.lands

    @property
    def durations(self) -> Floats:
        """The seconds (N,) that each sample's whole swing takes."""
        seconds: Floats = self.elapsed + self.remaining
        return seconds

    @property
    def time_from_ends(self) -> Floats:
        """The seconds (N,) between each sample and the nearer end of its swing."""
        seconds: Floats = np.minimum(self.elapsed, self.remaining)
        return seconds

    def bridge(self, values: Floats) -> Floats:
        """Returns the values (S, ...) where the foot is down, 0 at goals, and eased in between."""
        column = (-1,) + (1,) * (values.ndim - 1)
        bridged = values * self.down.reshape(column)
        share = ease(self.phase).reshape(column)
        bridged[self.rows] = (1 - share) * bridged[self.start_rows] + share * bridged[self.end_rows]
        return bridged


class SwingLeg:
    """All that is settled about one leg's swings before the body is posed."""

    def __init__(
        self,
        dancer: Dancer,
        side: int,
        track: SupportTrack,
        gesture: Gesture,
        airborne: Flags,
        ground: Ground | None,
        other_ankles: Floats,
    ) -> None:
        """`airborne` tells, for the interval after each sample, whether the body is in flight.

        `other_ankles` (S, 3) are the places of the ankle that this one must go round. They are far
        below the ground while that foot is not on it.
        """
        self.dancer = dancer
        self.leg = dancer.legs[side]
        self.foot = dancer.feet[side]
        self.track = track
        self.gesture = gesture
        self.ground = ground
        self.other_ankles = other_ankles
        self.phases = SwingPhases(track, gesture.is_at_goal)
        # By swinging sample, whether the body is in flight for the whole of that step.
        grounded_count = np.append(0, np.cumsum(~airborne))
        is_flown = grounded_count[self.phases.start_rows] == grounded_count[self.phases.end_rows]
        self.is_jump = self.phases.is_step & is_flown
        self.stretch = self._stretch(airborne)
        # By sample, 1 from the bottom of a jump's plié to the end of its landing.
        self.springing = jump_nearness(track.times, airborne, _SPRING_TIME, _SPRING_TIME)

    def _stretch(self, airborne: Flags) -> Floats:
        """Returns how fully (N,) a jump straightens the knee and points the foot, from 0 to 1.

        A leg that has a gesture follows that instead.
        """
        phases = self.phases
        in_jump = jump_nearness(self.track.times, airborne, 0.0, _LEADING_STRETCH_TIME)
        pushes = airborne[phases.start_rows]
        catches = airborne[phases.end_rows - 1]
        leaving = phases.elapsed / np.where(pushes, _STRETCHING_TIME, _LEADING_STRETCH_TIME)
        arriving = phases.remaining / np.where(catches, _STRETCHING_TIME, _LEADING_STRETCH_TIME)
        weights = np.where(self.is_jump, 1.0, in_jump[phases.rows] * phases.is_step)
        stretch: Floats = weights * ease(np.minimum(leaving, arriving))
        return stretch

    def place(self, poses: Poses, frames: Floats, pose: LegPose) -> None:
        """Adds the leg to `poses`, by forward kinematics from the pelvis."""
        shin = self.dancer.place_leg(poses, self.leg, frames, pose.angles)
        foot = shin @ pose.foot
        self.foot.place(poses, foot, foot @ pose.toes)

    def trial(self, body: BodyPose, rows: Indices, pose: LegPose) -> Poses:
        """Returns the pelvis in those samples with this leg on it, and leaves `body` as it is."""
        poses = body.poses.only(rows, self.dancer.trunk[:1])
        self.place(poses, body.frames[rows], pose)
        return poses
