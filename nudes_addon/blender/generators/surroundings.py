"""Reads the scene's curves and meshes, as paths and ground for a figure."""

from typing import cast

import bpy
import numpy as np
from bpy.types import Curve, Mesh, Object
from mathutils.bvhtree import BVHTree

from ...geometry.arrays import Floats, Indices, length
from ...motion.poses.balance import Ground
from ...problems import UsageError
from ..context import view_layer

_SURFACE_TYPES = ("MESH", "CURVE", "SURFACE", "FONT", "META")
_SPLINE_RESOLUTION = 32  # Points for each segment of a path.
_SHORTEST_PATH = 1e-6  # In metres over the floor.

# These are in NUDES units. A ray can slip through the very edge between two faces, so each is
# moved a little off the round numbers where edges tend to lie.
_RAY_OFFSET_X = 0.013
_RAY_OFFSET_Z = 0.007
_RAY_HEADROOM = 10  # Rays start this far above the surface's highest point.
_DOWN = (0, -1, 0)


def curve_points(curve_object: Object) -> Floats:
    """Return points along the centre line of a curve's first spline, (n, 3), in the world.

    Those of a closed spline end where they began.
    """
    if getattr(curve_object, "type", None) != "CURVE":
        raise UsageError(f"{getattr(curve_object, 'name', curve_object)!r} is not a curve")
    view_layer().update()
    centre_line = _centre_line(cast("Curve", curve_object.data))
    holder = bpy.data.objects.new("path", centre_line)
    mesh = holder.to_mesh()
    points = _world_points(curve_object, mesh) if mesh else np.empty((0, 3))
    is_closed = any(spline.use_cyclic_u for spline in centre_line.splines)
    bpy.data.batch_remove([holder, centre_line])

    length_over_floor = length(np.diff(points[:, :2], axis=0)).sum()
    if length_over_floor < _SHORTEST_PATH:
        raise UsageError(f"the curve {curve_object.name!r} goes nowhere over the floor")
    return np.vstack([points, points[:1]]) if is_closed else points


def triangles_of(obj: Object) -> tuple[Floats, Indices]:
    """Return an object's points in the world and its triangles, with its modifiers applied."""
    if getattr(obj, "type", None) not in _SURFACE_TYPES:
        raise UsageError(f"{getattr(obj, 'name', obj)!r} has no surface")
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    mesh = evaluated.to_mesh()
    if not mesh or not mesh.polygons:
        raise UsageError(f"{obj.name!r} has no faces")
    corners = np.empty(3 * len(mesh.loop_triangles), dtype="i")
    mesh.loop_triangles.foreach_get("vertices", corners)
    points = _world_points(evaluated, mesh)
    evaluated.to_mesh_clear()
    return points, corners.reshape(-1, 3).astype(np.intp)


def ground_of(points: Floats, triangles: Indices, level: float) -> Ground:
    """Return the height field of a surface's top, which is `level` beyond its edge.

    All is in a figure's space, with y up.
    """
    bvh = cast("BVHTree", BVHTree.FromPolygons(points.tolist(), triangles.tolist()))
    ray_height = float(points[:, 1].max()) + _RAY_HEADROOM

    def heights(places: Floats) -> Floats:
        found = []
        for x, _, z in places.tolist():
            origin = (x + _RAY_OFFSET_X, ray_height, z + _RAY_OFFSET_Z)
            hit = bvh.ray_cast(origin, _DOWN)[0]
            found.append(level if hit is None else hit.y)
        return np.array(found)

    return heights


def _centre_line(curve: Curve) -> Curve:
    """Return a copy of the curve that has only its first spline, and no thickness or fill."""
    copy = curve.copy()
    copy.bevel_mode = "ROUND"
    copy.bevel_depth = 0
    copy.extrude = 0
    copy.offset = 0
    copy.dimensions = "3D"
    for spline in list(copy.splines)[1:]:
        copy.splines.remove(spline)
    for spline in copy.splines:
        spline.resolution_u = _SPLINE_RESOLUTION
    return copy


def _world_points(obj: Object, mesh: Mesh) -> Floats:
    coordinates = np.empty(3 * len(mesh.vertices), dtype="f")
    mesh.vertices.foreach_get("co", coordinates)
    matrix = np.array(obj.matrix_world)
    points: Floats = coordinates.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]
    return points
