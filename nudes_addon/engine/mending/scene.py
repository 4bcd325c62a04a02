"""The movement that is being mended, and the solver's problem for any windows of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...body.kinematics import heads
from ...geometry.arrays import Flags, Floats, Indices, apply, dot, length, transposed
from ...geometry.contact import rough_gaps
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import Y
from ...motion.collisions.events import Hits
from ...motion.collisions.finding import Finder
from ..solver.gaps import GapTask, PlaneTask
from ..solver.kinematics import Linkage
from ..solver.limits import LimitTask, allowed_angles
from ..solver.solve import Problem
from ..solver.spline import Spline, Windows
from ..solver.tasks import CentreOfMassTask, OrientationTask, PointTask, Task
from . import demands as weights
from .chains import ARM, HEAD, Chain
from .demands import Demands

_CLEAR = 0.4  # units by which a limb is taken out of anything
_ALOFT = 5.0  # units; what is off the floor is brought no nearer, or it would skim along it
_APART = (45.0, 0.08)  # the units and the seconds that each call for one more sample
_SOLE = 80.0  # units; a support that turns by a radian is as bad as one that slides so far


class Stretch(NamedTuple):
    """Some windows of the movement."""

    rows: Indices  # by the windows' sample, the movement's
    windows: Windows

    def only(self, chosen: Flags) -> "Stretch":
        """With just these windows."""
        samples = chosen[self.windows.numbers]
        return Stretch(self.rows[samples], self.windows.only(samples))


@dataclass(frozen=True, eq=False)
class Scene:
    finder: Finder
    frames: Floats
    shapes: Ellipsoids  # by sample and part; it is mended in place
    demands: Demands
    on_objects: Hits  # Each of these stands for a plane.

    @cached_property
    def limits(self) -> dict[int, tuple[float, ...]]:
        """By the part that hangs on the joint."""
        joints = self.finder.motion.figure.joints
        own = (
            (part, joints[joint]) for part, joint in enumerate(self.finder.tree.joint) if joint >= 0
        )
        limits = {part: joint.limits for part, joint in own if joint.limits}
        limits = {part: limits[part] for part in limits if part not in self.demands.unlimited}
        return limits if self.demands.is_lenient else {p: _unlocked(e) for p, e in limits.items()}

    def rows_at(self, frames: Floats) -> Indices:
        return np.interp(frames, self.frames, range(len(self.frames))).round().astype(np.intp)

    def past_limits(self, parts: list[int]) -> Floats:
        """By sample, the most degrees by which the joints that these hang on are."""
        parts = [part for part in parts if part in self.limits]
        parents, turns = [self.finder.tree.parent[part] for part in parts], self.shapes.orientations
        limits = np.reshape([self.limits[part] for part in parts], (-1, 6))
        angles, allowed = allowed_angles(transposed(turns[:, parents]) @ turns[:, parts], limits)
        past: Floats = np.abs(angles - allowed).max(axis=(1, 2), initial=0)
        return past

    def problem(self, chain: Chain, stretch: Stretch, margin: float, is_wrong: Flags) -> Problem:
        """It minds what is within the margin of the chain. `is_wrong` is by the scene's sample."""
        rows, linkage = stretch.rows, self._linkage(chain, stretch.rows)
        guide, joints = linkage.guide, linkage.joints
        # By the windows' sample and part, whether it can move at all.
        moves = np.outer(stretch.windows.envelope > 0, linkage.carries.any(axis=1))
        limits = LimitTask.of(linkage, self.limits, weights.LIMIT, self.demands.is_lenient)
        limits.leeway[limits.leeway < 1] = 0  # Or what each solve leaves would add up.
        is_written, is_off = self.demands.is_written[rows] & moves, is_wrong[rows, None]
        tasks: list[Task] = [
            self._apart(guide, rows, moves, margin),
            self._out_of_planes(guide, rows, moves, margin),
            limits,
            self._touching(rows, moves),
            _kept_points(guide, joints, is_written & ~is_off, weights.WRITTEN),
            _kept_points(guide, joints, is_written & is_off, weights.UNATTAINABLE),
        ]
        if linkage.is_slide.any():
            tasks += self._standing(linkage, rows, moves)
        tasks = [task for task in tasks if len(task.samples)] or [limits]
        return Problem(linkage, stretch.windows, tasks, is_thorough=self.demands.is_lenient)

    def thinned(self, chain: Chain, stretch: Stretch, is_wrong: Flags) -> Stretch:
        """With samples enough to solve it by, which are few where the chain is slow."""
        if self.demands.is_lenient:
            return stretch
        rows, windows = stretch
        own = rows[:, None], chain.parts
        places = self.shapes.centres[own]
        # An arm is mostly in the way of its own body, and a leg of what stands on the floor.
        if chain.kind in (ARM, HEAD):
            places = (
                places - self.shapes.centres[rows, self.finder.tree.parent[chain.parts[0]], None]
            )
        travel = np.cumsum(length(np.diff(places, axis=0, prepend=places[:1])).max(axis=1))
        travel -= travel[windows.firsts][windows.numbers]  # Each window is as if it were alone.
        marks = np.floor(travel / _APART[0] + windows.seconds / _APART[1] + 1e-6)
        is_kept = np.diff(marks, prepend=-np.inf) != 0
        is_kept[np.append(windows.firsts, windows.firsts - 1)] = True
        is_kept |= self.demands.is_written[own].any(axis=1)
        # What is just off the floor would touch it between two samples.
        is_low = (self.shapes.only(*own).lowest() < 2 * _ALOFT) & ~self.demands.is_still[own]
        is_kept |= is_low.any(axis=1) & (windows.envelope > 0)
        bears = self.demands.bears[own]
        states = np.column_stack([bears, is_wrong[rows]])
        changes = np.flatnonzero((states[1:] != states[:-1]).any(axis=1))
        is_kept[np.append(changes, changes + 1)] = True
        return Stretch(rows[is_kept], windows.only(is_kept))

    def take(self, chain: Chain, stretch: Stretch, points: Floats, chosen: Flags) -> Floats:
        """Corrects these windows by their control points. Gives by sample how far that moves."""
        moves, samples = np.zeros(len(stretch.rows)), chosen[stretch.windows.numbers]
        if samples.any():
            rows, correction = stretch.rows[samples], Spline(stretch.windows).at_samples(points)
            shapes = self._linkage(chain, rows).pose(correction[samples]).shapes
            moves[samples] = length(shapes.centres - self.shapes.centres[rows]).max(axis=1)
            self.shapes.centres[rows], self.shapes.orientations[rows] = shapes[:2]
        return moves

    def _linkage(self, chain: Chain, rows: Indices) -> Linkage:
        guide, tree = self.shapes.only(rows), self.finder.tree
        joints = heads(tree, self.finder.motion.figure.offsets, guide.centres, guide.orientations)
        return Linkage(tree, guide, joints, chain.freedoms)

    def _apart(self, guide: Ellipsoids, rows: Indices, moves: Flags, margin: float) -> GapTask:
        finder, is_moved = self.finder, moves.any(axis=0)
        first, second = np.nonzero(np.triu(is_moved[:, None] | is_moved, 1))
        counts = finder.hierarchy.counts(first, second)
        first, second = first[counts], second[counts]
        is_near = np.tile(moves.any(axis=1), (len(first), 1))
        for places, reaches in zip(
            guide.centres.T, guide.half_extents().T + margin / 2, strict=True
        ):
            is_near &= np.abs(places[first] - places[second]) < reaches[first] + reaches[second]
        samples, pairs = np.nonzero(is_near.T)
        first, second = first[pairs], second[pairs]
        gives = finder.gives(self.frames[rows[samples]], first, second)
        apart, partings = rough_gaps(guide.only(samples, second), guide.only(samples, first))
        counts = np.isfinite(gives) & (apart + gives < margin)
        count, least = int(counts.sum()), _CLEAR - gives[counts]
        pairing = first[counts], second[counts], least, np.zeros(count, bool), partings[counts]
        task = GapTask(samples[counts], np.full(count, weights.GAP), *pairing)
        least[:] = self._as_near(task.gaps(guide)[0], least)
        return task

    def _as_near(self, gaps: Floats, least: Floats) -> Floats:
        """What only touches may go on touching, and in a lenient mending as deeply."""
        if not self.demands.is_lenient:
            return gaps.clip(least - _CLEAR / 2, least)
        is_touch = gaps > least - _CLEAR - 0.75 * self.finder.search.depth
        return np.where(is_touch, np.minimum(gaps, least), least)

    def _out_of_planes(
        self, guide: Ellipsoids, rows: Indices, moves: Flags, margin: float
    ) -> PlaneTask:
        """The floor, and the objects that were hit."""
        finder, hits = self.finder, self.on_objects
        samples, parts = np.nonzero(moves & finder.stands & (guide.lowest() < margin))
        gives = finder.gives(self.frames[rows[samples]], parts, 0 * parts + finder.things.floor)
        samples, parts, gives = (each[np.isfinite(gives)] for each in (samples, parts, gives))

        places = np.searchsorted(rows, self.rows_at(hits.frames)).clip(max=len(rows) - 1)
        own = (rows[places] == self.rows_at(hits.frames)) & moves[places, hits.first]
        hits, places = hits.only(own), places[own]
        found = finder.shapes(hits.frames).only(np.arange(len(places)), hits.first)
        levels = dot(found.farthest(-hits.directions), hits.directions) + hits.depths
        floor, aloft = (
            (weights.GAP, -np.inf) if self.demands.is_lenient else (weights.FLOOR, _ALOFT)
        )
        task = PlaneTask(
            np.append(samples, places),
            np.repeat([floor, weights.GAP], [len(samples), len(places)]),
            np.append(parts, hits.first),
            np.vstack([np.tile(Y, (len(samples), 1)), hits.directions]),
            np.append(np.zeros(len(samples)), levels),
            _CLEAR - np.append(gives, 0 * levels),
        )
        gaps = task.gaps(guide)[0]
        task.least[:] = np.maximum(self._as_near(gaps, task.least), np.minimum(gaps, aloft))
        # A support rests on the floor, and not over it.
        task.least[: len(samples)] -= _CLEAR * self.demands.bears[rows[samples], parts]
        return task

    def _touching(self, rows: Indices, moves: Flags) -> GapTask:
        touches = self.demands.touches
        places = np.searchsorted(rows, touches.samples).clip(max=len(rows) - 1)
        own = rows[places] == touches.samples
        own &= moves[places, touches.first] | moves[places, touches.second]
        count = int(own.sum())
        pairing = *touches.only(own)[1:], np.ones(count, dtype=bool)
        return GapTask(places[own], np.full(count, weights.TOUCH), *pairing)

    def _standing(self, linkage: Linkage, rows: Indices, moves: Flags) -> list[Task]:
        """The supports stay as they are, and each body's weight stays over them."""
        guide, bears = linkage.guide, self.demands.bears[rows] & moves
        # Of parts that move as one, such as a foot and its toes, it is enough to hold the first.
        is_alike = (linkage.carries[:, None] == linkage.carries).all(axis=2)
        is_small = length(guide.semi_axes[0]) < 2 * _SOLE
        bears &= ~((bears & is_small) @ np.triu(is_alike, 1))
        # A script's supports are only guessed, and may be in each other.
        weight = weights.GAP if self.demands.is_lenient else weights.BEARING
        tasks: list[Task] = [_kept_points(guide, guide.bottoms(), bears, weight)]
        # A long part, such as a kneeling shin, may rock on the floor.
        samples, parts = np.nonzero(bears & is_small)
        turning = np.full(len(samples), _SOLE * weight)
        tasks.append(OrientationTask(samples, turning, parts, guide.orientations[samples, parts]))
        figure, every = self.finder.motion.figure, np.arange(len(rows))
        for group in (group for group in figure.groups if moves[:, group].any()):
            masses = figure.masses() * np.isin(range(len(figure.parts)), group)
            centres = masses @ guide.centres / masses.sum()
            each = np.full(len(rows), weights.BALANCE)
            tasks.append(CentreOfMassTask(every, each, tuple(masses), centres))
        return tasks


def _unlocked(limits: tuple[float, ...]) -> tuple[float, ...]:
    """A knee or an elbow may give a little backward, but no dancer bends it so."""
    least, most = sorted(limits[:2])
    is_hinge = most - least > 90
    bends = (0.0 if is_hinge and abs(each) <= 5 else each for each in (least, most))
    return (*bends, *limits[2:])


def _kept_points(guide: Ellipsoids, points: Floats, chosen: Flags, weight: float) -> PointTask:
    """Of points by sample and part, each is fixed in its part and is to stay where it is."""
    samples, parts = np.nonzero(chosen)
    own, goals = guide.only(samples, parts), points[samples, parts]
    offsets = apply(transposed(own.orientations), goals - own.centres)
    return PointTask(samples, np.full(len(samples), weight), parts, offsets, goals)
