"""Reads and writes face presets, the text files that give weights to a face's actions.

A preset's *kind* is "expressions" or "mouths", which are the visemes. Its text is like this:

    face 1
    mouthSmile   0.8    * A name without its side sets both. A star begins a comment.
    eyeBlinkLeft 1
"""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ...bundled import presets
from ...files import check_encoding, read_text
from ...problems import NudesError, check_version, quoted, suggestion
from .actions import ACTIONS_BY_NAME

SUFFIXES = {"expressions": ".expression", "mouths": ".mouth"}
# The user's own folder for each kind. Only Blender knows where they are, so the add-on fills it in.
USER_FOLDERS: dict[str, Path] = {}

_VERSION = 1
_COMMENT = "*"
_MIN_WRITTEN_WEIGHT = 0.005  # An action with a smaller weight is left out of a preset's text.
_ACTIONS_BY_LOWER_CASE = {name.lower(): actions for name, actions in ACTIONS_BY_NAME.items()}


class _Line(NamedTuple):
    number: int
    words: list[str]


def preset_paths(kind: str) -> dict[str, Path]:
    """Returns each preset's file, by its name in lower case. A user's hides a bundled one."""
    suffix = SUFFIXES[kind]
    files = sorted(USER_FOLDERS[kind].glob("*")) if kind in USER_FOLDERS else []
    user_paths = {path.stem.lower(): path for path in files if path.suffix.lower() == suffix}
    return presets(kind, suffix) | user_paths


def preset(kind: str, name: str) -> dict[str, float]:
    """Returns the weights of the preset with this name, in any case."""
    paths = preset_paths(kind)
    if name.lower() not in paths:
        noun = SUFFIXES[kind].removeprefix(".")
        raise NudesError(f"unknown {noun} {quoted(name)}{suggestion(name, paths)}")
    return read_preset(paths[name.lower()])


def read_preset(path: Path) -> dict[str, float]:
    """Returns the weight of each action that a file sets. A later line overrules an earlier one."""
    source = str(path)
    lines = _lines(path)
    _check_header(source, lines[0] if lines else _Line(1, []))
    weights: dict[str, float] = {}
    for line in lines[1:]:
        actions = _actions(source, line)
        weights |= dict.fromkeys(actions, _weight(source, line))
    return weights


def preset_text(weights: Mapping[str, float]) -> str:
    """Returns the text of a preset with these weights, none of which is written as more than 1."""
    lines = [f"face {_VERSION}\n"]
    for name, weight in weights.items():
        if weight >= _MIN_WRITTEN_WEIGHT:
            lines.append(f"{name:<20}{min(weight, 1):.3g}\n")
    return "".join(lines)


def _lines(path: Path) -> list[_Line]:
    """Returns the lines that have anything besides a comment."""
    lines = []
    for number, text in enumerate(read_text(path).split("\n"), 1):
        words = text.split(_COMMENT)[0].split()
        if words:
            check_encoding("".join(words), str(path), number)
            lines.append(_Line(number, words))
    return lines


def _check_header(source: str, line: _Line) -> None:
    number, words = line
    if len(words) != 2 or words[0].lower() != "face" or not words[1].isdecimal():
        raise NudesError(f"a face preset begins with the line 'face {_VERSION}'", source, number)
    check_version("face", float(words[1]), _VERSION, source, number)


def _actions(source: str, line: _Line) -> tuple[str, ...]:
    name = line.words[0]
    if name.lower() not in _ACTIONS_BY_LOWER_CASE:
        message = f"unknown action {quoted(name)}{suggestion(name, ACTIONS_BY_NAME)}"
        raise NudesError(message, source, line.number)
    return _ACTIONS_BY_LOWER_CASE[name.lower()]


def _weight(source: str, line: _Line) -> float:
    written = " ".join(line.words[1:])
    try:
        weight = float(written)
    except ValueError:
        weight = None
    if weight is None or not 0 <= weight <= 1:
        message = f"{quoted(line.words[0])} needs one weight from 0 to 1, not {quoted(written)}"
        raise NudesError(message, source, line.number)
    return weight
