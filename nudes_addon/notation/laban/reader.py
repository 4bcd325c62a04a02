"""Reads a `.laban` text."""

from collections.abc import Callable, Collection

from ...problems import quoted, suggestion
from ..limits import MAX_BAR_BEATS, TEMPOS, check_count
from ..lines import Line, dancer_names, folded, lines_after_version, other_dancer
from ..words import Reporter
from .grammar import signs_of
from .macros import Macros, Written
from .score import MAX_BEATS, MAX_SIGNS, START, VERSION, Repeat, Score, Sign, Staff
from .vocabulary import STYLES

_FARTHEST = 1000  # metres


def read_laban(text: str, source: str) -> Score:
    reporter = Reporter(source)
    lines = lines_after_version(text, "laban", VERSION, reporter)
    check_count(text, r"^[ \t]*[0-9]", MAX_SIGNS, "signs", reporter)
    return Reader(reporter).read(list(lines))


class Reader:
    def __init__(self, reporter: Reporter) -> None:
        self.reporter, self.score = reporter, Score(reporter.source)
        self.macros = Macros(self._written)
        self.names: list[str] = []
        self.bar: int | None = None  # 0 is the starting position
        self.present = 0  # the dancer
        self.size = 0  # in signs, with those of macros that are not written out yet
        self.settings: dict[str, Callable[[Line], None]] = {
            **dict.fromkeys(("title", "beats", "tempo", "style"), self._header),
            **{"repeat": self._repeat, "dancer": self.dancer, "figure": self._figure},
            **{"at": self._place, "under-way": self._under_way},
        }

    def read(self, lines: list[Line]) -> Score:
        # A macro may be used before the place where it is written.
        lines = list(self.macros.without_definitions(lines, {"bar", "start", *self.settings}))
        self.names, timed = dancer_names(lines), []
        for line in lines:
            if line.keyword in self.settings:
                self.settings[line.keyword](line)
            elif line.keyword in ("start", "bar"):
                self._open(line)
            else:
                timed.append((self.staff, self.bar == 0, self._timed(line)))
        for staff, is_start, written in timed:
            staff.signs += [sign.at(START) if is_start else sign for sign in written.signs()]
        return self.finished()

    def finished(self) -> Score:
        score = self.score
        if not any(staff.signs for staff in score.staffs):
            self.reporter.fail(None, "the score has no signs")
        before = 0
        for each in sorted(score.repeats):
            if each.first <= before:
                self.reporter.fail(each.lines[0], f"bar {each.first} is in another repeat already")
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
        if staffs and staffs[0].line is None:
            line.fail("the lines above this one need a `dancer` before them too")
        if name and folded(name) in (folded(each.name) for each in staffs):
            line.fail(f"there is a dancer {quoted(name)} already; write each one's bars together")
        staffs.append(Staff(name=name, line=line.number))
        self.bar, self.present = None, len(staffs) - 1

    def _figure(self, line: Line) -> None:
        self.staff.figure = line.rest() or line.word("a figure's name or path")
        self.staff.figure_line = line.number

    def _place(self, line: Line) -> None:
        right, forward = (
            line.value(f"metres {way}", -_FARTHEST, _FARTHEST) for way in ("right", "forward")
        )
        line.end()
        self.staff.place = complex(forward, right)

    def _under_way(self, line: Line) -> None:
        line.end()
        self.staff.is_under_way = True

    def _open(self, line: Line) -> None:
        if line.keyword == "start":
            self.bar = 0
        elif line.peek():
            self.bar = line.whole("its number", 1, MAX_BEATS // self.score.beats)
        else:
            self.bar = (self.bar or 0) + 1
        line.end()
        self.staff.bar_lines.setdefault(self.bar, line.number)

    def _timed(self, line: Line) -> Written:
        is_counted = not line.keyword[0].isalpha()
        if self.bar == 0 and not is_counted:
            return self._counted(line.whole_again(), 0.0)
        if not is_counted:
            known = [*self.settings, "bar", "start", "macro"]
            hint = suggestion(line.keyword, known) if self.bar is None or not line.peek() else ""
            line.fail(f"a line begins with its beat, and not with {quoted(line.keyword)}{hint}")
        if not self.bar:
            line.fail("a sign with a beat needs a `bar` line before it")
        line, beats = line.whole_again(), self.score.beats
        line.keyword = f"bar {self.bar}"
        if (beat := line.fraction("a beat", 0, MAX_BEATS)) >= beats + 1 or beat < 1:
            line.fail(f"a bar has {beats} beats from 1, and so no beat {beat:g}")
        return self._counted(line, (self.bar - 1) * beats + beat - 1)

    def signs(self, line: Line, beat: float) -> list[Sign]:
        """Of the words that are left."""
        return self._counted(line, beat).signs()

    def _counted(self, line: Line, beat: float) -> Written:
        written = self._written(line, beat)
        self.size += written.size
        if self.size > MAX_SIGNS:
            line.fail(f"over the limit of {MAX_SIGNS:,} signs")
        return written

    def _written(self, line: Line, beat: float) -> Written:
        if line.optional(("do",)):
            written = self.macros.called(line, beat)
        else:
            written = Written.of(signs_of(line, beat, self._partner))
        if written.end > MAX_BEATS:
            line.fail(f"over the limit of {MAX_BEATS:,} beats")
        return written

    def _partner(self, line: Line, also: Collection[str]) -> int:
        return other_dancer(line, self.names, self.present, also)
