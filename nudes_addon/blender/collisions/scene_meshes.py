"""Tests figures' ellipsoids against the scene's meshes, with Blender's BVH trees.

All is in the stage's space (see `Stage`). A gap is a signed distance, which is negative in an
overlap. A normal is the direction in which to move the ellipsoid clear.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from bpy.types import Object
from mathutils.bvhtree import BVHTree

from ...analysis.collisions.detection import Finder
from ...analysis.collisions.events import Hits
from ...geometry.arrays import Floats, Indices, dot, length, unit
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.triangles import gaps_to
from .. import space
from ..context import view_layer
from ..generators.surroundings import triangles_of
from ..scenes import at_frame, go_to
from ..typed import required

_PROBE_DIRECTION = (0.3145, 0.8113, 0.4928)  # It is oblique, so as to miss the edges of a box.
_DEPTH_MARGIN = 1e-3  # In NUDES units. It keeps a pass through a mesh deeper than a mere touch.
_NUDGE = 1e-9  # In NUDES units. It gives a direction to a centre that lies on the surface.


@dataclass(frozen=True, eq=False)
class CollisionMesh:
    """A triangle mesh whose normals point outward."""

    points: Floats  # (points, 3)
    triangles: Indices  # (triangles, 3)

    @classmethod
    def of(cls, obj: Object, scale: float) -> "CollisionMesh":
        """Read an object as it is in the current frame. A unit of the stage is `scale` metres."""
        points, triangles = triangles_of(obj)
        # The change of axes is a mirror, which turns the faces inside out. So is a negative scale.
        if not obj.matrix_world.is_negative:
            triangles = triangles[:, ::-1]
        return cls(space.from_points(points, scale), triangles)

    @cached_property
    def bvh(self) -> BVHTree:
        points = self.points.tolist()
        triangles = self.triangles.tolist()
        return cast("BVHTree", BVHTree.FromPolygons(points, triangles, all_triangles=True))

    @cached_property
    def is_closed(self) -> bool:
        """Whether it is watertight: every edge is shared by an even number of triangles."""
        previous_corners = np.roll(self.triangles, 1, axis=1)
        edges = np.sort(np.stack([self.triangles, previous_corners], axis=-1))
        edge_ids = edges @ (len(self.points), 1)
        _, counts = np.unique(edge_ids, return_counts=True)
        return bool((counts % 2 == 0).all())

    def contains(self, point: list[float]) -> bool:
        """Return whether the point is inside the mesh. Nothing is inside one that is open.

        It goes by which side of a face a ray first meets. The nearest face would not do, as it may
        be nearest at its edge.
        """
        if not self.is_closed:
            return False
        normal = self.bvh.ray_cast(point, _PROBE_DIRECTION)[1]
        return bool(normal and normal.dot(_PROBE_DIRECTION) > 0)


def object_hits(finder: Finder, objects: list[Object], scale: float) -> Hits:
    """Return the hits of the finder's parts on its objects, which are given in the same order."""
    solids = finder.solids(finder.motion.ellipsoids())
    every_sample = np.arange(len(finder.motion.frames))
    hits = []
    moving = {}
    for thing, obj in enumerate(objects, start=finder.things.floor + 1):
        if _may_move(obj):
            moving[thing] = obj
            continue
        mesh = CollisionMesh.of(obj, scale)
        previous_centres = solids.centres[np.maximum(every_sample - 1, 0)]
        hits.append(_mesh_hits(finder, solids, every_sample, thing, mesh, previous_centres))
    if moving:
        hits += _moving_object_hits(finder, solids, moving, scale)
    else:
        view_layer().update()
    return finder.counted(Hits.together(hits))


def _may_move(obj: Object) -> bool:
    """Return whether an object might be elsewhere, or have another shape, in another frame."""
    if obj.animation_data or obj.constraints or obj.modifiers or obj.rigid_body:
        return True
    if getattr(obj.data, "shape_keys", None):
        return True
    return obj.parent is not None and _may_move(obj.parent)


def _moving_object_hits(
    finder: Finder, solids: Ellipsoids, objects: dict[int, Object], scale: float
) -> list[Hits]:
    """Step through the frames, and read each object again in each. They are given by thing."""
    frames = finder.motion.frames
    previous_matrices: dict[int, Floats] = {}
    hits = []
    with at_frame(float(frames[0])):
        for sample, frame in enumerate(frames):
            go_to(frame)
            world_centres = space.points(solids.centres[max(sample - 1, 0)], scale)
            for thing, obj in objects.items():
                # The last frame's centres move with the object, which leaves the relative motion.
                matrix = np.array(obj.matrix_world)
                step = matrix @ np.linalg.pinv(previous_matrices.get(thing, matrix))
                previous_matrices[thing] = matrix
                carried = world_centres @ step[:3, :3].T + step[:3, 3]
                previous_centres = space.from_points(carried, scale)[None]
                mesh = CollisionMesh.of(obj, scale)
                samples = np.array([sample])
                hits.append(_mesh_hits(finder, solids, samples, thing, mesh, previous_centres))
    return hits


