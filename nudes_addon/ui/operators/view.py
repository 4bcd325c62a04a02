"""Operators for watching a dance: picking bones, and the view from each wall."""

import math

from bpy.types import Context, OperatorProperties, RegionView3D
from mathutils import Euler

from ... import api
from ...blender.context import pose
from ...blender.typed import armature_data, required
from ...notation.benesh.model import FACINGS
from ..properties.common import STAGE_POINTS, stage_point_property
from ..selection import polled_figure, selected_figure
from .base import FigureOperator, NudesOperator

_VIEW_TILT = math.radians(84)  # from straight down, so that the floor shows a little
_VIEW_DISTANCE = 2.2  # in heights of the figure, which leaves room for raised arms
_VIEW_DROP = 0.12  # in heights of the figure, to lift it clear of the stave below


class NUDES_OT_pick_bones(FigureOperator):
    """Go to pose mode with the figure's bones in front, so that a click picks one"""

    bl_idname = "nudes.pick_bones"
    bl_label = "Pick a Bone"
    bl_options = {"UNDO", "INTERNAL"}

    def run(self, context: Context) -> None:
        figure = polled_figure(context)
        figure.show_in_front = True
        armature_data(figure).display_type = "STICK"
        # A stick is picked by a click on its limb, and a ring only by one on its line.
        armature_data(figure).show_bone_custom_shapes = False
        pose(figure)


def _view_in(context: Context) -> RegionView3D | None:
    return getattr(context.space_data, "region_3d", None)


class NUDES_OT_view_from(NudesOperator):
    """Look at the stage from a Cecchetti point"""

    bl_idname = "nudes.view_from"
    bl_label = "View From"
    bl_options = {"INTERNAL"}

    point: stage_point_property("Where to look from")

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("This needs a 3D view")
        return _view_in(context) is not None

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        return f"Look from {STAGE_POINTS[int(properties.point)]}"

    def run(self, context: Context) -> None:
        view = required(_view_in(context))
        eighths = FACINGS.index(int(self.point))
        view.view_perspective = "PERSP"
        view.view_rotation = Euler((_VIEW_TILT, 0, -eighths * math.pi / 4)).to_quaternion()
        if figure := selected_figure(context):
            height = max(figure.dimensions[:])
            x, y, z = api.centre_of_mass(figure)
            view.view_location = x, y, z - _VIEW_DROP * height
            view.view_distance = _VIEW_DISTANCE * height


CLASSES = (NUDES_OT_pick_bones, NUDES_OT_view_from)
