"""Wraps images round a part, in its material's nodes."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....geometry.arrays import Floats
from ....motion.motion import Motion, Texture
from ....problems import Notice
from ...animation.fcurves import CONSTANT, Curve
from ...animation.keyed_values import add_curves, remove_keys
from ...nodes import node_of, socket_of
from ...packed_images import packed_image


def base_colour(tree: Any) -> Any:
    return socket_of(node_of(tree, "BSDF_PRINCIPLED").inputs, "Base Color")


def plain_colour(tree: Any) -> Any:
    """The input that holds the colour which shows where no image does."""
    socket = base_colour(tree)
    while socket.links and socket.links[0].is_valid and socket.links[0].from_node.type == "MIX":
        socket = socket_of(socket.links[0].from_node.inputs, "A_Color")
    return socket


def texture_nodes(tree: Any) -> list[Any]:
    """All the nodes that feed the base colour."""
    nodes = [link.from_node for link in base_colour(tree).links]
    for node in nodes:  # the list grows as it is gone through
        feeding = (link.from_node for socket in node.inputs for link in socket.links)
        nodes += [each for each in dict.fromkeys(feeding) if each not in nodes]
    return nodes


def unwrap(tree: Any) -> set[Any]:
    """Removes all that feeds the base colour, with its keys, and gives the images that it had."""
    nodes = texture_nodes(tree)
    images = {node.image for node in nodes if node.type == "TEX_IMAGE" and node.image}
    remove_keys(tree, [plain_colour(tree).path_from_id(), *(n.path_from_id() for n in nodes)])
    for node in nodes:
        tree.nodes.remove(node)
    return images


def wrap(material: Any, textures: list[Texture], motion: Motion, notices: list[Notice]) -> None:
    """Lays each image over the base colour, for the frames in which it is the latest."""
    tree = material.node_tree
    base, action_name = base_colour(tree), f"{material.name} shader"
    for row, path in enumerate(dict.fromkeys(texture.image for texture in textures)):
        uses = [texture for texture in textures if texture.image == path]
        image = _load(path) or packed_image(uses[0].digest)
        if image is None:
            notices.append(Notice(f"Blender cannot read the image {path!r}", motion.source))
            continue
        picture, shift = _image_nodes(tree, image, row)
        # The skin's UVs put the tip of x at (0.5, 0.5). Pixels count from the bottom left.
        shifts = (np.array([use.pixel for use in uses]) + 0.5) / tuple(image.size) - 0.5
        shift.default_value = (*shifts[0], 0.0)
        _step(shift, [use.frame for use in uses], shifts, action_name)
        if textures[0].frame <= motion.frames[0] and len(uses) == len(textures):
            tree.links.new(picture, base)
            break
        shown = {motion.frames[0]: 0.0} | {t.frame: float(t.image == path) for t in textures}
        frames = sorted(shown)
        mix = _mix_over(tree, base, picture, row)
        factor = socket_of(mix.inputs, "Factor_Float")
        factor.default_value = shown[frames[0]]
        _step(factor, frames, np.array([[shown[frame]] for frame in frames]), action_name)


def _step(socket: Any, frames: list[float], values: Floats, action_name: str) -> None:
    path = socket.path_from_id("default_value")
    curves = [
        Curve(path, component, np.array(frames), column, interpolation=CONSTANT)
        for component, column in enumerate(values.T)
        if np.ptp(column) > 0
    ]
    add_curves(socket, "default_value", curves, action_name)


def _load(path: str) -> Any:
    """Packed, so that the .blend is whole by itself, and known by its file's name alone."""
    try:
        loaded: Any = bpy.data.images.load(path)
    except RuntimeError:
        return None
    is_readable, colour_space = loaded.size[0], loaded.colorspace_settings.name
    alpha_mode = loaded.alpha_mode
    bpy.data.images.remove(loaded)
    if not is_readable:
        return None
    # An image that once had the whole path would keep the end of it in a saved file.
    file, data = Path(path), Path(path).read_bytes()
    image: Any = bpy.data.images.new(file.name, 1, 1)
    image.filepath_raw = f"//{file.name}"
    image.pack(data=data, data_len=len(data))
    image.source, image.alpha_mode = "FILE", alpha_mode
    image.colorspace_settings.name = colour_space
    return image


def _image_nodes(tree: Any, image: bpy.types.Image, row: int) -> tuple[Any, Any]:
    """The image's colour output, and the input that shifts it."""
    kinds = ("ShaderNodeTexCoord", "ShaderNodeMapping", "ShaderNodeTexImage")
    coordinates, mapping, picture = nodes = [tree.nodes.new(kind) for kind in kinds]
    for column, node in enumerate(nodes):
        node.location = (-1100 + 220 * column, 300 - 400 * row)
    picture.image = image
    tree.links.new(socket_of(coordinates.outputs, "UV"), mapping.inputs[0])
    tree.links.new(mapping.outputs[0], picture.inputs[0])
    return picture.outputs[0], socket_of(mapping.inputs, "Location")


def _mix_over(tree: Any, base: Any, picture: Any, row: int) -> Any:
    """Mixes a picture over whatever feeds the base colour."""
    mix = tree.nodes.new("ShaderNodeMix")
    mix.data_type, mix.location = "RGBA", (-300, 300 - 400 * row)
    under = socket_of(mix.inputs, "A_Color")
    under.default_value = base.default_value
    if base.links:
        tree.links.new(base.links[0].from_socket, under)
    tree.links.new(picture, socket_of(mix.inputs, "B_Color"))
    tree.links.new(socket_of(mix.outputs, "Result_Color"), base)
    return mix
