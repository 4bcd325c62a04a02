"""Reach on the whole-body solver, without Blender."""

import numpy as np
import pytest
from helpers.dancing import angle, axes, centres, tips
from helpers.travelling import foot_slip, off_balance, past_limits

from nudes_addon.choreography.goals import Reach
from nudes_addon.choreography.model import Choreography
from nudes_addon.choreography.spans import Span
from nudes_addon.choreography.tempo import SECONDS
from nudes_addon.engine.reach.reach import REACHERS, add_reaches
from nudes_addon.engine.walk.gaits import GAITS, footsteps
from nudes_addon.engine.walk.lower import walk
from nudes_addon.engine.walk.paths import Path
from nudes_addon.motion.poses.dancer import Dancer
from nudes_addon.motion.poses.posture import Posture
from nudes_addon.notation.stage.figures import read_figure

TIMES = np.arange(41) / 48


@pytest.fixture(scope="module", params=["woman", "man"])
def dancer(request):
    return Dancer.of(read_figure(request.param).rest)


def reached(dancer, times, base, part, goals, arrives):
    reach = Reach(REACHERS[part], Span(arrives, np.inf), Span(0, np.inf), tuple(map(tuple, goals)))
    return add_reaches(dancer, times, base, Choreography(SECONDS, reaches=[reach]))[0].motion(times)


def standing_reach(dancer, part, goal):
    base = Posture.at_rest(dancer.rest).only([0] * len(TIMES))
    base.origins[:, 1] -= base.ellipsoids().lowest().min()
    goals = np.tile(np.array(goal, dtype=float), (len(TIMES), 1))
    return reached(dancer, TIMES, base, part, goals, TIMES[-1])


@pytest.mark.parametrize(
    ("part", "goal"),
    [("rhand", (900, 900, 0)), ("rhand", (300, 900, -800)), ("lfoot", (-700, 400, 100))],
)
def test_the_body_helps_to_the_side_and_behind(dancer, part, goal):
    motion = standing_reach(dancer, part, goal)
    end = centres(motion, part) if "hand" in part else tips(motion, part[0])
    assert np.linalg.norm(end[-1] - goal) < 10
    assert past_limits(motion) == {}
    assert off_balance(motion, -1) < 0
    assert foot_slip(motion) < 5


@pytest.mark.parametrize("goal", [(0, 0, 300), (1000, 1500, -700), (-500, 2500, 600)])
def test_the_trunk_helps_the_gaze(dancer, goal):
    motion = standing_reach(dancer, "gaze", goal)
    assert angle(axes(motion, "head")[-1, :, 2], goal - centres(motion, "head")[-1]) < 2
    assert past_limits(motion) == {}


@pytest.mark.parametrize("offset", [(200, 1200, 400), (200, 1100, 800), (700, 800, 200)])
def test_a_walker_keeps_a_hand_on_a_goal_that_goes_along(dancer, offset):
    gait, path = GAITS["WALK"], Path.through(np.array([(0, 0, 0), (0, 0, 5000.0)]), 0.0)
    times, base, _ = walk(dancer, gait, footsteps(dancer, gait, path, 1300, None), 24)
    goals = base.origins * (0, 0, 1) + offset
    motion = reached(dancer, times, base, "rhand", goals, 1)
    assert np.linalg.norm(centres(motion, "rhand") - goals, axis=1)[times >= 1].max() < 10
    assert foot_slip(motion) < 5
