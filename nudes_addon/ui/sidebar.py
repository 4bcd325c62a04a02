"""The NUDES tab in the 3D view's sidebar."""

from typing import Any

import bpy

from ..api.arguments import rig_of
from ..blender import builds
from ..problems import NudesError
from .adding import NUDES_MT_add_figure
from .base import selected_figure


class NUDES_PT_figure(bpy.types.Panel):
    bl_space_type, bl_region_type = "VIEW_3D", "UI"
    bl_category, bl_label = "NUDES", "Figure"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.menu(NUDES_MT_add_figure.__name__, text="Add Figure", icon="ADD")
        if figure := selected_figure(context):
            try:
                _draw_figure(layout, figure)
            except NudesError as error:
                layout.label(text=str(error), icon="ERROR")
        else:
            layout.label(text="Select a figure to change it")


def _draw_figure(layout: Any, figure: Any) -> None:
    rig = rig_of(figure)
    height = rig.rest.stature() * rig.scale * figure.matrix_world.median_scale
    facts = f"{figure.name}: {height:.2f} m, {rig.rest.figure.masses().sum():.3g} kg"
    layout.label(text=facts, icon="OUTLINER_OB_ARMATURE", translate=False)
    layout.operator_menu_enum("nudes.set_skin", "skin", text=f"Skin: {rig.setting('skin').title()}")
    column = layout.column(align=True)
    column.operator("nudes.set_proportions", text="Proportions...")
    column.operator("nudes.set_segment", text="Segment...")
    if builds.is_keyed(rig):
        column.prop(figure.data, builds.BUILD_PATH, text="Build", slider=True)
    else:
        column.operator("nudes.set_build", text="Build...")
    layout.operator("nudes.centre_of_mass", icon="PIVOT_CURSOR")
    layout.operator("nudes.save_figure", text="Save as Preset...", icon="PRESET_NEW")


CLASSES = (NUDES_PT_figure,)
