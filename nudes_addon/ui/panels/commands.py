"""The Commands sub-panel of Edit, whose buttons each add a NUDES line to the figure's edits."""

import math

from bpy.types import Context, Object, UILayout

from ...api.arguments import rig_of
from ...body.rest import Rest
from ...notation.nudes.senses import axis_of, sense_of
from ..properties.sidebar import sidebar_settings
from ..selection import active_part, is_human, polled_figure
from ..widgets import draw_buttons, draw_point_buttons
from .base import SidebarPanel

_BUTTON_ANGLE = math.radians(30)  # that one click bends a joint by


class NUDES_PT_commands(SidebarPanel):
    bl_label = "Commands"
    bl_parent_id = "NUDES_PT_edit"

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        settings = sidebar_settings(context)
        figure = polled_figure(context)
        row = layout.row(align=True)
        row.prop(settings, "length")
        row.prop(settings, "distribution", text="")
        _draw_active_bone(layout, context, figure)
        if part_name := active_part(figure):
            _draw_bends(layout, rig_of(figure).rest, part_name)
        if is_human(figure):
            _draw_hand_shapes(layout)
        layout.prop(settings, "line", text="", icon="CONSOLE", placeholder="flex llarm lelbow 90")


def _draw_active_bone(layout: UILayout, context: Context, figure: Object) -> None:
    name = active_part(figure)
    row = layout.row()
    if figure.mode == "POSE":
        row.label(text=name or "Click a bone", icon="BONE_DATA", translate=not name)
        row.prop(sidebar_settings(context), "show_axes", text="", icon="ORIENTATION_GIMBAL")
    else:
        row.operator("nudes.pick_bones", text=name or "Pick a Bone", icon="BONE_DATA")


def _draw_bends(layout: UILayout, rest: Rest, part_name: str) -> None:
    column = layout.column(align=True)
    for action in ("flex", "abduct", "rotate"):
        _draw_both_senses(column.row(align=True), rest, rest.figure.parts.index(part_name), action)
    column = layout.column(align=True)
    row = column.row(align=True)
    row.operator("nudes.bendby")
    row.operator("nudes.bendto")
    row.operator("nudes.bendto", text="To Pose").from_pose = True
    draw_buttons(column, touch="Touch...", balance="Balance")


def _draw_both_senses(row: UILayout, rest: Rest, part: int, action: str) -> None:
    """Draws a button for each way that the joint can go, such as Forward and Back."""
    joint = rest.tree.joint[part]
    if joint < 0:
        row.operator(f"nudes.{action}")
        return
    row.label(text=action.title())
    axis = axis_of(rest, action, part, joint)
    for sign in (1, -1):
        word = sense_of(rest, part, joint, sign * axis)
        row.operator(f"nudes.{action}", text=word.title()).angle = sign * _BUTTON_ANGLE


def _draw_hand_shapes(layout: UILayout) -> None:
    row = layout.row(align=True)
    row.label(text="", icon="VIEW_PAN")
    for side in ("LEFT", "RIGHT", "BOTH"):
        row.operator_menu_enum("nudes.hand_shape", "shape", text=side.title()).side = side


class NUDES_PT_whole_figure(SidebarPanel):
    bl_label = "Whole Figure"
    bl_parent_id = "NUDES_PT_commands"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        layout.label(text="Face (5 is the audience)")
        draw_point_buttons(layout, "nudes.face", "USER")
        column = layout.column(align=True)
        draw_buttons(column, spin="Spin", move="Move", ground="Ground")
        draw_buttons(column, grow="Grow", colour="Colour")
