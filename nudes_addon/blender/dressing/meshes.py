"""Builds a skin's mesh from a surface, and binds it to a rig."""

from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats
from ...skin.surface import Surface
from ...skin.weights import LEVELS
from .. import space
from ..hands.bones import finger_carriers
from ..rig import MIDDLE_KEY, Rig


def new_mesh(rig: Rig, surface: Surface) -> Any:
    """Smooth and weighted, with each face in the material of its part."""
    mesh: Any = bpy.data.meshes.new(f"{rig.object.name} skin")
    mesh.vertices.add(len(surface.vertices))
    mesh.loops.add(len(surface.corners))
    mesh.polygons.add(len(surface.face_sizes))
    mesh.attributes["position"].data.foreach_set("vector", flat_points(rig, surface.vertices))
    mesh.attributes[".corner_vert"].data.foreach_set("value", surface.corners.astype("i"))
    starts = np.cumsum(surface.face_sizes) - surface.face_sizes
    mesh.polygons.foreach_set("loop_start", starts.astype("i"))
    mesh.uv_layers.new(do_init=False).uv.foreach_set("vector", surface.uvs.astype("f").ravel())
    materials, looks = rig.materials()
    for material in materials:
        mesh.materials.append(material)
    indices = mesh.attributes.new("material_index", "INT", "FACE")
    indices.data.foreach_set("value", looks[surface.face_parts].astype("i"))
    mesh.update(calc_edges=True)
    _add_weights(rig, mesh, surface)
    return mesh


def flat_points(rig: Rig, points: Floats) -> Any:
    return space.points(points, rig.scale).astype("f").ravel()


def carrying_bones(rig: Rig) -> dict[int, Any]:
    """By a surface's number for the carrier."""
    count = len(rig.rest.figure.parts)
    middles = {count + part: bone for part, bone in rig.bones(MIDDLE_KEY).items()}
    return rig.deforming_bones() | middles | finger_carriers(rig)


def _add_weights(rig: Rig, mesh: Any, surface: Surface) -> None:
    vertices, slots = np.nonzero(surface.weights)
    levels = np.round(surface.weights[vertices, slots] * LEVELS).astype(int)
    keys = surface.carriers[vertices, slots] * (LEVELS + 1) + levels
    order = np.argsort(keys, kind="stable")
    batches, starts = np.unique(keys[order], return_index=True)
    # The groups are kept in the mesh, but only an object can add to them.
    holder = bpy.data.objects.new("weights", mesh)
    groups = {
        n: holder.vertex_groups.new(name=bone.name) for n, bone in carrying_bones(rig).items()
    }
    for key, members in zip(batches.tolist(), np.split(vertices[order], starts[1:]), strict=True):
        carrier, level = divmod(key, LEVELS + 1)
        if carrier in groups:
            groups[carrier].add(members.tolist(), level / LEVELS, "REPLACE")
    bpy.data.objects.remove(holder)


def bound_object(rig: Rig, mesh: Any) -> Any:
    skin = rig.new_skin_object(f"{rig.object.name} skin", mesh)
    modifier: Any = skin.modifiers.new("Armature", "ARMATURE")
    modifier.object = rig.object
    return skin
