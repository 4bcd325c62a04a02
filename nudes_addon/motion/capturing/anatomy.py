"""How each part of a take's body is turned, whatever axes its bones have.

A recording says only how far each bone has turned from the zero pose. A part's *frame* is its
right, up and forward, as they are in someone who stands with the arms hanging and the thumbs to the
front. That frame is fixed in the bone, so it is found once, and the bone's turns then carry it.

Joints give much of it: the line of a limb, and the hinge of an elbow that bends. The rest, such as
which way the head looks, comes from a *neutral* pose. That is the zero pose if it is a standing
body. Otherwise it is the mean of the movement, in which the straightest moments count the most.
"""

from functools import cached_property
from itertools import pairwise, product

import numpy as np

from ...body.humanoid import ARMS, LEGS
from ...geometry.arrays import Floats, apply, cross, dot, length, times_one, transposed, unit
from ...geometry.rotations import X, Y, Z, about, angle_between, shortest_turn
from ..limbs import ARM, LEG
from .take import Take, across, frame_of, middle, standing_frame

_AXES = [*np.eye(3), *-np.eye(3)]
_QUARTER_TURNS = np.array([frame_of(a, b) for a, b in product(_AXES, _AXES) if not a @ b])
_ON_AN_AXIS = np.cos(np.radians(5))
_IN_LINE = np.cos(np.radians(50))  # a landmark that is further out is not what it was taken for
_HELD_TURN = np.radians(65)  # no head or wrist is turned further than this on average
_CLEARLY_BENT = np.sin(np.radians(25))
_OFF_THE_MIDDLE = np.sin(np.radians(15))  # a thumb that starts nearer to it shows no side
_NEARLY_STRAIGHT = 0.25  # the sine of a bend that is too slight to show its own plane
_STRAIGHTNESS = 0.05  # lengths of the leg: a body that is this much shorter counts 1/e as much
_FLAT = 0.02  # lengths of the leg that a flat foot's ankle may be above its lowest
_UPRIGHT_SHIN = np.cos(np.radians(35))
# How far the line from the ankle to the toes slopes down from the sole.
_LEAST_SLOPE, _USUAL_SLOPE, _MOST_SLOPE = np.radians([-5, 22, 50])


