"""Imports a VRM character with Blender's glTF importer, and keeps the file's own tables.

The tables give nodes and meshes by number, and Blender renames things as it likes. So a copy of the
file is imported in which they have marks, which the importer turns into custom properties.
"""

import math
import tempfile
from pathlib import Path
from typing import Any

from bpy.types import Object
from mathutils import Matrix

from ...engine.face.actions import action_of
from ...engine.face.names import vrm_shape_of
from ...engine.face.timeline import EYE_TURN
from ...notation.recordings.gltf_file import read_gltf, refusing_damage
from ...notation.recordings.vrm_file import Vrm, morph_targets, read_vrm
from ...problems import NudesError
from ..context import view_layer
from ..face.eye_bones import declare_eyes
from ..face.face_meshes import Binds, declare_binds
from ..rig.skeletons import correct_bones
from ..typed import armature_data, current_scene, has_property, mesh_data, pose_bones
from .foreign_import import import_foreign

_NUMBER_KEY = "nudes_vrm_number"
_LONGEST_NAME = 63  # bytes, which is Blender's limit for a shape key


def import_vrm(path: Path) -> None:
    """Import a VRM 0.x or 1.0 file into the current scene, facing -Y as a figure does."""
    gltf = read_gltf(path)
    vrm = read_vrm(gltf, path)
    with refusing_damage(path):
        key_names = _prepare(gltf.json)
    old_objects = set(current_scene().objects)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "character.glb")
        copy.write_bytes(gltf.as_glb())
        try:
            import_foreign(copy)
        except NudesError as error:  # The message must name the user's file, not the copy.
            raise NudesError(error.message, str(path)) from None

    for new in set(current_scene().objects) - old_objects:
        if new.type == "ARMATURE":
            _keep_bones(new, vrm)
        elif new.type == "MESH" and has_property(mesh_data(new), _NUMBER_KEY):
            number = mesh_data(new).pop(_NUMBER_KEY)
            declare_binds(new, _binds_of(vrm, number, key_names[number]))
        if vrm.faces_backward and not new.parent:
            new.matrix_basis = Matrix.Rotation(math.pi, 4, "Z") @ new.matrix_basis
    view_layer().update()


def _prepare(gltf: dict[str, Any]) -> list[list[str]]:
    """Make the JSON fit for Blender's importer, and return the names of each mesh's shape keys."""
    required = [name for name in gltf.pop("extensionsRequired", ()) if not name.startswith("VRM")]
    if required:
        gltf["extensionsRequired"] = required
    for number, node in enumerate(gltf["nodes"]):
        if "mesh" not in node:
            node["extras"] = _extras(node) | {_NUMBER_KEY: number}
    key_names = []
    for number, mesh in enumerate(gltf.get("meshes", ())):
        key_names.append(_key_names(mesh))
        mesh["extras"] = _extras(mesh) | {_NUMBER_KEY: number, "targetNames": key_names[-1]}
    return key_names


def _extras(owner: dict[str, Any]) -> dict[str, Any]:
    extras = owner.get("extras")
    return extras if isinstance(extras, dict) else {}


def _key_names(mesh: dict[str, Any]) -> list[str]:
    """Return names that Blender will keep as they are. VRM 0.x has them on the primitives."""
    holders = (mesh, *mesh["primitives"])
    lists = (_extras(each).get("targetNames") for each in holders)
    given: list[str] = next(filter(None, lists), [])
    names = ["Basis"]
    for index in range(len(morph_targets(mesh))):
        # A long name is cut at its start, as the end tells the shape.
        name = str(given[index]) if index < len(given) else ""
        name = name.encode(errors="ignore")[-_LONGEST_NAME:].decode(errors="ignore")
        names.append(name if name and name not in names else f"target_{index}")
    return names[1:]


def _binds_of(vrm: Vrm, mesh: int, key_names: list[str]) -> Binds:
    binds: Binds = {}
    for bind in vrm.binds:
        shape = vrm_shape_of(bind.expression) or action_of(bind.expression)
        if shape and bind.mesh == mesh and bind.weight:
            binds.setdefault(shape, {})[key_names[bind.target]] = bind.weight
    return binds


def _keep_bones(armature: Object, vrm: Vrm) -> None:
    """Store the bone map and the eyes. A node that no skin uses has not become a bone."""
    name_of = {bone.pop(_NUMBER_KEY, None): bone.name for bone in armature_data(armature).bones}
    for owner in (armature, *pose_bones(armature)):
        owner.pop(_NUMBER_KEY, None)
    roles = {role: name_of[node] for role, node in vrm.roles().items() if node in name_of}
    if roles:
        correct_bones(armature, roles)
    eyes = [name_of[node] for node in vrm.eyes() if node in name_of]
    if len(eyes) == 2:
        turns = [EYE_TURN if turn is None else turn for turn in vrm.eye_turns]
        declare_eyes(armature, eyes if vrm.has_turning_eyes else [], turns)
