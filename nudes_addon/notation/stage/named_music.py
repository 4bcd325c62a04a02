"""Finds the sound file that a score names, and the frame of the dance on which it begins."""

from dataclasses import replace

from ...choreography.tempo import TempoMap
from ...motion.motion import Motion, Music
from ...problems import Notice, NudesError, quoted
from ..text.music_lines import NamedMusic
from .settings import Settings


def with_music(
    motion: Motion, named: NamedMusic, played: TempoMap, pace: float, settings: Settings
) -> Motion:
    """The motion's frame 1 is on beat 0 of the map, which is `played` at the written pace."""
    if not (named.name or named.taps):
        return motion
    notices, path = [], ""
    try:
        path = named.name and str(settings.folder_of(motion.source).unkept(named.name))
    except NudesError as error:
        notices.append(Notice(f"the music is left out: {error.message}", motion.source, named.line))
    if path and pace != 1:
        message = f"the tempo is not the written one, and {quoted(named.name)} keeps its own"
        notices.append(Notice(message, motion.source, named.line))
    # At another pace, count 1 is still where it is said to be.
    count_one = named.origin if named.taps else 0.0
    start = played.seconds(count_one) / pace - named.seconds_at(count_one, played)
    music = Music(named.name, path, 1 + settings.fps * start, named.line)
    return replace(motion, music=music, notices=notices + motion.notices)
