"""Reads any sound file as an array, with Blender's own decoder, and writes one as a WAV."""

import math
import tempfile
import wave
from pathlib import Path

import bpy
import numpy as np

from ...geometry.arrays import Floats
from ...sound import RATE
from ..scenes import scratch_scene
from ..typed import required
from .music import music_of, set_music

_STEREO = 2
_FULL_SCALE = 32767


def silence(seconds: float) -> Floats:
    return np.zeros((round(seconds * RATE), _STEREO), dtype="f")


def read_sound(path: Path, start: float, end: float) -> Floats:
    """Returns those seconds of it in stereo. It stops within a second of where the file does.

    It is mixed down from a scene of its own, since Debian's Blender has no `aud` module.
    """
    lead, start = silence(min(max(-start, 0), end - start)), max(start, 0)
    # With one frame in a second, the frames are the file's seconds.
    with scratch_scene("sound", fps=1) as scene, tempfile.TemporaryDirectory() as folder:
        set_music(scene, path, frame=0)
        end = min(end, required(music_of(scene)).frame_final_end + 1)
        if end <= start:
            return lead
        scene.frame_start, scene.frame_end = math.floor(start), math.ceil(end)
        mixed = str(Path(folder, "mixed.wav"))
        bpy.ops.sound.mixdown(filepath=mixed, container="WAV", codec="PCM", format="S16")
        with wave.open(mixed) as file:
            file.setpos(round(start % 1 * RATE))
            whole = np.frombuffer(file.readframes(round((end - start) * RATE)), "<i2")
    return np.concatenate([lead, whole.reshape(-1, _STEREO) / np.float32(_FULL_SCALE)])


def write_wav(samples: Floats, path: Path) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((samples.shape[1], 2, RATE, 0, "NONE", ""))
        file.writeframes((_FULL_SCALE * samples.clip(-1, 1)).astype("<i2").tobytes())
