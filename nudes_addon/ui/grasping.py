"""The Motion panel's operators for taking hold of things and letting go."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, IntProperty

from .. import api
from ..blender.animation.generated_layers import Generated
from ..blender.rig.rig import Rig
from ..problems import UsageError
from .base import selected_figure
from .generating import Generator, also_selected
from .properties import named, object_property

_SIDES = [("LEFT", "Left", ""), ("RIGHT", "Right", "")]


class NUDES_OT_grasp(Generator):
    """Take hold of an object, or of the hand of another figure, that is selected with this one"""

    bl_idname, bl_label = "nudes.grasp", "Grasp"

    target: object_property("Object", "What to take hold of; for a figure, its nearer hand")
    hand: EnumProperty(
        name="Hand",
        description="The one that takes it, if one is enough",
        items=[("AUTO", "Nearer", ""), *_SIDES],
    )
    grip: EnumProperty(
        name="Grip",
        description="How it is held",
        items=[
            ("AUTO", "To Suit It", "Chosen from its size and shape"),
            ("PINCH", "Pinch", "Between the thumb and the index"),
            ("WRAP", "Wrap", "With the fingers round it, as on a handle"),
            ("SPHERE", "Sphere", "With the fingers spread over it, as on a ball"),
            ("TWO_HANDS", "Two Hands", "Pressed between both hands"),
        ],
    )
    carry: BoolProperty(
        name="Carry", description="Lift it, unless it moves by keys of its own", default=True
    )
    to: object_property("To", "An object to carry it to; if none, the figure's own front")
    length: IntProperty(
        name="Frames", description="How long each move takes", default=20, min=4, soft_max=200
    )
    hold: IntProperty(
        name="Hold",
        description="Frames to go on holding; at 0, as long as either of the two has keys",
        min=0,
        soft_max=500,
    )
    release: BoolProperty(
        name="Let Go", description="Afterwards, let go and go back to what the figure was doing"
    )
    overwrite: BoolProperty(
        name="Replace Edited Hands",
        description="Give the figure fingers even if you have worked on the mesh of its hands",
        options={"SKIP_SAVE"},
    )

    def suggest(self, context: Any) -> None:
        if not self.given("target"):
            kinds = ("MESH", "ARMATURE", "CURVE", "SURFACE", "META", "FONT")
            self.target = also_selected(context, *kinds)

    def draw(self, context: Any) -> None:
        carrying = ["carry", *["to"] * self.carry]
        self.draw_properties(
            "target", "hand", "grip", *carrying, "frame", "length", "hold", "release"
        )
        rig = Rig.of(selected_figure(context))
        if self.overwrite or (rig and not rig.setting("hands")):
            self.draw_properties("overwrite")

    def generate(self, context: Any, figure: Any) -> Generated:
        target, to = (named("object", n, context.scene.objects) for n in (self.target, self.to))
        if target is None:
            raise UsageError("choose an object to grasp")
        hand, grip = (None if each == "AUTO" else each for each in (self.hand, self.grip))
        return api.grasp(
            figure,
            target,
            hand=hand,
            grip=grip,
            carry=self.carry,
            to=to if self.carry else None,
            frame=self.frame,
            length=self.length,
            hold=self.hold or None,
            release=self.release,
            overwrite=self.overwrite,
        )


class NUDES_OT_release(Generator):
    """Open the hands, and leave what they carry where it is"""

    bl_idname, bl_label = "nudes.release", "Let Go"

    hand: EnumProperty(
        name="Hand", description="The one that opens", items=[("BOTH", "Both", ""), *_SIDES]
    )

    def draw(self, context: Any) -> None:
        self.draw_properties("hand", "frame")

    def generate(self, context: Any, figure: Any) -> Generated:
        hand = None if self.hand == "BOTH" else self.hand
        return api.release(figure, hand=hand, frame=self.frame)


CLASSES = (NUDES_OT_grasp, NUDES_OT_release)
