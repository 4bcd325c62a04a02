"""Operators that retarget a movement onto a character, and correct its bone map."""

from pathlib import Path

from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event, bpy_struct

from .... import api
from ....blender.rig.skeletons import bones_of, correct_bones
from ....body.skeletons.bone_map_file import bone_map_text, read_bone_map
from ....files import write_score
from ...context import Status
from ...preset_folders import preset_path, user_folder
from ...selection import active_armature, mapped_armature, retarget_pair
from ..base import NudesOperator
from ..overwrite import RekeyOperator


class NUDES_OT_retarget(RekeyOperator):
    """Key the dancer's movement on the character, as a new action"""

    bl_idname = "nudes.retarget"
    bl_label = "Retarget"

    touches: BoolProperty(
        name="Keep Touches",
        description="Move the arms so that a hand that touches the body still touches it",
        default=True,
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select the armature that moves, and then the character's")
        return retarget_pair(context) is not None

    def run(self, context: Context) -> None:
        if pair := retarget_pair(context):
            source, target = pair
            api.retarget(source, target, touches=self.touches, overwrite=self.overwrite)


class BoneMapOperator(NudesOperator):
    """Acts on the bone map of an armature, which says what bone plays each humanoid role."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select an armature")
        return active_armature(context) is not None


class NUDES_OT_map_bone(BoneMapOperator):
    """Choose the bone that plays this role"""

    bl_idname = "nudes.map_bone"
    bl_label = "Choose Bone"

    role: StringProperty(
        name="Role", description="The part of the body", default="pelvis", options={"HIDDEN"}
    )
    bone: StringProperty(name="Bone", description="The bone that plays it, or none")

    def invoke(self, context: Context, event: Event) -> Status:
        self.bone = bones_of(mapped_armature(context)).get(self.role, "")
        return self.open_dialog(context)

    def draw(self, context: Context) -> None:
        layout = self.draw_properties()
        layout.prop_search(self, "bone", mapped_armature(context).data, "bones")

    def run(self, context: Context) -> None:
        correct_bones(mapped_armature(context), {self.role: self.bone})


def _preset_names(operator: bpy_struct, context: Context, typed: str) -> list[str]:
    return sorted(path.stem for path in user_folder("bone_maps").glob("*.json"))


class BoneMapPresetOperator(BoneMapOperator):
    """Asks for the name of a saved bone map."""

    preset: StringProperty(name="Name", description="The preset's name", search=_preset_names)

    def invoke(self, context: Context, event: Event) -> Status:
        return self.open_dialog(context)

    def preset_file(self) -> Path:
        return preset_path("bone_maps", self.preset, ".json")


class NUDES_OT_save_bone_map(BoneMapPresetOperator):
    """Save this armature's bone map as a preset"""

    bl_idname = "nudes.save_bone_map"
    bl_label = "Save Map"

    overwrite: BoolProperty(
        name="Replace",
        description="Replace a preset of this name even if it was edited by hand",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        path = self.preset_file()
        bones = bones_of(mapped_armature(context))
        write_score(path, bone_map_text(bones), self.overwrite)


class NUDES_OT_load_bone_map(BoneMapPresetOperator):
    """Give this armature a saved bone map"""

    bl_idname = "nudes.load_bone_map"
    bl_label = "Load Map"

    def run(self, context: Context) -> None:
        correct_bones(mapped_armature(context), read_bone_map(self.preset_file()))


CLASSES = (NUDES_OT_retarget, NUDES_OT_map_bone, NUDES_OT_save_bone_map, NUDES_OT_load_bone_map)
