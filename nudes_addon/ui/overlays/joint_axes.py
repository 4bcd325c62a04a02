"""Draws, at the active bone's joint, the axis and the sense of each bend, with its word."""

from collections.abc import Iterator

import bpy
import numpy as np
from bpy.types import Context, Operator
from mathutils import Vector

from ...blender import space
from ...blender.rig.rig import Rig
from ...blender.typed import pose_bones
from ...drawing.marks import Colour, Mark, Point, Stroke, Text
from ...geometry.arrays import Floats, length, unit
from ...geometry.rotations import Y, Z, about
from ...notation.nudes.senses import axis_of, sense_of
from ...problems import NudesError
from ..context import shows_overlays, ui_scale
from ..operators.commands.joint_bends import Bend, BendCommand
from ..properties.sidebar import sidebar_settings
from ..selection import active_part, selected_figure
from .arrows import labelled_arrow
from .painter import paint, project

_COLOURS = {"flex": (255, 110, 120), "abduct": (110, 170, 255), "rotate": (150, 225, 90)}
_LAST_COMMAND_COLOUR = (255, 210, 80)

_ARC_POINTS = 13
_SWING_SWEEP = np.radians(55)  # how far round the joint an arrow goes; a twist's goes twice as far
_SWING_RADIUS = 1.7  # in the part's longest semi-axis, which is near its far end
_TWIST_SIZE = 0.6  # of that radius: how far along the part a twist's arrow lies
_TWIST_RADIUS = 0.45  # of that distance
_TWIST_SINE = 0.35  # a bend is a twist if its axis is within about 20 degrees of the part
_LABEL_SPACING = 1.2  # in heights of the text


def draw_joint_axes() -> None:
    context = bpy.context
    is_wanted = sidebar_settings(context).show_axes and shows_overlays(context)
    if not is_wanted or context.mode != "POSE":
        return
    rig = Rig.of(selected_figure(context))
    if rig is None:
        return
    try:
        bends = list(_bends_to_show(rig, context.active_operator))
    except NudesError:
        return  # the last command was for another figure
    marks = []
    for bend, name, colour in bends:
        marks += _bend_marks(context, rig, bend, name, colour)
    strokes = [mark for mark in marks if isinstance(mark, Stroke)]
    labels = [mark for mark in marks if isinstance(mark, Text)]
    paint([*strokes, *_spread_out(labels)])


def _bends_to_show(rig: Rig, last: Operator | None) -> Iterator[tuple[Bend, str, Colour]]:
    """Yields the bend that can still be adjusted, or else the active bone's anatomical three."""
    name = active_part(rig.object)
    if isinstance(last, BendCommand) and last.part == name:
        yield last.bend(rig), last.bl_label, _LAST_COMMAND_COLOUR
        return
    if not name:
        return
    rest = rig.rest
    part = rest.figure.parts.index(name)
    joint = rest.tree.joint[part]
    if joint < 0:
        return
    for action, colour in _COLOURS.items():
        reference = part if action == "rotate" else rest.tree.parent[part]
        axis = axis_of(rest, action, part, joint)
        yield Bend(part, joint, reference, axis), action.title(), colour


def _spread_out(labels: list[Text]) -> Iterator[Text]:
    """Moves each label down until it is clear of the one above."""
    baseline = float("inf")
    for label in sorted(labels, key=lambda each: -each.at[1]):
        x, y = label.at
        baseline = min(y, baseline - _LABEL_SPACING * label.size)
        yield label._replace(at=(x, baseline))


def _bend_marks(context: Context, rig: Rig, bend: Bend, name: str, colour: Colour) -> list[Mark]:
    if not bend.rotation.any():
        return []
    arc, axle = _arc_and_axle(rig, bend)
    arc_pixels = _pixels_about_joint(context, rig, bend.joint, arc)
    axle_pixels = _pixels_about_joint(context, rig, bend.joint, axle)
    if not (arc_pixels and axle_pixels):
        return []
    word = sense_of(rig.rest, bend.part, bend.joint, bend.rotation)
    arrow = labelled_arrow(context, arc_pixels, f"{name}: {word}", colour)
    return [*arrow, Stroke(axle_pixels, ui_scale(context), colour)]


def _arc_and_axle(rig: Rig, bend: Bend) -> tuple[Floats, Floats]:
    """Returns the arc (n, 3) and the ends of the axis (2, 3), in NUDES space from the joint."""
    orientations = rig.orientations()
    if bend.reference is None:
        axis = unit(bend.rotation)
    else:
        axis = unit(orientations[bend.reference] @ bend.rotation)
    along = _toward_moving_side(rig, bend, orientations)
    across_axis = along - axis * (along @ axis)
    size = _SWING_RADIUS * float(np.abs(rig.rest.figure.semi_axes[bend.part]).max())
    angles = np.linspace(0, _SWING_SWEEP, _ARC_POINTS)
    if length(across_axis) < _TWIST_SINE:
        # A twist moves the part's end nowhere, so its arrow goes round the part.
        size *= _TWIST_SIZE
        start = _TWIST_RADIUS * orientations[bend.part] @ Z
        arc = along + about(axis, 2 * angles) @ start
    else:
        arc = about(axis, angles) @ unit(across_axis)
    return size * arc, size / 2 * np.array([-axis, axis])


def _toward_moving_side(rig: Rig, bend: Bend, orientations: Floats) -> Floats:
    """Returns the unit vector from the joint along the part that hangs on it, or the opposite."""
    tree = rig.rest.tree
    child = tree.joint.index(bend.joint)
    joint_on_child = rig.rest.figure.offsets[bend.joint, tree.end[child]]
    # A part whose joint is at its very centre counts as hanging down.
    along: Floats = orientations[child] @ unit(-joint_on_child - 1e-9 * Y)
    return along if child in tree.lineage(bend.part) else -along


def _pixels_about_joint(context: Context, rig: Rig, joint: int, offsets: Floats) -> list[Point]:
    bone = rig.bones()[rig.rest.tree.joint.index(joint)]
    head = pose_bones(rig.object)[bone.name].head
    in_armature = [head + Vector(offset) for offset in space.points(offsets, rig.scale)]
    return project(context, np.array([rig.object.matrix_world @ point for point in in_armature]))
