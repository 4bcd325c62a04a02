"""Operators that show and save presets of a face's shape keys."""

from bpy.props import EnumProperty, StringProperty
from bpy.types import Context, Event, ShapeKey

from ....blender.face.face_meshes import key_names, meshes_of
from ....blender.typed import mesh_data, required
from ....engine.face import presets
from ....files import write_score
from ....problems import UsageError
from ...context import Status
from ...preset_folders import preset_path
from ...selection import polled_character
from ..overwrite import FileOperator
from .face_cues import FaceOperator


def _shape_keys(context: Context) -> list[tuple[str, ShapeKey]]:
    """Returns each shape key of the selected face, after the facial action that it stands for."""
    found = []
    for owner in meshes_of(polled_character(context)):
        blocks = required(mesh_data(owner).shape_keys).key_blocks
        found += [(action, blocks[name]) for name, action in key_names(owner).items()]
    if not found and meshes_of(polled_character(context)):
        raise UsageError("a preset is made of ARKit's shape keys, and this character has none")
    if not found:
        raise UsageError("the figure has no face; turn on Face in the Character panel")
    return found


class FacePresetOperator(FaceOperator):
    """Asks for the kind and the name of a preset."""

    kind: EnumProperty(
        name="Kind",
        description="What the preset is",
        items=[("EXPRESSIONS", "Expression", ""), ("MOUTHS", "Mouth Shape", "")],
    )
    preset: StringProperty(
        name="Name",
        description="The preset's name",
        search=lambda self, context, typed: list(presets.preset_paths(self.kind.lower())),
    )

    def invoke(self, context: Context, event: Event) -> Status:
        return self.open_dialog(context)


class NUDES_OT_show_face_preset(FacePresetOperator):
    """Set the face's shape keys to an expression or a mouth shape, without keying them"""

    bl_idname = "nudes.show_face_preset"
    bl_label = "Show Preset"

    def run(self, context: Context) -> None:
        weights = presets.preset(self.kind.lower(), self.preset)
        for action, shape_key in _shape_keys(context):
            shape_key.value = weights.get(action, 0)


class NUDES_OT_save_face_preset(FileOperator, FacePresetOperator):
    """Save the face's shape keys, as they are now, as an expression or a mouth shape"""

    bl_idname = "nudes.save_face_preset"
    bl_label = "Save Preset"

    def run(self, context: Context) -> None:
        kind = self.kind.lower()
        weights = {action: shape_key.value for action, shape_key in _shape_keys(context)}
        path = preset_path(kind, self.preset.lower(), presets.SUFFIXES[kind])
        if kind == "mouths":
            # This refuses a new name, since speech would never use that mouth shape.
            presets.preset(kind, path.stem)
        write_score(path, presets.preset_text(weights), self.overwrite)
        self.report({"INFO"}, f"Saved {path}")


CLASSES = (NUDES_OT_show_face_preset, NUDES_OT_save_face_preset)
