"""Builds a skin's mesh from a surface, and binds it to a rig."""

from typing import cast

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ....geometry.arrays import Floats, Indices
from ....skin.body.weights import LEVELS
from ....skin.surface import Surface
from ... import space
from ...rig.rig import Rig
from ...typed import Singles
from .mesh_layers import Layer, attribute_data, carrying_bones, set_face_parts
from .user_work import note_as_made


def new_mesh(
    rig: Rig, surface: Surface, face_slots: Indices, shape_keys: dict[str, Floats]
) -> Mesh:
    """Return a smooth-shaded mesh with UVs, weights and a fingerprint, but no materials yet.

    `face_slots` gives each face's material slot. `shape_keys` gives, by name, each shape key's
    displacement of the vertices, shape (vertices, 3), in NUDES space.
    """
    mesh = bpy.data.meshes.new(f"{rig.object.name} skin")
    _add_geometry(rig, mesh, surface)
    uv_map = mesh.uv_layers.new(do_init=False)
    uv_map.uv.foreach_set("vector", surface.uvs.astype("f").ravel())
    material_index = mesh.attributes.new("material_index", "INT", "FACE")
    attribute_data(material_index).foreach_set("value", face_slots.astype("i"))
    set_face_parts(mesh, surface.face_parts)
    mesh.update(calc_edges=True)

    # Vertex groups and shape keys are kept in the mesh, but only an object can add to them.
    holder = bpy.data.objects.new("holder", mesh)
    weights = _add_weights(rig, holder, surface)
    if shape_keys:
        _add_shape_keys(rig, holder, surface, shape_keys)
    note_as_made(rig, holder, weights)
    bpy.data.objects.remove(holder)
    return mesh


def new_skinned_object(rig: Rig, mesh: Mesh) -> Object:
    """Return a new skin object for the mesh, deformed by the rig."""
    skin = rig.new_skin_object(f"{rig.object.name} skin", mesh)
    add_armature_modifier(skin, rig.object)
    return skin


def add_armature_modifier(skin: Object, armature: Object) -> None:
    modifier = cast("bpy.types.ArmatureModifier", skin.modifiers.new("Armature", "ARMATURE"))
    modifier.object = armature


def flat_coordinates(rig: Rig, points: Floats) -> Singles:
    """Convert points (n, 3) in NUDES space to the flat array that `foreach_set` takes."""
    return space.points(points, rig.scale).astype(np.float32).ravel()


def _add_geometry(rig: Rig, mesh: Mesh, surface: Surface) -> None:
    mesh.vertices.add(len(surface.vertices))
    mesh.loops.add(len(surface.corners))
    mesh.polygons.add(len(surface.face_sizes))
    positions = attribute_data(mesh.attributes["position"])
    positions.foreach_set("vector", flat_coordinates(rig, surface.vertices))
    corner_vertices = attribute_data(mesh.attributes[".corner_vert"])
    corner_vertices.foreach_set("value", surface.corners.astype("i"))
    loop_starts = np.cumsum(surface.face_sizes) - surface.face_sizes
    mesh.polygons.foreach_set("loop_start", loop_starts.astype("i"))


def _add_shape_keys(
    rig: Rig, holder: Object, surface: Surface, shape_keys: dict[str, Floats]
) -> None:
    displacements = {"Basis": np.zeros(3), **shape_keys}
    for name, displacement in displacements.items():
        shape_key = holder.shape_key_add(name=name, from_mix=False)
        shape_key.value = 0
        shape_key.points.foreach_set("co", flat_coordinates(rig, surface.vertices + displacement))


def _add_weights(rig: Rig, holder: Object, surface: Surface) -> Layer:
    """Add a vertex group for each deforming bone.

    Return the weights as they would be read back, which Blender is slow to do.
    """
    bones = carrying_bones(rig)
    has_bone = np.isin(surface.carriers, list(bones))
    vertices, influences = np.nonzero(surface.weights * has_bone)
    carriers = surface.carriers[vertices, influences]
    levels = np.round(surface.weights[vertices, influences] * LEVELS).astype(int)

    # One call gives one weight to many vertices, so they are batched by bone and quantized weight.
    batch_ids = carriers * (LEVELS + 1) + levels
    order = np.argsort(batch_ids, kind="stable")
    unique_ids, starts = np.unique(batch_ids[order], return_index=True)
    batches = np.split(vertices[order], starts[1:])
    groups = {carrier: holder.vertex_groups.new(name=bone.name) for carrier, bone in bones.items()}
    for batch_id, members in zip(unique_ids.tolist(), batches, strict=False):
        carrier, level = divmod(batch_id, LEVELS + 1)
        groups[carrier].add(members.tolist(), level / LEVELS, "REPLACE")
    return Layer(vertices, np.column_stack([carriers, levels / LEVELS]))
