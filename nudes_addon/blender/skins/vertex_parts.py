"""A figure's mesh, with the part of the body that each of its vertices belongs to."""

from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Indices
from ...problems import NudesError
from ..face.face_meshes import face_of
from ..rig.rig import Rig
from .meshes.mesh_layers import carrying_bones
from .surfaces import replaced_parts


def skin_of(rig: Rig) -> tuple[Any, Indices]:
    """Its mesh object, and by vertex the part that carries it most."""
    skin = next(
        (each for each in rig.skin_objects() if each.type == "MESH" and each.vertex_groups), None
    )
    if skin is None:
        raise NudesError(f"{rig.object.name!r} has no mesh to test; give it the smooth skin")
    return _with_parts(rig, skin)


def skins_by_part(rig: Rig) -> list[tuple[Any, Indices]]:
    """By part, the mesh that shows it, as `skin_of` gives one."""
    skin, face, replaced = skin_of(rig), face_of(rig.object), replaced_parts(rig)
    head = _with_parts(rig, face) if face else skin
    return [head if part in replaced else skin for part in range(len(rig.rest.figure.parts))]


def _with_parts(rig: Rig, skin: Any) -> tuple[Any, Indices]:
    parts = {bone.name: n % len(rig.rest.figure.parts) for n, bone in carrying_bones(rig).items()}
    by_group = np.array([parts.get(group.name, -1) for group in skin.vertex_groups] + [-1])
    mesh = skin.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    heaviest = [
        max(v.groups, key=lambda g: g.weight).group if v.groups else -1 for v in mesh.vertices
    ]
    return skin, by_group[heaviest]
