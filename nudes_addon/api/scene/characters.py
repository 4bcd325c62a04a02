"""Casts the characters in some files as the dancers of a motion."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...motion.motion import Motion
from ...notation.stage.figures import is_character_file
from ...problems import UsageError
from ..arguments import File
from ..inputs.character_files import loaded, measured_character

if TYPE_CHECKING:
    from ...blender.rig.rig import Rig


def files_of(onto: File | Sequence[File] | None) -> list[Path]:
    """Returns the `onto` option, which may be one file or several, as a list."""
    if isinstance(onto, str | os.PathLike):
        return [Path(onto)]
    return [Path(each) for each in onto or ()]


def is_danced(motion: Motion) -> bool:
    """Returns whether it is a score, which any body can dance. Others are fitted to one body."""
    return bool(motion.reading and motion.reading.recipe.is_score)


def characters_in(motion: Motion, given: Sequence[File] = ()) -> dict[int, Path]:
    """Returns the file of each dancer who is a character, by their place in the cast.

    Those that are `given` take the first places, whatever figures the score names for them.
    """
    places = len(motion.cast) if is_danced(motion) else 1
    if len(given) > places:
        dancers = "one dancer" if places == 1 else f"{places} dancers"
        raise UsageError(f"there are {len(given)} characters for {dancers}", motion.source)
    named = {
        place: motion.reading.recipe.folder().path_of(billing.figure)
        for place, billing in enumerate(motion.cast)
        if motion.reading and is_character_file(billing.figure)
    }
    return named | dict(enumerate(map(Path, given)))


def danced_by(motion: Motion, files: dict[int, Path]) -> Motion:
    """Returns a score's motion as it is when it is danced with these characters' bodies."""
    from ...blender.characters.casting import renamed_for

    rests = [
        renamed_for(measured_character(path), motion.figure.only(motion.dancers[place])[0])
        for place, path in files.items()
    ]
    again: Motion = replace(motion.reading.recipe, cast=motion.cast).perform(rests)
    return replace(again, reading=motion.reading._replace(unedited=None))


def cast_in(motion: Motion, files: dict[int, Path]) -> list["Rig"]:
    """Adds each character to the scene, with the names of the dancer whose place it takes."""
    from ...blender.characters.casting import cast_as

    return [
        cast_as(loaded(path), motion.figure.only(motion.dancers[place])[0])
        for place, path in files.items()
    ]
