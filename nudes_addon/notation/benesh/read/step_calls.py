"""Lets ballet steps write their frames on a stave that is being read, as for a `do` line."""

import math
from dataclasses import replace
from typing import NamedTuple, Protocol

from ....problems import quoted
from ...steps.dancing.habits import Habits, Studio
from ...steps.dancing.performer import Performer
from ...steps.dancing.schedule import schedule, usual_counts
from ...steps.data.library import lexicon_for
from ...steps.stance import BOTH, CLOSED_FEET, LEFT, OTHER, RIGHT, Stance
from ...steps.vocabulary import RAD
from ...steps.words.calls import Call, Group, Item, calls_in, changed
from ...steps.words.reader import WordReader
from ...text.folder import Folder
from ...text.lines import Line
from ...text.words import Reporter
from ..model import FACINGS, RHYTHMS, UNWRITTEN, LimbSigns, Position, Score
from .barre import BarreKeeper
from .carry_over import Carrier
from .counts import TOO_MANY_FRAMES, Counter

_RHYTHM_NAMES = {twelfths: name for name, twelfths in RHYTHMS.items()}
_WAYS = {1: "front", 0: "side", -1: "back"}
# These are heights on the stave, in its spaces.
_LOW_LEG = 0.45
_RETIRE = 0.6  # Of a foot that touches the other leg.
_GRAND_PLIE = 0.7  # Of a knee.
_NARROWEST_SECOND = 0.55  # Spaces between the feet.
_PARALLEL = 15  # Degrees of turnout.


class StepLine(Line):
    """A line that a step has written. It may go in the last frame, even past a `bar` line."""


class StaveReading(Protocol):
    """What is needed of the reader of a stave."""

    score: Score
    reporter: Reporter
    folder: Folder
    counter: Counter
    carrier: Carrier
    barre: BarreKeeper
    most_frames: int
    is_down: bool

    def take(self, line: Line) -> None: ...

    def position(self) -> Position: ...


class WrittenStave:
    """A Stave whose lines go to a reader. It keeps them, so that they can be saved as a score.

    Attributes:
        call: The number of the `do` that is being written, or 0 if the whole stave is of steps.
        is_repeated: Whether a repeat is dancing that line again.
        bar_line: A `bar` line that stands before it, until its first whole beat is checked.
    """

    def __init__(self, reader: StaveReading) -> None:
        self.reader = reader
        self.lines: list[str] = []
        self.line_number = 1
        self.call = 0
        self.is_repeated = False
        self.bar_line: tuple[int, int] | None = None

    @property
    def stance(self) -> Stance:
        return stance_of(self.reader.position())._replace(is_down=self.reader.is_down)

    @property
    def turnout(self) -> float:
        return self.reader.score.dance_style.turnout

    def open(self, beat: float, line: int) -> None:
        self.line_number = line
        counter = self.reader.counter
        frames = counter.frames
        whole, twelfths = divmod(round(12 * beat), 12)
        pulses = range(math.floor(frames[-1].beat) + 1 if frames else 0, whole + 1)
        if len(frames) + len(pulses) + bool(twelfths) > self.reader.most_frames:
            self.reader.reporter.stop(line, TOO_MANY_FRAMES)
        for pulse in pulses:
            self._add_frame("frame")
            if self.bar_line:
                counter.bar_line, self.bar_line = self.bar_line, None
                counter.check_bar_line(frames[-1].begins_bar)
            if pulse < whole or twelfths:
                self.write("through")
        if twelfths:
            self._add_frame(f"frame {_RHYTHM_NAMES[twelfths]}")

    def write(self, text: str) -> None:
        if self.is_repeated and text.startswith("comment"):  # It is told the first time only.
            return
        self._hand_over(text)
        if self.call:
            self.reader.counter.frames[-1].step_lines.append(text)

    def _add_frame(self, text: str) -> None:
        self._hand_over(text)
        self.reader.counter.frames[-1].call = self.call

    def _hand_over(self, text: str) -> None:
        self.lines.append(text)
        line = StepLine(self.line_number, text, self.reader.reporter)
        line.is_repeated = self.is_repeated
        self.reader.take(line)
        # Each line acts at once, and may amend any before it.
        self.reader.position()
        self.reader.carrier.lost_lines.forgive()


class _Pass(NamedTuple):
    """One time that some words were danced: the side that was to work, and the last that did."""

    is_mirrored: bool
    working: str
    is_gesturing: bool
    worked: str


