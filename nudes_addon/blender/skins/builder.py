"""Builds a rig's skin from scratch, in place of the one that it had.

A skin's `kind` is SMOOTH, METABALL, ELLIPSOID, SPHERES or STICK. Nothing here keeps the user's
edits to a mesh or to metaballs; `refit` does that.
"""

from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...body.girdle import inner_parts
from ...geometry.arrays import Floats
from ...skin.body.morph import heavier
from ...skin.body.weights import limb_parts
from ...skin.surface import Surface
from .. import space
from ..fingerprints import additions_to
from ..rig.build_property import BUILD_SHAPE, baked_build, drive_shape_by_build, is_keyed
from ..rig.finger_bones import fingered_hands, fit_finger_bones
from ..rig.helper_bones import add_helpers
from ..rig.rig import SIZE_KEY, Rig
from ..typed import mesh_data, required
from .face_mesh import dress_face
from .meshes.build import new_mesh, new_skinned_object
from .meshes.material_slots import worn_materials
from .metaballs import add_metaballs, metaballs_of
from .surfaces import flesh_for, shown_elements, surface_for

_DEFAULT_GREY = (0.8, 0.8, 0.8)  # Linear RGB. Blender shows this where there is no material.


def dress(rig: Rig, kind: str) -> None:
    """Give a skin and a face to a new rig, or to one that has become another figure."""
    fit_bones(rig, kind)
    remake_mesh(rig, kind)
    remake_metaballs(rig, kind)
    rig.store(skin=kind)
    dress_face(rig)


def part_colours(rig: Rig) -> Floats:
    """Return the viewport colour of each part, shape (parts, 3), in sRGB from 0 to 255."""
    linear = [
        material.diffuse_color[:3] if material else _DEFAULT_GREY
        for material in worn_materials(rig)
    ]
    return space.srgb_colours(np.array(linear))


def fit_bones(rig: Rig, kind: str) -> None:
    """Give the rig the extra bones that this kind of skin needs.

    These are the finger bones and, for a smooth skin, the helper bones at each joint of a
    limb, which keep the joint's volume as it bends.
    """
    fit_finger_bones(rig, with_knuckles=kind == "SMOOTH")
    if kind != "SMOOTH":
        return
    tree = rig.rest.tree
    loose_joints = rig.setting("loose")
    is_rigid_flesh = flesh_for(rig, kind).parts
    resized_parts = list(rig.bones(SIZE_KEY))
    is_rigid_flesh[list(inner_parts(rig.rest))] = True
    is_rigid_flesh[resized_parts] = False

    def needs_middle_bone(part: int) -> bool:
        joins_flesh = is_rigid_flesh[part] and is_rigid_flesh[tree.parent[part]]
        return bool(joins_flesh) and tree.joint[part] not in (-1, *loose_joints)

    add_helpers(rig, [part for part in limb_parts(rig.rest) if needs_middle_bone(part)])


def remake_mesh(rig: Rig, kind: str) -> None:
    """Replace the mesh of the rig's skin object, adding or removing the object as needed.

    An object that carries the user's modifiers, constraints or children stays, with an empty mesh
    if this kind of skin has none.
    """
    mesh = mesh_for(rig, kind)
    skin = rig.mesh_skin()
    if not skin:
        if mesh:
            new_skinned_object(rig, mesh)
        return
    old_mesh = mesh_data(skin)
    if mesh or additions_to(skin):
        for slot in skin.material_slots:
            slot.link = "DATA"
        skin.data = mesh or bpy.data.meshes.new(old_mesh.name)
    else:
        bpy.data.objects.remove(skin)
    if not old_mesh.users:
        bpy.data.meshes.remove(old_mesh)


def remake_metaballs(rig: Rig, kind: str) -> None:
    """Remove the rig's metaballs, and add new ones if this kind of skin has any."""
    remove_objects(metaballs_of(rig))
    if kind != "METABALL":
        return
    flesh = flesh_for(rig, kind)
    if not flesh.parts.any():
        return
    elements = shown_elements(rig, flesh, fingered_hands(rig))
    if len(elements.parts):
        add_metaballs(rig, elements, flesh.cell)


def remove_objects(objects: list[Object]) -> None:
    """Remove the objects, and their data too unless something else uses it."""
    if not objects:
        return
    data_blocks = {required(obj.data) for obj in objects}
    bpy.data.batch_remove(objects)
    bpy.data.batch_remove([data for data in data_blocks if not data.users])


def mesh_for(rig: Rig, kind: str) -> Mesh | None:
    """Return a new mesh for this kind of skin, with its materials, or None if it needs no mesh.

    The figure's build (lean to heavy) is baked into the vertices. Only a keyed build gets a shape
    key instead, because a shape key slows every frame.
    """
    surface = surface_for(rig, kind)
    if surface is None:
        return None
    materials, part_slots = rig.materials()
    shape_keys = {BUILD_SHAPE: heavier(surface, rig.rest)} if is_keyed(rig) else {}
    face_slots = part_slots[surface.face_parts]
    mesh = new_mesh(rig, with_baked_build(rig, surface), face_slots, shape_keys)
    for material in materials:
        mesh.materials.append(material)
    if shape_keys:
        drive_shape_by_build(rig, required(mesh.shape_keys).key_blocks[BUILD_SHAPE])
    return mesh


def with_baked_build(rig: Rig, surface: Surface) -> Surface:
    """Return a surface of average build, displaced to the build that the rig's meshes have."""
    build = baked_build(rig)
    displacement = build * heavier(surface, rig.rest) if build else 0.0
    return replace(surface, vertices=surface.vertices + displacement)
