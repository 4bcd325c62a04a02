"""Brings a hand to an exact position and orientation, with the elbow where the wrist is easiest.

That leaves an arm one redundant degree of freedom, the elbow's *swivel* about the line from the
shoulder to the wrist. It is chosen from a fixed set of W candidates, by a measure of discomfort.
"""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats, Indices, apply, length, transposed, unit
from ...geometry.rotations import Y, Z, about, shortest_turn, to_quaternion
from ...motion.filters import smoothed
from ...motion.poses.blend import facings
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.two_bone_ik import Limb
from .body_ik import END_LEVER, BodyIk, orientation_task, point_task
from .effectors import Wrist, clamp_length
from .gaze import turn_head
from .lean import lean_into_reach

_SWIVELS = np.radians(np.arange(-10, 90, 8.0))
_EASIEST_SWIVEL = np.radians(66)
_SWIVEL_COMFORT = 0.9  # A swivel this many radians from the easiest has a discomfort of 1.
_SOFTMIN_SHARPNESS = 4  # The candidates are averaged with the weights exp(-this * discomfort).
_SWIVEL_SMOOTHING = 0.4  # The chosen swivel is smoothed over this many seconds.
# The degrees at which each of the wrist's angles has a discomfort of 1.
_FLEXION_COMFORT = 55
_DEVIATION_COMFORT = 27
_TWIST_COMFORT = 80
_EASIEST_TWIST = -15  # The twist's discomfort is measured from this many degrees.

# Fingers that are off their object show more than a wrist that is past its limit.
_HAND_WEIGHT = 300.0  # For a unit by which the wrist is out of place.
_LIMIT_WEIGHT = 60.0  # For a degree past a limit.
_GLANCE = 0.7  # The head turns this fraction of the way toward the hands.
_HIP_CLEARANCE = np.radians(4)  # A hanging arm is this much farther out than just clear of the hip.


@dataclass(frozen=True, eq=False)
class HandGoal:
    """Where an arm's hand should be in the scene.

    Attributes:
        wrists: The wrist's position, (S, 3).
        orientations: The orientation of the hand's part, (S, 3, 3).
    """

    arm: Limb
    wrists: Floats
    orientations: Floats


def lean_toward(ik: BodyIk, goals: list[HandGoal]) -> Posture:
    """Returns the base with the wrists in reach of their goals, and the head turned toward them."""
    posture = lean_into_reach(ik, [Wrist(ik.dancer, goal.arm, goal.wrists) for goal in goals])
    turn_head(ik, posture, np.mean([goal.wrists for goal in goals], axis=0), _GLANCE)
    return posture


def swivel_discomforts(dancer: Dancer, posture: Posture, goal: HandGoal) -> Floats:
    """Returns the discomfort (W, S) of each candidate swivel. Up to about 1 is comfortable."""
    arm = goal.arm
    wrists, hands = _in_shoulder_frame(dancer, posture, goal)
    discomforts = []
    for swivel in _SWIVELS:
        _, forearms = arm.frames(arm.reaching(wrists, np.full(len(wrists), swivel)))
        at_wrist = _wrist_discomfort(transposed(forearms) @ hands, arm.side)
        at_elbow = ((swivel - _EASIEST_SWIVEL) / _SWIVEL_COMFORT) ** 2
        discomforts.append(at_wrist + at_elbow)
    return np.array(discomforts)


def _wrist_discomfort(rotations: Floats, side: int) -> Floats:
    """Scores the hand's orientations (S, 3, 3) in the forearm's frame."""
    flexion = np.degrees(np.arctan2(rotations[:, 1, 0], rotations[:, 1, 1]))
    deviation = np.degrees(np.arcsin(rotations[:, 1, 2].clip(-1, 1)))
    w, _, y, _ = to_quaternion(rotations).T
    twist = np.degrees(2 * side * np.arctan2(y, w))
    discomfort: Floats = (
        (flexion / _FLEXION_COMFORT) ** 2
        + (deviation / _DEVIATION_COMFORT) ** 2
        + ((twist - _EASIEST_TWIST) / _TWIST_COMFORT) ** 4
    )
    return discomfort


