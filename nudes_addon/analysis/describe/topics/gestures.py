"""What arms and legs have in common: a gesture is told when it arrives somewhere new."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....geometry.arrays import Flags, Floats, apply, length, transposed, unit
from ..body import bend_of
from ..clock import Clock, Told
from ..words import azimuth, graded, sided

_NOTICED = 0.2  # about radians; less is a wobble, even if the words for it differ
_SWEEP = 1.05  # and so much from one count to the next is no part of a slow movement
_SIDEWAYS = {
    **{"forward": "in front", "back": "behind"},
    **{f"diagonally {way}": f"on the {way} diagonal" for way in ("forward", "back")},
}


class Shape(NamedTuple):
    place: str
    bend: str

    @property
    def is_on_floor(self) -> bool:
        return self.place.endswith("on the floor")


class Gesture(NamedTuple):
    key: int
    since: int
    text: str  # with a gap for the limb


class Track(NamedTuple):
    """A limb by sample, against some axes, and as if it were the right one."""

    reach: Floats  # the direction from its root to its end
    upper: Floats  # and to its elbow or knee
    bend: Floats

    @classmethod
    def of(cls, joints: Floats, axes: Floats, side: int) -> "Track":
        links = apply(transposed(axes)[:, None], unit(joints[:, 1:] - joints[:, :1]))
        links[..., 0] *= 2 * side - 1
        return cls(links[:, 1], links[:, 0], bend_of(joints))

    def values(self) -> Floats:
        return np.column_stack([self.reach, np.radians(self.bend) / 2])

    def sweeps(self, clock: Clock) -> Flags:
        """By key, whether a wide movement ends or begins there, in a score of positions."""
        is_wide = length(np.diff(self.reach[clock.rows], axis=0)) > _SWEEP
        is_wide &= not clock.tells_beginnings
        found: Flags = np.append(is_wide, False) | np.append(False, is_wide)
        return found

    def has_moved(self, before: int, row: int) -> bool:
        bend = np.radians(abs(self.bend[row] - self.bend[before]))
        return bool(max(length(self.reach[row] - self.reach[before]), bend) > _NOTICED)


def direction(vector: Floats) -> str:
    """Of a right limb. Rounded arms and turned-out legs are a little forward of the side."""
    return graded(
        azimuth(vector),
        *("back", -150, "across behind the body", -90, "across the body", -35, "forward", 27),
        *("diagonally forward", 58, "to the side", 115, "diagonally back", 155, "back"),
    )


def place(vector: Floats, level: str) -> str:
    """Such as "low in front", or "to the side at hip height"."""
    way = direction(vector)
    if level in ("low", "high"):
        return f"{level} {_SIDEWAYS.get(way, way)}"
    return f"{'behind' if way == 'back' else way} at {level} height"


def paired(clock: Clock, limb: str, left: list[Gesture], right: list[Gesture]) -> Iterator[Told]:
    """Two that mirror each other are told as one."""
    sides: dict[tuple[int, str], list[int]] = {}
    earliest: dict[tuple[int, str], int] = {}
    for side, gestures in enumerate((left, right)):
        for key, since, text in gestures:
            sides.setdefault((key, text), []).append(side)
            earliest[key, text] = min(since, earliest.get((key, text), since))
    for (key, text), both in sides.items():
        names = {"limb": sided(both, limb), "foot": sided(both, "foot", "feet")}
        yield clock.told(text.format(**names), key, earliest[key, text])
