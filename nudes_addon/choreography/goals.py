"""What a part of the body is to do over a span. Goals that overlap in time add up."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from .parts import Part
from .spans import Span

Vector: TypeAlias = tuple[float, ...]

# The crosses of axes: by the dancer's front and gravity, by what carries the part, or by the room.
STANDARD, BODY_AXES, ROOM = "standard", "body", "room"


def vector_of(values: Iterable[float]) -> Vector:
    """Of an array, so that it can be compared."""
    return tuple(map(float, values))


class Direction(NamedTuple):
    """Where a part points; or, as a movement, how far its end is shifted. None is normal."""

    part: Part
    span: Span
    vector: Vector | None
    axes: str = STANDARD
    is_movement: bool = False
    is_rigid: bool = False  # The limb is carried there, and is not rolled to lie naturally.
    # Where the limb's front then faces. A limb that is given this is placed exactly, and one that
    # is not may hang a little wide of the hip, or flex its foot to clear the floor.
    front: Vector | None = None
    via: Vector | None = None  # a direction that it passes on the way
    is_implied: bool = False  # by a sign that says something else, so that it need not be met


class Contraction(NamedTuple):
    """The bend of an elbow or a knee. None is the style's own.

    A whole limb's end stays on its line. For a forearm or a shin, the upper link stays instead.
    """

    part: Part
    span: Span
    bend: float | None


class Orientation(NamedTuple):
    """Against what carries it, a part turns right, then tilts right, and then bends forward."""

    part: Part
    span: Span
    turn: float = 0.0
    tilt: float = 0.0
    bend: float = 0.0


class SpaceHold(NamedTuple):
    """The part stays as it is in the room, whatever carries it."""

    part: Part
    span: Span


class Revolution(NamedTuple):
    """Clockwise as seen along the `axis`; or in the plane that leads `toward` a direction.

    With neither, it is about the part's own length. A twist leaves the base behind.
    """

    part: Part
    span: Span
    angle: float
    axis: Vector | None = None
    toward: Vector | None = None
    axes: str = STANDARD
    is_twist: bool = False
    is_from_neutral: bool = False

    @property
    def is_about_itself(self) -> bool:
        return self.axis is None and self.toward is None


class Facing(NamedTuple):
    """Where the palm, the face or the front of a part looks."""

    part: Part
    span: Span
    vector: Vector
    axes: str = STANDARD


class Path(NamedTuple):
    """Through some directions in turn; or, as a movement, along some strokes."""

    part: Part
    span: Span
    points: tuple[Vector, ...]
    axes: str = STANDARD
    is_movement: bool = False

    def directions(self) -> list[Direction]:
        """Each point has an equal share of its time."""
        share, span = self.span.lasting / len(self.points), self.span
        return [
            Direction(
                self.part,
                span._replace(
                    start=span.start + number * share, end=span.start + (number + 1) * share
                ),
                point,
                self.axes,
                self.is_movement,
            )
            for number, point in enumerate(self.points)
        ]


class Reach(NamedTuple):
    """A hand or a foot goes to a place in the room, or the face looks there. The body helps.

    It is there throughout the span. It sets off as `within` starts, and is back by the end of that.
    """

    part: Part
    span: Span
    within: Span
    places: tuple[Vector, ...]  # which it follows; one for each of the samples that are danced


class Shaping(NamedTuple):
    """The trunk widens, rises and advances, each from -1 to 1."""

    span: Span
    amounts: Vector


Goal: TypeAlias = Direction | Contraction | Orientation | SpaceHold | Revolution | Facing | Path
