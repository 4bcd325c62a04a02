"""Gives each dancer of a group a Choreography of their own, from the one part that they share."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...choreography.contacts import TOUCH, Contact
from ...choreography.groups import BLOCK, CIRCLE, LINE, Formation, Group
from ...choreography.mirror import mirrored
from ...choreography.model import Choreography
from ...choreography.parts import Part
from ...choreography.spans import LONG_AGO, Span
from ...motion.poses.dancer import Dancer
from ..text.cast import Call
from ..text.group_words import misfit
from ..text.limits import MAX_DANCERS
from ..text.words import Reporter
from .following import Follower
from .formations import Slot, assignment, slots_of
from .walking import Standing, footwork_in, haste

UNNAMED = "Dancer"  # It goes before the number of each, in a group that has no name.
_LONGEST_LINE = 8  # A larger group stands in a block, if nothing says otherwise.
_BETWEEN_GROUPS = 1900.0  # Millimetres, if they have no places written.


class Member(NamedTuple):
    """One dancer of a score.

    Attributes:
        stave: The index of the part that they dance.
        call: Their name and figure. In a group, the name ends in their number.
        is_mirrored: Whether they dance it to the other side.
        delay: The beats by which they dance it later than it is written.
    """

    stave: int
    call: Call
    is_mirrored: bool = False
    delay: float = 0.0


class Ensemble:
    """All the dancers of a score, whose staves may each be for a group.

    Attributes:
        members: The dancers, stave by stave.
        firsts: For each stave, the index of its first dancer.
    """

    def __init__(self, calls: Sequence[Call], groups: Sequence[Group], reporter: Reporter) -> None:
        self._groups = groups
        self._reporter = reporter
        self.firsts = list(accumulate((group.size for group in groups[:-1]), initial=0))
        self.members: list[Member] = []
        for stave, (call, group) in enumerate(zip(calls, groups, strict=True)):
            for number in range(group.size):
                name = f"{call.name or UNNAMED} {number + 1}" if group.size > 1 else call.name
                is_mirrored = group.is_mirrored and number % 2 == 1
                member = Member(stave, call._replace(name=name), is_mirrored, number * group.canon)
                self.members.append(member)
            if len(self.members) > MAX_DANCERS:
                reporter.fail(group.line or None, f"over the limit of {MAX_DANCERS} dancers")

    @property
    def delay(self) -> float:
        """The beats by which the last dancer of any canon ends after the score."""
        return max(member.delay for member in self.members)

    def partner_of(self, number: int, stave: int) -> int:
        """Returns the dancer of a stave whom this one means by it: the one of the same rank."""
        rank = number - self.firsts[self.members[number].stave]
        return self.firsts[stave] + min(rank, self._groups[stave].size - 1)

    def dances(
        self, parts: list[Choreography], dancers: list[Dancer], is_placed: list[bool]
    ) -> list[Choreography]:
        """Returns each dancer's Choreography. `is_placed` tells which staves say where to start."""
        for part, group in zip(parts, self._groups, strict=True):
            self._check(part, group)
        if len(parts) == len(self.members):
            return parts
        dances = []
        for stave, part in enumerate(self._side_by_side(parts, is_placed)):
            first, group = self.firsts[stave], self._groups[stave]
            numbers = range(first, first + group.size)
            own = [self._copy(part, number, dancers[number]) for number in numbers]
            dances += (
                _in_formations(own, group, dancers[first], first, self._reporter)
                if own[1:]
                else own
            )
        return dances

    def _check(self, part: Choreography, group: Group) -> None:
        reporter = self._reporter
        for contact in part.contacts:
            if contact.partner is not None and self._groups[contact.partner].size != group.size:
                message = "each dancer of a group needs a partner, so both must be of one size"
                reporter.fail(contact.span.line, message)
        for formation in part.formations:
            if reason := misfit(formation, group):
                reporter.fail(formation.span.line, reason)
            for span in footwork_in(part, formation.span):
                reason = f"the `formation` on line {formation.span.line} has its own steps"
                reporter.warn(span.line, f"this is left out, as {reason}")
        for before, formation in pairwise(part.formations):
            if formation.span.start < before.span.end - 1e-6:
                message = f"the `formation` on line {before.span.line} is still under way"
                reporter.fail(formation.span.line, message)

    def _side_by_side(self, parts: list[Choreography], is_placed: list[bool]) -> list[Choreography]:
        """Sets out the staves that have no place in a row, with room for each one's group."""
        widths = {}
        for stave, (part, group) in enumerate(zip(parts, self._groups, strict=True)):
            if not is_placed[stave]:
                slots = slots_of(_first_formation(part, group), group.size, part.front)
                widths[stave] = 2 * max(abs(slot.place.imag) for slot in slots) + _BETWEEN_GROUPS
        edge = -sum(widths.values()) / 2
        parts = list(parts)
        for stave, width in widths.items():
            parts[stave] = replace(parts[stave], place=1j * (edge + width / 2))
            edge += width
        return parts

    def _copy(self, part: Choreography, number: int, dancer: Dancer) -> Choreography:
        """Returns the part as one dancer has it, but still in the group's own place."""
        member = self.members[number]
        dance = part
        if member.is_mirrored:
            place = part.starting_place
            dance = mirrored(part.moved(-part.front, place, 0j), dancer.twin_of)
            dance = dance.moved(part.front, 0j, place)
        if member.delay:
            dance = dance.with_spans(lambda span: _later(span, member.delay))
        contacts = [
            each
            if each.partner is None
            else each._replace(partner=self.partner_of(number, each.partner))
            for each in dance.contacts
        ]
        return replace(dance, contacts=contacts, formations=part.formations)


