"""Writes a Laban Score as an `.ewmn` grid.

Each sign goes into its own row if that row can say it. Any other goes into a row of `signs`, in the
words of a `.laban` text, so that nothing is lost but what a cell cannot hold.
"""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ...choreography.parts import BODY, Part
from ...problems import Notice
from ..laban.model import INSTANTS, PLACE, Score, Sign, Staff, Way
from ..laban.write.writer import header_lines, number, repeat_line, staff_lines, words_of
from .cells import ROWS, SIGNS
from .read import VERSION

_FRONT, _WEIGHT = Part("front"), Part("weight")
_COUNTED = ("circles", "swings", "rotates", "turn", "front")
_UNITS = (45, 15, 5, 1)
_COLUMNS = (1, 2, 3, 4, 6, 10, 12, 20, 60)  # In a beat.
_WIDEST_BLOCK = 16  # Columns. A single bar may have more.
_ROOM, _RIGID = "room-axes", "rigid"
_NOT_IN_A_CELL = re.compile(r"[|*]|(?<!\S)#")


def ewmn_text(score: Score) -> tuple[str, list[Notice]]:
    """Returns the text, and a warning of each sign that is left out or is not quite on its beat."""
    writer = _GridWriter(score)
    return writer.text(), writer.notices


class _GridWriter:
    def __init__(self, score: Score) -> None:
        self.score = score
        self.names = [staff.name for staff in score.staffs]
        self.notices: list[Notice] = []
        aims = [
            e for staff in score.staffs for e in staff.signs if e.kind == "points" and _row_of(e)
        ]
        angles = [angle or 0 for sign in aims for angle in sign.ways[0]]
        # Turns are counted in the unit too, so it must divide them or they would lose digits.
        angles += [
            e.amount or 0
            for staff in score.staffs
            for e in staff.signs
            if _row_of(e) and e.kind in _COUNTED
        ]
        self.unit = next((e for e in _UNITS if not any(angle % e for angle in angles)), _UNITS[-1])
        self.is_rigid = all(_RIGID in sign.words for sign in aims)
        turning = [
            e for staff in score.staffs for e in staff.signs if e.kind in ("circles", "swings")
        ]
        self.is_absolute = all(_ROOM in sign.words for sign in (*aims, *turning))

    def text(self) -> str:
        score = self.score
        lines = [f"ewmn {VERSION}", *header_lines(replace(score, style=Score.style))]
        lines += [f"style {score.style}"] * (score.style != "plain")
        lines += [f"beats {score.margins.metre_words(score.beats)}", f"unit {self.unit}"]
        lines += ["reading body"] * (not self.is_absolute) + ["limbs natural"] * (not self.is_rigid)
        lines += [*map(repeat_line, score.repeats), *(f"* {each.text}" for each in score.remarks)]
        for staff in score.staffs:
            lines += ["", *staff_lines(staff, len(score.staffs) > 1), *self._blocks(staff)]
        return "\n".join(lines) + "\n"

    def _blocks(self, staff: Staff) -> Iterator[str]:
        score, is_lead = self.score, staff is self.score.staffs[0]
        signs = [*(score.tempo_changes() if is_lead else ()), *filter(self._fits, staff.in_order())]
        signs = [self._on_a_column(sign) for sign in signs]
        edges = sorted({0.0, *(sign.beat for sign in signs if not sign.is_start)})
        # A movement that ends on the last bar line needs no column after it.
        edges = sorted(
            {*edges, *(e.end - 1e-6 for e in signs if e.length and _row_of(e) and e.end > 0)}
        )
        blocks = self._spans(edges)
        beats = [
            start + column / columns
            for start, end, columns in blocks
            for column in range(round((end - start) * columns))
        ]
        rows = self._rows(signs, beats)
        remarks = sorted(staff.remarks)
        metres = dict(score.time.metres[1:]) if is_lead else {}
        first, last_columns = 0, 1
        for start, end, columns in blocks:
            yield from ["then"] * bool(start)
            yield from [f"beats {metres.get(start)}"] * (start in metres)
            yield from [f"columns {columns}"] * (columns != last_columns)
            while remarks and (remarks[0].beat < end or end == blocks[-1][1]):
                yield f"* {remarks.pop(0).text}"
            stop = first + round((end - start) * columns)
            yield from self._table(rows, range(first - (not start), stop), beats[first:stop])
            first, last_columns = stop, columns

    def _fits(self, sign: Sign) -> bool:
        if _NOT_IN_A_CELL.search(sign.text):
            message = "a cell cannot hold `|`, `*` or `#`, so these words are left out"
            self.notices.append(Notice(message, self.score.source, sign.line or None))
            return False
        return True

    def _on_a_column(self, sign: Sign) -> Sign:
        if sign.is_start or all(_is_whole(each * _COLUMNS[-1]) for each in (sign.beat, sign.end)):
            return sign
        beat, end = (round(each * _COLUMNS[-1]) / _COLUMNS[-1] for each in (sign.beat, sign.end))
        message = f"this is moved to the nearest of {_COLUMNS[-1]} columns in a beat"
        self.notices.append(Notice(message, self.score.source, sign.line or None, is_warning=False))
        return sign.at(beat, max(end - beat, bool(sign.length) / _COLUMNS[-1]))

    def _spans(self, edges: list[float]) -> list[tuple[float, float, int]]:
        """Returns each block's first beat, its end and its columns in a beat.

        A block has whole bars, but for the last, and for a bar that would be too wide.
        """
        time = self.score.time
        new_metres = {beat for beat, _ in time.metres}
        last = math.floor(edges[-1]) + 1.0

        def columns_in(start: float, end: float) -> int:
            return _columns_for(edges[bisect_left(edges, start) : bisect_left(edges, end)])

        spans: list[tuple[float, float]] = []
        for start, end in pairwise(map(time.start_of, range(1, time.bar_of(edges[-1])[0] + 2))):
            is_narrow = (end - start) * columns_in(start, end) <= _WIDEST_BLOCK
            beats = [start + beat for beat in range(round(min(end, last) - start) + 1)]
            spans += [(start, beats[-1])] if is_narrow else pairwise(beats)
        blocks: list[tuple[float, float, int]] = []
        for start, end in spans:
            first, columns = start, columns_in(start, end)
            if start not in new_metres and blocks[-1][2] == columns:
                first = (
                    blocks.pop()[0] if (end - blocks[-1][0]) * columns <= _WIDEST_BLOCK else start
                )
            blocks.append((first, end, columns))
        return blocks

    def _rows(self, signs: list[Sign], beats: list[float]) -> list[tuple[Part, dict[int, str]]]:
        """Returns each row's cells by column. The starting position is in column -1."""

        def column_of(beat: float) -> int:
            return -1 if beat < 0 else bisect_left(beats, beat - 1e-3)

        own: dict[Part, dict[int, list[Sign]]] = defaultdict(lambda: defaultdict(list))
        others: list[Sign] = []
        for sign in signs:
            row = _row_of(sign)
            (own[row][column_of(sign.beat)] if row else others).append(sign)

        rows = []
        for row in sorted(
            own, key=lambda part: (ROWS.index(part.name) // 4, part.side, ROWS.index(part.name))
        ):
            cells: dict[int, str] = {}
            columns = sorted(own[row])
            for column, following in zip(columns, [*columns[1:], math.inf], strict=True):
                ends = {
                    column_of(sign.end) for sign in own[row][column] if sign.length and column >= 0
                }
                # Dashes can lengthen only all of a cell, and only as far as the row's next one.
                is_dashed = len(ends) <= 1 and max(ends, default=0) <= following
                cells[column] = " + ".join(self._cell(e, is_dashed) for e in own[row][column])
                cells |= dict.fromkeys(range(column + 1, max(ends, default=0) * is_dashed), "-")
            rows.append((row, cells))

        extra: list[dict[int, str]] = []
        for sign in others:
            column = column_of(sign.beat)
            free = next((cells for cells in extra if column not in cells), None)
            if free is None:
                extra.append(free := {})
            free[column] = words_of(sign, self.names)
        return rows + [(SIGNS, cells) for cells in extra]

    def _cell(self, sign: Sign, is_dashed: bool) -> str:
        implied = {_ROOM} if self.is_absolute else set()
        implied |= {_RIGID} if self.is_rigid else set()
        bare = replace(
            sign, words=sign.words - implied, swing=None, length=float(sign.kind not in INSTANTS)
        )
        words = words_of(bare).split()
        has_length = sign.kind not in INSTANTS and not sign.is_start
        length = f" for {number(sign.length)}" * (has_length and not (is_dashed and sign.length))
        amount = number(abs(sign.amount or 0) / self.unit)
        way_round = "right" if (sign.amount or 0) > 0 else "left"
        if sign.kind == "points":
            # In a `.laban` text the part has a word or two, and its direction has two.
            cell = [self._position(sign.ways[0]), *words[len(str(sign.part).split()) + 2 :]]
        elif sign.kind == "step":
            azimuth = sign.ways[0].azimuth
            direction = (
                ["stay"] * ("stay" in sign.words)
                if azimuth is None
                else [number(azimuth / self.unit)]
            )
            cell = [words[1], *direction, *words[3:]]
        elif sign.kind == "circles":
            cell = [
                "cone",
                way_round,
                amount,
                "about",
                self._position(sign.ways[0]),
                *sorted(bare.words),
            ]
        elif sign.kind == "swings":
            cell = ["plane", amount, "toward", self._position(sign.ways[0]), *sorted(bare.words)]
        else:
            cell = {
                "rotates": ["rotate", way_round, amount, *sorted(bare.words)],
                "turn": [way_round, amount, *words[3:]],
                "front": [amount],
                "fixed": ["fix"],
                "held": ["free"],
            }.get(sign.kind, words)
        # In a cell, the signs of a fraction have other meanings.
        swing = f" swing {number(sign.swing)}" if sign.swing else ""
        return " ".join(cell) + swing + length

    def _position(self, way: Way) -> str:
        vertical = number((way.elevation + 90) / self.unit)
        return vertical if way.azimuth is None else f"{vertical}/{number(way.azimuth / self.unit)}"

    def _table(
        self, rows: list[tuple[Part, dict[int, str]]], columns: range, beats: list[float]
    ) -> Iterator[str]:
        counts = [number(self.score.bar_of(beat)[1]) for beat in beats]
        table = [["beat", *["start"] * (columns[0] < 0), *counts]]
        for row, cells in rows:
            if any(column in cells for column in columns):
                name = str(row).replace("-", " ")
                table.append([name, *(cells.get(column, ".") for column in columns)])
        if len(table) == 1:
            table.append([str(_WEIGHT), *"." * len(columns)])
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        borders = ["|" * (1 + (heading == "1")) for heading in table[0][1:]]
        for name, *texts in table:
            padded = (
                f"{border} {e:{width}}"
                for border, e, width in zip(borders, texts, widths[1:], strict=True)
            )
            yield f"{name:{widths[0]}} {' '.join(padded)}".rstrip()


def _is_whole(value: float) -> bool:
    return abs(value - round(value)) < 0.01


def _columns_for(beats: list[float]) -> int:
    """Returns the fewest columns in a beat that all of these fall on."""
    return next(e for e in _COLUMNS if all(_is_whole(beat * e) for beat in beats))


def _row_of(sign: Sign) -> Part | None:
    """Returns the row that can say a sign in the notation's own terms, if there is one."""
    is_limb = sign.part.name in ROWS and sign.part != _WEIGHT and sign.part != Part("foot")
    if sign.kind == "points":
        return sign.part if is_limb and sign.ways[0] != PLACE else None
    if sign.kind in ("fixed", "held"):
        return sign.part if is_limb else None
    if sign.kind in ("circles", "swings", "rotates"):
        may_be_there = sign.kind == "rotates" or not sign.is_start
        return sign.part if is_limb and sign.amount and may_be_there else None
    if sign.kind == "turn":
        return _FRONT if sign.amount and not sign.is_start else None
    if sign.kind == "front":
        return _FRONT if sign.is_start else None
    is_support = sign.kind in ("step", "hold") and sign.part.name == "foot"
    return (
        _WEIGHT
        if is_support or (sign.kind == "jump" and sign.part == BODY and not sign.is_start)
        else None
    )
