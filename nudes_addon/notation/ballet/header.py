"""Reads the lines about the music and the school, such as `3/4, slow waltz, about 100`."""

import re
from collections.abc import Callable

from ...problems import check_version, listed, quoted, without_accents
from ..steps.vocabulary import SCHOOLS
from ..text.hints import hint
from ..text.limits import MAX_BAR_BEATS, TEMPOS
from ..text.music_lines import Metre
from ..text.words import Reporter
from .lines import TypedLine
from .model import VERSION, Header

_NUMBER = r"(\d{1,6}(?:[.,]\d{1,3})?)"
_METRE = re.compile(r"(?<![\d/])(?!1/)(\d{1,2}) ?/ ?(2|4|8|16)\b(?! ?turn)")
_TEMPO = re.compile(
    rf"(?:\b(?:tempo|bpm|speed|mm)\b|(?:[\u2669\u266a]\.?|\b(?:crotchet|quarter|q)\b)(?= ?=))"
    rf" ?[:=]? ?(?:about |approx\.? ?|c\.? ?|~ ?)?{_NUMBER}(?! ?/)(?: ?bpm)?|{_NUMBER} ?bpm"
)
_BARE_TEMPO = re.compile(r"(?<![\d.,])([3-9]\d|[12]\d\d)\b(?! ?(?:bars|counts|measures))")
_COUNTS_TO_BARS = re.compile(
    rf"(?:{_NUMBER}|one|each) counts? ?(?:=|per|to the|to|in|is|a) ?"
    rf"(?:{_NUMBER} |a |one |each )?(?:bar|measure)s?"
)
_BARS_TO_COUNTS = re.compile(
    rf"(?:{_NUMBER}|one|each) (?:bar|measure)s? ?(?:=|per|is) ?(?:{_NUMBER} |a |one )?counts?"
)
_SCHOOL = re.compile(r"^school ?[:=]? ?(\w+)|\b(rad|cecchetti|vaganova)\b(?: method| school)?")
_VERSION = re.compile(r"^ballet (\d{1,6})\b")
_NAMED = re.compile(
    r"(title|music|figure|style|count-one|(?:count one|group|taps)(?=\s*:?\s*-?\d))\b\s*:?\s*(.*)",
    re.IGNORECASE,
)
_FILE = re.compile(r".+\.[a-z][a-z0-9]{1,3}[\"']?", re.IGNORECASE)
_LABEL = re.compile(r"(?:musical time|time signature|time|metre|meter|music|tempo|rhythm)\b")
_STRETCH = re.compile(r"(?:(?!\s-\s)[^,;.()]|[.,](?=\d))+")  # Between two marks that part words.
_IDLE = ("time", "at", "about", "in", "a", "or", "and", "of", "not", "too", "tempo", "big", "grand")

_DANCES = {
    **dict.fromkeys(("waltz", "valse", "mazurka", "polonaise", "minuet"), Metre(3, 4)),
    **dict.fromkeys(("polka", "tango", "galop", "rag", "habanera", "coda"), Metre(2, 4)),
    **dict.fromkeys(("jig", "tarantella", "barcarolle"), Metre(6, 8)),
    "march": Metre(4, 4),
}
# Against the metre's usual tempo.
_PACES = {
    **dict.fromkeys(("largo", "lento", "adagio", "adage"), 0.7),
    **dict.fromkeys(("andante", "slow", "slowly", "gentle", "gently"), 0.8),
    **dict.fromkeys(("moderato", "moderate", "medium", "steady"), 1.0),
    **dict.fromkeys(("allegretto", "bright", "lively", "brisk"), 1.1),
    **dict.fromkeys(("allegro", "fast", "quick", "presto"), 1.2),
}


