"""Lowers a stave's lines for the floor, for partners and for a group."""

import math

from ....choreography.contacts import BEARING, TOUCH, Contact
from ....choreography.model import Choreography
from ....choreography.parts import Part
from ....choreography.spans import LONG_AGO, Span
from .phrasing import Phrasing


def add_company(dance: Choreography, phrasing: Phrasing) -> None:
    # By hand, and by whether it is a lift, the index of each contact that is not yet released.
    holding: dict[tuple[int, bool], int] = {}
    for key, frame in enumerate(phrasing.frames):
        if frame.floor:
            span = _leading_to(phrasing, key, frame.floor.span)
            dance.floor_moves.append(frame.floor._replace(span=span))
        if frame.formation:
            span = _leading_to(phrasing, key, frame.formation.span)
            if key:
                # A step lands as its span begins, and the feet are to close on this frame.
                beat = min(1, span.lasting / 2)
                span = span._replace(start=span.start + beat, end=span.end + beat)
            dance.formations.append(frame.formation._replace(span=span))
        beat = phrasing.beats[key] if key else LONG_AGO
        for contact in frame.contacts:
            end = phrasing.beats[key] + contact.span.end if contact.span.end else beat
            dance.contacts.append(contact._replace(span=contact.span._replace(start=beat, end=end)))
        for grip in frame.grips:
            if (index := holding.pop((grip.side, grip.is_lift), None)) is not None:
                held = dance.contacts[index]
                dance.contacts[index] = held._replace(span=held.span._replace(end=beat))
            if grip.partner is not None and grip.other:
                holding[grip.side, grip.is_lift] = len(dance.contacts)
                contact = Contact(
                    Part("hand", grip.side),
                    Span(beat, math.inf, grip.line),
                    BEARING if grip.is_lift else TOUCH,
                    grip.other,
                    grip.partner,
                    is_surrounding=not grip.is_lift,
                    is_hold=True,
                    is_leaning=grip.is_leaning,
                )
                dance.contacts.append(contact)


def _leading_to(phrasing: Phrasing, key: int, written: Span) -> Span:
    """Returns the time of the way to a frame: as long as `written`, or from the last frame."""
    if key == 0:
        return Span.at_start(written.line)
    end = phrasing.beats[key]
    start = end - written.lasting if written.lasting else phrasing.beats[key - 1]
    return Span(max(start, 0), end, written.line)
