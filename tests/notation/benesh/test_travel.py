"""Steps, jumps, slides, travel, turns, phrasing, repeats and several dancers."""

import random

import numpy as np
import pytest
from helpers.dancing import (
    angle,
    at,
    axes,
    centres,
    flexion,
    foot_roles,
    heights,
    joints,
    score,
    tips,
    turns_per_sample,
)
from helpers.support import EXAMPLES, is_same, warnings
from helpers.travelling import foot_slip, knee_snap, off_balance, past_limits, sinking, slip
from pypdf import PdfReader

from nudes_addon import api

NEUTRAL = "style neutral"
WALK = ("", "step right", "step left", "step right", "step left", "feet first flat", "")
STEP = 0.62 * 833  # the woman's thigh and shin are 410 and 423 long


def way(motion, first=0, last=-1):
    return (centres(motion, "pelvis")[last] - centres(motion, "pelvis")[first])[::2]


def yaw(motion, role="pelvis"):
    forward = axes(motion, role)[:, :, 2]
    return np.degrees(np.unwrap(np.arctan2(forward[:, 0], forward[:, 2])))


def foot_heights(motion, side):
    return heights(motion, *foot_roles(motion, side))


def assert_grounded(motion):
    assert foot_slip(motion) < 5
    assert sinking(motion) < 2


@pytest.mark.parametrize("figure", ["woman", "man"])
@pytest.mark.parametrize("tempo", [50, 120, 180])
def test_steps_land_on_their_beats_and_keep_to_the_floor(dance, figure, tempo):
    motion = dance(*WALK, header=NEUTRAL, figure=figure, tempo=tempo, fps=tempo / 6)
    assert_grounded(motion)
    assert past_limits(motion) == {}
    assert knee_snap(motion, motion.frames / motion.rate) < 120
    assert off_balance(motion, -1) < 0
    for beat, side in enumerate("rlrl", start=1):
        assert foot_heights(motion, side)[at(motion, 1 + 10 * beat)] < 0.5
        assert foot_heights(motion, side)[at(motion, 10 * beat - 2)] > 3
    assert heights(motion).max() < 0.5


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("", (0, 1)),
        ("back", (0, -1)),
        ("right", (0.7, 0)),
        ("forward-right 1/2", (0.25, 0.35)),
        ("forward 1,5 demi", (0, 1.5)),
    ],
)
@pytest.mark.parametrize("header", ["", NEUTRAL])
def test_a_step_has_a_direction_and_a_length(dance, words, expected, header):
    motion = dance("", f"step right {words}", "feet first flat", "", header=header)
    assert way(motion) == pytest.approx(STEP * np.array(expected), abs=55)
    assert_grounded(motion)


def test_the_feet_stay_as_a_step_leaves_them(dance):
    motion = dance("", "step right 1.2", "", "position demi-plie", "position releve", "")
    later = motion.frames >= 11
    for side in "lr":
        assert np.ptp(centres(motion, f"{side}toes")[motion.frames > 13], axis=0)[::2].max() < 3
    assert (tips(motion, "r") - tips(motion, "l"))[later, 2].min() == pytest.approx(
        1.2 * STEP, abs=15
    )


@pytest.mark.usefixtures("unaccompanied")
def test_a_last_step_ends_in_balance(dance):
    motion = dance("", "step right", "step left; position arabesque-first")
    assert off_balance(motion, -1) < 0
    assert np.abs(np.diff(motion.centres[-2:], axis=0)).max() < 1


def test_a_step_into_a_position_reaches_it(dance):
    stepped = dance("", "", "step left; position arabesque-first", "", "")
    still = dance("position arabesque-first")
    for role in ("rthigh", "lleg", "chest", "luarm"):
        assert angle(axes(stepped, role)[at(stepped, 31), :, 1], axes(still, role)[0, :, 1]) < 5
    assert angle(axes(stepped, "rthigh")[at(stepped, 21), :, 1], axes(still, "rthigh")[0, :, 1]) < 2


def test_a_slide_keeps_its_foot_on_the_floor(dance):
    motion = dance("", "", "slide right right", "", "")
    assert foot_heights(motion, "r").max() < 0.5
    assert np.ptp(tips(motion, "r")[:, 0]) > 0.7 * STEP
    assert slip(motion, foot_roles(motion, "l")) < 5


