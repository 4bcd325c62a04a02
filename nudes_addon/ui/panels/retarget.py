"""The Retarget sub-panel of Character, and the bone map under it."""

from bpy.types import Context, UILayout

from ...blender.rig.rig import Rig
from ...blender.rig.skeletons import bones_of
from ...body.humanoid import ROLE_WORDS
from ..selection import active_armature, is_human, mapped_armature, retarget_pair
from ..widgets import draw_buttons, draw_paragraph
from .base import SidebarPanel

_ROLE_LABELS = ROLE_WORDS | {"ltoes": "left toes", "rtoes": "right toes"}
_LABEL_SHARE = 0.45  # of a row's width


class NUDES_PT_retarget(SidebarPanel):
    bl_label = "Retarget"
    bl_parent_id = "NUDES_PT_character"

    @classmethod
    def applies(cls, context: Context) -> bool:
        """Shows for a pair of armatures, and for one whose roles may have to be corrected."""
        armature = active_armature(context)
        if armature is None or not armature.select_get():
            return False
        if retarget_pair(context):
            return True
        rig = Rig.of(armature)
        return rig is None or rig.is_character or not is_human(armature)

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        if pair := retarget_pair(context):
            source, target = pair
            draw_paragraph(layout, context, f"From {source.name} to {target.name}")
        else:
            draw_paragraph(layout, context, "Select the dancer, and Shift-select the character.")
        layout.operator("nudes.retarget")


class NUDES_PT_bone_map(SidebarPanel):
    bl_label = "Bone Map"
    bl_parent_id = "NUDES_PT_retarget"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        bones = bones_of(mapped_armature(context))
        column = layout.column(align=True)
        for role, label in _ROLE_LABELS.items():
            row = column.split(factor=_LABEL_SHARE)
            row.label(text=label.capitalize())
            row.operator("nudes.map_bone", text=bones.get(role, "(none)")).role = role
        draw_buttons(layout, load_bone_map="Load Map...", save_bone_map="Save Map...")
