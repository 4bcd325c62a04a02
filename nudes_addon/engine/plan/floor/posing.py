"""Takes key poses to rows of numbers that can be interpolated, and such rows to a body.

A row has the pelvis's quaternion, the angles of the back and the head, and then each limb. A limb's
direction is the rotation vector that leads to it from the middle of its range, so that no blend
takes it where it cannot go.
"""

from functools import lru_cache

import numpy as np

from ....geometry.arrays import Floats, transposed, unit
from ....geometry.rotations import (
    X,
    Y,
    about,
    continuous,
    from_rotation_vector,
    shortest_turn,
    to_matrix,
    to_quaternion,
    to_rotation_vector,
    trunk_turn,
)
from ....motion.poses.balance import heading
from ....motion.poses.dancer import Dancer
from ....motion.poses.posture import Posture
from ....motion.poses.segments import Poses
from ....motion.poses.two_bone_ik import Angles, Limb
from ..hands import palm_toward
from .routes import Node
from .shapes import LimbShape, Link

_PELVIS = slice(0, 4)
_BACK = slice(4, 7)
_HEAD = slice(7, 10)
# A limb has its direction, its swivel and its bend. An arm goes on with the hand's twist and curl,
# and a leg with the foot's rotation vector against the shin and the toes' angle.
_ARMS = (slice(10, 17), slice(17, 24))
_LEGS = (slice(24, 33), slice(33, 42))

_CHEST_SHARE = 0.82  # Of the back's angles. The shoulders have all of them.
_TURNOUT = np.radians(5)
_STRAIGHT_ARM_SWIVEL = np.radians(60)  # With this, a hanging arm's elbow points straight back.
_FOOT_SLACK = np.radians(18)  # A loose foot falls so far short of pointing.
_LOOSE_HAND = (np.radians(25), np.radians(5))  # Its twist and its curl.
_MOST_TOE_BEND = np.radians(60)
_HAND_SLOPE = np.radians(15)  # A flat hand slopes down so much from the wrist to the fingers.
_HAND_ROLLS = np.radians(np.arange(0, 32, 2))
_THUMB_CLEARANCE = 2.0  # Millimetres.


def rows_of(dancer: Dancer, nodes: list[Node], yaws: Floats) -> Floats:
    """Returns a row for each key pose, as it is when the dancer's front has these yaws."""
    rows = np.array([_row_of(dancer, node) for node in nodes])
    pelvis = about(Y, yaws) @ to_matrix(rows[:, _PELVIS])
    rows[:, _PELVIS] = continuous(to_quaternion(pelvis))
    return rows


def posture_of(dancer: Dancer, rows: Floats) -> Posture:
    """Returns the poses that these rows stand for, with the pelvis at the origin."""
    poses = _trunk_poses(dancer, rows)
    pelvis = poses.turns[dancer.trunk[0]]
    for arm, columns in zip(dancer.arms, _ARMS, strict=True):
        own = rows[:, columns]
        dancer.place_arm(poses, arm, _angles(arm, own), own[:, 5], own[:, 6])
    for leg, foot, columns in zip(dancer.legs, dancer.feet, _LEGS, strict=True):
        own = rows[:, columns]
        shin = dancer.place_leg(poses, leg, pelvis, _angles(leg, own))
        sole = shin @ from_rotation_vector(own[:, 5:8])
        foot.place(poses, sole, sole @ about(X, own[:, 8]))
    return Posture.of_poses(dancer.rest, poses, np.zeros((len(rows), 3)))


def pelvis_and_chest(rows: Floats) -> tuple[Floats, Floats]:
    """Returns the orientations of the pelvis and of the shoulders."""
    pelvis = to_matrix(unit(rows[:, _PELVIS]))
    return pelvis, pelvis @ trunk_turn(rows[:, _BACK])


def flat_hand(dancer: Dancer, arm: Limb, yaws: Floats) -> Floats:
    """Returns the orientations of a hand that lies on the floor, with its fingers at these yaws."""
    flat: Floats = about(Y, yaws) @ _hand_pointing_forward(dancer, arm)
    return flat


@lru_cache(maxsize=16)
def _hand_pointing_forward(dancer: Dancer, arm: Limb) -> Floats:
    """The hand is rolled toward its outer edge until it does not stand on its thumb."""
    hand = arm.parts[2]
    palm_down = about(X, _HAND_SLOPE - np.pi / 2) @ about(Y, arm.side * (_HAND_ROLLS - np.pi / 2))
    poses = dancer.standing.only([0])
    nothing = np.zeros(1)
    hanging = Angles(-Y[None], _STRAIGHT_ARM_SWIVEL + nothing, nothing)
    dancer.place_arm(poses, arm, hanging, nothing, nothing)
    turns = palm_down @ poses.turns[hand]
    heights = dancer.segments[hand].placed(np.zeros((len(turns), 3)), turns).lowest()
    is_on_palm = heights[:, 0] + _THUMB_CLEARANCE < heights[:, 1:].min(axis=1, initial=np.inf)
    flat: Floats = turns[is_on_palm.argmax()]
    return flat


