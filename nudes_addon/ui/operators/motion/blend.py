"""The operator that joins two actions, or layers one over the other."""

import bpy
from bpy.props import EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context, Object

from .... import api
from ....blender.animation.generated_layers import Generated
from ....blender.sources.source import actions_of
from ....problems import UsageError
from ...properties.common import Property, look_up
from ...selection import active_part, polled_figure
from .base import MotionOperator


def _action_property(name: str, description: str) -> Property:
    return StringProperty(
        name=name,
        description=description,
        search=lambda self, context, typed: bpy.data.actions.keys(),
        options={"SKIP_SAVE"},
    )


class NUDES_OT_blend(MotionOperator):
    """Join one action to the end of another, or layer it over some of the parts"""

    bl_idname = "nudes.blend"
    bl_label = "Blend"

    mode: EnumProperty(
        name="Mode",
        description="How the two go together",
        items=[
            ("JOIN", "Join", "The second goes on from where the first ends"),
            ("LAYER", "Layer", "The second moves some parts, and the first the rest"),
        ],
    )
    first: _action_property("First", "The action that comes first, or lies under")
    second: _action_property("Second", "The action that follows, or lies over")
    transition: IntProperty(
        name="Transition", description="Its length in frames", default=16, min=1, soft_max=100
    )
    parts: StringProperty(
        name="Parts",
        description="Their names, or arms, or legs; each takes all that hangs on it",
        options={"SKIP_SAVE"},
    )
    weight: FloatProperty(
        name="Weight",
        description="How fully the layer shows",
        default=1,
        min=0,
        max=1,
        subtype="FACTOR",
    )

    def fill_from_selection(self, context: Context) -> None:
        """Suggests the figure's two latest actions, and the active bone's part or the arms."""
        figure = polled_figure(context)
        names = ["", "", *(action.name for action in actions_of(figure))]
        self.first = self.first or names[-2]
        self.second = self.second or names[-1]
        posed_part = active_part(figure) if figure.mode == "POSE" else ""
        self.parts = self.parts or posed_part or "arms"

    def draw(self, context: Context) -> None:
        self.draw_properties("mode", "first", "second", "transition")
        if self.mode == "LAYER":
            self.draw_properties("parts", "weight")

    def generate(self, context: Context, figure: Object) -> Generated:
        if not (self.first and self.second):
            raise UsageError("choose the two actions to blend")
        first = look_up("action", self.first, bpy.data.actions)
        second = look_up("action", self.second, bpy.data.actions)
        parts = self.parts.replace(",", " ").split() if self.mode == "LAYER" else None
        return api.blend(
            figure, first, second, transition=self.transition, parts=parts, weight=self.weight
        )


CLASSES = (NUDES_OT_blend,)
