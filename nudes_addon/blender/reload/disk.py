"""Compares a source in Blender with its files on disk, and reads those that are newer."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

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
class ReloadInput:
    """What a reload is to perform, once the newer files have been read.

    Attributes:
        recipe: The source, with its options and the files that it names.
        notices: Warnings about files that were not read, because Blender's version changed too.
        edits_file: The text of the `.edits` file, if the edits have just been read from it.
        dancers: The dancers whom those edits name.
        layers: The layers that are to take the place of those that play at present.
    """

    recipe: Recipe
    notices: list[Notice] = field(default_factory=list)
    edits_file: str | None = None
    dancers: list[Billing] = field(default_factory=list)
    layers: SavedLayers | None = None


def read_newer_files(source: Source) -> ReloadInput:
    """Read each file that has changed. A text that has changed in Blender too is kept."""
    source.company()  # A duplicate needs texts of its own first.
    found = ReloadInput(source.state.recipe)
    if found.recipe.has_file:
        _read_source(source, found)
        _read_edits(source, found)
        _read_layers(source, found)
        found.recipe = _with_fresh_copies(found.recipe, source)
    found.recipe = replace(found.recipe, text=source.text.as_string())
    return found


def has_newer_files(source: Source) -> bool:
    """Return whether a reload would find anything new on disk."""
    state = source.state
    recipe = state.recipe
    if not recipe.has_file:
        return False
    newer_texts = [_newer_source(state), _newer_edits(state), _newer_layers(state)]
    if any(text is not None for text in newer_texts):
        return True
    return recipe.holding(recipe.folder().refreshed()) != recipe


def watched_files(recipe: Recipe) -> list[Path]:
    """Return the paths of all the files that a reload reads."""
    folder = recipe.folder()
    names = [*folder.texts, *folder.pictures, *folder.own_presets()]
    own_files = [Path(recipe.path), Path(recipe.edits_path), layers_path(recipe.path)]
    return own_files + [folder.path_of(name) for name in names]


def _newer_source(state: State) -> str | None:
    """Return the text of the source's file, if that is not what was last read or saved."""
    path = Path(state.recipe.path)
    if not path.is_file():
        return None
    text = read_text(path)
    return None if digest(text) == state.on_disk.source else text


def _newer_edits(state: State) -> str | None:
    """Return the text of the `.edits` file, if that is not what was last read or saved.

    A file that the user has deleted reads as empty. One that was left behind when the project was
    moved or sent does not, as the .blend may now hold the only copy of the edits.
    """
    path = Path(state.recipe.edits_path)
    if path.is_file():
        text = read_text(path)
        return None if text == state.on_disk.edits_file else text
    is_deleted = state.on_disk.edits_file and _is_in_same_place(state)
    return "" if is_deleted else None


def _newer_layers(state: State) -> str | None:
    """Return the text of the `.layers` file, by the same rules as `_newer_edits`."""
    text = layers_beside(state.recipe.path)
    file_digest = digest(text) if text else ""
    if file_digest == state.on_disk.layers_file:
        return None
    return text if text or _is_in_same_place(state) else None


def _is_in_same_place(state: State) -> bool:
    """Return whether the source's file is still where it was last read or saved."""
    path = state.recipe.path
    return state.on_disk.place == digest(path) and Path(path).is_file()


def _read_source(source: Source, found: ReloadInput) -> None:
    state = source.state
    on_disk = _newer_source(state)
    in_blender = source.text.as_string()
    if on_disk is None:
        return
    if in_blender != on_disk and digest(in_blender) != state.on_disk.source:
        found.notices.append(_conflict(found.recipe.path))
        return
    fill(source.text, on_disk)
    source.note_disk(source=digest(on_disk))


