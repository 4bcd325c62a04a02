"""The monitor's work: it brings parts together, over whatever their gestures say."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats, cross, dot, length, transposed, unit
from ...geometry.contact import distances
from ...geometry.rotations import Y, about, blended, continuous, shortest_turn, to_quaternion
from ..balance import LEVEL
from ..dancer import Dancer
from ..flow import ease
from ..limbs import Limb
from ..posture import Posture
from .bodies import HAND_PARTS, Body, Spot, side_by_side
from .hands import Hand, meeting_of
from .instructions import FLOOR, NEAR, RELATION, Contact, Part, Program, Trouble
from .timing import thinned, window

APPROACH, PARTING = 0.55, 0.45  # seconds
_NEAR, _TOUCHING, _OPENING = 0.07, 0.012, 0.16  # in lengths of the leg
_SOLVED = 14  # a second
_WRAPPING = 0.25  # radians that a grasping hand closes
_MOST_LOOKING = np.radians(70)


def in_order(programs: list[Program]) -> list[tuple[int, Contact]]:
    """With each one's dancer. An arm is placed before a hand is laid on it."""
    every = [(n, c) for n, each in enumerate(programs) for c in each.contacts if c.other != FLOOR]
    arms = ("arm", "upper-arm", "forearm")
    return sorted(every, key=lambda pair: (pair[1].other.name in arms, pair[1].when.start))


def is_mutual(contact: Contact) -> bool:
    """Whether the other part comes half way."""
    names = {contact.part.name, contact.other.name}
    return contact.kind != RELATION and (len(names) == 1 or names <= {*HAND_PARTS})


def make(contact: Contact, own: Body, other: Body, times: Floats) -> Trouble | None:
    """In place. The two are the same body for a contact with oneself."""
    rows, weight = window(times, contact.when, APPROACH, PARTING)
    if not len(weight):
        return None
    first = own.only(rows)
    second = first if other is own else other.only(rows)
    gaps = _Meeting(contact, first, second, times[rows], weight).make()
    _blend_in(own, first, contact.part, rows, weight)
    if is_mutual(contact):
        _blend_in(other, second, contact.other, rows, weight)
    if (miss := gaps[weight > 0.99].max(initial=0)) > _TOUCHING * own.dancer.leg_length:
        message = f"the {contact.part} is up to {miss:.0f} mm off the {contact.other}"
        return Trouble(contact.when, message)
    return None


def touch_floor(dancer: Dancer, posture: Posture, leg: Limb, weight: Floats) -> None:
    """Lowers a gesture's foot the rest of the way, and draws it in if the leg is too short."""
    if not len(rows := np.flatnonzero(weight)):
        return
    own = posture.only(rows)
    poses = own.poses(dancer.segments)
    hip, ankle = (poses.joints[leg.parts[n]] for n in (0, 2))
    height = poses.lowest(dancer.feet[leg.side > 0].parts).clip(0)
    down, out = (hip - ankle)[:, 1] + weight[rows] * height, (ankle - hip) * LEVEL
    most = np.sqrt(
        (np.maximum(length(ankle - hip), 0.995 * leg.lengths.sum()) ** 2 - down**2).clip(0)
    )
    own.move_end(leg, hip + unit(out) * np.minimum(length(out), most)[:, None] - np.outer(down, Y))
    posture.put(rows, own)


