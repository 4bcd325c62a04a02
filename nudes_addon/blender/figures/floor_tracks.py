"""A dancer's floor track, as a curve."""

from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats
from .. import space
from ..compat import node_tree
from ..nodes import node_of, socket_of

_THICKNESS = 7.0  # units
_COLOURS = (
    (0.75, 0.08, 0.06),
    (0.05, 0.2, 0.7),
    (0.05, 0.42, 0.1),
    (0.8, 0.4, 0.02),
    (0.35, 0.08, 0.55),
)


def add_track(title: str, points: Floats, scale: float, collection: Any) -> Any:
    """It thickens toward its end, which shows the way that it goes."""
    curve: Any = bpy.data.curves.new(f"{title} track", "CURVE")
    curve.dimensions, curve.bevel_depth, curve.bevel_resolution = "3D", _THICKNESS * scale, 1
    spline = curve.splines.new("POLY")
    spline.points.add(len(points) - 1)
    spline.points.foreach_set(
        "co", np.pad(space.points(points, scale), ((0, 0), (0, 1)), constant_values=1).ravel()
    )
    spline.points.foreach_set("radius", np.linspace(0.6, 1.6, len(points)))
    material: Any = bpy.data.materials.new(curve.name)
    earlier = sum(each.type == "CURVE" for each in collection.objects)
    material.diffuse_color = colour = (*_COLOURS[earlier % len(_COLOURS)], 1)
    socket_of(
        node_of(node_tree(material), "BSDF_PRINCIPLED").inputs, "Base Color"
    ).default_value = colour
    curve.materials.append(material)
    track = bpy.data.objects.new(curve.name, curve)
    collection.objects.link(track)
    return track
