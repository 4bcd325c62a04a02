"""Changes one sign of an `.lbn` drawing, and leaves its other lines as they are.

A glyph may serve its neighbours too. So the ways to make a change are tried from the least to the
most thorough, and each is read back.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from ...problems import NudesError
from ..laban.model import Score, Sign
from ..text.typed_lines import reworded
from ..text.words import Reporter
from .model import Grid, read_glyphs
from .read.reader import read_lbn, sheet_of
from .write.layout import is_exact, standard_offset
from .write.pen import Pen
from .write.writer import label_of

_Y, _HEIGHT = 3, 6  # their places among the words of a glyph's line


def with_drawn_sign(
    lines: list[str], score: Score, staff: int, old: Sign | None, new: Sign | None
) -> list[str]:
    def written(signs: list[Sign]) -> Counter[Sign]:
        return Counter(sign for sign in signs if not sign.is_copy and sign.kind != "hold")

    others = [sign for sign in score.staffs[staff].signs if sign is not old]
    wanted = written([*others, new] if new else others)
    for trial in _redrawings(lines, score, staff, old, new):
        found = read_lbn("\n".join(trial), score.source).staffs
        if staff < len(found) and written(found[staff].signs) == wanted:
            return trial
    raise NudesError(
        "that would change the meaning of a sign nearby; convert the score to .laban", score.source
    )


def _redrawings(
    lines: list[str], score: Score, staff: int, old: Sign | None, new: Sign | None
) -> Iterator[list[str]]:
    reporter = Reporter(score.source)
    sheet = sheet_of(read_glyphs("\n".join(lines), reporter)[0], reporter)
    if old and new and old.at(new.beat, new.length) == new and all(old.lines):
        yield _shifted(lines, sheet.grid, old, new)
    removals = [old.lines, old.lines[:1]] if old else [()]
    drawings = _drawings(sheet.grid, sheet.centres[staff], new) if new else [[]]
    for gone, added in product(removals, drawings):
        yield _replaced(lines, [line for line in gone if line], added)


def _shifted(lines: list[str], grid: Grid, old: Sign, new: Sign) -> list[str]:
    """Returns the lines with a sign's own glyphs moved in time, and its main one stretched."""
    rise = grid.y(new.beat) - grid.y(old.beat)
    stretch = grid.y(new.end) - grid.y(old.end) - rise
    lines = lines[:]
    for line in set(old.lines):
        code, mark, comment = lines[line - 1].partition("#")
        words = code.replace(",", " ").split()
        words[_Y] = str(int(words[_Y]) + rise)
        words[_HEIGHT] = str(int(words[_HEIGHT]) + stretch * (line == old.line))
        lines[line - 1] = reworded(code, words) + mark + comment
    return lines


def _replaced(lines: list[str], gone: list[int], added: list[str]) -> list[str]:
    """Returns the lines with new glyphs where the old ones stood, or else after the last."""
    written = [[line] for line in lines]
    for line in gone:
        _, mark, comment = lines[line - 1].partition("#")
        # LED itself puts only a serial number there.
        written[line - 1] = [mark + comment] if re.search(r"[^\d\s]", comment) else []
    last = max(line for line, typed in enumerate(lines, 1) if typed.strip())
    written[(gone[0] if gone else last) - 1] += added
    return [line for each in written for line in each]


def _drawings(grid: Grid, centre: int, sign: Sign) -> Iterator[list[str]]:
    if is_exact(sign) and sign.kind in ("step", "turn", "hold", "points", "twists", "faces"):
        pen, x = Pen(grid, sign), centre + standard_offset(sign.part)
        glyphs = (
            pen.support(centre) if sign.kind in ("step", "turn", "hold") else pen.gesture(x, centre)
        )
        yield [glyph.written() for glyph in glyphs]
    yield [label_of(replace(sign, lines=(0,)), centre + 44, grid).written()]
