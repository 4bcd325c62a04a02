"""What hand and elbow signs ask of an arm. They are read against the shoulders."""

import numpy as np

from ....choreography.styles import Style
from ....engine.plan.hands import palm_toward
from ....geometry.arrays import Flags, Floats, apply, unit
from ....geometry.rotations import shortest_turn
from ....motion.poses.dancer import Dancer
from ....motion.poses.segments import Poses
from ....motion.poses.two_bone_ik import Angles, Limb
from ..model import PALMS, LimbSigns
from ..stave import Column, LimbStave
from .contacts import hand_touches
from .keys import ArmKeys, Touches
from .warnings import Troubles, distortion

_EASY_TWIST = np.radians(85)  # past this, the upper arm turns too
_MOST_TWIST = np.radians(135)
_LENGTHENED = 0.35  # what is left of the rounding when the palm is written, as in an arabesque


def arm_keys(
    dancer: Dancer, arm: Limb, signs: list[LimbSigns], style: Style, troubles: Troubles
) -> ArmKeys:
    column, stave = Column.of(signs), LimbStave.of(dancer, arm)
    palms = np.array([PALMS.get(sign.palm, (0, 0, 0)) for sign in signs]) * (arm.side, 1.0, 1.0)
    has_palm, swivel = palms.any(axis=1), np.full(len(signs), np.radians(style.elbow_drop))
    links = stave.bent(column, masked_depth=np.ones(len(signs)))
    bent = arm.along(*links, swivel)

    line = stave.straight(column.ends, stave.lengths.sum())
    inboard = (1 - arm.side * line[:, 0] / 0.6).clip(0, 1)
    bend, curl = (np.radians(np.interp(inboard, (0, 1), e)) for e in (style.rounding, style.curl))
    softness = np.where(has_palm, _LENGTHENED, 1.0)
    angles, curl = Angles(line.copy(), swivel, bend * softness), curl * softness
    angles.put(column.is_bent, bent.only(column.is_bent))
    curl[column.is_bent] = np.minimum(curl[column.is_bent], np.radians(6))
    keys = ArmKeys(
        angles,
        np.full(len(signs), np.radians(style.palm)),
        curl,
        Touches.none(len(signs)),
    )
    _turn_palms(arm, keys, palms, has_palm, ~column.is_bent)
    _aim(dancer, arm, keys, line, ~column.is_bent)

    ends, joints = stave.out_of_reach(column)
    troubles.out_of_reach(signs, ends, joints)
    troubles.past_limits(signs, column.is_bent & ~column.is_contact & distortion(arm, bent, links))
    troubles.nothing_to_touch(signs, hand_touches(dancer, stave, column, links[0], keys))
    return keys


def _turn_palms(arm: Limb, keys: ArmKeys, palms: Floats, rows: Flags, is_free: Flags) -> None:
    angles = keys.angles.only(rows)
    twist = palm_toward(arm, angles, palms[rows])[0]
    excess = (twist - twist.clip(-_EASY_TWIST, _EASY_TWIST)) * is_free[rows]
    angles.swivel[:] = (angles.swivel + excess).clip(*np.radians(arm.hinge.swivels))
    twist, curl = palm_toward(arm, angles, palms[rows])
    keys.angles.put(rows, angles)
    keys.twist[rows] = twist.clip(-_MOST_TWIST, _MOST_TWIST)
    # The hand stays in line, unless the palm is to face along the arm.
    keys.curl[rows] = np.where(np.abs(curl) > np.radians(55), curl, keys.curl[rows])


def _aim(dancer: Dancer, arm: Limb, keys: ArmKeys, line: Floats, rows: Flags) -> None:
    """Turns a rounded arm so that its hand is still on the line to its sign."""
    shoulders, count = dancer.part("shldrs"), int(rows.sum())
    poses = Poses(dancer.segments, {shoulders: np.tile(np.eye(3), (count, 1, 1))})
    poses.joints[shoulders] = np.zeros((count, 3))
    for _ in range(3):
        angles = keys.angles.only(rows)
        dancer.place_arm(poses, arm, angles, keys.twist[rows], keys.curl[rows])
        middle = dancer.segments[arm.parts[2]].shape.centres[0]
        hand = poses.point(arm.parts[2], middle) - poses.joints[arm.parts[0]]
        keys.angles.direction[rows] = apply(shortest_turn(unit(hand), line[rows]), angles.direction)
