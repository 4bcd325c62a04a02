"""The frames of an edits text, when the dance under it comes to be timed otherwise."""

import re

from .grammar import VERSION
from .timing import rounded

_NUMBER = r"[0-9]{1,7}(?:\.[0-9]{0,20})?"
_LEAST_RATE = 0.01
_GAP = r"[^\S\n]"
_TIMING = re.compile(rf"(?im)^[ \t]*timing{_GAP}+({_NUMBER}){_GAP}+(-?{_NUMBER}){_GAP}*(?:\*.*)?$")
_OWN_VERSION = re.compile(rf"(?im)^[ \t]*nudes{_GAP}+{VERSION}{_GAP}*$")
_FRAMES = re.compile(
    rf"(?im)^({_GAP}*(?:rep|lin|acc|dec(?!s)|qua|cub|cal)\w*{_GAP}+)"
    rf"(-?\d{{1,9}}){_GAP}+(-?\d{{1,9}})\b"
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
    line = f"timing {rate:g} {start:.7g}   * these frames: so many a second, and the source's first"
    # Both go last, so that a line has the same number in the file as in Blender.
    return f"{_OWN_VERSION.sub('', text).rstrip()}\n{line}\nnudes {VERSION}\n"


def for_timing(text: str, rate: float, start: float) -> str:
    """A file's text, in frames of this rate and start. Without `timing`, it is taken to be so."""
    found = _TIMING.search(text)
    old_rate, old_start = map(float, found.groups()) if found else (rate, start)
    if old_rate < _LEAST_RATE:
        return text  # the reader will name the line
    lines = _OWN_VERSION.sub("", _TIMING.sub("", text)).rstrip() + "\n"
    return rescaled(lines, old_start, start, rate / old_rate)
