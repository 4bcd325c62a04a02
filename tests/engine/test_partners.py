"""Holds, promenades, counterbalance and lifts."""

import numpy as np
import pytest
from helpers.dancing import centres, flexion, heights, joints
from helpers.floor import deepest_between, hips_of, widest_hold
from helpers.scorecard import faults
from helpers.simulated import danced, dancer, heading, landings, on
from helpers.support import EXAMPLES, warnings

from nudes_addon.notation.formats import format_of
from nudes_addon.notation.stage.settings import Settings

COUPLE = "dancer Her\nat 0 0\n{}\ndancer Him\nfigure man\nat 0 {}\n{}"


def joint_centre(motion, sample):
    masses = motion.figure.masses()
    return masses @ motion.centres[sample] / masses.sum()


@pytest.fixture(scope="module")
def lift():
    his = "bar 1\n2 both hands bear waist of Her for 5\n"
    his += "4 step right forward\nbar 2\n1 step both place"
    return danced(COUPLE.format("bar 2\n4 comment", -0.5, his))


def test_a_lift_is_held_and_carried(lift):
    her = dancer(lift, 0)
    assert heights(her)[on(lift, 2) : on(lift, 5)].min() > 150
    assert (centres(her, "pelvis")[-1] - centres(her, "pelvis")[0])[2] > 300
    assert widest_hold(lift) < 5 and deepest_between(lift) < 10
    assert faults(lift) == {} and not warnings(lift)


def test_the_bearer_plies_and_has_both_weights_over_his_feet(lift):
    him = dancer(lift, 1)
    assert flexion(him, "lleg")[on(lift, 0.5) : on(lift, 1.5)].max() > 35
    held = on(lift, 2.2)
    heel, ball = (joints(him, name)[held, 2] for name in ("lankle", "lball"))
    assert heel < joint_centre(lift, held)[2] < ball
    assert centres(him, "pelvis")[held, 2] < centres(him, "pelvis")[0, 2] - 20


def test_the_partner_is_set_down_through_a_plie(lift):
    her = dancer(lift, 0)
    landing = on(lift, 5) + np.argmax(heights(her)[on(lift, 5) :] < 2)
    knees = flexion(her, "lleg")
    assert knees[landing:].max() > knees[-1] + 20


@pytest.mark.parametrize(
    ("sign", "reason"),
    [
        ("right knee bears waist of Her for 2", "only the hands"),
        ("both hands bear head of Her for 2", "by the waist"),
        ("both hands bear waist of Her for 0.3", "at least 0.6 seconds"),
    ],
)
def test_a_lift_that_cannot_be_made_is_told_with_its_line_and_the_reason(sign, reason):
    motion = danced(COUPLE.format("", -0.5, f"bar 1\n2 {sign}"))
    assert any(each.line == 10 and reason in each.message for each in warnings(motion))
    assert heights(dancer(motion, 0)).max() < 2


def test_in_a_counterbalance_neither_could_stand_alone():
    text = (
        "benesh 1\ntempo 60\ndancer Her\nframe\nlocation 0 0.4\nfacing 7\nhold 3\n"
        "dancer Him\nfigure man\nframe\nlocation 0 -0.4\nframe\ngrasp hands hands of Her leaning"
    )
    motion = format_of(EXAMPLES / "a.ben").perform(text, "a.ben", Settings())
    her, him = (dancer(motion, number) for number in (0, 1))
    her_ankle, his_ankle = (joints(each, "lankle")[-1, 2] for each in (her, him))
    assert joint_centre(her, -1)[2] > her_ankle + 50 and joint_centre(him, -1)[2] < his_ankle - 50
    assert his_ankle < joint_centre(motion, -1)[2] < her_ankle
    assert widest_hold(motion) < 5


@pytest.mark.parametrize(("way", "degrees"), [("right", 180), ("left", -180)])
def test_a_partner_walks_round_one_who_turns_slowly_in_a_hold(way, degrees):
    hers = (
        f"start\nright arm forward bent 2\nbar 1\n1 step left place\n2 turn {way} 180 on left for 4"
    )
    his = "start\nfront 180\nright arm forward bent 2\nright hand grasps right hand of Her held"
    motion = danced(COUPLE.format(hers, 0.9, his))
    him = dancer(motion, 1)
    assert heading(him)[-1] - heading(him)[0] == pytest.approx(degrees, abs=10)
    before, after = np.diff(hips_of(motion)[[0, -1], :, 2]).ravel()
    assert before > 500 and after < -500 and len(landings(him)) > 5
    assert faults(motion) == {} and not warnings(motion)
    assert widest_hold(motion) < 5 and deepest_between(motion) < 10
