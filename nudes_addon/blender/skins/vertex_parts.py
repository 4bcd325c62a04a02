"""Finds a figure's mesh, and the part of the body that each of its vertices belongs to."""

from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import MeshVertex, Object

from ...body.girdle import inner_parts
from ...geometry.arrays import Indices
from ...problems import NudesError
from ..face.face_meshes import face_of
from ..rig.rig import Rig
from ..typed import mesh_data
from .meshes.mesh_layers import NO_PART, carrying_bones
from .surfaces import parts_replaced_by_face

_NO_GROUP = -1


class LabelledMesh(NamedTuple):
    """A mesh object, and by vertex of its evaluated mesh the part with the greatest weight."""

    skin: Object
    vertex_parts: Indices


def skin_of(rig: Rig) -> LabelledMesh:
    """Return the mesh of the rig's body, or raise if it has none with vertex groups."""
    for skin in rig.skin_objects():
        if skin.type == "MESH" and skin.vertex_groups:
            return _labelled(rig, skin)
    raise NudesError(f"{rig.object.name!r} has no mesh to test; give it the smooth skin")


def skins_by_part(rig: Rig) -> list[LabelledMesh]:
    """Return, by part, the mesh that shows it: the body's or the face's."""
    body = skin_of(rig)
    face = face_of(rig.object)
    head = _labelled(rig, face) if face else body
    head_parts = parts_replaced_by_face(rig)
    return [head if part in head_parts else body for part in range(len(rig.rest.figure.parts))]


def _labelled(rig: Rig, skin: Object) -> LabelledMesh:
    part_count = len(rig.rest.figure.parts)
    bone_parts = {bone.name: carrier % part_count for carrier, bone in carrying_bones(rig).items()}
    group_parts = [bone_parts.get(group.name, NO_PART) for group in skin.vertex_groups]
    # The flesh over a collar bone belongs to the shoulders.
    group_parts = [inner_parts(rig.rest).get(part, part) for part in group_parts]
    group_parts.append(NO_PART)  # `_NO_GROUP` indexes this last entry.
    mesh = mesh_data(skin.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    vertex_groups = [_heaviest_group(vertex) for vertex in mesh.vertices]
    return LabelledMesh(skin, np.array(group_parts)[vertex_groups])


def _heaviest_group(vertex: MeshVertex) -> int:
    if not vertex.groups:
        return _NO_GROUP
    return max(vertex.groups, key=lambda membership: membership.weight).group