def forearm_directions(
    dancer: Dancer, posture: Posture, goal: HandGoal, candidates: Indices
) -> Floats:
    """Returns unit vectors (S, 3) from the wrist toward the elbow, at these candidate swivels."""
    wrists, _ = _in_shoulder_frame(dancer, posture, goal)
    _, forearms = goal.arm.frames(goal.arm.reaching(wrists, _SWIVELS[candidates]))
    directions: Floats = (posture.turns[:, dancer.part("shldrs")] @ forearms)[..., 1]
    return directions


def place_hand(ik: BodyIk, posture: Posture, goal: HandGoal) -> Floats:
    """Moves the arm in place to its goal. Returns the units (S,) that the wrist falls short."""
    arm = goal.arm
    upper_arm, _, hand = arm.parts
    _pose_arm(ik, posture, goal)
    joints = posture.joints()
    shoulders = joints[:, upper_arm]
    # A goal that is out of reach would only pull the arm past its limits.
    reachable = shoulders + clamp_length(goal.wrists - shoulders, arm.lengths.sum())
    tasks = [
        point_task(posture, hand, joints[:, hand], reachable, _HAND_WEIGHT),
        orientation_task(hand, goal.orientations, END_LEVER * _HAND_WEIGHT),
    ]
    posture.put(slice(None), ik.solve_joints(posture, arm.parts, tasks, _LIMIT_WEIGHT))
    return length(goal.wrists - posture.joints()[:, hand])


def _pose_arm(ik: BodyIk, posture: Posture, goal: HandGoal) -> None:
    """Poses the arm in place by two-bone IK, at a soft minimum of the swivels' discomfort."""
    dancer = ik.dancer
    arm = goal.arm
    discomforts = swivel_discomforts(dancer, posture, goal)
    weights = np.exp(-_SOFTMIN_SHARPNESS * (discomforts - discomforts.min(axis=0)))
    swivels = smoothed(ik.times, _SWIVELS @ weights / weights.sum(axis=0), _SWIVEL_SMOOTHING)

    wrists, hands = _in_shoulder_frame(dancer, posture, goal)
    angles = arm.reaching(wrists, swivels)
    upper_arms, forearms = arm.frames(angles)
    upper_arms = posture.turns[:, dancer.part("shldrs")] @ upper_arms
    poses = posture.poses(dancer.segments)
    dancer.place_links(poses, arm, upper_arms, angles.bend, transposed(forearms) @ hands)
    for part in arm.parts[:2]:
        posture.orient(part, poses.turns[part])
    posture.orient(arm.parts[2], goal.orientations)


def keep_arm(dancer: Dancer, arm: Limb, pose: Posture, posture: Posture) -> None:
    """Holds an arm against the shoulders throughout the posture, as the one-sample `pose` does."""
    shoulders = dancer.part("shldrs")
    since_pose = posture.turns[:, shoulders] @ pose.turns[0, shoulders].T
    for part in arm.parts:
        posture.orient(part, since_pose @ pose.turns[0, part])


def let_hang(dancer: Dancer, arm: Limb, posture: Posture) -> None:
    """Lowers an arm from the shoulder, in place, to just clear of the hip."""
    abduction = dancer.hanging_spread(arm) + _HIP_CLEARANCE
    hanging = about(Y, facings(posture)) @ about(Z, arm.side * abduction) @ -Y
    shoulders, elbows = posture.joints()[:, arm.parts[:2]].swapaxes(0, 1)
    posture.turn(arm.parts[0], shortest_turn(unit(elbows - shoulders), hanging))


def _in_shoulder_frame(dancer: Dancer, posture: Posture, goal: HandGoal) -> tuple[Floats, Floats]:
    """Returns the goal's wrists and orientations, from the arm's base on the shoulders' axes."""
    into_shoulders = transposed(posture.turns[:, dancer.part("shldrs")])
    from_joint = goal.wrists - posture.joints()[:, goal.arm.parts[0]]
    return apply(into_shoulders, from_joint), into_shoulders @ goal.orientations
