"""Reads an `.ewmn` text as a Laban Score.

The text is a grid, with a row for each limb and a column for each beat. A long grid is cut into
blocks, and each `then` line begins a block that goes on in time from the one before.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ...choreography.parts import Part
from ...problems import NudesError, quoted
from ..laban.model import MAX_BEATS, MAX_SIGNS, START, Score, Sign, on_tick
from ..laban.read.reader import Reader
from ..laban.read.slips import warn_of_slips
from ..text import margins
from ..text.folder import Folder
from ..text.hints import EWMN, keyword_hint, likeliest_keyword
from ..text.limits import check_count
from ..text.lines import Line, dancer_names, lines_after_version
from ..text.words import Reporter
from .cells import ROWS, SIGNS, CellReader, row_of

VERSION = 1
_MOST_AT_ONCE = 10  # movements in one cell
_LEAST_UNIT = 1  # degree
_LABAN_KEYWORDS = (
    *("title", "beats", "tempo", "style", "repeat", *margins.KEYWORDS),
    *("dancer", "figure", "at", "group", "under-way"),
)
_KEYWORDS = (*_LABAN_KEYWORDS, "unit", "reading", "limbs", "columns", "then")
_MOST_COLUMNS = 60  # in a beat
_DASHES = re.compile("[-=\u2013\u2014]+")  # A cell of these lengthens the movement before it.
_CELL_BORDER = re.compile(r"\|\|?")  # `||` is a bar line, which is only for the eye.
_MOVEMENT_START = r"[|+][ \t]*+\w"


def read_ewmn(text: str, source: str, folder: Folder | None = None) -> Score:
    """Reads a whole text, or raises one NudesError that lists all of its errors."""
    reporter = Reporter(source)
    with reporter.gathering():
        lines = lines_after_version(text, EWMN, VERSION, reporter)
        check_count(text, _MOVEMENT_START, MAX_SIGNS, "signs", reporter)
        return _GridReader(reporter, folder or Folder.of(source)).read(list(lines))


@dataclass
class _Grid:
    """How far one dancer's grid has been read.

    Attributes:
        first_beat: The beat on which the present block begins.
        columns: How many of that block's columns a beat has.
        has_start: Whether its first column is the starting position.
        width: The number of cells in that block's first row.
        row_lines: The line of each row that the block has had so far.
        last_width: The number of cells in the last row that was read.
        last_signs: For each row, the indices in the staff of the signs that a dash would lengthen.
        unread_rows: The rows whose last movement had an error.
        is_out_of_step: Whether any row had the wrong width or an unknown name. A dash that opens a
            later block may then be wrong only because of that, and gets no error of its own.
    """

    first_beat: float = 0.0
    columns: int = 1
    has_start: bool = True
    width: int = 0
    row_lines: dict[Part, int] = field(default_factory=dict)
    last_width: int = 0
    last_signs: dict[Part, list[int]] = field(default_factory=dict)
    unread_rows: set[Part] = field(default_factory=set)
    is_out_of_step: bool = False

    def beat_of(self, column: int) -> float:
        """Returns the beat on which one of the block's columns begins."""
        column -= self.has_start
        return START if column < 0 else on_tick(self.first_beat + column / self.columns)

    def begin_next_block(self) -> None:
        if self.width:
            self.first_beat, self.has_start = self.beat_of(self.width), False
        self.width = 0
        self.row_lines = {}


