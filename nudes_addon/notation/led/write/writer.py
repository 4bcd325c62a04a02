"""Writes an `.lbn` file.

A drawing says less than the text form does, and its meaning hangs on near neighbours. So the
drawing is read back, and any sign that does not return as it went is put in a label, which does.
"""

from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote

from ....problems import NudesError
from ...laban.model import Score, Sign
from ...laban.write.writer import (
    header_lines,
    number,
    repeat_line,
    staff_lines,
    version_line,
    words_of,
)
from ..gaps import without_idle_holds
from ..model import BEAT, FLOOR_LINE, Glyph, Grid
from ..read.reader import read_lbn
from ..vocabulary import LABEL, PAUSES
from .layout import Drawn, Layout

_TRIES = 4


def lbn_text(score: Score) -> tuple[str, int]:
    """Returns the `.lbn` text, and how many signs it puts in labels."""
    layout = Layout(score, Grid(score.beats, score.beats * BEAT + 1))
    wanted = [Counter(without_idle_holds(staff.signs)) for staff in score.staffs]
    drawn = [each for each in layout.drawn() if each.sign in wanted[each.staff]]
    inexact = {e[:2] for e in drawn if not (e.is_exact and (e.glyphs or e.sign.kind == "jump"))}
    # Gaps that are too short for their hold signs call for jumps to be written out.
    for has_pauses in (False, True):
        labelled = inexact | {e[:2] for e in drawn if has_pauses and e.sign.kind == "jump"}
        for _ in range(_TRIES):
            text = _text(layout, drawn, labelled, has_pauses)
            if (found := _read_back(text, len(wanted))) == wanted:
                return text, len(labelled)
            labelled |= {(n, sign) for n, own in enumerate(wanted) for sign in own - found[n]}
    return _text(layout, drawn, {each[:2] for each in drawn}, True), len(drawn)


def _read_back(text: str, count: int) -> list[Counter[Sign]]:
    try:
        found = [Counter(staff.signs) for staff in read_lbn(text, "").staffs]
    except NudesError:
        found = []
    return found + [Counter()] * (count - len(found))


def _label(words: str, x: int, y: int) -> Glyph:
    # LED reads ASCII, and no farther than a space or a `#`.
    text = "_".join(quote(word, "/+,:!?'()").replace("_", "%5F") for word in words.split())
    return Glyph("Keys", 0, x, y, 5 * len(words), 15, "L", LABEL + text)


def label_of(sign: Sign, x: int, grid: Grid) -> Glyph:
    beat = "start" if sign.is_start else number(sign.beat)
    return _label(f"{beat} {words_of(sign)}", x, grid.y(sign.beat))


def _text(
    layout: Layout, drawn: list[Drawn], labelled: set[tuple[int, Sign]], has_pauses: bool
) -> str:
    score, grid = layout.score, layout.grid
    top = layout.bar_y(score.bars + 2)
    glyphs = [*layout.frame(range(score.bars + 3), FLOOR_LINE, top), *_settings(layout)]
    glyphs += _changes(layout)
    glyphs += [
        Glyph("Keys", 1, 18, layout.bar_y(bar), 10, 12, "L", str(bar))
        for bar in range(1, score.bars + 1)
    ]
    for staff, sign, own, _ in drawn:
        glyphs += (
            [label_of(sign, layout.outside(staff, 1, 30), grid)]
            if (staff, sign) in labelled
            else own
        )
    for each in range(len(score.staffs) * (not has_pauses)):
        signs = [e.sign for e in drawn if e.staff == each and e[:2] not in labelled]
        glyphs += layout.gap_holds(each, signs)
    glyphs += [_label(PAUSES, 18, 30)] * has_pauses
    if any(glyph.text.startswith(LABEL) for glyph in glyphs):
        glyphs.append(_label(version_line(score), 18, 15))
    comment = [f"# {' '.join(score.title.split())}"] * bool(score.title)
    lines = [glyph.written(serial) for serial, glyph in enumerate(glyphs, 1)]
    return "\n".join(comment + lines) + "\n"


def _changes(layout: Layout) -> Iterator[Glyph]:
    """Of metre and of tempo, beside the bar numbers."""
    for bar, beats in layout.score.metre_changes().items():
        yield _label(f"bar {bar} beats {beats}", 18, layout.bar_y(bar) + 12)
    for sign in layout.score.tempo_changes():
        yield label_of(sign, 32, layout.grid)


def _settings(layout: Layout) -> Iterator[Glyph]:
    score = layout.score
    lines = [line for line in header_lines(score) if not line.startswith("title")]
    for repeat, glyphs in layout.repeats():
        yield from glyphs * (repeat.times == 2)
        lines += [repeat_line(repeat)] * (repeat.times != 2)
    for staff, centre in zip(score.staffs, layout.centres, strict=True):
        lines += staff_lines(staff, False)
        if staff.figure in ("man", "woman"):
            lines.remove(f"figure {staff.figure}")
            yield Glyph("Pins", 1, centre - 9, 20, 18, 18, "L" if staff.figure == "man" else "H")
        yield from (_label(line, centre + 14, 30 - 10 * row) for row, line in enumerate(lines))
        lines = []
