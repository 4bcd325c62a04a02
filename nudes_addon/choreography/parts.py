"""The parts of a dancer that can be told what to do. They go by name, and so fit any figure."""

from typing import NamedTuple

# Each limb's names run from the whole limb, through its upper and lower link, to its end.
ARM_PARTS = ("arm", "upper-arm", "forearm", "hand", "fingers", "palm")
LEG_PARTS = ("leg", "thigh", "shin", "foot", "toes")
HAND_PARTS = ("hand", "fingers", "palm")
_SIDE_WORDS = {-1: "left ", 0: "", 1: "right "}


class Part(NamedTuple):
    """A part of the body, such as `Part("forearm", -1)` for the left forearm.

    Attributes:
        name: One of ARM_PARTS or LEG_PARTS, or another word such as "head", "chest" or "knee".
        side: -1 for the left, 1 for the right, and 0 for a part that has no side.
    """

    name: str
    side: int = 0

    def __str__(self) -> str:
        return _SIDE_WORDS[self.side] + self.name

    @property
    def number(self) -> int:
        """Its index in a (left, right) pair, such as `Dancer.arms`: 1 on the right, or else 0."""
        return int(self.side > 0)

    @property
    def limb(self) -> "Part":
        """The whole arm or leg that the part belongs to. Any other part gives itself."""
        if self.name in ARM_PARTS:
            return Part("arm", self.side)
        if self.name in LEG_PARTS:
            return Part("leg", self.side)
        return self

    def mirrored(self) -> "Part":
        """Returns the same part on the other side."""
        return Part(self.name, -self.side)


BODY = Part("body")  # The dancer as a whole.
FLOOR = Part("floor")  # It is no part of the dancer, but can be the other side of a contact.
FOOT = (Part("foot", -1), Part("foot", 1))  # left, right
