"""An armature made from a figure, and how its bones stand for the figure's parts."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ..body.pairs import find_pairs
from ..body.rest import Rest
from ..geometry.arrays import Flags, Floats, apply, length, transposed, unit
from . import space, stored
from .context import editing

PART_KEY = "nudes_part"  # on the bone that turns the part
SIZE_KEY = "nudes_size"  # on the leaf bone that resizes it, if it ever changes size
MATERIAL_KEY = "nudes_material"


@dataclass(frozen=True, eq=False)
class Rig:
    """Valid until the next undo or file load, like the object that it holds."""

    object: Any
    rest: Rest
    scale: float
    lift: float  # how far above its script's floor the object was put, in units

    @classmethod
    def of(cls, chosen: Any) -> "Rig | None":
        """The rig that an object is, or is a skin of."""
        for candidate in (chosen, chosen and chosen.parent):
            if candidate and candidate.type == "ARMATURE" and stored.is_ours(candidate.data):
                data = stored.load(candidate.data)
                return cls(candidate, stored.rest_from(data["rest"]), data["scale"], data["lift"])
        return None

    @property
    def armature(self) -> Any:
        return self.object.data

    def bones(self, key: str = PART_KEY) -> dict[int, Any]:
        """By part. Found by what they store, so that the user may rename them."""
        numbers = {name: part for part, name in enumerate(self.rest.figure.parts)}
        return {numbers[b[key]]: b for b in self.armature.bones if b.get(key) in numbers}

    def deforming_bones(self) -> dict[int, Any]:
        return self.bones() | self.bones(SIZE_KEY)


def new_rig(rest: Rest, scale: float, lift: float, collection: bpy.types.Collection) -> Rig:
    """A rig with no bones yet: `build_bones` makes those of many in one visit to edit mode."""
    armature = bpy.data.armatures.new(rest.figure.title)
    stored.save(armature, {"rest": stored.rest_data(rest), "scale": scale, "lift": lift})
    rig = bpy.data.objects.new(rest.figure.title, armature)
    collection.objects.link(rig)
    return Rig(rig, rest, scale, lift)


def build_bones(rigs: list[tuple[Rig, Flags]]) -> None:
    """Each rig comes with which of its parts change size."""
    with editing([rig.object for rig, _ in rigs]):
        for rig, resized in rigs:
            _add_bones(rig, resized)


def _add_bones(rig: Rig, resized: Flags) -> None:
    rest, edit_bones = rig.rest, rig.armature.edit_bones
    shape, names = rest.ellipsoids(), _bone_names(rest)
    low, high = shape.bounds()
    span = float(length(high - low))
    shortest = max(span * 0.004, 1e-4 / rig.scale)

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
    names = [_shortened(name) for name in rest.figure.parts]
    if not rest.roles.missing:
        for role, part in rest.roles.parts.items():
            names[part] = role
    used = {"root", *names}
    for (left, right), stem in find_pairs(rest.figure, rest.roles).items():
        stem = _shortened(stem)
        # Blender would number a clash after the side, where mirroring may not find it.
        while f"{stem}.L" in used and names[left] != f"{stem}.L":
            stem += "_"
        names[left], names[right] = f"{stem}.L", f"{stem}.R"
        used.add(names[left])
    return names


def _shortened(name: str) -> str:
    """Leaves room for a prefix and a side within Blender's 63 bytes."""
    return name.encode()[:48].decode(errors="ignore")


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
