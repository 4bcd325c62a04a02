"""Finding the tempo of a recording of music."""

from pathlib import Path

from ...loading import need_blender
from ...notation.text.limits import TEMPOS
from ...problems import NudesError, check_range
from ...sound.tempo import LONGEST_HEARD, Tempo, tempo_of
from ..arguments import File

USUAL_HINT = 105.0


def find_tempo(music: File, about: float = USUAL_HINT, start: float = 0.0) -> Tempo:
    """Listens from `start` seconds on, for a beat within a fifth or so of `about` in a minute.

    The result has `beats_a_minute`, and `is_steady`.
    """
    check_range("the rough tempo", about, *TEMPOS)
    check_range("the start", start, 0, 36_000)
    need_blender()
    from ...blender.io.sounds import read_sound

    tempo = tempo_of(read_sound(Path(music), start, start + LONGEST_HEARD), about)
    if tempo is None:
        raise NudesError("it is too short or too quiet for a tempo to be found", str(music))
    return tempo


def tempo_words(tempo: Tempo) -> str:
    doubt = (
        "" if tempo.is_steady else ", but the beat is not steady there; try another hint, or tap it"
    )
    return f"tempo {tempo.beats_a_minute:g}{doubt}"
