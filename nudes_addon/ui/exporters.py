"""File > Export."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty

from ..api.arguments import rig_of
from ..api.editors.benesh import dances_a_score
from ..api.editors.laban import dances_laban
from ..api.inputs.saved_options import settings_for_signs
from ..api.outputs.pages import PRINTED, Layout, print_score
from ..api.outputs.scores import DETAIL, WRITTEN, notate
from ..blender.compat import path_options
from ..blender.sources.source import Source
from ..files import read_text
from ..notation.stage.settings import Settings
from ..problems import UsageError
from .base import NudesOperator, selected_figure
from .overwriting import Overwriting


def _score_of(figure: Any) -> Source | None:
    source = Source.of(figure) if figure else None
    return source if dances_a_score(source) or dances_laban(source) else None


def _path_property(endings: str) -> Any:
    return StringProperty(
        name="File Path",
        description=f"The file to write, ending in {endings}",
        subtype="FILE_PATH",
        options=path_options("SKIP_SAVE", "SKIP_PRESET"),
    )


def _filter_property(suffixes: Iterable[str]) -> Any:
    patterns = ";".join(f"*{each}" for each in suffixes)
    return StringProperty(description="The files to show", default=patterns, options={"HIDDEN"})


class Exporter(NudesOperator):
    """Asks for a file, and changes nothing in the scene."""

    bl_options = {"REGISTER", "PRESET"}

    check_existing: BoolProperty(
        description="Ask before replacing a file", default=True, options={"HIDDEN"}
    )


class NUDES_OT_print_score(Exporter):
    """Write a score as pages to print"""

    bl_idname, bl_label = "nudes.print_score", "Print Score"

    filepath: _path_property(".pdf or .svg")
    filter_glob: _filter_property(PRINTED)
    source: StringProperty(
        name="Score",
        description="The score's file; if empty, the one that the selected figure dances",
        options={"SKIP_SAVE", "SKIP_PRESET"},
    )
    paper: EnumProperty(
        name="Paper",
        description="The size of the pages",
        items=[("A4", "A4", "210 by 297 mm"), ("LETTER", "Letter", "8.5 by 11 inches")],
    )
    draw_figure: BoolProperty(name="Draw Figure", description="Draw the dancer above each frame")

    floor_track: BoolProperty(
        name="Floor Plan", description="End with a plan of each dancer's track"
    )

    def invoke(self, context: Any, event: Any) -> set[Any]:
        danced = _score_of(selected_figure(context))
        name = self.source or (danced.state.recipe.path if danced else "score")
        self.filepath = self.filepath or str(Path(name).with_suffix(".pdf"))
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: Any) -> None:
        self.draw_properties("source", "paper", "draw_figure", "floor_track")

    def run(self, context: Any) -> None:
        danced, target = _score_of(selected_figure(context)), Path(bpy.path.abspath(self.filepath))
        if self.source:
            path = Path(bpy.path.abspath(self.source))
            text, (settings, left_out) = read_text(path), settings_for_signs(path, Settings())
            self.report_notices(left_out)
        elif danced:
            path, text = Path(danced.state.recipe.path), danced.text.as_string()
            rests = [rig_of(each.armature).rest for each in danced.company(False)]
            settings = danced.state.recipe.settings(rests)
        else:
            raise UsageError("select a figure that dances a score, or give the score's path")
        if target.suffix.lower() not in PRINTED:
            raise UsageError("the name must end in '.pdf' or '.svg'", str(target))
        layout = Layout(self.paper, self.draw_figure, self.floor_track)
        self.report_notices(print_score(text, path, target, layout, settings))
        self.report({"INFO"}, f"Wrote {target}")


class NUDES_OT_notate(Overwriting, Exporter):
    """Write the active armature's movement, or a file's, as a score or a script"""

    bl_idname, bl_label = "nudes.notate", "Write Score"

    filepath: _path_property(".ben, .laban, .lbn, .json or .n")
    filter_glob: _filter_property(WRITTEN)
    source: StringProperty(
        name="Recording",
        description="A BVH, glTF or FBX file, or a score; if empty, the active armature",
        options={"SKIP_SAVE", "SKIP_PRESET"},
    )
    tempo: FloatProperty(
        name="Tempo", description="Beats a minute; at 0, a score's own, or 120", min=0, max=1000
    )
    detail: FloatProperty(
        name="Detail",
        description="More follows the movement closely; less is shorter to read",
        default=DETAIL,
        min=0,
        max=1,
        subtype="FACTOR",
    )

    def begin(self, context: Any) -> set[Any]:
        self.filepath = self.filepath or "score.laban"
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: Any) -> None:
        self.draw_properties("source", "tempo", "detail")

    def run(self, context: Any) -> None:
        active, target = context.view_layer.objects.active, bpy.path.abspath(self.filepath)
        source = active and (active if active.type == "ARMATURE" else active.find_armature())
        source = bpy.path.abspath(self.source) or source or selected_figure(context)
        if not source:
            raise UsageError("select an armature that moves, or give a recording's path")
        tempo = round(self.tempo, 4) or None
        notices = notate(source, target, detail=self.detail, tempo=tempo, overwrite=self.overwrite)
        self.report_notices(notices)
        self.report({"INFO"}, f"Wrote {target}")


def draw_menu(menu: Any, context: Any) -> None:
    menu.layout.operator("nudes.notate", text="Movement as a Score (.ben, .laban, .lbn, .n)")
    menu.layout.operator("nudes.print_score", text="Score Pages (.pdf, .svg)")


CLASSES = (NUDES_OT_print_score, NUDES_OT_notate)
