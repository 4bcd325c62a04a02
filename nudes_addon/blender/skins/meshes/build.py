"""Builds a skin's mesh from a surface, and binds it to a rig."""

from typing import Any

import bpy
import numpy as np

from ....geometry.arrays import Floats, Indices
from ....skin.body.weights import LEVELS
from ....skin.surface import Surface
from ... import space
from ...rig.rig import Rig
from .mesh_layers import Layer, set_face_parts
from .mesh_layers import carrying_bones as carrying_bones
from .user_work import note_as_made


def new_mesh(rig: Rig, surface: Surface, slots: Indices, shapes: dict[str, Floats]) -> Any:
    """Smooth, weighted and with its fingerprint, but with no materials yet.

    `slots` gives each face's material slot, and `shapes` the movement of each shape key by name.
    """
    mesh: Any = bpy.data.meshes.new(f"{rig.object.name} skin")
    mesh.vertices.add(len(surface.vertices))
    mesh.loops.add(len(surface.corners))
    mesh.polygons.add(len(surface.face_sizes))
    mesh.attributes["position"].data.foreach_set("vector", flat_points(rig, surface.vertices))
    mesh.attributes[".corner_vert"].data.foreach_set("value", surface.corners.astype("i"))
    starts = np.cumsum(surface.face_sizes) - surface.face_sizes
    mesh.polygons.foreach_set("loop_start", starts.astype("i"))
    mesh.uv_layers.new(do_init=False).uv.foreach_set("vector", surface.uvs.astype("f").ravel())
    mesh.attributes.new("material_index", "INT", "FACE").data.foreach_set(
        "value", slots.astype("i")
    )
    set_face_parts(mesh, surface.face_parts)
    mesh.update(calc_edges=True)
    # Groups and shape keys are kept in the mesh, but only an object can add to them.
    holder: Any = bpy.data.objects.new("holder", mesh)
    weights = _add_weights(rig, holder, surface)
    for name, move in {"Basis": np.zeros(3), **shapes}.items() if shapes else ():
        key = holder.shape_key_add(name=name, from_mix=False)
        key.value = 0
        key.points.foreach_set("co", flat_points(rig, surface.vertices + move))
    note_as_made(rig, holder, weights)
    bpy.data.objects.remove(holder)
    return mesh


def flat_points(rig: Rig, points: Floats) -> Any:
    return space.points(points, rig.scale).astype("f").ravel()


def _add_weights(rig: Rig, holder: Any, surface: Surface) -> Layer:
    """Gives them as they would be read back, which Blender is slow to do."""
    bones = carrying_bones(rig)
    vertices, slots = np.nonzero(surface.weights * np.isin(surface.carriers, list(bones)))
    carriers = surface.carriers[vertices, slots]
    levels = np.round(surface.weights[vertices, slots] * LEVELS).astype(int)
    keys = carriers * (LEVELS + 1) + levels
    order = np.argsort(keys, kind="stable")
    batches, starts = np.unique(keys[order], return_index=True)
    groups = {carrier: holder.vertex_groups.new(name=bone.name) for carrier, bone in bones.items()}
    for key, members in zip(batches.tolist(), np.split(vertices[order], starts[1:]), strict=False):
        carrier, level = divmod(key, LEVELS + 1)
        groups[carrier].add(members.tolist(), level / LEVELS, "REPLACE")
    return Layer(vertices, np.column_stack([carriers, levels / LEVELS]))


def bound_object(rig: Rig, mesh: Any) -> Any:
    skin = rig.new_skin_object(f"{rig.object.name} skin", mesh)
    modifier: Any = skin.modifiers.new("Armature", "ARMATURE")
    modifier.object = rig.object
    return skin
