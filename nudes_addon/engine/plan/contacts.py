"""Times a party's contacts, and blends each one in over whatever the gestures of its parts say."""

from typing import NamedTuple

import numpy as np

from ...body.limits import joint_angles, turns_of
from ...choreography.contacts import RELATION, Contact
from ...choreography.model import Choreography
from ...choreography.parts import FLOOR, Part
from ...geometry.arrays import Floats, transposed
from ...geometry.rotations import blended_steadily
from ..correction.demands import Gaps
from .bodies import Body
from .contact_poses import ContactPose
from .curves.timing import span_weights

# A part takes this many seconds to come to a contact, and this many to leave it.
_APPROACH_TIME = 0.55
_PARTING_TIME = 0.45
# The solver makes a contact's gap exact wherever its blend weight is above this.
CLOSING_WEIGHT = 0.85


class PartyContact(NamedTuple):
    """A contact, with the indices in the party of the dancers whose parts meet in it."""

    member: int
    other_member: int  # It is the same as `member` for a dancer who touches no partner.
    contact: Contact


def party_contacts(dances: list[Choreography]) -> list[PartyContact]:
    """Return all contacts but those with the floor, in the order in which they are to be made.

    Contacts on an arm come last, since the arm must be in place before a hand is laid on it.
    """
    contacts = []
    for member, dance in enumerate(dances):
        for contact in dance.contacts:
            if contact.other != FLOOR:
                other_member = member if contact.partner is None else contact.partner
                contacts.append(PartyContact(member, other_member, contact))

    def order(entry: PartyContact) -> tuple[bool, float]:
        is_on_arm = entry.contact.other.name in ("arm", "upper-arm", "forearm")
        return is_on_arm, entry.contact.span.start

    return sorted(contacts, key=order)


def contact_weights(contact: Contact, times: Floats) -> tuple[slice, Floats]:
    """Return the samples in which a contact acts, and its blend weight in each of them."""
    approach = _APPROACH_TIME
    parting = _PARTING_TIME
    if contact.within:
        approach = min(approach, contact.span.start - contact.within.start)
        parting = min(parting, contact.within.end - contact.span.end)
    fade_in = approach if approach > 0 else 1e-6
    fade_out = parting if parting > 0 else 1e-6
    return span_weights(times, contact.span, fade_in, fade_out)


def make_contact(
    contact: Contact, body: Body, other_body: Body, times: Floats, fronts: Floats
) -> Gaps | None:
    """Bring the two parts of a contact near each other, changing the bodies in place.

    Args:
        contact: The contact.
        body: The body that makes it.
        other_body: The body that has the other part. It is `body` itself if there is no partner.
        times: (N,) the times of the bodies' samples.
        fronts: (N, 3, 3) the upright frame that has the facing of `body`.

    Returns:
        The gaps that the solver is to make exact, if there are any. Their parts are numbered as
        in each body's own figure.
    """
    rows, weights = contact_weights(contact, times)
    if not len(weights):
        return None
    posed = body.only(rows)
    other_posed = posed if other_body is body else other_body.only(rows)
    pose = ContactPose(contact, posed, other_posed, times[rows], weights)
    pose.apply(fronts[rows])
    blend_in(body, posed, contact.part, rows, weights)
    if contact.is_mutual:
        blend_in(other_body, other_posed, contact.other, rows, weights)

    closed = np.flatnonzero(weights > CLOSING_WEIGHT)
    if contact.kind == RELATION or not len(closed):
        return None
    part, other_part = pose.touching_parts(closed[len(closed) // 2])
    parts = np.full(len(closed), part)
    other_parts = np.full(len(closed), other_part)
    return Gaps(rows.start + closed, parts, other_parts, pose.gap[closed])


def blend_in(body: Body, posed: Body, part: Part, rows: slice, weights: Floats) -> None:
    """Blend the limb that has this part toward its pose in `posed`, which has only these rows.

    It goes joint by joint from the trunk outward, and changes `body` in place.
    """
    chain = _moving_chain(body, part)
    before = body.poses.only(rows)
    blend = body.poses.only(rows)
    peak = int(weights.argmax())
    approach = np.arange(peak)
    parting = peak + np.flatnonzero(weights[peak:] < 1)

    for segment in chain:
        parent = body.poses.segments[segment].parent
        free = transposed(before.turns[parent]) @ before.turns[segment]
        local = transposed(posed.poses.turns[parent]) @ posed.poses.turns[segment]
        interpolate = blended_steadily if segment == chain[0] else _lerp_joint_angles
        for ramp in (approach, parting):
            local[ramp] = interpolate(free[ramp], local[ramp], weights[ramp])
        blend.place(segment, blend.turns[parent] @ local)

    for segment in chain:
        body.poses.turns[segment][rows] = blend.turns[segment]
        body.poses.joints[segment][rows] = blend.joints[segment]


def _moving_chain(body: Body, part: Part) -> list[int]:
    """Return the segments that move to bring this part to a contact, from the trunk outward."""
    limb = body.limb(part)
    if limb is None:
        neck_and_head = body.dancer.trunk[-2:]
        return neck_and_head if part.name in ("head", "face") else []
    chain = list(limb.parts)
    for foot in body.dancer.feet:
        if foot.part in limb.parts:
            chain.extend(foot.toes)
    return chain


def _lerp_joint_angles(start: Floats, end: Floats, weights: Floats) -> Floats:
    """Interpolate (N, 3, 3) rotations by their joint angles.

    If both are within a joint's limits, the result is too. So a hinge stays a hinge.
    """
    start_angles = joint_angles(start)
    end_angles = joint_angles(end)
    return turns_of(start_angles + weights[:, None] * (end_angles - start_angles))
