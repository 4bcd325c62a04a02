"""Builds the shader nodes that wrap images round a part.

Each image has a chain of Texture Coordinate, Mapping and Image Texture nodes. An image that shows
for only some of the time is laid over the others by a Mix node with a keyed factor.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import bpy
import numpy as np
from bpy.types import Image, Material, Node, NodeSocket, NodeTree

from ....geometry.arrays import Floats
from ....motion.motion import Motion, Texture
from ....problems import Notice
from ...animation.fcurves import CONSTANT, Curve
from ...animation.keyed_values import add_curves, remove_keys
from ...nodes import node_of, socket_of
from ...packed_images import packed_image
from ...typed import as_vector, required

if TYPE_CHECKING:

    class ValueSocket(NodeSocket):
        """A socket that has a value, which the stubs declare only on each kind of socket."""

        default_value: Any

else:
    ValueSocket = NodeSocket

# These lay the nodes out in the shader editor, in its own units, with a row for each image.
_FIRST_COLUMN_X = -1100
_COLUMN_WIDTH = 220
_MIX_X = -300
_TOP_ROW_Y = 300
_ROW_HEIGHT = 400

_X_TIP_UV = 0.5  # A skin's UV map puts the tip of a part's x axis at (0.5, 0.5).


def shader_input(tree: NodeTree, identifier: str) -> ValueSocket:
    """Return an input of the tree's Principled BSDF."""
    return _input_of(node_of(tree, "BSDF_PRINCIPLED"), identifier)


def plain_colour_input(tree: NodeTree) -> ValueSocket:
    """Return the input for the colour that shows where no image does, under all the Mix nodes."""
    socket = shader_input(tree, "Base Color")
    while links := socket.links:
        source = required(links[0].from_node)
        if not links[0].is_valid or source.type != "MIX":
            break
        socket = _input_of(source, "A_Color")
    return socket


def texture_nodes(tree: NodeTree) -> list[Node]:
    """Return all the nodes that feed the base colour, breadth first."""
    nodes = _sources_of(shader_input(tree, "Base Color"))
    for node in nodes:  # The list grows as the loop goes through it.
        for socket in node.inputs:
            for source in _sources_of(socket):
                if source not in nodes:
                    nodes.append(source)
    return nodes


def remove_textures(tree: NodeTree) -> set[Image]:
    """Remove all the nodes that feed the base colour, with their keys, and return their images."""
    nodes = texture_nodes(tree)
    image_nodes = [
        cast("bpy.types.ShaderNodeTexImage", node) for node in nodes if node.type == "TEX_IMAGE"
    ]
    images = {node.image for node in image_nodes if node.image}
    node_paths = [node.path_from_id() for node in nodes]
    remove_keys(tree, [plain_colour_input(tree).path_from_id(), *node_paths])
    for node in nodes:
        tree.nodes.remove(node)
    return images


def add_textures(
    material: Material, textures: list[Texture], motion: Motion, notices: list[Notice]
) -> None:
    """Show each texture's image from its frame until that of the next texture."""
    tree = required(material.node_tree)
    base_colour = shader_input(tree, "Base Color")
    action_name = f"{material.name} shader"
    paths = dict.fromkeys(texture.image for texture in textures)
    for row, path in enumerate(paths):
        uses = [texture for texture in textures if texture.image == path]
        image = _load_packed(path) or packed_image(uses[0].digest)
        if image is None:
            notices.append(Notice(f"Blender cannot read the image {path!r}", motion.source))
            continue
        image_colour, uv_offset = _add_image_nodes(tree, image, row)
        _key_uv_offset(uv_offset, image, uses, action_name)
        always_shows = textures[0].frame <= motion.frames[0] and len(uses) == len(textures)
        if always_shows:
            tree.links.new(image_colour, base_colour)
            break
        factors = {motion.frames[0]: 0.0}
        factors |= {texture.frame: float(texture.image == path) for texture in textures}
        mix = _add_mix_node(tree, base_colour, image_colour, row)
        _key_mix_factor(mix, factors, action_name)


def _input_of(node: Node, identifier: str) -> ValueSocket:
    return cast("ValueSocket", socket_of(node.inputs, identifier))


