"""Reads an `.ewmn` text: a grid with a row for each limb, and a column for each beat."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...choreography.parts import Part
from ...problems import NudesError, quoted
from ..laban.model import MAX_BEATS, MAX_SIGNS, START, Score, Sign
from ..laban.read.reader import Reader
from ..laban.read.slips import warn_of_slips
from ..text.hints import EWMN, keyword_hint, likeliest_keyword
from ..text.limits import check_count
from ..text.lines import Line, dancer_names, lines_after_version
from ..text.words import Reporter
from .cells import ROWS, Cells, row_of

VERSION = 1
_MOST_AT_ONCE = 10  # movements in a cell
_LEAST_UNIT = 1  # degree
_HEADER = ("title", "beats", "tempo", "dancer", "figure", "at")  # as in a Laban score
_KEYWORDS = (*_HEADER, "unit", "reading", "then")
_GOES_ON = re.compile("[-=\u2013\u2014]+")


def read_ewmn(text: str, source: str) -> Score:
    reporter = Reporter(source)
    with reporter.gathering():
        lines = lines_after_version(text, EWMN, VERSION, reporter)
        check_count(text, r"[|+][ \t]*+\w", MAX_SIGNS, "signs", reporter)
        return _Grid(reporter).read(list(lines))


def _is_row(line: Line) -> bool:
    return "|" in line.typed and line.keyword != "title"


class _Grid:
    def __init__(self, reporter: Reporter) -> None:
        self.reporter, self.header, self.cells = reporter, Reader(reporter), Cells()
        self.header.score.style = "plain"
        self._begin()

    def _begin(self) -> None:
        """A dancer's grid."""
        self.first = -1  # the beat of the present block's first column
        self.width, self.rows = 0, dict[object, int]()
        self.last: dict[object, list[int]] = {}  # by row, the signs that a dash would lengthen
        self.unread_rows = set[object]()  # whose last movement could not be read
        self.last_width = 0
        self.is_out_of_step = False  # some row is of the wrong width, or missing

    def read(self, lines: list[Line]) -> Score:
        self.header.names = dancer_names(line for line in lines if not _is_row(line))
        for line in lines:
            try:
                (self._row if _is_row(line) else self._setting)(line)
            except NudesError as error:
                self.reporter.keep(error)
        warn_of_slips(self.header.score, self.reporter)
        return self.header.finished()

    def _setting(self, line: Line) -> None:
        if (word := line.keyword) in ("left", "right", *ROWS):
            line.fail("a row's cells are parted by `|`")
        if word not in _KEYWORDS:
            line.error(f"unknown word {quoted(word)}{keyword_hint(word, _KEYWORDS, EWMN)}")
            line.keyword = likeliest_keyword(word, _KEYWORDS)
        if line.keyword == "unit":
            self.cells.unit = _LEAST_UNIT  # if the line is wrong, no position is then out of range
            self.cells.unit = line.value("degrees", _LEAST_UNIT, 180)
        elif line.keyword == "reading":
            self.cells.is_absolute = line.choice(("absolute", "body")) == "absolute"
        elif line.keyword == "then":
            self._next_block()
        elif line.keyword in _HEADER:
            self.header.settings[line.keyword](line)
        if line.keyword == "dancer":
            self._begin()
        line.end()

    def _next_block(self) -> None:
        self.first, self.width, self.rows = self.first + self.width, 0, {}

    def _row(self, line: Line) -> None:
        """`||` is a bar line, and is only for the eye."""
        name, *cells = re.split(
            r"\|\|?", line.typed.removeprefix("|").removesuffix("|").removesuffix("|")
        )
        if (
            not name.strip()
            or name.strip().lower() in ("beat", "time")
            or _GOES_ON.fullmatch(name.strip(" :"))
        ):
            return
        row = self.reporter.attempt(row_of, Line(line.number, name, self.reporter))
        if row is None:
            self.is_out_of_step = True
            return
        if row in self.rows:
            line.error(f"line {self.rows[row]} is this row already; write `then` to go on in time")
            self._next_block()
        self._check_width(line, len(cells))
        self.rows[row] = line.number
        if self.first + len(cells) > MAX_BEATS:
            line.stop(f"over the limit of {MAX_BEATS:,} beats")
        for beat, cell in enumerate(map(str.strip, cells), self.first):
            try:
                self._cell(line, row, cell, beat)
            except NudesError as error:
                self.reporter.keep(error, once_for=error.message)
                self.unread_rows.add(row)

    def _check_width(self, line: Line, width: int) -> None:
        """After a row of the wrong width, the next may agree with either that or the one before."""
        if not self.rows:
            self.width = width
        # A faulty cell in the first row may be two that lack the `|` between them.
        may_lack_bar = width > self.width and next(iter(self.rows), None) in self.unread_rows
        if width not in (self.width, self.last_width) and not may_lack_bar:
            line.error(f"this row has {width} cells, and the one above it has {self.last_width}")
        if width != self.width:
            self.is_out_of_step = True
        self.last_width = width

    def _cell(self, line: Line, row: Part, cell: str, beat: int) -> None:
        signs = self.header.staff.signs
        if cell in ("", "."):
            return
        if cell.startswith(("- ", ". ")):
            line.fail(f"a cell with {quoted(cell[0])} holds nothing else; is a `|` missing?")
        if not _GOES_ON.fullmatch(cell):
            first = len(signs)
            signs += self._signs(line, row, cell, beat)
            self.last[row] = [n for n in range(first, len(signs)) if signs[n].length]
            self.unread_rows.discard(row)
            return
        last = self.last.get(row, [])
        if last and not signs[last[0]].is_start and signs[last[0]].end == beat:
            for number in last:
                signs[number] = signs[number].at(signs[number].beat, signs[number].length + 1)
        elif row not in self.unread_rows and not (self.is_out_of_step and beat == self.first):
            line.fail(f"the dash on beat {beat + 1} has no movement before it to lengthen")

    def _signs(self, line: Line, row: Part, cell: str, beat: int) -> Iterator[Sign]:
        if cell.count("+") >= _MOST_AT_ONCE:
            line.stop(f"over the limit of {_MOST_AT_ONCE} movements in a cell")
        for words in filter(str.strip, cell.split("+")):
            own = Line(line.number, words, self.reporter).whole_again()
            for sign in self.cells.signs(own, row, beat < 0):
                # A front is reached by the end of its column.
                at = START if beat < 0 else beat + (sign.kind == "front")
                yield replace(sign, lines=(line.number,), is_copy=True).at(at)
