"""The operator that draws a figure's path over the floor."""

from bpy.types import Context

from .... import api
from ...selection import polled_figure
from ..base import FigureOperator


class NUDES_OT_floor_track(FigureOperator):
    """Draw the way that the figure goes over the floor, as a curve"""

    bl_idname = "nudes.floor_track"
    bl_label = "Draw Floor Track"

    def run(self, context: Context) -> None:
        api.add_floor_track(polled_figure(context))


CLASSES = (NUDES_OT_floor_track,)
