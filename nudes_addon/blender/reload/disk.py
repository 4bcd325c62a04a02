"""Compares a source in Blender with its files, and takes in what is newer."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...files import read_text
from ...motion.motion import FRAMES_PER_SECOND, Billing
from ...notation.sources.edits_file import EditsFile, read_edits
from ...notation.sources.layers_file import layers_beside, layers_path
from ...notation.sources.recipe import Recipe
from ...notation.sources.saved_layers import SavedLayers
from ...notation.stage.figures import DEFAULT_FIGURE, built_in_figures
from ...notation.stage.settings import overridden
from ...problems import Notice, NudesError
from ..scenes import frame_rate
from ..sources.source import Source, State, digest, fill
from .layer_export import has_own_work, layers_digest
from .update import cast_of


@dataclass
class Taken:
    """What a reload is to perform."""

    recipe: Recipe
    notices: list[Notice] = field(default_factory=list)
    edits_file: str | None = None  # its text, if the edits have just been read from it
    dancers: list[Billing] = field(default_factory=list)  # whom those edits name
    layers: SavedLayers | None = None  # to take the place of those that play now


def take_in(source: Source) -> Taken:
    """Reads each file that has changed. A text that has changed in Blender too is kept."""
    source.company()  # A duplicate needs texts of its own first.
    taken = Taken(source.state.recipe)
    if taken.recipe.has_file:
        _take_source(source, taken)
        _take_edits(source, taken)
        _take_layers(source, taken)
        taken.recipe = _with_fresh_copies(taken.recipe, source)
    taken.recipe = replace(taken.recipe, text=source.text.as_string())
    return taken


def has_newer_files(source: Source) -> bool:
    state = source.state
    recipe = state.recipe
    if not recipe.has_file:
        return False
    if (newer_source(source), newer_edits(state), _newer_layers(state)) != (None, None, None):
        return True
    return recipe.holding(recipe.folder().refreshed()) != recipe


def watched_files(recipe: Recipe) -> list[Path]:
    """All that a reload reads."""
    folder = recipe.folder()
    names = [*folder.texts, *folder.pictures, *folder.positions()]
    own = Path(recipe.path), Path(recipe.edits_path), layers_path(recipe.path)
    return [*own, *map(folder.path_of, names)]


def newer_source(source: Source) -> str | None:
    """The text of the source's file, if that is not what was last read or saved."""
    state = source.state
    path = Path(state.recipe.path)
    text = read_text(path) if path.is_file() else None
    return None if text is None or digest(text) == state.on_disk.source else text


def newer_edits(state: State) -> str | None:
    """The text of the `.edits` file, if that is not what was last read or saved.

    A file that the user has deleted reads as empty. One that was left behind when the project was
    moved or sent does not, as the .blend may now hold the only copy of the edits.
    """
    recipe, on_disk = state.recipe, state.on_disk
    if Path(recipe.edits_path).is_file():
        text = read_text(Path(recipe.edits_path))
        return None if text == on_disk.edits_file else text
    return "" if on_disk.edits_file and _has_stayed(state) else None


def _newer_layers(state: State) -> str | None:
    """As `newer_edits`, for the `.layers` file."""
    text = layers_beside(state.recipe.path)
    is_newer = (text and digest(text)) != state.on_disk.layers_file
    return text if is_newer and (text or _has_stayed(state)) else None


def _has_stayed(state: State) -> bool:
    path = state.recipe.path
    return state.on_disk.place == digest(path) and Path(path).is_file()


def _take_source(source: Source, taken: Taken) -> None:
    newer, own = newer_source(source), source.text.as_string()
    if newer is None:
        return
    if own != newer and digest(own) != source.state.on_disk.source:
        taken.notices.append(_conflict(taken.recipe.path))
        return
    fill(source.text, newer)
    source.note_disk(source=digest(newer))


def _take_edits(source: Source, taken: Taken) -> None:
    state, own = source.state, source.edits.as_string()
    if (text := newer_edits(state)) is None:
        return
    path = state.recipe.edits_path
    earlier, newer = read_edits(state.on_disk.edits_file or "", path), read_edits(text, path)
    taken.recipe = _with_options(taken.recipe, earlier, newer)
    lines = newer.lines_for(taken.recipe.timing)
    if own.strip() and own != lines and digest(own) != state.on_disk.edits:
        before = earlier.lines_for(taken.recipe.timing)
        if lines != before and not (lines.startswith(before) and own.startswith(lines)):
            taken.notices.append(_conflict(path))
        return
    fill(source.edits, lines)
    source.note_disk(edits=digest(lines))
    taken.edits_file, taken.dancers = text, newer.dancers


def _take_layers(source: Source, taken: Taken) -> None:
    state, company = source.state, source.company()
    if (text := _newer_layers(state)) is None:
        return
    if layers_digest(company) != state.on_disk.layers or any(map(has_own_work, company)):
        message = "the file has changed, but the layers in Blender hold your work, and are kept"
        taken.notices.append(Notice(message, str(layers_path(state.recipe.path))))
        return
    path = state.recipe.edits_path
    edits = read_edits(read_text(Path(path)) if text else "", path)
    taken.layers = SavedLayers.of(text, edits, taken.recipe)


def _conflict(path: str) -> Notice:
    return Notice("the file has changed, but so has its text in Blender, which is kept", path)


def _with_options(recipe: Recipe, earlier: EditsFile, newer: EditsFile) -> Recipe:
    """With each option that has been changed in the file. The others may have been set since."""
    names = earlier.options.keys() | newer.options.keys()
    changes: dict[str, Any] = {
        name: newer.options.get(name)
        for name in names
        if earlier.options.get(name) != newer.options.get(name)
    }
    if "written_keys" in changes:
        recipe = replace(recipe, written_keys=bool(changes["written_keys"]) and recipe.is_score)
    if "keep_duration" in changes and not recipe.is_score:
        stretch = frame_rate() / FRAMES_PER_SECOND if changes["keep_duration"] else 1.0
        recipe = replace(recipe, stretch=stretch)
    if earlier.stand_ins != newer.stand_ins:
        recipe = replace(recipe, stand_ins=tuple(newer.stand_ins))
    return replace(recipe, options=overridden(recipe.options, changes))


def _with_fresh_copies(recipe: Recipe, source: Source) -> Recipe:
    """If any has changed, each dancer whose figure is a script is cast from it again."""
    fresh = recipe.holding(recipe.folder().refreshed())
    assert fresh.texts is not None
    if recipe.texts is None:
        with suppress(NudesError):  # It may have been sent without the positions that it needs.
            recipe = replace(recipe, cast=cast_of(source))
        changed = _named_figures(recipe) if source.has_made_figure else set()
    else:
        changed = {name for name, text in recipe.texts.items() if fresh.texts.get(name) != text}
        if fresh.pictures != recipe.pictures:
            changed.update(recipe.texts)
    cast = (each._replace(figure="") if each.figure in changed else each for each in recipe.cast)
    return replace(fresh, cast=tuple(cast))


def _named_figures(recipe: Recipe) -> set[str]:
    """Those that can be read now. Version 1 did not note which had been, so any may be new.

    The default one is left out, as it may stand for an import's option, which was not kept.
    """
    names = {each.figure for each in recipe.cast} - {DEFAULT_FIGURE}
    folder = recipe.folder()
    return {name for name in names if name in built_in_figures() or folder.path_of(name).is_file()}
