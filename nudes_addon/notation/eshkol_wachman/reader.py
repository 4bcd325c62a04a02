"""Reads an `.ewmn` text: a grid with a row for each limb, and a column for each beat."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...motion.simulator.instructions import Part
from ...problems import quoted, suggestion
from ..laban.reader import Reader
from ..laban.score import MAX_BEATS, MAX_SIGNS, START, Score, Sign
from ..limits import check_count
from ..lines import Line, dancer_names, lines_after_version
from ..words import Reporter
from .cells import ROWS, Cells, row_of

VERSION = 1
_MOST_AT_ONCE = 10  # movements in a cell
_GOES_ON = re.compile("[-=\u2013\u2014]+")


def read_ewmn(text: str, source: str) -> Score:
    reporter = Reporter(source)
    lines = lines_after_version(text, "ewmn", VERSION, reporter)
    check_count(text, r"[|+][ \t]*+\w", MAX_SIGNS, "signs", reporter)
    return _Grid(reporter).read(list(lines))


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

    def read(self, lines: list[Line]) -> Score:
        self.header.names = dancer_names(line for line in lines if "|" not in line.typed)
        for line in lines:
            if "|" in line.typed:
                self._row(line)
            elif line.keyword == "unit":
                self.cells.unit = line.value("degrees", 1, 180)
                line.end()
            elif line.keyword == "reading":
                self.cells.is_absolute = line.choice(("absolute", "body")) == "absolute"
                line.end()
            elif line.keyword == "then":
                line.end()
                self.first, self.width, self.rows = self.first + self.width, 0, {}
            elif line.keyword in (known := ("title", "beats", "tempo", "dancer", "figure", "at")):
                self.header.settings[line.keyword](line)
                if line.keyword == "dancer":
                    self._begin()
            elif line.keyword in ("left", "right", *ROWS):
                line.fail("a row's cells are parted by `|`")
            else:
                hint = suggestion(line.keyword, (*known, "unit", "reading", "then"))
                line.fail(f"unknown word {quoted(line.keyword)}{hint}")
        return self.header.finished()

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
        row = row_of(Line(line.number, name, self.reporter))
        if row in self.rows:
            line.fail(f"line {self.rows[row]} is this row already; write `then` to go on in time")
        if self.rows and len(cells) != self.width:
            line.fail(f"this row has {len(cells)} cells, and the one above it has {self.width}")
        self.rows[row], self.width, signs = line.number, len(cells), self.header.staff.signs
        if self.first + self.width > MAX_BEATS:
            line.fail(f"over the limit of {MAX_BEATS:,} beats")
        for beat, cell in enumerate(map(str.strip, cells), self.first):
            if _GOES_ON.fullmatch(cell):
                last = self.last.get(row, [])
                if not last or signs[last[0]].is_start or signs[last[0]].end != beat:
                    line.fail(f"the dash on beat {beat + 1} has no movement before it to lengthen")
                for number in last:
                    signs[number] = signs[number].at(signs[number].beat, signs[number].length + 1)
            elif cell not in ("", "."):
                first = len(signs)
                signs += self._signs(line, row, cell, beat)
                self.last[row] = [n for n in range(first, len(signs)) if signs[n].length]

    def _signs(self, line: Line, row: Part, cell: str, beat: int) -> Iterator[Sign]:
        if cell.count("+") >= _MOST_AT_ONCE:
            line.fail(f"over the limit of {_MOST_AT_ONCE} movements in a cell")
        for words in filter(str.strip, cell.split("+")):
            own = Line(line.number, words, self.reporter).whole_again()
            for sign in self.cells.signs(own, row, beat < 0):
                # A front is reached by the end of its column.
                at = START if beat < 0 else beat + (sign.kind == "front")
                yield replace(sign, lines=(line.number,), is_copy=True).at(at)
