"""Draws the chosen collision: a ring round each part, and the arrow that would part them."""

import bpy
import numpy as np
from bpy.types import Context

from ...blender import space
from ...blender.rig.rig import Rig
from ...drawing.marks import Mark, Stroke
from ...geometry.arrays import Floats
from ..context import scene_of, shows_overlays, ui_scale, view_of
from ..properties.collisions import NUDES_PG_collision, collision_settings
from .arrows import LINE_WIDTH, labelled_arrow
from .painter import paint, project

_FIRST_COLOUR = (255, 90, 70)
_SECOND_COLOUR = (255, 190, 60)
_ARROW_COLOUR = (90, 230, 255)
_SHORTEST_ARROW = 0.12  # in heights of the figure, since a depth of millimetres would not show
_NEAR_WORST = 0.51  # frames, so that the nearest whole frame always shows the arrow

_ANGLES = np.linspace(0, 2 * np.pi, 41)
_UNIT_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def draw_collision() -> None:
    context = bpy.context
    collision = collision_settings(context).chosen()
    if collision is None or not shows_overlays(context):
        return
    frame = scene_of(context).frame_current_final
    if collision.first - 1 < frame < collision.last + 1:
        paint(_collision_marks(context, collision, frame))


def _collision_marks(context: Context, collision: NUDES_PG_collision, frame: float) -> list[Mark]:
    marks: list[Mark] = []
    tallest = 0.0
    for name, part, colour in (
        (collision.figure, collision.part, _FIRST_COLOUR),
        (collision.other_figure, collision.other_part, _SECOND_COLOUR),
    ):
        rig = Rig.of(scene_of(context).objects.get(name))
        if rig is None or part >= len(rig.rest.figure.parts):
            continue
        tallest = max(tallest, rig.rest.stature() * rig.scale)
        if ring := project(context, _silhouette(context, rig, part)):
            marks.append(Stroke(ring, LINE_WIDTH * ui_scale(context), colour))
    if abs(frame - collision.worst) < _NEAR_WORST:
        start = np.array(collision.point)
        length = max(_SHORTEST_ARROW * tallest, collision.depth)
        end = start + length * np.array(collision.direction)
        if shaft := project(context, np.array([start, end])):
            marks += labelled_arrow(context, shaft, collision.depth_text(), _ARROW_COLOUR)
    return marks


def _silhouette(context: Context, rig: Rig, part: int) -> Floats:
    """Returns the ring (n, 3), in the world, that the view sees as the edge of a part.

    The part is a unit sphere under a linear map. Its edge is the image of the great circle that
    the two leading right singular vectors of the map from that sphere to the screen span.
    """
    placement = rig.world_frames()[part]
    semi_axes = space.sizes(rig.rest.figure.semi_axes[part], rig.scale)
    sphere_to_world = placement[:3, :3] * semi_axes
    world_to_screen = np.array(view_of(context).view_matrix)[:2, :3]
    _, _, directions = np.linalg.svd(world_to_screen @ sphere_to_world)
    ring: Floats = placement[:3, 3] + _UNIT_CIRCLE @ directions[:2] @ sphere_to_world.T
    return ring
