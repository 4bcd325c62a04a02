"""Groups: one part that many dancers dance, and the formations that they stand in."""

from typing import NamedTuple

from .spans import Span

LINE = "line"
COLUMN = "column"
CIRCLE = "circle"
PAIRS = "pairs"
BLOCK = "block"
SHAPES = (LINE, COLUMN, CIRCLE, PAIRS, BLOCK)
# The ways to face in a circle, in quarter turns to the right of its centre.
CIRCLE_FACINGS = {"in": 0, "right": 1, "out": 2, "left": -1}


class Formation(NamedTuple):
    """How a group stands.

    Attributes:
        span: The time in which its dancers walk there.
        shape: One of SHAPES.
        apart: The millimetres between neighbours. None is what suits the shape.
        facing: For a circle, one of CIRCLE_FACINGS.
        is_joined: Whether those who are side by side hold hands.
    """

    span: Span
    shape: str
    apart: float | None = None
    facing: str = "in"
    is_joined: bool = False


class Group(NamedTuple):
    """The dancers who share one part.

    Attributes:
        size: How many they are.
        formation: How they stand at the start. None is what suits so many.
        is_mirrored: Whether every second one dances to the other side.
        canon: The beats by which each follows the one before.
        line: The line of the source that says so.
    """

    size: int = 1
    formation: Formation | None = None
    is_mirrored: bool = False
    canon: float = 0.0
    line: int = 0


SOLO = Group()