def _read_edits(source: Source, found: ReloadInput) -> None:
    state = source.state
    text = _newer_edits(state)
    if text is None:
        return
    path = state.recipe.edits_path
    old_file = read_edits(state.on_disk.edits_file or "", path)
    new_file = read_edits(text, path)
    found.recipe = _with_changed_options(found.recipe, old_file, new_file)

    new_lines = new_file.lines_for(found.recipe.timing)
    in_blender = source.edits.as_string()
    has_changed_in_blender = in_blender.strip() and digest(in_blender) != state.on_disk.edits
    if has_changed_in_blender and in_blender != new_lines:
        old_lines = old_file.lines_for(found.recipe.timing)
        is_only_behind = new_lines.startswith(old_lines) and in_blender.startswith(new_lines)
        if new_lines != old_lines and not is_only_behind:
            found.notices.append(_conflict(path))
        return
    fill(source.edits, new_lines)
    source.note_disk(edits=digest(new_lines))
    found.edits_file = text
    found.dancers = new_file.dancers


def _read_layers(source: Source, found: ReloadInput) -> None:
    state = source.state
    company = source.company()
    text = _newer_layers(state)
    if text is None:
        return
    if layers_digest(company) != state.on_disk.layers or any(map(has_own_work, company)):
        message = "the file has changed, but the layers in Blender hold your work, and are kept"
        found.notices.append(Notice(message, str(layers_path(state.recipe.path))))
        return
    path = state.recipe.edits_path
    edits_text = read_text(Path(path)) if text else ""
    layers = SavedLayers.of(text, read_edits(edits_text, path), found.recipe)
    found.layers = layers.checked_against(source.text.as_string(), edits_text)


def _conflict(path: str) -> Notice:
    return Notice("the file has changed, but so has its text in Blender, which is kept", path)


def _with_changed_options(recipe: Recipe, old_file: EditsFile, new_file: EditsFile) -> Recipe:
    """Apply only the options that changed in the file, as the others may have been set since."""
    names = old_file.options.keys() | new_file.options.keys()
    changes = {
        name: new_file.options.get(name)
        for name in names
        if old_file.options.get(name) != new_file.options.get(name)
    }
    if "written_keys" in changes:
        recipe = replace(recipe, written_keys=bool(changes["written_keys"]) and recipe.is_score)
    if "keep_duration" in changes and not recipe.is_score:
        stretch = frame_rate() / FRAMES_PER_SECOND if changes["keep_duration"] else 1.0
        recipe = replace(recipe, stretch=stretch)
    if old_file.stand_ins != new_file.stand_ins:
        recipe = replace(recipe, stand_ins=tuple(new_file.stand_ins))
    return replace(recipe, options=overridden(recipe.options, changes))


def _with_fresh_copies(recipe: Recipe, source: Source) -> Recipe:
    """Read the files that the source names again.

    A dancer whose figure's script has changed loses that figure's name, and so is cast again.
    """
    fresh = recipe.holding(recipe.folder().refreshed())
    assert fresh.texts is not None
    if recipe.texts is None:  # Version 1 of the stored data has no copies to compare with.
        with suppress(NudesError):  # It may have been sent without the positions that it needs.
            recipe = replace(recipe, cast=cast_of(source))
        changed = _readable_figures(recipe) if source.has_made_figure else set()
    elif fresh.pictures != recipe.pictures:
        changed = set(recipe.texts)
    else:
        changed = {name for name, text in recipe.texts.items() if fresh.texts.get(name) != text}
    cast = tuple(
        billing._replace(figure="") if billing.figure in changed else billing
        for billing in recipe.cast
    )
    return replace(fresh, cast=cast)


def _readable_figures(recipe: Recipe) -> set[str]:
    """Return the names of the cast's figures that can be read now, any of which may be new.

    The default one is left out, as it may stand for an import's option that version 1 did not keep.
    """
    names = {billing.figure for billing in recipe.cast} - {DEFAULT_FIGURE}
    folder = recipe.folder()
    return {name for name in names if name in built_in_figures() or folder.path_of(name).is_file()}
