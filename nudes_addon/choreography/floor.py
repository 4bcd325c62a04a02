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
POSE = "pose"  # One that has no name. The limbs and the back are wholly as their own signs say.


class FloorMove(NamedTuple):
    """The dancer goes to a position on the floor, or travels or goes over on it.

    The engine finds the way from wherever the dancer is. A `Turn` that is made on the floor is a
    log roll for one who lies, and a spin for anyone else.

    Attributes:
        span: The move is over by its end. It begins earlier than its start if it must.
        kind: GO, FALL, ROLL, CRAWL, SLIDE, SOMERSAULT, CARTWHEEL or POSE.
        position: For GO and FALL, one of FLOOR_POSITIONS.
        side: -1 or 1. It is the side of a sided position, or the side that leads a crawl.
        way: For CRAWL and SLIDE, the unit direction against the dancer's front. For a POSE, it
            is the millimetres that the hips travel.
        amount: The steps of a crawl, the millimetres of a slide, or those by which a POSE is clear
            of the floor. For the rest, it is whole turns, positive forward or to the right.
        bearing: For a POSE, the degrees by which the hips are turned to the right of the front,
            then tilted to the right, and then bent forward.
    """

    span: Span
    kind: str = GO
    position: str = ""
    side: int = 1
    way: complex = 0j
    amount: float = 0.0
    bearing: tuple[float, float, float] = (0.0, 0.0, 0.0)

    @property
    def ends_standing(self) -> bool:
        return self.kind in (SOMERSAULT, CARTWHEEL) or self.position == STAND

    def mirrored(self) -> "FloorMove":
        """Returns the same move to the other side."""
        amount = -self.amount if self.kind in (ROLL, CARTWHEEL) else self.amount
        turn, tilt, bend = self.bearing
        return self._replace(
            side=-self.side, way=self.way.conjugate(), amount=amount, bearing=(-turn, -tilt, bend)
        )

    @property
    def can_open(self) -> bool:
        """Whether it can be the starting position."""
        return self.kind in (GO, POSE)
