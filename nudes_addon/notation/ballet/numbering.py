"""Gives each count of a danced exercise the number that its teacher would call."""

import math
import re
from bisect import bisect_right
from typing import NamedTuple

from ..steps.dancing.performer import Danced
from .counts import Counts
from .lines import TypedLine
from .model import Exercise

_SLACK = 1e-6  # Beats.
_USUAL_PHRASE = 8  # Counts.
_WALTZ_PHRASE = 6  # Counts, where each is a beat of a bar of three.
_BULLET = re.compile(r"^\s*[-\u2022\u2013\u00b7]\s")
_PREPARATION = re.compile(r"\s*(?:pr[e\u00e9]p|intro)", re.IGNORECASE)


class Numbering(NamedTuple):
    """The beat on which each count falls, and its number."""

    beats: list[float]
    numbers: list[int]

    def of_span(self, start: float, end: float) -> str:
        """Names the counts after one beat and up to another, as `3-4`, or `&` if there are none."""
        numbers = self.numbers[self.after(start) : self.after(end)]
        if len(numbers) > 1:
            return f"{numbers[0]}-{numbers[-1]}"
        return str(numbers[0]) if numbers else "&"

    def after(self, beat: float) -> int:
        """Returns the index of the first count that is later than this beat."""
        return bisect_right(self.beats, beat + _SLACK)


def numbering_of(exercise: Exercise, text: str) -> Numbering:
    """Counts that are typed keep their numbers. The others go on from those, phrase by phrase."""
    danced_beats = exercise.score.frames[-1].beat - exercise.upbeat
    total = math.floor(danced_beats / exercise.count_beats + _SLACK)
    beats = [exercise.upbeat + exercise.count_beats * (index + 1) for index in range(total)]
    numbering = Numbering(beats, [])
    lines = text.split("\n")
    known = {numbering.after(beat): number for beat, number in _typed_numbers(exercise, lines)}
    phrase = _phrase_length(exercise, lines)

    # A preparation is counted back from the first number that is known.
    first = min(known, default=0)
    number = known.get(first, 1) - first - 1
    for index in range(total):
        number = known.get(index, number % phrase + 1)
        numbering.numbers.append(number)
    return numbering


def counts_of_preparation(exercise: Exercise, text: str) -> int:
    """Returns how many counts are danced before the exercise's own count 1."""
    numbering = numbering_of(exercise, text)
    beat, number = next(iter(_typed_numbers(exercise, text.split("\n"))), (0.0, 1))
    earliest = numbering.after(beat) - number + 1
    ones = (index for index, each in enumerate(numbering.numbers) if each == 1)
    return next((index for index in ones if index >= earliest), 0)


def _typed_numbers(exercise: Exercise, lines: list[str]) -> list[tuple[float, int]]:
    """Returns beats on which a line begins, each with the number of the count that follows.

    A repeat counts on from what went before it, unless counts were put in to get to its start.
    """
    counts_per_bar = exercise.header.beats / exercise.count_beats
    first_calls: dict[int, Danced] = {}
    found: list[tuple[float, int]] = []
    last_end = 0.0
    for call in exercise.danced:
        first = first_calls.setdefault(call.line, call)
        follows_gap = call.columns == first.columns and call.start > last_end + _SLACK
        last_end = call.end
        if call is not first and not follows_gap:
            continue
        opening = lines[call.line - 1][: call.columns[0]]
        counts = _counts_in(opening)
        if counts and counts.numbers:
            unit = counts_per_bar if counts.is_in_bars else 1
            found.append((call.start, round((counts.numbers[0] - 1) * unit) + 1))
        elif not found and not _PREPARATION.match(opening):
            found.append((call.start, 1))
    return found


def _phrase_length(exercise: Exercise, lines: list[str]) -> int:
    """Returns the count after which the numbers begin again."""
    counts_per_bar = exercise.header.beats / exercise.count_beats
    highest = 0.0
    for counts in map(_counts_in, lines):
        if counts and counts.numbers and not counts.is_bare:
            unit = counts_per_bar if counts.is_in_bars else 1
            highest = max(highest, max(counts.numbers) * unit)
    usual = _WALTZ_PHRASE if counts_per_bar == 3 else _USUAL_PHRASE
    return usual * max(math.ceil(highest / usual), 1)


def _counts_in(line: str) -> Counts | None:
    return TypedLine(0, _BULLET.sub("", line)).counts
