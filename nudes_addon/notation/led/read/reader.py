"""Reads an `.lbn` file as a score. Only their places say what its glyphs mean."""

from dataclasses import replace
from itertools import chain
from urllib.parse import unquote

from ...laban.model import MAX_BEATS, START, VERSION, Score, Sign, Staff
from ...laban.read.reader import Reader
from ...text.limits import MAX_BAR_BEATS, MAX_DANCERS
from ...text.lines import Line, dancer_names, legible, read_version
from ...text.words import Reporter
from ..gaps import jumps_in, without_idle_holds
from ..model import Glyph, Grid, read_glyphs
from ..vocabulary import LABEL, PAUSES
from . import margins
from .bows import contact_signs
from .movements import Movements
from .presigns import presigns_of
from .sheet import Sheet


def is_layout(glyph: Glyph) -> bool:
    """Lines, bar numbers and labels."""
    return glyph.menu in ("Bars", "Stav") or glyph.is_("Keys", 0, 1)


def sheet_of(glyphs: list[Glyph], reporter: Reporter) -> Sheet:
    lines = sorted({glyph.x for glyph in glyphs if glyph.is_("Stav")})
    first = next((glyph.line for glyph in glyphs if glyph.is_("Stav")), None)
    if not lines:
        reporter.fail(None, "the file has no staff, so there is nothing to dance")
    if len(lines) > 3 * MAX_DANCERS:
        reporter.fail(first, f"over the limit of {MAX_DANCERS} dancers")
    if len(lines) % 3:
        reporter.fail(first, f"a staff has three lines, but the file has {len(lines)} in all")
    grid = Grid.of(glyphs)
    if grid is None or grid.beats > MAX_BAR_BEATS:
        reporter.fail(first, "the staff needs its first two bar lines, which tell the time")
    if late := [glyph for glyph in glyphs if grid.beat(glyph.top) > MAX_BEATS]:
        reporter.fail(late[0].line, f"over the limit of {MAX_BEATS:,} beats")
    return Sheet([glyph for glyph in glyphs if not is_layout(glyph)], lines[1::3], grid, reporter)


def read_lbn(text: str, source: str, is_strict: bool = False) -> Score:
    reporter = Reporter(source)
    with reporter.gathering():
        return _read(text, is_strict, reporter)


def _read(text: str, is_strict: bool, reporter: Reporter) -> Score:
    glyphs, comments = read_glyphs(text, reporter)
    if reporter.unread.keys() & {"Stav", "Bars"}:  # without those, no glyph has a place or a time
        reporter.raise_errors()
    sheet, reader = sheet_of(glyphs, reporter), Reader(reporter)
    score = reader.score
    score.title = "".join(comments[:1])
    reader.timing.begin_with(sheet.grid.beats)
    score.staffs = [Staff() for _ in sheet.centres]
    labelled = _read_labels(
        sheet, reader, [g for g in glyphs if g.is_("Keys", 0) and g.text.startswith(LABEL)]
    )
    score.time = reader.timing.tempo_map()
    if score.metre_changes():
        sheet.time = score.time
    has_pauses = any(glyph.text == LABEL + PAUSES for glyph in glyphs)
    marks = margins.repeat_marks(sheet)
    for staff, sign in list(contact_signs(sheet)):
        score.staffs[staff].signs.append(sign)
    margins.read_floor_pins(sheet, score)
    presigns = presigns_of(sheet)
    for staff, sign in chain(margins.front_signs(sheet), margins.path_signs(sheet, presigns)):
        score.staffs[staff].signs.append(sign)
    for staff, sign in Movements(sheet, presigns).signs():
        score.staffs[staff].signs.append(sign)
    margins.apply_keys(sheet, score)
    margins.apply_vertical_bows(sheet, score)
    margins.read_repeats(sheet, score, marks)
    for each, own in zip(score.staffs, labelled, strict=True):
        signs = _merged(each.signs) + own
        each.signs = without_idle_holds(signs) + (
            [] if has_pauses else jumps_in(signs, is_strict, reporter)
        )
    sheet.report()
    return _finished(reader)


def _read_labels(sheet: Sheet, reader: Reader, labels: list[Glyph]) -> list[list[Sign]]:
    """They hold what LED has no glyph for."""
    staffs, signs = reader.score.staffs, [list[Sign]() for _ in sheet.centres]
    reader.names = [""] * len(staffs)
    lines = [_line_of(label, sheet.reporter) for label in labels]
    for line in (line for line in lines if line.keyword == "laban"):
        read_version(line, VERSION)
    for label, line in zip(labels, lines, strict=True):
        reader.present = number = sheet.staff_at(label.x)
        signs[number] += sheet.reporter.attempt(_read_label, line, reader) or []
    _read_metres([line for line in lines if line.keyword == "bar"], reader)
    return signs


def _read_metres(lines: list[Line], reader: Reader) -> None:
    """Labels such as `bar 3 beats 2`, which may stand in the file in any order."""

    def bar_of(line: Line) -> int:
        bar = line.whole("the number of a bar after the first", 2, MAX_BEATS)
        line.keyword = line.choice(("beats",))
        return bar

    bars = [(bar, line) for line in lines if (bar := reader.reporter.attempt(bar_of, line))]
    for bar, line in sorted(bars, key=lambda each: each[0]):
        reader.reporter.attempt(reader.change_metre, line, bar)


def _read_label(line: Line, reader: Reader) -> list[Sign]:
    if line.keyword == "dancer":
        (reader.staff.name,) = dancer_names([line])
    elif line.keyword == "start":
        return [sign.at(START) for sign in reader.signs(line, 0.0)]
    elif line.keyword in reader.settings:
        reader.settings[line.keyword](line)
    elif line.keyword not in (PAUSES, "laban", "bar"):
        line = line.whole_again()
        return reader.signs(line, line.fraction("a beat", 0, MAX_BEATS))
    return []


def _line_of(label: Glyph, reporter: Reporter) -> Line:
    words = unquote(label.text.removeprefix(LABEL).replace("_", " "))
    return legible(Line(label.line, words if words.strip() else LABEL, reporter))


def _merged(signs: list[Sign]) -> list[Sign]:
    """A turn in both support columns is one turn, and so with any sign that is drawn twice."""
    merged: dict[Sign, Sign] = {}
    for sign in signs:
        key = replace(sign, part=sign.part._replace(side=0)) if sign.kind == "turn" else sign
        if sign.is_start and sign.kind in ("points", "faces", "front"):  # the uppermost stands
            key = Sign(sign.kind, sign.part, START)
        if twin := merged.get(key):
            sign = replace(key if twin.part != sign.part else sign, lines=sign.lines + twin.lines)
        merged[key] = sign
    return list(merged.values())


def _finished(reader: Reader) -> Score:
    score, reporter = reader.score, reader.reporter
    if not any(staff.signs for staff in score.staffs):
        reporter.raise_errors()  # the signs may be on the lines that could not be read
        reporter.fail(None, "the staff has no movement signs, so there is nothing to dance")
    while not (
        score.staffs[-1].signs
        or any(s.partner == len(score.staffs) - 1 for e in score.staffs for s in e.signs)
    ):
        score.staffs.pop()
        reporter.warn(1, f"staff {len(score.staffs) + 1} is empty, and has no dancer")
    if not score.end:
        reporter.warn(1, "the score has a starting position, and no movement")
    return reader.finished()
