"""Weight on the knees, the hands and the hips.

A knee kneels with its toes tucked under, so its foot is down too, from a little before it to a
little after. Hands draw the trunk down to them, and with nothing else down they turn it over.
"""

from dataclasses import replace

import numpy as np

from ...body.limits import joint_angles
from ...geometry.arrays import Floats, apply, dot, length, transposed, unit
from ...geometry.rotations import X, Y, Z, about, blended
from ...motion.easing import ease
from ...motion.filters import smoothed, upper_envelope
from ...motion.poses.balance import LEVEL, heading
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.segments import Poses
from ...motion.poses.two_bone_ik import Angles
from .foot_roll import Roll
from .line_search import boundary
from .supports import FEET, HANDS, HIPS, KNEES, SupportTrack
from .swing_leg import Gesture

_LEAD = 1.0  # seconds for going down to a support, and for coming up from it
_TUCKED, _ON_TOES = np.radians([80, 16])
_ELBOW, _HAND_SLOPE = np.radians([18, 24])
_MOST_LEANS = np.radians([-65, 135])
_SPINE_SHARE = 0.25  # of a lean
_HEAVY = 4.0  # the load on a knee or the hips, against a foot's


class Floorwork:
    """Each round of the engine uses what the last one left in it. With feet alone, it is idle."""

    def __init__(self, dancer: Dancer, stays: dict[str, SupportTrack], facing: Floats) -> None:
        self.dancer, self.feet, self.facing = dancer, [stays[part] for part in FEET], facing
        self.times = self.feet[0].times
        self.stays = {part: stay for part, stay in stays.items() if part not in FEET}
        self.near = {part: stay.nearness(_LEAD) for part, stay in self.stays.items()}
        self.turn, self.lean, self.roll = about(Y, facing), 0 * facing, 0 * facing
        self.sunk, self.stooped, self.knees = 0 * facing, 0 * facing, dict[int, Floats]()
        self.seated = self.near.get(HIPS, 0 * facing)
        self.hands = [side for side, part in enumerate(HANDS) if part in self.stays]
        self.inverted = 1 - np.max([stay.nearness(0.8 * _LEAD) for stay in self._others()], axis=0)
        self.inverted *= np.max([0 * facing, *(self.stays[HANDS[s]].down for s in self.hands)], 0)

    def tucked(self, rolls: list[Roll]) -> list[Roll]:
        """The feet's rolls, with the toes under. It finds where that puts each knee."""
        rolls = list(rolls)
        for side, (part, leg) in enumerate(zip(KNEES, self.dancer.legs, strict=True)):
            if part not in self.stays:
                continue
            roll, near = rolls[side], self.near[part]
            shuffle = 0.03 * self.dancer.leg_length * (roll.stay.sliding * near)[:, None] * Y
            pitch = roll.pitch + (_TUCKED - roll.pitch) * ease(1.4 * near)
            toes = roll.toes + (_ON_TOES - roll.toes) * ease(2.8 * near - 1)
            stay = replace(roll.stay, places=roll.stay.places + shuffle)
            rolls[side] = replace(roll, stay=stay, pitch=pitch, toes=toes)
            ankles = (
                replace(rolls[side], pitch=0 * near + _TUCKED, toes=0 * near + _ON_TOES)
                .sole()
                .ankles
            )
            height = stay.places[:, 1] + self._knee_height(side)
            ahead = np.sqrt(np.maximum(leg.lengths[1] ** 2 - (ankles[:, 1] - height) ** 2, 0))
            self.knees[side] = (
                ankles * LEVEL + ahead[:, None] * heading(stay.yaws) + height[:, None] * Y
            )
        return rolls

    def _knee_height(self, side: int) -> float:
        """Over the ground, with the thigh upright."""
        thigh, shin = (self.dancer.segments[part] for part in self.dancer.legs[side].parts[:2])
        under_thigh = shin.joint[1] - thigh.lowest(np.eye(3)[None])[0]
        return float(max(under_thigh, -shin.lowest(about(X, np.radians([103])))[0]))

    def bearing(self, loads: Floats, points: list[Floats]) -> tuple[Floats, Floats]:
        """The feet's loads and points, and then those of the other supports."""
        every = list(zip(loads, points, strict=True))
        for side, knee in self.knees.items():
            near = self.near[KNEES[side]]
            every[side] = loads[side] * (1 - near), points[side]
            back = self.dancer.legs[side].lengths[0] * np.sin(self.stays[KNEES[side]].bends)
            every.append((_HEAVY * near**2, knee - back[:, None] * heading(self.facing)))
        for part in (HANDS[side] for side in self.hands):
            every.append((0.5 * _HEAVY * self.near[part] ** 4, self.stays[part].places))
        if HIPS in self.stays:
            every.append((_HEAVY * self.seated**2, self.stays[HIPS].places))
        return np.array([load for load, _ in every]), np.array([point for _, point in every])

    def gesture(self, idle: Gesture) -> Gesture:
        """A free leg lies ahead of one who sits, and stretches in a handstand."""
        (direction, swivel, bend), seated = idle.pose.angles, self.seated[:, None]
        straight = np.maximum(self.seated, self.inverted)
        angles = Angles(
            unit(direction * (1 - seated) + seated * Z), swivel, bend * (1 - 0.9 * straight)
        )
        return Gesture(idle.pose._replace(angles=angles), idle.is_at_goal)

    def trunk(self, upright: Poses) -> tuple[Poses, Floats]:
        """The trunk and the arms as they lean, and the frames that the legs move in."""
        if not self.stays:
            return Poses(upright.segments, dict(upright.turns), dict(upright.joints)), self.turn
        poses = self._leaning(upright, self.lean, list(upright.turns))
        return poses, self.turn @ about(
            X, self.lean.clip(0) * (1 - _SPINE_SHARE * (1 - self.inverted))
        )

    def _leaning(self, upright: Poses, lean: Floats, parts: list[int]) -> Poses:
        """The back rounds. On the way to sitting it reaches forward, for balance."""
        poses, spine = Poses(upright.segments), self.dancer.rest.spine()
        reaching = 0.55 * np.sin(np.pi * self.seated) ** 2
        rounding = _SPINE_SHARE * lean.clip(0) * (1 - self.inverted) + reaching + 0.3 * self.seated
        for part in parts:
            lower = 1 - spine.index(part) / (len(spine) - 1) if part in spine else 0.0
            pitch = lean + reaching - lower * rounding.clip(max=0.8)
            if part not in self.dancer.trunk:  # arms that hang go forward, clear of the floor
                arm = next(each for each in self.dancer.arms if part in each.parts)
                hangs = ease(2 * upright.turns[arm.parts[0]][:, 1, 1] - 0.7)
                pitch = hangs * (0.3 * lean - 1.1 * ease(1.6 * self.seated))
            turn = self.turn @ about(X, pitch) @ about(Z, -self.roll * (part == spine[0]))
            poses.place(part, turn @ transposed(self.turn) @ upright.turns[part])
        self.upright = upright
        return poses

    def places(self, places: Floats) -> Floats:
        if HIPS not in self.stays:
            return places
        result: Floats = places + self.seated[:, None] * (self.stays[HIPS].places * LEVEL - places)
        return result

    def level(self, poses: Poses, places: Floats, level: Floats) -> Floats:
        """The height of the pelvis, where the feet alone would have it at this `level`."""
        if self.knees:
            level = self._kneeling(poses, places, level)
        if HIPS in self.stays:
            seat = self.stays[HIPS].places[:, 1] - poses.lowest(self.dancer.trunk[:1])
            level = level + self.seated * (seat - level)
        if self.hands:
            over = self._over_hands(poses, places)
            free = 1 - np.max([stay.nearness(0.25) for stay in self._others()], axis=0)
            level = level + free * (np.minimum(over, 9 * self.dancer.leg_length) - level)
            short = (level - over).clip(0) * (self.lean > 0.97 * _MOST_LEANS[1]) * (1 - self._low())
            self.stooped = upper_envelope(self.times, short, _LEAD)
            level = level - self.stooped
        return level + self.sunk

    def _others(self) -> list[SupportTrack]:
        return [*self.feet, *(stay for part, stay in self.stays.items() if part not in HANDS)]

    def _low(self) -> Floats:
        low: Floats = np.max([self.seated, *(self.near[KNEES[side]] for side in self.knees)], 0)
        return low

    def _kneeling(self, poses: Poses, places: Floats, level: Floats) -> Floats:
        """Two knees that ask for different heights tilt the pelvis."""
        heights, nears, hips = [], [], [poses.joint(leg.parts[0]) for leg in self.dancer.legs]
        for side, knee in self.knees.items():
            apart = length((hips[side] + places - knee) * LEVEL)
            rise = np.sqrt(np.maximum(self.dancer.legs[side].lengths[0] ** 2 - apart**2, 0))
            heights.append(knee[:, 1] + rise - hips[side][:, 1])
            nears.append(self.near[KNEES[side]])
        if len(heights) == 2:
            tilt = (heights[0] - heights[1]) / length(hips[1] - hips[0])
            self.roll = (self.roll + tilt * (nears[0] * nears[1]) ** 8).clip(-0.3, 0.3)
        height = np.average(heights, axis=0, weights=np.power(nears, 8) + 1e-300)
        result: Floats = level + np.max(nears, axis=0) * (height - level)
        return result

    def knee_pole(
        self, side: int, pole: Floats, unturn: Floats, poses: Poses, origins: Floats
    ) -> Floats:
        if side not in self.knees:
            return pole
        hip = origins + poses.joint(self.dancer.legs[side].parts[0])
        toward = unit(apply(unturn, self.knees[side] - hip))
        result: Floats = pole + self.near[KNEES[side]][:, None] ** 2 * (toward - pole)
        return result

    def _palm(self, side: int) -> tuple[Floats, Floats]:
        """By sample, the orientation of a hand that bears weight, and the place of its wrist."""
        arm, stay = self.dancer.arms[side], self.stays[HANDS[side]]
        hand = self.dancer.segments[arm.parts[2]]
        declared = self.dancer.standing.turns[arm.parts[2]]
        flat = about(X, _HAND_SLOPE - np.pi / 2) @ about(Y, -arm.side * np.pi / 2) @ declared
        wrist = -1.6 * (flat[0] @ hand.shape.centres[0]) * LEVEL - hand.lowest(flat)[0] * Y
        turn = about(Y, stay.yaws)
        return turn @ flat, stay.places + turn @ wrist

    def _over_hands(self, poses: Poses, places: Floats) -> Floats:
        """The height of the pelvis at which the arms are all but straight."""
        heights = []
        for side in self.hands:
            arm, wrists = self.dancer.arms[side], self._palm(side)[1]
            shoulder = poses.joint(arm.parts[0])
            apart = length((shoulder + places - wrists) * LEVEL)
            rise = np.sqrt(np.maximum(arm.span(np.array(_ELBOW)) ** 2 - apart**2, 0))
            height = wrists[:, 1] + rise - shoulder[:, 1]
            heights.append(np.where(self.stays[HANDS[side]].down, height, np.inf))
        lowest: Floats = np.min(heights, axis=0)
        return lowest

    def settle(self, poses: Poses, origins: Floats) -> None:
        """Puts the hands down, and works out the next round's lean and height."""
        for side in self.hands:
            self._put_hand(side, poses, origins)
        if self.hands:
            self.lean = self._lean_to_hands(origins + self.stooped[:, None] * Y)
        if self.knees or HIPS in self.stays:
            legs = [part for leg in self.dancer.legs for part in leg.parts[:2]]
            floors = np.min([stay.places[:, 1] for stay in self.stays.values()], axis=0)
            depth = floors - origins[:, 1] - poses.lowest([self.dancer.trunk[0], *legs])
            low = self._low()
            self.sunk = (self.sunk + np.maximum(depth, -self.sunk - 8 * low**20)) * (low > 0)

    def ease_wrists(self, posture: Posture) -> None:
        """A wrist that cannot bend so far comes up, and leaves its fingers where they are."""
        for arm in (self.dancer.arms[side] for side in self.hands):
            hand = arm.parts[2]
            start = _fingertips(posture, hand)
            for _ in range(6):
                posture.limit(arm.parts)
                shift = start - _fingertips(posture, hand)
                posture.move_end(arm, posture.joints()[:, hand] + shift)

    def _lean_to_hands(self, origins: Floats) -> Floats:
        spine, goals = self.dancer.rest.spine(), {s: self._palm(s)[1] - origins for s in self.hands}
        nears = np.array([self.near[HANDS[side]] for side in self.hands])
        ahead = sum(dot(goals[s], heading(self.facing)) * self.near[HANDS[s]] for s in self.hands)
        most = np.where((ahead < 0) & (self.seated > 0), *_MOST_LEANS)

        def spare(share: Floats) -> Floats:
            poses, found = self._leaning(self.upright, share * most, spine), []
            for side, near in zip(self.hands, nears, strict=True):
                arm = self.dancer.arms[side]
                reach = arm.span(np.array(_ELBOW)) - length(goals[side] - poses.joint(arm.parts[0]))
                found.append(reach + self.dancer.leg_length * (nears.max(axis=0) - near))
            least: Floats = np.min(found, axis=0)
            return least

        lean = most * boundary(spare, len(origins))
        # Away from the samples in which hands and feet are both down, it goes on from those.
        known = np.any([self.stays[HANDS[side]].down for side in self.hands], axis=0)
        known &= np.any([stay.down for stay in self._others()], axis=0)
        lean = np.interp(self.times, self.times[known], lean[known]) if known.any() else lean
        lean = smoothed(self.times, lean, 0.1) * nears.max(axis=0)
        result: Floats = lean + self.inverted * (np.pi - lean)
        return result

    def _put_hand(self, side: int, poses: Poses, origins: Floats) -> None:
        """It comes down to its place from above, and round the outside of the body."""
        arm, near = self.dancer.arms[side], self.near[HANDS[side]]
        (hand, wrists), free = self._palm(side), [poses.turns[part] for part in arm.parts]
        unturn = transposed(poses.turns[self.dancer.part("shldrs")])
        start = poses.joints[arm.parts[2]]
        arc = (
            0.6
            * arm.lengths.sum()
            * (near * (1 - near))[:, None]
            * (self.turn @ arm.sided(1, 1, 0))
        )
        goals = start + near[:, None] * (wrists - origins - start) + arc
        vector = apply(unturn, goals - poses.joint(arm.parts[0]))
        # The elbow points away from the fingers.
        pole = apply(unturn, self.turn @ arm.sided(0.5, 0, -1))
        angles = arm.reaching(vector, arm.swivel_toward(unit(vector), pole))
        self.dancer.place_arm(poses, arm, angles, 0 * near, 0 * near)
        upper, lower = (poses.turns[part] for part in arm.parts[:2])
        twist = np.radians(joint_angles(transposed(lower) @ hand)[:, 1]) * near**2
        lower = lower @ about(-unit(arm.links[1]), 0.72 * twist)
        for part, first, second in zip(arm.parts, free, (upper, lower), strict=False):
            poses.place(part, blended(first, second, ease(3 * near)))
        carried = poses.turns[arm.parts[1]] @ transposed(free[1]) @ free[2]
        poses.place(arm.parts[2], blended(carried, hand, near**2))


def _fingertips(posture: Posture, hand: int) -> Floats:
    """At the height of the hand's lowest point."""
    shape = posture.ellipsoids().only(slice(None), hand)
    tips: Floats = (shape.centres - shape.shapes()[..., 1]) * LEVEL + shape.lowest()[:, None] * Y
    return tips
