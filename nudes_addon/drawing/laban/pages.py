"""A Laban score as pages. Its staffs are read upward, and then from left to right."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np

from ...geometry.arrays import nearest_rows
from ...geometry.rotations import Y, about
from ...motion.counts import beats_of
from ...motion.motion import Motion
from ...notation.laban.model import Score
from ...notation.laban.write.nearest import readable
from ..figure.sketch import figure_in_box
from ..floor_plan import Plan, plan_blocks
from ..marks import GREY, Mark, Page, Text, placed
from ..pages import MARGIN, PAPERS, add_blocks, numbered, title_page
from .staffs import BEAT, BELOW, Staffs, metre_in_words

_SCALE = 0.29  # millimetres in one of a glyph's measures, at the most
_LEAST_SCALE = 0.18  # Smaller signs cannot be read, so a page has no more staffs than fit at this.
_GAP = 4.0  # millimetres between two stretches
_SIGN = 30  # the height that a symbol needs, with the sign of its part under it
_FIGURE_HEIGHT, _FIGURE_BOX = 64, (76, 86)
_FIGURE_VIEW = about(Y, np.radians(30))


def pages_of(score: Score, paper: str, plans: list[Plan], figures: list[Motion]) -> list[Page]:
    """Staffs that are too many for one page go on over the next. The floor plans come last.

    With `figures`, which has a dancer for each staff, those are drawn beside their beats.
    """
    (width, height), title = PAPERS[paper], score.title or Path(score.source).stem
    first_page, top = title_page(title, paper)
    # A short first bar is an upbeat.
    metres = [count for _, count in score.time.metres]
    has_upbeat = len(metres) > 1 and score.time.metres[1][0] == metres[0] < metres[1]
    metre = metre_in_words(score, metres[has_upbeat]).replace("beats", "beats in a bar")
    time = f"{metre}, {score.tempo:g} beats a minute"
    has_changes = len(metres) > 1 + has_upbeat or len(score.time.tempos) > 1
    first_page.marks.append(Text((MARGIN, top - 3), time + ", at first" * has_changes, 3, GREY))
    beat = _beat_height(score)
    staffs = Staffs(readable(score), beat, room=_FIGURE_BOX[0] * bool(figures))
    pages, room = [first_page], width - 2 * MARGIN
    poses = _poses(score, figures[0]) if figures else {}
    sheets = _sheets(staffs, room / _LEAST_SCALE)
    breadth = max(right - left for left, right in map(staffs.edges, sheets))
    # Two stretches side by side are worth a little shrinking.
    across = max(math.floor((room + _GAP) / (0.78 * _SCALE * breadth + _GAP)), 1)
    scale = min(_SCALE, ((room + _GAP) / across - _GAP) / breadth)
    start = scale * (beat + BELOW + 12)  # the double bar's height over the margin
    fitting = max(int((top - 12 - MARGIN - start) / (scale * beat)), 1)
    x, end = MARGIN, score.time.start_of(score.bars + 1)
    stretches = product(_stretches(score, fitting, end), sheets)
    for number, ((first, last), shown) in enumerate(stretches):
        if number and not number % across:
            pages.append(Page((width, height), []))
        x = MARGIN + number % across * (room + _GAP) / across
        marks = staffs.marks(first or -1, last + 0.45 * (last == end), shown)
        if not first or len(score.staffs) > 2:
            marks += staffs.names(first or -1, shown)
        for staff in shown if figures else ():
            place = staffs.edges(shown)[1] - (shown.stop - staff - 0.5) * _FIGURE_BOX[0]
            marks += _figures(staffs, place, figures[staff], poses, first, last)
        at = x - scale * staffs.edges(shown)[0], MARGIN + start - scale * staffs.grid.y(first)
        pages[-1].marks.extend(placed(marks, at, scale))
    x += (room + _GAP) / across
    if len(plans) > 1 or width - MARGIN - x < 0.3 * room:
        pages.append(Page((width, height), []))
        x, top = MARGIN, height - MARGIN
    blocks = plan_blocks(plans, (width - MARGIN - x, (top - MARGIN) / min(1.4 * len(plans), 3.3)))
    add_blocks(pages, blocks, x, top - 8)
    return numbered(pages, title)


def _poses(score: Score, dancer: Motion) -> dict[int, int]:
    """Returns, by written beat, the sample in which the dancer first comes to it."""
    poses: dict[int, int] = {}
    for count, beat in zip(dancer.counts, beats_of(dancer.counts), strict=True):
        if beat % 1 == 0:
            sample = int(nearest_rows(dancer.frames, np.array([count.frame]))[0])
            poses.setdefault(round(score.written_beat(beat)), sample)
    return poses


def _figures(
    staffs: Staffs, x: float, dancer: Motion, poses: dict[int, int], first: float, last: float
) -> Iterator[Mark]:
    """Each has the pose that the signs beside it lead to. It is seen from behind, as they are."""
    step = math.ceil(_FIGURE_BOX[1] / staffs.grid.pitch)
    for beat in range(math.ceil(first), math.ceil(last), step):
        if (reached := min(beat + max(step // 2, 1), math.ceil(last))) in poses:
            figure = figure_in_box(
                dancer, poses[reached], _FIGURE_VIEW, _FIGURE_HEIGHT, _FIGURE_BOX
            )
            yield from placed(figure, (x, staffs.grid.y(beat)))


def _sheets(staffs: Staffs, room: float) -> list[range]:
    """Returns the staffs of each page, shared out as evenly as can be."""
    count = len(staffs.score.staffs)
    for abreast in range(count, 0, -1):
        sheets = [range(first, min(first + abreast, count)) for first in range(0, count, abreast)]
        is_even = abreast == math.ceil(count / len(sheets))
        if is_even and all(right - left <= room for left, right in map(staffs.edges, sheets)):
            break
    return sheets


def _stretches(score: Score, fitting: int, end: float) -> Iterator[tuple[float, float]]:
    """Each has at most so many beats, and ends at a bar line unless that bar is too long to fit."""
    first = 0.0
    while first < end:
        bar = score.bar_of(first + fitting)[0]
        start, after = score.time.start_of(bar), score.time.start_of(bar + 1)
        last = min(start if after - start <= fitting else first + fitting, end)
        yield first, last
        first = last


def _beat_height(score: Score) -> int:
    """Longer where a part's symbols often follow each other too closely to be read."""
    beats = defaultdict(set)
    for number, staff in enumerate(score.staffs):
        for sign in (each for each in staff.in_order() if each.kind in ("points", "faces")):
            beats[number, sign.part].add(sign.beat)
    gaps = [gap for own in beats.values() for gap in np.diff(sorted(own))]
    return int(np.clip(_SIGN / np.percentile(gaps or [1.0], 10), BEAT, 3 * BEAT))
