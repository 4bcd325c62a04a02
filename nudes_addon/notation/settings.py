"""What a performance may depend on besides its text."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypedDict

from ..motion.company import number_of
from ..motion.motion import FRAMES_PER_SECOND
from ..problems import NudesError, UsageError, check_range, listed
from .benesh.score import Score
from .benesh.styles import STYLES
from .figures import DEFAULT_FIGURE, Cast, read_figure
from .limits import TEMPOS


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


@dataclass(frozen=True)
class Settings:
    progress: Callable[[float], None] | None = None
    fps: float = FRAMES_PER_SECOND
    dancers: tuple[Cast, ...] = ()  # figures that are already made; they go before any other
    figure: str | os.PathLike[str] | None = None
    tempo: float | None = None
    frames_per_beat: float | None = None
    first: int | None = None
    length: int | None = None
    dance_style: str | None = None
    strict_gaps: bool | None = None
    clip: str | None = None  # of a recording that has several
    allow: Sequence[str | os.PathLike[str]] = ()  # other folders whose files the source may name
    is_literal: bool = False  # a Laban score's arms go where it says, even through the body
    _read: dict[object, Cast] = field(default_factory=dict, init=False, compare=False)

    def __post_init__(self) -> None:
        check_range("the frame rate", self.fps, 1, 1000)
        check_range("the tempo", self.tempo, *TEMPOS)
        check_range("the frames per beat", self.frames_per_beat, 1, 1000)
        check_range("the first frame", self.first, 0, 1e6)
        check_range("the length", self.length, 1, 1e6)
        if self.tempo and self.frames_per_beat:
            raise UsageError("give the tempo or the frames per beat, but not both")
        if self.dance_style is not None and self.dance_style.lower() not in STYLES:
            raise UsageError(f"unknown style {self.dance_style!r}; choose {listed(STYLES)}")

    def cast(self, stave: Score) -> Cast:
        is_solo = not (stave.number or stave.partners)
        return self.cast_as(stave.number, is_solo, stave.figure, stave.source, stave.figure_line)

    def cast_as(
        self, number: int, is_solo: bool, named: str, source: str, line: int | None
    ) -> Cast:
        """The figure that is made for that dancer, or is `named`, or else the one asked for."""
        made = (each for each in self.dancers if number_of(each.rest.figure) == number)
        if found := next(made, None) or (is_solo and next(iter(self.dancers), None)):
            return found
        figure = self.figure or DEFAULT_FIGURE
        if named:
            figure = Path(source).parent / named if Path(named).suffix else named
        try:
            return self._read.get(figure) or self._read.setdefault(figure, read_figure(figure))
        except UsageError as error:
            if not named:
                raise
            raise NudesError(error.message, source, line) from None

    def pace(self, first_tempo: float) -> float:
        """What multiplies each of a score's tempos."""
        if self.frames_per_beat:
            return self.fps * 60 / self.frames_per_beat / first_tempo
        return (self.tempo or first_tempo) / first_tempo

    def applied_to(self, score: Score) -> Score:
        part = score.part(self.first or 0, self.length)
        lead, *others = (
            replace(e, style=(self.dance_style or e.style).lower()) for e in part.staves
        )
        return replace(lead, partners=others)
