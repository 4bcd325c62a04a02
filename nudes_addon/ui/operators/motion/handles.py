"""The operators for the IK handles that drag hands and feet."""

from bpy.props import EnumProperty
from bpy.types import Context

from .... import api
from ....blender.context import select_only
from ....blender.handles.ik_handles import handles_of, remove_handles
from ...selection import polled_figure, selected_figure
from ..base import FigureOperator
from .base import LIMB_ITEMS, summary_of


class NUDES_OT_add_handles(FigureOperator):
    """Give hands and feet handles to drag and to key, by Blender's IK"""

    bl_idname = "nudes.add_handles"
    bl_label = "Add Handles"

    parts: EnumProperty(
        name="Parts",
        description="Those that get a handle",
        items=LIMB_ITEMS,
        default={name for name, _, _ in LIMB_ITEMS},
        options={"ENUM_FLAG"},
    )

    def run(self, context: Context) -> None:
        api.add_handles(polled_figure(context), sorted(self.parts))


class HandlesOperator(FigureOperator):
    """Ends the work with a figure's handles. A handle may be selected, so the figure then is."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a figure that has handles, or one of its handles")
        figure = selected_figure(context)
        return bool(figure and handles_of(figure))


class NUDES_OT_bake_handles(HandlesOperator):
    """Key what the handles change as an ordinary action, and remove them"""

    bl_idname = "nudes.bake_handles"
    bl_label = "Bake Handles"

    def run(self, context: Context) -> None:
        figure = polled_figure(context)
        baked = api.bake_handles(figure)
        select_only([figure], figure)
        self.report({"INFO"}, summary_of(baked))


class NUDES_OT_remove_handles(HandlesOperator):
    """Remove the handles, and leave the figure's animation as it was"""

    bl_idname = "nudes.remove_handles"
    bl_label = "Remove Handles"

    def run(self, context: Context) -> None:
        figure = polled_figure(context)
        remove_handles(figure)
        select_only([figure], figure)


CLASSES = (NUDES_OT_add_handles, NUDES_OT_bake_handles, NUDES_OT_remove_handles)
