"""`scene.nudes_render`: the Render panel's settings."""

from typing import cast

from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    IntVectorProperty,
    StringProperty,
)
from bpy.types import Context, PropertyGroup

from ...blender.compat import path_options
from ...blender.render.gif import can_write_gif
from ...blender.render.options import STYLES
from ..context import scene_of
from .common import STAGE_POINTS

_ENDINGS = ".mp4, .gif, .png or .svg" if can_write_gif() else ".mp4, .png or .svg"


class NUDES_PG_render(PropertyGroup):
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
        items=[(str(point), str(point), f"From {where}") for point, where in STAGE_POINTS.items()],
        options={"ENUM_FLAG"},
    )
    follow: BoolProperty(
        name="Follow", description="The view goes with the dancer, however short the way"
    )
    floor: BoolProperty(
        name="Floor", description="Draw a floor and shadows for a score, in colour", default=True
    )
    click: BoolProperty(name="Click", description="Sound each beat, in an MP4")
    count_in: IntProperty(name="Count-In", description="Beats before the first", min=0, max=32)
    stave: BoolProperty(name="Stave", description="Run the score beside the picture")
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

    def makes_pictures(self) -> bool:
        """Tells whether the output is still pictures, and not a film."""
        return bool(self.filepath.lower().endswith((".png", ".svg")))


def render_settings(context: Context) -> NUDES_PG_render:
    return cast(NUDES_PG_render, scene_of(context).path_resolve("nudes_render"))
