"""Reads the lines about the music and the school, which may share a line between commas."""

import re
from collections.abc import Callable
from typing import TypeAlias

from ...problems import check_version, listed, quoted, without_accents
from ..steps.vocabulary import SCHOOLS
from ..text.hints import hint
from ..text.limits import MAX_BAR_BEATS, TEMPOS
from ..text.words import Reporter
from .model import VERSION, Header, Metre

_NUMBER = r"(\d{1,6}(?:[.,]\d{1,3})?)"
_DANCES = {
    "waltz": (3, 4),
    "mazurka": (3, 4),
    "polonaise": (3, 4),
    "polka": (2, 4),
    "march": (4, 4),
}
_DANCES |= {"tango": (2, 4), "galop": (2, 4), "jig": (6, 8), "rag": (2, 4)}
_MOOD = rf"(?:(?:slow|quick|fast|big|grand|bright|{'|'.join(_DANCES)}|adage|adagio|allegro)\s*)"
_METRE = re.compile(
    rf"(?:(?:time|metre|meter)(?: signature)?\s*[:=]?\s*|music\s*:?\s*|in )?{_MOOD}*"
    rf"(\d{{1,2}})\s*/\s*(2|4|8|16)\b(?:\s*(?:time\b|{_MOOD}))*"
)
_TEMPO = re.compile(
    rf"(?:tempo|bpm|speed|mm|(?:tempo\s*:?\s*)?(?:[\u2669\u266a]\.?|crotchet|quarter|q)(?=\s*=))"
    rf"\s*[:=]?\s*(?:about |c\.? ?|~)?{_NUMBER}(?:\s*bpm)?|(?:at )?{_NUMBER}\s*bpm"
)
_COUNTS_TO_BARS = re.compile(
    rf"{_NUMBER} counts?\s*(?:=|per|to|to the|in|is|a)\s*"
    rf"(?:{_NUMBER} |a |one |each )?(?:bar|measure)s?"
)
_BARS_TO_COUNTS = re.compile(
    rf"{_NUMBER} (?:bar|measure)s?\s*(?:=|per|is)\s*(?:{_NUMBER} )?counts?"
)
_SCHOOL = re.compile(
    r"(?:school|method|syllabus)\s*[:=]?\s*(\w+)|(rad|cecchetti|vaganova)(?: method| school)?"
)
_VERSION = re.compile(r"ballet (\d{1,6})\b")
_NAMED = re.compile(r"(title|music|figure|style)\b\s*:?\s*(.*)", re.IGNORECASE)
_SEPARATORS = " \t,;.|-()"

_Read: TypeAlias = Callable[[re.Match[str], int], None]
_Item: TypeAlias = tuple[re.Match[str], _Read]


class HeaderReader:
    def __init__(self, reporter: Reporter) -> None:
        self.reporter = reporter
        self.header = Header()
        self._items: list[tuple[re.Pattern[str], _Read]] = [
            (_VERSION, self._version),
            (_METRE, self._metre),
            (_TEMPO, self._tempo),
            (_COUNTS_TO_BARS, lambda found, line: self._counts(found[1], found[2], line)),
            (_BARS_TO_COUNTS, lambda found, line: self._counts(found[2], found[1], line)),
            (_SCHOOL, self._school),
        ]

    def is_header(self, text: str) -> bool:
        return bool(_NAMED.fullmatch(text)) or self._items_in(text) is not None

    def tempo_in(self, text: str, line: int) -> float | None:
        """Returns the tempo of a line that has nothing else."""
        found = _TEMPO.fullmatch(_plain(text).strip(_SEPARATORS))
        return self._checked_tempo(found, line) if found else None

    def read(self, text: str, line: int) -> None:
        if items := self._items_in(text):
            for found, read in items:
                read(found, line)
            return
        named = _NAMED.fullmatch(text)
        assert named
        keyword, value = named[1].lower(), named[2].strip()
        if not value:
            self.reporter.fail(line, f"`{keyword}` needs a name after it")
        if keyword == "title":
            self.header.title = value
        elif keyword == "music":
            self.header.music, self.header.music_line = value.strip("\"'"), line
        else:
            self.header.stave_lines.append((line, f"{keyword} {value}"))

    def _items_in(self, text: str) -> list[_Item] | None:
        """Returns what a line is made of, or None if any of it is something else."""
        rest = _plain(text).lstrip(_SEPARATORS)
        items: list[_Item] = []
        while rest:
            matches = ((pattern.match(rest), read) for pattern, read in self._items)
            item = next(((found, read) for found, read in matches if found), None)
            if item is None or len(items) > len(self._items):
                return None
            items.append(item)
            rest = rest[item[0].end() :].lstrip(_SEPARATORS)
        return items or None

    def _version(self, found: re.Match[str], line: int) -> None:
        check_version("ballet", int(found[1]), VERSION, self.reporter.source, line)

    def _metre(self, found: re.Match[str], line: int) -> None:
        if not 1 <= int(found[1]) <= MAX_BAR_BEATS:
            self.reporter.fail(line, f"a bar has from 1 to {MAX_BAR_BEATS} beats")
        self.header.metre = Metre(int(found[1]), int(found[2]))

    def _tempo(self, found: re.Match[str], line: int) -> None:
        self.header.tempo = self._checked_tempo(found, line)

    def _checked_tempo(self, found: re.Match[str], line: int) -> float:
        tempo = _number(found[1] or found[2])
        if not TEMPOS[0] <= tempo <= TEMPOS[1]:
            message = "the tempo must be from {:g} to {:g} beats a minute".format(*TEMPOS)
            self.reporter.fail(line, f"{message}, not {tempo:g}")
        return tempo

    def _counts(self, counts: str | None, bars: str | None, line: int) -> None:
        ratio = _number(counts or "1") / (_number(bars or "1") or 1e-9)
        if not 0.25 <= ratio <= 16:
            self.reporter.fail(line, "a bar must have from a quarter of a count to 16 counts")
        self.header.counts_per_bar = ratio

    def _school(self, found: re.Match[str], line: int) -> None:
        name = found[1] or found[2]
        if name not in SCHOOLS:
            advice = hint(name, SCHOOLS) or f"; choose {listed(SCHOOLS)}"
            self.reporter.fail(line, f"unknown school {quoted(name)}{advice}")
        self.header.school = SCHOOLS[name]


def _plain(text: str) -> str:
    return " ".join(without_accents(text).replace("\u2044", "/").split())


def _number(text: str) -> float:
    return float(text.replace(",", "."))
