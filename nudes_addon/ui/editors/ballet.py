"""The words of a ballet exercise in the score editor. They run along the foot of the view.

There are no signs to drag, so a click only goes to a step.
"""

import math

from bpy.types import Object

from ...api.editors.ballet import Words, dances_ballet
from ...blender.sources.source import Source
from ...drawing.ballet.strip import ROW_HEIGHT, Cell, cells_about
from ...drawing.marks import Mark, Point, Stroke
from ..properties.sidebar import NUDES_PG_settings
from .interface import PLAYHEAD_COLOUR, Box, HeldSign, ScoreView

_WORD_PIXELS = 16  # at an interface scale of 1

# These are in the size of the words.
_PAPER_MARGIN = 0.3
_PROGRESS_WIDTH = 0.15

_FRAME_ROUNDING = 0.1  # A step that begins this near to a whole frame begins on it.


class BalletView(ScoreView):
    @staticmethod
    def shows(source: Source) -> bool:
        return dances_ballet(source)

    @staticmethod
    def read(figure: Object) -> Words:
        return Words.of(figure, only_looking=True)

    def __init__(self, score: Words, room: Box, ui_scale: float, frame: float) -> None:
        self.words = score
        self.scale = _WORD_PIXELS * ui_scale
        self._frame = frame
        width = (room.right - room.left) / self.scale
        self.cells = cells_about(score.calls, score.number_at(frame), width)
        right = max((cell.right for cell in self.cells), default=0)
        height = ROW_HEIGHT * max((cell.row + 1 for cell in self.cells), default=0)
        margin = _PAPER_MARGIN if self.cells else 0
        self.paper = Box(-margin, -height - margin, right + margin, margin)
        self.origin = (
            room.left + (width - right) / 2 * self.scale,
            room.bottom + height * self.scale,
        )

    def marks(self, frame: float) -> list[Mark]:
        marks = [mark for cell in self.cells for mark in cell.marks()]
        if (cell := self._cell_at(frame)) and (box := self.highlight(frame)):
            call = self.words.calls[cell.number]
            progress = min(max((frame - call.start) / max(call.end - call.start, 1e-6), 0), 1)
            ends = box.left, box.left + progress * (box.right - box.left)
            marks.append(Stroke([(x, box.bottom) for x in ends], _PROGRESS_WIDTH, PLAYHEAD_COLOUR))
        return marks

    def highlight(self, frame: float) -> Box | None:
        cell = self._cell_at(frame)
        return Box(cell.left, cell.top - ROW_HEIGHT, cell.right, cell.top) if cell else None

    def frame_at(self, point: Point) -> float:
        """Returns the first whole frame in which the nearest step is under way."""
        if not self.cells:
            return self._frame
        cell = min(self.cells, key=lambda cell: cell.distance_to(point))
        return math.floor(self.words.calls[cell.number].start + _FRAME_ROUNDING) + 1

    def sign_at(self, figure: Object, point: Point) -> HeldSign | None:
        return None

    def pick_up(self, figure: Object, point: Point, tool: NUDES_PG_settings) -> HeldSign | None:
        return None

    def _cell_at(self, frame: float) -> Cell | None:
        number = self.words.number_at(frame)
        return next((cell for cell in self.cells if cell.number == number), None)
