"""A face's materials: the figure's own for skin and hair, and more for eyes and mouth."""

from typing import Any

import bpy
import numpy as np

from ....geometry.arrays import Floats
from ....skin.face.head import hair_of, ruggedness
from ....skin.face.patches import Look
from ... import compat, fingerprints, space
from ...nodes import node_of, socket_of
from ...rig.rig import Rig
from .materials import OURS_KEY, fingerprint_of, is_ours

_COLOUR_KEY = "nudes_face_colour"  # on a material: what it was made as, by which faces share it
_GIVEN_KEY = "nudes_given"  # on the mesh: by slot, the material that we last put there
_COLOURS = {
    Look.HAIR: (70, 48, 36),  # for the brows of a figure with no hair
    Look.WHITE: (255, 253, 248),
    Look.IRIS: (112, 76, 44),
    Look.DARK: (24, 16, 14),
    Look.MOUTH: (52, 12, 18),
    Look.TONGUE: (216, 104, 112),
}
_ROUNDING = 1e-3  # of a colour or an opacity, as a material's label gives it
_LIP_TINTS = (0.78, 0.34, 0.46), (0.7, 0.46, 0.54)  # of the skin, on a soft and on a rugged face


def paint(rig: Rig, mesh: Any) -> None:
    """A material that the user has put in a slot, or has edited, is left there."""
    materials, looks = rig.materials()
    skin = materials[looks[rig.rest.roles.parts["head"]]]
    worn = {Look.SKIN: skin}
    if hairs := hair_of(rig.rest):
        worn[Look.HAIR] = materials[looks[hairs[0]]]
    *tone, alpha = skin.diffuse_color if skin else (0.8, 0.8, 0.8, 1.0)
    soft, rugged = np.array(_LIP_TINTS)
    colours = {look: space.linear_colours(np.array(c, float)) for look, c in _COLOURS.items()}
    colours[Look.LIPS] = tone * (soft + ruggedness(rig.template()) * (rugged - soft))
    before, given = list(mesh.materials), mesh.get(_GIVEN_KEY, {})
    wanted = {
        look: worn[look] if look in worn else _material(look, colours[look], alpha) for look in Look
    }
    for look, material in wanted.items():
        if look >= len(before):
            mesh.materials.append(material)
        elif before[look] in (None, given.get(look.name)) and not _is_edited(before[look]):
            mesh.materials[look] = material
    worn_now = ((look, each) for look, each in wanted.items() if each == mesh.materials[look])
    mesh[_GIVEN_KEY] = {look.name: material for look, material in worn_now if material}
    remove_unworn([*before, *wanted.values()])


def remove_unworn(materials: list[Any]) -> None:
    bpy.data.batch_remove({m for m in materials if m and _COLOUR_KEY in m and not m.users})


def users_materials(rig: Rig, face: Any) -> list[Any]:
    """Those on a face that the user made or edited, and that no part of the body wears too."""
    worn = (slot.material for slot in face.material_slots)
    own = (each for each in worn if each and each not in rig.materials()[0])
    return [each for each in own if _COLOUR_KEY not in each or _is_edited(each)]


def _is_edited(material: Any) -> bool:
    """Whether it is one that only faces wear, and is no longer as it was made."""
    if not material or _COLOUR_KEY not in material:
        return False
    if not is_ours(material):
        return True
    name, *numbers = material[_COLOUR_KEY].split()
    *colour, alpha = (float(number.strip("[,]")) for number in numbers)
    made = fingerprints.noted(material)
    if not made:
        fresh = _new_material(Look[name], np.array(colour), alpha)
        made = fingerprints.noted(fresh)
        bpy.data.materials.remove(fresh)
    inputs = node_of(material.node_tree, "BSDF_PRINCIPLED").inputs
    in_shader = (
        *socket_of(inputs, "Base Color").default_value[:3],
        socket_of(inputs, "Alpha").default_value,
    )
    has_its_colour = np.allclose(
        [material.diffuse_color, in_shader], [*colour, alpha], atol=_ROUNDING
    )
    is_keyed = fingerprints.is_keyed(material) or fingerprints.is_keyed(material.node_tree)
    return is_keyed or not has_its_colour or made != fingerprint_of(material)


def _material(look: Look, colour: Floats, alpha: float) -> Any:
    """Faces share it, for as long as nobody edits it."""
    label = f"{look.name} {colour.round(4).tolist()} {alpha:.3f}"
    for each in bpy.data.materials:
        if each.get(_COLOUR_KEY) == label and not _is_edited(each):
            return each
    material = _new_material(look, colour, alpha)
    material[_COLOUR_KEY] = label
    return material


def _new_material(look: Look, colour: Floats, alpha: float) -> Any:
    material: Any = bpy.data.materials.new(f"face {look.name.lower()}")
    material[OURS_KEY] = True
    inputs = node_of(compat.node_tree(material), "BSDF_PRINCIPLED").inputs
    material.diffuse_color = (*colour, alpha)
    material.roughness = 0.45
    settings = {"Base Color": (*colour, 1), "Alpha": alpha, "Roughness": material.roughness}
    if look in (Look.MOUTH, Look.DARK, Look.IRIS):  # a sheen would turn them grey
        material.specular_intensity = settings["Specular IOR Level"] = 0
        material.metallic, material.roughness = 0.8, 1  # for the solid view, which always has one
    for name, value in settings.items():
        socket_of(inputs, name).default_value = value
    if alpha < 1:
        material.surface_render_method = "BLENDED"
    fingerprints.note(material, fingerprint_of(material))
    return material
