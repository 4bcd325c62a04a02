"""The lines of an exercise, parted so that each has its own counts, and a repeat stands alone."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ...files import is_garbled
from ...problems import NOT_UTF8
from ..text.limits import split_lines
from ..text.remarks import split_remark
from ..text.words import Reporter
from .counts import Counts, counts_in

MAX_LINES = 10_000
MAX_LINE_LETTERS = 1000
_BULLET = re.compile(r"\s*[-\u2022\u2013\u00b7]\s+")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
# A number or a range that ends a clause, and is not how many or which.
_CLAUSE_END = re.compile(
    r"(?<=[^\W\d]\s)(?<!\bx\s)(?<!for\s)(?<!corner\s)(?<!wall\s)(?<!entrechat\s)"
    r"(?:on\s+)?(\d\d?(?:\s*[-\u2013]\s*\d\d?)?)(?=\s*(?:[,;]|\.?\s*$))",
    re.IGNORECASE,
)
_SPACED_COUNTS = re.compile(r"\s*(\d\d?) (\d\d?)\s")
_CLAUSE_START = re.compile(r"[,;]\s*(?=[&\d])")
_FEWEST_BARE_COUNTS = 3
_LAST_SIDE = re.compile(
    r"(?:[,.;]|\band\b)\s*"
    r"(?=(?:(?:and|then|repeat|on|to|from|the)\s+)*(?:other|second|2nd) (?:side|leg)\W*$)",
    re.IGNORECASE,
)
_REPEAT_AFTER_LINK = re.compile(
    r"\s*(?:lower|close|stretch|recover)\b[^,]{0,20}?(?:,\s*and\b|,|\band\b)(?=\s*(?:reverse|repeat))",
    re.IGNORECASE,
)
_REPEAT_AND_ENDING = re.compile(
    r"\s*(?:repeat|reverse)\b[^,]*,"
    r"(?:\s*(?:and|then)\b)*(?=\s*(?:clos|finish|end|repeat|reverse))",
    re.IGNORECASE,
)


class TypedLine(NamedTuple):
    """A line without its remark. White space stands for any words that have been read already.

    Attributes:
        later_counts: Those that stood after its words, and not before them.
    """

    number: int
    text: str
    later_counts: Counts | None = None

    def after(self, column: int) -> "TypedLine":
        return self.without(0, column)

    def without(self, start: int, end: int) -> "TypedLine":
        return self._replace(text=self.text[:start] + " " * (end - start) + self.text[end:])

    def parted(self, column: int) -> list["TypedLine"]:
        """Returns what is before and after a column, less a part that has no words."""
        parts = self._replace(text=self.text[:column]), TypedLine(self.number, self.text)
        return [part for part in (parts[0], parts[1].after(column)) if not part.is_empty]

    @property
    def is_empty(self) -> bool:
        return not any(letter.isalnum() or letter == "&" for letter in self.text)

    @property
    def counts(self) -> Counts | None:
        if self.later_counts:
            return self.later_counts
        indent = len(self.text) - len(self.text.lstrip())
        found = counts_in(self.text[indent:])
        return found and found._replace(end=found.end + indent)


def typed_lines(text: str, reporter: Reporter) -> Iterator[TypedLine]:
    lines = split_lines(text, reporter)
    if len(lines) > MAX_LINES:
        reporter.stop(MAX_LINES + 1, f"over the limit of {MAX_LINES:,} lines")
    for number, whole in enumerate(lines, start=1):
        code = split_remark(whole)[0].rstrip()
        if len(code) > MAX_LINE_LETTERS:
            reporter.stop(number, f"over the limit of {MAX_LINE_LETTERS:,} letters in a line")
        if is_garbled(code):
            reporter.stop(number, NOT_UTF8)
        line = TypedLine(number, code)
        if not line.is_empty:
            bullet = _BULLET.match(code)
            yield line.after(bullet.end() if bullet else 0)


def parted_at_counts(lines: list[TypedLine], is_plural: Callable[[str], bool]) -> list[TypedLine]:
    """Parts lines such as `sauté (1), changement (2)`, so that each part has its own counts.

    `is_plural` tells whether the first step in some words is named in the plural.
    """
    lines = [_with_range(line, is_plural) for line in lines]
    marks = [_later_counts(line, _BRACKETS) for line in lines]
    if not _are_places([counts for own in marks for _, counts in own], fewest=1):
        marks = [_later_counts(line, _CLAUSE_END) for line in lines]
        if not _are_places([e for own in marks for _, e in own], fewest=_FEWEST_BARE_COUNTS):
            return [part for line in lines for part in _at_leading_counts(line, is_plural)]
    return [
        part for line, own in zip(lines, marks, strict=True) for part in _at_later_counts(line, own)
    ]


def parted_at_repeats(lines: list[TypedLine]) -> list[TypedLine]:
    """Gives a line of its own to a repeat that is about the lines before, and not its own."""
    parts = []
    for line in lines:
        found = _REPEAT_AFTER_LINK.match(line.text) or _REPEAT_AND_ENDING.match(line.text)
        if line is lines[-1]:
            found = _LAST_SIDE.search(line.text) or found
        parts += line.parted(found.end()) if found else [line]
    return parts


def _with_range(line: TypedLine, is_plural: Callable[[str], bool]) -> TypedLine:
    """Joins counts such as `1 2 relevé`, where the second cannot be how many."""
    found = _SPACED_COUNTS.match(line.text)
    if not found or int(found[2]) != int(found[1]) + 1 or is_plural(line.text[found.end() :]):
        return line
    return line._replace(text=f"{line.text[: found.end(1)]}-{line.text[found.end(1) + 1 :]}")


def _later_counts(
    line: TypedLine, pattern: re.Pattern[str]
) -> list[tuple[tuple[int, int], Counts]]:
    """Returns each stretch after the line's first word that is only counts, with its columns."""
    marks = []
    for found in pattern.finditer(line.text):
        counts = counts_in(found[1].strip())
        is_later = not line._replace(text=line.text[: found.start()]).is_empty
        if counts and counts.numbers and counts.end == len(found[1].strip()) and is_later:
            marks.append((found.span(), counts._replace(end=0, is_bare=False)))
    return marks


