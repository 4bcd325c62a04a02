"""Packs up what can be seen in the scene, for another process to render.

The objects go in a .blend file. With them goes an "outline": a Motion that has the figures'
ellipsoids and an unseen box round each other thing. Cameras are framed by that, and line styles
draw it.
"""

import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Object, Scene

from ...body.figure import Figure
from ...geometry.arrays import Floats
from ...motion.camera_framing import dancers_of, framed
from ...motion.company import together
from ...motion.motion import Camera, Motion
from ...problems import UsageError
from .. import space, stored
from ..animation.playback import keyed_range
from ..collisions.stage import Stage
from ..context import view_layer
from ..figures.camera import add_camera, origin_of
from ..rig.rig import Rig, armature_of
from ..scenes import at_frame, frame_rate, go_to
from ..sources.source import VIEW_KEY, Source
from ..typed import Animatable, armature_data, current_scene, required

_RENDERED_TYPES = ("MESH", "CURVE", "CURVES", "SURFACE", "META", "FONT", "POINTCLOUD", "VOLUME")
_COLLECTION_NAME = "NUDES snapshot"
_DEFAULT_SCALE = 0.001  # Metres to a unit, for a scene with no figure to give its own.
_FRAME_ROUNDING = 1e-6  # In frames. A time this near to a frame counts as on it.
_BOX_PADDING = 1  # In NUDES units. It gives a flat thing some thickness.


class Snapshot(NamedTuple):
    blend: bytes  # The contents of a .blend file that has one collection.
    scale: float  # The metres in a unit of the outline.
    outline: Motion


def take_snapshot(source: Source | None) -> Snapshot:
    """Pack the visible objects, and outline them over all their keyed frames.

    The `source`, if there is one, gives the bars, the view and the light.
    """
    view_layer().update()
    visible = [obj for obj in view_layer().objects if _is_rendered(obj)]
    if not visible:
        raise UsageError("there is nothing to be seen in the scene")
    # The meshes of one figure or character are one thing, known by its armature.
    things: dict[Object, list[Object]] = defaultdict(list)
    for obj in visible:
        owner = armature_of(obj) or obj.find_armature() or obj
        things[owner].append(obj)

    written = _perform(source) if source else None
    shape_keys = filter(None, (getattr(obj.data, "shape_keys", None) for obj in visible))
    frames = _frames_of([*things, *visible, *shape_keys], written)
    outline, scale = _outline_of(things, frames)
    if source and written:
        outline = _with_source_settings(outline, scale, source, written)
    return Snapshot(_packed(visible), scale, outline)


def unpack(blend: bytes, path: Path, outline: Motion, scale: float, scene: Scene) -> None:
    """Add a snapshot's objects and a camera to a scratch scene. The file is written to `path`."""
    path.write_bytes(blend)
    libraries: Any = bpy.data.libraries  # The stubs do not know that `load` is a context manager.
    with libraries.load(str(path)) as (_, data_to):
        data_to.collections = [_COLLECTION_NAME]
    scene.collection.children.link(data_to.collections[0])
    view = outline.camera or framed(outline, dancers_of(outline))
    motion = replace(outline, camera=view)
    scene.camera = add_camera(motion, view, scale, np.zeros(3), scene.collection)


def _is_rendered(obj: Object) -> bool:
    has_geometry = obj.type in _RENDERED_TYPES or obj.instance_collection
    return bool(has_geometry and obj.visible_get() and not obj.hide_render)


def _perform(source: Source) -> Motion:
    """Return the motion that the source's text gives its figures."""
    rigs = [Rig.of(member.armature) for member in source.company(may_write=False)]
    rests = [rig.rest for rig in rigs if rig]
    return replace(source.state.recipe, written_keys=False).perform(rests)


def _frames_of(owners: list[Animatable], written: Motion | None) -> Floats:
    """Return the whole frames that cover the keys and the source, or else the scene's range."""
    times = list(keyed_range(*owners) or ())
    if written:  # A source may end on a stillness, which has no keys.
        times.extend(written.frames)
    if not times:
        times = [current_scene().frame_start, current_scene().frame_end]
    first = np.floor(min(times))
    last = np.ceil(max(times) - _FRAME_ROUNDING)
    frames: Floats = np.arange(first, last + 1)
    return frames


