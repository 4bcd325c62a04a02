"""Puts a movement on beats: a score's own, those that the user gives, or those that it shows."""

import math
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...analysis.capture.observation import Observed
from ...analysis.capture.pulse import pulse_of
from ...choreography.tempo import TempoMap
from ...motion.counts import bars_of, tempos_of
from ...motion.motion import Motion
from ..laban.model import USUAL_TIME
from ..piece.model import TICKS, tick_of
from ..text.limits import TEMPOS

_SHORTEST_LEAD_IN = 0.06  # Seconds. A dance that begins nearer than this to a beat is on it.


class Timing(NamedTuple):
    """`lead_in` is as `Margins` has it, and `finding` tells what was found, if anything."""

    time: TempoMap
    lead_in: float | None = None
    finding: str = ""


def timing_of(motion: Motion, company: list[Observed], tempo: float | None) -> Timing:
    """With a `tempo`, the movement begins on a beat."""
    found = tempos_of(motion, motion.rate) if motion.rate else []
    own = {tick_of(e.beat) / TICKS: float(np.clip(e.value, *TEMPOS)) for e in found}
    if own:
        is_own = tempo is None or math.isclose(tempo, own[0], rel_tol=0.02)
        tempos = ((0.0, tempo or own[0]), *(list(own.items())[1:] if is_own else ()))
        return Timing(TempoMap(tempos, _metres(motion)))
    if tempo:
        return Timing(TempoMap(((0.0, tempo),)))
    if not (pulse := pulse_of(company)):
        usual = USUAL_TIME.tempos[0][1]
        finding = f"no steady beat was found, so it is written at {usual:g}; --tempo gives another"
        return Timing(USUAL_TIME, finding=finding)
    is_on_beat = min(pulse.first_beat, 60 / pulse.tempo - pulse.first_beat) < _SHORTEST_LEAD_IN
    first_beat = "the start" if is_on_beat else f"{pulse.first_beat:g} s"
    finding = f"the tempo was found to be {pulse.tempo:g}, with the first beat at {first_beat}"
    finding += "" if pulse.is_clear else "; the beat is faint, so give --tempo if you know it"
    if is_on_beat:
        return Timing(TempoMap(((0.0, pulse.tempo),)), finding=finding)
    time = TempoMap(((0.0, pulse.tempo),), ((1.0, USUAL_TIME.metres[0][1]),))
    return Timing(time, pulse.first_beat, finding)


def _metres(motion: Motion) -> tuple[tuple[float, int], ...]:
    bars = bars_of(motion)
    if not bars or motion.counts[-1].bar <= 1:
        return USUAL_TIME.metres
    # A bar of arrivals begins a beat before its first one.
    starts = [max(round(bar.beat) - (not motion.counts_beginnings), 0) for bar in bars]
    lengths = [*np.diff(starts).tolist(), int(bars[-1].value)]
    runs = groupby(zip(starts, lengths, strict=True), lambda each: each[1])
    return tuple((float(next(run)[0]), beats) for beats, run in runs if beats)
