"""Builds the solver's problem for one chain in some windows of a scene."""

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, apply, dot, length, transposed
from ...geometry.rotations import Y
from ..solver.collision_tasks import GapTask, PlaneTask, TouchTask
from ..solver.gauss_newton import Problem
from ..solver.goal_tasks import CentreOfMassTask, OrientationTask, PointTask
from ..solver.kinematics import Linkage
from ..solver.limit_task import LimitTask
from ..solver.task import Priority, Task
from .chains import Chain
from .demands import BALANCE, FLOOR, GAP, KEPT_TOUCH, LIMIT, SUPPORT, TOUCH, WRITTEN
from .scene import Scene, Stretch

# A part that is off the floor is brought no nearer than this many units, or it would skim along it.
FLOOR_CLEARANCE = 5.0
_CLEARANCE = 0.4  # A part is taken this many units clear of whatever it is in.
_FOOT_LEVER = 80.0  # A part that turns by a radian is as bad as one that slides this many units.
_MIN_SLACK = 1  # Degrees. A smaller excess gets no slack, or what each solve leaves would add up.
_FULL_DEMAND_ENVELOPE = 0.5  # Where the envelope is under this, a part of each violation may stay.


def build_problem(scene: Scene, chain: Chain, stretch: Stretch, margin: float) -> Problem:
    """Returns the problem of correcting a chain. It heeds what is within `margin` units of it."""
    linkage = scene.linkage(chain, stretch.rows)
    builder = TaskBuilder(scene, linkage, stretch, margin)
    limits = builder.joint_limits()
    tasks: list[Task] = [
        builder.part_collisions(),
        builder.floor_collisions(),
        builder.object_collisions(),
        limits,
        builder.contacts(),
        *builder.written_joints(),
    ]
    if linkage.is_translation.any():
        tasks += [*builder.supports(), *builder.balance()]
    # A problem needs one task, even if it is empty.
    tasks = [task for task in tasks if len(task.samples)] or [limits]
    _relax_where_faded(tasks, linkage, stretch.windows.envelope)
    return Problem(linkage, stretch.windows, tasks)


