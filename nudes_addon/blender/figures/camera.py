"""A script's own camera and light.

They form a chain of parents. An empty, called the target, has the script's PLACE as its location
and its OBSERVE as its rotation. An orthographic camera looks at the target, and carries the light.
"""

import math
from typing import cast

import bpy
import numpy as np
from bpy.types import ID, Collection, Object, SunLight

from ...geometry.arrays import Floats, length
from ...motion.motion import Camera, Motion
from .. import space
from ..animation.keyed_values import KeyedValue, is_as_written, write
from ..fingerprints import protect
from ..skins.materials.materials import colour_tolerance
from ..typed import required

_ORIGIN_KEY = "nudes_origin"  # on the target
_PICTURE_TOLERANCE = 0.25  # NUDES units by which keyframe reduction may shift the picture
_WHITE = 255.0  # the light's colour, where a script gives it none

# How large the two objects are drawn in the viewport, in NUDES units.
_TARGET_DISPLAY_SIZE = 50
_CAMERA_DISPLAY_SIZE = 200

# A script clips nothing in depth, so the camera stands well clear of all that is on stage.
_LEAST_DISTANCE = 4  # widths of the picture
_DISTANCE_MARGIN = 1.05
_NEAR_CLIP = 0.01  # of the camera's distance
_FAR_CLIP = 2  # of the camera's distance

_FACING_TARGET = (math.pi / 2, 0, math.pi)  # Euler angles that look along -Y with Z up
_OVER_LEFT_SHOULDER = (math.radians(-25), math.radians(-15), 0)  # Euler angles, from the camera's


def add_camera(
    motion: Motion, view: Camera, scale: float, origin: Floats, collection: Collection
) -> Object:
    """Create and key the target, the camera and any light, and return the camera.

    `origin` is where the script's origin is in the scene.
    """
    target = bpy.data.objects.new(f"{collection.name} view", None)
    target.rotation_mode = "XZY"
    target.empty_display_size = _TARGET_DISPLAY_SIZE * scale
    target[_ORIGIN_KEY] = origin.tolist()

    distance = _camera_distance(motion, view)
    lens = _new_lens(f"{collection.name} camera", view.width, distance, scale)
    camera = bpy.data.objects.new(lens.name, lens)
    camera.parent = target
    camera.location = (0, distance * scale, 0)
    camera.rotation_euler = _FACING_TARGET

    collection.objects.link(target)
    collection.objects.link(camera)
    key_view(target, motion, scale)
    return camera


def _new_lens(name: str, width: float, distance: float, scale: float) -> bpy.types.Camera:
    lens = bpy.data.cameras.new(name)
    lens.type = "ORTHO"
    lens.ortho_scale = width * scale
    lens.display_size = _CAMERA_DISPLAY_SIZE * scale
    lens.sensor_fit = "VERTICAL"  # A wide picture then shows more than the square, not less.
    lens.clip_start = _NEAR_CLIP * distance * scale
    lens.clip_end = _FAR_CLIP * distance * scale
    return lens


def add_light(camera: Object, collection: Collection) -> SunLight:
    """Add a sun over the viewer's left shoulder. It casts no shadows, or a room would be dark."""
    light = cast("SunLight", bpy.data.lights.new(f"{collection.name} light", "SUN"))
    light.energy = math.pi
    light.use_shadow = False
    sun = bpy.data.objects.new(light.name, light)
    sun.parent = camera
    sun.rotation_euler = _OVER_LEFT_SHOULDER
    collection.objects.link(sun)
    return light


def origin_of(target: Object) -> Floats:
    """Return where a script's origin is in the scene, given its camera's target."""
    return np.array(target[_ORIGIN_KEY])


def _camera_distance(motion: Motion, view: Camera) -> float:
    """Return a distance from the target, in NUDES units, that no part ever reaches."""
    to_centres = length(motion.centres - view.place[:, None])
    radii = np.abs(motion.semi_axes).max(axis=-1)
    farthest = float((to_centres + radii).max())
    return _DISTANCE_MARGIN * max(farthest, _LEAST_DISTANCE * view.width)


def check_view(
    target: Object | None, before: Motion, motion: Motion, scale: float, overwrite: bool
) -> None:
    """Raise an error if a change of view would replace the user's own keys or settings."""
    old = _view_values(target, before, scale)
    new = _view_values(target, motion, scale)
    edited = [
        f"the {label} of {_holder_name(old[label])!r}"
        for label in _differing(old, new)
        if label in old and not is_as_written(old[label])
    ]
    protect(edited, overwrite)


def key_view(
    target: Object | None, motion: Motion, scale: float, before: Motion | None = None
) -> None:
    """Set or key the target and the light, adding a light if the motion needs one.

    A property that is the same as in the motion `before` is left as the user has it.
    """
    if target is None or motion.camera is None:
        return
    old = _view_values(target, before, scale) if before else {}
    camera = _child_of_type(target, "CAMERA")
    if motion.light is not None and camera and not _child_of_type(camera, "LIGHT"):
        add_light(camera, target.users_collection[0])
    new = _view_values(target, motion, scale)
    for label in _differing(old, new):
        write(new[label], action_name=_holder_name(new[label]))


def _holder_name(value: KeyedValue) -> str:
    return cast("ID", value.holder).name


def _child_of_type(parent: Object | None, object_type: str) -> Object | None:
    if parent is None:
        return None
    return next((child for child in parent.children if child.type == object_type), None)


def _view_values(target: Object | None, motion: Motion, scale: float) -> dict[str, KeyedValue]:
    """Return what the motion asks of the target and the light, by the label that messages use."""
    view = motion.camera
    if target is None or view is None:
        return {}
    frames = motion.frames
    locations = space.points(view.place, scale) + origin_of(target)
    angles = space.view_angles(view.angles)
    angle_tolerance = _PICTURE_TOLERANCE / _camera_distance(motion, view)
    values = {
        "location": KeyedValue(target, "location", frames, locations, _PICTURE_TOLERANCE * scale),
        "rotation": KeyedValue(target, "rotation_euler", frames, angles, angle_tolerance),
    }
    sun = _child_of_type(_child_of_type(target, "CAMERA"), "LIGHT")
    if sun:
        srgb = np.full((len(frames), 3), _WHITE) if motion.light is None else motion.light
        colours = space.linear_colours(srgb)
        light = required(sun.data)
        values["colour"] = KeyedValue(light, "color", frames, colours, colour_tolerance(srgb))
    return values


def _differing(old: dict[str, KeyedValue], new: dict[str, KeyedValue]) -> list[str]:
    return [label for label in new if label not in old or not old[label].is_like(new[label])]
