"""Renders a scene in colour, as the original did: lit from the viewer, on white."""

import sys
from collections.abc import Callable
from ctypes.util import find_library
from functools import cache
from pathlib import Path
from typing import Any

import bpy

from ..motion.motion import Motion
from . import compat
from .camera import add_light
from .nodes import node_of, socket_of


def set_look(scene: Any, motion: Motion, size: tuple[int, int]) -> None:
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.dither_intensity = 0
    scene.camera.data.sensor_fit = "VERTICAL" if size[0] >= size[1] else "HORIZONTAL"
    scene.view_settings.view_transform = "Standard"
    scene.world = bpy.data.worlds.new("White")
    scene.world.color = (1, 1, 1)
    if motion.light is None:
        add_light(scene.camera, scene.collection)
    _light_for_cycles(scene)
    # Workbench is the quicker, but shows neither lamps nor shader nodes.
    scene.render.engine = (
        "CYCLES" if motion.textures or motion.light is not None else "BLENDER_WORKBENCH"
    )
    scene.display.render_aa = "5"
    shading = scene.display.shading
    shading.light, shading.studio_light, shading.color_type = "STUDIO", "paint.sl", "MATERIAL"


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


def render_picture(scene: Any, frame: int, path: Path) -> None:
    _prepare(scene, "PNG", path)
    scene.frame_set(frame)
    bpy.ops.render.render(write_still=True, scene=scene.name)


def render_video(scene: Any, frames: range, path: Path, frame_done: Callable[[], None]) -> None:
    _prepare(scene, "FFMPEG", path)
    video = scene.render.ffmpeg
    video.format, video.codec, video.constant_rate_factor = "MPEG4", "H264", "HIGH"
    scene.frame_start, scene.frame_end, scene.frame_step = frames[0], frames[-1], frames.step

    def handler(*_: object) -> None:
        frame_done()

    bpy.app.handlers.render_post.append(handler)
    try:
        bpy.ops.render.render(animation=True, scene=scene.name)
    finally:
        bpy.app.handlers.render_post.remove(handler)


def _prepare(scene: Any, file_format: str, path: Path) -> None:
    if not _has_opengl():
        scene.render.engine = "CYCLES"
    compat.set_output_format(scene.render.image_settings, file_format)
    scene.render.image_settings.color_mode = "RGB"
    scene.render.filepath, scene.render.use_file_extension = str(path), False


@cache
def _has_opengl() -> bool:
    """With no window and no EGL driver, Workbench would abort the whole process."""
    if sys.platform != "linux" or not bpy.app.background:
        return True
    return bool(find_library("EGL") and (find_library("EGL_mesa") or find_library("EGL_nvidia")))
