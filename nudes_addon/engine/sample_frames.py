"""Chooses the frames at which a dance is worked out.

They are so close together that playing them back by interpolating each joint gives the same dance.
Frames may be fractions, and frame 1 is time 0.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..choreography.model import Choreography
from ..choreography.supports import CURVE, Step
from ..geometry.arrays import Floats, nearest_rows

# There are at least this many samples a second, as far as memory allows.
SAMPLES = 40
# Blender cannot tell keyframes apart that are nearer than this many frames.
SAME_FRAME = 0.021

# A dance that needs them gets this many seconds before its first frame, or after its last.
_RUN_UP = 1.5
# A foot that lands sooner than this many seconds into the dance sets off before the first frame.
_EARLY_FOOTFALL = 0.27

# The feet roll very quickly for this many seconds before a take-off, and that many after a landing.
_TAKE_OFF_TIME = 0.06
_LANDING_TIME = 3 * _TAKE_OFF_TIME
# A turn gets enough samples to average no more than this angle from one to the next,
_MAX_TURN_PER_SAMPLE = math.radians(7)
# but no more than this many times as many as usual.
_MAX_SUBDIVISIONS = 6
# A written frame replaces a sample between whole frames that is within this share of a step of it.
_REPLACING_SHARE = 0.3


class _QuickSpan(NamedTuple):
    """A turn or a jump, in seconds, that needs `subdivisions` times as many samples as usual."""

    start: float
    end: float
    subdivisions: int


def frames_for(
    dances: list[Choreography], written: Floats, last: float, fps: float, most: int
) -> Floats:
    """Return the rising frames of the samples, from frame 1 to the `last`.

    They begin earlier for a dance that is already moving, and end later for one that ends aloft.

    Args:
        dances: The Choreographies, in seconds.
        written: The rising frames on which the score's own moments fall. All are included.
        last: The last frame of the dance.
        fps: The frames in a second.
        most: A dance that would need more samples than this has fewer between its frames.
    """
    affordable = int(most / max(last, 1))
    per_frame = max(min(math.ceil(SAMPLES / fps), affordable), 1)
    frames = _even_frames(dances, last, fps, per_frame)

    extra = _quick_frames(dances, fps, per_frame)
    if extra and len(frames) + sum(map(len, extra)) < most:
        merged = np.concatenate([frames, *extra]).round(9)
        frames = np.unique(merged.clip(frames[0], frames[-1]))
        is_distinct = np.diff(frames, prepend=-np.inf) > SAME_FRAME
        frames = frames[is_distinct | (frames % 1 == 0)]
    return _with_written_frames(frames, written, per_frame)


def _even_frames(dances: list[Choreography], last: float, fps: float, per_frame: int) -> Floats:
    """Return `per_frame` evenly spaced samples for each frame, with any run-up and run-out."""
    run_up = math.ceil(_RUN_UP * fps)
    first = 1
    if any(_starts_moving(dance) for dance in dances):
        first -= run_up
    final = max(last, 2)
    landings = [1 + flight.span.end * fps for dance in dances for flight in dance.flights]
    if any(landing >= last for landing in landings):
        final += run_up
    return np.arange(first * per_frame, final * per_frame + 1) / per_frame


def _starts_moving(dance: Choreography) -> bool:
    """Tell whether the dancer must have set off before the first frame."""
    spans = [step.span for step in dance.steps if _lifts_a_foot(step)]
    spans += [flight.span for flight in dance.flights]
    has_early_event = any(not span.is_start and span.start < _EARLY_FOOTFALL for span in spans)
    return dance.is_under_way or has_early_event


def _lifts_a_foot(step: Step) -> bool:
    """Tell whether a step takes a foot off the floor, as opposed to only changing a level."""
    travels = step.drift or any(placing.way or placing.pin for placing in step.placings)
    frees_other_foot = not step.keeps_other and len(step.placings) < 2
    return bool(travels or step.within or frees_other_foot)


def _quick_frames(dances: list[Choreography], fps: float, per_frame: int) -> list[Floats]:
    """Return closer frames for each turn and jump that needs them, if Blender can key those."""
    runs = []
    for start, end, subdivisions in _quick_spans(dances, fps * per_frame):
        density = subdivisions * per_frame
        if subdivisions > 1 and density < 1 / (2 * SAME_FRAME):
            first_frame = 1 + start * fps
            last_frame = 1 + end * fps
            runs.append(np.arange(math.ceil(first_frame * density), last_frame * density) / density)
    return runs


def _quick_spans(dances: list[Choreography], rate: float) -> Iterator[_QuickSpan]:
    """Yield the turns and the jumps. `rate` is the usual number of samples in a second."""
    for dance in dances:
        for span, angle, kind in dance.turns:
            if kind != CURVE:
                usual_count = span.lasting * rate + 1e-9
                needed = math.ceil(abs(angle) / _MAX_TURN_PER_SAMPLE / usual_count)
                yield _QuickSpan(span.start, span.end, min(needed, _MAX_SUBDIVISIONS))
        for span, _ in dance.flights:
            needed = math.ceil(2 * SAMPLES / rate)
            yield _QuickSpan(span.start - _TAKE_OFF_TIME, span.end + _LANDING_TIME, needed)


def _with_written_frames(frames: Floats, written: Floats, per_frame: int) -> Floats:
    """Return the frames with the written ones added, each in place of any that is too near it."""
    steps = np.diff(frames, append=np.inf).clip(2 * SAME_FRAME, 1 / per_frame)
    too_near = np.maximum(_REPLACING_SHARE * steps, SAME_FRAME)
    # A written frame stands in for a whole one only where Blender could not tell the two apart.
    too_near = np.where(frames % 1 == 0, SAME_FRAME, too_near)
    nearest_written = written[nearest_rows(written, frames)]
    is_kept = np.abs(frames - nearest_written) > too_near
    return np.union1d(frames[is_kept], written)
