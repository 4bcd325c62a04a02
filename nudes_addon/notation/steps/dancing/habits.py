"""What a dancer remembers from one step to the next, and the setting that they dance in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ...text.words import Reporter
from ..stance import LEFT, RIGHT, Stance, Stave
from ..vocabulary import RAD, School
from ..words.calls import Item

# Eighths of a turn from the dancer's front to the barre.
BARRE_WAYS = {"left": -2, "right": 2, "front": 0}


class Studio(NamedTuple):
    """All that steps are danced with.

    Attributes:
        read: Reads words as if they stood on a line, for the links that are put in.
        count_beats: The beats in one count.
        pace: The factor that an option puts on each tempo. It changes no step's counts.
    """

    stave: Stave
    reporter: Reporter
    read: Callable[[str, int], list[Item]]
    count_beats: float = 1.0
    school: School = RAD
    pace: float = 1.0


@dataclass
class Habits:
    """A new dancer has the right foot in front, and works with it.

    Attributes:
        tempo: The present beats a minute.
        home: The position that a close goes to.
        working: The side of the leg that worked last.
        is_gesturing: Whether that leg only went out and came back, and so works again.
        front: The side of the foot that was in front when one last was.
        arms: The Benesh lines that last placed the arms.
        held_arms: Those of a position that was asked for by itself, which usual arms give way to.
        facing: The eighths of a turn at which the dancer is en face.
        barre: The eighths of a turn at which the barre lies in the room, if it is held.
        has_jumped: Whether the last step ended with a jump.
        has_stepped: Whether it ended with a step.
    """

    tempo: float
    home: str = "fifth"
    working: str = RIGHT
    is_gesturing: bool = False
    front: str = ""
    arms: tuple[str, ...] = ()
    held_arms: tuple[str, ...] = ()
    facing: int = 0
    barre: int | None = None
    has_jumped: bool = False
    has_stepped: bool = False

    def outside_leg(self, stance: Stance) -> str:
        """Returns the side that is away from the barre, or "" if neither is."""
        if self.barre is None or (self.barre - stance.facing) % 4 == 0:
            return ""
        return LEFT if (self.barre - stance.facing) % 8 < 4 else RIGHT

    def flags(self, stance: Stance) -> set[str]:
        conditions = {"barre": self.barre is not None}
        conditions |= {"landed": self.has_jumped, "stepped": self.has_stepped}
        return stance.flags | {flag for flag, holds in conditions.items() if holds}
