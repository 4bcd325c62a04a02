"""Writes out the staves' repeats line by line, once it has seen that they are not too many."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ....problems import NudesError, nearest
from ...text.limits import MAX_CUES, MAX_LINES, cue_weight
from ...text.lines import Line
from .counts import MAX_FRAMES, beats_held
from .cues import KEYWORDS as CUE_KEYWORDS

_MOST_TIMES = 1000
_DEEPEST = 20
_FRAME_MAKERS = ("frame", "hold", "do")


@dataclass
class _Size:
    """Of all the staves so far, written out."""

    lines: int = 0
    frames: int = 0
    cues: int = 0

    def add(self, line: Line) -> None:
        self.lines += 1
        if line.keyword in _FRAME_MAKERS:
            self.frames += _frames_in(line)
        elif line.keyword in CUE_KEYWORDS:
            self.cues += cue_weight(line.text * (line.keyword == "say"))
        self._check(line)

    def repeat(self, since: "_Size", times: int, line: Line) -> None:
        self.lines += (self.lines - since.lines) * (times - 1)
        self.frames += (self.frames - since.frames) * (times - 1)
        self.cues += (self.cues - since.cues) * (times - 1)
        self._check(line)

    def _check(self, line: Line) -> None:
        for size, most, what in (
            (self.frames, MAX_FRAMES, "frames"),
            (self.lines, MAX_LINES, "lines"),
            (self.cues, MAX_CUES, "actions of fingers and faces"),
        ):
            if size > most:
                line.stop(f"written out, the staves are over the limit of {most:,} {what}")


def _frames_in(line: Line) -> int:
    """Of a `frame` or a `hold`, and the least of a `do`. The reader tells of any error."""
    try:
        return beats_held(line.again()) if line.keyword == "hold" else 1
    except NudesError:
        return 1


@dataclass
class _Repeat:
    opening: Line | None
    before: _Size
    body: list["Line | _Repeat"] = field(default_factory=list)
    closing: Line | None = None
    times: int = 1
    mirror: bool = False


def times_and_side(line: Line) -> tuple[int, bool]:
    """Of a `repeat end` line, past those two words."""
    mirror = line.optional(["mirror"])
    is_counted = line.peek() and line.peek() != "mirror"
    times = line.whole("the times in all", 2, _MOST_TIMES) if is_counted else 2
    mirror = mirror or line.optional(["mirror"])
    line.end("mirror")
    return times, bool(mirror)


def written_out(staves: Iterable[list[Line]]) -> list[Iterator[Line]]:
    """Copies of each one's lines. The `repeat` lines stay, round the first time through."""
    size = _Size()
    return [_lines(_nested(lines, size), is_repeated=False, mirror=False) for lines in staves]


def _nested(lines: list[Line], size: _Size) -> _Repeat:
    stack = [_Repeat(None, size)]
    for line in lines:
        if line.keyword != "repeat":
            stack[-1].body.append(line)
            size.add(line)
            continue
        words = line.again()
        try:
            # Any word after `repeat` that is much like `end` closes, though it is then an error.
            if words.peek() == "end" or nearest(words.peek(), ["end"]):
                _close(stack, line, words, size)
            else:
                _open(stack, line, words, size)
        except NudesError as error:
            line.reporter.keep(error)
    for repeat in stack:
        if repeat.opening:
            repeat.opening.error("this `repeat` has no `repeat end`")
    return stack[0]


def _open(stack: list[_Repeat], line: Line, words: Line, size: _Size) -> None:
    if len(stack) > _DEEPEST:
        line.stop(f"repeats are nested over the limit of {_DEEPEST} deep")
    repeat = _Repeat(line, replace(size))
    stack[-1].body.append(repeat)
    stack.append(repeat)
    if words.peek().isdecimal() or words.peek() == "mirror":
        line.fail(f"that goes at the end of the repeat, as in `repeat end {line.text[:40]}`")
    words.end("end")


def _close(stack: list[_Repeat], line: Line, words: Line, size: _Size) -> None:
    if len(stack) == 1:
        stack[0].body.append(line)
        line.fail("`repeat end` has no `repeat` before it")
    repeat = stack.pop()
    repeat.closing = line
    words.choice(["end"])
    if not any(isinstance(e, _Repeat) or e.keyword in _FRAME_MAKERS for e in repeat.body):
        line.fail("there is no frame to repeat")
    repeat.times, repeat.mirror = times_and_side(words)
    size.repeat(repeat.before, repeat.times, line)


def _lines(repeat: _Repeat, is_repeated: bool, mirror: bool) -> Iterator[Line]:
    for time in range(repeat.times):
        again, side = is_repeated or time > 0, mirror ^ (repeat.mirror and time % 2 == 1)
        for each in (repeat.opening, *repeat.body, repeat.closing):
            if isinstance(each, _Repeat):
                yield from _lines(each, again, side)
            elif each and not (again and each.keyword in ("repeat", "comment")):
                yield each.again(again, side)
