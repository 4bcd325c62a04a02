"""The operator that takes a hand, a foot or the gaze to a target."""

from bpy.props import BoolProperty, EnumProperty, FloatVectorProperty, IntProperty
from bpy.types import Context, Object

from .... import api
from ....blender.animation.generated_layers import Generated
from ...context import scene_of
from ...properties.common import object_named, object_property
from ...selection import selected_with_figure
from .base import LIMB_ITEMS, MotionOperator


class NUDES_OT_reach(MotionOperator):
    """Take a hand, a foot or the gaze to the 3D cursor, or to an object selected with the figure"""

    bl_idname = "nudes.reach"
    bl_label = "Reach"

    part: EnumProperty(
        name="With",
        description="What goes to the target",
        items=[*LIMB_ITEMS, ("GAZE", "Gaze", "")],
        default="RHAND",
    )
    target: object_property("Object", "One to follow for as long as it has keys")
    point: FloatVectorProperty(
        name="Point",
        description="Where to reach; if left out, the 3D cursor",
        subtype="TRANSLATION",
        options={"SKIP_SAVE"},
    )
    length: IntProperty(
        name="Frames", description="How long it takes", default=20, min=1, soft_max=200
    )
    hold: IntProperty(
        name="Hold",
        description="Frames to stay there; at 0, as long as the object has keys",
        min=0,
        soft_max=500,
    )
    release: BoolProperty(
        name="Go Back", description="Go back at once, and not only when the figure next moves"
    )

    def fill_from_selection(self, context: Context) -> None:
        if not self.given("target", "point"):
            self.target = selected_with_figure(context, "EMPTY", "MESH", "CAMERA", "LIGHT")
        self.fill_in(point=scene_of(context).cursor.location)

    def draw(self, context: Context) -> None:
        self.draw_properties("part", "target")
        if not self.target:
            self.draw_properties("point")
        self.draw_properties("frame", "length", "hold", "release")

    def generate(self, context: Context, figure: Object) -> Generated:
        return api.reach(
            figure,
            self.part,
            object_named(context, self.target) or self.point[:],
            frame=self.frame,
            length=self.length,
            hold=self.hold or None,
            release=self.release,
        )


CLASSES = (NUDES_OT_reach,)
