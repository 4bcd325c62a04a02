"""Turns foot and knee signs into the poses of the legs. They are read against the facing."""

from typing import NamedTuple

import numpy as np

from ....engine.plan.footsteps.closed_positions import closed
from ....geometry.arrays import Flags, Floats, length, unit
from ....geometry.rotations import Y
from ....motion.poses.balance import LEVEL, heading
from ....motion.poses.dancer import Dancer
from ....motion.poses.feet import DEMI, FLAT
from ....motion.poses.two_bone_ik import Angles
from ..model import LimbSigns, Position
from ..stave import Column, LimbStave
from .contacts import add_foot_touches
from .foot_places import FootPlaces, foot_places
from .keys import LegKeys, Touches
from .sign_warnings import SignWarnings, misses_links

LEGS = ("lleg", "rleg")  # Their names in a Position.

# A pointed foot meets the floor with its toes, and the stave measures only to its middle. So a leg
# that touches the floor is this many times its length on the stave.
_REACH_TO_FLOOR = 1.12

# For a plié.
_KNEE_PLAY = np.radians([-12, 5])  # How far a knee may point inside its foot, and outside it.
_LOWEST_KNEE = 0.1  # Its least height above the ankle, in lengths of the shin.
_FLATTEST_THIGH = 0.99  # The most that a knee goes out from under its hip, in lengths of the thigh.
_LEAST_KNEE_SINE = 0.99  # The floor on a divisor, so that a knee is widened by 1% at the most.
# In a deep plié the heels come up only as far as they must. A half turn of knee flexion would take
# this much off the rise of demi-pointe.
_HEEL_LOWERING = 0.55
# A turned-out plié on flat feet goes only as deep as the heels let it, until they are released.
_LEAST_TURNOUT = np.radians(30)
_HEELS_DOWN_LEAN = np.radians(37.5)  # Of the shin, from upright.
_FONDU_LEAN = np.radians(28)  # It is less on one leg, which slants in under the body besides.
_RELEASE_LEAN = np.radians(20)  # With so much more than the first, the heels are wholly released.
_GRAND_PLIE = 0.7  # A knee's sign under this y releases them,
_OPEN_STANCE = 1.8  # unless the ankles are this many hip widths apart, as they are in second.

# For the warnings.
_BELOW_FLOOR = -0.3  # A foot's sign under this y, in stave spaces, is out of reach.
_FARTHEST_KNEE = 1.2  # A knee's sign may be this many shins to the side of its planted foot.


class _Gesture(NamedTuple):
    """A leg's pose in each frame, as it would be if the leg bore no weight."""

    angles: Angles
    thighs: Floats  # The unit direction of the thigh, where a knee is written, (frames, 3).
    is_past_limits: Flags  # The leg cannot be bent as it is written.


def leg_keys(
    dancer: Dancer, positions: list[Position], turnout: Floats, warnings: SignWarnings
) -> list[LegKeys]:
    """Returns the left and the right leg's poses, and warns of the signs that they cannot meet.

    `turnout` is each frame's, in radians.
    """
    signs = [[position.limbs[name] for position in positions] for name in LEGS]
    columns = [Column.of(own) for own in signs]
    staves = [LimbStave.of(dancer, leg) for leg in dancer.legs]
    bears_weight = np.array([position.bearing() for position in positions]).T
    places = foot_places(dancer, signs, staves, columns, bears_weight.all(axis=0), turnout)
    legs = []
    for foot in (0, 1):
        leg = _Leg(dancer, foot, signs[foot], staves[foot], columns[foot], bears_weight, places)
        legs.append(leg.keys(turnout, warnings))
    return legs


