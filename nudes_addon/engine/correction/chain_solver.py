"""Runs the solver on some chains, in windows about the samples where they are at fault."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, length, runs_of
from ...motion.easing import ease
from ...motion.filters import time_from, without_jolts
from ..solver.collision_tasks import GapTask, PlaneTask
from ..solver.gauss_newton import Problem
from ..solver.spline import KNOT_SPACING, SMOOTHING_TIME, Spline, Windows
from ..solver.task import Task
from .chains import ARM, HEAD, Chain, joined
from .detours import DetourSearch
from .scene import Scene, Stretch
from .tasks import FLOOR_CLEARANCE, build_problem

GRAZE_DEPTH = 60.0  # A collision that is fewer units deep than this is a graze.

# A chain heeds what is within this many of its own sizes, and more as it goes round something.
_MARGIN = 0.2
_DETOUR_MARGIN = 0.7
# A still chain is solved at one sample in this many seconds. A moving one has about one more for
# each of these distances, in units, that it travels in that time.
_SAMPLE_INTERVAL = 0.08
_SAMPLE_DISTANCE = 45.0
# A fault of fewer seconds than this keeps all its samples, and this many more on either side.
_BRIEF_FAULT = 0.4
_BRIEF_FAULT_PADDING = 2
_FIRMEST_DODGE = 30_000.0  # Units a second in each second, which is about three times gravity.
_FLING_SMOOTHING = 0.4  # Seconds.
# A lenient solve of a limb may make a new overlap this many units deeper than a touch. One of whole
# bodies may make one this many times as deep, or a graze would undo the gains of a long window.
_LIMB_OVERLAP_MARGIN = 1
_BODY_OVERLAP_FACTOR = 5


class Faults(NamedTuple):
    """The samples of a scene in which a chain needs correcting.

    Attributes:
        is_faulty: Whether it collides, passes a limit or misses a contact, (S,).
        needs_detour: Whether it is so far wrong that descent might go the wrong way, (S,).
    """

    is_faulty: Flags
    needs_detour: Flags

    @classmethod
    def shallow(cls, is_faulty: Flags) -> "Faults":
        """Makes faults that descent can correct by itself."""
        return cls(is_faulty, np.zeros_like(is_faulty))


@dataclass(frozen=True, eq=False)
class ChainSolver:
    """Corrects a scene in place, a few chains at a time.

    Attributes:
        radius: The seconds to either side of a fault in which a chain may move, at a pace of 1.
        pace: How many times quicker than usual the corrections are. It divides that radius, the
            spacing of the knots and the smoothing time.
    """

    scene: Scene
    radius: float
    pace: float

    def correct(
        self,
        chains: Sequence[Chain],
        faults: Faults,
        mobility: Floats,
        extra_tasks: Sequence[Task] = (),
    ) -> None:
        """Solves these chains together about their faults, and applies each harmless window.

        Args:
            mobility: How free the chains are to move, from 0 to 1, in each of the scene's samples.
            extra_tasks: Tasks besides the usual ones, whose samples are the scene's.
        """
        scene = self.scene
        is_faulty = faults.is_faulty & (mobility > 0)
        if not is_faulty.any():
            return
        needs_detour = faults.needs_detour & is_faulty
        chain = joined(chains)
        stretch = self._stretch_about(is_faulty, mobility)
        sparse = stretch
        if not (extra_tasks or scene.demands.is_lenient):
            sparse = _subsampled(scene, chain, stretch, is_faulty)

        margin = _DETOUR_MARGIN if needs_detour.any() else _MARGIN
        problem = build_problem(scene, chain, sparse, chain.size * margin)
        extra = [
            task.only(scene.flags_at(sparse.rows)) for task in extra_tasks if len(task.samples)
        ]
        problem = replace(problem, tasks=[*problem.tasks, *extra])
        start = None
        if needs_detour[sparse.rows].any():
            start = self._detour(chains, problem, sparse, needs_detour)
        control_points = problem.solve(start, is_thorough=scene.demands.is_lenient)
        is_harmless = _harmless_windows(scene, problem, control_points)
        self._apply(chain, stretch, control_points, is_harmless)

    def _stretch_about(self, is_faulty: Flags, mobility: Floats) -> Stretch:
        """Returns windows about the faults, whose envelope fades over the radius's outer half."""
        seconds = self.scene.seconds
        radius = self.radius / self.pace
        from_fault = time_from(seconds, is_faulty)
        rows = np.flatnonzero(from_fault < radius)
        follows_gap = np.diff(rows, prepend=rows[0]) > 1
        windows = Windows(
            seconds=seconds[rows],
            ids=np.cumsum(follows_gap).astype(np.intp),
            envelope=mobility[rows] * ease(2 - 2 * from_fault[rows] / radius),
            knot_spacing=KNOT_SPACING / self.pace,
            smoothing_time=SMOOTHING_TIME / self.pace,
        )
        return Stretch(rows, windows)

    def _detour(
        self, limbs: Sequence[Chain], problem: Problem, stretch: Stretch, needs_detour: Flags
    ) -> Floats:
        """Returns control points to start from. Each limb goes round those that chose before it."""
        is_near = stretch.windows.near(needs_detour[stretch.rows], self.radius)
        near = Stretch(stretch.rows[is_near], stretch.windows.split(is_near))
        linkage = problem.linkage.only(is_near)
        correction = np.zeros((len(is_near), len(linkage.dofs)))
        first_dof = 0
        for limb in limbs:
            dofs = slice(first_dof, first_dof + len(limb.dofs))
            search = DetourSearch(self.scene, limb, near, linkage.corrected(correction[is_near]))
            correction[is_near, dofs] = search.correction()
            first_dof = dofs.stop
        return problem.spline.approximate(correction)

    def _apply(
        self, chain: Chain, stretch: Stretch, control_points: Floats, is_window_chosen: Flags
    ) -> None:
        """Corrects every sample of the chosen windows, including those that the solver skipped."""
        is_chosen = is_window_chosen[stretch.windows.ids]
        if is_chosen.any():
            rows = stretch.rows[is_chosen]
            correction = Spline(stretch.windows).evaluate(control_points)[is_chosen]
            linkage = self.scene.linkage(chain, rows)
            if not self.scene.demands.is_lenient:
                correction = _unflung(stretch.windows.only(is_chosen), correction, linkage.costs)
            self.scene.put(rows, linkage.pose(correction).shapes)


