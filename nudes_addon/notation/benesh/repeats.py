"""Writes out a stave's repeats, line by line."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..lines import Line

_MOST_TIMES = 1000
_DEEPEST = 20
_MOST_LINES = 1_000_000


@dataclass
class _Repeat:
    opening: Line | None
    body: list["Line | _Repeat"] = field(default_factory=list)
    closing: Line | None = None
    times: int = 1
    mirror: bool = False
    size: int = 0  # its lines, once they are written out


def times_and_side(line: Line) -> tuple[int, bool]:
    """Of a `repeat end` line, past those two words."""
    mirror = line.optional(["mirror"])
    is_counted = line.peek() and line.peek() != "mirror"
    times = line.whole("the times in all", 2, _MOST_TIMES) if is_counted else 2
    mirror = mirror or line.optional(["mirror"])
    line.end("mirror")
    return times, bool(mirror)


def written_out(lines: list[Line]) -> Iterator[Line]:
    """The `repeat` lines stay, round the first time through."""
    stack = [_Repeat(None)]
    for line in lines:
        words = line.again() if line.keyword == "repeat" else None
        if words is None:
            stack[-1].body.append(line)
            stack[-1].size += 1
        elif words.optional(["end"]):
            _close(stack, line, words)
        else:
            words.end("end")
            if len(stack) > _DEEPEST:
                line.fail(f"repeats are nested over the limit of {_DEEPEST} deep")
            stack.append(_Repeat(line))
    if stack[-1].opening:
        stack[-1].opening.fail("this `repeat` has no `repeat end`")
    return _lines(stack[0], is_repeated=False, mirror=False)


def _close(stack: list[_Repeat], line: Line, words: Line) -> None:
    if len(stack) == 1:
        line.fail("`repeat end` has no `repeat` before it")
    repeat = stack.pop()
    if not any(isinstance(e, _Repeat) or e.keyword in ("frame", "hold") for e in repeat.body):
        line.fail("there is no frame to repeat")
    repeat.closing, (repeat.times, repeat.mirror) = line, times_and_side(words)
    stack[-1].body.append(repeat)
    stack[-1].size += repeat.size * repeat.times
    if stack[-1].size > _MOST_LINES:
        line.fail(f"written out, the repeats are over the limit of {_MOST_LINES:,} lines")


def _lines(repeat: _Repeat, is_repeated: bool, mirror: bool) -> Iterator[Line]:
    for time in range(repeat.times):
        again, side = is_repeated or time > 0, mirror ^ (repeat.mirror and time % 2 == 1)
        for each in (repeat.opening, *repeat.body, repeat.closing):
            if isinstance(each, _Repeat):
                yield from _lines(each, again, side)
            elif each and not (again and each.keyword in ("repeat", "comment")):
                yield each.again(again, side) if repeat.opening else each
