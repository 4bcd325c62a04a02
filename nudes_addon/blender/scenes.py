"""Scene settings, and a scene apart from the user's for writing files."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from ..motion.motion import Marker
from .context import transaction, view_layer


def frame_rate() -> float:
    scene: Any = bpy.context.scene
    return float(scene.render.fps / scene.render.fps_base)


def replace_markers(old: Iterable[Marker], new: Iterable[Marker]) -> None:
    """On the timeline. One that is there already is not added again.

    One that the user has bound a camera to moves with its name, and is never removed.
    """
    was, wanted = (
        dict.fromkeys(
            (round(frame), text.encode()[:63].decode(errors="ignore")) for frame, text in each
        )
        for each in (old, new)
    )
    if was == wanted:
        return
    scene: Any = bpy.context.scene
    present = {(each.frame, each.name): each for each in scene.timeline_markers}
    stale = [present[key] for key in was if key in present and key not in wanted]
    for frame, name in (key for key in wanted if key not in present):
        if moved := next((each for each in stale if each.name == name), None):
            stale.remove(moved)
            moved.frame = frame
        else:
            scene.timeline_markers.new(name, frame=frame).select = False
    for marker in (each for each in stale if not each.camera):
        scene.timeline_markers.remove(marker)


def go_to(frame: float) -> None:
    scene: Any = bpy.context.scene
    scene.frame_set(math.floor(frame), subframe=frame % 1)


@contextmanager
def at_frame(frame: float | None) -> Iterator[None]:
    """The scene evaluated at this frame, or at the present one."""
    scene: Any = bpy.context.scene
    present = scene.frame_current, scene.frame_subframe
    if frame is None:
        view_layer().update()
        yield
        return
    go_to(frame)
    try:
        yield
    finally:
        scene.frame_set(present[0], subframe=present[1])


@contextmanager
def alone_in_a_scene(chosen: Any) -> Iterator[Callable[[float], Any]]:
    """Gives what evaluates the object at a frame, with what it depends on but with no skins."""
    own: Any = bpy.context.scene
    scene: Any = bpy.data.scenes.new("alone")
    scene.render.fps, scene.render.fps_base = own.render.fps, own.render.fps_base
    scene.collection.objects.link(chosen)

    def evaluated_at(frame: float) -> Any:
        scene.frame_set(math.floor(frame), subframe=frame % 1)
        return chosen.evaluated_get(scene.view_layers[0].depsgraph)

    try:
        yield evaluated_at
    finally:
        bpy.data.scenes.remove(scene)


@contextmanager
def scratch_scene(name: str, fps: float) -> Iterator[Any]:
    """An empty scene that is current for a while, and then goes with all that was made in it."""
    manager: Any = bpy.context.window_manager
    window = bpy.context.window or manager.windows[0]
    own = window.scene
    with transaction(keep=False):
        scene: Any = bpy.data.scenes.new(name)
        scene.render.fps = max(round(fps), 1)
        scene.render.fps_base = scene.render.fps / fps
        window.scene = scene
        try:
            with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
                yield scene
        finally:
            window.scene = own


def images_in(scene: Any) -> set[Any]:
    """Those that its materials show."""
    materials = {slot.material for each in scene.objects for slot in each.material_slots}
    trees = (each.node_tree for each in materials if each and each.node_tree)
    nodes = (node for tree in trees for node in tree.nodes if node.type == "TEX_IMAGE")
    return {node.image for node in nodes if node.image}
