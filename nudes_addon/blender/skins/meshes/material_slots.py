"""Which material each part wears, going by its skin's slots, and changing that in place."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np

from ....geometry.arrays import Indices
from ...rig.rig import Rig
from .mesh_layers import NO_PART, face_parts, face_values, set_values


def worn_materials(rig: Rig) -> list[Any]:
    """By part, the material of most of its faces. The user may have put others in the slots.

    A part that has no faces goes with those that were given the same material.
    """
    (given, looks), skin = rig.materials(), rig.mesh_skin()
    slots = [slot.material for slot in skin.material_slots] if skin else []
    if not slots or skin.data.is_editmode:
        return [given[look] for look in looks]
    if (parts := face_parts(skin.data)) is None:  # then its slots are still in their first order
        return [(slots if len(slots) >= len(given) else given)[look] for look in looks]
    by_part: dict[int, Counter[Any]] = defaultdict(Counter)
    by_look = [Counter({material: 0}) for material in given]
    pairs = (parts * len(slots) + _face_slots(skin))[(parts != NO_PART) & (parts < len(looks))]
    for pair, count in zip(*np.unique(pairs, return_counts=True), strict=True):
        part, slot = divmod(int(pair), len(slots))
        by_part[part][slots[slot]] += count
        by_look[looks[part]][slots[slot]] += count
    counts = (by_part.get(part) or by_look[look] for part, look in enumerate(looks))
    return [each.most_common(1)[0][0] for each in counts]


def slot_for(skin: Any, material: Any) -> int:
    """The number of a slot that has the material, which is added if there is none."""
    if material not in [slot.material for slot in skin.material_slots]:
        skin.data.materials.append(material)
    return [slot.material for slot in skin.material_slots].index(material)


def swap_materials(skin: Any, before: list[Any], after: list[Any]) -> None:
    """Both are by part. Faces to which the user has given some other material keep it."""
    parts, slots = face_parts(skin.data), _face_slots(skin)
    held = [slot.material for slot in skin.material_slots]
    for slot, material in zip(skin.material_slots, held, strict=True):
        if material in before and material not in after:
            slot.material = after[before.index(material)]
    for part, (old, new) in enumerate(zip(before, after, strict=True)):
        if old != new:
            wore_it = np.isin(slots, [number for number, each in enumerate(held) if each == old])
            slots[(parts == part) & wore_it] = slot_for(skin, new)
    set_values(skin.data, "material_index", "FACE", slots)


def _face_slots(skin: Any) -> Indices:
    slots = face_values(skin.data, "material_index")
    slots = np.zeros(len(skin.data.polygons), dtype=int) if slots is None else slots
    return slots.clip(0, max(len(skin.material_slots) - 1, 0))