@pytest.mark.parametrize(
    ("frames", "forward"),
    [
        (["position demi-plie", "jump; position demi-plie"], 0),
        (["", "jump forward 2"], 2),
        (["position cou-de-pied", "jump forward; rfoot level 0.2 flat; lfoot behind -0.2 0.6"], 1),
        (
            [
                "position demi-plie",
                "lfoot level -1.2 0.7; rfoot level 1.2 0.7",
                "jump back; feet first flat",
            ],
            -1,
        ),
    ],
)
def test_a_jump_flies_on_a_parabola_and_lands_in_its_frame(dance, frames, forward):
    motion = dance("", *frames, "", "", header="tempo 80", fps=40)
    flying = heights(motion) > 1
    times, centre = motion.frames[flying] / 40, motion.centres_of_mass()[flying, 1]
    assert np.ptp(times) > 0.25
    assert 2 * np.polyfit(times, centre, 2)[0] == pytest.approx(-9810, rel=0.05)
    assert heights(motion)[at(motion, 1 + 30 * len(frames))] < 0.5
    assert way(motion)[1] == pytest.approx(STEP * forward, abs=130)
    assert_grounded(motion)


def test_jumps_go_into_their_written_plie(dance):
    plie = flexion(dance("position demi-plie"), "lleg")[0]
    motion = dance("position demi-plie", "jump", "jump", "jump", "", header="tempo 90", fps=30)
    assert flexion(motion, "lleg")[at(motion, 41)] > 0.8 * plie
    assert flexion(motion, "lleg")[heights(motion).argmax()] < 12


@pytest.mark.parametrize(
    ("words", "degrees"),
    [
        ("right 2", 720),
        ("left 3/4", -270),
        ("left 1 1/2", -540),
        ("right ½", 180),
        ("left; facing 8", -270),
    ],
)
@pytest.mark.usefixtures("unaccompanied")
def test_a_turn_has_a_sense_and_an_amount_and_is_on_the_ball_of_the_foot(dance, words, degrees):
    motion = dance("lfoot stay demi; position retire", "", f"turn {words}", "")
    assert yaw(motion)[-1] == pytest.approx(degrees, abs=1)
    assert np.ptp(centres(motion, "ltoes"), axis=0).max() < 15
    assert off_balance(motion, at(motion, 16)) < 0
    assert turns_per_sample(motion).max() < 35


def test_the_head_spots_in_a_pirouette(dance):
    motion = dance("position retire", "turn right 1", header="tempo 60")
    body, head = yaw(motion, "chest"), yaw(motion, "head")
    assert np.interp(80, body, head) < 45 < 315 < np.interp(280, body, head)


def test_a_turn_in_a_jump_is_made_in_the_air(dance):
    motion = dance("", "", "jump; turn left 1", "")
    assert np.ptp(yaw(motion)[heights(motion) > 0.5]) > 340
    assert_grounded(motion)


def test_travel_gives_steps_their_way_and_a_curve_turns_the_dancer(dance):
    steps = ["step right", "step left"]
    assert way(dance("travel back", *steps, "feet first flat", header=NEUTRAL))[1] < -1.9 * STEP
    motion = dance(
        "travel forward curve right 1/2",
        *steps * 4,
        "travel none; feet first flat",
        "",
        header=NEUTRAL,
    )
    assert yaw(motion)[-1] == pytest.approx(180, abs=1)
    assert way(motion) == pytest.approx((2 * 8 * STEP / np.pi, 0), abs=200)
    assert_grounded(motion)


def test_steps_are_stretched_and_aimed_to_reach_a_location(dance):
    motion = dance("location -1 2", *WALK[1:-1], "location -0.5 4.6", header=NEUTRAL)
    assert centres(motion, "pelvis")[[0, -1], ::2] == pytest.approx(
        np.array([(-1000, 2000), (-500, 4600)]), abs=30
    )
    assert not warnings(motion)
    assert_grounded(motion)
    (warning,) = warnings(dance("", "step right; location 0 9"))
    assert (warning.line, "m from it" in warning.message) == (7, True)


@pytest.mark.usefixtures("unaccompanied")
def test_a_movement_line_curves_the_way_of_a_hand_or_a_foot(dance):
    motion = dance("position bras-bas", "position arms-fifth; rhand via level 2 3")
    middle = (centres(motion, "rhand") - joints(motion, "rshldr"))[at(motion, 6)]
    assert angle(middle, (1, 0.1, 0)) < 12
    assert abs(centres(motion, "lhand")[at(motion, 6), 0]) < 250
    motion = dance("position leg-front", "rfoot behind 0.1 1.5; rfoot via level 2 1.8")
    assert centres(motion, "rfoot")[at(motion, 6), 0] > 800


