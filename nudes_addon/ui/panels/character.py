"""The Character panel, which is about who dances, and its sub-panel for a figure's body."""

from bpy.types import Context, Object, UILayout

from ...api.arguments import rig_of
from ...blender.rig import build_property
from ..selection import is_human, polled_figure, selected_character, selected_figure
from .base import SidebarPanel
from .retarget import NUDES_PT_retarget


class NUDES_PT_character(SidebarPanel):
    bl_label = "Character"

    @classmethod
    def applies(cls, context: Context) -> bool:
        if selected_figure(context) or selected_character(context):
            return True
        return NUDES_PT_retarget.applies(context)

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        if figure := selected_figure(context):
            _draw_figure(layout, figure)


def _draw_figure(layout: UILayout, figure: Object) -> None:
    rig = rig_of(figure)
    height = rig.rest.stature() * rig.scale * figure.matrix_world.median_scale
    mass = rig.rest.figure.masses().sum()
    facts = f"{figure.name}: {height:.2f} m, {mass:.3g} kg"
    layout.label(text=facts, icon="OUTLINER_OB_ARMATURE", translate=False)
    if rig.is_character:
        return
    column = layout.column(align=True)
    column.operator_menu_enum("nudes.set_skin", "skin", text=f"Skin: {rig.setting('skin').title()}")
    if is_human(figure):
        row = column.row(align=True)
        for feature in ("hands", "face"):
            is_on = bool(rig.setting(feature))
            toggle = row.operator("nudes.set_features", text=feature.title(), depress=is_on)
            setattr(toggle, feature, not is_on)


class NUDES_PT_body(SidebarPanel):
    bl_label = "Body"
    bl_parent_id = "NUDES_PT_character"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def applies(cls, context: Context) -> bool:
        figure = selected_figure(context)
        return figure is not None and not rig_of(figure).is_character

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        figure = polled_figure(context)
        column = layout.column(align=True)
        column.operator("nudes.set_proportions", text="Proportions...")
        column.operator("nudes.set_segment", text="Segment...")
        if build_property.is_keyed(rig_of(figure)):
            column.prop(figure.data, build_property.BUILD_PATH, text="Build", slider=True)
        else:
            column.operator("nudes.set_build", text="Build...")
        layout.operator("nudes.centre_of_mass", icon="PIVOT_CURSOR")
        layout.operator("nudes.save_figure", text="Save as Preset...", icon="PRESET_NEW")
