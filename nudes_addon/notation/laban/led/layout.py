"""Draws a score's signs as LED's glyphs, for an `.lbn` file, a page or the screen."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ....motion.simulator.instructions import Part
from ..score import CONTACTS, TUMBLES, Repeat, Score, Sign, Way
from . import tables
from .gaps import gaps_in
from .glyphs import BEAT, Glyph, Grid
from .tables import CIRCLE, DASH, DOT, FRAME, HEAD, JOINTS, PALM, SPACE_HOLD

_SUPPORT, _BESIDE, _LEG, _BODY, _ARM, _LANE = 6, 19, 31, 43, 57, 14
EDGE = 37  # of the three lines
_ITEMS = {part: item for item, part in JOINTS.items()}
_GESTURES = ("points", "faces", "twists", "rotates", "parallel", "bent", "held", "fixed", "normal")
_LEVELS = {-1: "L", 0: "M", 1: "H"}
_RIGHT = ("chest", "torso", "shoulders", "head", "face")  # the others of the trunk go on the left


class Drawn(NamedTuple):
    """A sign that has no glyphs must be put in words."""

    staff: int
    sign: Sign
    glyphs: list[Glyph]
    is_exact: bool  # or else its glyphs only come near


def standard_offset(part: Part) -> int:
    """From the centre line."""
    side = part.side or (1 if part.name in _RIGHT else -1)
    return side * (_LEG if part.limb.name == "leg" else _ARM if part.limb.name == "arm" else _BODY)


@dataclass(eq=False)
class Lanes:
    """One staff's columns. Each part has its own, and a second if two of its signs overlap."""

    offsets: dict[Sign, int] = field(default_factory=dict)
    parts: dict[int, Part] = field(default_factory=dict)  # by offset
    aside: set[Sign] = field(
        default_factory=set
    )  # turns that are drawn as paths, to leave steps clear
    reaches: list[int] = field(default_factory=lambda: [_ARM, _ARM])  # to the left and the right

    @classmethod
    def of(cls, signs: list[Sign]) -> "Lanes":
        lanes, ends = cls(), dict[int, float]()
        for part in (Part(name, side) for name in ("leg", "arm") for side in (-1, 1)):
            lanes.parts[standard_offset(part)] = part
        for sign in (sign for sign in signs if sign.kind in _GESTURES):
            own = [offset for offset, part in lanes.parts.items() if part == sign.part]
            free = [each for each in own if not sign.length or ends.get(each, -1) <= sign.beat]
            offset = lanes.offsets[sign] = free[0] if free else lanes._open(sign.part, not own)
            ends[offset] = max(ends.get(offset, -1), sign.end)
        for side in (-1, 1):
            steps = [sign for sign in signs if sign.kind == "step" and sign.part.side == side]
            for turn in (s for s in signs if s.kind == "turn" and s.part.side in (0, side)):
                before = bisect_left(steps, turn.end, key=lambda sign: sign.beat)
                lanes.aside |= {
                    turn for step in steps[max(before - 1, 0) : before] if step.overlaps(turn) > 0.3
                }
        return lanes

    def _open(self, part: Part, is_first: bool) -> int:
        offset = standard_offset(part)
        if part.name == "leg" and (inner := part.side * _BESIDE) not in self.parts:
            offset = inner
        elif offset in self.parts or not is_first:
            self.reaches[offset > 0] += _LANE
            offset = self.reaches[offset > 0] * (1 if offset > 0 else -1)
        self.parts[offset] = part
        return offset


