"""The movement that is being corrected, and the stretches of it that the solver is given."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...analysis.collisions.detection import Finder
from ...analysis.collisions.events import Hits
from ...body.kinematics import heads
from ...geometry.arrays import Flags, Floats, Indices, flags_at, nearest_rows, transposed
from ...geometry.ellipsoids import Ellipsoids
from ...motion.motion import FRAMES_PER_SECOND
from ..solver.kinematics import Linkage
from ..solver.limit_task import allowed_angles
from ..solver.spline import Windows
from .chains import Chain
from .demands import Demands

_TOLERATED_FRACTION = 0.75  # An overlap may stay, up to this much of the depth that is reported.
_HINGE_RANGE = 90  # A joint that flexes through more degrees than this is taken for a hinge.
_HYPEREXTENSION = 5  # A hinge's limit within this many degrees of straight is taken as straight.


class Stretch(NamedTuple):
    """Some windows of the movement, with the row in the whole movement of each of their samples."""

    rows: Indices
    windows: Windows


@dataclass(frozen=True, eq=False)
class Scene:
    """A movement in the course of its correction.

    Attributes:
        finder: The collision finder for the movement, which has its figures and collision rules.
        frames: Each sample's frame, (S,).
        shapes: Every part in every sample, (S, P). These are corrected in place, by `put`.
        demands: What the correction has to respect.
        object_hits: Where parts hit, or nearly hit, objects that are no part of any figure.
    """

    finder: Finder
    frames: Floats
    shapes: Ellipsoids
    demands: Demands
    object_hits: Hits

    @cached_property
    def seconds(self) -> Floats:
        """Each sample's time from frame 1, (S,)."""
        return (self.frames - 1) / (self.finder.motion.rate or FRAMES_PER_SECOND)

    @property
    def tolerated_depth(self) -> float:
        """The depth, in units, of an overlap that is too shallow to need correcting."""
        return _TOLERATED_FRACTION * self.finder.search.depth

    @cached_property
    def limits(self) -> dict[int, tuple[float, ...]]:
        """The joint limits that have to be kept, in degrees, by each joint's child part."""
        limits = {}
        groups = self.finder.motion.figure.groups
        for group, rest in zip(groups, self.finder.things.rests, strict=True):
            for part, bounds in rest.limits.items():
                if group[part] not in self.demands.unlimited:
                    limits[group[part]] = bounds
        if self.demands.is_lenient:
            return limits
        return {part: _without_hyperextension(bounds) for part, bounds in limits.items()}

    @cached_property
    def limit_excess(self) -> Floats:
        """The degrees (S, P) by which each part's joint is past a limit. It is 0 if lenient."""
        return self._limit_excess_in(slice(None))

    @cached_property
    def is_mended(self) -> Flags:
        """Whether each sample (S,) has been corrected."""
        return np.zeros(len(self.frames), dtype=bool)

    def rows_at(self, frames: Floats) -> Indices:
        """Returns the sample that is nearest to each of these frames."""
        return nearest_rows(self.frames, frames)

    def flags_at(self, rows: Indices) -> Flags:
        """Returns a flag for each sample, (S,), of which these are set."""
        return flags_at(rows, len(self.frames))

    def linkage(self, chain: Chain, rows: Indices) -> Linkage:
        """Returns the chain's linkage, with a copy of these samples as its guide."""
        tree = self.finder.tree
        guide = self.shapes.only(rows)
        joints = heads(tree, self.finder.motion.figure.offsets, guide.centres, guide.orientations)
        return Linkage(tree, guide, joints, chain.dofs)

    def put(self, rows: Indices, shapes: Ellipsoids) -> None:
        """Replaces these samples with corrected shapes."""
        self.shapes.centres[rows] = shapes.centres
        self.shapes.orientations[rows] = shapes.orientations
        self.limit_excess[rows] = self._limit_excess_in(rows)
        self.is_mended[rows] = True

    def _limit_excess_in(self, rows: Indices | slice) -> Floats:
        orientations = self.shapes.orientations[rows]
        excess = np.zeros(orientations.shape[:2])
        parts = list(self.limits)
        if parts and not self.demands.is_lenient:
            parents = [self.finder.tree.parent[part] for part in parts]
            local = transposed(orientations[:, parents]) @ orientations[:, parts]
            angles, allowed = allowed_angles(local, np.array(list(self.limits.values())))
            excess[:, parts] = np.abs(angles - allowed).max(axis=2)
        return excess


def _without_hyperextension(limits: tuple[float, ...]) -> tuple[float, ...]:
    """Stops a knee or an elbow at straight. It may give a little backward, but is not danced so."""
    flexion = sorted(limits[:2])
    if flexion[1] - flexion[0] > _HINGE_RANGE:
        flexion = [0.0 if abs(bound) <= _HYPEREXTENSION else bound for bound in flexion]
    return (*flexion, *limits[2:])
