"""The movement that is being mended, and the solver's problem for any windows of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...analysis.collisions.detection import Finder
from ...analysis.collisions.events import Hits
from ...body.kinematics import heads
from ...geometry.arrays import (
    Flags,
    Floats,
    Indices,
    apply,
    dot,
    length,
    nearest_rows,
    runs_of,
    transposed,
)
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import Y
from ..solver.collision_tasks import GapTask, PlaneTask, TouchTask
from ..solver.gauss_newton import Problem
from ..solver.kinematics import Linkage
from ..solver.limit_task import LimitTask, allowed_angles
from ..solver.spline import Spline, Windows
from ..solver.tasks import CentreOfMassTask, OrientationTask, PointTask, Priority, Task
from .chains import ARM, HEAD, Chain
from .demands import BALANCE, BEARING, FLOOR, GAP, KEPT_TOUCH, LIMIT, TOUCH, WRITTEN, Demands

_CLEAR = 0.4  # units by which a limb is taken out of anything
_ALOFT = 5.0  # units; what is off the floor is brought no nearer, or it would skim along it
_APART = (45.0, 0.08)  # the units and the seconds that each call for one more sample
_HALF_FREE = 0.5  # of an envelope
_BRIEF = 0.4  # seconds
_SOLE = 80.0  # units; a part that turns by a radian is as bad as one that slides so far


class Stretch(NamedTuple):
    """Some windows of the movement."""

    rows: Indices  # by the windows' sample, the movement's
    windows: Windows


@dataclass(frozen=True, eq=False)
class Scene:
    finder: Finder
    frames: Floats
    shapes: Ellipsoids  # by sample and part; it is mended in place
    demands: Demands
    on_objects: Hits

    @cached_property
    def limits(self) -> dict[int, tuple[float, ...]]:
        """By the part that hangs on the joint."""
        figures = zip(self.finder.motion.figure.groups, self.finder.things.rests, strict=True)
        own = ((group[part], each) for group, rest in figures for part, each in rest.limits.items())
        limits = {part: each for part, each in own if part not in self.demands.unlimited}
        return limits if self.demands.is_lenient else {p: _unlocked(e) for p, e in limits.items()}

    def rows_at(self, frames: Floats) -> Indices:
        return nearest_rows(self.frames, frames)

    @cached_property
    def strains(self) -> Floats:
        """By sample and part, the degrees by which its joint is past a limit that it must keep."""
        return self._strains_in(slice(None))

    def _strains_in(self, rows: Indices | slice) -> Floats:
        turns, parts = self.shapes.orientations[rows], list(self.limits)
        strains = np.zeros(turns.shape[:2])
        if parts and not self.demands.is_lenient:
            parents = [self.finder.tree.parent[part] for part in parts]
            local = transposed(turns[:, parents]) @ turns[:, parts]
            angles, allowed = allowed_angles(local, np.array(list(self.limits.values())))
            strains[:, parts] = np.abs(angles - allowed).max(axis=2)
        return strains

    def put(self, rows: Indices, shapes: Ellipsoids) -> None:
        self.shapes.centres[rows], self.shapes.orientations[rows] = shapes[:2]
        self.strains[rows], self.is_mended[rows] = self._strains_in(rows), True

    @cached_property
    def is_mended(self) -> Flags:
        """By sample, whether anything has been put there."""
        return np.zeros(len(self.frames), dtype=bool)

    def problem(self, chain: Chain, stretch: Stretch, margin: float) -> Problem:
        """It minds what is within the margin of the chain."""
        rows, linkage = stretch.rows, self.linkage(chain, stretch.rows)
        guide = linkage.guide
        # By the windows' sample and part, whether it can move at all.
        moves = np.outer(stretch.windows.envelope > 0, linkage.carries.any(axis=1))
        limits = LimitTask.of(linkage, self.limits, LIMIT, self.demands.is_lenient)
        limits.leeway[limits.leeway < 1] = 0  # Or what each solve leaves would add up.
        tasks: list[Task] = [
            self._apart(guide, rows, moves, margin),
            self._over_floor(guide, rows, moves, margin),
            self._out_of_objects(guide, rows, moves),
            limits,
            self._touching(rows, moves),
            *self._as_written(linkage, self.demands.is_written[rows] & moves),
        ]
        if linkage.is_slide.any():
            tasks += self._standing(linkage, rows, moves)
        tasks = [task for task in tasks if len(task.samples)] or [limits]
        _excuse(tasks, linkage, 1 - (stretch.windows.envelope / _HALF_FREE).clip(max=1))
        return Problem(linkage, stretch.windows, tasks)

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
        steps = length(np.diff(places, axis=0, prepend=places[:1])).max(axis=1)
        speeds = steps / np.diff(windows.seconds, prepend=-np.inf)
        # Each sample is judged by its own time and speed, so a window has those of the whole.
        halvings = np.log2(1 + speeds * _APART[1] / _APART[0]).round()
        spacings = _APART[1] / 2**halvings
        times = np.array([windows.seconds, np.roll(windows.seconds, 1)])
        is_kept = np.subtract(*np.floor(times / spacings + 1e-6)) != 0
        is_kept[np.append(windows.firsts, windows.firsts - 1)] = True
        is_kept |= self.demands.is_written[own].any(axis=1)
        # What is just off the floor would touch it between two samples.
        is_low = (self.shapes.only(*own).lowest() < 2 * _ALOFT) & ~self.demands.is_still[own]
        is_kept |= is_low.any(axis=1) & (windows.envelope > 0)
        # Something that passes quickly would go through it between two samples.
        for first, stop in runs_of(is_wrong[rows]):
            if windows.seconds[stop - 1] - windows.seconds[first] < _BRIEF:
                is_kept[max(first - 2, 0) : stop + 2] = True
        bears = self.demands.bears[own]
        states = np.column_stack([bears, is_wrong[rows]])
        changes = np.flatnonzero((states[1:] != states[:-1]).any(axis=1))
        is_kept[np.append(changes, changes + 1)] = True
        return Stretch(rows[is_kept], windows.only(is_kept))

    def take(self, chain: Chain, stretch: Stretch, points: Floats, chosen: Flags) -> None:
        """Corrects these windows by their control points."""
        samples = chosen[stretch.windows.numbers]
        if samples.any():
            rows, correction = stretch.rows[samples], Spline(stretch.windows).at_samples(points)
            self.put(rows, self.linkage(chain, rows).pose(correction[samples]).shapes)

    def linkage(self, chain: Chain, rows: Indices) -> Linkage:
        guide, tree = self.shapes.only(rows), self.finder.tree
        joints = heads(tree, self.finder.motion.figure.offsets, guide.centres, guide.orientations)
        return Linkage(tree, guide, joints, chain.freedoms)

    def _apart(self, guide: Ellipsoids, rows: Indices, moves: Flags, margin: float) -> GapTask:
        finder, is_moved = self.finder, moves.any(axis=0)
        first, second = np.nonzero(np.triu(is_moved[:, None] | is_moved, 1))
        counts = finder.hierarchy.counts(first, second)
        first, second = first[counts], second[counts]
        is_near = np.tile(moves.any(axis=1), (len(first), 1))
        extents = guide.half_extents() + margin / 2
        for places, reaches in zip(guide.centres.T, extents.T, strict=True):
            is_near &= np.abs(places[first] - places[second]) < reaches[first] + reaches[second]
        samples, pairs = np.nonzero(is_near.T)
        gives = finder.gives(self.frames[rows[samples]], first[pairs], second[pairs])
        samples, pairs, gives = (each[np.isfinite(gives)] for each in (samples, pairs, gives))
        task = GapTask.of(samples, GAP, first[pairs], second[pairs], _CLEAR - gives)
        task.least[:] = self._as_near(task.gaps(guide), task.least)
        return task

    def _as_near(self, gaps: Floats, least: Floats) -> Floats:
        """What only touches may go on touching, and in a lenient mending as deeply."""
        if not self.demands.is_lenient:
            return gaps.clip(least - _CLEAR / 2, least)
        is_touch = gaps > least - _CLEAR - 0.75 * self.finder.search.depth
        return np.where(is_touch, np.minimum(gaps, least), least)

    def _over_floor(self, guide: Ellipsoids, rows: Indices, moves: Flags, margin: float) -> Task:
        finder, heights = self.finder, guide.lowest()
        samples, parts = np.nonzero(moves & finder.stands & (heights < margin))
        gives = finder.gives(self.frames[rows[samples]], parts, 0 * parts + finder.things.floor)
        samples, parts, gives = (each[np.isfinite(gives)] for each in (samples, parts, gives))
        gaps = heights[samples, parts]
        least = np.maximum(self._as_near(gaps, _CLEAR - gives), np.minimum(gaps, _ALOFT))
        # A support stays where it is, even in the floor.
        least = np.where(self.demands.bears[rows[samples], parts], np.minimum(gaps, 0), least)
        return PlaneTask(samples, FLOOR, parts, np.tile(Y, (len(parts), 1)), 0 * least, least)

    def _out_of_objects(self, guide: Ellipsoids, rows: Indices, moves: Flags) -> Task:
        """Each place where one was hit stands for a plane."""
        samples, is_own = _places_among(rows, self.rows_at(self.on_objects.frames))
        is_own &= moves[samples, self.on_objects.first]
        hits, samples = self.on_objects.only(is_own), samples[is_own]
        found = self.finder.shapes(hits.frames).only(np.arange(len(samples)), hits.first)
        levels = dot(found.farthest(-hits.directions), hits.directions) + hits.depths
        task = PlaneTask(samples, GAP, hits.first, hits.directions, levels, _CLEAR + 0 * levels)
        task.least[:] = self._as_near(task.gaps(guide), task.least)
        return task

    def _touching(self, rows: Indices, moves: Flags) -> Task:
        touches = self.demands.touches
        samples, is_own = _places_among(rows, touches.samples)
        is_own &= moves[samples, touches.first] | moves[samples, touches.second]
        priority = KEPT_TOUCH if self.demands.is_lenient else TOUCH
        return TouchTask.of(samples[is_own], priority, *touches.only(is_own)[1:])

    def _as_written(self, linkage: Linkage, is_written: Flags) -> list[Task]:
        """Joints stay where they are written. A part between two of those stays turned so too."""
        samples, parts = np.nonzero(is_written & is_written[:, self.finder.tree.parent])
        turning = Priority(_SOLE * WRITTEN.weight, WRITTEN.give / _SOLE)
        return [
            _kept_points(linkage.guide, linkage.joints, is_written, WRITTEN),
            OrientationTask(samples, turning, parts, linkage.guide.orientations[samples, parts]),
        ]

    def _standing(self, linkage: Linkage, rows: Indices, moves: Flags) -> list[Task]:
        """The supports stay as they are, and each body's weight stays over them."""
        guide, bears = linkage.guide, self.demands.bears[rows] & moves
        # Of parts that move as one, such as a foot and its toes, it is enough to hold the first.
        is_alike = (linkage.carries[:, None] == linkage.carries).all(axis=2)
        is_small = length(guide.semi_axes[0]) < 2 * _SOLE
        bears &= ~((bears & is_small) @ np.triu(is_alike, 1))
        tasks: list[Task] = [_kept_points(guide, guide.bottoms(), bears, BEARING)]
        # A long part, such as a kneeling shin, may rock on the floor.
        samples, parts = np.nonzero(bears & is_small)
        turning = Priority(_SOLE * BEARING.weight)
        tasks.append(OrientationTask(samples, turning, parts, guide.orientations[samples, parts]))
        figure, every = self.finder.motion.figure, np.arange(len(rows))
        for group in (group for group in figure.groups if moves[:, group].any()):
            masses = figure.masses() * np.isin(range(len(figure.parts)), group)
            centres = masses @ guide.centres / masses.sum()
            tasks.append(CentreOfMassTask(every, BALANCE, tuple(masses), centres))
        return tasks


