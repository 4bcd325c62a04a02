"""Counts a score's beats and bars."""

from ...text.lines import Line
from ...text.words import Reporter
from ..model import RHYTHMS, UNWRITTEN, Frame

MAX_FRAMES = 100_000
TOO_MANY_FRAMES = f"written out, this is over the limit of {MAX_FRAMES:,} frames"
# The keywords of the lines that the count relies on. A `bar` line sets it right after any of the
# first kind that could not be read.
_ON_THIS_BAR = ("frame", "hold", "bar", "upbeat")
_ON_COUNT = (*_ON_THIS_BAR, "beats", "repeat")


def beats_held(line: Line) -> int:
    """Of a `hold` line."""
    beats = line.whole("a number of beats", 1, MAX_FRAMES) if line.peek() else 1
    line.end()
    return beats


class Counter:
    """The starting position is on the beat before the first bar, or before its upbeat."""

    def __init__(self, reporter: Reporter, lead: list[Frame]) -> None:
        """`lead` are the first stave's frames, whose metre and tempo any other keeps to."""
        self.reporter, self.lead = reporter, {frame.beat: frame for frame in lead}
        self.frames: list[Frame] = []
        self.beats, self.tempo, self.upbeat = 4, 120.0, 0
        self.upbeat_line = 0
        self.bar_line: tuple[int, int] | None = None  # its line and number, until a frame follows
        self._is_numbered = False
        self._is_number_doubted = False  # the last `bar` line was in error

    def add(self, line: Line, rhythm: str) -> None:
        if not self.frames:
            self.frames.append(self._first(line, rhythm))
            return
        last = self.frames[-1]
        beat, bar, count, beats = last.beat // 1, last.bar, last.count, last.beats
        if rhythm == "pulse":
            beat, count = beat + 1, count + 1
            self.beats = self.lead[beat].beats if beat in self.lead else self.beats
            if count > beats:
                bar, count, beats = bar + 1, 1, self.beats
        elif RHYTHMS[rhythm] <= RHYTHMS[last.rhythm]:
            line.fail(
                f"`{rhythm}` cannot follow `{last.rhythm}` on line {last.line}: subbeats must rise "
                "within a beat; is a bare `frame` missing between them?"
            )
        beat += RHYTHMS[rhythm] / 12
        self.tempo = self.lead[beat].tempo if beat in self.lead else self.tempo
        frame = Frame(line.number, beat, rhythm, bar, count, beats, self.tempo, last.position)
        frame.is_repeated = line.is_repeated
        self.frames.append(frame)
        self.check_bar_line(frame.begins_bar)

    def _first(self, line: Line, rhythm: str) -> Frame:
        if rhythm != "pulse":
            line.fail(
                f"the first frame is the starting position, on beat 0, and cannot be `{rhythm}`"
            )
        if self.lead:
            self.beats, self.tempo = self.lead[0].beats, self.lead[0].tempo
        if self.upbeat >= self.beats:
            message = f"an upbeat must be under the bar's {self.beats} beats"
            self.reporter.error(self.upbeat_line, message, relies_on=["beats"])
            self.reporter.unread.setdefault("upbeat", self.upbeat_line)
        count = self.beats - self.upbeat
        bar = self.lead[0].bar if self.lead else 0
        self._is_numbered = bool(bar)
        return Frame(line.number, 0.0, rhythm, bar, count, self.beats, self.tempo, UNWRITTEN)

    def set_tempo(self, tempo: float) -> None:
        self.tempo = tempo
        if self.frames and not self.bar_line:
            self.frames[-1].tempo = tempo

    def set_beats(self, beats: int) -> None:
        """For this bar if it has only just begun, and otherwise from the next."""
        self.beats = beats
        if self.frames and self.frames[-1].begins_bar and not self.bar_line:
            self.frames[-1].beats = beats

    def expect_bar(self, line: Line, number: int) -> None:
        if line.is_repeated:  # it only marks where the next frame's lines begin
            self.bar_line = self.bar_line or (line.number, 0)
            return
        if not self.frames:
            line.fail("the first frame is the starting position, which comes before the first bar")
        if self.bar_line and self.bar_line[1]:
            line.fail(f"bar {self.bar_line[1]} on line {self.bar_line[0]} has no frames")
        self.bar_line = line.number, number

    def finish(self) -> None:
        """A bar line at the very end checks the last bar."""
        if self.bar_line and self.bar_line[1] and self.frames[-1].count < self.frames[-1].beats:
            self._report_bar(self.frames[-1], self.frames[-1].bar + 1)

    def check_bar_line(self, begins_bar: bool) -> None:
        if self.bar_line is None or not self.bar_line[1]:
            self.bar_line = None
            return
        before, frame = self.frames[-2:]
        line, number = self.bar_line
        if frame.rhythm != "pulse":
            self.reporter.error(
                line, f"a bar begins on a beat; put this after `frame {frame.rhythm}`"
            )
            self.bar_line = None
            return
        if not self._is_numbered and begins_bar and frame.bar == 1:  # an excerpt may begin anywhere
            for each in self.frames:
                each.bar += number - 1
        is_wrong = not begins_bar or frame.bar != number
        if is_wrong and not (begins_bar and self._is_number_doubted):
            self._report_bar(before, number)
        # The count goes on from what is written, so that one slip is not told at every later bar.
        frame.bar, frame.count, frame.beats = number, 1, self.beats if is_wrong else frame.beats
        for keyword in _ON_THIS_BAR:
            self.reporter.unread.pop(keyword, None)
        self._is_number_doubted = is_wrong and not self._is_number_doubted
        self.bar_line, self._is_numbered = None, True

    def _report_bar(self, before: Frame, number: int) -> None:
        assert self.bar_line
        if before.count == before.beats:
            cause = f"by the count of frames, this is bar {before.bar + 1}"
        elif before.bar < number:
            cause = (
                f"bar {before.bar} has only {before.count} of its {before.beats} beats; "
                "is a `frame` missing?"
            )
        else:
            extra = f"{before.count} beat{'s' * (before.count > 1)}"
            cause = f"there are {extra} too many before it".replace("are 1 ", "is 1 ")
            if before.bar == 1 and not self._is_numbered:
                cause += f"; for an upbeat, put `upbeat {before.count}` in the header"
        message = f"bar {number} cannot begin here: {cause}"
        self.reporter.error(self.bar_line[0], message, relies_on=_ON_COUNT)
