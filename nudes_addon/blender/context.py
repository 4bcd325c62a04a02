"""Changes of mode and selection, and transactions that leave nothing behind when they fail."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, cast

import bpy
from bpy.types import ID, Object, ViewLayer

from ..problems import NudesError
from .typed import current_scene, required

# The collections of `bpy.data` from which a failed transaction removes what is new.
_DATA_COLLECTIONS = (
    *("objects", "collections", "armatures", "meshes", "metaballs", "cameras", "lights"),
    *("materials", "images", "actions", "worlds", "curves", "scenes", "texts"),
)


def view_layer() -> ViewLayer:
    return required(bpy.context.view_layer)


def select_only(objects: Iterable[Object], active: Object | None) -> None:
    """Replace the selection and the active object."""
    for selected in list(view_layer().objects.selected):
        selected.select_set(False)
    for wanted in objects:
        wanted.select_set(True)
    view_layer().objects.active = active


def _set_mode(mode: str) -> None:
    # In a window, Blender hands operators the selection from before this call began.
    active = view_layer().objects.active
    with bpy.context.temp_override(active_object=active, object=active):
        bpy.ops.object.mode_set(mode=cast("Any", mode))


@contextmanager
def editing(armatures: list[Object]) -> Iterator[None]:
    """Enter edit mode on these armatures and no others, and return to object mode afterwards."""
    select_only(armatures, armatures[0])
    _set_mode("EDIT")
    try:
        yield
    finally:
        _set_mode("OBJECT")


def pose(armature: Object) -> None:
    """Select only this armature, and leave it in pose mode."""
    if view_layer().objects.active:
        _set_mode("OBJECT")
    select_only([armature], armature)
    _set_mode("POSE")


def data_blocks() -> set[ID]:
    """Return every data-block of the kinds that an import may create."""
    return {block for kind in _DATA_COLLECTIONS for block in getattr(bpy.data, kind)}


class _Selection(NamedTuple):
    """The selection and the mode, as they were when a transaction began."""

    active: Object | None
    selected: list[Object]
    mode: str

    @classmethod
    def current(cls) -> "_Selection":
        objects = view_layer().objects
        active = objects.active
        return cls(active, list(objects.selected), active.mode if active else "OBJECT")

    def enter_object_mode(self) -> None:
        if self.mode == "OBJECT":
            return
        try:
            _set_mode("OBJECT")
        except RuntimeError:
            name = required(self.active).name
            raise NudesError(
                f"{name!r} is hidden in {self.mode.lower()} mode; show it and leave that mode"
            ) from None

    def restore(self, stand_in: Object | None) -> None:
        """Select the same objects again, with `stand_in` for any that has been removed."""
        view_layer().update()
        active = stand_in if _is_removed(self.active) else self.active
        selected = [stand_in if _is_removed(each) else each for each in self.selected]
        select_only(filter(None, selected), active)
        if self.mode != "OBJECT" and active is self.active:
            # An error here must not hide the one that ended the transaction.
            with suppress(RuntimeError):
                _set_mode(self.mode)


def _is_removed(candidate: Object | None) -> bool:
    """Return whether this refers to an object that is gone, which only reading it can tell."""
    if candidate is None:
        return False
    try:
        _ = candidate.name
    except ReferenceError:
        return True
    return False


@contextmanager
def transaction(keep: bool = True, stand_in: Object | None = None) -> Iterator[None]:
    """Run a block in object mode, and roll it back if it fails or if `keep` is false.

    Rolling back removes the new data-blocks and timeline markers, and restores the selection and
    the mode. With a `stand_in`, the selection and the mode are restored on success too, and the
    stand-in takes the place of any selected object that the block removed.
    """
    selection = _Selection.current()
    selection.enter_object_mode()
    scene = current_scene()
    blocks_before = data_blocks()
    marker_count = len(scene.timeline_markers)
    is_committed = False
    try:
        yield
        is_committed = keep
    finally:
        if not is_committed:
            bpy.data.batch_remove(list(data_blocks() - blocks_before))
            for marker in scene.timeline_markers[marker_count:]:
                scene.timeline_markers.remove(marker)
        if stand_in or not is_committed:
            selection.restore(stand_in)
