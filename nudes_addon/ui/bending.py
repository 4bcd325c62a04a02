"""The commands that bend a joint."""

import math
from typing import Any, NamedTuple

import numpy as np
from bpy.props import BoolProperty, FloatProperty

from ..blender.rig.rig import Rig
from ..body.proportions import find_part
from ..geometry.arrays import Floats
from ..geometry.rotations import to_quaternion
from ..notation.nudes.senses import axis_of, sense_of
from ..notation.nudes.triples import triple_of
from ..problems import UsageError
from .commands import JointCommand, degrees
from .properties import axis_property, part_property


class Bend(NamedTuple):
    """For drawing: a turn about a vector on some part's axes, or on the scene's."""

    part: int
    joint: int
    reference: int | None
    turn: Floats


def angle_property(name: str, description: str, default: float) -> Any:
    return FloatProperty(
        name=name, description=description, subtype="ANGLE", default=math.radians(default), step=100
    )


def draw_with_word(layout: Any, operator: Any, name: str, word: str) -> None:
    row = layout.row(align=True)
    row.prop(operator, name)
    label = row.row()
    label.ui_units_x = 4
    label.label(text=f" {word}")


class _Turn(JointCommand):
    def bend(self, rig: Rig) -> Bend:
        raise NotImplementedError

    def word(self, rig: Rig) -> str:
        part, joint, _, turn = self.bend(rig)
        return sense_of(rig.rest, part, joint, turn) if turn.any() else ""


class _Anatomical(_Turn):
    angle: angle_property("Angle", "How far", 30)

    @property
    def keyword(self) -> str:
        return self.bl_label.lower()

    def actions(self, rig: Rig, context: Any) -> list[str]:
        return [f"{self.keyword} {self.names(rig)} {degrees(self.angle)}"]

    def bend(self, rig: Rig) -> Bend:
        part, joint = self.part_and_joint(rig)
        reference = part if self.keyword == "rotate" else self.still_part(rig, part, joint)
        return Bend(
            part, joint, reference, self.angle * axis_of(rig.rest, self.keyword, part, joint)
        )

    def draw_own(self, layout: Any, rig: Rig) -> None:
        self.draw_joint(layout)
        draw_with_word(layout, self, "angle", self.word(rig))


class NUDES_OT_flex(_Anatomical):
    """Bend a joint forward, or a knee back"""

    bl_idname, bl_label = "nudes.flex", "Flex"


class NUDES_OT_abduct(_Anatomical):
    """Bend a joint sideways, away from the body's middle"""

    bl_idname, bl_label = "nudes.abduct", "Abduct"


class NUDES_OT_rotate(_Anatomical):
    """Twist a part about its own length"""

    bl_idname, bl_label = "nudes.rotate", "Rotate"


class _Referenced(_Turn):
    reference: part_property(
        "Reference", "Whose axes count: a part, or world; if left out, the joint's other part"
    )

    def reference_part(self, rig: Rig) -> int | None:
        if self.reference.lower() == "world":
            return None
        if self.reference:
            return find_part(rig.rest, self.reference)
        return self.still_part(rig, *self.part_and_joint(rig))

    def reference_name(self, rig: Rig) -> str:
        part = self.reference_part(rig)
        return "world" if part is None else rig.rest.figure.parts[part]


class _AboutAxis(_Referenced):
    axis: axis_property("X")

    def bend(self, rig: Rig) -> Bend:
        turn = np.eye(3)["XYZ".index(self.axis)] * getattr(self, "angle", 1)
        return Bend(*self.part_and_joint(rig), self.reference_part(rig), turn)

    def draw_own(self, layout: Any, rig: Rig) -> None:
        self.draw_joint(layout)
        layout.prop(self, "reference")
        layout.row().prop(self, "axis", expand=True)


