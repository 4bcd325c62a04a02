"""The whole-body solver, by its laws."""

from dataclasses import replace

import numpy as np
import pytest

from nudes_addon.body.kinematics import heads
from nudes_addon.body.limits import excess
from nudes_addon.engine.solver.banded import solve_tridiagonal
from nudes_addon.engine.solver.collision_tasks import GapTask, PlaneTask, RestingTask, TouchTask
from nudes_addon.engine.solver.gauss_newton import Problem
from nudes_addon.engine.solver.goal_tasks import (
    CentreOfMassTask,
    OrientationTask,
    PlaceTask,
    PointTask,
)
from nudes_addon.engine.solver.kinematics import DegreeOfFreedom, Linkage
from nudes_addon.engine.solver.limit_task import LimitTask
from nudes_addon.engine.solver.spline import Windows
from nudes_addon.engine.solver.task import Priority
from nudes_addon.geometry.contact import contact
from nudes_addon.geometry.rotations import from_rotation_vector
from nudes_addon.motion.poses.posture import Posture
from nudes_addon.notation.stage.figures import read_figure

REST = read_figure("woman").rest
PARTS = {name: number for number, name in enumerate(REST.figure.parts)}
LIMITS = {
    part: REST.figure.joints[joint].limits
    for part, joint in enumerate(REST.tree.joint)
    if joint >= 0 and REST.figure.joints[joint].limits
}
ARM = ("ruarm", "rlarm", "rhand")
BODY = ("pelvis", "stomach", "chest", *ARM, "lthigh", "lleg", "lfoot")
SECONDS = np.arange(161) / 40


def waving(seconds, parts=BODY):
    """The woman, whose right arm swings forward and back with its elbow a little bent."""
    posture = Posture.at_rest(REST).only(np.zeros(len(seconds), dtype=int))
    for part, angles in (
        ("rlarm", -0.5 + 0 * seconds),
        ("ruarm", -0.6 - 0.4 * np.sin(3 * seconds)),
    ):
        posture.turn(PARTS[part], from_rotation_vector(np.outer(angles, (1, 0, 0))))
    shapes = posture.ellipsoids()
    dofs = [DegreeOfFreedom(PARTS[part], axis, 300.0) for part in parts for axis in range(3)]
    if "pelvis" in parts:
        root = PARTS["pelvis"]
        dofs += [DegreeOfFreedom(root, axis, 1.0, is_translation=True) for axis in range(3)]
    joints = heads(REST.tree, REST.figure.offsets, shapes.centres, shapes.orientations)
    return Linkage(REST.tree, shapes, joints, dofs)


def each(samples, value):
    return np.array([value] * len(samples))


def hand_to(samples, goals, weight=30.0):
    parts, offsets = each(samples, PARTS["rhand"]), np.zeros((len(samples), 3))
    return PointTask(samples, Priority(weight), parts, offsets, goals)


def corrected(linkage, windows, tasks):
    problem = Problem(linkage, windows, tasks)
    return problem.spline.evaluate(problem.solve())


def solved(linkage, tasks, seconds=SECONDS):
    correction = corrected(linkage, Windows.whole(seconds), tasks)
    return linkage.pose(correction).shapes, correction


def every_task(linkage, chance):
    samples = np.arange(len(linkage.joints))
    ones, hand = np.ones(len(samples)), each(samples, PARTS["rhand"])
    places, usual = chance.normal(0, 300, (len(samples), 3)), Priority(1.0)
    turns = from_rotation_vector(chance.normal(0, 0.5, (len(samples), 3)))
    return {
        "point": PointTask(samples, usual, hand, places / 10, places),
        "orientation": OrientationTask(samples, usual, hand, turns),
        "centre of mass": CentreOfMassTask(samples, usual, tuple(REST.figure.masses()), places),
        "gap": TouchTask.of(samples, usual, hand, each(samples, PARTS["lleg"]), ones),
        "plane": PlaneTask(samples, usual, hand, turns[:, 0], 5000 * ones, ones),
        "place": PlaceTask(samples, usual, hand, places / 10, places),
        "resting": RestingTask(samples, usual, hand, turns[:, 0], 0 * ones, ones),
        "limits": LimitTask.of(linkage, dict.fromkeys(LIMITS, (-1.0, 1.0) * 3), usual),
    }


