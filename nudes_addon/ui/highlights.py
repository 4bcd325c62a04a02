"""Draws the chosen collision: its parts, and the arrow that would part them."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d

from ..blender import space
from ..blender.rig.rig import Rig
from ..drawing.marks import Colour, Mark, Stroke, Text, arrow_head
from ..geometry.arrays import Floats
from .painting import paint

_COLOURS = ((255, 90, 70), (255, 190, 60))
_ARROW_COLOUR = (90, 230, 255)
_CIRCLE = np.column_stack([np.cos(_TURN := np.linspace(0, 2 * np.pi, 41)), np.sin(_TURN)])


def draw_collision() -> None:
    context: Any = bpy.context
    settings, frame = context.scene.nudes_collisions, context.scene.frame_current_final
    if not (
        context.space_data.overlay.show_overlays and 0 <= settings.index < len(settings.events)
    ):
        return
    event = settings.events[settings.index]
    if event.first - 1 < frame < event.last + 1:
        paint(_marks(context, event, abs(frame - event.worst) < 0.51))


def _marks(context: Any, event: Any, is_worst: bool) -> Iterator[Mark]:
    scale, size = context.preferences.system.ui_scale or 1, 0.0
    pairs = (event.figure, event.part), (event.other_figure, event.other_part)
    for (name, part), colour in zip(pairs, _COLOURS, strict=True):
        rig = Rig.of(context.scene.objects.get(name))
        if rig and part < len(rig.rest.figure.parts):
            size = max(size, rig.rest.stature() * rig.scale)
            yield from _stroke(context, _outline(context, rig, part), 2.5 * scale, colour)
    if is_worst:
        ends = np.array(event.point) + np.outer((0, max(0.12 * size, event.depth)), event.direction)
        for shaft in _stroke(context, ends, 3 * scale, _ARROW_COLOUR):
            (x, y), words = shaft.points[1], f"{1000 * event.depth:.0f} mm"
            yield from (
                shaft,
                shaft._replace(points=arrow_head(shaft.points[0], (x, y), 11 * scale)),
                Text((x + 9 * scale, y + 12 * scale), words, 13 * scale, _ARROW_COLOUR),
            )


def _outline(context: Any, rig: Rig, part: int) -> Floats:
    """The ring on the part that the view sees as its edge."""
    frame = rig.world_frames()[part]
    shape = frame[:3, :3] * space.sizes(rig.rest.figure.semi_axes[part], rig.scale)
    across = np.linalg.svd(np.array(context.region_data.view_matrix)[:2, :3] @ shape)[2][:2]
    ring: Floats = frame[:3, 3] + _CIRCLE @ across @ shape.T
    return ring


def _stroke(context: Any, points: Floats, width: float, colour: Colour) -> list[Stroke]:
    """None, if it is partly behind the eye."""
    pixels: Any = [location_3d_to_region_2d(context.region, context.region_data, p) for p in points]
    return [] if None in pixels else [Stroke([each[:] for each in pixels], width, colour)]
