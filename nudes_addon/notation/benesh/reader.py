"""Reads a `.ben` text as a Score."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path

from ...problems import quoted, suggestion
from ..limits import MAX_BAR_BEATS, TEMPOS, check_count
from ..lines import Line, dancer_names, lines_after_version
from ..words import Reporter
from . import notes, travelling
from .carrying import Carrier
from .counting import MAX_FRAMES, Counter, beats_held
from .named import named_position
from .repeats import times_and_side, written_out
from .score import RHYTHMS, VERSION, Score
from .signs import KEYWORDS, Signs, read_via
from .styles import STYLES

_HEADER = ("title", "style", "upbeat", "dancer", "figure")


def read_score(text: str, source: str) -> Score:
    reporter = Reporter(source)
    unread = lines_after_version(text, "benesh", VERSION, reporter)
    check_count(text, r"^[ \t]*frame\b", MAX_FRAMES, "frames", reporter)
    lines = list(unread)
    names = dancer_names(lines)
    starts = [row for row, line in enumerate(lines) if line.keyword == "dancer"]
    header, staves = lines[: starts[0]] if starts else [], list[Score]()
    if frame := next((line for line in header if line.keyword == "frame"), None):
        frame.fail("in a score with `dancer` lines, the first comes before any frame")
    spans = list(pairwise([*(starts or [0]), len(lines)]))
    written = written_out(header + lines[start:end] for start, end in spans)
    for (start, _), own in zip(spans, written, strict=True):
        last = lines[start].number if starts else text.rstrip().count("\n") + 1
        staves.append(_Reader(source, reporter, staves, names).read(own, last))
    staves[0].partners, staves[0].notices = staves[1:], list(reporter.notices.values())
    return staves[0]


class _Reader:
    """Of one stave."""

    def __init__(
        self, source: str, reporter: Reporter, earlier: list[Score], names: list[str]
    ) -> None:
        self.names = names  # of all the dancers
        self.score, self.reporter = Score(source, number=len(earlier)), reporter
        self.counter = Counter(reporter, earlier[0].frames if earlier else [])
        self.carrier = Carrier(reporter)
        self.traveller = travelling.Traveller(self.counter.frames, self.carrier, reporter)
        self.legatos, self.legato_line = 0, 0  # how many have begun, and the one that is open
        self.opens, self.is_shut = 0, False  # repeats that wait for a frame; one has just ended
        self.signs = Signs()
        self.comments: list[str] = []  # for the frame that comes next
        self.named: dict[str, Signs] = {}
        self.statements: dict[str, Callable[[Line], None]] = {
            **dict.fromkeys(KEYWORDS, self._sign),
            **dict.fromkeys(_HEADER, self._header),
            **{"frame": self._frame, "hold": self._hold, "bar": self._bar},
            **{"tempo": self._tempo, "beats": self._beats},
            **{"position": self._position, "comment": self._comment},
            **dict.fromkeys(travelling.KEYWORDS, self._travel),
            **dict.fromkeys(notes.KEYWORDS, self._note),
            **{"legato": self._legato, "repeat": self._repeat},
        }

    def read(self, lines: Iterable[Line], last: int) -> Score:
        """`last` is the line to blame if there is no frame."""
        for line in travelling.travel_first(lines):
            if line.keyword not in self.statements:
                known = suggestion(line.keyword, self.statements)
                line.fail(f"unknown word {quoted(line.keyword)}{known}")
            self.statements[line.keyword](line)
        if not self.counter.frames:
            whose = "this dancer" if self.score.dancer else "the score"
            self.reporter.fail(last, f"{whose} has no `frame`")
        self._settle()
        self.counter.finish()
        self.traveller.finish()
        if self.legato_line:
            self.reporter.fail(self.legato_line, "this `legato` has no `legato end`")
        self.score.frames = self.counter.frames
        self.score.frames[-1].comments += self.comments
        return self.score

    def _settle(self) -> None:
        """Gives the signs read so far to the frame that they are in."""
        if self.signs.values:
            self.carrier.apply(self.signs)
            self.signs = Signs()
        if self.counter.frames:
            self.counter.frames[-1].position = self.carrier.position

    def _need_frame(self, line: Line) -> None:
        if not self.counter.frames:
            line.fail(f"`{line.keyword}` belongs in a frame; put a `frame` line before it")
        if self.opens or self.is_shut:
            line.fail(f"`{line.keyword}` needs a `frame` between it and the `repeat` before it")
        if self.counter.bar_line:
            line.fail(
                f"`{line.keyword}` needs a `frame` between it and the `bar` on line "
                f"{self.counter.bar_line[0]}, which stands before its bar's first frame"
            )

    def _sign(self, line: Line) -> None:
        if line.keyword != "turnout":
            self._need_frame(line)
        elif self.counter.bar_line or not self.counter.frames:
            ahead = Signs()
            ahead.read(line)
            self._settle()
            self.carrier.apply(ahead)
            return
        if line.keyword[1:] in ("hand", "foot") and line.optional(["via"]):
            self.counter.frames[-1].vias.update([read_via(line)])
        else:
            self.signs.read(line)

    def _travel(self, line: Line) -> None:
        self._need_frame(line)
        self.traveller.read(line)

    def _note(self, line: Line) -> None:
        self._need_frame(line)
        self.counter.frames[-1].notes += notes.read_notes(line, self.names, self.score.number)

    def _legato(self, line: Line) -> None:
        self._need_frame(line)
        ends = bool(line.optional(["end"]))
        line.end("end")
        if ends and not self.legato_line:
            line.fail("`legato end` has no `legato` before it")
        if self.legato_line and not ends:
            line.fail(f"the `legato` on line {self.legato_line} has not ended")
        self.legatos, self.legato_line = self.legatos + (not ends), line.number * (not ends)

    def _repeat(self, line: Line) -> None:
        if not self.counter.frames:
            line.fail("the first frame is the starting position, which comes before any `repeat`")
        self._settle()
        if line.optional(["end"]):
            self.counter.frames[-1].closes.append(times_and_side(line))
            self.is_shut = True
        else:
            self.opens += 1

    def _header(self, line: Line) -> None:
        if self.counter.frames:
            line.fail(f"`{line.keyword}` belongs in the header, before the first frame")
        if line.keyword in ("title", "dancer", "figure"):
            if not line.text and line.keyword != "title":
                line.word("a name")
            setattr(self.score, line.keyword, line.text)
            self.score.figure_line = (
                line.number if line.keyword == "figure" else self.score.figure_line
            )
            return
        if line.keyword == "style":
            self.score.style = line.choice(STYLES)
        else:
            self.counter.upbeat = line.whole("a number of beats", 0, 63)
            self.counter.upbeat_line = line.number
        line.end()

    def _add_frame(self, line: Line, rhythm: str) -> None:
        if not self.counter.bar_line:
            self._settle()
        self.counter.add(line, rhythm)
        frame = self.counter.frames[-1]
        frame.comments, frame.opens = self.comments, self.opens
        frame.legato = self.legatos * bool(self.legato_line)
        self.comments, self.opens, self.is_shut = [], 0, False

    def _frame(self, line: Line) -> None:
        rhythm = line.optional(RHYTHMS) or "pulse"
        line.end(*RHYTHMS)
        self._add_frame(line, rhythm)

    def _hold(self, line: Line) -> None:
        beats = beats_held(line)
        if not self.counter.frames:
            self._need_frame(line)
        for _ in range(beats):
            self._add_frame(line, "pulse")

    def _bar(self, line: Line) -> None:
        self._settle()
        self.counter.expect_bar(line, line.whole("the bar's number", 1, 1_000_000))
        line.end()

    def _tempo(self, line: Line) -> None:
        self.counter.set_tempo(line.value("beats a minute", *TEMPOS))
        self._follow_lead(line, "tempo")
        line.end()

    def _beats(self, line: Line) -> None:
        self.counter.set_beats(line.whole("the beats in a bar", 1, MAX_BAR_BEATS))
        self._follow_lead(line, "beats")
        line.end()

    def _follow_lead(self, line: Line, name: str) -> None:
        counter = self.counter
        if counter.lead and counter.frames:
            beat = counter.frames[-1].beat
            near = (
                f
                for b, f in counter.lead.items()
                if beat - 1 < b <= beat + counter.frames[-1].beats
            )
            if getattr(counter, name) not in [getattr(frame, name) for frame in near]:
                line.fail(f"the first dancer's stave sets the `{name}`, and has another here")

    def _comment(self, line: Line) -> None:
        is_ahead = self.counter.bar_line or self.opens or not self.counter.frames
        if line.text:
            (self.comments if is_ahead else self.counter.frames[-1].comments).append(line.text)

    def _position(self, line: Line) -> None:
        self._need_frame(line)
        name, mirror = line.word("a position's name"), bool(line.optional(["mirror"]))
        line.end("mirror")
        if name not in self.named:
            self.named[name] = named_position(line, name, Path(self.score.source).parent)
        self._settle()
        self.carrier.apply(self.named[name].called(line.number, mirror != line.is_mirrored))
