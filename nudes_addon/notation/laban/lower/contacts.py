"""Lowers a score's contacts: the movements that they imply, when each is made, and when it ends."""

import math
from bisect import bisect_left
from collections import defaultdict
from typing import TypeAlias

from ....choreography.contacts import BEARING, NEAR, RELATION, TOUCH, Contact
from ....choreography.goals import vector_of
from ....choreography.model import Choreography
from ....choreography.parts import BODY, FLOOR, HAND_PARTS, LEG_PARTS, Part
from ....choreography.spans import LONG_AGO, Span
from ..model import CONTACTS, DOWN, PLACE, UP, Sign, Way, order
from .gesture_index import GESTURES

_KINDS = {"addresses": RELATION, "nears": NEAR, "bears": BEARING}  # Any other sign is a TOUCH.
_JUST_AFTER = 1e-6  # Beats. A search from this far on passes over the signs on the same beat.

_DancerLimb: TypeAlias = tuple[int, Part]  # The index of a dancer, and one of that dancer's limbs.


def with_implied_movements(signs: list[Sign]) -> list[Sign]:
    """Returns one staff's signs in order, with the movements that its contacts need.

    A leg that is to touch a body is lifted first, unless a gesture has freed it already. A touch of
    the floor is replaced: by a gesture if a leg makes it, and otherwise by a support.
    """
    free_legs: dict[int, Way] = {}  # By side, the direction of each leg that is making a gesture.
    danced = []
    for sign in signs:
        side = sign.part.side
        if sign.kind == "points" and sign.part.name in ("leg", "thigh"):
            free_legs[side] = sign.ways[0]
        elif sign.kind == "step":
            free_legs.pop(side, None)

        if sign.other == FLOOR:
            danced.append(_movement_to_floor(sign, free_legs.get(side, DOWN)))
            continue
        is_leg_contact = sign.kind in CONTACTS and sign.part.name in (*LEG_PARTS, "knee")
        if is_leg_contact and side not in free_legs and "there" not in sign.words:
            # The leg hangs to touch a foot, and folds to touch anything else.
            way = PLACE if sign.other and sign.other.name != "foot" else DOWN
            free_legs[side] = way
            lifting = Sign("points", Part("leg", side), ways=(way,), lines=sign.lines)
            danced.append(lifting.at(_beat_before(sign)))
        danced.append(sign)
    return sorted(danced, key=order)


def _movement_to_floor(touch: Sign, leg_way: Way) -> Sign:
    leg = Part("leg", touch.part.side)
    if touch.part.limb == leg:
        movement = Sign("points", leg, ways=(leg_way,), words=frozenset({"toe"}), lines=touch.lines)
    else:
        movement = Sign("step", touch.part, ways=(UP,), lines=touch.lines)
    return movement.at(_beat_before(touch), 1)


def _beat_before(contact: Sign) -> float:
    """Returns the start of a one-beat movement that leads to a contact."""
    return contact.beat if contact.is_start else max(contact.beat - 1, 0)


def add_contacts(dances: list[Choreography], staffs: list[list[Sign]]) -> None:
    """Adds each staff's contacts to its dance.

    All the staffs are needed at once, since a partner's movement can end a contact.
    """
    timing = _ContactTiming(staffs)
    for dancer, signs in enumerate(staffs):
        for sign in _contact_signs(signs):
            contact = _contact(sign, timing.span(dancer, sign))
            if "there" in sign.words:  # Its site is found when the limb's pose is known.
                contact = contact._replace(other=BODY)
            dances[dancer].contacts.append(contact)


def _contact_signs(signs: list[Sign]) -> list[Sign]:
    """Returns a staff's contacts. In the starting position, only each limb's last one stands."""
    contacts = [sign for sign in signs if sign.kind in CONTACTS]
    starting = {sign.part.limb: sign for sign in contacts if sign.is_start}
    return [sign for sign in contacts if not sign.is_start or starting[sign.part.limb] is sign]


def _contact(sign: Sign, span: Span) -> Contact:
    assert sign.other is not None
    has_surface = bool(sign.ways) and sign.ways[0] != PLACE
    return Contact(
        sign.part,
        span,
        _KINDS.get(sign.kind, TOUCH),
        sign.other,
        sign.partner,
        surface=vector_of(sign.ways[0].vector) if has_surface else None,
        is_surrounding=sign.kind == "grasps",
        is_hold=_is_hold(sign),
        is_leaning="leaning" in sign.words,
    )


