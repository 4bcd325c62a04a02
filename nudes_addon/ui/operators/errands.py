"""The base of operators whose work is long: a button starts it, and Esc stops it."""

import time
from collections.abc import Callable
from typing import Any, ClassVar

from bpy.types import Context, Event

from ...blender.errands import Errand
from ...blender.typed import required
from ...problems import NudesError
from ...progress import Progress
from ..context import Status, redraw_screen, window_manager_of
from .base import NudesOperator

_INTERVAL = 0.2  # Seconds between two looks at the work.


class ErrandOperator(NudesOperator):
    """A script that executes it waits for `run`. From a button, `work` is done in the background.

    Attributes:
        under_way: The labels of those that are at work.
    """

    under_way: ClassVar[set[str]] = set()

    def work(self, context: Context) -> Callable[[Progress], Any]:
        """Returns what another Blender is to do, in a copy of the scene."""
        raise NotImplementedError

    def finish(self, context: Context, result: Any) -> None:
        raise NotImplementedError

    def invoke(self, context: Context, event: Event) -> Status:
        try:
            if self.bl_label in self.under_way:
                raise NudesError(f"{self.bl_label} is under way already; Esc stops it")
            self._errand = Errand(self.work(context), self.bl_label)
        except NudesError as error:
            return self.refuse(error)
        self._start = time.monotonic()
        self.under_way.add(self.bl_label)
        manager = window_manager_of(context)
        self._timer = manager.event_timer_add(_INTERVAL, window=context.window)
        manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Status:
        if event.type == "ESC" and event.value == "PRESS":
            self.cancel(context)
            self.report({"INFO"}, f"{self.bl_label} is stopped")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        if not self._errand.is_over:
            self._show_progress(context)
            return {"PASS_THROUGH"}
        try:
            self.finish(context, self._errand.result())
        except NudesError as error:
            return self.refuse(error)
        finally:
            self.cancel(context)
        return {"FINISHED"}

    def cancel(self, context: Context) -> None:
        """Blender calls this too, as it quits or opens another file."""
        self._errand.stop()
        self.under_way.discard(self.bl_label)
        window_manager_of(context).event_timer_remove(self._timer)
        if context.workspace:
            context.workspace.status_text_set(None)
            redraw_screen(context)

    def _show_progress(self, context: Context) -> None:
        share = self._errand.share
        seconds = time.monotonic() - self._start
        words = f"{self.bl_label}: {share:.0%} after {seconds:.0f} s. Esc stops it."
        required(context.workspace).status_text_set(words)
