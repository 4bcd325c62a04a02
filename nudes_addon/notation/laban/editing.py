"""Changes one sign in a score's text, and leaves the rest as it was typed or drawn."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

from ...problems import NudesError, UsageError
from ..lines import STAR_OR_HASH
from ..words import Reporter
from .led.glyphs import read_glyphs
from .led.layout import is_exact, standard_offset
from .led.pen import Pen
from .led.reading import read_lbn, sheet_of
from .led.writing import label_of
from .score import VERSION, Score, Sign
from .writer import line_of

NEW_SCORE = f"""laban {VERSION}
beats 4
tempo 90

start
  step both place middle
"""
_REMARK = re.compile(rf"\s*(?:{STAR_OR_HASH.pattern}).*")


def edited(text: str, score: Score, staff: int, old: Sign | None, new: Sign | None) -> str:
    """With `new` in place of `old`; either may be None. `score` is what the text reads as."""
    suffix = Path(score.source).suffix.lower()
    if suffix not in (".laban", ".lbn"):
        raise UsageError(f"a {suffix} file cannot be edited on the staff; convert it to .laban")
    if old and old.is_copy:
        raise NudesError(
            "this sign is made by a macro or a repeat; edit the text", score.source, old.line
        )
    lines = text.split("\n")
    return "\n".join((_typed if suffix == ".laban" else _drawn)(lines, score, staff, old, new))


def _typed(
    lines: list[str], score: Score, staff: int, old: Sign | None, new: Sign | None
) -> list[str]:
    own, written = score.staffs[staff], [[line] for line in lines]
    if old:
        kept = [sign for sign in own.signs if sign.line == old.line and sign != old]
        if new and _bar(score, new) == _bar(score, old):
            kept, new = [*kept, new], None
        found = _REMARK.search(lines[old.line - 1])
        written[old.line - 1] = [line_of(sign, score) for sign in kept] or [""] * bool(found)
        if found:
            written[old.line - 1][-1] += found[0]
    if new:
        bar = _bar(score, new)
        earlier = [
            s.line
            for s in own.signs
            if not s.is_copy and _bar(score, s) == bar and s.beat <= new.beat
        ]
        later = [line - 1 for number, line in own.bar_lines.items() if number > bar]
        last = max([own.line or 1, *own.bar_lines.values(), *(sign.line for sign in own.signs)])
        after = max(earlier, default=own.bar_lines.get(bar)) or min(later, default=last)
        header = [f"bar {bar}" if bar else "start"] * (bar not in own.bar_lines and not earlier)
        written[after - 1] += [*header, line_of(new, score)]
    return [line for each in written for line in each]


def _bar(score: Score, sign: Sign) -> int:
    return 0 if sign.is_start else score.bar_of(sign.beat)[0]


def _drawn(
    lines: list[str], score: Score, staff: int, old: Sign | None, new: Sign | None
) -> list[str]:
    """A glyph may serve its neighbours too, so each way of doing it is read back to check."""

    def written(signs: list[Sign]) -> Counter[Sign]:
        return Counter(sign for sign in signs if not sign.is_copy and sign.kind != "hold")

    others = [sign for sign in score.staffs[staff].signs if sign is not old]
    wanted = written([*others, new] if new else others)
    removals = [old.lines, old.lines[:1]] if old else [()]
    for gone, added in product(removals, _drawings(lines, score, staff, new) if new else [[]]):
        trial = [
            line for number, line in enumerate(lines, 1) if number not in gone and line.strip()
        ]
        trial += [*added, ""]
        found = read_lbn("\n".join(trial), score.source).staffs
        if staff < len(found) and written(found[staff].signs) == wanted:
            return trial
    raise NudesError(
        "that would change the meaning of a sign nearby; convert the score to .laban", score.source
    )


def _drawings(lines: list[str], score: Score, staff: int, sign: Sign) -> Iterator[list[str]]:
    reporter = Reporter(score.source)
    sheet = sheet_of(read_glyphs("\n".join(lines), reporter)[0], reporter)
    centre = sheet.centres[staff]
    if is_exact(sign) and sign.kind in ("step", "turn", "hold", "points", "twists", "faces"):
        pen, x = Pen(sheet.grid, sign), centre + standard_offset(sign.part)
        glyphs = (
            pen.support(centre) if sign.kind in ("step", "turn", "hold") else pen.gesture(x, centre)
        )
        yield [glyph.written() for glyph in glyphs]
    yield [label_of(replace(sign, lines=(0,)), centre + 44, sheet.grid).written()]
