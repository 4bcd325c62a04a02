"""The sub-panels of Edit that go with the score in the view: one for each notation."""

from bpy.types import Context, UILayout

from ...api.editors.benesh import dances_benesh
from ...api.editors.laban import dances_laban
from ..context import layout_of
from ..properties.sidebar import sidebar_settings
from ..properties.signs import LABAN_AZIMUTHS, LABAN_TURNS
from ..selection import selected_source
from ..widgets import draw_buttons, draw_paragraph
from .base import SidebarPanel


class ScorePanel(SidebarPanel):
    """Has a tick in its header that shows or hides the score."""

    bl_parent_id = "NUDES_PT_edit"

    def draw_header(self, context: Context) -> None:
        layout_of(self).prop(sidebar_settings(context), "show_stave", text="")


class NUDES_PT_stave(ScorePanel):
    bl_label = "Benesh Stave"

    @classmethod
    def applies(cls, context: Context) -> bool:
        return dances_benesh(selected_source(context))

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        settings = sidebar_settings(context)
        column = layout.column(align=True)
        column.prop(settings, "sign", text="", icon="GREASEPENCIL")
        if settings.sign != "NONE":
            column.row(align=True).prop(settings, "depth", expand=True)
            column.prop(settings, "contact", toggle=True)
        column = layout.column(align=True)
        draw_buttons(column, add_frame="Add Frame", delete_frame="Delete Frame")
        draw_buttons(column, copy_frame="Copy", paste_frame="Paste", mirror_frame="Mirror")
        row = column.row(align=True)
        row.operator("nudes.write_pose")
        row.operator_menu_enum("nudes.set_facing", "point", text="Facing")


class NUDES_PT_travel(SidebarPanel):
    bl_label = "Travel and Phrasing"
    bl_parent_id = "NUDES_PT_stave"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        column = layout.column(align=True)
        draw_buttons(column, set_move="Step, Jump...", set_turn="Turn...")
        draw_buttons(column, set_travel="Travel...", set_location="Location...")
        draw_buttons(column, set_movement_line="Line...", set_legato="Legato...")
        draw_buttons(column, set_repeat="Repeat...", set_tempo="Tempo...")
        layout.operator("nudes.add_dancer", text="Add Dancer...")


class NUDES_PT_staff(ScorePanel):
    bl_label = "Laban Staff"

    @classmethod
    def applies(cls, context: Context) -> bool:
        return dances_laban(selected_source(context))

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        settings = sidebar_settings(context)
        column = layout.column(align=True)
        column.prop(settings, "symbol", text="", icon="GREASEPENCIL")
        if settings.symbol in LABAN_TURNS:
            column.prop(settings, "degrees")
        elif settings.symbol in LABAN_AZIMUTHS:
            column.row(align=True).prop(settings, "level", expand=True)
        if settings.symbol == "NONE":
            hint = "Drag a symbol to move it, or its top to stretch it. Ctrl-click deletes it."
        else:
            hint = "Click a column to add the symbol. Drag upward for its length."
        draw_paragraph(layout, context, hint)
