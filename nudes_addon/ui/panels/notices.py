"""The Warnings sub-panel of Edit, which lists the notices of a source and its edits."""

from bpy.types import Context, UILayout

from ...api.scene.reload import source_of
from ...problems import Notice
from ..selection import polled_figure, selected_source
from ..widgets import draw_paragraph
from .base import SidebarPanel

_MOST_WARNINGS = 12  # that are listed; the rest are only counted


class NUDES_PT_warnings(SidebarPanel):
    # It is last in Edit, so that a new warning does not push the buttons from under the pointer.
    bl_label = "Warnings"
    bl_parent_id = "NUDES_PT_edit"

    @classmethod
    def applies(cls, context: Context) -> bool:
        source = selected_source(context)
        return bool(source and source.notices)

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        notices = source_of(polled_figure(context)).notices
        for number, notice in enumerate(notices[:_MOST_WARNINGS]):
            box = layout.box()
            button = box.operator(
                "nudes.show_text",
                text=_place_of(notice),
                icon="ERROR" if notice.is_warning else "INFO",
            )
            button.notice = number
            draw_paragraph(box, context, notice.message)
        if any("Allow Folder" in notice.message for notice in notices):
            layout.operator("nudes.allow_folder", text="Allow Folder...", icon="FILE_FOLDER")
        if len(notices) > _MOST_WARNINGS:
            layout.label(text=f"{len(notices) - _MOST_WARNINGS} more")


def _place_of(notice: Notice) -> str:
    if not notice.line:
        return "Source"
    if notice.source.endswith(".edits"):
        return f"Edits, line {notice.line}"
    return f"Line {notice.line}"
