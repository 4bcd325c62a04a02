"""The operator that makes a figure walk or run."""

from bpy.props import EnumProperty, FloatProperty
from bpy.types import Context, Object

from .... import api
from ....blender.animation.generated_layers import Generated
from ...properties.common import object_named, object_property
from ...selection import selected_with_figure
from .base import MotionOperator


class NUDES_OT_walk(MotionOperator):
    """Walk straight ahead, or along a curve that is selected with the figure"""

    bl_idname = "nudes.walk"
    bl_label = "Walk"

    distance: FloatProperty(
        name="Distance",
        description="Metres straight ahead",
        default=3,
        min=0.001,
        soft_max=50,
        unit="LENGTH",
    )
    style: EnumProperty(
        name="Style",
        description="The way of going",
        items=[
            ("WALK", "Walk", "Heel first, with the arms swinging"),
            ("RUN", "Run", "With a flight between the steps"),
            ("TIPTOE", "Tiptoe", "Short steps on the balls of the feet"),
            ("MARCH", "March", "Knees high and arms straight"),
            ("SNEAK", "Sneak", "Slow and crouched, toes first"),
        ],
    )
    speed: FloatProperty(
        name="Speed",
        description="Metres a second; at 0, what suits the style and the legs",
        min=0,
        soft_max=5,
        unit="VELOCITY",
        options={"SKIP_SAVE"},
    )
    curve: object_property("Along", "A curve to follow from its start to its end", "CURVE")
    ground: object_property("Ground", "A mesh to walk over, in place of a level floor", "MESH")

    def fill_from_selection(self, context: Context) -> None:
        self.fill_in(curve=selected_with_figure(context, "CURVE"))

    def draw(self, context: Context) -> None:
        self.draw_properties("style", "curve")
        if not self.curve:
            self.draw_properties("distance")
        self.draw_properties("speed", "ground", "frame")

    def generate(self, context: Context, figure: Object) -> Generated:
        curve = object_named(context, self.curve)
        return api.walk(
            figure,
            None if curve else self.distance,
            curve=curve,
            ground=object_named(context, self.ground),
            style=self.style,
            speed=self.speed or None,
            frame=self.frame,
        )


CLASSES = (NUDES_OT_walk,)
