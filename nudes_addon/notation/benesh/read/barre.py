"""Reads `barre` lines, and keeps track of where the barre stands."""

from ...text.lines import Line
from ..model import BARRE_WAYS, FACINGS, Frame

# Where the barre may be, and where it then is on the other side.
_SIDES = {"left": "right", "right": "left", "front": "front", "none": "none"}
_IN_WORDS = (
    *("in front", "ahead on the right", "on the right", "behind on the right"),
    *("behind", "behind on the left", "on the left", "ahead on the left"),
)


class BarreKeeper:
    """A stave has one barre, which its first `barre` line sets up.

    Attributes:
        facing: The eighths of a turn at which the dancer faced as it was set up.
    """

    def __init__(self, frames: list[Frame]) -> None:
        self.frames = frames
        self.facing = 0
        self._waiting: Line | None = None  # This frame's, until its facing is known.

    def read(self, line: Line) -> None:
        side = line.choice(_SIDES)
        line.end()
        frame = self.frames[-1]
        frame.barre = _SIDES[side] if line.is_mirrored else side
        frame.is_at_barre = side != "none"
        self._waiting = line if frame.is_at_barre else None

    def settle(self) -> None:
        """Acts on the last frame's line, by the facing that the frame has come to."""
        line, self._waiting = self._waiting, None
        if line is None:
            return
        frame = self.frames[-1]
        facing = FACINGS.index(frame.position.facing)
        if frame.barre_way is None:
            frame.barre_way = (facing + BARRE_WAYS[frame.barre]) % 8
            self.facing = facing
        elif (frame.barre_way - facing - BARRE_WAYS[frame.barre] + 1) % 8 > 2:
            where = _IN_WORDS[(frame.barre_way - facing) % 8]
            line.warn(f"the barre stays where it was first put, which is {where} here; turn first")

    def carry_over(self) -> None:
        """Gives a new frame the barre of the one before it."""
        if len(self.frames) > 1:
            before, frame = self.frames[-2:]
            frame.barre_way = before.barre_way
            frame.is_at_barre = before.is_at_barre
