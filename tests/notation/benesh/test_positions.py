"""What each sign means."""

import numpy as np
import pytest
from helpers.dancing import (
    HUMANOIDS,
    angle,
    at,
    axes,
    centres,
    flexion,
    foot_roles,
    heights,
    joints,
    number,
    tips,
)
from helpers.support import REAL, degrees_between, searched_gap, turn, warnings

FIGURES = HUMANOIDS + [REAL / f"{n}.n" for n in ("Fred", "Gaina", "Beryl") if REAL.exists()]
NEUTRAL, UP = "style neutral", np.array([0, 1, 0])
LIFTED = "lfoot level -0.2 flat; "
every_figure = pytest.mark.parametrize("figure", FIGURES, ids=lambda f: getattr(f, "stem", f))
# The frog's belly meets its thighs as it bends, and so it has to give way.
every_slim_figure = pytest.mark.parametrize(
    "figure", [each for each in FIGURES if each != "frog"], ids=lambda f: getattr(f, "stem", f)
)


def arm(motion):
    return (centres(motion, "rhand") - joints(motion, "rshldr"))[0]


def link(motion, start, end):
    return (joints(motion, end) - joints(motion, start))[0]


def top(motion, role):
    part = number(motion, role)
    return motion.centres[0, part, 1] + motion.semi_axes[0, part, 1]


def gap(motion, own, others, sample=0):
    def shape(role):
        return [array[sample, number(motion, role)] for array in motion.ellipsoids()]

    return min(searched_gap(shape(first), shape(second)) for first in own for second in others)


@every_figure
@pytest.mark.parametrize("style", ["neutral", "ballet"])
def test_straight_arms_reach_two_sideways_and_five_overhead(dance, figure, style):
    def danced(sign):
        motion = dance(sign, header=f"style {style}", figure=figure)
        assert not warnings(motion)
        return motion

    side = danced("rhand level 2 3")
    rise = top(side, "shldrs") - joints(side, "rshldr")[0, 1]
    assert angle(arm(side), [np.linalg.norm(arm(side)), rise, 0]) < 2
    assert angle(arm(danced("rhand front 2 3")), arm(side)) < 2
    shoulder = joints(side, "rshldr")[0, 0]
    x = shoulder / (shoulder + np.linalg.norm(link(side, "rshldr", "relbow")))
    assert angle(arm(danced(f"rhand front {x} 5")), UP) < 2


@every_figure
def test_heights_are_the_figures_own_and_depth_is_what_the_arm_has_left(dance, figure):
    for y, depth in ((2, "front"), (2.2, "behind"), (3.5, "front")):
        motion = dance(f"rhand {depth} 0.6 {y}", header=NEUTRAL, figure=figure)
        lines = [joints(motion, "waist")[0, 1], top(motion, "shldrs"), top(motion, "head")]
        assert centres(motion, "rhand")[0, 1] == pytest.approx(
            np.interp(y, (2, 3, 4), lines), abs=4
        )
        assert np.sign(arm(motion)[2]) == (1 if depth == "front" else -1)
        assert abs(flexion(motion, "rarm")[0]) < 0.1


@every_figure
def test_each_link_is_one_space_long(dance, figure):
    motion = dance(
        f"{LIFTED}relbow front 1 2.9; rknee front 1 1.8; rfoot behind 0.9 1.4",
        header=NEUTRAL,
        figure=figure,
    )
    for upper in (link(motion, "rshldr", "relbow"), link(motion, "rhip", "rknee")):
        assert abs(upper[2]) < 0.03 * upper[0]


def test_where_lengths_conflict_the_drawn_directions_govern(dance):
    near, far = (dance(f"relbow level 0.9 2.6; rhand level 0.9 {y}") for y in (2.9, 3.7))
    for motion in (near, far):
        assert angle(link(motion, "relbow", "rwrist"), UP) < 2
    assert angle(link(near, "rshldr", "relbow"), link(far, "rshldr", "relbow")) < 0.1


@pytest.mark.parametrize(
    ("signs", "start", "end", "z"),
    [
        ("relbow level 0.5 2.2", "relbow", "rwrist", 1),
        (f"{LIFTED}rknee front 0.2 2.2", "rknee", "rankle", 1),
        (f"{LIFTED}rknee behind 0.2 1.1", "rknee", "rankle", -1),
    ],
)
def test_a_joint_alone_masks_its_end(dance, signs, start, end, z):
    assert angle(link(dance(signs), start, end), [0, 0, z]) < 2


