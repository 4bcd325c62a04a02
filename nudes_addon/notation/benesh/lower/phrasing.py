"""When each movement of a stave begins, and the way that it goes: legato and movement lines."""

import numpy as np

from ....choreography.goals import Vector, vector_of
from ....choreography.spans import Span
from ....motion.poses.dancer import Dancer
from ..model import FACINGS, LIMBS, TRUNK, Frame, Place, shorter_way
from ..stave import LimbStave

FACING = "facing"


class Phrasing:
    """Its parts go by their names in a Position, or are the FACING."""

    def __init__(self, dancer: Dancer, frames: list[Frame]) -> None:
        self.frames, self.beats = frames, [frame.beat - frames[0].beat for frame in frames]
        self.limbs = dict(zip(LIMBS, dancer.arms + dancer.legs, strict=True))
        self.dancer = dancer
        eighths = np.array([FACINGS.index(frame.position.facing) for frame in frames])
        laps, veers = np.array([(frame.laps, frame.veer) for frame in frames]).T
        turns = shorter_way(np.diff(eighths, prepend=0)) + 8 * np.append(0, laps[1:])
        self.facings: list[float] = ((np.cumsum(turns) + veers) * np.pi / 4).tolist()  # not wrapped

    def span(self, name: str, key: int, earliest: int = 0) -> Span:
        """Of the part's movement to that frame. In legato it starts as soon as the part is free."""
        frame = self.frames[key]
        line = frame.position.limbs[name].line if name in LIMBS else frame.line
        if not key:
            return Span.at_start(line)
        first = key - 1
        while first > earliest and self._passes(name, first):
            first -= 1
        return Span(self.beats[first], self.beats[key], line or frame.line)

    def _passes(self, name: str, key: int) -> bool:
        """Whether the part's next movement goes on through that frame."""
        before, frame, after = self.frames[key - 1 : key + 2]
        if not 0 < frame.legato == after.legato or name in frame.vias:
            return False
        if name in TRUNK:
            return frame.position.trunk[name] == before.position.trunk[name]
        if name == FACING:
            return self.facings[key] == self.facings[key - 1]
        return frame.position.limbs[name] == before.position.limbs[name]

    def via(self, name: str, key: int) -> Vector | None:
        """The limb's direction midway to that frame, if it has a movement line."""
        if not key or not (via := self.frames[key].vias.get(name)):
            return None
        stave = LimbStave.of(self.dancer, self.limbs[name])
        return vector_of(
            stave.straight(np.array([via.end or Place(0, 0, 0)], float), stave.lengths.sum())[0]
        )
