"""What the product says about bad or doubtful input."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice

NOT_UTF8 = "this is not UTF-8 text; save the file as UTF-8"
_MOST_COMPARED = 5000  # names, in looking for the nearest


def _located(source: str, line: int | None, message: str) -> str:
    place = source if line is None else f"{source}:{line}"
    return f"{place}: {message}" if place else message


class NudesError(Exception):
    """Input that cannot be used. It prints as `file:line: message`."""

    def __init__(self, message: str, source: str = "", line: int | None = None) -> None:
        super().__init__(message, source, line)
        self.message = message
        self.source = source
        self.line = line

    def __str__(self) -> str:
        return _located(self.source, self.line, self.message)


class UsageError(NudesError):
    """The call is wrong, whatever the input."""


class HandEditedError(NudesError):
    """The work would replace keys that the user has edited."""


@dataclass(frozen=True)
class Notice:
    """A warning, or a value that a script printed. The work goes on."""

    message: str
    source: str = ""
    line: int | None = None
    is_warning: bool = True
    frame: float | None = None  # where it shows

    def __str__(self) -> str:
        label = "warning: " if self.is_warning else ""
        return _located(self.source, self.line, label + self.message)


def check_range(what: str, value: float | None, least: float, most: float) -> None:
    """For an argument, which may have been left out."""
    if value is not None and not least <= value <= most:
        bounds = (f"{each:f}".rstrip("0").rstrip(".") for each in (least, most))
        raise UsageError("{} must be from {} to {}".format(what, *bounds))


def check_version(name: str, version: float, known: int, source: str, line: int | None) -> None:
    """Of one of the project's own formats."""
    if version > known:
        raise NudesError(
            f"this is `{name} {version:g}`, which needs a newer release of "
            f"NUDES Movement Notation; this one reads `{name} {known}`",
            source,
            line,
        )


def quoted(word: str) -> str:
    """A word from a file, made safe and short enough for a one-line message."""
    return repr(word if len(word) <= 40 else word[:37] + "...")


def listed(words: Iterable[str], last: str = "or", most: int = 8) -> str:
    names = [quoted(word) for word in islice(words, most + 1)]
    if len(names) > most:
        names[-1] = "others"
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def suggestion(word: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown word, naming the nearest valid ones."""
    by_lower_case = {name.lower(): name for name in islice(valid, _MOST_COMPARED)}
    nearest = get_close_matches(word[:80].lower(), by_lower_case, cutoff=0.6)
    nearest = nearest or get_close_matches(word[:80].lower(), by_lower_case, cutoff=0.0)
    return f"; did you mean {listed(by_lower_case[name] for name in nearest)}?" if nearest else ""
