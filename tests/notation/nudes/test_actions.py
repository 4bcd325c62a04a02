"""Each action, on a figure small enough to work out on paper."""

import numpy as np
import pytest
from helpers.support import ARM, BALLS, centre, orientation, size, turn, warnings
from pytest import approx


@pytest.mark.parametrize(
    ("line", "place", "axes"),
    [
        ("bendby fore elbow world 90 x", (100, -200, -100), turn("x", 90)),
        ("bendby fore elbow upper 90 z", (200, -200, 0), turn("z", 90)),
        ("bendto fore elbow upper 0 0 90", (100, -200, 100), turn("x", -90)),
        ("bendto fore elbow upper 0 90 90", (0, -200, 0), turn("z", -90)),
        ("flex fore elbow 90", (100, -200, 100), turn("x", -90)),
        ("rotate fore elbow 30", (100, -300, 0), turn("y", 30)),
        ("abduct fore elbow 90", (0, -200, 0), turn("z", -90)),
        ("spinby body trunk world 90 z", (300, 100, 0), turn("z", 90)),
        ("spinto body trunk world 90 0 90", (0, -300, 100), turn("y", -90)),
        ("moveby body world 1 2 3", (101, -298, 3), np.eye(3)),
        ("moveto body fore 1 2 3", (1, 2, 3), np.eye(3)),
        ("ground body", (100, 100, 0), np.eye(3)),
        ("movjnt elbow fore 5 -10 0", (105, -310, 0), np.eye(3)),
        # The 1979 dialect.
        ("mvalto trunk 0 300 0", (100, 0, 0), np.eye(3)),
        ("mvfgto body trunk 0 300 0", (100, 0, 0), np.eye(3)),
        ("mvalby 1 2 3", (101, -298, 3), np.eye(3)),
        ("mvalby world 1 2 3", (101, -298, 3), np.eye(3)),
        ("mvfgby body 1 2 3", (101, -298, 3), np.eye(3)),
        ("grndal", (100, 100, 0), np.eye(3)),
        ("grndfg body", (100, 100, 0), np.eye(3)),
        ("rtalpt 100 0 0 90 z", (400, 0, 0), turn("z", 90)),
        ("rtfgpt body 100 0 0 90 z", (400, 0, 0), turn("z", 90)),
        ("rtalel trunk 90 z", (300, 100, 0), turn("z", 90)),
        ("rtfgel body trunk 90 z", (300, 100, 0), turn("z", 90)),
    ],
)
def test_moves(perform, line, place, axes):
    motion = perform(f"{ARM}quadratic 1 8 {line}\nstop")
    assert centre(motion, "fore") == approx(place, abs=1e-6)
    assert orientation(motion, "fore") == approx(axes, abs=1e-9)
    assert not warnings(motion)


@pytest.mark.parametrize(
    ("line", "place", "sizes"),
    [
        ("grofig body trunk 2 3 1", (200, -900, 0), (20, 300, 10)),
        ("groell fore 2 3 1", (100, -300, 0), (20, 300, 10)),
        ("grojnt fore elbow 2 3 1", (100, -500, 0), (20, 300, 10)),
        ("grojnt upper shoulder 1 2 1", (100, -500, 0), (10, 100, 10)),
        ("growto body trunk 360 260 80", (200, -150, 0), (20, 50, 10)),
        ("grofig body trunk 2", (200, -600, 0), (20, 200, 20)),
        ("groall trunk 2", (200, -600, 0), (20, 200, 20)),
        ("groall 2", (200, -600, 0), (20, 200, 20)),
    ],
)
def test_growth(perform, line, place, sizes):
    motion = perform(f"{ARM}linear 1 5 {line}\n")
    assert centre(motion, "fore") == approx(place, abs=1e-4)
    assert size(motion, "fore") == approx(sizes, abs=1e-4)


def test_the_moving_side_may_be_the_trunk(perform):
    motion = perform(ARM + "linear 1 4 bendby trunk elbow world 90 z")
    assert centre(motion, "fore") == approx((100, -300, 0))
    assert centre(motion, "trunk") == approx((-100, -300, 0))


