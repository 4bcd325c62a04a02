"""Sets a scene's engine, lights, world and camera for pictures, and renders them."""

import ctypes
import math
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Final, cast

import bpy
import numpy as np
from bpy.types import Camera, Material, Scene
from mathutils import Vector

from ...geometry.arrays import Floats
from ...motion.camera_framing import dancers_of, view_turn
from ...motion.motion import Motion
from ...motion.poses.balance import LEVEL
from .. import compat, space
from ..figures.camera import add_light
from ..nodes import node_of, socket_of
from ..scenes import images_in
from ..typed import required
from .layout import Patch, View

# These are for the plain look.
_WORKBENCH_SAMPLES: Final = "5"
_PATCH_MARGIN = 2  # Pixels.
_LARGEST_FINE = 4096  # Pixels. A larger picture at twice its size would need too much memory.
_PLAIN_SAMPLES = 16  # They only smooth edges, as no light bounces.
_TRANSPARENT_BOUNCES = 64  # A ray may pass through many see-through parts.

# These are for the studio. Colours are linear RGBA.
_STUDIO_SAMPLES = 32
_STUDIO_BOUNCES = 4
_SKY_COLOUR = (0.012, 0.013, 0.02, 1)
_FLOOR_COLOUR = (0.2, 0.13, 0.08, 1)
_FLOOR_ROUGHNESS = 0.55
_POOL_MARGIN = 0.75  # In heights of the dance. The pool of light is this much wider all round.
_LAMP_DISTANCE = 4.0  # In radii of that pool.
_POOL_SOFTNESS = 0.6
_LAMP_SIZE = 0.06  # Against its distance. A wide lamp casts soft shadows.
# Each has the way to it in NUDES space, its colour and its strength: key, fill and back light.
_STAGE_LAMPS = (
    ((0.55, 1.0, 0.75), (1.0, 0.9, 0.76), 1.0),
    ((-0.7, 0.9, 0.6), (0.8, 0.86, 1.0), 0.4),
    ((-0.15, 1.0, -0.6), (0.55, 0.68, 1.0), 0.7),
)
_FLOOR_EXTENT = 300  # Times the motion's own extent, so that no edge is seen.
_FLOOR_DROP = 0.2  # In NUDES units. It keeps the floor under any of the scene's own.

# The clipping planes are at these multiples of the camera's distance.
_CLIP_START = 0.01
_CLIP_END = 3

_LEAST_SIDE = 4  # Blender renders no fewer pixels than this.
_TARGA_HEADER_BYTES = 18
_EGL_PLATFORM_SURFACELESS_MESA = 0x31DD


def set_look(scene: Scene, motion: Motion, size: tuple[int, int]) -> None:
    """Set the plain look of the original NUDES program: lit from the viewer, on white."""
    _prepare_scene(scene, size)
    if motion.light is None:
        add_light(required(scene.camera), scene.collection)
    _set_unlit_white_world(scene)
    # Workbench is the quicker, but shows neither lamps nor shader nodes.
    needs_cycles = images_in(scene) or motion.light is not None or not _has_opengl()
    set_engine(scene, "CYCLES" if needs_cycles else "BLENDER_WORKBENCH")
    display = required(scene.display)
    display.render_aa = _WORKBENCH_SAMPLES
    shading = required(display.shading)
    shading.light = "STUDIO"
    _set_open_enum(shading, "studio_light", "paint.sl")
    shading.color_type = "MATERIAL"
    shading.show_specular_highlight = False


def set_studio(scene: Scene, motion: Motion, size: tuple[int, int], scale: float) -> None:
    """Set the studio look: a dark stage, with a pool of light on its boards."""
    _prepare_scene(scene, size)
    set_engine(scene, "CYCLES")
    cycles = required(scene.cycles)
    cycles.samples = _STUDIO_SAMPLES
    cycles.max_bounces = _STUDIO_BOUNCES
    # Debian's Blender has no denoiser, so there the grain is lessened by more samples.
    cycles.use_denoising = import_module("_cycles").with_openimagedenoise
    cycles.samples *= 1 if cycles.use_denoising else 4
    sky = node_of(compat.node_tree(required(scene.world)), "BACKGROUND")
    socket_of(sky.inputs, "Color").default_value = _SKY_COLOUR
    _light_stage(scene, motion, scale)
    _add_studio_floor(scene, motion, scale)


def set_engine(scene: Scene, engine: str) -> None:
    _set_open_enum(scene.render, "engine", engine)


def set_plain_output(scene: Scene, size: tuple[int, int]) -> None:
    """Set the size in pixels, with no tone mapping or dithering to alter the colours."""
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.dither_intensity = 0
    _set_open_enum(required(scene.view_settings), "view_transform", "Standard")


