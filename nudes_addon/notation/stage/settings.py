"""The settings of a performance: all that it depends on besides the text of its source."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from ...body.rest import Rest
from ...choreography.model import Choreography
from ...motion.company import number_of
from ...motion.motion import FRAMES_PER_SECOND, Billing
from ...problems import Notice, NudesError, UsageError, check_range, listed, quoted
from ..text.cast import Call, billings_of, numbers_of
from ..text.folder import Folder, OutsideError
from ..text.limits import TEMPOS
from ..text.lines import folded
from ..text.style_file import built_in_styles
from .figures import (
    DEFAULT_FIGURE,
    Cast,
    built_in_figures,
    figure_path,
    is_character_file,
    read_figure,
    read_figure_in,
)

DANCE_STYLES = tuple(built_in_styles())  # The styles that the `dance_style` option can name.
_PACE_OPTIONS = ("tempo", "frames_per_beat")  # These say one thing in two ways.


class ScoreOptions(TypedDict, total=False):
    """The keywords that every function that reads a score takes. `Settings` describes each."""

    figure: str | os.PathLike[str] | None
    tempo: float | None
    frames_per_beat: float | None
    first: int | None
    length: int | None
    dance_style: str | None
    strict_gaps: bool | None


SCORE_OPTIONS = tuple(ScoreOptions.__annotations__)


class ReadOptions(ScoreOptions, total=False):
    """The keywords that every function that reads a file takes. `Settings` describes each."""

    clip: str | None
    allow: Sequence[str | os.PathLike[str]]


def overridden(options: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Returns a score's options with these changes made. A change to None takes an option away.

    A new tempo, or a new number of frames per beat, replaces both of the old ones.
    """
    if any(changes.get(name) for name in _PACE_OPTIONS):
        options = {name: value for name, value in options.items() if name not in _PACE_OPTIONS}
    merged = options | changes
    return {name: merged[name] for name in SCORE_OPTIONS if merged.get(name) is not None}


class StandIn(NamedTuple):
    """A figure that dances in place of another, for as long as the score asks for that other.

    Attributes:
        dancer: The dancer's name in the score.
        figure: The figure that dances, as a built-in one's name or a script's.
        replaced: The figure that the score asks for, named in the same way.
    """

    dancer: str
    figure: str
    replaced: str


