"""A hand's poses in time, from the shapes that it is told to take and the things that it holds."""

from bisect import bisect
from collections.abc import Iterable

import numpy as np

from ...body.fingers import RELAXED
from ...body.hand_shapes import shaped
from ...geometry.arrays import Floats
from ...motion.cues import Cue
from ...motion.easing import ease

Keys = list[tuple[float, Floats]]  # frames in order, each with a pose; it eases between them

QUICKEST = 0.2  # seconds for a change of shape


def pose_at(keys: Keys, frame: float) -> Floats:
    after = bisect(keys, frame, key=lambda key: key[0])
    if not 0 < after < len(keys):
        return keys[min(after, len(keys) - 1)][1] if keys else RELAXED
    (start, first), (end, second) = keys[after - 1 : after + 1]
    return first + (second - first) * ease(np.array((frame - start) / (end - start)))


def shape_keys(cues: Iterable[Cue], begins: float, rate: float) -> Keys:
    """A shape that is over as the dance `begins` is there from the start."""
    keys: Keys = []
    for cue in sorted(cues, key=lambda cue: cue.first):
        pose = shaped(cue.word, cue.amount)
        if cue.last <= begins:
            keys = [(begins, pose)]
            continue
        first = max(min(cue.first, cue.last - QUICKEST * rate), begins)
        earlier = [key for key in keys if key[0] < first]
        keys = [*earlier, (first, pose_at(keys, first)), (cue.last, pose)]
    return keys


def with_holds(shapes: Keys, holds: Iterable[Keys], begins: float, rate: float) -> Keys:
    """Each hold's poses come in place of the shapes, which go on when it ends."""
    keys, change = shapes, 1.5 * QUICKEST * rate
    for hold in sorted(holds, key=lambda hold: hold[0][0]):
        start, end = max(hold[0][0] - change, begins), hold[-1][0] + change
        before = [key for key in keys if key[0] < start]
        before += [(start, pose_at(keys, start))] * (start < hold[0][0])
        keys = [*before, *hold, (end, pose_at(shapes, end)), *(k for k in shapes if k[0] > end)]
    return keys
