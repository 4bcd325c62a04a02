"""Saving a figure's source, with all that an import needs in order to give the same animation."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...files import (
    UsersFileError,
    check_output,
    is_garbled,
    read_text,
    replacing,
    write_score,
    writing_errors,
)
from ...notation.sources.edits_file import read_edits
from ...notation.sources.layers_file import MAX_BYTES, layers_path, layers_text
from ...notation.sources.recipe import Recipe
from ...notation.text.folder import digest_of_file, is_inside
from ...problems import Notice, NudesError, UsageError, quoted
from ..arguments import File, rig_of
from .music import names_music

if TYPE_CHECKING:
    import bpy

    from ...blender.sources.source import Source


def save_source(figure: "bpy.types.Object", path: File, *, overwrite: bool = False) -> list[Notice]:
    """Writes the source, and beside it `PATH.edits`, with its edits and its import's options.

    Whatever plays over those, such as a walk, goes in `PATH.layers`. Into another folder go the
    steps, positions, figures, pictures and music that it names too. It refuses to replace a file
    that has changed since Blender read it, or is another score's, unless told to `overwrite` it.
    """
    rig = rig_of(figure)
    from ...blender.commands.first_command import begun

    with begun(rig) as source:
        return _save(source, path, overwrite)


def _save(source: "Source", path: File, overwrite: bool) -> list[Notice]:
    from ...blender.reload.layer_export import layers_digest, unsaved_keys
    from ...blender.reload.saved_cast import saved_beside
    from ...blender.sources.paths import absolute
    from ...blender.sources.source import OnDisk, digest

    source.company()  # A duplicate needs texts of its own first.
    state, target = source.state, absolute(path)
    recipe, text = state.recipe, source.text.as_string()
    if target.suffix.lower() != source.suffix:
        raise UsageError(f"the name must end in {source.suffix!r}", str(target))
    edits, layers, stand_ins = saved_beside(source, target)
    files, beside, layered = {target: text}, Path(f"{target}.edits"), layers_path(target)
    if layers.is_needed or layered.exists():
        files[layered] = layers_text(layers)
    if edits.is_needed or beside.exists() or layered in files:
        files[beside] = edits.text()
    for each, contents in files.items():
        _check_replaceable(source, each, contents, overwrite)
    for each in stand_ins:
        check_output(each)
    named, notices = _named_files(recipe, target)
    named |= _named_music(source, target)
    with ExitStack() as stack:  # None is replaced until all are whole.
        for each, contents in files.items():
            if not each.is_file() or read_text(each, MAX_BYTES) != contents:
                scratch = stack.enter_context(replacing(each))
                scratch.write_text(contents, encoding="utf-8", newline=_line_end(each))
        for each, data in named.items():
            stack.enter_context(replacing(each)).write_bytes(data)
        for each, script in stand_ins.items():
            write_score(each, script)
    on_disk = OnDisk(
        source=digest(text),
        edits_file=files.get(beside, ""),
        edits=digest(source.edits.as_string()),
        place=digest(str(target)),
        layers_file=digest(files[layered]) if layered in files else "",
        layers=layers_digest(source.company()),
    )
    source.save(replace(state, recipe=recipe.moved_to(target), on_disk=on_disk), source.notices)
    return notices + [notice for member in source.company() for notice in unsaved_keys(member)]


def _check_replaceable(source: "Source", path: Path, text: str, overwrite: bool) -> None:
    """Refuses to write the text there if anything in the file would be lost."""
    from ...blender.sources.source import digest

    if not path.exists() or (present := read_text(path, MAX_BYTES)) == text:
        return
    if is_garbled(present) and is_garbled(text):
        raise NudesError(
            "this file is not UTF-8, and saving would destroy the letters that could not be read; "
            "type them again in Blender, or save under another name",
            str(path),
        )
    state = source.state
    ending = path.suffix if path.suffix in (".edits", ".layers") else ""
    own = Path(state.recipe.path + ending)
    is_own = state.recipe.has_file and own.exists() and own.samefile(path)
    if ending == ".edits":
        known = state.on_disk.edits_file or ""
        # A line that the user has taken out of the file must not be put back unasked.
        has_lost_none = not is_own or _is_continued(known, present, path)
        is_known = present == known or (has_lost_none and _is_continued(present, text, path))
    else:
        is_known = digest(present) == (
            state.on_disk.layers_file if ending else state.on_disk.source
        )
    if overwrite or is_known:
        return
    if is_own:
        raise UsersFileError("this file has changed since Blender read it", str(path))
    check_output(path)


def _is_continued(present: str, text: str, path: Path) -> bool:
    """Whether the new edits only add lines to those in the file."""
    try:
        earlier, later = read_edits(present, str(path)), read_edits(text, str(path))
    except NudesError:
        return False
    lines = earlier.lines_for(later.timing) if later.timing else earlier.lines
    is_kept = earlier.options.items() <= later.options.items() and not earlier.stand_ins
    return is_kept and later.lines.startswith(lines)


def _line_end(path: Path) -> str:
    """A file that was typed on Windows stays so."""
    return "\r\n" if path.is_file() and b"\r\n" in path.read_bytes() else "\n"


def _named_music(source: "Source", target: Path) -> dict[Path, bytes]:
    """The sound file that a score names, if the target's folder has none of that name."""
    from ...blender.reload.update import present_layers

    if not names_music(source):
        return {}
    try:
        layers = present_layers(source)
    except NudesError:  # A text that this release cannot dance must still be saved.
        return {}
    music = layers.source.music
    if not (music and music.path):
        return {}
    name = layers.recipe.folder().key(music.name)
    path = target.parent / name
    if not is_inside(name) or path.exists() or not Path(music.path).is_file():
        return {}
    with writing_errors(path):
        return {path: Path(music.path).read_bytes()}


def _named_files(recipe: Recipe, target: Path) -> tuple[dict[Path, bytes], list[Notice]]:
    """The files that the source names and that the target's folder lacks."""
    from ...blender.packed_images import packed_bytes, packed_image

    home = Path(recipe.path).parent
    if recipe.has_file and home == target.parent and Path(recipe.path).exists():
        return {}, []
    files, notices, texts = {}, [], recipe.texts or {}
    for name in (*texts, *filter(recipe.pictures.get, recipe.pictures)):
        path = target.parent / name
        if not is_inside(name):
            if name in recipe.pictures and digest_of_file(path) != recipe.pictures[name]:
                message = f"{quoted(name)} is outside the source's folder, and is not copied"
                notices.append(Notice(message, str(target)))
        elif path.exists():
            is_same = (
                read_text(path) == texts[name]
                if name in texts
                else digest_of_file(path) == recipe.pictures[name]
            )
            if not is_same:
                message = f"{target.name!r} needs this name for another file; choose another folder"
                raise NudesError(message, str(path))
        elif name in texts:
            files[path] = texts[name].encode()
        elif image := packed_image(recipe.pictures[name]):
            files[path] = packed_bytes(image)
    return files, notices
