"""Contacts: a part meets another part of the same dancer, a partner or the floor."""

from typing import NamedTuple

from .goals import Vector
from .parts import HAND_PARTS, Part
from .spans import Span

# The kinds of contact.
RELATION = "relation"  # A limb points at the other part, or the head looks at it.
NEAR = "near"  # The part stops a little short of the other.
TOUCH = "touch"
BEARING = "bearing"  # The part touches the other, and carries its weight.


class Site(NamedTuple):
    """An exact place on a figure, for a contact that is not simply with a named part.

    Attributes:
        segment: The index, in the figure, of the posed part that the place is on.
        point: The place in millimetres from that part's joint, on that part's axes.
        normal: The unit vector from the place toward whatever touches it. For a touching hand it
            is on the segment's axes. For a touching foot it is on the axes of the dancer's front.
    """

    segment: int
    point: Vector
    normal: Vector


class Contact(NamedTuple):
    """A part meets another, and stays with it for a time.

    Attributes:
        part: The dancer's own part, which goes to make the contact.
        span: The contact is made by the start of this span, and kept to its end. A contact in
            passing has no length, and one that is never released ends at infinity.
        kind: RELATION, NEAR, TOUCH or BEARING.
        other: The part that is met. It may be the FLOOR, or the BODY if there is a `site`.
        partner: The index of the dancer who owns `other`, or None if it is this dancer.
        surface: The side of `other` that is met, as an outward unit vector on that part's axes.
            None leaves the choice to the engine.
        is_surrounding: Whether the hand curls at the wrist, to wrap round the other part.
        is_hold: Whether each hand in the contact closes its fingers.
        is_leaning: Whether the two dancers lean away from each other, in a counterbalance.
        is_spaced: Whether a formation keeps the two dancers within reach, so they need no steering.
        site: The exact place that is met. With a site, the elbow or the knee keeps pointing as
            the limb's own goals have it.
        within: The time allowed for approach and release. The part does not set off before this
            span starts, and has left by its end. None leaves the timing to the engine.
    """

    part: Part
    span: Span
    kind: str
    other: Part
    partner: int | None = None
    surface: Vector | None = None
    is_surrounding: bool = False
    is_hold: bool = False
    site: Site | None = None
    within: Span | None = None
    is_leaning: bool = False
    is_spaced: bool = False

    @property
    def is_mutual(self) -> bool:
        """Whether the other part comes half way, as when two hands or two feet meet."""
        if self.kind == RELATION:
            return False
        are_alike = self.part.name == self.other.name
        are_hands = self.part.name in HAND_PARTS and self.other.name in HAND_PARTS
        return are_alike or are_hands
