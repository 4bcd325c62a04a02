"""Finds the tempo of a recording, near one that is suggested."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..geometry.arrays import Floats, batches
from . import RATE

LONGEST_HEARD = 120.0  # Seconds. The tempo of a longer recording is found from its opening.
HINT_RANGE = 1.25  # The tempo is sought within this factor of the hint.
_WINDOW, _HOP = 1024, 256  # Samples.
_COMPRESSION = 30.0  # With it, a soft note's start counts nearly as much as a loud one's.
_BACKGROUND = 0.5  # Seconds over which the onsets' mean is taken away.
_MULTIPLES = np.arange(1, 17)  # A tempo shows in its bars too, and more exactly there.
_CANDIDATES = 2000
_FEWEST_BEATS = 8
_LEAST_STEADINESS = 0.08


class Tempo(NamedTuple):
    beats_a_minute: float
    is_steady: bool  # If not, the player bends the time, or there is no beat near the hint.


def tempo_of(samples: Floats, about: float) -> Tempo | None:
    """Returns None for a recording that is silent, or too short to show a beat."""
    if len(samples) / RATE * about / 60 < _FEWEST_BEATS:
        return None
    onsets = _onsets(samples.mean(axis=1))
    if not onsets.any():
        return None
    likeness = np.fft.irfft(np.abs(np.fft.rfft(onsets, 2 * len(onsets))) ** 2)[: len(onsets)]
    tempos = about * np.geomspace(1 / HINT_RANGE, HINT_RANGE, _CANDIDATES)
    lags = np.outer(60 / tempos * RATE / _HOP, _MULTIPLES)
    scores = np.interp(lags, np.arange(len(onsets)), likeness / likeness[0], right=0).mean(axis=1)
    best = int(scores.argmax())
    return Tempo(round(float(tempos[best]), 1), bool(scores[best] > _LEAST_STEADINESS))


def _onsets(mono: Floats) -> Floats:
    """Returns the spectral flux: how much new sound each moment has."""
    frames = sliding_window_view(mono / (np.abs(mono).max() or 1), _WINDOW)[::_HOP]
    window = np.hanning(_WINDOW)
    flux = np.zeros(len(frames))
    for rows in batches(len(frames), _WINDOW):
        first = max(rows.start - 1, 0)
        levels = np.log1p(_COMPRESSION * np.abs(np.fft.rfft(frames[first : rows.stop] * window)))
        flux[first + 1 : rows.stop] = np.diff(levels, axis=0).clip(0).sum(axis=1)
    width = min(round(_BACKGROUND * RATE / _HOP), len(flux))
    onsets: Floats = flux - np.convolve(flux, np.ones(width) / width, "same")
    return onsets