@pytest.mark.parametrize(
    "kind", ["point", "orientation", "centre of mass", "gap", "plane", "place", "resting", "limits"]
)
def test_a_jacobian_is_the_slope_of_its_residuals(kind):
    chance, linkage = np.random.default_rng(1), waving(SECONDS[:6])
    task, at = every_task(linkage, chance)[kind], chance.normal(0, 0.2, (6, len(linkage.dofs)))
    rows, nudge = task.linearise(linkage.pose(at)), 1e-3 if kind == "gap" else 1e-6
    assert len(rows.residuals) >= 6
    for dof, step in enumerate(nudge * np.eye(len(linkage.dofs))):
        more, less = (task.linearise(linkage.pose(at + way * step)).residuals for way in (1, -1))
        slopes = (more - less) / (2 * nudge)
        close = 2e-3 * np.abs(rows.jacobian).max()
        assert rows.jacobian[:, dof] == pytest.approx(slopes, abs=close)


def test_a_correction_keeps_every_joint_whole():
    linkage = waving(SECONDS[:4])
    at = np.random.default_rng(2).normal(0, 0.5, (4, len(linkage.dofs)))
    centres, orientations, _ = linkage.pose(at).shapes
    for joint, offsets in zip(REST.figure.joints, REST.figure.offsets, strict=True):
        one, other = (
            centres[:, p] + orientations[:, p] @ o
            for p, o in zip(joint.parts, offsets, strict=True)
        )
        assert one == pytest.approx(other, abs=1e-9)


def test_a_feasible_guide_is_unchanged():
    linkage, samples = waving(SECONDS), np.arange(len(SECONDS))
    there = hand_to(samples, linkage.guide.centres[:, PARTS["rhand"]])
    assert (
        np.abs(solved(linkage, [there, LimitTask.of(linkage, LIMITS, Priority(100.0))])[1]).max()
        < 1e-9
    )


def test_a_goal_in_reach_is_met_by_a_smooth_correction():
    linkage, samples = waving(SECONDS, ARM), np.arange(70, 90)
    goal = linkage.joints[0, PARTS["ruarm"]] + (150, -100, 400)
    shapes, correction = solved(linkage, [hand_to(samples, each(samples, goal), 300.0)])
    assert np.abs(shapes.centres[samples, PARTS["rhand"]] - goal).max() < 1
    assert np.degrees(np.abs(np.diff(correction, 2, axis=0)).max()) < 1.5
    assert np.degrees(np.abs(correction[[0, -1]]).max()) < 1


@pytest.mark.parametrize("seed", range(4))
def test_limits_hold_whatever_is_asked(seed):
    linkage, samples = waving(SECONDS, ARM), np.arange(60, 100)
    goal = linkage.joints[0, PARTS["ruarm"]] + np.random.default_rng(seed).normal((0, 0, -600), 300)
    tasks = [
        hand_to(samples, each(samples, goal), 3.0),
        LimitTask.of(linkage, LIMITS, Priority(1000.0)),
    ]
    shapes = solved(linkage, tasks)[0]
    before, after = (
        np.linalg.norm(each.centres[80, PARTS["rhand"]] - goal) for each in (linkage.guide, shapes)
    )
    assert after < before - 100
    for part in map(PARTS.get, ARM):
        above = shapes.orientations[:, REST.tree.parent[part]].swapaxes(1, 2)
        assert excess(above @ shapes.orientations[:, part], LIMITS[part]).max() < 0.5


