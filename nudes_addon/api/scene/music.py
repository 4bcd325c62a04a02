"""Plays the music that a score names, under its animation in the scene."""

from pathlib import Path
from typing import TYPE_CHECKING

from ...motion.motion import Motion
from ...problems import Notice, NudesError, quoted

if TYPE_CHECKING:
    from ...blender.sources.source import Source


def names_music(source: "Source") -> bool:
    """Whether a source may name music, or has done. If not, it need not be danced to find out."""
    from ...blender.io.music import music_of
    from ...blender.typed import current_scene

    return bool(music_of(current_scene())) or "music" in source.text.as_string().lower()


def play_named_music(motion: Motion, source: "Source") -> list[Notice]:
    """Makes the scene's music follow the source's `music` line. Any other music is kept.

    `motion` is the source's, in the scene's frames.
    """
    from ...blender.io import music as strips
    from ...blender.typed import current_scene

    music, scene = motion.music, current_scene()
    strip = strips.music_of(scene)
    is_own = strip is not None and strips.named_by(strip) == source.edits.name
    if is_own and not (music and music.name):
        strips.remove_music(scene)
    if strip and music and not music.name and not is_own:  # The score has only its count 1.
        strips.follow_score(strip, music.frame)
    if not (music and music.path):
        return []
    if strip and strips.plays(strip, Path(music.path)):
        strips.follow_score(strip, music.frame)
        return []
    if strip and not is_own:
        return [_left_out(motion, f"the scene has {quoted(strip.name)} already")]
    try:
        strips.set_music(scene, Path(music.path), music.frame, source.edits.name)
    except NudesError as error:
        return [_left_out(motion, error.message)]
    return []


def music_left_out(motion: Motion, why: str) -> list[Notice]:
    """Tells of any music that the source names, for an output that cannot have it."""
    return [_left_out(motion, why, False)] if motion.music and motion.music.path else []


def _left_out(motion: Motion, why: str, is_warning: bool = True) -> Notice:
    line = motion.music.line if motion.music else None
    return Notice(f"the music is left out: {why}", motion.source, line, is_warning)
