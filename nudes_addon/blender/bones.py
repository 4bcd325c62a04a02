"""Makes and moves a rig's bones."""

from typing import Any

import numpy as np

from ..body.pairs import find_pairs
from ..body.rest import Rest
from ..geometry.arrays import Flags, Floats, apply, length, transposed, unit
from . import space
from .context import editing
from .rig import MIDDLE_KEY, PART_KEY, SIZE_KEY, Rig, shortened


def build_bones(rigs: list[tuple[Rig, Flags]]) -> None:
    """Each rig comes with which of its parts change size."""
    with editing([rig.object for rig, _ in rigs]):
        for rig, resized in rigs:
            _add_bones(rig, resized)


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


def move_bones(rig: Rig) -> None:
    """To the figure's joints. Each keeps its axes, so rotation keys keep their meaning."""
    rest, shape = rig.rest, rig.rest.ellipsoids()
    heads, lengths = rest.heads(), length(_bone_vectors(rest, _shortest(rig)))
    leaves = np.maximum(np.abs(shape.semi_axes[:, 1]) / 2, _shortest(rig))
    layout = {
        PART_KEY: (heads, lengths),
        MIDDLE_KEY: (heads, lengths / 4),
        SIZE_KEY: (shape.centres, leaves),
    }
    places = {
        bone.name: (bone.matrix_local.copy(), points[part], sizes[part])
        for key, (points, sizes) in layout.items()
        for part, bone in rig.bones(key).items()
    }
    with editing([rig.object]):
        for name, (matrix, head, size) in places.items():
            bone = rig.armature.edit_bones[name]
            bone.head = space.points(head, rig.scale)
            bone.tail = bone.head + matrix.col[1].xyz * float(size * rig.scale)
            bone.align_roll(matrix.col[2].xyz)


def _span(rig: Rig) -> float:
    return float(length(np.ptp(rig.rest.ellipsoids().bounds(), axis=0)))


def _shortest(rig: Rig) -> float:
    return max(_span(rig) * 0.004, 1e-4 / rig.scale)


def _add_bones(rig: Rig, resized: Flags) -> None:
    rest, edit_bones = rig.rest, rig.armature.edit_bones
    shape, names = rest.ellipsoids(), _bone_names(rest)
    span, shortest = _span(rig), _shortest(rig)

    def add(name: str, parent: Any, head: Floats, along: Floats, x_axis: Floats) -> Any:
        bone = edit_bones.new(name)
        bone.head = space.points(head, rig.scale)
        bone.tail = space.points(head + along, rig.scale)
        bone.align_roll(np.cross(-space.points(x_axis), space.points(along)) / length(along))
        bone.parent = parent
        return bone

    root = add("root", None, np.zeros(3), np.array([0, 0, -max(span / 6, shortest)]), np.eye(3)[0])
    root.use_deform = False
    made = {-1: root}
    heads, alongs = rest.heads(), _bone_vectors(rest, shortest)
    sizes = rig.armature.collections.new("Sizes") if resized.any() else None
    for part in rest.tree.order:
        x_axis, y_axis, _ = shape.orientations[part].T
        bone = add(names[part], made[rest.tree.parent[part]], heads[part], alongs[part], x_axis)
        bone[PART_KEY] = rest.figure.parts[part]
        made[part] = bone
        if sizes and resized[part]:
            along = y_axis * max(abs(shape.semi_axes[part, 1]) / 2, shortest)
            leaf = add(f"size_{names[part]}", bone, shape.centres[part], along, x_axis)
            leaf[SIZE_KEY] = rest.figure.parts[part]
            bone.use_deform = False
            sizes.assign(leaf)
    if sizes:
        sizes.is_visible = False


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
