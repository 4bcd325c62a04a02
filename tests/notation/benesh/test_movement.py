"""What happens between the written positions."""

import numpy as np
import pytest
from helpers.dancing import (
    HUMANOIDS,
    angle,
    at,
    centres,
    flexion,
    heights,
    joints,
    number,
    random_class,
    tips,
    turns_per_sample,
    worst_slide,
)
from helpers.scorecard import slides
from helpers.support import EXAMPLES, REAL, needs_shared, warnings

from nudes_addon import api
from nudes_addon.geometry.contact import contact
from nudes_addon.geometry.ellipsoids import Ellipsoids

LIMBS = ("lleg", "rleg", "larm", "rarm")


def least_gap(motion, own, others):
    first, second = (
        Ellipsoids(
            *(
                np.expand_dims(a[:, [number(motion, r) for r in roles]], axis)
                for a in motion.ellipsoids()
            )
        )
        for roles, axis in ((own, 1), (others, 2))
    )
    return contact(first, second).distance.min()


def speeds(motion, role):
    return np.linalg.norm(np.diff(centres(motion, role), axis=0), axis=1)


def check_dancing(motion):
    assert np.isfinite(motion.centres).all()
    assert np.abs(heights(motion)).max() < 0.2
    assert max(slides(motion, motion, motion.dancers[0], allows_tips=True))[0] < 5
    assert min(flexion(motion, limb).min() for limb in LIMBS) > -0.01


@pytest.mark.parametrize("figure", ["woman", "man"])
@pytest.mark.parametrize("name", ["adage", "barre", "port-de-bras"])
def test_the_examples_dance(name, figure):
    motion = api.read_motion(EXAMPLES / f"{name}.ben", figure=figure, fps=30)
    assert not warnings(motion) and motion.counts[-1].bar >= 8
    check_dancing(motion)
    assert least_gap(motion, ["llarm", "rlarm", "lhand", "rhand"], ["stomach", "chest", "head"]) > 0


@pytest.mark.parametrize("figure", HUMANOIDS)
@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_positions_dances(script, figure, seed):
    motion = api.read_motion(script(random_class(seed, 30), "class.ben"), figure=figure, fps=200)
    check_dancing(motion)
    # A flip would be as great at any frame rate, and here a beat has a hundred frames.
    limbs = [
        number(motion, side + part) for side in "lr" for part in ("thigh", "leg", "uarm", "larm")
    ]
    assert turns_per_sample(motion)[:, limbs].max() < 20


@needs_shared
@pytest.mark.parametrize("name", ["Fred", "Ginger", "Gaina", "Beryl"])
def test_real_figures_keep_their_footing(dance, name):
    steps = ("first", "demi-plie", "releve", "stand", "tendu-side", "retire", "fifth", "grand-plie")
    motion = dance(*(f"position {step}" for step in steps), figure=REAL / f"{name}.n")
    # Ginger's heels are on her shins, and lift a little as those lean.
    assert heights(motion).min() > -2 and heights(motion).max() < (3 if name == "Ginger" else 2)
    # The tip of the left foot, or on a figure that has toes the middle of one.
    points = [tips(motion, "l"), *motion.centres.swapaxes(0, 1)]
    assert min(np.ptp(each[:, ::2], axis=0).max() for each in points) < 5


@pytest.mark.usefixtures("unaccompanied")
def test_written_positions_are_reached_on_their_beat(dance):
    frames = [
        "position arms-fifth; position fifth",
        "position attitude",
        "position arabesque-first",
    ]
    frames += ["position second; position demi-plie; position hands-on-waist; facing 1"]
    motion = dance(*frames, fps=25)
    for beat in range(len(frames)):
        alone = dance("; ".join(frames[: beat + 1]))
        lines = motion.orientations[at(motion, 1 + 12.5 * beat), :, :, 1]
        assert angle(lines, alone.orientations[0, :, :, 1]).max() < 2


def test_both_feet_stay_through_plies_and_rises(dance):
    steps = ("first", "demi-plie", "releve", "grand-plie", "releve-pointe", "stand")
    motion = dance(
        *(f"position {step}; torso bend {9 * n}" for n, step in enumerate(steps)), fps=60
    )
    for side in "lr":
        assert np.ptp(tips(motion, side)[:, ::2], axis=0).max() < 0.01
        assert np.abs(heights(motion, f"{side}foot", f"{side}toes")).max() < 1.1


@pytest.mark.usefixtures("unaccompanied")
def test_a_change_of_position_is_a_step(dance):
    motion = dance("position first", "position second", "position first")
    lifts = sorted(heights(motion, f"{side}foot", f"{side}toes")[at(motion, 6)] for side in "lr")
    assert lifts[0] < 0.01 and lifts[1] > 20
    assert centres(motion, "pelvis")[-1] == pytest.approx(centres(motion, "pelvis")[0], abs=0.01)


def test_the_weight_changes_feet_by_way_of_both(dance):
    motion = dance("position retire", "rfoot level 0.2 flat; position retire mirror")
    assert max(heights(motion, foot)[at(motion, 6)] for foot in ("lfoot", "rfoot")) < 0.01
    check_dancing(motion)


def test_a_tendu_keeps_its_knee_straight(dance):
    motion = dance("position first", "position tendu-side", "", "position first", fps=60)
    assert flexion(motion, "rleg").max() < 12 and flexion(motion, "lleg").max() < 0.1


def test_a_developpe_keeps_its_knee_up(dance):
    knee = joints(dance("position retire; position arms-second", "position leg-front"), "rknee")[
        :, 1
    ]
    assert np.diff(knee).min() > -5


def test_a_jump_leaves_and_meets_the_floor_on_the_spot(dance):
    plie = "position first; position demi-plie"
    motion = dance(plie, "lfoot level -0.2 0.4; rfoot level 0.2 0.4", plie, fps=60)
    assert heights(motion).min() > -0.01 and heights(motion).argmax() == at(motion, 31)
    assert worst_slide(motion, "l") < 5
    assert tips(motion, "l")[-1] == pytest.approx(tips(motion, "l")[0], abs=0.01)


@pytest.mark.usefixtures("unaccompanied")
def test_movement_flows_through_a_position_unless_it_is_held(dance):
    low, forward, side = (f"position {name}" for name in ("bras-bas", "arms-first", "arms-second"))
    flowing, held = (
        speeds(dance(low, forward, side, fps=200), "rhand"),
        speeds(dance(low, forward, "", side, fps=200), "rhand"),
    )
    assert flowing[99:101].min() > 0.3 * flowing[:100].max()
    assert held[99] < 0.03 * held[:100].max() and held[100:200].max() < 0.01


@pytest.mark.parametrize("style", ["ballet", "neutral"])
@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("front -0.5 1.9", "behind 0 1.8"),
        ("contact front 0 2.1", "contact behind 0.1 2"),
        ("front -0.9 2.9", "behind 0.3 1.7"),
        ("front -0.2 1.7", "level 0 5"),
    ],
)
def test_an_arm_goes_round_the_trunk(dance, style, start, end):
    motion = dance(f"rhand {start}", f"rhand {end}", header=f"style {style}", fps=60)
    assert least_gap(motion, ["rlarm", "rhand"], ["pelvis", "stomach", "chest", "head"]) > -8


def test_a_leg_goes_round_the_other(dance):
    motion = dance("position fifth", "position fifth mirror", "position tendu-front", fps=60)
    assert least_gap(motion, ["lleg", "lfoot"], ["rleg", "rfoot"]) > -15
