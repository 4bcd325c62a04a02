"""A script's text as a stream of words that know their lines."""

import re
from typing import NamedTuple, NoReturn

from ...problems import Notice, NudesError, quoted
from .limits import MAX_NUMBER

_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_WITH_COMMA = re.compile(r"[+-]?[0-9.]*,[0-9.,+-]*")
_TYPOGRAPHIC_MINUS = re.compile("[\u2212\u2013]")


class Word(NamedTuple):
    text: str
    line: int


class Reporter:
    """Errors and warnings about one file."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.notices: dict[object, Notice] = {}

    def fail(self, line: int | None, message: str) -> NoReturn:
        raise NudesError(message, self.source, line)

    def warn(self, line: int, message: str, once_for: object = None) -> None:
        self.notices.setdefault(once_for or (line, message), Notice(message, self.source, line))

    def number(self, word: Word) -> float | None:
        """The word's value, or None if it is not meant as a number."""
        if _NUMBER.fullmatch(word.text):
            value = float(word.text)
            if abs(value) > MAX_NUMBER:
                self.fail(word.line, f"{quoted(word.text)} is over the limit of {MAX_NUMBER:g}")
            return value
        if _WITH_COMMA.fullmatch(word.text):
            self.fail(
                word.line,
                f"{quoted(word.text)} has a comma; "
                "write decimals with a point, and put only spaces between numbers",
            )
        return None


def is_number(word: Word) -> bool:
    return _NUMBER.fullmatch(word.text) is not None


class Words:
    """Hands out words across lines. Lines are split only when reached: none after STOP is."""

    def __init__(self, text: str, reporter: Reporter) -> None:
        self._lines = enumerate(_TYPOGRAPHIC_MINUS.sub("-", text).split("\n"), start=1)
        self._reporter = reporter
        self._ahead: list[Word] = []
        self.line = 0  # of the last word taken

    def peek(self, count: int) -> list[Word]:
        while len(self._ahead) < count and (entry := next(self._lines, None)):
            number, line = entry
            self._ahead += [Word(text, number) for text in line.partition("*")[0].split()]
        return self._ahead[:count]

    def take(self, count: int) -> list[Word]:
        """The next words; fewer at the end of the file."""
        taken = self.peek(count)
        del self._ahead[:count]
        for word in taken:
            self.line = word.line
            if "\ufffd" in word.text or "\0" in word.text:
                self._reporter.fail(word.line, "this is not UTF-8 text; save the file as UTF-8")
        return taken

    def rest_of_line(self) -> list[Word]:
        rest = [word for word in self._ahead if word.line == self.line]
        del self._ahead[: len(rest)]
        return rest