class NUDES_OT_bendby(_AboutAxis):
    """Bend a joint by an angle about an axis"""

    bl_idname, bl_label = "nudes.bendby", "Bend By"

    angle: angle_property("Angle", "How far; about x, it takes y toward z", 30)

    def actions(self, rig: Rig, context: Any) -> list[str]:
        about = f"{self.reference_name(rig)} {degrees(self.angle)} {self.axis.lower()}"
        return [f"bendby {self.names(rig)} {about}"]

    def draw_own(self, layout: Any, rig: Rig) -> None:
        super().draw_own(layout, rig)
        draw_with_word(layout, self, "angle", self.word(rig))


class NUDES_OT_balance(_AboutAxis):
    """Bend a joint until the moving side's centre of mass is over it"""

    bl_idname, bl_label = "nudes.balance", "Balance"

    def actions(self, rig: Rig, context: Any) -> list[str]:
        return [f"balance {self.names(rig)} {self.reference_name(rig)} {self.axis.lower()}"]


class NUDES_OT_touch(_AboutAxis):
    """Bend a joint until the part touches another"""

    bl_idname, bl_label = "nudes.touch", "Touch"

    target: part_property("Target", "The part to touch, of this figure or another of its script")

    def invoke(self, context: Any, event: Any) -> Any:
        if self.target:
            return super().invoke(context, event)
        self.frame_start = context.scene.frame_current
        self.frame_end = self.frame_start + context.scene.nudes.length
        return context.window_manager.invoke_props_dialog(self)

    def actions(self, rig: Rig, context: Any) -> list[str]:
        if not self.target:
            raise UsageError("name the part to touch")
        own, role = rig.rest.figure.parts, rig.rest.roles.parts.get(self.target)
        target = self.target if role is None or self.target in own else own[role]
        about = f"{self.reference_name(rig)} {self.names(rig).split()[1]} {self.axis.lower()}"
        return [f"touch {own[self.moving_part(rig)]} {target} {self.names(rig).split()[0]} {about}"]

    def draw_own(self, layout: Any, rig: Rig) -> None:
        layout.prop(self, "target")
        super().draw_own(layout, rig)


class NUDES_OT_bendto(_Referenced):
    """Bend a joint until the part is turned so from its reference"""

    bl_idname, bl_label = "nudes.bendto", "Bend To"

    longitude: angle_property("Longitude", "Of the turn's axis, from x toward y", 0)
    latitude: angle_property("Latitude", "Of the turn's axis, toward z", 0)
    angle: angle_property("Angle", "About that axis; with the others at 0, a limb goes forward", 90)
    from_pose: BoolProperty(
        name="From Pose",
        description="Take the angles from the figure as it is now posed",
        options={"SKIP_SAVE"},
    )

    def actions(self, rig: Rig, context: Any) -> list[str]:
        if self.from_pose:
            context.view_layer.update()
            turns, reference = rig.orientations(), self.reference_part(rig)
            turn = turns[self.part_and_joint(rig)[0]]
            turn = turn if reference is None else turns[reference].T @ turn
            triple = triple_of(tuple(to_quaternion(turn).tolist()))
            self.longitude, self.latitude, self.angle = (
                math.radians(180 - (180 - t) % 360) for t in triple
            )
            self.from_pose = False  # the pose is gone by the time that the angles are adjusted
        triple_text = " ".join(map(degrees, (self.longitude, self.latitude, self.angle)))
        return [f"bendto {self.names(rig)} {self.reference_name(rig)} {triple_text}"]

    def bend(self, rig: Rig) -> Bend:
        level = math.cos(self.latitude)
        axis = (
            level * math.cos(self.longitude),
            level * math.sin(self.longitude),
            math.sin(self.latitude),
        )
        return Bend(
            *self.part_and_joint(rig), self.reference_part(rig), -self.angle * np.array(axis)
        )

    def draw_own(self, layout: Any, rig: Rig) -> None:
        self.draw_joint(layout)
        for name in ("reference", "longitude", "latitude"):
            layout.prop(self, name)
        draw_with_word(layout, self, "angle", self.word(rig))


CLASSES = (
    *(NUDES_OT_flex, NUDES_OT_abduct, NUDES_OT_rotate, NUDES_OT_bendby, NUDES_OT_bendto),
    *(NUDES_OT_touch, NUDES_OT_balance),
)