def _are_places(marks: list[Counts], fewest: int) -> bool:
    """Whether the numbers are counts that follow each other, and do not say how many."""
    if len(marks) < fewest:
        return False
    if fewest == 1 and any(len(counts.marks) > 1 for counts in marks):
        return True
    pairs = [(before.numbers[-1], after.numbers[0]) for before, after in pairwise(marks)]
    goes_on = all(
        after == before + 1 or (after == 1 and before % 2 == 0) for before, after in pairs
    )
    return bool(pairs) and goes_on and marks[0].numbers[0] == 1


def _at_later_counts(
    line: TypedLine, marks: list[tuple[tuple[int, int], Counts]]
) -> Iterator[TypedLine]:
    for (start, end), counts in marks:
        yield TypedLine(line.number, line.text[:start], counts)
        line = line.after(end)
    if not line.is_empty:
        yield line


def _at_leading_counts(line: TypedLine, is_plural: Callable[[str], bool]) -> Iterator[TypedLine]:
    """Parts a line such as `5 step left, 6 step right`, whose later counts go on from its first."""
    for found in _CLAUSE_START.finditer(line.text):
        rest = line.after(found.end())
        own, later = line.counts, rest.counts
        if not (own and later and own.numbers and later.numbers):
            continue
        words = (line.text[own.end :], rest.text[later.end :])
        if later.numbers[0] == own.numbers[-1] + 1 and not any(map(is_plural, words)):
            yield line._replace(text=line.text[: found.start()])
            line = rest
    yield line
