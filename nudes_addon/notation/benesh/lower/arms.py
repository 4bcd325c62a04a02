"""Turns hand and elbow signs into the poses of an arm. They are read against the shoulders."""

import numpy as np

from ....choreography.goals import Vector, vector_of
from ....choreography.styles import OPEN_ARM, Style
from ....engine.plan.hands import palm_toward
from ....geometry.arrays import Flags, Floats, apply, unit
from ....geometry.rotations import shortest_turn
from ....motion.poses.dancer import Dancer
from ....motion.poses.segments import Poses
from ....motion.poses.two_bone_ik import Angles, Limb
from ..model import PALMS, LimbSigns
from ..stave import Column, LimbStave
from .contacts import add_hand_touches
from .keys import ArmKeys, Touches
from .sign_warnings import SignWarnings, misses_links

ARMS = ("larm", "rarm")  # Their names in a Position.

_EASY_TWIST = np.radians(85)  # Past this twist of the forearm, the upper arm turns too.
_MOST_TWIST = np.radians(135)  # The forearm twists no farther than this, either way.
_BENT_ARM_CURL = np.radians(6)  # The most that the style curls the wrist, if an elbow is written.
# The hand stays in line with the arm, unless its palm sign needs more wrist flexion than this.
_LEAST_PALM_CURL = np.radians(55)
# The share of the style's rounding that is left when a palm is written, as in an arabesque.
_LENGTHENED = 0.35
_AIMING_ITERATIONS = 3

# These are components of an arm's unit direction.
_LOW, _HIGH = -0.6, 0.6  # Upward. Demi-seconde is low, and fifth is high.
_BEHIND = -0.2  # Forward. An arm that is farther back is in no position of ballet.
_FIRST = (-0.04, -0.25, 1.0)  # The right arm in first position.


def arm_keys(
    dancer: Dancer, arm: Limb, signs: list[LimbSigns], style: Style, warnings: SignWarnings
) -> ArmKeys:
    """Returns the arm's pose in each frame, and warns of the signs that it cannot meet."""
    column = Column.of(signs)
    stave = LimbStave.of(dancer, arm, style.shoulder_rhythm)
    has_elbow = column.is_bent
    palms = _palm_directions(arm, signs)
    has_palm = palms.any(axis=1)
    swivel = np.full(len(signs), np.radians(style.elbow_drop))

    # With an elbow sign both links are written. An elbow alone has its forearm pointing forward.
    links = stave.bent(column, masked_depth=np.ones(len(signs)))
    bent = arm.along(*links, swivel)
    # With none, the arm points at its hand's sign, and is rounded as the style has it.
    toward_hand = stave.straight(column.ends, stave.lengths.sum())
    keys = _rounded_arm(arm, toward_hand, swivel, has_palm, style)
    keys.angles.put(has_elbow, bent.only(has_elbow))
    keys.curl[has_elbow] = np.minimum(keys.curl[has_elbow], _BENT_ARM_CURL)
    _turn_palms(arm, keys, palms, has_palm, may_swivel=~has_elbow)
    _aim_hands(dancer, arm, keys, toward_hand, ~has_elbow)
    for key, sign in enumerate(signs):
        if sign.wrist is not None:
            keys.curl[key] = np.radians(sign.wrist)

    warnings.out_of_reach(signs, *stave.out_of_reach(column))
    warnings.past_limits(signs, has_elbow & ~column.is_contact & misses_links(arm, bent, links))
    is_astray = add_hand_touches(dancer, stave, column, links[0], keys)
    warnings.nothing_to_touch(signs, is_astray)
    return keys


def through_first(arm: Limb, start: Floats, end: Floats) -> Vector | None:
    """Returns the direction of first position, if a rounded arm passes it between these two.

    It does on its way from low to high. It comes down by the shortest way, or by the side.
    """
    rises = start[1] < _LOW and end[1] > _HIGH
    ends_inboard = arm.side * end[0] < OPEN_ARM / 2
    if rises and ends_inboard and min(start[2], end[2]) > _BEHIND:
        return vector_of(unit(arm.sided(*_FIRST)))
    return None


def _palm_directions(arm: Limb, signs: list[LimbSigns]) -> Floats:
    """Returns the way that the palm faces, (frames, 3), or zeros where that is not written."""
    for_right_hand = np.array([PALMS.get(sign.palm, (0, 0, 0)) for sign in signs])
    palms: Floats = for_right_hand * (arm.side, 1.0, 1.0)
    return palms


def _rounded_arm(
    arm: Limb, directions: Floats, swivel: Floats, has_palm: Flags, style: Style
) -> ArmKeys:
    """Returns poses that point in these directions, with the style's own elbow, wrist and palm."""
    outward = arm.side * directions[:, 0]
    inboard = (1 - outward / OPEN_ARM).clip(0, 1)
    softness = np.where(has_palm, _LENGTHENED, 1.0)
    bend = np.radians(np.interp(inboard, (0, 1), style.rounding)) * softness
    curl = np.radians(np.interp(inboard, (0, 1), style.curl)) * softness
    twist = np.full(len(directions), np.radians(style.palm))
    angles = Angles(directions.copy(), swivel, bend)
    return ArmKeys(angles, twist, curl, Touches.none(len(directions)))


def _turn_palms(arm: Limb, keys: ArmKeys, palms: Floats, rows: Flags, may_swivel: Flags) -> None:
    """Faces the palm as it is written in these rows, by changing `keys` in place.

    Where the arm `may_swivel`, the upper arm takes the twist that the forearm cannot easily make.
    """
    angles = keys.angles.only(rows)
    twist, _ = palm_toward(arm, angles, palms[rows])
    excess = twist - twist.clip(-_EASY_TWIST, _EASY_TWIST)
    swivel = angles.swivel + np.where(may_swivel[rows], excess, 0.0)
    angles.swivel[:] = swivel.clip(*np.radians(arm.hinge.swivels))

    twist, curl = palm_toward(arm, angles, palms[rows])
    keys.angles.put(rows, angles)
    keys.twist[rows] = twist.clip(-_MOST_TWIST, _MOST_TWIST)
    keys.curl[rows] = np.where(np.abs(curl) > _LEAST_PALM_CURL, curl, keys.curl[rows])


def _aim_hands(dancer: Dancer, arm: Limb, keys: ArmKeys, wanted: Floats, rows: Flags) -> None:
    """Turns a rounded arm in these rows, until the middle of its hand is in the wanted direction.

    A limb's direction is that of its wrist, and rounding takes the hand off that line.
    """
    upper_arm, _, hand = arm.parts
    hand_middle = dancer.segments[hand].shape.centres[0]
    count = int(rows.sum())
    shoulders = dancer.part("shldrs")
    poses = Poses(dancer.segments)
    poses.turns[shoulders] = np.tile(np.eye(3), (count, 1, 1))
    poses.joints[shoulders] = np.zeros((count, 3))
    for _ in range(_AIMING_ITERATIONS):
        angles = keys.angles.only(rows)
        dancer.place_arm(poses, arm, angles, keys.twist[rows], keys.curl[rows])
        to_hand = poses.point(hand, hand_middle) - poses.joints[upper_arm]
        correction = shortest_turn(unit(to_hand), wanted[rows])
        keys.angles.direction[rows] = apply(correction, angles.direction)
