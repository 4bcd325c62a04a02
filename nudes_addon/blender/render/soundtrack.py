"""The sound of a video: its music at the pictures' pace, a click, and a count-in."""

from pathlib import Path
from typing import NamedTuple

from ...geometry.arrays import Floats
from ...motion.counts import count_in, whole_beats
from ...motion.motion import Motion
from ...sound.click import add_clicks
from ...sound.stretch import stretched
from .options import Film


class Cut(NamedTuple):
    """How a video's seconds go with its motion's frames.

    Attributes:
        first: The frame that the dance's pictures begin on.
        opening: The seconds for which that one is held.
        pace: The frames that then pass in a second of the video.
        lasting: The whole video's seconds.
    """

    first: float
    opening: float
    pace: float
    lasting: float

    def seconds_at(self, frame: float) -> float:
        return self.opening + (frame - self.first) / self.pace


def count_in_seconds(motion: Motion, film: Film, first: float, pace: float) -> float:
    """Returns how long the first picture must be held, for the count-in to be heard."""
    earliest = min((frame for frame, _ in count_in(motion, first, film.count_in)), default=first)
    return max(first - earliest, 0) / pace


def soundtrack(motion: Motion, film: Film, cut: Cut) -> Floats:
    from ..io.sounds import read_sound, silence

    samples = silence(cut.lasting)
    if film.music:
        # The music is heard under a hold or a count-in too, if it has an introduction.
        start = -cut.seconds_at(film.music_frame) / film.slow
        music = read_sound(Path(film.music), start, start + cut.lasting / film.slow)
        music = stretched(music, film.slow)[: len(samples)]
        samples[: len(music)] = music
    beats = count_in(motion, cut.first, film.count_in)
    beats += [beat for beat in whole_beats(motion) if film.click and beat[0] >= cut.first]
    add_clicks(
        samples, [(cut.seconds_at(frame), is_first) for frame, is_first in dict(beats).items()]
    )
    return samples
