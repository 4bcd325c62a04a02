"""Puts a face on a figure."""

from typing import Any

import bpy

from ...skin.faces.head import Head, head_for, parts_of_head, ruggedness
from ..builds import build_of, is_keyed
from ..dressing.meshes import flat_points, new_mesh
from ..editing.sources import digest
from ..rig import Rig
from .channels import keep_if_edited
from .characters import FACE_KEY, face_of, make_own, points_of
from .colouring import paint, remove_unworn
from .keying import has_cues, key_face

_SHAPE_KEY = "nudes_shape"  # on the mesh: a digest of the head that it was made as


def replaced_parts(rig: Rig) -> list[int]:
    """Those that the skin leaves out, since the face stands for them."""
    return parts_of_head(rig.rest) if rig.setting("face") else []


def dress_face(rig: Rig, kind: str) -> None:
    """Makes, remakes or removes it, as the rig's settings need. It is the same on every skin."""
    face = face_of(rig.object)
    if not replaced_parts(rig):
        if face:
            _remove(face)
        return
    head = head_for(rig.rest, ruggedness(rig.template()), 0 if is_keyed(rig) else build_of(rig))
    shape = digest(flat_points(rig, head.surface.vertices).round(6).tobytes().hex())
    if face:
        make_own(face)
    if face and face.data.get(_SHAPE_KEY) != shape and not _reshape(rig, face.data, head):
        _remove(face)
        face = None
    is_new = not face
    face = face or _new_face(rig, head)
    face.data[_SHAPE_KEY] = shape
    paint(rig, face.data)
    if is_new and has_cues(rig.object):
        key_face(rig)


def _new_face(rig: Rig, head: Head) -> Any:
    mesh = new_mesh(rig, head.surface)
    mesh.materials.clear()
    mesh.polygons.foreach_set("material_index", head.looks.astype("i"))
    face: Any = bpy.data.objects.new(f"{rig.object.name} face", mesh)
    mesh.name, face.parent, face[FACE_KEY] = face.name, rig.object, True
    face.modifiers.new("Armature", "ARMATURE").object = rig.object
    for collection in rig.object.users_collection:
        collection.objects.link(face)
    for name in ("Basis", *head.moves):
        face.shape_key_add(name=name, from_mix=False).value = 0
    _reshape(rig, mesh, head)
    return face


def _reshape(rig: Rig, mesh: Any, head: Head) -> bool:
    """In place, so that its animation stays. It fails if the user has remodelled the mesh."""
    rest = flat_points(rig, head.surface.vertices)
    if not mesh.shape_keys or 3 * len(mesh.vertices) != len(rest):
        return False
    shift = rest - points_of(mesh.shape_keys.reference_key)
    for key in mesh.shape_keys.key_blocks:
        move = head.moves.get(key.name)
        points = points_of(key) + shift if move is None else rest + flat_points(rig, move)
        key.points.foreach_set("co", points)
    mesh.shape_keys.reference_key.points.foreach_set("co", rest)
    mesh.vertices.foreach_set("co", rest)
    mesh.update()
    return True


def _remove(face: Any) -> None:
    mesh, materials = face.data, list(face.data.materials)
    action = keep_if_edited(mesh.shape_keys)
    bpy.data.objects.remove(face)
    if not mesh.users:
        bpy.data.meshes.remove(mesh)
    if action and not action.users:
        bpy.data.actions.remove(action)
    remove_unworn(materials)
