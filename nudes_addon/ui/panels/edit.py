"""The Edit panel, and its sub-panels for the pose library and for generated motion."""

from bpy.types import Context, UILayout

from ...api.editors.benesh import dances_benesh
from ...blender.animation.nla_stack import own_action
from ...blender.handles.ik_handles import handles_of
from ..properties.sidebar import sidebar_settings
from ..selection import is_human, polled_figure, selected_figure, selected_source
from ..widgets import draw_buttons
from .base import SidebarPanel


class NUDES_PT_edit(SidebarPanel):
    bl_label = "Edit"

    @classmethod
    def applies(cls, context: Context) -> bool:
        return selected_figure(context) is not None


class NUDES_PT_poses(SidebarPanel):
    bl_label = "Poses and Phrases"
    bl_parent_id = "NUDES_PT_edit"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def applies(cls, context: Context) -> bool:
        return is_human(polled_figure(context))

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        layout.prop(sidebar_settings(context), "pose", text="", icon="ARMATURE_DATA")
        row = layout.row(align=True)
        row.operator("nudes.recall_pose", text="Recall")
        row.operator("nudes.recall_pose", text="Mirrored").mirror = True
        if dances_benesh(selected_source(context)):
            row.operator("nudes.store_pose", text="Store...")


class NUDES_PT_motion(SidebarPanel):
    bl_label = "Motion"
    bl_parent_id = "NUDES_PT_edit"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        column = layout.column(align=True)
        draw_buttons(column, walk="Walk...", reach="Reach...")
        draw_buttons(column, grasp="Grasp...", release="Let Go...")
        draw_buttons(column, fall="Fall...", blend="Blend...")
        column = layout.column(align=True)
        column.operator("nudes.add_handles")
        if handles_of(polled_figure(context)):
            draw_buttons(column, bake_handles="Bake", remove_handles="Remove")
        if not own_action(polled_figure(context)):
            layout.operator("nudes.add_key_layer", icon="NLA_PUSHDOWN")
        layout.operator("nudes.floor_track", icon="CURVE_PATH")
