"""Draws one sign as LED's glyphs, in the column that it is given."""

from ....choreography.parts import Part
from ...laban.model import TUMBLES, Sign, Way
from .. import vocabulary
from ..model import BEAT, Glyph, Grid
from ..vocabulary import CIRCLE, DASH, DOT, FRAME, HEAD, JOINTS, PALM, SPACE_HOLD

SUPPORT, BESIDE, LEG, BODY, ARM = 6, 19, 31, 43, 57  # the columns, from the centre line
_ITEMS = {part: item for item, part in JOINTS.items()}
_LEVELS = {-1: "L", 0: "M", 1: "H"}


def small(menu: str, item: int, x: int, y: int, level: str = "B") -> Glyph:
    return Glyph(menu, item, x - 6, y, 12, 12, level)


def pin_item(azimuth: float) -> int:
    return round(azimuth / 45) % 8 + 1


def _pin(azimuth: float, x: int, y: float, level: str = "L") -> Glyph:
    return Glyph("Pins", pin_item(azimuth), x - 9, round(y) - 9, 18, 18, level)


def presign(part: Part, x: int, y: int) -> list[Glyph]:
    """With its ink from that height up. A whole arm or leg has none in its own column."""
    name = {"knee": "thigh", "hips": "hip", "face": "head", "waist": "pelvis"}.get(
        part.name, part.name
    )
    if item := PALM if name == "palm" else _ITEMS.get(Part(name, part.side or 1)):
        joint = Glyph("Limb", item, x - 6, 0, 12, 24)
        return [joint._replace(y=y - joint.ink)]
    if name in ("head", "weight"):
        return [small("Keys", HEAD, x, y) if name == "head" else small("Volm", CIRCLE, x, y, "L")]
    circles = {"chest": "B", "pelvis": "L", "torso": "LB", "shoulders": "B"}.get(name, "")
    frame = [Glyph("Area", FRAME, x - 7, y, 15, 5 + 10 * len(circles))] * bool(circles)
    return frame + [
        small("Volm", CIRCLE, x, y + 1 + 10 * n, level) for n, level in enumerate(circles)
    ]


