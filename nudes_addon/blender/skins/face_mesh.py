"""Builds, reshapes and removes a figure's face: a separate head mesh with shape keys."""

import bpy
from bpy.types import Mesh, Object

from ...skin.face.head import Head, head_for, ruggedness
from ..face.face_keys import has_cues, key_face
from ..face.face_meshes import FACE_KEY, face_of, points_of
from ..face.shape_keys import is_keyed_by_hand, keep_if_edited
from ..rig.build_property import baked_build
from ..rig.rig import Rig
from ..typed import mesh_data, required
from .materials.face_materials import assign_face_materials, remove_unused, users_materials
from .meshes.build import add_armature_modifier, flat_coordinates, new_mesh
from .meshes.user_work import FACES, changing_in_place, find_mesh_work
from .surfaces import parts_replaced_by_face


def dress_face(rig: Rig) -> None:
    """Add or remove the face as the rig's settings ask, or fit it to the rig's present figure."""
    face = face_of(rig.object)
    wants_face = bool(parts_replaced_by_face(rig))
    if face and wants_face and _refit_in_place(rig, face):
        return
    if face:
        _remove_face(face)
    if wants_face:
        face = _new_face(rig)
        assign_face_materials(rig, mesh_data(face))
        if has_cues(rig.object):
            key_face(rig)


def face_mesh(rig: Rig) -> Mesh:
    """Return a new mesh of the rig's head, with its shape keys but no materials yet."""
    head = _head_of(rig)
    return new_mesh(rig, head.surface, head.looks, head.moves)


def reshape_face(rig: Rig, mesh: Mesh) -> None:
    """Give a face mesh the shape of the rig's head, in place so that its animation stays.

    The built-in shape keys are rebuilt. Any other keeps its offset from the basis.
    """
    head = _head_of(rig)
    shape_keys = required(mesh.shape_keys)
    basis = flat_coordinates(rig, head.surface.vertices)
    basis_shift = basis - points_of(shape_keys.reference_key)
    for shape_key in shape_keys.key_blocks:
        displacement = head.moves.get(shape_key.name)
        if displacement is None:
            points = points_of(shape_key) + basis_shift
        else:
            points = basis + flat_coordinates(rig, displacement)
        shape_key.points.foreach_set("co", points)
    shape_keys.reference_key.points.foreach_set("co", basis)
    mesh.vertices.foreach_set("co", basis)


def work_lost_with_face(rig: Rig, face: Object) -> list[str]:
    """Name the user's keyframes and materials that would go with the face, for a message."""
    lost = []
    if is_keyed_by_hand(mesh_data(face).shape_keys):
        lost.append(f"the keys of {face.name!r}")
    for material in users_materials(rig, face):
        lost.append(f"the material {material.name!r}")
    return lost


def _refit_in_place(rig: Rig, face: Object) -> bool:
    """Reshape a face that still has its topology and its shape keys. Return whether it had."""
    work = find_mesh_work(rig, face, lambda: face_mesh(rig))
    if not mesh_data(face).shape_keys or FACES in work.changed:
        return False
    # Only the layers that the user added are still counted as theirs afterwards.
    work.changed = [label for label in work.changed if label not in work.made]
    with changing_in_place(rig, work) as mesh:
        reshape_face(rig, mesh)
        assign_face_materials(rig, mesh)
    return True


def _head_of(rig: Rig) -> Head:
    return head_for(rig.rest, ruggedness(rig.template()), baked_build(rig))


def _new_face(rig: Rig) -> Object:
    mesh = face_mesh(rig)
    face = bpy.data.objects.new(f"{rig.object.name} face", mesh)
    mesh.name = face.name
    face.parent = rig.object
    face[FACE_KEY] = True
    add_armature_modifier(face, rig.object)
    for collection in rig.object.users_collection:
        collection.objects.link(face)
    return face


def _remove_face(face: Object) -> None:
    """Remove the object, and its mesh, action and materials unless something else uses them."""
    mesh = mesh_data(face)
    materials = list(mesh.materials)
    action = keep_if_edited(mesh.shape_keys)
    bpy.data.objects.remove(face)
    if not mesh.users:
        bpy.data.meshes.remove(mesh)
    if action and not action.users:
        bpy.data.actions.remove(action)
    remove_unused(materials)
