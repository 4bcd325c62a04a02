"""Operators that find and fix collisions, and that add the rules and sensors for the search."""

from collections.abc import Callable
from functools import partial

import bpy
import numpy as np
from bpy.props import IntProperty
from bpy.types import Context, Scene
from mathutils import Vector

from ...analysis.collisions.events import Collision
from ...analysis.collisions.rules import Rule, Search
from ...api.scene.collisions import check_of
from ...blender import space
from ...blender.collisions.check import Check
from ...blender.collisions.errand import Findings, searched
from ...blender.collisions.stage import SENSOR_KEY
from ...blender.rig.rig import Rig
from ...problems import NudesError
from ...progress import Progress
from ..context import scene_of, view_layer_of
from ..properties.collisions import (
    NUDES_PG_collision,
    collision_settings,
    depth_property,
    markers_property,
)
from ..selection import active_part, polled_rig
from .base import FigureOperator, NudesOperator
from .errands import ErrandOperator

_MARKER_PREFIX = "\u00d7 "  # begins the name of each of our timeline markers
_MOST_LISTED = 2000  # rows in the panel's list
_SENSOR_RADIUS = 0.008  # as it is drawn, in heights of the figure
_THINNEST = 1e-9  # metres added to a part's size, so that a flat one can be divided by


class CollisionSearch(ErrandOperator):
    """Searches by the panel's settings, but for those that the caller has given."""

    depth: depth_property(remembered=False)
    markers: markers_property(remembered=False)

    def prepare_check(self, context: Context) -> Check:
        settings = collision_settings(context)
        self.fill_in(depth=settings.depth, markers=settings.markers)
        rules = [Rule(each.first, each.second, each.counts) for each in settings.rules]
        search = Search(self.depth, rules, touches=settings.touches)
        # None stands for all that can be seen, and for all the keyed frames.
        return check_of(None, None if settings.meshes else [], None, search, settings.skins)

    def errand(self, context: Context, fixes: bool) -> Callable[[Progress], Findings]:
        check = self.prepare_check(context)
        self._fingerprint = check.fingerprint()
        return partial(
            searched, check.search, collision_settings(context).meshes, check.skins, fixes
        )

    def list_collisions(self, context: Context, check: Check, collisions: list[Collision]) -> int:
        """Fills the panel's list, and returns how many collisions are deeper than a touch."""
        scene = scene_of(context)
        settings = collision_settings(context)
        owners = dict(zip(check.stage.names, check.stage.owners, strict=True))
        settings.events.clear()
        settings.index = -1
        _remove_markers(scene)
        for collision in collisions[:_MOST_LISTED]:
            row = settings.events.add()
            _fill_row(row, collision, owners)
            if self.markers:
                name = _MARKER_PREFIX + row.name
                scene.timeline_markers.new(name, frame=round(collision.worst)).select = False
        if len(collisions) > _MOST_LISTED:
            self.report({"WARNING"}, f"Only the first {_MOST_LISTED:,} are listed")
        return sum(not collision.is_touch for collision in collisions)


def _remove_markers(scene: Scene) -> None:
    for marker in list(scene.timeline_markers):
        if marker.name.startswith(_MARKER_PREFIX):
            scene.timeline_markers.remove(marker)


def _fill_row(
    row: NUDES_PG_collision, collision: Collision, owners: dict[str, tuple[Rig, int]]
) -> None:
    """Copies a collision. `owners` has the rig and number of each part, but no floor or mesh."""
    row.name = ", ".join(collision.parts)
    for field in collision._fields:
        if field != "parts":
            setattr(row, field, getattr(collision, field))
    first, second = collision.parts
    if first in owners:
        rig, row.part = owners[first]
        row.figure = rig.object.name
    if second in owners:
        rig, row.other_part = owners[second]
        row.other_figure = rig.object.name


def _plural(noun: str, count: int) -> str:
    return noun if count == 1 else f"{noun}s"