def toe_pitches(foot_pitches: Floats) -> Floats:
    """Returns the pitches of planted toes. They lie flat until the foot stands on their tips."""
    pitches: Floats = (foot_pitches - _MOST_TOE_BEND).clip(0)
    return pitches


def planted_yaw(limb: Limb, shape: LimbShape, is_arm: bool) -> float:
    """Returns the way that a planted hand or foot points, against the dancer's front."""
    return float(limb.side * (np.radians(shape.planted or 0) if is_arm else _TURNOUT))


def _trunk_poses(dancer: Dancer, rows: Floats) -> Poses:
    poses = Poses(dancer.segments)
    pelvis, shoulders = pelvis_and_chest(rows)
    spine = dancer.rest.spine()
    levels = (0, spine.index(dancer.part("chest")), len(spine) - 1)
    for level, part in enumerate(spine):
        share = np.interp(level, levels, (0, _CHEST_SHARE, 1))
        poses.place(part, pelvis @ trunk_turn(share * rows[:, _BACK]))
    poses.place(dancer.part("neck"), shoulders @ trunk_turn(rows[:, _HEAD] / 2))
    poses.place(dancer.part("head"), shoulders @ trunk_turn(rows[:, _HEAD]))
    return poses


def _angles(limb: Limb, numbers: Floats) -> Angles:
    direction = from_rotation_vector(numbers[:, :3]) @ limb.home
    return Angles(direction, numbers[:, 3], numbers[:, 4])


@lru_cache(maxsize=1024)
def _row_of(dancer: Dancer, node: Node) -> Floats:
    pose = node.pose
    pelvis = trunk_turn(np.radians(pose.pelvis))
    shoulders = pelvis @ trunk_turn(np.radians(pose.back))
    pieces = [to_quaternion(pelvis), np.radians(pose.back), np.radians(pose.head)]
    for arm, shape in zip(dancer.arms, pose.arms, strict=True):
        pieces += _arm_numbers(arm, shape, shoulders)
    for leg, shape in zip(dancer.legs, pose.legs, strict=True):
        pieces += _leg_numbers(leg, shape, pelvis)
    return np.concatenate(pieces, axis=None)


def _arm_numbers(arm: Limb, shape: LimbShape, shoulders: Floats) -> list[Floats]:
    angles = _limb_angles(arm, shape, shoulders, _STRAIGHT_ARM_SWIVEL)
    hand = np.array(_LOOSE_HAND)
    if shape.planted is not None:
        fingers = heading(np.array(planted_yaw(arm, shape, is_arm=True)))
        hand = np.array(palm_toward(arm, angles, -shoulders[None, 1], fingers @ shoulders))
    return [*_limb_numbers(arm, angles), hand]


def _leg_numbers(leg: Limb, shape: LimbShape, pelvis: Floats) -> list[Floats]:
    angles = _limb_angles(leg, shape, pelvis, _TURNOUT)
    ankle = -_FOOT_SLACK * X
    toes = np.zeros(1)
    if shape.planted is not None:
        pitch = np.radians(shape.planted)
        sole = about(Y, planted_yaw(leg, shape, is_arm=False)) @ about(X, pitch - np.pi / 2)
        shin = pelvis @ leg.frames(angles)[1] @ leg.alignments[1]
        ankle = to_rotation_vector(transposed(shin) @ sole)
        toes += toe_pitches(np.array([pitch])) - pitch
    return [*_limb_numbers(leg, angles), ankle, toes]


def _limb_numbers(limb: Limb, angles: Angles) -> list[Floats]:
    from_home = to_rotation_vector(shortest_turn(limb.home[None], angles.direction))
    return [from_home, angles.swivel, angles.bend]


def _limb_angles(limb: Limb, shape: LimbShape, parent: Floats, straight_swivel: float) -> Angles:
    to_parent = np.eye(3) if shape.is_carried else parent.T
    upper, lower = (to_parent @ _direction(limb, link) for link in (shape.upper, shape.lower))
    return limb.along(upper[None], lower[None], np.array([straight_swivel]))


def _direction(limb: Limb, link: Link) -> Floats:
    forward, outward = np.radians(link)
    level = np.cos(outward)
    return limb.sided(np.sin(outward), -level * np.cos(forward), level * np.sin(forward))
