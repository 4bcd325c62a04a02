"""A Score: each frame's time, and the whole position with all that is carried over."""

import math
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, NamedTuple

from ...choreography.contacts import Contact
from ...choreography.floor import GO, POSE, FloorMove
from ...choreography.groups import SOLO, Formation, Group
from ...choreography.parts import Part
from ...choreography.styles import Style
from ...choreography.tempo import TempoMap
from ...motion.camera_framing import WALLS
from ...motion.cues import LASTING
from ...problems import Notice, NudesError
from ..text.cue_words import Note
from ..text.margins import USUAL_MARGINS, Margins
from ..text.style_file import built_in_styles

VERSION = 1  # of the text
DEPTHS = {"behind": -1, "level": 0, "front": 1}
STANCES = {"flat": -0.1, "demi": 0.0, "pointe": 0.1}  # and their heights on the stave
NAMED_RHYTHMS = {"pulse": 0, "te": 3, "dai": 4, "an": 6, "di": 8, "ti": 9}  # twelfths of a beat
# The other twelfths, which beats and quick links need, go by their fractions.
RHYTHMS = NAMED_RHYTHMS | {"1/12": 1, "1/6": 2, "5/12": 5, "7/12": 7, "5/6": 10, "11/12": 11}
FACINGS = WALLS
PALMS = {  # for the right hand
    **{"up": (0, 1, 0), "down": (0, -1, 0), "forward": (0, 0, 1)},
    **{"back": (0, 0, -1), "in": (-1, 0, 0), "out": (1, 0, 0)},
}
SIDES = {"left": "l", "right": "r"}
SENSES = {"left": -1, "right": 1}
DIRECTIONS = {  # eighths of a turn to the right of the facing
    **{"forward": 0, "forward-right": 1, "right": 2, "back-right": 3},
    **{"back": 4, "back-left": 5, "left": 6, "forward-left": 7},
}
BARRE_WAYS = {"left": -2, "right": 2, "front": 0}  # eighths to the right of the facing
TRUNK = ("pelvis", "torso", "head")
LIMBS = {
    f"{side}{limb}": (f"{side}{end}", f"{side}{joint}")
    for limb, end, joint in (("arm", "hand", "elbow"), ("leg", "foot", "knee"))
    for side in "lr"
}
LIFTED = "lifted"
FREE = "free"  # A free leg has no pose of its own, and swings or hangs as the dance has it.
MOVE = "move"  # It stands for the step, the slide or the jump, among the things that take time.
SWIVEL, CURVED = "swivel", "curved"  # A turn in either manner takes no step of its own.
PLIES = {"plie": ("lleg", "rleg"), "lplie": ("lleg",), "rplie": ("rleg",)}
_ANKLE, _PLIE_OPENING = 0.15, 0.4  # in stave spaces
_HIGHEST_ON_FLOOR = 0.125


def twin(name: str) -> str:
    """On the other side, if it begins with the letter of one."""
    return {"l": "r", "r": "l"}.get(name[:1], name[:1]) + name[1:]


def shorter_way(eighths: Any) -> Any:
    """A half turn is to the right."""
    return 4 - (4 - eighths) % 8


class Place(NamedTuple):
    depth: int
    x: float
    y: float

    @property
    def rise(self) -> int | None:
        """As a foot's: 0 flat, 1 demi-pointe, 2 pointe, or None off the floor."""
        return None if self.y > _HIGHEST_ON_FLOOR else (self.y > -0.05) + (self.y > 0.05)


class Closed(NamedTuple):
    """A sign for both feet."""

    kind: str  # first, third, fifth or coudepied
    side: str  # of the foot in front, or of the working one
    depth: int  # of the working one
    y: float

    def half(self, side: str, line: int) -> "LimbSigns":
        outward = 1 if side == "r" else -1
        if self.kind == "coudepied" and side == self.side:
            place = Place(self.depth, 0.1 * outward, 0.3)
            return LimbSigns(place, contact=True, closed=self, line=line)
        return LimbSigns(Place(0, 0.2 * outward, self.y), closed=self, line=line)


@dataclass(frozen=True)
class LimbSigns:
    end: Place | None = None  # the hand or foot; without one, the joint masks it
    joint: Place | None = None  # the elbow or knee; without one, the limb is straight
    contact: bool = False
    palm: str = ""
    flexed: bool = False
    closed: Closed | None = None  # the sign that this is one half of
    line: int = field(default=0, compare=False)
    wrist: float | None = None  # degrees of flexion toward the palm
    lift: str = ""  # LIFTED or FREE, for a foot that is off the floor however low it is written
    plie: float | None = None  # the degrees of a standing knee's bend, which `joint` then pictures
    by: float | None = None  # the metres that a standing foot is in front of the middle, or behind

    @property
    def rise(self) -> int | None:
        return None if self.end is None or self.contact or self.lift else self.end.rise

    def in_plie(self, degrees: float | None, side: str) -> "LimbSigns":
        """The same standing leg with its knee so far bent, and a sign where that knee then is."""
        if not (degrees and self.end):
            return replace(self, joint=None, plie=None)
        lean = math.radians(degrees / 2)
        outward = _PLIE_OPENING * math.sin(lean) * (1 if side == "r" else -1)
        height = _ANKLE + (1 - _ANKLE) * math.cos(lean)
        knee = Place(1, round(self.end.x + outward, 2), round(height, 2))
        return replace(self, joint=knee, plie=degrees)


