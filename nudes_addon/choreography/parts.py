"""The parts of a dancer that can be told what to do."""

from typing import NamedTuple

ARM_PARTS = ("arm", "upper-arm", "forearm", "hand", "fingers", "palm")
LEG_PARTS = ("leg", "thigh", "shin", "foot", "toes")
HAND_PARTS = ("hand", "fingers", "palm")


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
FOOT = (Part("foot", -1), Part("foot", 1))
