"""Materials for a motion's parts: colour, opacity and textures, keyed where they change."""

from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats
from ...motion.motion import Motion, Texture, is_constant
from ...problems import Notice
from .. import compat, space
from ..keys import Curve, animate, changing
from ..nodes import node_of, socket_of
from .textures import wrap

OURS_KEY = "nudes_made"
_HALF_A_STEP = 0.5  # of 255


def part_materials(motion: Motion, notices: list[Notice]) -> list[bpy.types.Material]:
    """By part. Parts that always look alike share one."""
    textures: dict[int, list[Texture]] = {}
    for texture in motion.textures:
        textures.setdefault(texture.part, []).append(texture._replace(part=0))
    made: dict[object, bpy.types.Material] = {}
    materials = []
    samples = 1 if is_constant(motion.colours) and is_constant(motion.opacities) else None
    for part, name in enumerate(motion.parts):
        colours, opacities = motion.colours[:samples, part], motion.opacities[:samples, part]
        look = colours.tobytes(), opacities.tobytes(), tuple(textures.get(part, ()))
        if look not in made:
            title = f"{motion.figure.title} {name}"
            made[look], curves = _material(title, motion.frames[:samples], colours, opacities)
            tree = made[look].node_tree
            switches, colour = wrap(tree, textures.get(part, []), motion, notices)
            animate(tree, f"{title} shader", switches + _for_shader(tree, colour, curves))
        materials.append(made[look])
    return materials


def colour_tolerance(colours: Floats) -> Floats:
    """Half a step of the darkest channel, as Blender's linear value."""
    darkest = colours.min(axis=-1)
    return space.linear_colours(darkest + _HALF_A_STEP) - space.linear_colours(darkest)


def _material(
    name: str, frames: Floats, colours: Floats, opacities: Floats
) -> tuple[bpy.types.Material, list[Curve]]:
    """The material, and the curves of its colour."""
    material = bpy.data.materials.new(name)
    material[OURS_KEY] = True
    shader = node_of(compat.node_tree(material), "BSDF_PRINCIPLED")
    base, alpha = (socket_of(shader.inputs, each) for each in ("Base Color", "Alpha"))
    rgba = np.column_stack([space.linear_colours(colours), opacities])
    material.diffuse_color = rgba[0]
    base.default_value, alpha.default_value = (*rgba[0, :3], 1.0), rgba[0, 3]
    material.roughness = socket_of(shader.inputs, "Roughness").default_value = 0.6
    if opacities.min() < 1:
        material.surface_render_method = "BLENDED"
    # The solid viewport reads the first, and every other renderer the shader.
    curves = changing("diffuse_color", frames, rgba, colour_tolerance(colours))
    animate(material, name, curves)
    return material, curves


def _for_shader(tree: Any, colour: Any, curves: list[Curve]) -> list[Curve]:
    alpha = socket_of(node_of(tree, "BSDF_PRINCIPLED").inputs, "Alpha")
    return [
        curve._replace(path=colour.path_from_id("default_value"))
        if curve.component < 3
        else curve._replace(path=alpha.path_from_id("default_value"), component=0)
        for curve in curves
    ]