def test_a_gap_outranks_a_goal():
    linkage, samples = waving(SECONDS, ARM), np.arange(len(SECONDS))
    pair = each(samples, PARTS["rhand"]), each(samples, PARTS["stomach"])
    apart = GapTask.of(samples, Priority(300.0), *pair, 0.0 * samples)
    inside = linkage.guide.centres[60:100, PARTS["stomach"]] + (0, 0, 60)
    shapes = solved(linkage, [apart, hand_to(samples[60:100], inside, 10.0)])[0]
    gaps = contact(*(shapes.only(samples, parts) for parts in pair)).distance
    assert gaps.min() > -1 and gaps[80] < 3


def test_a_goal_that_gives_does_not_drag_a_limit_along():
    linkage, samples = waving(SECONDS, ARM), np.arange(60, 100)
    behind = each(samples, linkage.joints[0, PARTS["ruarm"]] + (-900, 0, -900))
    pull = replace(hand_to(samples, behind), priority=Priority(1000.0, huber_delta=0.01))
    limits = LimitTask.of(linkage, LIMITS, Priority(1000.0))
    assert limits.excess(linkage, solved(linkage, [pull, limits])[0]).max() < 0.5


def test_a_place_where_tasks_conflict_does_not_hold_up_the_rest():
    linkage, early, late = waving(SECONDS, ARM), np.arange(5, 15), np.arange(130, 150)
    goal = linkage.joints[0, PARTS["ruarm"]] + (150, -100, 400)
    torn = [hand_to(early, each(early, (way, 1000.0, 0)), 300.0) for way in (3000, -3000)]
    shapes = solved(linkage, [*torn, hand_to(late, each(late, goal), 300.0)])[0]
    assert np.abs(shapes.centres[late, PARTS["rhand"]] - goal).max() < 1


def lifted_now_and_then(seconds):
    linkage = waving(seconds)
    samples = np.flatnonzero(seconds % 1 < 0.3)
    goals = linkage.guide.centres[samples, PARTS["rhand"]] + (0, 30, 0)
    return linkage, [hand_to(samples, goals)]


def test_a_window_equals_the_whole():
    seconds = np.arange(481) / 40
    whole = solved(*lifted_now_and_then(seconds), seconds)[0]
    window = solved(*lifted_now_and_then(seconds[160:321]), seconds[160:321])[0]
    assert np.abs(window.centres[70:90] - whole.centres[230:250]).max() < 0.1


def test_windows_that_are_solved_together_do_not_touch_each_other():
    seconds = np.append(SECONDS, SECONDS[:100])
    windows = Windows(seconds, np.repeat([0, 1], [161, 100]), np.ones(len(seconds)))
    linkage, tasks = lifted_now_and_then(seconds)
    tasks[0].goals[tasks[0].samples > 160] += (200, 0, 0)
    together = corrected(linkage, windows, tasks)
    assert together[:161] == pytest.approx(solved(*lifted_now_and_then(SECONDS))[1], abs=1e-4)


def test_nothing_moves_outside_the_envelope():
    linkage, tasks = lifted_now_and_then(SECONDS)
    windows = Windows.whole(SECONDS)._replace(envelope=np.sin(SECONDS).clip(0) ** 2)
    correction = corrected(linkage, windows, tasks)
    assert correction[SECONDS < 3].any() and not correction[np.pi < SECONDS].any()


@pytest.mark.parametrize("count", [1, 2, 7, 12])
def test_cyclic_reduction_agrees_with_a_dense_solve(count):
    chance = np.random.default_rng(count)
    upper, right_side = chance.normal(size=(count, 3, 3)), chance.normal(size=(count, 3, 1))
    upper[-1], diagonal = 0, np.tile(9 * np.eye(3), (count, 1, 1))
    dense = np.zeros((count + 1, 3, count + 1, 3))
    for row in range(count):
        dense[row, :, row], dense[row, :, row + 1] = diagonal[row], upper[row]
        dense[row + 1, :, row] = upper[row].T
    expected = np.linalg.solve(dense[:-1, :, :-1].reshape(3 * count, -1), right_side.ravel())
    assert solve_tridiagonal(diagonal, upper, right_side).ravel() == pytest.approx(expected)
