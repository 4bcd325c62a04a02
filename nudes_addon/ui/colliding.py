"""The Collisions panel's settings, its list and its operators."""

from typing import Any

import bpy
import numpy as np
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    StringProperty,
)

from ..analysis.collisions.events import Collision
from ..analysis.collisions.rules import GROUPS, Rule, Search
from ..api.arguments import rig_of
from ..api.scene.collisions import check_of
from ..blender import space
from ..blender.collisions.check import Check
from ..blender.collisions.stage import SENSOR_KEY
from ..blender.rig.rig import Rig
from ..blender.scenes import go_to
from .base import FigureOperator, NudesOperator, active_part, selected_figure

_MARK = "\u00d7 "  # begins the name of each of our timeline markers
_MOST_LISTED = 2000


def _names(rule: Any, context: Any, text: str) -> list[str]:
    figure = selected_figure(context)
    objects = [each.name for each in context.scene.objects if each.type in ("ARMATURE", "MESH")]
    return [*GROUPS, *(rig_of(figure).rest.figure.parts if figure else ()), *objects]


def _depth_property(**options: Any) -> Any:
    return FloatProperty(
        name="Depth",
        description="An overlap counts from here; a shallower one is a touch",
        default=0.002,
        min=0,
        soft_max=0.1,
        precision=3,
        unit="LENGTH",
        **options,
    )


def _markers_property(**options: Any) -> Any:
    return BoolProperty(name="Markers", description="Mark each one on the timeline", **options)


class NUDES_PG_rule(bpy.types.PropertyGroup):
    first: StringProperty(
        name="First",
        description="A part, a group, a figure or an object",
        default="all",
        search=_names,
    )
    second: StringProperty(
        name="Second", description="What it meets", default="floor", search=_names
    )
    counts: BoolProperty(name="Counts", description="The pair is included, and not excluded")


class NUDES_PG_collision(bpy.types.PropertyGroup):
    first: FloatProperty(description="Its first frame")
    last: FloatProperty(description="Its last frame")
    worst: FloatProperty(description="The frame in which it is deepest")
    depth: FloatProperty(description="In that frame", unit="LENGTH")
    point: FloatVectorProperty(description="Where, in that frame")
    direction: FloatVectorProperty(description="The way to move the first part clear")
    is_touch: BoolProperty(description="It is no deeper than a touch")
    figure: StringProperty(description="The first part's armature")
    part: IntProperty(description="The first part's number")
    other_figure: StringProperty(description="The second part's armature, if it has one")
    other_part: IntProperty(description="The second part's number")


def _jump(settings: Any, context: Any) -> None:
    if 0 <= settings.index < len(settings.events):
        go_to(settings.events[settings.index].worst)
    for area in context.screen.areas if context.screen else ():
        area.tag_redraw()


class NUDES_PG_collisions(bpy.types.PropertyGroup):
    depth: _depth_property()
    markers: _markers_property()
    touches: BoolProperty(name="Touches", description="List touches too")
    meshes: BoolProperty(
        name="Meshes", description="Check against the meshes that can be seen", default=True
    )
    skins: BoolProperty(
        name="Skins", description="Test the skins' own meshes, and not the ellipsoids; slow"
    )
    rules: CollectionProperty(type=NUDES_PG_rule, description="A later one goes before an earlier")
    events: CollectionProperty(type=NUDES_PG_collision, description="Those last found")
    index: IntProperty(
        name="Collision", description="Click one to go to it", default=-1, update=_jump
    )


class NUDES_UL_collisions(bpy.types.UIList):
    def draw_item(  # type: ignore[override]  # Blender takes seven arguments or more
        self, context: Any, layout: Any, data: Any, item: Any, icon: Any, active: Any, name: Any
    ) -> None:
        split = layout.split(factor=0.58)
        split.label(text=item.name, translate=False)
        depth = "touch" if item.is_touch else f"{1000 * item.depth:.0f} mm"
        split.label(text=f"{item.worst:.0f}: {depth}", translate=False)


class Checker(NudesOperator):
    """Takes the panel's settings, for those that the caller has not given."""

    depth: _depth_property(options={"SKIP_SAVE"})
    markers: _markers_property(options={"SKIP_SAVE"})

    def check_for(self, context: Any) -> Check:
        settings = context.scene.nudes_collisions
        for name in ("depth", "markers"):
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(settings, name))
        rules = [Rule(each.first, each.second, each.counts) for each in settings.rules]
        search = Search(self.depth, rules, touches=settings.touches)
        return check_of(None, None if settings.meshes else [], None, search, settings.skins)

    def show(self, context: Any, check: Check, events: list[Collision]) -> int:
        """Gives the number that are more than touches."""
        settings, markers = context.scene.nudes_collisions, context.scene.timeline_markers
        owners = dict(zip(check.stage.names, check.stage.owners, strict=True))
        settings.events.clear()
        settings.index = -1
        for marker in [each for each in markers if each.name.startswith(_MARK)]:
            markers.remove(marker)
        for event in events[:_MOST_LISTED]:
            row = settings.events.add()
            row.name = ", ".join(event.parts)
            for name in event._fields[1:]:
                setattr(row, name, getattr(event, name))
            for prefix, name in zip(("", "other_"), event.parts, strict=True):
                if name in owners:
                    setattr(row, f"{prefix}figure", owners[name][0].object.name)
                    setattr(row, f"{prefix}part", owners[name][1])
            if self.markers:
                markers.new(_MARK + row.name, frame=round(event.worst)).select = False
        if len(events) > _MOST_LISTED:
            self.report({"WARNING"}, f"Only the first {_MOST_LISTED:,} are listed")
        return sum(not event.is_touch for event in events)


