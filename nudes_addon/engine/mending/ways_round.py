"""Chooses the way round an obstacle, which descent cannot do.

A limb that passes right through something is pushed both ways at once. So several swings of the
whole limb are tried roughly, and the solver starts from the most promising.
"""

import numpy as np

from ...geometry.arrays import Flags, Floats
from ...motion.flow import ease
from ..solver.gaps import GapTask, PlaneTask
from ..solver.limits import LimitTask
from ..solver.solve import Problem

_AMOUNTS = (0.12, 0.3, 0.6)  # radians
_WIDENING = 0.45  # seconds in which a swing comes and goes
_APART = 0.3  # seconds between two spells that may each go their own way
_TWIST, _HINGE = 1, 3  # of a limb's freedoms


def starts_round(problem: Problem, is_stuck: Flags, count: int) -> list[Floats]:
    """Control points to start from, the best first. `is_stuck` is by sample, in every window."""
    spline, windows = problem.spline, problem.windows
    # A window is given a clock of its own, far from the others'.
    hour = 2 * (np.ptp(windows.seconds) + 10)
    clock = windows.seconds + hour * windows.numbers
    stuck = clock[is_stuck]
    spells = np.cumsum(np.diff(stuck, prepend=stuck[0]) > _APART)

    def nearest(times: Floats) -> tuple[Floats, Floats]:
        rows = np.interp(times, stuck, range(len(stuck))).round().astype(int)
        return spells[rows], np.abs(times - stuck[rows])

    of_points, away = nearest(spline.times + hour * spline.numbers)
    profile, of_samples = 1 - ease(away / _WIDENING - 0.3), nearest(clock)[0]
    swell = spline.at_samples(profile[:, None])
    swings = np.multiply.outer(_ways(len(problem.linkage.freedoms)), _AMOUNTS).swapaxes(1, 2)
    costs = np.array(
        [[np.bincount(of_samples, _rough_costs(problem, swell * e)) for e in way] for way in swings]
    )
    # Each way has its best amount for each spell, and the ways are then ranked.
    amounts, ranks = costs.argmin(axis=1), costs.min(axis=1).argsort(axis=0, kind="stable")
    chosen = (swings[ways, amounts[ways, range(len(ways))]] for ways in ranks[:count])
    return [profile[:, None] * each[of_points] for each in chosen]


def _ways(count: int) -> Floats:
    """Swings of the first joint in eight directions, twists of it, and bends of the second."""
    angles, each = np.arange(8) * np.pi / 4, np.eye(count)
    swings = np.outer(np.cos(angles), each[0]) + np.outer(np.sin(angles), each[2])
    others = 1.5 * each[[axis for axis in (_TWIST, _HINGE) if axis < count]]
    return np.vstack([swings, others, -others])


def _rough_costs(problem: Problem, correction: Floats) -> Floats:
    """By sample."""
    linkage = problem.linkage
    shapes = linkage.pose(correction).shapes
    costs: Floats = np.square(correction * linkage.costs).sum(axis=1)
    for task in problem.tasks:
        if isinstance(task, GapTask):
            misses = task.least - task.gaps(shapes, is_rough=True)[0]
        elif isinstance(task, PlaneTask):
            misses = task.least - task.gaps(shapes)[0]
        elif isinstance(task, LimitTask):
            misses = task.excess(linkage, shapes).max(axis=1)
        else:
            continue
        costs += np.bincount(task.samples, np.square(task.weights * misses.clip(0)), len(costs))
    return costs
