"""A `.ben` text as staves of frames, each holding its lines exactly as they were typed.

Every edit of a score changes these frames. Writing them out again gives back, byte for byte,
each line that the edit left alone.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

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

_USUAL_INDENT = "  "
_OPENERS = ("frame", "hold", "do")
_MOVES = ("step", "slide", "jump")
# After a `bar` line, these belong to the frame that follows.
AHEAD = ("tempo", "beats", "turnout", "comment")


def subject_of(line: str) -> str:
    """Returns what a line is about: `move`, a movement line such as `lhand via`, or its keyword."""
    words = words_in(line) or [""]
    if words[0] in _MOVES:
        return "move"
    is_via = words[0][1:] in ("hand", "foot") and words[1:2] == ["via"]
    return f"{words[0]} via" if is_via else words[0]


def opens_repeat(line: str) -> bool:
    return words_in(line) == ["repeat"]


def closes_repeat(line: str) -> bool:
    return words_in(line)[:2] == ["repeat", "end"]


@dataclass(eq=False)
class TypedFrame:
    """One frame. A `hold n` line gives n of them, and a `do` line is one for all that it makes."""

    opener: str = "frame"  # its `frame`, `hold` or `do` line
    body: list[str] = field(default_factory=list)
    # What stands between it and the frame before: blank lines, headings, bar lines and repeats.
    above: list[str] = field(default_factory=list)
    continues_hold: bool = False  # it is a later beat of the `hold` line of the frame before
    indent: str = _USUAL_INDENT  # of any line that it gains

    @property
    def is_held(self) -> bool:
        return keyword_of(self.opener) == "hold"

    @property
    def is_call(self) -> bool:
        """Whether it is a `do` line. Its body then amends the last frame of the steps."""
        return keyword_of(self.opener) == "do"

    def find(self, subject: str) -> list[str]:
        """Returns the words of its first line on that subject, or none."""
        return next((words_in(line) for line in self.body if subject_of(line) == subject), [])

    def insert(self, row: int, lines: list[str]) -> None:
        """Adds typed lines. A held beat that gains its first gets a `frame` line of its own."""
        if lines and self.is_held and not self.body:
            self.opener, self.continues_hold = reworded(self.opener, ["frame"]), False
        self.body[row:row] = lines

    def append(self, code: str) -> None:
        self.insert(len(self.body), [self.indent + code])

    def put(self, code: str) -> None:
        """Writes a line in place of the one on the same subject, or else at the frame's end."""
        subject = subject_of(code)
        rows = [row for row, line in enumerate(self.body) if subject_of(line) == subject]
        for row in rows:
            self.body[row] = reworded(self.body[row], code.split())
        if not rows:
            self.append(code)

    def remove(self, subjects: Collection[str]) -> None:
        """Takes away the lines on those subjects. Their remarks stay."""
        self.body = [
            kept
            for line in self.body
            for kept in (remark_alone(line) if subject_of(line) in subjects else [line])
        ]

    def set_legato(self, before: int, after: int, opening: str = "legato") -> None:
        """Takes the numbers of the legatos that lead to it and from it, or 0 for none."""
        ends, begins = (bool(number) and before != after for number in (before, after))
        body, found = list[str](), list[list[str]]()
        for line in self.body:
            words = words_in(line)
            is_kept = words[:1] != ["legato"] or (ends if words[1:] == ["end"] else begins)
            body += [line] if is_kept else remark_alone(line)
            found.append(words)
        self.body = body
        if ends and ["legato", "end"] not in found:
            rows = (row for row, line in enumerate(body) if keyword_of(line) == "legato")
            self.insert(next(rows, len(body)), [f"{self.indent}legato end"])
        if begins and ["legato"] not in found and ["legato", "arms"] not in found:
            self.append(opening)

    def gather(self, first_row: int = 0) -> None:
        """Moves into it the lines above it that are its own, such as a tempo after a bar line."""
        if self.is_call:  # In its body, they would come only after its steps.
            return
        above, own = self.above[:first_row], list[str]()
        ahead: Collection[str] = ()
        for line in self.above[first_row:]:
            (own if keyword_of(line) in ahead else above).append(line)
            if keyword_of(line) == "bar":
                ahead = AHEAD
            elif opens_repeat(line):
                ahead = ahead or ("comment",)
        self.above, self.body = above, own + self.body

    def copy(self) -> "TypedFrame":
        return TypedFrame(
            self.opener, self.body[:], self.above[:], self.continues_hold, self.indent
        )


class Repeat(NamedTuple):
    first: int  # the index of its first frame
    last: int
    opening_row: int  # of its `repeat` line, among those above its first frame
    closing_row: int  # of its `repeat end`, among those above the frame after its last