@dataclass(frozen=True)
class Position:
    limbs: dict[str, LimbSigns]
    trunk: dict[str, tuple[float, ...]]  # degrees of turn, tilt and bend
    facing: int = 5
    turnout: float | None = None  # the style's, if none is written

    def bearing(self) -> tuple[bool, bool]:
        """Which feet bear weight. Beside a lower one, a foot on pointe only touches the floor."""
        legs = self.limbs["lleg"], self.limbs["rleg"]
        rises = [None if leg.flexed else leg.rise for leg in legs]
        lowest = min((rise for rise in rises if rise is not None), default=None)
        left, right = (rise is not None and (rise < 2 or lowest == 2) for rise in rises)
        if lowest is None:  # it stands even on flexed feet
            left, right = (leg.rise is not None for leg in legs)
        return left, right


UNWRITTEN = Position(
    {
        **{"larm": LimbSigns(Place(0, -0.5, 1.5)), "rarm": LimbSigns(Place(0, 0.5, 1.5))},
        **{f"{side}leg": Closed("first", "", 0, STANCES["flat"]).half(side, 0) for side in "lr"},
    },
    dict.fromkeys(TRUNK, (0.0, 0.0, 0.0)),
)


class Move(NamedTuple):
    kind: str  # step, slide or jump
    side: str  # of the foot; a jump has none
    direction: int | None  # as in DIRECTIONS; None is on the spot
    length: float  # in natural steps
    line: int
    aside: complex = 0j  # any second direction, times its length: forward, and to the right

    @property
    def way(self) -> tuple[float, float]:
        """Forward, and to the right."""
        angle, goes = (self.direction or 0) * math.pi / 4, self.direction is not None
        return goes * round(math.cos(angle), 9), goes * round(math.sin(angle), 9)


class Travel(NamedTuple):
    direction: int | None  # None ends the one before
    curve: int  # eighths of a turn to the right
    line: int


class Grip(NamedTuple):
    """A hand takes hold of a partner. With no partner, it lets go."""

    side: int
    line: int
    other: Part | None = None
    partner: int | None = None
    is_lift: bool = False
    is_leaning: bool = False

    def mirrored(self) -> "Grip":
        return self._replace(side=-self.side, other=self.other and self.other.mirrored())


@dataclass
class Frame:
    line: int
    beat: float  # from the starting position
    rhythm: str
    bar: int
    count: int  # the beat of that bar that it is on or after, from 1
    beats: int  # in that bar
    tempo: float  # from here on
    position: Position
    comments: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)  # for the fingers and the face
    # How the dancer comes to it.
    move: Move | None = None
    travel: Travel | None = None
    location: tuple[float, float, int] | None = None  # metres across and forward, and its line
    turn: int = 0  # eighths to the right, if a turn is written
    laps: int = 0  # whole turns to the right, besides the shorter way from the last facing
    veer: float = 0.0  # the eighths that a curve has turned the dancer past the position's facing
    manner: str = ""  # SWIVEL or CURVED, for a turn that may be by any amount
    swivel: float = 0.0  # the eighths to the right of such a turn
    skew: float = 0.0  # the eighths that those turns have left the dancer past the facing
    closing: str = ""  # "l", "r" or "lr": the feet that go to their places in this position
    # The beats that a movement to it takes, if they are written: by limb, part, keyword or MOVE.
    lasting: dict[str, float] = field(default_factory=dict)
    vias: dict[str, LimbSigns] = field(default_factory=dict)  # by limb
    legato: int = 0  # the number of the phrase that the movement to it is in, if any
    is_legato_of_arms: bool = False  # That phrase is only for the arms, the trunk and the head.
    is_through: bool = False  # The movement to a later frame passes through it.
    barre: str = ""  # left, right, front or none, if it is written
    # Once a barre stands: the eighths to the right of the audience at which it is from the dancer.
    barre_way: int | None = None
    is_at_barre: bool = False
    # The spans of these two are as long as their `for`, which is 0 if none is written.
    floor: FloorMove | None = None
    formation: Formation | None = None
    grips: list[Grip] = field(default_factory=list)
    contacts: list[Contact] = field(default_factory=list)  # Their spans begin at 0.
    company_words: list[str] = field(default_factory=list)  # the lines of those four, to print
    is_on_floor: bool = False  # The dancer is down, and so needs no foot to bear the weight.
    call: int = 0  # the number of the `do` that has made it, from 1, if one has
    step_lines: list[str] = field(default_factory=list, compare=False)  # what that wrote in it
    opens: int = 0  # how many repeats begin with it
    closes: list[tuple[int, bool]] = field(default_factory=list)  # their times, and other side
    is_repeated: bool = False

    @property
    def is_plain(self) -> bool:
        """It is a position, reached in the usual way."""
        return not (self.has_movement_signs or self.legato or self.is_through)

    @property
    def has_movement_signs(self) -> bool:
        turns = self.turn or self.veer or self.manner
        is_phrased = self.vias or self.lasting or self.closing
        return bool(self.move or turns or self.location or is_phrased or self.company_words)

    @property
    def begins_bar(self) -> bool:
        return self.count == 1 and self.rhythm == "pulse" and self.beat > 0


