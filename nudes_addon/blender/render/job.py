"""A Job: all that any process needs in order to make any of a film's pictures."""

import pickle
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...notation.benesh.model import Frame
from ...notation.benesh.perform import stave_times
from ...problems import NudesError, UsageError
from .options import Film, Look

_ON_A_SHEET, _IN_AN_EXPOSURE = 12, 7


class Staging(NamedTuple):
    """Ready-made objects to take pictures of, which the motion only outlines."""

    blend: bytes
    scale: float  # metres to a unit of the motion


@dataclass(frozen=True, eq=False)
class Job:
    motion: Motion
    look: Look
    suffix: str  # of a picture's file: .png, or .svg for the inside of one
    score: list[Frame] = field(default_factory=list)
    beats: list[float] = field(default_factory=list)  # the times of those frames
    images: dict[str, bytes] = field(default_factory=dict)  # the textures, by path
    rate: float = FRAMES_PER_SECOND  # of the motion's frames, which speech is timed by
    staging: Staging | None = None

    @classmethod
    def of(cls, motion: Motion, look: Look, suffix: str, rate: float = FRAMES_PER_SECOND) -> "Job":
        if (look.stave or look.numbers == "bar") and not motion.counts:
            raise UsageError("a stave and bar numbers need a score", motion.source)
        score, beats = [], []
        if look.stave and not isinstance(motion.workings, list):
            raise UsageError("only a Benesh score's stave can run under the picture", motion.source)
        if look.stave:
            score = motion.workings[0].score.frames
            beats = stave_times(motion, motion.workings[0])
        images = {each.image: Path(each.image).read_bytes() for each in motion.textures}
        bare = replace(motion, workings=None, rehearsal=None, reading=None, notices=[])
        return cls(bare, look, suffix, score, beats, images, rate)

    def packed(self) -> bytes:
        return pickle.dumps(self)

    def name(self, time: float) -> str:
        """Of the file that a picture is kept in until the film is whole."""
        return f"{time:.4f}{self.suffix}"


def times_of(motion: Motion, film: Film, fps: float) -> list[float]:
    """Of the film's pictures, in the motion's frames."""
    first, last = int(np.ceil(motion.frames[0])), int(np.floor(motion.frames[-1] + 1e-6))
    is_stretched = film.keep_duration and motion.rate is None
    skip = (
        float(np.ceil(np.diff(motion.frames).min())) if len(motion.frames) > 1 else 1.0
    )  # by SPEED
    pace = (FRAMES_PER_SECOND / fps if is_stretched else skip) / film.slow
    if (film.sheet or film.exposure) and not film.ranges():
        count = _ON_A_SHEET if film.sheet else _IN_AN_EXPOSURE
        return sorted(set(np.linspace(first, last, count).round().tolist()))
    times: list[float] = []
    for start, end, step in film.ranges() or [(first, last, None)]:
        if start < first or end > last:
            missing = start if start < first else end
            message = f"there is no frame {missing}: the film runs from {first} to {last}"
            raise NudesError(message, motion.source)
        times += np.arange(start, end + 1e-6, step or pace).round(4).tolist()
    return times
