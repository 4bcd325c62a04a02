"""Weight on the knees, the hands and the hips.

A knee kneels with its toes tucked under, so its foot is down too, from a little before it to a
little after. Hands draw the trunk down to them, and with nothing else down they turn it over.
"""

from dataclasses import replace

import numpy as np

from ...geometry.arrays import Floats, apply, dot, length, transposed, unit
from ...geometry.rotations import X, Y, Z, about
from ...motion.easing import ease
from ...motion.filters import smoothed, upper_envelope
from ...motion.poses.balance import LEVEL, heading
from ...motion.poses.dancer import Dancer
from ...motion.poses.segments import Poses
from ...motion.poses.two_bone_ik import Angles
from .foot_roll import FootRoll
from .hand_support import HandSupport
from .line_search import bisect_roots
from .supports import FEET, HANDS, HIPS, KNEES, SupportTrack
from .swing_leg import BodyPose, LegPose

_LOWERING_TIME = 1.0  # Seconds for going down to a support, and for coming up from it.
_HEAVY_LOAD = 4.0  # The load on a knee or the hips, against a foot's. A hand has half of it.
_MOST_SINKING = 8  # Units of length that the pelvis is let down, for the body to meet the floor.

# Kneeling.
_TUCKED_FOOT_PITCH = np.radians(80)
_TUCKED_TOE_PITCH = np.radians(16)
_FOOT_TUCKING_GAIN = 1.4  # The foot is tucked before the knee is down, by going so much faster.
_TOE_TUCKING_GAIN = 2.8  # The toes follow in the second half of that.
_KNEELING_FLEXION = np.radians(103)  # Of the knee, under an upright thigh.
_SHUFFLE_LIFT = 0.03  # Leg lengths by which a kneeling leg is lifted as it slides.
_MOST_PELVIS_ROLL = 0.3  # Radians, between two knees that ask for different heights.

# Sitting, in radians.
_SEATED_ROUNDING = 0.3  # By this the pelvis tips back under the chest.
_SITTING_REACH = 0.55  # By this the trunk reaches forward on the way down, for balance.
_SEATED_ARM_PITCH = 1.1  # By this hanging arms go forward, clear of the floor.
_SEATED_ARM_GAIN = 1.6  # They are there before the hips are down, by going so much faster.
_STRAIGHTENING = 0.9  # The share of its bend that an idle leg loses, in sitting or a handstand.

# Leaning to the hands.
_MOST_BACKWARD_LEAN = np.radians(-65)
_MOST_FORWARD_LEAN = np.radians(135)
_STOOPING_LEAN = 0.97 * _MOST_FORWARD_LEAN  # Past this, the knees must bend to get the hands down.
_SPINE_SHARE = 0.25  # The share of a forward lean that the back makes by rounding.
_MOST_ROUNDING = 0.8  # Radians.
_ARM_LEAN_SHARE = 0.3  # The share of a lean that hanging arms follow.
_HANGING_ONSET = 0.7  # An arm hangs by ease(2 cos(its angle from plumb) - onset).
_LEAN_SMOOTHING = 0.1  # Seconds.
_INVERTING_TIME = 0.8 * _LOWERING_TIME  # Seconds from the last other support to a handstand.
_HANDOVER_TIME = 0.25  # Seconds in which the hands take over the pelvis's height from that.
_FINITE_HEIGHT = 9  # Leg lengths. It stands in for an infinite height, which cannot be blended.


