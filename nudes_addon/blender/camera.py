"""The script's own camera and light."""

import math
from typing import Any

import bpy
import numpy as np

from ..geometry.arrays import Floats, length
from ..motion.motion import Camera, Motion
from . import space
from .dressing.materials import colour_tolerance
from .keys import animate, changing

_ORIGIN_KEY = "nudes_origin"
_TOLERANCE = 0.25  # units in the picture


def add_camera(
    motion: Motion, view: Camera, scale: float, origin: Floats, collection: bpy.types.Collection
) -> bpy.types.Object:
    """A parallel camera on an empty that carries PLACE as its location and OBSERVE as its turn."""
    name = collection.name
    target = bpy.data.objects.new(f"{name} view", None)
    target.rotation_mode, target.empty_display_size = "XZY", 50 * scale
    target[_ORIGIN_KEY], depth = origin.tolist(), _depth(motion, view)
    lens = bpy.data.cameras.new(f"{name} camera")
    lens.type, lens.ortho_scale, lens.display_size = "ORTHO", view.width * scale, 200 * scale
    lens.sensor_fit = "VERTICAL"  # a wide picture shows more than the square, not less
    lens.clip_start, lens.clip_end = 0.01 * depth * scale, 2 * depth * scale
    camera = bpy.data.objects.new(lens.name, lens)
    camera.parent = target
    camera.location, camera.rotation_euler = (0, depth * scale, 0), (math.pi / 2, 0, math.pi)
    collection.objects.link(target)
    collection.objects.link(camera)
    key_view(target, motion, scale)
    return camera


def origin_of(target: Any) -> Floats:
    """Where the script's origin is in the scene, by the empty that carries its camera."""
    return np.array(target[_ORIGIN_KEY])


def _depth(motion: Motion, view: Camera) -> float:
    """Nothing is clipped in depth, so the camera stands well clear of all that is on stage."""
    reach = length(motion.centres - view.place[:, None]) + np.abs(motion.semi_axes).max(axis=-1)
    return 1.05 * max(float(reach.max()), 4 * view.width)


def key_view(target: Any, motion: Motion, scale: float) -> None:
    """Sets or keys the empty that carries a camera, and that camera's light."""
    if target is None or (view := motion.camera) is None:
        return
    places, angles = (
        space.points(view.place, scale) + origin_of(target),
        space.view_angles(view.angles),
    )
    target.animation_data_clear()
    target.location, target.rotation_euler = places[0], angles[0]
    curves = changing("location", motion.frames, places, _TOLERANCE * scale)
    curves += changing("rotation_euler", motion.frames, angles, _TOLERANCE / _depth(motion, view))
    animate(target, target.name, curves)
    cameras = [each for each in target.children if each.type == "CAMERA"]
    if motion.light is not None and cameras:
        suns = [each.data for each in cameras[0].children if each.type == "LIGHT"]
        light = suns[0] if suns else add_light(cameras[0], target.users_collection[0])
        colours, tolerance = space.linear_colours(motion.light), colour_tolerance(motion.light)
        light.animation_data_clear()
        light.color = colours[0]
        animate(light, light.name, changing("color", motion.frames, colours, tolerance))


def add_light(camera: bpy.types.Object, collection: bpy.types.Collection) -> Any:
    """A sun over the viewer's left shoulder. It casts no shadows, or a room would be dark."""
    light: Any = bpy.data.lights.new(f"{collection.name} light", "SUN")
    light.energy, light.use_shadow = math.pi, False
    sun = bpy.data.objects.new(light.name, light)
    sun.parent, sun.rotation_euler = camera, (math.radians(-25), math.radians(-15), 0)
    collection.objects.link(sun)
    return light
