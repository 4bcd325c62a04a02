"""`scene.nudes`: the settings for commands, the score editor and the pose library."""

from typing import cast

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context, Menu, PropertyGroup

from ...api.scene.library import entries
from ..context import (
    layout_of,
    operator_named,
    redraw_screen,
    reported_message,
    scene_of,
    window_manager_of,
)
from ..preset_folders import user_folder
from .common import distribution_property
from .signs import (
    benesh_depth_property,
    benesh_sign_items,
    laban_degrees_property,
    laban_level_property,
    laban_shape_property,
)


def _redraw(settings: "NUDES_PG_settings", context: Context) -> None:
    redraw_screen(context)


def _run_typed_line(settings: "NUDES_PG_settings", context: Context) -> None:
    """Runs the line when Return is pressed, by a timer, for an operator cannot report from here."""
    window = context.window
    area = context.area

    def run() -> None:
        command = operator_named("nudes.command")
        with bpy.context.temp_override(window=window, area=area):
            if not (settings.line.strip() and command.poll()):
                return
            try:
                command("INVOKE_DEFAULT", True)
            except RuntimeError as error:
                _show_error(reported_message(error))

    if settings.line.strip() and area:
        bpy.app.timers.register(run)


def _show_error(message: str) -> None:
    def draw(menu: Menu, context: Context) -> None:
        layout_of(menu).label(text=message)

    window_manager_of(bpy.context).popup_menu(draw, title="NUDES", icon="ERROR")


class NUDES_PG_settings(PropertyGroup):
    # Commands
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
        update=_run_typed_line,
    )
    show_axes: BoolProperty(
        name="Show Axes",
        description="Draw the axis and the sense of each bend at the active bone's joint",
        default=True,
        update=_redraw,
    )

    # The score editor, in any notation
    show_stave: BoolProperty(
        name="Show Stave", description="Draw the score in the view", default=True, update=_redraw
    )

    # What a click on a Benesh stave places
    sign: EnumProperty(
        name="Sign",
        description="What a click on the stave does",
        items=[
            ("NONE", "Go and Drag", "Click a frame to go there, or drag a sign"),
            *benesh_sign_items(),
        ],
    )
    depth: benesh_depth_property("The side of the body for a new sign", "LEVEL")
    contact: BoolProperty(name="Contact", description="A new hand or foot touches the body there")

    # What a click on a Laban staff places
    symbol: laban_shape_property(
        ("NONE", "Go and Drag", "Click a beat to go there, or drag a symbol")
    )
    level: laban_level_property()
    degrees: laban_degrees_property()

    # The steps of a ballet exercise
    step_search: StringProperty(
        name="Find a Step",
        description="A part of its name, in French or English, or its kind, such as: turns",
        options={"TEXTEDIT_UPDATE"},
        update=_redraw,
    )
    step_place: EnumProperty(
        name="Insert",
        description="Where a step goes",
        items=[
            ("AFTER", "After Marked", "After the step at the playhead"),
            ("END", "At End", "On a new last line"),
        ],
    )

    # The pose library and the clipboard
    pose: StringProperty(
        name="Pose",
        description="A named position, or a pose or phrase of your own",
        default="fifth",
        search=lambda self, context, typed: list(entries(user_folder("poses"))),
    )
    copied: StringProperty(description="The signs of the frame that was last copied")


def sidebar_settings(context: Context) -> NUDES_PG_settings:
    return cast(NUDES_PG_settings, scene_of(context).path_resolve("nudes"))
