"""Fills a scratch scene with plain copies of the figures at rest, for an exporter to write.

No object in it is moved, turned or scaled, and y is up in its bones and its meshes themselves.
"""

from dataclasses import dataclass, field, replace
from typing import TypeVar, cast

import bpy
import numpy as np
from bpy.types import ID, Object
from mathutils import Matrix

from ....geometry.arrays import Floats, apply, length
from ...context import editing
from ...scenes import texture_nodes
from ...skins.meshes.build import add_armature_modifier
from ...typed import armature_data, current_scene, mesh_data, required
from ..blend_files import pack_image
from .sampling import Piece
from .surfaces import plain_copy, shape_keys_of
from .takes import ROOT, STILL, Skeleton, Take

_Block = TypeVar("_Block", bound=ID)

_SHORTEST_BONE = 0.01  # metres. A shorter bone's axes would be lost in rounding.
# In metres. Blender 5's FBX importer connects a bone that is within 1e-4 of its parent's tail.
_UNCONNECTED_OFFSET = 1.2e-4


@dataclass
class StandIns:
    """The copies cannot have their originals' names in Blender, so they get those in the file."""

    armatures: list[Object] = field(default_factory=list)
    meshes: list[Object] = field(default_factory=list)  # one for each piece
    names: dict[str, str] = field(default_factory=dict)  # from each copy's to its original's

    def adopt(self, copy: ID, name: str) -> None:
        copy.name = f"nudes export {len(self.names)}"
        self.names[copy.name] = name


def _new_armature(skeleton: Skeleton) -> tuple[Object, Skeleton]:
    """Build a skeleton in the current scene, and return it too as Blender has rounded it."""
    armature = bpy.data.objects.new(skeleton.name, bpy.data.armatures.new(skeleton.name))
    current_scene().collection.objects.link(armature)
    data = armature_data(armature)
    with editing([armature]):
        bones = [data.edit_bones.new(name) for name in skeleton.bones]
        for number, (bone, parent) in enumerate(zip(bones, skeleton.parents, strict=True)):
            bone.tail = (0, max(skeleton.lengths[number], _SHORTEST_BONE), 0)
            bone.matrix = Matrix(skeleton.rest[number].tolist())
            bone.parent = bones[parent] if parent >= 0 else None
    rest = np.array([data.bones[name].matrix_local for name in skeleton.bones], dtype=float)
    return armature, replace(skeleton, rest=rest)


def unconnected(skeleton: Skeleton, all_poses: list[Floats]) -> Skeleton:
    """Nudge off its parent's axis each joint that ever slides, as the hips do over the root.

    Blender's FBX importer connects a bone that starts on its parent's tail, and a connected bone
    ignores its location keys.
    """
    poses, rest = np.concatenate(all_poses), skeleton.rest.copy()
    for bone, parent in enumerate(skeleton.parents):
        if parent < 0:
            continue
        joined = np.linalg.inv(skeleton.rest[parent]) @ skeleton.rest[bone, :, 3]
        slides = length(apply(poses[:, parent], joined) - poses[:, bone, :, 3]).max() > STILL
        x, _, z, _ = np.linalg.inv(rest[parent]) @ rest[bone, :, 3]
        if (slides or parent == ROOT) and np.hypot(x, z) < _UNCONNECTED_OFFSET:
            # A joint's place matters least along its axis of flexion.
            rest[bone, :3, 3] += rest[parent, :3, 0] * (_UNCONNECTED_OFFSET - x)
    return replace(skeleton, rest=rest)


def add_skeleton(stand_ins: StandIns, skeleton: Skeleton) -> Skeleton:
    armature, built = _new_armature(skeleton)
    # An engine finds a bone by its name, so the node above the bones must not share one.
    stand_ins.adopt(armature, "Armature" if skeleton.name in skeleton.bones else skeleton.name)
    stand_ins.armatures.append(armature)
    return built


def add_piece(stand_ins: StandIns, piece: Piece, shift: Floats, take: Take) -> None:
    """Copy an object into the world at rest, moved by `shift`, and bind it to its skeleton."""
    name = piece.source.name
    copy = plain_copy(piece.source, name)
    mesh = mesh_data(copy)
    stand_ins.adopt(copy, name)
    stand_ins.adopt(mesh, name)
    stand_ins.meshes.append(copy)
    mesh.transform(Matrix((shift @ piece.bind).tolist()), shape_keys=True)
    if np.linalg.det(piece.bind) < 0:
        mesh.flip_normals()
    if piece.skeleton is None:
        return
    copy.parent = armature = stand_ins.armatures[piece.skeleton]
    if not piece.is_still:
        _weigh(copy, piece, take.skeletons[piece.skeleton])
        add_armature_modifier(copy, armature)


def set_shape(copy: Object, values: dict[str, float]) -> None:
    """Set the values that a mesh's shape keys have while no clip plays."""
    keys = shape_keys_of(copy)
    for name, value in values.items() if keys else ():
        block = required(keys).key_blocks[name]
        block.slider_min, block.slider_max = min(value, 0), max(value, 1)
        block.value = value


def _weigh(copy: Object, piece: Piece, skeleton: Skeleton) -> None:
    """Keep only the groups that deform, and give each vertex that has none of those to one bone."""
    for group in list(copy.vertex_groups):
        if group.name not in piece.groups or group.name not in skeleton.bones:
            copy.vertex_groups.remove(group)
    vertices = mesh_data(copy).vertices
    loose = [vertex.index for vertex in vertices if not any(g.weight for g in vertex.groups)]
    if loose:
        copy.vertex_groups.new(name=piece.carrier or skeleton.bones[ROOT]).add(loose, 1, "REPLACE")
    for group in copy.vertex_groups:
        group.name = skeleton.size_leaves.get(group.name, group.name)


def pack_textures(stand_ins: StandIns) -> None:
    """Give the meshes copies of their textured materials, whose images are packed and named apart.

    The FBX exporter embeds one image for each file name.
    """
    copies: dict[ID, ID] = {}

    def copy_of(original: _Block) -> _Block:
        if original not in copies:
            copies[original] = original.copy()
            stand_ins.adopt(copies[original], original.name)
        return cast("_Block", copies[original])

    for mesh in map(mesh_data, stand_ins.meshes):
        for number, material in enumerate(mesh.materials):
            if not (material and texture_nodes(material)):
                continue
            mesh.materials[number] = copy = copy_of(material)
            for node, original in zip(texture_nodes(copy), texture_nodes(material), strict=True):
                image = required(original.image)
                node.image = copy_of(image)
                pack_image(required(node.image), image.name)
