"""Operators for a figure's source and edits: reloading, following, saving and showing them."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from .. import api
from ..api.scene.reload import source_of
from ..blender.compat import path_options
from ..blender.reload.disk import has_newer_files, watched_files
from ..blender.sources.source import EDITS_KEY, TEXT_KEY, Source, every_source
from .allowing import allow_property, allowed_folders
from .base import NudesOperator, Rekeying, selected_figure
from .overwriting import Overwriting

FOLLOW_KEY = "nudes_follow"  # on a source's text
_FOLLOW_SECONDS = 1.0
_seen: dict[str, object] = {}  # By source, its files and when each was changed.


def source_in(context: Any) -> Source | None:
    """That of the text in a Text Editor, or else of the selected figure."""
    if text := getattr(context.space_data, "text", None):
        shown = (
            s for s in every_source() if text in (s.action.get(TEXT_KEY), s.action.get(EDITS_KEY))
        )
        return next(shown, None)
    figure = selected_figure(context)
    return Source.of(figure) if figure else None


class _OnSource(NudesOperator):
    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select a figure that was imported, or that has had a command")
        return source_in(context) is not None

    def source(self, context: Any) -> Source:
        return source_in(context) or source_of(None)


class NUDES_OT_reload(_OnSource, Rekeying):
    """Make the animation again from its source and edits, and from the file if that has changed"""

    bl_idname, bl_label = "nudes.reload", "Reload"

    def run(self, context: Any) -> None:
        self.report_notices(api.reload(self.source(context).armature, overwrite=self.overwrite))
        context.scene.frame_set(context.scene.frame_current)


class NUDES_OT_allow_folder(_OnSource):
    """Choose another folder whose figures, positions and textures the source may use, and reload"""

    bl_idname, bl_label = "nudes.allow_folder", "Allow Folder"

    directory: allow_property()

    def invoke(self, context: Any, event: Any) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Any) -> None:
        armature = self.source(context).armature
        self.report_notices(api.reload(armature, allow=allowed_folders(self.directory)))
        context.scene.frame_set(context.scene.frame_current)


class NUDES_OT_follow(_OnSource):
    """Reload whenever the source's file changes on disk, or its edits, positions or figures"""

    bl_idname, bl_label = "nudes.follow", "Follow File"

    def run(self, context: Any) -> None:
        text = self.source(context).text
        text[FOLLOW_KEY] = not text.get(FOLLOW_KEY)


def follow_files() -> float:
    """A timer. An error goes to the Warnings panel."""
    if not any(text.get(FOLLOW_KEY) for text in bpy.data.texts):
        return _FOLLOW_SECONDS
    for source in {s.edits: s for s in every_source() if s.text.get(FOLLOW_KEY)}.values():
        try:
            paths = watched_files(source.state.recipe)
            times = [path.stat().st_mtime if path.exists() else None for path in paths]
            if _seen.get(source.edits.name) == (paths, times):
                continue
            _seen[source.edits.name] = paths, times
            if has_newer_files(source):
                api.reload(source.armature)
                bpy.ops.ed.undo_push(message="Reload")
        except (OSError, api.NudesError):
            pass  # the file is being written, or the reload has told of it
        manager: Any = bpy.context.window_manager
        for area in (area for window in manager.windows for area in window.screen.areas):
            area.tag_redraw()
    return _FOLLOW_SECONDS


class NUDES_OT_save_source(_OnSource, Overwriting):
    """Save the source, and its edits beside it. Importing that file gives the same animation"""

    bl_idname, bl_label = "nudes.save_source", "Save Source"

    filepath: StringProperty(
        name="File Path",
        description="The file to write",
        subtype="FILE_PATH",
        options=path_options("SKIP_SAVE"),
    )
    check_existing: BoolProperty(
        description="Ask before replacing a file", default=True, options={"HIDDEN"}
    )

    def begin(self, context: Any) -> set[Any]:
        path = Path(self.source(context).state.recipe.path)
        # The add-on's own folder is replaced by each upgrade.
        is_bundled = path.parent.parent.name == "presets" or not path.is_absolute()
        self.filepath = str(
            Path(bpy.data.filepath or Path.home() / "_").with_name(path.name)
            if is_bundled
            else path
        )
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def run(self, context: Any) -> None:
        source = self.source(context)
        path = bpy.path.abspath(self.filepath) or source.state.recipe.path
        self.report_notices(api.save_source(source.armature, path, overwrite=self.overwrite))
        self.report({"INFO"}, f"Saved {path}")


class NUDES_OT_show_text(_OnSource):
    """Open the text in a Text Editor"""

    bl_idname, bl_label = "nudes.show_text", "Show Text"
    bl_options = {"INTERNAL"}

    edits: BoolProperty(description="The edits, and not the source", options={"SKIP_SAVE"})
    notice: IntProperty(description="The warning to go to", default=-1, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        source = source_in(context)
        if source and 0 <= properties.notice < len(source.notices):
            return f"{source.notices[properties.notice].message}.\nGo to its line and its frame"
        return f"Open the {'edits' if properties.edits else 'source'} in a Text Editor"

    def run(self, context: Any) -> None:
        source = self.source(context)
        text = source.edits if self.edits else source.text
        if 0 <= self.notice < len(source.notices):
            notice = source.notices[self.notice]
            text = source.text_for(notice.source)
            text.cursor_set(max((notice.line or 1) - 1, 0))
            if notice.frame is not None:
                context.scene.frame_set(round(notice.frame))
        if editor := _text_editor(context):
            editor.text, editor.top = text, max(text.current_line_index - 6, 0)
            editor.show_line_numbers = editor.show_line_highlight = True


def _text_editor(context: Any) -> Any:
    """One that is open, or else a new one beside the view."""
    if bpy.app.background or not context.area:
        return None
    areas = list(context.screen.areas)
    if not (editors := [area for area in areas if area.type == "TEXT_EDITOR"]):
        bpy.ops.screen.area_split(direction="VERTICAL", factor=0.3)
        editors = [area for area in context.screen.areas if area not in areas]
        for area in editors:
            area.type = "TEXT_EDITOR"
    return editors[0].spaces.active if editors else None


def draw_footer(footer: Any, context: Any) -> None:
    if context.space_data.text and source_in(context):
        footer.layout.operator("nudes.reload", text="Reload Figure", icon="FILE_REFRESH")


CLASSES = (
    NUDES_OT_reload,
    NUDES_OT_allow_folder,
    NUDES_OT_follow,
    NUDES_OT_save_source,
    NUDES_OT_show_text,
)
