"""Lowers a score's contacts: when each is made, and how long it lasts."""

import math
from bisect import bisect_left
from collections import defaultdict

from ....choreography.contacts import BEARING, NEAR, RELATION, TOUCH, Contact
from ....choreography.goals import vector_of
from ....choreography.model import Choreography
from ....choreography.parts import Part
from ....choreography.supports import Flight
from ..model import CONTACTS, PLACE, Sign
from .clock import between
from .gestures import GESTURES

_KINDS = {"addresses": RELATION, "nears": NEAR, "bears": BEARING}


def _is_hold(sign: Sign) -> bool:
    """A grasp, or a touch of a partner that is kept up."""
    is_kept = "held" in sign.words or sign.length > 0 or sign.kind == "bears"
    is_partnered = sign.partner is not None and sign.kind in ("touches", "bears")
    return sign.kind == "grasps" or (is_partnered and is_kept)


class Contacts:
    """One lasts until it is released or replaced; or if it is not held, until its limb moves."""

    def __init__(self, danced: list[list[Sign]], end: float) -> None:
        self.danced, self.end = danced, end
        # By dancer and limb.
        self.moves: dict[tuple[int, Part], list[float]] = defaultdict(list)
        self.arrivals: dict[tuple[int, Part], list[float]] = defaultdict(list)
        self.stops: dict[tuple[int, Part], list[float]] = defaultdict(list)
        for number, signs in enumerate(danced):
            for sign in signs:
                if sign.kind in (*GESTURES, "step") and not sign.is_start:
                    self.moves[number, sign.part.limb].append(sign.beat)
                    self.arrivals[number, sign.part.limb].append(sign.end)
                elif sign.kind in (*CONTACTS, "releases"):
                    for key in self._movers(number, sign):
                        self.stops[key].append(sign.beat)
        for beats in self.stops.values():
            beats.sort()

    def _movers(self, number: int, sign: Sign) -> list[tuple[int, Part]]:
        """Of two hands, both are; a hand that is laid on an arm leaves that one free."""
        movers = [(number, sign.part.limb)]
        if sign.other and sign.other.name in ("hand", "fingers", "palm", "foot"):
            movers.append((number if sign.partner is None else sign.partner, sign.other.limb))
        return movers

    def _first_beat(self, number: int, sign: Sign) -> float:
        """A gesture that is under way is what makes the contact."""
        beats = [sign.beat]
        for key in (
            self._movers(number, sign)
            if not (sign.is_start or sign.length or "passing" in sign.words)
            else ()
        ):
            last = bisect_left(self.moves[key], sign.beat + 1e-6)
            beats += self.arrivals[key][max(last - 1, 0) : last] * (key[1].name == "arm")
        return max(beats)

    def _last_beat(self, number: int, sign: Sign) -> float:
        if "passing" in sign.words:
            return sign.beat
        lasts = [sign.end if sign.length else math.inf]
        for key in self._movers(number, sign):
            sources = [(self.stops[key], 1e-6)]
            sources += [(self.moves[key], 0.0 if sign.is_start else 1e-6)] * (
                not sign.length and "held" not in sign.words
            )
            for beats, after in sources:
                lasts += beats[(first := bisect_left(beats, sign.beat + after)) : first + 1]
        return min(lasts)

    def add_to(self, dances: list[Choreography]) -> None:
        for number, signs in enumerate(self.danced):
            own = [sign for sign in signs if sign.kind in CONTACTS]
            # In a starting position, a hand's last contact stands.
            starts = {sign.part.limb: sign for sign in own if sign.is_start}
            for sign in (
                sign for sign in own if not sign.is_start or starts[sign.part.limb] is sign
            ):
                contact = self._contact(number, sign)
                dances[number].contacts.append(contact)
                if contact.kind == BEARING and sign.partner is not None:
                    lift = between(
                        max(contact.span.start, 0), min(contact.span.end, self.end), sign.line
                    )
                    dances[sign.partner].flights.append(Flight(lift, may_last=True))

    def _contact(self, number: int, sign: Sign) -> Contact:
        assert sign.other is not None
        last = self._last_beat(number, sign)
        return Contact(
            sign.part,
            between(min(self._first_beat(number, sign), last), last, sign.line),
            _KINDS.get(sign.kind, TOUCH),
            sign.other,
            sign.partner,
            vector_of(sign.ways[0].vector) if sign.ways and sign.ways[0] != PLACE else None,
            is_surrounding=sign.kind == "grasps",
            is_hold=_is_hold(sign),
        )
