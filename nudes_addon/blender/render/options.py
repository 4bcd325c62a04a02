"""The options of a render: `Look` for each picture, and `Film` for the whole."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypedDict

from ...motion.camera_framing import WALLS
from ...problems import UsageError, check_range, listed

LINE_STYLES = {
    "stick": "Each ellipsoid's longest axis",
    "outline": "Every outline",
    "hidden": "The outlines that can be seen, and the curves where ellipsoids cut each other",
}
STYLES = {
    "colour": "Shaded colour; quick",
    "studio": "A lit stage, by Cycles",
    **LINE_STYLES,
    "noise": "One bit, by the same random field in every frame",
    "sparkle": "One bit, by a fresh random field in each frame",
    "floyd": "One bit, by Floyd-Steinberg error diffusion",
    "floyd-colour": "The same, at one bit for each colour",
}
NUMBERS = ("none", "frame", "bar")

_LEAST_PANEL_SIDE = 4  # In pixels, for each wall that is shown.
_GREATEST_SIDE = 16384  # In pixels.
_SLOW_RANGE = (0.01, 100)
_LONGEST_HOLD_SECONDS = 600
_LONGEST_COUNT_IN = 32
_FASTEST_RATE = 240
_MOST_JOBS = 256
# It matches 10, 10-50 or 10-50:5, with a hyphen or an en dash.
_FRAME_RANGE = re.compile(r"(\d{1,7})(?:[-\u2013](\d{1,7})(?::([1-9]\d{0,6}))?)?")


class FrameRange(NamedTuple):
    first: int
    last: int
    step: int | None  # With None, the film's own pace is used.


class LookOptions(TypedDict, total=False):
    """The fields of `Look`, as keyword arguments."""

    style: str
    size: tuple[int, int]
    skin: str | None
    hands: bool
    face: bool
    walls: Sequence[int]
    follow: bool | None
    floor: bool | None
    numbers: str | None
    stave: bool
    floor_track: bool


class FilmOptions(TypedDict, total=False):
    """The fields of `Film`, as keyword arguments."""

    frame: int | None
    frames: str | None
    slow: float
    hold: float
    sheet: bool
    exposure: bool
    music: str | os.PathLike[str] | None
    click: bool
    count_in: int
    rate: float | None
    keep_duration: bool
    jobs: int
    cluster: str | None


@dataclass(frozen=True)
class Look:
    """All that one picture depends on, besides the motion and the time."""

    style: str = "colour"
    size: tuple[int, int] = (720, 720)  # The width and the height, in pixels.
    skin: str | None = None  # With None, it suits the style.
    walls: Sequence[int] = ()  # The Cecchetti points to look from, each in a panel of its own.
    follow: bool | None = None  # With None, the camera travels if the dancers would look small.
    floor: bool | None = None  # With None, a score or a recording has one in the colour style.
    numbers: str | None = None  # One of `NUMBERS`. With None, it suits the style.
    stave: bool = False  # Whether the score runs beside the picture.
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
        least_side = _LEAST_PANEL_SIDE * max(len(self.walls), 1)
        for side in self.size:
            check_range("each side of the size", side, least_side, _GREATEST_SIDE)

    @property
    def is_lines(self) -> bool:
        """Whether it is a line drawing of the ellipsoids, which no Blender scene is built for."""
        return self.style in LINE_STYLES

    @property
    def chosen_skin(self) -> str:
        return self.skin or ("SMOOTH" if self.style == "studio" else "ELLIPSOID")

    @property
    def numbering(self) -> str:
        """The one of `NUMBERS` that is shown. Line drawings number their frames by default."""
        return self.numbers or ("frame" if self.is_lines else "none")


@dataclass(frozen=True)
class Film:
    """Which pictures are made, in which processes, and how they are put together."""

    frame: int | None = None
    frames: str | None = None  # Frames and ranges, such as "1,20,40" or "10-50:5".
    slow: float = 1.0  # How many times slower than life the film is.
    hold: float = 0.0  # The seconds for which the first and the last pictures are held.
    sheet: bool = False  # Whether to make a contact sheet.
    exposure: bool = False  # Whether to make a multiple exposure.
    music: str | os.PathLike[str] | None = None
    music_frame: float = 1.0  # The motion's frame on which that begins.
    click: bool = False
    count_in: int = 0  # The beats that are clicked before the first.
    rate: float | None = None  # The pictures in a second. With None, it suits the output.
    keep_duration: bool = False  # Whether a script lasts as long at any frame rate.
    jobs: int = 1  # The number of local processes.
    cluster: str | None = None  # The address of a Dask scheduler.

    def __post_init__(self) -> None:
        check_range("the slow motion", self.slow, *_SLOW_RANGE)
        check_range("the hold", self.hold, 0, _LONGEST_HOLD_SECONDS)
        check_range("the count-in", self.count_in, 0, _LONGEST_COUNT_IN)
        check_range("the rate", self.rate or 1, 1, _FASTEST_RATE)
        check_range("the number of jobs", self.jobs, 1, _MOST_JOBS)
        if not isinstance(self.frames, str | None):
            raise UsageError("give the frames as a text, such as '10-50' or '1,20,40'")
        if self.frame is not None and self.frames:
            raise UsageError("give one frame or a list of frames, but not both")
        if self.sheet and self.exposure:
            raise UsageError("ask for a sheet or an exposure, but not both")
        if self.cluster and self.jobs > 1:
            raise UsageError("a cluster has no use for --jobs: start more workers on it")
        self.ranges()  # This raises for frames that cannot be parsed.

    @property
    def runs_straight_on(self) -> bool:
        """Whether it leaves no frames out on its way, as sound needs."""
        ranges = self.ranges()
        has_steps = any(frame_range.step for frame_range in ranges)
        return len(ranges) < 2 and not has_steps

    @property
    def has_sound(self) -> bool:
        return bool(self.music or self.click or self.count_in)

    def ranges(self) -> list[FrameRange]:
        """Return the frames that were asked for. An empty list stands for the whole motion."""
        if self.frame is not None:
            return [FrameRange(self.frame, self.frame, None)]
        if not self.frames:
            return []
        return [_parse_range(word) for word in re.split(r"[,\s]+", self.frames.strip())]


def _parse_range(word: str) -> FrameRange:
    if match := _FRAME_RANGE.fullmatch(word):
        first, last, step = match.groups()
        frame_range = FrameRange(int(first), int(last or first), int(step) if step else None)
        if frame_range.first <= frame_range.last:
            return frame_range
    raise UsageError(f"{word!r} is not a frame, or a range such as 10-50 or 10-50:5")
