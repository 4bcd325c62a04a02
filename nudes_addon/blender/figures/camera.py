"""The script's own camera and light."""

import math
from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats, length
from ...motion.motion import Camera, Motion
from .. import space
from ..animation.keyed_values import KeyedValue, is_as_written, write
from ..fingerprints import protect
from ..skins.materials.materials import colour_tolerance

_ORIGIN_KEY = "nudes_origin"
_TOLERANCE = 0.25  # units in the picture
_WHITE = 255.0  # a light's colour, where a script gives it none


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


def check_view(target: Any, before: Motion, motion: Motion, scale: float, overwrite: bool) -> None:
    """Refuses a change of view that would replace the user's own keys or settings."""
    old, new = _values(target, before, scale), _values(target, motion, scale)
    in_the_way = (
        f"the {what} of {old[what].holder.name!r}"
        for what in _differing(old, new)
        if what in old and not is_as_written(old[what])
    )
    protect(in_the_way, overwrite)


def key_view(target: Any, motion: Motion, scale: float, before: Motion | None = None) -> None:
    """Sets or keys the empty that carries a camera, and that camera's light.

    What is the same as in the view `before` is left as the user has it.
    """
    if target is None or motion.camera is None:
        return
    old = _values(target, before, scale) if before else {}
    camera = _child(target, "CAMERA")
    if motion.light is not None and camera and not _child(camera, "LIGHT"):
        add_light(camera, target.users_collection[0])
    new = _values(target, motion, scale)
    for what in _differing(old, new):
        write(new[what], new[what].holder.name)


def _child(parent: Any, kind: str) -> Any:
    return parent and next((each for each in parent.children if each.type == kind), None)


def _values(target: Any, motion: Motion, scale: float) -> dict[str, KeyedValue]:
    """What the motion asks of the empty and the light, by the name that a message gives it."""
    if target is None or (view := motion.camera) is None:
        return {}
    frames, angles = motion.frames, space.view_angles(view.angles)
    places = space.points(view.place, scale) + origin_of(target)
    least_turn = _TOLERANCE / _depth(motion, view)
    values = {
        "location": KeyedValue(target, "location", frames, places, _TOLERANCE * scale),
        "rotation": KeyedValue(target, "rotation_euler", frames, angles, least_turn),
    }
    if sun := _child(_child(target, "CAMERA"), "LIGHT"):
        light = np.full((len(frames), 3), _WHITE) if motion.light is None else motion.light
        colours, tolerance = space.linear_colours(light), colour_tolerance(light)
        values["colour"] = KeyedValue(sun.data, "color", frames, colours, tolerance)
    return values


def _differing(old: dict[str, KeyedValue], new: dict[str, KeyedValue]) -> list[str]:
    return [what for what in new if what not in old or not old[what].is_like(new[what])]


def add_light(camera: bpy.types.Object, collection: bpy.types.Collection) -> Any:
    """A sun over the viewer's left shoulder. It casts no shadows, or a room would be dark."""
    light: Any = bpy.data.lights.new(f"{collection.name} light", "SUN")
    light.energy, light.use_shadow = math.pi, False
    sun = bpy.data.objects.new(light.name, light)
    sun.parent, sun.rotation_euler = camera, (math.radians(-25), math.radians(-15), 0)
    collection.objects.link(sun)
    return light
