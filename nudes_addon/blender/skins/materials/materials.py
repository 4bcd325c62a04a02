"""Materials for a motion's parts: colour, opacity and textures, keyed where they change."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import bpy
import numpy as np

from ....geometry.arrays import Floats
from ....motion.motion import Motion, Texture, is_constant
from ....problems import Notice
from ... import compat, fingerprints, space
from ...animation.key_updates import digest_of
from ...animation.keyed_values import KeyedValue, is_as_written, write
from ...fingerprints import Fingerprint
from ...nodes import node_of, socket_of
from .textures import base_colour, plain_colour, texture_nodes, unwrap, wrap

OURS_KEY = "nudes_made"
_HALF_A_STEP = 0.5  # of 255
_ROUGHNESS = 0.6
_TEXTURES, _SETTINGS = "textures", "settings"  # the aspects of a material besides its colour
_MATERIAL_SETTINGS = ("roughness", "metallic", "specular_intensity", "use_backface_culling")
# Its default differs between versions of Blender. It shows only once its weight has been changed.
_UNSTEADY_INPUT = "Subsurface Scale"


def part_materials(motion: Motion, notices: list[Notice]) -> list[bpy.types.Material]:
    """By part. Parts that always look alike share one."""
    made: dict[object, bpy.types.Material] = {}
    materials = []
    for part, name in enumerate(motion.parts):
        look = look_of(motion, part)
        if look not in made:
            made[look] = blank_material(f"{motion.figure.title} {name}")
            paint(made[look], motion, part, notices, has_new_textures=True)
        materials.append(made[look])
    return materials


def look_of(motion: Motion, part: int) -> object:
    """A value that is equal for parts that always look alike."""
    _, colours, opacities = _samples(motion, part)
    return colours.tobytes(), opacities.tobytes(), tuple(_textures(motion, part))


def colour_tolerance(colours: Floats) -> Floats:
    """Half a step of the darkest channel, as Blender's linear value."""
    darkest = colours.min(axis=-1)
    return space.linear_colours(darkest + _HALF_A_STEP) - space.linear_colours(darkest)


def blank_material(name: str) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    material[OURS_KEY] = True
    shader = node_of(compat.node_tree(material), "BSDF_PRINCIPLED")
    material.roughness = socket_of(shader.inputs, "Roughness").default_value = _ROUGHNESS
    return material


def is_ours(material: Any) -> bool:
    """Whether we made it, and it still has the shader that we give a colour."""
    nodes = material.node_tree.nodes if material.node_tree else ()
    has_shader = any(node.type == "BSDF_PRINCIPLED" for node in nodes)
    return OURS_KEY in material and has_shader and not material.library


def paint(
    material: Any, motion: Motion, part: int, notices: list[Notice], has_new_textures: bool
) -> None:
    """Gives a material the part's look, and leaves all its other settings, nodes and keys."""
    if has_new_textures:
        images = unwrap(material.node_tree)
        wrap(material, _textures(motion, part), motion, notices)
        for image in (each for each in images if not each.users):
            bpy.data.images.remove(image)
    viewport, *in_shader = _values(material, motion, part).values()
    write(viewport, material.name)
    for value in in_shader:
        write(value, f"{material.name} shader")
    if viewport.values[:, 3].min() < 1:
        material.surface_render_method = "BLENDED"
    if has_new_textures:
        textures = {_TEXTURES: _texture_digest(material.node_tree)}
        fingerprints.note(material, fingerprints.noted(material) | textures)


def in_the_way(material: Any, before: Motion, part: int, has_new_textures: bool) -> list[str]:
    """The user's work that `paint` would replace, on a material that had the look `before`."""
    values = _values(material, before, part)
    edited = [what for what, value in values.items() if not is_as_written(value)]
    if has_new_textures and _TEXTURES in _edited_aspects(material):
        edited.append(_TEXTURES)
    return [f"the {what} of the material {material.name!r}" for what in edited]


def is_users_work(material: Any) -> bool:
    """Whether it is the user's own, or one of ours whose nodes, settings or keys they edited."""
    return not is_ours(material) or bool(_edited_aspects(material))