class Anatomy:
    """Of a take that is the right way up. Its methods give frames by sample, in the scene."""

    def __init__(self, take: Take) -> None:
        self.take = take
        self.standing = standing_frame(take.resting)
        self.neutral = take if self.standing is None else take.zero_pose()
        joints = self.neutral.joints
        heights = length(joints["head"] - middle(joints, "foot")) / take.leg_length
        self.weights = np.exp((heights - heights.max()) / _STRAIGHTNESS)

    def trunk(self, role: str) -> Floats:
        """For the pelvis, the chest, the shoulders or the head."""
        role = role if role in self.take.turns else "chest"
        return times_one(self.take.turns[role], self._trunk_frames[role])

    def arm(self, side: str) -> tuple[Floats, Floats]:
        """The upper arm's frames, and the radians by which the elbow is bent."""
        return self._limb(ARMS[side], ARM.front, self._carrier("shldrs"))

    def leg(self, side: str) -> tuple[Floats, Floats]:
        """The thigh's frames, and the radians by which the knee is bent."""
        return self._limb(LEGS[side], LEG.front, self._carrier("pelvis"))

    def hand(self, side: str) -> Floats:
        _, forearm, hand = ARMS[side]
        if self.standing is None:
            upper, bend = self.arm(side)
            usual = self._squared(self._fixed_in(forearm, upper @ about(X, -bend)))
            frame = self._squared(self._fixed_in(hand, upper @ about(X, -bend)), usual)
        else:
            frame = _swung(self.standing, self._line(self.neutral, forearm, hand)[0])
        frames = times_one(self.take.turns[hand], frame @ about(Y, self._thumb_twist(side, frame)))
        if self._direction_to(hand, f"{side}knuckle", -frame[:, 1]) is None:
            return frames
        # Some skeletons only twist the hand's own bone, and bend the wrist with the next.
        return frame_of(-self._line(self.take, hand, f"{side}knuckle"), frames[..., 0])

    def foot(self, side: str) -> Floats:
        foot = LEGS[side][2]
        frame = self._foot_at_zero(side)
        return times_one(self.take.turns[foot], self._foot_seen(side) if frame is None else frame)

    @staticmethod
    def _line(take: Take, start: str, end: str) -> Floats:
        return unit(take.joints[end] - take.joints[start])

    def _mean_in(self, role: str, directions: Floats) -> Floats:
        """Directions in the neutral pose, as one that is fixed in a bone."""
        return unit(self.weights @ apply(transposed(self.neutral.turns[role]), directions))

    def _fixed_in(self, role: str, frames: Floats) -> Floats:
        return frame_of(self._mean_in(role, frames[..., 1]), self._mean_in(role, frames[..., 0]))

    def _direction_to(self, role: str, landmark: str, expected: Floats) -> Floats | None:
        """As it is fixed in the bone, if the take has the landmark about where it is expected."""
        if landmark not in self.take.joints:
            return None
        direction = self._mean_in(role, self._line(self.neutral, role, landmark))
        return direction if direction @ expected > _IN_LINE else None

    @cached_property
    def _is_axial(self) -> bool:
        """Whether the limbs lie along their bones' own axes, so that every frame should."""
        links = (link for limb in (*ARMS.values(), *LEGS.values()) for link in pairwise(limb))
        lines = (self._mean_in(a, self._line(self.neutral, a, b)) for a, b in links)
        return all(np.abs(line).max() > _ON_AN_AXIS for line in lines)

    def _squared(self, frame: Floats, usual: Floats | None = None) -> Floats:
        """A mean pose is never quite neutral, but bones with square axes show what would be.

        A bone most often has the `usual` axes, which are its parent's.
        """
        if not self._is_axial:
            return frame
        if usual is not None and angle_between(frame, usual) < _HELD_TURN:
            return usual
        nearest: Floats = _QUARTER_TURNS[angle_between(_QUARTER_TURNS, frame).argmin()]
        return nearest

    @cached_property
    def _trunk_frames(self) -> dict[str, Floats]:
        roles = [role for role in ("pelvis", "chest", "shldrs", "head") if role in self.take.turns]
        if self.standing is not None:
            return dict.fromkeys(roles, self.standing)
        joints = self.take.joints
        spine = middle(joints, "uarm") - middle(joints, "thigh")
        frames: dict[str, Floats] = {}
        below = None
        for role in roles:
            right = across(joints, "thigh" if role == "pelvis" else "uarm")
            frame = self._fixed_in(role, frame_of(spine, right))
            if (
                role == "head"
                and (up := self._direction_to(role, "crown", frame[:, 1])) is not None
            ):
                frame = frame_of(up, frame[:, 0])
            below = frames[role] = self._squared(frame, below)
        return frames

    def _carrier(self, role: str) -> Floats:
        """The frames of a part of the trunk, in the neutral pose."""
        return self.trunk(role) if self.standing is None else self.standing[None]

    def _limb(self, roles: tuple[str, ...], front: int, carrier: Floats) -> tuple[Floats, Floats]:
        """`front` is 1 if the hinge points forward, as a knee does, and otherwise -1."""
        upper, lower = (self._line(self.take, *link) for link in pairwise(roles))
        turns = self.take.turns[roles[0]]
        normal = front * cross(upper, lower)
        sine = length(normal)
        if (is_bent := sine > _CLEARLY_BENT).any():
            axis = unit(apply(transposed(turns[is_bent]), normal[is_bent]).sum(axis=0))
        else:
            untwisted = _swung(carrier, self._line(self.neutral, *roles[:2]))
            frame = self._fixed_in(roles[0], untwisted)
            axis = (self._squared(frame) if self.standing is None else frame)[:, 0]
        # A limb that is all but straight has no plane of its own, and takes its bone's.
        own = turns @ axis
        is_locked_back = (dot(normal, own) < 0) & (sine < _NEARLY_STRAIGHT)
        hinge = np.where(is_locked_back[:, None], -normal, normal)
        hinge += (_NEARLY_STRAIGHT - sine).clip(0)[:, None] * own
        frames = frame_of(-upper, hinge)
        return frames, np.arctan2(dot(normal, frames[..., 0]), dot(upper, lower))

    def _thumb_twist(self, side: str, frame: Floats) -> float:
        """Radians about a hand's length that bring the front of its frame round to the thumb."""
        hand, joints = ARMS[side][2], self.take.joints
        has_knuckles = f"{side}index" in joints and f"{side}little" in joints
        start, end = (f"{side}little", f"{side}index") if has_knuckles else (hand, f"{side}thumb")
        if end not in joints:
            return 0.0
        right, _, forward = self._mean_in(hand, self._line(self.neutral, start, end)) @ frame
        if np.hypot(right, forward) < _OFF_THE_MIDDLE:
            return 0.0
        twist = float(np.arctan2(right, forward))
        if has_knuckles or (self.standing is None and not self._is_axial):
            return twist
        # A thumb lies well toward the palm, so it can only choose among quarter turns.
        return 0.0 if abs(twist) < _HELD_TURN else round(twist / (np.pi / 2)) * np.pi / 2

    def _foot_at_zero(self, side: str) -> Floats | None:
        """The foot's frame in the zero pose, if it stands on its sole there."""
        hip, _, foot = LEGS[side]
        if self.standing is None:
            return None
        ball = f"{side}ball"
        if ball in self.take.joints:
            _, up, forward = self._line(self.neutral, foot, ball)[0] @ self.standing
            if forward < 0 or -up > np.sin(_MOST_SLOPE):
                return None
        # Where the legs are apart, the feet may be flat or be tipped out with them, as CMU's are.
        leg = self._line(self.neutral, foot, hip)[0] @ self.standing
        choices = self.standing, self.standing @ about(Z, -np.arctan2(leg[0], leg[1]))
        ups = self.take.turns[foot][:, 1]
        return min(choices, key=lambda frame: float(np.median(np.abs(ups @ frame[:, 0]))))

    def _foot_seen(self, side: str) -> Floats:
        """The foot's frame, from the moments in which it stands on the floor."""
        _, shin, foot = LEGS[side]
        thigh, bend = self.leg(side)
        unturn = transposed(self.take.turns[foot])
        shins = (unturn @ thigh @ about(X, bend)).mean(axis=0)
        frame = frame_of(shins[:, 1], shins[:, 0])
        heights = self.take.joints[foot][:, 1] / self.take.leg_length
        is_flat = heights < np.percentile(heights, 10) + _FLAT
        is_flat &= self._line(self.take, foot, shin)[:, 1] > _UPRIGHT_SHIN
        up = unit(unturn[is_flat, :, 1].sum(axis=0))
        if f"{side}ball" not in self.take.joints:
            return frame_of(up, frame[:, 0]) if is_flat.any() else frame
        toes = unit(apply(unturn, self._line(self.take, foot, f"{side}ball")).sum(axis=0))
        if is_flat.any() and _LEAST_SLOPE < np.arcsin(np.clip(-toes @ up, -1, 1)) < _MOST_SLOPE:
            return frame_of(up, cross(up, toes))
        along_toes = frame_of(cross(toes, frame[:, 0]), cross(cross(toes, frame[:, 0]), toes))
        return along_toes @ about(X, -_USUAL_SLOPE)


def _swung(frames: Floats, directions: Floats) -> Floats:
    """The frames of a limb that is raised from hanging to those directions, with no twist."""
    return frames @ shortest_turn(-Y, apply(transposed(frames), directions))
