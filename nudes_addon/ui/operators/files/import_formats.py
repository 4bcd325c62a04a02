"""Each format's own import options, and its operator and drag-and-drop handler."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context, FileHandler, bpy_struct
from bpy_extras.io_utils import poll_file_object_drop

from ....notation.formats import FORMATS, Format
from ....notation.stage.settings import ScoreOptions
from ...preset_folders import figure_path, known_figures
from ...properties.common import file_filter_property
from .import_base import ImportOperator


class ScriptImport(ImportOperator):
    time_options = ("keep_duration",)

    keep_duration: BoolProperty(
        name="Keep Duration",
        description="Stretch a script to last as long as at 20 frames a second, its own rate",
    )

    def build_options(self) -> dict[str, Any]:
        return {"keep_duration": self.keep_duration}


def _dancer_names(operator: bpy_struct, context: Context, typed: str) -> list[str]:
    """Returns the figures to offer for a score, which one on four legs cannot dance."""
    return [name for name in known_figures() if name != "horse"]


class ScoreImport(ImportOperator):
    figure_options = ("figure",)
    time_options: tuple[str, ...] = (
        "dance_style",
        "tempo",
        "frames_per_beat",
        "first",
        "length",
        "written_keys",
    )

    figure: StringProperty(
        name="Figure",
        description="Who dances: a built-in or saved figure, or the path of a NUDES script. "
        "If it is empty, the woman does",
        search=_dancer_names,
    )
    dance_style: EnumProperty(
        name="Style",
        description="What the score takes for granted",
        items=[
            ("SCORE", "The Score's", "As its header says, and otherwise as its notation assumes"),
            ("BALLET", "Ballet", "Turnout, rounded arms and soft hands"),
            ("NEUTRAL", "Neutral", "Parallel feet and plain arms"),
            ("PLAIN", "Plain", "Only what is written, with nothing added"),
        ],
    )
    tempo: FloatProperty(
        name="Tempo", description="Beats a minute; at 0, the score's own", min=0, max=1000
    )
    frames_per_beat: FloatProperty(
        name="Frames per Beat", description="In place of a tempo, unless it is 0", min=0, max=1000
    )
    first: IntProperty(
        name="First Frame",
        description="The score's own frame to begin at; the starting position is 0",
        min=0,
        options={"SKIP_SAVE"},
    )
    length: IntProperty(
        name="Length",
        description="How many of the score's own frames to dance; at 0, all",
        min=0,
        options={"SKIP_SAVE"},
    )
    written_keys: BoolProperty(
        name="Key Written Positions Only",
        description="Few Bézier keys, for editing by hand; the feet may slide between them",
    )

    def read_options(self) -> ScoreOptions:
        # Blender holds numbers in single precision, and rounding gives back what was typed.
        return {
            "figure": figure_path(self.figure) if self.figure else None,
            "dance_style": None if self.dance_style == "SCORE" else self.dance_style,
            "tempo": round(self.tempo, 4) or None,
            "frames_per_beat": round(self.frames_per_beat, 4) or None,
            "first": self.first or None,
            "length": self.length or None,
        }

    def build_options(self) -> dict[str, Any]:
        return {"written_keys": self.written_keys}


class LabanImport(ScoreImport):
    time_options = (*ScoreImport.time_options, "strict_gaps")

    first: IntProperty(
        name="First Beat", description="From 0, the double bar", min=0, options={"SKIP_SAVE"}
    )
    length: IntProperty(
        name="Length",
        description="How many beats to dance; at 0, all",
        min=0,
        options={"SKIP_SAVE"},
    )
    strict_gaps: BoolProperty(
        name="Strict Gaps",
        description="In an .lbn file, any gap in the supports with no hold sign is a jump",
    )

    def read_options(self) -> ScoreOptions:
        return {**super().read_options(), "strict_gaps": self.strict_gaps or None}


# By the name of each of FORMATS, the class that has its options.
_OPTIONS = {
    "nudes": ScriptImport,
    "benesh": ScoreImport,
    "laban": LabanImport,
    "ballet": ScoreImport,
}


def import_idname(notation: Format) -> str:
    return f"import_scene.{notation.name}"


def _operator_class(notation: Format) -> type:
    members = {
        "bl_idname": import_idname(notation),
        "bl_label": f"Import {notation.label}",
        "bl_description": f"Load a {notation.label} as rigged, animated figures",
        "filename_ext": notation.suffixes[0],
        "__annotations__": {"filter_glob": file_filter_property(notation.suffixes)},
    }
    return type(f"NUDES_OT_import_{notation.name}", (_OPTIONS[notation.name],), members)


def _drop_handler_class(notation: Format) -> type:
    members = {
        "bl_label": notation.label,
        "bl_import_operator": import_idname(notation),
        "bl_file_extensions": ";".join(notation.suffixes),
        "poll_drop": classmethod(lambda cls, context: poll_file_object_drop(context)),
    }
    return type(f"NUDES_FH_{notation.name}", (FileHandler,), members)


CLASSES = (*map(_operator_class, FORMATS), *map(_drop_handler_class, FORMATS))
