"""Where a source's file is.

The path is the `filepath` of the source's Text, which Blender keeps relative to the .blend, and
mends on Save As and in Find Missing Files, as it does an image's.
"""

import atexit
import os
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

import bpy

SOURCE_KEY = "nudes_source"  # It marks the Text of a source.
_made_relative: list[tuple[str, str]] = []  # Each text's name and path, while a save is under way.


def file_of(text: bpy.types.Text | None) -> Path | None:
    if text is None or not text.filepath:
        return None
    return absolute(bpy.path.abspath(text.filepath, library=text.library))


def absolute(path: str | os.PathLike[str]) -> Path:
    """With no `..`, but with its links, as a score's folder is the one that its link is in."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def point_at(text: bpy.types.Text, path: Path) -> None:
    """Makes that the text's file."""
    text.filepath = _from_blend(path, bpy.data.filepath)
    # The Text Editor would otherwise go on offering to resolve a conflict that is over.
    with suppress(RuntimeError), bpy.context.temp_override(edit_text=text):
        bpy.ops.text.resolve_conflict(resolution="IGNORE")
    for handlers, own in () if bpy.data.filepath else _save_handlers():
        if own not in handlers:
            handlers.append(own)


def _save_handlers() -> list[tuple[list[Any], Any]]:
    """Blender's lists, each with the function of ours that belongs in it."""
    handlers = bpy.app.handlers
    return [
        (handlers.save_pre, _before_first_save),
        (handlers.save_post, _after_first_save),
        (handlers.save_post_fail, _after_first_save),
    ]


@atexit.register
def remove_save_handlers() -> None:
    """A handler that is left keeps Blender's module alive, and a script then hangs as it ends."""
    for handlers, own in _save_handlers():
        if own in handlers:
            handlers.remove(own)


def _from_blend(path: Path, blend: str) -> str:
    try:
        return bpy.path.relpath(str(path), start=str(Path(blend).parent)) if blend else str(path)
    except ValueError:  # Windows has no path from one drive to another.
        return str(path)


def _before_first_save(blend: str, *_: object) -> None:
    """Blender makes paths relative on a first Save As, but not on a first Save from a script."""
    if bpy.data.filepath or not blend:
        return
    for text in bpy.data.texts:
        if text.get(SOURCE_KEY) and (path := file_of(text)):
            _made_relative.append((text.name, text.filepath))
            text.filepath = _from_blend(path, str(absolute(blend)))


def _after_first_save(*_: object) -> None:
    """After a save that failed, or a Save Copy, there is still nothing to be relative to."""
    for name, path in () if bpy.data.filepath else _made_relative:
        bpy.data.texts[name].filepath = path
    _made_relative.clear()


def file_from_version_1(stored: str) -> Path | None:
    """Version 1 stored an absolute path, which may be another folder's or another machine's.

    The project may have been copied since, so a file that lies the same way from the .blend goes
    before the one that is named.
    """
    named, parts = Path(stored), PureWindowsPath(stored).parts  # which parts at either slash
    if len(parts) == 1:
        return None
    if bpy.data.filepath:
        home = Path(bpy.data.filepath).parent
        if named.is_relative_to(home):
            return named
        tails = [parts[start:] for start in range(1, len(parts))]
        # The second kind is for a .blend that has a folder of its own, beside the scores'.
        places = [home.joinpath(*tail) for tail in tails]
        places += [home.parent.joinpath(*tail) for tail in tails[:-1]]
        for place in filter(os.path.isfile, places):
            return place
    return named if named.is_absolute() else None


def for_another_blend(path: Path, blend: Path) -> str:
    """The path from a .blend that is an output, or nothing if it would tell of this machine.

    It is kept only where the two are parts of one project: that is, where they share a folder
    other than the user's home, or one above that.
    """
    try:
        shared = Path(os.path.commonpath([path, absolute(blend).parent]))
    except ValueError:
        return ""
    is_beside = shared == absolute(blend).parent == path.parent
    is_private = shared == Path(shared.anchor) or Path.home().is_relative_to(shared)
    return _from_blend(path, str(absolute(blend))) if is_beside or not is_private else ""
