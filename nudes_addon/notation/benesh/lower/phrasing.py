"""When each movement of a stave begins, and which way it goes: legato and movement lines."""

import numpy as np

from ....choreography.goals import Vector, vector_of
from ....choreography.spans import Span
from ....motion.poses.dancer import Dancer
from ..model import FACINGS, LIMBS, TRUNK, Frame, Place, shorter_way
from ..stave import LimbStave

FACING = "facing"  # It stands for the whole body's turning, in place of a part's name.
_FOOTWORK = ("lleg", "rleg", FACING)


class Phrasing:
    """The timing of one stave. A part goes by its name in a Position, such as "larm", or is FACING.

    Attributes:
        frames: The stave's frames.
        beats: The beat of each frame, from 0 at the first.
        facings: The way that the dancer faces in each frame, in radians to the right of the
            audience. It is not wrapped, so the difference of two tells the way round and the laps.
    """

    def __init__(self, dancer: Dancer, frames: list[Frame]) -> None:
        self.frames = frames
        self.beats = [frame.beat - frames[0].beat for frame in frames]
        self.facings = _unwrapped_facings(frames)
        self._dancer = dancer
        self._limbs = dict(zip(LIMBS, dancer.arms + dancer.legs, strict=True))
        self._retimed: dict[tuple[str, int], Span] = {}

    def retime(self, name: str, key: int, span: Span) -> None:
        """Gives a part's movement to a frame the time that a step's technique calls for."""
        self._retimed[name, key] = span

    def is_retimed(self, name: str, key: int) -> bool:
        return (name, key) in self._retimed

    def written(self, name: str, key: int) -> Span | None:
        """Returns the time of a movement to a frame, if its sign says how long it takes."""
        frame, end = self.frames[key], self.beats[key]
        beats = frame.lasting.get(name)
        return Span(end - beats, end, frame.line) if beats and key else None

    def span(self, name: str, key: int, earliest: int = 0) -> Span:
        """Returns the time of a part's movement to a frame.

        It starts at the frame before. In legato it starts back at the part's last sign, though not
        before the frame whose key is `earliest`.
        """
        frame = self.frames[key]
        line = frame.position.limbs[name].line if name in LIMBS else frame.line
        if key == 0:
            return Span.at_start(line)
        if written := self.written(name, key):
            return written._replace(start=max(written.start, 0), line=line or frame.line)
        if self.is_retimed(name, key):
            return self._retimed[name, key]._replace(line=line or frame.line)
        first = key - 1
        while first > earliest and self._moves_through(name, first):
            first -= 1
        return Span(self.beats[first], self.beats[key], line or frame.line)

    def interval(self, key: int, start: float = 0.0, end: float = 1.0) -> Span:
        """Returns part of the time that leads to a frame: 0 is the frame before, and 1 is this."""
        before = self.beats[key - 1]
        duration = self.beats[key] - before
        last = self.beats[key] if end == 1 else before + end * duration
        return Span(before + start * duration, last, self.frames[key].line)

    def via(self, name: str, key: int) -> Vector | None:
        """Returns the limb's unit direction midway to a frame, if it has a movement line there."""
        signs = self.frames[key].vias.get(name)
        if key == 0 or signs is None:
            return None
        stave = LimbStave.of(self._dancer, self._limbs[name])
        places = np.array([signs.end or Place(0, 0, 0)], float)
        return vector_of(stave.straight(places, stave.lengths.sum())[0])

    def _moves_through(self, name: str, key: int) -> bool:
        """Whether a frame is inside a legato phrase, and has nothing new for this part."""
        before, frame, after = self.frames[key - 1 : key + 2]
        is_inside_phrase = frame.legato > 0 and frame.legato == after.legato
        if not is_inside_phrase or name in frame.vias:
            return False
        if frame.is_legato_of_arms and name in _FOOTWORK:
            return False
        if name in TRUNK:
            return frame.position.trunk[name] == before.position.trunk[name]
        if name == FACING:
            return self.facings[key] == self.facings[key - 1]
        return frame.position.limbs[name] == before.position.limbs[name]


def _unwrapped_facings(frames: list[Frame]) -> list[float]:
    """Adds up the turns from frame to frame. It works in eighths of a turn, and gives radians."""
    points = np.array([FACINGS.index(frame.position.facing) for frame in frames])
    laps = np.array([0, *(frame.laps for frame in frames[1:])])
    veers = np.array([frame.veer + frame.skew for frame in frames])
    turns = shorter_way(np.diff(points, prepend=0)) + 8 * laps
    eighths = np.cumsum(turns) + veers
    facings: list[float] = (eighths * np.pi / 4).tolist()
    return facings