def _is_hold(sign: Sign) -> bool:
    """Whether the fingers close: in any grasp, or in bearing or keeping touch with a partner."""
    if sign.kind == "grasps":
        return True
    if sign.partner is None:
        return False
    is_kept_up = "held" in sign.words or sign.length > 0
    return sign.kind == "bears" or (sign.kind == "touches" and is_kept_up)


def _span_between(start: float, end: float, line: int) -> Span:
    """Returns a span of two beats. A beat before the double bar is in the starting position."""
    return Span(LONG_AGO if start < 0 else start, LONG_AGO if end < 0 else end, line)


class _ContactTiming:
    """Knows when every dancer's limbs move, and so when each contact begins and ends.

    Attributes:
        departures: For each limb, the beats on which its gestures and steps begin, in order.
        arrivals: The beats on which those same movements end.
        releases: For each limb, the beats on which it lets go or makes a new contact, in order.
    """

    def __init__(self, staffs: list[list[Sign]]) -> None:
        self.departures: dict[_DancerLimb, list[float]] = defaultdict(list)
        self.arrivals: dict[_DancerLimb, list[float]] = defaultdict(list)
        self.releases: dict[_DancerLimb, list[float]] = defaultdict(list)
        for dancer, signs in enumerate(staffs):
            held: dict[Part, Sign] = {}
            for sign in signs:
                if _is_lift_in_hold(sign, held.get(sign.part.limb)):
                    continue
                if sign.kind in (*CONTACTS, "releases"):
                    held[sign.part.limb] = sign
                if sign.kind in (*GESTURES, "step") and not sign.is_start:
                    self.departures[dancer, sign.part.limb].append(sign.beat)
                    self.arrivals[dancer, sign.part.limb].append(sign.end)
                elif sign.kind in (*CONTACTS, "releases"):
                    for limb in _limbs_engaged(dancer, sign):
                        self.releases[limb].append(sign.beat)
        for beats in self.releases.values():
            beats.sort()

    def span(self, dancer: int, sign: Sign) -> Span:
        """Returns the time for which one of a dancer's contacts holds."""
        end = self._last_beat(dancer, sign)
        start = min(self._first_beat(dancer, sign), end)
        return _span_between(start, end, sign.line)

    def _first_beat(self, dancer: int, sign: Sign) -> float:
        """A contact is made on its beat, or when an arm gesture that is under way arrives."""
        if sign.is_start or sign.length or "passing" in sign.words:
            return sign.beat
        first = sign.beat
        for owner, limb in _limbs_engaged(dancer, sign):
            begun = bisect_left(self.departures[owner, limb], sign.beat + _JUST_AFTER)
            if begun and limb.name == "arm":
                first = max(first, self.arrivals[owner, limb][begun - 1])
        return first

    def _last_beat(self, dancer: int, sign: Sign) -> float:
        """A contact lasts until it is released or replaced, or to the end of its written length.

        One that has no length and is not held also ends when one of its limbs next moves.
        """
        if "passing" in sign.words:
            return sign.beat
        last = sign.end if sign.length else math.inf
        ends_on_moving = not sign.length and "held" not in sign.words
        after = sign.beat + _JUST_AFTER
        for limb in _limbs_engaged(dancer, sign):
            last = min(last, _next_beat(self.releases[limb], after))
            if ends_on_moving:
                last = min(last, _next_beat(self.departures[limb], after))
        return last


def _is_lift_in_hold(sign: Sign, before: Sign | None) -> bool:
    """Whether a hand bears, for a time, what it holds already. The hold goes on after that."""
    if not (before and before.other and sign.other and sign.kind == "bears" and sign.length):
        return False
    is_same = (before.partner, before.other.name) == (sign.partner, sign.other.name)
    return is_same and "held" in before.words


def _limbs_engaged(dancer: int, sign: Sign) -> list[_DancerLimb]:
    """Returns the limbs that a contact takes up.

    A hand or a foot that is touched is engaged too. A hand laid on an arm leaves that arm free.
    """
    limbs = [(dancer, sign.part.limb)]
    if sign.other and sign.other.name in (*HAND_PARTS, "foot"):
        owner = dancer if sign.partner is None else sign.partner
        limbs.append((owner, sign.other.limb))
    return limbs


def _next_beat(beats: list[float], earliest: float) -> float:
    """Returns the first of these rising beats that is not before `earliest`, or infinity."""
    index = bisect_left(beats, earliest)
    return beats[index] if index < len(beats) else math.inf