def tempo_of(frames: list[Frame]) -> TempoMap:
    """Returns the tempo map of these frames, with the first of them on beat 0."""
    first = frames[0]
    tempos = [(0.0, first.tempo)]
    for before, frame in pairwise(frames):
        if frame.tempo != before.tempo:
            tempos.append((frame.beat - first.beat, frame.tempo))
    return TempoMap(tuple(tempos))


@dataclass
class Score:
    source: str
    title: str = ""
    style: str = "ballet"
    frames: list[Frame] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    dancer: str = ""
    figure: str = ""
    figure_line: int = 0
    number: int = 0  # of this stave
    group: Group = SOLO
    partners: list["Score"] = field(default_factory=list)  # the staves after it
    margins: Margins = USUAL_MARGINS
    is_under_way: bool = False
    is_excerpt: bool = False  # it begins part way through
    own_style: Style | None = None  # It is read from the file, if `style` names one.

    @property
    def dance_style(self) -> Style:
        return self.own_style or built_in_styles()[self.style]

    @property
    def staves(self) -> list["Score"]:
        return [self, *self.partners]

    def without_passing_frames(self) -> "Score":
        """Leaves out each `through` frame that has no sign, so that a movement spans it."""
        frames = self.frames[:1]
        for frame in self.frames[1:]:
            before = frames[-1]
            is_empty = frame.position == before.position and not (frame.barre or frame.travel)
            is_passed = frame.is_through and is_empty and not frame.has_movement_signs
            if not is_passed or frame is self.frames[-1]:
                frames.append(frame)
        return replace(self, frames=frames)

    def part(self, first: int, length: int | None) -> "Score":
        """`length` frames from number `first`; the starting position is number 0."""
        if first >= len(self.frames):
            last = len(self.frames) - 1
            raise NudesError(f"there is no frame {first}: they run from 0 to {last}", self.source)
        frames = [self._opening(self.frames[first].beat), *self.frames[first + 1 :]][:length]
        end = frames[-1].beat if length else math.inf
        partners = [each._during(frames[0].beat, end) for each in self.partners]
        margins = self.margins
        if first:
            played, music = margins.played(tempo_of(self.frames)), margins.music
            music = music.cut_at(frames[0].beat, played) if music.name or music.taps else music
            margins = margins._replace(lead_in=None, music=music)
        return replace(
            self, frames=frames, partners=partners, margins=margins, is_excerpt=first > 0
        )

    def _during(self, start: float, end: float) -> "Score":
        frames = [self._opening(start), *(f for f in self.frames if start < f.beat <= end)]
        return replace(self, frames=frames, is_excerpt=start > 0)

    def _opening(self, beat: float) -> Frame:
        """The frame that holds then, with the hands, the gaze and the company of earlier ones."""
        earlier = [frame for frame in self.frames if frame.beat <= beat]
        left = {(n.kind, n.role): n for f in earlier for n in f.notes if n.kind in LASTING}
        new = [n for n in earlier[-1].notes if n.kind not in LASTING and earlier[-1].beat == beat]
        floor = None
        for frame in earlier:
            if frame.move or (frame.floor and frame.floor.ends_standing):
                floor = None
            elif frame.floor and frame.floor.position:
                floor = frame.floor._replace(kind=GO)
            elif frame.floor and frame.floor.kind == POSE:
                floor = frame.floor
        return replace(
            earlier[-1],
            beat=beat,
            notes=[*left.values(), *new],
            floor=floor,
            formation=next((f.formation for f in reversed(earlier) if f.formation), None),
            grips=list({(g.side, g.is_lift): g for f in earlier for g in f.grips}.values()),
        )
