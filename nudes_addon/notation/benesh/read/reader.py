"""Reads a `.ben` text as a Score."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path

from ....bundled import presets
from ....problems import NudesError, did_you_mean, quoted
from ...text import margins
from ...text.folder import POSITIONS, Folder
from ...text.group_words import read_group
from ...text.hints import BENESH, keyword_hint, likeliest_keyword, meant
from ...text.limits import MAX_BAR_BEATS, TEMPOS, check_count
from ...text.lines import (
    Line,
    dancer_names,
    figure_named,
    folded,
    lines_after_version,
    warn_if_replacing,
)
from ...text.style_file import own_style, style_named
from ...text.words import Reporter
from ..model import LIMBS, NAMED_RHYTHMS, PLIES, RHYTHMS, VERSION, Position, Score, twin
from . import company, cues, travel
from .barre import BarreKeeper
from .carry_over import Carrier
from .counts import MAX_FRAMES, TOO_MANY_FRAMES, Counter, beats_held
from .named_positions import named_position
from .repeats import times_and_side, written_out
from .signs import KEYWORDS, MissingFrameError, Signs, read_via
from .step_calls import StepCaller, StepLine

_HEADER = ("title", "style", "upbeat", "dancer", "figure", "group", "under-way", *margins.KEYWORDS)
_KEYWORDS = dict.fromkeys(
    [
        *("frame", "hold", "bar", "tempo", "beats", "position", "comment", "legato", "repeat"),
        *("barre", "through", "do"),
        *(*KEYWORDS, *_HEADER, *travel.KEYWORDS, *cues.KEYWORDS, *company.KEYWORDS),
    ]
)
_MOVED_BY: dict[str, tuple[str, ...]] = {
    part: (limb,) for limb, parts in LIMBS.items() for part in parts
}
_MOVED_BY |= {"feet": PLIES["plie"], **PLIES}
_IS_FRAME_MISSING = "; is a `frame` line missing?"


def read_score(text: str, source: str, folder: Folder | None = None) -> Score:
    """`folder` has the user's own positions. It is the source's, unless another is given."""
    reporter, folder = Reporter(source), folder or Folder.of(source)
    with reporter.gathering():
        unread = lines_after_version(text, BENESH, VERSION, reporter)
        check_count(text, r"^[ \t]*frame\b", MAX_FRAMES, "frames", reporter)
        lines = [line if line.keyword in _KEYWORDS else _respelt(line, folder) for line in unread]
        score, *partners = _staves(lines, text.rstrip().count("\n") + 1, reporter, folder)
    score.partners = partners
    score.notices = sorted(reporter.notices.values(), key=lambda notice: notice.line or 0)
    return score


def _respelt(line: Line, folder: Folder) -> Line:
    """Reports an unknown keyword, and gives the line the likeliest one to be read by."""
    word = line.keyword
    line.error(f"unknown word {quoted(word)}{_hint(line, folder)}")
    line.keyword = likeliest_keyword(word, _KEYWORDS) or "position"
    return line


def _hint(line: Line, folder: Folder) -> str:
    word, part = line.keyword, line.keyword[0] + line.peek()
    if word in ("left", "right") and (sided := meant(part, _KEYWORDS)):
        return did_you_mean(sided[:1])
    if word in ("arm", "leg", "left", "right", *LIMBS):
        return "; a limb is written by its hand, elbow, foot or knee, as in `rhand level 2 3`"
    if word == "end":
        return did_you_mean(["repeat end", "legato end"])
    if word[0].isdigit():
        return "; a Benesh line has no beat number, as each `frame` line begins the next beat"
    own = (folded(Path(name).stem) for name in folder.own_presets(POSITIONS))
    names = [*presets("positions", ".ben"), *own]
    if word not in names and (hint := keyword_hint(word, _KEYWORDS, BENESH)):
        return hint
    return did_you_mean(f"position {name}" for name in meant(word, names))


def _staves(lines: list[Line], last_line: int, reporter: Reporter, folder: Folder) -> list[Score]:
    names = dancer_names(lines)
    starts = [row for row, line in enumerate(lines) if line.keyword == "dancer"]
    header = lines[: starts[0]] if starts else []
    frame = next((line for line in header if line.keyword == "frame"), None)
    if frame and not reporter.has_failed(lines[starts[0]].number):
        frame.error("in a score with `dancer` lines, the first comes before any frame")
    if frame:  # the lines before the first `dancer` are read on as a stave of their own
        header, starts, names = [], [0, *starts], ["", *names]
    spans = list(pairwise([*(starts or [0]), len(lines)]))
    written = written_out(header + lines[start:end] for start, end in spans)
    staves = list[Score]()
    for (start, _), own in zip(spans, written, strict=True):
        blamed = lines[start].number if starts else last_line
        staves.append(StaveReader(reporter, folder, staves, names).read(own, blamed))
        # Only the metre and the tempo reach from one stave into the next.
        reporter.unread = {each: 0 for each in ("beats", "tempo") if each in reporter.unread}
    return staves


class StaveReader:
    """Reads the lines of one stave. `earlier` are the staves before it."""

    def __init__(
        self,
        reporter: Reporter,
        folder: Folder,
        earlier: list[Score],
        names: list[str],
        carrier: Carrier | None = None,
    ) -> None:
        """With the `carrier` of another stave, it goes on from the position that that one has."""
        self.names = names  # of all the dancers
        self.score, self.reporter = Score(reporter.source, number=len(earlier)), reporter
        self.folder = folder
        self.counter = Counter(reporter, earlier[0].frames if earlier else [])
        self.most_frames = MAX_FRAMES - sum(len(stave.frames) for stave in earlier)
        self.carrier = carrier or Carrier(reporter)
        self.is_down = False  # Whether the dancer is on the floor, by all that has been read.
        self.traveller = travel.Traveller(self.counter.frames, self.carrier, reporter)
        self.barre = BarreKeeper(self.counter.frames)
        self.legatos, self.legato_line = 0, 0  # how many have begun, and the one that is open
        self.is_legato_of_arms = False
        self.opens, self.is_shut = 0, False  # repeats that wait for a frame; one has just ended
        self.repeat_starts: list[int] = []  # the frames before each repeat that is open
        self.caller: StepCaller | None = None  # It is made for the first `do`.
        self.signs = Signs()
        self.comments: list[str] = []  # for the frame that comes next
        self.named: dict[str, Signs] = {}
        self.said: dict[str, Line] = {}  # this frame's lines, or the header's, that hold one value
        self.statements: dict[str, Callable[[Line], None]] = {
            **dict.fromkeys(KEYWORDS, self._sign),
            **dict.fromkeys(_HEADER, self._header),
            **{"frame": self._frame, "hold": self._hold, "bar": self._bar},
            **{"tempo": self._tempo, "beats": self._beats},
            **{"position": self._position, "comment": self._comment},
            **dict.fromkeys(travel.KEYWORDS, self._travel),
            **dict.fromkeys(cues.KEYWORDS, self._note),
            **dict.fromkeys(company.KEYWORDS, self._company),
            **{"legato": self._legato, "repeat": self._repeat, "barre": self._barre},
            **{"through": self._through, "do": self._do},
        }

    def read(self, lines: Iterable[Line], last: int) -> Score:
        """`last` is the line to blame if there is no frame."""
        for line in travel.travel_first(lines):
            self.take(line)
        return self.finish(last)

    def take(self, line: Line) -> None:
        """Reads one line. A frame's lines of travel must come before its others."""
        if line.is_repeated and self.reporter.has_failed(line.number):
            self._get_past(line, line.keyword)
            return
        try:
            self.statements[line.keyword](line)
        except NudesError as error:
            self.reporter.keep(error, line.number)
            self._get_past(line, line.keyword)
            if isinstance(error, MissingFrameError):
                self._get_past(line, "frame")

    def position(self) -> Position:
        """Returns the position, by all the lines so far."""
        self._settle()
        self.barre.settle()
        return self.carrier.position

    def finish(self, last: int) -> Score:
        if not self.counter.frames:
            whose = "this dancer" if self.score.dancer else "the score"
            self.reporter.error(last, f"{whose} has no `frame`")
            return self.score
        self._end_frame()
        self.counter.finish()
        self.traveller.finish()
        if self.legato_line and "legato" not in self.reporter.unread:
            self.reporter.error(self.legato_line, "this `legato` has no `legato end`")
        self.score.frames = self.counter.frames
        self.score.frames[-1].comments += self.comments
        count_one = next((frame.beat for frame in self.score.frames if frame.begins_bar), 1.0)
        margins = self.score.margins
        self.score.margins = margins._replace(music=margins.music._replace(origin=count_one))
        return self.score

    def _get_past(self, line: Line, keyword: str) -> None:
        """Carries on after a line of this kind that could not be read, or is missing."""
        if keyword == "do":  # Neither its length nor where it leaves the dancer is known.
            for doubted in ("frame", "position", "legato"):
                self._get_past(line, doubted)
        if keyword in ("frame", "hold"):
            self._add_frame(line, "pulse")
        # A frame's lines act together, so the doubt begins where the frame does.
        since = self.counter.frames[-1].line if self.counter.frames else line.number
        self.reporter.unread.setdefault(keyword, since)

    def _settle(self) -> None:
        """Gives the signs read so far to the frame that they are in."""
        if self.signs.values:
            self.carrier.apply(self.signs)
            self.signs = Signs()
        if self.counter.frames:
            self.counter.frames[-1].position = self.carrier.position
            self.counter.frames[-1].is_on_floor = self.is_down

    def _need_frame(self, line: Line) -> None:
        if not self.counter.frames:
            cause = "belongs in a frame; put a `frame` line before it"
        elif isinstance(line, StepLine):
            return
        elif self.opens or self.is_shut:
            cause = "needs a `frame` between it and the `repeat` before it"
        elif self.counter.bar_line:
            cause = (
                f"needs a `frame` between it and the `bar` on line {self.counter.bar_line[0]}, "
                "which stands before its bar's first frame"
            )
        else:
            return
        if self.reporter.has_failed(line.number):  # its keyword is only a guess
            line.fail(cause)
        line.error(f"`{line.keyword}` {cause}")
        self._get_past(line, "frame")

    def _sign(self, line: Line) -> None:
        if line.keyword != "turnout":
            self._need_frame(line)
        elif self.counter.bar_line or not self.counter.frames:
            ahead = Signs()
            ahead.read(line)
            warn_if_replacing(line, self.said)
            self._settle()
            self.carrier.apply(ahead)
            return
        if line.keyword[1:] in ("hand", "foot") and line.optional(["via"]):
            self.counter.frames[-1].vias.update([read_via(line)])
            warn_if_replacing(line, self.said, _IS_FRAME_MISSING)
            if len(self.counter.frames) == 1:
                line.warn("no movement leads to the starting position, so a `via` is not danced")
        else:
            self._give_time(line, [line.keyword], line.lasting(MAX_FRAMES))
            self.signs.read(line)

    def _give_time(self, line: Line, keywords: Iterable[str], beats: float) -> None:
        """Notes the beats, if any are written, that the parts with these signs take to get here."""
        for keyword in keywords if beats else ():
            for name in _MOVED_BY.get(keyword, (keyword,)):
                self.counter.frames[-1].lasting[twin(name) if line.is_mirrored else name] = beats

    def _travel(self, line: Line) -> None:
        self._need_frame(line)
        self.traveller.read(line)
        self.is_down &= not self.counter.frames[-1].move

    def _note(self, line: Line) -> None:
        self._need_frame(line)
        self.counter.frames[-1].notes += cues.read_notes(line, self.names, self.score.number)
        if line.keyword in cues.SIDED:
            warn_if_replacing(line, self.said, _IS_FRAME_MISSING)

    def _company(self, line: Line) -> None:
        self._need_frame(line)
        company.read_line(line, self.counter.frames, self.names, self.score.number)
        if move := self.counter.frames[-1].floor:
            self.is_down = not move.ends_standing

    def _legato(self, line: Line) -> None:
        self._need_frame(line)
        ends = bool(line.optional(["end"]))
        self.is_legato_of_arms = not ends and bool(line.optional(["arms"]))
        line.end("end", "arms")
        if ends and not self.legato_line:
            line.error("`legato end` has no `legato` before it", relies_on=["legato"])
        if self.legato_line and not ends:
            line.error(
                f"the `legato` on line {self.legato_line} has not ended", relies_on=["legato"]
            )
        self.legatos, self.legato_line = self.legatos + (not ends), line.number * (not ends)

    def _through(self, line: Line) -> None:
        self._need_frame(line)
        line.end()
        self.counter.frames[-1].is_through = True

    def _do(self, line: Line) -> None:
        if not self.counter.frames:
            line.fail("the first frame is the starting position, which comes before any `do`")
        if self.legato_line:
            line.fail(f"a step has its own phrasing; end the `legato` on line {self.legato_line}")
        self.caller = self.caller or StepCaller(self)
        self.caller.call(line)
        if self.reporter.has_failed(line.number):
            self.legato_line = 0
            self._get_past(line, "do")

    def _barre(self, line: Line) -> None:
        self._need_frame(line)
        self.barre.read(line)

    def _repeat(self, line: Line) -> None:
        if self.reporter.has_failed(line.number):
            self._get_past(line, "repeat")
            return
        if not self.counter.frames:
            line.fail("the first frame is the starting position, which comes before any `repeat`")
        self._settle()
        if line.optional(["end"]):
            times, mirror = times_and_side(line)
            self.counter.frames[-1].closes.append((times, mirror))
            self.is_shut = True
            self._check_repeat(line, times)
        else:
            self.opens += 1
            self.repeat_starts.append(len(self.counter.frames))

    def _check_repeat(self, line: Line, times: int) -> None:
        """The frames that steps come to are known only when they have been danced once."""
        count = len(self.counter.frames)
        once = count - (self.repeat_starts.pop() if self.repeat_starts else count)
        if count + once * (times - 1) > self.most_frames:
            line.stop(TOO_MANY_FRAMES)

    def _header(self, line: Line) -> None:
        if self.counter.frames:
            line.fail(f"`{line.keyword}` belongs in the header, before the first frame")
        warn_if_replacing(line, self.said)
        if line.keyword == "title":
            self.score.title = line.rest()
        elif line.keyword == "dancer":
            self._dancer(line)
        elif line.keyword == "figure":
            self.score.figure, self.score.figure_line = figure_named(line), line.number
        elif line.keyword == "group":
            self.score.group = read_group(line)
        elif line.keyword == "under-way":
            self.score.is_under_way = True
        elif line.keyword in margins.KEYWORDS:
            self.score.margins = self.score.margins.read(line)
        elif line.keyword == "style":
            self.score.style = name = style_named(line)
            self.score.own_style = own_style(name, self.folder, line.reporter.source, line.number)
        else:
            self.counter.upbeat = line.whole("a number of beats", 0, MAX_BAR_BEATS - 1)
            self.counter.upbeat_line = line.number
        line.end()

    def _dancer(self, line: Line) -> None:
        self.score.dancer = name = line.rest() or line.word("a name")
        self.said.clear()  # a stave may have its own figure or style, in place of the header's
        if folded(name) in map(folded, self.names[: self.score.number]):
            line.warn(f"there is a dancer {quoted(name)} already, and this begins another")

    def _end_frame(self) -> None:
        self._settle()
        self.barre.settle()
        self.carrier.lost_lines.end_frame()
        self.said.clear()

    def _add_frame(self, line: Line, rhythm: str) -> None:
        if not self.counter.bar_line:
            self._end_frame()
        self.counter.add(line, rhythm)
        self.barre.carry_over()
        frame = self.counter.frames[-1]
        frame.comments, frame.opens = self.comments, self.opens
        frame.legato = self.legatos * bool(self.legato_line)
        frame.is_legato_of_arms = self.is_legato_of_arms
        self.comments, self.opens, self.is_shut = [], 0, False

    def _frame(self, line: Line) -> None:
        rhythm = line.optional(RHYTHMS) or "pulse"
        line.end(*NAMED_RHYTHMS)
        self._add_frame(line, rhythm)

    def _hold(self, line: Line) -> None:
        beats = beats_held(line)
        if not self.counter.frames:
            self._need_frame(line)
        for _ in range(beats):
            self._add_frame(line, "pulse")

    def _bar(self, line: Line) -> None:
        self._end_frame()
        self.counter.expect_bar(line, line.whole("the bar's number", 1, 1_000_000))
        line.end()

    def _tempo(self, line: Line) -> None:
        self.counter.set_tempo(line.value("beats a minute", *TEMPOS))
        self._follow_lead(line, "tempo")
        warn_if_replacing(line, self.said)
        line.end()

    def _beats(self, line: Line) -> None:
        beats, self.score.margins = self.score.margins.read_beats(line)
        self.counter.set_beats(beats)
        self._follow_lead(line, "beats")
        warn_if_replacing(line, self.said)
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
                message = f"the first dancer's stave sets the `{name}`, and has another here"
                line.error(message, relies_on=[name])

    def _comment(self, line: Line) -> None:
        is_ahead = self.counter.bar_line or self.opens or not self.counter.frames
        if line.text:
            (self.comments if is_ahead else self.counter.frames[-1].comments).append(line.text)

    def _position(self, line: Line) -> None:
        self._need_frame(line)
        beats = line.lasting(MAX_FRAMES)
        name, mirror = line.word("a position's name"), bool(line.optional(["mirror"]))
        if line.peek() and not mirror and not meant(line.peek(), ["mirror"]):
            joined = f"{name}-{line.peek()}"
            hint = did_you_mean(meant(joined, presets("positions", ".ben")))
            line.fail(f"a position's name is one word, with hyphens for spaces{hint}")
        line.end("mirror")
        if name not in self.named:
            self.named[name] = self._named(line, name)
        self._settle()
        self._give_time(line, self.named[name].called(line.number, mirror).values, beats)
        self.carrier.apply(self.named[name].called(line.number, mirror != line.is_mirrored))

    def _named(self, line: Line, name: str) -> Signs:
        try:
            signs = named_position(line, name, self.folder)
        except NudesError as error:
            if error.source != self.score.source:  # a faulty file is read, and told of, only once
                self.named[name] = Signs()
            raise
        self.reporter.notices |= {notice: notice for notice in signs.notices}
        return signs
