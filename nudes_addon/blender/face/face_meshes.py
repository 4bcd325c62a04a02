"""Finds the face of any character: the meshes that have ARKit's shape keys."""

from typing import Any

import bpy
import numpy as np

from ...engine.face.actions import action_of

FACE_KEY = "nudes_face"  # on the object of one of our own


def face_of(armature: Any) -> Any:
    return next((child for child in armature.children if FACE_KEY in child), None)


def make_own(mesh: Any) -> None:
    """Before one of our faces is changed, so that its linked duplicates stay as they are."""
    if FACE_KEY in mesh and mesh.data.users > 1:
        mesh.data = mesh.data.copy()


def owner_of(chosen: Any) -> Any:
    """What holds a character's cues: its armature, or else the uppermost of its meshes."""
    if chosen.type == "ARMATURE":
        return chosen
    above = chosen.find_armature() or chosen.parent
    is_same = above and (above.type == "ARMATURE" or key_names(above))
    return owner_of(above) if is_same else chosen


def meshes_of(owner: Any) -> list[Any]:
    """A head, its teeth and its lashes may each be an object."""
    own = {owner, *owner.children_recursive}
    objects: Any = bpy.data.objects
    keyed = (each for each in objects if each.type == "MESH" and each.data.shape_keys)
    return [
        each for each in keyed if (each in own or each.find_armature() == owner) and key_names(each)
    ]


def key_names(mesh: Any) -> dict[str, str]:
    """By the name of each of an object's shape keys that is a minimal action, that action."""
    keys = mesh.data.shape_keys if mesh.type == "MESH" else None
    names = keys.key_blocks.keys()[1:] if keys else []
    return {name: action for name in names if (action := action_of(name))}


def points_of(key: Any) -> Any:
    """A shape key's, in one row."""
    points = np.empty(3 * len(key.points), dtype="f")
    key.points.foreach_get("co", points)
    return points
