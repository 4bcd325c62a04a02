"""Finds a party's lifts and supported turns, and adds to its dances what those imply."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...choreography.contacts import BEARING, TOUCH, Contact
from ...choreography.model import Choreography
from ...choreography.parts import HAND_PARTS
from ...choreography.spans import Span
from ...choreography.supports import PIVOT, Flight
from ...geometry.arrays import Floats
from ...motion.easing import ease
from ...motion.poses.dancer import Dancer
from .agenda import Trouble
from .curves.timing import span_weights
from .floor.itinerary import itinerary_of
from .promenades import is_slow

# These are in seconds.
_EARLIEST_TAKE_OFF = 0.45  # The two pliés come first.
_LAST_LANDING = 0.7  # Before the end of the samples, for a lift that is never released.
_SHORTEST_LIFT = 0.6
_RISING_TIME = 0.8
_LOWERING_TIME = 1.0
_PUSHING_TIME = 0.3  # For so long after the take-off, the partner's own spring helps.
_LOADING_TIME = 0.55  # In this the load passes to the bearer, or back.
_PLIE_TIME = 0.55  # For the bearer's knees to bend, or to stretch.
_SAME_TIME = 0.05

_MOST_CHANGING_SHARE = 0.45  # Of a short lift, for going up or for coming down.
_BEARERS_PLIE = math.radians(50)
_HEAVIEST_LOAD = 1.5  # Against the bearer's own mass.
# A partner who pivots farther than this in a supporting hold turns within the hands.
_MOST_TURN_IN_GRIP = math.radians(60)
_GIRDLE = ("waist", "hips", "hip", "pelvis")
_LIFTED_BY = (*_GIRDLE, "chest", "torso")


class Lift(NamedTuple):
    """One dancer bears another. Both are given by their indices in the party.

    Attributes:
        span: From the take-off to the landing.
        contact: One of the contacts that bear the weight.
    """

    bearer: int
    borne: int
    span: Span
    contact: Contact

    def aloft(self, times: Floats) -> Floats:
        """Returns a weight that is 0 on the floor, and 1 while the partner is held up."""
        longest = _MOST_CHANGING_SHARE * self.span.lasting
        rising = (times - self.span.start) / min(_RISING_TIME, longest)
        lowering = (self.span.end - times) / min(_LOWERING_TIME, longest)
        return ease(np.minimum(rising, lowering))

    def load(self, times: Floats) -> Floats:
        """Returns the share of the partner's weight that the bearer has."""
        borne = Span(self.span.start + _PUSHING_TIME, self.span.end - _PUSHING_TIME)
        return _weights(times, borne, _LOADING_TIME)

    def nearness(self, times: Floats) -> Floats:
        """Returns 1 all through the lift and its pliés, and 0 well away from it."""
        return ease(2 * _weights(times, self.span, 2 * _PLIE_TIME))

    def plie(self, times: Floats) -> Floats:
        """Returns the least flexion of the bearer's knees, which is greatest at either end."""
        moments = (Span(time, time) for time in (self.span.start, self.span.end))
        bends: Floats = _BEARERS_PLIE * np.maximum(
            *(_weights(times, e, _PLIE_TIME) for e in moments)
        )
        return bends


def _weights(times: Floats, span: Span, fade: float) -> Floats:
    weights = np.zeros(len(times))
    rows, own = span_weights(times, span, fade, fade)
    weights[rows] = own
    return weights


def is_supporting(contact: Contact) -> bool:
    """Tells whether a hand is on a partner's waist or hips, to steady or to lift them."""
    is_on_girdle = contact.other.name in _GIRDLE or contact.kind == BEARING
    return contact.partner is not None and contact.part.name in HAND_PARTS and is_on_girdle


