"""Reads all of a BVH file that comes before its frames: the hierarchy, and the timing."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, NoReturn, TextIO

import numpy as np

from ...files import check_encoding
from ...geometry.arrays import Floats
from ...problems import NudesError, listed, quoted
from .limits import check_joints, check_seconds

LARGEST_NUMBER = 1e12
_MAX_LINE_LETTERS = 1_000_000
_SHORTEST_FRAME = 1e-5  # seconds
_CHANNELS = [axis + kind for kind in ("position", "rotation", "scale") for axis in "XYZ"]
# A colon ends a word, as in `Frames:12`, but a name such as `mixamorig:Hips` is put together again.
_WORD = re.compile(r"\s*(?:[{}]|[^\s{}:]*:|[^\s{}:]+)")


class Line(NamedTuple):
    number: int
    text: str


@dataclass
class Joint:
    """An `End Site` is one too, with no channels."""

    name: str
    parent: int  # its place in the skeleton's list, or -1 for the root
    offset: Floats = field(default_factory=lambda: np.zeros(3))
    # Each one's name in lower case, and its column in a frame.
    channels: list[tuple[str, int]] = field(default_factory=list)


class Header(NamedTuple):
    skeletons: list[list[Joint]]
    channel_count: int
    frame_count: int
    count_line: int  # where that is said
    frame_time: float  # seconds


def numbered_lines(file: TextIO, source: str) -> Iterator[Line]:
    """Those that are not blank."""
    read_line = partial(file.readline, _MAX_LINE_LETTERS + 1)
    for number, text in enumerate(iter(read_line, ""), 1):
        if len(text) > _MAX_LINE_LETTERS:
            message = f"over the limit of {_MAX_LINE_LETTERS:,} letters in a line"
            raise NudesError(message, source, number)
        if not text.isspace():
            yield Line(number, text)


def read_header(lines: Iterator[Line], source: str) -> Header:
    """It takes from `lines` as far as that of the frame time."""
    words = _Words(lines, source)
    words.choice("HIERARCHY")
    words.choice("ROOT")
    hierarchy = _Hierarchy(words)
    hierarchy.read_skeleton()
    while words.choice("MOTION", "ROOT") == "ROOT":
        hierarchy.read_skeleton()
    if not hierarchy.channel_count:
        words.fail("the skeleton has no `CHANNELS`, so it cannot move")
    words.choice("Frames")
    frame_count, count_line = words.count("the number of frames"), words.line
    words.choice("Frame")
    words.choice("Time")
    frame_time = words.number("the seconds from frame to frame")
    if frame_time < _SHORTEST_FRAME:
        words.fail(f"the frame time must be at least {_SHORTEST_FRAME:.5f} seconds")
    if rest := words.name():
        words.fail(f"expected the line to end after the frame time, but found {quoted(rest)}")
    check_seconds((frame_count - 1) * frame_time, source, words.line)
    return Header(hierarchy.skeletons, hierarchy.channel_count, frame_count, count_line, frame_time)


class _Words:
    """The words of the header, however they are shared among its lines."""

    def __init__(self, lines: Iterator[Line], source: str) -> None:
        self.lines, self.source = lines, source
        self.line = 1
        self.waiting: deque[str] = deque()  # the rest of the line, each with the space before it

    def fail(self, message: str) -> NoReturn:
        raise NudesError(message, self.source, self.line)

    def _next(self, wanted: str) -> str:
        while True:
            if not self.waiting:
                line = next(self.lines, None)
                if line is None:
                    self.fail(f"the file ends where {wanted} should be; is it cut short?")
                self.line = line.number
                self.waiting.extend(_WORD.findall(line.text.strip()))
            if word := self.waiting.popleft().strip().removesuffix(":"):
                return word

    def _refuse(self, word: str, wanted: str) -> NoReturn:
        check_encoding(word, self.source, self.line)
        self.fail(f"expected {wanted}, but found {quoted(word)}")

    def choice(self, *choices: str) -> str:
        """The next word, which is one of these in capitals or small letters."""
        wanted = listed(choices, most=len(choices))
        word = self._next(wanted)
        by_lower_case = {choice.lower(): choice for choice in choices}
        if word.lower() not in by_lower_case:
            self._refuse(word, wanted)
        return by_lower_case[word.lower()]

    def number(self, wanted: str) -> float:
        word = self._next(wanted)
        try:
            value = float(word.replace(",", "."))
        except ValueError:
            self._refuse(word, wanted)
        if not abs(value) < LARGEST_NUMBER:
            self._refuse(word, wanted)
        return value

    def count(self, wanted: str) -> int:
        value = self.number(wanted)
        if value < 0 or value % 1:
            self._refuse(f"{value:g}", wanted)
        return int(value)

    def name(self) -> str:
        """The rest of the line, as far as any brace."""
        taken = []
        while self.waiting and self.waiting[0].strip() != "{":
            taken.append(self.waiting.popleft())
        return "".join(taken).strip()


class _Hierarchy:
    def __init__(self, words: _Words) -> None:
        self.words = words
        self.skeletons: list[list[Joint]] = []
        self.joint_count = self.channel_count = 0

    def read_skeleton(self) -> None:
        """From just after its `ROOT` to the brace that closes it."""
        joints: list[Joint] = []
        self.skeletons.append(joints)
        inside = self._open(self.words.name(), -1)
        while inside >= 0:
            keyword = self.words.choice("CHANNELS", "JOINT", "End", "}")
            if keyword == "CHANNELS":
                self._read_channels(joints[inside])
            elif keyword == "JOINT":
                inside = self._open(self.words.name(), inside)
            elif keyword == "End":
                self.words.name()
                inside = self._open("End Site", inside)
            else:
                inside = joints[inside].parent

    def _open(self, name: str, parent: int) -> int:
        """Reads a joint as far as its offset, and gives its number."""
        words, joints = self.words, self.skeletons[-1]
        self.joint_count += 1
        check_joints(self.joint_count, words.source, words.line)
        words.choice("{")
        words.choice("OFFSET")
        offset = np.array([words.number(f"a number for the offset's {axis}") for axis in "xyz"])
        joints.append(Joint(name, parent, offset))
        return len(joints) - 1

    def _read_channels(self, joint: Joint) -> None:
        if joint.channels:
            self.words.fail(f"{quoted(joint.name)} has its `CHANNELS` already")
        count = self.words.count("the number of channels")
        if count > len(_CHANNELS):
            self.words.fail(f"a joint can have at most {len(_CHANNELS)} channels")
        for _ in range(count):
            joint.channels.append((self.words.choice(*_CHANNELS).lower(), self.channel_count))
            self.channel_count += 1
