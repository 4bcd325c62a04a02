"""Casts the characters in some files as the dancers of a motion."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...motion.motion import Motion
from ...notation.stage.figures import is_character_file
from ...problems import Notice, UsageError
from ..arguments import File
from ..inputs.character_files import loaded, measured_character
from ..inputs.read import unshown
from ..inputs.unused_options import unused_by

if TYPE_CHECKING:
    from ...blender.rig.rig import Rig


def files_of(given: File | Sequence[File] | None) -> list[Path]:
    """Returns an argument such as `onto`, which may be one file or several, as a list."""
    if isinstance(given, str | os.PathLike):
        return [Path(given)]
    return [Path(each) for each in given or ()]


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


def unshown_with(motion: Motion, cast: Sequence["Rig"], hands: bool, face: bool) -> list[Notice]:
    """Warns of lines for fingers or a face that are not there.

    The characters of the `cast` have what they have, and other figures what was asked for.
    """
    from ...blender.face.whole_face import has_face
    from ...blender.hands.character_fingers import has_fingers

    notices = []
    others = motion.cues
    for rig in cast:
        own = tuple(cue for cue in others if cue.part in rig.rest.figure.parts)
        others = tuple(cue for cue in others if cue.part not in rig.rest.figure.parts)
        why = f"{rig.object.name!r} has no bones or shape keys for them"
        shows = has_fingers(rig) or bool(rig.setting("hands")), has_face(rig.object)
        notices += unshown(replace(motion, cues=own), *shows, why=why)
    are_all_cast = len(cast) >= max(len(motion.dancers), 1)
    if face and are_all_cast and not any(has_face(rig.object) for rig in cast):
        notices += unused_by("a character without a face", ["face"], motion.source)
    return notices + unshown(replace(motion, cues=others), hands, face)