def _edited_aspects(material: Any) -> list[str]:
    """An aspect of which nothing is noted was made as in a blank material."""
    now, made = fingerprint_of(material), _blank_fingerprint() | fingerprints.noted(material)
    return fingerprints.changed({aspect: made[aspect] for aspect in now}, now)


@cache
def _blank_fingerprint() -> Fingerprint:
    blank = blank_material("blank")
    fingerprint = fingerprint_of(blank)
    bpy.data.materials.remove(blank)
    return fingerprint


@cache
def _shader_defaults() -> dict[str, list[Any]]:
    """By identifier, the value that each input of a new shader has."""
    plain = bpy.data.materials.new("plain")
    inputs = node_of(compat.node_tree(plain), "BSDF_PRINCIPLED").inputs
    defaults = {each.identifier: np.ravel(each.default_value).tolist() for each in inputs}
    bpy.data.materials.remove(plain)
    return defaults


def fingerprint_of(material: Any) -> Fingerprint:
    """Of all but its colour and its opacity, which have their own."""
    tree, feeding = material.node_tree, texture_nodes(material.node_tree)
    others = _node_facts(tree, [node for node in tree.nodes if node not in feeding])
    keyed = (c for c in compat.fcurves_of(material) if c.data_path != "diffuse_color")
    settings = [getattr(material, name) for name in _MATERIAL_SETTINGS]
    return {
        _TEXTURES: _texture_digest(tree),
        _SETTINGS: fingerprints.digest(settings, digest_of(keyed), *others),
    }


def _texture_digest(tree: Any) -> int:
    return fingerprints.digest(*_node_facts(tree, texture_nodes(tree)))


def _node_facts(tree: Any, nodes: list[Any]) -> Iterable[Any]:
    """What the nodes are, feed and are set to.

    A shader's inputs differ between versions of Blender, so those at their defaults are left out.
    """
    coloured, curves = (
        [base_colour(tree), plain_colour(tree), _alpha(tree)],
        compat.fcurves_of(tree),
    )
    for node in nodes:
        yield node.bl_idname, [len(each.links) for each in node.outputs if each.is_linked]
        if image := getattr(node, "image", None):
            yield image.is_dirty
            yield image.packed_file.data if image.packed_file else image.filepath
        for socket in node.inputs:
            if socket in coloured or not hasattr(socket, "default_value"):
                continue
            path, value = socket.path_from_id("default_value"), np.ravel(socket.default_value)
            if own := [curve for curve in curves if curve.data_path == path]:
                yield socket.identifier, digest_of(own)
            elif socket.identifier == _UNSTEADY_INPUT:
                continue
            elif value.tolist() != _shader_defaults().get(socket.identifier, [0] * len(value)):
                yield socket.identifier, value.tolist()


def _alpha(tree: Any) -> Any:
    return socket_of(node_of(tree, "BSDF_PRINCIPLED").inputs, "Alpha")


def _textures(motion: Motion, part: int) -> list[Texture]:
    return [texture._replace(part=0) for texture in motion.textures if texture.part == part]


def _samples(motion: Motion, part: int) -> tuple[Floats, Floats, Floats]:
    """The frames, colours and opacities of a part, or only the first if none ever changes."""
    count = 1 if is_constant(motion.colours) and is_constant(motion.opacities) else None
    return motion.frames[:count], motion.colours[:count, part], motion.opacities[:count, part]


def _values(material: Any, motion: Motion, part: int) -> dict[str, KeyedValue]:
    """The solid viewport reads the first, and every other renderer the shader's."""
    frames, colours, opacities = _samples(motion, part)
    linear, tolerance = space.linear_colours(colours), colour_tolerance(colours)
    tree = material.node_tree

    def value(holder: Any, name: str, *columns: Floats) -> KeyedValue:
        return KeyedValue(holder, name, frames, np.column_stack(columns), tolerance)

    return {
        "viewport colour": value(material, "diffuse_color", linear, opacities),
        "base colour": value(plain_colour(tree), "default_value", linear, np.ones(len(frames))),
        "alpha": value(_alpha(tree), "default_value", opacities),
    }
