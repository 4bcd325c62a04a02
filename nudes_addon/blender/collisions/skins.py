"""Tests the figures' skins as the meshes that they are, wherever their ellipsoids come near."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from bpy.types import Object

from ...analysis.collisions.detection import Finder
from ...analysis.collisions.events import Hits
from ...geometry.arrays import Floats
from ...geometry.rotations import Y
from ..rig.rig import Rig
from ..scenes import at_frame, go_to
from ..skins.vertex_parts import LabelledMesh, skins_by_part
from ..typed import required
from .scene_meshes import CollisionMesh, object_hits
from .stage import Stage

_SKIN_THICKNESS = 0.025  # In statures. A skin stands no farther than this off its ellipsoids.
_BOX_MARGIN = 30  # In NUDES units. Only vertices this near the other mesh's box are tested.
# The least cosine between a face's normal and the way to it from a vertex that is behind it. Past
# the open edge of a part's skin, the nearest point is not straight out.
_LEAST_ALIGNMENT = 0.9


class _Contact(NamedTuple):
    """The deepest point of an overlap, and the direction in which the first mesh gets clear."""

    depth: float
    point: Floats
    normal: Floats


_NO_CONTACT = _Contact(-np.inf, Y, Y)


def skin_hits(stage: Stage, finder: Finder, objects: list[Object]) -> Hits:
    """Return the hits of the skins on each other, on the floor and on the objects."""
    candidates = _broad_phase(stage, finder, objects)
    skins = {rig: skins_by_part(rig) for rig in stage.rigs}
    frames = np.unique(candidates.frames).tolist()
    hits = []
    with at_frame(frames[0] if frames else None):
        for frame in frames:
            go_to(frame)
            meshes = _FrameMeshes(stage, skins, objects)
            pairs = candidates.only(candidates.frames == frame)
            for first, second in zip(pairs.first.tolist(), pairs.second.tolist(), strict=True):
                if second == finder.things.floor:
                    contact = _floor_contact(meshes.of(first))
                else:
                    contact = _mesh_contact(meshes.of(first), meshes.of(second))
                fields = (frame, first, second, *contact)
                hits.append(Hits(*(np.array([field]) for field in fields)))
    return finder.counted(Hits.together(hits))


def _broad_phase(stage: Stage, finder: Finder, objects: list[Object]) -> Hits:
    """Return where the ellipsoids are near enough for their skins to meet."""
    margin = _SKIN_THICKNESS * max(rest.stature() for rest in finder.things.rests)
    search = replace(finder.search, depth=margin, touches=True, sensors=())
    wide_finder = Finder(finder.things, search)
    return Hits.together([wide_finder.hits(), object_hits(wide_finder, objects, stage.scale)])


class _FrameMeshes:
    """The meshes of parts and objects in the current frame. Each is read once, on demand."""

    def __init__(
        self, stage: Stage, skins: dict[Rig, list[LabelledMesh]], objects: list[Object]
    ) -> None:
        self._stage = stage
        self._skins = skins
        self._objects = objects
        self._by_object: dict[Object, CollisionMesh] = {}
        self._by_part: dict[int, CollisionMesh] = {}

    def of(self, thing: int) -> CollisionMesh:
        """Return a thing's mesh. Things are numbered as the parts, the floor, then the objects."""
        first_object = len(self._stage.owners) + 1
        if thing >= first_object:
            return self._whole(self._objects[thing - first_object])
        if thing not in self._by_part:
            self._by_part[thing] = self._piece_of_skin(*self._stage.owners[thing])
        return self._by_part[thing]

    def _whole(self, obj: Object) -> CollisionMesh:
        if obj not in self._by_object:
            self._by_object[obj] = CollisionMesh.of(obj, self._stage.scale)
        return self._by_object[obj]

    def _piece_of_skin(self, rig: Rig, part: int) -> CollisionMesh:
        """Return the triangles whose first vertex belongs to the part."""
        skin, vertex_parts = self._skins[rig][part]
        whole = self._whole(skin)
        is_own = vertex_parts[whole.triangles[:, 0]] == part
        used, corners = np.unique(whole.triangles[is_own], return_inverse=True)
        return CollisionMesh(whole.points[used], corners.reshape(-1, 3))


def _floor_contact(mesh: CollisionMesh) -> _Contact:
    if not len(mesh.points):
        return _NO_CONTACT
    lowest = mesh.points[mesh.points[:, 1].argmin()]
    return _Contact(-float(lowest[1]), lowest, Y)


def _mesh_contact(first: CollisionMesh, second: CollisionMesh) -> _Contact:
    """Return the vertex of either mesh that is deepest in the other."""
    if not len(first.points) or not len(second.points):
        return _NO_CONTACT
    if not first.bvh.overlap(second.bvh) and not second.contains(first.points[0].tolist()):
        return _NO_CONTACT
    deepest = _Contact(0.0, first.points[0], Y)
    for mesh, other, sign in ((first, second, 1), (second, first, -1)):
        for vertex in _vertices_near(mesh, other):
            nearest, face_normal, _, distance = other.bvh.find_nearest(vertex)
            depth = required(distance)
            if depth <= deepest.depth:
                continue
            normal = np.array(face_normal)
            if np.dot(np.array(nearest) - vertex, normal) > _LEAST_ALIGNMENT * depth:
                deepest = _Contact(depth, vertex, sign * normal)
    return deepest


def _vertices_near(mesh: CollisionMesh, other: CollisionMesh) -> Floats:
    low = other.points.min(axis=0) - _BOX_MARGIN
    high = other.points.max(axis=0) + _BOX_MARGIN
    is_near = ((mesh.points >= low) & (mesh.points <= high)).all(axis=1)
    near: Floats = mesh.points[is_near]
    return near
