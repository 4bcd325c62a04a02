"""The operators of File > Export: printed pages, a movement as a score, and figures for games."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event, Object

from ....api.arguments import rig_of
from ....api.editors.ballet import dances_ballet
from ....api.editors.benesh import dances_benesh
from ....api.editors.laban import dances_laban
from ....api.inputs.saved_options import settings_for_signs
from ....api.outputs.export import SKINNED, export_figures
from ....api.outputs.pages import NOTATIONS, PRINTED, Layout, print_score
from ....api.outputs.practice import PAGE, export_page
from ....api.outputs.scores import DETAIL, WRITTEN, notate
from ....blender.io.export.options import TRAVELS
from ....blender.sources.source import Source
from ....blender.typed import required
from ....files import read_text
from ....notation.formats import BALLET
from ....notation.stage.settings import Settings
from ....problems import UsageError
from ...context import Status, view_layer_of
from ...properties.common import check_existing_property, file_filter_property, file_property
from ...selection import selected_figure, selected_source
from ..base import NudesOperator
from ..overwrite import FileOperator


def printable_score(context: Context) -> Source | None:
    """Returns the selected figure's source, if that is a score and not a script."""
    source = selected_source(context)
    is_score = dances_benesh(source) or dances_laban(source) or dances_ballet(source)
    return source if is_score else None


def armature_to_notate(context: Context) -> Object | None:
    """Returns the active armature, the one that moves the active mesh, or the selected figure."""
    active = view_layer_of(context).objects.active
    if active is None:
        return selected_figure(context)
    if active.type == "ARMATURE":
        return active
    return active.find_armature() or selected_figure(context)


class ExportOperator(NudesOperator):
    """Writes a file. It changes nothing in the scene, and so is no undo step."""

    bl_options = {"REGISTER", "PRESET"}

    check_existing: check_existing_property()


class NUDES_OT_print_score(ExportOperator):
    """Write a score as pages to print"""

    bl_idname = "nudes.print_score"
    bl_label = "Print Score"

    filepath: file_property("The file to write, ending in .pdf or .svg", in_presets=False)
    filter_glob: file_filter_property(PRINTED)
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
    notation: EnumProperty(
        name="Notation",
        description="How a ballet exercise is printed",
        items=[(name.upper(), name.title(), about) for name, about in NOTATIONS.items()],
    )
    draw_figure: BoolProperty(name="Draw Figure", description="Draw the dancer above each frame")
    floor_track: BoolProperty(
        name="Floor Plan", description="End with a plan of each dancer's track"
    )

    def invoke(self, context: Context, event: Event) -> Status:
        danced = printable_score(context)
        name = self.source or (danced.state.recipe.path if danced else "score")
        self.filepath = self.filepath or str(Path(name).with_suffix(".pdf"))
        return self.open_file_browser(context)

    def draw(self, context: Context) -> None:
        self.draw_properties("source")
        if self._is_exercise(context):
            self.draw_properties("notation")
        self.draw_properties("paper", "draw_figure", "floor_track")

    def run(self, context: Context) -> None:
        text, path, settings = self._score(context)
        target = Path(bpy.path.abspath(self.filepath))
        if target.suffix.lower() not in PRINTED:
            raise UsageError("the name must end in '.pdf' or '.svg'", str(target))
        notation = self.notation if self._is_exercise(context) else None
        layout = Layout(self.paper, self.draw_figure, self.floor_track, notation)
        self.report_notices(print_score(text, path, target, layout, settings))
        self.report({"INFO"}, f"Wrote {target}")

    def _is_exercise(self, context: Context) -> bool:
        if self.source:
            return Path(self.source).suffix.lower() in BALLET.suffixes
        return dances_ballet(printable_score(context))

    def _score(self, context: Context) -> tuple[str, Path, Settings]:
        """Returns the text to print, the path of its file, and the settings to read it with."""
        if self.source:
            path = Path(bpy.path.abspath(self.source))
            text = read_text(path)
            settings, notices = settings_for_signs(path, Settings())
            self.report_notices(notices)
            return text, path, settings
        danced = printable_score(context)
        if danced is None:
            raise UsageError("select a figure that dances a score, or give the score's path")
        recipe = danced.state.recipe
        rests = [rig_of(each.armature).rest for each in danced.company(may_write=False)]
        return danced.text.as_string(), Path(recipe.path), recipe.settings(rests)


