"""Makes and moves a rig's bones."""

from typing import Any

import numpy as np

from ...body.pairs import find_pairs
from ...body.rest import Rest
from ...geometry.arrays import Flags, Floats, apply, length, transposed, unit
from .. import space
from ..context import editing
from .finger_bones import finger_ends, lay_finger_bones
from .rig import MIDDLE_KEY, PART_KEY, SIZE_KEY, Rig, shortened


def build_bones(rigs: list[tuple[Rig, Flags]]) -> None:
    """Each rig comes with which of its parts change size."""
    with editing([rig.object for rig, _ in rigs]):
        for rig, resized in rigs:
            _add_bones(rig, resized)
            lay_finger_bones(rig)


def add_middles(rig: Rig, parts: list[int]) -> None:
    """For a smooth skin: at each part's joint, a hidden bone that follows it half way."""
    present = rig.bones(MIDDLE_KEY)
    followed = {p: bone.name for p, bone in rig.bones().items() if p in parts and p not in present}
    if not followed:
        return
    collections, made = rig.armature.collections, {}
    with editing([rig.object]):
        hidden = collections.get("Joint Middles") or collections.new("Joint Middles")
        for part, name in followed.items():
            bone, middle = rig.armature.edit_bones[name], rig.armature.edit_bones.new(f"mid_{name}")
            middle.head, middle.tail, middle.roll = (
                bone.head,
                bone.head.lerp(bone.tail, 0.25),
                bone.roll,
            )
            middle.parent, middle[MIDDLE_KEY] = bone.parent, rig.rest.figure.parts[part]
            hidden.assign(middle)
            made[middle.name] = name
        hidden.is_visible = False
    for middle_name, name in made.items():
        half = rig.object.pose.bones[middle_name].constraints.new("COPY_TRANSFORMS")
        half.target, half.subtarget, half.influence = rig.object, name, 0.5


def bone_ends(rig: Rig) -> dict[str, tuple[int, Floats]]:
    """By the name of each of our bones, its part, and the head and tail that the figure gives it.

    A part's bone is taken along its present axis, so that rotation keys keep their meaning.
    """
    rest, shape = rig.rest, rig.rest.ellipsoids()
    heads, lengths = rest.heads(), length(_bone_vectors(rest, _shortest(rig)))
    leaves = np.maximum(np.abs(shape.semi_axes[:, 1]) / 2, _shortest(rig))
    layout = {
        PART_KEY: (heads, lengths),
        MIDDLE_KEY: (heads, lengths / 4),
        SIZE_KEY: (shape.centres, leaves),
    }
    ends = finger_ends(rig)
    for key, (points, sizes) in layout.items():
        for part, bone in rig.bones(key).items():
            head, along = space.points(points[part], rig.scale), bone.matrix_local.col[1].xyz
            ends[bone.name] = (
                part,
                np.array([head, head + np.array(along) * sizes[part] * rig.scale]),
            )
    return ends


def move_bones(rig: Rig, users_ends: dict[str, Floats]) -> None:
    """To the figure's joints, but for those whose heads and tails are given, by name."""
    ends = {name: own for name, (_, own) in bone_ends(rig).items()} | users_ends
    z_axes = {name: rig.armature.bones[name].matrix_local.col[2].xyz for name in ends}
    fingers = finger_ends(rig).keys() - users_ends
    with editing([rig.object]):
        lay_finger_bones(rig)
        for name in (each for each in ends if each not in fingers):
            bone = rig.armature.edit_bones[name]
            if not bone.use_connect:  # or its head is its parent's tail
                bone.head = ends[name][0]
            bone.tail = ends[name][1]
            bone.align_roll(z_axes[name])


def _span(rig: Rig) -> float:
    return float(length(np.ptp(rig.rest.ellipsoids().bounds(), axis=0)))


def _shortest(rig: Rig) -> float:
    return max(_span(rig) * 0.004, 1e-4 / rig.scale)


def add_size_bones(rig: Rig, parts: list[int]) -> None:
    if parts:
        with editing([rig.object]):
            _add_leaves(rig, parts)


def _lay(rig: Rig, bone: Any, parent: Any, head: Floats, along: Floats, x_axis: Floats) -> Any:
    bone.head = space.points(head, rig.scale)
    bone.tail = space.points(head + along, rig.scale)
    bone.align_roll(np.cross(-space.points(x_axis), space.points(along)) / length(along))
    bone.parent = parent
    return bone


