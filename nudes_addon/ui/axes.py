"""Draws, at a joint, the axis and the sense of a bend, with its word."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

from ..blender import space
from ..blender.rig.rig import Rig
from ..drawing.marks import Colour, Mark, Stroke, Text, arrow_head
from ..geometry.arrays import Floats, length, unit
from ..geometry.rotations import Y, Z, about
from ..notation.nudes.senses import axis_of, sense_of
from ..problems import NudesError
from .base import active_part, selected_figure
from .bending import Bend
from .painting import paint

_COLOURS = {"flex": (255, 110, 120), "abduct": (110, 170, 255), "rotate": (150, 225, 90)}
_LAST_COLOUR = (255, 210, 80)
_SWEEP = np.radians(55)


def draw_axes() -> None:
    context: Any = bpy.context
    is_shown = context.scene.nudes.show_axes and context.space_data.overlay.show_overlays
    if not (is_shown and context.mode == "POSE" and (rig := Rig.of(selected_figure(context)))):
        return
    try:
        bends = list(_bends(rig, context.active_operator))
    except NudesError:
        return  # the last command was for another figure
    marks = [
        mark for bend, name, colour in bends for mark in _arrow(context, rig, bend, name, colour)
    ]
    paint([*(mark for mark in marks if isinstance(mark, Stroke)), *_apart(marks)])


def _apart(marks: list[Mark]) -> Iterator[Text]:
    """The texts, each moved down until it is clear of the one above."""
    top = float("inf")
    for text in sorted((each for each in marks if isinstance(each, Text)), key=lambda t: -t.at[1]):
        top = min(text.at[1], top - 1.2 * text.size)
        yield text._replace(at=(text.at[0], top))


def _bends(rig: Rig, last: Any) -> Iterator[tuple[Bend, str, Colour]]:
    """That of the command which can still be adjusted, or else the active bone's three."""
    name = active_part(rig.object)
    if hasattr(last, "bend") and last.part == name:
        yield last.bend(rig), last.bl_label, _LAST_COLOUR
    elif name and (joint := rig.rest.tree.joint[part := rig.rest.figure.parts.index(name)]) >= 0:
        for action, colour in _COLOURS.items():
            reference = part if action == "rotate" else rig.rest.tree.parent[part]
            yield (
                Bend(part, joint, reference, axis_of(rig.rest, action, part, joint)),
                action.title(),
                colour,
            )


def _arrow(context: Any, rig: Rig, bend: Bend, name: str, colour: Colour) -> list[Mark]:
    rest, turns = rig.rest, rig.orientations()
    if not bend.turn.any():
        return []
    axis = unit(bend.turn if bend.reference is None else turns[bend.reference] @ bend.turn)
    size = 1.7 * float(np.abs(rest.figure.semi_axes[bend.part]).max())
    hung = rest.tree.joint.index(bend.joint)
    along = turns[hung] @ unit(-rest.figure.offsets[bend.joint, rest.tree.end[hung]] - 1e-9 * Y)
    along = along if hung in rest.tree.lineage(bend.part) else -along
    start, middle = along - axis * (along @ axis), 0 * axis
    if length(start) < 0.35:  # a twist is drawn round the part
        start, middle, size = 0.45 * turns[bend.part] @ Z, along, 0.6 * size
    else:
        start = unit(start)
    arc = size * (
        middle + about(axis, np.linspace(0, _SWEEP * (1 + bool(middle.any())), 13)) @ start
    )
    joint = rig.object.pose.bones[rig.bones()[hung].name].head

    def pixels(points: Floats) -> Any:
        places = (
            rig.object.matrix_world @ (joint + Vector(p)) for p in space.points(points, rig.scale)
        )
        return [location_3d_to_region_2d(context.region, context.region_data, p) for p in places]

    arc_pixels, axle = pixels(arc), pixels(0.5 * size * np.array([-axis, axis]))
    if None in arc_pixels + axle:
        return []
    scale, tip = context.preferences.system.ui_scale or 1, complex(*arc_pixels[-1])
    arc_stroke = Stroke([each[:] for each in arc_pixels], 2.5 * scale, colour)
    word = sense_of(rest, bend.part, bend.joint, bend.turn)
    return [
        arc_stroke,
        arc_stroke._replace(points=arrow_head(arc_pixels[-3], arc_pixels[-1], 11 * scale)),
        Stroke([each[:] for each in axle], scale, colour),
        Text((tip.real + 8 * scale, tip.imag + 4 * scale), f"{name}: {word}", 13 * scale, colour),
    ]
