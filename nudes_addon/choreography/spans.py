"""When something is danced, and in what manner."""

from typing import NamedTuple

# The starting position is taken up so long ago, in beats or in seconds, that nothing of it shows.
LONG_AGO = -1e5


class Effort(NamedTuple):
    """Each from -1 to 1."""

    weight: float = 0.0  # light to strong
    time: float = 0.0  # sustained to sudden
    flow: float = 0.0  # free to bound
    space: float = 0.0  # indirect to direct


class Span(NamedTuple):
    start: float
    end: float
    line: int = 0  # of the source
    effort: Effort = Effort()

    @classmethod
    def at_start(cls, line: int = 0) -> "Span":
        """That of the starting position."""
        return cls(LONG_AGO, LONG_AGO, line)

    @property
    def is_start(self) -> bool:
        return self.start <= LONG_AGO

    @property
    def lasting(self) -> float:
        return self.end - self.start
