"""Splits typed text into words, and finds terms among them however they are spelt."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from ...problems import without_accents

_WORD = re.compile(
    r"\d+(?:st|nd|rd|th)\b"  # An ordinal, such as 5th.
    r"|\d+[-\u2013]\d+(?![\w/])|(?<=\s)[-\u2013\u2014](?=\s)"  # Counts, and a dash between clauses.
    r"|\d+(?:[/\u2044.]\d+)?|[\u00bc-\u00be]"
    r"|x(?=\d)|[^\W\d_\u00ba\u00bc-\u00be](?:[^\W\d_\u00ba]|[\u0300-\u036f])*"
    r"|[^\s\-\u2010-\u2015'\u2018\u2019`\u00b4_]",
    re.IGNORECASE,
)
_CHOICE = re.compile(r"\{([^{}]*)\}")
_SAME_MARKS = {
    **dict.fromkeys("-\u2013\u2014", ","),
    "\u00d7": "x",
    "\u00ba": "\u00b0",
    "\u02da": "\u00b0",
    "&": "and",
    "\u2192": "to",
}
_ARTICLES = ("the", "your", "her", "his", "their")
_SHORTEST_LOOSE_WORD = 4  # Letters. A shorter word must be spelt exactly, or `one` would be `on`.

_Meaning = TypeVar("_Meaning")


class Word(NamedTuple):
    """A word as it was typed, with its columns in the text, and the key that it is known by."""

    text: str
    key: str
    start: int
    end: int


@lru_cache(maxsize=4096)
def key_of(word: str) -> str:
    """Returns what is left of a word without all that people commonly get wrong in French.

    That is its accents, case, double letters, plural and silent ending. So `sissones` and
    `sissonne` have the same key.
    """
    plain = without_accents(_SAME_MARKS.get(word, word)).replace("\u2044", "/")
    if len(plain) < _SHORTEST_LOOSE_WORD or not plain.isalpha():
        return plain
    single = re.sub(r"(.)\1+", r"\1", plain)
    return re.sub(r"(?<=...)(?:e|ay|er|ez)?s?$", "", single)


def words_in(text: str) -> list[Word]:
    """Leaves out `the` and its like, which no term depends on."""
    found = (each for each in _WORD.finditer(text) if each[0].lower() not in _ARTICLES)
    return [Word(each[0], key_of(each[0]), *each.span()) for each in found]


def spellings_in(line: str) -> list[str]:
    """Returns those in a line of a table. `{a|b}` gives a choice, and `;` is a typed comma."""
    waiting = line.strip().split(", ")[::-1]
    spellings = []
    while waiting:
        text = waiting.pop()
        if found := _CHOICE.search(text):
            choices = found[1].split("|")[::-1]
            waiting += [text[: found.start()] + each + text[found.end() :] for each in choices]
        else:
            spellings.append(" ".join(text.replace(";", ",").split()))
    return list(dict.fromkeys(spellings))


class Match(NamedTuple, Generic[_Meaning]):
    """Some words, and their meanings with the spelling of each. An unknown word has none."""

    words: list[Word]
    meanings: list[tuple[str, _Meaning]]

    @property
    def typed(self) -> str:
        return unicodedata.normalize("NFC", " ".join(word.text for word in self.words).lower())

    def is_plural_of(self, spelling: str) -> bool:
        pairs = zip(self.words, words_in(spelling), strict=True)
        return any(typed.text[-1] in "sS" and right.text[-1] != "s" for typed, right in pairs)


class Lexicon(Generic[_Meaning]):
    """Terms of one or more words. A spelling may have several meanings, the first added first."""

    def __init__(self, entries: Iterable[tuple[str, _Meaning]] = ()) -> None:
        self._entries: dict[tuple[str, ...], list[tuple[str, _Meaning]]] = {}
        self._longest = 1
        for spelling, meaning in entries:
            self.add(spelling, meaning)

    def add(self, spelling: str, meaning: _Meaning) -> None:
        keys = tuple(word.key for word in words_in(spelling))
        if not keys:
            return
        self._entries[keys] = [*self._entries.get(keys, ()), (spelling, meaning)]
        self._longest = max(self._longest, len(keys))

    def copy(self) -> "Lexicon[_Meaning]":
        other = Lexicon[_Meaning]()
        other._entries = dict(self._entries)
        other._longest = self._longest
        return other

    def spellings(self) -> list[str]:
        return [meanings[0][0] for meanings in self._entries.values()]

    def matches(
        self, words: list[Word], is_wanted: Callable[[_Meaning], bool] = lambda meaning: True
    ) -> Iterator[Match[_Meaning]]:
        """Yields the longest term that begins at each place, from left to right."""
        start = 0
        while start < len(words):
            keys = tuple(word.key for word in words[start : start + self._longest])
            for size in range(len(keys), 0, -1):
                meanings = [e for e in self._entries.get(keys[:size], ()) if is_wanted(e[1])]
                if meanings:
                    break
            yield Match(words[start : start + size], meanings)
            start += size
