"""Made-up music, and what can be heard in a file."""

import wave

import numpy as np

RATE = 22_050


def write_sound(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((20_000 * samples).astype("<i2").tobytes())
    return path


def tone(seconds, pitch=440, start=0.0):
    """It is silent until `start`."""
    times = np.arange(round(seconds * RATE)) / RATE
    return np.sin(2 * np.pi * pitch * times) * (times >= start)


def heard(path):
    """A file's sound in one channel, and its samples a second."""
    import aud

    sound = aud.Sound(str(path))
    return sound.data().mean(axis=1), sound.specs[0]


def pitch_of(samples, rate):
    return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples)


def onsets(samples, rate, gap=0.1):
    """The seconds at which sound begins after a silence."""
    loud = np.flatnonzero(np.abs(samples) > 0.1) / rate
    return loud[np.diff(loud, prepend=-1) > gap]
