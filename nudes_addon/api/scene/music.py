"""Plays the music that an exercise names, under its animation in the scene."""

from typing import TYPE_CHECKING

from ...motion.motion import Motion
from ...notation.ballet.perform import exercise_of, music_notice
from ...problems import Notice, NudesError, quoted

if TYPE_CHECKING:
    from ...blender.sources.source import Source


def play_named_music(motion: Motion, source: "Source") -> list[Notice]:
    """Makes the scene's music follow the source's `music` line. Any other music is kept.

    `motion` is the source's, in the scene's frames.
    """
    from ...blender.io.music import music_of, named_by, plays, remove_music, set_music
    from ...blender.typed import current_scene

    danced = exercise_of(motion)
    if danced is None:
        return []
    exercise = danced.exercise
    scene = current_scene()
    strip = music_of(scene)
    is_own = strip is not None and named_by(strip) == source.edits.name
    if is_own and not exercise.header.music:
        remove_music(scene)
    if danced.music is None or (strip and plays(strip, danced.music)):
        return []
    if strip and not is_own:
        message = f"the music is left out, as the scene has {quoted(strip.name)} already"
        return [music_notice(exercise, message)]
    try:
        set_music(scene, danced.music, round(motion.counts[0].frame), source.edits.name)
    except NudesError as error:
        return [music_notice(exercise, f"the music is left out: {error.message}")]
    return []


def music_left_out(motion: Motion, why: str) -> list[Notice]:
    """Tells of any music that the source names, for an output that cannot have it."""
    danced = exercise_of(motion)
    if danced is None or danced.music is None:
        return []
    return [music_notice(danced.exercise, f"the music is left out: {why}", is_warning=False)]
