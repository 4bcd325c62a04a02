"""Makes and moves a rig's bones, in edit mode.

Each part has one bone, under a root bone that deforms nothing. A part that changes size also has a
size bone, a leaf whose scale its children therefore do not inherit. For a smooth skin, a joint may
have the bones of `helper_bones` as well.
"""

import numpy as np
from bpy.types import EditBone

from ...geometry.arrays import Flags, Floats, length
from .. import space
from ..context import editing
from ..typed import as_vector, has_property
from .bone_layout import (
    ROOT_NAME,
    bone_names,
    bone_vectors,
    figure_extent,
    flexion_axes,
    shortest_length,
)
from .bone_looks import bone_collection, style_bones
from .finger_bones import finger_ends, lay_finger_bones
from .rig import CORRECTIVE_KEY, MIDDLE_KEY, PART_KEY, SIZE_KEY, Rig, is_helper

HELPER_LENGTH = 0.25  # of the length of the part's own bone


def build_bones(rigs: list[tuple[Rig, Flags]]) -> None:
    """Make the bones of several rigs. Each comes with a flag for each part that changes size."""
    with editing([rig.object for rig, _ in rigs]):
        for rig, is_resized in rigs:
            _add_part_bones(rig)
            _add_leaves(rig, np.flatnonzero(is_resized).tolist())
            lay_finger_bones(rig)
    for rig, _ in rigs:
        style_bones(rig)


def add_size_bones(rig: Rig, parts: list[int]) -> None:
    """Give these parts the leaf bones that let them change size."""
    if parts:
        with editing([rig.object]):
            _add_leaves(rig, parts)


def bone_ends(rig: Rig) -> dict[str, tuple[int, Floats]]:
    """Return, by name, the part of each of our bones and where the figure puts its head and tail.

    The ends are (2, 3), in armature space. A bone keeps the direction that it has at present, so
    that its rotation keys keep their meaning.
    """
    ellipsoids = rig.rest.ellipsoids()
    joints = rig.rest.heads()
    shortest = shortest_length(rig)
    part_lengths = length(bone_vectors(rig.rest, shortest))
    leaf_lengths = np.maximum(np.abs(ellipsoids.semi_axes[:, 1]) / 2, shortest)
    heads_and_lengths = {
        PART_KEY: (joints, part_lengths),
        MIDDLE_KEY: (joints, part_lengths * HELPER_LENGTH),
        CORRECTIVE_KEY: (joints, part_lengths * HELPER_LENGTH),
        SIZE_KEY: (ellipsoids.centres, leaf_lengths),
    }
    ends = finger_ends(rig)
    for key, (heads, lengths) in heads_and_lengths.items():
        for part, bone in rig.bones(key).items():
            head = space.points(heads[part], rig.scale)
            direction = np.array(bone.matrix_local.col[1].xyz)
            tail = head + direction * lengths[part] * rig.scale
            ends[bone.name] = (part, np.array([head, tail]))
    return ends


def move_bones(rig: Rig, user_ends: dict[str, Floats]) -> None:
    """Move the bones to the figure's joints, except those whose ends are given by name."""
    figure_ends = {name: ends for name, (_, ends) in bone_ends(rig).items()}
    all_ends = figure_ends | user_ends
    z_axes = {name: rig.armature.bones[name].matrix_local.col[2].xyz for name in all_ends}
    laid_as_fingers = finger_ends(rig).keys() - user_ends
    with editing([rig.object]):
        lay_finger_bones(rig)
        for name, (head, tail) in all_ends.items():
            if name in laid_as_fingers:
                continue
            bone = rig.armature.edit_bones[name]
            if not bone.use_connect:  # A connected bone's head is its parent's tail.
                bone.head = head
            bone.tail = tail
            bone.align_roll(z_axes[name])
    style_bones(rig)


def _add_part_bones(rig: Rig) -> None:
    """Give each part a bone. One that has a bone keeps it, with all the user has attached to it."""
    rest = rig.rest
    edit_bones = rig.armature.edit_bones
    shortest = shortest_length(rig)
    present = {bone[PART_KEY]: bone for bone in edit_bones if has_property(bone, PART_KEY)}
    parents = [bone.parent for bone in present.values() if bone.parent]
    roots = [parent for parent in parents if not has_property(parent, PART_KEY)]
    _remove_stale_bones(rig, present)
    root = roots[0] if roots else _new_root(rig, shortest)
    root.use_deform = False

    names = bone_names(rest)
    heads = rest.heads()
    vectors = bone_vectors(rest, shortest)
    x_axes = flexion_axes(rest)
    bone_of_part = {-1: root}  # The tree gives -1 as the parent of its root part.
    for part in rest.tree.order:
        part_name = rest.figure.parts[part]
        bone = present.get(part_name) or edit_bones.new(names[part])
        _place(rig, bone, heads[part], vectors[part], x_axes[part])
        bone.parent = bone_of_part[rest.tree.parent[part]]
        bone[PART_KEY] = part_name
        bone.use_deform = True
        bone_of_part[part] = bone


def _remove_stale_bones(rig: Rig, part_bones: dict[str, EditBone]) -> None:
    """Remove all size and helper bones, and the bones of parts that the figure does not have."""
    edit_bones = rig.armature.edit_bones
    for bone in list(edit_bones):
        if has_property(bone, SIZE_KEY) or is_helper(bone):
            edit_bones.remove(bone)
    for part_name in part_bones.keys() - set(rig.rest.figure.parts):
        edit_bones.remove(part_bones[part_name])


def _new_root(rig: Rig, shortest: float) -> EditBone:
    """Create the root bone, which lies along the floor from the origin toward Blender's +Y."""
    vector = np.array([0, 0, -max(figure_extent(rig) / 6, shortest)])
    root = rig.armature.edit_bones.new(ROOT_NAME)
    _place(rig, root, head=0 * vector, vector=vector, x_axis=np.eye(3)[0])
    return root


def _add_leaves(rig: Rig, parts: list[int]) -> None:
    """Add a size bone at the centre of each of these parts. It takes over deforming the skin."""
    if not parts:
        return
    ellipsoids = rig.rest.ellipsoids()
    shortest = shortest_length(rig)
    part_bones = {bone.get(PART_KEY): bone for bone in rig.armature.edit_bones}
    collection = bone_collection(rig, "Sizes")
    for part in parts:
        bone = part_bones[rig.rest.figure.parts[part]]
        x_axis, y_axis, _ = ellipsoids.orientations[part].T
        vector = y_axis * max(abs(ellipsoids.semi_axes[part, 1]) / 2, shortest)
        leaf = rig.armature.edit_bones.new(f"size_{bone.name}")
        _place(rig, leaf, ellipsoids.centres[part], vector, x_axis)
        leaf.parent = bone
        leaf[SIZE_KEY] = bone[PART_KEY]
        bone.use_deform = False
        collection.assign(leaf)
    collection.is_visible = False


def _place(rig: Rig, bone: EditBone, head: Floats, vector: Floats, x_axis: Floats) -> None:
    """Set a bone's head, tail and roll from a point and two vectors in NUDES space."""
    bone.head = as_vector(space.points(head, rig.scale))
    bone.tail = as_vector(space.points(head + vector, rig.scale))
    z_axis = np.cross(-space.points(x_axis), space.points(vector)) / length(vector)
    bone.align_roll(as_vector(z_axis))
