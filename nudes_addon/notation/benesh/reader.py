"""Reads a `.ben` text as a Score."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from ...bundled import presets
from ...files import read_text
from ...problems import quoted, suggestion
from ..lines import Line, lines_of
from ..words import Reporter
from . import notes, travelling
from .carrying import Carrier
from .counting import MAX_FRAMES, Counter
from .repeats import times_and_side, written_out
from .score import RHYTHMS, Score
from .signs import KEYWORDS, Signs, read_via
from .styles import STYLES

_VERSION = 1
_HEADER = ("title", "style", "upbeat", "dancer", "figure")
MAX_DANCERS = 200
TEMPOS = (1.0, 1000.0)


def read_score(text: str, source: str) -> Score:
    reporter = Reporter(source)
    lines = _checked_start(text, reporter)
    starts = [row for row, line in enumerate(lines) if line.keyword == "dancer"]
    if len(starts) > MAX_DANCERS:
        lines[starts[MAX_DANCERS]].fail(f"over the limit of {MAX_DANCERS} dancers")
    header, staves = lines[: starts[0]] if starts else [], list[Score]()
    if frame := next((line for line in header if line.keyword == "frame"), None):
        frame.fail("in a score with `dancer` lines, the first comes before any frame")
    names = [lines[start].text for start in starts]
    for start, end in pairwise([*(starts or [0]), len(lines)]):
        reader = _Reader(source, reporter, staves, names)
        last = lines[start].number if starts else text.rstrip().count("\n") + 1
        staves.append(reader.read([*(line.again() for line in header), *lines[start:end]], last))
    staves[0].partners, staves[0].notices = staves[1:], list(reporter.notices.values())
    return staves[0]


def _checked_start(text: str, reporter: Reporter) -> list[Line]:
    lines = lines_of(text, reporter)
    first = next(lines, None)
    if first is None or first.keyword != "benesh":
        reporter.fail(first.number if first else 1, f"a score begins with `benesh {_VERSION}`")
    if first.whole("the format's version", 1, 1000) > _VERSION:
        first.fail("this score is in a newer format; upgrade NUDES Movement Notation")
    first.end()
    return list(lines)


class _Reader:
    """Of one stave."""

    def __init__(
        self, source: str, reporter: Reporter, earlier: list[Score], names: list[str]
    ) -> None:
        self.names = names  # of all the dancers
        self.score, self.reporter = Score(source, number=len(earlier)), reporter
        self.counter = Counter(reporter, earlier[0].frames if earlier else [])
        self.room = MAX_FRAMES - sum(len(stave.frames) for stave in earlier)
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

    def read(self, lines: list[Line], last: int) -> Score:
        """`last` is the line to blame if there is no frame."""
        for line in travelling.travel_first(written_out(lines)):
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
        if len(self.counter.frames) > self.room:
            line.fail(f"the staves together are over the limit of {MAX_FRAMES:,} frames")
        frame = self.counter.frames[-1]
        frame.comments, frame.opens = self.comments, self.opens
        frame.legato = self.legatos * bool(self.legato_line)
        self.comments, self.opens, self.is_shut = [], 0, False

    def _frame(self, line: Line) -> None:
        rhythm = line.optional(RHYTHMS) or "pulse"
        line.end(*RHYTHMS)
        self._add_frame(line, rhythm)

    def _hold(self, line: Line) -> None:
        beats = line.whole("a number of beats", 1, MAX_FRAMES) if line.peek() else 1
        line.end()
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
        self.counter.set_beats(line.whole("the beats in a bar", 1, 64))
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
            self.named[name] = _named_position(line, name, Path(self.score.source).parent)
        self._settle()
        self.carrier.apply(self.named[name].called(line.number, mirror != line.is_mirrored))


def _named_position(call: Line, name: str, folder: Path) -> Signs:
    """The signs of a score of one frame: the user's own, beside the score, or a built-in one."""
    own = {path.stem.lower(): path for path in (folder / "positions").glob("*.[bB][eE][nN]")}
    known = presets("positions", ".ben") | own
    path = known.get(name) or known.get(name.replace("\u00e9", "e").replace("_", "-"))
    if path is None:
        call.fail(f"unknown position {quoted(name)}{suggestion(name, known)}")
    signs, frames = Signs(), 0
    for line in _checked_start(read_text(path), Reporter(str(path))):
        frames += line.keyword == "frame"
        if line.keyword in KEYWORDS:
            signs.read(line)
        elif frames > 1 or line.keyword not in ("frame", "title", "comment"):
            line.fail("a named position holds a title, one frame and its signs, and nothing else")
    return signs
