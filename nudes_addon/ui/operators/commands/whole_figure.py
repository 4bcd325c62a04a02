"""The commands that turn, move, ground, size and colour a figure."""

import math

import numpy as np
from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty
from bpy.types import Context, OperatorProperties, UILayout

from ....blender.rig.rig import Rig
from ....blender.scenes import at_frame
from ....notation.benesh.model import FACINGS
from ....notation.nudes.dancer_names import as_word
from ....notation.nudes.senses import sense_of, way_of
from ...properties.common import (
    STAGE_POINTS,
    Property,
    angle_property,
    axis_property,
    stage_point_property,
)
from ...widgets import draw_point_choice, draw_with_word
from .base import Command, PartCommand, degrees_text

_HALF_TURN_BIAS = 1e-6  # radians, by which an exact half turn goes to the right


def _figure_name(rig: Rig) -> str:
    return as_word(rig.rest.figure.title)


def _root_name(rig: Rig) -> str:
    """Returns the part that the figure turns about, which in a human is the pelvis."""
    return rig.rest.figure.parts[rig.rest.root]


def _spin_line(rig: Rig, reference: str, angle: float, axis: str) -> str:
    return f"spinby {_figure_name(rig)} {_root_name(rig)} {reference} {degrees_text(angle)} {axis}"


class NUDES_OT_face(Command):
    """Turn the figure, the shorter way, to face a Cecchetti point"""

    bl_idname = "nudes.face"
    bl_label = "Face"

    point: stage_point_property("The Cecchetti point to face")

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        return f"Turn the figure to face {STAGE_POINTS[int(properties.point)]}"

    def actions(self, rig: Rig, context: Context) -> list[str]:
        with at_frame(self.completed_frame()):
            x, _, z = rig.orientations()[rig.rest.root][:, 0]
        heading = math.atan2(-z, x)
        wanted = FACINGS.index(int(self.point)) * math.pi / 4
        shorter_way = math.remainder(wanted - heading - _HALF_TURN_BIAS, math.tau) + _HALF_TURN_BIAS
        return [_spin_line(rig, "world", shorter_way, "y")]

    def draw_options(self, layout: UILayout, rig: Rig) -> None:
        draw_point_choice(layout, self)
        layout.label(text=f"Facing {STAGE_POINTS[int(self.point)]}")


class NUDES_OT_spin(Command):
    """Turn the whole figure about its pelvis"""

    bl_idname = "nudes.spin"
    bl_label = "Spin"

    angle: angle_property("Angle", "How far; it may be more than a whole turn", 360)
    axis: axis_property("Y")
    own_axes: BoolProperty(name="Own Axes", description="The figure's axes, and not the stage's")

    def actions(self, rig: Rig, context: Context) -> list[str]:
        reference = _root_name(rig) if self.own_axes else "world"
        return [_spin_line(rig, reference, self.angle, self.axis.lower())]

    def draw_options(self, layout: UILayout, rig: Rig) -> None:
        layout.row().prop(self, "axis", expand=True)
        layout.prop(self, "own_axes")
        rotation = np.eye(3)["XYZ".index(self.axis)] * (self.angle or 1)
        draw_with_word(layout, self, "angle", sense_of(rig.rest, rig.rest.root, None, rotation))


def _distance_property(name: str, default: float = 0.0) -> Property:
    description = f"How far {name.lower()}; less than 0 goes the other way"
    return FloatProperty(name=name, description=description, subtype="DISTANCE", default=default)


class NUDES_OT_move(Command):
    """Move the whole figure"""

    bl_idname = "nudes.move"
    bl_label = "Move"

    right: _distance_property("Right")
    up: _distance_property("Up")
    forward: _distance_property("Forward", 0.5)
    own_axes: BoolProperty(
        name="Own Axes", description="The way that the figure faces, and not toward the audience"
    )

    def actions(self, rig: Rig, context: Context) -> list[str]:
        reference = _root_name(rig) if self.own_axes else "world"
        metres = (self.right, self.up, self.forward)
        units = " ".join(f"{each / rig.scale:.6g}" for each in metres)
        return [f"moveby {_figure_name(rig)} {reference} {units}"]

    def draw_options(self, layout: UILayout, rig: Rig) -> None:
        for axis, name in zip(np.eye(3), ("right", "up", "forward"), strict=True):
            distance = getattr(self, name)
            word = way_of(axis * distance) if distance else ""
            draw_with_word(layout, self, name, word)
        layout.prop(self, "own_axes")


class NUDES_OT_ground(Command):
    """Raise or lower the figure onto the floor. Repeat keeps it there in every frame"""

    bl_idname = "nudes.ground"
    bl_label = "Ground"

    def actions(self, rig: Rig, context: Context) -> list[str]:
        return [f"ground {_figure_name(rig)}"]


class NUDES_OT_grow(PartCommand):
    """Make a part, or the whole figure, larger or smaller"""

    bl_idname = "nudes.grow"
    bl_label = "Grow"

    factors: FloatVectorProperty(
        name="Factors",
        description="Across, along and through",
        subtype="XYZ",
        default=(1.5, 1.5, 1.5),
        min=0.001,
        soft_max=10,
    )
    whole: BoolProperty(name="Whole Figure", description="All of it, about the part")

    def actions(self, rig: Rig, context: Context) -> list[str]:
        figure = rig.rest.figure
        factors = " ".join(f"{each:.6g}" for each in self.factors)
        part = rig.rest.root if self.whole and not self.part else self.chosen_part(rig)
        if self.whole:
            return [f"grofig {_figure_name(rig)} {figure.parts[part]} {factors}"]
        joint = rig.rest.tree.joint[part]
        if joint < 0:
            return [f"groell {figure.parts[part]} {factors}"]
        return [f"grojnt {figure.parts[part]} {figure.joints[joint].name} {factors}"]

    def draw_options(self, layout: UILayout, rig: Rig) -> None:
        self.draw_properties("part", "whole", "factors")


class NUDES_OT_colour(PartCommand):
    """Change a part's colour"""

    bl_idname = "nudes.colour"
    bl_label = "Colour"

    colour: FloatVectorProperty(
        name="Colour",
        description="What it comes to be",
        subtype="COLOR_GAMMA",
        default=(0.8, 0.2, 0.2),
        min=0,
        max=1,
    )

    def actions(self, rig: Rig, context: Context) -> list[str]:
        part = rig.rest.figure.parts[self.chosen_part(rig)]
        rgb = " ".join(str(round(255 * each)) for each in self.colour)
        return [f"colour {part} {rgb}"]

    def draw_options(self, layout: UILayout, rig: Rig) -> None:
        self.draw_properties("part", "colour")


CLASSES = (
    NUDES_OT_face,
    NUDES_OT_spin,
    NUDES_OT_move,
    NUDES_OT_ground,
    NUDES_OT_grow,
    NUDES_OT_colour,
)
