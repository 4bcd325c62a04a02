"""Macros. A call is measured before it is written out, so that a vast one is refused at once."""

import math
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ....problems import NudesError, quoted, suggestion
from ...text.limits import MAX_LINE_LETTERS
from ...text.lines import Line
from ..model import MAX_BEATS, MAX_SIGNS, Sign, on_tick

_MAX_DEPTH = 16  # of macros within macros
_MAX_FILLED = 10_000  # lines, over all the different values that macros are given
_MAX_VALUE_LETTERS = 100
_PARAMETER = re.compile(r"\$([^\W\d]\w*)")
_OPTIONS = ("times", "every", "mirrored", "alternating")


class Written(NamedTuple):
    """What some lines come to."""

    size: int  # signs
    end: float
    depth: int  # of macros
    signs: Callable[[], list[Sign]]

    @classmethod
    def of(cls, signs: list[Sign]) -> "Written":
        return cls(len(signs), max(sign.end for sign in signs), 0, lambda: signs)


@dataclass(eq=False)
class _Macro:
    line: Line
    parameters: list[str]
    body: list[Line] = field(default_factory=list)


class _Filled:
    """A macro, with values for its parameters."""

    def __init__(self, lines: list[Written]) -> None:
        self.lines = [each for each in lines if each.size]
        self.size = sum(each.size for each in lines)
        self.end = max((each.end for each in self.lines), default=0.0)
        self.depth = 1 + max((each.depth for each in lines), default=0)

    @cached_property
    def signs(self) -> list[Sign]:
        return [sign for each in self.lines for sign in each.signs()]

    @cached_property
    def mirrored(self) -> list[Sign]:
        return [sign.mirrored() for sign in self.signs]


class Macros:
    def __init__(self, read: Callable[[Line, float], Written]) -> None:
        """`read` takes the words that are left of a line, and its beat."""
        self._read = read
        self._known: dict[str, _Macro] = {}
        self._filled: dict[tuple[str, ...], _Filled] = {}  # by name and values
        self._lines_filled = 0
        self._calling: list[str] = []

    def without_definitions(self, lines: list[Line], barred: Collection[str]) -> Iterator[Line]:
        """It keeps those. `barred` are the keywords that cannot stand in one."""
        macro = None
        for line in lines:
            if macro and (line.keyword == "macro" or line.keyword in barred):
                line.error(f"the macro on line {macro.line.number} needs an `end` before this")
                line.reporter.unread.setdefault("end", line.number)
                macro = None
            if line.keyword == "macro":
                macro = line.reporter.attempt(self._defined, line) or _Macro(line, [])
            elif line.keyword == "end":
                if macro is None:
                    line.error("this `end` has no `macro`", relies_on=["end"])
                line.optional(("macro",))
                line.reporter.attempt(line.end)
                macro = None
            elif macro is None:
                yield line
            else:
                macro.body.append(line)
        if macro:
            macro.line.error("this macro has no `end`")

    def _defined(self, line: Line) -> _Macro:
        if (name := line.word("a name")) in self._known:
            line.fail(f"there is a macro {quoted(name)} on line {self._known[name].line.number}")
        parameters = line.rest().lower().replace("$", "").replace(",", " ").split()
        return self._known.setdefault(name, _Macro(line, parameters))

    def may_be_meant(self, name: str) -> bool:
        return bool(suggestion(name, self._known))

    def has(self, name: str) -> bool:
        return name in self._known

    def called(self, line: Line, beat: float) -> Written:
        """The line is past its `do`."""
        line.keyword = "do"
        once = self._named(line)
        times, every, words = 1, float(math.ceil(once.end - 1e-6)), set[str]()
        while word := line.optional(_OPTIONS):
            words.add(word)
            if word == "times":
                times = line.whole("a number", 1, MAX_BEATS)
            elif word == "every":
                every = line.fraction("a number of beats", 0.001, MAX_BEATS)
        line.end(*_OPTIONS)
        if times * once.size > MAX_SIGNS:
            line.stop(f"over the limit of {MAX_SIGNS:,} signs")

        def side(number: int) -> list[Sign]:
            is_mirrored = ("mirrored" in words) != ("alternating" in words and number % 2 == 1)
            return once.mirrored if is_mirrored else once.signs

        def signs() -> list[Sign]:
            return [
                replace(
                    sign,
                    beat=on_tick(beat + number * every + sign.beat),
                    lines=(line.number,),
                    is_copy=True,
                )
                for number in range(times if once.size else 0)
                for sign in side(number)
            ]

        end = on_tick(beat + (times - 1) * every + once.end) if once.size else 0.0
        return Written(times * once.size, end, once.depth, signs)

    def _named(self, line: Line) -> _Filled:
        if (name := line.word("a macro's name")) not in self._known:
            line.fail(f"unknown macro {quoted(name)}{suggestion(name, self._known)}")
        too_deep = f"macros may not call themselves, or lie more than {_MAX_DEPTH} deep"
        if name in self._calling or len(self._calling) >= _MAX_DEPTH:
            line.stop(too_deep)
        macro = self._known[name]
        values = {each: line.word(f"a value for {quoted(each)}") for each in macro.parameters}
        if any(len(value) > _MAX_VALUE_LETTERS for value in values.values()):
            line.stop(f"over the limit of {_MAX_VALUE_LETTERS} letters in a macro's value")
        if (key := (name, *values.values())) not in self._filled:
            self._lines_filled += len(macro.body)
            if self._lines_filled > _MAX_FILLED:
                line.stop(
                    f"with all the values that they are given, "
                    f"the macros are over the limit of {_MAX_FILLED:,} lines"
                )
            self._calling.append(name)
            self._filled[key] = _Filled(list(self._body(macro, values, line)))
            self._calling.pop()
        if len(self._calling) + self._filled[key].depth > _MAX_DEPTH:
            line.stop(too_deep)
        return self._filled[key]

    def _body(self, macro: _Macro, values: dict[str, str], call: Line) -> Iterator[Written]:
        for line in macro.body:
            try:
                yield self._line(line, values)
            except NudesError as error:
                if "$" in line.typed:  # the slip may be in a value
                    error.message += f" (as called on line {call.number})"
                line.reporter.keep(error)

    def _line(self, written: Line, values: dict[str, str]) -> Written:
        def value(found: re.Match[str]) -> str:
            if (name := found[1].lower()) not in values:
                written.fail(f"unknown parameter {quoted(name)}{suggestion(name, values)}")
            return values[name]

        if len(text := _PARAMETER.sub(value, written.typed)) > MAX_LINE_LETTERS:
            written.stop(f"over the limit of {MAX_LINE_LETTERS:,} letters in a line")
        line = Line(written.number, text, written.reporter).whole_again()
        return self._read(line, line.fraction("a beat", 1, MAX_BEATS) - 1)
