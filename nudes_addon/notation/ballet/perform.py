"""What the Motion of an exercise keeps besides its stave: the words and their times."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...motion.motion import Motion
from ..benesh.perform import DancedStave, stave_times
from ..steps.dancing.performer import Danced
from .model import Exercise
from .numbering import numbering_of

_SLACK = 1e-6  # Beats.


@dataclass(frozen=True, eq=False)
class DancedExercise(DancedStave):
    """The stave of an exercise as it was danced, which may be an excerpt.

    Attributes:
        exercise: The whole of it, as it was read.
        text: What it was read from.
    """

    exercise: Exercise
    text: str

    def calls(self) -> list[Danced]:
        """Returns those that are danced, wholly or in part."""
        first = self.score.frames[0].beat + _SLACK
        last = self.score.frames[-1].beat - _SLACK
        return [call for call in self.exercise.danced if call.end > first and call.start < last]


class TimedCall(NamedTuple):
    """A call, with the motion's frames on which it begins and ends, and its counts, as `3-4`."""

    call: Danced
    start: float
    end: float
    counts: str


def with_words(motion: Motion, exercise: Exercise, text: str) -> Motion:
    """Adds an exercise to the motion of its stave."""
    (stave,) = motion.workings
    danced = DancedExercise(**vars(stave), exercise=exercise, text=text)
    return replace(motion, workings=[danced])


def exercise_of(motion: Motion) -> DancedExercise | None:
    """Returns the exercise that a motion dances, or None if it has another kind of source."""
    stave = motion.workings[0] if isinstance(motion.workings, list) else None
    return stave if isinstance(stave, DancedExercise) else None


def frames_at(motion: Motion, danced: DancedExercise, beats: list[float]) -> list[float]:
    """Returns the motion's frame at each of these beats, even if it has been retimed."""
    written = [frame.beat for frame in danced.score.frames]
    frames: list[float] = np.interp(beats, written, stave_times(motion, danced)).tolist()
    return frames


def timed_calls(motion: Motion, danced: DancedExercise) -> list[TimedCall]:
    calls = danced.calls()
    starts = frames_at(motion, danced, [call.start for call in calls])
    ends = frames_at(motion, danced, [call.end for call in calls])
    numbering = numbering_of(danced.exercise, danced.text)
    return [
        TimedCall(call, start, end, numbering.of_span(call.start, call.end))
        for call, start, end in zip(calls, starts, ends, strict=True)
    ]
