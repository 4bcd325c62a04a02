"""The guide for contacts: it brings parts near each other, over whatever their gestures say."""

from dataclasses import dataclass

import numpy as np

from ...body.limits import joint_angles, turns_of
from ...choreography.contacts import NEAR, RELATION, Contact
from ...choreography.model import Choreography
from ...choreography.parts import FLOOR, HAND_PARTS, Part
from ...geometry.arrays import Floats, apply, cross, dot, length, transposed, unit
from ...geometry.contact import distances, gap_bounds
from ...geometry.rotations import about, blended, continuous, shortest_turn, to_quaternion
from ...motion.easing import ease
from ..correction.demands import Gaps
from .bodies import Body, Spot, segment_of
from .curves.timing import window
from .hands import Hand, meeting_of

_APPROACH, _PARTING = 0.55, 0.45  # seconds
_NEAR, _OPENING = 0.07, 0.16  # in lengths of the leg
_CLOSING = 0.85  # the weight from which a gap is made exact
_WRAPPING = 0.25  # radians that a grasping hand closes
_MOST_LOOKING = np.radians(70)


def in_order(dances: list[Choreography]) -> list[tuple[int, Contact]]:
    """With each one's dancer. An arm is placed before a hand is laid on it."""
    every = [(n, c) for n, each in enumerate(dances) for c in each.contacts if c.other != FLOOR]
    arms = ("arm", "upper-arm", "forearm")
    return sorted(every, key=lambda pair: (pair[1].other.name in arms, pair[1].span.start))


def weight_of(contact: Contact, times: Floats) -> tuple[slice, Floats]:
    """The samples that it acts in, and how fully."""
    span, within, before, after = contact.span, contact.within, _APPROACH, _PARTING
    if within:
        before, after = min(before, span.start - within.start), min(after, within.end - span.end)
    return window(times, span, before if before > 0 else 1e-6, after if after > 0 else 1e-6)


