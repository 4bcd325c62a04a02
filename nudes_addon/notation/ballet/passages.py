"""Gathers the lines of steps into passages that have their counts, and writes out the repeats."""

import math
from dataclasses import replace
from itertools import pairwise

from ...problems import quoted
from ..steps.dancing.habits import Studio
from ..steps.dancing.schedule import schedule, usual_counts
from ..steps.data.model import A_CLOSE, A_HOLD, ARMS_ALONE
from ..steps.words.calls import Call, Group, Item, calls_in
from ..steps.words.reader import Repeat, WordReader
from ..steps.words.repeats import MAX_STEPS, TOO_MANY_STEPS, size_of
from .counts import Counter, Counts, Slot
from .lines import TypedLine

_LOOK_BACK = 3  # Lines, for the step that a line such as `2 to the side` goes on with.
_SLACK = 1e-6  # Counts.


class Passages:
    """The lines of one exercise, or of one named phrase.

    Attributes:
        groups: One for each line so far, and for each gap in the counts.
        first: The number of the first group after any preparation.
        marks: For each kind of repeat, how many groups there were after the last one.
        last_passage: What the last repeat danced again.
        waiting: The last groups, if they have no counts and the line before them has.
        is_extendable: Whether the last line has one count alone, and so may go on past it.
    """

    def __init__(
        self, words: WordReader, studio: Studio, counter: Counter, lines: list[TypedLine]
    ) -> None:
        self.words = words
        self.studio = studio
        self.reporter = words.reporter
        self.counter = counter
        self.is_counted = self._uses_counts(lines)
        self.tempo: float | None = None
        self.groups: list[Group] = []
        self.size = 0
        self.marks = {"any": 0, "other side": 0, "reversed": 0}
        self.last_passage: list[Item] = []
        self.waiting = 0
        self.is_extendable = False
        self.first = 0

    def _uses_counts(self, lines: list[TypedLine]) -> bool:
        """Whether any line's counts are plain, or bare numbers rise from 1 as counts do."""
        found = [(line, counts) for line in lines if (counts := line.counts)]
        if any(not counts.is_bare for _, counts in found):
            return True
        numbers = [counts.numbers[0] for line, counts in found if not self._is_plural(line, counts)]
        rises = all(b > a or b == 1 for a, b in pairwise(numbers))
        return len(set(numbers)) > 1 and numbers[0] == 1 and rises and len(found) >= len(lines) / 2

    def _is_plural(self, line: TypedLine, counts: Counts) -> bool:
        return self.words.opens_with_plural(line.text[counts.end :])

    def add_preparation(self, line: TypedLine) -> None:
        """Adds what is danced before count 1. It fills whole bars, and is not repeated."""
        counts = line.counts
        rest = line.after(counts.end) if counts and not counts.is_bare else line
        items = self.words.read(rest.text if rest.text.strip() else "préparation", line.number)
        group = Group(line.number, tuple(items), tempo=self.tempo)
        bar = max(self.counter.counts_per_bar, 1)
        self._append(replace(group, counts=math.ceil(self._usual(group) / bar - _SLACK) * bar))
        self._begin_here()

    def _begin_here(self) -> None:
        self.first = len(self.groups)
        self.marks = dict.fromkeys(self.marks, self.first)

    def add(self, line: TypedLine) -> None:
        counts = self._counts_of(line)
        rest = line.after(counts.end) if counts else line
        if (
            counts
            and not self.groups
            and counts.numbers[:1] in ([5], [7])
            and counts.numbers[-1] == 8
        ):
            self.add_preparation(line)
            return
        slot = self.counter.slot(counts, line.number) if counts else None
        if slot:
            self._fill_gap(slot, line.number)
        length = slot.length if slot else None
        if repeat := self.words.repeat_in(rest.text.strip(), line.number):
            self._repeat(repeat, length, line.number)
            self.is_extendable = False
            return
        items = self.words.read(
            rest.text if rest.text.strip() else "hold", line.number, self._last_steps()
        )
        if not slot and self._modifies_last(items):
            return
        self._append(Group(line.number, tuple(items), length, self.tempo))
        self.waiting = 0 if slot or not self.is_counted else self.waiting + 1
        self.is_extendable = bool(counts and len(counts.numbers) == 1 and not counts.is_in_bars)

    def _last_steps(self) -> list[Call]:
        """Returns those of the last lines that are more than a hold, a close or the arms alone."""
        calls = (call for group in self.groups[-_LOOK_BACK:] for call in calls_in(group))
        steps = (call for call in calls if call.all_steps)
        return [call for call in steps if not call.has_trait(A_HOLD, A_CLOSE, ARMS_ALONE)]

    def finish(self) -> Group:
        missing = 0.0 if self.waiting or not self.is_counted else self.counter.rest_of_bar()
        if missing and self.groups:
            slot = Slot(missing, math.floor(self.counter.place) + 1, 0)
            self._fill_gap(slot, self.groups[-1].line)
        return Group(self.groups[0].line if self.groups else 1, tuple(self.groups))

    def _counts_of(self, line: TypedLine) -> Counts | None:
        """Decides whether a bare number is a count or says how many, and tells of any doubt."""
        counts = line.counts
        if not (counts and counts.is_bare):
            return counts
        number = counts.numbers[0]
        is_plural = self._is_plural(line, counts)
        could_count = self.is_counted and (
            self.counter.expects(number) or number > self.counter.place
        )
        is_count = could_count and not is_plural
        words = " ".join(line.text[counts.end :].split()[:3]).rstrip(",")
        as_count, as_times = quoted(f"{number}: {words}"), quoted(f"{words} x{number}")
        doubt = f"{number} could be a count or how many"
        if is_plural and self.is_counted and self.counter.expects(number) and number > 1:
            message = f"{doubt}, and is taken as how many; for the count, write {as_count}"
            self.reporter.warn(line.number, message)
        elif not (is_plural or is_count) and number > 1:
            message = (
                f"{doubt}, and is taken as how many; write {as_times} or {as_count} to be sure"
            )
            self.reporter.tell(line.number, message)
        return counts if is_count else None

    def _modifies_last(self, items: list[Item]) -> bool:
        """Gives the words of a line such as `arms to second` to the counted line before it."""
        if not (self.is_counted and self.groups and self.groups[-1].counts and len(items) == 1):
            return False
        words, last = items[0], self.groups[-1].items[-1]
        if not (isinstance(words, Call) and isinstance(last, Call)) or words.is_named:
            return False
        if words.times > 1 or words.counts or words.feet or words.side:
            return False
        last.arms += words.arms
        last.terms |= words.terms
        last.marks |= words.marks
        last.closing |= words.closing
        last.point = last.point if words.point is None else words.point
        return True

    def _append(self, group: Group) -> None:
        self.size += size_of(group)
        if self.size > MAX_STEPS:
            self.reporter.stop(group.line, TOO_MANY_STEPS)
        self.groups.append(group)

    def _usual(self, group: Group) -> float:
        return usual_counts(schedule(replace(group, counts=None), self.studio), self.studio)

    def _fill_gap(self, slot: Slot, line: int) -> None:
        """Gives the counts that were skipped to the lines before, or else holds through them."""
        gap = slot.gap
        if self.waiting and gap:
            waiting = self.groups[-self.waiting :]
            self.groups[-self.waiting :] = [Group(waiting[0].line, tuple(waiting), gap)]
            gap = 0
        elif self.waiting and slot.gap_from > 1 and self.counter.place - slot.length >= 1:
            message = "this line has no counts, and the lines about it leave none for it"
            self.reporter.error(self.groups[-1].line, f"the counts do not add up: {message}")
        elif gap and self.is_extendable:
            last = self.groups[-1]
            self.groups[-1] = replace(last, counts=(last.counts or 0) + gap)
            gap = 0
        self.waiting = 0
        if gap > _SLACK:
            last_count = slot.gap_from + math.ceil(gap) - 1
            named = f"count {last_count}" if gap <= 1 else f"counts {slot.gap_from} to {last_count}"
            self.reporter.warn(line, f"nothing is written for {named}, so the dancer holds")
            hold = replace(self.words.read("hold", line)[0], line=line)
            assert isinstance(hold, Call)
            self._append(Group(line, (replace(hold, text=""),), gap, self.tempo))

    def _repeat(self, repeat: Repeat, length: float | None, line: int) -> None:
        if len(self.groups) == self.first:
            self.reporter.fail(line, "there is nothing before this to repeat")
        if length is None and self.is_counted and not self.waiting:
            self._fill_gap(
                Slot(self.counter.rest_of_bar(), math.floor(self.counter.place) + 1, 0), line
            )
        how = repeat.hows[0]
        kinds = {"other side", "reversed"} & (how.marks | ({"other side"} if how.side else set()))
        passage = self._passage(repeat, kinds, length)
        repeats = repeat.of(passage, self.reporter)
        group = Group(line, tuple(repeats))
        self._check_length(group, length, line)
        self._append(group)
        self.last_passage = passage
        for kind in ("any", *kinds):
            self.marks[kind] = len(self.groups)
        self.waiting = 0
        if length is None and self.is_counted:
            self.counter.place += self.counter.rest_of_bar() + self._usual(group)

    def _passage(self, repeat: Repeat, kinds: set[str], length: float | None) -> list[Item]:
        """Returns what a repeat goes back over: its own counts, or else to the last like it."""
        if repeat.is_whole:
            return list(self.groups[self.first :])
        if length is not None:
            copies = (
                repeat.times * len(repeat.hows) * (3 if "en croix" in repeat.hows[0].marks else 1)
            )
            if self.marks["any"] == len(self.groups) and not kinds:
                return self.last_passage
            total = 0.0
            for first in reversed(range(len(self.groups))):
                total += self.groups[first].counts or self._usual(self.groups[first])
                if abs(total * copies - length) < _SLACK:
                    return list(self.groups[first:])
                if total * copies > length:
                    break
        if not kinds:
            return list(self.groups[self.marks["any"] :]) or self.last_passage
        since = max(self.marks[kind] for kind in ("other side", *kinds))
        return list(self.groups[since:] or self.groups[self.first :])

    def _check_length(self, group: Group, length: float | None, line: int) -> None:
        """A repeat whose steps have counts keeps them. One whose steps have none is given these."""
        if length is not None and abs(self._usual(group) - length) > _SLACK:
            message = (
                f"this has {length:g} counts, but what it repeats takes {self._usual(group):g}"
            )
            self.reporter.warn(line, f"the counts do not add up: {message}, and is danced in those")
