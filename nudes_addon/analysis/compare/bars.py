"""The bars of a dance, whether it is a score or a recording."""

from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from ...motion.motion import FRAMES_PER_SECOND, Motion
from ..capture.observation import Observed
from ..capture.pulse import Pulse, pulse_of

_BEATS = 4  # In a recording's bar.
_NO_PULSE = Pulse(120.0, 0.0)


class Bar(NamedTuple):
    """Its `number` is 0 for an upbeat. `beats` has the second that each begins on, and the end."""

    number: int
    beats: list[float]

    @property
    def name(self) -> str:
        return f"bar {self.number}" if self.number else "the upbeat"


def bars_in(motion: Motion, company: list[Observed], tempo: float | None = None) -> list[Bar]:
    """A recording has no counts, so its bars are of this `tempo`, or else of the pulse it shows."""
    end = float(company[0].seconds[-1])
    counts = [count for count in motion.counts if float(count.beat).is_integer()]
    if len(counts) < 2:
        pulse = Pulse(tempo, 0.0) if tempo else pulse_of(company) or _NO_PULSE
        starts = np.arange(pulse.first_beat, end, 60 / pulse.tempo).tolist() or [0.0]
        numbers = [1 + beat // _BEATS for beat in range(len(starts))]
        if starts[0]:
            starts, numbers = [0.0, *starts], [0, *numbers]
    else:
        rate = motion.rate or FRAMES_PER_SECOND
        starts = [(count.frame - motion.frames[0]) / rate for count in counts[:-1]]
        # In Benesh, a beat has the count on which its movement arrives.
        numbers = [each.bar for each in (counts[:-1] if motion.counts_beginnings else counts[1:])]
    spans = zip(numbers, pairwise([*starts, end]), strict=True)
    bars = []
    for number, beats in groupby(spans, key=lambda each: each[0]):
        own = [span for _, span in beats]
        bars.append(Bar(number, [*(start for start, _ in own), own[-1][1]]))
    return bars
