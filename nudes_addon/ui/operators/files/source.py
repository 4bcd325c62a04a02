"""Operators that reload, follow, save and show a figure's source and its edits."""

from pathlib import Path
from typing import cast

import bpy
from bpy.props import BoolProperty, IntProperty
from bpy.types import Context, Event, OperatorProperties, SpaceTextEditor

from .... import api
from ....blender.sources.source import Source
from ....blender.typed import required
from ....problems import Notice
from ...context import Status, refresh_pose, scene_of
from ...handlers import FOLLOW_KEY
from ...properties.common import (
    allowed_folder_property,
    allowed_folders,
    check_existing_property,
    file_property,
)
from ...selection import source_in_context
from ..base import NudesOperator
from ..overwrite import FileOperator, RekeyOperator

_LINES_ABOVE = 6  # that a Text Editor shows over the cursor's line
_EDITOR_SHARE = 0.3  # of the 3D view's width, which a new Text Editor takes


class SourceOperator(NudesOperator):
    """Acts on the source of the selected figure, or in a Text Editor on that of its text."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a figure that was imported, or that has had a command")
        return source_in_context(context) is not None

    def source(self, context: Context) -> Source:
        return required(source_in_context(context))


class NUDES_OT_reload(SourceOperator, RekeyOperator):
    """Make the animation again from its source and edits, and from the file if that has changed"""

    bl_idname = "nudes.reload"
    bl_label = "Reload"

    def run(self, context: Context) -> None:
        figure = self.source(context).armature
        self.report_notices(api.reload(figure, overwrite=self.overwrite))
        refresh_pose(context)


class NUDES_OT_allow_folder(SourceOperator):
    """Choose another folder whose figures, positions and textures the source may use, and reload"""

    bl_idname = "nudes.allow_folder"
    bl_label = "Allow Folder"

    directory: allowed_folder_property()

    def invoke(self, context: Context, event: Event) -> Status:
        return self.open_file_browser(context)

    def run(self, context: Context) -> None:
        figure = self.source(context).armature
        self.report_notices(api.reload(figure, allow=allowed_folders(self.directory)))
        refresh_pose(context)


class NUDES_OT_follow(SourceOperator):
    """Reload whenever the source's file changes on disk, or its edits, or a file that it names"""

    bl_idname = "nudes.follow"
    bl_label = "Follow File"

    def run(self, context: Context) -> None:
        text = self.source(context).text
        text[FOLLOW_KEY] = not text.get(FOLLOW_KEY)


class NUDES_OT_save_source(SourceOperator, FileOperator):
    """Save the source, and its edits beside it. Importing that file gives the same animation"""

    bl_idname = "nudes.save_source"
    bl_label = "Save Source"

    filepath: file_property("The file to write")
    check_existing: check_existing_property()

    def choose_file(self, context: Context) -> Status:
        path = Path(self.source(context).state.recipe.path)
        # An example lies in the add-on's own folder, which each upgrade replaces.
        is_example = "presets" in (folder.name for folder in path.parents[1:3])
        if is_example or not path.is_absolute():
            folder = Path(bpy.data.filepath).parent if bpy.data.filepath else Path.home()
            path = folder / path.name
        self.filepath = str(path)
        return self.open_file_browser(context)

    def run(self, context: Context) -> None:
        source = self.source(context)
        path = bpy.path.abspath(self.filepath) or source.state.recipe.path
        self.report_notices(api.save_source(source.armature, path, overwrite=self.overwrite))
        self.report({"INFO"}, f"Saved {path}")


class NUDES_OT_show_text(SourceOperator):
    """Open the text in a Text Editor"""

    bl_idname = "nudes.show_text"
    bl_label = "Show Text"
    bl_options = {"INTERNAL"}

    edits: BoolProperty(description="The edits, and not the source", options={"SKIP_SAVE"})
    notice: IntProperty(description="The warning to go to", default=-1, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        source = source_in_context(context)
        if source and (notice := _notice_at(source, properties.notice)):
            return f"{notice.message}.\nGo to its line and its frame"
        return f"Open the {'edits' if properties.edits else 'source'} in a Text Editor"

    def run(self, context: Context) -> None:
        source = self.source(context)
        text = source.edits if self.edits else source.text
        if notice := _notice_at(source, self.notice):
            text = source.text_for(notice.source)
            text.cursor_set(max((notice.line or 1) - 1, 0))
            if notice.frame is not None:
                scene_of(context).frame_set(round(notice.frame))
        if editor := _text_editor(context):
            editor.text = text
            editor.top = max(text.current_line_index - _LINES_ABOVE, 0)
            editor.show_line_numbers = True
            editor.show_line_highlight = True


def _notice_at(source: Source, number: int) -> Notice | None:
    notices = source.notices
    return notices[number] if 0 <= number < len(notices) else None


def _text_editor(context: Context) -> SpaceTextEditor | None:
    """Returns a Text Editor that is open, or else opens one beside the view."""
    if bpy.app.background or not context.area or not context.screen:
        return None
    areas = list(context.screen.areas)
    editors = [area for area in areas if area.type == "TEXT_EDITOR"]
    if not editors:
        bpy.ops.screen.area_split(direction="VERTICAL", factor=_EDITOR_SHARE)
        editors = [area for area in context.screen.areas if area not in areas]
        for area in editors:
            area.type = "TEXT_EDITOR"
    return cast(SpaceTextEditor, editors[0].spaces.active) if editors else None


CLASSES = (
    NUDES_OT_reload,
    NUDES_OT_allow_folder,
    NUDES_OT_follow,
    NUDES_OT_save_source,
    NUDES_OT_show_text,
)
