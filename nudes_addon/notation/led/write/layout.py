"""Lays out a score's signs as LED's glyphs, for an `.lbn` file, a page or the screen."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ....choreography.parts import Part
from ...laban.model import CONTACTS, TUMBLES, Repeat, Score, Sign
from ..gaps import gaps_in
from ..model import Glyph, Grid
from ..vocabulary import CIRCLE, DASH, DOT
from .pen import ARM, BESIDE, BODY, LEG, Pen, pin_item, presign, small

_LANE = 14
EDGE = 37  # of the three lines
_KINDS_WITH_A_COLUMN = (
    "points",
    "faces",
    "twists",
    "rotates",
    "parallel",
    "bent",
    "held",
    "fixed",
    "normal",
)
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
    return side * (LEG if part.limb.name == "leg" else ARM if part.limb.name == "arm" else BODY)


@dataclass(eq=False)
class Lanes:
    """One staff's columns. Each part has its own, and a second if two of its signs overlap."""

    offsets: dict[Sign, int] = field(default_factory=dict)
    parts: dict[int, Part] = field(default_factory=dict)  # by offset
    aside: set[Sign] = field(
        default_factory=set
    )  # turns that are drawn as paths, to leave steps clear
    reaches: list[int] = field(default_factory=lambda: [ARM, ARM])  # to the left and the right

    @classmethod
    def of(cls, signs: list[Sign]) -> "Lanes":
        lanes, ends = cls(), dict[int, float]()
        for part in (Part(name, side) for name in ("leg", "arm") for side in (-1, 1)):
            lanes.parts[standard_offset(part)] = part
        for sign in (sign for sign in signs if sign.kind in _KINDS_WITH_A_COLUMN):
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
        if part.name == "leg" and (inner := part.side * BESIDE) not in self.parts:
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

    def bar_y(self, bar: int) -> int:
        """The height at which it begins."""
        return self.grid.y(self.score.time.start_of(bar))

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
        if kind in _KINDS_WITH_A_COLUMN:
            return pen.gesture(centre + self.lanes[staff].offsets[sign], centre)
        if kind == "front":
            y = pen.bottom - 4 * sign.is_start
            return [
                Glyph(
                    "Face", pin_item(sign.amount or 0), self.outside(staff, -1, 22) - 9, y, 18, 18
                )
            ]
        if kind in (*CONTACTS, "releases"):
            return self._contact(staff, sign, pen)
        return []

    def _place_of(self, staff: int, part: Part, toward: int) -> int:
        return (
            self.outside(staff, part.side or toward, 34)
            if part.limb.name != "leg"
            else self.centres[staff] + part.side * LEG
        )

    def _contact(self, staff: int, sign: Sign, pen: Pen) -> list[Glyph]:
        whose = staff if sign.partner is None else sign.partner
        own = self._place_of(staff, sign.part, 1)
        if sign.other is None:
            return [
                small("Misc", 2, own + 2, pen.bottom),
                small("Misc", 3, own - 2, pen.bottom + 4),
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
            Glyph("Area", pin_item(w.azimuth or 0), other - 7, top + 14, 15, 15) for w in sign.ways
        ]
        marks = [1] * (sign.kind == "grasps") + [CIRCLE] * (
            "held" in sign.words and sign.partner is None
        )
        return glyphs + [
            small("Volm", item, (left + width // 2) + 13 * n * (1 + (width > 100)), top - depth + 2)
            for n, item in enumerate(marks)
        ]

    def gap_holds(self, staff: int, signs: list[Sign] | None = None) -> Iterator[Glyph]:
        """For each gap in the supports that is not a jump."""
        signs = self.score.staffs[staff].signs if signs is None else signs
        jumps = {(sign.beat, sign.end) for sign in signs if sign.kind == "jump"}
        for _, start, after in gaps_in(self.score.staffs[staff].signs):
            if (start, after.beat) not in jumps:
                yield small("Volm", CIRCLE, self.centres[staff], self.grid.y(start))

    def frame(self, bars: Iterable[int], low: int, high: int) -> Iterator[Glyph]:
        """The lines of the staffs between two heights, and those of these bars."""
        left, right = self.centres[0] - EDGE - 8, self.centres[-1] + EDGE + 8
        for centre in self.centres:
            for item, x in enumerate((centre - EDGE, centre, centre + EDGE)):
                yield Glyph("Stav", item, x, low, 1, high - low, "L" if x == centre else "B")
        for bar in bars:
            y = self.bar_y(bar) - 1 if bar else self.grid.y(-1) - 25
            yield Glyph("Bars", bar, left, y, right - left, 3, "L" if bar == 1 else "B")

    def repeats(self) -> Iterator[tuple[Repeat, list[Glyph]]]:
        for each in self.score.repeats:
            low, high = map(self.grid.y, self.score.span_of(each))
            places = (
                (self.outside(0, -1, 40), low + 6),
                (self.outside(len(self.centres) - 1, 1, 40), high - 18),
            )
            strokes = [(DASH, 2), (DASH, -2)] if each.is_alternating else [(DASH, 0)]
            yield (
                each,
                [
                    small("Keys", item, x, y + up)
                    for x, y in places
                    for item, up in (*strokes, (DOT, 6), (DOT, -6))
                ],
            )


def is_exact(sign: Sign) -> bool:
    """Whether its glyphs say all that it does."""
    plain = {"body-axes", "room-axes", "rigid", "stay", "passing"}.isdisjoint(sign.words)
    has_ways = all(way.has_sign for way in sign.ways)
    return plain and has_ways and is_round(sign) and has_own_glyphs(sign)


def is_round(sign: Sign) -> bool:
    """Whether a pin can show how far it turns, if it does."""
    if sign.kind not in ("turn", "curve", "twists", "front", *TUMBLES) or sign.amount is None:
        return True
    is_pinned = sign.amount % 45 == 0 and 0 < abs(sign.amount) <= 360
    return is_pinned or (sign.kind == "front" and not sign.amount)


def has_own_glyphs(sign: Sign) -> bool:
    """If not, it is drawn with those of a sign that is only like it."""
    is_facing = sign.kind == "faces" and sign.part.name != "palm"
    return sign.kind not in ("rotates", "bears", "addresses") and not is_facing