class StepCaller:
    """Dances the steps that one dancer's score calls. A count is a beat.

    Attributes:
        stave: Where they are written. Its reader may be replaced between two calls.
    """

    def __init__(self, reader: StaveReading) -> None:
        self.words = WordReader(lexicon_for(reader.folder), RAD, reader.reporter)
        self.stave = WrittenStave(reader)
        studio = Studio(self.stave, reader.reporter, self.words.read)
        self.performer = Performer(studio, Habits(reader.counter.tempo))
        self._passes: dict[tuple[int, str], _Pass] = {}  # The last of each line's words.
        self._was_mirrored = False

    def usual_beats(self, line: Line) -> float:
        """Returns the time that a `do` line's steps take as a rule, to the next half beat."""
        studio = self.performer.studio
        passage = schedule(Group(line.number, self._items(line)), studio)
        return math.ceil(2 * usual_counts(passage, studio) - 1e-6) / 2

    def begin(self, line: Line) -> None:
        """Writes a `do` line's words as the starting position."""
        self.performer.begin(list(self._items(line)))

    def call(self, line: Line, beats: float | None = None) -> None:
        """Adds the frames of a `do` line after the last one. They take so many beats, if given."""
        stave, counter = self.stave, self.stave.reader.counter
        items = self._items(line)
        stave.call += 1
        stave.line_number = line.number
        stave.is_repeated = line.is_repeated
        self._recall_stance()
        key = line.number, line.text
        last = self._passes.get(key)
        self._take_side(line.is_mirrored, last)
        habits = self.performer.habits
        before = _Pass(line.is_mirrored, habits.working, habits.is_gesturing, "")

        # A step may have frames between the beats before the one that begins a bar.
        stave.bar_line, counter.bar_line = counter.bar_line, None
        self.performer.beat = counter.frames[-1].beat
        self.performer.dance(Group(line.number, items, beats))
        counter.bar_line, stave.bar_line = stave.bar_line, None

        self._passes[key] = before._replace(worked=habits.working)
        if last and last.is_mirrored != line.is_mirrored and last.worked == habits.working:
            line.warn(
                f"on the other side, the {habits.working} leg works again; change the feet, or "
                "turn at the barre, before this comes round"
            )

    def _items(self, line: Line) -> tuple[Item, ...]:
        self.words.counts_per_bar = self.stave.reader.counter.beats
        items = tuple(self.words.read(line.text, line.number)) if line.text else ()
        if not items:
            line.fail("`do` needs steps, as in `do glissade, assemblé`")
        if not any(_says_something(call) for call in calls_in(Group(line.number, items))):
            line.fail(f"unknown step {quoted(line.text)}")
        if not line.is_mirrored:
            return items
        mirrored = changed(Group(line.number, items), _on_other_side)
        return mirrored.items if isinstance(mirrored, Group) else (mirrored,)

    def _recall_stance(self) -> None:
        """Brings the dancer's habits up to date with the signs that were written by hand."""
        reader, habits = self.stave.reader, self.performer.habits
        stance = self.stave.stance
        frame = reader.counter.frames[-1]
        habits.tempo = reader.counter.tempo
        habits.arms = ()
        habits.front = stance.front or habits.front
        if stance.feet in CLOSED_FEET:
            habits.home = stance.feet
        if not self._passes:
            habits.working = stance.free or stance.front or habits.working
        if frame.is_at_barre and habits.barre is None:
            habits.facing = reader.barre.facing
        habits.barre = frame.barre_way if frame.is_at_barre else None

    def _take_side(self, is_mirrored: bool, last: _Pass | None) -> None:
        """Has the other leg work on the other side, where the feet leave the choice open."""
        habits = self.performer.habits
        if last and last.is_mirrored != is_mirrored:
            habits.working = OTHER[last.working]
            habits.is_gesturing = last.is_gesturing
        elif is_mirrored != self._was_mirrored:
            habits.working = OTHER[habits.working]
        self._was_mirrored = is_mirrored


def _says_something(call: Call) -> bool:
    """Whether it has more than a side or a number, which would only stand still."""
    return bool(call.is_named or call.arms or call.feet or call.terms or call.point is not None)


def _on_other_side(call: Call) -> Call:
    return replace(call, is_mirrored=not call.is_mirrored)


def stance_of(position: Position) -> Stance:
    left, right = position.limbs["lleg"], position.limbs["rleg"]
    on_left, on_right = position.bearing()
    if on_left == on_right:
        weight, way = BOTH, ""
        feet, front = _two_feet(left, right)
    else:
        weight, front = (LEFT if on_left else RIGHT), ""
        feet, way = _free_leg(right if on_left else left)
    return Stance(
        weight,
        feet,
        front,
        way,
        _level(left if on_left else right),
        FACINGS.index(position.facing),
        is_upright=position.trunk == UNWRITTEN.trunk,
        is_parallel=position.turnout is not None and position.turnout < _PARALLEL,
    )


def _two_feet(left: LimbSigns, right: LimbSigns) -> tuple[str, str]:
    """Returns their position, and the side that is in front."""
    if left.closed and right.closed and left.closed.kind == right.closed.kind != "coudepied":
        return left.closed.kind, {"l": LEFT, "r": RIGHT, "": ""}[left.closed.side]
    if not (left.end and right.end):
        return "first", ""
    if left.end.depth != right.end.depth:
        return "fourth", LEFT if left.end.depth > right.end.depth else RIGHT
    return "second" if abs(right.end.x - left.end.x) > _NARROWEST_SECOND else "first", ""


def _free_leg(leg: LimbSigns) -> tuple[str, str]:
    """Returns its shape, and the way that it points."""
    place = leg.end or leg.joint
    assert place
    way = _WAYS[place.depth]
    if leg.contact:
        return "retiré" if place.y > _RETIRE else "cou-de-pied", way
    if leg.rise is not None:
        return "tendu", way
    return "low" if place.y < _LOW_LEG else "raised", way


def _level(leg: LimbSigns) -> str:
    if leg.joint:
        return "grand plié" if leg.joint.y < _GRAND_PLIE else "plié"
    return ("flat", "rise", "pointe")[leg.rise or 0]