def _outline_of(things: dict[Object, list[Object]], frames: Floats) -> tuple[Motion, float]:
    """Return the outline of the things, and the metres in one of its units."""
    rigs = [rig for rig in map(Rig.of, things) if rig]
    others = [objects for owner, objects in things.items() if not armature_of(owner)]
    scale = rigs[0].scale if rigs else _DEFAULT_SCALE
    motions = []
    if rigs:
        motions.append(Stage(rigs, frames).things([]).motion)
    if others:
        motions.append(_box_motion(others, frames, scale))
    outline = together(motions, [[0]] * len(motions), [""] * len(motions))
    # Unjoined, each part is drawn where Blender has it, however it has grown or come apart.
    unjoined = np.broadcast_to(False, outline.joined.shape)
    return replace(outline, dancers=(), joined=unjoined), scale


def _box_motion(things: list[list[Object]], frames: Floats, scale: float) -> Motion:
    """Return a motion with one transparent part for each thing, the size of its bounding box."""
    bounds = np.empty((len(frames), len(things), 2, 3))
    with at_frame(float(frames[0])):
        for row, frame in enumerate(frames.tolist()):
            go_to(frame)
            bounds[row] = [_world_bounds(objects) for objects in things]
    extents = space.from_points(np.ptp(bounds, axis=2), scale)
    semi_axes = np.abs(extents) / 2 + _BOX_PADDING
    names = tuple(objects[0].name for objects in things)
    return Motion(
        figure=Figure(names, semi_axes[0], (), np.zeros((0, 2, 3))),
        frames=frames,
        centres=space.from_points(bounds.mean(axis=2), scale),
        orientations=np.broadcast_to(np.eye(3), (len(frames), len(names), 3, 3)),
        semi_axes=semi_axes,
        colours=np.broadcast_to(0.0, semi_axes.shape),
        opacities=np.broadcast_to(0.0, semi_axes.shape[:2]),
        joints=(),
        offsets=np.zeros((len(frames), 0, 2, 3)),
        joined=np.zeros((len(frames), 0), dtype=bool),
        rate=frame_rate(),
    )


def _world_bounds(objects: list[Object]) -> Floats:
    """Return the lower and upper corners, shape (2, 3), of the objects as they are deformed."""
    corners = []
    for obj in objects:
        evaluated = obj.evaluated_get(required(view_layer().depsgraph))
        homogeneous = np.c_[np.array(evaluated.bound_box), np.ones(8)]
        corners.append(homogeneous @ np.array(evaluated.matrix_world)[:3].T)
    every_corner = np.vstack(corners)
    return np.array([every_corner.min(axis=0), every_corner.max(axis=0)])


def _with_source_settings(outline: Motion, scale: float, source: Source, written: Motion) -> Motion:
    """Return the outline with the source's camera, light, bars and changing opacities."""
    rows = np.searchsorted(written.frames, outline.frames - _FRAME_ROUNDING)
    rows = rows.clip(0, len(written.frames) - 1)
    resampled = written.resampled(lambda array: array[rows])
    opacities = outline.opacities.copy()
    fading_parts = np.flatnonzero(np.ptp(resampled.opacities, axis=0))
    for part in fading_parts:
        name = written.parts[part]
        if name in outline.parts:
            opacities[:, outline.parts.index(name)] = resampled.opacities[:, part]
    return replace(
        outline,
        camera=_source_camera(source, resampled.camera, scale),
        light=resampled.light,
        opacities=opacities,
        rate=written.rate,
        counts=written.counts,
        counts_beginnings=written.counts_beginnings,
        workings=written.workings,
        source=written.source,
    )


def _source_camera(source: Source, camera: Camera | None, scale: float) -> Camera | None:
    """Return the source's camera in the outline's space, if it still has one in the scene."""
    pivot = source.action.get(VIEW_KEY)
    if not pivot or not camera:
        return None
    ratio = stored.load(armature_data(source.armature))["scale"] / scale
    origin = space.from_points(origin_of(pivot), scale)
    return camera._replace(place=camera.place * ratio + origin, width=camera.width * ratio)


def _packed(objects: list[Object]) -> bytes:
    """Return a .blend library with these objects in one collection, and all that they use."""
    collection = bpy.data.collections.new(_COLLECTION_NAME)
    try:
        for obj in objects:
            collection.objects.link(obj)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "seen.blend")
            bpy.data.libraries.write(str(path), {collection}, path_remap="ABSOLUTE")
            return path.read_bytes()
    finally:
        bpy.data.collections.remove(collection)
