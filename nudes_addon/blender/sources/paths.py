"""Where a source's file is.

The path is the `filepath` of the source's Text. Blender keeps that relative to the .blend, and
mends it on Save As and in Find Missing Files, as it does an image's.
"""

import atexit
import os
from contextlib import suppress
from pathlib import Path, PureWindowsPath

import bpy
from bpy.types import Text

from ..handlers import Handlers, add_handlers, remove_handlers

SOURCE_KEY = "nudes_source"  # It marks the Text of a source.

# While a first save is under way, this has the name and the earlier path of each source's Text.
_made_relative: list[tuple[str, str]] = []


def file_of(text: Text | None) -> Path | None:
    """Return the absolute path of a Text's file, or None if it has no file."""
    if text is None or not text.filepath:
        return None
    return absolute(bpy.path.abspath(text.filepath, library=text.library))


def absolute(path: str | os.PathLike[str]) -> Path:
    """Return an absolute path with no `..` in it.

    Symbolic links are not resolved, since a score's folder is the one that its link is in.
    """
    return Path(os.path.abspath(path))  # noqa: PTH100


def point_at(text: Text, path: Path) -> None:
    """Make `path` the Text's file, relative to the .blend as soon as that has been saved."""
    text.filepath = _relative_to_blend(path, bpy.data.filepath)
    # The Text Editor would otherwise go on offering to resolve a conflict that is over.
    with suppress(RuntimeError), bpy.context.temp_override(edit_text=text):
        bpy.ops.text.resolve_conflict(resolution="IGNORE")
    if not bpy.data.filepath:
        add_handlers(_save_handlers())


def _relative_to_blend(path: Path, blend: str) -> str:
    """Return a path that begins with //, or the path unchanged if it cannot be made relative."""
    if not blend:
        return str(path)
    try:
        return bpy.path.relpath(str(path), start=str(Path(blend).parent))
    except ValueError:  # Windows has no path from one drive to another.
        return str(path)


def _save_handlers() -> Handlers:
    handlers = bpy.app.handlers
    return [
        (handlers.save_pre, _before_first_save),
        (handlers.save_post, _after_first_save),
        (handlers.save_post_fail, _after_first_save),
    ]


@atexit.register
def remove_save_handlers() -> None:
    remove_handlers(_save_handlers())


def _before_first_save(blend: str, *_: object) -> None:
    """Make the sources' paths relative, as Blender does on a first Save As but not for a script."""
    if bpy.data.filepath or not blend:
        return
    for text in bpy.data.texts:
        path = file_of(text) if text.get(SOURCE_KEY) else None
        if path:
            _made_relative.append((text.name, text.filepath))
            text.filepath = _relative_to_blend(path, str(absolute(blend)))


def _after_first_save(*_: object) -> None:
    """Put the paths back if the .blend still has no path, as after a failure or a Save Copy."""
    if not bpy.data.filepath:
        for name, earlier_path in _made_relative:
            bpy.data.texts[name].filepath = earlier_path
    _made_relative.clear()


def file_from_version_1(stored: str) -> Path | None:
    """Find a source's file from the absolute path that version 1 of the stored state holds.

    The project may have been copied to another folder or machine since. So a file near the .blend
    whose path ends in the same way is preferred to the one that is named.
    """
    named = Path(stored)
    parts = PureWindowsPath(stored).parts  # A Windows path splits at either kind of slash.
    if len(parts) == 1:
        return None
    if bpy.data.filepath:
        blend_folder = Path(bpy.data.filepath).parent
        if named.is_relative_to(blend_folder):
            return named
        endings = [parts[start:] for start in range(1, len(parts))]
        candidates = [blend_folder.joinpath(*ending) for ending in endings]
        # The .blend may also have a folder of its own, beside that of the scores.
        candidates += [blend_folder.parent.joinpath(*ending) for ending in endings[:-1]]
        found = next(filter(os.path.isfile, candidates), None)
        if found:
            return found
    return named if named.is_absolute() else None


def for_another_blend(path: Path, blend: Path) -> str:
    """Return a source's path as an exported .blend may hold it, or "" if it may hold none.

    An export must not reveal this machine's folders. So the path is kept only if the two files
    belong to one project: they lie side by side, or they share a folder that is neither the user's
    home nor above it.
    """
    blend = absolute(blend)
    try:
        shared = Path(os.path.commonpath([path, blend.parent]))
    except ValueError:
        return ""
    is_beside = shared == blend.parent == path.parent
    is_private = shared == Path(shared.anchor) or Path.home().is_relative_to(shared)
    if is_private and not is_beside:
        return ""
    return _relative_to_blend(path, str(blend))
