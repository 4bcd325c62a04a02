"""Gives a face its materials: the figure's own for skin and hair, and others for eyes and mouth.

The others are called face materials here. Faces of the same colour share them, until the user
edits one. A `Look` is the number of a material slot on the face's mesh.
"""

from collections.abc import Iterable

import bpy
import numpy as np
from bpy.types import Material, Mesh, Object

from ....geometry.arrays import Floats
from ....skin.face.head import hair_of, ruggedness
from ....skin.face.patches import Look
from ... import compat, fingerprints, space
from ...rig.rig import Rig
from ...typed import has_property, required
from .materials import OURS_KEY, fingerprint_of, is_ours
from .textures import shader_input

# On a face material: its look, colour and alpha as it was made, as in "IRIS [0.1, 0.0, 0.0] 1.000".
_LABEL_KEY = "nudes_face_colour"
# On a face's mesh: by the name of each look, the material that we last put in its slot.
_ASSIGNED_KEY = "nudes_given"

_COLOURS = {  # In sRGB, from 0 to 255.
    Look.HAIR: (70, 48, 36),  # It is for the brows of a figure with no hair.
    Look.WHITE: (255, 253, 248),
    Look.IRIS: (112, 76, 44),
    Look.DARK: (24, 16, 14),
    Look.MOUTH: (52, 12, 18),
    Look.TONGUE: (216, 104, 112),
}
_DEFAULT_SKIN = (0.8, 0.8, 0.8, 1.0)  # Linear RGBA, as Blender shows a mesh with no material.
# The lips are the skin's linear colour times a tint, which goes from soft to rugged with the face.
_SOFT_LIP_TINT = np.array((0.78, 0.34, 0.46))
_RUGGED_LIP_TINT = np.array((0.7, 0.46, 0.54))
_LABEL_ROUNDING = 1e-3  # How far a colour or an alpha may be from the number in its label.
_ROUGHNESS = 0.45
_MATT_LOOKS = (Look.MOUTH, Look.DARK, Look.IRIS)  # A highlight would turn these grey.
_MATT_VIEWPORT_METALLIC = 0.8  # The solid view always draws a highlight, and this darkens it.


def assign_face_materials(rig: Rig, mesh: Mesh) -> None:
    """Fill the face's material slots. One that the user has filled, or edited, is left alone."""
    old_materials = list(mesh.materials)
    last_assigned = mesh.get(_ASSIGNED_KEY, {})
    wanted = _wanted_materials(rig)
    for look, material in wanted.items():
        if look >= len(old_materials):
            mesh.materials.append(material)
            continue
        old = old_materials[look]
        if old in (None, last_assigned.get(look.name)) and not _is_edited(old):
            mesh.materials[look] = material
    mesh[_ASSIGNED_KEY] = {
        look.name: material
        for look, material in wanted.items()
        if material and material == mesh.materials[look]
    }
    remove_unused([*old_materials, *wanted.values()])


def remove_unused(materials: Iterable[Material | None]) -> None:
    """Remove those of the materials that are face materials and have no users."""
    unused = {
        material
        for material in materials
        if material and _is_face_material(material) and not material.users
    }
    bpy.data.batch_remove(list(unused))


def users_materials(rig: Rig, face: Object) -> list[Material]:
    """Return the face's materials that the user made or edited, and that no part wears too."""
    body_materials, _ = rig.materials()
    found = []
    for slot in face.material_slots:
        material = slot.material
        if not material or material in body_materials:
            continue
        if not _is_face_material(material) or _is_edited(material):
            found.append(material)
    return found


def _wanted_materials(rig: Rig) -> dict[Look, Material | None]:
    """Return the material for each slot, making any face material that is missing."""
    materials, part_slots = rig.materials()
    skin = materials[part_slots[rig.rest.roles.parts["head"]]]
    from_body = {Look.SKIN: skin}
    if hair_parts := hair_of(rig.rest):
        from_body[Look.HAIR] = materials[part_slots[hair_parts[0]]]

    *skin_colour, alpha = skin.diffuse_color[:] if skin else _DEFAULT_SKIN
    colours = {look: space.linear_colours(np.array(srgb, float)) for look, srgb in _COLOURS.items()}
    lip_tint = _SOFT_LIP_TINT + ruggedness(rig.template()) * (_RUGGED_LIP_TINT - _SOFT_LIP_TINT)
    colours[Look.LIPS] = skin_colour * lip_tint
    return {
        look: from_body[look] if look in from_body else _shared_material(look, colours[look], alpha)
        for look in Look
    }


def _is_face_material(material: Material) -> bool:
    return has_property(material, _LABEL_KEY)


def _label(look: Look, colour: Floats, alpha: float) -> str:
    return f"{look.name} {colour.round(4).tolist()} {alpha:.3f}"


def _parse_label(label: str) -> tuple[str, list[float], float]:
    """Return the name of the look, the linear colour and the alpha."""
    look_name, *numbers = label.split()
    *colour, alpha = (float(number.strip("[,]")) for number in numbers)
    return look_name, colour, alpha


def _is_edited(material: Material | None) -> bool:
    """Return whether it is a face material that is no longer as it was made."""
    if not material or not _is_face_material(material):
        return False
    if not is_ours(material):
        return True
    look_name, colour, alpha = _parse_label(material[_LABEL_KEY])
    made = fingerprints.noted(material)
    if not made:  # An earlier release stored no fingerprint, so it is compared with a new one.
        fresh = _new_material(Look[look_name], np.array(colour), alpha)
        made = fingerprints.noted(fresh)
        bpy.data.materials.remove(fresh)
    if fingerprints.is_keyed(material) or fingerprints.is_keyed(required(material.node_tree)):
        return True
    return not _has_colour(material, [*colour, alpha]) or made != fingerprint_of(material)


def _has_colour(material: Material, rgba: list[float]) -> bool:
    """Return whether both the viewport and the shader show this linear colour and alpha."""
    tree = required(material.node_tree)
    shader_colour = shader_input(tree, "Base Color").default_value[:3]
    shader_alpha = shader_input(tree, "Alpha").default_value
    shown = [material.diffuse_color[:], (*shader_colour, shader_alpha)]
    return bool(np.allclose(shown, rgba, atol=_LABEL_ROUNDING))


def _shared_material(look: Look, colour: Floats, alpha: float) -> Material:
    """Return an unedited face material of this look and colour, making one if there is none."""
    label = _label(look, colour, alpha)
    for material in bpy.data.materials:
        if material.get(_LABEL_KEY) == label and not _is_edited(material):
            return material
    material = _new_material(look, colour, alpha)
    material[_LABEL_KEY] = label
    return material


def _new_material(look: Look, colour: Floats, alpha: float) -> Material:
    material = bpy.data.materials.new(f"face {look.name.lower()}")
    material[OURS_KEY] = True
    tree = compat.node_tree(material)
    material.diffuse_color[:] = (*colour, alpha)
    material.roughness = _ROUGHNESS
    shader_input(tree, "Base Color").default_value = (*colour, 1)
    shader_input(tree, "Alpha").default_value = alpha
    shader_input(tree, "Roughness").default_value = material.roughness
    if look in _MATT_LOOKS:
        shader_input(tree, "Specular IOR Level").default_value = 0
        material.specular_intensity = 0
        material.metallic = _MATT_VIEWPORT_METALLIC
        material.roughness = 1
    if alpha < 1:
        material.surface_render_method = "BLENDED"
    fingerprints.note(material, fingerprint_of(material))
    return material
