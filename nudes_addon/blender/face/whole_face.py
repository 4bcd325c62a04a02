"""All that shows a character's face: its meshes, the shapes that each uses, and its eye bones."""

from typing import NamedTuple

import numpy as np
from bpy.types import Object

from ...engine.face.shape_sets import LOOKS, Usage, Weights
from ...geometry.arrays import length
from ..rig.rig import Rig
from ..typed import mesh_data
from .eye_bones import Eye, eyes_of
from .face_meshes import Binds, binds_of, meshes_of, points_of, shape_keys_of

_MOSTLY = 0.5  # as a vertex's weight, and as a share of a shape key's greatest displacement


class FaceMesh(NamedTuple):
    """One mesh of a face."""

    object: Object
    usage: Usage
    binds: Binds  # of the shapes that it uses

    def key_values(self, weights: Weights) -> Weights:
        """Return, by name, the values of the shape keys that show these weights of its shapes."""
        values: Weights = {}
        for shape, keys in self.binds.items():
            for name, share in keys.items():
                values[name] = np.minimum(values.get(name, 0) + share * weights[shape], 1)
        return values


def has_face(owner: Object) -> bool:
    """Return whether a character has any shape keys or eye bones that cues can move."""
    return bool(meshes_of(owner) or eyes_of(owner))


def shows_face(rig: Rig) -> bool:
    """Return whether a rig's face cues are keyed. A character never wears a face of ours."""
    return has_face(rig.object) if rig.is_character else bool(rig.setting("face"))


def face_meshes(owner: Object) -> list[FaceMesh]:
    """Return the meshes of a character's face, without any that are linked from another file."""
    meshes = [mesh for mesh in meshes_of(owner) if not shape_keys_of(mesh).library]
    binds = {mesh: binds_of(mesh) for mesh in meshes}
    whole_face = {shape for shapes in binds.values() for shape in shapes}
    eyes = eyes_of(owner)
    found = []
    for mesh, own in binds.items():
        shapes = set(own)
        looking_keys = {name for shape in shapes & LOOKS for name in own[shape]}
        # Such keys may move only the lids, which then follow the eyes that the bones turn.
        if eyes and any(_moves_eyeballs(mesh, name, eyes) for name in looking_keys):
            shapes -= LOOKS
        usage = Usage.of(shapes, whole_face)
        used = {shape: keys for shape, keys in own.items() if shape in usage.shapes}
        found.append(FaceMesh(mesh, usage, used))
    return found


def _moves_eyeballs(mesh: Object, key_name: str, eyes: list[Eye]) -> bool:
    """Return whether a shape key moves any of what the eye bones carry."""
    bones = {bone.name for eye in eyes for bone in (eye.bone, *eye.bone.children_recursive)}
    if mesh.parent_type == "BONE" and mesh.parent_bone in bones:
        return True
    groups = {group.index for group in mesh.vertex_groups if group.name in bones}
    if not groups:
        return False
    keys = shape_keys_of(mesh)
    shifts = points_of(keys.key_blocks[key_name]) - points_of(keys.reference_key)
    displacements = length(shifts.reshape(-1, 3).astype(float))
    vertices = mesh_data(mesh).vertices
    return any(
        member.group in groups and member.weight > _MOSTLY
        for index in np.flatnonzero(displacements > _MOSTLY * displacements.max()).tolist()
        for member in vertices[index].groups
    )
