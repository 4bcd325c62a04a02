"""Finds what a name means, however it is abbreviated."""

from bisect import bisect_left, insort
from collections.abc import Iterable, Sequence
from itertools import islice, takewhile

from ....problems import listed, quoted
from ...text.words import Reporter, Word
from ..model import Kind

_SIGNIFICANT = 6  # characters; all that the original compiler kept


class Names:
    """The names of one kind of thing, numbered in the order added."""

    def __init__(self, kind: Kind, names: Iterable[str] = (), **built_in: int) -> None:
        self.kind = kind
        self.names: list[str] = []
        self.numbers: dict[str, int] = {}
        self.built_in = built_in
        self._sorted: list[tuple[str, str]] | None = None
        for name in names:
            self.add(name)

    def add(self, name: str) -> int:
        """The name's number, which is a new one only for a new name."""
        return self.numbers[name] if name in self.numbers else self.append(name)

    def append(self, name: str) -> int:
        """A new number. If the name is taken, it goes on meaning the earlier thing."""
        if self._sorted is not None and not self.exactly(name):
            insort(self._sorted, (name.lower(), name))
        self.numbers.setdefault(name, len(self.names))
        self.names.append(name)
        return len(self.names) - 1

    def number(self, name: str) -> int:
        return self.numbers[name] if name in self.numbers else self.built_in[name]

    def exactly(self, text: str) -> list[str]:
        return [text] if text in self.numbers or text in self.built_in else []

    def in_any_case(self, text: str) -> list[str]:
        return [name for name in self._beginning(text) if name.lower() == text.lower()]

    def abbreviated(self, text: str) -> list[str]:
        candidates = self._beginning(text[:_SIGNIFICANT])
        if len(candidates) > 1:
            candidates = self._beginning(text) or candidates
        same_case = [name for name in candidates if name.startswith(text[:_SIGNIFICANT])]
        return same_case or candidates

    def _beginning(self, text: str) -> list[str]:
        if self._sorted is None:
            self._sorted = sorted({(n.lower(), n) for n in (*self.numbers, *self.built_in)})
        start, entries = text.lower(), self._sorted
        after = (entries[i] for i in range(bisect_left(entries, (start, "")), len(entries)))
        matching = takewhile(lambda entry: entry[0].startswith(start), after)
        return [name for _, name in islice(matching, 50)]


def look_up(word: Word, tables: Sequence[Names], reporter: Reporter) -> tuple[Names, str] | None:
    """The table and full name that a word means. Any exact match beats any other."""
    for rule in (Names.exactly, Names.in_any_case, Names.abbreviated):
        for table in tables:
            candidates = rule(table, word.text)
            if len(candidates) > 1:
                reporter.fail(word.line, f"{quoted(word.text)} could mean {listed(candidates)}")
            if not candidates:
                continue
            (name,) = candidates
            if rule is Names.abbreviated:
                message = f"{quoted(word.text)} is read as the {table.kind.value} {quoted(name)}"
                reporter.warn(word.line, message, once_for=message)
            return table, name
    return None
