"""What foot and knee signs ask of the legs. They are read against the facing."""

import numpy as np

from ....geometry.arrays import Flags, Floats, length
from ....motion.poses.balance import LEVEL, heading
from ....motion.poses.dancer import Dancer
from ....motion.poses.feet import DEMI
from ....motion.poses.two_bone_ik import Angles
from ..model import Position
from ..stave import Column, LimbStave
from .contacts import foot_touches
from .foot_places import foot_places
from .keys import LegKeys, Touches
from .warnings import Troubles, distortion

_KNEE_PLAY = np.radians([-12, 5])  # how far a knee may point inside its foot, and outside it


def leg_keys(
    dancer: Dancer, positions: list[Position], turnout: Floats, troubles: Troubles
) -> list[LegKeys]:
    signs = [[position.limbs[limb] for position in positions] for limb in ("lleg", "rleg")]
    columns = [Column.of(each) for each in signs]
    staves = [LimbStave.of(dancer, leg) for leg in dancer.legs]
    bears = np.array([position.bearing() for position in positions]).T
    ankles, yaws, too_wide = foot_places(dancer, signs, staves, columns, bears, turnout)
    keys = []
    for side, (column, stave, foot) in enumerate(zip(columns, staves, dancer.feet, strict=True)):
        on_floor = np.array([sign.rise is not None for sign in signs[side]])
        rise = np.array([sign.rise or 0 for sign in signs[side]], dtype=float)
        angles, knees, distorted = _gestures(stave, column, turnout, on_floor)
        under = np.where(bears.all(axis=0)[:, None], ankles[side], stave.root * LEVEL)
        plie, knee_is_off = _plie(stave, column, under + foot.flat_ankle * (0, 1, 0), yaws[side])
        angles.put(bears[side], plie.only(bears[side]))
        # In a deep plié the heels come up only as far as they must.
        rise = np.where(rise == DEMI, DEMI - 0.55 * plie.bend / np.pi, rise)
        keys.append(
            LegKeys(
                angles,
                bears[side],
                ankles=ankles[side, :, 2] + 1j * ankles[side, :, 0],
                yaw=yaws[side],
                rise=rise,
                on_floor=on_floor,
                height=stave.points(column.ends)[:, 1],
                flexed=np.array([sign.flexed for sign in signs[side]]),
                touches=Touches.none(len(positions)),
            )
        )
        ends, joints = stave.out_of_reach(column)
        ends = np.where(bears[side], too_wide, ends) | (column.ends[:, 2] < -0.3)
        # Over a planted foot the body comes down to the knee, and only the shin can fall short.
        aside = np.abs(stave.points(column.joints) - under)[:, 0] > 1.2 * stave.limb.lengths[1]
        troubles.out_of_reach(
            signs[side], ends, np.where(bears[side], aside & column.is_bent, joints)
        )
        troubles.past_limits(signs[side], np.where(bears[side], knee_is_off, distorted))
        troubles.nothing_to_touch(signs[side], foot_touches(dancer, stave, column, knees, keys[-1]))
    return keys


def _gestures(
    stave: LimbStave, column: Column, turnout: Floats, on_floor: Flags
) -> tuple[Angles, Floats, Flags]:
    """Gives also the thighs' directions, and which legs could not be bent as written."""
    leg = stave.limb
    links = stave.bent(column, masked_depth=np.where(column.joints[:, 0] > 0, 1.0, -1.0))
    bent = leg.along(*links, turnout)
    # A pointed foot reaches the floor with its toes, well past its middle.
    reach = stave.lengths.sum() * np.where(on_floor, 1.12, 1.0)
    angles = Angles(stave.straight(column.ends, reach), turnout.copy(), 0 * turnout)
    angles.put(column.is_bent, bent.only(column.is_bent))
    return angles, links[0], column.is_bent & ~column.is_contact & distortion(leg, bent, links)


def _plie(stave: LimbStave, column: Column, ankles: Floats, yaws: Floats) -> tuple[Angles, Flags]:
    """The shin leans toward the knee's sign, and the body comes down as far as that takes it."""
    leg, (thigh, shin) = stave.limb, stave.limb.lengths
    out, up, _ = ((stave.points(column.joints) - ankles) * (leg.side, 1, 1)).T
    up = np.maximum(up, 0.1 * shin)
    ahead = np.sqrt(np.maximum(shin**2 - out**2 - up**2, 0)) * np.abs(column.joints[:, 0])
    turnout = leg.side * yaws
    knee_yaw = np.arctan2(out, ahead).clip(*np.add.outer(_KNEE_PLAY, turnout))
    # A knee that cannot point as far out as its sign goes forward too, to be as wide.
    reach = np.maximum(np.hypot(out.clip(0), ahead), out / np.sin(knee_yaw).clip(0.99))
    lean = np.arctan2(reach, up)
    knees = ankles + shin * np.sin(lean)[:, None] * heading(leg.side * knee_yaw)
    apart = np.minimum(length((knees - stave.root) * LEVEL), 0.99 * thigh)
    drop = shin * np.cos(lean) + np.sqrt(thigh**2 - apart**2)
    vectors = (ankles - stave.root) * LEVEL - drop[:, None] * (0, 1, 0)
    angles = leg.reaching(vectors, np.where(column.is_bent, knee_yaw, turnout))
    is_backward = column.is_bent & (column.joints[:, 0] < 0)
    return angles._replace(bend=angles.bend * column.is_bent), is_backward
