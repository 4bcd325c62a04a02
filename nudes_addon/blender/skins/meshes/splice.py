"""Replaces the hands or the head of a mesh, and leaves the rest of it as the user has it.

A feature is "hands" or "face". Its zone is the vertices that are replaced when it is turned on or
off. The faces of the old zone are deleted, those of the new zone are added, and the boundary loops
of the two are bridged.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import cast

import bmesh
import numpy as np
from bmesh.types import BMesh, BMFace, BMLoop, BMVert
from bpy.types import Mesh, Object
from mathutils import Vector

from ....geometry.arrays import Flags, Floats, Indices
from ....skin.body.morph import heavier
from ....skin.stitch import rims, seams
from ....skin.surface import Surface
from ....skin.zones import zone_of
from ... import space
from ...rig.build_property import BUILD_SHAPE, is_keyed
from ...rig.rig import Rig
from ...typed import mesh_data, required
from .material_slots import slot_for
from .mesh_layers import PART_ATTRIBUTE, carrying_bones, corners_of, read_coordinates
from .reshape import nearest_indices
from .user_work import STAMP_ATTRIBUTE


def feature_zone(rig: Rig, mesh: Mesh, parts: Indices, feature: str) -> Flags:
    """Return, by vertex, whether it is in the feature's zone. `parts` gives each face's part."""
    corners, face_sizes = corners_of(mesh)
    points = space.from_points(_basis_points(mesh), rig.scale)
    corner_parts = parts.repeat(face_sizes)
    return zone_of(feature, rig.rest, _is_smooth(rig), points, corners, corner_parts)


def splice(rig: Rig, skin: Object, parts: Indices, feature: str, surface: Surface | None) -> None:
    """Replace the feature's zone with that of `surface`, the whole skin as it would be rebuilt.

    With no surface, the zone is only deleted.
    """
    mesh = mesh_data(skin)
    zone = feature_zone(rig, mesh, parts, feature)
    corners, face_sizes = corners_of(mesh)
    is_deleted = _faces_touching(zone, corners, face_sizes)
    editable = bmesh.new()
    try:
        editable.from_mesh(mesh, use_shape_key=True)
        old_faces = list(editable.faces)
        old_vertices = list(editable.verts)
        graft = _Graft(rig, skin, editable, surface, feature) if surface else None
        if graft:  # It copies data from the old zone, so it is added before that is deleted.
            zone_vertices = [old_vertices[index] for index in np.flatnonzero(zone)]
            graft.add_vertices(_basis_points(mesh)[zone], zone_vertices)
            graft.add_faces()
        deleted_faces = [old_faces[index] for index in np.flatnonzero(is_deleted)]
        bmesh.ops.delete(editable, geom=deleted_faces, context="FACES")
        if graft:
            graft.stitch(old_vertices, _basis_points(mesh), rims(corners, face_sizes, is_deleted))
        editable.to_mesh(mesh)
    finally:
        editable.free()


def _is_smooth(rig: Rig) -> bool:
    return bool(rig.setting("skin") == "SMOOTH")


def _basis_points(mesh: Mesh) -> Floats:
    """Return the vertices with no shape key applied, in Blender's space."""
    points = mesh.shape_keys.reference_key.points if mesh.shape_keys else mesh.vertices
    return read_coordinates(points).astype(float)


def _faces_touching(zone: Flags, corners: Indices, face_sizes: Indices) -> Flags:
    """Return, by face, whether any of its vertices is in the zone."""
    corner_faces = np.arange(len(face_sizes)).repeat(face_sizes)
    return np.bincount(corner_faces[zone[corners]], minlength=len(face_sizes)) > 0


