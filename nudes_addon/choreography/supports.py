"""Supports: what bears the weight, and how the whole body travels and turns."""

from typing import NamedTuple

from .goals import Vector
from .parts import Part
from .spans import Span

NATURAL_STEP = 0.62  # The length of an ordinary step forward, in lengths of the leg.
SIDEWAYS = 0.7  # The length of an ordinary step to the side, in natural steps.

# The kinds of turn.
PIVOT = "pivot"  # The dancer swivels on the feet, or turns in the air.
CURVE = "curve"  # The steps follow a curved path, and the front goes round with it.


class Level(NamedTuple):
    """How high a leg that bears weight carries the body.

    Attributes:
        rise: How far the heel is up: 0 is flat, 1 is demi-pointe and 2 is pointe.
        bend: The flexion of the knee in radians, as in a plié. For a kneeling leg, it is the angle
            by which the thigh leans back.
        knee: The radians by which the knee points to the right of its foot.
    """

    rise: float = 0.0
    bend: float = 0.0
    knee: float = 0.0


class Placing(NamedTuple):
    """Where one support of a Step goes. Places and directions are against the dancer's front.

    Attributes:
        part: The support: a foot, a knee, a hand, an elbow, the hips or the shoulders. Any but a
            foot takes the dancer to the floor, and is there by the end of its step.
        way: The direction and the length of the step, in natural steps. 0 is in place.
        level: The level that the leg reaches. None keeps the present one.
        strike: "heel" or "sole", if that part of the foot is to land first.
        pin: The unit direction in which a closing or crossing foot lies from the other foot. For
            example, 1 is in front of it. 0 leaves this unsaid.
        ankle: The exact place of the floor under the ankle, in millimetres from the middle of the
            stance. None leaves the place to the engine.
        twin: The same for the ankle of the other foot, which stays where it is. So the two
            together tell where this foot lands.
    """

    part: Part
    way: complex = 0j
    level: Level | None = Level()
    strike: str = ""
    pin: complex = 0j
    ankle: complex | None = None
    twin: complex | None = None


class Step(NamedTuple):
    """The weight goes to one support, or to two at once.

    A foot that is already down, and goes nowhere, only changes its level.

    Attributes:
        span: The supports land at its start, and reach their level by its end.
        placings: One support, or a left and a right one in that order.
        keeps_other: Whether the other foot keeps its share of the weight. Otherwise it lifts.
        drift: The travel, in natural steps, of a step whose placings have no `way` of their own.
            A Laban path sign gives one.
        is_pivot: Whether this only names the feet that a turn is made on.
        slides: Whether the foot stays on the floor all the way.
        within: The time that the foot has for its swing. None leaves that to the engine.
    """

    span: Span
    placings: tuple[Placing, ...]
    keeps_other: bool = False
    drift: complex = 0j
    is_pivot: bool = False
    slides: bool = False
    within: Span | None = None


class Footprint(NamedTuple):
    """One stance of a foot, whose place and time are already settled.

    A footprint that begins as the same foot's last one ends goes on from it, and only changes the
    level.

    Attributes:
        part: The foot.
        span: The time for which it bears weight.
        place: The point of the ground under the tip of its toes, in millimetres in the room.
        yaw: The way that it points, in radians to the right of the audience.
        level: The level of its leg.
        normal: The upward unit normal of the ground there.
        strike: Its pitch as it lands, in radians. A negative pitch is a heel strike. None leaves
            it to the engine.
        push: Its pitch at toe-off, likewise.
        lift: The radians by which the knee flexes more than it must, in the swing that leads here.
    """

    part: Part
    span: Span
    place: Vector
    yaw: float
    level: Level = Level()
    normal: Vector = (0.0, 1.0, 0.0)
    strike: float | None = None
    push: float | None = None
    lift: float = 0.0


class Flight(NamedTuple):
    """The dancer is in the air.

    Attributes:
        span: The time from take-off to landing.
        is_unlimited: Whether the flight may be longer than a real jump, as when a partner carries
            the dancer. Otherwise the dancer takes off late in a span that is too long.
    """

    span: Span
    is_unlimited: bool = False


class Elevation(NamedTuple):
    """The height of the body at one moment of a flight.

    Attributes:
        span: The moment, as a span with no length.
        height: The height of the body's lowest point above the floor, in millimetres.
    """

    span: Span
    height: float


class Turn(NamedTuple):
    """The whole body turns about the vertical, and so changes its front.

    Attributes:
        span: The time that the turn takes.
        angle: Radians to the right. It is not wrapped, so it tells the way round and the laps.
        kind: PIVOT or CURVE.
    """

    span: Span
    angle: float
    kind: str = PIVOT


class Location(NamedTuple):
    """A place that the dancer must reach. The steps since the last one are stretched to suit.

    Attributes:
        span: The moment of arrival, as a span with no length.
        place: The place on the room's floor, in millimetres.
    """

    span: Span
    place: complex
