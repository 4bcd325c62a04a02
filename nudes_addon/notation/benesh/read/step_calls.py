"""Lets ballet steps write their frames on a stave that is being read, as for a `do` line."""

import math
from dataclasses import replace
from typing import Protocol

from ...steps.dancing.habits import Habits, Studio
from ...steps.dancing.performer import Performer
from ...steps.data.library import lexicon_for
from ...steps.stance import BOTH, LEFT, RIGHT, Stance
from ...steps.vocabulary import RAD
from ...steps.words.calls import Group, changed
from ...steps.words.reader import WordReader
from ...text.folder import Folder
from ...text.lines import Line
from ...text.words import Reporter
from ..model import FACINGS, RHYTHMS, UNWRITTEN, LimbSigns, Position, Score
from .carry_over import Carrier
from .counts import MAX_FRAMES, Counter

_RHYTHM_NAMES = {twelfths: name for name, twelfths in RHYTHMS.items()}
_WAYS = {1: "front", 0: "side", -1: "back"}
# These are heights on the stave, in its spaces.
_LOW_LEG = 0.45
_RETIRE = 0.6  # Of a foot that touches the other leg.
_GRAND_PLIE = 0.7  # Of a knee.
_NARROWEST_SECOND = 0.55  # Spaces between the feet.
_PARALLEL = 15  # Degrees of turnout.


class StaveReading(Protocol):
    """What is needed of the reader of a stave."""

    score: Score
    reporter: Reporter
    folder: Folder
    counter: Counter
    carrier: Carrier

    def take(self, line: Line) -> None: ...

    def position(self) -> Position: ...


class WrittenStave:
    """A Stave whose lines go to a reader. It keeps them, so that they can be saved as a score."""

    def __init__(self, reader: StaveReading) -> None:
        self.reader = reader
        self.lines: list[str] = []
        self.line_number = 1

    @property
    def stance(self) -> Stance:
        return stance_of(self.reader.position())

    @property
    def turnout(self) -> float:
        return self.reader.score.dance_style.turnout

    def open(self, beat: float, line: int) -> None:
        self.line_number = line
        frames = self.reader.counter.frames
        if beat > MAX_FRAMES or len(frames) >= MAX_FRAMES:
            self.reader.reporter.stop(
                line, f"written out, this is over the limit of {MAX_FRAMES:,} frames"
            )
        whole, twelfths = divmod(round(12 * beat), 12)
        for pulse in range(math.floor(frames[-1].beat) + 1 if frames else 0, whole + 1):
            self.write("frame")
            if pulse < whole or twelfths:
                self.write("through")
        if twelfths:
            self.write(f"frame {_RHYTHM_NAMES[twelfths]}")

    def write(self, text: str) -> None:
        self.lines.append(text)
        self.reader.take(Line(self.line_number, text, self.reader.reporter))
        # Each line acts at once, and may amend any before it.
        self.reader.position()
        self.reader.carrier.lost_lines.forgive()


class StepCaller:
    """Dances the `do` lines of one stave. A count is a beat."""

    def __init__(self, reader: StaveReading) -> None:
        self.reader = reader
        self.words = WordReader(lexicon_for(reader.folder), RAD, reader.reporter)
        studio = Studio(WrittenStave(reader), reader.reporter, self.words.read)
        self.performer = Performer(studio, Habits(reader.counter.tempo))

    def call(self, line: Line) -> None:
        counter = self.reader.counter
        self.words.counts_per_bar = counter.beats
        items = self.words.read(line.text or line.word("a step"), line.number)
        group = Group(line.number, tuple(items), tempo=counter.tempo)
        habits = self.performer.habits
        habits.tempo = counter.tempo
        habits.arms = ()
        self.performer.beat = counter.frames[-1].beat
        sided = changed(group, lambda call: replace(call, is_mirrored=line.is_mirrored))
        self.performer.dance(Group(line.number, (sided,)))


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
