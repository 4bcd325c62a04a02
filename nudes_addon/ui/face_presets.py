"""Operators that show and save the presets of a face."""

from typing import Any

from bpy.props import (
    EnumProperty,
    StringProperty,
)

from ..blender.face.face_meshes import key_names, meshes_of
from ..engine.face import presets
from ..files import write_score
from ..problems import UsageError
from .faces import FaceOperator, selected_character
from .folders import preset_path
from .overwriting import Overwriting


class FacePreset(FaceOperator):
    kind: EnumProperty(
        name="Kind",
        description="What the preset is",
        items=[("EXPRESSIONS", "Expression", ""), ("MOUTHS", "Mouth Shape", "")],
    )
    preset: StringProperty(
        name="Name",
        description="The preset's name",
        search=lambda self, context, text: list(presets.preset_paths(self.kind.lower())),
    )

    def invoke(self, context: Any, event: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self)

    def shape_keys(self, context: Any) -> list[tuple[str, Any]]:
        """Each with the action that it stands for."""
        found = [
            (action, mesh.data.shape_keys.key_blocks[name])
            for mesh in meshes_of(selected_character(context))
            for name, action in key_names(mesh).items()
        ]
        if not found:
            raise UsageError("the figure has no face; turn on Face in the Figure panel")
        return found


class NUDES_OT_show_face_preset(FacePreset):
    """Set the face's shape keys to an expression or a mouth shape, without keying them"""

    bl_idname, bl_label = "nudes.show_face_preset", "Show Preset"

    def run(self, context: Any) -> None:
        weights = presets.preset(self.kind.lower(), self.preset)
        for action, key in self.shape_keys(context):
            key.value = weights.get(action, 0)


class NUDES_OT_save_face_preset(Overwriting, FacePreset):
    """Save the face's shape keys, as they are now, as an expression or a mouth shape"""

    bl_idname, bl_label = "nudes.save_face_preset", "Save Preset"

    def run(self, context: Any) -> None:
        kind, weights = self.kind.lower(), {a: key.value for a, key in self.shape_keys(context)}
        path = preset_path(kind, self.preset.lower(), presets.SUFFIXES[kind])
        if kind == "mouths":
            presets.preset(kind, path.stem)  # speech would never use one of another name
        write_score(path, presets.preset_text(weights), self.overwrite)
        self.report({"INFO"}, f"Saved {path}")


CLASSES = (NUDES_OT_show_face_preset, NUDES_OT_save_face_preset)
