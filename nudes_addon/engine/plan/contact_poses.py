"""The pose that each kind of contact calls for, before it is blended in over the gestures."""

import numpy as np

from ...choreography.contacts import NEAR, RELATION, Contact, Site
from ...choreography.parts import HAND_PARTS, Part
from ...geometry.arrays import Floats, apply, cross, dot, length, transposed, unit
from ...geometry.contact import distances
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import about, blended, shortest_turn
from ...motion.easing import ease
from ...motion.filters import smoothed
from ...motion.poses.dancer import Dancer
from ...motion.poses.two_bone_ik import Limb
from .bodies import Body, SurfacePoint, segment_of
from .hands import Hand, meeting_point

# Parts that are to be near each other stay this far apart, in lengths of the leg.
_NEAR_GAP = 0.07
# Parts meet and leave face on, by way of a gap of up to this many lengths of the leg.
_APPROACH_GAP = 0.16
# That gap opens this many times as fast as the contact's blend weight falls.
_APPROACH_GAIN = 2.2

# A hand that grasps bends its wrist round what it holds by this many radians.
_GRIP_FLEXION = 0.25
# Two hands that grasp overshoot by this share of the way from the wrist to the hand's middle.
_GRASP_DEPTH = 0.25
# The side from which a hand comes is biased by these multiples of its reach.
_OWN_FRONT_BIAS = 0.3  # It comes to its own body from the front.
_OWN_SIDE_BIAS = 5  # On a waist, each hand takes its own side.
_LIFT_ITERATIONS = 2  # A hand that sinks into a site is lifted out this many times.
_LIFT_TIME = 0.1  # Seconds over which that is smoothed.

# A hand that cannot reach its place slides back toward its shoulder in this many steps.
_SLIDE_ITERATIONS = 6
_SLIDE_GAIN = 3.5  # Each adds this much to the normal for each reach by which it falls short,
_MAX_SLIDE_STEP = 0.4  # but no more than this.
_USABLE_REACH = 0.98  # It slides until it needs only this share of its reach.
_WRAPPING_COST = 0.07  # A wrist that wraps round the far side uses up this share of it.

# A foot's tip is brought to its site in so many steps, each for this share of the miss.
_FOOT_IK_ITERATIONS = 3
_FOOT_IK_GAIN = 0.85

# The head turns by up to this angle to look at something, and the neck by this share of that.
_MAX_LOOK_ANGLE = np.radians(70)
_NECK_LOOK_SHARE = 0.45
# It gives up on what is behind it: it turns by no more than this times the angle from dead behind.
_LOOK_GIVING_UP = 1.5


