"""The few frames of a Benesh score that lie about a moment, as one running stave.

Measures are in stave spaces. Its cost does not depend on the score's length.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...notation.benesh.model import LIMBS, Frame, Place
from ..marks import GREY, Mark, Point, Stroke, Text, placed
from .signs import changed_signs, sign_point
from .staves import FRAME_WIDTH, cell_of
from .travel import across_frame

BOTTOM, TOP = -3.1, 7.6
_REACH = 0.45  # how near a sign a click must be
_GHOST = (185.0, 185.0, 185.0)


class Sign(NamedTuple):
    part: str
    place: Place
    contact: bool


@dataclass(frozen=True, eq=False)
class Strip:
    frames: list[Frame]
    times: list[float]  # of those, in the scene
    first: int  # the one at its left end
    count: int  # how many it has room for

    @classmethod
    def about(cls, frames: list[Frame], times: list[float], time: float, length: float) -> "Strip":
        """It turns a page at a time, so that a frame stays where it is while it is worked on."""
        count = max(int(length / FRAME_WIDTH), 3)
        at = max(bisect_right(times, time + 0.5) - 1, 0)
        return cls(frames, times, max(at - 1, 0) // (count - 2) * (count - 2), count)

    @property
    def numbers(self) -> range:
        return range(self.first, min(self.first + self.count, len(self.frames)))

    def middle(self, number: float) -> float:
        return (number - self.first + 0.5) * FRAME_WIDTH

    def cursor(self, time: float) -> float:
        before = min(max(bisect_right(self.times, time) - 1, 0), len(self.times) - 1)
        if before + 1 == len(self.times):
            return self.middle(before)
        start, end = self.times[before : before + 2]
        return self.middle(before + max(time - start, 0) / (end - start))

    def number_at(self, x: float) -> int | None:
        number = self.first + int(x // FRAME_WIDTH)
        return number if number in self.numbers else None

    def marks(self, present: int, has_notes: bool = True) -> Iterator[Mark]:
        """The `present` frame shows, faintly, the signs that it carries over too.

        The notes are the bar lines with their numbers, and the words over the stave.
        """
        length = len(self.numbers) * FRAME_WIDTH
        yield from (Stroke([(0, y), (length, y)], 0.04, (170, 90, 90)) for y in range(5))
        for number in self.numbers:
            cell, middle = cell_of(self.frames, number), self.middle(number)
            left = middle - FRAME_WIDTH / 2
            if number == present:
                carried = changed_signs(cell.frame.position, None)
                yield from placed((mark._replace(colour=_GHOST) for mark in carried), (middle, 0))
            yield from placed(cell.marks, (middle, 0))
            yield from across_frame(self.frames, number, left, left + FRAME_WIDTH)
            if not has_notes:
                continue
            if cell.frame.begins_bar:
                yield Stroke([(left, 0), (left, 4)], 0.08)
                yield Text((left, 4.4), str(cell.frame.bar), 0.8, GREY, bold=True)
            if cell.notes:
                yield Text((left + 0.2, 6.6), "; ".join(cell.notes)[:40], 0.75)

    def sign_at(self, number: int, point: Point) -> Sign | None:
        """The nearest within reach. `point` is from the middle of that frame's floor line."""
        found = []
        for limb, signs in self.frames[number].position.limbs.items():
            for part, place in zip(LIMBS[limb], (signs.end, signs.joint), strict=True):
                if place:
                    x, y = sign_point(place, part.endswith("foot") and not signs.contact)
                    sign = Sign(part, place, signs.contact and place is signs.end)
                    found.append((abs(complex(x - point[0], y - point[1])), sign))
        distance, nearest = min(found, key=lambda pair: pair[0])
        return nearest if distance < _REACH else None
