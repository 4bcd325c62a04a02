"""Draws a dancer's floor track, the path over the floor, as a curve object."""

import bpy
import numpy as np
from bpy.types import Collection, Material, Object

from ...geometry.arrays import Floats
from .. import space
from ..compat import node_tree
from ..nodes import node_of, socket_of

_RADIUS = 7.0  # NUDES units
# The line thickens from start to end by these factors, which shows the way that it goes.
_START_FACTOR = 0.6
_END_FACTOR = 1.6
# Scene-linear colours, which the tracks of one collection take in turn.
_COLOURS = (
    (0.75, 0.08, 0.06),
    (0.05, 0.2, 0.7),
    (0.05, 0.42, 0.1),
    (0.8, 0.4, 0.02),
    (0.35, 0.08, 0.55),
)


def add_track(title: str, points: Floats, scale: float, collection: Collection) -> Object:
    """Add a curve through these points, (count, 3) in NUDES space, to a collection."""
    curve = bpy.data.curves.new(f"{title} track", "CURVE")
    curve.dimensions = "3D"
    curve.bevel_depth = _RADIUS * scale
    curve.bevel_resolution = 1

    spline = curve.splines.new("POLY")
    spline.points.add(len(points) - 1)  # A new spline has one point already.
    homogeneous = np.column_stack([space.points(points, scale), np.ones(len(points))])
    spline.points.foreach_set("co", homogeneous.ravel())
    spline.points.foreach_set("radius", np.linspace(_START_FACTOR, _END_FACTOR, len(points)))

    earlier_tracks = [each for each in collection.objects if each.type == "CURVE"]
    colour = _COLOURS[len(earlier_tracks) % len(_COLOURS)]
    curve.materials.append(_plain_material(curve.name, colour))
    track = bpy.data.objects.new(curve.name, curve)
    collection.objects.link(track)
    return track


def _plain_material(name: str, colour: tuple[float, float, float]) -> Material:
    opaque = (*colour, 1)
    material = bpy.data.materials.new(name)
    material.diffuse_color = opaque
    shader = node_of(node_tree(material), "BSDF_PRINCIPLED")
    socket_of(shader.inputs, "Base Color").default_value = opaque
    return material
