"""What the product says about bad or doubtful input."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice

NOT_UTF8 = "this is not UTF-8 text; save the file as UTF-8"
_MOST_COMPARED = 5000  # names, in looking for the nearest
_MOST_LETTERS_COMPARED = 80
_LEAST_LIKENESS = 0.75  # the share of letters in common, as in one wrong letter of four
_RIVAL_MARGIN = 0.1  # how much less alike than the best a second suggestion may be
_MOST_LISTED = 8


def _located(source: str, line: int | None, message: str) -> str:
    place = source if line is None else f"{source}:{line}"
    return f"{place}: {message}" if place else message


class NudesError(Exception):
    """Input that cannot be used. It prints as `file:line: message`.

    Where a file has several errors, this is the first, and `others` are the rest in the order of
    their lines. Each prints on a line of its own.
    """

    others: tuple["NudesError", ...] = ()

    def __init__(self, message: str, source: str = "", line: int | None = None) -> None:
        super().__init__(message, source, line)
        self.message = message
        self.source = source
        self.line = line

    def __str__(self) -> str:
        errors = (self, *self.others)
        return "\n".join(_located(each.source, each.line, each.message) for each in errors)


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


def listed(words: Iterable[str], last: str = "or", most: int = _MOST_LISTED) -> str:
    names = [quoted(word) for word in islice(words, most + 1)]
    if len(names) > most:
        names[-1] = "others"
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def nearest(word: str, valid: Iterable[str]) -> list[str]:
    """Returns up to three valid words that this one may be a slip for, the likeliest first.

    It is empty if none is near: a wrong guess misleads more than no guess does.
    """
    typed = without_accents(word[:_MOST_LETTERS_COMPARED])
    return list(_nearest(typed, tuple(islice(valid, _MOST_COMPARED))))


@lru_cache(maxsize=64)  # a file may make one slip many thousand times
def _nearest(typed: str, valid: tuple[str, ...]) -> list[str]:
    matcher = SequenceMatcher(b=typed, autojunk=False)
    likeness = {name: _likeness(name, typed, matcher) for name in valid}
    least = max(_LEAST_LIKENESS, max(likeness.values(), default=0.0) - _RIVAL_MARGIN)
    near = [name for name in likeness if likeness[name] >= least]
    return sorted(near, key=likeness.__getitem__, reverse=True)[:3]


def without_accents(word: str) -> str:
    """In lower case too. People leave out both, or put them in, at will."""
    letters = unicodedata.normalize("NFKD", word.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _likeness(name: str, typed: str, matcher: "SequenceMatcher[str]") -> float:
    """From 0 to 1. `matcher` holds the typed word."""
    name = without_accents(name[:_MOST_LETTERS_COMPARED])
    matcher.set_seq1(name)
    is_in_reach = matcher.real_quick_ratio() >= _LEAST_LIKENESS <= matcher.quick_ratio()
    likeness = matcher.ratio() if is_in_reach else 0.0
    # The ratio is low for these slips, which are common all the same.
    is_shortened = len(typed) >= 3 and (name.startswith(typed) or typed in name.split("-"))
    is_short_and_alike = len(typed) == len(name) == 3 and (
        sorted(typed) == sorted(name) or sum(map(str.__eq__, typed, name)) == 2
    )
    return max(likeness, _LEAST_LIKENESS * (is_shortened or is_short_and_alike))


def did_you_mean(words: Iterable[str]) -> str:
    """The end of a message, which is empty if there are no words."""
    return f"; did you mean {names}?" if (names := listed(words)) else ""


def suggestion(word: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown word.

    It names the nearest valid words. If none is near, it lists them all, if they are few.
    """
    names = list(dict.fromkeys(islice(valid, _MOST_COMPARED)))
    if near := nearest(word, names):
        return did_you_mean(near)
    return f"; choose {listed(names)}" if 1 < len(names) <= _MOST_LISTED else ""