@dataclass(eq=False)
class TypedStave:
    """The frames as they are written, so those of a repeat come once."""

    frames: list[TypedFrame]
    end: TypedFrame  # no frame of the dance: what stands `above` it follows the last one

    def __getitem__(self, index: int) -> TypedFrame:
        return self.frames[index] if index < len(self.frames) else self.end

    def lines(self) -> Iterator[str]:
        starts = [index for index in range(len(self.frames)) if self._has_own_line(index)]
        for start, stop in pairwise([*starts, len(self.frames)]):
            first, last = self.frames[start], self.frames[stop - 1]
            yield from first.above
            if first.is_held and _beats_in(first.opener) != stop - start:
                yield reworded(first.opener, ["hold", str(stop - start)])
            else:
                yield first.opener
            yield from last.body
        yield from self.end.above

    def _has_own_line(self, index: int) -> bool:
        frame, before = self.frames[index], self.frames[index - 1]
        is_parted = frame.above or before.body or not before.is_held
        return bool(is_parted or not frame.continues_hold)

    def join_holds(self, index: int) -> None:
        """Makes one `hold` of this frame's and the one before, if they look like its two parts."""
        frame, before = self[index], self[index - 1]
        halves = (frame.opener, split_remark(before.opener)[0])
        are_counted = all(words_in(half)[1:] for half in halves)
        if frame.is_held and before.is_held and are_counted and not frame.above:
            first, second = (reworded(half, ["hold", "1"]) for half in halves)
            frame.continues_hold |= first == second

    def repeats(self) -> list[Repeat]:
        """Returns them in the order in which they end, so an inner one comes before its outer."""
        found, openings = [], []
        for index in range(len(self.frames) + 1):
            for row, line in enumerate(self[index].above):
                if opens_repeat(line):
                    openings.append((index, row))
                elif closes_repeat(line):
                    first, opening_row = openings.pop()
                    found.append(Repeat(first, index - 1, opening_row, row))
        return found

    def remove_repeat(self, repeat: Repeat) -> None:
        """Takes away its two lines. Its frames and their remarks stay."""
        for index, row in (
            (repeat.last + 1, repeat.closing_row),
            (repeat.first, repeat.opening_row),
        ):
            above = self[index].above
            above[row : row + 1] = remark_alone(above[row])
            self.join_holds(index)


def typed_staves(text: str) -> list[TypedStave]:
    """Parts a text that is known to read. The header stands above the first stave's first frame."""
    lines = text.split("\n")
    dancers = [row for row, line in enumerate(lines) if keyword_of(line) == "dancer"]
    return [_stave(lines[start:end]) for start, end in pairwise([0, *dancers[1:], len(lines)])]


def text_of(staves: Iterable[TypedStave]) -> str:
    return "\n".join(line for stave in staves for line in stave.lines())


def _stave(lines: list[str]) -> TypedStave:
    openers = [row for row, line in enumerate(lines) if keyword_of(line) in _OPENERS]
    frames, above = list[TypedFrame](), lines[: openers[0]]
    for start, stop in pairwise([*openers, len(lines)]):
        opener, rest = lines[start], lines[start + 1 : stop]
        frames.append(TypedFrame(opener, above=above))
        for _ in range(_beats_in(opener) - 1):
            frames.append(TypedFrame(split_remark(opener)[0], continues_hold=True))
        length = _body_length(opener, rest)
        frames[-1].body, above = rest[:length], rest[length:]
    _set_indents(frames)
    return TypedStave(frames, TypedFrame(above=above))


def _beats_in(opener: str) -> int:
    keyword, *rest = words_in(opener)
    return int(number_in(rest[0]) or 1) if keyword == "hold" and rest else 1


def _body_length(opener: str, lines: list[str]) -> int:
    """A frame runs to its last sign, and takes in the indented remarks straight after that.

    Any other remark is a heading for what follows.
    """
    length = 0
    for row, line in enumerate(lines):
        keyword = keyword_of(line)
        if keyword in ("bar", "repeat"):
            break
        is_indented = len(indent_of(line)) > len(indent_of(opener))
        if keyword or (row == length and is_remark(line) and is_indented):
            length = row + 1
    return length


def _set_indents(frames: list[TypedFrame]) -> None:
    """A new line is indented like the signs of its frame, or else like the last before it."""
    own = [
        next((indent_of(line) for line in frame.body if keyword_of(line) not in ("", *AHEAD)), None)
        for frame in frames
    ]
    indent = next((each for each in own if each is not None), _USUAL_INDENT)
    for frame, found in zip(frames, own, strict=True):
        frame.indent = indent = indent if found is None else found
