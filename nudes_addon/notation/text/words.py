"""Words that know their lines, and what is said about them."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, NoReturn, ParamSpec, TypeVar

from ...files import is_garbled
from ...problems import Notice, NudesError, quoted

MAX_NUMBER = 1e12
MAX_ERRORS = 50
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_WITH_COMMA = re.compile(r"[+-]?[0-9.]*,[0-9.,+-]*")
_TYPOGRAPHIC_MINUS = re.compile("[\u2212\u2013]")
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Word(NamedTuple):
    text: str
    line: int


class _FinalError(NudesError):
    """An error after which there is no use in reading on."""


class Reporter:
    """Errors and warnings about one file.

    A reader works inside `gathering`, and hands each error that it can get past to `keep`.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        self.notices: dict[object, Notice] = {}
        self.errors: dict[object, tuple[float, NudesError]] = {}  # each with its place in the file
        # The keywords of the lines that could not be read, or the names that those would have
        # declared, each with the line from which it is in doubt.
        self.unread: dict[str, int] = {}

    def fail(self, line: int | None, message: str) -> NoReturn:
        """Gives up on the statement that is being read."""
        raise NudesError(message, self.source, line)

    def stop(self, line: int | None, message: str) -> NoReturn:
        """Gives up on the file, as when it is past a limit."""
        raise _FinalError(message, self.source, line)

    def error(self, line: int, message: str, relies_on: Iterable[str] = ()) -> None:
        """Notes an error, and goes on.

        `relies_on` are the keywords of the lines from which it was worked out. If one of those
        is `unread` by this line, the error may only follow from that, and is left out.
        """
        if all(self.unread.get(keyword, math.inf) > line for keyword in relies_on):
            self.keep(NudesError(message, self.source, line))

    def keep(self, error: NudesError, line: int | None = None, once_for: object = None) -> None:
        """Notes an error that was caught. A line keeps only its first, unless `once_for` differs.

        `line` is the one that was being read, which places an error in a file that it names.
        """
        is_own = error.source == self.source
        if isinstance(error, _FinalError) and is_own:
            raise error
        place = (error.line if is_own else line) or math.inf
        others, error.others = error.others, ()
        for each in (error, *others):
            self.errors.setdefault((each.source, each.line, once_for), (place, each))
        if len(self.errors) > MAX_ERRORS:
            self.stop(None, f"there are more errors; only {MAX_ERRORS} are listed")

    def attempt(
        self,
        step: Callable[_Arguments, _Result],
        *arguments: _Arguments.args,
        **keywords: _Arguments.kwargs,
    ) -> _Result | None:
        """Returns what the step returns. If it fails, its error is kept and this returns None."""
        try:
            return step(*arguments, **keywords)
        except NudesError as error:
            self.keep(error, once_for=error.message)
            return None

    def has_failed(self, line: int) -> bool:
        return (self.source, line, None) in self.errors

    @contextmanager
    def gathering(self) -> Iterator[None]:
        """Ends by raising all the errors as one, if there are any."""
        try:
            yield
        except NudesError as error:
            self.raise_errors(error)
        self.raise_errors()

    def raise_errors(self, *last: NudesError) -> None:
        """Raises those that were kept, if any were, and the one that ended the reading."""
        found = list(self.errors.values())[:MAX_ERRORS]
        found += [
            (each.line or math.inf, each) for error in last for each in (error, *error.others)
        ]
        self.errors.clear()
        if found:
            found.sort(key=lambda each: each[0])
            first, *others = (NudesError(e.message, e.source, e.line) for _, e in found)
            first.others = tuple(others)
            raise first from None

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
    return text if text.isascii() else _TYPOGRAPHIC_MINUS.sub("-", text)