def _later(span: Span, beats: float) -> Span:
    start, end = (time if time <= LONG_AGO else time + beats for time in (span.start, span.end))
    return span._replace(start=start, end=end)


def _first_formation(part: Choreography, group: Group) -> Formation:
    starting = [each for each in part.formations if each.span.is_start]
    usual = Formation(Span.at_start(group.line), LINE if group.size <= _LONGEST_LINE else BLOCK)
    formation = starting[-1] if starting else group.formation or usual
    return formation._replace(span=Span.at_start(formation.span.line))


def _in_formations(
    dances: list[Choreography], group: Group, dancer: Dancer, first: int, reporter: Reporter
) -> list[Choreography]:
    """Takes a group's dances to their slots, and on through each change of formation.

    `first` is the index of its first dancer, among all of the score's.
    """
    part = dances[0]
    centre = part.starting_place
    changes = [each for each in part.formations if not each.span.is_start]
    formations = [_first_formation(part, group), *changes]
    slots = slots_of(formations[0], group.size, part.front)
    dances = [
        dance.moved(slot.yaw - part.front, centre, centre + slot.place)
        for dance, slot in zip(dances, slots, strict=True)
    ]
    is_travel_needed = bool(changes) or formations[0].shape == CIRCLE
    spans = [change.span for change in changes]
    followers = [Follower(dance, dancer, spans, is_travel_needed) for dance in dances]
    order = list(range(group.size))
    for formation, following in zip(formations, [*changes, None], strict=True):
        if formation is not formations[0]:
            places = [follower.standing.place for follower in followers]
            centre = sum(places) / len(places)
            slots = slots_of(formation, group.size, part.front)
            order = assignment(places, [centre + slot.place for slot in slots])
            ways = [centre + slots[slot].place - at for slot, at in zip(order, places, strict=True)]
            if reason := haste(part, formation.span, max(map(abs, ways))):
                reporter.warn(formation.span.line, reason)
            for follower, slot in zip(followers, order, strict=True):
                follower.walk(formation.span, Standing(centre + slots[slot].place, slots[slot].yaw))
        until = following.span.start if following else math.inf
        for follower in followers:
            follower.go_on(until, centre if formation.shape == CIRCLE else None)
        if formation.is_joined:
            held = Span(formation.span.end, until, formation.span.line)
            _join_hands([follower.dance for follower in followers], slots, order, held, first)
    return [follower.finished() for follower in followers]


def _join_hands(
    dances: list[Choreography], slots: list[Slot], order: list[int], span: Span, first: int
) -> None:
    """Has each dancer take the left hand of the one on their right."""
    hold = Contact(Part("hand", 1), span, TOUCH, Part("hand", -1), is_hold=True, is_spaced=True)
    dancer_in = {slot: number for number, slot in enumerate(order)}
    for dance, slot in zip(dances, order, strict=True):
        if (right := slots[slot].right) is not None:
            dance.contacts.append(hold._replace(partner=first + dancer_in[right]))
