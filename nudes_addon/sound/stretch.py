"""Slows sound down, or hurries it, and keeps its pitch."""

import numpy as np

from ..geometry.arrays import Floats

# In samples. A grain is long enough to hold a bass note's period, and short enough not to echo.
_GRAIN = 2048
_HOP = _GRAIN // 2
_SEARCH = 512


def stretched(samples: Floats, times: float) -> Floats:
    """Returns the sound lasting so many times as long.

    It is Verhelst and Roelands' overlap-add by waveform similarity: each grain is taken from near
    its proper place, wherever it best goes on from the last.
    """
    if times == 1:
        return samples
    count = round(len(samples) * times)
    before = _HOP + _SEARCH
    after = 2 * _GRAIN + _SEARCH + round(2 * _HOP / times)
    padded = np.pad(samples, ((before, after), (0, 0)))
    mono = padded.mean(axis=1)
    window = np.hanning(_GRAIN + 1)[:-1, None]
    result = np.zeros((count + 2 * _GRAIN, samples.shape[1]), dtype=samples.dtype)
    start = _SEARCH
    for place in range(0, count + _HOP, _HOP):
        result[place : place + _GRAIN] += window * padded[start : start + _GRAIN]
        earliest = round((place + _HOP) / times)
        onward = mono[start + _HOP : start + _HOP + _GRAIN]
        start = earliest + _best_shift(mono[earliest : earliest + _GRAIN + 2 * _SEARCH], onward)
    return result[_HOP : _HOP + count]


def _best_shift(candidates: Floats, wanted: Floats) -> int:
    size = 2 * _GRAIN
    spectrum = np.fft.rfft(candidates, size) * np.fft.rfft(wanted, size).conj()
    likeness = np.fft.irfft(spectrum)[: 2 * _SEARCH + 1]
    return int(likeness.argmax()) if likeness.any() else _SEARCH
