"""Names, abbreviations, and files as people save them."""

import numpy as np
import pytest
from helpers.support import ARM, EXAMPLES, centre, warnings
from pytest import approx

from nudes_addon import api


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace(" ", "\t").encode(),
        lambda text: text.replace(" ", "\u00a0 ").replace("\n", " \n\n  ").encode(),
        lambda text: text.upper().encode(),
        lambda text: text.replace("-", "\u2212").encode(),
        lambda text: ("* pli\u00e9 \u821e\n" + text).encode(),
        lambda text: ("* pli\u00e9\n" + text).encode("latin-1"),
        lambda text: text.rstrip().encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_dance(perform, save):
    clean = api.read_motion(EXAMPLES / "seal.n")
    motion = perform(save((EXAMPLES / "seal.n").read_text()))
    assert np.array_equal(motion.centres, clean.centres)
    assert np.array_equal(motion.colours, clean.colours)
    assert not warnings(motion)


@pytest.mark.parametrize(
    ("line", "warned"),
    [
        ("lin 1 4 fl fore elbow 90", False),
        ("LINEAR 1 4 Flex FORE Elbow 90", False),
        ("linear 1 4\nflex fore * broken over lines\nelbow 90", False),
        ("linear 1 4 flex fore elbow 90\nstop\nanything at all", False),
        ("linear 1 4 flex fo elb 90", True),
        ("linear 1 4 flex fore elbow 90 left over", True),
        ("linear 1 4 flex fore elbow 90\ncall 0 1 absent", True),
        ("call 0 4 bend\nsubroutine bend\nlinear 0 4 flex fore elbow 90", True),
        ("variables 2 m j\nrep 0 1 set m fore\nrep 0 1 set j elbow\nlin 1 4 flex m j 90", False),
    ],
)
def test_ways_to_write_one_line(perform, line, warned):
    motion = perform(ARM + line)
    assert centre(motion, "fore") == approx((100, -200, 100))
    assert bool(warnings(motion)) == warned


def test_six_letters_are_enough_and_warn_once(perform):
    motion = perform(ARM + "linear 1 2 flex upper shouldxx 45\nlinear 2 3 flex upper shouldxx 45")
    assert centre(motion, "upper") == approx((100, 0, 100))
    assert len(warnings(motion)) == 1


def test_an_undeclared_name_as_a_figure_is_the_first(perform):
    motion = perform(
        ARM + "variables 1 f\nrepeat 0 1 set f nobody\nlinear 1 2 moveby f world 5 0 0"
    )
    assert centre(motion, "trunk") == approx((5, 0, 0))
    assert "'nobody'" in warnings(motion)[0].message


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.n")), ids=lambda path: path.name)
def test_examples_have_no_warnings(path):
    motion = api.read_motion(path)
    assert len(motion.frames) > 40
    assert not motion.notices
