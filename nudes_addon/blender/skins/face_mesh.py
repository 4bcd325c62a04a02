"""Puts a face on a figure."""

from typing import Any

import bpy

from ...skin.face.head import Head, head_for, ruggedness
from ..face.face_keys import has_cues, key_face
from ..face.face_meshes import FACE_KEY, face_of, points_of
from ..face.shape_keys import is_keyed_by_hand, keep_if_edited
from ..rig.build_property import baked_build
from ..rig.rig import Rig
from .materials.face_materials import paint, remove_unworn, users_materials
from .meshes.build import flat_points, new_mesh
from .meshes.user_work import FACES, changing_in_place, work_on
from .surfaces import replaced_parts as replaced_parts


def dress_face(rig: Rig) -> None:
    """Makes or removes it, as the rig's settings need, or gives it the shape of another figure."""
    face = face_of(rig.object)
    if face and replaced_parts(rig):
        work = work_on(rig, face, lambda: face_mesh(rig))
        if face.data.shape_keys and FACES not in work.changed:
            work.changed = [label for label in work.changed if label not in work.made]
            with changing_in_place(rig, work) as mesh:
                reshape_face(rig, mesh)
                paint(rig, mesh)
            return
    if face:
        _remove(face)
    if replaced_parts(rig):
        paint(rig, _new_face(rig).data)
        if has_cues(rig.object):
            key_face(rig)


def face_mesh(rig: Rig) -> Any:
    """With its shape keys, and no materials yet."""
    head = _head(rig)
    return new_mesh(rig, head.surface, head.looks, head.moves)


def reshape_face(rig: Rig, mesh: Any) -> None:
    """Gives it the rig's own head, in place so that its animation stays."""
    head = _head(rig)
    rest = flat_points(rig, head.surface.vertices)
    shift = rest - points_of(mesh.shape_keys.reference_key)
    for key in mesh.shape_keys.key_blocks:
        move = head.moves.get(key.name)
        points = points_of(key) + shift if move is None else rest + flat_points(rig, move)
        key.points.foreach_set("co", points)
    mesh.shape_keys.reference_key.points.foreach_set("co", rest)
    mesh.vertices.foreach_set("co", rest)


def work_lost_with_face(rig: Rig, face: Any) -> list[str]:
    """The user's keys and materials, as a message names them."""
    keys = [f"the keys of {face.name!r}"] if is_keyed_by_hand(face.data.shape_keys) else []
    return keys + [f"the material {each.name!r}" for each in users_materials(rig, face)]


def _head(rig: Rig) -> Head:
    return head_for(rig.rest, ruggedness(rig.template()), baked_build(rig))


def _new_face(rig: Rig) -> Any:
    mesh = face_mesh(rig)
    face: Any = bpy.data.objects.new(f"{rig.object.name} face", mesh)
    mesh.name, face.parent, face[FACE_KEY] = face.name, rig.object, True
    face.modifiers.new("Armature", "ARMATURE").object = rig.object
    for collection in rig.object.users_collection:
        collection.objects.link(face)
    return face


def _remove(face: Any) -> None:
    mesh, materials = face.data, list(face.data.materials)
    action = keep_if_edited(mesh.shape_keys)
    bpy.data.objects.remove(face)
    if not mesh.users:
        bpy.data.meshes.remove(mesh)
    if action and not action.users:
        bpy.data.actions.remove(action)
    remove_unworn(materials)
