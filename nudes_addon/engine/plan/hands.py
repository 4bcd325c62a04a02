"""Lays a hand on a surface by two-bone IK, and finds where two hands are to meet."""

import numpy as np

from ...geometry.arrays import Floats, apply, dot, length, transposed, unit
from ...geometry.rotations import Y, Z
from ...motion.easing import ease
from ...motion.poses.two_bone_ik import Angles, Limb
from .bodies import Body, SurfacePoint

# A hand reaches this share of its arm's length, and that share of the way from wrist to palm.
_ARM_REACH_SHARE = 0.97
_HAND_REACH_SHARE = 0.7

# Turning the palm moves it, so the wrist is placed so many times, each for this share of the miss.
_IK_ITERATIONS = 3
_IK_GAIN = 0.9

_MAX_TWIST = np.radians(135)
_MAX_WRIST_FLEXION = np.radians(75)
# The twist of a forearm is counted through one whole turn, from this angle.
_TWIST_WRAP = np.radians(-150)
# A hand that is laid on something makes this share of the flexion that would put it flat.
_FLEXION_SHARE = 0.9

# Where a palm faces along its forearm, these vectors decide which way the fingers go. They are in
# the frame of the shoulders, and a longer one has more say.
_FINGERS_SLIGHTLY_UP = 0.05 * Y
_FINGERS_UP = 0.3 * Y
_FINGERS_RESTING = np.array([0, -0.5, 0.9])  # They go forward and down, as on the hips.

# A right elbow points this way as a rule, in the frame of the shoulders.
_DROPPED_POLE = (0.55, -0.8, -0.3)
# An arm that lies over a partner's has its elbow out, and raised by this much against that.
_TOP_ELBOW_RISE = 0.2
# The pole goes this far forward for an arm that points straight across the chest,
_CROSSING_POLE_FORWARD = 2
# and this far back for one that hangs. Hanging is `ease(-gain * y - offset)`, of the y of the
# arm's direction, so it sets in from -0.7 to -0.95.
_HANGING_POLE_BACK = 3
_HANGING_GAIN = 4
_HANGING_OFFSET = 2.8

# A dancer's own hands meet at least this far before the shoulders, in lengths of the arm,
_ROOM_BEFORE_BODY = 0.5
# unless they are behind the shoulders by this share of that for most of the time.
_BEHIND_SHARE = 0.3
# Neighbours' hands meet this share of a reach from their shoulders, or the elbows would flap.
_ROOM_BETWEEN = 0.85
_FULLY_NEAR = 0.4  # That sets in gradually, over this share of the squared distance.
# Hands meet at least this high above the floor, in lengths from the wrist to the palm.
_MIN_MEETING_HEIGHT = 1.6
# The meeting point is drawn within reach of each hand in turn, this many times.
_REACH_PROJECTIONS = 4
# A forearm is taken to slope up from its arm's line by up to this much. That sets in when the
# hand is less than that share of its reach below the shoulder.
_FOREARM_RISE = 0.5
_FOREARM_RISE_DEPTH = 0.8
# This damps the least-squares choice of the palms' normal, against a weight of 1 for each forearm.
_NORMAL_DAMPING = 0.25
# The palm of a dancer who takes a partner's hand faces up by this much.
_OFFERED_PALM_UP = 0.25
# The mean of two dancers' forward vectors is this long if they are face to face, or side by side.
_FACING_APART = 0.3
_FACING_ALIKE = 0.7
# Arms that are straight out to the side say nothing of the palms, and then these decide.
_HANDS_AHEAD = 0.6
_HANDS_LOW = 0.4


def palm_toward(
    arm: Limb, angles: Angles, palm: Floats, fingers: Floats = _FINGERS_SLIGHTLY_UP
) -> tuple[Floats, Floats]:
    """Return the forearm's twist and the wrist's flexion, each (N,), that face a palm as asked.

    Args:
        arm: The arm.
        angles: Its pose in the frame of the shoulders.
        palm: (N, 3) the unit vectors along which the palm is to face, in that frame.
        fingers: The more the palm faces along the forearm, the more the fingers go this way.
    """
    _, forearm = arm.frames(angles)
    to_forearm = transposed(forearm)
    along_forearm = -apply(to_forearm, palm)[:, 1]
    x, _, z = apply(to_forearm, palm - fingers * along_forearm[:, None]).T
    twist = (np.arctan2(z, -arm.side * x) - _TWIST_WRAP) % (2 * np.pi) + _TWIST_WRAP
    flexion = -np.arcsin(along_forearm.clip(-1, 1))
    return twist, flexion.clip(-_MAX_WRIST_FLEXION, _MAX_WRIST_FLEXION)


