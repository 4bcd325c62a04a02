"""Makes the materials of a motion's parts, and tells whether the user has edited one.

A part's "look" is its colour, opacity and textures over time. They are keyed where they change.
"""

from collections.abc import Hashable, Iterator
from functools import cache
from typing import cast

import bpy
import numpy as np
from bpy.types import FCurve, Material, Node, NodeTree

from ....geometry.arrays import Floats
from ....motion.motion import Motion, Texture, is_constant
from ....problems import Notice
from ... import compat, fingerprints, space
from ...animation.key_updates import digest_of
from ...animation.keyed_values import KeyedValue, is_as_written, write
from ...fingerprints import Fingerprint
from ...nodes import node_of
from ...typed import has_property, required
from .textures import (
    ValueSocket,
    add_textures,
    plain_colour_input,
    remove_textures,
    shader_input,
    texture_nodes,
)

OURS_KEY = "nudes_made"  # It marks a material that the add-on made.
_COLOUR_TOLERANCE = 0.5  # In sRGB steps, of which there are 255. A smaller error cannot be seen.
_ROUGHNESS = 0.6

# These are the two aspects in a material's fingerprint.
_TEXTURES = "textures"
_SETTINGS = "settings"
_MATERIAL_SETTINGS = ("roughness", "metallic", "specular_intensity", "use_backface_culling")
# Its default differs between versions of Blender. It shows only once its weight has been changed.
_VERSION_DEPENDENT_INPUT = "Subsurface Scale"


def part_materials(motion: Motion, notices: list[Notice]) -> list[Material]:
    """Return a new material for each part. Parts that always look alike share one."""
    by_look: dict[Hashable, Material] = {}
    materials = []
    for part, name in enumerate(motion.parts):
        look = look_of(motion, part)
        if look not in by_look:
            by_look[look] = blank_material(f"{motion.figure.title} {name}")
            paint(by_look[look], motion, part, notices, has_new_textures=True)
        materials.append(by_look[look])
    return materials


def look_of(motion: Motion, part: int) -> Hashable:
    """Return a value that is equal for parts that always look alike."""
    _, colours, opacities = _colour_samples(motion, part)
    return colours.tobytes(), opacities.tobytes(), tuple(_textures_of(motion, part))


def colour_tolerance(colours: Floats) -> Floats:
    """Return the linear error that keys may have, for sRGB colours (..., 3) from 0 to 255.

    It is half an sRGB step in each colour's darkest channel, where the steps are the finest.
    """
    darkest = colours.min(axis=-1)
    return space.linear_colours(darkest + _COLOUR_TOLERANCE) - space.linear_colours(darkest)


def blank_material(name: str) -> Material:
    """Return a new material of ours, with no colour yet."""
    material = bpy.data.materials.new(name)
    material[OURS_KEY] = True
    tree = compat.node_tree(material)
    material.roughness = _ROUGHNESS
    shader_input(tree, "Roughness").default_value = _ROUGHNESS
    return material


def is_ours(material: Material | None) -> bool:
    """Return whether we made it, it is local, and it still has the shader that we colour."""
    if material is None:
        return False
    nodes = material.node_tree.nodes if material.node_tree else ()
    has_shader = any(node.type == "BSDF_PRINCIPLED" for node in nodes)
    return has_property(material, OURS_KEY) and has_shader and not material.library


def paint(
    material: Material, motion: Motion, part: int, notices: list[Notice], has_new_textures: bool
) -> None:
    """Give a material the part's look, and leave all its other settings, nodes and keys."""
    tree = required(material.node_tree)
    if has_new_textures:
        old_images = remove_textures(tree)
        add_textures(material, _textures_of(motion, part), motion, notices)
        for image in old_images:
            if not image.users:
                bpy.data.images.remove(image)

    viewport_colour, *shader_values = _colour_values(material, motion, part).values()
    write(viewport_colour, material.name)
    for value in shader_values:
        write(value, f"{material.name} shader")
    if viewport_colour.values[:, 3].min() < 1:
        material.surface_render_method = "BLENDED"

    if has_new_textures:
        fingerprint = fingerprints.noted(material) | {_TEXTURES: _texture_digest(tree)}
        fingerprints.note(material, fingerprint)


def edits_lost_to_paint(
    material: Material, before: Motion, part: int, has_new_textures: bool
) -> list[str]:
    """Name the user's work that `paint` would replace, on a material painted from `before`."""
    values = _colour_values(material, before, part)
    edited = [what for what, value in values.items() if not is_as_written(value)]
    if has_new_textures and _TEXTURES in _edited_aspects(material):
        edited.append(_TEXTURES)
    return [f"the {what} of the material {material.name!r}" for what in edited]


def is_users_work(material: Material) -> bool:
    """Return whether it is the user's own, or ours with edited nodes, settings or keys."""
    return not is_ours(material) or bool(_edited_aspects(material))


