"""From places on the stave to places on one dancer, and from signs to the directions of a limb.

Heights are piecewise linear in the dancer's own. Widths follow the notation's convention that each
link of a limb is one space long: an elbow or knee reaches x = 1, and a hand or foot x = 2.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, length, unit
from ...geometry.rotations import Y
from ...motion.poses.dancer import Dancer
from ...motion.poses.shoulders import shoulder_shifts
from ...motion.poses.two_bone_ik import Limb
from .model import LimbSigns, Place

# A sign is out of reach when it is this far past both the dancer's limb and the notation's.
_SLACK = 1.07
# An arm is aimed from its shoulder, which rises with it. This many rounds settle the two.
_SHOULDER_ITERATIONS = 3
_IN_PLANE = (1, 1, 0)


class Column(NamedTuple):
    """One limb's signs, by frame. A place is a depth, an x and a y."""

    ends: Floats
    joints: Floats
    is_masked: Flags
    is_bent: Flags
    is_contact: Flags

    @classmethod
    def of(cls, signs: list[LimbSigns]) -> "Column":
        nowhere = Place(0, 0.0, 0.0)
        places = np.array([(s.end or s.joint or nowhere, s.joint or nowhere) for s in signs], float)
        flags = np.array([(s.end is None, s.joint is not None, s.contact) for s in signs])
        return cls(places[:, 0], places[:, 1], *flags.T)


@lru_cache(maxsize=8)
def stave_heights(dancer: Dancer) -> Floats:
    """Of the five lines, and of the reach of arms overhead."""
    standing, arm = dancer.standing, dancer.arms[0]

    def top(role: str) -> float:
        shape = standing.ellipsoids([dancer.part(role)])
        return float((shape.centres + shape.half_extents())[0, 0, 1])

    knee, waist, shoulder = (
        standing.joints[part][0, 1]
        for part in (dancer.legs[0].parts[1], dancer.trunk[1], arm.parts[0])
    )
    overhead = shoulder + _lengths(dancer, arm).sum()
    heights = np.array([0, knee, waist, top("shldrs"), top("head"), overhead])
    least_gaps = 0.02 * dancer.leg_length * np.arange(6)
    rising: Floats = np.maximum.accumulate(heights - least_gaps) + least_gaps
    return rising


def _lengths(dancer: Dancer, limb: Limb) -> Floats:
    """The lower link runs on to the middle of the hand or of the pointed foot."""
    onward = -dancer.segments[limb.parts[2]].shape.centres[0, 1]
    lengths: Floats = limb.lengths + np.array([0, max(onward, 0)])
    return lengths


def _piecewise(values: Floats, marks: Floats) -> Floats:
    """From 0, 1, 2 and so on to these marks, and on past them."""
    space = np.floor(values).clip(0, len(marks) - 2).astype(int)
    mapped: Floats = marks[space] + (values - space) * np.diff(marks)[space]
    return mapped


def _in_spaces(values: Floats, marks: Floats) -> Floats:
    """The inverse of `_piecewise`."""
    space = (np.searchsorted(marks, values) - 1).clip(0, len(marks) - 2)
    spaces: Floats = space + (values - marks[space]) / np.diff(marks)[space]
    return spaces


@dataclass(frozen=True, eq=False)
class LimbStave:
    """Places are from the floor under the middle of the standing dancer."""

    limb: Limb
    root: Floats
    lengths: Floats
    tip: float  # how far it reaches; a leg does so with its toes
    heights: Floats
    root_line: int  # where the notation has the limb begin
    # From the directions of the upper link, to how far its collar bone then carries the root.
    root_shifts: Callable[[Floats], Floats]

    @classmethod
    def of(cls, dancer: Dancer, limb: Limb, shoulder_rhythm: float = 0.0) -> "LimbStave":
        root, line = dancer.standing.joints[limb.parts[0]][0], 3 if limb in dancer.arms else 2
        foot = dancer.feet[0].length if line == 2 else 0
        tip = float(_lengths(dancer, limb).sum() + 0.5 * foot)
        shifts = partial(shoulder_shifts, dancer.rest, limb, amount=shoulder_rhythm)
        heights = stave_heights(dancer).copy()
        heights[-1] += shifts(Y[None])[0, 1]
        return cls(limb, root, _lengths(dancer, limb), tip, heights, line, shifts)

    @property
    def widths(self) -> Floats:
        return np.array([0, *(abs(self.root[0]) + np.cumsum(self.lengths))])

    def places(self, points: Floats) -> Floats:
        """The x and y of each point, (points, 2). It is the inverse of `points`."""
        across = np.sign(points[:, 0]) * _in_spaces(np.abs(points[:, 0]), self.widths)
        return np.column_stack([across, _in_spaces(points[:, 1], self.heights)])

    def points(self, places: Floats) -> Floats:
        """In the plane of the limb's root."""
        _, x, y = places.T
        across = np.sign(x) * _piecewise(np.abs(x), self.widths)
        return np.column_stack([across, _piecewise(y, self.heights), 0 * x + self.root[2]])

    def straight(self, ends: Floats, reach: Floats | float) -> Floats:
        """The directions of a limb that is this long."""
        from_root = self.points(ends) - self.root
        directions = self._deepened(from_root, ends[:, 0], reach)
        for _ in range(_SHOULDER_ITERATIONS):
            shifts = self.root_shifts(directions) * _IN_PLANE
            if not shifts.any():
                break
            directions = self._deepened(from_root - shifts, ends[:, 0], reach)
        return directions

    def bent(self, column: Column, masked_depth: Floats) -> tuple[Floats, Floats]:
        """The directions of both links. Where lengths conflict, those on the stave govern."""
        joints, (upper_length, lower_length) = self.points(column.joints), self.lengths
        upper = self.straight(column.joints, upper_length)
        drawn = self.points(column.ends) - joints
        depths = np.where(column.is_masked, masked_depth, column.ends[:, 0])
        lower = self._deepened(drawn, depths, lower_length)
        # A level end comes back to the body's plane, from wherever its joint is.
        back = (-upper[:, 2] * upper_length / lower_length).clip(-1, 1)
        level = unit(drawn) * np.sqrt(1 - back**2)[:, None] + back[:, None] * (0, 0, 1)
        is_level = (depths == 0) & (length(level) > 1e-6)
        return upper, np.where(is_level[:, None], unit(level), lower)

    def out_of_reach(self, column: Column) -> tuple[Flags, Flags]:
        """The ends and the joints."""
        root = np.array([[0.0, 0.0, self.root_line]])

        def too_far(places: Floats, links: int) -> Flags:
            from_root = self.points(places) - self.root
            from_risen = from_root - self.root_shifts(unit(from_root)) * _IN_PLANE
            distances = np.minimum(length(from_root), length(from_risen))
            real = distances / (self.lengths[0], self.tip)[links - 1]
            on_stave = length((places - root)[:, 1:]) / links
            too_far: Flags = np.minimum(on_stave, real) > _SLACK
            return too_far

        ends = too_far(column.ends, 2) & ~column.is_masked & ~column.is_contact
        return ends, too_far(column.joints, 1) & column.is_bent

    def _deepened(self, drawn: Floats, depths: Floats, reach: Floats | float) -> Floats:
        depth = depths * np.sqrt(np.maximum(reach**2 - length(drawn) ** 2, 0))
        # A level sign on the very joint that it hangs from has no direction: it hangs.
        return unit(drawn + depth[:, None] * (0, 0, 1) + (0, -1e-6, 0))
