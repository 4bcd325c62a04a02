"""What bears the weight, and how the whole body travels and turns."""

from typing import NamedTuple

from .goals import Vector
from .parts import Part
from .spans import Span

NATURAL_STEP = 0.62  # forward, in lengths of the leg
SIDEWAYS = 0.7  # a step to the side, against one forward
# A turn is made on the feet; by the steps of a curved path; or all of a piece, on the floor.
PIVOT, CURVE, SPIN = "pivot", "curve", "spin"


class Level(NamedTuple):
    """Of a leg that bears weight."""

    rise: float = 0.0  # from 0, flat, through 1, demi-pointe, to 2, pointe
    bend: float = 0.0  # of the knee; or how far a kneeling thigh leans back
    knee: float = 0.0  # how far to the right of its foot the knee points


class Placing(NamedTuple):
    """Of a foot, a knee, a hand or the hips."""

    part: Part
    way: complex = 0j  # in natural steps, against the front
    level: Level | None = Level()  # None keeps it
    strike: str = ""  # `heel` or `sole`, if that is to land first
    pin: complex = 0j  # the way that it lies from its twin
    # Exact places, from the middle of the stance and against the front: of its own ankle, and of
    # the ankle of the other foot, which stays.
    ankle: complex | None = None
    twin: complex | None = None


class Step(NamedTuple):
    """The weight goes to one support, or to two at once. They land as its span begins.

    They reach their level by its end. A foot that is down and goes nowhere only changes its level.
    """

    span: Span
    placings: tuple[Placing, ...]
    keeps_other: bool = False
    drift: complex = 0j  # the way that a step goes which has none of its own
    is_pivot: bool = False  # It only names the feet that a turn is on.
    slides: bool = False  # The foot keeps to the floor.
    within: Span | None = None  # the time that the foot has for getting there


class Footprint(NamedTuple):
    """A foot's place and time, settled already. It bears weight for the span.

    One that begins as the same foot's last one ends goes on from it, and only changes its level.
    """

    part: Part
    span: Span
    place: Vector  # of its tip, on the ground
    yaw: float
    level: Level = Level()
    normal: Vector = (0.0, 1.0, 0.0)  # of the ground
    strike: float | None = None  # its pitch as it lands; under 0 is heel first
    push: float | None = None  # and as it leaves
    lift: float = 0.0  # how much more the knee bends on its way here than it must


class Flight(NamedTuple):
    span: Span
    may_last: bool = False  # longer than a jump can, as when a partner carries the dancer


class Elevation(NamedTuple):
    """At one moment of a flight, the body's lowest point is this high."""

    span: Span
    height: float


class Turn(NamedTuple):
    """Of the whole body, to the right. It is not wrapped, and so tells the way round."""

    span: Span
    angle: float
    kind: str = PIVOT


class Location(NamedTuple):
    """The steps since the last location are stretched and aimed to be here by this moment."""

    span: Span
    place: complex
