"""The monitor's work: it brings parts together, over whatever their gestures say."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, apply, dot, length, transposed, unit
from ...geometry.contact import contact as solved
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import Y, about, blended, shortest_turn
from ..dancer import Dancer
from ..dancing.arms import palm_toward
from ..limbs import Limb
from ..posture import Posture
from ..segments import Poses
from .instructions import NEAR, RELATION, Contact, Part, Trouble
from .places import HAND_PARTS, Spot, segment_of, solid_of, spot_of
from .timing import window

APPROACH, PARTING = 0.55, 0.45  # seconds
_NEAR, _TOUCHING = 0.07, 0.012  # in lengths of the leg
_STRETCH = 0.97  # of an arm, at which two hands meet
_WRAPPING = 0.25  # radians that a grasping hand closes
_MOST_LOOKING = np.radians(70)


class Body(NamedTuple):
    """Its joints are in the scene."""

    dancer: Dancer
    poses: Poses

    def only(self, rows: slice) -> "Body":
        return Body(self.dancer, self.poses.only(rows))

    def limb(self, part: Part) -> Limb | None:
        kind = "leg" if part.name == "knee" else part.limb.name
        return {"arm": self.dancer.arms, "leg": self.dancer.legs}.get(kind, [None, None])[part.index]

    def solid(self, part: Part, surface: Floats | None = None) -> Ellipsoids:
        return solid_of(self.poses, segment_of(self.dancer, part, surface))


def in_order(contacts: list[list[Contact]]) -> Iterator[tuple[int, Contact]]:
    """With each one's dancer. An arm is placed before a hand is laid on it."""
    every = [(number, each) for number, own in enumerate(contacts) for each in own]
    yield from sorted(
        every, key=lambda pair: (pair[1].other.name in ("arm", "upper-arm", "forearm"), pair[1].when.start)
    )


def make(contact: Contact, own: Body, other: Body, times: Floats) -> Trouble | None:
    """In place. The two are the same body for a contact with oneself."""
    rows, weight = window(times, contact.when, APPROACH, PARTING)
    if not len(weight):
        return None
    first = own.only(rows)
    second = first if other is own else other.only(rows)
    gaps = _Meeting(contact, first, second).make()
    for whole, piece, part in ((own, first, contact.part), (other, second, contact.other)):
        _blend_in(whole, piece, part, rows, weight)
    miss = gaps[weight > 0.99].max(initial=0)
    if miss > _TOUCHING * own.dancer.leg_length:
        message = f"the {contact.part} stays {miss:.0f} units short of the {contact.other}"
        return Trouble(contact.when, message)
    return None


def _blend_in(whole: Body, piece: Body, part: Part, rows: slice, weight: Floats) -> None:
    """Joint by joint, out from the trunk."""
    limb, dancer, poses = whole.limb(part), whole.dancer, whole.poses
    parts = list(limb.parts) if limb else dancer.trunk[-2:] * (part.name in ("head", "face"))
    parts += [toe for foot in dancer.feet if foot.part in parts for toe in foot.toes]
    was, mixed = poses.only(rows), poses.only(rows)
    for each in parts:
        parent = poses.segments[each].parent
        local = (transposed(p.turns[parent]) @ p.turns[each] for p in (was, piece.poses))
        mixed.place(each, mixed.turns[parent] @ blended(*local, weight))  # type: ignore[call-arg]
    for each in parts:
        poses.turns[each][rows], poses.joints[each][rows] = mixed.turns[each], mixed.joints[each]


