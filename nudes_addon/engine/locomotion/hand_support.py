"""A hand that bears weight, and the arm that takes it to the ground."""

import numpy as np

from ...body.limits import joint_angles
from ...geometry.arrays import Floats, apply, length, transposed, unit
from ...geometry.rotations import X, Y, about, blended
from ...motion.easing import ease
from ...motion.poses.balance import LEVEL
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.segments import Poses
from .supports import SupportTrack

_ELBOW_FLEXION = np.radians(18)  # An arm that bears weight is no straighter than this.
_HAND_SLOPE = np.radians(24)  # By this the hand slopes down from the wrist to the fingers.
_WRIST_SETBACK = 1.6  # From the hand's place back to the wrist, against that from its centre.
_APPROACH_ARC = 0.6  # In arm lengths; the hand's path bows up and out by a quarter of this.
_FOREARM_TWIST_SHARE = 0.72  # The share of the hand's twist that the forearm takes from the wrist.
_WRIST_ITERATIONS = 6


class HandSupport:
    """One hand's supports.

    Attributes:
        nearness: (S,) 1 while the hand is down, fading to 0 as the arm goes back to its gesture.
        orientations: (S, 3, 3) of the hand as it lies on the ground, in the room.
        wrists: (S, 3) the wrist's places then.
    """

    def __init__(self, dancer: Dancer, side: int, track: SupportTrack, nearness: Floats) -> None:
        self.dancer = dancer
        self.arm = dancer.arms[side]
        self.track = track
        self.nearness = nearness
        self._reach = self.arm.span(np.array(_ELBOW_FLEXION))
        flat, wrist = self._flat_hand()
        yaws = about(Y, track.yaws)
        self.orientations = yaws @ flat
        self.wrists = track.places + yaws @ wrist

    def _flat_hand(self) -> tuple[Floats, Floats]:
        """Returns the orientation (1, 3, 3) and the wrist (3,) of a hand laid along +z at 0."""
        part = self.arm.parts[2]
        hand = self.dancer.segments[part]
        hanging = self.dancer.standing.turns[part]
        palm_down = about(X, _HAND_SLOPE - np.pi / 2) @ about(Y, -self.arm.side * np.pi / 2)
        flat = palm_down @ hanging
        centre = flat[0] @ hand.shape.centres[0]
        wrist = -_WRIST_SETBACK * centre * LEVEL - hand.lowest(flat)[0] * Y
        return flat, wrist

    def pelvis_heights(self, poses: Poses, places: Floats) -> Floats:
        """Returns the pelvis's height (S,) over its `places` that leaves the arm all but straight.

        It is infinite where the hand is not down.
        """
        shoulders = poses.joint(self.arm.parts[0])
        level_distances = length((shoulders + places - self.wrists) * LEVEL)
        rise = np.sqrt(np.maximum(self._reach**2 - level_distances**2, 0))
        heights = self.wrists[:, 1] + rise - shoulders[:, 1]
        return np.where(self.track.down, heights, np.inf)

    def spare_reach(self, poses: Poses, origins: Floats) -> Floats:
        """Returns by how much (S,) the arm is longer than it need be, to get to its place."""
        shoulders = poses.joint(self.arm.parts[0])
        return self._reach - length(self.wrists - origins - shoulders)

    def place_arm(self, poses: Poses, origins: Floats, fronts: Floats) -> None:
        """Changes `poses`, to blend the arm from its gesture to its support.

        `fronts` (S, 3, 3) are the rotations to the way that the dancer faces.
        """
        upper_arm, forearm, hand = self.arm.parts
        free_upper, free_lower, free_hand = (poses.turns[part] for part in self.arm.parts)
        upper, lower = self._reach_toward_ground(poses, origins, fronts)
        arm_share = ease(3 * self.nearness)
        poses.place(upper_arm, blended(free_upper, upper, arm_share))
        poses.place(forearm, blended(free_lower, lower, arm_share))
        carried_hand = poses.turns[forearm] @ transposed(free_lower) @ free_hand
        poses.place(hand, blended(carried_hand, self.orientations, self.nearness**2))

    def _reach_toward_ground(
        self, poses: Poses, origins: Floats, fronts: Floats
    ) -> tuple[Floats, Floats]:
        """Places the arm by inverse kinematics. Returns its upper and lower parts' orientations.

        The hand comes down to its place from above, and round the outside of the body.
        """
        arm = self.arm
        nearness = self.nearness
        free_wrists = poses.joints[arm.parts[2]]
        bow = _APPROACH_ARC * arm.lengths.sum() * (nearness * (1 - nearness))
        arc = bow[:, None] * (fronts @ arm.sided(1, 1, 0))
        goals = free_wrists + nearness[:, None] * (self.wrists - origins - free_wrists) + arc

        into_shoulders = transposed(poses.turns[self.dancer.part("shldrs")])
        to_goals = apply(into_shoulders, goals - poses.joint(arm.parts[0]))
        # The elbow points back and a little out, away from the fingers.
        pole = apply(into_shoulders, fronts @ arm.sided(0.5, 0, -1))
        angles = arm.reaching(to_goals, arm.swivel_toward(unit(to_goals), pole))
        none = np.zeros(len(nearness))
        self.dancer.place_arm(poses, arm, angles, none, none)

        lower = poses.turns[arm.parts[1]]
        wrist_angles = joint_angles(transposed(lower) @ self.orientations)
        twist = np.radians(wrist_angles[:, 1]) * nearness**2
        lower = lower @ about(-unit(arm.links[1]), _FOREARM_TWIST_SHARE * twist)
        return poses.turns[arm.parts[0]], lower

    def limit_wrist(self, posture: Posture) -> None:
        """Raises a wrist that cannot bend so far, and leaves its fingers where they are."""
        hand = self.arm.parts[2]
        planted = _fingertips(posture, hand)
        for _ in range(_WRIST_ITERATIONS):
            posture.limit(self.arm.parts)
            shift = planted - _fingertips(posture, hand)
            posture.move_end(self.arm, posture.joints()[:, hand] + shift)


def _fingertips(posture: Posture, hand: int) -> Floats:
    """Returns the hand's far end (S, 3), at the height of its lowest point."""
    shape = posture.ellipsoids().only(slice(None), hand)
    far_ends = shape.centres - shape.shapes()[..., 1]
    tips: Floats = far_ends * LEVEL + shape.lowest()[:, None] * Y
    return tips