class Lifting:
    """A party's dances, in seconds, made ready for its lifts.

    Attributes:
        dances: They have a flight for each partner who is borne.
        lifts: Those that can be made.
        troubles: By dancer, why the others cannot.
    """

    def __init__(self, dancers: list[Dancer], dances: list[Choreography], end: float) -> None:
        """`end` is the time of the last sample."""
        self._dancers = dancers
        self.dances = list(dances)
        self.lifts: list[Lift] = []
        self.troubles: list[list[Trouble]] = [[] for _ in dances]
        for lift in _written_lifts(dances, end):
            if reason := self._obstacle(lift):
                self._refuse(lift, reason)
            else:
                self._add(lift)
        for member, dance in enumerate(self.dances):
            contacts = [
                _turning_within(contact, dances) for contact in _without_doubles(dance.contacts)
            ]
            self.dances[member] = replace(dance, contacts=contacts)

    def _obstacle(self, lift: Lift) -> str:
        """Returns why a lift cannot be made, or else nothing."""
        bearer, borne = (self._dancers[member] for member in (lift.bearer, lift.borne))
        dance = self.dances[lift.bearer]
        others = [each for each in self.lifts if _overlap(each.span, lift.span)]
        spells = itinerary_of(dance, bearer.leg_length).spells
        masses = [dancer.rest.figure.masses().sum() for dancer in (bearer, borne)]
        if lift.contact.part.name not in HAND_PARTS:
            return "only the hands can lift"
        if lift.contact.other.name not in _LIFTED_BY:
            return "a partner is lifted by the waist, the hips or the chest"
        if lift.span.lasting < _SHORTEST_LIFT:
            return f"it needs at least {_SHORTEST_LIFT:g} seconds; give it a length"
        if any(each.borne == lift.borne for each in others):
            return "another dancer bears that partner then"
        if any(lift.borne == each.bearer or lift.bearer == each.bearer for each in others):
            return "one of the two bears someone already"
        if any(_overlap(flight.span, lift.span) for flight in dance.flights):
            return "the bearer is in the air then"
        if any(_overlap(spell.span, lift.span) for spell in spells):
            return "the bearer is on the floor then"
        if masses[1] > _HEAVIEST_LOAD * masses[0]:
            return f"the partner is over {_HEAVIEST_LOAD:g} times as heavy as the bearer"
        return ""

    def _refuse(self, lift: Lift, reason: str) -> None:
        """The bearer only touches the partner."""
        dance = self.dances[lift.bearer]
        contacts = [
            contact._replace(kind=TOUCH)
            if contact.kind == BEARING and lift.span.line == contact.span.line
            else contact
            for contact in dance.contacts
        ]
        self.dances[lift.bearer] = replace(dance, contacts=contacts)
        self.troubles[lift.bearer].append(Trouble(lift.span, f"this lift is not made, as {reason}"))

    def _add(self, lift: Lift) -> None:
        """The partner flies throughout, and turns with the bearer unless told otherwise."""
        dance = self.dances[lift.borne]
        span = lift.span
        aloft = Span(span.start + _SAME_TIME, span.end - _SAME_TIME)
        steps = []
        for step in dance.steps:
            if not aloft.start < step.span.start < aloft.end:
                steps.append(step)
            elif not step.is_pivot:
                message = "this step is left out, as the dancer is lifted then"
                self.troubles[lift.borne].append(Trouble(step.span, message))
        flights = [flight for flight in dance.flights if not _overlap(flight.span, aloft)]
        flights.append(Flight(span, is_unlimited=True))
        turns = dance.turns
        if not any(_overlap(turn.span, aloft) for turn in turns):
            carrying = self.dances[lift.bearer].turns
            turns = turns + [e._replace(kind=PIVOT) for e in carrying if _overlap(e.span, aloft)]
        self.dances[lift.borne] = replace(dance, steps=steps, flights=flights, turns=turns)
        self.lifts.append(lift)


def _written_lifts(dances: list[Choreography], end: float) -> list[Lift]:
    """Returns the lifts in order of time. Contacts of one couple that overlap make one lift."""
    bearing = [
        (member, contact)
        for member, dance in enumerate(dances)
        for contact in dance.contacts
        if contact.kind == BEARING and contact.partner is not None
    ]
    lifts: list[Lift] = []
    latest: dict[tuple[int, int], int] = {}
    for bearer, contact in sorted(bearing, key=lambda entry: entry[1].span.start):
        assert contact.partner is not None
        start = max(contact.span.start, _EARLIEST_TAKE_OFF)
        span = contact.span._replace(start=start, end=min(contact.span.end, end - _LAST_LANDING))
        number = latest.get((bearer, contact.partner))
        if number is not None and start <= lifts[number].span.end + _SAME_TIME:
            joined = lifts[number].span._replace(end=max(span.end, lifts[number].span.end))
            lifts[number] = lifts[number]._replace(span=joined)
        else:
            latest[bearer, contact.partner] = len(lifts)
            lifts.append(Lift(bearer, contact.partner, span, contact))
    return lifts


def _without_doubles(contacts: list[Contact]) -> list[Contact]:
    """Leaves out a contact that bears what its hand holds anyway, for the hand not to let go."""

    def is_within(bearing: Contact, hold: Contact) -> bool:
        is_alike = (bearing.part, bearing.partner) == (hold.part, hold.partner)
        lasts = hold.span.start <= bearing.span.start and bearing.span.end <= hold.span.end
        return is_alike and lasts and hold.kind == TOUCH

    return [
        contact
        for contact in contacts
        if contact.kind != BEARING or not any(is_within(contact, each) for each in contacts)
    ]


def _turning_within(contact: Contact, dances: list[Choreography]) -> Contact:
    """Returns a supporting hold with no fixed place on the partner, if the partner turns in it."""
    if contact.partner is None or not is_supporting(contact):
        return contact
    turns = (turn for turn in dances[contact.partner].turns if _overlap(turn.span, contact.span))
    quick = [turn for turn in turns if turn.kind == PIVOT and not is_slow(turn)]
    if any(abs(turn.angle) > _MOST_TURN_IN_GRIP for turn in quick):
        return contact._replace(surface=None, other=contact.other._replace(name="waist", side=0))
    return contact


def _overlap(first: Span, second: Span) -> bool:
    return first.start < second.end and second.start < first.end