@every_slim_figure
@pytest.mark.parametrize(("sign", "y"), [("front 0.2", 1), ("behind 0.2", 1), ("level 1.8", 1)])
def test_a_lifted_foot_is_pointed_and_the_other_is_under_the_centre_of_mass(dance, figure, sign, y):
    signs = f"lfoot level -1.5 flat; rfoot {sign} {y}; torso bend 25; position arms-second"
    motion = dance(signs, figure=figure)
    assert angle(-axes(motion, "rfoot")[0, :, 1], link(motion, "rknee", "rankle")) < 4
    assert abs(flexion(motion, "rleg")[0]) < 0.1 and abs(flexion(motion, "lleg")[0]) < 0.1
    assert (motion.centres_of_mass() - centres(motion, "lfoot"))[0, ::2] == pytest.approx(0, abs=2)
    assert heights(motion)[0] == pytest.approx(0, abs=0.2)


def test_a_leg_points_at_its_sign(dance):
    motion = dance(f"{LIFTED}rfoot level 1.5 1", header=NEUTRAL)
    # The woman's hip is 82 from her middle, and her thigh, and shin to mid-foot, are 410 and 465.
    assert angle(link(motion, "rhip", "rankle"), [410 + 465 / 2, -410, 0]) < 2


@every_figure
def test_flat_demi_pointe_and_pointe(dance, figure):
    knees = "; lknee level -0.6 0.85; rknee level 0.6 0.85"
    stances = ["flat", "demi", "pointe", f"pointe{knees}"]
    motions = [dance(f"feet first {stance}", figure=figure) for stance in stances]
    pitches = [angle(axes(motion, "lfoot")[0, :, 1], UP) for motion in motions]
    assert pitches[0] == pytest.approx(90) and 20 < pitches[1] < 50 and max(pitches[2:]) < 0.01
    flat, demi, pointe, plie = (centres(motion, "pelvis")[0, 1] for motion in motions)
    assert flat < demi < pointe and plie < 0.95 * pointe
    assert [heights(motion)[0] for motion in motions] == pytest.approx([0] * 4, abs=0.2)


def test_a_plie_leans_the_shin_toward_the_knees_sign(dance):
    motion = dance("feet first flat; lknee level -0.6 0.8; rknee level 0.6 0.8")
    shin = link(motion, "rankle", "rknee")
    written = 0.6 * 492 - joints(motion, "rankle")[0, 0], 0.8 * 480 - 57
    assert angle(shin[:2], written) < 2


def test_a_tendu_has_a_straight_knee_and_its_toe_on_the_floor(dance):
    for sign in ("level 1", "front 0.1", "behind 0.1"):
        motion = dance(f"{LIFTED}rfoot {sign} pointe")
        assert heights(motion, "rtoes")[0] == pytest.approx(0, abs=0.1)
        assert abs(flexion(motion, "rleg")[0]) < 0.1 and heights(motion, "rheel")[0] > 100


@pytest.mark.parametrize("figure", HUMANOIDS)
@pytest.mark.parametrize("sign", ["first", "third right", "fifth right", "fifth left"])
def test_closed_feet_touch(dance, figure, sign):
    motion = dance(f"feet {sign} flat", figure=figure)
    assert gap(motion, foot_roles(motion, "l"), foot_roles(motion, "r")) == pytest.approx(
        0, abs=0.5
    )
    ahead = link(motion, "lankle", "rankle")[2]
    assert np.sign(ahead.round()) == ("right" in sign) - ("left" in sign)
    assert max(flexion(motion, "lleg")[0], flexion(motion, "rleg")[0]) < 5


def test_fourth_position_is_one_foot_length_deep(dance):
    motion = dance("lfoot behind 0 flat; rfoot front 0 flat")
    assert link(motion, "lankle", "rankle")[2] == pytest.approx(62 + 36 + 93 + 46, abs=1)


@pytest.mark.parametrize("figure", ["woman", "man"])
@pytest.mark.parametrize(
    ("signs", "own", "others"),
    [
        ("rhand contact level 0.3 2", "rhand rthumb", "pelvis stomach"),
        ("rhand contact front 0 2.1", "rhand rthumb", "pelvis stomach chest"),
        ("rhand contact behind 0.1 2", "rhand rthumb", "pelvis stomach"),
        ("rhand contact level 0.1 4", "rhand rthumb", "hair head"),
        ("rhand contact front 0.2 1.45; pelvis bend 30", "rhand rthumb", "rthigh"),
        ("rfoot contact level 0.1 1", "rfoot rtoes", "lleg lthigh"),
        ("rfoot contact behind 0.1 0.6", "rfoot rtoes rheel", "lleg"),
        ("feet coudepied right front demi", "rfoot rtoes rheel", "lleg lfoot"),
    ],
)
def test_a_contact_sign_makes_the_surfaces_touch(dance, figure, signs, own, others):
    motion = dance(signs, figure=figure)
    assert not warnings(motion)
    assert gap(motion, own.split(), others.split()) == pytest.approx(0, abs=0.5)