class Pen:
    """Draws one sign from the bottom up."""

    def __init__(self, grid: Grid, sign: Sign) -> None:
        self.sign, self.below = sign, 0
        self.bottom = grid.y(sign.beat)
        self.top = grid.y(max(sign.end, 0) if sign.length else sign.beat) - 1
        self.top -= grid.pitch > 1.5 * BEAT  # so that two black signs stay apart
        if sign.is_start:
            self.bottom, self.top = self.bottom - 4, grid.start - 4

    def _under(self, glyphs: list[Glyph], height: int) -> list[Glyph]:
        """They take the first of its time; or if it has too little, they go below it."""
        if self.top - self.bottom - height >= 10 and not self.sign.is_start:
            self.bottom += height
            return glyphs
        self.below += height
        return [glyph._replace(y=glyph.y - self.below) for glyph in glyphs]

    def _named(self, part: Part, x: int) -> list[Glyph]:
        glyphs = presign(part, x, self.bottom)
        return (
            self._under(glyphs, glyphs[0].h + 1 if glyphs[0].is_("Area") else 12) if glyphs else []
        )

    def _direction(self, way: Way, x: int, side: int) -> Glyph:
        way = way if way.has_sign else Way.nearest(way.vector)
        items = [item for item, azimuth in vocabulary.AZIMUTHS.items() if azimuth == way.azimuth]
        return Glyph(
            "Dirn",
            items[0 if side > 0 else -1],
            x - 5,
            self.bottom,
            10,
            self.top - self.bottom,
            _LEVELS[way.level],
        )

    def _turn(self, x: int) -> list[Glyph]:
        sign, middle = self.sign, (self.bottom + self.top) / 2
        is_right = sign.amount > 0 if sign.amount else "right" in sign.words
        item = next(
            (n for n, own in vocabulary.TUMBLES.items() if own == (sign.kind, 2 * is_right - 1)),
            1 + is_right,
        )
        glyph = Glyph(
            "Rotn",
            7 if sign.kind == "parallel" else item,
            x - 5,
            self.bottom,
            10,
            self.top - self.bottom,
            "M",
        )
        level = "B" if "from-neutral" in sign.words else "L"
        return [glyph] + [_pin(sign.amount or 0, x, middle, level)] * bool(
            sign.amount and sign.kind not in TUMBLES
        )

    def _beside(self, x: int, side: int) -> list[Glyph]:
        """Its pin and its hook."""
        sign, middle = self.sign, (self.bottom + self.top) // 2
        glyphs = [] if sign.pin is None else [_pin(sign.pin, x + 13 * side, middle)]
        hooks = [item for item, word in vocabulary.HOOKS.items() if word in sign.words]
        glyphs += [small("Misc", hooks[side < 0], x + 11 * side, middle - 6)] if hooks else []
        return glyphs + [small("Keys", DASH, x + 11 * side, middle - 6)] * ("ball" in sign.words)

    def _contraction(self, x: int) -> list[Glyph]:
        amount = round(self.sign.amount or 0)
        item = 3 if amount >= 4 else 1 if amount > 0 else 2 * -amount
        dots = [small("Keys", DOT, x, self.bottom + up) for up in (4, -4)]
        return (
            [
                small("Volm", item, x, self.bottom),
                *dots[: int(amount - vocabulary.CONTRACTIONS[item])],
            ]
            if amount
            else []
        )

    def support(self, centre: int) -> list[Glyph]:
        sign, side = self.sign, self.sign.part.side
        x = centre + SUPPORT * (side or 1)
        if sign.kind == "hold":
            return [small("Volm", CIRCLE, x, self.bottom)]
        if sign.kind != "step":
            return self._turn(x) + self._turn(centre - SUPPORT) * (sign.kind == "turn" and not side)
        glyphs = [] if sign.part.name == "foot" else self._named(sign.part, x)
        for item in (item for item, word in vocabulary.STEP_SIZES.items() if word in sign.words):
            glyphs += self._under([small("Volm", item, x, self.bottom)], 12)
        return [self._direction(sign.ways[0], x, side or 1), *glyphs, *self._beside(x, side or 1)]

    def gesture(self, x: int, centre: int) -> list[Glyph]:
        sign, side = self.sign, 1 if x > centre else -1
        if sign.kind in ("held", "fixed"):
            return [small("Volm", CIRCLE if sign.kind == "held" else SPACE_HOLD, x, self.bottom)]
        glyphs = self._named(sign.part, x)
        if sign.kind in ("bent", "normal"):
            marks = self._contraction(x) or [small("Volm", CIRCLE, x, self.bottom, "M")]
            line = Glyph("Ways", 3, x - 6, self.bottom + 13, 12, self.top - self.bottom - 13)
            return marks + glyphs + [line] * (line.h > 3 and not sign.is_start)
        if not sign.ways:
            return self._turn(x) + glyphs
        bow = Glyph(
            "Ways",
            6 + (side < 0),
            centre + side * BODY - 6,
            self.bottom,
            12,
            self.top - self.bottom,
        )
        glyphs += [bow] * ("with-torso" in sign.words) + (
            self._under(marks, 12) if (marks := self._contraction(x)) else []
        )
        return [self._direction(sign.ways[0], x, side), *glyphs, *self._beside(x, side)]

    def path(self, x: int) -> list[Glyph]:
        bottom, top = self.bottom, self.top
        self.bottom, self.top = (bottom + top) // 2 - 6, (bottom + top) // 2 + 6
        inside = [self._direction(self.sign.ways[0], x, 1)] if self.sign.ways else self._turn(x)
        ends = (
            Glyph("Ways", 1, x - 6, bottom, 12, self.bottom - bottom),
            Glyph("Ways", 2, x - 6, self.top, 12, top - self.top),
        )
        return [*ends, *inside]