def _mesh_hits(
    finder: Finder,
    solids: Ellipsoids,
    samples: Indices,
    thing: int,
    mesh: CollisionMesh,
    previous_centres: Floats,
) -> Hits:
    """Return a hit for each solid that comes near one mesh in these samples, however shallow.

    `previous_centres` (samples, solids, 3) has the solids' centres one sample earlier.
    """
    margin = max(-finder.least, 0)
    sampled = solids.only(samples)
    rows, columns = _broad_phase(sampled, previous_centres, mesh, margin)
    near = sampled.only(rows, columns)
    gaps, normals = _gaps_to_mesh(near, mesh, margin)
    hits = Hits(
        frames=finder.motion.frames[samples[rows]],
        first=finder.owners[columns],
        second=np.full_like(columns, thing),
        depths=-gaps,
        points=near.farthest(-normals),
        directions=normals,
    )
    previous_frames = finder.motion.frames[np.maximum(samples[rows] - 1, 0)]
    starts = previous_centres[rows, columns]
    _catch_tunnelling(hits, near, starts, previous_frames, mesh, finder.search.depth)
    return hits


def _broad_phase(
    solids: Ellipsoids, previous_centres: Floats, mesh: CollisionMesh, margin: float
) -> tuple[Indices, Indices]:
    """Return the (sample, solid) pairs whose swept bounding box overlaps that of the mesh."""
    half_extents = solids.half_extents() + margin
    low = np.minimum(solids.centres, previous_centres) - half_extents
    high = np.maximum(solids.centres, previous_centres) + half_extents
    overlaps = (low < mesh.points.max(axis=0)) & (high > mesh.points.min(axis=0))
    rows, columns = np.nonzero(overlaps.all(axis=2))
    return rows, columns


def _catch_tunnelling(
    hits: Hits,
    solids: Ellipsoids,
    starts: Floats,
    previous_frames: Floats,
    mesh: CollisionMesh,
    touch_depth: float,
) -> None:
    """Rewrite, in place, the hits of fast solids that went through the mesh between two samples.

    A ray is cast along each centre's step. The hit is moved to the time and place of impact.
    """
    steps = solids.centres - starts
    step_lengths = length(steps)
    is_clear = hits.depths < touch_depth
    is_fast = step_lengths > solids.semi_axes.min(axis=1)
    for row in np.flatnonzero(is_clear & is_fast).tolist():
        impact, face_normal, _, distance = mesh.bvh.ray_cast(
            starts[row], steps[row], step_lengths[row]
        )
        if impact is None or mesh.contains(starts[row].tolist()):
            continue
        normal = np.array(face_normal, dtype=float)
        normal *= -np.sign(steps[row] @ normal)  # It must face the side that the solid came from.
        radius_along_normal = length(normal @ solids.shapes()[row])
        share_after_impact = 1 - required(distance) / step_lengths[row]
        hits.points[row] = impact
        hits.directions[row] = normal
        hits.depths[row] = np.maximum(radius_along_normal, 2 * touch_depth + _DEPTH_MARGIN)
        hits.frames[row] -= share_after_impact * (hits.frames[row] - previous_frames[row])


def _gaps_to_mesh(solids: Ellipsoids, mesh: CollisionMesh, margin: float) -> tuple[Floats, Floats]:
    """Return each solid's gap and normal. The gap is infinite if no triangle is near."""
    gaps = np.full(len(solids.centres), np.inf)
    normals = np.zeros(solids.centres.shape)
    radii = (solids.semi_axes.max(axis=1) + margin).tolist()
    pairs = []  # A solid, and a triangle within its bounding sphere.
    exits = {}  # For a solid whose centre is inside, the nearest point of the surface.
    for solid, (centre, radius) in enumerate(zip(solids.centres.tolist(), radii, strict=True)):
        if mesh.contains(centre):
            exits[solid] = required(mesh.bvh.find_nearest(centre)[0])[:]
        else:
            pairs += [(solid, hit[2]) for hit in mesh.bvh.find_nearest_range(centre, radius)]

    if pairs:
        outer, triangles = np.array(pairs).T
        corners = mesh.points[mesh.triangles[triangles]]
        pair_gaps, pair_normals = gaps_to(solids.only(outer), corners)
        deepest_last = np.argsort(-pair_gaps)  # Of the writes to one solid, the last stays.
        gaps[outer[deepest_last]] = pair_gaps[deepest_last]
        normals[outer[deepest_last]] = pair_normals[deepest_last]
    if exits:
        inner = np.array(list(exits))
        exit_points = np.array(list(exits.values()))
        buried = solids.only(inner)
        normals[inner] = unit(exit_points - buried.centres + _NUDGE)
        deepest_points = buried.farthest(-normals[inner])
        gaps[inner] = dot(deepest_points - exit_points, normals[inner])
    return gaps, normals