def _excuse(tasks: list[Task], linkage: Linkage, shares: Floats) -> None:
    """Lets that share of each sample's faults be.

    To mend them where a limb is hardly free would throw it far in the samples beside those.
    """
    is_excused = shares > 0
    if not is_excused.any():
        return
    some = linkage.only(is_excused)
    for task in tasks:
        own = is_excused[task.samples]
        excused = shares[task.samples[own]]
        if isinstance(task, LimitTask):
            task.leeway[own] += excused[:, None] * task.only(is_excused).excess(some, some.guide)
        elif isinstance(task, GapTask | PlaneTask):
            errors = task.only(is_excused).gaps(some.guide) - task.least[own]
            task.least[own] += excused * np.copysign(task.misses(errors), errors)


def _places_among(rows: Indices, wanted: Indices) -> tuple[Indices, Flags]:
    """Where each wanted row is among these, and whether it is there at all."""
    places = np.searchsorted(rows, wanted).clip(max=len(rows) - 1)
    return places, rows[places] == wanted


def _unlocked(limits: tuple[float, ...]) -> tuple[float, ...]:
    """A knee or an elbow may give a little backward, but no dancer bends it so."""
    least, most = sorted(limits[:2])
    is_hinge = most - least > 90
    bends = (0.0 if is_hinge and abs(each) <= 5 else each for each in (least, most))
    return (*bends, *limits[2:])


def _kept_points(guide: Ellipsoids, points: Floats, chosen: Flags, priority: Priority) -> PointTask:
    """Of points by sample and part, each is fixed in its part and is to stay where it is."""
    samples, parts = np.nonzero(chosen)
    own, goals = guide.only(samples, parts), points[samples, parts]
    offsets = apply(transposed(own.orientations), goals - own.centres)
    return PointTask(samples, priority, parts, offsets, goals)
