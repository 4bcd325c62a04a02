"""What Blender calls without a click: after each change to the scene, and on a timer."""

from contextlib import suppress

import bpy
from bpy.types import Depsgraph, Scene

from .. import api
from ..blender.animation.own_layer import watch_own_layers
from ..blender.reload.disk import has_newer_files, watched_files
from ..blender.skins.metaballs import separate_families
from ..blender.sources.source import Source, every_source
from .context import window_manager_of

FOLLOW_KEY = "nudes_follow"  # on the text of a source that reloads when its files change
_FOLLOW_INTERVAL = 1.0  # seconds between looks at the files

# By the name of a source's edits, its files and their modification times at the last look.
_last_seen: dict[str, object] = {}


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def separate_duplicates(scene: Scene, depsgraph: Depsgraph) -> None:
    """Keeps a duplicated figure's metaballs from melting into the original's."""
    if not depsgraph.id_type_updated("META"):
        return
    # Duplicating adds to a collection, which moving and posing do not.
    if depsgraph.id_type_updated("COLLECTION") or depsgraph.id_type_updated("SCENE"):
        separate_families(scene.objects)


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def find_own_layers(*_: object) -> None:
    """Has the user's keys eased in a layer that was opened with its file, or was appended."""
    watch_own_layers()


def follow_files() -> float:
    """Reloads each followed source whose files have changed, and returns the seconds to wait."""
    if any(text.get(FOLLOW_KEY) for text in bpy.data.texts):
        # The dancers of one score share their texts, and one reload serves them all.
        followed = {each.edits: each for each in every_source() if each.text.get(FOLLOW_KEY)}
        for source in followed.values():
            # The file may be half written. A reload puts its own error in the Warnings panel.
            with suppress(OSError, api.NudesError):
                _reload_if_changed(source)
    return _FOLLOW_INTERVAL


def _reload_if_changed(source: Source) -> None:
    paths = watched_files(source.state.recipe)
    times = [path.stat().st_mtime if path.exists() else None for path in paths]
    if _last_seen.get(source.edits.name) == (paths, times):
        return
    _last_seen[source.edits.name] = paths, times
    _redraw_windows()
    if has_newer_files(source):
        api.reload(source.armature)
        bpy.ops.ed.undo_push(message="Reload")


def _redraw_windows() -> None:
    for window in window_manager_of(bpy.context).windows:
        for area in window.screen.areas:
            area.tag_redraw()
