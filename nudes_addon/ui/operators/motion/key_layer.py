"""The operator that gives a figure a layer for the user's own keys."""

from bpy.types import Context

from .... import api
from ...selection import polled_figure
from ..base import FigureOperator


class NUDES_OT_add_key_layer(FigureOperator):
    """Put the dance in an NLA strip, under a layer in which your own keys ease in and out"""

    bl_idname = "nudes.add_key_layer"
    bl_label = "Add Layer for Your Keys"

    def run(self, context: Context) -> None:
        api.add_key_layer(polled_figure(context))


CLASSES = (NUDES_OT_add_key_layer,)
