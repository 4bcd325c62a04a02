"""The commands that bend a joint."""

import math
from typing import NamedTuple

import numpy as np
from bpy.props import BoolProperty
from bpy.types import Context, Event, UILayout

from ....blender.rig.rig import Rig
from ....body.proportions import find_part
from ....geometry.arrays import Floats
from ....geometry.rotations import to_quaternion
from ....notation.nudes.senses import axis_of, sense_of
from ....notation.nudes.triples import triple_of
from ....problems import UsageError
from ...context import Status, scene_of, view_layer_of
from ...properties.common import angle_property, axis_property, part_property
from ...properties.sidebar import sidebar_settings
from ...widgets import draw_with_word
from .base import JointCommand, degrees_text, part_across


class Bend(NamedTuple):
    """What a command does to a joint, for the arrow in the view and the word beside the angle."""

    part: int  # the one that moves
    joint: int
    reference: int | None  # the part on whose axes `rotation` is given, or None for the scene's
    rotation: Floats  # (3,) along the axis; only its direction and sense are shown


class BendCommand(JointCommand):
    """A command whose axis and sense can be shown."""

    def bend(self, rig: Rig) -> Bend:
        raise NotImplementedError

    def draw_angle(self, layout: UILayout, rig: Rig) -> None:
        part, joint, _, rotation = self.bend(rig)
        word = sense_of(rig.rest, part, joint, rotation) if rotation.any() else ""
        draw_with_word(layout, self, "angle", word)


class AnatomicalBend(BendCommand):
    """Flexion, abduction or axial rotation. The operator's label is the NUDES keyword."""

    angle: angle_property("Angle", "How far", 30)

    def actions(self, rig: Rig, context: Context) -> list[str]:
        part, joint = self.part_and_joint_names(rig)
        return [f"{self.bl_label.lower()} {part} {joint} {degrees_text(self.angle)}"]

    def bend(self, rig: Rig) -> Bend:
        keyword = self.bl_label.lower()
        part, joint = self.part_and_joint(rig)
        reference = part if keyword == "rotate" else part_across(rig.rest, part, joint)
        axis = axis_of(rig.rest, keyword, part, joint)
        return Bend(part, joint, reference, self.angle * axis)

    def draw_options(self, layout: UILayout, rig: Rig) -> None:
        self.draw_joint(layout)
        self.draw_angle(layout, rig)


class NUDES_OT_flex(AnatomicalBend):
    """Bend a joint forward, or a knee back"""

    bl_idname = "nudes.flex"
    bl_label = "Flex"


class NUDES_OT_abduct(AnatomicalBend):
    """Bend a joint sideways, away from the body's middle"""

    bl_idname = "nudes.abduct"
    bl_label = "Abduct"


class NUDES_OT_rotate(AnatomicalBend):
    """Twist a part about its own length"""

    bl_idname = "nudes.rotate"
    bl_label = "Rotate"


class ReferencedBend(BendCommand):
    """A bend that is measured on the axes of a chosen part, or of the world."""

    reference: part_property(
        "Reference", "Whose axes count: a part, or world; if left out, the joint's other part"
    )

    def reference_part(self, rig: Rig) -> int | None:
        if self.reference.lower() == "world":
            return None
        if self.reference:
            return find_part(rig.rest, self.reference)
        return part_across(rig.rest, *self.part_and_joint(rig))

    def reference_name(self, rig: Rig) -> str:
        part = self.reference_part(rig)
        return "world" if part is None else rig.rest.figure.parts[part]


class AxisBend(ReferencedBend):
    """A bend about the reference's x, y or z axis."""

    axis: axis_property("X")

    def bend(self, rig: Rig) -> Bend:
        part, joint = self.part_and_joint(rig)
        axis = np.eye(3)["XYZ".index(self.axis)]
        # Touch and Balance find their own angle, and show the positive sense.
        angle = getattr(self, "angle", 1)
        return Bend(part, joint, self.reference_part(rig), axis * angle)

    def draw_options(self, layout: UILayout, rig: Rig) -> None:
        self.draw_joint(layout)
        layout.prop(self, "reference")
        layout.row().prop(self, "axis", expand=True)


class NUDES_OT_bendby(AxisBend):
    """Bend a joint by an angle about an axis"""

    bl_idname = "nudes.bendby"
    bl_label = "Bend By"

    angle: angle_property("Angle", "How far; about x, it takes y toward z", 30)

    def actions(self, rig: Rig, context: Context) -> list[str]:
        reference = self.reference_name(rig)
        part, joint = self.part_and_joint_names(rig)
        angle = degrees_text(self.angle)
        return [f"bendby {part} {joint} {reference} {angle} {self.axis.lower()}"]

    def draw_options(self, layout: UILayout, rig: Rig) -> None:
        super().draw_options(layout, rig)
        self.draw_angle(layout, rig)


