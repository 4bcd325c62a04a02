"""How each part of a take's body is turned, whatever axes its bones have.

A recording says only how far each bone has turned from the zero pose. A part's *frame* is its
right, up and forward, as they are in someone who stands with the arms hanging and the thumbs to the
front. That frame is fixed in the bone, so it is found once, and the bone's turns then carry it.

Joints give much of it: the line of a limb, the hinge of an elbow that bends, the eyes and the
knuckles. A bone may also share its axes with its parent, or mirror those of the other side. The
rest comes from a *neutral* pose. That is the zero pose if it is a standing body. Otherwise it is
the mean of the movement, in which the straightest moments count the most.
"""

from functools import cached_property
from itertools import pairwise, product

import numpy as np

from ...body.humanoid import ARMS, LEGS
from ...geometry.arrays import Floats, apply, cross, dot, length, times_one, transposed, unit
from ...geometry.rotations import X, Y, Z, about, angle_between, shortest_turn
from ...motion.poses.two_bone_ik import ARM, LEG
from .take import Take, across, frame_of, middle, standing_frame

_AXES = [*np.eye(3), *-np.eye(3)]
_QUARTER_TURNS = np.array([frame_of(a, b) for a, b in product(_AXES, _AXES) if not a @ b])
_ON_AN_AXIS = np.cos(np.radians(5))
_IN_LINE = np.cos(np.radians(50))  # a landmark that is further out is not what it was taken for
_HELD_TURN = np.radians(65)  # no head or wrist is turned further than this on average
_MOST_HEAD_TURN, _MOST_WRIST_TURN = np.radians([100, 125])  # that last for more than a moment
_MOST_LIMB_TURN = np.radians(80)  # at which a straight limb is held throughout
_SAME_AXES = np.radians(20)  # a knee twists by less
# A rig mirrors a bone by reversing one of its axes, or all three.
_MIRRORS = np.array([*(1 - 2 * np.eye(3)), -np.ones(3)])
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
        return times_one(self.take.turns[role], self._trunk_frame(role))

    def _trunk_frame(self, role: str) -> Floats:
        if self.standing is not None:
            return self.standing
        return self._head_frame if role == "head" else self._trunk_frames[role]

    def arm(self, side: str) -> tuple[Floats, Floats]:
        """The upper arm's frames, and the radians by which the elbow is bent."""
        return self._limb(ARMS[side], ARM.front, self._carrier("shldrs"))

    def leg(self, side: str) -> tuple[Floats, Floats]:
        """The thigh's frames, and the radians by which the knee is bent."""
        return self._limb(LEGS[side], LEG.front, self._carrier("pelvis"))

    def hand(self, side: str) -> Floats:
        _, forearm, hand = ARMS[side]
        if self.standing is None:
            frame = self._hand_seen(side)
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

    def _hand_seen(self, side: str) -> Floats:
        """The hand's frame but for its thumb, in a take with no standing zero pose."""
        _, forearm, hand = ARMS[side]
        mean = self._fixed_in(hand, self._forearm(side))
        usual = self._squared(self._fixed_in(forearm, self._forearm(side)))
        frame = self._shared_by_hands[side] if self._shared_by_hands else self._squared(mean, usual)
        along = self._direction_to(hand, f"{side}knuckle", -mean[:, 1])
        if along is None or along @ -frame[:, 1] > np.cos(_SAME_AXES):
            return frame
        # The bone does not lie along the hand, unless the knuckle is carried by another that bends.
        lines = self._line(self.take, hand, f"{side}knuckle")
        is_fixed = dot(self.take.turns[hand] @ along, lines).min() > _ON_AN_AXIS
        return shortest_turn(-mean[:, 1], along) @ mean if is_fixed else frame

    def _forearm(self, side: str) -> Floats:
        """Its frames, if it did not twist."""
        upper, bend = self.arm(side)
        return upper @ about(X, -bend)

    def _passed_down(self, roles: tuple[str, ...], upper: Floats) -> Floats:
        """The frame of a limb's lower bone, if the zero pose does not twist it on the upper."""
        lines = unit(np.diff([self.take.resting[role] for role in roles], axis=0))
        return shortest_turn(lines[0], lines[1]) @ self._fixed_in(roles[0], upper)

    @cached_property
    def _shares_axes(self) -> bool:
        """Whether the zero pose leaves joints untwisted. Knees show it, as they cannot twist."""
        for side, roles in LEGS.items():
            thigh, bend = self.leg(side)
            seen = self._fixed_in(roles[1], thigh @ about(X, bend))
            if angle_between(seen, self._passed_down(roles, thigh)) > _SAME_AXES:
                return False
        return True

    def _is_possible(self, role: str, frame: Floats, carriers: Floats, most: float) -> bool:
        """Whether a body could make the turns against its `carriers` that this frame implies."""
        turns = angle_between(times_one(self.take.turns[role], frame), carriers)
        is_in_line = self._mean_in(role, carriers[..., 1]) @ frame[:, 1] > np.cos(_HELD_TURN)
        return bool(is_in_line and np.percentile(turns, 95) < most)

    @cached_property
    def _shared_by_hands(self) -> dict[str, Floats]:
        """By side, if they have their arms' axes. A rig gives both hands those, or neither."""
        frames = {
            side: self._squared(self._passed_down(roles, self.arm(side)[0]))
            for side, roles in ARMS.items()
        }
        is_shared = self._shares_axes and all(
            self._is_possible(ARMS[side][2], frame, self._forearm(side), _MOST_WRIST_TURN)
            for side, frame in frames.items()
        )
        return frames if is_shared else {}

    @cached_property
    def _trunk_frames(self) -> dict[str, Floats]:
        """From the pelvis up to the shoulders, for a take with no standing zero pose."""
        roles = [role for role in ("pelvis", "chest", "shldrs") if role in self.take.turns]
        joints = self.take.joints
        spine = middle(joints, "uarm") - middle(joints, "thigh")
        frames: dict[str, Floats] = {}
        below = None
        for role in roles:
            right = across(joints, "thigh" if role == "pelvis" else "uarm")
            frame = self._fixed_in(role, frame_of(spine, right))
            below = frames[role] = self._squared(frame, below)
        return frames

    @cached_property
    def _head_frame(self) -> Floats:
        """For a take with no standing zero pose."""
        shoulders = self.trunk("shldrs")
        frame, below = self._fixed_in("head", shoulders), list(self._trunk_frames.values())[-1]
        if (crown := self._direction_to("head", "crown", frame[:, 1])) is not None:
            frame = frame_of(crown, frame[:, 0])
        if (right := self._across_face(frame)) is not None:
            seen = frame_of(cross(cross(right, frame[:, 1]), right), right)
            squared = self._squared(seen)
            return squared if angle_between(seen, squared) < _SAME_AXES else seen
        is_alike = crown is None or crown @ below[:, 1] > np.cos(_SAME_AXES)
        is_shared = is_alike and self._shares_axes
        if is_shared and self._is_possible("head", below, shoulders, _MOST_HEAD_TURN):
            return below
        return self._squared(frame, below)

    def _across_face(self, frame: Floats) -> Floats | None:
        """The head's right, if its eyes or its jaw show it. Its `frame` is about right."""
        if "eye" in self.take.joints:
            line = self._mean_in("head", self._line(self.take, "eye", "other eye"))
        elif "jaw" in self.take.joints:
            line = cross(frame[:, 1], self._mean_in("head", self._line(self.take, "head", "jaw")))
        else:
            return None
        return unit(line) * np.sign(line @ frame[:, 0]) if length(line) > _OFF_THE_MIDDLE else None

    def _carrier(self, role: str) -> Floats:
        """The frames of a part of the trunk, in the neutral pose."""
        return self.trunk(role) if self.standing is None else self.standing[None]

    def _limb(self, roles: tuple[str, ...], front: int, carrier: Floats) -> tuple[Floats, Floats]:
        """`front` is 1 if the hinge points forward, as a knee does, and otherwise -1."""
        upper, lower = (self._line(self.take, *link) for link in pairwise(roles))
        turns = self.take.turns[roles[0]]
        normal = front * cross(upper, lower)
        sine = length(normal)
        if (axis := self._hinge_seen(roles, front)) is None:
            untwisted = _swung(carrier, self._line(self.neutral, *roles[:2]))
            frame = self._fixed_in(roles[0], untwisted)
            axis = frame[:, 0] if self.standing is not None else self._hinge_of(roles, front, frame)
        # A limb that is all but straight has no plane of its own, and takes its bone's.
        own = turns @ axis
        is_locked_back = (dot(normal, own) < 0) & (sine < _NEARLY_STRAIGHT)
        hinge = np.where(is_locked_back[:, None], -normal, normal)
        hinge += (_NEARLY_STRAIGHT - sine).clip(0)[:, None] * own
        frames = frame_of(-upper, hinge)
        return frames, np.arctan2(dot(normal, frames[..., 0]), dot(upper, lower))

    def _hinge_seen(self, roles: tuple[str, ...], front: int) -> Floats | None:
        """As it is fixed in the upper bone, if the limb ever bends."""
        normal = front * cross(*(self._line(self.take, *link) for link in pairwise(roles)))
        is_bent = length(normal) > _CLEARLY_BENT
        unturn = transposed(self.take.turns[roles[0]][is_bent])
        return unit(apply(unturn, normal[is_bent]).sum(axis=0)) if is_bent.any() else None

    def _hinge_of(self, roles: tuple[str, ...], front: int, mean: Floats) -> Floats:
        """Of a limb that never bends: its twin's in a mirror, or else its `mean` frame's."""
        twin = tuple("lr"[role[0] == "l"] + role[1:] for role in roles)
        links = (np.diff([self.take.resting[r] for r in each], axis=0) for each in (roles, twin))
        own, other = map(unit, links)
        mirrors = [signs for signs in _MIRRORS if dot(own, signs * other).min() > _ON_AN_AXIS]
        if mirrors and (seen := self._hinge_seen(twin, front)) is not None:
            images = -np.array(mirrors) * seen
            axis: Floats = images[(images @ mean[:, 0]).argmax()]
            if axis @ mean[:, 0] > np.cos(_MOST_LIMB_TURN):
                return axis
        return self._squared(mean)[:, 0]

    def _thumb_twist(self, side: str, frame: Floats) -> float:
        """Radians about a hand's length that bring the front of its frame round to the thumb."""
        hand, joints = ARMS[side][2], self.take.joints
        has_knuckles = f"{side}index" in joints and f"{side}little" in joints
        is_guessed = self.standing is None and not (self._is_axial or self._shared_by_hands)
        # A thumb's tip wanders, so it is better only than a guess.
        ends = [f"{side}thumb", f"{side}thumb tip"][: 1 + is_guessed]
        thumbs = [(hand, end) for end in ends if end in joints]
        for link in [(f"{side}little", f"{side}index")] if has_knuckles else thumbs:
            right, _, forward = self._mean_in(hand, self._line(self.neutral, *link)) @ frame
            if np.hypot(right, forward) > _OFF_THE_MIDDLE:
                break
        else:
            return 0.0
        twist = float(np.arctan2(right, forward))
        if has_knuckles or is_guessed:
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
