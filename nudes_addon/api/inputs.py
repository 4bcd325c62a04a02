"""Reading and performing a file."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Unpack

from ..files import read_text
from ..motion.collisions.fixing import without_collisions
from ..motion.cues import lost, option_for
from ..motion.motion import FRAMES_PER_SECOND, Motion
from ..notation.captured import CAPTURES
from ..notation.formats import format_of
from ..notation.layers import Recipe, with_edits
from ..notation.nudes.retiming import for_timing
from ..notation.settings import SCORE_OPTIONS, ReadOptions, Settings
from ..problems import Notice
from .arguments import File, Progress
from .recordings import read_recording


def read_motion(
    path: File,
    *,
    fps: float = FRAMES_PER_SECOND,
    progress: Progress | None = None,
    fix_collisions: bool = False,
    **options: Unpack[ReadOptions],
) -> Motion:
    """Reads and performs a file. Its warnings are in the result's `notices`."""
    motion = performed(path, Settings(progress, fps, **options))
    if not fix_collisions:
        return motion
    # An import keys the source as it is written, and lays the fix over that.
    if motion.reading is None:
        return without_collisions(motion)
    reading = motion.reading._replace(unedited=motion.reading.unedited or motion, is_fixed=True)
    return replace(without_collisions(motion), reading=reading)


class Reading(NamedTuple):
    recipe: Recipe
    edits: str  # as in the file beside the source
    unedited: Motion | None
    is_fixed: bool = False


def performed(path: File, settings: Settings) -> Motion:
    """With any edits that are saved beside the file."""
    if Path(path).suffix.lower() in CAPTURES:
        return read_recording(path, settings)
    text = read_text(Path(path))
    notation = format_of(Path(path), text)
    motion = notation.perform(text, os.fspath(path), settings)
    names = [name for name in SCORE_OPTIONS if name != "figure" and notation.is_score]
    options = {name: value for name in names if (value := getattr(settings, name)) is not None}
    recipe = Recipe(
        str(Path(path).absolute()), text, motion.rate or FRAMES_PER_SECOND, options=options
    )
    if not Path(recipe.edits_path).exists():
        return replace(motion, reading=Reading(recipe, "", None))
    edits = read_text(Path(recipe.edits_path))
    edited = with_edits(motion, for_timing(edits, recipe.fps, 1))
    return replace(edited, reading=Reading(recipe, edits, motion))


def unshown(motion: Motion, hands: bool = False, face: bool = False, why: str = "") -> list[Notice]:
    """One warning, if it has lines for fingers or a face that are not there."""
    is_on = {"hands": hands, "face": face}
    missed = [cue for cue in motion.cues if not is_on.get(option_for(cue), True)]
    unedited = motion.reading and motion.reading.unedited
    is_edit = bool(missed and unedited and missed[0] not in unedited.cues)
    return lost(missed, motion.source + ".edits" * is_edit, why)
