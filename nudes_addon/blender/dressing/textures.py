"""Wraps images round a part, in its material's nodes."""

from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats
from ...motion.motion import Motion, Texture
from ...problems import Notice
from ..keys import CONSTANT, Curve
from ..nodes import node_of, socket_of


def wrap(
    tree: Any, textures: list[Texture], motion: Motion, notices: list[Notice]
) -> tuple[list[Curve], Any]:
    """Lays each image over the base colour, for the frames in which it is the latest.

    Gives the curves that switch and shift them, and the input that now holds the plain colour.
    """
    curves = []
    plain = base = socket_of(node_of(tree, "BSDF_PRINCIPLED").inputs, "Base Color")
    for row, path in enumerate(dict.fromkeys(texture.image for texture in textures)):
        image = _load(path)
        if image is None:
            notices.append(Notice(f"Blender cannot read the image {path!r}", motion.source))
            continue
        uses = [texture for texture in textures if texture.image == path]
        picture, shift = _image_nodes(tree, image, row)
        # The skin's UVs put the tip of x at (0.5, 0.5). Pixels count from the bottom left.
        shifts = (np.array([use.pixel for use in uses]) + 0.5) / tuple(image.size) - 0.5
        shift.default_value = (*shifts[0], 0.0)
        curves += _stepped(shift, [use.frame for use in uses], shifts)
        if textures[0].frame <= motion.frames[0] and len(uses) == len(textures):
            tree.links.new(picture, base)
            break
        shown = {motion.frames[0]: 0.0} | {t.frame: float(t.image == path) for t in textures}
        frames = sorted(shown)
        mix = _mix_over(tree, base, picture, row)
        plain = socket_of(mix.inputs, "A_Color") if plain is base else plain
        factor = socket_of(mix.inputs, "Factor_Float")
        factor.default_value = shown[frames[0]]
        curves += _stepped(factor, frames, np.array([[shown[frame]] for frame in frames]))
    return curves, plain


def _stepped(socket: Any, frames: list[float], values: Floats) -> list[Curve]:
    path = socket.path_from_id("default_value")
    return [
        Curve(path, component, np.array(frames), column, interpolation=CONSTANT)
        for component, column in enumerate(values.T)
        if np.ptp(column) > 0
    ]


def _load(path: str) -> bpy.types.Image | None:
    try:
        image = bpy.data.images.load(path)
    except RuntimeError:
        return None
    if not image.size[0]:
        bpy.data.images.remove(image)
        return None
    image.pack()  # so that the .blend is whole by itself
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