@dataclass(eq=False)
class _Meeting:
    contact: Contact
    own: Body
    other: Body

    def make(self) -> Floats:
        """Gives the gaps that are left."""
        part, other = self.contact.part, self.contact.other
        self.gap = _NEAR * self.own.dancer.leg_length * (self.contact.kind == NEAR)
        if self.contact.kind == RELATION:
            self._address()
            return np.zeros(len(self.own.solid(part).centres))
        if part.name in HAND_PARTS and other.name in HAND_PARTS:
            self._join_hands()
        elif part.name in HAND_PARTS:
            arm = self.own.dancer.arms[part.index]
            near = (self.own.solid(part).centres + self.own.poses.joints[arm.parts[0]]) / 2
            if self.other is self.own:  # a hand comes to its own body from the front
                near = near + 0.3 * arm.lengths.sum() * self._chest(self.own)[:, :, 2]
            self._lay(self.own, part, spot_of(*self.other, self.contact, near))
        else:
            for _ in range(5):
                self._close_limbs()
        return np.abs(self._gaps()[0])

    def _chest(self, body: Body) -> Floats:
        return body.poses.turns[body.dancer.part("shldrs")]

    def _gaps(self) -> tuple[Floats, Floats]:
        """And the ways from the first part to the second."""
        contact = self.contact
        found = solved(self.own.solid(contact.part), self.other.solid(contact.other, contact.surface))
        return found.distance - self.gap, found.normal

    def _lay(self, body: Body, part: Part, spot: Spot, closings: int = 2) -> None:
        """The palm on the spot, and then nearer or farther until the two just touch."""
        dancer, poses, arm = body.dancer, body.poses, body.dancer.arms[part.index]
        hand, unturn = dancer.segments[arm.parts[2]].shape, transposed(self._chest(body))
        shoulder, elbow, wrist = (poses.joints[each] for each in arm.parts)
        written = apply(unturn, unit(elbow - shoulder) - unit(wrist - elbow))
        pole, palm = 0.3 * written + arm.sided(0.65, -0.7, -0.3), apply(unturn, -spot.normal)
        goal = spot.point + (hand.semi_axes[0].min() + self.gap) * spot.normal
        vector = goal - shoulder - length(hand.centres[0]) * unit(goal - shoulder)
        for turn in range(4 + closings):
            own = apply(unturn, vector)
            angles = arm.reaching(own, arm.swivel_toward(unit(own), pole))
            twist, curl = palm_toward(arm, angles, palm, 0.3 * Y)
            wrapping = _WRAPPING * self.contact.is_surrounding
            dancer.place_arm(poses, arm, angles, twist, 0.85 * curl + wrapping)
            if turn >= 3 and closings:
                gaps, ways = self._gaps()
                vector = apply(self._chest(body), angles.direction * arm.span(angles.bend)[:, None])
                vector += gaps.clip(-40, 40)[:, None] * ways
            else:
                vector = vector + 0.9 * (goal - poses.point(arm.parts[2], hand.centres[0]))
                vector *= np.minimum(1.05 * arm.lengths.sum() / length(vector), 1)[:, None]

    def _join_hands(self) -> None:
        """Midway between where they would be, and where both can reach, palm to palm."""
        ends = ((self.own, self.contact.part), (self.other, self.contact.other))
        arms = [body.dancer.arms[part.index] for body, part in ends]
        bases = [body.poses.joints[arm.parts[0]] for (body, _), arm in zip(ends, arms, strict=True)]
        meeting = sum(body.solid(part).centres for body, part in ends) / 2
        # Hands that hang or are held wide meet before the body.
        if self.own is self.other:
            chest, ahead = self._chest(self.own)[:, :, 2], 0.5 * arms[0].lengths.sum()
            reach = meeting - (bases[0] + bases[1]) / 2
            room = ahead * (1 - (dot(reach, self._chest(self.own)[:, :, 1]) / ahead).clip(0, 1))
            meeting = meeting + chest * ((room - dot(reach, chest)) * (dot(reach, chest) > -0.3 * ahead)).clip(0)[:, None]
        for base, arm in [*zip(bases, arms, strict=True)] * 4:
            most = _STRETCH * arm.lengths.sum() + length(self.own.dancer.segments[self.own.dancer.arms[0].parts[2]].shape.centres[0]) * 0.7
            meeting = base + (meeting - base) * np.minimum(most / length(meeting - base), 1)[:, None]
        # The palms face as nearly across both forearms as they can.
        lines = [unit(unit(meeting - base) + 0.5 * Y * ((meeting - base)[:, 1:2] / 500 + 0.8).clip(0, 1)) for base in bases]
        stiffness = sum(each[:, :, None] * each[:, None] for each in lines) + 0.25 * np.eye(3)
        wanted = unit(bases[1] - bases[0]) + 0.25 * Y * (self.own is not self.other)
        normal = unit(np.linalg.solve(stiffness, wanted[..., None])[..., 0])
        self._lay(*ends[1], Spot(meeting - self.gap / 2 * normal, normal), 0)
        self._lay(*ends[0], Spot(meeting + self.gap / 2 * normal, -normal))

    def _close_limbs(self) -> None:
        """A foot goes all the way; an elbow or a knee takes its limb's end along."""
        gaps, ways = self._gaps()
        movers = [(self.own, self.contact.part, 1.0)]
        if self.contact.part.name == self.contact.other.name:
            movers.append((self.other, self.contact.other, -1.0))
        for body, part, way in movers:
            if limb := body.limb(part):
                (dancer, poses), root = body, body.dancer.trunk[0]
                is_free = poses.lowest(limb.parts[2:])[:, None].clip(0, 40) / 40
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
            pointer = unit(poses.joints[limb.parts[2]] - base)
        else:
            base, pointer = poses.joints[head], poses.turns[head][:, :, 2]
            parts = [(dancer.part("neck"), 0.45), (head, 1.0)]
        turns = shortest_turn(pointer, unit(goal - base))
        if not limb:  # it gives up on what is behind it
            angle = np.arccos(dot(pointer, unit(goal - base)).clip(-1, 1))
            allowed = np.minimum(angle, np.minimum(_MOST_LOOKING, 1.5 * (np.pi - angle)))
            turns = about(unit(np.cross(pointer, goal - base)), allowed)
        for part, share in parts:
            poses.place(part, blended(np.eye(3), turns, share) @ poses.turns[part])
