"""The operator that lets a figure, or one limb, fall as a ragdoll."""

from bpy.props import FloatProperty, FloatVectorProperty, IntProperty
from bpy.types import Context, Object

from .... import api
from ....blender.animation.generated_layers import Generated
from ...properties.common import object_named, object_property, part_property
from .base import MotionOperator


class NUDES_OT_fall(MotionOperator):
    """Let the figure, or one limb, go limp with the speed that it has"""

    bl_idname = "nudes.fall"
    bl_label = "Fall"

    part: part_property(
        "Limb", "The part that goes limp, with all that hangs on it; if none, the whole figure"
    )
    tone: FloatProperty(
        name="Muscle Tone",
        description="How hard the joints pull toward the animation",
        min=0,
        max=1,
        subtype="FACTOR",
    )
    push: FloatVectorProperty(
        name="Push",
        description="Speed added at the shoulders",
        min=-20,
        max=20,
        subtype="VELOCITY",
        unit="VELOCITY",
    )
    ground: object_property("Ground", "A mesh to fall on, besides the floor", "MESH")
    length: IntProperty(
        name="Frames",
        description="How long it lasts; at 0, until it is at rest",
        min=0,
        soft_max=500,
    )

    def draw(self, context: Context) -> None:
        self.draw_properties("part", "tone", "push", "ground", "frame", "length")

    def generate(self, context: Context, figure: Object) -> Generated:
        return api.fall(
            figure,
            frame=self.frame,
            part=self.part or None,
            tone=self.tone,
            push=self.push[:],
            ground=object_named(context, self.ground),
            length=self.length or None,
        )


CLASSES = (NUDES_OT_fall,)