class NUDES_OT_find_collisions(Checker):
    """List the parts that pass through each other, the floor or a mesh, in all the keyed frames"""

    bl_idname, bl_label = "nudes.find_collisions", "Find Collisions"

    def run(self, context: Any) -> None:
        check = self.check_for(context)
        count = self.show(context, check, check.collisions())
        self.report({"INFO"}, f"{count or 'No'} collision{'s' * (count != 1)}")


class NUDES_OT_fix_collisions(Checker):
    """Move limbs out of their collisions, in a new action over the old, and list what is left"""

    bl_idname, bl_label = "nudes.fix_collisions", "Fix Collisions"

    def run(self, context: Any) -> None:
        check = self.check_for(context)
        changed = len(check.fix())
        left = self.show(context, check, check.collisions())
        self.report({"INFO"}, f"Changed {changed} figure{'s' * (changed != 1)}")
        if left:
            self.report({"WARNING"}, f"{left} could not be fixed; the Collisions panel lists them")


class NUDES_OT_add_collision_rule(NudesOperator):
    """Exclude or include a pair: the one that is chosen in the list, if any"""

    bl_idname, bl_label = "nudes.add_collision_rule", "Add Rule"

    def run(self, context: Any) -> None:
        settings = context.scene.nudes_collisions
        rule = settings.rules.add()
        if 0 <= settings.index < len(settings.events):
            rule.first, _, rule.second = settings.events[settings.index].name.partition(", ")


class NUDES_OT_remove_collision_rule(NudesOperator):
    """Remove this rule"""

    bl_idname, bl_label = "nudes.remove_collision_rule", "Remove Rule"

    number: IntProperty(description="Which, from 0", min=0, options={"HIDDEN"})

    def run(self, context: Any) -> None:
        context.scene.nudes_collisions.rules.remove(self.number)


class NUDES_OT_add_sensor(FigureOperator):
    """Mark the 3D cursor's place on the nearest part. A part with sensors is tested only at them"""

    bl_idname, bl_label = "nudes.add_sensor", "Add Sensor"

    def run(self, context: Any) -> None:
        context.view_layer.update()
        rig, cursor = rig_of(selected_figure(context)), context.scene.cursor.location
        part = self._part(rig, np.array([*cursor, 1]))
        sensor: Any = bpy.data.objects.new(f"{rig.rest.figure.parts[part]} sensor", None)
        sensor[SENSOR_KEY], sensor.empty_display_type, sensor.show_in_front = True, "SPHERE", True
        sensor.empty_display_size = 0.008 * rig.rest.stature() * rig.scale
        sensor.parent = rig.object
        sensor.parent_type = "BONE"
        sensor.parent_bone = rig.bones()[part].name
        rig.object.users_collection[0].objects.link(sensor)
        sensor.matrix_world.translation = cursor

    def _part(self, rig: Rig, point: Any) -> int:
        if rig.object.mode == "POSE" and active_part(rig.object):
            return rig.rest.figure.parts.index(active_part(rig.object))
        local = (np.linalg.inv(rig.world_frames()) @ point)[:, :3]
        sizes = space.sizes(rig.rest.figure.semi_axes, rig.scale) + 1e-9
        return int(np.linalg.norm(local / sizes, axis=1).argmin())


def draw_settings(layout: Any, settings: Any) -> None:
    layout.prop(settings, "depth")
    grid = layout.grid_flow(columns=2, align=True)
    for name in ("meshes", "skins", "touches", "markers"):
        grid.prop(settings, name, toggle=True)
    for number, rule in enumerate(settings.rules):
        row = layout.row(align=True)
        row.prop(rule, "counts", text="", icon="CHECKMARK" if rule.counts else "HIDE_ON")
        row.prop(rule, "first", text="")
        row.prop(rule, "second", text="")
        row.operator("nudes.remove_collision_rule", text="", icon="X").number = number
    row = layout.row(align=True)
    row.operator("nudes.add_collision_rule")
    row.operator("nudes.add_sensor")


CLASSES = (
    *(NUDES_PG_rule, NUDES_PG_collision, NUDES_PG_collisions, NUDES_UL_collisions),
    *(NUDES_OT_find_collisions, NUDES_OT_fix_collisions, NUDES_OT_add_sensor),
    *(NUDES_OT_add_collision_rule, NUDES_OT_remove_collision_rule),
)