def _blend_in(whole: Body, piece: Body, part: Part, rows: slice, weight: Floats) -> None:
    """Joint by joint, out from the trunk."""
    limb, (dancer, poses) = whole.limb(part), whole
    parts = list(limb.parts) if limb else dancer.trunk[-2:] * (part.name in ("head", "face"))
    parts += [toe for foot in dancer.feet if foot.part in parts for toe in foot.toes]
    was, mixed, peak = poses.only(rows), poses.only(rows), int(weight.argmax())
    for each in parts:
        parent = poses.segments[each].parent
        old, new = (transposed(p.turns[parent]) @ p.turns[each] for p in (was, piece.poses))
        for ramp in (np.arange(peak), peak + np.flatnonzero(weight[peak:] < 1)):
            new[ramp] = _steadily_blended(old[ramp], new[ramp], weight[ramp])
        mixed.place(each, mixed.turns[parent] @ new)
    for each in parts:
        poses.turns[each][rows], poses.joints[each][rows] = mixed.turns[each], mixed.joints[each]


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
    times: Floats
    weight: Floats

    def make(self) -> Floats:
        """Gives the gaps that are left."""
        contact = self.contact
        # The parts come together face on, and so they part.
        opening = _OPENING * ease(2.2 * (1 - self.weight))
        self.gap = (_NEAR * (contact.kind == NEAR) + opening) * self.own.dancer.leg_length
        if contact.kind == RELATION:
            self._address()
            return 0 * self.times
        if contact.part.name in HAND_PARTS:
            self._lay_hand()
        else:
            for _ in range(5):
                self._close_limbs()
        return np.abs(self._gaps()[0])

    def _gaps(self) -> tuple[Floats, Floats]:
        """And the ways from the first part to the second. They change slowly, so few are solved."""
        contact, times = self.contact, self.times
        rows = np.union1d(thinned(times, _SOLVED), [len(times) - 1, self.weight.argmax()])
        shapes = self.own.solid(contact.part), self.other.solid(contact.other, contact.surface)
        sizes, normals = distances(shapes[0].only(rows), shapes[1].only(rows), np.inf, np.inf)
        gaps, *ways = (
            np.interp(times, times[rows], each) for each in (sizes - self.gap[rows], *normals.T)
        )
        return gaps, unit(np.column_stack(ways))

    def _hand(self, body: Body, part: Part) -> Hand:
        wrapping = _WRAPPING * self.contact.is_surrounding
        return Hand(body, body.dancer.arms[part.number], self.times, wrapping)

    def _lay_hand(self) -> None:
        hand, is_alone = self._hand(self.own, self.contact.part), self.own is self.other
        if is_mutual(self.contact):
            theirs = self._hand(self.other, self.contact.other)
            point, normal = meeting_of(hand, theirs)
            theirs.lay(Spot(point, normal), self.gap / 2)
            hand.lay(Spot(point, -normal), self.gap / 2)
        else:
            # A hand comes to its own body from the front.
            ahead: Floats = 0.3 * is_alone * hand.reach * self.own.shoulders[:, :, 2]
            near = (hand.centre + hand.base) / 2 + ahead
            if self.contact.other.name == "waist":  # each hand takes its own side
                near = near + 5 * hand.reach * hand.arm.side * self.own.shoulders[:, :, 0]
            spot = self.other.spot(self.contact, near)
            spot = self._in_reach(hand, spot)
            things = self.own.in_the_way_of(hand.arm) if is_alone else self.other.about_arms()
            solids = [
                self.other.solids(slice(None), things),
                self.own.solids(slice(None), self.own.dancer.trunk[1:3]),
            ]
            hand.lay(spot, self.gap, side_by_side(solids))
        hand.close(self._gaps, self.weight > 0.99)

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

    def _close_limbs(self) -> None:
        """A foot goes all the way; an elbow or a knee takes its limb's end along."""
        gaps, ways = self._gaps()
        movers = [(self.own, self.contact.part, 1.0)]
        movers += [(self.other, self.contact.other, -1.0)] * is_mutual(self.contact)
        for body, part, way in movers:
            if limb := body.limb(part):
                (dancer, poses), root = body, body.dancer.trunk[0]
                is_free = poses.lowest(limb.parts[2:])[:, None].clip(0, 20) / 20
                posture = Posture.of_poses(dancer.rest, poses, poses.joints[root])
                shift = way * gaps[:, None] * ways / len(movers)
                posture.move_end(limb, poses.joints[limb.parts[2]] + shift * is_free)
                moved = posture.poses(dancer.segments)
                poses.turns, poses.joints = moved.turns, moved.joints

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