@dataclass(frozen=True)
class Settings:
    """The user's options, and what is remembered from the last time that a source was performed.

    Attributes:
        progress: A function that is told how far a long performance has got.
        fps: The frames of film in a second.
        dancers: Figures that are already made. Each is known by the number in its parts' names.
        figure: Who dances a stave that names no figure: a built-in one's name, or a script's path.
        tempo: Beats a minute. It replaces the score's first tempo, and scales the later ones.
        frames_per_beat: The same thing, given as frames of film.
        first: The start of an excerpt, from 0. It counts frames in Benesh, and beats in Laban.
        length: The length of that excerpt, in the same unit.
        dance_style: One of DANCE_STYLES, which replaces the score's own style.
        strict_gaps: Whether every gap in an LED score's support columns is a jump.
        clip: The animation to read, from a recording that has several.
        allow: Folders besides the source's own, whose files the source may name.
        is_literal: Whether a score's limbs go where it says, even through the body.
        is_accompanied: Whether the unwritten body takes part, as far as the score's style has it.
        rehearsal: The `Motion.rehearsal` of an earlier version of the score, to save time.
        folder: The source's folder, if the caller wants the copies that it keeps of files read.
        billed: Who danced each stave when the score was last danced.
        stand_ins: The figures that dance in place of those that the score asks for.
        is_figure_saved: Whether a file has named the `figure`, and not the user. If so, naming it
            gives no leave to read its folder.
        measure: A function that measures the character in a file, which takes Blender.
    """

    progress: Callable[[float], None] | None = None
    fps: float = FRAMES_PER_SECOND
    dancers: tuple[Cast, ...] = ()
    figure: str | os.PathLike[str] | None = None
    tempo: float | None = None
    frames_per_beat: float | None = None
    first: int | None = None
    length: int | None = None
    dance_style: str | None = None
    strict_gaps: bool | None = None
    clip: str | None = None
    allow: Sequence[str | os.PathLike[str]] = ()
    is_literal: bool = False
    is_accompanied: bool = True
    rehearsal: Any = None
    folder: Folder | None = None
    billed: tuple[Billing, ...] = ()
    stand_ins: tuple[StandIn, ...] = ()
    is_figure_saved: bool = False
    measure: Callable[[Path], Rest] | None = None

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
        """Returns the folder through which to read the files that a source names."""
        return self.folder or Folder.of(source, self.allow)

    def applied_to(self, dance: Choreography) -> Choreography:
        """Returns the dance, made as literal as these settings ask."""
        style = dance.style if self.is_accompanied else dance.style.unaccompanied()
        return replace(dance, style=style, is_literal=self.is_literal)

    def pace(self, first_tempo: float) -> float:
        """Returns the factor on each of a score's tempos, given the first that is written."""
        if self.frames_per_beat:
            return self.fps * 60 / self.frames_per_beat / first_tempo
        return (self.tempo or first_tempo) / first_tempo

    def casts(self, calls: Sequence[Call], source: str) -> list[Cast]:
        """Returns the figure for each stave of a score.

        A dancer keeps the figure that is already made for them, unless the score has come to ask
        for another. Any other figure is read from its script.
        """
        folder = self.folder_of(source)
        is_solo = len(calls) == 1
        old_billings = billings_of([call.name for call in calls], self.billed)
        numbers = numbers_of(old_billings, self.billed)
        made = {number_of(cast.rest.figure): cast for cast in self.dancers}
        if is_solo and made and not self.billed:
            numbers = [next(iter(made))]  # Any one figure can dance a solo.
        read_once = cache(lambda name: self._read_figure(name, folder))

        casts = []
        for call, old_billing, number in zip(calls, old_billings, numbers, strict=True):
            name = self._figure_name(call, is_solo, folder)
            is_unchanged = old_billing.figure == name if old_billing else not self.billed
            if not is_unchanged and number in made and made[number].rest.is_character:
                # A character that the user chose stays, whatever figure the score comes to name.
                if is_character_file(name) or (
                    old_billing and is_character_file(old_billing.figure)
                ):
                    message = "to change the character that dances, import the score anew"
                    raise NudesError(message, source, call.line or None)
                is_unchanged = True
            try:
                cast = made[number] if is_unchanged and number in made else read_once(name)
            except OutsideError as error:
                raise NudesError(error.message, source, call.line or None) from None
            title = call.name or cast.rest.figure.title
            casts.append(cast._replace(billing=Billing(title, name, number)))
        return casts

    def unused_figure(self, named: Iterable[str], source: str) -> list[Notice]:
        """Returns a warning if the user has chosen a figure, but every stave names its own.

        `named` holds the figure that each stave names, or "" if it names none.
        """
        is_users_choice = bool(self.figure) and not self.is_figure_saved
        if not is_users_choice or not all(named):
            return []
        return [Notice("a score that names each dancer's figure has no use for --figure", source)]

    def chosen_figure(self, folder: Folder) -> str:
        """Returns the `figure` option as a built-in name or a name in the folder, or else ""."""
        if not self.figure:
            return ""
        path = Path(self.figure)
        if not path.suffix:
            return os.fspath(self.figure).lower()
        built_in_names = {script: name for name, script in built_in_figures().items()}
        return built_in_names.get(path) or folder.name_of(path)

    def _figure_name(self, call: Call, is_solo: bool, folder: Folder) -> str:
        """Returns the figure for one stave, as a built-in name or a name in the folder.

        The stave's own choice comes first, then the `figure` option, and then the default. A
        stand-in replaces any of those.
        """
        is_script = bool(Path(call.figure).suffix)
        name = folder.key(call.figure) if is_script else call.figure.lower()
        name = name or self.chosen_figure(folder) or DEFAULT_FIGURE
        for stand_in in self.stand_ins:
            is_same_dancer = is_solo or folded(stand_in.dancer) == folded(call.name)
            if is_same_dancer and stand_in.replaced == name:
                return stand_in.figure
        return name

    def _read_figure(self, name: str, folder: Folder) -> Cast:
        if not is_character_file(name):
            path = figure_path(name)  # It also refuses a name that can be no figure's.
            if not Path(name).suffix:
                return read_figure(path)
        if self.figure and name == self.chosen_figure(folder) and not self.is_figure_saved:
            # A file that the user has chosen may be outside the source's folder.
            folder = folder.allowing(Path(self.figure).resolve().parent)
        if not is_character_file(name):
            return read_figure_in(folder, name)
        if self.measure is None:
            raise NudesError(f"to bring in the character {quoted(name)}, import the score anew")
        return Cast.of(self.measure(folder.unkept(name)))
