"""Any stretch of a Laban score's staffs, as marks. Time runs up."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterator

from ...notation.laban.model import CALLS, Score, Sign
from ...notation.laban.write.writer import beats, number, words_of
from ...notation.led.model import Glyph, Grid
from ...notation.led.write.layout import EDGE, Drawn, Layout, has_own_glyphs, is_round
from ...notation.text.group_words import group_line
from ..marks import GREY, Mark, Stroke, Text, text_width, wrapped
from . import effort
from .glyphs import PEN, marks_of

BEAT = 44
BELOW = 62  # the room under the starting position
_SIZE = 7.5  # of words beside a staff,
_WORDS = 92  # and the width of their column
_MOST_LINES, _MOST_CALL_LINES = 4, 16  # of one sign's words; steps are nothing but theirs
_TIMES = 48  # the room for tempos and metres, on the left of the bar numbers


class Staffs:
    def __init__(
        self, score: Score, beat: int = BEAT, has_words: bool = True, room: int = 0
    ) -> None:
        """`beat` is the height of one. Without words, only glyphs and numbers are drawn.

        So much `room` is left for each staff, on the right of them all.
        """
        self.score, self.grid = score, Grid(score.beats, score.beats * beat, 0)
        self.has_words = has_words and any(map(_needs_words, Layout(score, self.grid).drawn()))
        self._room = room
        self.layout = Layout(score, self.grid, 0, _WORDS * self.has_words)
        self._bars: dict[int, list[Drawn]] = defaultdict(list)
        self._others: dict[int, list[Glyph]] = defaultdict(list)
        for each in self.layout.drawn():
            for bar in range(self._bar(each.sign.beat) - 1, self._bar(each.sign.end) + 1):
                self._bars[bar].append(each)
        holds = (hold for n in range(len(score.staffs)) for hold in self.layout.gap_holds(n))
        for glyph in (*holds, *(glyph for _, own in self.layout.repeats() for glyph in own)):
            self._others[self._bar(self.grid.beat(glyph.y))].append(glyph)
        self._times: dict[int, list[tuple[float, str, bool]]] = defaultdict(list)
        if score.has_changes:
            for start, count in score.time.metres:
                self._times[self._bar(start)].append((start, metre_in_words(score, count), True))
            for start, tempo in score.time.tempos:
                words = f"beat = {number(round(tempo, 1))}"
                self._times[self._bar(start)].append((start, words, False))

    def _bar(self, beat: float) -> int:
        """From 0."""
        return self.score.time.bar_of(beat)[0] - 1

    def edges(self, shown: range) -> tuple[int, int]:
        """Left and right, of those staffs."""
        first, last = shown[0], shown[-1]
        left = self.layout.outside(first, -1, 62 + _TIMES * self.score.has_changes)
        return left, self.layout.outside(
            last, 1, 48 + _WORDS * self.has_words + self._room * len(shown)
        )

    def drawn(self, first: float, last: float) -> list[Drawn]:
        """About those beats."""
        bars = range(self._bar(first), self._bar(last) + 1)
        return list({id(each): each for bar in bars for each in self._bars.get(bar, ())}.values())

    def marks(self, first: float, last: float, shown: range | None = None) -> list[Mark]:
        """Between two beats. Beat -1 has the starting position. All staffs are shown by default."""
        grid, layout = self.grid, self.layout
        shown = shown or range(len(layout.centres))
        low, high = grid.y(first) - (BELOW if first <= -1 else 1), grid.y(last) - 1
        bars = range(max(self._bar(first), 0) + 1, self._bar(last) + 2)
        drawn = [each for each in self.drawn(first, last) if each.staff in shown]
        glyphs = [*layout.frame(bars, max(low, grid.y(-1) - 6), high)]
        glyphs += [glyph for bar in bars for glyph in self._others.get(bar - 1, ())]
        glyphs += [glyph for each in drawn for glyph in each.glyphs]
        # A front sign that ends a stretch states where it has got to.
        marks = [
            m
            for g in glyphs
            if g.top >= low and g.y <= high - 3 * (g.menu != "Bars")
            for m in marks_of(g)
        ]
        marks += self._counts(first, last, shown[0])
        marks += self._time_marks(first, last, shown[0])
        for staff in shown if self.has_words else ():
            own = [
                e.sign
                for e in drawn
                if e.staff == staff and _needs_words(e) and first <= e.sign.beat < last
            ]
            marks += self._words(staff, own)
        return list(_within(marks, self.edges(shown), (low, high)))

    def _counts(self, first: float, last: float, staff: int) -> Iterator[Mark]:
        for beat in range(max(math.ceil(first), 0), math.ceil(last)):
            y = self.grid.y(beat) - 1
            bar, count = self.score.bar_of(beat)
            if count > 1:
                yield from (
                    Stroke([(x - 2, y), (x + 2, y)], 0.7 * PEN) for x in self.layout.centres
                )
            elif bar <= self.score.bars:
                yield Text((self.layout.outside(staff, -1, 61), y + 3), str(bar), 9, GREY)

    def _time_marks(self, first: float, last: float, staff: int) -> Iterator[Mark]:
        """Each stands on its beat, or just over the one before it."""
        x, y = self.edges(range(staff, staff + 1))[0] + 1, -math.inf
        bars = range(self._bar(first), self._bar(last) + 1)
        times = [each for bar in bars for each in self._times.get(bar, ())]
        for beat, words, is_metre in sorted(times, key=lambda each: each[0]):
            if first <= beat < last:
                size = 9 if is_metre else _SIZE
                y = max(y, self.grid.y(beat) + 2)
                yield Text((x, y), words, size, bold=is_metre)
                y += 1.2 * size

    def _words(self, staff: int, signs: list[Sign]) -> Iterator[Mark]:
        """For what has no glyph that tells it, and the graphs of Effort."""
        x, y = self.layout.outside(staff, 1, 47), -math.inf
        names = [each.name for each in self.score.staffs]
        for sign in sorted(signs, key=lambda each: each.beat):
            y = max(y, self.grid.y(sign.beat) + 2)
            if sign.kind == "effort" and sign.words:
                yield from effort.effort_graph(sign.words, (x, y))
                y += effort.HEIGHT
            most = _MOST_CALL_LINES if sign.kind in CALLS else _MOST_LINES
            for line in reversed(wrapped(_words_for(sign, names), _SIZE, _WORDS, most)):
                yield Text((x, y), line, _SIZE)
                y += 1.1 * _SIZE
            y += 0.35 * _SIZE
            if sign.kind in ("effort", "shape", "floor", "formation", *CALLS) and sign.length:
                edge = x - (3 if sign.kind == "effort" else 6)
                ends = (self.grid.y(sign.beat) + 1, self.grid.y(sign.end) - 3)
                yield Stroke(
                    [(edge + 2, ends[0]), (edge, ends[0]), (edge, ends[1]), (edge + 2, ends[1])],
                    0.6 * PEN,
                    GREY,
                )

    def names(self, beat: float, shown: range) -> Iterator[Mark]:
        """Under a stretch that begins on that beat. A group's words stand under its name."""
        y = self.grid.y(beat) - (BELOW + 10 if beat < 0 else 16)
        size = 13 if len(self.score.staffs) > 2 else 9  # A company's staffs are printed smaller.
        for index in shown:
            staff, centre = self.score.staffs[index], self.layout.centres[index]
            name = textwrap.shorten(
                staff.name or staff.figure.title() * staff.figure.isalpha(), 2 * EDGE // 3
            )
            yield Text((centre - text_width(name, size) / 2, y), name, size, bold=True)
            if staff.group.size > 1 and beat < 0:
                words = group_line(staff.group)
                yield Text((centre - text_width(words, _SIZE) / 2, y - 10), words, _SIZE)


