"""The barre: where it stands, and when the dancer may rest a hand on it."""

from typing import NamedTuple

from .spans import Span


class BarreHold(NamedTuple):
    """A time in which the dancer rests whichever hand is nearer on the barre.

    The first hold of a dance also sets the barre up, within reach of where the dancer then stands.

    Attributes:
        span: The hand is there by its start, and leaves after its end, which may be infinite.
        way: The level direction from the dancer to the barre, in radians to the right of the
            audience. The rail runs square to it.
    """

    span: Span
    way: float
