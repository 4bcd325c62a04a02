"""Reads a `.laban` text."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection

from ....problems import NudesError, did_you_mean, quoted
from ...text import margins
from ...text.folder import Folder
from ...text.group_words import read_group
from ...text.hints import LABAN, keyword_hint, likeliest_keyword
from ...text.limits import TEMPOS, check_count
from ...text.lines import (
    Line,
    dancer_names,
    figure_named,
    folded,
    other_dancer,
    version_and_lines,
    warn_if_off_stage,
    warn_if_replacing,
)
from ...text.style_file import style_named
from ...text.words import Reporter
from ..model import MAX_BEATS, MAX_SIGNS, START, VERSION, Repeat, Score, Sign, Staff
from .calls import CallReader
from .grammar import FIRST_WORDS, signs_of
from .macros import Macros, Written
from .slips import warn_of_slips
from .tempos import Timing

_FARTHEST = 1000  # metres


def read_laban(text: str, source: str, folder: Folder | None = None) -> Score:
    """`folder` has the user's own steps and positions. It is the source's, unless one is given."""
    reporter = Reporter(source)
    with reporter.gathering():
        version, lines = version_and_lines(text, LABAN, VERSION, reporter)
        check_count(text, r"^[ \t]*[0-9]", MAX_SIGNS, "signs", reporter)
        return Reader(reporter, version, folder or Folder.of(source)).read(list(lines))


def _respell(lines: list[Line], keywords: list[str]) -> None:
    """Reports each misspelt keyword, and gives its line the right one to be read by."""
    for line in lines:
        word = line.keyword
        if not word[0].isalpha() or word in FIRST_WORDS or word in keywords:
            continue
        if keyword := likeliest_keyword(word, keywords):
            line.error(f"unknown word {quoted(word)}{did_you_mean([keyword])}")
            line.keyword = keyword


class Reader:
    def __init__(self, reporter: Reporter, version: int = 1, folder: Folder | None = None) -> None:
        self.reporter, self.score = reporter, Score(reporter.source, folder=folder)
        self.calls = CallReader(reporter, folder)
        self.version, self.timing = version, Timing(reporter)
        self.macros = Macros(self._written)
        self.names: list[str] = []
        self.bar: int | None = None  # 0 is the starting position
        self.has_bar_signs = False  # since the last `bar` line
        self.is_past_first_bar = False  # on any staff
        self.present = 0  # the dancer
        self.size = 0  # in signs, with those of macros that are not written out yet
        # The lines that hold one value: the score's, and each dancer's.
        self.said: dict[str, Line] = {}
        self.said_of: dict[int, dict[str, Line]] = defaultdict(dict)
        self.settings: dict[str, Callable[[Line], None]] = {
            **{"title": self._title, "beats": self._beats, "tempo": self._tempo},
            "style": self._style,
            **{"repeat": self._repeat, "dancer": self.dancer, "figure": self._figure},
            **{"at": self._place, "under-way": self._under_way, "group": self._group},
            **dict.fromkeys(margins.KEYWORDS, self._margin),
        }

    def read(self, lines: list[Line]) -> Score:
        outside_macros = dict.fromkeys(["bar", "start", *self.settings])
        _respell(lines, [*outside_macros, "macro", "end"])
        # A macro may be used before the place where it is written.
        lines = list(self.macros.without_definitions(lines, outside_macros))
        self.names, timed = dancer_names(lines), []
        for line in lines:
            try:
                if line.keyword in self.settings:
                    self.settings[line.keyword](line)
                    if self.bar and line.keyword in ("beats", "tempo", "style"):
                        self.staff.timing_lines.append((self.bar, -math.inf, line.number))
                elif line.keyword in ("start", "bar"):
                    self._open(line)
                else:
                    written = self._timed(line)
                    timed.append((self.staff, self.bar or 0, written))
            except NudesError as error:
                self.reporter.keep(error)
                self.reporter.unread.setdefault(line.keyword, line.number)
        for staff, bar, written in timed:
            signs = [sign if bar else sign.at(START) for sign in written.signs()]
            staff.signs += self.without_tempos(signs)
            staff.timing_lines += [(bar, e.beat, e.line) for e in signs if e.kind == "tempo"]
        self.score.time = self.timing.tempo_map()
        warn_of_slips(self.score, self.reporter)
        return self.finished()

    def without_tempos(self, signs: list[Sign]) -> list[Sign]:
        """Those go to the score's time, as they are no one dancer's."""
        for sign in signs:
            if sign.kind == "tempo" and sign.amount:
                self.timing.set_tempo(max(sign.beat, 0.0), sign.amount, sign.line)
        return [sign for sign in signs if sign.kind != "tempo"]

    def finished(self) -> Score:
        score = self.score
        score.time = self.timing.tempo_map()
        self.timing.warn_of_idle_changes(score.end)
        if not (self.reporter.errors or any(staff.signs for staff in score.staffs)):
            self.reporter.fail(None, "the score has no signs")
        before = 0
        for each in sorted(score.repeats):
            if each.first <= before:
                self.reporter.error(each.lines[0], f"bar {each.first} is in another repeat already")
            before = each.last
        score.notices += self.reporter.notices.values()
        return score

    @property
    def staff(self) -> Staff:
        if not self.score.staffs:
            self.score.staffs.append(Staff())
        return self.score.staffs[self.present]

    def _title(self, line: Line) -> None:
        warn_if_replacing(line, self.said)
        self.score.title = line.rest()

    def _margin(self, line: Line) -> None:
        warn_if_replacing(line, self.said)
        self.score.margins = self.score.margins.read(line)

    def _style(self, line: Line) -> None:
        warn_if_replacing(line, self.said)
        self._check_header(line)
        self.score.style = style_named(line)
        self.score.style_line = line.number

    def _tempo(self, line: Line) -> None:
        self._check_header(line, "for a change, begin with its beat in a bar, as in `1 tempo 60`")
        self.timing.set_tempo(0.0, line.value("beats a minute", *TEMPOS), line.number)
        line.end()

    def _beats(self, line: Line) -> None:
        if self._is_in_header() or not self.bar:
            warn_if_replacing(line, self.said)
            self._check_header(line, "for a change, put it straight after a `bar` line")
            beats, self.score.margins = self.score.margins.read_beats(line)
            self.timing.begin_with(beats, line.number)
            line.end()
        elif self.has_bar_signs:
            line.fail("the metre changes at a bar line, so `beats` goes straight after its `bar`")
        else:
            self.change_metre(line, self.bar, not self.present)

    def change_metre(self, line: Line, bar: int, may_lead: bool = True) -> None:
        """The line is past its `beats`."""
        beats, self.score.margins = self.score.margins.read_beats(line)
        line.end()
        self.timing.set_metre(bar, beats, line, may_lead)

    def _is_in_header(self) -> bool:
        """In version 1, the header goes on past any `bar` line as far as the first sign."""
        if self.size or any(staff.signs for staff in self.score.staffs):
            return False
        return self.version == 1 or not self.is_past_first_bar

    def _check_header(self, line: Line, advice: str = "") -> None:
        """`advice` tells how to change the value part of the way through a text."""
        is_typed = any(staff.bar_lines for staff in self.score.staffs)
        if not self._is_in_header():
            message = f"this `{line.keyword}` is for the whole score, and goes before any sign"
            line.fail(f"{message}; {advice}" if advice and is_typed else message)
        if advice and (self.bar or 1) > 1:
            cure = "begin with `laban 2`" if line.keyword == "beats" else "give it a beat"
            line.warn(
                f"with no sign above it, this `{line.keyword}` holds from bar 1; "
                f"for a change in bar {self.bar}, {cure}"
            )

    def _repeat(self, line: Line) -> None:
        line.optional(("bar", "bars"))
        line.split(r"(?<=\d)-(?=\d)")
        first = last = line.whole("its first bar", 1, MAX_BEATS)
        if line.optional(("to", "-")) or line.peek().isdecimal():
            last = line.whole("its last bar", first, MAX_BEATS)
        times = line.whole("a number", 2, 1000) if line.optional(("times",)) else 2
        is_alternating = bool(line.optional(("alternating", "mirrored")))
        line.end("times", "alternating")
        self.score.repeats.append(Repeat(first, last, times, is_alternating, (line.number,)))

    def dancer(self, line: Line) -> None:
        staffs, name = self.score.staffs, line.rest()
        if len(staffs) == 1 and staffs[0].line is None:
            line.error("the lines above this one need a `dancer` before them too")
            self.names.insert(0, "")
        if name and folded(name) in (folded(each.name) for each in staffs):
            line.error(f"there is a dancer {quoted(name)} already; write each one's bars together")
        staffs.append(Staff(name=name, line=line.number))
        self.bar, self.present = None, len(staffs) - 1

    def _figure(self, line: Line) -> None:
        self.staff.figure, self.staff.figure_line = figure_named(line), line.number
        warn_if_replacing(line, self.said_of[self.present])

    def _place(self, line: Line) -> None:
        right, forward = (
            line.value(f"metres {way}", -_FARTHEST, _FARTHEST) for way in ("right", "forward")
        )
        line.end()
        self.staff.place = complex(forward, right)
        warn_if_replacing(line, self.said_of[self.present])
        warn_if_off_stage(line, right, forward)

    def _group(self, line: Line) -> None:
        self.staff.group = read_group(line)
        warn_if_replacing(line, self.said_of[self.present])

    def _under_way(self, line: Line) -> None:
        line.end()
        self.staff.is_under_way = True

    def _open(self, line: Line) -> None:
        last = self.bar or 0
        self.bar = 0 if line.keyword == "start" else last + 1
        self.has_bar_signs = False
        self.reporter.unread.pop("bar", None)
        if self.bar and line.peek():
            self.bar = line.whole("its number", 1, self.timing.most_bars)
        self.is_past_first_bar |= self.bar > 1
        line.end()
        first_line = self.staff.bar_lines.setdefault(self.bar, line.number)
        if first_line != line.number:
            name = f"bar {self.bar}" if self.bar else "`start`"
            line.warn(
                f"{name} is on line {first_line} too, and the signs of both are danced at once; "
                f"is this bar {last + 1}, or is a `dancer` line missing?"
            )
        elif 0 < self.bar < last:
            line.warn(f"bar {self.bar} is danced before bar {last}, above; is this bar {last + 1}?")

    def _timed(self, line: Line) -> Written:
        is_counted = not line.keyword[0].isalpha()
        if self.bar == 0 and not is_counted:
            return self._counted(line.whole_again(), 0.0)
        if not is_counted:
            return self._without_beat(line)
        if not self.bar:
            self._lacks_bar(line, "a sign with a beat needs a `bar` line before it")
        line, bar = line.whole_again(), self.bar or 1
        line.keyword, metre = f"bar {bar}", self.timing.metre_of(bar)
        if (beat := line.fraction("a beat", 0, MAX_BEATS)) >= metre.beats + 1 or beat < 1:
            message = f"a bar has {metre.beats} beats from 1, and so no beat {beat:g}"
            source = f"; the metre changes on line {metre.line}" * (metre.bar > 1)
            line.error(message + source, ["beats"])
            beat = 1
        self.has_bar_signs = True
        return self._counted(line, self.timing.count_in(bar) + beat - 1)

    def _without_beat(self, line: Line) -> Written:
        """Reports a line outside `start` that begins with a word."""
        word = line.keyword
        if word not in FIRST_WORDS:
            line.fail(f"unknown word {quoted(word)}{keyword_hint(word, FIRST_WORDS, LABAN)}")
        message = f"a line begins with its beat, and not with {quoted(word)}"
        if self.bar:
            line.fail(message)
        self._lacks_bar(line, f"{message}; for the starting position, put `start` before it")
        return self._counted(line.whole_again(), 0.0)

    def _lacks_bar(self, line: Line, message: str) -> None:
        """Only the first of the signs that lack their `bar` or `start` is told of."""
        line.error(message, relies_on=["bar"])
        self.reporter.unread.setdefault("bar", line.number)

    def signs(self, line: Line, beat: float) -> list[Sign]:
        """Of the words that are left, for a staff."""
        return self.without_tempos(self._counted(line, beat).signs())

    def _counted(self, line: Line, beat: float) -> Written:
        written = self._written(line, beat)
        self.size += written.size
        if self.size > MAX_SIGNS:
            line.stop(f"over the limit of {MAX_SIGNS:,} signs")
        return written

    def _written(self, line: Line, beat: float) -> Written:
        if line.optional(("do",)):
            written = self._done(line, beat)
        elif line.optional(("position",)):
            written = Written.of([self.calls.position(line, beat)])
        else:
            written = Written.of(signs_of(line, beat, self._partner))
        if written.end > MAX_BEATS:
            line.stop(f"over the limit of {MAX_BEATS:,} beats")
        return written

    def _done(self, line: Line, beat: float) -> Written:
        """Reads a line that is past its `do`. A macro goes before a step of the same name."""
        name = line.peek()
        if not name or self.macros.has(name):
            return self.macros.called(line, beat)
        metre = self.timing.metre_of(self.bar or 1).beats
        try:
            return Written.of([self.calls.steps(line.again(), beat, metre)])
        except NudesError as error:
            if error.source == self.score.source and self.macros.may_be_meant(name):
                return self.macros.called(line, beat)  # It fails, and offers that macro.
            is_unknown = error.message.startswith("unknown") or "names no step" in error.message
            if is_unknown and quoted(name) in error.message.lower():
                error.message = f"unknown macro {quoted(name)}, and as a step: {error.message}"
            raise

    def _partner(self, line: Line, also: Collection[str]) -> int:
        return other_dancer(line, self.names, self.present, also)
