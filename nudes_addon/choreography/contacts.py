"""Parts that meet each other, a partner or the floor."""

from typing import NamedTuple

from .goals import Vector
from .parts import HAND_PARTS, Part
from .spans import Span

RELATION, NEAR, TOUCH, BEARING = "relation", "near", "touch", "bearing"


class Site(NamedTuple):
    """An exact place on a figure."""

    segment: int  # the number of the posed part that it is on
    point: Vector  # from that part's joint, on its axes
    normal: (
        Vector  # the way out from there: on those axes for a hand, and on the front's for a foot
    )


class Contact(NamedTuple):
    """It is made by its start, and kept to its end. One in passing has no length."""

    part: Part
    span: Span
    kind: str
    other: Part
    partner: int | None = None  # whose the other part is, if not the dancer's own
    surface: Vector | None = None  # which side of that part
    is_surrounding: bool = False
    is_hold: bool = False  # Any hand in it closes its fingers.
    site: Site | None = None  # With one, the elbow or the knee points as its limb's goals have it.
    within: Span | None = None  # The part does not set off before this, and has left by its end.

    @property
    def is_mutual(self) -> bool:
        """Whether the other part comes half way."""
        names = {self.part.name, self.other.name}
        return self.kind != RELATION and (len(names) == 1 or names <= {*HAND_PARTS})
