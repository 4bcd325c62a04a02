"""The frames of an edits text, when the dance under it comes to be timed otherwise."""

import re

from .grammar import VERSION
from .timing import rounded

_TIMING = re.compile(r"(?im)^[ \t]*timing[ \t]+([\d.]+)[ \t]+(-?[\d.]+)[ \t]*(?:\*.*)?$")
_OWN_VERSION = re.compile(rf"(?im)^[ \t]*nudes[ \t]+{VERSION}[ \t]*$")
_FRAMES = re.compile(
    r"(?im)^([ \t]*(?:rep|lin|acc|dec[e ]|qua|cub|cal)\w*[ \t]+)(-?\d+)[ \t]+(-?\d+)\b"
)


def rescaled(text: str, old_start: float, new_start: float, stretch: float) -> str:
    def moved(found: re.Match[str]) -> str:
        first, last = (
            rounded(new_start + (int(n) - old_start) * stretch) for n in found.groups()[1:]
        )
        return f"{found[1]}{first} {max(last, first + (found[2] != found[3]))}"

    return text if old_start == new_start and abs(stretch - 1) < 1e-6 else _FRAMES.sub(moved, text)


def with_timing(text: str, rate: float, start: float) -> str:
    """For a file, which may be imported into another scene."""
    line = f"timing {rate:g} {start:g}   * these frames: so many a second, and the source's first"
    # Both go last, so that a line has the same number in the file as in Blender.
    return f"{_OWN_VERSION.sub('', text).rstrip()}\n{line}\nnudes {VERSION}\n"


def for_timing(text: str, rate: float, start: float) -> str:
    """A file's text, in frames of this rate and start. Without `timing`, it is taken to be so."""
    found = _TIMING.search(text)
    try:
        old_rate, old_start = map(float, found.groups()) if found else (rate, start)
        lines = _OWN_VERSION.sub("", _TIMING.sub("", text)).rstrip() + "\n"
        return rescaled(lines, old_start, start, rate / old_rate)
    except (ValueError, ArithmeticError):
        return text  # the reader will name the line
