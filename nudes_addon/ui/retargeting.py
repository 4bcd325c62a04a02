"""Putting a movement on a character, and correcting its bone map."""

from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from .. import api
from ..blender.rig.rig import armature_of
from ..blender.rig.skeletons import bones_of, correct_bones
from ..blender.sources.source import Source
from ..body.humanoid import ROLE_WORDS
from ..body.skeletons.bone_map_file import bone_map_text, read_bone_map
from ..files import write_score
from .base import NudesOperator, Rekeying
from .folders import preset_path, user_folder


def _active(context: Any) -> Any:
    active = context.view_layer.objects.active
    return active if active and active.type == "ARMATURE" else None


def _sources(context: Any) -> list[Any]:
    selected = context.view_layer.objects.selected
    return [each for each in selected if each.type == "ARMATURE" and each != _active(context)]


def _source_and_target(context: Any) -> tuple[Any, Any]:
    """The active armature is the target, but a dancer and a character may come in either order."""
    (other,), active = _sources(context), _active(context)
    is_character = not armature_of(other) and any(
        each.type == "MESH" and other in (each.find_armature(), each.parent)
        for each in context.scene.objects
    )
    is_dancer = armature_of(active) and Source.of(active)
    return (active, other) if is_dancer and is_character else (other, active)


def _character(context: Any) -> Any:
    """The armature whose bone map is shown."""
    has_pair = _active(context) and len(_sources(context)) == 1
    return _source_and_target(context)[1] if has_pair else _active(context)


class NUDES_OT_retarget(Rekeying):
    """Key the dancer's movement on the character, as a new action"""

    bl_idname = "nudes.retarget"
    bl_label = "Retarget"

    touches: BoolProperty(
        name="Keep Touches",
        description="Move the arms so that a hand that touches the body still touches it",
        default=True,
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select the armature that moves, and then the character's")
        return _active(context) is not None and len(_sources(context)) == 1

    def run(self, context: Any) -> None:
        source, target = _source_and_target(context)
        api.retarget(source, target, touches=self.touches, overwrite=self.overwrite)


class _OnArmature(NudesOperator):
    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select an armature")
        return _active(context) is not None


class NUDES_OT_map_bone(_OnArmature):
    """Choose the bone that plays this role"""

    bl_idname = "nudes.map_bone"
    bl_label = "Choose Bone"

    role: StringProperty(
        name="Role", description="The part of the body", default="pelvis", options={"HIDDEN"}
    )
    bone: StringProperty(name="Bone", description="The bone that plays it, or none")

    def invoke(self, context: Any, event: Any) -> Any:
        self.bone = bones_of(_character(context)).get(self.role, "")
        return context.window_manager.invoke_props_dialog(self)

    def draw(self, context: Any) -> None:
        self.draw_properties().prop_search(self, "bone", _character(context).data, "bones")

    def run(self, context: Any) -> None:
        correct_bones(_character(context), {self.role: self.bone})


def _presets(self: Any, context: Any, typed: str) -> list[str]:
    return sorted(path.stem for path in user_folder("bone_maps").glob("*.json"))


class _Preset(_OnArmature):
    preset: StringProperty(name="Name", description="The preset's name", search=_presets)

    def invoke(self, context: Any, event: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self)


class NUDES_OT_save_bone_map(_Preset):
    """Save this armature's bone map as a preset"""

    bl_idname = "nudes.save_bone_map"
    bl_label = "Save Map"

    overwrite: BoolProperty(
        name="Replace",
        description="Replace a preset of this name even if it was edited by hand",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Any) -> None:
        path = preset_path("bone_maps", self.preset, ".json")
        write_score(path, bone_map_text(bones_of(_character(context))), self.overwrite)


class NUDES_OT_load_bone_map(_Preset):
    """Give this armature a saved bone map"""

    bl_idname = "nudes.load_bone_map"
    bl_label = "Load Map"

    def run(self, context: Any) -> None:
        path = preset_path("bone_maps", self.preset, ".json")
        correct_bones(_character(context), read_bone_map(path))


class NUDES_PT_character(bpy.types.Panel):
    bl_label = "Character"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "NUDES"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        armature, sources = _active(context), _sources(context)
        if armature and len(sources) == 1:
            source, armature = _source_and_target(context)
            layout.label(text=f"From {source.name} to {armature.name}", translate=False)
        else:
            layout.label(text="Select the dancer, then the character")
        layout.operator("nudes.retarget")
        if armature:
            bones, column = bones_of(armature), layout.column(align=True)
            for role, words in (ROLE_WORDS | {"ltoes": "left toes", "rtoes": "right toes"}).items():
                row = column.split(factor=0.45)
                row.label(text=words.capitalize())
                row.operator("nudes.map_bone", text=bones.get(role, "(none)")).role = role
            row = layout.row(align=True)
            row.operator("nudes.load_bone_map")
            row.operator("nudes.save_bone_map")


CLASSES = (
    NUDES_OT_retarget,
    NUDES_OT_map_bone,
    NUDES_OT_save_bone_map,
    NUDES_OT_load_bone_map,
    NUDES_PT_character,
)
