"""Direction and turn signs, with the small signs that are attached to them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from ....choreography.parts import Part
from ...laban.model import START, Sign, Way
from ..model import Glyph
from ..vocabulary import (
    AZIMUTHS,
    CIRCLE,
    CONTRACTIONS,
    DASH,
    DOT,
    HOOKS,
    LEVELS,
    SPACE_HOLD,
    STEP_SIZES,
    SUPPORTING,
    TUMBLES,
    pin_azimuth,
)
from .presigns import Columns, Presign
from .sheet import Sheet

_LEG_COLUMN = 3
_STANDING = Way.of(None, 1)


class Movements:
    def __init__(self, sheet: Sheet, presigns: list[Presign]) -> None:
        self.sheet, self.presigns, self.columns = sheet, presigns, Columns(sheet, presigns)
        self.attached: dict[Glyph, list[Glyph]] = defaultdict(list)
        self.ends: dict[tuple[int, int, Part], float] = {}  # of each part's last movement
        self._attach()

    def _attach(self) -> None:
        """A pin is a turn's before it is a direction's."""
        sheet = self.sheet
        for turn in sheet.each("Rotn", 1, 2, *TUMBLES):
            self._give(turn, *pins_in(sheet, turn))
        for small in [*sheet.each("Pins"), *sheet.each("Misc", *HOOKS), *sheet.each("Keys", DASH)]:
            is_pin, y = small.is_("Pins"), small.height
            found = sheet.near(small.middle, y - 8, y + 8, 24, lambda g: g.is_("Dirn"))
            found = [g for g in found if is_pin or sheet.column(g) <= _LEG_COLUMN]
            inside = [g for g in found if g.y - 1 <= y <= g.top + 1]
            if is_pin and sheet.column(small) <= 2:
                inside.sort(key=lambda g: sheet.column(g) > 1)
            self._give(*(inside or found)[:1], small) if found else None
        for small in sheet.each("Volm", *CONTRACTIONS):
            for each in self._contracted(small):
                self._give(each, small, *self._dots(small))

    def _contracted(self, small: Glyph) -> list[Glyph]:
        """The direction over it. On the centre line, it is for both steps, or for both legs."""
        sheet, is_step = self.sheet, self.sheet.column(small) == 1

        def above(reach: int, height: int) -> list[Glyph]:
            found = sheet.near(
                small.middle, small.top, small.top + height, reach, lambda g: g.is_("Dirn")
            )
            return [g for g in found if g.y > small.y and (sheet.column(g) == 1) == is_step]

        if not is_step:
            return above(9, 8)[:1]
        reach = 9 if abs(sheet.offset(small)) <= 3 else 5
        legs = sheet.near(small.middle, small.y + 4, small.top - 4, 36, lambda g: g.is_("Dirn"))
        legs = [leg for leg in legs if sheet.column(leg) == _LEG_COLUMN]
        return (above(reach, 6) or legs or above(reach, 20))[:2]

    def _give(self, movement: Glyph, *small: Glyph) -> None:
        self.attached[movement] += small
        self.sheet.use(*small)

    def _dots(self, small: Glyph) -> list[Glyph]:
        return self.sheet.near(small.middle, small.y, small.top, 9, lambda g: g.is_("Keys", DOT))

    def signs(self) -> Iterator[tuple[int, Sign]]:
        """With the staff of each."""
        sheet = self.sheet
        for glyph in sheet.glyphs:
            is_small = glyph.is_("Volm", *CONTRACTIONS, SPACE_HOLD, CIRCLE) and glyph.level != "L"
            is_presign = glyph.is_("Volm") and glyph in self._of_presigns
            if glyph not in sheet.unused or is_presign:
                continue
            if glyph.is_("Dirn", *AZIMUTHS) or glyph.is_("Rotn", *range(1, 8)):
                yield from ((sheet.staff(glyph), sign) for sign in self._movement(glyph))
            elif is_small:
                yield from ((sheet.staff(glyph), sign) for sign in self._small(glyph))
        for each in self.presigns:
            name = SUPPORTING.get(each.part.name)
            if name and not each.taken and sheet.column(each.glyphs[0]) == 1:
                yield sheet.staff(each.glyphs[0]), self._bare_support(each, name)

    @cached_property
    def _of_presigns(self) -> set[Glyph]:
        return {glyph for each in self.presigns for glyph in each.glyphs}

    def _bare_support(self, presign: Presign, name: str) -> Sign:
        """A joint sign alone in a support column takes the weight where it is."""
        sign = Sign(
            "step",
            _supporting(name, presign.part.side),
            ways=(_STANDING,),
            lines=self.sheet.use(*presign.glyphs),
        )
        if name == "foot":
            way = Way.of(None, int(presign.part.name == "toes"))
            sign = replace(sign, ways=(way,), words=frozenset({"stay"}))
        return sign.at(self.sheet.moment(presign.bottom))

    def _is_support(self, glyph: Glyph) -> bool:
        """A direction beside an empty support column has slipped out of it."""
        sheet = self.sheet
        if sheet.column(glyph) != 2 or not glyph.is_("Dirn"):
            return sheet.column(glyph) == 1
        inner = glyph.middle - 11 * sheet.side(glyph)
        return not sheet.near(inner, glyph.y + 4, glyph.top - 4, 4, lambda g: g.is_("Dirn"), True)

    def _part(self, glyph: Glyph, presign: Presign | None) -> Part:
        name = "leg" if self.sheet.column(glyph) <= _LEG_COLUMN else "arm"
        return presign.part if presign else Part(name, self.sheet.side(glyph))

    def _movement(self, glyph: Glyph) -> Iterator[Sign]:
        sheet, small = self.sheet, self.attached[glyph]
        presign, is_first = self.columns.at(glyph)
        if glyph.is_("Dirn") and self._is_support(glyph):
            if presign and presign.part.name not in SUPPORTING:
                sheet.reject(glyph, f"the {presign.part} cannot bear the weight")
                return
            sign = self._step(glyph, presign, small)
            self.columns.end_leg(sheet.staff(glyph), sheet.side(glyph))
        elif glyph.is_("Dirn"):
            sign = self._gesture(glyph, presign, small)
        else:
            presign = None if sheet.column(glyph) == 1 else presign
            sign = self._revolution(glyph, self._part(glyph, presign), small)
        if sign.part.name in ("shoulder", "hip", "weight") and sign.kind not in ("points", "moves"):
            sign = replace(
                sign,
                part=Part(
                    {"shoulder": "arm", "hip": "leg"}.get(sign.part.name, "pelvis"), sign.part.side
                ),
            )
        own = presign.glyphs if presign and is_first else []
        bottoms = [g.y for g in small if g.is_("Volm") and glyph.y - g.top < 8] + (
            [presign.bottom] if presign and is_first else []
        )
        if presign:
            self.columns.take(presign, glyph)
        yield self._timed(replace(sign, lines=sheet.use(glyph, *small, *own)), glyph, bottoms)

    def _timed(self, sign: Sign, glyph: Glyph, bottoms: list[float]) -> Sign:
        """What stands just under it counts toward its time."""
        sheet, key = self.sheet, (self.sheet.staff(glyph), self.sheet.side(glyph), sign.part)
        beat, length = sheet.span(glyph)
        starts = (sheet.grid.beat(y, 0.25) for y in bottoms if glyph.y - y < 34)
        start = max(
            min([beat, *(each for each in starts if each >= 0)]), min(self.ends.get(key, 0), beat)
        )
        self.ends[key] = beat + length
        return sign.at(start, beat + length - start)

    def _way(self, glyph: Glyph) -> Way:
        return Way.of(AZIMUTHS[glyph.item], LEVELS[glyph.level])

    def _step(self, glyph: Glyph, presign: Presign | None, small: list[Glyph]) -> Sign:
        name = SUPPORTING[presign.part.name] if presign else "foot"
        sizes = [STEP_SIZES[g.item] for g in small if g.is_("Volm")]
        soles = _soles(small) or ["toe"] * bool(presign and presign.part.name == "toes")
        words = frozenset(sizes[:1] + soles[:1])
        return Sign(
            "step",
            _supporting(name, self.sheet.side(glyph)),
            ways=(self._way(glyph),),
            pin=_pin(small),
            words=words,
        )

    def _gesture(self, glyph: Glyph, presign: Presign | None, small: list[Glyph]) -> Sign:
        part, way = self._part(glyph, presign), self._way(glyph)
        if part.name == "palm":
            if way.azimuth is None and not way.level:
                return Sign("normal", part)
            is_back = bool(presign and presign.is_back)
            return Sign("faces", part, ways=(_opposite(way) if is_back else way,))
        if presign and presign.is_shift and way.vector.any():
            return Sign("moves", part, ways=(way,))
        words = frozenset(_soles(small)[:1] * (part.name == "leg"))
        return Sign(
            "points", part, ways=(way,), amount=_contraction(small), pin=_pin(small), words=words
        )

    def _revolution(self, glyph: Glyph, part: Part, small: list[Glyph]) -> Sign:
        if glyph.item in TUMBLES:  # it ends upright, whatever its pin
            kind, sense = TUMBLES[glyph.item]
            return Sign(kind, amount=360.0 * sense)
        part = part._replace(name="hand") if part.name == "palm" else part
        if glyph.item == 7:
            return Sign(
                "parallel", Part("leg", part.side) if self.sheet.column(glyph) == 1 else part
            )
        if self.sheet.column(glyph) == 1:
            return turning(Sign("turn", Part("foot", part.side)), glyph, small)
        is_from_neutral = any(pin.level != "L" for pin in small)
        words = frozenset({"from-neutral"} if is_from_neutral else ())
        return turning(Sign("twists", part, words=words), glyph, small)

    def _small(self, glyph: Glyph) -> Iterator[Sign]:
        """One that stands alone: a hold, a contraction, or back to normal."""
        sheet = self.sheet
        if sheet.column(glyph) == 1:
            if glyph.item == CIRCLE and glyph.level != "M":
                sides = (-1, 1) if abs(sheet.offset(glyph)) <= 2 else (sheet.side(glyph),)
                for side in sides:
                    hold = Sign("hold", Part("foot", side), lines=sheet.use(glyph))
                    yield hold.at(max(sheet.moment(glyph.y + 3), 0), 0)
            return
        presign, is_first = self.columns.at(glyph)
        part, own = self._part(glyph, presign), presign.glyphs if presign and is_first else []
        if glyph.item not in CONTRACTIONS and glyph.level != "M":
            kind = "fixed" if glyph.item == SPACE_HOLD else "held"
            if kind == "held" or part.name not in ("shoulder", "hip", "weight"):
                yield Sign(kind, part, lines=sheet.use(glyph, *own)).at(
                    max(sheet.moment(glyph.y), 0), 0
                )
            return
        if glyph.item in CONTRACTIONS and part.name in ("shoulder", "hip", "weight", "palm"):
            return
        lasting = sheet.near(
            glyph.middle, glyph.top, glyph.top + 10, 7, lambda g: g.is_("Ways", 3)
        )[:1]
        small = [glyph, *self._dots(glyph)]
        sign = (
            Sign("normal", part)
            if glyph.level == "M"
            else Sign("bent", part, amount=_contraction(small))
        )
        beat = START if sheet.is_start(glyph) else sheet.moment(glyph.y - 3)
        length = max(sheet.grid.beat(lasting[0].top + 1, 0.25) - beat, 0.5) if lasting else 1.0
        yield replace(sign, lines=sheet.use(*small, *lasting, *own)).at(beat, length)


def pins_in(sheet: Sheet, turn: Glyph) -> list[Glyph]:
    """The one that gives its amount, if there is one. Pins overhang."""
    pins = sheet.near(turn.middle, turn.y, turn.top, 8, lambda g: g.is_("Pins"))
    pins = [pin for pin in pins if turn.y - 4 <= pin.height <= turn.top + 4]
    return sorted(pins, key=lambda pin: abs(pin.height - turn.height))[:1]


def turning(sign: Sign, glyph: Glyph, pins: list[Glyph]) -> Sign:
    """With the sense of a turn sign, and the amount of its pin."""
    sense, pin = 2 * glyph.item - 3, _pin(pins)
    if pin is None:
        return replace(sign, words=frozenset({"right" if sense > 0 else "left"}))
    return replace(sign, amount=sense * (sense * pin % 360 or 360.0))


def _supporting(name: str, side: int) -> Part:
    return Part(name, side * (name != "hips"))


def _opposite(way: Way) -> Way:
    return Way(None if way.azimuth is None else (way.azimuth + 180) % 360, -way.elevation + 0.0)


def _pin(small: list[Glyph]) -> float | None:
    return next((pin_azimuth(g.item) for g in small if g.is_("Pins")), None)


def _soles(small: list[Glyph]) -> list[str]:
    return [
        HOOKS[g.item] if g.is_("Misc") else "ball"
        for g in small
        if g.is_("Misc") or g.is_("Keys", DASH)
    ]


def _contraction(small: list[Glyph]) -> float | None:
    """Each dot is one degree more."""
    amount = next((CONTRACTIONS[g.item] for g in small if g.is_("Volm")), None)
    dots = sum(g.is_("Keys", DOT) for g in small)
    return amount and (min(amount + dots, 6.0) if amount > 0 else max(amount - dots, -2.0))