@pytest.mark.usefixtures("unaccompanied")
def test_legato_spreads_a_movement_over_its_frames(dance):
    end = "position arms-second; head turn 60; position leg-side"
    plain = dance("position bras-bas", "", "", "", "", end)
    legato = dance("position bras-bas", "legato", "", "", "", f"{end}; legato end")
    for role in ("rhand", "rfoot", "nose"):
        path = centres(legato, role) - centres(legato, "pelvis")
        gone = np.linalg.norm(path - path[0], axis=1)
        assert gone[at(legato, 11)] < 1
        assert 0.3 < gone[at(legato, 31)] / gone[-1] < 0.75
        assert path[-1] == pytest.approx(
            (centres(plain, role) - centres(plain, "pelvis"))[-1], abs=2
        )
    speeds = np.linalg.norm(
        np.diff(centres(legato, "rhand") - centres(legato, "pelvis"), axis=0), axis=1
    )
    assert speeds[at(legato, 18) : at(legato, 44)].min() > 0.4 * speeds.max()
    assert np.ptp(centres(plain, "rhand")[plain.frames <= 41], axis=0).max() < 0.01


PHRASE = "frame\nstep right right\nrhand level 2 3\nframe\nposition retire mirror\nturn right 1/4\n"
OTHER_SIDE = "frame\nstep left left\nlhand level -2 3\nframe\nposition retire\nturn left 1/4\n"
CLOSE = "frame\nfeet first flat\n"


@pytest.mark.parametrize(
    ("repeated", "in_full"),
    [
        (f"repeat\n{PHRASE}{CLOSE}repeat end\n", (PHRASE + CLOSE) * 2),
        (
            f"repeat\n{PHRASE}{CLOSE}repeat end 3 mirror\n",
            CLOSE.join([PHRASE, OTHER_SIDE, PHRASE, ""]),
        ),
        (
            f"bar 1\nrepeat\nrepeat\n{PHRASE}{CLOSE}hold\nrepeat end mirror\n"
            "REPEAT END\nbar 5\nhold\n",
            f"{PHRASE}{CLOSE}hold\n{OTHER_SIDE}{CLOSE}hold\n" * 2 + "hold\n",
        ),
    ],
)
def test_a_repeat_is_danced_as_if_written_out(script, repeated, in_full):
    first, second = (
        api.read_motion(script(score("") + each, "a.ben")) for each in (repeated, in_full)
    )
    assert is_same(first.centres, second.centres)


def test_each_dancer_has_a_stave_a_figure_and_the_first_ones_time(script):
    walk = score("location 2 0", *WALK[1:]).removeprefix("benesh 1\n")
    first = "dancer One\nframe\nlocation -2 0\nframe\ntempo 60\nframe\nposition arms-fifth\n"
    motion = api.read_motion(script(f"benesh 1\n{first}dancer Two\nfigure man\n{walk}", "a.ben"))
    alone = api.read_motion(
        script("benesh 1" + walk.replace("right", "right\ntempo 60", 1), "b.ben"), figure="man"
    )
    assert [motion.figure.only(group)[0].title for group in motion.figure.groups] == ["One", "Two"]
    assert motion.parts[-len(alone.parts) :] == tuple(f"{part}.2" for part in alone.parts)
    for frame in (1, 21, 50, 111):
        theirs = motion.centres[at(motion, frame), -len(alone.parts) :]
        assert theirs == pytest.approx(alone.centres[at(alone, frame)], abs=1)
    assert centres(motion, "lhand")[-1, 1] > 1700
    assert [(each.line, each.message) for each in warnings(motion)] == [
        (7, "this dancer's stave ends 4 beats early")
    ]


def test_dancers_with_no_location_stand_in_a_row(script):
    motion = api.read_motion(script("benesh 1\n" + "dancer x\nframe\n" * 3, "a.ben"))
    places = [
        motion.centres[0, motion.parts.index(name), 0]
        for name in ("pelvis", "pelvis.2", "pelvis.3")
    ]
    assert places == pytest.approx([-1200, 0, 1200])