def set_output_path(scene: Scene, path: Path) -> None:
    """Have a render write to exactly this path."""
    scene.render.filepath = compat.render_path(path)
    scene.render.use_file_extension = False


def aim_camera(scene: Scene, view: View, distance: float, scale: float) -> None:
    """Give the scene's camera this view, from `distance` NUDES units away."""
    camera = required(scene.camera)
    pivot = required(camera.parent)
    pivot.animation_data_clear()
    pivot.location = space.points(view.centre, scale).tolist()
    pivot.rotation_euler = space.view_angles(view.degrees).tolist()
    camera.location.y = distance * scale
    lens = _lens_of(scene)
    lens.ortho_scale = view.width * scale
    lens.clip_start = _CLIP_START * distance * scale
    lens.clip_end = _CLIP_END * distance * scale


def photograph_closely(
    scene: Scene, frame: float, view: View, distance: float, scale: float, folder: Path
) -> Patch:
    """Render only the part of the view that has anything in it.

    Workbench takes it once at twice the size, which smooths edges in a third of the time that
    its own five samples take.
    """
    render = scene.render
    size = np.array([render.resolution_x, render.resolution_y])
    scene.frame_set(math.floor(frame), subframe=frame % 1)
    rotation = view_turn(view.degrees)[:2] * [[1], [-1]]
    pixels_per_unit = size.min() / view.width
    places = pixels_per_unit * (_corners_in(scene, scale) - view.centre) @ rotation.T + size / 2
    low = np.floor(places.min(axis=0, initial=size.max()) - _PATCH_MARGIN).clip(0, size)
    high = np.ceil(places.max(axis=0, initial=0) + _PATCH_MARGIN).clip(0, size)
    if (high <= low).any():
        return Patch((0, 0), np.zeros((0, 0, 4)))
    low = np.minimum(low, size - _LEAST_SIDE)
    high = np.maximum(high, low + _LEAST_SIDE)
    width, height = (high - low).astype(int).tolist()

    centre = view.centre + (low + high - size) / 2 @ rotation / pixels_per_unit
    close = View(view.degrees, centre, min(width, height) / pixels_per_unit)
    aim_camera(scene, close, distance, scale)
    fineness = (
        2
        if str(render.engine) == "BLENDER_WORKBENCH" and max(width, height) <= _LARGEST_FINE
        else 1
    )
    required(scene.display).render_aa = "OFF" if fineness > 1 else _WORKBENCH_SAMPLES
    render.film_transparent = True
    _set_size(scene, (fineness * width, fineness * height))
    fine = photograph(scene, frame, folder)
    _set_size(scene, tuple(size.tolist()))
    fine[..., :3] *= fine[..., 3:]
    grid = [fine[row::fineness, column::fineness] for row, column in np.ndindex(fineness, fineness)]
    return Patch((int(low[0]), int(low[1])), sum(grid[1:], grid[0]) / np.float32(len(grid)))


def _corners_in(scene: Scene, scale: float) -> Floats:
    """Return the corners of a box round each thing that is rendered, in NUDES space."""
    corners = [np.zeros((0, 3))]
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        obj = required(each.object)
        if obj.type not in ("ARMATURE", "CAMERA", "EMPTY", "LIGHT") and not obj.hide_render:
            matrix = np.array(each.matrix_world)
            corners.append(np.array(obj.bound_box) @ matrix[:3, :3].T + matrix[:3, 3])
    return np.concatenate(corners) @ np.linalg.inv(space.points(np.eye(3), scale))


def photograph(scene: Scene, frame: float, folder: Path) -> Floats:
    """Render a frame, and return it as (rows from the top, columns, RGBA) from 0 to 1.

    It goes through a file in the folder, as an uncompressed Targa is the quickest to read back.
    """
    render = scene.render
    path = folder / "picture.tga"
    compat.set_output_format(render.image_settings, "TARGA_RAW")
    render.image_settings.color_mode = "RGBA"
    set_output_path(scene, path)
    scene.frame_set(math.floor(frame), subframe=frame % 1)
    bpy.ops.render.render(write_still=True, scene=scene.name)

    shape = (render.resolution_y, render.resolution_x, 4)
    values = np.fromfile(path, np.uint8, math.prod(shape), offset=_TARGA_HEADER_BYTES)
    # A Targa has its rows from the bottom, and its channels as BGRA.
    picture: Floats = values.reshape(shape)[::-1, :, [2, 1, 0, 3]] / np.float32(255)
    return picture


def _set_open_enum(owner: bpy.types.bpy_struct, name: str, value: str) -> None:
    """Set an enum that gets its items at run time, so that the stubs list only some of them."""
    setattr(owner, name, value)


