"""Goals: what one part of the body is to do over a span of time.

A movement sets off at the start of its span and arrives at the end, and the part then stays as it
is. Goals that overlap in time add up.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from .parts import Part
from .spans import Span

Vector: TypeAlias = tuple[float, ...]  # (right, up, forward)

# The frames of reference that a vector can be in. Labanotation calls them crosses of axes.
STANDARD = "standard"  # Up is against gravity, and forward is the dancer's front.
BODY_AXES = "body"  # The axes go with what carries the part, such as the chest for an arm.
ROOM = "room"  # Up is against gravity, and forward is toward the audience.


def vector_of(values: Iterable[float]) -> Vector:
    """Turns an array into a tuple, so that goals which hold it can be compared with `==`."""
    return tuple(map(float, values))


class Direction(NamedTuple):
    """A part points somewhere, or its free end is shifted along a straight line.

    Attributes:
        part: The part that moves.
        span: The time that the movement takes.
        vector: The unit vector from the part's base to its free end. None sends the part back to
            normal, which is hanging for a limb and upright for the trunk. A shoulder, a hip or
            the weight cannot point, and is shifted that way; a length of 1 is as far as it goes.
        axes: The frame of reference of `vector`, `front` and `via`.
        is_movement: Whether `vector` is instead a displacement of the free end, in millimetres.
        is_rigid: Whether the limb is carried there as it is, and not rolled to lie naturally.
        front: The unit vector that the limb's front then faces. A limb that is given one is placed
            exactly. Any other may hang a little wide of the hip, or flex its foot to clear the
            floor.
        via: A unit vector that the part points along on its way. None takes the usual way.
        is_implied: Whether the direction only follows from a sign that says something else, such
            as a touch of the floor. Such a direction need not be met.
    """

    part: Part
    span: Span
    vector: Vector | None
    axes: str = STANDARD
    is_movement: bool = False
    is_rigid: bool = False
    front: Vector | None = None
    via: Vector | None = None
    is_implied: bool = False


class Contraction(NamedTuple):
    """An elbow or a knee flexes, or a hand, a foot or the trunk curls.

    Attributes:
        part: For a whole arm or leg, the wrist or ankle stays on the limb's line and draws in. For
            a forearm or a shin, the upper arm or thigh stays still instead.
        span: The time that the movement takes.
        bend: The flexion in radians, where 0 is straight. None is the style's own slight bend.
    """

    part: Part
    span: Span
    bend: float | None


class Orientation(NamedTuple):
    """A part takes up three Euler angles, against the part that carries it.

    Attributes:
        part: The part that moves.
        span: The time that the movement takes.
        turn: Radians to the right about the part's own length, applied first.
        tilt: Radians of lean to the right, applied second.
        bend: Radians of lean forward, applied last.
    """

    part: Part
    span: Span
    turn: float = 0.0
    tilt: float = 0.0
    bend: float = 0.0


class SpaceHold(NamedTuple):
    """A part keeps its orientation in the room, however the part that carries it moves.

    Attributes:
        part: The part that is held.
        span: The time for which it is held.
    """

    part: Part
    span: Span


class Revolution(NamedTuple):
    """A part rotates by an angle, which may be more than a whole turn.

    It rotates about an `axis`, or `toward` a direction, or with neither about its own length.

    Attributes:
        part: The part that moves. It is the BODY for a somersault or a cartwheel.
        span: The time that the movement takes.
        angle: The size of the rotation in radians. About the part's own length, positive is to
            the right.
        axis: A unit vector. The rotation is clockwise for someone who looks along it.
        toward: A unit vector. The part swings in the plane that leads from where it is to there.
        axes: The frame of reference of `axis` and `toward`.
        is_twist: Whether the free end turns more than the base. Otherwise all of it turns alike.
        is_from_neutral: Whether the angle counts from the untwisted state, and not from the twist
            that the part already has.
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
        """Whether the part rotates about its own length."""
        return self.axis is None and self.toward is None


class Facing(NamedTuple):
    """The palm, the face or the front of a part turns to look in a direction.

    Attributes:
        part: The part that moves.
        span: The time that the movement takes.
        vector: The unit vector that the surface looks along.
        axes: The frame of reference of `vector`.
    """

    part: Part
    span: Span
    vector: Vector
    axes: str = STANDARD


class Path(NamedTuple):
    """A part points through several directions in turn, or its end draws straight strokes.

    Attributes:
        part: The part that moves.
        span: The time that the whole path takes.
        points: The unit vectors that it points along, in order.
        axes: The frame of reference of `points`.
        is_movement: Whether `points` are instead displacements in millimetres, each from the end
            of the stroke before.
    """

    part: Part
    span: Span
    points: tuple[Vector, ...]
    axes: str = STANDARD
    is_movement: bool = False

    def directions(self) -> list[Direction]:
        """Splits the path into a Direction for each point, with equal shares of its time."""
        duration = self.span.lasting / len(self.points)
        directions = []
        for number, point in enumerate(self.points):
            start = self.span.start + number * duration
            end = self.span.start + (number + 1) * duration
            span = self.span._replace(start=start, end=end)
            directions.append(Direction(self.part, span, point, self.axes, self.is_movement))
        return directions


class Reach(NamedTuple):
    """A hand or a foot goes to a target in the room, or the face looks at it. The body helps.

    Attributes:
        part: The part that reaches.
        span: The time for which it is on the target.
        within: A longer span. The part sets off at its start, and is back by its end.
        places: The target in the room, in millimetres, at each of the samples that are danced.
    """

    part: Part
    span: Span
    within: Span
    places: tuple[Vector, ...]


class Shaping(NamedTuple):
    """Laban's Shape: a change in the carriage of the trunk, the shoulders and the head.

    Attributes:
        span: The shape grows in this time, and fades after its end.
        amounts: How much the body widens, rises and advances, each from -1 to 1. A negative amount
            narrows, sinks or retreats.
    """

    span: Span
    amounts: Vector


Goal: TypeAlias = Direction | Contraction | Orientation | SpaceHold | Revolution | Facing | Path
