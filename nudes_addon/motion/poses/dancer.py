"""A humanoid figure, measured once so that its limbs and feet can be posed.

Lengths are in millimetres, and angles in radians.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...body.humanoid import ARMS, LEGS
from ...body.limits import joint_angles
from ...body.rest import Rest
from ...geometry.arrays import Floats, times_one
from ...geometry.contact import contact
from ...geometry.rotations import X, Y, Z, about
from .feet import Foot
from .posture import Posture
from .segments import Poses, Segment, segments_of
from .two_bone_ik import ARM, LEG, Angles, Hinge, Limb

SIDES = {"l": -1, "r": 1}  # by the first letter of a humanoid role

# A table from the twist of a hand to the share of it that the forearm takes, by pronation or
# supination. The wrist takes the rest.
_HAND_TWISTS = np.radians([0, 110, 140, 360])
_FOREARM_TWISTS = np.radians([0, 92, 94, 240])
_MOST_TWIST = np.radians(138)  # The limit, either way, of a hand's twist against the elbow.

# The abduction of a hanging arm, in radians from plumb.
_TRIAL_SPREADS = np.linspace(0.08, 0.2, 7)  # They are tried until the arm clears the ribs.
_WIDEST_SPREAD = 0.6
_HIP_CLEARANCE = 1.9  # From the side of the hip to a hanging wrist, in radii of the forearm.
# A thumb is on the inner side if it is this many of the hand's half-widths off its middle.
_THUMB_OFFSET = 0.1
# A figure's limits are not heeded if merely standing takes it this many degrees past them.
_MAX_STANDING_STRAIN = 20.0


@dataclass(frozen=True, eq=False)
class Dancer:
    """A figure that has every humanoid role. Each of its pairs is left, then right.

    Attributes:
        rest: The figure in its rest pose.
        segments: Its rigid segments: one for each role, each part of the spine, and each toe.
        arms: The two arms, as far as the wrists.
        legs: The two legs, as far as the ankles.
        feet: The two feet, with their toes.
    """

    rest: Rest
    segments: dict[int, Segment]
    arms: list[Limb]
    legs: list[Limb]
    feet: list[Foot]

    @classmethod
    @lru_cache(maxsize=8)
    def of(cls, rest: Rest) -> "Dancer":
        """Measures a figure. It must have all the humanoid roles."""
        roles = rest.roles.parts
        toes = {side: _toes(rest, roles[f"{side}foot"]) for side in SIDES}
        posed = {*roles.values(), *rest.spine(), *toes["l"], *toes["r"]}
        segments = segments_of(rest, posed)

        def limb(side: str, hinge: Hinge, role_names: tuple[str, ...]) -> Limb:
            upper, lower, end = (roles[name] for name in role_names)
            links = np.array([segments[lower].joint, segments[end].joint])
            return Limb(SIDES[side], hinge, (upper, lower, end), links)

        def foot(side: str) -> Foot:
            part = roles[f"{side}foot"]
            # The foot is flat at rest, which is a quarter turn from pointe.
            # That of a character may be splayed too, which is no part of how it is declared.
            rightward = rest.orientations[part][:, 0]
            splay = np.arctan2(-rightward[2], rightward[0])
            declared = about(X, np.pi / 2) @ about(Y, -splay) @ rest.orientations[part]
            return Foot(segments, part, toes[side], declared)

        arms = [limb(side, ARM, ARMS[side]) for side in SIDES]
        legs = [limb(side, LEG, LEGS[side]) for side in SIDES]
        feet = [foot(side) for side in SIDES]
        return cls(rest, segments, arms, legs, feet)

    def part(self, role: str) -> int:
        """Returns the index of the part that has a humanoid role, such as "lhand"."""
        return self.rest.roles.parts[role]

    def twin_of(self, part: int) -> int:
        """Returns the like part of the other arm or leg. Any other part gives itself."""
        for left, right in (self.arms, self.legs, self.feet):
            for own, other in ((left, right), (right, left)):
                if part in own.parts:
                    return other.parts[own.parts.index(part)]
        return part

    @cached_property
    def trunk(self) -> list[int]:
        """The parts from the pelvis up to the head."""
        return [*self.rest.spine(), self.part("neck"), self.part("head")]

    @property
    def leg_length(self) -> float:
        """The length of a straight leg from hip to ankle."""
        return float(self.legs[0].lengths.sum())

    @cached_property
    def hip_width(self) -> float:
        """The distance between the two hip joints."""
        left, right = (self.standing.joints[leg.parts[0]][0] for leg in self.legs)
        return float(right[0] - left[0])

    @cached_property
    def mid_foot(self) -> float:
        """How far behind its tip a flat foot bears the weight."""
        return float(self.feet[0].bearing(np.zeros(1))[0])

    @cached_property
    def standing(self) -> Poses:
        """One pose: upright and flat-footed, with the limbs plumb and the floor at height 0."""
        poses = Poses(self.segments)
        zero = np.zeros(1)
        hanging = Angles(-Y[None], swivel=zero, bend=zero)
        for part in self.trunk:
            poses.place(part, np.eye(3)[None])
        for arm, leg, foot in zip(self.arms, self.legs, self.feet, strict=True):
            self.place_arm(poses, arm, hanging, twist=zero, curl=zero)
            self.place_leg(poses, leg, np.eye(3), hanging)
            foot.place(poses, *foot.standing(yaw=zero, rise=zero))
        floor = poses.lowest(self.feet[0].parts + self.feet[1].parts)
        poses.joints = {part: joint - floor * Y for part, joint in poses.joints.items()}
        return poses

    @cached_property
    def has_usable_limits(self) -> bool:
        """Whether it can stand within its limits. Some old figures measure them another way."""
        standing = Posture.of_poses(self.rest, self.standing, np.zeros((1, 3)))
        return bool(standing.strain(self.rest.tree.order[1:])[0] < _MAX_STANDING_STRAIN)

    def hanging_spread(self, arm: Limb) -> float:
        """Returns the angle from plumb at which a hanging arm clears the hip and the ribs."""
        thigh_side = self.hip_width / 2 + self._half_width(self.legs[0].parts[0])
        hip_side = max(thigh_side, self._half_width(self.trunk[0]))
        wrist_x = hip_side + _HIP_CLEARANCE * self._half_width(arm.parts[1])
        shoulder_x = abs(self.standing.joints[arm.parts[0]][0, 0])
        spread = (wrist_x - shoulder_x) / arm.lengths.sum()
        return float(np.clip(spread, self._spread_clear_of_ribs, _WIDEST_SPREAD))

    def _half_width(self, part: int) -> float:
        return float(self.segments[part].shape.semi_axes[0, 0])

    @cached_property
    def _spread_clear_of_ribs(self) -> float:
        """The least of the trial spreads at which an upper arm is clear of the chest."""
        arm = self.arms[1]
        upper = arm.parts[0]
        turns = about(Z, _TRIAL_SPREADS) @ arm.alignments[0]
        shoulders = np.tile(self.standing.joints[upper], (len(turns), 1))
        upper_arms = self.segments[upper].placed(shoulders, turns)
        chest = self.standing.ellipsoids([self.part("chest")]).only(0, [0])
        gaps = contact(upper_arms, chest).distance  # (spreads, ellipsoids of the upper arm)
        # What is in the chest however the arm hangs, such as a round shoulder, does not count.
        is_always_inside = gaps[-1] < 0
        is_clear = ((gaps > 0) | is_always_inside).all(axis=1)
        return float(_TRIAL_SPREADS[is_clear.argmax()])

    def place_leg(self, poses: Poses, leg: Limb, facing: Floats, angles: Angles) -> Floats:
        """Adds a thigh and a shin to `poses`, and returns the shin's orientations.

        `facing` is the frame that `angles` are measured in, (3, 3) or (poses, 3, 3).
        """
        thigh, shin, _ = leg.parts
        thigh_frame, shin_frame = leg.frames(angles)
        poses.place(thigh, facing @ times_one(thigh_frame, leg.alignments[0]))
        poses.place(shin, facing @ times_one(shin_frame, leg.alignments[1]))
        return poses.turns[shin]

    def place_arm(
        self, poses: Poses, arm: Limb, angles: Angles, twist: Floats, curl: Floats
    ) -> None:
        """Adds an upper arm, a forearm and a hand to `poses`, in which the trunk is placed.

        Args:
            angles: The arm's poses, on the axes of the shoulders.
            twist: The hand's turn about the forearm, (poses,). At 0 the thumb lies toward the
                inside of the elbow, and at a quarter turn the palm does.
            curl: The wrist's flexion toward the palm, (poses,).
        """
        upper_arm, forearm, hand = arm.parts
        shoulders = poses.turns[self.part("shldrs")]
        upper, lower = (shoulders @ frame for frame in arm.frames(angles))
        twist = arm.side * twist
        declared = self._declared_twist(arm)
        pronation = about(Y, _forearm_share(twist + declared))
        wrist = about(Y, twist) @ about(Z, -arm.side * curl) @ about(Y, declared)
        poses.place(upper_arm, upper @ arm.alignments[0])
        poses.place(forearm, lower @ pronation @ arm.alignments[1])
        poses.place(hand, lower @ wrist)

    def place_links(
        self, poses: Poses, arm: Limb, upper: Floats, bend: Floats, hand: Floats
    ) -> None:
        """Adds an arm to `poses` as `place_arm` does, but from frames. The poses are in time order.

        Args:
            upper: The upper link's frames in the scene, (poses, 3, 3), as `Limb.frames` has them.
            bend: The elbow's flexion, (poses,).
            hand: The hand's orientations against the lower link's frame, (poses, 3, 3).
        """
        lower = upper @ about(X, -bend)
        declared = self._declared_twist(arm)
        twist = _unwrapped_twist(hand)
        # Twists that are written for the arm, the hand and the palm may add up to too much.
        total = twist + declared
        excess = total - total.clip(-_MOST_TWIST, _MOST_TWIST)
        if excess.any():
            twist = twist - excess
            hand = hand @ about(Y, -excess)
        forearm = lower @ about(Y, _forearm_share(twist + declared))
        poses.place(arm.parts[0], times_one(upper, arm.alignments[0]))
        poses.place(arm.parts[1], times_one(forearm, arm.alignments[1]))
        poses.place(arm.parts[2], times_one(lower @ hand, about(Y, declared)))

    def hand_frames(self, poses: Poses, arm: Limb) -> Floats:
        """Returns a hand's frames in the scene, as `place_links` counts them from its forearm's."""
        return times_one(poses.turns[arm.parts[2]], about(Y, -self._declared_twist(arm)))

    def _declared_twist(self, arm: Limb) -> float:
        """Returns the twist that turns the hand, as its script declared it, to face the thigh."""
        centres, _, semi_axes = self.segments[arm.parts[2]].shape
        half_width, _, half_depth = semi_axes[0]
        if half_width <= half_depth:  # Its flat side faces the thigh already.
            return 0.0
        thumb_offset = arm.side * (centres[1:, 0] - centres[0, 0]).sum()
        is_thumb_inward = thumb_offset < -_THUMB_OFFSET * half_width
        quarter_turn = arm.side * np.pi / 2
        return quarter_turn if is_thumb_inward else -quarter_turn


def _forearm_share(twist: Floats) -> Floats:
    """Returns the part of a hand's twist that the forearm takes."""
    share: Floats = np.sign(twist) * np.interp(np.abs(twist), _HAND_TWISTS, _FOREARM_TWISTS)
    return share


def _unwrapped_twist(turns: Floats) -> Floats:
    """Returns the twist about y, continuous in time and with its median within half a turn of 0."""
    twist: Floats = np.unwrap(np.radians(joint_angles(turns)[:, 1]))
    whole_turns = np.round(np.median(twist) / (2 * np.pi))
    twist -= 2 * np.pi * whole_turns
    return twist


def _toes(rest: Rest, foot: int) -> list[int]:
    """Finds the parts that are hinged to the front of a foot, and reach past its end."""
    shape = rest.ellipsoids()
    # All of these are measured along z, which is forward.
    joints = rest.heads()[:, 2]
    centres = shape.centres[:, 2]
    ends = centres + shape.half_extents()[:, 2]
    return [
        part
        for part in rest.tree.children()[foot]
        if centres[foot] < joints[part] < centres[part] - 1e-6 and ends[part] > ends[foot]
    ]
