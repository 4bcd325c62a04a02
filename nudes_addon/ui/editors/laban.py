"""The Laban staff in the score editor. It stands at the left, and scrolls past the playhead.

Its measure is the glyphs' own, in which a beat is `BEAT` high. Time runs upward from the double
bar at beat 0, and the starting position is beat -1.
"""

import math
from typing import NamedTuple

from bpy.types import Object

from ...api.editors.laban import Symbols, dances_laban
from ...blender.sources.source import Source
from ...choreography.parts import Part
from ...drawing.laban.staffs import BEAT, BELOW, Staffs
from ...drawing.marks import Mark, Point, Stroke
from ...notation.laban.model import Sign
from ...notation.laban_edit import edited
from ...notation.led.model import Glyph
from ..operators.scores.laban_columns import COLUMNS, column_of, moved_sign, new_sign
from ..properties.sidebar import NUDES_PG_settings
from .interface import PLAYHEAD_COLOUR, Box, Edit, HeldSign, ScoreView

_MEASURE_PIXELS = 1.3  # at an interface scale of 1
_SHARE_BEHIND = 0.35  # of the staff's height, which lies under the playhead

# These are in beats.
_START = -1
_FEWEST_SHOWN = 3
_GRID = 0.25  # that a dragged symbol snaps to
_NEW_GRID = 0.5  # that a new symbol begins on
_NEW_LENGTH = 1.0

# These are in the glyphs' measure.
_PAPER_MARGIN = 4
_TEXT_HEIGHT = 8  # words that begin nearer than this to the top would stick out of the paper
_PLAYHEAD_WIDTH = 1.4
_GRIP = 7  # the depth of a symbol's top, by which it is stretched
_SIDESTEP = 6  # how far sideways a symbol must go to change its column
_OUTLINE_RADIUS = 5

# By their distance from the centre line, the columns that the layout gives no lane of their own.
_FIXED_COLUMNS = {
    -43: Part("pelvis"),
    43: Part("torso"),
    -6: Part("support", -1),
    6: Part("support", 1),
}


class DrawnScore(NamedTuple):
    symbols: Symbols
    staffs: Staffs


class LabanView(ScoreView):
    @staticmethod
    def shows(source: Source) -> bool:
        return dances_laban(source)

    @staticmethod
    def read(figure: Object) -> DrawnScore:
        symbols = Symbols.of(figure, only_looking=True)
        return DrawnScore(symbols, Staffs(symbols.score))

    def __init__(self, score: DrawnScore, room: Box, ui_scale: float, frame: float) -> None:
        self.symbols, self.staffs = score
        self._shown = range(self.symbols.staff, self.symbols.staff + 1)
        self.scale = _MEASURE_PIXELS * ui_scale
        beats_shown = max((room.top - room.bottom) / (self.scale * BEAT), _FEWEST_SHOWN)
        scrolled = self.symbols.beat_at(frame) - _SHARE_BEHIND * beats_shown
        self._first_beat = max(scrolled, _START - BELOW / BEAT)
        self._last_beat = self._first_beat + beats_shown
        left, right = self.staffs.edges(self._shown)
        bottom = self.height_of(self._first_beat)
        self.paper = Box(left - _PAPER_MARGIN, bottom, right, self.height_of(self._last_beat))
        self.origin = room.left - self.scale * left, room.bottom - self.scale * bottom

    def marks(self, frame: float) -> list[Mark]:
        first = max(self._first_beat, _START)
        marks = self.staffs.marks(first, self._last_beat, self._shown)
        highest_text = self.paper.top - _TEXT_HEIGHT
        marks = [each for each in marks if isinstance(each, Stroke) or each.at[1] < highest_text]
        y = self.height_of(max(self.symbols.beat_at(frame), 0))
        playhead = [(self.paper.left, y), (self.paper.right, y)]
        return [*marks, Stroke(playhead, _PLAYHEAD_WIDTH, PLAYHEAD_COLOUR)]

    def frame_at(self, point: Point) -> float:
        return self.symbols.frame_of(max(point[1] / BEAT, 0))

    def sign_at(self, figure: Object, point: Point) -> HeldSign | None:
        hits = []
        for drawn in self.staffs.drawn(self._first_beat, self._last_beat):
            for glyph in drawn.glyphs:
                if drawn.staff == self.symbols.staff and _hits(glyph, point):
                    hits.append((glyph.w * glyph.h, drawn.sign))
        if not hits:
            return None
        # A small symbol may lie on a large one, and could not be reached otherwise.
        _, smallest = min(hits, key=lambda hit: hit[0])
        return WrittenSymbol(self, point, smallest)

    def pick_up(self, figure: Object, point: Point, tool: NUDES_PG_settings) -> HeldSign | None:
        # A symbol that is there is picked up whatever the sidebar has chosen.
        written = self.sign_at(figure, point)
        if written or tool.symbol == "NONE":
            return written
        return NewSymbol(self, point, tool)

    def height_of(self, beat: float) -> float:
        return self.staffs.grid.y(beat)

    def column_at(self, x: float) -> Part:
        """Returns the part whose column is nearest."""
        layout = self.staffs.layout
        lanes = layout.lanes[self.symbols.staff].parts
        columns = _FIXED_COLUMNS | {at: p for at, p in lanes.items() if p in COLUMNS.values()}
        offset = x - layout.centres[self.symbols.staff]
        return columns[min(columns, key=lambda at: abs(at - offset))]


