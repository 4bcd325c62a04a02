"""The scene's frame and markers, and temporary scenes that leave the user's own untouched."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import bpy
from bpy.types import Image, Material, Object, Scene, ShaderNodeTexImage

from ..motion.motion import Marker
from .context import transaction, view_layer
from .typed import current_scene, required

_LONGEST_MARKER_NAME = 63  # bytes, which is Blender's limit


def frame_rate() -> float:
    """Return the current scene's frames per second."""
    render = current_scene().render
    return float(render.fps / render.fps_base)


def replace_markers(old: Iterable[Marker], new: Iterable[Marker]) -> None:
    """Replace the `old` markers on the timeline with the `new`, adding none that is there already.

    A marker that keeps its name is moved rather than made again. One that the user has bound a
    camera to is never removed.
    """
    previous = _as_on_timeline(old)
    wanted = _as_on_timeline(new)
    if previous == wanted:
        return
    markers = current_scene().timeline_markers
    present = {(marker.frame, marker.name): marker for marker in markers}
    stale = [present[key] for key in previous if key in present and key not in wanted]
    missing = [key for key in wanted if key not in present]
    for frame, name in missing:
        namesake = next((marker for marker in stale if marker.name == name), None)
        if namesake:
            stale.remove(namesake)
            namesake.frame = frame
        else:
            markers.new(name, frame=frame).select = False
    for marker in stale:
        if not marker.camera:
            markers.remove(marker)


def _as_on_timeline(markers: Iterable[Marker]) -> dict[tuple[int, str], None]:
    """Return, as an ordered set, the whole frame and the cut name that Blender would store."""
    return dict.fromkeys(
        (round(frame), text.encode()[:_LONGEST_MARKER_NAME].decode(errors="ignore"))
        for frame, text in markers
    )


def go_to(frame: float) -> None:
    """Evaluate the current scene at a frame, which need not be whole."""
    _set_frame(current_scene(), frame)


def _set_frame(scene: Scene, frame: float) -> None:
    scene.frame_set(math.floor(frame), subframe=frame % 1)


@contextmanager
def at_frame(frame: float | None) -> Iterator[None]:
    """Evaluate the scene at this frame and go back afterwards. None means the current frame."""
    if frame is None:
        view_layer().update()
        yield
        return
    scene = current_scene()
    earlier_frame = scene.frame_current
    earlier_subframe = scene.frame_subframe
    go_to(frame)
    try:
        yield
    finally:
        scene.frame_set(earlier_frame, subframe=earlier_subframe)


@contextmanager
def alone_in_a_scene(subject: Object) -> Iterator[Callable[[float], Object]]:
    """Yield a function that evaluates an object at a frame, in a temporary scene of its own.

    Blender then evaluates the object and what it depends on, but not its skins or anything else.
    """
    user_scene = current_scene()
    scene = bpy.data.scenes.new("alone")
    scene.render.fps = user_scene.render.fps
    scene.render.fps_base = user_scene.render.fps_base
    scene.collection.objects.link(subject)

    def evaluated_at(frame: float) -> Object:
        _set_frame(scene, frame)
        return subject.evaluated_get(required(scene.view_layers[0].depsgraph))

    try:
        yield evaluated_at
    finally:
        bpy.data.scenes.remove(scene)


@contextmanager
def scratch_scene(name: str, fps: float) -> Iterator[Scene]:
    """Make an empty scene current, and afterwards remove it with all that was made meanwhile."""
    window = bpy.context.window or required(bpy.context.window_manager).windows[0]
    user_scene = window.scene
    with transaction(keep=False):
        scene = bpy.data.scenes.new(name)
        scene.render.fps = max(round(fps), 1)
        scene.render.fps_base = scene.render.fps / fps
        window.scene = scene
        try:
            with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
                yield scene
        finally:
            window.scene = user_scene


def images_in(scene: Scene) -> set[Image]:
    """Return the images that the materials of a scene's objects use."""
    materials = {slot.material for each in scene.objects for slot in each.material_slots}
    nodes = (node for material in materials if material for node in texture_nodes(material))
    return {required(node.image) for node in nodes}


def texture_nodes(material: Material) -> list[ShaderNodeTexImage]:
    """Return those of a material's nodes that show an image."""
    nodes = material.node_tree.nodes if material.node_tree else ()
    return [node for node in nodes if isinstance(node, ShaderNodeTexImage) and node.image]