class HeaderReader:
    def __init__(self, reporter: Reporter, names_step: Callable[[str], bool]) -> None:
        """`names_step` tells whether some words have a step among them."""
        self.reporter = reporter
        self.names_step = names_step
        self.header = Header()
        self._items: list[tuple[re.Pattern[str], Callable[[re.Match[str], int], None]]] = [
            (_VERSION, self._version),
            (_COUNTS_TO_BARS, lambda found, line: self._counts(found[1], found[2], line)),
            (_BARS_TO_COUNTS, lambda found, line: self._counts(found[2], found[1], line)),
            (_TEMPO, self._tempo),
            (_METRE, self._metre),
            (_SCHOOL, self._school),
        ]

    def is_header(self, text: str) -> bool:
        """Whether a line is surely one. It is if it has a figure of the music's, and no step."""
        plain = _plain(text)
        if self.is_labelled(text):
            return True
        has_item = any(pattern.search(plain) for pattern, _ in self._items)
        return has_item and not self.names_step(" ".join(self._description(plain)))

    def is_header_and_more(self, text: str) -> bool:
        """Whether a line has the metre or the school in it, among words such as a title has."""
        return self.is_header(text) and bool(self._description(_plain(text)))

    def is_labelled(self, text: str) -> bool:
        return bool(_NAMED.fullmatch(text) or _LABEL.match(_plain(text)))

    def is_of_music(self, text: str) -> bool:
        """Whether a line may be one, as `slow waltz` may, though it could also be a step."""
        plain = _plain(text)
        has_name = any(word in _DANCES or word in _PACES for word in re.findall("[a-z]+", plain))
        return self.is_header(text) or (has_name and not self._description(plain))

    def without_music(self, line: TypedLine) -> tuple[TypedLine, str]:
        """Parts a line such as `Slow 3/4, stand in first` into the rest and the music's words."""
        music = []
        for found in _STRETCH.finditer(line.text):
            plain = _plain(found[0])
            has_figure = any(pattern.search(plain) for pattern, _ in self._items)
            if (has_figure or self.is_of_music(plain)) and not self._description(plain):
                music.append(found[0])
                line = line.without(*found.span())
        return line, ", ".join(music)

    def tempo_in(self, text: str, line: int) -> float | None:
        """Returns the tempo of a line that has nothing else."""
        found = _TEMPO.fullmatch(_plain(text).rstrip("."))
        return self._checked_tempo(found, line) if found else None

    def read(self, text: str, line: int) -> None:
        named = _NAMED.fullmatch(text)
        keyword, value = (
            (named[1].lower().replace(" ", "-"), named[2].strip()) if named else ("", "")
        )
        if keyword and not value:
            self.reporter.fail(line, f"`{keyword}` needs a name after it")
        if keyword == "title":
            self.read_title(value, line)
        elif keyword and (keyword != "music" or _FILE.fullmatch(value)):
            self.header.stave_lines.append((line, f"{keyword} {value}"))
        else:
            self._read_music(_plain(text), line)

    def read_title(self, text: str, line: int) -> None:
        """A title may name the school, the metre and the tempo too."""
        self.header.title = " ".join(text.rstrip(":").split())
        for word in re.findall("[a-z]+", _plain(text)):
            self.header.metre = self.header.metre or _DANCES.get(word)
        for pattern, read in self._items[1:]:
            found = pattern.search(_plain(text))
            if found and not (pattern is _SCHOOL and found[1]):
                read(found, line)

    def _read_music(self, plain: str, line: int) -> None:
        header = self.header
        if description := self._description(plain):
            words = quoted(" ".join(description))
            self.reporter.tell(line, f"{words} is taken to describe the music, and changes nothing")
        for pattern, read in self._items:
            if found := pattern.search(plain):
                read(found, line)
                plain = pattern.sub(",", plain)
        if found := _BARE_TEMPO.search(plain):
            header.tempo = header.tempo or float(found[1])
        for word in re.findall(r"(?<!too )\b[a-z]+", plain):
            header.metre = header.metre or _DANCES.get(word)
            header.pace = _PACES.get(word, header.pace)

    def _description(self, plain: str) -> list[str]:
        """Returns the words of a line that say nothing known of the music."""
        for pattern in (*(pattern for pattern, _ in self._items), _LABEL, _BARE_TEMPO):
            plain = pattern.sub(",", plain)
        known = (*_IDLE, *_DANCES, *_PACES)
        return [word for word in re.findall(r"\w+", plain) if word not in known]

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
