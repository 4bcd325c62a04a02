"""The operators for taking hold of things and letting go."""

from bpy.props import BoolProperty, EnumProperty, IntProperty
from bpy.types import Context, Object

from .... import api
from ....blender.animation.generated_layers import Generated
from ....blender.rig.rig import Rig
from ....problems import UsageError
from ...properties.common import object_named, object_property
from ...selection import selected_figure, selected_with_figure
from .base import MotionOperator

_SIDE_ITEMS = [("LEFT", "Left", ""), ("RIGHT", "Right", "")]
_GRASPABLE_TYPES = ("MESH", "ARMATURE", "CURVE", "SURFACE", "META", "FONT")


class NUDES_OT_grasp(MotionOperator):
    """Take hold of an object, or of the hand of another figure, that is selected with this one"""

    bl_idname = "nudes.grasp"
    bl_label = "Grasp"

    target: object_property("Object", "What to take hold of; for a figure, its nearer hand")
    hand: EnumProperty(
        name="Hand",
        description="The one that takes it, if one is enough",
        items=[("AUTO", "Nearer", ""), *_SIDE_ITEMS],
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

    def fill_from_selection(self, context: Context) -> None:
        self.fill_in(target=selected_with_figure(context, *_GRASPABLE_TYPES))

    def draw(self, context: Context) -> None:
        self.draw_properties("target", "hand", "grip", "carry")
        if self.carry:
            self.draw_properties("to")
        self.draw_properties("frame", "length", "hold", "release")
        # Grasping gives fingers to a figure that has none, and that replaces its hands' mesh.
        rig = Rig.of(selected_figure(context))
        if self.overwrite or (rig and not rig.setting("hands")):
            self.draw_properties("overwrite")

    def generate(self, context: Context, figure: Object) -> Generated:
        target = object_named(context, self.target)
        destination = object_named(context, self.to)
        if target is None:
            raise UsageError("choose an object to grasp")
        return api.grasp(
            figure,
            target,
            hand=None if self.hand == "AUTO" else self.hand,
            grip=None if self.grip == "AUTO" else self.grip,
            carry=self.carry,
            to=destination if self.carry else None,
            frame=self.frame,
            length=self.length,
            hold=self.hold or None,
            release=self.release,
            overwrite=self.overwrite,
        )


class NUDES_OT_release(MotionOperator):
    """Open the hands, and leave what they carry where it is"""

    bl_idname = "nudes.release"
    bl_label = "Let Go"

    hand: EnumProperty(
        name="Hand", description="The one that opens", items=[("BOTH", "Both", ""), *_SIDE_ITEMS]
    )

    def draw(self, context: Context) -> None:
        self.draw_properties("hand", "frame")

    def generate(self, context: Context, figure: Object) -> Generated:
        hand = None if self.hand == "BOTH" else self.hand
        return api.release(figure, hand=hand, frame=self.frame)


CLASSES = (NUDES_OT_grasp, NUDES_OT_release)
