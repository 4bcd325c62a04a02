"""The frames at which a dance is worked out. They are close enough to be played joint by joint."""

import math
from collections.abc import Iterator

import numpy as np

from ..choreography.model import Choreography
from ..choreography.supports import CURVE, Step
from ..geometry.arrays import Floats, nearest_rows

SAMPLES = 40  # a second, at the least, as far as memory allows
SAME_FRAME = 0.021  # Blender cannot tell keys apart that are nearer than this.
_RUN_UP = 1.5  # seconds before the first frame and after the last, for a dance that needs them
_SOON = 0.27  # seconds; a foot that lands sooner has to set off before the first frame
_TOUCHING = 0.06  # seconds about a flight, in which a foot rolls very quickly
_MOST_TURN = math.radians(7)  # on average, from one sample to the next
_MOST_DIVISIONS = 6


def frames_for(
    dances: list[Choreography], written: Floats, last: float, fps: float, most: int
) -> Floats:
    """From frame 1 to the `last`, with the `written` ones. The `dances` are in seconds.

    They begin earlier for a dance that is already moving, and end later for one that ends aloft.
    A dance that would need more than the `most` samples has fewer between its frames.
    """
    split = max(min(math.ceil(SAMPLES / fps), int(most / max(last, 1))), 1)
    more = math.ceil(_RUN_UP * fps)
    events = [each.span for dance in dances for each in dance.steps if _lifts_a_foot(each)]
    events += [each.span for dance in dances for each in dance.flights]
    is_moving = any(dance.is_under_way for dance in dances)
    is_moving |= any(not span.is_start and span.start < _SOON for span in events)
    is_aloft = any(1 + each.span.end * fps >= last for dance in dances for each in dance.flights)
    even = (
        np.arange((1 - more * is_moving) * split, (max(last, 2) + more * is_aloft) * split + 1)
        / split
    )
    quick = []
    for start, end, divisions in _quick_spans(dances, fps * split):
        if divisions > 1 and (rate := divisions * split) < 1 / (2 * SAME_FRAME):
            quick.append(
                np.arange(math.ceil((1 + start * fps) * rate), (1 + end * fps) * rate) / rate
            )
    if quick and len(even) + sum(map(len, quick)) < most:
        even = np.unique(np.concatenate([even, *quick]).round(9).clip(even[0], even[-1]))
        even = even[(np.diff(even, prepend=-np.inf) > SAME_FRAME) | (even % 1 == 0)]
    nearest = written[nearest_rows(written, even)]
    steps = np.diff(even, append=np.inf).clip(2 * SAME_FRAME, 1 / split)
    # A written frame stands in for a whole one only where Blender could not tell the two apart.
    least = np.where(even % 1 == 0, SAME_FRAME, np.maximum(0.3 * steps, SAME_FRAME))
    return np.union1d(even[np.abs(even - nearest) > least], written)


def _quick_spans(dances: list[Choreography], rate: float) -> Iterator[tuple[float, float, int]]:
    """Turns and jumps, each with the number of parts into which it cuts a usual sample."""
    for dance in dances:
        for span, angle, kind in dance.turns:
            needed = math.ceil(abs(angle) / _MOST_TURN / (span.lasting * rate + 1e-9))
            yield span.start, span.end, 1 if kind == CURVE else min(needed, _MOST_DIVISIONS)
        for span, _ in dance.flights:
            yield span.start - _TOUCHING, span.end + 3 * _TOUCHING, math.ceil(2 * SAMPLES / rate)


def _lifts_a_foot(step: Step) -> bool:
    goes = any(each.way or each.pin for each in step.placings)
    return bool(goes or step.drift or step.within or not (step.keeps_other or step.placings[1:]))
