"""The Render panel's settings, and its operator."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    IntVectorProperty,
    StringProperty,
)

from ..api.outputs.render import render_scene
from ..blender.compat import path_options
from ..blender.io.music import music_of
from ..blender.render.gif import can_write_gif
from ..blender.render.options import STYLES
from ..problems import UsageError
from .base import NudesOperator, selected_figure
from .placing import WALLS

_ENDINGS = ".mp4, .gif, .png or .svg" if can_write_gif() else ".mp4, .png or .svg"
_PLAIN = ("style", "follow", "stave", "floor_track", "slow", "jobs")


class NUDES_PG_render(bpy.types.PropertyGroup):
    filepath: StringProperty(
        name="Output",
        description=f"An {_ENDINGS} file; #### in a picture's name is its number",
        subtype="FILE_PATH",
        default="//dance.mp4",
        options=path_options(),
    )
    style: EnumProperty(
        name="Style",
        description="How it is drawn",
        items=[(name, name.replace("-", " ").title(), words) for name, words in STYLES.items()],
    )
    size: IntVectorProperty(name="Size", description="In pixels", size=2, default=(720, 720), min=4)
    walls: EnumProperty(
        name="Walls",
        description="Where to look from; Shift-click for several. With none, a script's own view",
        items=[(str(point), str(point), f"From {where}") for point, where in sorted(WALLS.items())],
        options={"ENUM_FLAG"},
    )
    follow: BoolProperty(name="Follow", description="The view goes with the dancer")
    stave: BoolProperty(name="Stave", description="Run a Benesh score's stave under the picture")
    floor_track: BoolProperty(
        name="Floor Tracks", description="Draw each figure's way over the floor"
    )
    numbers: EnumProperty(
        name="Numbers",
        description="What is written in the corner",
        items=[
            ("auto", "By Style", "Frame numbers on the line styles alone"),
            ("none", "None", "Nothing"),
            ("frame", "Frame", "The frame's number"),
            ("bar", "Bar", "A score's bar and beat"),
        ],
    )
    frames: StringProperty(
        name="Frames", description="Such as 10-50, 10-50:5 or 1,20,40; all if empty"
    )
    together: EnumProperty(
        name="Pictures",
        description="How a .png or .svg holds them",
        items=[
            ("apart", "Each Alone", "A file for each"),
            ("sheet", "Contact Sheet", "Side by side"),
            ("exposure", "Multiple Exposure", "One over another"),
        ],
    )
    slow: FloatProperty(
        name="Slow", description="How many times slower", default=1, min=0.01, max=100
    )
    hold: FloatProperty(
        name="Hold", description="Seconds for which the first and last frames stay", min=0, max=600
    )
    jobs: IntProperty(
        name="Processes", description="How many work at once", default=1, min=1, max=256
    )


class NUDES_OT_render(NudesOperator):
    """Render all that can be seen, in all its keyed frames. Blender waits meanwhile"""

    bl_idname, bl_label = "nudes.render", "Render Dance"
    bl_options = {"REGISTER"}

    def run(self, context: Any) -> None:
        settings = context.scene.nudes_render
        figure = selected_figure(context)
        manager = context.window_manager
        path, music = bpy.path.abspath(settings.filepath), music_of(context.scene)
        if settings.filepath.startswith("//") and not bpy.data.filepath:
            raise UsageError("save the .blend first, or give the output a whole path")
        manager.progress_begin(0, 100)
        try:
            notices = render_scene(
                figure,
                path,
                lambda share: manager.progress_update(100 * share),
                **{name: getattr(settings, name) for name in _PLAIN},
                hold=0 if _is_picture(settings) else settings.hold,
                size=tuple(settings.size),
                walls=sorted(map(int, settings.walls)),
                numbers=None if settings.numbers == "auto" else settings.numbers,
                frames=settings.frames or None,
                sheet=settings.together == "sheet",
                exposure=settings.together == "exposure",
                music=bpy.path.abspath(music.sound.filepath)
                if music and path.lower().endswith(".mp4")
                else None,
            )
        finally:
            manager.progress_end()
        self.report_notices(notices)
        self.report({"INFO"}, f"Wrote {path}")


def _is_picture(settings: Any) -> bool:
    return bool(settings.filepath.lower().endswith((".png", ".svg")))


def draw_settings(layout: Any, settings: Any) -> None:
    layout.prop(settings, "filepath", text="")
    layout.row(align=True).prop(settings, "walls")
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    for name in (
        "style",
        "size",
        "follow",
        "stave",
        "floor_track",
        "numbers",
        "frames",
        "together",
        "slow",
        "hold",
        "jobs",
    ):
        row = column.row()
        row.enabled = name != "hold" or not _is_picture(settings)
        row.prop(settings, name)
    layout.operator("nudes.render", icon="RENDER_ANIMATION")


CLASSES = (NUDES_PG_render, NUDES_OT_render)