class Layout:
    def __init__(self, score: Score, grid: Grid, first: int = 133, room: int = 0) -> None:
        """`first` is the least x of the first centre line. Words need `room` beside each staff."""
        self.score, self.grid = score, grid
        self.lanes = [Lanes.of(staff.in_order()) for staff in score.staffs]
        self.centres: list[int] = []
        half = max(max(lanes.reaches) for lanes in self.lanes) + 56
        for _ in self.lanes:
            self.centres.append(
                self.centres[-1] + 2 * half + room if self.centres else max(first, half + 30)
            )

    def outside(self, staff: int, side: int, distance: int) -> int:
        return self.centres[staff] + side * (self.lanes[staff].reaches[side > 0] + distance)

    def drawn(self) -> Iterator[Drawn]:
        for number, staff in enumerate(self.score.staffs):
            for sign in staff.in_order():
                yield Drawn(number, sign, self.glyphs_of(number, sign), is_exact(sign))

    def glyphs_of(self, staff: int, sign: Sign) -> list[Glyph]:
        centre, kind = self.centres[staff], sign.kind
        pen = Pen(self.grid, sign)
        if kind in ("path", "curve") or sign in self.lanes[staff].aside:
            return pen.path(self.outside(staff, 1, 20))
        if kind in ("step", "hold", "turn", *TUMBLES):
            return pen.support(centre)
        if kind in _GESTURES:
            return pen.gesture(centre + self.lanes[staff].offsets[sign], centre)
        if kind == "front":
            y = pen.bottom - 4 * sign.is_start
            return [
                Glyph(
                    "Face", _pin_item(sign.amount or 0), self.outside(staff, -1, 22) - 9, y, 18, 18
                )
            ]
        if kind in (*CONTACTS, "releases"):
            return self._contact(staff, sign, pen)
        return []

    def _place_of(self, staff: int, part: Part, toward: int) -> int:
        return (
            self.outside(staff, part.side or toward, 34)
            if part.limb.name != "leg"
            else self.centres[staff] + part.side * _LEG
        )

    def _contact(self, staff: int, sign: Sign, pen: "Pen") -> list[Glyph]:
        whose = staff if sign.partner is None else sign.partner
        own = self._place_of(staff, sign.part, 1)
        if sign.other is None:
            return [
                _small("Misc", 2, own + 2, pen.bottom),
                _small("Misc", 3, own - 2, pen.bottom + 4),
            ]
        other = self._place_of(whose, sign.other, -1 if whose > staff else 1)
        if sign.other.name not in ("hand", "fingers", "palm", "foot"):
            other -= 15 * (1 if other > self.centres[whose] else -1)
        top = pen.bottom if not sign.is_start else self.grid.y(-1) - 22
        left, width = min(own, other), abs(own - other)
        depth = 8 + min(width // 14, 14)
        glyphs = [
            Glyph("Misc", 1, left, top - depth, width, depth, "H" if sign.kind == "nears" else "B")
        ]
        glyphs += [*presign(sign.part, own, top + 1), *presign(sign.other, other, top + 1)]
        glyphs += [
            Glyph("Area", _pin_item(w.azimuth or 0), other - 7, top + 14, 15, 15) for w in sign.ways
        ]
        marks = [1] * (sign.kind == "grasps") + [CIRCLE] * (
            "held" in sign.words and sign.partner is None
        )
        return glyphs + [
            _small(
                "Volm", item, (left + width // 2) + 13 * n * (1 + (width > 100)), top - depth + 2
            )
            for n, item in enumerate(marks)
        ]

    def gap_holds(self, staff: int, signs: list[Sign] | None = None) -> Iterator[Glyph]:
        """For each gap in the supports that is not a jump."""
        signs = self.score.staffs[staff].signs if signs is None else signs
        jumps = {(sign.beat, sign.end) for sign in signs if sign.kind == "jump"}
        for _, start, after in gaps_in(self.score.staffs[staff].signs):
            if (start, after.beat) not in jumps:
                yield _small("Volm", CIRCLE, self.centres[staff], self.grid.y(start))

    def frame(self, bars: Iterable[int], low: int, high: int) -> Iterator[Glyph]:
        """The lines of the staffs between two heights, and those of these bars."""
        left, right = self.centres[0] - EDGE - 8, self.centres[-1] + EDGE + 8
        for centre in self.centres:
            for item, x in enumerate((centre - EDGE, centre, centre + EDGE)):
                yield Glyph("Stav", item, x, low, 1, high - low, "L" if x == centre else "B")
        for bar in bars:
            y = self.grid.y((bar - 1) * self.grid.beats) - 1 if bar else self.grid.y(-1) - 25
            yield Glyph("Bars", bar, left, y, right - left, 3, "L" if bar == 1 else "B")

    def repeats(self) -> Iterator[tuple[Repeat, list[Glyph]]]:
        for each in self.score.repeats:
            low, high = (self.grid.y(bar * self.grid.beats) for bar in (each.first - 1, each.last))
            places = (
                (self.outside(0, -1, 40), low + 6),
                (self.outside(len(self.centres) - 1, 1, 40), high - 18),
            )
            strokes = [(DASH, 2), (DASH, -2)] if each.is_alternating else [(DASH, 0)]
            yield (
                each,
                [
                    _small("Keys", item, x, y + up)
                    for x, y in places
                    for item, up in (*strokes, (DOT, 6), (DOT, -6))
                ],
            )


def is_exact(sign: Sign) -> bool:
    """Whether its glyphs say all that it does."""
    plain = {"body-axes", "room-axes", "rigid", "stay", "passing"}.isdisjoint(sign.words)
    turns = sign.kind in ("turn", "curve", "twists", "front", *TUMBLES)
    is_round = (
        not turns
        or sign.amount is None
        or (sign.amount % 45 == 0 and 0 < abs(sign.amount) <= 360)
        or (sign.kind == "front" and not sign.amount)
    )
    is_known = sign.kind not in ("rotates", "bears", "addresses") and (
        sign.kind != "faces" or sign.part.name == "palm"
    )
    return plain and is_round and is_known and all(way.has_sign for way in sign.ways)


def _small(menu: str, item: int, x: int, y: int, level: str = "B") -> Glyph:
    return Glyph(menu, item, x - 6, y, 12, 12, level)


def _pin_item(azimuth: float) -> int:
    return round(azimuth / 45) % 8 + 1


def _pin(azimuth: float, x: int, y: float, level: str = "L") -> Glyph:
    return Glyph("Pins", _pin_item(azimuth), x - 9, round(y) - 9, 18, 18, level)


def presign(part: Part, x: int, y: int) -> list[Glyph]:
    """With its ink from that height up. A whole arm or leg has none in its own column."""
    name = {"knee": "thigh", "hips": "hip", "face": "head", "waist": "pelvis"}.get(
        part.name, part.name
    )
    if item := PALM if name == "palm" else _ITEMS.get(Part(name, part.side or 1)):
        joint = Glyph("Limb", item, x - 6, 0, 12, 24)
        return [joint._replace(y=y - joint.ink)]
    if name in ("head", "weight"):
        return [_small("Keys", HEAD, x, y) if name == "head" else _small("Volm", CIRCLE, x, y, "L")]
    circles = {"chest": "B", "pelvis": "L", "torso": "LB", "shoulders": "B"}.get(name, "")
    frame = [Glyph("Area", FRAME, x - 7, y, 15, 5 + 10 * len(circles))] * bool(circles)
    return frame + [
        _small("Volm", CIRCLE, x, y + 1 + 10 * n, level) for n, level in enumerate(circles)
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
        items = [item for item, azimuth in tables.AZIMUTHS.items() if azimuth == way.azimuth]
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
            (n for n, own in tables.TUMBLES.items() if own == (sign.kind, 2 * is_right - 1)),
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
        hooks = [item for item, word in tables.HOOKS.items() if word in sign.words]
        glyphs += [_small("Misc", hooks[side < 0], x + 11 * side, middle - 6)] if hooks else []
        return glyphs + [_small("Keys", DASH, x + 11 * side, middle - 6)] * ("ball" in sign.words)

    def _contraction(self, x: int) -> list[Glyph]:
        amount = round(self.sign.amount or 0)
        item = 3 if amount >= 4 else 1 if amount > 0 else 2 * -amount
        dots = [_small("Keys", DOT, x, self.bottom + up) for up in (4, -4)]
        return (
            [_small("Volm", item, x, self.bottom), *dots[: int(amount - tables.CONTRACTIONS[item])]]
            if amount
            else []
        )

    def support(self, centre: int) -> list[Glyph]:
        sign, side = self.sign, self.sign.part.side
        x = centre + _SUPPORT * (side or 1)
        if sign.kind == "hold":
            return [_small("Volm", CIRCLE, x, self.bottom)]
        if sign.kind != "step":
            return self._turn(x) + self._turn(centre - _SUPPORT) * (
                sign.kind == "turn" and not side
            )
        glyphs = [] if sign.part.name == "foot" else self._named(sign.part, x)
        for item in (item for item, word in tables.STEP_SIZES.items() if word in sign.words):
            glyphs += self._under([_small("Volm", item, x, self.bottom)], 12)
        return [self._direction(sign.ways[0], x, side or 1), *glyphs, *self._beside(x, side or 1)]

    def gesture(self, x: int, centre: int) -> list[Glyph]:
        sign, side = self.sign, 1 if x > centre else -1
        if sign.kind in ("held", "fixed"):
            return [_small("Volm", CIRCLE if sign.kind == "held" else SPACE_HOLD, x, self.bottom)]
        glyphs = self._named(sign.part, x)
        if sign.kind in ("bent", "normal"):
            marks = self._contraction(x) or [_small("Volm", CIRCLE, x, self.bottom, "M")]
            line = Glyph("Ways", 3, x - 6, self.bottom + 13, 12, self.top - self.bottom - 13)
            return marks + glyphs + [line] * (line.h > 3 and not sign.is_start)
        if not sign.ways:
            return self._turn(x) + glyphs
        bow = Glyph(
            "Ways",
            6 + (side < 0),
            centre + side * _BODY - 6,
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
