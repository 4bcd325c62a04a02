"""The commands that turn, move, size and colour."""

import math
from typing import Any

import numpy as np
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty

from ..blender.rig.rig import Rig
from ..blender.scenes import at_frame
from ..notation.benesh.model import FACINGS
from ..notation.nudes.dancer_names import as_word
from ..notation.nudes.senses import sense_of, way_of
from .bending import angle_property, draw_with_word
from .commands import Command, PartCommand, degrees
from .properties import axis_property

# As on a plan of the stage with the audience at the top; None is the middle.
COMPASS = (2, 5, 1, 6, None, 8, 3, 7, 4)
WALLS = dict(
    zip(
        FACINGS,
        (
            *("the audience", "downstage right", "stage right", "upstage right"),
            *("the back", "upstage left", "stage left", "downstage left"),
        ),
        strict=True,
    )
)


def wall_property(description: str) -> Any:
    items = [(str(point), str(point), where.capitalize()) for point, where in sorted(WALLS.items())]
    return EnumProperty(name="Point", description=description, items=items, default="5")


def draw_compass(layout: Any, button: Any, icon: str) -> None:
    """`button` draws one point in a layout."""
    grid = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
    grid.use_property_split = False
    for point in COMPASS:
        if point:
            button(grid, str(point))
        else:
            middle = grid.row()
            middle.alignment = "CENTER"
            middle.label(icon=icon)


def _title(rig: Rig) -> str:
    return as_word(rig.rest.figure.title)


def _whole(rig: Rig) -> str:
    """The figure, and the part that it turns about."""
    return f"{_title(rig)} {rig.rest.figure.parts[rig.rest.root]}"


class NUDES_OT_face(Command):
    """Turn the figure, the shorter way, to face a Cecchetti point"""

    bl_idname, bl_label = "nudes.face", "Face"

    point: wall_property("The Cecchetti point to face")

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return f"Turn the figure to face {WALLS[int(properties.point)]}"

    def actions(self, rig: Rig, context: Any) -> list[str]:
        with at_frame(max(self.frame_end, self.frame_start + 1)):
            x, _, z = rig.orientations()[rig.rest.root][:, 0]
        turn = FACINGS.index(int(self.point)) * math.pi / 4 - math.atan2(-z, x)
        shorter = math.remainder(turn - 1e-6, math.tau) + 1e-6  # a half turn goes to the right
        return [f"spinby {_whole(rig)} world {degrees(shorter)} y"]

    def draw_own(self, layout: Any, rig: Rig) -> None:
        draw_compass(layout, lambda grid, point: grid.prop_enum(self, "point", point), "USER")
        layout.label(text=f"Facing {WALLS[int(self.point)]}")


class NUDES_OT_spin(Command):
    """Turn the whole figure about its pelvis"""

    bl_idname, bl_label = "nudes.spin", "Spin"

    angle: angle_property("Angle", "How far; it may be more than a whole turn", 360)
    axis: axis_property("Y")
    own_axes: BoolProperty(name="Own Axes", description="The figure's axes, and not the stage's")

    def actions(self, rig: Rig, context: Any) -> list[str]:
        reference = rig.rest.figure.parts[rig.rest.root] if self.own_axes else "world"
        return [f"spinby {_whole(rig)} {reference} {degrees(self.angle)} {self.axis.lower()}"]

    def draw_own(self, layout: Any, rig: Rig) -> None:
        layout.row().prop(self, "axis", expand=True)
        layout.prop(self, "own_axes")
        turn = np.eye(3)["XYZ".index(self.axis)] * (self.angle or 1)
        draw_with_word(layout, self, "angle", sense_of(rig.rest, rig.rest.root, None, turn))


def _distance(name: str, default: float = 0.0) -> Any:
    description = f"How far {name.lower()}; less than 0 goes the other way"
    return FloatProperty(name=name, description=description, subtype="DISTANCE", default=default)


class NUDES_OT_move(Command):
    """Move the whole figure"""

    bl_idname, bl_label = "nudes.move", "Move"

    right: _distance("Right")
    up: _distance("Up")
    forward: _distance("Forward", 0.5)
    own_axes: BoolProperty(
        name="Own Axes", description="The way that the figure faces, and not toward the audience"
    )

    def actions(self, rig: Rig, context: Any) -> list[str]:
        reference = rig.rest.figure.parts[rig.rest.root] if self.own_axes else "world"
        by = " ".join(f"{each / rig.scale:.6g}" for each in (self.right, self.up, self.forward))
        return [f"moveby {_title(rig)} {reference} {by}"]

    def draw_own(self, layout: Any, rig: Rig) -> None:
        for axis, name in zip(np.eye(3), ("right", "up", "forward"), strict=True):
            draw_with_word(
                layout,
                self,
                name,
                way_of(axis * getattr(self, name)) if getattr(self, name) else "",
            )
        layout.prop(self, "own_axes")


class NUDES_OT_ground(Command):
    """Raise or lower the figure onto the floor. Repeat keeps it there in every frame"""

    bl_idname, bl_label = "nudes.ground", "Ground"

    def actions(self, rig: Rig, context: Any) -> list[str]:
        return [f"ground {_title(rig)}"]

    def draw_own(self, layout: Any, rig: Rig) -> None:
        pass


class NUDES_OT_grow(PartCommand):
    """Make a part, or the whole figure, larger or smaller"""

    bl_idname, bl_label = "nudes.grow", "Grow"

    factors: FloatVectorProperty(
        name="Factors",
        description="Across, along and through",
        subtype="XYZ",
        default=(1.5, 1.5, 1.5),
        min=0.001,
        soft_max=10,
    )
    whole: BoolProperty(name="Whole Figure", description="All of it, about the part")

    def actions(self, rig: Rig, context: Any) -> list[str]:
        figure, factors = rig.rest.figure, " ".join(f"{each:.6g}" for each in self.factors)
        part = rig.rest.root if self.whole and not self.part else self.moving_part(rig)
        if self.whole:
            return [f"grofig {_title(rig)} {figure.parts[part]} {factors}"]
        if (joint := rig.rest.tree.joint[part]) < 0:
            return [f"groell {figure.parts[part]} {factors}"]
        return [f"grojnt {figure.parts[part]} {figure.joints[joint].name} {factors}"]

    def draw_own(self, layout: Any, rig: Rig) -> None:
        self.draw_properties("part", "whole", "factors")


class NUDES_OT_colour(PartCommand):
    """Change a part's colour"""

    bl_idname, bl_label = "nudes.colour", "Colour"

    colour: FloatVectorProperty(
        name="Colour",
        description="What it comes to be",
        subtype="COLOR_GAMMA",
        default=(0.8, 0.2, 0.2),
        min=0,
        max=1,
    )

    def actions(self, rig: Rig, context: Any) -> list[str]:
        rgb = " ".join(str(round(255 * each)) for each in self.colour)
        return [f"colour {rig.rest.figure.parts[self.moving_part(rig)]} {rgb}"]

    def draw_own(self, layout: Any, rig: Rig) -> None:
        self.draw_properties("part", "colour")


CLASSES = (
    NUDES_OT_face,
    NUDES_OT_spin,
    NUDES_OT_move,
    NUDES_OT_ground,
    NUDES_OT_grow,
    NUDES_OT_colour,
)
