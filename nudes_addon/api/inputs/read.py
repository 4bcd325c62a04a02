"""Reading and performing a file."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from ...engine.correction.fix_collisions import without_collisions
from ...files import read_text
from ...motion.cues import lost, option_for
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...notation.formats import format_of
from ...notation.nudes.dancer_names import by_name, for_cast
from ...notation.recordings.perform import CAPTURES
from ...notation.sources.edited_motion import with_edits
from ...notation.sources.edits_file import EditsFile, read_edits
from ...notation.sources.layers_file import layers_beside
from ...notation.sources.recipe import Recipe
from ...notation.sources.saved_layers import SavedLayers, with_layers, with_proportions
from ...notation.stage.settings import SCORE_OPTIONS, ReadOptions, Settings, overridden
from ...notation.text.folder import Folder
from ...problems import Notice
from ...progress import Progress
from ..arguments import File
from .character_files import measured_character
from .recordings import read_recording
from .unused_options import unused_in


def read_motion(
    path: File,
    *,
    fps: float = FRAMES_PER_SECOND,
    progress: Progress | None = None,
    fix_collisions: bool = False,
    **options: Unpack[ReadOptions],
) -> Motion:
    """Reads and performs a file. Its warnings are in the result's `notices`."""
    settings = Settings(progress, fps, **options)
    return performed(path, settings, unused_in(path, options), fix_collisions)


def read_as_written(
    path: File,
    *,
    fps: float = FRAMES_PER_SECOND,
    fix_collisions: bool = False,
    **options: Unpack[ReadOptions],
) -> Motion:
    """Like `read_motion`, but a score is danced with no accompaniment, so only its signs show."""
    settings = Settings(fps=fps, is_accompanied=False, **options)
    return performed(path, settings, unused_in(path, options), fix_collisions)


class Reading(NamedTuple):
    """What a motion was read from, for an import to keep."""

    recipe: Recipe
    edits: str = ""  # the text of the file beside the source
    unedited: Motion | None = None
    is_fixed: bool = False  # Its collisions were fixed anew, and not by a saved fix.
    layers: str = ""  # the text of the file of layers


def performed(
    path: File, settings: Settings, unused: Sequence[Notice] = (), fix_collisions: bool = False
) -> Motion:
    """With any edits and options that are saved beside the file. Those in `settings` go first.

    The warnings of `unused` options join its own. Collisions are fixed if that is asked for, or
    if a fix was saved for a dance that has changed since.
    """
    if Path(path).suffix.lower() in CAPTURES:
        motion = read_recording(path, settings)
        motion.notices.extend(unused)
        return without_collisions(motion) if fix_collisions else motion
    source, text = os.fspath(path), read_text(Path(path))
    notation = format_of(Path(path), text)
    edits_path = Path(f"{source}.edits")
    edits_text = read_text(edits_path) if edits_path.exists() else ""
    edits = read_edits(edits_text, str(edits_path))
    folder = settings.folder_of(source)
    given = settings
    settings = with_saved_options(replace(settings, folder=folder), edits, source)
    motion = unedited = notation.perform(text, source, settings)
    motion.notices.extend(unused)
    recipe = Recipe(
        os.path.abspath(source),  # noqa: PTH100 - it keeps links, and so the folder that they are in
        text,
        motion.rate or FRAMES_PER_SECOND,
        options=_options_of(settings, folder) if notation.is_score else {},
        stand_ins=settings.stand_ins,
    )
    successors = by_name(edits.dancers, motion.cast) if notation.is_score else {}
    renamed = partial(for_cast, source=str(edits_path), successors=successors, figure=motion.figure)
    lines, notices = renamed(edits.lines_for(recipe.timing))
    layers = SavedLayers.of(layers_beside(source), edits, replace(recipe, path=source))
    layers = layers.checked_against(text, edits_text)
    is_danced_otherwise = notation.is_score and _overrides(given, edits)
    if fix_collisions or (layers.has_fix and is_danced_otherwise):
        layers = layers.without_fix()
    if layers.stacks and not notation.is_score:
        motion = with_proportions(motion, layers)
    if lines:
        motion = with_edits(motion, lines, folder)
        motion.notices.extend(notices)
    if layers.stacks:
        motion = with_layers(motion, layers, lines, renamed)
    if layers.needs_fix:
        motion = without_collisions(motion)
    # An import keys the source as it is written, and lays all the rest over that.
    beneath = None if motion is unedited else unedited
    reading = Reading(recipe.holding(folder), edits_text, beneath, layers.needs_fix, layers.text)
    return replace(motion, reading=reading)


def _overrides(settings: Settings, edits: EditsFile) -> bool:
    """Return whether the settings ask for another dancer or other options than those saved."""
    given = {name: getattr(settings, name) for name in SCORE_OPTIONS}
    return bool(settings.dancers) or any(
        value not in (None, edits.options.get(name)) for name, value in given.items()
    )


def with_saved_options(settings: Settings, edits: EditsFile, source: str) -> Settings:
    """Returns the settings with which a file is read, for any output.

    A figure that is asked for, or already made, goes before any that is saved.
    """
    given = {
        name: value for name in SCORE_OPTIONS if (value := getattr(settings, name)) is not None
    }
    options = overridden(edits.options, given)
    is_cast = bool(settings.figure or settings.dancers)
    if not settings.figure and Path(options.get("figure", "")).suffix:
        options["figure"] = settings.folder_of(source).path_of(options["figure"])
    stand_ins = () if is_cast else tuple(edits.stand_ins)
    return replace(
        settings,
        **options,
        stand_ins=stand_ins,
        is_figure_saved=not settings.figure,
        measure=measured_character,
    )


def _options_of(settings: Settings, folder: Folder) -> dict[str, Any]:
    options = {name: getattr(settings, name) for name in SCORE_OPTIONS}
    return overridden(options, {"figure": settings.chosen_figure(folder) or None})


def unshown(motion: Motion, hands: bool = False, face: bool = False, why: str = "") -> list[Notice]:
    """One warning, if it has lines for fingers or a face that are not there."""
    is_on = {"hands": hands, "face": face}
    missed = [cue for cue in motion.cues if not is_on.get(option_for(cue), True)]
    unedited = motion.reading and motion.reading.unedited
    is_edit = bool(missed and unedited and missed[0] not in unedited.cues)
    return lost(missed, motion.source + ".edits" * is_edit, why)