class _Leg:
    """One leg's signs, with the stance that both legs share."""

    def __init__(
        self,
        dancer: Dancer,
        foot: int,
        signs: list[LimbSigns],
        stave: LimbStave,
        column: Column,
        bears_weight: Flags,
        places: FootPlaces,
    ) -> None:
        """`foot` is 0 for the left and 1 for the right. `bears_weight` has shape (2, frames)."""
        self.dancer = dancer
        self.signs = signs
        self.stave = stave
        self.column = column
        self.bears_weight = bears_weight[foot]
        self.ankles = places.ankles[foot]
        self.yaws = places.yaws[foot]
        self.is_too_wide = places.is_too_wide
        self.ankle_height = dancer.feet[foot].flat_ankle[1]
        # A plié on one leg is worked out with the foot under its own hip.
        self.is_on_both = bears_weight.all(axis=0)
        self.under_ankle = np.where(self.is_on_both[:, None], self.ankles, stave.root * LEVEL)

        self.written_rise = np.array([sign.rise or 0 for sign in signs], dtype=float)
        widths = np.abs(places.ankles[1, :, 0] - places.ankles[0, :, 0])
        is_closed = widths < _OPEN_STANCE * dancer.hip_width
        may_release = is_closed & (column.joints[:, 2] < _GRAND_PLIE)
        is_turned_out = stave.limb.side * self.yaws > _LEAST_TURNOUT
        is_flat_plie = column.is_bent & is_turned_out & (self.written_rise == FLAT)
        self.releases_heel = is_flat_plie & may_release
        self.keeps_heel_down = is_flat_plie & ~may_release

    def keys(self, turnout: Floats, warnings: SignWarnings) -> LegKeys:
        """Poses the leg as a support in the frames where it bears weight, and else as a gesture."""
        on_floor = np.array([sign.rise is not None for sign in self.signs])
        gesture = self._gesture(turnout, on_floor)
        plie = self._plie()
        angles = gesture.angles
        angles.put(self.bears_weight, plie.only(self.bears_weight))
        keys = LegKeys(
            angles,
            self.bears_weight,
            ankles=self.ankles[:, 2] + 1j * self.ankles[:, 0],
            yaw=self.yaws,
            rise=self._rise(plie.bend),
            on_floor=on_floor,
            height=self.stave.points(self.column.ends)[:, 1],
            flexed=np.array([sign.flexed for sign in self.signs]),
            touches=Touches.none(len(self.signs)),
        )
        self._warn(gesture, warnings)
        is_astray = add_foot_touches(self.dancer, self.stave, self.column, gesture.thighs, keys)
        warnings.nothing_to_touch(self.signs, is_astray)
        return keys

    def _rise(self, knee_bend: Floats) -> Floats:
        """Returns the foot's rise in each frame, under a knee that bends so far."""
        in_plie = DEMI - _HEEL_LOWERING * knee_bend / np.pi
        _, lean = self._shin_angles(self.under_ankle + self.ankle_height * Y)
        release = ((lean - _HEELS_DOWN_LEAN) / _RELEASE_LEAN).clip(0, 1)
        rise = np.where(self.written_rise == DEMI, in_plie, self.written_rise)
        return np.where(self.releases_heel & self.bears_weight, release * in_plie, rise)

    def _gesture(self, turnout: Floats, on_floor: Flags) -> _Gesture:
        stave = self.stave
        column = self.column
        # A knee alone has its shin in front if the knee is, and otherwise behind.
        is_knee_in_front = column.joints[:, 0] > 0
        links = stave.bent(column, masked_depth=np.where(is_knee_in_front, 1.0, -1.0))
        bent = stave.limb.along(*links, turnout)

        reach = stave.lengths.sum() * np.where(on_floor, _REACH_TO_FLOOR, 1.0)
        angles = Angles(stave.straight(column.ends, reach), turnout.copy(), 0 * turnout)
        angles.put(column.is_bent, bent.only(column.is_bent))
        self._close_in_air(angles, turnout)
        is_off = misses_links(stave.limb, bent, links)
        return _Gesture(angles, links[0], column.is_bent & ~column.is_contact & is_off)

    def _close_in_air(self, angles: Angles, turnout: Floats) -> None:
        """Aims the leg under the body, in the frames that have a closed position in the air."""
        leg = self.stave.limb
        for key, sign in enumerate(self.signs):
            if sign.closed and sign.rise is None and not sign.contact and not sign.joint:
                position = sign.closed.kind, sign.closed.side
                ankles, _ = closed(self.dancer, *position, round(float(turnout[key]), 3))
                ankle = ankles[int(leg.side > 0)]
                # Straight legs that crossed past the centre line would press the thighs together.
                x = leg.side * max(leg.side * ankle[0], 0.0)
                aside = ((x, 0.0, ankle[2]) - self.stave.root) * LEVEL
                angles.direction[key] = unit(aside - self.dancer.leg_length * Y)

    def _plie(self) -> Angles:
        """Returns the leg's pose in each frame, as it would be if the leg bore weight.

        The shin leans toward the knee's sign, and the hip comes down as far as that takes it. The
        leg is straight where it has no knee sign.
        """
        leg = self.stave.limb
        hip = self.stave.root
        thigh, shin = leg.lengths
        ankles = self.under_ankle + self.ankle_height * Y
        knee_yaw, lean = self._shin_angles(ankles)
        knees = ankles + shin * np.sin(lean)[:, None] * heading(leg.side * knee_yaw)

        thigh_run = np.minimum(length((knees - hip) * LEVEL), _FLATTEST_THIGH * thigh)
        hip_height = shin * np.cos(lean) + np.sqrt(thigh**2 - thigh_run**2)
        hip_to_ankle = (ankles - hip) * LEVEL - hip_height[:, None] * Y
        has_knee = self.column.is_bent
        swivel = np.where(has_knee, knee_yaw, leg.side * self.yaws)
        angles = leg.reaching(hip_to_ankle, swivel)
        is_given = np.array([sign.plie is not None for sign in self.signs])
        given = np.radians([sign.plie or 0 for sign in self.signs])
        bend = np.where(is_given, given, angles.bend * has_knee)
        return Angles(angles.direction, np.where(is_given, leg.side * self.yaws, swivel), bend)

    def _shin_angles(self, ankles: Floats) -> tuple[Floats, Floats]:
        """Returns the radians by which the knee points outward, and the shin leans from upright."""
        leg = self.stave.limb
        shin = leg.lengths[1]
        to_sign = self.stave.points(self.column.joints) - ankles
        out = leg.side * to_sign[:, 0]
        up = np.maximum(to_sign[:, 1], _LOWEST_KNEE * shin)
        # Unless the sign is level, the knee is as far ahead as the shin's length leaves over.
        spare_length = np.sqrt(np.maximum(shin**2 - out**2 - up**2, 0))
        ahead = spare_length * np.abs(self.column.joints[:, 0])

        least_yaw, most_yaw = np.add.outer(_KNEE_PLAY, leg.side * self.yaws)
        knee_yaw = np.arctan2(out, ahead).clip(least_yaw, most_yaw)
        # A knee that cannot point as far out as its sign goes forward too, to be as wide.
        run_for_width = out / np.sin(knee_yaw).clip(_LEAST_KNEE_SINE)
        run = np.maximum(np.hypot(out.clip(0), ahead), run_for_width)
        # With one foot before the other, the one behind leans farther than its knee's sign says.
        slant = np.abs(self.under_ankle[:, 2]) / sum(leg.lengths)
        heels_down_lean = np.where(self.is_on_both, _HEELS_DOWN_LEAN - slant, _FONDU_LEAN)
        most_lean = np.where(self.keeps_heel_down, heels_down_lean, np.pi)
        return knee_yaw, np.minimum(np.arctan2(run, up), most_lean)

    def _warn(self, gesture: _Gesture, warnings: SignWarnings) -> None:
        """Warns of signs that are out of reach or past a limit. A support has rules of its own."""
        column = self.column
        far_feet, far_knees = self.stave.out_of_reach(column)
        is_below_floor = column.ends[:, 2] < _BELOW_FLOOR
        far_feet = np.where(self.bears_weight, self.is_too_wide, far_feet) | is_below_floor
        # Over a planted foot the body comes down to the knee, and only the shin can fall short.
        aside = np.abs(self.stave.points(column.joints) - self.under_ankle)[:, 0]
        is_shin_short = column.is_bent & (aside > _FARTHEST_KNEE * self.stave.limb.lengths[1])
        far_knees = np.where(self.bears_weight, is_shin_short, far_knees)
        warnings.out_of_reach(self.signs, far_feet, far_knees)

        is_knee_behind = column.is_bent & (column.joints[:, 0] < 0)
        is_past_limits = np.where(self.bears_weight, is_knee_behind, gesture.is_past_limits)
        warnings.past_limits(self.signs, is_past_limits)
