"""Expands `*` and `?` in the names of inputs, which the shells of Windows leave to the program."""

import glob
import os
from collections.abc import Iterable

from ..problems import UsageError


def expanded(names: Iterable[str]) -> list[str]:
    """A name that is a file's, or that matches nothing, stays as it is."""
    return [found for name in names for found in _matches(name) or [name]]


def only_file(name: str) -> str:
    """For a command that takes one input."""
    found = expanded([name])
    if len(found) > 1:
        raise UsageError(f"this matches {len(found)} files, and the command takes one", name)
    return found[0]


def _matches(name: str) -> list[str]:
    if os.path.lexists(name) or "\0" in name:
        return []
    # Brackets are common in folders' names, and are no wildcards on Windows.
    return sorted(glob.glob(name.replace("[", "[[]")))  # noqa: PTH207
