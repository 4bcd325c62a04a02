"""The moments at which a motion is looked at, and what they are called."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, Indices
from ...motion.counts import beats_between, beats_of
from ...motion.motion import Motion
from .words import counted, mixed

START = -np.inf  # the frame of what is told of the starting position
NEAR = 0.03  # frames that are no farther apart are one moment
_GLANCE = 0.2  # seconds from one look to the next, where there are no counts


class Told(NamedTuple):
    frame: float
    text: str  # a sentence, with no full stop


def place_in_score(motion: Motion, frame: float) -> tuple[int, float]:
    """The bar, and the beat in it to a quarter."""
    counts = motion.counts
    number = max(bisect_right(counts, frame + 1e-6, key=lambda count: count.frame) - 1, 0)
    count, after = counts[number], counts[min(number + 1, len(counts) - 1)]
    share = max(frame - count.frame, 0) / (after.frame - count.frame) if after != count else 0
    return count.bar, count.beat + 4 * share * beats_between(count, after) // 1 / 4


@dataclass(frozen=True, eq=False)
class Clock:
    """Its keys are a score's counts, or else even moments. Key 0 is the starting position."""

    frames: Floats  # by key
    rows: Indices  # by key, its sample
    beats: Floats | None  # by key, since the start
    rate: float
    # The span from one key to the next has the name of its start, or in Benesh of its end.
    tells_beginnings: bool = True

    @classmethod
    def of(cls, motion: Motion, fps: float) -> "Clock":
        rate, counts, samples = motion.rate or fps, motion.counts, motion.frames
        if counts:
            frames = np.array([count.frame for count in counts])
        else:
            even = np.arange(samples[0], samples[-1], max(round(_GLANCE * rate), 1))
            frames = np.append(even, samples[-1])
        rows = np.searchsorted(samples, frames - NEAR).clip(max=len(samples) - 1)
        if not counts:
            return cls(frames, rows, None, rate)
        beats = np.array(beats_of(counts))
        return cls(frames, rows, beats, rate, motion.counts_beginnings)

    @property
    def last(self) -> int:
        return len(self.frames) - 1

    def key_by(self, frame: float) -> int:
        """The first that is not before this frame."""
        return min(int(np.searchsorted(self.frames, frame - NEAR)), self.last)

    def key_after(self, frame: float) -> int:
        return min(int(np.searchsorted(self.frames, frame + NEAR)), self.last)

    def key_ending(self, frame: float) -> int:
        """The one that completes a step, if its foot lands in this frame."""
        return self.key_after(frame) if self.tells_beginnings else self.key_by(frame)

    def told(self, text: str, key: int, since: int | None = None) -> Told:
        """Of a movement from one key to another. A long one is told in its first span."""
        if key == 0:
            return Told(START, text)
        since = key - 1 if since is None else min(since, key - 1)
        duration = self._duration(since, key)
        named = since if self.tells_beginnings else since + 1 if duration else key
        return Told(float(self.frames[named]), text + duration)

    def _duration(self, since: int, key: int) -> str:
        if self.beats is not None:
            beats = float(self.beats[key] - self.beats[since])
            return f", over {mixed(beats)} beats" if beats > 1.99 else ""
        seconds = (self.frames[key] - self.frames[since]) / self.rate
        return f", over {counted(round(seconds), 'second')}" if seconds > 1.99 else ""