def make(contact: Contact, own: Body, other: Body, times: Floats, front: Floats) -> Gaps | None:
    """In place. Gives what the solver is to finish, with each body's own numbers for its parts.

    The two are the same body for a contact with oneself. `front` is the first one's, by sample.
    """
    rows, weight = weight_of(contact, times)
    if not len(weight):
        return None
    first = own.only(rows)
    second = first if other is own else other.only(rows)
    meeting = _Meeting(contact, first, second, weight)
    meeting.make(front[rows])
    _blend_in(own, first, contact.part, rows, weight)
    if contact.is_mutual:
        _blend_in(other, second, contact.other, rows, weight)
    if contact.kind == RELATION or not len(held := np.flatnonzero(weight > _CLOSING)):
        return None
    pair = (np.full(len(held), part) for part in meeting.pair(held[len(held) // 2]))
    return Gaps(rows.start + held, next(pair), next(pair), meeting.gap[held])


def _blend_in(whole: Body, piece: Body, part: Part, rows: slice, weight: Floats) -> None:
    """Joint by joint, out from the trunk."""
    limb, (dancer, poses) = whole.limb(part), whole
    parts = list(limb.parts) if limb else dancer.trunk[-2:] * (part.name in ("head", "face"))
    parts += [toe for foot in dancer.feet if foot.part in parts for toe in foot.toes]
    was, mixed, peak = poses.only(rows), poses.only(rows), int(weight.argmax())
    for each in parts:
        parent = poses.segments[each].parent
        old, new = (transposed(p.turns[parent]) @ p.turns[each] for p in (was, piece.poses))
        blend = _steadily_blended if each == parts[0] else _blended_by_angles
        for ramp in (np.arange(peak), peak + np.flatnonzero(weight[peak:] < 1)):
            new[ramp] = blend(old[ramp], new[ramp], weight[ramp])
        mixed.place(each, mixed.turns[parent] @ new)
    for each in parts:
        poses.turns[each][rows], poses.joints[each][rows] = mixed.turns[each], mixed.joints[each]


def _blended_by_angles(first: Floats, second: Floats, shares: Floats) -> Floats:
    """Between two turns that are inside a joint's limits, this is too. So a hinge stays a hinge."""
    start, end = joint_angles(first), joint_angles(second)
    return turns_of(start + shares[:, None] * (end - start))


def _steadily_blended(first: Floats, second: Floats, shares: Floats) -> Floats:
    """It keeps to one way round, though the other may become the shorter."""
    if not len(shares):
        return first
    between = continuous(to_quaternion(transposed(first) @ second))
    between *= np.sign(between[len(between) // 2, 0] + 1e-12)
    angles = 2 * np.arctan2(length(between[:, 1:]), between[:, 0])
    return first @ about(unit(between[:, 1:]), angles * shares)


@dataclass(eq=False)
class _Meeting:
    contact: Contact
    own: Body
    other: Body
    weight: Floats

    def make(self, front: Floats) -> None:
        contact = self.contact
        # The parts come together face on, and so they part.
        opening = _OPENING * ease(2.2 * (1 - self.weight))
        self.gap = (_NEAR * (contact.kind == NEAR) + opening) * self.own.dancer.leg_length
        if contact.kind == RELATION:
            self._address()
        elif contact.part.name in HAND_PARTS:
            self._lay_hand()
        elif contact.part.name in ("foot", "toes") and contact.site:
            self._point_foot(front)
        elif contact.part.limb.name == "leg" and contact.is_mutual and self.own is self.other:
            self._close_legs()

    def pair(self, row: int) -> tuple[int, int]:
        """The two ellipsoids that are to touch. At a site, they are the nearest in this sample."""
        contact, dancer = self.contact, self.own.dancer
        first = segment_of(dancer, contact.part)
        if not contact.site:
            return first, segment_of(self.other.dancer, contact.other, contact.surface)
        ends = next((foot.parts for foot in dancer.feet if foot.part == first), [first])
        sides = (self.own, ends), (self.other, self._surface())
        one, other = (body.poses.only([row], own).ellipsoids(own).only(0) for body, own in sides)
        mine, theirs = (
            [p for e in own for p in body.dancer.segments[e].parts] for body, own in sides
        )
        which, whose = np.divmod(np.arange(len(mine) * len(theirs)), len(theirs))
        nearest = distances(one.only(which), other.only(whose), np.inf, np.inf)[0].argmin()
        return mine[which[nearest]], theirs[whose[nearest]]

    def _surface(self) -> list[int]:
        """The segments that a site may be touched on. The trunk is all one."""
        assert self.contact.site
        segment, spine = self.contact.site.segment, self.other.dancer.rest.spine()
        return spine if segment in spine else [segment]

    def _hand(self, body: Body, part: Part) -> Hand:
        wrapping, other = _WRAPPING * self.contact.is_surrounding, self.contact.other
        is_over = self.own is not self.other and other.name in ("arm", "upper-arm")
        return Hand(body, body.dancer.arms[part.number], wrapping, is_over)

    def _lay_hand(self) -> None:
        contact, is_alone = self.contact, self.own is self.other
        hand = self._hand(self.own, contact.part)
        if contact.is_mutual:
            theirs = self._hand(self.other, contact.other)
            point, normal = meeting_of(hand, theirs)
            theirs.lay(Spot(point, normal), self.gap / 2)
            hand.lay(Spot(point, -normal), self.gap / 2)
            return
        # A hand comes to its own body from the front.
        ahead: Floats = self.own.shoulders[:, :, 2] * (0.3 * hand.reach * is_alone)
        near = (hand.centre + hand.base) / 2 + ahead
        if contact.other.name == "waist":  # Each hand takes its own side.
            near = near + 5 * hand.reach * hand.arm.side * self.own.shoulders[:, :, 0]
        spot = self.other.spot(contact, near)
        spot = spot if contact.site else self._in_reach(hand, spot)
        hand.lay(spot, self.gap, keeps_elbow=bool(contact.site))
        # A wrist cannot always lay its hand flat, and then the fingers sink in.
        sunk = np.zeros(len(self.gap))
        for _ in range(2 if contact.site else 0):
            own = self.own.solids(slice(None), [hand.arm.parts[2]] * len(self._surface()))
            other = self.other.solids(slice(None), self._surface())
            gaps = gap_bounds(own.flat(), other.flat()).reshape(len(sunk), -1)
            sunk = (sunk + 1.5 * (self.gap - gaps.min(axis=1))).clip(0)
            hand.lay(spot, self.gap + sunk, keeps_elbow=True)

    def _point_foot(self, front: Floats) -> None:
        """Its tip goes beside the site, which is inside the other leg. Its knee stays turned."""
        (dancer, poses), site, side = self.own, self.contact.site, self.contact.part.number
        leg, foot, unturn = dancer.legs[side], dancer.feet[side], transposed(front)
        assert site
        girth = dancer.segments[dancer.legs[1 - side].parts[1]].shape.semi_axes[0].min()
        tips = self.other.spot(self.contact, front).point + girth * (front @ site.normal)
        hips, hinge = poses.joints[leg.parts[0]], poses.turns[leg.parts[0]] @ leg.alignments[0, 0]
        pole = apply(unturn, cross(poses.joints[leg.parts[2]] - hips, hinge))
        pointed = transposed(poses.turns[leg.parts[1]]) @ poses.turns[foot.part] @ foot.declared.T
        vector = tips - hips
        for _ in range(3):
            angles = leg.pointing(apply(unturn, vector), pole, -foot.pointed[1])
            sole = dancer.place_leg(poses, leg, front, angles) @ pointed
            foot.place(poses, sole, sole)
            vector = vector + 0.85 * (tips - foot.tip(poses))

    def _close_legs(self) -> None:
        """Both swing in from their hips, as for a click of the heels."""
        dancer, poses = self.own
        left, right = (poses.joints[leg.parts[2]] for leg in dancer.legs)
        girth = dancer.segments[dancer.legs[0].parts[1]].shape.semi_axes[0].min()
        across = poses.turns[dancer.trunk[0]][:, :, 0]
        for leg, foot in zip(dancer.legs, dancer.feet, strict=True):
            hips, ankles = (poses.joints[part] for part in leg.parts[::2])
            goals = (left + right) / 2 + leg.side * (girth + self.gap / 2)[:, None] * across
            turns = shortest_turn(unit(ankles - hips), unit(goals - hips))
            for part in (*leg.parts, *foot.toes):
                poses.place(part, turns @ poses.turns[part])

    def _in_reach(self, hand: Hand, spot: Spot) -> Spot:
        """A hand that cannot get so far round slides back along the surface."""
        solid = self.other.solid(self.contact.other, self.contact.surface)
        toward = unit(hand.base - solid.centres)
        toward[:, 1] = 0
        for _ in range(6):
            # A wrist that wraps round the far side uses up some of the arm.
            wrapping = 0.07 * hand.reach * (-dot(spot.normal, toward)).clip(0)
            excess = (length(spot.point - hand.base) + wrapping - 0.98 * hand.reach).clip(0)
            normal = unit(
                spot.normal + np.minimum(3.5 * excess / hand.reach, 0.4)[:, None] * toward
            )
            spot = Spot(solid.farthest(normal), normal)
        return spot

    def _address(self) -> None:
        """A limb points at the other part, and the head looks at it."""
        (dancer, poses), limb = self.own, self.own.limb(self.contact.part)
        goal, head = self.other.solid(self.contact.other).centres, dancer.part("head")
        if limb:
            base, parts = poses.joints[limb.parts[0]], [(each, 1.0) for each in limb.parts]
            turns = shortest_turn(unit(poses.joints[limb.parts[2]] - base), unit(goal - base))
        else:  # it gives up on what is behind it
            look, wanted = poses.turns[head][:, :, 2], unit(goal - poses.joints[head])
            angle = np.arccos(dot(look, wanted).clip(-1, 1))
            allowed = np.minimum(angle, np.minimum(_MOST_LOOKING, 1.5 * (np.pi - angle)))
            turns = about(unit(cross(look, wanted)), allowed)
            parts = [(dancer.part("neck"), 0.45), (head, 1.0)]
        for part, share in parts:
            poses.place(part, blended(np.eye(3), turns, share) @ poses.turns[part])