class Floorwork:
    """The knees', the hands' and the hips' part in carrying the body. With feet alone it is idle.

    The engine poses the body several times over. Each time, `settle` improves the trunk's lean and
    the pelvis's height for the next. Arrays are (S,) unless they say otherwise.
    """

    def __init__(self, dancer: Dancer, tracks: dict[str, SupportTrack], facing: Floats) -> None:
        self.dancer = dancer
        self.facing = facing
        self.fronts = about(Y, facing)
        self.times = tracks[FEET[0]].times
        self.tracks = {part: track for part, track in tracks.items() if part not in FEET}
        self.nearness = {part: own.nearness(_LOWERING_TIME) for part, own in self.tracks.items()}
        self.hands = [
            HandSupport(dancer, side, tracks[part], self.nearness[part])
            for side, part in enumerate(HANDS)
            if part in tracks
        ]
        self.lower_tracks = [track for part, track in tracks.items() if part not in HANDS]
        self.knees: dict[int, Floats] = {}  # By side, a kneeling knee's places (S, 3).

        zeros = np.zeros(len(facing))
        self.seated = self.nearness.get(HIPS, zeros)  # From 0 to 1.
        self.is_on_hands = np.any([zeros, *(hand.track.down for hand in self.hands)], axis=0)
        self.inverted = np.where(self.is_on_hands, self._only_hands(_INVERTING_TIME), 0.0)

        # Each of these is improved from one posing to the next.
        self.lean = zeros.copy()  # The trunk's pitch forward.
        self.pelvis_roll = zeros.copy()
        self.stoop = zeros.copy()  # How far the pelvis is lowered, for the hands to get down.
        self.height_correction = zeros.copy()  # What lays the legs and the seat on the floor.

    @property
    def is_used(self) -> bool:
        return bool(self.tracks)

    def _only_hands(self, lead: float) -> Floats:
        """Returns 0 while a foot, a knee or the hips are down, and 1 when `lead` seconds away."""
        nearness: Floats = np.max([track.nearness(lead) for track in self.lower_tracks], axis=0)
        return 1 - nearness

    def _lowered(self) -> Floats:
        """Returns how fully the dancer is sitting or kneeling, from 0 to 1."""
        kneeling = [self.nearness[KNEES[side]] for side in self.knees]
        lowered: Floats = np.max([self.seated, *kneeling], axis=0)
        return lowered

    def tuck_toes(self, side: int, roll: FootRoll) -> FootRoll:
        """Returns a foot's roll with its toes under as it kneels, and notes where its knee is."""
        if KNEES[side] not in self.tracks:
            return roll
        nearness = self.nearness[KNEES[side]]
        lifts = _SHUFFLE_LIFT * self.dancer.leg_length * (roll.track.sliding * nearness)
        foot_share = ease(_FOOT_TUCKING_GAIN * nearness)
        toe_share = ease(_TOE_TUCKING_GAIN * nearness - 1)
        tucked = replace(
            roll,
            track=replace(roll.track, places=roll.track.places + lifts[:, None] * Y),
            pitch=roll.pitch + (_TUCKED_FOOT_PITCH - roll.pitch) * foot_share,
            toe_pitch=roll.toe_pitch + (_TUCKED_TOE_PITCH - roll.toe_pitch) * toe_share,
        )
        self.knees[side] = self._knee_places(side, tucked)
        return tucked

    def _knee_places(self, side: int, roll: FootRoll) -> Floats:
        """Returns where (S, 3) the knee meets the ground, a shin's length from its tucked foot."""
        fully_tucked = replace(
            roll,
            pitch=np.full(len(self.times), _TUCKED_FOOT_PITCH),
            toe_pitch=np.full(len(self.times), _TUCKED_TOE_PITCH),
        )
        ankles = fully_tucked.pose().ankles
        heights = roll.track.places[:, 1] + self._kneeling_knee_height(side)
        shin_length = self.dancer.legs[side].lengths[1]
        ahead = np.sqrt(np.maximum(shin_length**2 - (ankles[:, 1] - heights) ** 2, 0))
        level_places = ankles * LEVEL + ahead[:, None] * heading(roll.track.yaws)
        places: Floats = level_places + heights[:, None] * Y
        return places

    def _kneeling_knee_height(self, side: int) -> float:
        """Returns the knee joint's height when the thigh's end or the shin's rests on the floor."""
        thigh, shin = (self.dancer.segments[part] for part in self.dancer.legs[side].parts[:2])
        on_thigh = shin.joint[1] - thigh.lowest(np.eye(3)[None])[0]
        on_shin = -shin.lowest(about(X, np.array([_KNEELING_FLEXION])))[0]
        return float(max(on_thigh, on_shin))

    def all_loads(self, foot_loads: Floats, foot_points: list[Floats]) -> tuple[Floats, Floats]:
        """Returns the relative loads (P, S) and their points (P, S, 3), for all P bearing parts."""
        loads = list(foot_loads)
        points = list(foot_points)
        for side, knee in self.knees.items():
            nearness = self.nearness[KNEES[side]]
            loads[side] = foot_loads[side] * (1 - nearness)
            # A thigh that leans back takes the weight back with it.
            thigh_length = self.dancer.legs[side].lengths[0]
            back = thigh_length * np.sin(self.tracks[KNEES[side]].bends)
            loads.append(_HEAVY_LOAD * nearness**2)
            points.append(knee - back[:, None] * heading(self.facing))
        for hand in self.hands:
            loads.append(0.5 * _HEAVY_LOAD * hand.nearness**4)
            points.append(hand.track.places)
        if HIPS in self.tracks:
            loads.append(_HEAVY_LOAD * self.seated**2)
            points.append(self.tracks[HIPS].places)
        return np.array(loads), np.array(points)

    def adapt_idle_leg(self, pose: LegPose) -> LegPose:
        """Returns the idle leg lying ahead of one who sits, and stretched in a handstand."""
        seated = self.seated[:, None]
        direction = unit(pose.angles.direction * (1 - seated) + seated * Z)
        stretch = np.maximum(self.seated, self.inverted)
        bend = pose.angles.bend * (1 - _STRAIGHTENING * stretch)
        return pose._replace(angles=Angles(direction, pose.angles.swivel, bend))

    def lean_trunk(self, upright: Poses) -> tuple[Poses, Floats]:
        """Returns a copy of the trunk and the arms as they lean, and the legs' frames (S, 3, 3)."""
        if not self.is_used:
            return Poses(upright.segments, dict(upright.turns), dict(upright.joints)), self.fronts
        poses = self._leaning(upright, self.lean, list(upright.turns))
        hip_share = 1 - _SPINE_SHARE * (1 - self.inverted)
        return poses, self.fronts @ about(X, self.lean.clip(0) * hip_share)

    def _leaning(self, upright: Poses, lean: Floats, parts: list[int]) -> Poses:
        """Returns those parts pitched forward by `lean`, with the back rounded."""
        spine = self.dancer.rest.spine()
        reaching = _SITTING_REACH * np.sin(np.pi * self.seated) ** 2
        lean_rounding = _SPINE_SHARE * lean.clip(0) * (1 - self.inverted)
        rounding = lean_rounding + reaching + _SEATED_ROUNDING * self.seated
        poses = Poses(upright.segments)
        for part in parts:
            if part in spine:
                # The pelvis lags the lean by all of the rounding, and the shoulders by none.
                lag = 1 - spine.index(part) / (len(spine) - 1)
                pitch = lean + reaching - lag * rounding.clip(max=_MOST_ROUNDING)
            elif part in self.dancer.trunk:
                pitch = lean + reaching
            else:
                pitch = self._arm_pitch(upright, lean, part)
            turn = self.fronts @ about(X, pitch)
            if part == spine[0]:
                turn = turn @ about(Z, -self.pelvis_roll)
            poses.place(part, turn @ transposed(self.fronts) @ upright.turns[part])
        return poses

    def _arm_pitch(self, upright: Poses, lean: Floats, part: int) -> Floats:
        """Returns the pitch for a part of an arm. One that hangs goes forward of one who sits."""
        arm = next(arm for arm in self.dancer.arms if part in arm.parts)
        hanging = ease(2 * upright.turns[arm.parts[0]][:, 1, 1] - _HANGING_ONSET)
        clearing = _SEATED_ARM_PITCH * ease(_SEATED_ARM_GAIN * self.seated)
        pitch: Floats = hanging * (_ARM_LEAN_SHARE * lean - clearing)
        return pitch

    def pelvis_places(self, places: Floats) -> Floats:
        """Returns the pelvis's level places (S, 3), drawn to the seat as the dancer sits."""
        if HIPS not in self.tracks:
            return places
        seats = self.tracks[HIPS].places * LEVEL
        drawn: Floats = places + self.seated[:, None] * (seats - places)
        return drawn

    def pelvis_heights(self, poses: Poses, places: Floats, heights: Floats) -> Floats:
        """Returns the pelvis's heights over its `places`, given those that the feet alone give."""
        if self.knees:
            heights = self._heights_on_knees(poses, places, heights)
        if HIPS in self.tracks:
            on_seat = self.tracks[HIPS].places[:, 1] - poses.lowest(self.dancer.trunk[:1])
            heights = heights + self.seated * (on_seat - heights)
        if self.hands:
            heights = self._heights_on_hands(poses, places, heights)
        corrected: Floats = heights + self.height_correction
        return corrected

    def _heights_on_knees(self, poses: Poses, places: Floats, heights: Floats) -> Floats:
        """Blends the heights to those of kneeling. Two knees that disagree roll the pelvis."""
        hips = [poses.joint(leg.parts[0]) for leg in self.dancer.legs]
        by_knee = []
        for side, knee in self.knees.items():
            thigh_length = self.dancer.legs[side].lengths[0]
            level_distances = length((hips[side] + places - knee) * LEVEL)
            rise = np.sqrt(np.maximum(thigh_length**2 - level_distances**2, 0))
            by_knee.append(knee[:, 1] + rise - hips[side][:, 1])
        # The high powers of nearness give a say only to a knee that is all but down.
        nearness = [self.nearness[KNEES[side]] for side in self.knees]
        if len(by_knee) == 2:
            tilt = (by_knee[0] - by_knee[1]) / length(hips[1] - hips[0])
            roll = self.pelvis_roll + tilt * (nearness[0] * nearness[1]) ** 8
            self.pelvis_roll = roll.clip(-_MOST_PELVIS_ROLL, _MOST_PELVIS_ROLL)
        kneeling = np.average(by_knee, axis=0, weights=np.power(nearness, 8) + 1e-300)
        blend: Floats = heights + np.max(nearness, axis=0) * (kneeling - heights)
        return blend

    def _heights_on_hands(self, poses: Poses, places: Floats, heights: Floats) -> Floats:
        """The arms give the height in a handstand. One who stands stoops if no lean is enough."""
        on_arms = np.min([hand.pelvis_heights(poses, places) for hand in self.hands], axis=0)
        handstand = np.minimum(on_arms, _FINITE_HEIGHT * self.dancer.leg_length)
        heights = heights + self._only_hands(_HANDOVER_TIME) * (handstand - heights)
        excess = np.where(self.lean > _STOOPING_LEAN, (heights - on_arms).clip(0), 0.0)
        self.stoop = upper_envelope(self.times, excess * (1 - self._lowered()), _LOWERING_TIME)
        stooped: Floats = heights - self.stoop
        return stooped

    def knee_pole(self, side: int, pole: Floats, body: BodyPose) -> Floats:
        """Returns the way (S, 3) that a knee points, turned toward its place as it kneels.

        That and the `pole` of the standing leg are on the axes of the body's `frames`.
        """
        if side not in self.knees:
            return pole
        hips = body.origins + body.poses.joint(self.dancer.legs[side].parts[0])
        toward_place = unit(apply(transposed(body.frames), self.knees[side] - hips))
        share = self.nearness[KNEES[side]][:, None] ** 2
        turned: Floats = pole + share * (toward_place - pole)
        return turned

    def settle(self, body: BodyPose, upright: Poses) -> None:
        """Puts the body's hands down, and improves the lean and the height for the next posing."""
        for hand in self.hands:
            hand.place_arm(body.poses, body.origins, self.fronts)
        if self.hands:
            self.lean = self._lean_to_hands(upright, body.origins + self.stoop[:, None] * Y)
        if self.knees or HIPS in self.tracks:
            self._correct_height(body)

    def _correct_height(self, body: BodyPose) -> None:
        """Raises a seat or a leg that is in the floor, and lets down one that hovers a little."""
        legs = [part for leg in self.dancer.legs for part in leg.parts[:2]]
        floors = np.min([track.places[:, 1] for track in self.tracks.values()], axis=0)
        depths = floors - body.origins[:, 1] - body.poses.lowest([self.dancer.trunk[0], *legs])
        lowered = self._lowered()
        least_change = -self.height_correction - _MOST_SINKING * lowered**20
        corrected = self.height_correction + np.maximum(depths, least_change)
        self.height_correction = np.where(lowered > 0, corrected, 0.0)

    def _lean_to_hands(self, upright: Poses, origins: Floats) -> Floats:
        """Returns the trunk's lean: what lets the hands reach, and half a turn in a handstand."""
        nearest = np.max([hand.nearness for hand in self.hands], axis=0)
        lean = self._least_lean(upright, origins, nearest)
        # Away from the samples in which hands and something else are down, it goes on from those.
        is_known = self.is_on_hands & np.any([track.down for track in self.lower_tracks], axis=0)
        if is_known.any():
            lean = np.interp(self.times, self.times[is_known], lean[is_known])
        lean = smoothed(self.times, lean, _LEAN_SMOOTHING) * nearest
        with_handstands: Floats = lean + self.inverted * (np.pi - lean)
        return with_handstands

    def _least_lean(self, upright: Poses, origins: Floats, nearest: Floats) -> Floats:
        """Returns the least lean at which the hands reach. `nearest` is their greatest nearness."""
        forward = heading(self.facing)
        ahead = sum(dot(hand.wrists - origins, forward) * hand.nearness for hand in self.hands)
        leans_back = (ahead < 0) & (self.seated > 0)
        most_lean = np.where(leans_back, _MOST_BACKWARD_LEAN, _MOST_FORWARD_LEAN)
        spine = self.dancer.rest.spine()

        def spare_reach(share: Floats) -> Floats:
            poses = self._leaning(upright, share * most_lean, spine)
            by_hand = []
            for hand in self.hands:
                # A hand that is farther from coming down than the other need not reach yet.
                slack = self.dancer.leg_length * (nearest - hand.nearness)
                by_hand.append(hand.spare_reach(poses, origins) + slack)
            least: Floats = np.min(by_hand, axis=0)
            return least

        lean: Floats = most_lean * bisect_roots(spare_reach, len(origins))
        return lean
