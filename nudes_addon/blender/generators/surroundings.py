"""The scene's curves and meshes, as paths and ground for a figure."""

from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from ...geometry.arrays import Floats, Indices, length
from ...motion.poses.balance import Ground
from ...problems import UsageError
from ..context import view_layer

_SURFACES = ("MESH", "CURVE", "SURFACE", "FONT", "META")


def _world_points(owner: Any, mesh: Any) -> Floats:
    points = np.empty(3 * len(mesh.vertices), dtype="f")
    mesh.vertices.foreach_get("co", points)
    matrix = np.array(owner.matrix_world)
    result: Floats = points.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]
    return result


def curve_points(curve: Any) -> Floats:
    """Along the middle of its first spline, in the world."""
    if getattr(curve, "type", None) != "CURVE":
        raise UsageError(f"{getattr(curve, 'name', curve)!r} is not a curve")
    view_layer().update()
    bare = curve.data.copy()
    bare.bevel_mode, bare.bevel_depth, bare.extrude, bare.offset = "ROUND", 0, 0, 0
    bare.dimensions = "3D"
    for spline in list(bare.splines)[1:]:
        bare.splines.remove(spline)
    for spline in bare.splines:
        spline.resolution_u = 32
    holder: Any = bpy.data.objects.new("path", bare)
    mesh = holder.to_mesh()
    points = _world_points(curve, mesh) if mesh else np.empty((0, 3))
    is_closed = any(spline.use_cyclic_u for spline in bare.splines)
    bpy.data.batch_remove([holder, bare])
    if length(np.diff(points[:, :2], axis=0)).sum() < 1e-6:
        raise UsageError(f"the curve {curve.name!r} goes nowhere over the floor")
    return np.vstack([points, points[:1]]) if is_closed else points


def triangles_of(surface: Any) -> tuple[Floats, Indices]:
    """With its modifiers, in the world."""
    if getattr(surface, "type", None) not in _SURFACES:
        raise UsageError(f"{getattr(surface, 'name', surface)!r} has no surface")
    evaluated = surface.evaluated_get(bpy.context.evaluated_depsgraph_get())
    mesh = evaluated.to_mesh()
    if not (mesh and mesh.polygons):
        raise UsageError(f"{surface.name!r} has no faces")
    corners = np.empty(3 * len(mesh.loop_triangles), dtype="i")
    mesh.loop_triangles.foreach_get("vertices", corners)
    points = _world_points(evaluated, mesh)
    evaluated.to_mesh_clear()
    return points, corners.reshape(-1, 3).astype(np.intp)


def ground_of(points: Floats, triangles: Indices, level: float) -> Ground:
    """The top of a surface that is in a figure's space. Beyond its edge is a floor at `level`."""
    tree: Any = BVHTree.FromPolygons(points.tolist(), triangles.tolist())
    top = float(points[:, 1].max()) + 10

    def heights(places: Floats) -> Floats:
        # A ray can slip through the very edge between two faces.
        rays = (((x + 0.013, top, z + 0.007), (0, -1, 0)) for x, _, z in places.tolist())
        hits = (tree.ray_cast(*ray)[0] for ray in rays)
        return np.array([level if hit is None else hit.y for hit in hits])

    return heights
