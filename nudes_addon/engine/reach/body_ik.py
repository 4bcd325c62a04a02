"""Puts a reach to the whole-body solver: what may move, and what has to stay."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...body.limits import bounds_of
from ...geometry.arrays import Floats, apply, transposed
from ...motion.poses.blend import footholds, stand_on
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.two_bone_ik import Limb
from ..correction.chains import chains_of
from ..correction.demands import LIMIT
from ..solver.collision_tasks import GapTask
from ..solver.gauss_newton import Problem
from ..solver.goal_tasks import CentreOfMassTask, OrientationTask, PointTask
from ..solver.kinematics import DegreeOfFreedom, Linkage
from ..solver.limit_task import LimitTask
from ..solver.spline import Windows
from ..solver.task import Priority, Task

END_LEVER = 80.0  # A hand or a foot that turns by a radian is as bad as one that moves this far.

_SUPPORT_WEIGHT = 100.0  # For a unit by which a foot or the centre of mass is out of place.
_COLLISION_WEIGHT = 12.0  # For a unit of overlap. It is less than a goal's weight.
# A joint stops this many degrees short of a limit, since planting and fading turn it a little more.
_LIMIT_MARGIN = 1.5
_LIMB_KNOT_SPACING = 0.05  # Seconds. A limb's knots are twice as close as the whole body's.
_TRUNK_SAMPLE_INTERVAL = 0.05  # Seconds. The trunk is slow, so two samples to a knot are enough.


@dataclass(frozen=True, eq=False)
class BodyIk:
    """Inverse kinematics for a dancer who does the `base` movement, but for a reach.

    Each solve takes a guide, with a sample at each of the `times`, and returns a new posture. A
    joint is named by its child part.
    """

    dancer: Dancer
    times: Floats
    base: Posture

    def solve_whole_body(
        self, guide: Posture, joints: Sequence[int], tasks: Sequence[Task], balance_points: Floats
    ) -> Posture:
        """Moves the trunk, the legs and these `joints` to meet the tasks.

        The centre of mass stays over the `balance_points` (S, 3). A foot stays as the base has it,
        unless its hip is one of the joints.
        """
        rest = self.dancer.rest
        stance_legs = [leg for leg in self.dancer.legs if leg.parts[0] not in joints]
        samples = np.arange(len(guide))
        masses = tuple(rest.figure.masses())
        balance = CentreOfMassTask(samples, Priority(_SUPPORT_WEIGHT), masses, balance_points)
        tasks = [*tasks, balance, *_foot_tasks(guide, self.base, stance_legs)]
        joints = [*joints, *rest.spine(), *_joints_of(stance_legs)]
        problem = self._problem(guide, joints, tasks, Windows.whole(self.times), LIMIT.weight)

        is_sampled = np.diff(self.times // _TRUNK_SAMPLE_INTERVAL, prepend=-np.inf) > 0
        is_sampled[-1] = True
        posture = self._posture(problem, problem.only(is_sampled).solve())
        self.plant_feet(posture, stance_legs)
        return posture

    def solve_joints(
        self,
        guide: Posture,
        joints: Sequence[int],
        tasks: Sequence[Task],
        limit_weight: float = LIMIT.weight,
    ) -> Posture:
        """Moves only these joints to meet the tasks. A degree past a limit has `limit_weight`."""
        windows = Windows.whole(self.times)._replace(knot_spacing=_LIMB_KNOT_SPACING)
        problem = self._problem(guide, joints, tasks, windows, limit_weight)
        return self._posture(problem, problem.solve())

    def relieve_ankles(self, guide: Posture, legs: Sequence[Limb], blend: Floats) -> Posture:
        """Swivels these legs' knees to keep their ankles inside their limits, during a cross-fade.

        The feet stay as the guide has them. Nothing changes where the `blend` (S,) is 0 or 1.
        """
        windows = Windows.whole(self.times)._replace(envelope=4 * blend * (1 - blend))
        tasks = _foot_tasks(guide, guide, legs)
        problem = self._problem(guide, _joints_of(legs), tasks, windows, _SUPPORT_WEIGHT)
        posture = self._posture(problem, problem.solve())
        replace(self, base=guide).plant_feet(posture, legs)
        return posture

    def self_collision_task(self, limb: Limb) -> GapTask:
        """Keeps a limb's two lower parts out of the body, or no deeper in it than in the base."""
        leg_parts = [part for leg in self.dancer.legs if leg is not limb for part in leg.parts[:2]]
        obstacles = [*self.dancer.trunk, *leg_parts]
        grids = np.meshgrid(range(len(self.base)), limb.parts[1:], obstacles)
        samples, first, second = (grid.ravel() for grid in grids)
        priority = Priority(_COLLISION_WEIGHT)
        task = GapTask.of(samples, priority, first, second, np.zeros(len(samples)))
        task.min_gaps[:] = task.gaps(self.base.ellipsoids()).clip(max=0)
        return task

    def plant_feet(self, posture: Posture, legs: Sequence[Limb]) -> None:
        """Changes the posture in place, to put these legs' feet exactly as the base has them."""
        _, ankles = footholds(self.dancer, posture)
        for leg in legs:
            foot = leg.parts[2]
            ankles[int(leg.side > 0)] = self.base.joints()[:, foot]
            posture.orient(foot, self.base.turns[:, foot])
        stand_on(self.dancer, self.times, posture, ankles)

    @cached_property
    def _all_dofs(self) -> list[DegreeOfFreedom]:
        rest = self.dancer.rest
        chains = chains_of(rest, 0, list(range(len(rest.figure.parts))))
        return [dof for chain in chains for dof in chain.dofs]

    @cached_property
    def _limits(self) -> dict[int, tuple[float, ...]]:
        """The joints' limits, each narrowed by a margin.

        A knee or an elbow may not hyperextend, or it would go on that way as the reach fades.
        """
        limits = {part: _narrowed(bounds) for part, bounds in self.dancer.rest.limits.items()}
        hinges = [limb.parts[1] for limb in self.dancer.arms + self.dancer.legs]
        for part in limits.keys() & hinges:
            full_flexion = max(limits[part][:2], key=abs)
            limits[part] = (0.0, full_flexion, *limits[part][2:])
        return limits

    def _problem(
        self,
        guide: Posture,
        joints: Sequence[int],
        tasks: Sequence[Task],
        windows: Windows,
        limit_weight: float,
    ) -> Problem:
        dofs = [dof for dof in self._all_dofs if dof.part in joints]
        linkage = Linkage(self.dancer.rest.tree, guide.ellipsoids(), guide.joints(), dofs)
        limits = LimitTask.of(linkage, self._limits, Priority(limit_weight))
        # A joint that the base takes past a limit may stay there.
        limits.slack[:] = limits.excess(linkage, self.base.ellipsoids())
        return Problem(linkage, windows, [*tasks, limits])

    def _posture(self, problem: Problem, control_points: Floats) -> Posture:
        rest = self.dancer.rest
        shapes = problem.linkage.pose(problem.spline.evaluate(control_points)).shapes
        return Posture(rest, shapes.centres[:, rest.root], shapes.orientations)


