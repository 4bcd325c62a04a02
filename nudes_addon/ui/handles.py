"""Operators for the handles that drag hands and feet."""

from typing import Any

from bpy.props import (
    EnumProperty,
)

from .. import api
from ..blender.context import select_only
from ..blender.handles.ik_handles import HANDLED, handles_of, remove_handles
from .base import FigureOperator, selected_figure

LIMBS = [
    (role.upper(), f"{'Left' if role[0] == 'l' else 'Right'} {role[1:].title()}", "")
    for role in HANDLED
]


class NUDES_OT_add_handles(FigureOperator):
    """Give hands and feet handles to drag and to key, by Blender's IK"""

    bl_idname, bl_label = "nudes.add_handles", "Add Handles"

    parts: EnumProperty(
        name="Parts",
        description="Those that get a handle",
        items=LIMBS,
        default={name for name, _, _ in LIMBS},
        options={"ENUM_FLAG"},
    )

    def run(self, context: Any) -> None:
        api.add_handles(selected_figure(context), sorted(self.parts))


class WithHandles(FigureOperator):
    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select a figure that has handles, or one of its handles")
        figure = selected_figure(context)
        return bool(figure and handles_of(figure))


class NUDES_OT_bake_handles(WithHandles):
    """Key what the handles change as an ordinary action, and remove them"""

    bl_idname, bl_label = "nudes.bake_handles", "Bake Handles"

    def run(self, context: Any) -> None:
        figure = selected_figure(context)
        made = api.bake_handles(figure)
        select_only([figure], figure)
        self.report({"INFO"}, "{}: frames {:.0f} to {:.0f}".format(made.action.name, *made.frames))


class NUDES_OT_remove_handles(WithHandles):
    """Remove the handles, and leave the figure's animation as it was"""

    bl_idname, bl_label = "nudes.remove_handles", "Remove Handles"

    def run(self, context: Any) -> None:
        figure = selected_figure(context)
        remove_handles(figure)
        select_only([figure], figure)


CLASSES = (NUDES_OT_add_handles, NUDES_OT_bake_handles, NUDES_OT_remove_handles)
