"""The modal operator that turns the mouse's events on a score into a `Drag`."""

import time

from bpy.types import Context, Event, Operator

from ...drawing.marks import Point
from ...problems import NudesError
from ..context import Status, area_of, region_of, reported_message, window_manager_of
from .drag import Drag
from .overlay import drags, shown_view

# Dancing a score again takes a moment, so the dancer follows only once the pointer rests.
_REST_SECONDS = 0.06


def _pixel_of(event: Event) -> Point:
    return event.mouse_region_x, event.mouse_region_y


class NUDES_OT_score_click(Operator):
    """Go to a moment of the score, or place or drag a sign. With Ctrl, take a sign away"""

    bl_idname = "nudes.score_click"
    bl_label = "Edit Score"
    bl_options = {"INTERNAL"}

    def invoke(self, context: Context, event: Event) -> Status:
        region = region_of(context)
        view = shown_view(context) if region.type == "WINDOW" else None
        pixel = _pixel_of(event)
        if view is None or not view.paper.contains(view.from_pixel(pixel)):
            return {"PASS_THROUGH"}
        try:
            drag = Drag.press(context, view, pixel, removes=event.ctrl)
        except NudesError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        if drag is None:
            return {"FINISHED"}
        self._drag = drags[region.as_pointer()] = drag
        self._moved_at = time.monotonic()
        manager = window_manager_of(context)
        self._timer = manager.event_timer_add(_REST_SECONDS, window=context.window)
        manager.modal_handler_add(self)
        area_of(context).tag_redraw()
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Status:
        if event.type == "MOUSEMOVE":
            self._drag.move_to(_pixel_of(event))
            self._moved_at = time.monotonic()
            area_of(context).tag_redraw()
        elif event.type == "TIMER" and time.monotonic() - self._moved_at >= _REST_SECONDS:
            self._drag.preview(context)
        elif event.type in ("ESC", "RIGHTMOUSE"):
            self._stop(context)
            self._drag.cancel(context)
            return {"CANCELLED"}
        elif event.type == "LEFTMOUSE" and event.value == "RELEASE":
            self._stop(context)
            try:
                self._drag.release(context)
            except RuntimeError as error:
                self.report({"ERROR"}, reported_message(error))
            return {"FINISHED"}
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        """Blender calls this if the window closes, or a file is loaded, during a drag."""
        self._stop(context)

    def _stop(self, context: Context) -> None:
        drags.clear()
        window_manager_of(context).event_timer_remove(self._timer)
        if context.area:
            context.area.tag_redraw()
