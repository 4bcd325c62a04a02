"""From the moments at which two things meet to one event for each spell."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices
from ...problems import Notice


class Collision(NamedTuple):
    """In NUDES space and units. Frames may fall between whole ones."""

    parts: tuple[str, str]
    first: float
    last: float
    worst: float
    depth: float  # in that frame
    point: tuple[float, float, float]  # likewise
    direction: tuple[float, float, float]  # in which to move the first part clear of the second
    is_touch: bool = False

    def notice(self, source: str) -> Notice:
        """For one that could not be fixed."""
        parts, frames = " is still in ".join(self.parts), f"frames {self.first:g} to {self.last:g}"
        return Notice(f"{parts} in {frames}", source, frame=self.worst)


class Hits(NamedTuple):
    """Each is a pair of things at a moment."""

    frames: Floats
    first: Indices
    second: Indices
    depths: Floats
    points: Floats
    directions: Floats

    @classmethod
    def none(cls) -> "Hits":
        numbers, vectors = np.empty(0, np.intp), np.empty((0, 3))
        return cls(np.empty(0), numbers, numbers, np.empty(0), vectors, vectors)

    @classmethod
    def together(cls, several: list["Hits"]) -> "Hits":
        return cls(*(np.concatenate(each) for each in zip(cls.none(), *several, strict=True)))

    def only(self, rows: Flags | Indices | slice) -> "Hits":
        return Hits._make(each[rows] for each in self)


def spells(hits: Hits, frames: Floats) -> list[Indices]:
    """The hits of each pair, parted wherever one of these frames has none."""
    if not len(hits.frames):
        return []
    order = np.lexsort((hits.frames, hits.second, hits.first))
    when, first, second = (each[order] for each in hits[:3])
    skipped = np.searchsorted(frames, when[1:] - 1e-6) > np.searchsorted(frames, when[:-1] + 1e-6)
    return np.split(
        order, 1 + np.flatnonzero(skipped | (np.diff(first) != 0) | (np.diff(second) != 0))
    )


def events_of(hits: Hits, frames: Floats, names: list[str], depth: float) -> list[Collision]:
    """In the order of time. A touch that is on the way into a collision, or out, is not one."""
    events = []
    for spell in spells(hits, frames):
        is_deep = hits.depths[spell] > depth
        pieces = spells(hits.only(spell[is_deep]), frames)
        for rows in [spell[is_deep][each] for each in pieces] or [spell]:
            worst = rows[hits.depths[rows].argmax()]
            first, last, at = hits.frames[[rows[0], rows[-1], worst]].round(3).tolist()
            point, way = (tuple(each[worst].tolist()) for each in hits[4:])
            parts = (names[hits.first[worst]], names[hits.second[worst]])
            deepest = float(hits.depths[worst])
            events.append(Collision(parts, first, last, at, deepest, point, way, not pieces))
    return sorted(events, key=lambda event: (event.first, event.last, event.parts))
