"""Reads which material each part wears from its skin's slots, and changes that in place."""

from collections import Counter, defaultdict

import numpy as np
from bpy.types import Material, Object

from ....geometry.arrays import Indices
from ...rig.rig import Rig
from ...typed import mesh_data
from .mesh_layers import NO_PART, face_parts, read_int_attribute, write_int_attribute


def worn_materials(rig: Rig) -> list[Material | None]:
    """Return, by part, the material of most of its faces.

    It may not be the one that the rig stores, as the user may have put others in the slots. A part
    that has no faces goes with the parts for which the rig stores the same material.
    """
    stored_materials, part_slots = rig.materials()
    skin = rig.mesh_skin()
    slot_materials = _slot_materials(skin) if skin else []
    if not skin or not slot_materials or mesh_data(skin).is_editmode:
        return [stored_materials[slot] for slot in part_slots]

    parts = face_parts(mesh_data(skin))
    if parts is None:  # It is from an earlier release, so its slots are in their first order.
        has_every_slot = len(slot_materials) >= len(stored_materials)
        materials = slot_materials if has_every_slot else stored_materials
        return [materials[slot] for slot in part_slots]

    part_votes: dict[int, Counter[Material | None]] = defaultdict(Counter)
    shared_votes = [Counter({material: 0}) for material in stored_materials]
    for part, slot, face_count in _face_counts(skin, parts, len(part_slots)):
        part_votes[part][slot_materials[slot]] += face_count
        shared_votes[part_slots[part]][slot_materials[slot]] += face_count
    worn = []
    for part, slot in enumerate(part_slots):
        votes = part_votes.get(part) or shared_votes[slot]
        material, _ = votes.most_common(1)[0]
        worn.append(material)
    return worn


def slot_for(skin: Object, material: Material | None) -> int:
    """Return the index of a slot that has the material, adding one if there is none."""
    if material not in _slot_materials(skin):
        mesh_data(skin).materials.append(material)
    return _slot_materials(skin).index(material)


def swap_materials(
    skin: Object, before: list[Material | None], after: list[Material | None]
) -> None:
    """Change each part's material from `before` to `after`, which are both by part.

    Faces to which the user has given some other material keep it.
    """
    mesh = mesh_data(skin)
    parts = face_parts(mesh)
    face_slots = _face_slots(skin)
    old_slot_materials = _slot_materials(skin)
    # The slot of a material that no part wears any longer is used again for its successor.
    for slot, material in zip(skin.material_slots, old_slot_materials, strict=True):
        if material in before and material not in after:
            slot.material = after[before.index(material)]
    for part, (old, new) in enumerate(zip(before, after, strict=True)):
        if old == new:
            continue
        old_slots = [index for index, material in enumerate(old_slot_materials) if material == old]
        had_old = np.isin(face_slots, old_slots)
        face_slots[(parts == part) & had_old] = slot_for(skin, new)
    write_int_attribute(mesh, "material_index", "FACE", face_slots)


def _slot_materials(skin: Object) -> list[Material | None]:
    return [slot.material for slot in skin.material_slots]


def _face_slots(skin: Object) -> Indices:
    """Return each face's material index, clamped to the slots that there are."""
    mesh = mesh_data(skin)
    slots = read_int_attribute(mesh, "material_index")
    if slots is None:
        slots = np.zeros(len(mesh.polygons), dtype=int)
    last_slot = max(len(skin.material_slots) - 1, 0)
    return slots.clip(0, last_slot)


def _face_counts(skin: Object, parts: Indices, part_count: int) -> list[tuple[int, int, int]]:
    """Return (part, slot, number of faces) for each pair that occurs. `parts` is by face."""
    slot_count = len(skin.material_slots)
    has_part = (parts != NO_PART) & (parts < part_count)
    pair_ids = parts * slot_count + _face_slots(skin)
    unique_ids, face_counts = np.unique(pair_ids[has_part], return_counts=True)
    rows = []
    for pair_id, face_count in zip(unique_ids.tolist(), face_counts.tolist(), strict=True):
        part, slot = divmod(pair_id, slot_count)
        rows.append((part, slot, face_count))
    return rows
