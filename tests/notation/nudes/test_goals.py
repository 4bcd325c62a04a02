"""TOUCH, ABUT, DRAG and BALANCE."""

import numpy as np
import pytest
from helpers.support import ARM, BALLS, centre, lowest, searched_gap, shape, warnings
from pytest import approx

# A ball of radius 10 on a pendulum 100 long that hangs from the origin.
PENDULUM = """
figure swing 2 hook bob
figure wall 1 post
ellipsoid hook 1 1 1
ellipsoid bob 10 10 10
ellipsoid post 20 20 20
joint pin hook 0 0 0 bob 0 100 0
"""


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("form", ["bob post bob world pin z", "post bob bob pin z"])
def test_touch_takes_the_smallest_turn(perform, side, form):
    motion = perform(
        f"{PENDULUM}repeat 0 1 moveto wall post {100 * side} 0 0\ncubic 1 9 touch {form}"
    )
    angle = np.pi / 2 - 2 * np.arcsin(15 / 100)
    assert centre(motion, "bob") == approx((100 * side * np.sin(angle), -100 * np.cos(angle), 0))
    assert [(touch.first, touch.last) for touch in motion.touches] == [(9, 9)]


def test_touch_out_of_reach_comes_closest_and_warns_once(perform):
    motion = perform(
        PENDULUM + "repeat 0 1 moveto wall post 300 0 0\nrepeat 1 9 touch bob post bob world pin z"
    )
    assert centre(motion, "bob") == approx((100, 0, 0), abs=0.5)
    (warning,) = warnings(motion)
    assert "170 units away" in warning.message


@pytest.mark.parametrize("seed", range(12))
def test_touch_and_abut_close_the_gap_between_any_ellipsoids(perform, seed):
    random = np.random.default_rng(seed)

    def three(low, high):
        return " ".join(f"{value:.2f}" for value in random.uniform(low, high, 3))

    angle = random.uniform(1.5, 4.7)
    start = (
        PENDULUM.replace("10 10 10", three(2, 40)).replace("20 20 20", three(2, 60))
        + f"repeat 0 1 spinto wall post world {three(0, 180)}\n"
    )
    touch = f"moveto wall post {100 * np.sin(angle):.3f} {-100 * np.cos(angle):.3f} 0\n"
    touch += "linear 1 4 touch bob post bob world pin z"
    for rest in (touch, "moveto wall post 1 -99 400\nlinear 1 4 abut bob post world z"):
        motion = perform(f"{start}repeat 0 1 {rest}")
        assert abs(searched_gap(shape(motion, "bob"), shape(motion, "post"))) < 0.01


@pytest.mark.parametrize(("start", "end"), [(-200, -32), (200, 32), (10, 32)])
def test_abut_slides_the_short_way_even_from_inside(perform, start, end):
    motion = perform(
        f"{BALLS}repeat 0 1 moveto one red {start} 24 0\nlinear 1 5 abut red blue world x"
    )
    assert centre(motion, "red") == approx((end, 24, 0))


def test_drag_grounds_the_figure_and_the_dragged_part(perform):
    motion = perform(
        ARM + "repeat 0 1 flex upper shoulder 20\nlinear 1 6 drag fore upper shoulder trunk x"
    )
    assert lowest(motion, "trunk") == approx(0, abs=1e-4)
    assert lowest(motion, "fore") == approx(0, abs=1e-4)
    assert centre(motion, "fore")[2] > 0


def test_balance_puts_the_centre_of_mass_over_the_joint(perform):
    motion = perform(ARM + "linear 1 6 balance upper elbow world z")
    masses = np.array([20 * 100 * 20, 60 * 120 * 40])
    middle = masses @ [centre(motion, "upper"), centre(motion, "trunk")] / masses.sum()
    assert middle[0] == approx(100)
    assert middle[1] > -200
    assert centre(motion, "fore") == approx((100, -300, 0))


@pytest.mark.parametrize("place", ["0 -300 0", "1e-7 -300 1e-7", "-1e-7 -300 0"])
def test_a_turn_that_cannot_change_the_gap_ends(perform, place):
    swung = "repeat 0 1 bendby bob pin world 30 z\nrepeat 1 2 touch bob post bob world pin y"
    motion = perform(f"{PENDULUM}repeat 0 1 moveto wall post {place}\n{swung}")
    assert centre(motion, "bob") == approx((50, -50 * 3**0.5, 0))
    assert "away" in warnings(motion)[0].message