def metre_in_words(score: Score, count: int) -> str:
    written = score.margins.metre_words(count)
    return written if "/" in written else f"{count} beat{'s' * (count > 1)}"


def _needs_words(drawn: Drawn) -> bool:
    """A direction between two signs has the nearer one, as a notator would write it."""
    sign = drawn.sign
    # The face has no sign of its own, and takes the head's.
    is_told = drawn.glyphs and (has_own_glyphs(sign) or sign.kind == "faces") and is_round(sign)
    return not is_told and sign.kind != "jump"


def _words_for(sign: Sign, names: list[str]) -> str:
    """Its time is shown by its place, or by a bracket, and so is not said."""
    if sign.kind == "comment" and sign.text:
        return sign.text
    if sign.kind == "effort":
        return "" if sign.words else "no Effort"
    if not is_round(sign):
        return f"{abs(sign.amount):g}\u00b0" if sign.amount else "straight"
    return words_of(sign, names).removeprefix("shape ").removesuffix(f" for {beats(sign.length)}")


def _within(
    marks: list[Mark], across: tuple[float, float], up: tuple[float, float]
) -> Iterator[Mark]:
    (left, right), (low, high) = across, up
    for mark in marks:
        if isinstance(mark, Text):
            yield from [mark] * (low <= mark.at[1] <= high + 30)
            continue
        xs, ys = zip(*mark.points, strict=True)
        if max(ys) >= low - 0.5 and min(ys) <= high + 0.5 and max(xs) >= left and min(xs) <= right:
            yield mark._replace(
                points=[(min(max(x, left), right), min(max(y, low), high)) for x, y in mark.points]
            )
