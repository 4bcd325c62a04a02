"""The sidebar's own settings, which are kept with the scene."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

from ..api.scene.library import entries
from .folders import user_folder
from .properties import distribution_property
from .symbols import degrees_property, level_property, shape_property

SIGNS = [
    (
        f"{side}{part}".upper(),
        f"{side.upper()} {part.title()}",
        f"Click the stave to place the {name} {part}",
    )
    for part in ("hand", "elbow", "knee", "foot")
    for side, name in (("l", "left"), ("r", "right"))
]
DEPTHS = [
    ("BEHIND", "Behind", "Behind the body"),
    ("LEVEL", "Level", "In the plane of the body"),
    ("FRONT", "Front", "In front of the body"),
]


def _redraw(settings: Any, context: Any) -> None:
    for area in context.screen.areas if context.screen else ():
        area.tag_redraw()


def _run_line(settings: Any, context: Any) -> None:
    """Return in the field runs it. An operator cannot report from here, so a timer calls it."""
    window, area = context.window, context.area

    def run() -> None:
        with bpy.context.temp_override(window=window, area=area):
            if settings.line.strip() and bpy.ops.nudes.command.poll():  # type: ignore[attr-defined]
                run_quietly(bpy.ops.nudes.command, "INVOKE_DEFAULT", True)  # type: ignore[attr-defined]

    if settings.line.strip() and area:
        bpy.app.timers.register(run)


def run_quietly(operator: Any, *arguments: Any, **properties: Any) -> None:
    """From a timer, where an operator's error would only be raised."""
    try:
        operator(*arguments, **properties)
    except RuntimeError as error:
        message = str(error).removeprefix("Error: ").strip()
        manager: Any = bpy.context.window_manager
        manager.popup_menu(
            lambda menu, _: menu.layout.label(text=message), title="NUDES", icon="ERROR"
        )


class NUDES_PG_settings(bpy.types.PropertyGroup):
    length: IntProperty(
        name="Frames",
        description="How long the next command takes, from the present frame",
        default=12,
        min=1,
        soft_max=200,
    )
    distribution: distribution_property()
    line: StringProperty(
        name="Line",
        description="Any NUDES line, such as: flex llarm lelbow 90. Return runs it",
        update=_run_line,
    )
    show_axes: BoolProperty(
        name="Show Axes",
        description="Draw the axis and the sense of each bend at the active bone's joint",
        default=True,
        update=_redraw,
    )
    show_stave: BoolProperty(
        name="Show Stave", description="Draw the score in the view", default=True, update=_redraw
    )
    sign: EnumProperty(
        name="Sign",
        description="What a click on the stave does",
        items=[("NONE", "Go and Drag", "Click a frame to go there, or drag a sign"), *SIGNS],
    )
    depth: EnumProperty(
        name="Depth",
        description="The side of the body for a new sign",
        items=DEPTHS,
        default="LEVEL",
    )
    contact: BoolProperty(name="Contact", description="A new hand or foot touches the body there")
    symbol: shape_property(("NONE", "Go and Drag", "Click a beat to go there, or drag a symbol"))
    level: level_property()
    degrees: degrees_property()
    pose: StringProperty(
        name="Pose",
        description="A named position, or a pose or phrase of your own",
        default="fifth",
        search=lambda self, context, text: list(entries(user_folder("poses"))),
    )
    copied: StringProperty(description="The signs of the frame that was last copied")


CLASSES = (NUDES_PG_settings,)
