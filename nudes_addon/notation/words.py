"""Words that know their lines, and what is said about them."""

import re
from typing import NamedTuple, NoReturn

from ..files import is_garbled
from ..problems import Notice, NudesError, quoted

MAX_NUMBER = 1e12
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

    def warn(
        self, line: int, message: str, once_for: object = None, frame: float | None = None
    ) -> None:
        notice = Notice(message, self.source, line, frame=frame)
        self.notices.setdefault(once_for or (line, message), notice)

    def tell(self, line: int, message: str) -> None:
        """Of a choice that the file left open."""
        self.notices.setdefault((line, message), Notice(message, self.source, line, False))

    def check_title(self, line: int, text: str) -> None:
        """Or a comment. The dance does not depend on its letters."""
        if is_garbled(text):
            self.warn(line, "some letters here are lost; save the file as UTF-8")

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


def with_plain_minus(text: str) -> str:
    return _TYPOGRAPHIC_MINUS.sub("-", text)