class HeldSymbol(HeldSign):
    """What a new symbol and a written one share: a place on the staff, and a length."""

    def __init__(self, view: LabanView, point: Point, beat: float, length: float) -> None:
        self._view = view
        self._x = point[0]
        self._beat = beat
        self._length = length

    def outline(self) -> Box:
        bottom = self._view.height_of(self._beat)
        top = self._view.height_of(self._beat + max(self._length, _GRID))
        return Box(self._x - _OUTLINE_RADIUS, bottom, self._x + _OUTLINE_RADIUS, top)

    def _stretch_to(self, point: Point) -> None:
        self._length = max(_snapped_beats(point[1]) - self._beat, _GRID)

    def _text_with(self, old: Sign | None, new: Sign) -> str:
        symbols = self._view.symbols
        return edited(symbols.recipe.text, symbols.score, symbols.staff, old, new)


class NewSymbol(HeldSymbol):
    """A symbol of the kind that the sidebar has chosen. Dragging upward gives its length."""

    def __init__(self, view: LabanView, point: Point, tool: NUDES_PG_settings) -> None:
        beat = math.floor(point[1] / (BEAT * _NEW_GRID)) * _NEW_GRID
        super().__init__(view, point, max(beat, _START), _NEW_LENGTH)
        self._column = view.column_at(point[0])
        self._choices = {"shape": tool.symbol, "level": tool.level, "degrees": tool.degrees}

    def move_to(self, point: Point) -> None:
        self._stretch_to(point)

    def edited_text(self) -> str:
        sign = new_sign(self._column, **self._choices)
        return self._text_with(None, sign.at(self._beat, self._length))

    def placement(self) -> Edit:
        place = {"column": column_of(self._column), "beat": self._beat, "length": self._length}
        return Edit("nudes.place_symbol", self._choices | place)

    def removal(self) -> None:
        return None


class WrittenSymbol(HeldSymbol):
    """A symbol of the score. Held by its top it stretches, and held elsewhere it moves."""

    def __init__(self, view: LabanView, point: Point, sign: Sign) -> None:
        super().__init__(view, point, sign.beat, sign.length)
        self._sign = sign
        self._number = view.symbols.signs.index(sign)
        self._held_at = point
        self._column: Part | None = None  # another than its own
        self._changes: dict[str, object] = {}
        is_held_by_top = point[1] > view.height_of(sign.end) - _GRIP
        self._stretches = is_held_by_top and bool(sign.length) and not sign.is_start

    def move_to(self, point: Point) -> None:
        if self._stretches:
            self._stretch_to(point)
            self._changes = {"length": self._length}
            return
        self._x, y = point
        self._beat = max(self._sign.beat + _snapped_beats(y - self._held_at[1]), _START)
        self._changes = {"beat": self._beat}
        self._column = None
        if abs(self._x - self._held_at[0]) > _SIDESTEP:
            self._column = self._view.column_at(self._x)
            self._changes["column"] = column_of(self._column)

    def edited_text(self) -> str:
        moved = moved_sign(self._sign, self._beat, self._length, self._column)
        return self._text_with(self._sign, moved)

    def placement(self) -> Edit | None:
        if not self._changes:
            return None
        return Edit("nudes.place_symbol", {"number": self._number, **self._changes})

    def removal(self) -> Edit:
        return Edit("nudes.place_symbol", {"number": self._number, "remove": True})


def _hits(glyph: Glyph, point: Point) -> bool:
    """Tells whether a point is on a glyph or on its outline."""
    return Box(glyph.x - 1, glyph.y, glyph.x + glyph.w + 1, glyph.top + 1).contains(point)


def _snapped_beats(height: float) -> float:
    return round(height / BEAT / _GRID) * _GRID
