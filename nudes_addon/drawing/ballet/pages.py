"""An exercise as pages: rows of figures, one for each count, under the words of their steps.

Measures are millimetres.
"""

import textwrap
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import Y, about
from ...motion.motion import Motion
from ...notation.ballet.numbering import numbering_of
from ...notation.ballet.perform import DancedExercise, frames_at, timed_calls
from ...notation.benesh.model import FACINGS
from ..figure.sketch import sketch
from ..floor_plan import Plan, plan_blocks
from ..marks import BLACK, GREY, RULE, Mark, Page, Stroke, Text, placed, text_width
from ..pages import MARGIN, PAPERS, Block, add_blocks, numbered, title_page

_COLUMNS = 8  # Figures in a row, so that a row of slow steps is a phrase.
_FEWEST_IN_PART = 3  # Figures of a long step that may end a row, so that its words have room.
_FIGURE_HEIGHT = 21.0  # Of the dancer as they start. With the arms out, that fills a column.
_FIGURE_ROOM = 29.0  # It allows for raised arms in a jump.
_FIGURE_LINE = 0.07
_FIGURE_VIEW = np.radians(160)  # From the audience, but far enough round to show depth.
_BARRE_VIEW = np.radians(145)  # The same from before a dancer who begins side-on or facing away.
_FRONT_POINTS = (5, 1, 2)  # Cecchetti's: the audience, and the corners beside it.
_WORD_SIZE = 3.0
_WORD_PITCH = 3.6
_MOST_WORD_LINES = 12
_COUNT_SIZE = 3.4
_COUNT_ROOM = 10.0  # Under the floor line, down to the next row.
_GAP = 1.2  # Between the rule under a step's words and the next step's.
_RULE = 0.25
_PLAN_HEIGHT = 90.0
_SAME_FRAME = 0.05
# A figure is added between two counts if the dance strays this far from the straight way between
# their poses. It is the root mean square over the parts, as a share of the dancer's height.
_NOTABLE_DETOUR = 0.035


class _Picture(NamedTuple):
    """One figure: its frame, the name of its count, and the index of any call that it is in."""

    frame: float
    name: str
    call: int | None


class _Run(NamedTuple):
    """The pictures of one step that stand in one row, and the words over them."""

    words: str
    pictures: list[_Picture]


def pages_of(motion: Motion, danced: DancedExercise, paper: str, plans: list[Plan]) -> list[Page]:
    """Any floor `plans` come last."""
    width, _ = PAPERS[paper]
    title = danced.exercise.header.title or Path(motion.source).stem
    page, top = title_page(title, paper)
    page.marks.append(Text((MARGIN, top - _WORD_SIZE), _music_words(danced), _WORD_SIZE, GREY))
    top -= 3 * _WORD_SIZE
    pages = [page]
    dancer = motion.only(motion.dancers[0])
    column = (width - 2 * MARGIN) / _COLUMNS
    view = _view_of(danced)
    rows = _rows(_runs(motion, danced, dancer))
    blocks = [Block(*_row_marks(row, dancer, view, column)) for row in rows]
    blocks += plan_blocks(plans, (width - 2 * MARGIN, _PLAN_HEIGHT))
    add_blocks(pages, blocks, MARGIN, top)
    return numbered(pages, title)


def _view_of(danced: DancedExercise) -> Floats:
    """Returns the rotation that every figure is seen through, so that their turns show."""
    point = danced.score.frames[0].position.facing
    if point in _FRONT_POINTS:
        return about(Y, _FIGURE_VIEW)
    return about(Y, _BARRE_VIEW - FACINGS.index(point) * np.pi / 4)


def _music_words(danced: DancedExercise) -> str:
    exercise = danced.exercise
    header = exercise.header
    words = [str(header.metre)] if header.metre else []
    words.append(f"tempo {round(header.first_tempo * exercise.pace, 1):g}")
    if exercise.count_beats != 1:
        words.append(f"{exercise.count_beats:g} beats to a count")
    if music := exercise.score.margins.music.name:
        words.append(f"music: {music}")
    return textwrap.shorten(", ".join(words), 100)


def _runs(motion: Motion, danced: DancedExercise, dancer: Motion) -> list[_Run]:
    """Returns the starting position, and then each step. Links between steps have no words."""
    calls = timed_calls(motion, danced)
    moments = _moments(motion, danced, [call.end for call in calls])
    starts = [call.start + _SAME_FRAME for call in calls]
    pictures = []
    for frame, count in _with_detours(moments, dancer):
        number = int(np.searchsorted(starts, frame)) - 1
        is_in_call = number >= 0 and frame < calls[number].end + _SAME_FRAME
        pictures.append(_Picture(frame, count, number if is_in_call else None))
    start_words = "" if danced.score.is_excerpt else danced.exercise.start_words
    runs = [_Run(f"Start: {start_words}" if start_words else "Start", pictures[:1])]
    for number_or_none, own in groupby(pictures[1:], lambda picture: picture.call):
        words = "" if number_or_none is None else calls[number_or_none].call.words
        runs.append(_Run(words, list(own)))
    # The stretch of the knees after a last jump is no part of the exercise.
    return runs if runs[-1].words else runs[:-1]


