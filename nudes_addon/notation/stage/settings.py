"""What a performance may depend on besides its text."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from ...motion.company import number_of
from ...motion.motion import FRAMES_PER_SECOND, Billing
from ...problems import Notice, NudesError, UsageError, check_range, listed
from ..text.cast import Call, billings_of, numbers_of
from ..text.folder import Folder, OutsideError
from ..text.limits import TEMPOS
from ..text.lines import folded
from .figures import (
    DEFAULT_FIGURE,
    Cast,
    built_in_figures,
    figure_path,
    read_figure,
    read_figure_in,
)

DANCE_STYLES = ("ballet", "neutral")  # those that the `dance_style` option can name


class ScoreOptions(TypedDict, total=False):
    """The keywords that every function that reads a score takes."""

    figure: str | os.PathLike[str] | None
    tempo: float | None
    frames_per_beat: float | None
    first: int | None
    length: int | None
    dance_style: str | None
    strict_gaps: bool | None


SCORE_OPTIONS = tuple(ScoreOptions.__annotations__)


class ReadOptions(ScoreOptions, total=False):
    """The keywords that every function that reads a file takes."""

    clip: str | None
    allow: Sequence[str | os.PathLike[str]]


def overridden(options: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A score's options with these changes, of which None takes one away.

    The tempo and the frames per beat say one thing in two ways, so either replaces both.
    """
    paces = ("tempo", "frames_per_beat")
    if any(changes.get(name) for name in paces):
        options = {name: value for name, value in options.items() if name not in paces}
    merged = options | changes
    return {name: merged[name] for name in SCORE_OPTIONS if merged.get(name) is not None}


class StandIn(NamedTuple):
    """A figure that dances in place of another, for as long as the score asks for that other."""

    dancer: str
    figure: str
    replaced: str


@dataclass(frozen=True)
class Settings:
    progress: Callable[[float], None] | None = None
    fps: float = FRAMES_PER_SECOND
    dancers: tuple[Cast, ...] = ()  # figures that are already made, each known by its number
    figure: str | os.PathLike[str] | None = None
    tempo: float | None = None
    frames_per_beat: float | None = None
    first: int | None = None
    length: int | None = None
    dance_style: str | None = None
    strict_gaps: bool | None = None
    clip: str | None = None  # of a recording that has several
    allow: Sequence[str | os.PathLike[str]] = ()  # other folders whose files the source may name
    is_literal: bool = False  # a score's limbs go where it says, even through the body
    rehearsal: Any = None  # that of an earlier version of the score, to save time
    folder: Folder | None = None  # the source's, if its copies are wanted
    billed: tuple[Billing, ...] = ()  # the cast when the score was last danced
    stand_ins: tuple[StandIn, ...] = ()
    is_figure_saved: bool = False  # a file has named the `figure`, and not the user

    def __post_init__(self) -> None:
        check_range("the frame rate", self.fps, 1, 1000)
        check_range("the tempo", self.tempo, *TEMPOS)
        check_range("the frames per beat", self.frames_per_beat, 1, 1000)
        check_range("the first frame", self.first, 0, 1e6)
        check_range("the length", self.length, 1, 1e6)
        if self.tempo and self.frames_per_beat:
            raise UsageError("give the tempo or the frames per beat, but not both")
        if self.dance_style is not None and self.dance_style.lower() not in DANCE_STYLES:
            raise UsageError(f"unknown style {self.dance_style!r}; choose {listed(DANCE_STYLES)}")

    def folder_of(self, source: str) -> Folder:
        return self.folder or Folder.of(source, self.allow)

    def casts(self, calls: Sequence[Call], source: str) -> list[Cast]:
        """For each call, the figure that is already made for that dancer, or else a new one."""
        folder = self.folder_of(source)
        earlier = billings_of([call.name for call in calls], self.billed)
        numbers = numbers_of(earlier, self.billed)
        made = {number_of(each.rest.figure): each for each in self.dancers}
        if len(calls) == 1 and self.dancers and not self.billed:
            numbers = [next(iter(made))]  # Any one figure can dance a solo.
        read = cache(lambda name: self._figure(name, folder))
        casts = []
        for call, billing, number in zip(calls, earlier, numbers, strict=True):
            name = self._figure_name(call, len(calls) == 1, folder)
            is_unchanged = billing.figure == name if billing else not self.billed
            try:
                cast = made[number] if is_unchanged and number in made else read(name)
            except OutsideError as error:
                raise NudesError(error.message, source, call.line or None) from None
            title = call.name or cast.rest.figure.title
            casts.append(cast._replace(billing=Billing(title, name, number)))
        return casts

    def unused_figure(self, named: Iterable[str], source: str) -> list[Notice]:
        """A warning, if the user has chosen a figure and the staves have all `named` their own."""
        if not self.figure or self.is_figure_saved or not all(named):
            return []
        return [Notice("a score that names each dancer's figure has no use for --figure", source)]

    def _figure_name(self, call: Call, is_solo: bool, folder: Folder) -> str:
        """Of the figure that the stave names, or else the `figure` option, or of its stand-in.

        It is a built-in one's name, or a script's in the folder.
        """
        name = folder.key(call.figure) if Path(call.figure).suffix else call.figure.lower()
        name = name or self.chosen_figure(folder) or DEFAULT_FIGURE
        for each in self.stand_ins:
            if each.replaced == name and (is_solo or folded(each.dancer) == folded(call.name)):
                return each.figure
        return name

    def chosen_figure(self, folder: Folder) -> str:
        """The `figure` option, as a built-in one's name or a script's in the folder."""
        if not self.figure or not (path := Path(self.figure)).suffix:
            return os.fspath(self.figure or "").lower()
        built_in = {own: name for name, own in built_in_figures().items()}
        return built_in.get(path) or folder.name_of(path)

    def _figure(self, name: str, folder: Folder) -> Cast:
        path = figure_path(name)
        if not Path(name).suffix:
            return read_figure(path)
        if self.figure and name == self.chosen_figure(folder) and not self.is_figure_saved:
            folder = folder.allowing(Path(self.figure).resolve().parent)
        return read_figure_in(folder, name)

    def pace(self, first_tempo: float) -> float:
        """What multiplies each of a score's tempos."""
        if self.frames_per_beat:
            return self.fps * 60 / self.frames_per_beat / first_tempo
        return (self.tempo or first_tempo) / first_tempo