class NUDES_OT_notate(FileOperator, ExportOperator):
    """Write the active armature's movement, or a file's, as a score or a script"""

    bl_idname = "nudes.notate"
    bl_label = "Write Score"

    filepath: file_property(
        "The file to write, ending in .ben, .laban, .lbn, .ewmn, .json or .n", in_presets=False
    )
    filter_glob: file_filter_property(WRITTEN)
    source: StringProperty(
        name="Recording",
        description="A BVH, glTF or FBX file, or a score; if empty, the active armature",
        options={"SKIP_SAVE", "SKIP_PRESET"},
    )
    tempo: FloatProperty(
        name="Tempo",
        description="Beats a minute; at 0, a score's own, or else found from the movement",
        min=0,
        max=1000,
    )
    detail: FloatProperty(
        name="Detail",
        description="More follows the movement closely; less is shorter to read",
        default=DETAIL,
        min=0,
        max=1,
        subtype="FACTOR",
    )

    def choose_file(self, context: Context) -> Status:
        self.filepath = self.filepath or "score.laban"
        return self.open_file_browser(context)

    def draw(self, context: Context) -> None:
        self.draw_properties("source", "tempo", "detail")

    def run(self, context: Context) -> None:
        source = bpy.path.abspath(self.source) or armature_to_notate(context)
        if not source:
            raise UsageError("select an armature that moves, or give a recording's path")
        target = bpy.path.abspath(self.filepath)
        tempo = round(self.tempo, 4) or None
        notices = notate(source, target, detail=self.detail, tempo=tempo, overwrite=self.overwrite)
        self.report_notices(notices)
        self.report({"INFO"}, f"Wrote {target}")


class NUDES_OT_export_figures(ExportOperator):
    """Write the selected figures or characters for a game engine, over the scene's range"""

    bl_idname = "nudes.export_figures"
    bl_label = "Export Figures"

    filepath: file_property("The file to write, ending in .glb or .fbx", in_presets=False)
    filter_glob: file_filter_property(SKINNED)
    travel: EnumProperty(
        name="Travel",
        description="What carries a figure over the floor",
        items=[
            (name.upper().replace("-", "_"), name.replace("-", " ").title(), about)
            for name, about in TRAVELS.items()
        ],
    )
    loop: BoolProperty(name="Loop", description="Make the clip's end run into its beginning")
    clip_name: StringProperty(
        name="Clip Name",
        description="What the engine calls the clip; if empty, the file's name",
        options={"SKIP_SAVE", "SKIP_PRESET"},
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a figure or a character: its armature or its skin")
        return bool(view_layer_of(context).objects.selected)

    def invoke(self, context: Context, event: Event) -> Status:
        danced = selected_source(context)
        name = Path(danced.state.recipe.path).stem if danced else "figures"
        self.filepath = self.filepath or f"{name}.glb"
        return self.open_file_browser(context)

    def draw(self, context: Context) -> None:
        self.draw_properties("travel", "loop", "clip_name")

    def run(self, context: Context) -> None:
        target = bpy.path.abspath(self.filepath)
        chosen = list(view_layer_of(context).objects.selected)
        notices = export_figures(
            chosen, target, travel=self.travel, loop=self.loop, clip_name=self.clip_name or None
        )
        self.report_notices(notices)
        self.report({"INFO"}, f"Wrote {target}")


class NUDES_OT_export_page(FileOperator, ExportOperator):
    """Write the selected figure's dance as one page, to practise from on a phone"""

    bl_idname = "nudes.export_page"
    bl_label = "Export Practice Page"

    filepath: file_property("The file to write, ending in .html", in_presets=False)
    filter_glob: file_filter_property([PAGE])

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a figure that dances, or a character that follows one")
        return armature_to_notate(context) is not None

    def choose_file(self, context: Context) -> Status:
        danced = selected_source(context)
        name = Path(danced.state.recipe.path).stem if danced else "dance"
        self.filepath = self.filepath or f"{name}{PAGE}"
        return self.open_file_browser(context)

    def draw(self, context: Context) -> None:
        """It has nothing to choose."""

    def run(self, context: Context) -> None:
        target = bpy.path.abspath(self.filepath)
        figure = required(armature_to_notate(context))
        self.report_notices(export_page(figure, target, overwrite=self.overwrite))
        self.report({"INFO"}, f"Wrote {target}")


CLASSES = (NUDES_OT_print_score, NUDES_OT_notate, NUDES_OT_export_figures, NUDES_OT_export_page)
