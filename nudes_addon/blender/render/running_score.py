"""The score that runs beside a film's picture: a Benesh stave below, or a Laban staff aside.

Marks are placed in pixels from the picture's bottom left.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from ...drawing.benesh.strip import BOTTOM, TOP, Strip
from ...drawing.laban.staffs import Staffs
from ...drawing.marks import Mark, Stroke, placed
from ...motion.counts import beats_of
from ...motion.motion import Motion
from ...notation.benesh.model import Frame
from ...notation.benesh.perform import stave_times
from ...notation.laban.model import Score
from ...notation.laban.write.nearest import readable

_CURSOR_COLOUR = (71, 114, 179)  # In sRGB.
_STAVE_SHARE = 0.2  # Of the picture's height.
# These are in stave spaces: the gap between two of its lines.
_STAVE_MARGIN = 1
_CURSOR_BOTTOM = BOTTOM + 0.3
_CURSOR_TOP = 5.5
_CURSOR_WIDTH = 0.12
_NO_SELECTED_FRAME = -1
_STAFF_SHARE = 0.3  # Of the picture's width.
_CURSOR_HEIGHT = 0.25  # The share of the staff that has been danced.
_STAFF_CURSOR_WIDTH = 1.5  # In a glyph's measures.


@dataclass(frozen=True, eq=False)
class RunningStave:
    frames: list[Frame]
    times: list[float]  # When each of those is danced.

    def room(self, size: tuple[int, int]) -> tuple[int, int]:
        """Returns the pixels that it takes from the picture's right, and from its bottom."""
        return 0, round(_STAVE_SHARE * size[1])

    def marks(self, time: float, size: tuple[int, int]) -> list[Mark]:
        space = self.room(size)[1] / (TOP - BOTTOM)
        strip = Strip.about(self.frames, self.times, time, size[0] / space - 2 * _STAVE_MARGIN)
        x = strip.cursor(time)
        cursor = Stroke([(x, _CURSOR_BOTTOM), (x, _CURSOR_TOP)], _CURSOR_WIDTH, _CURSOR_COLOUR)
        origin = (_STAVE_MARGIN * space, -BOTTOM * space)
        return placed([cursor, *strip.marks(_NO_SELECTED_FRAME)], origin, space)


@dataclass(frozen=True, eq=False)
class RunningStaff:
    """The first dancer's. It slides down past the cursor, since it is read upward."""

    score: Score
    times: list[float]
    beats: list[float]  # How many have been danced at each of those times.

    @cached_property
    def _staffs(self) -> Staffs:
        return Staffs(readable(self.score), has_words=False)

    def room(self, size: tuple[int, int]) -> tuple[int, int]:
        return round(_STAFF_SHARE * size[0]), 0

    def marks(self, time: float, size: tuple[int, int]) -> list[Mark]:
        staffs, breadth = self._staffs, self.room(size)[0]
        left, right = staffs.edges(range(1))
        scale = breadth / (right - left)
        beat = self.score.written_beat(float(np.interp(time, self.times, self.beats)))
        shown = size[1] / scale / staffs.grid.pitch
        first = beat - _CURSOR_HEIGHT * shown
        end = self.score.time.start_of(self.score.bars + 1)
        marks = staffs.marks(max(first - 1, -1), min(first + shown + 1, end + 0.45), range(1))
        y = staffs.grid.y(0) + beat * staffs.grid.pitch
        cursor = Stroke([(left, y), (right, y)], _STAFF_CURSOR_WIDTH, _CURSOR_COLOUR)
        origin = size[0] - breadth - scale * left, _CURSOR_HEIGHT * size[1] - scale * y
        return placed([cursor, *marks], origin, scale)


RunningScore: TypeAlias = RunningStave | RunningStaff


def running_score(motion: Motion) -> RunningScore:
    """The motion is a score's."""
    if isinstance(motion.workings, Score):
        score, first = motion.workings, motion.counts[0]
        start = score.danced_tempo().start_of(first.bar) + first.beat - 1
        beats = [start + beat for beat in beats_of(motion.counts)]
        return RunningStaff(replace(score, folder=None), [e.frame for e in motion.counts], beats)
    first_dancer = motion.workings[0]
    return RunningStave(first_dancer.score.frames, stave_times(motion, first_dancer))