class NUDES_OT_balance(AxisBend):
    """Bend a joint until the moving side's centre of mass is over it"""

    bl_idname = "nudes.balance"
    bl_label = "Balance"

    def actions(self, rig: Rig, context: Context) -> list[str]:
        part, joint = self.part_and_joint_names(rig)
        return [f"balance {part} {joint} {self.reference_name(rig)} {self.axis.lower()}"]


class NUDES_OT_touch(AxisBend):
    """Bend a joint until the part touches another"""

    bl_idname = "nudes.touch"
    bl_label = "Touch"

    target: part_property("Target", "The part to touch, of this figure or another of its script")

    def invoke(self, context: Context, event: Event) -> Status:
        if self.target:
            return super().invoke(context, event)
        self.frame_start = scene_of(context).frame_current
        self.frame_end = self.frame_start + sidebar_settings(context).length
        return self.open_dialog(context)

    def actions(self, rig: Rig, context: Context) -> list[str]:
        if not self.target:
            raise UsageError("name the part to touch")
        target = self._target_name(rig)
        reference = self.reference_name(rig)
        moving, joint = self.part_and_joint_names(rig)
        touching = rig.rest.figure.parts[self.chosen_part(rig)]
        return [f"touch {touching} {target} {moving} {reference} {joint} {self.axis.lower()}"]

    def _target_name(self, rig: Rig) -> str:
        """Resolves a role. Any other name is left as it is, for it may be another figure's part."""
        own_parts = rig.rest.figure.parts
        by_role = rig.rest.roles.parts.get(self.target)
        if by_role is None or self.target in own_parts:
            return str(self.target)
        return own_parts[by_role]

    def draw_options(self, layout: UILayout, rig: Rig) -> None:
        layout.prop(self, "target")
        super().draw_options(layout, rig)


class NUDES_OT_bendto(ReferencedBend):
    """Bend a joint until the part is turned so from its reference"""

    bl_idname = "nudes.bendto"
    bl_label = "Bend To"

    longitude: angle_property("Longitude", "Of the turn's axis, from x toward y", 0)
    latitude: angle_property("Latitude", "Of the turn's axis, toward z", 0)
    angle: angle_property("Angle", "About that axis; with the others at 0, a limb goes forward", 90)
    from_pose: BoolProperty(
        name="From Pose",
        description="Take the angles from the figure as it is now posed",
        options={"SKIP_SAVE"},
    )

    def actions(self, rig: Rig, context: Context) -> list[str]:
        if self.from_pose:
            view_layer_of(context).update()
            self._take_angles_from_pose(rig)
            # The pose is gone by the time that the angles are adjusted.
            self.from_pose = False
        part, joint = self.part_and_joint_names(rig)
        angles = " ".join(map(degrees_text, (self.longitude, self.latitude, self.angle)))
        return [f"bendto {part} {joint} {self.reference_name(rig)} {angles}"]

    def _take_angles_from_pose(self, rig: Rig) -> None:
        orientations = rig.orientations()
        reference = self.reference_part(rig)
        part, _ = self.part_and_joint(rig)
        rotation = orientations[part]
        if reference is not None:
            rotation = orientations[reference].T @ rotation
        quaternion = tuple(to_quaternion(rotation).tolist())
        self.longitude, self.latitude, self.angle = map(_signed_radians, triple_of(quaternion))

    def bend(self, rig: Rig) -> Bend:
        part, joint = self.part_and_joint(rig)
        x = math.cos(self.latitude) * math.cos(self.longitude)
        y = math.cos(self.latitude) * math.sin(self.longitude)
        z = math.sin(self.latitude)
        return Bend(part, joint, self.reference_part(rig), -self.angle * np.array([x, y, z]))

    def draw_options(self, layout: UILayout, rig: Rig) -> None:
        self.draw_joint(layout)
        self.draw_properties("reference", "longitude", "latitude")
        self.draw_angle(layout, rig)


def _signed_radians(degrees: float) -> float:
    """Wraps an angle to above -180 degrees and up to 180."""
    return math.radians(180 - (180 - degrees) % 360)


CLASSES = (
    NUDES_OT_flex,
    NUDES_OT_abduct,
    NUDES_OT_rotate,
    NUDES_OT_bendby,
    NUDES_OT_bendto,
    NUDES_OT_touch,
    NUDES_OT_balance,
)
