"""`scene.nudes_collisions`: what to look for, and the collisions that were last found."""

from typing import cast

from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    StringProperty,
)
from bpy.types import Context, PropertyGroup

from ...analysis.collisions.rules import GROUPS
from ...api.arguments import rig_of
from ...blender.scenes import go_to
from ..context import redraw_screen, scene_of
from ..selection import selected_figure
from .common import Property, flags


def depth_property(remembered: bool = True) -> Property:
    return FloatProperty(
        name="Depth",
        description="An overlap counts from here; a shallower one is a touch",
        default=0.002,
        min=0,
        soft_max=0.1,
        precision=3,
        unit="LENGTH",
        options=flags(remembered),
    )


def markers_property(remembered: bool = True) -> Property:
    return BoolProperty(
        name="Markers", description="Mark each one on the timeline", options=flags(remembered)
    )


def _names_for_rule(rule: PropertyGroup, context: Context, typed: str) -> list[str]:
    figure = selected_figure(context)
    parts = rig_of(figure).rest.figure.parts if figure else ()
    objects = [each.name for each in scene_of(context).objects if each.type in ("ARMATURE", "MESH")]
    return [*GROUPS, *parts, *objects]


class NUDES_PG_rule(PropertyGroup):
    first: StringProperty(
        name="First",
        description="A part, a group, a figure or an object",
        default="all",
        search=_names_for_rule,
    )
    second: StringProperty(
        name="Second", description="What it meets", default="floor", search=_names_for_rule
    )
    counts: BoolProperty(name="Counts", description="The pair is included, and not excluded")


class NUDES_PG_collision(PropertyGroup):
    # This is a `Collision` as a row of the list. Its `name` is the two parts, parted by a comma.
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

    def depth_text(self) -> str:
        return f"{1000 * self.depth:.0f} mm"


def _go_to_chosen(settings: "NUDES_PG_collisions", context: Context) -> None:
    if chosen := settings.chosen():
        go_to(chosen.worst)
    redraw_screen(context)


class NUDES_PG_collisions(PropertyGroup):
    depth: depth_property()
    markers: markers_property()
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
        name="Collision", description="Click one to go to it", default=-1, update=_go_to_chosen
    )

    def chosen(self) -> NUDES_PG_collision | None:
        """Returns the collision that is chosen in the list."""
        if 0 <= self.index < len(self.events):
            return cast(NUDES_PG_collision, self.events[self.index])
        return None


def collision_settings(context: Context) -> NUDES_PG_collisions:
    return cast(NUDES_PG_collisions, scene_of(context).path_resolve("nudes_collisions"))
