"""Makes a rig's skin anew, in place of the one that it wore."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats
from ...skin.body.morph import heavier
from ...skin.body.weights import limb_parts
from ...skin.surface import Surface
from .. import space
from ..fingerprints import additions_to
from ..rig.bones import add_middles
from ..rig.build_property import BUILD_SHAPE, baked_build, drive_shape_by_build, is_keyed
from ..rig.finger_bones import fingered_hands, fit_finger_bones
from ..rig.rig import SIZE_KEY, Rig
from .face_mesh import dress_face
from .meshes.build import bound_object, new_mesh
from .meshes.material_slots import worn_materials
from .metaballs import add_metaballs, metaballs_of
from .surfaces import flesh_for, shown_elements, surface_for

_GREY = (0.8, 0.8, 0.8)  # as Blender shows what has no material


def dress(rig: Rig, kind: str) -> None:
    """For a new rig, or one that has become another figure. `refitting` keeps the user's work."""
    fit_bones(rig, kind)
    remake_mesh(rig, kind)
    remake_metaballs(rig, kind)
    rig.store(skin=kind)
    dress_face(rig)


def part_colours(rig: Rig) -> Floats:
    """From 0 to 255."""
    linear = [each.diffuse_color[:3] if each else _GREY for each in worn_materials(rig)]
    return space.srgb_colours(np.array(linear))


def fit_bones(rig: Rig, kind: str) -> None:
    """Gives the rig the bones of fingers, and those that keep a smooth skin's joints full."""
    fit_finger_bones(rig, with_knuckles=kind == "SMOOTH")
    if kind == "SMOOTH":
        tree, loose, rigid = rig.rest.tree, rig.setting("loose"), flesh_for(rig, kind).parts
        rigid[list(rig.bones(SIZE_KEY))] = False
        limbs = [part for part in limb_parts(rig.rest) if rigid[part] and rigid[tree.parent[part]]]
        add_middles(rig, [part for part in limbs if tree.joint[part] not in (-1, *loose)])


def remake_mesh(rig: Rig, kind: str) -> None:
    """Its object stays with whatever the user has put on it, even where it is left empty."""
    mesh, skin = mesh_for(rig, kind), rig.mesh_skin()
    if not skin:
        if mesh:
            bound_object(rig, mesh)
        return
    old = skin.data
    if mesh or additions_to(skin):
        for slot in skin.material_slots:
            slot.link = "DATA"
        skin.data = mesh or bpy.data.meshes.new(old.name)
    else:
        bpy.data.objects.remove(skin)
    if not old.users:
        bpy.data.meshes.remove(old)


def remake_metaballs(rig: Rig, kind: str) -> None:
    remove_objects(metaballs_of(rig))
    if kind == "METABALL" and (flesh := flesh_for(rig, kind)).parts.any():
        elements = shown_elements(rig, flesh, fingered_hands(rig))
        if len(elements.parts):
            add_metaballs(rig, elements, flesh.cell)


def remove_objects(objects: list[Any]) -> None:
    """With their data, unless others have that too."""
    if objects:
        unused = {each.data for each in objects}
        bpy.data.batch_remove(objects)
        bpy.data.batch_remove([data for data in unused if not data.users])


def mesh_for(rig: Rig, kind: str) -> Any:
    """At the rig's build. It has a shape key only if that is keyed, for one slows every frame."""
    surface = surface_for(rig, kind)
    if surface is None:
        return None
    materials, looks = rig.materials()
    shapes = {BUILD_SHAPE: heavier(surface, rig.rest)} if is_keyed(rig) else {}
    mesh = new_mesh(rig, at_build(rig, surface), looks[surface.face_parts], shapes)
    for material in materials:
        mesh.materials.append(material)
    if shapes:
        drive_shape_by_build(rig, mesh.shape_keys.key_blocks[BUILD_SHAPE])
    return mesh


def at_build(rig: Rig, surface: Surface) -> Surface:
    swell = baked_build(rig) and baked_build(rig) * heavier(surface, rig.rest)
    return replace(surface, vertices=surface.vertices + swell)