def _moments(motion: Motion, danced: DancedExercise, ends: list[float]) -> list[tuple[float, str]]:
    """Returns the frame and the name of the start, each count, and each step's end between them."""
    numbering = numbering_of(danced.exercise, danced.text)
    frames = danced.score.frames
    shown = slice(numbering.after(frames[0].beat), numbering.after(frames[-1].beat))
    counted = frames_at(motion, danced, numbering.beats[shown])
    moments = [(float(motion.frames[0]), "")]
    moments += zip(counted, map(str, numbering.numbers[shown]), strict=True)
    taken = np.array([frame for frame, _ in moments])
    moments += [(end, "&") for end in ends if np.abs(taken - end).min() > _SAME_FRAME]
    return sorted(moments)


def _with_detours(moments: list[tuple[float, str]], dancer: Motion) -> Iterator[tuple[float, str]]:
    """Adds what the counts alone would hide, such as the top of a jump between two pliés."""
    centres = dancer.centres
    on_the_spot = centres - centres.mean(axis=1, keepdims=True) * (1, 0, 1)
    poses = on_the_spot.reshape(len(centres), -1)
    least = _NOTABLE_DETOUR * _height_of(dancer) * np.sqrt(len(dancer.parts))
    last_row = 0
    for frame, count in moments:
        row = _row_at(dancer, frame)
        moved = poses[last_row : row + 1] - poses[last_row]
        way = moved[-1]
        progress = (moved @ way / max(way @ way, 1e-9)).clip(0, 1)
        detours = np.linalg.norm(moved - progress[:, None] * way, axis=1)
        if detours.max() > least:
            yield float(dancer.frames[last_row + detours.argmax()]), "&"
        yield frame, count
        last_row = row


def _rows(runs: list[_Run]) -> Iterator[list[_Run]]:
    """A step is parted only if it is longer than a row. Its words then stand over each part."""
    row: list[_Run] = []
    room = _COLUMNS
    for run in runs:
        words = run.words
        pictures = run.pictures
        while pictures:
            fits_a_new_row = room < len(run.pictures) <= _COLUMNS
            if fits_a_new_row or room < min(len(pictures), _FEWEST_IN_PART):
                yield row
                row = []
                room = _COLUMNS
            part = pictures[:room]
            row.append(_Run(words, part))
            pictures = pictures[room:]
            room -= len(part)
            words = f"({run.words})" if run.words else ""
    yield row


def _row_marks(
    row: list[_Run], dancer: Motion, view: Floats, column: float
) -> tuple[list[Mark], float]:
    """Returns a row's marks, from its top left corner, and its height."""
    wrapped = []
    for run in row:
        letters = int((len(run.pictures) * column - _GAP) / text_width("n", _WORD_SIZE))
        wrapped.append(textwrap.wrap(run.words, letters, max_lines=_MOST_WORD_LINES))
    rule = -_WORD_PITCH * max(map(len, wrapped)) - _GAP
    floor = rule - _FIGURE_ROOM
    marks: list[Mark] = []
    left = 0.0
    for run, lines in zip(row, wrapped, strict=True):
        for rise, line in enumerate(reversed(lines)):
            marks.append(Text((left, rule + _GAP + rise * _WORD_PITCH), line, _WORD_SIZE))
        if lines:
            right = left + len(run.pictures) * column - 2 * _GAP
            marks.append(Stroke([(left, rule), (right, rule)], _RULE, GREY, kind=RULE))
        for picture in run.pictures:
            drawn = _picture_marks(picture, dancer, view, column)
            marks += placed(drawn, (left + column / 2, floor))
            left += column
    return marks, _COUNT_ROOM - floor


def _picture_marks(picture: _Picture, dancer: Motion, view: Floats, column: float) -> list[Mark]:
    """Returns a figure on its stretch of floor, and its count, from the middle of that floor."""
    row = _row_at(dancer, picture.frame)
    centres, axes, sizes = (array[row] for array in dancer.ellipsoids())
    shape = Ellipsoids(centres - centres.mean(axis=0) * (1, 0, 1), axes, sizes)
    scale = _FIGURE_HEIGHT / _height_of(dancer)
    figure = sketch(shape, dancer.colours[0], view, _FIGURE_LINE / scale)
    floor = Stroke([(-column / 4, 0), (column / 4, 0)], _RULE / 2, GREY, kind=RULE)
    is_whole = picture.name.isdecimal()
    at = -text_width(picture.name, _COUNT_SIZE) / 2, -_COUNT_SIZE - _GAP
    count = Text(at, picture.name, _COUNT_SIZE, BLACK if is_whole else GREY, bold=is_whole)
    return [floor, *placed(figure, (0, 0), scale), *([count] if picture.name else [])]


def _row_at(dancer: Motion, frame: float) -> int:
    return int(np.abs(dancer.frames - frame).argmin())


def _height_of(dancer: Motion) -> float:
    """Returns how high the dancer reaches at the start."""
    _, highest = Ellipsoids(*(array[0] for array in dancer.ellipsoids())).bounds()
    return float(highest[1])
