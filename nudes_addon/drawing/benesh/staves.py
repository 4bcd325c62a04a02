"""Lays a Benesh score out on staves of one length. Measures are in stave spaces."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ...notation.benesh.model import Frame, Score
from ...notation.benesh.read.cues import note_line
from ...notation.text.group_words import billing
from ..marks import GREY, RULE, Mark, Stroke, Text, placed, text_width, wrapped
from .signs import changed_signs, facing_sign, rhythm_sign
from .travel import across_frame, in_stave, under_stave

FRAME_WIDTH = 5.2
_EMPTY_WIDTH = 2.6
_METRE_WIDTH = 1.5
_MOST_STRETCH = 1.25  # of the last stave
_RHYTHM_HEIGHT, _NUMBER_HEIGHT, _FACING_HEIGHT = 5.5, 4.45, -1.5
NOTES_HEIGHT, NOTE_PITCH, _NOTE_SIZE = 6.9, 1.1, 0.85
_LONGEST_NOTE = 6  # lines
_STAVE_COLOUR = (150.0, 60.0, 60.0)  # signs lie on the lines, and must stand out from them


class Cell(NamedTuple):
    """One frame, and what is written for it."""

    number: int
    frame: Frame
    marks: list[Mark]  # from the middle of its floor line
    notes: list[str]
    shows_metre: bool
    width: float


class Stave(NamedTuple):
    marks: list[Mark]  # from the left end of its floor line
    middles: dict[int, float]  # of its frames that have signs, by their numbers
    note_rows: int


_Column = dict[int, Cell]  # the frames of one moment, by stave


def cell_of(frames: list[Frame], number: int, frame_width: float = FRAME_WIDTH) -> Cell:
    frame, before = frames[number], frames[number - 1] if number else None
    position = frame.position
    marks = changed_signs(position, before.position if before else None)
    marks += [
        *in_stave(frame, (before or frame).position),
        *placed(under_stave(frame), (0, _FACING_HEIGHT)),
    ]
    if not before or frame.turn or frame.swivel or position.facing != before.position.facing:
        marks += placed(facing_sign(position.facing), (0, _FACING_HEIGHT))
    if position.turnout != (before.position.turnout if before else None):
        marks.append(Text((-2.2, _FACING_HEIGHT - 1.3), f"turnout {position.turnout:g}\u00b0", 0.7))
    marks *= not frame.is_repeated  # a repeat's bars stay in the score, empty
    width = frame_width if marks else _EMPTY_WIDTH
    # Without a word, they would read as standing still.
    is_named = frame.is_repeated and (frame.begins_bar or not (before and before.is_repeated))
    near = frames[max(number - 1, 0) : number + 2]
    if before and (not marks or any(each.rhythm != "pulse" for each in near)):
        marks += placed(rhythm_sign(frame.rhythm), (0, _RHYTHM_HEIGHT))
    marks += [Text((-1.0, 2.25), "repeat", 0.8)] * is_named
    tempo = [] if before and before.tempo == frame.tempo else [f"beat = {frame.tempo:g}"]
    shows_metre = not before or before.beats != frame.beats
    width += _METRE_WIDTH * shows_metre
    return Cell(number, frame, marks, tempo + _words(frame), shows_metre, width)


def _words(frame: Frame) -> list[str]:
    barre = [f"barre {frame.barre}"] if frame.barre and not frame.is_repeated else []
    return barre + frame.company_words + frame.comments + [note_line(note) for note in frame.notes]


def systems_of(score: Score, length: float, frame_width: float = FRAME_WIDTH) -> list[list[Stave]]:
    """Each is a stave for every dancer, with the frames of one moment under each other."""
    columns: dict[float, _Column] = {}
    for stave in score.staves:
        for number, frame in enumerate(stave.frames):
            columns.setdefault(frame.beat, {})[stave.number] = cell_of(
                stave.frames, number, frame_width
            )
    lines = list(_lines([columns[beat] for beat in sorted(columns)], length))
    return [
        [_stave(stave, line, length, line is lines[-1]) for stave in score.staves] for line in lines
    ]


def _first(column: _Column) -> Cell:
    return next(iter(column.values()))


def _lines(columns: list[_Column], length: float) -> Iterator[list[_Column]]:
    """Whole bars, unless one is longer than a stave."""
    line: list[_Column] = []
    for _, group in groupby(columns, key=lambda column: _first(column).frame.bar):
        bar = list(group)
        for run in [bar] if _width(bar) <= length else [[column] for column in bar]:
            if line and _width(line + run) > length:
                yield line
                line = []
            line += run
    yield line


def _width(columns: list[_Column]) -> float:
    return sum(max(cell.width for cell in column.values()) for column in columns)


def _bar_line(x: float, width: float = 0.07) -> Stroke:
    return Stroke([(x, 0), (x, 4)], width)


def _stave(score: Score, columns: list[_Column], length: float, is_last: bool) -> Stave:
    stretch = min(length / _width(columns), _MOST_STRETCH if is_last else length)
    marks: list[Mark] = [
        Stroke([(0, y), (length, y)], 0.04, _STAVE_COLOUR, kind=RULE) for y in range(5)
    ]
    name = billing(score.dancer, score.group)
    middles, notes, x = dict[int, float](), [(0.3, name)] * bool(name), 0.0
    for column in columns:
        lead, cell, end = _first(column), column.get(score.number), x + stretch * _width([column])
        if lead.frame.begins_bar or column is columns[0]:
            marks.append(_bar_line(x))
        if lead.frame.begins_bar:
            marks.append(Text((x, _NUMBER_HEIGHT), str(lead.frame.bar), 0.8, GREY, bold=True))
        if lead.shows_metre:
            figures = score.margins.metre_words(lead.frame.beats).split("/")
            marks += [
                Text((x + 0.3, 2.3 - 2 * n), e, 1.7, bold=True) for n, e in enumerate(figures)
            ]
        if not lead.frame.beat:  # the starting position stands apart
            marks += [_bar_line(end - 0.3), _bar_line(end)]
        middle = (x + _METRE_WIDTH * lead.shows_metre + end) / 2
        if cell:
            marks += [
                *placed(cell.marks, (middle, 0)),
                *across_frame(score.frames, cell.number, x, end),
            ]
            middles |= {cell.number: middle} if cell.width >= FRAME_WIDTH else {}
            notes += [
                (x + 0.3, note) for note in (_words(cell.frame) if score.number else cell.notes)
            ]
        x = end
    marks += [_bar_line(x - 0.4), _bar_line(x - 0.06, 0.22)] if is_last else [_bar_line(x)]
    texts, rows = _notes(notes, length)
    return Stave(marks + texts, middles, rows)


def _notes(notes: list[tuple[float, str]], length: float) -> tuple[list[Text], int]:
    """Each starts over its frame, in the highest row that has room. Gives the rows used."""
    ends: list[float] = []
    found = []
    for start, note in notes:
        for text in wrapped(note, _NOTE_SIZE, length, _LONGEST_NOTE):
            width = text_width(text, _NOTE_SIZE)
            x = max(min(start, length - width), 0)
            row = next((row for row, end in enumerate(ends) if end <= x), len(ends))
            ends[row : row + 1] = [x + width + 0.5]
            found.append((x, row, text))
    top = NOTES_HEIGHT + NOTE_PITCH * (len(ends) - 1)
    return [Text((x, top - NOTE_PITCH * row), t, _NOTE_SIZE) for x, row, t in found], len(ends)