class Hand:
    """One hand of a posed body, which can be laid on things. That changes the body's poses.

    Attributes:
        shoulder: (N, 3) the place of its arm's shoulder joint.
        to_shoulders: (N, 3, 3) the rotations from the room into the frame of the shoulders.
        wrist_to_palm: The distance from the wrist to the middle of the hand.
    """

    def __init__(self, body: Body, arm: Limb, grip_flexion: float, is_on_top: bool) -> None:
        """`grip_flexion` bends the wrist round what it holds. An arm on top lifts its elbow."""
        self.body = body
        self.arm = arm
        self.shoulder = body.poses.joints[arm.parts[0]]
        self.to_shoulders = transposed(body.shoulders)
        self._grip_flexion = grip_flexion
        self._is_on_top = is_on_top
        self._shape = body.dancer.segments[arm.parts[2]].shape
        self.wrist_to_palm = length(self._shape.centres[0])

    @property
    def centre(self) -> Floats:
        """The (N, 3) places of the middle of the hand."""
        return self.body.poses.point(self.arm.parts[2], self._shape.centres[0])

    @property
    def reach(self) -> float:
        """How far from the shoulder the hand can comfortably be laid."""
        arm_length = self.arm.lengths.sum()
        return float(_ARM_REACH_SHARE * arm_length + _HAND_REACH_SHARE * self.wrist_to_palm)

    def lay(self, surface: SurfacePoint, gap: Floats, keeps_elbow: bool = False) -> None:
        """Pose the arm so that its palm faces the surface, about `gap` millimetres off it.

        If it `keeps_elbow`, the elbow goes on pointing the way that its gesture has it.
        """
        half_thickness = self._shape.semi_axes[0].min()
        target = surface.point + (half_thickness + gap)[:, None] * surface.normal
        palm = apply(self.to_shoulders, -surface.normal)
        pole = self._present_pole() if keeps_elbow else None

        to_target = target - self.shoulder
        chord = to_target - self.wrist_to_palm * unit(to_target)
        for _ in range(_IK_ITERATIONS):
            self._place(apply(self.to_shoulders, chord), palm, pole)
            chord = self._chord() + _IK_GAIN * (target - self.centre)

    def _chord(self) -> Floats:
        """Return the (N, 3) vectors from the shoulder to the wrist, in the room."""
        return self.body.poses.joints[self.arm.parts[2]] - self.shoulder

    def _present_pole(self) -> Floats:
        """Return the way that the elbow points, in the frame of the shoulders."""
        hinge_axis = self.body.poses.turns[self.arm.parts[0]] @ self.arm.alignments[0, 0]
        return apply(self.to_shoulders, np.cross(hinge_axis, self._chord()))

    def _natural_pole(self, chord: Floats) -> Floats:
        """Return the way that the elbow of an arm with this chord points, if nothing says."""
        arm = self.arm
        x, y, _ = unit(chord).T[..., None]
        pole = arm.sided(*_DROPPED_POLE)
        if self._is_on_top:
            pole = arm.side * np.cross(Y, unit(chord)) + _TOP_ELBOW_RISE * Y
        crossing = (-arm.side * x).clip(0)
        hanging = ease(-_HANGING_GAIN * y - _HANGING_OFFSET)
        forward = _CROSSING_POLE_FORWARD * crossing - _HANGING_POLE_BACK * hanging
        natural: Floats = pole + forward * Z
        return natural

    def _place(self, chord: Floats, palm: Floats, pole: Floats | None) -> None:
        """Pose the arm from its chord, its palm's normal and its pole, in the shoulders' frame."""
        arm = self.arm
        fingers = _FINGERS_RESTING
        if pole is None:
            pole = self._natural_pole(chord)
            fingers = _FINGERS_UP
        angles = arm.reaching(chord, arm.swivel_toward(unit(chord), pole))
        twist, flexion = palm_toward(arm, angles, palm, fingers)

        # The twist must not jump by a whole turn, and is kept on the turn that is nearest to zero.
        twist = np.unwrap(twist)
        whole_turns = np.round(np.median(twist) / (2 * np.pi))
        twist = (twist - 2 * np.pi * whole_turns).clip(-_MAX_TWIST, _MAX_TWIST)
        flexion = _FLEXION_SHARE * flexion + self._grip_flexion
        flexion = flexion.clip(-_MAX_WRIST_FLEXION, _MAX_WRIST_FLEXION)
        self.body.dancer.place_arm(self.body.poses, arm, angles, twist, flexion)


