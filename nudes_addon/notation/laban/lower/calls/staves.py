"""Writes each call on a small Benesh stave, and lowers that to the staff's own beats."""

import math
from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from .....choreography.model import Choreography
from .....choreography.spans import Effort, Span
from .....choreography.tempo import TempoMap
from .....motion.poses.dancer import Dancer
from ....benesh.lower.choreography import lower_stave
from ....benesh.lower.sign_warnings import SignWarnings
from ....benesh.model import Frame, Position
from ....benesh.read.carry_over import Carrier
from ....benesh.read.reader import StaveReader
from ....benesh.read.step_calls import StepCaller
from ....text.folder import Folder
from ....text.lines import Line
from ....text.words import Reporter
from ...model import MIRROR, Score, Sign, on_tick

_TWELFTHS = 12  # A stave has no finer time than these parts of a beat.
_Value = TypeVar("_Value")


class Venue(NamedTuple):
    """All that one staff's calls are danced with. `frame_of` gives a danced beat's film frame."""

    score: Score
    folder: Folder
    dancer: Dancer
    frame_of: Callable[[float], float]


class Called(NamedTuple):
    """What one call comes to.

    Attributes:
        dance: Its events. Those of a starting position tell only how the call finds the dancer.
        frames: Those of its stave.
        beats: The staff's beat for each of them.
    """

    dance: Choreography
    frames: list[Frame]
    beats: list[float]


class CallStaves:
    """Dances one staff's calls in order. The dancer's habits last from each to the next."""

    def __init__(self, venue: Venue, tempo: TempoMap, reporter: Reporter) -> None:
        """`tempo` is the map that the dance is played to, which an option may have changed."""
        self.venue = venue
        self.tempo = tempo
        self.written_tempo = venue.score.danced_tempo()
        self.reporter = reporter
        self.carrier = Carrier(reporter)
        self.caller = StepCaller(self._new_reader())
        self.last_frame: Frame | None = None

    def dance(self, signs: list[Sign], position: Position, effort: Effort) -> Called | None:
        """Dances one `do`, or the calls that share a position's time. It is None after an error."""
        first = signs[0]
        reader = self._opened(first, position)
        stave = self.caller.stave
        beats = 1.0
        if first.kind == "position" and not first.is_start:
            stave.open(beats, first.line)
        for sign in signs:
            stave.line_number = sign.line
            if sign.kind == "position":
                stave.write(" ".join(["position", sign.text, *sign.words]))
            elif sign.is_start:
                self.caller.begin(self._line_of(sign))
            else:
                beats = max(round(_TWELFTHS * sign.length), 1) / _TWELFTHS
                self.caller.call(self._line_of(sign), beats)
        reader.finish(first.line)
        if any(self.reporter.has_failed(sign.line) for sign in signs):
            return None
        self.last_frame = reader.score.frames[-1]
        return self._lowered(reader, first, effort)

    def _new_reader(self) -> StaveReader:
        reader = StaveReader(self.reporter, self.venue.folder, [], [], self.carrier)
        reader.score.own_style = self.venue.score.dance_style
        return reader

    def _opened(self, sign: Sign, position: Position) -> StaveReader:
        """Returns the reader of a new stave, which has its starting position."""
        reader = self._new_reader()
        reader.counter.tempo = _value_at(self.written_tempo.tempos, sign.beat)
        reader.counter.beats = _value_at(self.written_tempo.metres, sign.beat)
        reader.barre.facing = self.caller.stave.reader.barre.facing
        self.carrier.position = position
        self.caller.stave.reader = reader
        self.caller.stave.open(0, sign.line)
        if self.last_frame:
            reader.counter.frames[0].barre_way = self.last_frame.barre_way
            reader.counter.frames[0].is_at_barre = self.last_frame.is_at_barre
        return reader

    def _line_of(self, sign: Sign) -> Line:
        return Line(sign.line, f"do {sign.text}", self.reporter).again(False, MIRROR in sign.words)

    def _lowered(self, reader: StaveReader, sign: Sign, effort: Effort) -> Called:
        """Lowers the stave, with its beats stretched to fill the sign exactly."""
        stave = reader.score.without_passing_frames()
        start = max(sign.beat, 0)
        length = stave.frames[-1].beat or 1
        seconds = self.tempo.seconds(start + sign.length) - self.tempo.seconds(start)

        def on_staff(beat: float) -> float:
            return beat if math.isinf(beat) else on_tick(start + beat * sign.length / length)

        def moved(span: Span) -> Span:
            first = span.start if span.is_start else on_staff(span.start)
            last = span.end if span.is_start and span.end == span.start else on_staff(span.end)
            return Span(first, last, span.line or sign.line, effort)

        beats = [on_staff(frame.beat) for frame in stave.frames]
        for frame, beat in zip(stave.frames, beats, strict=True):  # A warning tells these.
            frame.bar, count = self.tempo.bar_of(beat)
            frame.count = int(count)
        times = [self.venue.frame_of(beat) for beat in beats]
        warnings = SignWarnings(stave.frames, times, self.reporter)
        tempo = TempoMap(((0.0, 60 * length / seconds),))
        dance = lower_stave(stave, self.venue.dancer, tempo, 0j, warnings)
        return Called(dance.with_spans(moved), stave.frames, beats)


def _value_at(changes: tuple[tuple[float, _Value], ...], beat: float) -> _Value:
    """Returns the tempo or the metre that holds on a beat."""
    return changes[max(bisect_right(changes, beat, key=lambda change: change[0]) - 1, 0)][1]
