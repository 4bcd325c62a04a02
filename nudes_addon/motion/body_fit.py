"""Fits the curves of a whole body, so that no part strays far from where it should be.

The errors of the curves along a limb sometimes add up, and more often cancel. So each curve is
first given a large share of what is allowed. Keys are then added only where the body does stray,
each to the curve that is most to blame. The errors are small, so their effects are taken as linear.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..body.tree import Tree
from ..geometry.arrays import Flags, Floats, Indices, apply, cross, dot, length, unit
from ..geometry.ellipsoids import Ellipsoids
from .bezier_fit import Splines
from .nla_layers import merged
from .tracks import Track, placed

_ANGLE_LIMIT = np.radians(0.9)  # for any part, in the scene
_PLANTED_LIMIT = 2.0  # units, for the surface of a part that is at the floor
_FREE_LIMIT = 8.0  # units, for that of any other
_FLOOR_HEIGHTS = (15.0, 60.0)  # units; between these heights, the one limit gives way to the other

# These are the shares of the limits that one curve may use.
_ANGLE_SHARE = 0.3
_PLACE_SHARE = 0.33
_LOOSEST = 0.015  # for a quaternion's component

_BOW = 1.0  # units by which a curve may leave the straight line between two samples
_MOST_PIECES = 4  # that a step is cut into on that account
_WIDEST_STEP = 1.01  # frames

_BATCH = 1500  # samples that are checked at once, so that the arrays stay small


def subdivided(frames: Floats, reaching: list[tuple[Track, float]]) -> Floats:
    """With more frames wherever a curve through these could wander between them.

    That is in a long step, and beside a sudden change of speed, such as a landing. Each track comes
    with the distance from its joint to the farthest thing that it carries.
    """
    steps = np.diff(frames)
    jolts = np.zeros(len(frames))  # in units a frame
    for track, reach in reaching:
        first, last = np.searchsorted(track.frames, frames[[0, -1]])
        here = track.only(slice(max(first - 1, 0), last + 2))
        # A rotation matrix changes by root two times the angle that it turns through.
        places = np.hstack([here.turns.reshape(-1, 9) * (reach / np.sqrt(2)), here.arms])
        speeds = np.diff(places, axis=0) / np.diff(here.frames)[:, None]
        rows = np.searchsorted(frames, here.frames[1:-1]).clip(max=len(frames) - 1)
        jolts[rows] = np.maximum(jolts[rows], length(np.diff(speeds, axis=0)))
    # A curve that rounds a corner is this far from the chord, less by the square of the pieces.
    bows = np.maximum(jolts[:-1], jolts[1:]) * steps / 8
    pieces = np.maximum(np.sqrt(bows / _BOW).clip(max=_MOST_PIECES), steps / _WIDEST_STEP)
    counts = np.append(0, np.cumsum(np.ceil(pieces)))
    return merged(frames, np.interp(np.arange(counts[-1] + 1), counts, frames))


class Levers(NamedTuple):
    """What an error of 1 in each curve does to its part, and to all that the part carries."""

    parts: Indices  # (curves,)
    # A turn about a joint is the same turn about the origin and a shift, and those simply add up.
    turns: Floats  # (curves, samples, 3), a rotation vector about the scene's origin
    shifts: Floats  # (curves, samples, 3)


class _Strays(NamedTuple):
    """In each of some samples, the part that strays most for its limits."""

    samples: Indices
    parts: Indices
    excess: Floats  # as a share of its limit
    turns: Floats
    shifts: Floats  # of its centre; none if its angle is the worse fault

    def only(self, chosen: Flags | Indices) -> "_Strays":
        return _Strays._make(each[chosen] for each in self)


@dataclass(frozen=True, eq=False)
class Body:
    """Where a figure's parts truly are. Its arrays are by part, and then by sample."""

    tree: Tree
    shapes: Ellipsoids
    joints: Floats

    @classmethod
    def of(cls, tree: Tree, tracks: Track) -> "Body":
        """`tracks` are stacked."""
        centres, orientations = placed(tree, tracks.turns, tracks.arms, tracks.grips)
        joints = centres + apply(orientations, tracks.grips)
        return cls(tree, Ellipsoids(centres, orientations, np.abs(tracks.sizes)), joints)

    @cached_property
    def limits(self) -> Floats:
        """How far each part's surface may stray."""
        return np.interp(self.shapes.lowest(), _FLOOR_HEIGHTS, (_PLANTED_LIMIT, _FREE_LIMIT))

    @cached_property
    def radii(self) -> Floats:
        radii: Floats = self.shapes.semi_axes.max(axis=(1, 2))
        return radii

    @cached_property
    def carries(self) -> Floats:
        """By two parts, 1 if the first is the second or carries it, and otherwise 0."""
        carries = np.zeros((len(self.joints),) * 2)
        for part in self.tree.order:
            carries[self.tree.lineage(part), part] = 1
        return carries

    def in_line_with(self, parts: list[int]) -> list[int]:
        """These parts, and all that carry them or that they carry."""
        is_in_line = self.carries[parts].any(axis=0) | self.carries[:, parts].any(axis=1)
        return [int(part) for part in np.flatnonzero(is_in_line)]

    def tolerances(self, levers: Levers) -> Floats:
        """The error that each curve is allowed at first, by sample."""
        angles = length(levers.turns)
        used = angles / (_ANGLE_SHARE * _ANGLE_LIMIT)
        # The parts that matter most are those at the ends of the chains of curves.
        has_curves = np.isin(np.arange(len(self.joints)), levers.parts)
        for end in np.flatnonzero(has_curves & (self.carries @ has_curves == 1)):
            curves = np.flatnonzero(self.carries[levers.parts, end])
            moves = cross(levers.turns[curves], self.shapes.centres[end]) + levers.shifts[curves]
            moved = length(moves)
            moved += angles[curves] * self.radii[end]
            used[curves] = np.maximum(used[curves], moved / (_PLACE_SHARE * self.limits[end]))
        # A quaternion's largest component has next to no effect, but has to keep its length.
        is_turn = angles.any(axis=1)
        used[is_turn] = used[is_turn].clip(min=1 / _LOOSEST)
        tolerances: Floats = 1 / used
        return tolerances

    def refine(self, splines: Splines, levers: Levers, other_errors: Floats) -> None:
        """Add keys until the body keeps to the limits, or no more keys would help.

        The levers are those of the first of the splines. `other_errors` are those of the same
        curves wherever they are not being fitted.
        """
        errors = splines.errors[: len(levers.parts)]  # This view follows the splines.
        is_unchecked = np.ones(self.joints.shape[1], dtype=bool)
        samples = np.empty(0, dtype=np.intp)
        while len(samples) or is_unchecked.any():
            # A new key seldom makes a fault, so the known ones are mended before looking again.
            if not len(samples):
                samples = np.flatnonzero(is_unchecked)[:_BATCH]
            is_unchecked[samples] = False
            strays = self._strays(levers, errors[:, samples] + other_errors[:, samples], samples)
            strays = strays.only(strays.excess > 1)
            faults, peaks = _faults(strays)
            blame = self._blame(levers, peaks) * errors[:, peaks.samples]
            can_help = blame.max(axis=0) > 0
            samples = strays.samples[can_help[faults]]
            changed = splines.split(blame.argmax(axis=0)[can_help], peaks.samples[can_help])
            is_unchecked[changed] = True

    def _strays(self, levers: Levers, errors: Floats, samples: Indices) -> _Strays:
        carried = self.carries[levers.parts].T
        turns, shifts = (
            np.tensordot(carried, each.take(samples, axis=1) * errors[..., None], 1)
            for each in (levers.turns, levers.shifts)
        )
        shifts += cross(turns, self.shapes.centres.take(samples, axis=1))
        angles = length(turns)
        by_angle = angles / _ANGLE_LIMIT
        by_place = (length(shifts) + angles * self.radii[:, None]) / self.limits[:, samples]
        excess = np.maximum(by_angle, by_place)
        worst = excess.argmax(axis=0), np.arange(len(samples))
        is_by_place = (by_place > by_angle)[worst][:, None]
        return _Strays(samples, worst[0], excess[worst], turns[worst], shifts[worst] * is_by_place)

    def _blame(self, levers: Levers, strays: _Strays) -> Floats:
        """By curve and by stray, how much farther an error of 1 makes the part go."""
        samples, parts, _, turns, shifts = strays
        lever_turns = levers.turns[:, samples]
        moves = cross(lever_turns, self.shapes.centres[parts, samples]) + levers.shifts[:, samples]
        blame = dot(moves, unit(shifts)) + dot(lever_turns, unit(turns)) * self.radii[parts]
        carried: Floats = blame * self.carries[np.ix_(levers.parts, parts)]
        return carried


def _faults(strays: _Strays) -> tuple[Indices, _Strays]:
    """Number the runs of samples in which one part strays, and find the worst sample of each."""
    begins = (np.diff(strays.samples, prepend=-2) > 1) | (np.diff(strays.parts, prepend=-1) != 0)
    faults = np.cumsum(begins) - 1
    return faults, strays.only(np.lexsort((-strays.excess, faults))[begins])
