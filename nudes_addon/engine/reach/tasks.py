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
from ..solver.kinematics import Freedom, Linkage
from ..solver.limit_task import LimitTask
from ..solver.spline import Windows
from ..solver.tasks import CentreOfMassTask, OrientationTask, PointTask, Priority, Task

_FOOTING = 100.0  # the weight of a unit by which a foot or the centre of mass is out of place
_CLEARING = 12.0  # and of a unit of overlap, which is less than a goal's
END = 80.0  # units; a hand or a foot that turns by a radian is as bad as one that moves so far
_SPARE = 1.5  # degrees short of each limit, since planting the feet and fading turn joints a little
_LIMB_KNOTS = 0.05  # seconds between a limb's knots; the body's are twice as far apart


@dataclass(frozen=True, eq=False)
class Body:
    """A dancer who does the `base` but for the reach. Times are in seconds."""

    dancer: Dancer
    times: Floats
    base: Posture

    def leaned(
        self, guide: Posture, joints: Sequence[int], tasks: Sequence[Task], over: Floats
    ) -> Posture:
        """Moves the trunk, the legs and these `joints`, with the centre of mass `over` places.

        A foot stays as the base has it, unless its hip is one of the joints.
        """
        dancer, count = self.dancer, len(guide)
        legs = [leg for leg in dancer.legs if leg.parts[0] not in joints]
        masses = tuple(dancer.rest.figure.masses())
        tasks = [*tasks, CentreOfMassTask(np.arange(count), Priority(_FOOTING), masses, over)]
        tasks += _footing(guide, self.base, legs)
        free = [*joints, *dancer.rest.spine(), *(part for leg in legs for part in leg.parts)]
        problem = self._problem(guide, free, tasks, Windows.whole(self.times), LIMIT.weight)
        # The trunk moves slowly, so two samples to a knot are enough.
        is_tried = np.diff(self.times // _LIMB_KNOTS, prepend=-np.inf) > 0
        is_tried[-1] = True
        posture = self._corrected(problem, problem.only(is_tried).solve())
        self.plant(posture, legs)
        return posture

    def closed_in(
        self,
        guide: Posture,
        joints: Sequence[int],
        tasks: Sequence[Task],
        limit: float = LIMIT.weight,
    ) -> Posture:
        """Moves only these joints. `limit` is the weight of a degree past one's limit."""
        windows = Windows.whole(self.times)._replace(spacing=_LIMB_KNOTS)
        problem = self._problem(guide, joints, tasks, windows, limit)
        return self._corrected(problem, problem.solve())

    def eased(self, guide: Posture, legs: Sequence[Limb], share: Floats) -> Posture:
        """While a reach fades by this share, these knees swivel to keep their ankles' limits."""
        windows = Windows.whole(self.times)._replace(envelope=4 * share * (1 - share))
        joints = [part for leg in legs for part in leg.parts]
        problem = self._problem(guide, joints, _footing(guide, guide, legs), windows, _FOOTING)
        posture = self._corrected(problem, problem.solve())
        replace(self, base=guide).plant(posture, legs)
        return posture

    def clear(self, limb: Limb) -> GapTask:
        """A limb's lower parts stay out of the body, or no deeper in it than the base has them."""
        legs = [part for leg in self.dancer.legs if leg is not limb for part in leg.parts[:2]]
        grids = np.meshgrid(range(len(self.base)), limb.parts[1:], [*self.dancer.trunk, *legs])
        samples, first, second = (grid.ravel() for grid in grids)
        task = GapTask.of(samples, Priority(_CLEARING), first, second, np.zeros(len(samples)))
        task.least[:] = task.gaps(self.base.ellipsoids()).clip(max=0)
        return task

    def plant(self, posture: Posture, legs: Sequence[Limb]) -> None:
        """Puts these legs' feet exactly as the base has them."""
        ankles = footholds(self.dancer, posture)[1]
        for leg in legs:
            foot = leg.parts[2]
            ankles[int(leg.side > 0)] = self.base.joints()[:, foot]
            posture.orient(foot, self.base.turns[:, foot])
        stand_on(self.dancer, self.times, posture, ankles)

    @cached_property
    def _freedoms(self) -> list[Freedom]:
        rest = self.dancer.rest
        chains = chains_of(rest, 0, list(range(len(rest.figure.parts))))
        return [freedom for chain in chains for freedom in chain.freedoms]

    @cached_property
    def _limits(self) -> dict[int, tuple[float, ...]]:
        """A knee or an elbow may not lock back, or it would go on that way as the reach fades."""
        rest, hinges = self.dancer.rest, [e.parts[1] for e in self.dancer.arms + self.dancer.legs]
        limits = {part: _narrowed(own) for part, own in rest.limits.items()}
        for part in limits.keys() & hinges:
            limits[part] = (0.0, max(limits[part][:2], key=abs), *limits[part][2:])
        return limits

    def _problem(
        self,
        guide: Posture,
        joints: Sequence[int],
        tasks: Sequence[Task],
        windows: Windows,
        limit: float,
    ) -> Problem:
        freedoms = [each for each in self._freedoms if each.part in joints]
        linkage = Linkage(self.dancer.rest.tree, guide.ellipsoids(), guide.joints(), freedoms)
        limits = LimitTask.of(linkage, self._limits, Priority(limit))
        # A joint that the dance takes past a limit may stay there.
        limits.leeway[:] = limits.excess(linkage, self.base.ellipsoids())
        return Problem(linkage, windows, [*tasks, limits])

    def _corrected(self, problem: Problem, points: Floats) -> Posture:
        rest, shapes = (
            self.dancer.rest,
            problem.linkage.pose(problem.spline.at_samples(points)).shapes,
        )
        return Posture(rest, shapes.centres[:, rest.root], shapes.orientations)


def _footing(guide: Posture, wanted: Posture, legs: Sequence[Limb]) -> list[Task]:
    tasks: list[Task] = []
    for foot in (leg.parts[2] for leg in legs):
        ankles, goals = guide.joints()[:, foot], wanted.joints()[:, foot]
        tasks.append(to_places(guide, foot, ankles, goals, _FOOTING))
        tasks.append(to_turns(foot, wanted.turns[:, foot], END * _FOOTING))
    return tasks


def _narrowed(limits: tuple[float, ...]) -> tuple[float, ...]:
    least, most = bounds_of(limits)
    spare = np.minimum(_SPARE, (most - least) / 2)
    return tuple(np.column_stack([least + spare, most - spare]).ravel().tolist())


def to_places(guide: Posture, part: int, points: Floats, goals: Floats, weight: float) -> PointTask:
    """By sample, a point that is fixed in the part goes from where the guide has it to a goal."""
    count, centres = len(guide), guide.ellipsoids().centres[:, part]
    offsets = apply(transposed(guide.turns[:, part]), points - centres)
    return PointTask(np.arange(count), Priority(weight), np.full(count, part), offsets, goals)


def to_turns(part: int, goals: Floats, weight: float) -> OrientationTask:
    count = len(goals)
    return OrientationTask(np.arange(count), Priority(weight), np.full(count, part), goals)