def _unflung(windows: Windows, correction: Floats, levers: Floats) -> Floats:
    """Limbs that pass right through each other could be parted only by flinging one round.

    That looks far worse than the brief overlap which is left.
    """
    moves = correction * levers
    steady = without_jolts(windows.seconds, moves, _FIRMEST_DODGE, _FLING_SMOOTHING)
    eased: Floats = correction + windows.envelope[:, None] * (steady - moves) / levers
    return eased


def _subsampled(scene: Scene, chain: Chain, stretch: Stretch, is_faulty: Flags) -> Stretch:
    """Returns the stretch with just enough samples to solve it by: few where the chain is slow."""
    rows, windows = stretch
    demands = scene.demands
    own = rows[:, None], chain.parts
    is_kept = _samples_for_speed(_speeds(scene, chain, stretch), windows.seconds)
    is_kept[np.append(windows.starts, windows.starts - 1)] = True
    is_kept |= demands.is_written[own].any(axis=1)

    # A part that is just off the floor would touch it between two samples.
    is_low = (scene.shapes.only(*own).lowest() < 2 * FLOOR_CLEARANCE) & ~demands.is_locked[own]
    is_kept |= is_low.any(axis=1) & (windows.envelope > 0)

    # Something that passes quickly would go through the chain between two samples.
    for first, stop in runs_of(is_faulty[rows]):
        if windows.seconds[stop - 1] - windows.seconds[first] < _BRIEF_FAULT:
            is_kept[max(first - _BRIEF_FAULT_PADDING, 0) : stop + _BRIEF_FAULT_PADDING] = True

    # Both samples are kept wherever a support or a fault begins or ends.
    states = np.column_stack([demands.is_support[own], is_faulty[rows]])
    changes = np.flatnonzero((states[1:] != states[:-1]).any(axis=1))
    is_kept[np.append(changes, changes + 1)] = True
    return Stretch(rows[is_kept], windows.only(is_kept))


def _speeds(scene: Scene, chain: Chain, stretch: Stretch) -> Floats:
    """Returns the speed of the chain's quickest part in each sample, in units a second."""
    rows = stretch.rows
    centres = scene.shapes.centres[rows[:, None], chain.parts]
    # An arm is mostly in the way of its own body, and a leg of what stands on the floor.
    if chain.kind in (ARM, HEAD):
        parent = scene.finder.tree.parent[chain.parts[0]]
        centres = centres - scene.shapes.centres[rows, parent, None]
    distances = length(np.diff(centres, axis=0, prepend=centres[:1])).max(axis=1)
    speeds: Floats = distances / np.diff(stretch.windows.seconds, prepend=-np.inf)
    return speeds


def _samples_for_speed(speeds: Floats, seconds: Floats) -> Flags:
    """Flags the first sample in each cell of a time grid that is halved as the speed rises.

    Each sample is judged by its own time and speed, so a window keeps the same ones as the whole.
    """
    halvings = np.log2(1 + speeds * _SAMPLE_INTERVAL / _SAMPLE_DISTANCE).round()
    intervals = _SAMPLE_INTERVAL / 2**halvings
    cells = np.floor(seconds / intervals + 1e-6)
    previous_cells = np.floor(np.roll(seconds, 1) / intervals + 1e-6)
    is_first: Flags = cells != previous_cells
    return is_first


def _harmless_windows(scene: Scene, problem: Problem, control_points: Floats) -> Flags:
    """Flags the windows whose correction makes no new collision, in a pair that was clear."""
    window_count = len(problem.windows.starts)
    is_harmless = np.ones(window_count, dtype=bool)
    corrected = problem.linkage.pose(problem.spline.evaluate(control_points)).shapes
    max_depth = _max_new_overlap(scene, problem)
    for task in problem.tasks:
        if not (isinstance(task, GapTask | PlaneTask) and task.is_inequality):
            continue
        collides = task.min_gaps - task.gaps(corrected) > max_depth
        if not collides.any():
            continue
        collided = task.min_gaps - task.gaps(problem.linkage.guide) > scene.finder.search.depth
        window_ids = problem.windows.ids[task.samples]
        # A key stands for one pair in one window.
        keys = _pair_ids(task, corrected.centres.shape[1]) * window_count + window_ids
        is_new = collides & ~np.isin(keys, keys[collided])
        is_harmless[window_ids[is_new]] = False
    return is_harmless


def _max_new_overlap(scene: Scene, problem: Problem) -> float:
    """Returns the depth, in units, of a new overlap that a correction may make."""
    if not scene.demands.is_lenient:
        return GRAZE_DEPTH / 2  # A dance is polished afterwards, which clears its grazes.
    if problem.linkage.is_translation.any():
        return _BODY_OVERLAP_FACTOR * scene.finder.search.depth
    return scene.finder.search.depth + _LIMB_OVERLAP_MARGIN


def _pair_ids(task: GapTask | PlaneTask, part_count: int) -> Indices:
    """Numbers the entries, so that those about the same parts have the same number."""
    if isinstance(task, PlaneTask):
        return task.parts
    return task.first * part_count + task.second