class _GridReader:
    """Reads the rows, and hands the header's lines to a Laban reader, which holds the Score."""

    def __init__(self, reporter: Reporter, folder: Folder) -> None:
        self.reporter = reporter
        self.laban = Reader(reporter, folder=folder)
        self.laban.score.style = "plain"
        self.cells = CellReader()
        self.grid = _Grid()

    def read(self, lines: list[Line]) -> Score:
        self.laban.names = dancer_names(line for line in lines if not _is_row(line))
        for line in lines:
            try:
                if _is_row(line):
                    self._read_row(line)
                else:
                    self._read_setting(line)
            except NudesError as error:
                self.reporter.keep(error)
        warn_of_slips(self.laban.score, self.reporter)
        return self.laban.finished()

    def _read_setting(self, line: Line) -> None:
        word = line.keyword
        if word in ("left", "right", *ROWS):
            line.fail("a row's cells are parted by `|`")
        if word not in _KEYWORDS:
            line.error(f"unknown word {quoted(word)}{keyword_hint(word, _KEYWORDS, EWMN)}")
            line.keyword = likeliest_keyword(word, _KEYWORDS)

        self._apply_setting(line)
        if line.keyword == "dancer":
            self.grid = _Grid()
        line.end()

    def _apply_setting(self, line: Line) -> None:
        if line.keyword == "unit":
            # If the line is wrong, this unit stays, and so no later position is out of range too.
            self.cells.unit = _LEAST_UNIT
            self.cells.unit = line.value("degrees", _LEAST_UNIT, 180)
        elif line.keyword == "reading":
            self.cells.is_absolute = line.choice(("absolute", "body")) == "absolute"
        elif line.keyword == "limbs":
            self.cells.is_rigid = line.choice(("rigid", "natural")) == "rigid"
        elif line.keyword == "columns":
            if self.grid.row_lines:
                line.fail("`columns` goes before the rows of its block; is a `then` missing?")
            self.grid.columns = line.whole("the columns in a beat", 1, _MOST_COLUMNS)
        elif line.keyword == "beats" and self.grid.first_beat and not self.grid.row_lines:
            self._change_metre(line)
        elif line.keyword == "then":
            self.grid.begin_next_block()
        elif line.keyword in _LABAN_KEYWORDS:
            self.laban.settings[line.keyword](line)

    def _change_metre(self, line: Line) -> None:
        bar, count = self.laban.timing.tempo_map().bar_of(self.grid.first_beat)
        if count != 1:
            line.fail(f"the metre changes at a bar line, and this block begins on beat {count:g}")
        self.laban.change_metre(line, bar, not self.laban.present)

    def _read_row(self, line: Line) -> None:
        grid = self.grid
        inside_borders = line.typed.removeprefix("|").removesuffix("|").removesuffix("|")
        name, *cells = _CELL_BORDER.split(inside_borders)
        if _is_decoration(name):
            return
        row = self.reporter.attempt(row_of, Line(line.number, name, self.reporter))
        if row is None:
            grid.is_out_of_step = True
            return
        if row in grid.row_lines and row != SIGNS:
            earlier = grid.row_lines[row]
            line.error(f"line {earlier} is this row already; write `then` to go on in time")
            grid.begin_next_block()
        self._check_width(line, len(cells))
        grid.row_lines[row] = line.number
        if grid.beat_of(len(cells)) > MAX_BEATS:
            line.stop(f"over the limit of {MAX_BEATS:,} beats")
        for column, cell in enumerate(cells):
            try:
                self._read_cell(line, row, cell.strip(), grid.beat_of(column))
            except NudesError as error:
                self.reporter.keep(error, once_for=error.message)
                grid.unread_rows.add(row)

    def _check_width(self, line: Line, width: int) -> None:
        """Reports a row that is as wide as neither the block's first row nor the row above it."""
        grid = self.grid
        if not grid.row_lines:
            grid.width = width
        # A faulty cell in the first row may be two that lack the `|` between them.
        first_row = next(iter(grid.row_lines), None)
        may_lack_border = width > grid.width and first_row in grid.unread_rows
        if width not in (grid.width, grid.last_width) and not may_lack_border:
            line.error(f"this row has {width} cells, and the one above it has {grid.last_width}")
        if width != grid.width:
            grid.is_out_of_step = True
        grid.last_width = width

    def _read_cell(self, line: Line, row: Part, cell: str, beat: float) -> None:
        if cell in ("", "."):
            return
        if cell.startswith(("- ", ". ")):
            line.fail(f"a cell with {quoted(cell[0])} holds nothing else; is a `|` missing?")
        if _DASHES.fullmatch(cell):
            self._lengthen(line, row, beat)
            return
        signs = self.laban.staff.signs
        if row == SIGNS:
            words = Line(line.number, cell, self.reporter).whole_again()
            found = self.laban.signs(words, max(beat, 0))
            signs += [replace(e.at(START) if beat < 0 else e, is_copy=True) for e in found]
            return
        first_new = len(signs)
        signs += self._signs_in(line, row, cell, beat)
        new_indices = range(first_new, len(signs))
        self.grid.last_signs[row] = [index for index in new_indices if signs[index].length]
        self.grid.unread_rows.discard(row)

    def _lengthen(self, line: Line, row: Part, beat: float) -> None:
        """Adds a column to the row's movements that end where this dash begins."""
        grid = self.grid
        signs = self.laban.staff.signs
        indices = grid.last_signs.get(row, [])
        last = signs[indices[0]] if indices else None
        if last and not last.is_start and last.end == beat:
            for index in indices:
                sign = signs[index]
                signs[index] = sign.at(sign.beat, sign.length + 1 / grid.columns)
            return
        opens_doubtful_block = grid.is_out_of_step and beat == grid.beat_of(0)
        if row not in grid.unread_rows and not opens_doubtful_block:
            line.fail(f"the dash on beat {beat + 1:g} has no movement before it to lengthen")

    def _signs_in(self, line: Line, row: Part, cell: str, beat: float) -> Iterator[Sign]:
        """Yields the signs for each of a cell's movements, which are joined by `+`."""
        if cell.count("+") >= _MOST_AT_ONCE:
            line.stop(f"over the limit of {_MOST_AT_ONCE} movements in a cell")
        is_start = beat < 0
        for movement in cell.split("+"):
            if not movement.strip():
                continue
            words = Line(line.number, movement, self.reporter).whole_again()
            column = 1 / self.grid.columns
            length = 1 if "for" in words.remaining().split() else column
            for sign in self.cells.signs(words, row, is_start):
                # A front is reached by the end of its column.
                own_beat = beat + column if sign.kind == "front" else beat
                sign = replace(sign, lines=(line.number,), is_copy=True)
                yield sign.at(START if is_start else own_beat, sign.length * length)


def _is_row(line: Line) -> bool:
    return "|" in line.typed and line.keyword != "title"


def _is_decoration(row_name: str) -> bool:
    """Whether a row is only for the eye: a heading that numbers the beats, or a rule of dashes."""
    is_heading = row_name.strip().lower() in ("", "beat", "time")
    return is_heading or _DASHES.fullmatch(row_name.strip(" :")) is not None
