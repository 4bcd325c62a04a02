"""How a dancer stands between two steps, and the stave that the steps are written on."""

from typing import NamedTuple, Protocol

RIGHT, LEFT = "right", "left"
OTHER = {RIGHT: LEFT, LEFT: RIGHT, "": ""}
BOTH = "both"

CLOSED_FEET = ("first", "third", "fifth")
CROSSED_FEET = ("third", "fifth")
_FREE_LEGS = {
    "tendu": "pointing to the {way}",
    "cou-de-pied": "sur le cou-de-pied",
    "low": "just off the floor to the {way}",
    "retiré": "in retiré",
    "raised": "raised to the {way}",
}
LEVELS = ("flat", "plié", "grand plié", "rise", "pointe")
# What a form's `from` line may ask for.
FLAGS = (
    *("first", "second", "third", "fourth", "fifth", *_FREE_LEGS),
    *("closed", "crossed", "two-feet", "one-foot", "front", "side", "back"),
    *("flat", "plié", "risen", "parallel", "barre", "landed", "stepped", "standing", "floor"),
)


class Stance(NamedTuple):
    """What the next step needs to know of a position.

    Attributes:
        weight: LEFT, RIGHT or BOTH.
        feet: On both feet, their position. On one, the shape of the free leg.
        front: The side of the foot that is in front, or "" if they are level.
        way: Where the free leg is: front, side or back.
        level: One of LEVELS.
        facing: Eighths of a turn to the right of the audience.
        is_down: Whether the dancer is on the floor. The rest is then as they last stood.
    """

    weight: str
    feet: str
    front: str
    way: str
    level: str
    facing: int
    is_upright: bool
    is_parallel: bool
    is_down: bool = False

    @property
    def free(self) -> str:
        """The side of the foot that bears no weight, or "" if both do."""
        return "" if self.weight == BOTH else OTHER[self.weight]

    @property
    def flags(self) -> set[str]:
        conditions = {
            "closed": self.feet in CLOSED_FEET,
            "crossed": self.feet in CROSSED_FEET,
            "two-feet": not self.free,
            "one-foot": bool(self.free),
            "flat": self.level == "flat",
            "plié": "plié" in self.level,
            "risen": self.level in ("rise", "pointe"),
            "parallel": self.is_parallel,
            "standing": not self.is_down,
            "floor": self.is_down,
        }
        return {self.feet, self.way, *(flag for flag, holds in conditions.items() if holds)}

    def in_words(self) -> str:
        if self.free:
            shape = _FREE_LEGS[self.feet].format(way=self.way)
            return f"the weight is on the {self.weight} foot, with the {self.free} {shape}"
        in_front = f" with the {self.front} in front" if self.front else ""
        return f"the weight is on both feet, in {self.feet}{in_front}"


class Stave(Protocol):
    """A Benesh stave that is being written, a frame at a time."""

    @property
    def stance(self) -> Stance:
        """How the dancer stands, by all that has been written."""

    @property
    def turnout(self) -> float:
        """The style's, in degrees."""

    def open(self, beat: float, line: int) -> None:
        """Begins the frame on this beat. The movement to it takes all the time from the last."""

    def write(self, text: str) -> None:
        """Adds a line of Benesh to the frame that is open."""