class TaskBuilder:
    """Makes each kind of task for a linkage, whose S samples are the stretch's.

    Attributes:
        can_move: Whether the solver can move each part at all in each sample, (S, P).
    """

    def __init__(self, scene: Scene, linkage: Linkage, stretch: Stretch, margin: float) -> None:
        self.scene = scene
        self.finder = scene.finder
        self.demands = scene.demands
        self.linkage = linkage
        self.guide = linkage.guide
        self.rows = stretch.rows
        self.margin = margin
        self.can_move = np.outer(stretch.windows.envelope > 0, linkage.influence.any(axis=1))

    def joint_limits(self) -> LimitTask:
        task = LimitTask.of(self.linkage, self.scene.limits, LIMIT, self.demands.is_lenient)
        task.slack[task.slack < _MIN_SLACK] = 0
        return task

    def part_collisions(self) -> GapTask:
        """Keeps the moving parts out of other parts, as far as the collision rules ask."""
        samples, first, second = self._nearby_pairs()
        allowances = self._allowed_overlaps(samples, first, second)
        counts = np.isfinite(allowances)
        wanted = _CLEARANCE - allowances[counts]
        task = GapTask.of(samples[counts], GAP, first[counts], second[counts], wanted)
        task.min_gaps[:] = self._min_gaps(task.gaps(self.guide), wanted)
        return task

    def floor_collisions(self) -> PlaneTask:
        """Keeps the moving parts that are near the floor out of it."""
        heights = self.guide.lowest()
        samples, parts = np.nonzero(self.can_move & self.finder.stands & (heights < self.margin))
        floors = np.full_like(parts, self.finder.things.floor)
        allowances = self._allowed_overlaps(samples, parts, floors)
        counts = np.isfinite(allowances)
        samples = samples[counts]
        parts = parts[counts]

        gaps = heights[samples, parts]
        min_gaps = self._min_gaps(gaps, _CLEARANCE - allowances[counts])
        min_gaps = np.maximum(min_gaps, np.minimum(gaps, FLOOR_CLEARANCE))
        # A support stays where it is, even in the floor.
        is_support = self.demands.is_support[self.rows[samples], parts]
        min_gaps = np.where(is_support, np.minimum(gaps, 0), min_gaps)
        normals = np.tile(Y, (len(parts), 1))
        return PlaneTask(samples, FLOOR, parts, normals, np.zeros(len(parts)), min_gaps)

    def object_collisions(self) -> PlaneTask:
        """Keeps the moving parts out of objects, each of which is a plane where it was hit."""
        hits = self.scene.object_hits
        samples, is_relevant = self._samples_of(self.scene.rows_at(hits.frames))
        is_relevant &= self.can_move[samples, hits.first]
        hits = hits.only(is_relevant)
        samples = samples[is_relevant]

        shapes_as_hit = self.finder.shapes(hits.frames).only(np.arange(len(samples)), hits.first)
        deepest_points = shapes_as_hit.farthest(-hits.directions)
        offsets = dot(deepest_points, hits.directions) + hits.depths
        wanted = np.full(len(samples), _CLEARANCE)
        task = PlaneTask(samples, GAP, hits.first, hits.directions, offsets, wanted)
        task.min_gaps[:] = self._min_gaps(task.gaps(self.guide), wanted)
        return task

    def contacts(self) -> TouchTask:
        """Closes, or keeps closed, the contacts in which either part can move."""
        touches = self.demands.touches
        samples, is_relevant = self._samples_of(touches.samples)
        first_can_move = self.can_move[samples, touches.first]
        is_relevant &= first_can_move | self.can_move[samples, touches.second]
        _, first, second, gaps = touches.only(is_relevant)
        priority = KEPT_TOUCH if self.demands.is_lenient else TOUCH
        return TouchTask.of(samples[is_relevant], priority, first, second, gaps)

    def written_joints(self) -> list[Task]:
        """Keeps written joints in place, and a part's orientation if its parent is written too."""
        is_written = self.demands.is_written[self.rows] & self.can_move
        is_oriented = is_written & is_written[:, self.finder.tree.parent]
        angular = Priority(_FOOT_LEVER * WRITTEN.weight, WRITTEN.huber_delta / _FOOT_LEVER)
        return [
            self._pinned_points(self.linkage.joints, is_written, WRITTEN),
            self._pinned_orientations(is_oriented, angular),
        ]

    def supports(self) -> list[Task]:
        """Pins the lowest point of each part that bears weight, and a small part's orientation.

        A long part, such as a kneeling shin, may rock on the floor.
        """
        is_support = self.demands.is_support[self.rows] & self.can_move
        is_small = length(self.guide.semi_axes[0]) < 2 * _FOOT_LEVER
        # Of parts that move as one, such as a foot and its toes, it is enough to hold the first.
        influence = self.linkage.influence
        moves_alike = (influence[:, None] == influence).all(axis=2)
        is_redundant = (is_support & is_small) @ np.triu(moves_alike, 1)
        is_support &= ~is_redundant
        angular = Priority(_FOOT_LEVER * SUPPORT.weight)
        return [
            self._pinned_points(self.guide.bottoms(), is_support, SUPPORT),
            self._pinned_orientations(is_support & is_small, angular),
        ]

    def balance(self) -> list[Task]:
        """Keeps each moving figure's centre of mass over the place where the guide has it."""
        figure = self.finder.motion.figure
        samples = np.arange(len(self.rows))
        tasks: list[Task] = []
        for group in figure.groups:
            if self.can_move[:, group].any():
                masses = figure.masses() * np.isin(range(len(figure.parts)), group)
                centres = masses @ self.guide.centres / masses.sum()
                tasks.append(CentreOfMassTask(samples, BALANCE, tuple(masses), centres))
        return tasks

    def _nearby_pairs(self) -> tuple[Indices, Indices, Indices]:
        """Returns the sample and both parts wherever bounding boxes come within the margin."""
        is_moved = self.can_move.any(axis=0)
        first, second = np.nonzero(np.triu(is_moved[:, None] | is_moved, 1))
        can_collide = self.finder.hierarchy.counts(first, second)
        first = first[can_collide]
        second = second[can_collide]

        is_near = np.tile(self.can_move.any(axis=1), (len(first), 1))
        half_extents = self.guide.half_extents() + self.margin / 2
        for centres, extents in zip(self.guide.centres.T, half_extents.T, strict=True):
            is_near &= np.abs(centres[first] - centres[second]) < extents[first] + extents[second]
        samples, pairs = np.nonzero(is_near.T)
        return samples, first[pairs], second[pairs]

    def _allowed_overlaps(self, samples: Indices, first: Indices, second: Indices) -> Floats:
        """Returns the units by which the rules let each pair overlap: infinity if it is exempt."""
        return self.finder.gives(self.scene.frames[self.rows[samples]], first, second)

    def _min_gaps(self, gaps: Floats, wanted: Floats) -> Floats:
        """Lowers the `wanted` gaps so that what only touches in the guide may go on touching.

        In a lenient correction, it may go on touching as deeply.
        """
        if not self.demands.is_lenient:
            return gaps.clip(wanted - _CLEARANCE / 2, wanted)
        is_touch = gaps > wanted - _CLEARANCE - self.scene.tolerated_depth
        return np.where(is_touch, np.minimum(gaps, wanted), wanted)

    def _samples_of(self, rows: Indices) -> tuple[Indices, Flags]:
        """Returns the stretch's sample for each row of the scene, and whether it really has one."""
        samples = np.searchsorted(self.rows, rows).clip(max=len(self.rows) - 1)
        return samples, self.rows[samples] == rows

    def _pinned_points(self, points: Floats, is_chosen: Flags, priority: Priority) -> PointTask:
        """Fixes the chosen (S, P) of these points (S, P, 3) in their parts, and holds them."""
        samples, parts = np.nonzero(is_chosen)
        shapes = self.guide.only(samples, parts)
        goals = points[samples, parts]
        offsets = apply(transposed(shapes.orientations), goals - shapes.centres)
        return PointTask(samples, priority, parts, offsets, goals)

    def _pinned_orientations(self, is_chosen: Flags, priority: Priority) -> OrientationTask:
        """Holds the chosen parts (S, P) at the orientations that the guide gives them."""
        samples, parts = np.nonzero(is_chosen)
        return OrientationTask(samples, priority, parts, self.guide.orientations[samples, parts])


def _relax_where_faded(tasks: list[Task], linkage: Linkage, envelope: Floats) -> None:
    """Loosens the limits and the gaps in place, to excuse violations where the envelope is low.

    To correct them where a limb can hardly move would throw it far in the neighbouring samples.
    """
    excused_fractions = 1 - (envelope / _FULL_DEMAND_ENVELOPE).clip(max=1)
    is_faded = excused_fractions > 0
    if not is_faded.any():
        return
    faded = linkage.only(is_faded)
    for task in tasks:
        entries = is_faded[task.samples]
        fractions = excused_fractions[task.samples[entries]]
        if isinstance(task, LimitTask):
            excess = task.only(is_faded).excess(faded, faded.guide)
            task.slack[entries] += fractions[:, None] * excess
        elif isinstance(task, GapTask | PlaneTask):
            residuals = task.only(is_faded).gaps(faded.guide) - task.min_gaps[entries]
            signed_violations = np.copysign(task.violations(residuals), residuals)
            task.min_gaps[entries] += fractions * signed_violations
