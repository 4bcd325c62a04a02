"""The operator that renders the scene by the Render panel's settings."""

import bpy
from bpy.types import Context

from ....api.outputs.render import render_scene
from ....blender.io.music import music_of
from ....problems import UsageError
from ...context import scene_of, window_manager_of
from ...properties.render import render_settings
from ...selection import selected_figure
from ..base import NudesOperator


class NUDES_OT_render(NudesOperator):
    """Render all that can be seen, in all its keyed frames. Blender waits meanwhile"""

    bl_idname = "nudes.render"
    bl_label = "Render Dance"
    bl_options = {"REGISTER"}

    def run(self, context: Context) -> None:
        settings = render_settings(context)
        if settings.filepath.startswith("//") and not bpy.data.filepath:
            raise UsageError("save the .blend first, or give the output a whole path")
        path = bpy.path.abspath(settings.filepath)
        manager = window_manager_of(context)
        manager.progress_begin(0, 100)
        try:
            notices = render_scene(
                selected_figure(context),
                path,
                lambda share: manager.progress_update(100 * share),
                style=settings.style,
                follow=settings.follow,
                stave=settings.stave,
                floor_track=settings.floor_track,
                slow=settings.slow,
                jobs=settings.jobs,
                hold=0 if settings.makes_pictures() else settings.hold,
                size=tuple(settings.size),
                walls=sorted(map(int, settings.walls)),
                numbers=None if settings.numbers == "auto" else settings.numbers,
                frames=settings.frames or None,
                sheet=settings.together == "sheet",
                exposure=settings.together == "exposure",
                music=_music_file(context) if path.lower().endswith(".mp4") else None,
            )
        finally:
            manager.progress_end()
        self.report_notices(notices)
        self.report({"INFO"}, f"Wrote {path}")


def _music_file(context: Context) -> str | None:
    strip = music_of(scene_of(context))
    return bpy.path.abspath(strip.sound.filepath) if strip and strip.sound else None


CLASSES = (NUDES_OT_render,)
