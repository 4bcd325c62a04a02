"""Changes the words of a typed line, and keeps its indentation, spacing, letter case and remark."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from .lines import folded
from .remarks import split_remark
from .words import with_plain_minus

# A comma parts words, unless it is a decimal comma.
_WORD = re.compile(r"((?:[^\s,]|,(?=\d))+)")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:e[+-]?[0-9]+)?\u00b0?")


def words_in(line: str) -> list[str]:
    """Returns the words before any remark, in lower case."""
    return _WORD.findall(folded(with_plain_minus(split_remark(line)[0])))


def typed_words(line: str) -> list[str]:
    """Returns the words before any remark, as they were typed."""
    return _WORD.findall(split_remark(line)[0])


def keyword_of(line: str) -> str:
    """Returns the first word, or "" for a line that is blank or only a remark."""
    return "".join(words_in(line)[:1])


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def is_remark(line: str) -> bool:
    """Whether the line holds a remark and nothing else."""
    return bool(line.strip()) and not keyword_of(line)


def remark_alone(line: str) -> list[str]:
    """Returns what stays of a line that is taken away: its remark, if any, on a line of its own."""
    remark = split_remark(line)[1].lstrip()
    return [indent_of(line) + remark] if remark else []


def number_in(word: str) -> float | None:
    """Returns the value of one of `words_in`, or None if it is no number."""
    if not _NUMBER.fullmatch(word):
        return None
    return float(word.removesuffix("\u00b0").replace(",", "."))


def reworded(line: str, words: Sequence[str]) -> str:
    """Returns the line with these words. Each word that means the same stays as it was typed.

    For example, `  RHAND  level 2,0 3  * soft` with the words of `rhand front 2 3.5` becomes
    `  RHAND  front 2,0 3.5  * soft`.
    """
    code, remark = split_remark(line)
    pieces = _WORD.split(code)
    gaps, typed = pieces[0::2], pieces[1::2]
    result: list[str] = []
    for place, word in _paired(typed, words):
        if not result:
            gap = gaps[0]
        elif place:
            gap = gaps[place]
        else:
            gap = " "
        result.append(gap + _spelled(word, "" if place is None else typed[place], code.isupper()))
    return "".join(result) + gaps[-1] + remark


def _meaning(word: str) -> str | float:
    plain = folded(with_plain_minus(word))
    value = number_in(plain)
    return plain if value is None else value


def _paired(typed: Sequence[str], words: Sequence[str]) -> list[tuple[int | None, str]]:
    """Returns each new word after the index of the typed word whose place it takes, if any."""
    if len(typed) == len(words):
        return list(enumerate(words))
    matcher = SequenceMatcher(None, list(map(_meaning, typed)), list(map(_meaning, words)), False)
    pairs: list[tuple[int | None, str]] = []
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        for place, word in enumerate(words[new_start:new_end], start):
            pairs.append((place if place < end else None, word))
    return pairs


def _spelled(word: str, typed: str, is_in_capitals: bool) -> str:
    """Returns a new word in the manner of the typed word that it replaces."""
    if _meaning(word) == _meaning(typed):
        return typed
    if number_in(word) is not None:
        return word.replace(".", ",") if "," in typed else word
    if is_in_capitals or typed.isupper():
        return word.upper()
    return word.capitalize() if typed[:1].isupper() else word
