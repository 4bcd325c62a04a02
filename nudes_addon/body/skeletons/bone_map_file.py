"""A saved bone map: a JSON object with a version, and a bone's name for each role."""

import json
from pathlib import Path

from ...files import is_garbled, parsed_json, read_text, writable
from ...problems import NOT_UTF8, NudesError, check_version, quoted, suggestion
from .bone_map import BONE_ROLES

_VERSION = 1
_MAX_LETTERS = 100_000


def bone_map_text(bones: dict[str, str]) -> str:
    """Every role is written, so that one with no bone has none when it is loaded."""
    whole = {"version": _VERSION, **dict.fromkeys(BONE_ROLES, ""), **bones}
    return json.dumps(whole, indent=2, ensure_ascii=False) + "\n"


def read_bone_map(path: Path) -> dict[str, str]:
    """By role. An empty name is no bone."""
    text, source = read_text(path), str(path)
    members = {key.strip().lower(): value for key, value in _object_in(text, source).items()}

    def line_of(key: str) -> int:
        return text.lower().partition(f'"{key}"')[0].count("\n") + 1

    if not isinstance(version := members.pop("version", 1.0), float):
        raise NudesError("the version must be a number", source, line_of("version"))
    check_version("bone map", version, _VERSION, source, line_of("version"))
    bones = {}
    for role, name in members.items():
        if role not in BONE_ROLES:
            message = f"unknown role {quoted(role)}{suggestion(role, BONE_ROLES)}"
            raise NudesError(message, source, line_of(role))
        if not isinstance(name, str | None):
            message = f"{quoted(role)} needs a bone's name in double quotes"
            raise NudesError(message, source, line_of(role))
        if is_garbled(name or ""):
            raise NudesError(NOT_UTF8, source, line_of(role))
        bones[role] = writable(name or "")
    return bones


def _object_in(text: str, source: str) -> dict[str, object]:
    if len(text) > _MAX_LETTERS:
        raise NudesError(f"over the limit of {_MAX_LETTERS:,} letters in a bone map", source)
    if not isinstance(data := parsed_json(text, source), dict):
        raise NudesError("this is not a bone map", source, 1)
    return data