class ContactPose:
    """Poses two bodies for one contact, in the N samples in which that contact acts.

    Attributes:
        gap: (N,) how far apart the two parts are to be, in millimetres.
    """

    def __init__(
        self,
        contact: Contact,
        body: Body,
        other_body: Body,
        times: Floats,
        weights: Floats,
    ) -> None:
        """The two bodies are one object if there is no partner. `weights` is the (N,) blend."""
        self.contact = contact
        self.times = times
        self.body = body
        self.other_body = other_body
        self._is_own_body = body is other_body
        held_gap = _NEAR_GAP if contact.kind == NEAR else 0.0
        approach_gap = _APPROACH_GAP * ease(_APPROACH_GAIN * (1 - weights))
        self.gap = (held_gap + approach_gap) * body.dancer.leg_length

    def apply(self, fronts: Floats) -> None:
        """Pose the bodies in place. `fronts` is (N, 3, 3): the first body's upright frame.

        A contact that is of none of these kinds is left wholly to the solver.
        """
        contact = self.contact
        if contact.kind == RELATION:
            self._address()
        elif contact.part.name in HAND_PARTS and contact.is_mutual:
            self._join_hands()
        elif contact.part.name in HAND_PARTS:
            self._lay_hand()
        elif contact.part.name in ("foot", "toes") and contact.site:
            self._point_foot_at(contact.site, fronts)
        elif contact.part.limb.name == "leg" and contact.is_mutual and self._is_own_body:
            self._close_legs()

    def touching_parts(self, row: int) -> tuple[int, int]:
        """Return the two ellipsoids that are to touch, each numbered as in its own figure.

        At a site there may be several to choose from, and those nearest in this sample are taken.
        """
        contact = self.contact
        dancer = self.body.dancer
        segment = segment_of(dancer, contact.part)
        if not contact.site:
            return segment, segment_of(self.other_body.dancer, contact.other, contact.surface)

        # A foot may touch with its toes.
        segments = next((foot.parts for foot in dancer.feet if foot.part == segment), [segment])
        parts, shapes = _all_ellipsoids(self.body, segments, row)
        other_segments = self._segments_about(contact.site)
        other_parts, other_shapes = _all_ellipsoids(self.other_body, other_segments, row)
        own, other = np.divmod(np.arange(len(parts) * len(other_parts)), len(other_parts))
        gaps = distances(shapes.only(own), other_shapes.only(other), np.inf, np.inf)[0]
        nearest = gaps.argmin()
        return parts[own[nearest]], other_parts[other[nearest]]

    def _segments_about(self, site: Site) -> list[int]:
        """Return the segments on which a site may be touched. The trunk is all one surface."""
        spine = self.other_body.dancer.rest.spine()
        return spine if site.segment in spine else [site.segment]

    def _hand(self, body: Body, part: Part) -> Hand:
        grip_flexion = _GRIP_FLEXION if self.contact.is_surrounding else 0.0
        is_on_top = not self._is_own_body and self.contact.other.name in ("arm", "upper-arm")
        return Hand(body, body.dancer.arms[part.number], grip_flexion, is_on_top)

    def _join_hands(self) -> None:
        """Bring two hands palm to palm, each coming half way."""
        hand = self._hand(self.body, self.contact.part)
        other_hand = self._hand(self.other_body, self.contact.other)
        point, normal = meeting_point(hand, other_hand)
        # Hands that grasp meet at the palms, so that the fingers can close round each other.
        past = _GRASP_DEPTH * (self.contact.is_surrounding and not self._is_own_body)
        for each, facing in ((other_hand, normal), (hand, -normal)):
            way = point - each.shoulder
            across = way - dot(way, normal)[:, None] * normal
            deeper = point + past * each.wrist_to_palm * unit(across)
            each.lay(SurfacePoint(deeper, facing), self.gap / 2)

    def _lay_hand(self) -> None:
        """Lay a hand on a part that does not come to meet it."""
        hand = self._hand(self.body, self.contact.part)
        if self.contact.site:
            self._lay_hand_at(self.contact.site, hand)
            return
        shoulders = self.body.shoulders
        near = (hand.centre + hand.shoulder) / 2
        if self._is_own_body:
            near = near + shoulders[:, :, 2] * (_OWN_FRONT_BIAS * hand.reach)
        if self.contact.other.name == "waist":
            near = near + _OWN_SIDE_BIAS * hand.reach * hand.arm.side * shoulders[:, :, 0]
        surface = self.other_body.contact_point(self.contact, near)
        hand.lay(self._slid_within_reach(hand, surface), self.gap)

    def _lay_hand_at(self, site: Site, hand: Hand) -> None:
        """Lay a hand on an exact site, with its elbow pointing as its gesture has it."""
        surface = self.other_body.site_point(site)
        hand.lay(surface, self.gap, keeps_elbow=True)

        # A wrist cannot always lay its hand flat, and a bent trunk leans over its own waist. The
        # hand then sinks in, and is lifted out. To go along the site's own normal would slide it
        # far up a neighbouring part, so it goes along the normals of the parts that it is in.
        segments = self._segments_about(site)
        for _ in range(_LIFT_ITERATIONS):
            # Deep in a part, the nearest way out can change all at once.
            lifted = surface.point + smoothed(self.times, self._way_out(hand, segments), _LIFT_TIME)
            surface = SurfacePoint(lifted, surface.normal)
            hand.lay(surface, self.gap, keeps_elbow=True)

    def _way_out(self, hand: Hand, segments: list[int]) -> Floats:
        """Return the (N, 3) shifts that take a hand `gap` clear of these segments."""
        hands = self.body.ellipsoids([hand.arm.parts[2]] * len(segments))
        others = self.other_body.ellipsoids(segments)
        gaps, normals = distances(others.flat(), hands.flat(), np.inf, np.inf)
        depths = (self.gap[:, None] - gaps.reshape(len(self.gap), -1)).clip(0)
        pushes = depths[..., None] * normals.reshape(*depths.shape, 3)
        shifts: Floats = depths.max(axis=1, keepdims=True) * unit(pushes.sum(axis=1))
        return shifts

    def _slid_within_reach(self, hand: Hand, surface: SurfacePoint) -> SurfacePoint:
        """Return the point, slid back round its part wherever the hand cannot get so far."""
        ellipsoid = self.other_body.ellipsoid(self.contact.other, self.contact.surface)
        toward_shoulder = unit(hand.shoulder - ellipsoid.centres)
        toward_shoulder[:, 1] = 0
        reach = hand.reach
        for _ in range(_SLIDE_ITERATIONS):
            on_far_side = (-dot(surface.normal, toward_shoulder)).clip(0)
            needed = length(surface.point - hand.shoulder) + _WRAPPING_COST * reach * on_far_side
            lacking = (needed - _USABLE_REACH * reach).clip(0)
            step = np.minimum(_SLIDE_GAIN * lacking / reach, _MAX_SLIDE_STEP)
            normal = unit(surface.normal + step[:, None] * toward_shoulder)
            surface = SurfacePoint(ellipsoid.farthest(normal), normal)
        return surface

    def _point_foot_at(self, site: Site, fronts: Floats) -> None:
        """Put a foot's tip beside a site, which lies inside the other leg, as in a retiré.

        The knee goes on pointing as its gesture has it, and the ankle keeps its angle.
        """
        dancer, poses = self.body
        index = self.contact.part.number
        leg = dancer.legs[index]
        foot = dancer.feet[index]
        thigh, shin, ankle = leg.parts
        calf_radius = _calf_radius(dancer, dancer.legs[1 - index])
        target = self.other_body.site_point(site).point + calf_radius * (fronts @ site.normal)

        to_front = transposed(fronts)
        hip = poses.joints[thigh]
        hinge_axis = poses.turns[thigh] @ leg.alignments[0, 0]
        pole = apply(to_front, cross(poses.joints[ankle] - hip, hinge_axis))
        foot_on_shin = transposed(poses.turns[shin]) @ poses.turns[foot.part] @ foot.declared.T

        hip_to_tip = target - hip
        for _ in range(_FOOT_IK_ITERATIONS):
            angles = leg.pointing(apply(to_front, hip_to_tip), pole, -foot.pointed[1])
            sole = dancer.place_leg(poses, leg, fronts, angles) @ foot_on_shin
            foot.place(poses, sole, sole)
            hip_to_tip = hip_to_tip + _FOOT_IK_GAIN * (target - foot.tip(poses))

    def _close_legs(self) -> None:
        """Swing both legs in from their hips until they meet, as for a click of the heels."""
        dancer, poses = self.body
        left_ankle, right_ankle = (poses.joints[leg.parts[2]] for leg in dancer.legs)
        middle = (left_ankle + right_ankle) / 2
        half_width = _calf_radius(dancer, dancer.legs[0]) + self.gap / 2
        rightward = poses.turns[dancer.trunk[0]][:, :, 0]
        for leg, foot in zip(dancer.legs, dancer.feet, strict=True):
            hip = poses.joints[leg.parts[0]]
            ankle = poses.joints[leg.parts[2]]
            target = middle + leg.side * half_width[:, None] * rightward
            swing = shortest_turn(unit(ankle - hip), unit(target - hip))
            for part in (*leg.parts, *foot.toes):
                poses.place(part, swing @ poses.turns[part])

    def _address(self) -> None:
        """Point a limb at the other part. If the addressing part is no limb, look at it instead."""
        dancer, poses = self.body
        target = self.other_body.ellipsoid(self.contact.other).centres
        limb = self.body.limb(self.contact.part)
        if limb:
            base = poses.joints[limb.parts[0]]
            chord = poses.joints[limb.parts[2]] - base
            swing = shortest_turn(unit(chord), unit(target - base))
            shares = dict.fromkeys(limb.parts, 1.0)
        else:
            head = dancer.part("head")
            swing = _look_swing(poses.turns[head][:, :, 2], unit(target - poses.joints[head]))
            shares = {dancer.part("neck"): _NECK_LOOK_SHARE, head: 1.0}
        for part, share in shares.items():
            poses.place(part, blended(np.eye(3), swing, share) @ poses.turns[part])


def _look_swing(gaze: Floats, target: Floats) -> Floats:
    """Return the rotations that turn the gaze toward the target, as far as a head can turn."""
    angle = np.arccos(dot(gaze, target).clip(-1, 1))
    limit = np.minimum(_MAX_LOOK_ANGLE, _LOOK_GIVING_UP * (np.pi - angle))
    return about(unit(cross(gaze, target)), np.minimum(angle, limit))


def _calf_radius(dancer: Dancer, leg: Limb) -> float:
    return float(dancer.segments[leg.parts[1]].shape.semi_axes[0].min())


def _all_ellipsoids(body: Body, segments: list[int], row: int) -> tuple[list[int], Ellipsoids]:
    """Return the numbers of all the parts of these segments, and their ellipsoids in one sample."""
    parts = [part for segment in segments for part in body.dancer.segments[segment].parts]
    shapes = body.poses.only([row], segments).ellipsoids(segments).only(0)
    return parts, shapes
