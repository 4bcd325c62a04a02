"""Reads a `.laban` text."""

from collections import defaultdict
from collections.abc import Callable, Collection

from ...problems import NudesError, did_you_mean, quoted
from ..hints import LABAN, keyword_hint, likeliest_keyword
from ..limits import MAX_BAR_BEATS, TEMPOS, check_count
from ..lines import (
    Line,
    dancer_names,
    figure_named,
    folded,
    lines_after_version,
    other_dancer,
    warn_if_off_stage,
    warn_if_replacing,
)
from ..words import Reporter
from .grammar import FIRST_WORDS, signs_of
from .macros import Macros, Written
from .score import MAX_BEATS, MAX_SIGNS, START, VERSION, Repeat, Score, Sign, Staff
from .slips import warn_of_slips
from .vocabulary import STYLES

_FARTHEST = 1000  # metres


def read_laban(text: str, source: str) -> Score:
    reporter = Reporter(source)
    with reporter.gathering():
        lines = lines_after_version(text, LABAN, VERSION, reporter)
        check_count(text, r"^[ \t]*[0-9]", MAX_SIGNS, "signs", reporter)
        return Reader(reporter).read(list(lines))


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
    def __init__(self, reporter: Reporter) -> None:
        self.reporter, self.score = reporter, Score(reporter.source)
        self.macros = Macros(self._written)
        self.names: list[str] = []
        self.bar: int | None = None  # 0 is the starting position
        self.present = 0  # the dancer
        self.size = 0  # in signs, with those of macros that are not written out yet
        # The lines that hold one value: the score's, and each dancer's.
        self.said: dict[str, Line] = {}
        self.said_of: dict[int, dict[str, Line]] = defaultdict(dict)
        self.settings: dict[str, Callable[[Line], None]] = {
            **dict.fromkeys(("title", "beats", "tempo", "style"), self._header),
            **{"repeat": self._repeat, "dancer": self.dancer, "figure": self._figure},
            **{"at": self._place, "under-way": self._under_way},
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
                elif line.keyword in ("start", "bar"):
                    self._open(line)
                else:
                    written = self._timed(line)
                    timed.append((self.staff, self.bar == 0, written))
            except NudesError as error:
                self.reporter.keep(error)
                self.reporter.unread.setdefault(line.keyword, line.number)
        for staff, is_start, written in timed:
            staff.signs += [sign.at(START) if is_start else sign for sign in written.signs()]
        warn_of_slips(self.score, self.reporter)
        return self.finished()

    def finished(self) -> Score:
        score = self.score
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

    def _header(self, line: Line) -> None:
        score = self.score
        warn_if_replacing(line, self.said)
        if line.keyword == "title":
            score.title = line.rest()
        elif self.size or any(staff.signs for staff in score.staffs):
            line.fail(f"`{line.keyword}` holds for the whole score, and goes before any sign")
        elif line.keyword == "beats":
            score.beats = line.whole("the beats in a bar", 1, MAX_BAR_BEATS)
        elif line.keyword == "tempo":
            score.tempo = line.value("beats a minute", *TEMPOS)
        else:
            score.style = line.choice(STYLES)
        line.end()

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

    def _under_way(self, line: Line) -> None:
        line.end()
        self.staff.is_under_way = True

    def _open(self, line: Line) -> None:
        last = self.bar or 0
        self.bar = 0 if line.keyword == "start" else last + 1
        self.reporter.unread.pop("bar", None)
        if self.bar and line.peek():
            self.bar = line.whole("its number", 1, MAX_BEATS // self.score.beats)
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
        line, bar, beats = line.whole_again(), self.bar or 1, self.score.beats
        line.keyword = f"bar {bar}"
        if (beat := line.fraction("a beat", 0, MAX_BEATS)) >= beats + 1 or beat < 1:
            line.error(f"a bar has {beats} beats from 1, and so no beat {beat:g}", ["beats"])
            beat = 1
        return self._counted(line, (bar - 1) * beats + beat - 1)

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
        """Of the words that are left."""
        return self._counted(line, beat).signs()

    def _counted(self, line: Line, beat: float) -> Written:
        written = self._written(line, beat)
        self.size += written.size
        if self.size > MAX_SIGNS:
            line.stop(f"over the limit of {MAX_SIGNS:,} signs")
        return written

    def _written(self, line: Line, beat: float) -> Written:
        if line.optional(("do",)):
            written = self.macros.called(line, beat)
        else:
            written = Written.of(signs_of(line, beat, self._partner))
        if written.end > MAX_BEATS:
            line.stop(f"over the limit of {MAX_BEATS:,} beats")
        return written

    def _partner(self, line: Line, also: Collection[str]) -> int:
        return other_dancer(line, self.names, self.present, also)