class _Graft:
    """The new zone, as it is added to a BMesh.

    Each new vertex takes the user's own layers, such as vertex groups and shape keys, from its
    donor: the nearest vertex of the old zone.
    """

    def __init__(
        self, rig: Rig, skin: Object, editable: BMesh, surface: Surface, feature: str
    ) -> None:
        self.rig = rig
        self.skin = skin
        self.editable = editable
        self.surface = surface
        corners = surface.corners
        corner_parts = surface.face_parts.repeat(surface.face_sizes)
        zone = zone_of(feature, rig.rest, _is_smooth(rig), surface.vertices, corners, corner_parts)
        self.is_left_out = _faces_touching(~zone, corners, surface.face_sizes)  # By face.
        # These three are indexed as the surface's vertices are.
        self.points = space.points(surface.vertices, rig.scale)
        self.vertices: dict[int, BMVert] = {}
        self.donors: dict[int, BMLoop] = {}  # A face corner at the donor.

    def add_vertices(self, old_points: Floats, old_vertices: list[BMVert]) -> None:
        """Add the new zone's vertices. The arguments are those of the old zone."""
        surface = self.surface
        is_added_corner = ~self.is_left_out.repeat(surface.face_sizes)
        indices = np.unique(surface.corners[is_added_corner])
        if old_vertices:
            nearest = nearest_indices(self.points[indices], old_points)
            for index, old_index in zip(indices.tolist(), nearest, strict=True):
                self.donors[index] = old_vertices[old_index].link_loops[0]

        layers = self.editable.verts.layers
        layers.deform.verify()  # The weights need this layer.
        stamp_layer = required(layers.int.get(STAMP_ATTRIBUTE))
        for index in indices.tolist():
            point = Vector(self.points[index])
            if donor := self.donors.get(index):
                vertex = self.editable.verts.new(point, donor.vert)
            else:
                vertex = self.editable.verts.new(point)
            vertex[stamp_layer] = 0
            self.vertices[index] = vertex
        self._set_shape_keys()
        self._set_weights()

    def _set_shape_keys(self) -> None:
        """Give each new vertex its donor's displacements, but its own for a keyed build."""
        rig = self.rig
        shape_layers = self.editable.verts.layers.shape
        for index, vertex in self.vertices.items():
            donor = self.donors.get(index)
            for layer in shape_layers.values():
                displacement = donor.vert[layer] - donor.vert.co if donor else Vector()
                vertex[layer] = vertex.co + displacement
        build_layer = shape_layers.get(BUILD_SHAPE) if is_keyed(rig) else None
        if build_layer:
            swelling = space.points(heavier(self.surface, rig.rest), rig.scale)
            for index, vertex in self.vertices.items():
                vertex[build_layer] = vertex.co + Vector(swelling[index])

    def _set_weights(self) -> None:
        """Replace the bone weights that came from the donors with the surface's own."""
        groups = self.skin.vertex_groups
        carrier_groups = {
            carrier: groups[bone.name].index for carrier, bone in carrying_bones(self.rig).items()
        }
        bone_groups = {group.index for group in groups if group.name in self.rig.armature.bones}
        deform_layer = self.editable.verts.layers.deform.verify()
        for index, vertex in self.vertices.items():
            weights = cast("dict[int, float]", vertex[deform_layer])  # It acts as a dictionary.
            for group in bone_groups.intersection(weights.keys()):
                del weights[group]
            influences = zip(self.surface.carriers[index], self.surface.weights[index], strict=True)
            for carrier, weight in influences:
                if weight and carrier in carrier_groups:
                    weights[carrier_groups[carrier]] = weight

    def add_faces(self) -> None:
        """Add the new zone's faces, with their parts, materials and UVs."""
        surface = self.surface
        slots = self._material_slots()
        uv_layers = self.editable.loops.layers.uv.values()
        part_layer = required(self.editable.faces.layers.int.get(PART_ATTRIBUTE))
        ends = np.cumsum(surface.face_sizes)
        for index in np.flatnonzero(~self.is_left_out):
            own_corners = slice(ends[index] - surface.face_sizes[index], ends[index])
            corners = surface.corners[own_corners].tolist()
            vertices = [self.vertices[corner] for corner in corners]
            face = self._new_face(vertices, map(self.donors.get, corners))
            part = int(surface.face_parts[index])
            face[part_layer] = part + 1
            face.material_index = slots[part]
            for loop, uv in zip(face.loops, surface.uvs[own_corners].tolist(), strict=True):
                for layer in uv_layers:
                    loop[layer].uv = uv

    def _material_slots(self) -> dict[int, int]:
        """Return the material slot of each part in the new zone, adding any that is missing."""
        materials, part_slots = self.rig.materials()
        parts = sorted(set(self.surface.face_parts[~self.is_left_out].tolist()))
        return {part: slot_for(self.skin, materials[part_slots[part]]) for part in parts}

    def stitch(
        self, old_vertices: list[BMVert], old_points: Floats, old_rims: list[list[int]]
    ) -> None:
        """Bridge the new zone's boundary loops to `old_rims`, which deleting the old zone left."""
        # The new vertices are numbered after the old ones.
        first_new = len(old_vertices)
        own_rims = rims(self.surface.corners, self.surface.face_sizes, self.is_left_out)
        new_rims = [[first_new + index for index in rim] for rim in own_rims]
        for corners in seams(old_rims, new_rims, np.vstack([old_points, self.points])):
            vertices = [
                old_vertices[index] if index < first_new else self.vertices[index - first_new]
                for index in corners
            ]
            with suppress(ValueError):  # The cap of a lone face is that face again.
                self._new_face(vertices, [vertex.link_loops[0] for vertex in vertices])

    def _new_face(self, vertices: list[BMVert], donors: Iterable[BMLoop | None]) -> BMFace:
        """Add a face that copies its data from these corners of other faces, if there are any."""
        examples = [donor for donor in donors if donor]
        if examples:
            face = self.editable.faces.new(vertices, examples[0].face)
            face.smooth = examples[0].face.smooth
        else:
            face = self.editable.faces.new(vertices)
            face.smooth = True
        for loop, example in zip(face.loops, examples, strict=False):
            loop.copy_from(example)
        return face
