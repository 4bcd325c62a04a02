"""What a render can be asked for."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from ...motion.camera_framing import WALLS
from ...problems import UsageError, check_range, listed

LINE_STYLES = {
    "stick": "Each ellipsoid's longest axis",
    "outline": "Every outline",
    "hidden": "The outlines that can be seen, and the curves where ellipsoids cut each other",
}
STYLES = {
    "colour": "Shaded colour on white; quick",
    "studio": "Cycles, with a floor, soft light and shadows",
    **LINE_STYLES,
    "noise": "One bit, by the same random field in every frame",
    "sparkle": "One bit, by a fresh random field in each frame",
    "floyd": "One bit, by Floyd-Steinberg error diffusion",
    "floyd-colour": "The same, at one bit for each colour",
}
NUMBERS = ("none", "frame", "bar")
_MOST_FRAMES = 1_000_000


class LookOptions(TypedDict, total=False):
    style: str
    size: tuple[int, int]
    skin: str | None
    hands: bool
    face: bool
    walls: Sequence[int]
    follow: bool
    numbers: str | None
    stave: bool
    floor_track: bool


class FilmOptions(TypedDict, total=False):
    frame: int | None
    frames: str | None
    slow: float
    hold: float
    sheet: bool
    exposure: bool
    music: str | os.PathLike[str] | None
    keep_duration: bool
    jobs: int
    cluster: str | None


@dataclass(frozen=True)
class Look:
    """All that one picture depends on, besides the motion and the time."""

    style: str = "colour"
    size: tuple[int, int] = (720, 720)
    skin: str | None = None
    walls: Sequence[int] = ()
    follow: bool = False
    numbers: str | None = None
    stave: bool = False
    floor_track: bool = False
    hands: bool = False
    face: bool = False

    def __post_init__(self) -> None:
        if self.style not in STYLES:
            raise UsageError(f"unknown style {self.style!r}; choose {listed(STYLES, most=9)}")
        if self.numbers not in (None, *NUMBERS):
            raise UsageError(f"unknown numbers {self.numbers!r}; choose {listed(NUMBERS)}")
        if not set(self.walls) <= set(WALLS):
            raise UsageError("a wall is a Cecchetti point, from 1 to 8")
        for side in self.size:
            check_range("each side of the size", side, 4 * max(len(self.walls), 1), 16384)

    @property
    def is_lines(self) -> bool:
        return self.style in LINE_STYLES

    @property
    def numbering(self) -> str:
        return self.numbers or ("frame" if self.is_lines else "none")


@dataclass(frozen=True)
class Film:
    """Which pictures are made, by whom, and how they are put together."""

    frame: int | None = None
    frames: str | None = None
    slow: float = 1.0
    hold: float = 0.0
    sheet: bool = False
    exposure: bool = False
    music: str | os.PathLike[str] | None = None
    keep_duration: bool = False
    jobs: int = 1
    cluster: str | None = None

    def __post_init__(self) -> None:
        check_range("the slow motion", self.slow, 0.01, 100)
        check_range("the hold", self.hold, 0, 600)
        check_range("the number of jobs", self.jobs, 1, 256)
        if not isinstance(self.frames, str | None):
            raise UsageError("give the frames as a text, such as '10-50' or '1,20,40'")
        if self.frame is not None and self.frames:
            raise UsageError("give one frame or a list of frames, but not both")
        if self.sheet and self.exposure:
            raise UsageError("ask for a sheet or an exposure, but not both")
        if self.cluster and self.jobs > 1:
            raise UsageError("a cluster has no use for --jobs: start more workers on it")
        self.ranges()

    @property
    def runs_straight_on(self) -> bool:
        """Whether it keeps to the motion's own pace, as music needs."""
        ranges = self.ranges()
        return self.slow == 1 and len(ranges) < 2 and not any(step for _, _, step in ranges)

    def ranges(self) -> list[tuple[int, int, int | None]]:
        """Each one's first frame, its last, and its step if it has one."""
        if self.frame is not None:
            return [(self.frame, self.frame, None)]
        ranges = []
        for words in re.split(r"[,\s]+", self.frames.strip()) if self.frames else ():
            found = re.fullmatch(r"(\d{1,7})(?:[-\u2013](\d{1,7})(?::([1-9]\d{0,6}))?)?", words)
            if not found or int(found[2] or _MOST_FRAMES * 10) < int(found[1]):
                raise UsageError(f"{words!r} is not a frame, or a range such as 10-50 or 10-50:5")
            ranges.append((int(found[1]), int(found[2] or found[1]), int(found[3] or 0) or None))
        return ranges
