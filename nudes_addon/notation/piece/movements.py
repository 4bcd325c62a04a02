"""When a limb, or a part of the trunk, has a sign."""

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

from ...choreography.spans import Span
from ...geometry.arrays import Floats

_SHORTEST_PIECE = 2  # Ticks. A movement is cut no nearer than this to either end.


class Movement(NamedTuple):
    """A unit goes from its pose on one tick to its pose on another. A first pose has 0 for both."""

    start: int
    tick: int


def movements_of(spans: Iterable[Span], tick_at: Callable[[float], int]) -> list[Movement]:
    """Returns movements that cover these spans and do not overlap, in order."""
    pairs = set()
    for span in spans:
        tick = 0 if span.end <= 0 else max(tick_at(span.end), 1)
        pairs.add((min(tick_at(span.start), max(tick - 1, 0)), tick))
    edges = sorted({edge for pair in pairs for edge in pair})
    under_way = dict.fromkeys(edges, 0)
    for start, tick in pairs:
        under_way[start] += 1
        under_way[tick] -= 1
    movements = [Movement(0, 0)] * ((0, 0) in pairs)
    count = 0
    for start, tick in pairwise(edges):
        count += under_way[start]
        movements += [Movement(start, tick)] * (count > 0)
    return movements


def refined(movements: list[Movement], misses: Floats, tolerance: float) -> list[Movement]:
    """Cuts each movement at its worst miss, if that is so many degrees more than at its ends."""
    result = []
    for start, tick in movements:
        inner = misses[start + _SHORTEST_PIECE : max(tick - _SHORTEST_PIECE + 1, 0)]
        if len(inner) and inner.max() > tolerance + max(misses[start], misses[tick]):
            worst = start + _SHORTEST_PIECE + int(inner.argmax())
            result += [Movement(start, worst), Movement(worst, tick)]
        else:
            result.append(Movement(start, tick))
    return result
