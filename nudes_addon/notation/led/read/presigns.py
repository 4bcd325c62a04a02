"""Pre-signs, which say what part a movement is for, and the columns that they rule."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from ....choreography.parts import Part
from ..model import Glyph
from ..vocabulary import BACK_OF_HAND, CIRCLE, FRAME, HEAD, JOINTS, PALM, STROKE
from .sheet import Sheet

_WIDTH = 9  # pixels to either side, in which a pre-sign rules
_UNDER = 32  # and by which it may stand below its movement


@dataclass(eq=False)
class Presign:
    part: Part
    glyphs: list[Glyph]
    bottom: float  # of its ink
    is_shift: bool = False
    is_back: bool = False  # of the hand
    # As its column goes on:
    x: int = 0
    taken: int = 0
    until: int = 0  # the top of the last movement that took it
    is_repeated: bool = False  # the writer gives it to each movement, so it rules no others

    def __post_init__(self) -> None:
        self.x = self.glyphs[0].middle


def presigns_of(sheet: Sheet) -> list[Presign]:
    """From the bottom up. Their glyphs count as used only once a movement has taken them."""
    found, framed = [], set[Glyph]()
    for frame in sheet.each("Area", FRAME):
        inside = sheet.near(
            frame.middle,
            frame.y + 5,
            frame.top - 2,
            5,
            lambda g: g.is_("Volm", CIRCLE) or g.is_("Limb"),
        )
        inside = [g for g in inside if g.is_("Limb") or frame.y - 2 < g.height < frame.y + 26]
        if part := _area(inside):
            found.append(Presign(part, [frame, *inside], frame.y))
            framed.update(inside)
    found += _joints(sheet, framed)
    found += [Presign(Part("head"), [g], g.y) for g in sheet.each("Keys", HEAD)]
    found += [
        Presign(Part("weight"), [g], g.y)
        for g in sheet.each("Volm", CIRCLE)
        if g.level == "L" and g not in framed and sheet.column(g) > 1
    ]
    return sorted(found, key=lambda each: each.bottom)


def _area(inside: list[Glyph]) -> Part | None:
    levels = {g.level == "L" for g in inside if g.is_("Volm")}
    joints = {JOINTS.get(g.item, Part("")).name for g in inside if g.is_("Limb")}
    if joints:  # the trunk from that joint up
        return Part("shoulders" if joints == {"shoulder"} else "torso")
    return (
        Part("torso" if len(levels) > 1 else "pelvis" if True in levels else "chest")
        if levels
        else None
    )


def _joints(sheet: Sheet, framed: set[Glyph]) -> Iterator[Presign]:
    for glyph in (g for g in sheet.each("Limb", *JOINTS, PALM, BACK_OF_HAND) if g not in framed):
        part = JOINTS.get(glyph.item, Part("palm", sheet.side(glyph)))
        strokes = sheet.near(glyph.middle, glyph.y, glyph.top, 10, lambda g: g.is_("Keys", STROKE))
        if strokes and part.name in ("shoulder", "hip"):
            part = part._replace(name="arm" if part.name == "shoulder" else "leg")
        yield Presign(part, [glyph, *strokes[:1]], glyph.ink, is_back=glyph.item == BACK_OF_HAND)


class Columns:
    """Asked from the bottom up, it tells what rules a place."""

    def __init__(self, sheet: Sheet, presigns: list[Presign]) -> None:
        self.sheet, self.presigns = sheet, presigns
        self._bottoms, self._opened = [each.bottom for each in presigns], 0
        self.ruling: list[Presign] = []

    def at(self, glyph: Glyph) -> tuple[Presign | None, bool]:
        """And whether the glyph is the first to take it."""
        upto = bisect_right(self._bottoms, glyph.y + min(8, glyph.h / 2))
        for new in self.presigns[self._opened : upto]:
            old = [each for each in self.ruling if abs(each.x - new.x) <= 5]
            new.is_repeated = any(e.part == new.part and e.taken == 1 for e in old)
            self.ruling = [each for each in self.ruling if each not in old] + [new]
        self._opened = max(upto, self._opened)
        is_support = self.sheet.column(glyph) == 1
        near = [
            each
            for each in self.ruling
            if abs(each.x - glyph.middle) <= (4 if is_support else _WIDTH)
            if (self.sheet.column(each.glyphs[0]) == 1) == is_support
            if not (each.taken and (is_support or each.is_repeated) and glyph.y > each.until)
            if not is_support or glyph.y - each.bottom < _UNDER
        ]
        found = min(near, key=lambda each: abs(each.x - glyph.middle), default=None)
        return found, bool(found and not found.taken)

    def take(self, presign: Presign, glyph: Glyph) -> None:
        presign.taken, presign.until = presign.taken + 1, glyph.top - 4
        presign.x = (presign.x + glyph.middle) // 2

    def end_leg(self, staff: int, side: int) -> None:
        """A step ends the rule of a pre-sign for that leg."""
        self.ruling = [
            each
            for each in self.ruling
            if not (
                each.taken
                and each.part.limb == Part("leg", side)
                and self.sheet.staff(each.glyphs[0]) == staff
            )
        ]
