"""The command that shapes the fingers."""

from bpy.props import EnumProperty, FloatProperty
from bpy.types import Context, UILayout

from ....blender.rig.rig import Rig
from ....body.hand_shapes import HAND_SHAPES
from ....notation.text.cue_words import written_words
from ....problems import UsageError
from .base import Command

_ROLES = {"LEFT": ("lhand",), "RIGHT": ("rhand",), "BOTH": ("lhand", "rhand")}


class NUDES_OT_hand_shape(Command):
    """Bring the fingers to a named shape, where they stay"""

    bl_idname = "nudes.hand_shape"
    bl_label = "Hand Shape"

    shape: EnumProperty(
        name="Shape",
        description="What the fingers do",
        items=[(name.upper(), name.title(), f"The {name} hand") for name in HAND_SHAPES],
    )
    side: EnumProperty(
        name="Side",
        description="Which hand",
        items=[
            ("LEFT", "Left", "The figure's left hand"),
            ("RIGHT", "Right", "The figure's right hand"),
            ("BOTH", "Both", "Both hands"),
        ],
        default="BOTH",
    )
    amount: FloatProperty(
        name="Amount",
        description="How far from relaxed toward the shape",
        default=1,
        min=0,
        max=1,
        subtype="FACTOR",
        options={"SKIP_SAVE"},
    )

    def actions(self, rig: Rig, context: Context) -> list[str]:
        rest = rig.rest
        if rest.roles.missing:
            raise UsageError(f"only a human figure has fingers, and {rig.object.name!r} is not one")
        shape = written_words("shape", self.shape.lower(), self.amount)
        hands = [rest.roles.parts[role] for role in _ROLES[self.side]]
        return [f"shape {rest.figure.parts[hand]} {shape}" for hand in hands]

    def draw_options(self, layout: UILayout, rig: Rig) -> None:
        layout.prop(self, "shape")
        layout.row().prop(self, "side", expand=True)
        layout.prop(self, "amount")


CLASSES = (NUDES_OT_hand_shape,)
