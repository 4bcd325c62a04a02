"""The frames of an edits text, when the dance under it comes to be timed otherwise."""

import re

from ..nudes.distributions import rounded

_GAP = r"[^\S\n]"
_FRAMES = re.compile(
    rf"(?im)^({_GAP}*(?:rep|lin|acc|dec(?!s)|qua|cub|cal)\w*{_GAP}+)"
    rf"(-?\d{{1,9}})({_GAP}+)(-?\d{{1,9}})\b"
)


def rescaled(text: str, old_start: float, new_start: float, stretch: float) -> str:
    def moved(found: re.Match[str]) -> str:
        opening, start, gap, end = found.groups()
        first, last = (rounded(new_start + (int(n) - old_start) * stretch) for n in (start, end))
        return f"{opening}{first}{gap}{max(last, first + (start != end))}"

    return text if old_start == new_start and abs(stretch - 1) < 1e-6 else _FRAMES.sub(moved, text)
