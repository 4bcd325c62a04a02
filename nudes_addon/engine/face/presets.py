"""Expressions and mouth shapes: texts that give weights to the minimal actions."""

from collections.abc import Mapping
from pathlib import Path

from ...bundled import presets
from ...files import check_encoding, read_text
from ...problems import NudesError, check_version, quoted, suggestion
from .actions import MEANINGS

SUFFIXES = {"expressions": ".expression", "mouths": ".mouth"}
# By kind. Only Blender knows where they are. A preset there hides a bundled one of its name.
USER_FOLDERS: dict[str, Path] = {}
_VERSION = 1
_SPELLINGS = {name.lower(): actions for name, actions in MEANINGS.items()}


def preset_paths(kind: str) -> dict[str, Path]:
    """By name, in lower case."""
    files = sorted(USER_FOLDERS[kind].glob("*")) if kind in USER_FOLDERS else []
    own = {path.stem.lower(): path for path in files if path.suffix.lower() == SUFFIXES[kind]}
    return presets(kind, SUFFIXES[kind]) | own


def preset(kind: str, name: str) -> dict[str, float]:
    paths = preset_paths(kind)
    if name.lower() not in paths:
        raise NudesError(f"unknown {SUFFIXES[kind][1:]} {quoted(name)}{suggestion(name, paths)}")
    return read_preset(paths[name.lower()])


def read_preset(path: Path) -> dict[str, float]:
    """By action, its weight. A later line overrules an earlier one."""
    lines = enumerate(read_text(path).split("\n"), 1)
    rows = [(number, words) for number, line in lines if (words := line.split("*")[0].split())]
    for number, words in rows:
        check_encoding("".join(words), str(path), number)
    _check_version(str(path), *(rows[0] if rows else (1, [])))
    weights: dict[str, float] = {}
    for number, (name, *rest) in rows[1:]:
        if name.lower() not in _SPELLINGS:
            message = f"unknown action {quoted(name)}{suggestion(name, MEANINGS)}"
            raise NudesError(message, str(path), number)
        try:
            weight = float(" ".join(rest))
        except ValueError:
            weight = -1.0
        if not 0 <= weight <= 1:
            message = f"{quoted(name)} needs one weight from 0 to 1, not {quoted(' '.join(rest))}"
            raise NudesError(message, str(path), number)
        weights |= dict.fromkeys(_SPELLINGS[name.lower()], weight)
    return weights


def _check_version(source: str, line: int, words: list[str]) -> None:
    if len(words) != 2 or words[0].lower() != "face" or not words[1].isdecimal():
        raise NudesError(f"a face preset begins with the line 'face {_VERSION}'", source, line)
    check_version("face", float(words[1]), _VERSION, source, line)


def preset_text(weights: Mapping[str, float]) -> str:
    rows = (f"{name:<20}{min(w, 1):.3g}\n" for name, w in weights.items() if w >= 0.005)
    return f"face {_VERSION}\n{''.join(rows)}"
