"""The Collisions sub-panel of Output, which checks every figure in the scene."""

from bpy.types import Context, UILayout, UIList

from ...blender.rig.rig import armature_of
from ..context import scene_of
from ..properties.collisions import NUDES_PG_collision, NUDES_PG_collisions, collision_settings
from ..widgets import draw_buttons
from .base import SidebarPanel

_NAME_SHARE = 0.58  # of a row's width, for the names of the two parts


class NUDES_UL_collisions(UIList):
    def draw_item(  # type: ignore[override]  # Blender takes seven arguments or more
        self,
        context: Context,
        layout: UILayout,
        data: NUDES_PG_collisions,
        item: NUDES_PG_collision,
        icon: int,
        active_data: NUDES_PG_collisions,
        active_property: str,
    ) -> None:
        depth = "touch" if item.is_touch else item.depth_text()
        row = layout.split(factor=_NAME_SHARE)
        row.label(text=item.name, translate=False)
        row.label(text=f"{item.worst:.0f}: {depth}", translate=False)


class NUDES_PT_collisions(SidebarPanel):
    bl_label = "Collisions"
    bl_parent_id = "NUDES_PT_output"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def applies(cls, context: Context) -> bool:
        """Shows whatever is selected, so that the list stays while an obstacle is moved."""
        return any(armature_of(each) for each in scene_of(context).objects)

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        settings = collision_settings(context)
        draw_buttons(layout, find_collisions="Find", fix_collisions="Fix")
        if settings.events:
            layout.template_list(
                "NUDES_UL_collisions", "", settings, "events", settings, "index", rows=4
            )
        layout.prop(settings, "depth")
        grid = layout.grid_flow(columns=2, align=True)
        for name in ("meshes", "skins", "touches", "markers"):
            grid.prop(settings, name, toggle=True)
        _draw_rules(layout, settings)
        draw_buttons(layout, add_collision_rule="Add Rule", add_sensor="Add Sensor")


def _draw_rules(layout: UILayout, settings: NUDES_PG_collisions) -> None:
    for number, rule in enumerate(settings.rules):
        row = layout.row(align=True)
        row.prop(rule, "counts", text="", icon="CHECKMARK" if rule.counts else "HIDE_ON")
        row.prop(rule, "first", text="")
        row.prop(rule, "second", text="")
        row.operator("nudes.remove_collision_rule", text="", icon="X").number = number
