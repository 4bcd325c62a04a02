"""Reads a `.laban` text."""

import math
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from ...problems import quoted, suggestion
from ..benesh.reader import TEMPOS
from ..lines import STAR_OR_HASH, Line, lines_of, other_dancer
from ..words import Reporter
from .grammar import signs_of
from .score import MAX_BEATS, MAX_DANCERS, MAX_SIGNS, START, Repeat, Score, Sign, Staff
from .vocabulary import STYLES

VERSION = 1
_MAX_DEPTH = 16  # of macros within macros
_FARTHEST = 1000  # metres
_PARAMETER = re.compile(r"\$([^\W\d]\w*)")


@dataclass(eq=False)
class _Macro:
    line: Line
    parameters: list[str]
    body: list[Line] = field(default_factory=list)


def read_laban(text: str, source: str) -> Score:
    reporter = Reporter(source)
    lines = list(lines_of(text, reporter, STAR_OR_HASH))
    check_version(lines, "laban", VERSION, reporter)
    return Reader(reporter).read(lines[1:])


def check_version(lines: list[Line], word: str, known: int, reporter: Reporter) -> None:
    if not lines or lines[0].keyword != word:
        reporter.fail(lines[0].number if lines else 1, f"the file must begin with `{word} {known}`")
    if (version := lines[0].whole("a version", 1, 10**6)) > known:
        lines[0].fail(
            f"this is `{word} {version}`, which needs a newer release; this reads {known}"
        )
    lines[0].end()


class Reader:
    def __init__(self, reporter: Reporter) -> None:
        self.reporter, self.score = reporter, Score(reporter.source)
        self.macros: dict[str, _Macro] = {}
        self.names: list[str] = []
        self.bar: int | None = None  # 0 is the starting position
        self.present = 0  # the dancer
        self.work = 0
        self.settings: dict[str, Callable[[Line], None]] = {
            **dict.fromkeys(("title", "beats", "tempo", "style"), self._header),
            **{"repeat": self._repeat, "dancer": self.dancer, "figure": self._figure},
            **{"at": self._place, "under-way": self._under_way},
        }

    def read(self, lines: list[Line]) -> Score:
        lines = self._without_macros(lines)
        self.names = [line.text for line in lines if line.keyword == "dancer"]
        for line in lines:
            if line.keyword in self.settings:
                self.settings[line.keyword](line)
            elif line.keyword in ("start", "bar"):
                self._open(line)
            else:
                self.staff.signs += self._timed(line)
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

    def _without_macros(self, lines: list[Line]) -> list[Line]:
        """So that one may be used before the place where it is written."""
        others, macro = list[Line](), None
        for line in lines:
            if line.keyword == "macro" and macro is None:
                name, *parameters = (
                    line.word("a name"),
                    *line.rest().lower().replace("$", "").replace(",", " ").split(),
                )
                if name in self.macros:
                    line.fail(
                        f"there is a macro {quoted(name)} on line {self.macros[name].line.number}"
                    )
                macro = self.macros[name] = _Macro(line, parameters)
            elif line.keyword == "end":
                if macro is None:
                    line.fail("this `end` has no `macro`")
                line.optional(("macro",))
                line.end()
                macro = None
            elif macro and line.keyword in ("macro", "bar", "start", *self.settings):
                line.fail(f"the macro on line {macro.line.number} needs an `end` before this")
            else:
                (macro.body if macro else others).append(line)
        if macro:
            macro.line.fail("this macro has no `end`")
        return others

    def _header(self, line: Line) -> None:
        score = self.score
        if line.keyword == "title":
            score.title = line.rest()
        elif any(staff.signs for staff in score.staffs):
            line.fail(f"`{line.keyword}` holds for the whole score, and goes before any sign")
        elif line.keyword == "beats":
            score.beats = line.whole("the beats in a bar", 1, 64)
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
        if len(staffs) >= MAX_DANCERS:
            line.fail(f"over the limit of {MAX_DANCERS} dancers")
        if staffs and staffs[0].line is None:
            line.fail("the lines above this one need a `dancer` before them too")
        if name and name.lower() in (each.name.lower() for each in staffs):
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

    def _timed(self, line: Line) -> list[Sign]:
        is_counted = not line.keyword[0].isalpha()
        if self.bar == 0 and not is_counted:
            return [sign.at(START) for sign in self.signs(line.whole_again(), 0.0)]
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
        return self.signs(line, (self.bar - 1) * beats + beat - 1)

    def signs(self, line: Line, beat: float, calling: tuple[str, ...] = ()) -> list[Sign]:
        """Of the words that are left."""
        found = (
            self._called(line, beat, calling)
            if line.optional(("do",))
            else signs_of(line, beat, self._partner)
        )
        self._spend(line, 1 + len(found) * (not calling))
        if any(sign.end > MAX_BEATS for sign in found):
            line.fail(f"over the limit of {MAX_BEATS:,} beats")
        return found

    def _spend(self, line: Line, work: int) -> None:
        self.work += work
        if self.work > 2 * MAX_SIGNS:
            line.fail(f"over the limit of {MAX_SIGNS:,} signs")

    def _partner(self, line: Line, also: Collection[str]) -> int:
        return other_dancer(line, self.names, self.present, also)

    def _called(self, line: Line, beat: float, calling: tuple[str, ...]) -> list[Sign]:
        line.keyword = "do"
        if (name := line.word("a macro's name")) not in self.macros:
            line.fail(f"unknown macro {quoted(name)}{suggestion(name, self.macros)}")
        if name in calling or len(calling) >= _MAX_DEPTH:
            line.fail(f"macros may not call themselves, or lie more than {_MAX_DEPTH} deep")
        macro = self.macros[name]
        values = {each: line.word(f"a value for {quoted(each)}") for each in macro.parameters}
        once = [
            sign for own in macro.body for sign in self._expanded(own, values, (*calling, name))
        ]
        times, every = 1, float(math.ceil(max((sign.end for sign in once), default=0) - 1e-6))
        words = set[str]()
        while word := line.optional(("times", "every", "mirrored", "alternating")):
            words.add(word)
            times = line.whole("a number", 1, MAX_BEATS) if word == "times" else times
            every = (
                line.fraction("a number of beats", 0.001, MAX_BEATS) if word == "every" else every
            )
        line.end("times", "every", "mirrored", "alternating")
        self._spend(line, times * max(len(once), 1))
        sides = [once, [sign.mirrored() for sign in once]][:: -1 if "mirrored" in words else 1]
        return [
            replace(sign, lines=(line.number,), is_copy=True).at(beat + number * every + sign.beat)
            for number in range(times)
            for sign in sides[number % 2 * ("alternating" in words)]
        ]

    def _expanded(
        self, written: Line, values: dict[str, str], calling: tuple[str, ...]
    ) -> list[Sign]:
        def value(found: re.Match[str]) -> str:
            if (name := found[1].lower()) not in values:
                written.fail(f"unknown parameter {quoted(name)}{suggestion(name, values)}")
            return values[name]

        line = Line(
            written.number, _PARAMETER.sub(value, written.typed), self.reporter
        ).whole_again()
        return self.signs(line, line.fraction("a beat", 1, MAX_BEATS) - 1, calling)
