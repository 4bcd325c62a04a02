"""The stave in the 3D view, and what the mouse does on it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import bpy

from ..api.editors.benesh import Stave, dances_a_score
from ..blender.sources.source import Source
from ..drawing.benesh.staves import FRAME_WIDTH
from ..drawing.benesh.strip import BOTTOM, TOP, Sign, Strip
from ..drawing.marks import Point, Stroke, placed
from ..notation.benesh.model import DEPTHS, STANCES, Frame, Place
from ..problems import NudesError
from .base import selected_figure
from .composing import go_to
from .painting import CURSOR, PAPER, paint, paint_box

_SPACE = 17  # pixels, at a scale of 1
_MARGIN = 10
_GRID = 0.1  # spaces
_PRESENT = (255, 232, 170)

_shown: dict[object, tuple[list[Frame], list[float], int]] = {}  # the last stave, by its revision


@dataclass(frozen=True)
class Overlay:
    """Where the stave lies in a region."""

    strip: Strip
    first: int  # the number, in the whole text, of the first frame that is danced
    origin: Point
    space: float

    @classmethod
    def of(cls, context: Any) -> "Overlay | None":
        figure = selected_figure(context) if context.scene.nudes.show_stave else None
        source = Source.of(figure) if figure else None
        if source is None or not dances_a_score(source):
            return None
        if (key := (source.revision, source.action.name)) not in _shown:
            _shown.clear()
            stave = Stave.of(figure, only_looking=True)
            _shown[key] = (
                stave.workings.score.frames,
                stave.times,
                stave.first,
            )
        frames, times, first = _shown[key]
        scale = context.preferences.system.ui_scale or 1
        sides = {each.type: each.width for each in context.area.regions}
        left, space = sides.get("TOOLS", 0) + 2 * _MARGIN * scale, _SPACE * scale
        for each in context.area.regions:  # Adjust Last Operation, if it is unfolded
            if each.type == "HUD" and each.height > 4 * _MARGIN * scale:
                left = each.x - context.region.x + each.width + 2 * _MARGIN * scale
        length = (context.region.width - left - sides.get("UI", 0) - 2 * _MARGIN * scale) / space
        strip = Strip.about(frames, times, context.scene.frame_current_final, length)
        # It stands clear of the folded panel for adjusting the last operation.
        return cls(strip, first, (left, 6.2 * _MARGIN * scale - BOTTOM * space), space)

    def pixel(self, x: float, y: float) -> Point:
        return self.origin[0] + x * self.space, self.origin[1] + y * self.space

    def point(self, event: Any) -> Point:
        x, y = event.mouse_region_x - self.origin[0], event.mouse_region_y - self.origin[1]
        return x / self.space, y / self.space


def draw_stave() -> None:
    context: Any = bpy.context
    try:
        overlay = Overlay.of(context) if context.space_data.overlay.show_overlays else None
    except NudesError:
        return  # the sidebar tells why
    if overlay is None:
        return
    strip, time = overlay.strip, context.scene.frame_current_final
    length, cursor = len(strip.numbers) * FRAME_WIDTH, strip.cursor(time)
    present = min(strip.numbers, key=lambda number: abs(strip.times[number] - time))
    paint_box(overlay.pixel(-0.5, BOTTOM), overlay.pixel(length + 0.5, TOP), PAPER, 0.94)
    left = strip.middle(present) - FRAME_WIDTH / 2
    paint_box(overlay.pixel(left, BOTTOM), overlay.pixel(left + FRAME_WIDTH, TOP), _PRESENT, 0.5)
    ticks = [Stroke([(cursor, y), (cursor, y + 0.6)], 0.2, CURSOR) for y in (BOTTOM, TOP - 0.6)]
    line = Stroke([(cursor, BOTTOM), (cursor, TOP)], 0.05, (150, 175, 215))
    paint(placed([line, *ticks, *strip.marks(present)], overlay.origin, overlay.space))


def _snapped(part: str, depth: int, x: float, y: float) -> Place:
    x, y = min(max(x, -2.4), 2.4), min(max(y, -0.3), 5.1)
    if part.endswith("foot") and y < 0.3:  # as they are drawn: under, on and over the floor line
        y = STANCES["flat" if y < -0.1 else "demi" if y < 0.1 else "pointe"]
    return Place(depth, round(round(x / _GRID) * _GRID, 2), round(round(y / _GRID) * _GRID, 2))


class NUDES_OT_stave_click(bpy.types.Operator):
    """Go to a frame of the stave, or place or drag a sign. With Ctrl, take a sign away"""

    bl_idname, bl_label = "nudes.stave_click", "Edit Stave"
    bl_options = {"INTERNAL"}

    def invoke(self, context: Any, event: Any) -> set[Any]:
        overlay = context.region.type == "WINDOW" and Overlay.of(context)
        if not overlay or not context.space_data.overlay.show_overlays:
            return {"PASS_THROUGH"}
        (x, y), strip = overlay.point(event), overlay.strip
        if (number := strip.number_at(x)) is None or not BOTTOM <= y <= TOP:
            return {"PASS_THROUGH"}
        self.overlay, self.number, settings = overlay, number, context.scene.nudes
        self.text, x = Stave.of(selected_figure(context)).text(), x - strip.middle(number)
        self.sign, self.place, self.start = strip.sign_at(number, (x, y)), None, (x, y)
        self.is_removing = bool(event.ctrl and self.sign)
        if settings.sign != "NONE" and not event.ctrl:
            part = settings.sign.lower()
            self.place = _snapped(part, DEPTHS[settings.depth.lower()], x, y)
            self.sign = Sign(part, self.place, settings.contact)
        go_to(context.scene, strip.times[number])
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[Any]:
        if event.type == "MOUSEMOVE" and self.sign and not self.is_removing:
            x, y = self.overlay.point(event)
            x -= self.overlay.strip.middle(self.number)
            if self.place or abs(complex(x, y) - complex(*self.start)) > 0.2:
                self._drag(context, _snapped(self.sign.part, self.sign.place.depth, x, y))
        elif event.type in ("ESC", "RIGHTMOUSE"):
            self._show(context, self.text.text)
            return {"CANCELLED"}
        elif event.type == "LEFTMOUSE" and event.value == "RELEASE":
            return self._finish()
        return {"RUNNING_MODAL"}

    def _drag(self, context: Any, place: Place) -> None:
        assert self.sign
        if place != self.place:
            self.place, number = place, self.overlay.first + self.number
            self._show(
                context, self.text.with_sign(number, self.sign.part, place, self.sign.contact)
            )

    def _show(self, context: Any, text: str) -> None:
        # Anything that stands in the way is told when the button comes up.
        with suppress(NudesError):
            Stave.of(selected_figure(context)).rewrite(text)
        context.scene.frame_set(context.scene.frame_current)
        context.area.tag_redraw()

    def _finish(self) -> set[Any]:
        """By an ordinary operator, which is the undo step and can be adjusted."""
        if self.sign is None or not (self.place or self.is_removing):
            return {"FINISHED"}
        depth, x, y = self.place or self.sign.place
        try:
            bpy.ops.nudes.place_sign(  # type: ignore[attr-defined]
                "INVOKE_DEFAULT",
                True,
                number=self.overlay.first + self.number,
                sign=self.sign.part.upper(),
                depth=next(name.upper() for name, each in DEPTHS.items() if each == depth),
                x=x,
                y=y,
                contact=self.sign.contact,
                remove=self.is_removing,
            )
        except RuntimeError as error:
            self.report({"ERROR"}, str(error).removeprefix("Error: ").strip())
        return {"FINISHED"}


CLASSES = (NUDES_OT_stave_click,)
