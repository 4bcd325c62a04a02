"""Finds the place of each contact that is made `there`: where the limb's signs have put it."""

import math

from ....choreography.contacts import Site
from ....choreography.goals import vector_of
from ....choreography.model import Choreography
from ....choreography.parts import BODY
from ....choreography.spans import LONG_AGO, Span
from ....motion.poses.dancer import Dancer
from ...benesh.write.limb_signs import touching_signs
from ...piece.model import EXACT, TICKS, tick_of
from ...piece.movements import movements_of
from ...piece.outline import Outline


def add_sites(dance: Choreography, dancer: Dancer, last_beat: float) -> None:
    """A Benesh contact sign has the same meaning, so the places are found as that one's are."""
    waiting = [n for n, each in enumerate(dance.contacts) if each.other == BODY and not each.site]
    if not waiting:
        return
    outline = Outline(dancer, dance, last_beat)
    for unit in {dance.contacts[number].part.limb for number in waiting}:
        numbers = [number for number in waiting if dance.contacts[number].part.limb == unit]
        ticks = [tick_of(dance.contacts[number].span.start) for number in numbers]
        lines, turnouts = outline.lines(unit)[ticks], outline.turnouts[unit.number, ticks]
        _, touches = touching_signs(dancer, dance.style, outline.limb(unit), lines, turnouts, EXACT)
        movements = movements_of(outline.spans(unit), outline.tick_at)
        starts = {each.tick: each.start / TICKS for each in movements}
        ends = {each.start: each.tick / TICKS for each in movements}
        for number, tick, segment, point, normal in zip(numbers, ticks, *touches, strict=True):
            contact = dance.contacts[number]
            span = contact.span
            # It is made during the gesture that leads to it, and left during the next.
            end = ends.get(tick_of(min(span.end, last_beat + 1)), math.inf)
            within = Span(LONG_AGO if span.is_start else starts.get(tick, LONG_AGO), end)
            site = Site(int(segment), vector_of(point), vector_of(normal))
            dance.contacts[number] = contact._replace(site=site, within=within)
