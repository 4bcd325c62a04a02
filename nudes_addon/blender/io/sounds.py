"""Reads any sound file as an array, with Blender's own decoder, and writes one as a WAV."""

import wave
from pathlib import Path
from typing import Any

import aud
import numpy as np

from ...geometry.arrays import Floats
from ...problems import NudesError
from ...sound import RATE

NOT_SOUND = "Blender cannot read this as sound"
_STEREO = 2
_FULL_SCALE = 32767


def silence(seconds: float) -> Floats:
    return np.zeros((round(seconds * RATE), _STEREO), dtype="f")


def read_sound(path: Path, start: float, end: float) -> Floats:
    """Returns those seconds of it in stereo. It stops short if the file does."""
    if not path.is_file():
        raise NudesError("there is no such file", str(path))
    lead = silence(min(max(-start, 0), end - start))
    audio: Any = aud  # Its stubs have no constructor, and no exception.
    try:
        sound = audio.Sound(str(path))
        # This raises for a file that is no sound, whose samples would abort the process.
        _rate, _channels = sound.specs
        sound = sound.limit(max(start, 0), max(end, 0))
        samples = sound.rechannel(_STEREO).resample(RATE, False).data() if end > 0 else lead[:0]
    except audio.error:
        raise NudesError(NOT_SOUND, str(path)) from None
    return np.concatenate([lead, samples])


def write_wav(samples: Floats, path: Path) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((samples.shape[1], 2, RATE, 0, "NONE", ""))
        file.writeframes((_FULL_SCALE * samples.clip(-1, 1)).astype("<i2").tobytes())
