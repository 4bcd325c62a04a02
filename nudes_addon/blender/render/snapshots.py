"""What can be seen in the scene, packed up for another process to take pictures of."""

import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...body.figure import Figure
from ...geometry.arrays import Floats
from ...motion.camera_framing import dancers_of, framed
from ...motion.company import together
from ...motion.motion import Motion
from ...problems import UsageError
from .. import space, stored
from ..animation.playback import keyed_range
from ..collisions.stage import Stage
from ..context import view_layer
from ..figures.camera import add_camera, origin_of
from ..rig.rig import Rig, armature_of
from ..scenes import at_frame, frame_rate, go_to
from ..sources.source import VIEW_KEY, Source

_SHAPES = ("MESH", "CURVE", "CURVES", "SURFACE", "META", "FONT", "POINTCLOUD", "VOLUME")
_COLLECTION = "NUDES snapshot"
_SCALE = 0.001  # where no figure has one of its own


class Snapshot(NamedTuple):
    blend: bytes  # a file of one collection
    scale: float  # metres to a unit of the outline
    outline: Motion  # the figures' ellipsoids, and an unseen box round each other thing


def take_snapshot(source: Source | None) -> Snapshot:
    """Over all its keyed frames. The `source` gives the bars, the view and the light."""
    view_layer().update()
    seen = [each for each in view_layer().objects if _is_seen(each)]
    if not seen:
        raise UsageError("there is nothing to be seen in the scene")
    things: dict[Any, list[Any]] = defaultdict(list)
    for each in seen:
        things[armature_of(each) or each.find_armature() or each].append(each)
    written = _performed(source) if source else None
    keyed = [*things, *seen, *(getattr(each.data, "shape_keys", None) for each in seen)]
    frames = _frames(keyed, written)
    rigs = [rig for owner in things if (rig := Rig.of(owner))]
    others = [own for owner, own in things.items() if not armature_of(owner)]
    scale = rigs[0].scale if rigs else _SCALE
    motions = [Stage(rigs, frames).things([]).motion] if rigs else []
    motions += [_boxes(others, frames, scale)] if others else []
    outline = together(motions, [[0]] * len(motions), [""] * len(motions))
    # Unjoined, each part is drawn where Blender has it, however it has grown or come apart.
    outline = replace(outline, dancers=(), joined=np.broadcast_to(False, outline.joined.shape))
    if source and written:
        outline = _as_written(outline, scale, source, written)
    return Snapshot(_packed(seen), scale, outline)


def _performed(source: Source) -> Motion:
    rests = [rig.rest for each in source.company(False) if (rig := Rig.of(each.armature))]
    return replace(source.state.recipe, written_keys=False).perform(rests)


def _is_seen(each: Any) -> bool:
    is_shape = each.type in _SHAPES or each.instance_collection
    return bool(is_shape and each.visible_get() and not each.hide_render)


def _frames(owners: list[Any], written: Motion | None) -> Floats:
    """A source may end on a stillness, which has no keys."""
    scene: Any = bpy.context.scene
    ends = [*(keyed_range(*filter(None, owners)) or ()), *(written.frames if written else ())]
    ends = ends or [scene.frame_start, scene.frame_end]
    return np.arange(np.floor(min(ends)), np.ceil(max(ends) - 1e-6) + 1)


def _boxes(things: list[list[Any]], frames: Floats, scale: float) -> Motion:
    found = np.empty((len(frames), len(things), 2, 3))
    with at_frame(float(frames[0])):
        for row, frame in enumerate(frames.tolist()):
            go_to(frame)
            found[row] = [_box(objects) for objects in things]
    centres = space.from_points(found.mean(axis=2), scale)
    sizes = np.abs(space.from_points(np.ptp(found, axis=2), scale)) / 2 + 1
    names, count = tuple(objects[0].name for objects in things), len(frames)
    return Motion(
        Figure(names, sizes[0], (), np.zeros((0, 2, 3))),
        frames,
        centres,
        np.broadcast_to(np.eye(3), (count, len(names), 3, 3)),
        sizes,
        np.broadcast_to(0.0, sizes.shape),
        np.broadcast_to(0.0, sizes.shape[:2]),
        (),
        np.zeros((count, 0, 2, 3)),
        np.zeros((count, 0), dtype=bool),
        rate=frame_rate(),
    )


def _box(objects: list[Any]) -> Floats:
    """Its low and high corners in the world, as it is now deformed."""
    shown = [each.evaluated_get(view_layer().depsgraph) for each in objects]
    corners = np.vstack(
        [np.c_[np.array(o.bound_box), np.ones(8)] @ np.array(o.matrix_world)[:3].T for o in shown]
    )
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def _as_written(outline: Motion, scale: float, source: Source, written: Motion) -> Motion:
    rows = np.searchsorted(written.frames, outline.frames - 1e-6).clip(0, len(written.frames) - 1)
    sampled, opacities = written.resampled(lambda array: array[rows]), outline.opacities.copy()
    for part in np.flatnonzero(np.ptp(sampled.opacities, axis=0)):
        if written.parts[part] in outline.parts:
            opacities[:, outline.parts.index(written.parts[part])] = sampled.opacities[:, part]
    carrier, ratio = source.action.get(VIEW_KEY), stored.load(source.armature.data)["scale"] / scale
    if view := carrier and sampled.camera:
        origin = space.from_points(origin_of(carrier), scale)
        view = view._replace(place=view.place * ratio + origin, width=view.width * ratio)
    kept = {name: getattr(written, name) for name in ("counts", "workings", "source")}
    return replace(outline, camera=view, light=sampled.light, opacities=opacities, **kept)


def _packed(objects: list[Any]) -> bytes:
    collection: Any = bpy.data.collections.new(_COLLECTION)
    try:
        for each in objects:
            collection.objects.link(each)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "seen.blend")
            bpy.data.libraries.write(str(path), {collection}, path_remap="ABSOLUTE")
            return path.read_bytes()
    finally:
        bpy.data.collections.remove(collection)


def unpack(blend: bytes, path: Path, outline: Motion, scale: float, scene: Any) -> None:
    """Into a scratch scene, which gets a camera. The `path` is for a copy of the file."""
    path.write_bytes(blend)
    libraries: Any = bpy.data.libraries
    with libraries.load(str(path)) as (_, taken):
        taken.collections = [_COLLECTION]
    scene.collection.children.link(taken.collections[0])
    view = outline.camera or framed(outline, dancers_of(outline))
    motion = replace(outline, camera=view)
    scene.camera = add_camera(motion, view, scale, np.zeros(3), scene.collection)
