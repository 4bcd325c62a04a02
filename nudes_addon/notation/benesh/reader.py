"""Reads a `.ben` text as a Score."""

from collections.abc import Callable
from pathlib import Path

from ...bundled import presets
from ...files import read_text
from ...problems import quoted, suggestion
from ..words import Reporter
from .carrying import Carrier
from .counting import MAX_FRAMES, Counter
from .lines import Line, lines_of
from .score import RHYTHMS, Score
from .signs import KEYWORDS, Signs
from .styles import STYLES

_VERSION = 1
_HEADER = ("title", "style", "upbeat")
TEMPOS = (1.0, 1000.0)


def read_score(text: str, source: str) -> Score:
    return _Reader(source).read(text)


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
    def __init__(self, source: str) -> None:
        self.score, self.reporter = Score(source), Reporter(source)
        self.counter, self.carrier = Counter(self.reporter), Carrier(self.reporter)
        self.signs = Signs()
        self.comments: list[str] = []  # for the frame that comes next
        self.named: dict[str, Signs] = {}
        self.statements: dict[str, Callable[[Line], None]] = {
            **dict.fromkeys(KEYWORDS, self._sign),
            **dict.fromkeys(_HEADER, self._header),
            **{"frame": self._frame, "hold": self._hold, "bar": self._bar},
            **{"tempo": self._tempo, "beats": self._beats},
            **{"position": self._position, "comment": self._comment},
        }

    def read(self, text: str) -> Score:
        for line in _checked_start(text, self.reporter):
            if line.keyword not in self.statements:
                known = suggestion(line.keyword, self.statements)
                line.fail(f"unknown word {quoted(line.keyword)}{known}")
            self.statements[line.keyword](line)
        if not self.counter.frames:
            self.reporter.fail(text.rstrip().count("\n") + 1, "the score has no `frame`")
        self._settle()
        self.counter.finish()
        self.score.frames = self.counter.frames
        self.score.frames[-1].comments += self.comments
        self.score.notices = list(self.reporter.notices.values())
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
        self.signs.read(line)

    def _header(self, line: Line) -> None:
        if self.counter.frames:
            line.fail(f"`{line.keyword}` belongs in the header, before the first frame")
        if line.keyword == "title":
            self.score.title = line.text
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
        self.counter.frames[-1].comments, self.comments = self.comments, []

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
        line.end()

    def _beats(self, line: Line) -> None:
        self.counter.set_beats(line.whole("the beats in a bar", 1, 64))
        line.end()

    def _comment(self, line: Line) -> None:
        is_ahead = self.counter.bar_line or not self.counter.frames
        if line.text:
            (self.comments if is_ahead else self.counter.frames[-1].comments).append(line.text)

    def _position(self, line: Line) -> None:
        self._need_frame(line)
        name, mirror = line.word("a position's name"), bool(line.optional(["mirror"]))
        line.end("mirror")
        if name not in self.named:
            self.named[name] = _named_position(line, name, Path(self.score.source).parent)
        self._settle()
        self.carrier.apply(self.named[name].called(line.number, mirror))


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
