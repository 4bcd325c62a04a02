"""Sets a scene up for pictures, and takes them."""

import ctypes
import math
import sys
from functools import cache
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats
from ...motion.motion import Motion
from .. import compat, space
from ..figures.camera import add_light
from ..nodes import node_of, socket_of
from ..scenes import images_in

_TARGA_HEADER = 18  # bytes
_EGL_SURFACELESS = 0x31DD


def set_look(scene: Any, motion: Motion, size: tuple[int, int]) -> None:
    """As the original had it: lit from the viewer, on white."""
    _set_frame(scene, size)
    if motion.light is None:
        add_light(scene.camera, scene.collection)
    _light_for_cycles(scene)
    # Workbench is the quicker, but shows neither lamps nor shader nodes.
    needs_cycles = images_in(scene) or motion.light is not None or not _has_opengl()
    scene.render.engine = "CYCLES" if needs_cycles else "BLENDER_WORKBENCH"
    scene.display.render_aa = "5"
    shading = scene.display.shading
    shading.light, shading.studio_light, shading.color_type = "STUDIO", "paint.sl", "MATERIAL"
    shading.show_specular_highlight = False


def set_studio(scene: Any, motion: Motion, size: tuple[int, int], scale: float) -> None:
    """A pale floor with no edge, an even sky, and one soft light that casts shadows."""
    _set_frame(scene, size)
    scene.render.engine = "CYCLES"
    cycles = scene.cycles
    cycles.samples, cycles.max_bounces, cycles.use_denoising = 32, 4, True
    sky = node_of(compat.node_tree(scene.world), "BACKGROUND")
    socket_of(sky.inputs, "Color").default_value = (0.36, 0.37, 0.41, 1)
    suns = [each for each in scene.camera.children if each.type == "LIGHT"]
    light = suns[0].data if suns else add_light(scene.camera, scene.collection)
    light.energy, light.angle, light.use_shadow = 2.5, math.radians(22), True
    for sun in scene.camera.children:
        sun.rotation_euler = math.radians(-42), math.radians(-32), 0
    low, high = motion.ellipsoids().bounds()
    reach = 300 * scale * float(np.abs([low, high]).max())
    level = scale * (min(low[1], 0) - 0.2)  # under any floor of the scene's own
    mesh: Any = bpy.data.meshes.new("floor")
    corners = [(x * reach, y * reach, level) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    mesh.from_pydata(corners, [], [(0, 1, 2, 3)])
    mesh.materials.append(material := bpy.data.materials.new("floor"))
    shader = node_of(compat.node_tree(material), "BSDF_PRINCIPLED")
    socket_of(shader.inputs, "Base Color").default_value = (0.6, 0.6, 0.61, 1)
    socket_of(shader.inputs, "Specular IOR Level").default_value = 0
    scene.collection.objects.link(bpy.data.objects.new("floor", mesh))


def _set_frame(scene: Any, size: tuple[int, int]) -> None:
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.dither_intensity = 0
    scene.camera.data.sensor_fit = "VERTICAL" if size[0] >= size[1] else "HORIZONTAL"
    scene.view_settings.view_transform = "Standard"
    scene.world = bpy.data.worlds.new("White")
    scene.world.color = (1, 1, 1)


def _light_for_cycles(scene: Any) -> None:
    """A background that is white to the eye, yet lights nothing, so few samples are needed."""
    tree = compat.node_tree(scene.world)
    background = node_of(tree, "BACKGROUND")
    socket_of(background.inputs, "Color").default_value = (1, 1, 1, 1)
    rays = tree.nodes.new("ShaderNodeLightPath")
    tree.links.new(
        socket_of(rays.outputs, "Is Camera Ray"), socket_of(background.inputs, "Strength")
    )
    if hasattr(scene, "cycles"):
        scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 16, 0, False
        scene.cycles.transparent_max_bounces = 64


def aim(
    scene: Any, degrees: Floats, place: Floats, width: float, depth: float, scale: float
) -> None:
    """The scene's camera, as OBSERVE and PLACE do. It stands `depth` away, and sees as far past."""
    camera, target = scene.camera, scene.camera.parent
    target.animation_data_clear()
    target.location, target.rotation_euler = space.points(place, scale), space.view_angles(degrees)
    camera.location.y, camera.data.ortho_scale = depth * scale, width * scale
    camera.data.clip_start, camera.data.clip_end = 0.01 * depth * scale, 3 * depth * scale


def photograph(scene: Any, frame: float, folder: Path) -> Floats:
    """By row from the top, column and channel, from 0 to 1."""
    render, path = scene.render, folder / "picture.tga"
    compat.set_output_format(render.image_settings, "TARGA_RAW")  # the quickest to read back
    render.image_settings.color_mode, render.filepath, render.use_file_extension = (
        "RGB",
        compat.render_path(path),
        False,
    )
    scene.frame_set(math.floor(frame), subframe=frame % 1)
    bpy.ops.render.render(write_still=True, scene=scene.name)
    shape = render.resolution_y, render.resolution_x, 3
    values = np.fromfile(path, np.uint8, math.prod(shape), offset=_TARGA_HEADER).reshape(shape)
    picture: Floats = values[::-1, :, ::-1] / np.float32(255)
    return picture


@cache
def _has_opengl() -> bool:
    """With no window and no EGL driver, Workbench would abort the whole process."""
    if sys.platform != "linux" or not bpy.app.background:
        return True
    try:
        egl = ctypes.CDLL("libEGL.so.1")
        egl.eglGetDisplay.restype = egl.eglGetPlatformDisplay.restype = ctypes.c_void_p
    except (OSError, AttributeError):
        return False
    # The two displays that Blender tries.
    displays = egl.eglGetPlatformDisplay(_EGL_SURFACELESS, None, None), egl.eglGetDisplay(None)
    return any(each and egl.eglInitialize(ctypes.c_void_p(each), None, None) for each in displays)
