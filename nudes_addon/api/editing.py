"""Reloading and saving what a figure's animation is made from."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..files import read_text, replacing
from ..notation.nudes.retiming import with_timing
from ..problems import HandEditedError, Notice, NudesError, UsageError
from .arguments import File, rig_of

if TYPE_CHECKING:
    from ..blender.editing.sources import Source


def source_of(figure: Any) -> "Source":
    rig = rig_of(figure)
    from ..blender.editing.sources import Source

    if source := Source.of(rig.object):
        return source
    raise UsageError(f"{rig.object.name!r} has no script or score; import one, or give a command")


def reload(figure: Any, *, overwrite: bool = False) -> list[Notice]:
    """Performs the figure's source and edits texts again, and gives all their warnings.

    If the source's file has changed and its text has not, the file is read first. On an error the
    animation stays, and the text's cursor goes to the line. `overwrite` is as for `command`.
    """
    source = source_of(figure)
    from ..blender.editing.sources import fill
    from ..blender.editing.updating import update

    notices = []
    if (newer := newer_file(source)) is not None:
        if is_unsaved(source):
            message = "the file has changed, but so has its text in Blender, which is kept"
            notices.append(Notice(message, source.state.recipe.path))
        else:
            fill(source.text, newer)
            source.note_disk(newer)
    recipe = replace(source.state.recipe, text=source.text.as_string())
    try:
        return notices + update(source, recipe, source.edits.as_string(), overwrite, tell_all=True)
    except NudesError as error:
        if not isinstance(error, HandEditedError) and error.source in (
            recipe.path,
            recipe.edits_path,
        ):
            source.text_for(error.source).cursor_set(max((error.line or 1) - 1, 0))
        source.tell([Notice(f"not reloaded: {error.message}", error.source, error.line)])
        raise


def is_unsaved(source: "Source") -> bool:
    from ..blender.editing.sources import digest

    return digest(source.text.as_string()) != source.state.on_disk


def newer_file(source: "Source") -> str | None:
    """The text of the source's file, if that is not what was last read or saved."""
    from ..blender.editing.sources import digest

    state = source.state
    if not (Path(state.recipe.path).is_absolute() and Path(state.recipe.path).is_file()):
        return None
    text = read_text(Path(state.recipe.path))
    return None if digest(text) in (state.on_disk, digest(source.text.as_string())) else text


def save_source(figure: Any, path: File) -> None:
    """Writes the source, and its edits beside it as `PATH.edits`, where an import finds them."""
    source, target = source_of(figure), Path(path).absolute()
    recipe, text, edits = source.state.recipe, source.text.as_string(), source.edits.as_string()
    if target.suffix.lower() != Path(recipe.path).suffix.lower():
        raise UsageError(f"the name must end in {Path(recipe.path).suffix!r}", str(target))
    beside = Path(f"{target}.edits")
    files = {target: text}
    if edits.strip() or beside.exists():
        files[beside] = with_timing(edits, recipe.fps * recipe.stretch, recipe.start)
    for each, contents in files.items():
        with replacing(each) as scratch:
            scratch.write_text(contents, encoding="utf-8")
    source.note_disk(text, str(target))