def _add_bones(rig: Rig, resized: Flags) -> None:
    """A part that has a bone already keeps it, with all that the user has hung on it."""
    rest, edit_bones = rig.rest, rig.armature.edit_bones
    shape, names, shortest = rest.ellipsoids(), _bone_names(rest), _shortest(rig)
    present = {bone[PART_KEY]: bone for bone in edit_bones if PART_KEY in bone}
    tops = [bone.parent for bone in present.values() if bone.parent and PART_KEY not in bone.parent]
    for bone in [each for each in edit_bones if SIZE_KEY in each or MIDDLE_KEY in each]:
        edit_bones.remove(bone)
    for name in present.keys() - set(rest.figure.parts):
        edit_bones.remove(present[name])
    back = np.array([0, 0, -max(_span(rig) / 6, shortest)])
    root = (
        tops[0] if tops else _lay(rig, edit_bones.new("root"), None, 0 * back, back, np.eye(3)[0])
    )
    root.use_deform, made = False, {-1: root}
    heads, alongs = rest.heads(), _bone_vectors(rest, shortest)
    for part in rest.tree.order:
        bone = present.get(rest.figure.parts[part]) or edit_bones.new(names[part])
        parent, x_axis = made[rest.tree.parent[part]], shape.orientations[part, :, 0]
        made[part] = _lay(rig, bone, parent, heads[part], alongs[part], x_axis)
        bone[PART_KEY], bone.use_deform = rest.figure.parts[part], True
    _add_leaves(rig, np.flatnonzero(resized).tolist())


def _add_leaves(rig: Rig, parts: list[int]) -> None:
    if not parts:
        return
    shape, shortest, collections = rig.rest.ellipsoids(), _shortest(rig), rig.armature.collections
    bones = {bone.get(PART_KEY): bone for bone in rig.armature.edit_bones}
    hidden = collections.get("Sizes") or collections.new("Sizes")
    for part in parts:
        bone, (x_axis, y_axis, _) = bones[rig.rest.figure.parts[part]], shape.orientations[part].T
        along = y_axis * max(abs(shape.semi_axes[part, 1]) / 2, shortest)
        leaf = rig.armature.edit_bones.new(f"size_{bone.name}")
        _lay(rig, leaf, bone, shape.centres[part], along, x_axis)
        leaf[SIZE_KEY], bone.use_deform = bone[PART_KEY], False
        hidden.assign(leaf)
    hidden.is_visible = False


def _bone_names(rest: Rest) -> list[str]:
    names = [shortened(name) for name in rest.figure.parts]
    if not rest.roles.missing:
        for role, part in rest.roles.parts.items():
            names[part] = role
    used = {"root", *names}
    for (left, right), stem in find_pairs(rest.figure, rest.roles).items():
        stem = shortened(stem)
        # Blender would number a clash after the side, where mirroring may not find it.
        while f"{stem}.L" in used and names[left] != f"{stem}.L":
            stem += "_"
        names[left], names[right] = f"{stem}.L", f"{stem}.R"
        used.add(names[left])
    return names


def _bone_vectors(rest: Rest, shortest: float) -> Floats:
    """Head to tail: through the part, but square to its x axis, which it flexes about."""
    shape, heads = rest.ellipsoids(), rest.heads()
    sizes, unturn = np.abs(shape.semi_axes), transposed(shape.orientations)
    inward = apply(unturn, shape.centres - heads) * (0, 1, 1)
    lengthwise = np.where((sizes[:, 2] > 1.5 * sizes[:, 1])[:, None], (0, 0, 1), (0, 1, 0))
    centred = length(inward) < 0.1 * sizes[:, 1:].max(axis=1)
    direction = unit(np.where(centred[:, None], lengthwise, inward))
    reach = length(inward) + length(direction * sizes)
    for part, children in enumerate(rest.tree.children()):
        # Where a chain goes on, the bone ends at the next joint.
        onward = apply(unturn[part], heads[children] - heads[part]) * (0, 1, 1)
        ahead = onward @ direction[part]
        if (in_line := ahead > np.maximum(0.97 * length(onward), 0.5 * reach[part])).any():
            best = np.where(in_line, ahead, -np.inf).argmax()
            direction[part], reach[part] = unit(onward[best]), length(onward[best])
    return apply(shape.orientations, direction * np.maximum(reach, shortest)[:, None])