def _sources_of(socket: NodeSocket) -> list[Node]:
    return [required(link.from_node) for link in required(socket.links)]


def _key_uv_offset(
    uv_offset: ValueSocket, image: Image, uses: list[Texture], action_name: str
) -> None:
    """Shift the image so that each use has its chosen pixel at the tip of the part's x axis."""
    pixel_centres = np.array([use.pixel for use in uses]) + 0.5  # They count from the bottom left.
    offsets = pixel_centres / image.size[:] - _X_TIP_UV
    uv_offset.default_value = (*offsets[0], 0.0)
    _key_steps(uv_offset, [use.frame for use in uses], offsets, action_name)


def _key_mix_factor(mix: Node, factors: dict[float, float], action_name: str) -> None:
    """Key a Mix node's factor, which is given by frame."""
    frames = sorted(factors)
    socket = _input_of(mix, "Factor_Float")
    socket.default_value = factors[frames[0]]
    _key_steps(socket, frames, np.array([[factors[frame]] for frame in frames]), action_name)


def _key_steps(socket: ValueSocket, frames: list[float], values: Floats, action_name: str) -> None:
    """Key the components of `values` (frames, components) that change, with no interpolation."""
    path = socket.path_from_id("default_value")
    curves = [
        Curve(path, component, np.array(frames), column, interpolation=CONSTANT)
        for component, column in enumerate(values.T)
        if np.ptp(column) > 0
    ]
    add_curves(socket, "default_value", curves, action_name)


def _load_packed(path: str) -> Image | None:
    """Return the file as a packed image with no folder in its path, or None if it is unreadable."""
    try:
        probe = bpy.data.images.load(path)
    except RuntimeError:
        return None
    is_readable = probe.size[0] > 0
    colour_space = required(probe.colorspace_settings).name
    alpha_mode = probe.alpha_mode
    bpy.data.images.remove(probe)
    if not is_readable:
        return None
    # An image that once had the whole path would keep the end of it in a saved file.
    file = Path(path)
    contents = file.read_bytes()
    image = bpy.data.images.new(file.name, 1, 1)
    image.filepath_raw = f"//{file.name}"
    image.pack(data=contents, data_len=len(contents))
    image.source = "FILE"
    image.alpha_mode = alpha_mode
    required(image.colorspace_settings).name = colour_space
    return image


def _add_image_nodes(tree: NodeTree, image: Image, row: int) -> tuple[NodeSocket, ValueSocket]:
    """Add an image's chain of nodes. Return its colour output, and the input that shifts it."""
    coordinates = tree.nodes.new("ShaderNodeTexCoord")
    mapping = tree.nodes.new("ShaderNodeMapping")
    texture = tree.nodes.new("ShaderNodeTexImage")
    for column, node in enumerate((coordinates, mapping, texture)):
        _place(node, _FIRST_COLUMN_X + _COLUMN_WIDTH * column, row)
    cast("bpy.types.ShaderNodeTexImage", texture).image = image
    tree.links.new(socket_of(coordinates.outputs, "UV"), mapping.inputs[0])
    tree.links.new(mapping.outputs[0], texture.inputs[0])
    return texture.outputs[0], _input_of(mapping, "Location")


def _add_mix_node(
    tree: NodeTree, base_colour: ValueSocket, image_colour: NodeSocket, row: int
) -> Node:
    """Add a node that mixes an image over whatever feeds the base colour."""
    mix = tree.nodes.new("ShaderNodeMix")
    cast("bpy.types.ShaderNodeMix", mix).data_type = "RGBA"
    _place(mix, _MIX_X, row)
    beneath = _input_of(mix, "A_Color")
    beneath.default_value = base_colour.default_value
    if base_colour.links:
        tree.links.new(required(base_colour.links[0].from_socket), beneath)
    tree.links.new(image_colour, _input_of(mix, "B_Color"))
    tree.links.new(socket_of(mix.outputs, "Result_Color"), base_colour)
    return mix


def _place(node: Node, x: float, row: int) -> None:
    node.location = as_vector((x, _TOP_ROW_Y - _ROW_HEIGHT * row))
