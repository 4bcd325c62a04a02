"""When something is danced, and in what manner."""

from typing import NamedTuple

# The time at which the starting position is taken up. Whether it is read as beats or as seconds,
# it is so long ago that nothing of the movement shows.
LONG_AGO = -1e5


class Effort(NamedTuple):
    """Laban's four Effort factors. Each runs from -1 to 1, and 0 is neutral.

    They change how a movement is made, and not where or when it ends.

    Attributes:
        weight: From light to strong.
        time: From sustained to sudden.
        flow: From free to bound.
        space: From indirect to direct.
    """

    weight: float = 0.0
    time: float = 0.0
    flow: float = 0.0
    space: float = 0.0


class Span(NamedTuple):
    """The stretch of time that an event takes.

    Attributes:
        start: When it begins, in beats. After `Choreography.in_seconds`, it is in seconds.
        end: When it ends, in the same unit. It equals `start` for an instant.
        line: The line of the source that asked for the event, for warnings. 0 is no line.
        effort: The manner of the movement.
    """

    start: float
    end: float
    line: int = 0
    effort: Effort = Effort()

    @classmethod
    def at_start(cls, line: int = 0) -> "Span":
        """Returns the span of an event that belongs to the starting position."""
        return cls(LONG_AGO, LONG_AGO, line)

    @property
    def is_start(self) -> bool:
        """Whether the event belongs to the starting position."""
        return self.start <= LONG_AGO

    @property
    def lasting(self) -> float:
        """The duration, in the unit of `start` and `end`."""
        return self.end - self.start
