"""The Laban staff in the 3D view, and what the mouse does on it."""

from dataclasses import dataclass
from typing import Any

import bpy

from ..api.editors.laban import Symbols, dances_laban
from ..blender.sources.source import Source
from ..drawing.laban.staffs import BEAT, BELOW, Staffs
from ..drawing.marks import Point, Stroke, placed
from ..notation.led.write.layout import Drawn
from ..problems import NudesError
from .base import selected_figure
from .composing import go_to
from .painting import CURSOR, PAPER, paint, paint_box
from .symbols import column_of, part_at

_SCALE = 1.3  # pixels in one of a glyph's measures
_MARGIN, _HEADROOM, _FOOTROOM = (
    20,
    125,
    62,
)  # pixels: clear of the view's text and of the last operation
_AHEAD = 0.65  # the share of its height that is over the playhead
_GRIP = 7  # of a symbol's top, by which it is stretched
_GRID = 4  # in a beat

_shown: dict[object, tuple[Symbols, Staffs]] = {}  # the last, by its revision
_dragged: list[tuple[Point, Point]] = []  # the corners of a symbol that is on its way


@dataclass(frozen=True)
class Overlay:
    """Where the staff lies in a region. It scrolls past the playhead."""

    symbols: Symbols
    staffs: Staffs
    beats: tuple[float, float]  # at its bottom and its top
    origin: Point
    scale: float

    @classmethod
    def of(cls, context: Any) -> "Overlay | None":
        is_shown = context.scene.nudes.show_stave and context.space_data.overlay.show_overlays
        figure = selected_figure(context) if is_shown else None
        source = Source.of(figure) if figure else None
        if source is None or not dances_laban(source):
            return None
        if (key := (source.revision, source.action.name)) not in _shown:
            _shown.clear()
            symbols = Symbols.of(figure, only_looking=True)
            _shown[key] = symbols, Staffs(symbols.score)
        (symbols, staffs), size = _shown[key], context.preferences.system.ui_scale or 1
        tools = sum(each.width for each in context.area.regions if each.type == "TOOLS")
        scale, bottom = _SCALE * size, _FOOTROOM * size
        room = max((context.region.height - bottom - _HEADROOM * size) / (scale * BEAT), 3)
        first = max(
            symbols.beat_at(context.scene.frame_current_final) - (1 - _AHEAD) * room,
            -1 - BELOW / BEAT,
        )
        left = tools + _MARGIN * size - scale * staffs.edges(symbols.staff)[0]
        return cls(
            symbols,
            staffs,
            (first, first + room),
            (left, bottom - scale * staffs.grid.y(first)),
            scale,
        )

    def pixel(self, x: float, y: float) -> Point:
        return self.origin[0] + x * self.scale, self.origin[1] + y * self.scale

    def point(self, event: Any) -> Point:
        x, y = event.mouse_region_x - self.origin[0], event.mouse_region_y - self.origin[1]
        return x / self.scale, y / self.scale

    @property
    def corners(self) -> tuple[Point, Point]:
        left, right = self.staffs.edges(self.symbols.staff)
        low, high = map(self.staffs.grid.y, self.beats)
        return (left - 4, low), (right, high)

    def drawn_at(self, x: float, y: float) -> Drawn | None:
        """The smallest that is there."""
        found = [
            (glyph.w * glyph.h, each)
            for each in self.staffs.drawn(*self.beats)
            for glyph in each.glyphs
            if each.staff == self.symbols.staff
            if glyph.x - 1 <= x <= glyph.x + glyph.w + 1 and glyph.y <= y <= glyph.top + 1
        ]
        return min(found, key=lambda each: each[0])[1] if found else None

    def column_at(self, x: float) -> str:
        layout, staff = self.staffs.layout, self.symbols.staff
        return column_of(part_at(x - layout.centres[staff], layout.lanes[staff].parts))


