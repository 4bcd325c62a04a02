"""Keeps a score's `bar` lines right when an edit moves its frames to other beats.

A bar line takes its remark and the blank lines straight above it along. Headings stay with their
frames, as does a tempo or a comment that stood between the bar line and its frame.
"""

from bisect import bisect_left
from itertools import takewhile
from typing import NamedTuple

from ....problems import NudesError
from ...text.remarks import split_remark
from ...text.typed_lines import (
    indent_of,
    is_remark,
    keyword_of,
    number_in,
    remark_alone,
    reworded,
    words_in,
)
from ..model import Frame, Score
from .origin import Origin
from .runs import typed_runs
from .typed_staves import (
    AHEAD,
    TypedFrame,
    TypedStave,
    closes_repeat,
    opens_repeat,
    text_of,
    typed_staves,
)


class _BarLine(NamedTuple):
    frame: int  # the index of the frame that it stands above
    row: int  # among the lines above that frame
    number: int
    ends_repeat: bool  # it stands before a `repeat end`


def with_bars_right(
    staves: list[TypedStave], before: Score, origin: Origin, merged: TypedFrame | None = None
) -> str:
    """Returns the text of edited staves. `before` is the edited one as it was read before.

    The first stave sets the metre, so an edit of that one may move the others' bar lines too.
    Above the frame `merged` stand a deleted frame's lines and its own, in no settled order yet.
    """
    text = text_of(staves)
    barred = [old for old in before.staves if _bar_lines(staves[old.number])]
    if not barred:
        return text
    bare = typed_staves(text)
    for old in barred:
        for bar in reversed(_bar_lines(bare[old.number])):
            _lift(bare[old.number], bar)
    counted = origin.read(text_of(bare)).staves
    for old in barred:
        _move_bars(staves[old.number], old, counted[old.number], merged)
    return text_of(staves)


def _bar_lines(stave: TypedStave) -> list[_BarLine]:
    found = []
    for index in range(len(stave.frames) + 1):
        above = stave[index].above
        for row, line in enumerate(above):
            if keyword_of(line) == "bar":
                number = int(number_in(words_in(line)[1]) or 0)
                found.append(_BarLine(index, row, number, any(map(closes_repeat, above[row:]))))
    return found


class _BarStart(NamedTuple):
    """Where a bar that is not a repeat begins."""

    typed: int  # the index of the typed frame
    frame: Frame
    is_inside_call: bool  # It is not the first whole beat of its `do`, so can have no bar line.


def _bar_starts(score: Score) -> list[_BarStart]:
    starts = []
    for index, run in enumerate(typed_runs(score.frames)):
        pulses = (frame for frame in run if frame.rhythm == "pulse")
        starts += [_BarStart(index, f, n > 0) for n, f in enumerate(pulses) if f.begins_bar]
    return starts


def _move_bars(stave: TypedStave, old: Score, new: Score, merged: TypedFrame | None) -> None:
    """The line of the nth bar that was written goes to the nth that is written now."""
    frames = [run[-1] for run in typed_runs(new.frames)]
    offset = old.frames[0].bar - new.frames[0].bar
    old_numbers = [start.frame.bar for start in _bar_starts(old)]
    starts = _bar_starts(new)
    bars, moved = _bar_lines(stave), list[tuple[_BarStart, list[str]]]()

    # If the last bar had its line, so do the bars that a longer stave has gained.
    last_rank = bisect_left(old_numbers, bars[-1].number)
    if last_rank >= len(old_numbers) - 1 and new.frames[-1].beat > old.frames[-1].beat:
        *blanks, line = _lines_of(stave, bars[-1])
        for start in starts[last_rank + 1 :]:
            if not (start.is_inside_call or stave[start.typed].continues_hold):
                moved.append((start, [*blanks, split_remark(line)[0]]))

    for bar in reversed(bars):
        rank = bisect_left(old_numbers, bar.number)
        above = stave[bar.frame].above
        # A line at the end of a repeat or of the stave may only close a bar, and begin none.
        only_closes = bar.number not in old_numbers[rank : rank + 1]
        closed = frames[bar.frame - 1] if bar.ends_repeat else new.frames[-1]
        has_start = rank < len(starts) and not (only_closes and bar.ends_repeat)
        is_settled = not bar.ends_repeat and stave[bar.frame] is not merged
        if has_start and starts[rank].is_inside_call:
            message = (
                f"after that, bar {bar.number} would begin in the middle of a `do`, where its "
                "`bar` line cannot stand; make this change in the text"
            )
            raise NudesError(message, new.source)
        if has_start and starts[rank].typed == bar.frame and is_settled:
            above[bar.row] = _numbered(above[bar.row], starts[rank].frame.bar + offset)
        elif has_start:
            moved.append((starts[rank], _lift(stave, bar)))
        elif only_closes and closed.count == closed.beats:
            above[bar.row] = _numbered(above[bar.row], closed.bar + offset + 1)
        else:
            above[bar.row + 1 : bar.row + 1] = remark_alone(above[bar.row])
            _lift(stave, bar)
    for start, (*blanks, line) in moved:
        _set_down(stave, start.typed, [*blanks, _numbered(line, start.frame.bar + offset)])


def _numbered(line: str, number: int) -> str:
    return reworded(line, ["bar", str(number)])


def _lines_of(stave: TypedStave, bar: _BarLine) -> list[str]:
    """Returns a bar line, after the blank lines straight above it."""
    above, first = stave[bar.frame].above, bar.row
    while first and not above[first - 1].strip():
        first -= 1
    return above[first : bar.row + 1]


def _lift(stave: TypedStave, bar: _BarLine) -> list[str]:
    """Takes a bar line out, and returns it with its blank lines."""
    frame, lines = stave[bar.frame], _lines_of(stave, bar)
    if frame is not stave.end:
        frame.gather(bar.row)
    del frame.above[bar.row + 1 - len(lines) : bar.row + 1]
    stave.join_holds(bar.frame)
    return lines


def _set_down(stave: TypedStave, index: int, lines: list[str]) -> None:
    """Puts a bar line above a frame, where it would have stood before `_lift` took it."""
    frame = stave[index]
    above = frame.above
    first = max((row + 1 for row, line in enumerate(above) if closes_repeat(line)), default=0)
    row = next((row for row in range(first, len(above)) if opens_repeat(above[row])), len(above))
    while row > first and not above[row - 1].strip():
        row -= 1
    # A heading with no blank line of its own follows the bar line that brings one.
    if lines[1:] and row > first and is_remark(above[first]):
        row = first

    def stood_ahead(line: str) -> bool:
        is_outdented = len(indent_of(line)) <= len(indent_of(frame.opener)) < len(frame.indent)
        return keyword_of(line) in AHEAD and is_outdented

    ahead = [] if frame.is_call else list(takewhile(stood_ahead, frame.body))
    above[row:row] = lines + ahead
    if ahead:
        del frame.body[: len(ahead)]
        stave.join_holds(index + 1)
