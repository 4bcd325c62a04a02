"""Gathers all that a process needs to make any of a film's pictures, and chooses their times."""

import pickle
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...problems import NudesError, UsageError
from .options import Film, FrameRange, Look
from .running_score import RunningScore, running_score

# How many pictures there are when the user lists no frames.
_SHEET_PICTURES = 12
_EXPOSURE_PICTURES = 7
_FRAME_ROUNDING = 1e-6  # In frames. A time this near to a frame counts as on it.
_TIME_DECIMALS = 4


class Staging(NamedTuple):
    """Objects from the user's scene, to render in place of the motion, which only frames them."""

    blend: bytes  # The contents of a .blend file; see `snapshots`.
    scale: float  # The metres in a unit of the motion.


@dataclass(frozen=True, eq=False)
class Job:
    """A motion and how it should look. It can be pickled, and refers to no file."""

    motion: Motion
    look: Look
    suffix: str  # Of a picture's work file: .png, or .svg for the inside of an SVG document.
    score: RunningScore | None = None
    images: dict[str, bytes] = field(default_factory=dict)  # The textures' contents, by path.
    rate: float = FRAMES_PER_SECOND  # The motion's frames a second, by which speech is timed.
    staging: Staging | None = None

    @classmethod
    def of(cls, motion: Motion, look: Look, suffix: str, rate: float = FRAMES_PER_SECOND) -> "Job":
        if (look.stave or look.numbers == "bar") and not motion.counts:
            raise UsageError("a stave and bar numbers need a score", motion.source)
        score = running_score(motion) if look.stave else None
        images = {texture.image: Path(texture.image).read_bytes() for texture in motion.textures}
        bare_motion = replace(motion, workings=None, rehearsal=None, reading=None, notices=[])
        return cls(bare_motion, look, suffix, score, images, rate)

    @property
    def has_floor(self) -> bool:
        """Whether a floor is drawn behind what is rendered. The studio has a real one."""
        look = self.look
        is_usual = look.style == "colour" and self.motion.rate is not None
        return (
            not look.is_lines
            and look.style != "studio"
            and (look.floor or (look.floor is None and is_usual))
        )

    def packed(self) -> bytes:
        return pickle.dumps(self)

    def file_name(self, time: float) -> str:
        """Return the name of the work file that keeps a picture until the film is whole."""
        return f"{time:.{_TIME_DECIMALS}f}{self.suffix}"


def times_of(motion: Motion, film: Film, step: float) -> list[float]:
    """Return the times of the film's pictures in the motion's frames, usually `step` apart."""
    first = int(np.ceil(motion.frames[0]))
    last = int(np.floor(motion.frames[-1] + _FRAME_ROUNDING))
    ranges = film.ranges()
    if (film.sheet or film.exposure) and not ranges:
        count = _SHEET_PICTURES if film.sheet else _EXPOSURE_PICTURES
        return sorted(set(np.linspace(first, last, count).round().tolist()))
    times: list[float] = []
    for start, end, own_step in ranges or [FrameRange(first, last, None)]:
        if start < first or end > last:
            missing = start if start < first else end
            message = f"there is no frame {missing}: the film runs from {first} to {last}"
            raise NudesError(message, motion.source)
        in_range = np.arange(start, end + _FRAME_ROUNDING, own_step or step)
        times += in_range.round(_TIME_DECIMALS).tolist()
    return times


def frames_per_picture(motion: Motion, film: Film, fps: float, rate: float) -> float:
    """The motion has `fps` frames in a second, and the film has `rate` pictures."""
    if film.keep_duration and motion.rate is None:  # A script is resampled to the film's rate.
        step = FRAMES_PER_SECOND / fps
    elif len(motion.frames) > 1:  # A script's SPEED may leave frames out.
        step = float(np.ceil(np.diff(motion.frames).min()))
    else:
        step = 1.0
    return step * fps / rate / film.slow