def draw_staff() -> None:
    context: Any = bpy.context
    try:
        overlay = Overlay.of(context)
    except NudesError:
        return  # the sidebar tells why
    if overlay is None:
        return
    (low, high), symbols = overlay.corners, overlay.symbols
    paint_box(overlay.pixel(*low), overlay.pixel(*high), PAPER, 0.94)
    marks = overlay.staffs.marks(max(overlay.beats[0], -1), overlay.beats[1], symbols.staff)
    y = overlay.staffs.grid.y(max(symbols.beat_at(context.scene.frame_current_final), 0))
    marks = [each for each in marks if isinstance(each, Stroke) or each.at[1] < high[1] - 8]
    paint(
        placed(
            [*marks, Stroke([(low[0], y), (high[0], y)], 1.4, CURSOR)],
            overlay.origin,
            overlay.scale,
        )
    )
    for corners in _dragged:
        paint_box(overlay.pixel(*corners[0]), overlay.pixel(*corners[1]), CURSOR, 0.45)


def _snapped(height: float, grid: int = _GRID) -> float:
    return round(grid * height / BEAT) / grid


class NUDES_OT_staff_click(bpy.types.Operator):
    """Add a symbol, drag one, or stretch it by its top. With Ctrl, delete it"""

    bl_idname, bl_label = "nudes.staff_click", "Edit Staff"
    bl_options = {"INTERNAL"}

    def invoke(self, context: Any, event: Any) -> set[Any]:
        overlay = context.region.type == "WINDOW" and Overlay.of(context)
        if not overlay:
            return {"PASS_THROUGH"}
        (x, y), (low, high), settings = overlay.point(event), overlay.corners, context.scene.nudes
        if not (low[0] <= x <= high[0] and low[1] <= y <= high[1]):
            return {"PASS_THROUGH"}
        self.overlay, self.start, self.drawn = overlay, (x, y), overlay.drawn_at(x, y)
        self.changes: dict[str, Any] = {}
        if self.drawn:
            sign = self.drawn.sign
            self.changes = {"remove": True} if event.ctrl else {}
            self.beat, self.length = sign.beat, sign.length
            self.is_stretching = (
                bool(sign.length)
                and not sign.is_start
                and y > overlay.staffs.grid.y(sign.end) - _GRIP
            )
        elif settings.symbol == "NONE" or event.ctrl:
            go_to(context.scene, overlay.symbols.frame_of(max(y / BEAT, 0)))
            return {"FINISHED"}
        else:
            self.beat, self.length, self.is_stretching = max(y // (BEAT / 2) / 2, -1), 1.0, True
            self.changes = {
                "shape": settings.symbol,
                "level": settings.level,
                "degrees": settings.degrees,
            }
            self.changes |= {"column": overlay.column_at(x), "beat": self.beat}
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[Any]:
        if event.type == "MOUSEMOVE" and "remove" not in self.changes:
            self._drag(*self.overlay.point(event))
            context.area.tag_redraw()
        elif event.type in ("ESC", "RIGHTMOUSE") or (event.type, event.value) == (
            "LEFTMOUSE",
            "RELEASE",
        ):
            _dragged.clear()
            context.area.tag_redraw()
            return self._finish() if event.type == "LEFTMOUSE" else {"CANCELLED"}
        return {"RUNNING_MODAL"}

    def _drag(self, x: float, y: float) -> None:
        """Only its outline moves, since the dance would take a moment to follow."""
        if not _dragged and abs(complex(x, y) - complex(*self.start)) < 4:
            return
        beat, length = self.beat, self.length
        if self.is_stretching:
            x, length = self.start[0], max(_snapped(y) - beat, 1 / _GRID)
            self.changes["length"] = length
        else:
            beat = self.changes["beat"] = max(beat + _snapped(y - self.start[1]), -1)
            self.changes.pop("column", None)
            if abs(x - self.start[0]) > 6:
                self.changes["column"] = self.overlay.column_at(x)
        heights = [self.overlay.staffs.grid.y(each) for each in (beat, beat + max(length, 0.25))]
        _dragged[:] = [((x - 5, heights[0]), (x + 5, heights[1]))]

    def _finish(self) -> set[Any]:
        """By an ordinary operator, which is the undo step and can be adjusted."""
        if self.drawn and self.changes:
            self.changes["number"] = self.overlay.symbols.signs.index(self.drawn.sign)
        try:
            if self.changes:
                bpy.ops.nudes.place_symbol("INVOKE_DEFAULT", True, **self.changes)  # type: ignore[attr-defined]
        except RuntimeError as error:
            self.report({"ERROR"}, str(error).removeprefix("Error: ").strip())
        return {"FINISHED"}


CLASSES = (NUDES_OT_staff_click,)
