"""The signs that stand beside a staff or below it."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ....choreography.tempo import TempoMap
from ...laban.model import MAX_SIGNS, START, Repeat, Score, Sign, Way
from ..model import FLOOR_LINE, Glyph
from ..vocabulary import AZIMUTHS, DASH, DOT, FRAME, KEY, pin_azimuth
from .movements import pins_in, turning
from .presigns import Presign
from .sheet import Sheet

_METRE = 48  # pixels of a floor plan
_STAGE = 2.0  # metres from its middle to one of its areas


def read_floor_pins(sheet: Sheet, score: Score) -> None:
    """Who each dancer is, and where and how they start."""
    below = sheet.grid.start - FLOOR_LINE
    pins = [pin for pin in sheet.each("Pins") if pin.height < below]
    for pin in (pin for pin in pins if abs(sheet.offset(pin)) <= 6):
        staff = score.staffs[sheet.staff(pin)]
        staff.figure, staff.figure_line = _gender(pin), sheet.use(pin)[0]
    plan = [pin for pin in pins if pin in sheet.unused]
    middle = sum(complex(pin.height, pin.middle) for pin in plan) / max(len(plan), 1)
    for pin in plan:
        free = [staff for staff in score.staffs if staff.place is None]
        for staff in ([each for each in free if each.figure == _gender(pin)] or free)[:1]:
            place = (complex(pin.height, pin.middle) - middle) / _METRE
            staff.place = complex(round(place.real, 3), round(place.imag, 3))
            staff.signs.append(
                Sign("front", amount=pin_azimuth(pin.item), lines=sheet.use(pin)).at(START)
            )
    for area in (g for g in sheet.each("Area", *range(1, FRAME)) if sheet.column(g) > 3):
        if sheet.is_start(area):
            place = _STAGE * Way(pin_azimuth(area.item)).over_floor
            score.staffs[sheet.staff(area)].place = complex(
                round(place.real, 3), round(place.imag, 3)
            )
            sheet.use(area)


def _gender(pin: Glyph) -> str:
    return "man" if pin.level == "L" else "woman"


def front_signs(sheet: Sheet) -> Iterator[tuple[int, Sign]]:
    for glyph in sheet.each("Face", *range(1, 9)):
        beat = sheet.moment(glyph.y) or START
        yield (
            sheet.staff(glyph),
            Sign("front", amount=pin_azimuth(glyph.item), lines=sheet.use(glyph)).at(beat, 0),
        )


def path_signs(sheet: Sheet, presigns: list[Presign]) -> Iterator[tuple[int, Sign]]:
    """Round a body sign, a path sign makes its directions shifts."""
    by_glyph = {each.glyphs[0]: each for each in presigns}
    for start in sheet.each("Ways", 1):
        ends = sheet.near(start.middle, start.y + 8, start.y + 3000, 6, lambda g: g.is_("Ways", 2))
        if (end := min(ends, key=lambda glyph: glyph.y, default=None)) is None:
            continue
        inside = sheet.near(
            start.middle,
            start.y + 2,
            end.top - 2,
            6,
            lambda g: g.is_("Dirn", *AZIMUTHS) or g in by_glyph,
        )
        if shifted := [by_glyph[g] for g in inside if g in by_glyph]:
            shifted[0].is_shift, shifted[0].glyphs = True, [*shifted[0].glyphs, start, end]
            continue
        turns = sheet.near(start.middle, start.y + 2, end.top - 2, 6, lambda g: g.is_("Rotn", 1, 2))
        pins = [pin for turn in turns[:1] for pin in pins_in(sheet, turn)]
        sign = Sign("path", ways=(Way((AZIMUTHS[inside[0].item] if inside else 0.0) or 0.0),))
        if turns:  # a circular path
            sign = turning(Sign("curve"), turns[0], pins)
        beat = max(sheet.moment(start.y), 0)
        sign = replace(sign, lines=sheet.use(start, end, *(turns or inside)[:1], *pins))
        yield sheet.staff(start), sign.at(beat, max(sheet.moment(end.top) - beat, 0.5))


def repeat_marks(sheet: Sheet) -> list[list[Glyph]]:
    """Each is one or two dashes between two dots, the dash first."""
    marks = []
    for dash in sheet.each("Keys", DASH):
        own = sheet.near(
            dash.middle, dash.y - 4, dash.top + 4, 6, lambda g: g.is_("Keys", DOT, DASH)
        )
        if sum(g.is_("Keys", DOT) for g in own) >= 2:
            marks.append([dash, *(g for g in own if g != dash)])
            sheet.use(*own)
    return marks


def read_repeats(sheet: Sheet, score: Score, marks: list[list[Glyph]]) -> None:
    """A pair, at the left and then at the right, encloses bars. One alone fills a blank."""
    grid = sheet.grid
    while marks:
        first = marks.pop(0)
        is_other_side = sum(g.is_("Keys", DASH) for g in first) > 1
        if marks and sheet.side(first[0]) < 0 < sheet.side(marks[0][0]):
            second = marks.pop(0)
            bars = [
                max(sheet.time.bar_of(grid.beat(mark[0].height))[0], 1) for mark in (first, second)
            ]
            lines = tuple(glyph.line for glyph in first + second)
            score.repeats.append(Repeat(bars[0], bars[1], 2, is_other_side, lines))
            continue
        signs = score.staffs[sheet.staff(first[0])].signs
        copies = list(islice(_filling(signs, grid.beat(first[0].height), sheet.time), MAX_SIGNS))
        if sum(len(staff.signs) for staff in score.staffs) + len(copies) > MAX_SIGNS:
            sheet.reporter.fail(first[0].line, f"over the limit of {MAX_SIGNS:,} signs")
        if copies:
            signs += [sign.mirrored() for sign in copies] if is_other_side else copies
        else:
            for glyph in first:
                sheet.reject(glyph, "a lone repeat sign needs a blank to fill, and bars before it")


def _filling(signs: list[Sign], beat: float, time: TempoMap) -> Iterator[Sign]:
    bar = time.bar_of(beat)[0]
    bar_end = time.start_of(bar + 1)
    beats = bar_end - time.start_of(bar)
    moves = [sign for sign in signs if sign.length and not sign.is_start]
    start = max((sign.end for sign in moves if sign.beat <= beat), default=0.0)
    end = min((sign.beat for sign in moves if sign.beat > beat), default=bar_end)
    period = min(beats * math.ceil((end - start) / beats), start)
    if start > beat or period <= 0:
        return
    before = [s for s in signs if start - period <= s.beat < start and s.kind != "front"]
    for shift in range(1, min(math.ceil((end - start) / period), 1000) + 1):
        copies = (replace(sign, is_copy=True).at(sign.beat + shift * period) for sign in before)
        yield from (sign for sign in copies if sign.end <= end)


def apply_keys(sheet: Sheet, score: Score) -> None:
    """A key rules the directions that end after it."""
    for number, staff in enumerate(score.staffs):
        keys = [key for key in sheet.each("Volm", KEY) if sheet.staff(key) == number]
        beats = [sheet.grid.beat(key.y) for key in keys]
        sheet.use(*keys)
        for row, sign in enumerate(staff.signs):
            ruling = bisect_left(beats, sign.end) - 1
            if ruling >= 0 and keys[ruling].level != "L" and sign.kind in ("points", "faces"):
                staff.signs[row] = replace(sign, words=sign.words | {"body-axes"})


def apply_vertical_bows(sheet: Sheet, score: Score) -> None:
    """In the body column, a bow takes the torso along with an arm. Any other makes a phrase."""
    arms = {
        (number, sign.part.side, sign.beat): row
        for number, staff in enumerate(score.staffs)
        for row, sign in enumerate(staff.signs)
        if sign.kind == "points" and sign.part.name == "arm"
    }
    for bow in sheet.each("Ways", 6, 7):
        (beat, length), signs = sheet.span(bow), score.staffs[sheet.staff(bow)].signs
        row, lines = arms.get((sheet.staff(bow), sheet.side(bow), beat)), sheet.use(bow)
        if row is not None and sheet.column(bow) == 4:
            signs[row] = replace(
                signs[row], words=signs[row].words | {"with-torso"}, lines=signs[row].lines + lines
            )
        else:
            signs.append(Sign("effort", words=frozenset({"free"}), lines=lines).at(beat, length))