def test_a_contact_has_its_joint_outward_and_lasts_while_the_body_moves(dance):
    start = "rhand contact level 0.3 2; rfoot contact level 0.1 0.9"
    motion = dance(start, "torso tilt 20; position fondu; facing 1")
    midway = at(motion, 6)
    assert joints(motion, "relbow")[0, 0] > 300 and abs(link(motion, "rhip", "rknee")[2]) < 120
    assert gap(motion, ["rhand", "rthumb"], ["pelvis", "stomach"], midway) == pytest.approx(
        0, abs=3
    )
    assert gap(motion, ["rfoot", "rtoes"], ["lleg", "lthigh"], midway) == pytest.approx(0, abs=3)


def test_a_contact_that_is_out_of_reach_warns(dance):
    (warning,) = warnings(dance("rhand contact front 0.2 0.6"))
    assert "cannot reach its contact" in warning.message


@every_slim_figure
def test_the_trunk_turns_then_tilts_then_bends_against_the_part_below(dance, figure):
    def turned(a, b, c):
        return turn("y", a) @ turn("z", -b) @ turn("x", c)

    signs = "facing 8; pelvis bend 10 turn 5; torso turn 30 tilt 20 bend 15; head tilt -25"
    motion, wanted = dance(signs, figure=figure), turn("y", 90)
    for role, angles in (("pelvis", (5, 0, 10)), ("chest", (30, 20, 15)), ("head", (0, -25, 0))):
        wanted = wanted @ turned(*angles)
        assert degrees_between(axes(motion, role)[0], wanted) < 0.01


def test_the_senses_are_to_the_right_and_forward(dance):
    nose = centres(dance("head turn 90"), "nose")[0]
    assert nose[0] > 50
    assert link(dance("torso tilt 30"), "waist", "throat")[0] > 150
    assert link(dance("torso bend 30"), "waist", "throat")[2] > 150


@pytest.mark.usefixtures("unaccompanied")
def test_facings_are_reached_by_the_shorter_way(dance):
    motion = dance("facing 2", "facing 1", "facing 4", "facing 3", "facing 8")
    x, _, z = axes(motion, "pelvis")[:, :, 2].T
    yaws = np.degrees(np.unwrap(np.arctan2(x, z)))[motion.frames % 10 == 1]
    assert yaws == pytest.approx([-45, 45, 135, 225, 90])


def test_feet_that_are_both_off_the_floor_are_at_their_written_height(dance):
    motion = dance("lfoot level -0.2 0.5; rfoot level 0.2 0.5")
    assert heights(motion)[0] == pytest.approx(480 / 2, abs=3)


def test_a_flexed_foot(dance):
    motion = dance(f"{LIFTED}rfoot front 0.2 1 flexed")
    assert 90 < angle(-axes(motion, "rfoot")[0, :, 1], link(motion, "rknee", "rankle")) < 110


@pytest.mark.parametrize("style", ["ballet", "neutral"])
@pytest.mark.parametrize(
    ("sign", "palm"),
    [
        ("level 2 2.85 palm up", (0, 1, 0)),
        ("level 2 2.85 palm down", (0, -1, 0)),
        ("level 2 2.85 palm back", (0, 0, -1)),
        ("front 0.35 2.85 palm in", (-1, 0, 0)),
        ("front 0.35 2.85 palm up", (0, 1, 0)),
        ("front 0.35 2.85 palm forward", (0, 0, 1)),
    ],
)
def test_the_way_a_palm_faces(dance, style, sign, palm):
    motion = dance(f"rhand {sign}", header=f"style {style}")
    # A wrist bends back by 75 degrees, and this arm slopes down by 9.
    assert angle(-axes(motion, "rhand")[0, :, 0], palm) < (25 if "forward" in sign else 20)


@pytest.mark.parametrize(
    ("header", "least", "most"), [("", 50, 70), (NEUTRAL, 0, 10), ("turnout 30", 29.9, 30.1)]
)
def test_turnout_comes_from_the_style_or_the_score(dance, header, least, most):
    motion = dance("feet first flat", header=header)
    x, _, z = (tips(motion, "r") - joints(motion, "rankle"))[0]
    assert least < np.degrees(np.arctan2(x, z)) < most


def test_ballet_rounds_the_arms(dance):
    assert 15 < flexion(dance("position arms-first"), "rarm")[0] < 45
    assert flexion(dance("position arms-first", dance_style="neutral"), "rarm")[0] < 0.1


@pytest.mark.parametrize("feet", ["second", "fourth", "fifth"])
@pytest.mark.parametrize("trunk", ["torso tilt 30", "pelvis bend 40; torso bend 20"])
def test_both_knees_stay_straight_under_a_leaning_trunk(dance, feet, trunk):
    motion = dance(f"position {feet}; {trunk}")
    assert max(flexion(motion, "lleg")[0], flexion(motion, "rleg")[0]) < 2