class NUDES_OT_find_collisions(CollisionSearch):
    """List the parts that pass through each other, the floor or a mesh, in all the keyed frames"""

    bl_idname = "nudes.find_collisions"
    bl_label = "Find Collisions"

    def run(self, context: Context) -> None:
        self.finish(context, Findings(self.prepare_check(context).collisions(), {}))

    def work(self, context: Context) -> Callable[[Progress], Findings]:
        return self.errand(context, fixes=False)

    def finish(self, context: Context, result: Findings) -> None:
        count = self.list_collisions(context, self.prepare_check(context), result.collisions)
        self.report({"INFO"}, f"{count or 'No'} {_plural('collision', count)}")


class NUDES_OT_fix_collisions(CollisionSearch):
    """Move limbs out of their collisions, in a new action over the old, and list what is left"""

    bl_idname = "nudes.fix_collisions"
    bl_label = "Fix Collisions"

    def run(self, context: Context) -> None:
        check = self.prepare_check(context)
        changed = len(check.fix())
        self._tell(changed, self.list_collisions(context, check, check.collisions()))

    def work(self, context: Context) -> Callable[[Progress], Findings]:
        return self.errand(context, fixes=True)

    def finish(self, context: Context, result: Findings) -> None:
        check = self.prepare_check(context)
        if check.fingerprint() != self._fingerprint:
            raise NudesError("the movement has changed meanwhile, so press Fix again")
        changed = len(check.add_fixes(result.fixes))
        self._tell(changed, self.list_collisions(context, check, result.collisions))

    def _tell(self, changed: int, left: int) -> None:
        self.report({"INFO"}, f"Changed {changed} {_plural('figure', changed)}")
        if left:
            self.report({"WARNING"}, f"{left} could not be fixed; the Collisions panel lists them")


class NUDES_OT_add_collision_rule(NudesOperator):
    """Exclude or include a pair: the one that is chosen in the list, if any"""

    bl_idname = "nudes.add_collision_rule"
    bl_label = "Add Rule"

    def run(self, context: Context) -> None:
        settings = collision_settings(context)
        rule = settings.rules.add()
        if chosen := settings.chosen():
            rule.first, _, rule.second = chosen.name.partition(", ")


class NUDES_OT_remove_collision_rule(NudesOperator):
    """Remove this rule"""

    bl_idname = "nudes.remove_collision_rule"
    bl_label = "Remove Rule"

    number: IntProperty(description="Which, from 0", min=0, options={"HIDDEN"})

    def run(self, context: Context) -> None:
        collision_settings(context).rules.remove(self.number)


class NUDES_OT_add_sensor(FigureOperator):
    """Mark the 3D cursor's place on the nearest part. A part with sensors is tested only at them"""

    bl_idname = "nudes.add_sensor"
    bl_label = "Add Sensor"

    def run(self, context: Context) -> None:
        view_layer_of(context).update()
        rig = polled_rig(context)
        cursor = scene_of(context).cursor.location
        part = _part_for_sensor(rig, cursor)
        sensor = bpy.data.objects.new(f"{rig.rest.figure.parts[part]} sensor", None)
        sensor[SENSOR_KEY] = True
        sensor.empty_display_type = "SPHERE"
        sensor.empty_display_size = _SENSOR_RADIUS * rig.rest.stature() * rig.scale
        sensor.show_in_front = True
        sensor.parent = rig.object
        sensor.parent_type = "BONE"
        sensor.parent_bone = rig.bones()[part].name
        rig.object.users_collection[0].objects.link(sensor)
        sensor.matrix_world.translation = cursor


def _part_for_sensor(rig: Rig, point: Vector) -> int:
    """Returns the active bone's part in pose mode, or else the one nearest for its size."""
    if rig.object.mode == "POSE" and (name := active_part(rig.object)):
        return rig.rest.figure.parts.index(name)
    world_to_parts = np.linalg.inv(rig.world_frames())
    in_parts = (world_to_parts @ np.array(point.to_4d()))[:, :3]
    semi_axes = space.sizes(rig.rest.figure.semi_axes, rig.scale) + _THINNEST
    return int(np.linalg.norm(in_parts / semi_axes, axis=1).argmin())


CLASSES = (
    NUDES_OT_find_collisions,
    NUDES_OT_fix_collisions,
    NUDES_OT_add_collision_rule,
    NUDES_OT_remove_collision_rule,
    NUDES_OT_add_sensor,
)
