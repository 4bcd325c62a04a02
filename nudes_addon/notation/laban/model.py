"""A Laban score: signs with their meanings, whichever file they came from. Angles are degrees."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

import numpy as np

from ...choreography.groups import SOLO, Group
from ...choreography.parts import BODY, Part
from ...choreography.styles import Style
from ...choreography.tempo import TempoMap
from ...geometry.arrays import Floats
from ...motion.cues import FACE_KINDS
from ...problems import Notice
from ..text.cue_words import mirrored_word
from ..text.floor_words import other_side
from ..text.folder import Folder
from ..text.margins import USUAL_MARGINS, Margins
from ..text.remarks import Remark
from ..text.style_file import built_in_styles

START = -1.0  # the beat of the starting position
# Version 1 of the text has one tempo and one metre, version 2 calls no steps, and version 3 has no
# floor positions, no groups and no exact measures.
VERSION = 4
CALLING_VERSION = 3
CHANGING_VERSION = 2
USUAL_TIME = TempoMap()
MAX_SIGNS, MAX_BEATS = 200_000, 100_000
CONTACTS = ("addresses", "nears", "touches", "grasps", "bears")
TUMBLES = ("somersault", "cartwheel")
CALLS = ("do", "position")  # of ballet steps, and of a named position. Their words are the `text`
MIRROR = "mirror"  # the word that puts a call on the other side
SUPPORTS = (
    "step",
    "turn",
    "do",
    "floor",
    "formation",
    *TUMBLES,
)  # with none of these, a staff has a gap
INSTANTS = (
    *("front", "hold", "held", "fixed", "releases", "comment", "say", "blink", "tempo"),
    "barre",
    *CONTACTS,
)
CUED = ("forms", *FACE_KINDS)  # a hand `forms` a named shape. Their word is the `text`
_SIDED = ("turn", "curve", "cartwheel", "twists", "rotates", "circles", "front")
_NEW_KINDS = ("floor", "barre", "pause", "curls")
_NEW_WORDS = ("leaning", "sliding", "swivel", "there", "soaring")
_TICKS = 6000  # in a beat: enough for thirds and for milliseconds
_Value = TypeVar("_Value")


def on_tick(beats: float) -> float:
    return round(beats * _TICKS) / _TICKS


class Way(NamedTuple):
    """Clockwise from forward, or None for place; and above the horizontal."""

    azimuth: float | None
    elevation: float = 0.0

    @classmethod
    def of(cls, azimuth: float | None, level: int = 0) -> "Way":
        return cls(azimuth, level * (90.0 if azimuth is None else 45.0))

    @classmethod
    def at(cls, azimuth: float, elevation: float) -> "Way":
        is_place = abs(elevation) > 89.999
        return cls(None if is_place else round(azimuth % 360, 3) % 360, round(elevation, 3) + 0.0)

    @classmethod
    def nearest(cls, vector: Floats) -> "Way":
        """Of the 26 that have a sign."""
        return SIGNED_WAYS[int((SIGNED_VECTORS @ vector).argmax())]

    @property
    def level(self) -> int:
        return int(np.sign(self.elevation))

    @property
    def has_sign(self) -> bool:
        return self in SIGNED_WAYS or self == PLACE

    @property
    def vector(self) -> Floats:
        """Right, up and forward. Place middle is nought."""
        level = self.over_floor * math.cos(math.radians(self.elevation))
        return np.array([level.imag, math.sin(math.radians(self.elevation)), level.real]).round(12)

    @property
    def over_floor(self) -> complex:
        return 0j if self.azimuth is None else complex(np.round(1j ** (self.azimuth / 90), 12))

    def mirrored(self) -> "Way":
        return self if self.azimuth is None else Way(-self.azimuth % 360 + 0.0, self.elevation)


PLACE, UP, DOWN = (Way.of(None, level) for level in (0, 1, -1))
SIGNED_WAYS = [UP, DOWN, *(Way.of(45.0 * n, level) for n in range(8) for level in (-1, 0, 1))]
SIGNED_VECTORS = np.array([way.vector for way in SIGNED_WAYS])


@dataclass(frozen=True)
class Sign:
    """Its `kind` and `words` are those of the `.laban` text."""

    kind: str
    part: Part = BODY
    beat: float = 0.0  # from the double bar, as it is written
    length: float = 1.0
    ways: tuple[Way, ...] = ()
    amount: float | None = None  # degrees to the right, metres, or degrees of contraction
    pin: float | None = None  # an azimuth
    words: frozenset[str] = frozenset()
    other: Part | None = None
    partner: int | None = None
    text: str = ""
    facing: Way | None = None  # of the front of a limb, which is then placed exactly
    size: float | None = None  # of a step, in natural steps
    swing: float | None = None  # the beats that a step has, before its own, to get there
    apart: complex | None = None  # metres from the left foot to the right: forward, and right
    lines: tuple[int, ...] = field(default=(0,), compare=False)  # the main one first
    is_copy: bool = field(default=False, compare=False)  # made by a macro or a repeat

    @property
    def end(self) -> float:
        return on_tick(self.beat + self.length)

    @property
    def line(self) -> int:
        return self.lines[0]

    @property
    def is_start(self) -> bool:
        return self.beat < 0

    def at(self, beat: float, length: float | None = None) -> "Sign":
        """Any beat before the double bar is the starting position."""
        length = self.length if length is None else on_tick(length)
        if beat < 0:
            return replace(self, beat=START, length=float(self.kind not in INSTANTS))
        return replace(self, beat=on_tick(beat), length=length)

    def overlaps(self, other: "Sign") -> float:
        return min(self.end, other.end) - max(self.beat, other.beat)

    def mirrored(self) -> "Sign":
        """The same on the other side."""
        amount = -self.amount + 0.0 if self.amount and self.kind in _SIDED else self.amount
        words = frozenset({"left": "right", "right": "left"}.get(w, w) for w in self.words)
        if self.kind in CALLS:
            words ^= {MIRROR}
        return replace(
            self,
            part=self.part.mirrored(),
            ways=tuple(way.mirrored() for way in self.ways),
            amount=amount % 360 if amount and self.kind == "front" else amount,
            pin=self.pin and -self.pin % 360,
            words=words,
            facing=self.facing and self.facing.mirrored(),
            apart=self.apart and -self.apart.conjugate(),
            other=self.other and self.other.mirrored(),
            text=other_side(self.text)
            if self.kind == "floor"
            else mirrored_word(self.kind, self.text),
        )


def _is_new(sign: Sign) -> bool:
    """Whether a sign came with the last version."""
    is_new_support = sign.kind == "step" and sign.part.name in ("elbow", "shoulders")
    is_measured = {sign.facing, sign.size, sign.swing, sign.apart} != {None}
    is_bent_support = sign.kind == "step" and sign.amount is not None
    has_new_word = sign.kind in _NEW_KINDS or not sign.words.isdisjoint(_NEW_WORDS)
    return is_new_support or is_measured or is_bent_support or has_new_word


def order(sign: Sign) -> tuple[float, str, Part, bool]:
    """So that the dance does not depend on which of two signs was written first."""
    return sign.beat, sign.kind, sign.part, sign.length > 0


@dataclass(eq=False)
class Staff:
    """One dancer's, or one group's."""

    signs: list[Sign] = field(default_factory=list)
    name: str = ""
    figure: str = ""
    line: int | None = None
    figure_line: int | None = None
    place: complex | None = None  # in metres: forward, and right
    is_under_way: bool = False
    group: Group = SOLO
    remarks: list[Remark] = field(default_factory=list)  # They are kept only to be written again.
    bar_lines: dict[int, int] = field(default_factory=dict)  # in a text, where each bar opens
    # In a text, the bar, the beat and the number of each other line that stands in a bar.
    timing_lines: list[tuple[int, float, int]] = field(default_factory=list)

    def in_order(self) -> list[Sign]:
        return sorted(self.signs, key=order)


class Repeat(NamedTuple):
    """Of bars, which count from 1."""

    first: int
    last: int
    times: int = 2  # in all
    is_alternating: bool = False  # each other time is on the other side
    lines: tuple[int, ...] = (0,)


class Passage(NamedTuple):
    """Written beats, as they come in the dance."""

    start: float
    end: float
    shift: float
    is_mirrored: bool = False


@dataclass(eq=False)
class Score:
    source: str
    staffs: list[Staff] = field(default_factory=list)
    title: str = ""
    time: TempoMap = USUAL_TIME  # in written beats; no staff has a sign for a tempo
    style: str = "neutral"
    repeats: list[Repeat] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    style_line: int = field(default=0, compare=False)
    own_style: Style | None = None  # It is read from the file, if `style` names one.
    folder: Folder | None = None  # which holds the user's own steps and positions
    margins: Margins = USUAL_MARGINS
    remarks: list[Remark] = field(default_factory=list)  # those of the header

    @property
    def dance_style(self) -> Style:
        return self.own_style or built_in_styles()[self.style]

    @property
    def tempo(self) -> float:
        """The first."""
        return self.time.tempos[0][1]

    @property
    def beats(self) -> int:
        """In the first bar."""
        return self.time.metres[0][1]

    @property
    def has_changes(self) -> bool:
        """Of tempo or of metre."""
        return len(self.time.tempos) > 1 or len(self.time.metres) > 1

    @property
    def needs_last_version(self) -> bool:
        has_new_signs = any(e.group.size > 1 or any(map(_is_new, e.signs)) for e in self.staffs)
        return has_new_signs or self.margins != USUAL_MARGINS

    @property
    def has_calls(self) -> bool:
        return any(sign.kind in CALLS for staff in self.staffs for sign in staff.signs)

    @property
    def end(self) -> float:
        """The last written beat."""
        ends = [sign.end for staff in self.staffs for sign in staff.signs]
        return max([0.0, *ends, *(self.span_of(each)[1] for each in self.repeats)])

    @property
    def bars(self) -> int:
        return max(self.time.bar_of(self.end - 1e-6)[0], 1)

    def bar_of(self, beat: float) -> tuple[int, float]:
        """And the beat in it, from 1. All are as written."""
        bar, within = self.time.bar_of(beat)
        return bar, on_tick(within)

    def span_of(self, repeat: Repeat) -> tuple[float, float]:
        """In written beats."""
        return self.time.start_of(repeat.first), self.time.start_of(repeat.last + 1)

    def metre_changes(self) -> dict[int, int]:
        """By bar, the beats that it and the next ones have."""
        return {self.bar_of(beat)[0]: beats for beat, beats in self.time.metres[1:]}

    def tempo_changes(self) -> list[Sign]:
        """As the signs that they are written with."""
        return [Sign("tempo", amount=tempo).at(beat, 0) for beat, tempo in self.time.tempos[1:]]

    def danced_tempo(self) -> TempoMap:
        """With the repeats written out. Each bar has its written tempo and metre, every time."""
        return TempoMap(self._danced(self.time.tempos), self._danced(self.time.metres))

    def written_beat(self, danced: float) -> float:
        """Returns the beat of the staff that is being read, so many beats into the dance."""
        shifts = (e.shift for e in self.passages() if e.start <= danced - e.shift < e.end)
        return danced - next(shifts, 0.0)

    def _danced(
        self, changes: tuple[tuple[float, _Value], ...]
    ) -> tuple[tuple[float, _Value], ...]:
        beats, danced = [beat for beat, _ in changes], [changes[0]]
        for start, end, shift, _ in self.passages():
            held = max(bisect_right(beats, start) - 1, 0)
            for beat, value in changes[held : bisect_left(beats, end)]:
                if value != danced[-1][1]:
                    danced.append((on_tick(max(beat, start) + shift), value))
        return tuple(danced)

    def passages(self) -> Iterator[Passage]:
        written, shift = -math.inf, 0.0
        for each in sorted(self.repeats):
            start, end = self.span_of(each)
            yield Passage(written, end, shift)
            for number in range(1, each.times):
                shift += end - start
                yield Passage(start, end, shift, each.is_alternating and number % 2 == 1)
            written = end
        yield Passage(written, math.inf, shift)
