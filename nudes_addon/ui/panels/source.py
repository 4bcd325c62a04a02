"""The Open panel, which begins a dance, and its sub-panel for the source."""

from bpy.types import Context, UILayout

from ...api.scene.reload import source_of
from ...blender.sources.source import TEXT_KEY
from ..handlers import FOLLOW_KEY
from ..selection import polled_figure, selected_figure, selected_source
from ..widgets import draw_buttons, draw_paragraph
from .base import SidebarPanel


class NUDES_PT_open(SidebarPanel):
    bl_label = "Open"

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        column = layout.column(align=True)
        row = column.row(align=True)
        row.menu("NUDES_MT_add_figure", text="Add Figure")
        row.menu("NUDES_MT_import")
        column.operator("nudes.new_exercise")
        draw_buttons(column, new_score="New Benesh", new_laban_score="New Laban")
        if not selected_figure(context):
            hint = "Add a figure, select one, or drop a script or a score on the view."
            draw_paragraph(layout, context, hint)


class NUDES_PT_source(SidebarPanel):
    bl_label = "Source"
    bl_parent_id = "NUDES_PT_open"

    @classmethod
    def applies(cls, context: Context) -> bool:
        return selected_source(context) is not None

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        # `Source.text` would make a deleted text again, and nothing may be written while drawing.
        text = source_of(polled_figure(context)).action.get(TEXT_KEY)
        column = layout.column(align=True)
        row = column.row(align=True)
        row.operator("nudes.show_text", text=text.name if text else "Source", translate=False)
        row.operator("nudes.show_text", text="Edits").edits = True
        row = column.row(align=True)
        row.operator("nudes.reload")
        row.operator("nudes.follow", text="Follow", depress=bool(text and text.get(FOLLOW_KEY)))
        row.operator("nudes.save_source", text="Save...")
