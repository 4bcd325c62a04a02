"""File > Export."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from .. import api
from ..blender import stored
from ..problems import UsageError
from .base import NudesOperator, selected_figure


def _score_of(figure: Any) -> str:
    action = figure and figure.animation_data and figure.animation_data.action
    source: str = stored.load(action)["source"] if stored.is_ours(action) else ""
    return source if source.lower().endswith(".ben") else ""


class NUDES_OT_print_score(NudesOperator):
    """Write a Benesh score as pages to print"""

    bl_idname, bl_label = "nudes.print_score", "Print Score"
    bl_options = {"REGISTER", "PRESET"}

    filepath: StringProperty(
        name="File Path",
        description="The file to write, ending in .pdf or .svg",
        subtype="FILE_PATH",
        options={"SKIP_SAVE", "SKIP_PRESET"},
    )
    filter_glob: StringProperty(
        description="The files to show", default="*.pdf;*.svg", options={"HIDDEN"}
    )
    check_existing: BoolProperty(
        description="Ask before replacing a file", default=True, options={"HIDDEN"}
    )
    source: StringProperty(
        name="Score",
        description="The .ben file; if empty, the one that the selected figure dances",
        options={"SKIP_SAVE", "SKIP_PRESET"},
    )
    paper: EnumProperty(
        name="Paper",
        description="The size of the pages",
        items=[("A4", "A4", "210 by 297 mm"), ("LETTER", "Letter", "8.5 by 11 inches")],
    )
    draw_figure: BoolProperty(name="Draw Figure", description="Draw the dancer above each frame")

    def invoke(self, context: Any, event: Any) -> set[Any]:
        self.source = self.source or _score_of(selected_figure(context))
        self.filepath = self.filepath or str(Path(self.source or "score").with_suffix(".pdf"))
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: Any) -> None:
        self.draw_properties("source", "paper", "draw_figure")

    def run(self, context: Any) -> None:
        if not (source := self.source or _score_of(selected_figure(context))):
            raise UsageError("select a figure that dances a Benesh score, or give the score's path")
        target = bpy.path.abspath(self.filepath)
        if not target.lower().endswith((".pdf", ".svg")):
            raise UsageError("the name must end in '.pdf' or '.svg'", target)
        options = {"paper": self.paper, "draw_figure": self.draw_figure}
        self.report_notices(api.convert(bpy.path.abspath(source), target, **options))
        self.report({"INFO"}, f"Wrote {target}")


def draw_menu(menu: Any, context: Any) -> None:
    menu.layout.operator("nudes.print_score", text="Benesh Score Pages (.pdf, .svg)")


CLASSES = (NUDES_OT_print_score,)
