"""Reads the counts that open a line, and works out how long each line lasts."""

import math
import re
from typing import NamedTuple

from ..text.words import Reporter

_DASH = r"(?:[-\u2010-\u2015]|to\b|thru\b)"
_SUB = r"(?:&|\+|(?:and|e|a(?!\s*(?:l[a'\u2019]|terre|cot|plat|sec)))(?![^\W\d]))"
_MARK = (
    r"(?:\d{1,4}(?![\d/]|st\b|nd\b|rd\b|th\b|\s*[x\u00d7]\b|\s*[x\u00d7]\d|\s*\u00b0)|" + _SUB + ")"
)
_LABEL = r"(?:(?P<unit>counts?|cts?\.?|bars?|measures?)\s*)?"
# Marks are joined by a dash, a comma or nothing, or by a space where one of them is no number.
_COUNTS = re.compile(
    rf"[(\[]?{_LABEL}(?P<marks>{_MARK}(?:\s*(?:{_DASH}|,)\s*{_MARK}|\s*{_SUB}|(?<=[&+ade])\s*{_MARK})*)"
    rf"\s*(?P<stop>[.:)\]]+|{_DASH}(?=\s))?",
    re.IGNORECASE,
)
_ONE_MARK = re.compile(r"\d+|&|\+|and|(?<![a-z])[ae](?![a-z])", re.IGNORECASE)
_SUBDIVISIONS = {"e": 0.25, "&": 0.5, "+": 0.5, "and": 0.5, "a": 0.75}
_PHRASE = 8  # Counts.
_SLACK = 1e-6


class Counts(NamedTuple):
    """The marks that open a line, such as `&` and `7`, and where the words after them begin.

    Attributes:
        is_bare: Whether they are one number and nothing else, which might also say how many.
        is_in_bars: Whether they count bars.
    """

    marks: tuple[str, ...]
    end: int
    is_bare: bool
    is_in_bars: bool = False

    @property
    def numbers(self) -> list[int]:
        return [int(mark) for mark in self.marks if mark.isdecimal()]


def counts_in(text: str) -> Counts | None:
    found = _COUNTS.match(text)
    if not found:
        return None
    marks = tuple(mark.lower() for mark in _ONE_MARK.findall(found["marks"]))
    rest = text[found.end() :].strip().lower()
    if marks in (("a",), ("e",)) and not found["stop"]:
        return None
    is_number = len(marks) == 1 and marks[0].isdecimal()
    is_bare = is_number and not (found["stop"] or found["unit"] or rest[:1].isdecimal() or not rest)
    if is_bare and re.match(r"counts?\b|bars?\b|times\b|more\b", rest):
        return None
    return Counts(marks, found.end(), is_bare, (found["unit"] or "").lower().startswith(("b", "m")))


class Slot(NamedTuple):
    """The time of a line, in counts.

    Attributes:
        gap: How long nothing was written for, before it.
        gap_from: The first of the counts in that gap.
    """

    gap: float
    gap_from: int
    length: float


class Counter:
    """Follows the counts, which may begin again at 1 with each phrase.

    Attributes:
        place: The count that the last line ended on.
        counts_per_bar: As the header has it, or None if it gives no metre.
    """

    def __init__(self, reporter: Reporter, counts_per_bar: float, has_metre: bool) -> None:
        self.reporter = reporter
        self.counts_per_bar = counts_per_bar
        self.has_metre = has_metre
        self.place = 0.0

    def expects(self, number: int) -> bool:
        """Whether this could well be the next count."""
        return number in (1, math.floor(self.place) + 1, math.floor(self.place) % _PHRASE + 1)

    def slot(self, counts: Counts, line: int) -> Slot:
        """A line ends on its last count. It begins where the line before ended, or after a gap."""
        numbers = self._numbers(counts)
        gap_from = math.floor(self.place) + 1
        gap = self._go_to(numbers[0], line) if numbers else 0.0
        start = self.place
        end = start
        for mark in counts.marks:
            end = self._after(mark, end, start, counts.is_in_bars, line)
        if end - start < _SLACK:
            self.reporter.fail(line, f"the counts do not add up: count {end:g} is used already")
        self.place = end
        return Slot(gap, gap_from, end - start)

    def _numbers(self, counts: Counts) -> list[float]:
        if counts.is_in_bars:
            return [(number - 1) * self.counts_per_bar + 1 for number in counts.numbers]
        return list(map(float, counts.numbers))

    def _go_to(self, first: float, line: int) -> float:
        """Moves on to just before a line's first count. Returns how many counts that skips."""
        whole = math.floor(self.place + _SLACK)
        if first > self.place + _SLACK:
            gap = max(first - 1 - self.place, 0.0)
            self.place += gap
            return gap
        if first == whole and self.place - whole < _SLACK and first != 1:
            return 0.0  # As in `4` and then `4&`.
        if first == 1:
            gap = self.rest_of_bar()
            self.place = self.place + gap - math.floor(self.place + gap + _SLACK)
            return gap
        if not whole % _PHRASE < first <= _PHRASE <= whole:
            self.reporter.fail(
                line,
                f"the counts do not add up: this begins on {first:g}, but the line before ends on "
                f"{self.place:g}; go on from {whole + 1}, or begin a phrase at 1",
            )
        self.place %= _PHRASE
        return self._go_to(first, line)

    def rest_of_bar(self) -> float:
        """Returns the counts that are missing from the last bar, if the metre is written."""
        bar = self.counts_per_bar
        if not self.has_metre or bar % 1:
            return 0.0
        whole = math.floor(self.place + _SLACK)
        return max(math.ceil(whole / bar) * bar - self.place, 0.0)

    def _after(self, mark: str, place: float, start: float, is_in_bars: bool, line: int) -> float:
        if not mark.isdecimal():
            here = math.floor(place + _SLACK) + _SUBDIVISIONS[mark]
            return here if here > place + _SLACK else place
        number = int(mark) * (self.counts_per_bar if is_in_bars else 1)
        if number >= place - _SLACK:
            return number
        if int(mark) > _PHRASE // 2 or place < _PHRASE // 2:
            self.reporter.fail(line, f"the counts do not add up: {mark} cannot follow {place:g}")
        # They run over into the next phrase, as in `8&1`.
        return math.floor(place + _SLACK) + number