def fingerprint_of(material: Material) -> Fingerprint:
    """Return digests of all but the material's colour and opacity, which `write` tracks itself."""
    tree = required(material.node_tree)
    textures = texture_nodes(tree)
    other_nodes = [node for node in tree.nodes if node not in textures]
    settings = [getattr(material, name) for name in _MATERIAL_SETTINGS]
    fcurves = [curve for curve in compat.fcurves_of(material) if curve.data_path != "diffuse_color"]
    node_facts = _node_facts(tree, other_nodes)
    return {
        _TEXTURES: _texture_digest(tree),
        _SETTINGS: fingerprints.digest(settings, digest_of(fcurves), *node_facts),
    }


def _edited_aspects(material: Material) -> list[str]:
    """Return the aspects that have changed. One with no stored digest was made blank."""
    present = fingerprint_of(material)
    made = _blank_fingerprint() | fingerprints.noted(material)
    return fingerprints.changed({aspect: made[aspect] for aspect in present}, present)


@cache
def _blank_fingerprint() -> Fingerprint:
    blank = blank_material("blank")
    fingerprint = fingerprint_of(blank)
    bpy.data.materials.remove(blank)
    return fingerprint


@cache
def _shader_defaults() -> dict[str, list[float]]:
    """Return the value of each input of a new Principled BSDF, by its identifier."""
    material = bpy.data.materials.new("plain")
    shader = node_of(compat.node_tree(material), "BSDF_PRINCIPLED")
    inputs = cast("list[ValueSocket]", shader.inputs)
    defaults = {socket.identifier: np.ravel(socket.default_value).tolist() for socket in inputs}
    bpy.data.materials.remove(material)
    return defaults


def _texture_digest(tree: NodeTree) -> int:
    return fingerprints.digest(*_node_facts(tree, texture_nodes(tree)))


def _node_facts(tree: NodeTree, nodes: list[Node]) -> Iterator[object]:
    """Yield the nodes' types, links, images and inputs, for a digest.

    Saved files hold such digests, so a change to what is yielded makes old materials look edited.
    """
    colour_inputs = [
        shader_input(tree, "Base Color"),
        plain_colour_input(tree),
        shader_input(tree, "Alpha"),
    ]
    fcurves = list(compat.fcurves_of(tree))
    for node in nodes:
        link_counts = [len(required(output.links)) for output in node.outputs if output.is_linked]
        yield node.bl_idname, link_counts
        if image := getattr(node, "image", None):
            yield image.is_dirty
            yield image.packed_file.data if image.packed_file else image.filepath
        for socket in node.inputs:
            if socket not in colour_inputs and hasattr(socket, "default_value"):
                yield from _input_facts(cast("ValueSocket", socket), fcurves)


def _input_facts(socket: ValueSocket, tree_fcurves: list[FCurve]) -> Iterator[object]:
    """Yield an input's keys, or else its value.

    A shader's inputs differ between versions of Blender, so one at its default yields nothing.
    """
    path = socket.path_from_id("default_value")
    fcurves = [curve for curve in tree_fcurves if curve.data_path == path]
    if fcurves:
        yield socket.identifier, digest_of(fcurves)
    elif socket.identifier != _VERSION_DEPENDENT_INPUT:
        value = np.ravel(socket.default_value).tolist()
        if value != _shader_defaults().get(socket.identifier, [0] * len(value)):
            yield socket.identifier, value


def _textures_of(motion: Motion, part: int) -> list[Texture]:
    """Return the part's textures with its number cleared, so that parts can be compared."""
    return [texture._replace(part=0) for texture in motion.textures if texture.part == part]


def _colour_samples(motion: Motion, part: int) -> tuple[Floats, Floats, Floats]:
    """Return a part's frames, colours and opacities, or only the first if nothing ever changes."""
    count = 1 if is_constant(motion.colours) and is_constant(motion.opacities) else None
    return motion.frames[:count], motion.colours[:count, part], motion.opacities[:count, part]


def _colour_values(material: Material, motion: Motion, part: int) -> dict[str, KeyedValue]:
    """Return the properties that show the part's colour, by the name that a message gives them.

    The solid viewport reads the first. Every other renderer reads the rest, from the shader.
    """
    frames, colours, opacities = _colour_samples(motion, part)
    linear = space.linear_colours(colours)
    tolerance = colour_tolerance(colours)
    opaque = np.ones(len(frames))
    tree = required(material.node_tree)

    def keyed(holder: Material | ValueSocket, name: str, *columns: Floats) -> KeyedValue:
        return KeyedValue(holder, name, frames, np.column_stack(columns), tolerance)

    return {
        "viewport colour": keyed(material, "diffuse_color", linear, opacities),
        "base colour": keyed(plain_colour_input(tree), "default_value", linear, opaque),
        "alpha": keyed(shader_input(tree, "Alpha"), "default_value", opacities),
    }
