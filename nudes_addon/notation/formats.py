"""The one table of notations, which drives the menus, drag and drop and the command line."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..motion.motion import Motion
from ..problems import NudesError, listed
from .nudes.performer import perform
from .nudes.reader import read_script


class Settings(NamedTuple):
    """What a performance may depend on besides its text."""

    progress: Callable[[float], None] | None = None


class Format(NamedTuple):
    name: str  # its operator is import_scene.<name>
    label: str
    suffixes: tuple[str, ...]
    perform: Callable[[str, str, Settings], Motion]  # of a text and the name of its source


def _perform_script(text: str, source: str, settings: Settings) -> Motion:
    return perform(read_script(text, source), settings.progress)


FORMATS = (Format("nudes", "NUDES Script", (".n",), _perform_script),)


def format_of(path: Path) -> Format:
    for each in FORMATS:
        if path.suffix.lower() in each.suffixes:
            return each
    endings = listed(suffix for each in FORMATS for suffix in each.suffixes)
    raise NudesError(f"cannot tell the notation: the name must end in {endings}", str(path))
