"""A hand's keyframes, from the shapes that it is told to take and the things that it holds.

In these functions, `begins` is the dance's first frame, and `rate` is the frames in a second.
"""

from bisect import bisect
from collections.abc import Iterable

import numpy as np

from ...body.fingers import RELAXED
from ...body.hand_shapes import shaped
from ...geometry.arrays import Floats
from ...motion.cues import Cue
from ...motion.easing import ease

# Keyframes in order, each of which is a frame and a pose (5, 5). The hand eases between them.
Keys = list[tuple[float, Floats]]

QUICKEST = 0.2  # A change of shape takes at least this many seconds.
_HOLD_TRANSITION = 1.5 * QUICKEST  # The hand goes into a hold, or out of it, in this many seconds.


def pose_at(keys: Keys, frame: float) -> Floats:
    """Evaluates keyframes, which hold still beyond their ends. With none, the hand is relaxed."""
    if not keys:
        return RELAXED
    following = bisect(keys, frame, key=lambda key: key[0])
    if following == 0:
        return keys[0][1]
    if following == len(keys):
        return keys[-1][1]
    start, start_pose = keys[following - 1]
    end, end_pose = keys[following]
    progress = np.array((frame - start) / (end - start))
    return start_pose + (end_pose - start_pose) * ease(progress)


def shape_keys(cues: Iterable[Cue], begins: float, rate: float) -> Keys:
    """Returns keyframes that reach each cue's hand shape in its last frame.

    A cue interrupts any change that is under way. One that is over by the time the dance begins
    gives the starting pose.
    """
    keys: Keys = []
    for cue in sorted(cues, key=lambda cue: cue.first):
        pose = shaped(cue.word, cue.amount)
        if cue.last <= begins:
            keys = [(begins, pose)]
            continue
        latest_start = cue.last - QUICKEST * rate
        start = max(min(cue.first, latest_start), begins)
        earlier = [key for key in keys if key[0] < start]
        keys = [*earlier, (start, pose_at(keys, start)), (cue.last, pose)]
    return keys


def floor_holds(cues: Iterable[Cue]) -> list[Keys]:
    """Returns the keyframes of each time that the hand lies flat on the floor."""
    flat = shaped("flat", 1.0)
    on_floor = (cue for cue in cues if cue.kind == "grasp" and not cue.other)
    return [[(frame, flat) for frame in sorted({cue.first, cue.last})] for cue in on_floor]


def with_holds(shapes: Keys, holds: Iterable[Keys], begins: float, rate: float) -> Keys:
    """Returns the shapes' keyframes with each hold's in their place, for as long as it lasts."""
    transition = _HOLD_TRANSITION * rate
    keys = shapes
    for hold in sorted(holds, key=lambda hold: hold[0][0]):
        first_frame = hold[0][0]
        last_frame = hold[-1][0]
        start = max(first_frame - transition, begins)
        end = last_frame + transition
        earlier = [key for key in keys if key[0] < start]
        if start < first_frame:
            earlier.append((start, pose_at(keys, start)))
        later = [key for key in shapes if key[0] > end]
        keys = [*earlier, *hold, (end, pose_at(shapes, end)), *later]
    return keys
