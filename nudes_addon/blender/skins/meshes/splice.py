"""Replaces the hands or the head of a mesh, and leaves the rest of it as the user has it."""

from contextlib import suppress
from typing import Any

import bmesh
import numpy as np
from mathutils import Vector

from ....geometry.arrays import Flags, Floats, Indices
from ....skin.body.morph import heavier
from ....skin.stitch import rims, seams
from ....skin.surface import Surface
from ....skin.zones import zone_of
from ... import space
from ...rig.build_property import BUILD_SHAPE, is_keyed
from ...rig.rig import Rig
from .material_slots import slot_for
from .mesh_layers import PART_ATTRIBUTE, carrying_bones, corners_of, read
from .reshape import nearest
from .user_work import STAMP_ATTRIBUTE


def zone_in(rig: Rig, mesh: Any, parts: Indices, feature: str) -> Flags:
    """By vertex: whether it goes when the feature comes or goes. `parts` is by face."""
    corners, sizes = corners_of(mesh)
    points = space.from_points(_basis(mesh), rig.scale)
    return zone_of(feature, rig.rest, _is_smooth(rig), points, corners, parts.repeat(sizes))


def splice(rig: Rig, skin: Any, parts: Indices, feature: str, surface: Surface | None) -> None:
    """Takes the feature's zone from `surface`, which is the whole skin as it would now be made."""
    mesh = skin.data
    zone, (corners, sizes) = zone_in(rig, mesh, parts, feature), corners_of(mesh)
    dropped = _touch(zone, corners, sizes)
    edit = bmesh.new()
    try:
        edit.from_mesh(mesh, use_shape_key=True)
        old_faces, old_vertices = list(edit.faces), list(edit.verts)
        if surface:
            graft = _Graft(rig, skin, edit, surface, feature)
            graft.add_vertices(_basis(mesh)[zone], [old_vertices[n] for n in np.flatnonzero(zone)])
            graft.add_faces()
        gone = [old_faces[number] for number in np.flatnonzero(dropped)]
        bmesh.ops.delete(edit, geom=gone, context="FACES")
        if surface:
            graft.stitch(old_vertices, _basis(mesh), rims(corners, sizes, dropped))
        edit.to_mesh(mesh)
    finally:
        edit.free()


def _is_smooth(rig: Rig) -> bool:
    return bool(rig.setting("skin") == "SMOOTH")


def _basis(mesh: Any) -> Floats:
    items = mesh.shape_keys.reference_key.points if mesh.shape_keys else mesh.vertices
    points: Floats = read(items, "co", 3, "f").astype(float)
    return points


def _touch(zone: Flags, corners: Indices, sizes: Indices) -> Flags:
    """By face, whether any of its vertices is in the zone."""
    faces = np.arange(len(sizes)).repeat(sizes)
    return np.bincount(faces[zone[corners]], minlength=len(sizes)) > 0


class _Graft:
    """The new piece. It takes the user's own layers from the old piece's nearest vertex."""

    def __init__(self, rig: Rig, skin: Any, edit: Any, surface: Surface, feature: str) -> None:
        self.rig, self.skin, self.edit, self.surface = rig, skin, edit, surface
        corners, sizes = surface.corners, surface.face_sizes
        parts = surface.face_parts.repeat(sizes)
        zone = zone_of(feature, rig.rest, _is_smooth(rig), surface.vertices, corners, parts)
        self.left_out = _touch(~zone, corners, sizes)  # by face
        self.points = space.points(surface.vertices, rig.scale)
        # Both are by the surface's number for a vertex.
        self.vertices: dict[int, Any] = {}
        self.models: dict[int, Any] = {}  # a corner of the old piece

    def add_vertices(self, old_points: Floats, old_vertices: list[Any]) -> None:
        rig, surface, layers = self.rig, self.surface, self.edit.verts.layers
        numbers = np.unique(surface.corners[~self.left_out.repeat(surface.face_sizes)])
        if old_vertices:
            found = nearest(self.points[numbers], old_points)
            pairs = zip(numbers.tolist(), found, strict=True)
            self.models = {number: old_vertices[near].link_loops[0] for number, near in pairs}
        groups = self.skin.vertex_groups
        group_of = {n: groups[bone.name].index for n, bone in carrying_bones(rig).items()}
        of_bones = {group.index for group in groups if group.name in rig.armature.bones}
        deform, stamp = layers.deform.verify(), layers.int[STAMP_ATTRIBUTE]
        build = layers.shape.get(BUILD_SHAPE) if is_keyed(rig) else None
        swells = space.points(heavier(surface, rig.rest), rig.scale) if build else self.points
        for number in numbers.tolist():
            point, model = Vector(self.points[number]), self.models.get(number)
            vertex = self.edit.verts.new(point, *([model.vert] if model else []))
            vertex[stamp], weights = 0, vertex[deform]
            for layer in layers.shape.values():
                vertex[layer] = point + (model.vert[layer] - model.vert.co if model else Vector())
            if build:
                vertex[build] = point + Vector(swells[number])
            for group in of_bones.intersection(weights.keys()):
                del weights[group]
            for carrier, weight in zip(
                surface.carriers[number], surface.weights[number], strict=True
            ):
                if weight and carrier in group_of:
                    weights[group_of[carrier]] = weight
            self.vertices[number] = vertex

    def add_faces(self) -> None:
        surface, (materials, looks) = self.surface, self.rig.materials()
        parts = set(surface.face_parts[~self.left_out].tolist())
        slots = {part: slot_for(self.skin, materials[looks[part]]) for part in sorted(parts)}
        uv_maps, part_layer = (
            self.edit.loops.layers.uv.values(),
            self.edit.faces.layers.int[PART_ATTRIBUTE],
        )
        ends = np.cumsum(surface.face_sizes)
        for number in np.flatnonzero(~self.left_out):
            own = slice(ends[number] - surface.face_sizes[number], ends[number])
            corners, part = surface.corners[own].tolist(), int(surface.face_parts[number])
            face = self._new_face(
                [self.vertices[n] for n in corners], map(self.models.get, corners)
            )
            face[part_layer], face.material_index = part + 1, slots[part]
            for loop, uv in zip(face.loops, surface.uvs[own].tolist(), strict=True):
                for layer in uv_maps:
                    loop[layer].uv = uv

    def stitch(
        self, old_vertices: list[Any], old_points: Floats, old_rims: list[list[int]]
    ) -> None:
        """Joins it to what is left of the mesh, once the old piece has gone."""
        first = len(old_vertices)
        own = rims(self.surface.corners, self.surface.face_sizes, self.left_out)
        new_rims = [[first + number for number in ring] for ring in own]
        for numbers in seams(old_rims, new_rims, np.vstack([old_points, self.points])):
            vertices = [old_vertices[n] if n < first else self.vertices[n - first] for n in numbers]
            with suppress(ValueError):  # the cap of a lone face is that face again
                self._new_face(vertices, [vertex.link_loops[0] for vertex in vertices])

    def _new_face(self, vertices: list[Any], models: Any) -> Any:
        """Its data is that of these corners of other faces, if there are any."""
        models = list(filter(None, models))
        face = self.edit.faces.new(vertices, *(model.face for model in models[:1]))
        face.smooth = models[0].face.smooth if models else True
        for loop, model in zip(face.loops, models, strict=False):
            loop.copy_from(model)
        return face