def _lens_of(scene: Scene) -> Camera:
    return cast("Camera", required(scene.camera).data)


def _set_size(scene: Scene, size: tuple[int, int]) -> None:
    scene.render.resolution_x, scene.render.resolution_y = width, height = size
    _lens_of(scene).sensor_fit = "VERTICAL" if width >= height else "HORIZONTAL"


def _prepare_scene(scene: Scene, size: tuple[int, int]) -> None:
    """Set the output, fit the view to the picture's shorter side, and add a white world."""
    set_plain_output(scene, size)
    _set_size(scene, size)
    world = bpy.data.worlds.new("White")
    world.color[:] = (1, 1, 1)
    scene.world = world


def _set_unlit_white_world(scene: Scene) -> None:
    """Make the world white to the camera but dark to all else, so that Cycles needs few samples."""
    tree = compat.node_tree(required(scene.world))
    background = node_of(tree, "BACKGROUND")
    socket_of(background.inputs, "Color").default_value = (1, 1, 1, 1)
    light_path = tree.nodes.new("ShaderNodeLightPath")
    is_camera_ray = socket_of(light_path.outputs, "Is Camera Ray")
    tree.links.new(is_camera_ray, socket_of(background.inputs, "Strength"))
    if cycles := getattr(scene, "cycles", None):  # The user may have turned its add-on off.
        cycles.samples = _PLAIN_SAMPLES
        cycles.max_bounces = 0
        cycles.use_denoising = False
        cycles.transparent_max_bounces = _TRANSPARENT_BOUNCES


def _light_stage(scene: Scene, motion: Motion, scale: float) -> None:
    """Put a pool of light round the dance, from spots that hang as in a theatre."""
    low, high = motion.ellipsoids().only(slice(None), dancers_of(motion)).bounds()
    middle: Floats = (low + high) / 2 * LEVEL
    radius = np.hypot(*(high - low)[[0, 2]]) / 2 + _POOL_MARGIN * (high[1] - low[1])
    distance = _LAMP_DISTANCE * float(radius) * scale
    for way, colour, strength in _STAGE_LAMPS:
        spot = cast("bpy.types.SpotLight", bpy.data.lights.new("spot", "SPOT"))
        spot.color = colour
        spot.energy = strength * 4 * math.pi**2 * distance**2
        spot.spot_size = 2 * math.atan(1 / _LAMP_DISTANCE)
        spot.spot_blend = _POOL_SOFTNESS
        spot.shadow_soft_size = _LAMP_SIZE * distance
        lamp = bpy.data.objects.new("spot", spot)
        toward = Vector(space.points(np.array(way), 1.0).tolist()).normalized()
        lamp.location = Vector(space.points(middle, scale).tolist()) + distance * toward
        lamp.rotation_euler = toward.to_track_quat("Z", "Y").to_euler()
        scene.collection.objects.link(lamp)


def _add_studio_floor(scene: Scene, motion: Motion, scale: float) -> None:
    low, high = motion.ellipsoids().bounds()
    half_width = _FLOOR_EXTENT * scale * float(np.abs([low, high]).max())
    height = scale * (min(low[1], 0) - _FLOOR_DROP)
    square = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    corners = [(x * half_width, y * half_width, height) for x, y in square]
    mesh = bpy.data.meshes.new("floor")
    mesh.from_pydata(corners, [], [(0, 1, 2, 3)])
    mesh.materials.append(_floor_material())
    scene.collection.objects.link(bpy.data.objects.new("floor", mesh))


def _floor_material() -> Material:
    material = bpy.data.materials.new("floor")
    shader = node_of(compat.node_tree(material), "BSDF_PRINCIPLED")
    socket_of(shader.inputs, "Base Color").default_value = _FLOOR_COLOUR
    socket_of(shader.inputs, "Roughness").default_value = _FLOOR_ROUGHNESS
    return material


@cache
def _has_opengl() -> bool:
    """Return whether Workbench can run. With no window and no EGL driver, it aborts the process."""
    if sys.platform != "linux" or not bpy.app.background:
        return True
    try:
        egl = ctypes.CDLL("libEGL.so.1")
        egl.eglGetPlatformDisplay.restype = ctypes.c_void_p
        egl.eglGetDisplay.restype = ctypes.c_void_p
    except (OSError, AttributeError):
        return False
    # These are the two displays that Blender tries.
    surfaceless = egl.eglGetPlatformDisplay(_EGL_PLATFORM_SURFACELESS_MESA, None, None)
    default = egl.eglGetDisplay(None)
    return any(
        display and egl.eglInitialize(ctypes.c_void_p(display), None, None)
        for display in (surfaceless, default)
    )
