"""Changes of mode and selection, and imports that leave nothing behind when they fail."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import bpy

from ..problems import NudesError

_KINDS = (
    *("objects", "collections", "armatures", "meshes", "metaballs", "cameras", "lights"),
    *("materials", "images", "actions", "worlds", "curves", "scenes", "texts"),
)


def view_layer() -> Any:
    return bpy.context.view_layer


def select_only(objects: Iterable[bpy.types.Object], active: bpy.types.Object | None) -> None:
    for each in list(view_layer().objects.selected):
        each.select_set(False)
    for each in objects:
        each.select_set(True)
    view_layer().objects.active = active


def _set_mode(mode: Any) -> None:
    # In a window, Blender hands operators the selection from before this call began.
    active = view_layer().objects.active
    with bpy.context.temp_override(active_object=active, object=active):
        bpy.ops.object.mode_set(mode=mode)


@contextmanager
def editing(armatures: list[bpy.types.Object]) -> Iterator[None]:
    """Edit mode on these armatures and no others."""
    select_only(armatures, armatures[0])
    _set_mode("EDIT")
    try:
        yield
    finally:
        _set_mode("OBJECT")


def pose(armature: bpy.types.Object) -> None:
    """Leaves the armature in pose mode."""
    if view_layer().objects.active:
        _set_mode("OBJECT")
    select_only([armature], armature)
    _set_mode("POSE")


def _surviving(each: Any, stand_in: Any) -> Any:
    try:
        return each and each.name and each
    except ReferenceError:
        return stand_in


def data_blocks() -> set[Any]:
    return {block for kind in _KINDS for block in getattr(bpy.data, kind)}


@contextmanager
def transaction(keep: bool = True, stand_in: Any = None) -> Iterator[None]:
    """Runs in object mode. On failure, or unless `keep`, all is put back as it was.

    With a `stand_in`, for any object that is gone by then, the selection and mode always are.
    """
    active, selected = view_layer().objects.active, list(view_layer().objects.selected)
    mode = active.mode if active else "OBJECT"
    if mode != "OBJECT":
        try:
            _set_mode("OBJECT")
        except RuntimeError:
            raise NudesError(
                f"{active.name!r} is hidden in {mode.lower()} mode; show it and leave that mode"
            ) from None
    scene: Any = bpy.context.scene
    before, markers, done = data_blocks(), len(scene.timeline_markers), False
    try:
        yield
        done = keep
    finally:
        if not done:
            bpy.data.batch_remove(data_blocks() - before)
            for marker in scene.timeline_markers[markers:]:
                scene.timeline_markers.remove(marker)
        if stand_in or not done:
            view_layer().update()
            now_active, *now_selected = (_surviving(o, stand_in) for o in (active, *selected))
            select_only(now_selected, now_active)
            if mode != "OBJECT" and now_active is active:
                with suppress(RuntimeError):  # never hide the failure that brought us here
                    _set_mode(mode)