def test_knees_flex_backwards_and_right_parts_mirror(perform):
    knee = perform(ARM.replace("elbow", "lknee") + "linear 1 2 flex fore lknee 90")
    assert centre(knee, "fore") == approx((100, -200, -100))
    right = ARM.replace("upper trunk fore", "upper fore trunk")
    assert centre(perform(right + "linear 1 2 abduct fore elbow 90"), "fore")[0] == approx(200)


def test_limits_do_not_change_the_result(perform):
    motion = perform(ARM + "limit elbow 0 1 0 1 0 1\nlinear 1 2 flex fore elbow 90")
    assert centre(motion, "fore") == approx((100, -200, 100))
    assert motion.figure.joints[1].limits == (0, 1, 0, 1, 0, 1)


@pytest.mark.parametrize(
    ("lines", "values"),
    [
        (["add p 2 3", "subtract q p 1", "multiply r p q"], (5, 4, 20)),
        (["divide p 3 4", "set q p", "negate q", "set r 0", "invert r"], (0.75, -0.75, 0)),
        (["set p 4", "invert p"], (0.25, -1, -1)),
        (["centre fore p q r"], (100, -300, 0)),
        (["axes trunk p q r"], (60, 120, 40)),
        (["linkx elbow p q r"], (100, -200, 0)),
        (["bendto fore elbow upper 20 30 40", "angles fore upper p q r"], (20, 30, 40)),
    ],
)
def test_values(perform, lines, values):
    actions = "".join(f"linear 0 1 {line}\n" for line in [*lines, "moveto body trunk p q r"])
    assert centre(perform(f"{ARM}variables 3 p q r\n{actions}"), "trunk") == approx(values)


def test_print_reports_frame_name_and_value(perform):
    motion = perform(BALLS + "variables 1 v\nrepeat 0 1 set v 2.5\nrepeat 2 3 print v")
    assert [notice.message for notice in motion.notices] == ["frame 3: v = 2.5"]


def test_appearance(perform):
    motion = perform(
        BALLS + "linear 0 2 color red 55 28 64\nlinear 0 2 opacty red 50\n"
        "linear 0 2 lghtng 255 155 55\nlinear 0 2 observe 10 20 30\nlinear 0 2 place 0 0 0\n"
    )
    assert motion.colours[0].tolist() == [[155, 78, 64], [255, 128, 64]]
    assert motion.opacities[:, 0] == approx([0.75, 0.5])
    assert motion.light[0] == approx([255, 205, 155])
    assert motion.camera.angles[0] == approx([5, 10, 15])
    assert motion.camera.place[0] == approx([250, 250, 250])


def test_notes_for_later_steps(perform):
    motion = perform(
        BALLS + "repeat 0 3 allow world world\nrepeat 3 4 forbid red blue\nrepeat 1 2 write"
    )
    assert motion.collision_rules == ((1, None, None, True, None), (4, 0, 1, False, None))
    assert motion.figure_frame == 2


def test_a_missing_texture_warns(perform):
    (warning,) = warnings(perform(BALLS + "repeat 0 5 texture red nothing.png 0 0"))
    assert "nothing.png" in warning.message


def test_detach_frees_a_new_figure(perform):
    motion = perform(
        ARM + "repeat 2 3 detach fore elbow loose\nlinear 3 5 moveby loose world 0 0 50\n"
        "linear 3 5 moveby body world 7 0 0\nlinear 5 7 flex upper shoulder 90"
    )
    assert centre(motion, "fore") == approx((100, -300, 50))
    assert centre(motion, "upper") == approx((107, 0, 100))
    assert motion.joined[:, 1].tolist() == [True] * 2 + [False] * 5


def test_attach_joins_figures_where_they_stand(perform):
    motion = perform(
        BALLS + "repeat 0 1 moveto two blue 100 0 0\nrepeat 1 2 attach red grip blue -40 0 0\n"
        "linear 2 4 bendby blue grip world 90 z\nlinear 4 5 moveby one world 0 0 9"
    )
    assert centre(motion, "blue", 1) == approx((100, 0, 0))
    assert centre(motion, "blue") == approx((60, 40, 9))