def meeting_point(first: Hand, second: Hand) -> SurfacePoint:
    """Return where two hands meet: about midway between them, and within reach of both.

    Its normal is the way that the first hand's palm faces.
    """
    point = (first.centre + second.centre) / 2
    if first.body is second.body:
        point = _before_body(point, first, second)
    else:
        point = _before_neighbours(point, first, second)
    point[:, 1] = point[:, 1].clip(_MIN_MEETING_HEIGHT * first.wrist_to_palm)
    for _ in range(_REACH_PROJECTIONS):
        point = _within_reach(point, first)
        point = _within_reach(point, second)
    return SurfacePoint(point, _palm_normal(point, first, second))


def _before_body(point: Floats, first: Hand, second: Hand) -> Floats:
    """Return the point moved out of the trunk, for a dancer's own hands that hang or are wide."""
    room = _ROOM_BEFORE_BODY * first.arm.lengths.sum()
    _, up, forward = first.to_shoulders.swapaxes(0, 1)
    from_chest = point - (first.shoulder + second.shoulder) / 2
    ahead = dot(from_chest, forward)
    if np.median(ahead) < -_BEHIND_SHARE * room:
        return point
    # Hands that meet overhead need no room.
    overhead = (dot(from_chest, up) / room).clip(0, 1)
    lacking = (room * (1 - overhead) - ahead).clip(0)
    moved: Floats = point + lacking[:, None] * forward
    return moved


def _side_by_side(first: Hand, second: Hand) -> tuple[Floats, Floats]:
    """Return (N, 1) how fully two partners hold side by side, and the mean of their fronts."""
    forward = (first.to_shoulders[:, 2] + second.to_shoulders[:, 2]) / 2
    share = ease((length(forward) - _FACING_APART) / (_FACING_ALIKE - _FACING_APART))
    return share[:, None] * (first.arm.side != second.arm.side), forward


def _before_neighbours(point: Floats, first: Hand, second: Hand) -> Floats:
    """Return the point moved forward where it would pass between two shoulders that are near."""
    share, forward = _side_by_side(first, second)
    offset = (point - (first.shoulder + second.shoulder) / 2) / first.reach
    ahead = dot(offset, unit(forward))
    if np.median(ahead) < -_ROOM_BETWEEN / 2:
        return point
    aside = length(first.shoulder - second.shoulder) / 2 / first.reach
    nearness = (1 - (aside**2 + offset[:, 1] ** 2) / _ROOM_BETWEEN**2).clip(0)
    lacking = ease(nearness / _FULLY_NEAR) * (_ROOM_BETWEEN * np.sqrt(nearness) - ahead).clip(0)
    moved: Floats = point + share * first.reach * lacking[:, None] * unit(forward)
    return moved


def _within_reach(point: Floats, hand: Hand) -> Floats:
    """Return the nearest point that the hand can reach."""
    offset = point - hand.shoulder
    scale = np.minimum(hand.reach / length(offset), 1)
    nearest: Floats = hand.shoulder + offset * scale[:, None]
    return nearest


def _palm_normal(point: Floats, first: Hand, second: Hand) -> Floats:
    """Return a normal from the first hand toward the second, as square to both forearms as can be.

    With f and g the forearms' directions, it solves (f fᵀ + g gᵀ + damping I) n = preferred.
    """
    preferred = unit(second.shoulder - first.shoulder)
    if first.body is not second.body:
        preferred = _between_partners(point, first, second, preferred + _OFFERED_PALM_UP * Y)
    f = _forearm_direction(point, first)
    g = _forearm_direction(point, second)
    penalty = f[:, :, None] * f[:, None] + g[:, :, None] * g[:, None] + _NORMAL_DAMPING * np.eye(3)
    return unit(np.linalg.solve(penalty, preferred[..., None])[..., 0])


def _between_partners(point: Floats, first: Hand, second: Hand, face_to_face: Floats) -> Floats:
    """Return the way that the first palm would like to face. Partners may be side by side.

    Their palms cannot then face each other's shoulders. The first faces forward when the hands are
    low, up when they are before the dancers, and back when they are high.
    """
    side_by_side, forward = _side_by_side(first, second)
    arms = sum((point - hand.shoulder) / hand.reach for hand in (first, second))
    arms = arms + _HANDS_AHEAD * forward - _HANDS_LOW * Y
    offered = unit(np.cross(arms, np.cross(Y, forward)))
    palm: Floats = face_to_face + side_by_side * (offered - face_to_face)
    return palm


def _forearm_direction(point: Floats, hand: Hand) -> Floats:
    """Return about which way the forearm will point, when its hand is at these points."""
    offset = (point - hand.shoulder) / hand.reach
    raised = (offset[:, 1:2] + _FOREARM_RISE_DEPTH).clip(0, 1)
    return unit(unit(offset) + _FOREARM_RISE * raised * Y)
