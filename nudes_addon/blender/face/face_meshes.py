"""Finds the face of any character: the meshes that have ARKit's, Oculus' or VRM's shape keys.

A "face action" is one of ARKit's names for a single movement of the face, such as "jawOpen". It has
nothing to do with Blender's actions. A "shape" is one of those, or its like in another set.
"""

from typing import TypeAlias

import bpy
import numpy as np
from bpy.types import Key, Object, ShapeKey

from ...engine.face.actions import ACTIONS
from ...engine.face.names import shapes_of
from .. import stored
from ..typed import Singles, has_property, mesh_data, required

FACE_KEY = "nudes_face"  # on the object of a face that the add-on made
_BINDS_KEY = "nudes_face_binds"  # on a mesh's data

# For each shape, the shape keys that show it, and each one's value when it shows in full.
Binds: TypeAlias = dict[str, dict[str, float]]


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
    if above and (above.type == "ARMATURE" or binds_of(above)):
        return owner_of(above)
    return chosen


def meshes_of(owner: Object) -> list[Object]:
    """Return the meshes of a character's face. A head, its teeth and its lashes may each be one."""
    family = {owner, *owner.children_recursive}
    with_shape_keys = (each for each in bpy.data.objects if _has_shape_keys(each))
    return [
        mesh
        for mesh in with_shape_keys
        if (mesh in family or mesh.find_armature() == owner) and binds_of(mesh)
    ]


def _has_shape_keys(candidate: Object) -> bool:
    return candidate.type == "MESH" and mesh_data(candidate).shape_keys is not None


def key_names(mesh: Object) -> dict[str, str]:
    """Return, by name, the face action of each of an object's shape keys that stands for one."""
    return {name: shape for name, shape in _shapes_by_name(mesh).items() if shape in ACTIONS}


def _shapes_by_name(mesh: Object) -> dict[str, str]:
    if not _has_shape_keys(mesh):
        return {}
    after_basis = shape_keys_of(mesh).key_blocks.keys()[1:]
    return shapes_of(tuple(after_basis))


def declare_binds(mesh: Object, binds: Binds) -> None:
    """Store what a character's file says of its shape keys, which then counts over their names."""
    if binds:
        stored.save(mesh_data(mesh), {"binds": binds}, _BINDS_KEY)


def binds_of(mesh: Object) -> Binds:
    """Return all the shapes that an object has, as they were declared or else by their names."""
    declared: Binds = {}
    if _has_shape_keys(mesh) and has_property(mesh_data(mesh), _BINDS_KEY):
        key_blocks = shape_keys_of(mesh).key_blocks
        for shape, keys in stored.load(mesh_data(mesh), _BINDS_KEY)["binds"].items():
            if present := {name: value for name, value in keys.items() if name in key_blocks}:
                declared[shape] = present
    taken = {name for keys in declared.values() for name in keys}
    named: Binds = {}
    for name, shape in _shapes_by_name(mesh).items():
        # A file may make its vowels out of ARKit's keys, and those still stand for themselves.
        if name not in taken or shape in ACTIONS:
            named.setdefault(shape, {})[name] = 1.0
    return named | declared


def points_of(key: ShapeKey) -> Singles:
    """Return the coordinates of a shape key's points, as one flat array."""
    coordinates = np.empty(3 * len(key.points), dtype=np.float32)
    key.points.foreach_get("co", coordinates)
    return coordinates
