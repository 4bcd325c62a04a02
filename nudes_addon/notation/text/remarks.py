"""Where a remark begins in a line of a typed score: `.ben`, `.laban`, `.ewmn` or `.ballet`.

A remark runs from a `*` or a `#` at the start of a word to the end of the line. A `#` before a
number, as in "take #2", is a number sign, unless it begins the line. Neither mark counts inside
a sentence that is said.
"""

import re
from bisect import bisect_left
from typing import NamedTuple

from ...stamps import STAMP_WORDS
from .words import Reporter

QUOTES = '"\u201c\u201d\u201e\u00ab\u00bb'
_BEAT = r"(?:[^\sa-z*#][^\s*#]*+\s++)?"  # which a Laban line may begin with
_TEXT_LINE = re.compile(rf"\s*+(?:title|dancer|{_BEAT}comment)(?=\s)", re.IGNORECASE)
_SENTENCE = re.compile(rf"\s*+{_BEAT}say\s++[{QUOTES}]", re.IGNORECASE)
# A quote with a letter straight after it opens a quotation inside the sentence.
_SENTENCE_END = re.compile(rf"[{QUOTES}](?!\w)[^{QUOTES}*#]*+(?![{QUOTES}])")
# A person's own words may hold either mark, as in "2*4", "C#" and "Waltz # 2".
_TEXT_MARK = r"(?:\*|#(?!\d| \d+\b))"
_MARK_IN_TEXT = re.compile(rf"(?<=\s){_TEXT_MARK}")
# No keyword or number holds a star, so `frame*note` needs no space.
_MARK_IN_CODE = re.compile(r"\*|^\s*+#|(?<=\s)#(?!\d)")


class Remark(NamedTuple):
    """Words that a score keeps at a beat: a remark for its reader, or a comment that is shown."""

    beat: float
    text: str
    line: int = 0


def remarks_in(text: str, timed: list[dict[int, float]]) -> list[list[Remark]]:
    """Returns the header's remarks, and then each dancer's.

    `timed` has, for each dancer, the beat of each line that has one. A remark goes with the next of
    those lines, or else with the last.
    """
    lines = sorted(
        (line, owner, beat) for owner, own in enumerate(timed) for line, beat in own.items()
    )
    found: list[list[Remark]] = [[] for _ in range(len(timed) + 1)]
    for number, typed in enumerate(text.split("\n"), start=1):
        words = " ".join(split_remark(typed)[1].strip()[1:].split())
        if words and not words.startswith(STAMP_WORDS):
            following = min(bisect_left(lines, (number,)), len(lines) - 1)
            is_in_header = not lines or number < lines[0][0]
            _, owner, beat = (0, -1, 0.0) if is_in_header else lines[following]
            found[owner + 1].append(Remark(beat, words, number))
    return found


def split_remark(line: str) -> tuple[str, str]:
    """Returns a line's code and its remark, which together are the line.

    The remark includes the white space before its mark. It is empty if the line has none.
    """
    if "*" not in line and "#" not in line:
        return line, ""
    if keyword := _TEXT_LINE.match(line):
        mark = _MARK_IN_TEXT.search(line, keyword.end())
    else:
        mark = _MARK_IN_CODE.search(line, _end_of_sentence(line))
    code = line[: mark.start()].rstrip() if mark else line
    return code, line[len(code) :]


def warn_of_product(code: str, remark: str, line: int, reporter: Reporter) -> None:
    """Where a number is wanted, `2*4` is a 2 and a remark, though it looks like a product."""
    if code[-1:].isdigit() and remark.startswith("*") and remark[1:2].isdigit():
        message = "`*` does not multiply, and begins a remark here; if one is meant, put a space"
        reporter.warn(line, f"{message} before it")


def _end_of_sentence(line: str) -> int:
    """Returns the index after the closing quote of a `say` line, and 0 for any other line."""
    opening = _SENTENCE.match(line)
    closing = opening and _SENTENCE_END.search(line, opening.end())
    return closing.start() + 1 if closing else 0


def without_remark(text: str) -> str:
    """Makes a title, a name or a comment safe to write after its keyword.

    A mark that would open a remark is joined to the word before it, so "2 * 4" becomes "2* 4".
    Marks that come before any word are dropped.
    """
    words = re.sub(rf"^(?:{_TEXT_MARK} ?)+", "", " ".join(text.split()))
    return re.sub(rf" (?={_TEXT_MARK})", "", words)
