"""What the simulator is told. Times are seconds, angles radians, and lengths units.

Vectors are right, up and forward. A way over the floor is a complex number: forward, and right.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ...geometry.arrays import Floats

STANDARD, BODY_AXES, ROOM = "standard", "body", "room"  # the crosses of axes
RELATION, NEAR, TOUCH, BEARING = "relation", "near", "touch", "bearing"
# A turn is made on the feet; by the steps of a curved path; or all of a piece, on the floor.
PIVOT, CURVE, SPIN = "pivot", "curve", "spin"
LONG_AGO = -1000.0  # when a starting position is taken up
ARM_PARTS = ("arm", "upper-arm", "forearm", "hand", "fingers", "palm")
LEG_PARTS = ("leg", "thigh", "shin", "foot", "toes")


class Part(NamedTuple):
    name: str
    side: int = 0  # -1 is the left

    def __str__(self) -> str:
        return ("", "right ", "left ")[self.side] + self.name

    @property
    def number(self) -> int:
        """In a pair."""
        return int(self.side > 0)

    @property
    def limb(self) -> "Part":
        """The arm or the leg that it belongs to, or else itself."""
        if self.name in ARM_PARTS or self.name in LEG_PARTS:
            return Part("arm" if self.name in ARM_PARTS else "leg", self.side)
        return self

    def mirrored(self) -> "Part":
        return Part(self.name, -self.side)


BODY, FLOOR = Part("body"), Part("floor")


class Effort(NamedTuple):
    """Each from -1 to 1."""

    weight: float = 0.0  # light to strong
    time: float = 0.0  # sustained to sudden
    flow: float = 0.0  # free to bound
    space: float = 0.0  # indirect to direct


class When(NamedTuple):
    start: float
    end: float
    line: int = 0
    effort: Effort = Effort()

    @property
    def lasting(self) -> float:
        return self.end - self.start


class Direction(NamedTuple):
    """Where a part points, or as a movement, how far its end is shifted. None is back to normal."""

    part: Part
    when: When
    vector: Floats | None
    axes: str = STANDARD
    is_movement: bool = False
    is_rigid: bool = False  # the limb is carried there, and not rolled to lie naturally


class Contraction(NamedTuple):
    """The end stays on its line, and comes nearer. None is the limb's own soft bend."""

    part: Part
    when: When
    bend: float | None


class SpaceHold(NamedTuple):
    """The part stays as it is in the room, whatever carries it."""

    part: Part
    when: When


class Revolution(NamedTuple):
    """Clockwise as seen along the `axis`; or in the plane that leads `toward` a direction.

    With neither, it is about the part's own length. A twist leaves the base behind.
    """

    part: Part
    when: When
    angle: float
    axis: Floats | None = None
    toward: Floats | None = None
    axes: str = STANDARD
    is_twist: bool = False
    is_from_neutral: bool = False


class Facing(NamedTuple):
    """Where the palm, the face or the front of a part looks."""

    part: Part
    when: When
    vector: Floats
    axes: str = STANDARD


class Shape(NamedTuple):
    """A path through directions, or as a movement, along strokes."""

    part: Part
    when: When
    points: Floats
    axes: str = STANDARD
    is_movement: bool = False


class Contact(NamedTuple):
    """It is made by its start, and kept to its end. One in passing has no length."""

    part: Part
    when: When
    kind: str
    other: Part
    partner: int | None = None  # whose the other part is, if not the dancer's own
    surface: Floats | None = None  # which side of that part
    is_surrounding: bool = False
    is_hold: bool = False  # any hand in it closes its fingers


Gesture: TypeAlias = Direction | Contraction | SpaceHold | Revolution | Facing | Shape


class Placing(NamedTuple):
    """Of a foot, a knee, a hand or the hips."""

    part: Part
    way: complex = 0j
    level: int | None = 0  # from -1, low, to 1. None keeps it
    size: float = 1.0  # against an ordinary step
    contact: str = ""  # toe, ball, heel or sole
    pin: complex = 0j  # where it lies from its twin


class Step(NamedTuple):
    """The weight goes to one support, or to two at once."""

    when: When
    placings: tuple[Placing, ...]
    keeps_other: bool = False
    drift: complex = 0j  # the way that a path sign takes a step that goes nowhere itself
    is_pivot: bool = False  # it only names the feet that a turn is on


class Flight(NamedTuple):
    when: When
    is_carried: bool = False  # by a partner, and so it may last


class Turn(NamedTuple):
    """Of the whole body, to the right."""

    when: When
    angle: float
    kind: str


class Shaping(NamedTuple):
    """Widening, rising and advancing, each from -1 to 1."""

    when: When
    amounts: Floats


@dataclass(eq=False)
class Program:
    """One dancer's."""

    place: complex = 0j
    front: float = 0.0
    turnout: float = 0.1
    rounding: float = 0.17  # of an elbow that is not written
    elbow_drop: float = math.radians(60)  # the swivel at which a hanging arm's elbow points back
    palm: float = 0.0  # its turn toward the inside of the arm's curve
    is_plain: bool = False  # no follow-through is added
    is_literal: bool = False  # its arms heed neither the body nor their elbows' limits
    is_under_way: bool = False  # its first step has just landed
    gestures: list[Gesture] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    flights: list[Flight] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    tumbles: list[Revolution] = field(default_factory=list)
    contacts: list[Contact] = field(default_factory=list)
    shapings: list[Shaping] = field(default_factory=list)

    def of(self, side: int, *names: str) -> list[Gesture]:
        """The gestures of those parts, in the order in which they end."""
        own = (e for e in self.gestures if e.part.side == side and e.part.name in names)
        return sorted(own, key=lambda each: each.when.end)


class Trouble(NamedTuple):
    """Something that is not danced as it is written."""

    when: When
    message: str
