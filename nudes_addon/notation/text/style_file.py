"""Styles as files: the built-in ones, and a user's own `.style` beside a score."""

import unicodedata
from functools import cache
from typing import Any, NamedTuple

from ...bundled import presets
from ...choreography.styles import Style
from ...files import read_text
from ...problems import NudesError, did_you_mean, listed, quoted
from .folder import Folder
from .hints import hint, meant
from .lines import Line, lines_of, read_version
from .words import Reporter

VERSION = 1
SUFFIX = ".style"


class _Numbers(NamedTuple):
    """A setting that has one number, or two."""

    field: str  # Of a Style.
    least: float
    most: float
    needs: tuple[str, ...] = ("a number",)


class _Switch(NamedTuple):
    field: str
    off: str
    on: str


_OPEN_AND_BEFORE = ("a number for an open arm", "a second number, for an arm before the body")
_SETTINGS: dict[str, _Numbers | _Switch] = {
    "turnout": _Numbers("turnout", 0, 90),
    "soft-knee": _Numbers("soft_knee", 0, 45),
    "slack-foot": _Numbers("slack_foot", 0, 90),
    "step-length": _Numbers("step_length", 0.3, 1.5),
    "arm-curve": _Numbers("rounding", 0, 60, _OPEN_AND_BEFORE),
    "wrist-curve": _Numbers("curl", 0, 45, _OPEN_AND_BEFORE),
    "signed-arms": _Switch("rounds_signed_arms", "straight", "curved"),
    "elbow-drop": _Numbers("elbow_drop", 0, 90),
    "palm": _Numbers("palm", 0, 90),
    "accompaniment": _Numbers("accompaniment", 0, 1.5),
    "square-turns": _Numbers("square_turns", 0, 1),
    "gaze": _Numbers("gaze", 0, 2),
    "epaulement": _Numbers("epaulement", 0, 45),
    "overlap": _Numbers("overlap", 0, 2),
    "breath": _Numbers("breath", 0, 2),
    "shoulders": _Numbers("shoulders", 0, 1.3),
    "inertia": _Numbers("inertia", 0, 1),
    "literal": _Switch("is_plain", "no", "yes"),
}


@cache
def built_in_styles() -> dict[str, Style]:
    paths = presets("styles", SUFFIX)
    return {name: read_style(read_text(path), str(path)) for name, path in paths.items()}


def style_named(line: Line) -> str:
    """Of a score's `style` line: a built-in style's name, or the path of a `.style` file."""
    name = line.rest() or line.word(f"{listed(built_in_styles())}, or a `{SUFFIX}` file")
    if name.lower().endswith(SUFFIX):
        return name
    if name.lower() not in built_in_styles():
        choices = f"; choose {listed(built_in_styles())}, or give the path of a `{SUFFIX}` file"
        near = did_you_mean(meant(name.lower(), built_in_styles()))
        line.fail(f"unknown style {quoted(name)}{near or choices}")
    return name.lower()


def own_style(name: str, folder: Folder, source: str, line: int) -> Style | None:
    """Reads the file that this line of a score names. It is None for a built-in style's name."""
    if name in built_in_styles():
        return None
    try:
        text = folder.text(name)
    except NudesError as error:
        raise NudesError(f"the style {quoted(name)}: {error.message}", source, line) from None
    return read_style(text, str(folder.path_of(name)))


def read_style(text: str, source: str) -> Style:
    """A setting that the file leaves out is as in the neutral style."""
    reporter = Reporter(source)
    values: dict[str, Any] = {}
    with reporter.gathering():
        lines = lines_of(text, reporter)
        first = next(lines, None)
        if first is None or first.keyword != "style":
            reporter.stop(first.number if first else 1, f"a style begins with `style {VERSION}`")
        read_version(first, VERSION)
        for line in lines:
            reporter.attempt(_read_setting, line, values)
    return Style(**values)


def _read_setting(line: Line, values: dict[str, Any]) -> None:
    # The word épaulement may be typed with its accent.
    letters = unicodedata.normalize("NFD", line.keyword)
    keyword = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if keyword not in _SETTINGS:
        line.fail(f"unknown setting {quoted(line.keyword)}{hint(keyword, _SETTINGS)}")
    setting = _SETTINGS[keyword]
    if setting.field in values:
        line.fail(f"`{keyword}` is said twice")
    if isinstance(setting, _Switch):
        values[setting.field] = line.choice((setting.off, setting.on)) == setting.on
    else:
        numbers = tuple(line.value(what, setting.least, setting.most) for what in setting.needs)
        values[setting.field] = numbers if len(numbers) > 1 else numbers[0]
    line.end()
