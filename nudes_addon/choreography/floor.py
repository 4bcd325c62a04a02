"""Floor work: the positions that are not on the feet alone, and the moves to and in them."""

from typing import NamedTuple

from .spans import Span

STAND = "stand"
# Each of these is on one side, and has a mirror image.
SIDED_POSITIONS = ("half-kneel", "side-sit", "side")
FLOOR_POSITIONS = (
    *(STAND, "squat", "crouch", "half-kneel", "kneel", "kneel-back", "kneel-low"),
    *("all-fours", "knees-elbows", "plank", "forearm-plank", "pike", "handstand"),
    *("sit", "side-sit", "lean-back", "recline", "crab", "bridge"),
    *("back", "side", "front", "sphinx", "shoulder-bridge", "shoulder-stand"),
)
LYING = ("back", "side", "front")

# The kinds of move.
GO = "go"
FALL = "fall"
ROLL = "roll"
CRAWL = "crawl"
SLIDE = "slide"
SOMERSAULT = "somersault"
CARTWHEEL = "cartwheel"


class FloorMove(NamedTuple):
    """The dancer goes to a position on the floor, or travels or goes over on it.

    The engine finds the way from wherever the dancer is. A `Turn` that is made on the floor is a
    log roll for one who lies, and a spin for anyone else.

    Attributes:
        span: The move is over by its end. It begins earlier than its start if it must.
        kind: GO, FALL, ROLL, CRAWL, SLIDE, SOMERSAULT or CARTWHEEL.
        position: For GO and FALL, one of FLOOR_POSITIONS.
        side: -1 or 1. It is the side of a sided position, or the side that leads a crawl.
        way: For CRAWL and SLIDE, the unit direction against the dancer's front.
        amount: The steps of a crawl, or the millimetres of a slide. For the rest, it is whole
            turns, which are positive forward or to the right.
    """

    span: Span
    kind: str = GO
    position: str = ""
    side: int = 1
    way: complex = 0j
    amount: float = 0.0

    @property
    def ends_standing(self) -> bool:
        return self.kind in (SOMERSAULT, CARTWHEEL) or self.position == STAND

    def mirrored(self) -> "FloorMove":
        """Returns the same move to the other side."""
        amount = -self.amount if self.kind in (ROLL, CARTWHEEL) else self.amount
        return self._replace(side=-self.side, way=self.way.conjugate(), amount=amount)