def point_task(
    guide: Posture, part: int, points: Floats, goals: Floats, weight: float
) -> PointTask:
    """Fixes `points` (S, 3) in a part as the guide has it, and takes them to `goals` (S, 3)."""
    count = len(guide)
    centres = guide.ellipsoids().centres[:, part]
    offsets = apply(transposed(guide.turns[:, part]), points - centres)
    return PointTask(np.arange(count), Priority(weight), np.full(count, part), offsets, goals)


def orientation_task(part: int, goals: Floats, weight: float) -> OrientationTask:
    """Turns a part to an orientation in every sample. `goals` are (S, 3, 3)."""
    count = len(goals)
    return OrientationTask(np.arange(count), Priority(weight), np.full(count, part), goals)


def _foot_tasks(guide: Posture, wanted: Posture, legs: Sequence[Limb]) -> list[Task]:
    """Takes these legs' ankles and feet from the guide to where they are `wanted`."""
    tasks: list[Task] = []
    for leg in legs:
        foot = leg.parts[2]
        ankles = guide.joints()[:, foot]
        tasks.append(point_task(guide, foot, ankles, wanted.joints()[:, foot], _SUPPORT_WEIGHT))
        tasks.append(orientation_task(foot, wanted.turns[:, foot], END_LEVER * _SUPPORT_WEIGHT))
    return tasks


def _joints_of(limbs: Sequence[Limb]) -> list[int]:
    return [part for limb in limbs for part in limb.parts]


def _narrowed(limits: tuple[float, ...]) -> tuple[float, ...]:
    """Moves each pair of bounds inward by the margin, but not past each other."""
    lower, upper = bounds_of(limits)
    margins = np.minimum(_LIMIT_MARGIN, (upper - lower) / 2)
    return tuple(np.column_stack([lower + margins, upper - margins]).ravel().tolist())
