"""Finds the face of any character: the meshes that have ARKit's shape keys.

A "face action" is one of ARKit's names for a single movement of the face, such as "jawOpen". It has
nothing to do with Blender's actions.
"""

import bpy
import numpy as np
from bpy.types import Key, Object, ShapeKey

from ...engine.face.actions import action_of
from ..typed import Singles, has_property, mesh_data, required

FACE_KEY = "nudes_face"  # on the object of a face that the add-on made


def face_of(armature: Object) -> Object | None:
    """Return the face that the add-on made for a figure, if it has one."""
    return next((child for child in armature.children if has_property(child, FACE_KEY)), None)


def shape_keys_of(mesh: Object) -> Key:
    """Return the shape keys of a mesh object that is known to have some."""
    return required(mesh_data(mesh).shape_keys)


def make_single_user(mesh: Object) -> None:
    """Give a face of ours its own mesh data, so that its linked duplicates stay as they are."""
    if has_property(mesh, FACE_KEY) and mesh_data(mesh).users > 1:
        mesh.data = mesh_data(mesh).copy()


def owner_of(chosen: Object) -> Object:
    """Return what holds a character's cues: its armature, or else the uppermost of its meshes."""
    if chosen.type == "ARMATURE":
        return chosen
    above = chosen.find_armature() or chosen.parent
    if above and (above.type == "ARMATURE" or key_names(above)):
        return owner_of(above)
    return chosen


def meshes_of(owner: Object) -> list[Object]:
    """Return the meshes of a character's face. A head, its teeth and its lashes may each be one."""
    family = {owner, *owner.children_recursive}
    with_shape_keys = (each for each in bpy.data.objects if _has_shape_keys(each))
    return [
        mesh
        for mesh in with_shape_keys
        if (mesh in family or mesh.find_armature() == owner) and key_names(mesh)
    ]


def _has_shape_keys(candidate: Object) -> bool:
    return candidate.type == "MESH" and mesh_data(candidate).shape_keys is not None


def key_names(mesh: Object) -> dict[str, str]:
    """Return, by name, the face action of each of an object's shape keys that stands for one."""
    if not _has_shape_keys(mesh):
        return {}
    after_basis = shape_keys_of(mesh).key_blocks.keys()[1:]
    face_actions = {name: action_of(name) for name in after_basis}
    return {name: action for name, action in face_actions.items() if action}


def points_of(key: ShapeKey) -> Singles:
    """Return the coordinates of a shape key's points, as one flat array."""
    coordinates = np.empty(3 * len(key.points), dtype=np.float32)
    key.points.foreach_get("co", coordinates)
    return coordinates
