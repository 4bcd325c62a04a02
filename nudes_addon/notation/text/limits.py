"""Bounds that the notations share, and checks that need no parsing and so refuse at once."""

import re
from itertools import islice

from .words import Reporter

MAX_LINES = 500_000
MAX_LINE_LETTERS = 100_000
MAX_DANCERS = 200
MAX_NAME_LETTERS = 200
MAX_BAR_BEATS = 64
MAX_CUES = 100_000
TEMPOS = (1.0, 1000.0)
TOO_MANY_CUES = f"over the limit of {MAX_CUES:,} actions of fingers and faces"


def split_lines(text: str, reporter: Reporter) -> list[str]:
    if text.count("\n", 0, -1) >= MAX_LINES:
        reporter.stop(MAX_LINES + 1, f"over the limit of {MAX_LINES:,} lines")
    lines = text.split("\n")
    if len(longest := max(lines, key=len)) > MAX_LINE_LETTERS:
        reporter.stop(
            lines.index(longest) + 1, f"over the limit of {MAX_LINE_LETTERS:,} letters in a line"
        )
    return lines


def check_count(text: str, pattern: str, most: int, what: str, reporter: Reporter) -> None:
    """Refuses a text in which the pattern is found more often than that."""
    matches = re.finditer(pattern, text, re.MULTILINE | re.IGNORECASE)
    if len(text) > most and (found := next(islice(matches, most, None), None)):
        line = text.count("\n", 0, found.start()) + 1
        reporter.stop(line, f"over the limit of {most:,} {what}")


def cue_weight(sentence: str = "") -> int:
    """Toward `MAX_CUES`. Each few letters of a sentence are a movement of the mouth."""
    return 1 + len(sentence) // 10
