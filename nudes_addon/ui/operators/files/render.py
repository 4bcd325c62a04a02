"""The operator that renders the scene by the Render panel's settings."""

from collections.abc import Callable
from functools import partial
from typing import Any

import bpy
from bpy.types import Context

from ....api.outputs.render import render_copy, render_scene
from ....blender.io.music import file_of, music_of, start_of
from ....problems import Notice, UsageError
from ....progress import Progress, unwatched
from ...context import scene_of
from ...properties.render import render_settings
from ...selection import selected_figure
from ..errands import ErrandOperator


class NUDES_OT_render(ErrandOperator):
    """Render all that can be seen, in all its keyed frames. Esc stops it"""

    bl_idname = "nudes.render"
    bl_label = "Render Dance"
    bl_options = {"REGISTER"}

    def run(self, context: Context) -> None:
        path, options = self._request(context)
        self.finish(context, render_scene(selected_figure(context), path, unwatched, **options))

    def work(self, context: Context) -> Callable[[Progress], list[Notice]]:
        path, options = self._request(context)
        figure = selected_figure(context)
        return partial(render_copy, figure.name if figure else "", path, options)

    def finish(self, context: Context, result: list[Notice]) -> None:
        self.report_notices(result)
        self.report({"INFO"}, f"Wrote {self._path}")

    def _request(self, context: Context) -> tuple[str, dict[str, Any]]:
        """Returns the output's path, and the options of `render_scene`."""
        settings = render_settings(context)
        if settings.filepath.startswith("//") and not bpy.data.filepath:
            raise UsageError("save the .blend first, or give the output a whole path")
        self._path = path = bpy.path.abspath(settings.filepath)
        plain = ("style", "stave", "floor_track", "slow", "jobs")
        options = {name: getattr(settings, name) for name in plain} | {
            "follow": settings.follow or None,
            "floor": None if settings.floor else False,
            "hold": 0 if settings.makes_pictures() else settings.hold,
            "size": tuple(settings.size),
            "walls": sorted(map(int, settings.walls)),
            "numbers": None if settings.numbers == "auto" else settings.numbers,
            "frames": settings.frames or None,
            "sheet": settings.together == "sheet",
            "exposure": settings.together == "exposure",
        }
        if path.lower().endswith(".mp4"):
            options |= {"click": settings.click, "count_in": settings.count_in}
            if (strip := music_of(scene_of(context))) and strip.sound:
                options |= {"music": file_of(strip), "music_frame": start_of(strip)}
        return path, options


CLASSES = (NUDES_OT_render,)
