"""A humanoid figure, measured for posing."""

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
from .segments import Poses, Segment, segments_of
from .two_bone_ik import ARM, LEG, Angles, Hinge, Limb

SIDES = {"l": -1, "r": 1}
# A hand's twist, and the forearm's part of it. The wrist takes the rest.
_TWISTS = np.radians([(0, 110, 140, 360), (0, 92, 94, 240)])
_MOST_TWIST = np.radians(138)
_SPREADS = np.linspace(0.08, 0.2, 7)  # radians, at which an arm may hang


@dataclass(frozen=True, eq=False)
class Dancer:
    """Its pairs are left, then right."""

    rest: Rest
    segments: dict[int, Segment]
    arms: list[Limb]
    legs: list[Limb]
    feet: list[Foot]

    @classmethod
    @lru_cache(maxsize=8)
    def of(cls, rest: Rest) -> "Dancer":
        """`rest` has all the roles."""
        roles = rest.roles.parts
        toes = {side: _toes(rest, roles[f"{side}foot"]) for side in SIDES}
        segments = segments_of(rest, {*roles.values(), *rest.spine(), *toes["l"], *toes["r"]})

        def limb(side: str, hinge: Hinge, names: tuple[str, ...]) -> Limb:
            upper, lower, end = (roles[name] for name in names)
            links = np.array([segments[lower].joint, segments[end].joint])
            return Limb(SIDES[side], hinge, (upper, lower, end), links)

        def foot(side: str) -> Foot:
            part = roles[f"{side}foot"]
            return Foot(segments, part, toes[side], about(X, np.pi / 2) @ rest.orientations[part])

        arms = [limb(side, ARM, ARMS[side]) for side in SIDES]
        legs = [limb(side, LEG, LEGS[side]) for side in SIDES]
        return cls(rest, segments, arms, legs, [foot(side) for side in SIDES])

    def part(self, role: str) -> int:
        return self.rest.roles.parts[role]

    @cached_property
    def trunk(self) -> list[int]:
        """From the pelvis to the head."""
        return [*self.rest.spine(), self.part("neck"), self.part("head")]

    @property
    def leg_length(self) -> float:
        return float(self.legs[0].lengths.sum())

    @cached_property
    def hip_width(self) -> float:
        left, right = (self.standing.joints[leg.parts[0]][0] for leg in self.legs)
        return float(right[0] - left[0])

    @cached_property
    def mid_foot(self) -> float:
        """How far behind its tip a flat foot bears the weight."""
        return float(self.feet[0].bearing(np.zeros(1))[0])

    @cached_property
    def standing(self) -> Poses:
        """Upright and flat-footed, with its limbs hanging, and measured from the floor."""
        poses, nothing = Poses(self.segments), np.zeros(1)
        hanging = Angles(-Y[None], nothing, nothing)
        for part in self.trunk:
            poses.place(part, np.eye(3)[None])
        for arm, leg, foot in zip(self.arms, self.legs, self.feet, strict=True):
            self.place_arm(poses, arm, hanging, nothing, nothing)
            self.place_leg(poses, leg, np.eye(3), hanging)
            foot.place(poses, *foot.standing(nothing, nothing))
        floor = poses.lowest(self.feet[0].parts + self.feet[1].parts)
        poses.joints = {part: joint - floor * Y for part, joint in poses.joints.items()}
        return poses

    def hanging_spread(self, arm: Limb) -> float:
        """The angle at which an arm clears the hip and the ribs."""
        thigh = self.segments[self.legs[0].parts[0]].shape.semi_axes[0, 0]
        pelvis = self.segments[self.trunk[0]].shape.semi_axes[0, 0]
        girth = self.segments[arm.parts[1]].shape.semi_axes[0, 0]
        room = max(self.hip_width / 2 + thigh, pelvis) + 1.9 * girth
        out = (room - abs(self.standing.joints[arm.parts[0]][0, 0])) / arm.lengths.sum()
        return float(np.clip(out, self._off_the_ribs, 0.6))

    @cached_property
    def _off_the_ribs(self) -> float:
        """The least of the spreads at which an upper arm is clear of the chest."""
        upper, standing = self.arms[1].parts[0], self.standing
        turns = about(Z, _SPREADS) @ self.arms[1].alignments[0]
        arm = self.segments[upper].placed(np.tile(standing.joints[upper], (len(turns), 1)), turns)
        gaps = contact(arm, standing.ellipsoids([self.part("chest")]).only(0, [0])).distance
        # What is in the chest however the arm hangs, such as a round shoulder, does not count.
        is_clear = ((gaps > 0) | (gaps[-1] < 0)).all(axis=1)
        return float(_SPREADS[is_clear.argmax()])

    def place_leg(self, poses: Poses, leg: Limb, facing: Floats, angles: Angles) -> Floats:
        """As far as the ankle. Gives the shin's orientation."""
        for part, frame, alignment in zip(
            leg.parts, leg.frames(angles), leg.alignments, strict=False
        ):
            poses.place(part, facing @ times_one(frame, alignment))
        return poses.turns[leg.parts[1]]

    def place_arm(
        self, poses: Poses, arm: Limb, angles: Angles, twist: Floats, curl: Floats
    ) -> None:
        """`angles` are against the shoulders.

        At no `twist` the thumb lies toward the inside of the elbow, and at a quarter turn the palm
        does. `curl` bends the hand toward its palm.
        """
        upper, lower = (poses.turns[self.part("shldrs")] @ frame for frame in arm.frames(angles))
        twist, declared = arm.side * twist, self._declared_twist(arm)
        alignments = arm.alignments
        poses.place(arm.parts[0], upper @ alignments[0])
        poses.place(arm.parts[1], lower @ about(Y, _in_forearm(twist + declared)) @ alignments[1])
        hand = about(Y, twist) @ about(Z, -arm.side * curl) @ about(Y, declared)
        poses.place(arm.parts[2], lower @ hand)

    def place_links(
        self, poses: Poses, arm: Limb, upper: Floats, bend: Floats, hand: Floats
    ) -> None:
        """By its upper link's frame in the scene, and the hand's turn against the forearm."""
        lower, declared = upper @ about(X, -bend), self._declared_twist(arm)
        twist = np.unwrap(np.radians(joint_angles(hand)[:, 1]))
        twist -= 2 * np.pi * np.round(np.median(twist) / (2 * np.pi))
        # Twists that are written for the arm, the hand and the palm may add up to too much.
        excess = twist + declared - (twist + declared).clip(-_MOST_TWIST, _MOST_TWIST)
        twist, hand = twist - excess, hand @ about(Y, -excess) if excess.any() else hand
        poses.place(arm.parts[0], times_one(upper, arm.alignments[0]))
        forearm = lower @ about(Y, _in_forearm(twist + declared))
        poses.place(arm.parts[1], times_one(forearm, arm.alignments[1]))
        poses.place(arm.parts[2], times_one(lower @ hand, about(Y, declared)))

    def _declared_twist(self, arm: Limb) -> float:
        """What turns the hand, as it was declared, to face the thigh."""
        centres, _, sizes = self.segments[arm.parts[2]].shape
        if sizes[0, 0] <= sizes[0, 2]:
            return 0.0
        thumb_is_inward = arm.side * (centres[1:, 0] - centres[0, 0]).sum() < -0.1 * sizes[0, 0]
        return arm.side * np.pi / 2 * (1 if thumb_is_inward else -1)


def _in_forearm(twist: Floats) -> Floats:
    share: Floats = np.sign(twist) * np.interp(np.abs(twist), *_TWISTS)
    return share


def _toes(rest: Rest, foot: int) -> list[int]:
    """The parts that are hinged to the front of a foot, and reach past its end."""
    shape, joints = rest.ellipsoids(), rest.heads()
    ends = (shape.centres + shape.half_extents())[:, 2]
    return [
        part
        for part in rest.tree.children()[foot]
        if shape.centres[foot, 2] < joints[part, 2] < shape.centres[part, 2] - 1e-6
        and ends[part] > ends[foot]
    ]
