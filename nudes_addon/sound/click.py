"""A metronome."""

from collections.abc import Iterable

import numpy as np

from ..geometry.arrays import Floats
from . import RATE

_PITCHES = {True: 1568.0, False: 1047.0}  # In hertz, by whether the beat begins a bar.
_LASTING = 0.06  # Seconds, in which a click dies away to a hundredth.
_LOUDNESS = 0.5


def add_clicks(samples: Floats, beats: Iterable[tuple[float, bool]]) -> None:
    """Mixes in a click at each time in seconds, in place. One that begins a bar is higher."""
    times = np.arange(round(_LASTING * RATE)) / RATE
    fading = _LOUDNESS * 0.01 ** (times / _LASTING)
    clicks = {key: fading * np.sin(2 * np.pi * pitch * times) for key, pitch in _PITCHES.items()}
    for seconds, begins_bar in beats:
        if (first := round(seconds * RATE)) >= 0:
            room = samples[first : first + len(times)]
            room += clicks[begins_bar][: len(room), None]
