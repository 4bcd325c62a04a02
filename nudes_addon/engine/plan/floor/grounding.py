"""Puts a spell's rough poses truly on the floor, by one solve of the whole body.

Supports touch the floor and keep their places, nothing else goes through it or through the body,
the joints keep their limits, and a body at rest has its centre of mass over what bears it.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....analysis.collisions.detection import Finder
from ....analysis.collisions.events import Hits
from ....analysis.collisions.rules import Search, Things
from ....geometry.arrays import Flags, Floats, Indices, apply, dot, length, transposed
from ....geometry.ellipsoids import Ellipsoids
from ....geometry.rotations import Y
from ....motion.filters import smoothed, upper_envelope
from ....motion.poses.balance import LEVEL, heading
from ....motion.poses.dancer import Dancer
from ....motion.poses.posture import Posture
from ...correction.chains import chains_of, joined
from ...correction.demands import FLOOR, Demands
from ...correction.pressing import pressing
from ...correction.scene import Scene, Stretch
from ...correction.tasks import TaskBuilder
from ...locomotion.supports import FEET
from ...solver.collision_tasks import PlaneTask, RestingTask
from ...solver.gauss_newton import Problem
from ...solver.goal_tasks import CentreOfMassTask, OrientationTask, PlaceTask
from ...solver.kinematics import DegreeOfFreedom, Linkage
from ...solver.spline import Spline, Windows
from ...solver.task import Priority, Task
from .anatomy import footings_of
from .posing import flat_hand, toe_pitches
from .shapes import HANDS, HIPS, LIMB_OF

_PLANTED = Priority(300.0, huber_delta=4.0)
_ROLLING = Priority(25.0, huber_delta=10.0)
_FLAT_FOOT = Priority(12_000.0, huber_delta=0.05)
_FLAT_HAND = Priority(6000.0, huber_delta=0.05)
_BEARING = Priority(150.0, huber_delta=2.0)
_RESTING = Priority(25.0, huber_delta=2.0)
_BALANCE = Priority(40.0, huber_delta=5.0)

# The solver has a clock of its own, which runs slow in a hold and fast in a quick move. It keeps
# real time where the quickest part goes so many leg lengths a second.
_USUAL_SPEED = 1.6
_CLOCK_RATES = (0.15, 2.5)
_STEPPING_RATE = 1.4
_CLOCK_SMOOTHING = 0.4
_SAMPLE_INTERVAL = 0.045  # On that clock, as is the next.
_SMOOTHING_TIME = 0.15
# The tasks are chosen afresh for each pass, and these are the trust radii of its iterations.
_PASSES = ((0.3, 0.3, 0.3, 0.2), (0.2, 0.15, 0.1, 0.1), (0.08, 0.05, 0.03, 0.02))

_COLLISION_MARGIN = 0.12  # Leg lengths.
_TOE_COST = 0.15  # Leg lengths for a radian.
_TOUCHING = 0.005  # A part that is fewer leg lengths off the floor than this can take weight.
_INNER_SHARE = 0.85  # The weight is kept over this share of the base, about its middle.
_HULL_ITERATIONS = 30


class Support(NamedTuple):
    """What one support does in S samples.

    Attributes:
        is_down: Whether it is on the floor.
        bears: Whether it carries the body there, and does not merely rest.
        places, yaws: Where it is planted, (S, 3), and how it points. They are NaN if it is not.
        clearances: The least height of its parts, which lifts it in a step.
    """

    is_down: Flags
    bears: Flags
    places: Floats
    yaws: Floats
    clearances: Floats

    def only(self, rows: Indices) -> "Support":
        return Support._make(array[rows] for array in self)


class Ground(NamedTuple):
    """What the floor asks of a body in S samples.

    Attributes:
        supports: By name, each that is ever down.
        is_free: (S, P) whether a part follows a gesture, and is left to the usual corrector.
        is_at_rest: Whether the body must be balanced.
        envelope: How far the body may be changed, from 0 at either end of the spell to 1.
    """

    supports: dict[str, Support]
    is_free: Flags
    is_at_rest: Flags
    envelope: Floats

    def only(self, rows: Indices) -> "Ground":
        supports = {name: support.only(rows) for name, support in self.supports.items()}
        return Ground(supports, self.is_free[rows], self.is_at_rest[rows], self.envelope[rows])


def grounded(dancer: Dancer, rough: Posture, times: Floats, ground: Ground) -> Posture:
    """Returns the posture as it is once it meets the floor."""
    if len(times) < 2:
        return rough
    clock = _clock(dancer, rough, times, ground)
    windows = Windows.whole(clock)._replace(
        envelope=ground.envelope, smoothing_time=_SMOOTHING_TIME
    )
    rows = _solved_rows(clock, ground)
    dofs = _degrees_of_freedom(dancer)
    linkage = Linkage(dancer.rest.tree, rough.ellipsoids(), rough.joints(), dofs)
    sparse = linkage.only(rows)
    sparse_ground = ground.only(rows)
    sparse_windows = windows.only(rows)

    control_points = None
    present = sparse
    for number, trust_radii in enumerate(_PASSES):
        builder = _Tasks(dancer, present, sparse_ground)
        tasks = [*builder.of_floor(), *builder.of_body(sparse_windows, is_rough=number == 0)]
        if number:
            tasks.append(builder.balance())
        tasks.append(builder.rolling(sparse.guide, sparse_ground.is_at_rest, _PLANTED))
        tasks.append(builder.rolling(sparse.guide, ~sparse_ground.is_at_rest, _ROLLING))
        problem = Problem(sparse, sparse_windows, [task for task in tasks if len(task.samples)])
        control_points = problem.solve(control_points, trust_radii=trust_radii)
        present = sparse.corrected(problem.spline.evaluate(control_points))
    assert control_points is not None
    shapes = linkage.pose(Spline(windows).evaluate(control_points)).shapes
    return Posture(dancer.rest, shapes.centres[:, dancer.rest.root], shapes.orientations)


def _clock(dancer: Dancer, posture: Posture, times: Floats, ground: Ground) -> Floats:
    intervals = np.diff(times)
    speeds = length(np.diff(posture.ellipsoids().centres, axis=0)).max(axis=1) / intervals
    rates = speeds / (_USUAL_SPEED * dancer.leg_length)
    # A step may be all the solver's own work, and not show in the rough pose.
    for support in ground.supports.values():
        rates = np.maximum(rates, _STEPPING_RATE * (support.clearances[1:] > 0))
    rates = upper_envelope(times[1:], rates, _CLOCK_SMOOTHING)
    rates = smoothed(times[1:], rates.clip(*_CLOCK_RATES), _CLOCK_SMOOTHING)
    return np.append(0, np.cumsum(rates * intervals))


def _solved_rows(clock: Floats, ground: Ground) -> Indices:
    """Returns evenly spaced samples, and those about each moment at which a support changes."""
    is_kept = np.diff(clock // _SAMPLE_INTERVAL, prepend=-1) > 0
    is_kept[-1] = True
    for support in ground.supports.values():
        is_planted = ~np.isnan(support.yaws)
        is_kept |= is_planted & ~(np.roll(is_planted, 1) & np.roll(is_planted, -1))
    return np.flatnonzero(is_kept)


def _degrees_of_freedom(dancer: Dancer) -> list[DegreeOfFreedom]:
    body = joined(chains_of(dancer.rest, 0, list(range(len(dancer.rest.figure.parts)))))
    toes = [toe for foot in dancer.feet for toe in foot.toes]
    return body.dofs + [DegreeOfFreedom(toe, 0, _TOE_COST * dancer.leg_length) for toe in toes]


class _Tasks:
    """Makes the tasks for a body as it stands after the passes so far."""

    def __init__(self, dancer: Dancer, linkage: Linkage, ground: Ground) -> None:
        self.dancer = dancer
        self.linkage = linkage
        self.shapes = linkage.guide
        self.ground = ground
        self.footings = footings_of(dancer)
        self.heights = self.shapes.lowest()

    def of_floor(self) -> list[Task]:
        clearances = np.zeros(self.heights.shape)
        tasks: list[Task] = []
        for name, support in self.ground.supports.items():
            parts = self.footings[name].parts
            clearances[:, parts] = np.maximum(clearances[:, parts], support.clearances[:, None])
            is_firm = support.bears | ~np.isnan(support.yaws)
            tasks.append(self._resting(name, support.is_down & is_firm, _BEARING))
            tasks.append(self._resting(name, support.is_down & ~is_firm, _RESTING))
            tasks += self._planted(name, support)
        samples, parts_above = np.nonzero(~self.ground.is_free)
        normals = np.tile(Y, (len(samples), 1))
        least = clearances[samples, parts_above]
        tasks.append(PlaneTask(samples, FLOOR, parts_above, normals, 0 * least, least))
        return tasks

    def _resting(self, name: str, is_chosen: Flags, priority: Priority) -> RestingTask:
        """Draws whichever of a support's parts is lowest down to the floor."""
        samples = np.flatnonzero(is_chosen)
        parts = np.array(self.footings[name].parts)
        heights = self.heights[samples][:, parts]
        if name == HIPS:
            # A thigh counts only by its upper end.
            bottoms = self.shapes.bottoms()[samples][:, parts]
            from_pelvis = length(bottoms - self.shapes.centres[samples][:, parts[:1]])
            heights = heights + np.where(from_pelvis > self.dancer.leg_length / 4, np.inf, 0)
        lowest = parts[heights.argmin(axis=1)]
        nothing = np.zeros(len(samples))
        return RestingTask(
            samples, priority, lowest, np.tile(Y, (len(samples), 1)), nothing, nothing
        )

    def _planted(self, name: str, support: Support) -> list[Task]:
        samples = np.flatnonzero(~np.isnan(support.yaws))
        if not len(samples):
            return []
        footing = self.footings[name]
        parts = np.full(len(samples), footing.part)
        offsets = np.tile(footing.offset, (len(samples), 1))
        tasks: list[Task] = [PlaceTask(samples, _PLANTED, parts, offsets, support.places[samples])]
        yaws = support.yaws[samples]
        side = LIMB_OF[name].number
        if name in HANDS:
            flat = flat_hand(self.dancer, self.dancer.arms[side], yaws)
            tasks.append(OrientationTask(samples, _FLAT_HAND, parts, flat))
        elif name in FEET and (foot := self.dancer.feet[side]).toes:
            to_toes = -(self.shapes.orientations[samples, foot.part] @ foot.declared.T)[:, :, 1]
            pitches = np.arctan2(-to_toes[:, 1], dot(to_toes, heading(yaws)))
            flat = foot.pitched(yaws, pitches, toe_pitches(pitches))[1] @ foot.declared
            tasks.append(OrientationTask(samples, _FLAT_FOOT, parts, flat))
        return tasks

    def rolling(self, rough: Ellipsoids, is_chosen: Flags, priority: Priority) -> PlaceTask:
        """Keeps the seat to its rough path, on which it rolls and does not skid."""
        seat = self.ground.supports.get(HIPS)
        samples = np.flatnonzero(seat.is_down & is_chosen if seat else [])
        pelvis = rough.only(samples, self.footings[HIPS].part)
        bottoms = pelvis.bottoms()
        offsets = apply(transposed(pelvis.orientations), bottoms - pelvis.centres)
        parts = np.full(len(samples), self.footings[HIPS].part)
        return PlaceTask(samples, priority, parts, offsets, bottoms)

    def of_body(self, windows: Windows, is_rough: bool) -> list[Task]:
        """Returns the joints' limits and, unless it `is_rough`, the gaps between the parts."""
        rest = self.dancer.rest
        posture = Posture(rest, self.shapes.centres[:, rest.root], self.shapes.orientations)
        frames = 1.0 + np.arange(len(posture))
        rules = pressing(self.dancer, list(range(len(rest.figure.parts))))
        motion = replace(posture.motion(frames), collision_rules=tuple(rules))
        nothing = np.zeros(self.heights.shape, dtype=bool)
        unlimited = frozenset(() if self.dancer.has_usable_limits else rest.limits)
        demands = Demands(nothing, nothing, nothing, unlimited=unlimited)
        finder = Finder(Things(motion, [rest]), Search())
        scene = Scene(finder, frames, self.shapes, demands, Hits.none())
        stretch = Stretch(np.arange(len(frames)), windows)
        builder = TaskBuilder(
            scene, self.linkage, stretch, _COLLISION_MARGIN * self.dancer.leg_length
        )
        limits = builder.joint_limits()
        tasks: list[Task] = [limits.among(~self.ground.is_free[limits.samples, limits.parts])]
        if not is_rough:
            gaps = builder.part_collisions()
            is_free = self.ground.is_free
            is_left_out = is_free[gaps.samples, gaps.first] | is_free[gaps.samples, gaps.second]
            tasks.append(gaps.among(~is_left_out))
        return tasks

    def balance(self) -> CentreOfMassTask:
        """Brings the centre of mass over the base, wherever a body at rest has it elsewhere."""
        is_touching = self.heights < _TOUCHING * self.dancer.leg_length
        samples = np.flatnonzero(self.ground.is_at_rest & is_touching.any(axis=1))
        figure = self.dancer.rest.figure
        shapes = self.shapes.only(samples)
        centres = figure.centre_of_mass(shapes) * LEVEL
        goals = _nearest_in_base(centres, shapes.bottoms() * LEVEL, is_touching[samples])
        return CentreOfMassTask(samples, _BALANCE, tuple(figure.masses()), goals)


def _nearest_in_base(centres: Floats, points: Floats, is_touching: Flags) -> Floats:
    """Returns the nearest place (S, 3) well inside the hull of the touching points (S, P, 3).

    It goes by Frank and Wolfe's method, which needs no list of the hull's edges.
    """
    shares = is_touching / is_touching.sum(axis=1, keepdims=True)
    middles = (shares[..., None] * points).sum(axis=1)
    corners = middles[:, None] + _INNER_SHARE * is_touching[..., None] * (points - middles[:, None])
    nearest: Floats = middles
    rows = np.arange(len(centres))
    for _ in range(_HULL_ITERATIONS):
        miss = centres - nearest
        edge = corners[rows, dot(corners, miss[:, None]).argmax(axis=1)] - nearest
        share = dot(miss, edge) / (dot(edge, edge) + 1e-9)
        nearest = nearest + share.clip(0, 1)[:, None] * edge
    return nearest
