"""What a user may choose about an exported clip. This needs no Blender."""

from dataclasses import dataclass

from ....problems import UsageError, listed

TRAVELS = {
    "root": "The root bone carries the figure over the floor, for an engine's root motion",
    "hips": "The root bone stays still, and the hips travel",
    "in-place": "The figure stays on the spot, for a game that moves it itself",
}


@dataclass(frozen=True)
class ClipOptions:
    travel: str = "root"  # one of TRAVELS
    loop: bool = False

    @classmethod
    def checked(cls, travel: str, loop: bool) -> "ClipOptions":
        spelled = str(travel).lower().replace("_", "-")
        if spelled not in TRAVELS:
            raise UsageError(f"unknown travel {travel!r}; choose {listed(TRAVELS)}")
        return cls(spelled, loop)
