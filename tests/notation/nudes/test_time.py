"""Distributions, clocks, SPEED and VIEW."""

import numpy as np
import pytest
from helpers.support import BALLS, warnings
from pytest import approx


def path(motion):
    return motion.centres[:, 0, 0]


@pytest.mark.parametrize(
    ("distribution", "weights"),
    [
        ("linear", [1, 1, 1, 1, 1]),
        ("accelerate", [1, 2, 3, 4, 5]),
        ("decelerate", [5, 4, 3, 2, 1]),
        ("quadratic", [1, 2, 3, 2, 1]),
        ("quadratic", [1, 2, 2, 1]),
        ("cubic", [1, 4, 9, 4, 1]),
    ],
)
@pytest.mark.parametrize("action", ["moveby one world", "moveto one red"])
def test_distributions(perform, distribution, weights, action):
    motion = perform(f"{BALLS}{distribution} 0 {len(weights)} {action} 100 0 0")
    assert path(motion) == approx(100 * np.cumsum(weights) / sum(weights))


STEP = "subroutine step\nlinear 10 14 moveby one world 4 0 0\nend step\n"


@pytest.mark.parametrize(
    ("lines", "frames", "places"),
    [
        ("repeat 0 3 moveby one world 2 0 0", [1, 2, 3], [2, 4, 6]),
        ("linear 50 52 moveby one world 2 0 0", [1, 2], [1, 2]),
        ("linear 0 0 moveby one world 2 0 0", [1], [2]),
        ("speed 2\nlinear 0 2 moveby one world 4 0 0", [1, 2, 3, 4], [1, 2, 3, 4]),
        ("speed 3\nlinear 0 0 moveby one world 3 0 0", [1, 2, 3], [1, 2, 3]),
        ("speed 9\nspeed -2\nlinear 0 6 moveby one world 6 0 0", [1, 3, 5], [1, 3, 5]),
        ("view 2 4\nlinear 0 9 moveby one world 9 0 0", [3, 4], [3, 4]),
        ("call 0 2 step\n" + STEP, [1, 2], [1, 2]),
        ("call 0 6 step\n" + STEP, [1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 4, 4]),
        ("repeat 0 6 call step\n" + STEP, [1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 6]),
        ("decsub 1 step\ndebug 2\ncall 0 1 step\n" + STEP, [1], [1]),
        ("variables 1 s\nrepeat 0 1 set s step\ncall 0 2 s\n" + STEP, [1, 2], [1, 2]),
        (
            "variables 1 b\nrepeat 0 1 set b 2.6\nlinear 0 b moveby one world 3 0 0",
            [1, 2, 3],
            [1, 2, 3],
        ),
    ],
)
def test_clocks(perform, lines, frames, places):
    motion = perform(BALLS + lines)
    assert motion.frames.tolist() == frames
    assert path(motion) == approx(places)


def test_backward_frames_warn_and_never_run(perform):
    motion = perform(BALLS + "repeat 0 9 ground two\nlinear 5 2 moveby one world 9 0 0")
    assert not path(motion).any()
    assert [warning.line for warning in warnings(motion)] == [7]
