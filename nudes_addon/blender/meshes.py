"""Builds a mesh from arrays, and binds it to a rig."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import bpy
import numpy as np

from ..geometry.arrays import Floats, Indices
from .rig import MATERIAL_KEY, Rig


@dataclass(frozen=True, eq=False)
class Surface:
    vertices: Floats  # (vertices, 3)
    corners: Indices  # the vertices of each face in turn
    face_sizes: Indices
    uvs: Floats | None = None  # (corners, 2)


@cache
def sphere(rings: int) -> Surface:
    """The unit sphere with its poles on Z. The UVs are (0.5, 0.5) at -X, the tip of a part's x."""
    around = 2 * rings
    longitude, latitude = np.meshgrid(
        np.arange(around) * (2 * np.pi / around),
        np.linspace(-np.pi / 2, np.pi / 2, rings + 1)[1:-1],
    )
    belt = [
        np.cos(latitude) * np.cos(longitude),
        np.cos(latitude) * np.sin(longitude),
        np.sin(latitude),
    ]
    vertices = np.vstack([np.stack(belt, axis=-1).reshape(-1, 3), (0, 0, -1), (0, 0, 1)])
    row, column = np.mgrid[:rings, :around]
    rows, columns = row[..., None] + (0, 0, 1, 1), column[..., None] + (0, 1, 1, 0)
    corners = (rows - 1) * around + columns % around
    corners[rows == 0], corners[rows == rings] = len(vertices) - 2, len(vertices) - 1
    used = np.ones(corners.shape, dtype=bool)
    used[0, :, 0] = used[-1, :, 3] = False  # the faces at the poles are triangles
    uvs = np.stack([columns / around, rows / rings], axis=-1)
    return Surface(vertices, corners[used], used.sum(axis=-1).ravel(), uvs[used])


def joined(surfaces: list[Surface]) -> Surface:
    starts = np.cumsum([0, *(len(surface.vertices) for surface in surfaces)])
    uvs = [surface.uvs for surface in surfaces if surface.uvs is not None]
    return Surface(
        np.concatenate([surface.vertices for surface in surfaces]),
        np.concatenate([s.corners + start for s, start in zip(surfaces, starts, strict=False)]),
        np.concatenate([surface.face_sizes for surface in surfaces]),
        np.concatenate(uvs) if len(uvs) == len(surfaces) else None,
    )


def new_mesh(rig: Rig, surface: Surface, face_parts: Indices) -> bpy.types.Mesh:
    """Smooth, with each face in the material of its part."""
    mesh: Any = bpy.data.meshes.new(f"{rig.object.name} skin")
    mesh.vertices.add(len(surface.vertices))
    mesh.loops.add(len(surface.corners))
    mesh.polygons.add(len(surface.face_sizes))
    mesh.attributes["position"].data.foreach_set("vector", surface.vertices.astype("f").ravel())
    mesh.attributes[".corner_vert"].data.foreach_set("value", surface.corners.astype("i"))
    starts = np.cumsum(surface.face_sizes) - surface.face_sizes
    mesh.polygons.foreach_set("loop_start", starts.astype("i"))
    if surface.uvs is not None:
        mesh.uv_layers.new(do_init=False).uv.foreach_set("vector", surface.uvs.astype("f").ravel())
    slots: dict[Any, int] = {}
    slot_of = np.zeros(len(rig.rest.figure.parts), dtype="i")
    for part, bone in rig.bones().items():
        slot_of[part] = slots.setdefault(bone.get(MATERIAL_KEY), len(slots))
    for material in slots:
        mesh.materials.append(material)
    indices = mesh.attributes.new("material_index", "INT", "FACE")
    indices.data.foreach_set("value", slot_of[face_parts])
    mesh.update(calc_edges=True)
    return mesh  # type: ignore[no-any-return]


def bound_object(rig: Rig, mesh: bpy.types.Mesh) -> bpy.types.Object:
    skin = bpy.data.objects.new(f"{rig.object.name} skin", mesh)
    skin.parent = rig.object
    modifier: Any = skin.modifiers.new("Armature", "ARMATURE")
    modifier.object = rig.object
    for collection in rig.object.users_collection:
        collection.objects.link(skin)
    return skin