def test_a_part_of_a_score_is_danced_where_it_is_on_the_stage():
    whole, part = (
        api.read_motion(EXAMPLES / "trio.ben", **each) for each in ({}, {"first": 7, "length": 6})
    )
    assert len(part.dancers) == 3
    assert centres(part, "pelvis")[-1, ::2] == pytest.approx(
        centres(whole, "pelvis")[-1, ::2], abs=120
    )


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("frame\nstep right", 3, "starting position"),
        ("frame\nframe\nstep forward", 4, "needs 'left' or 'right'"),
        ("frame\nframe\nstep left froward", 4, "did you mean 'forward'"),
        ("frame\nframe\nstep left 3", 4, "from 0.01 to 1.6"),
        ("frame\nframe\nstep left\njump", 5, "another step, slide or jump"),
        ("frame\nposition retire\nframe\nstep left", 5, "right foot bears no weight"),
        ("frame\nframe\nstep right\nposition retire", 4, "must end bearing weight"),
        ("frame\nframe\njump\nlfoot level -1 1\nrfoot level 1 1", 4, "where it lands"),
        (
            "frame\nlfoot level -1 1\nrfoot level 1 1\nframe\njump\nfeet first flat",
            6,
            "earlier frame",
        ),
        ("frame\nframe\nturn right 1/3", 4, "eighths"),
        ("frame\nframe\nturn right 1/4\nfacing 7", 4, "ends facing 8, and not 7"),
        (
            "frame\ntravel forward curve left 1\nframe\nstep left\nfacing 8",
            4,
            "a curve sets the facing",
        ),
        ("frame\nlegato\nframe", 3, "no `legato end`"),
        ("frame\nlegato end", 3, "no `legato` before"),
        ("frame\nrepeat\nframe", 3, "no `repeat end`"),
        ("frame\nrepeat end", 3, "no `repeat` before"),
        ("frame\nrepeat\nrepeat end", 4, "no frame to repeat"),
        ("repeat\nframe\nrepeat end", 2, "starting position"),
        ("frame\nrepeat\nhead\nframe\nrepeat end", 4, "needs a `frame`"),
        ("frame\n" + "repeat\n" * 3 + "frame\n" + "repeat end 1000\n" * 3, 8, "over the limit"),
        ("frame\ndancer A\nframe", 2, "before any frame"),
        ("dancer A\nframe\ndancer B", 4, "this dancer has no `frame`"),
        ("dancer A\nfigure cat\nframe", 3, "unknown figure"),
        ("dancer A\nframe\nframe\ndancer B\nframe\ntempo 50", 7, "first dancer's stave sets"),
    ],
)
def test_nonsense_is_told_with_its_line(script, text, line, message):
    with pytest.raises(api.NudesError, match=message) as error:
        api.read_motion(script(f"benesh 1\n{text}\n", "a.ben"))
    assert error.value.line == line


def test_signs_that_do_nothing_are_told(dance):
    found = warnings(dance("travel left", "lfoot via front 0 1"))
    assert ["no step" in found[0].message, "not danced" in found[1].message] == [True, True]


@pytest.mark.parametrize("seed", range(12))
def test_any_order_of_steps_and_jumps_stays_whole(dance, seed):
    choose, frames, side = random.Random(seed).choice, [""], "left"
    for _ in range(14):
        side, direction = (
            "left" if side == "right" else "right",
            choose(["", "back", side, f"forward-{side}"]),
        )
        frames += choose(
            [
                *[[f"step {side} {direction}"]] * 4,
                [f"step {side} {direction}; turn {side} 1/4"],
                [f"jump {direction}; feet first flat; position demi-plie"],
                [
                    f"step {side}; position retire{' mirror' * (side == 'right')}",
                    f"turn {side} 1",
                    "feet first flat",
                ],
                [""],
            ]
        )
    motion = dance(*frames, header=choose(["", NEUTRAL]), tempo=choose([70, 110]))
    assert np.isfinite(motion.centres).all()
    assert sinking(motion) < 2
    assert foot_slip(motion) < 8
    assert off_balance(motion, -1) < 0


@pytest.mark.parametrize("name", ["crossing", "trio"])
def test_the_examples_cross_the_stage(name):
    motion = api.read_motion(EXAMPLES / f"{name}.ben")
    assert not warnings(motion)
    assert np.ptp(centres(motion, "pelvis")[:, 0]) > 3900
    assert sinking(motion) < 0.5
    assert slip(motion, foot_roles(motion, "l")) < 5


def test_the_page_has_every_stave_its_signs_and_the_floor_plan(tmp_path):
    api.convert(EXAMPLES / "trio.ben", tmp_path / "a.pdf", floor_track=True, draw_figure=True)
    text = "".join(page.extract_text() for page in PdfReader(tmp_path / "a.pdf").pages)
    for words in ("First", "Second", "Soloist", "other side", "-2.4, -1.6", "Audience"):
        assert words in text


@pytest.mark.parametrize(
    "signs",
    [
        "step left",
        "slide left",
        "jump",
        "turn left 1",
        "travel back",
        "location 1 1",
        "lhand via front 0 3",
    ],
)
def test_each_sign_is_printed(script, tmp_path, signs):
    def strokes(text):
        api.convert(script(score("", text), "a.ben"), tmp_path / "a.svg")
        return (tmp_path / "a.svg").read_text().count("<p")

    assert strokes(f"head turn 10; {signs}") > strokes("head turn 10")
