"""The format: time, carrying over, named positions and bad input."""

import re

import numpy as np
import pytest
from helpers.dancing import ALL_POSITIONS, at, centres, heights, number, score
from helpers.support import EXAMPLES, SHARED, needs_shared, warnings

from nudes_addon import api

FIFTH, TENDU = "feet fifth right flat", "lfoot level -0.2 flat; rfoot level 1 pointe"


def same(first, second):
    return first.centres.shape == second.centres.shape and np.allclose(
        first.centres, second.centres
    )


def times(motion):
    return [count.frame for count in motion.counts]


@needs_shared
def test_the_formats_own_example_dances_without_warnings(script):
    text = (SHARED / "benesh/format.md").read_text(encoding="utf-8")
    example = "\n".join(line for line in text.splitlines() if line.startswith("    "))
    motion = api.read_motion(script(example, "example.ben"))
    assert times(motion) == [1, 11, 16, 21] and not motion.notices


def test_subbeats_divide_the_beat(script):
    frames = "".join(f"frame {name}\n" for name in ("", "te", "dai", "an", "di", "ti", "pulse"))
    motion = api.read_motion(script(f"benesh 1\ntempo 100\n{frames}", "a.ben"))
    assert times(motion) == pytest.approx([1, 4, 5, 7, 9, 10, 13])


def test_bars_upbeats_holds_and_changes_of_tempo_and_metre(script):
    text = """benesh 1
    beats 3
    upbeat 1
    frame
    frame
    comment Up
    bar 17
    hold 3
    bar 18
    beats 2
    tempo 60
    frame
    frame
    frame an
    bar 19
    frame
    """
    motion = api.read_motion(script(text, "a.ben"))
    assert times(motion) == [1, 11, 21, 31, 41, 51, 71, 81, 91]
    assert [(count.bar, count.beat) for count in motion.counts[1:]] == [
        *[(16, 3), (17, 1), (17, 2), (17, 3), (18, 1), (18, 2), (18, 2.5), (19, 1)]
    ]
    assert motion.markers == ((11, "Up"), (21, "bar 17"), (51, "bar 18"), (91, "bar 19"))


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({"tempo": 60}, [1, 21, 61]),
        ({"fps": 30}, [1, 16, 46]),
        ({"frames_per_beat": 4}, [1, 5, 13]),
        ({"first": 1}, [1, 21]),
        ({"first": 1, "length": 1}, [1]),
    ],
)
def test_options_set_the_pace_and_the_part(dance, options, wanted):
    assert times(dance("", "tempo 60", "", **options)) == wanted


def test_a_part_begins_in_the_position_that_was_carried_to_it(dance):
    part = dance("rhand level 2 3", "feet first demi", "head turn 30", first=2)
    assert same(part, dance("rhand level 2 3; feet first demi; head turn 30"))


def test_repeating_unchanged_signs_changes_nothing(dance):
    arm = "relbow level 1 3; rhand front 1 3.5"
    brief = dance(f"{FIFTH}; {arm}", TENDU, "torso bend 20", "feet first flat", "")
    full = dance(
        f"{FIFTH}; {arm}; facing 5",
        f"{FIFTH}; {TENDU}; {arm}",
        f"{FIFTH}; {TENDU}; {arm}; torso bend 20",
        f"feet first flat; {TENDU}; {arm}; torso bend 20",
        f"feet first flat; {TENDU}; {arm}; torso bend 20; facing 5",
    )
    assert same(brief, full)


def test_a_closing_sign_wins_over_a_repeated_single_one(dance):
    assert same(dance(FIFTH, TENDU, f"{TENDU}; {FIFTH}"), dance(FIFTH, TENDU, FIFTH))


def test_stances_are_heights(dance):
    words = dance(
        *(f"lfoot level -0.3 {y}; rfoot level 0.3 {y}" for y in ("flat", "demi", "pointe"))
    )
    assert same(
        words, dance(*(f"lfoot level -0.3 {y}; rfoot level 0.3 {y}" for y in (-0.1, 0, 0.1)))
    )


def test_low_knees_alone_over_both_feet_are_a_plie(dance):
    knees = "lknee level -0.6 0.85; rknee level 0.6 0.85"
    assert same(dance(FIFTH, knees), dance(FIFTH, f"{FIFTH}; {knees}"))
    assert same(dance(FIFTH, f"feet stay; {knees}"), dance(FIFTH, f"{FIFTH}; {knees}"))


ON_THE_FLOOR = [name for name in ALL_POSITIONS if not re.search("in-air|knees-up|leap", name)]


@pytest.mark.parametrize("name", ON_THE_FLOOR)
def test_a_named_position_and_its_mirror(dance, name):
    plain, mirror = (dance(f"position {name} {word}") for word in ("", "mirror"))
    assert not warnings(plain)
    assert heights(plain) == pytest.approx(0, abs=0.01)
    for role in ("foot", "leg", "hand", "larm"):
        assert centres(mirror, f"l{role}") == pytest.approx(
            centres(plain, f"r{role}") * (-1, 1, 1), abs=1
        )


def test_a_score_may_have_its_own_positions(dance, script):
    script("benesh 1\nframe\nrhand level 1 4.6\nfacing 1", "positions/Wave.ben")
    assert same(dance("position wave mirror"), dance("lhand level -1 4.6; facing 2"))


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text.upper(),
        lambda text: re.sub(r"(\d)\.(\d)", r"\1,\2", text),
        lambda text: re.sub(r"-(\d)", "\u2212\\1", text),
        lambda text: re.sub(r"(\d) +([-\d])", r"\1, \2", text),
        lambda text: text.replace(" ", "\u00a0\t").replace("\n", "\n\n"),
    ],
)
def test_a_score_as_people_type_it(script, retyped):
    path = EXAMPLES / "barre.ben"
    typed = script(retyped(path.read_text(encoding="utf-8")), "Zoë 舞/typed.BEN")
    assert same(api.read_motion(typed, fps=4), api.read_motion(path, fps=4))


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("", 1, "begins with `benesh 1`"),
        ("benesh 2", 1, "`benesh 2`, which needs a newer release"),
        ("benesh 1\ntitle x", 2, "no `frame`"),
        ("benesh 1\nrhand level 1 1", 2, "belongs in a frame"),
        ("benesh 1\nframe an", 2, "starting position"),
        ("benesh 1\nupbeat 4\nframe", 2, "upbeat must be under"),
        ("benesh 1\ntempo 0", 2, "from 1 to 1000"),
        (score("rhnd level 1 1"), 4, "did you mean 'rhand'"),
        (score("rhand levle 1 1"), 4, "'level'.*'levle'"),
        (score("rhand level 1"), 4, "needs a number for y"),
        (score("rhand level nan 1"), 4, "needs a number for x"),
        (score("rhand level 1 flat"), 4, "needs a number for y"),
        (score("rhand level 1 1 plam up"), 4, "did you mean 'palm'"),
        (score("rhand level 1 1; rhand level 2 3"), 5, "on line 4; is a `frame` line missing"),
        (score("feet fifth flat"), 4, "'left' or 'right'"),
        (score("facing 9"), 4, "from 1 to 8"),
        (score("head turn 10 turn 5"), 4, "twice"),
        (score("position arabesqe-first"), 4, "did you mean 'arabesque-first'"),
        (score("position ../x"), 4, "unknown position"),
        (score("lfoot contact level 0 1; rfoot contact level 0 1"), 5, "both feet are in contact"),
        (score("frame an; frame dai"), 5, "`dai` cannot follow `an` on line 4"),
        (score("bar 1; hold 3; bar 2; frame"), 6, "bar 1 has only 3 of its 4 beats"),
        (score("bar 1; hold 5; bar 2; frame"), 6, "1 beat too many"),
        (score("frame; bar 1; frame"), 5, "`upbeat 1`"),
        (score("bar 1; hold 4; bar 3; frame"), 6, "this is bar 2"),
        (score("bar 1; hold 3; bar 2"), 6, "only 3 of its 4"),
        (score("bar 1; head turn 5"), 5, "needs a `frame`"),
        (score("hold 100000"), 4, "over the limit"),
        (score("tempo 1; hold 400"), 5, "over the limit"),
    ],
)
def test_a_bad_score_names_its_line(script, text, line, message):
    with pytest.raises(api.NudesError, match=message) as error:
        api.read_motion(script(text, "bad.ben"))
    assert (error.value.line, error.value.source[-7:]) == (line, "bad.ben")


def test_a_sign_out_of_reach_is_pulled_in_with_a_warning(dance):
    motion = dance("", "hold 4", "rhand level 4 3", "rhand level 4 3", header="style neutral")
    first, _ = warnings(motion)
    assert first.line == 8 and first.message.startswith(
        "bar 2, beat 2: the right hand cannot reach"
    )
    arm = centres(motion, "rhand")[at(motion, 61)] - centres(motion, "ruarm")[at(motion, 61)]
    assert arm[0] == pytest.approx(np.linalg.norm(arm), rel=0.002)


def test_a_figure_without_the_roles_cannot_dance(dance):
    with pytest.raises(api.NudesError, match=r"'horse' cannot dance.*'lhand'"):
        dance("", figure="horse")


def test_scenery_comes_with_the_figure(dance, script):
    man = (EXAMPLES.parent / "figures/man.n").read_text(encoding="utf-8").removesuffix("stop\n")
    barre = "figure b 1 rail\nellipsoid rail 20 20 900\nrepeat 0 1 moveto b rail -600 1000 0"
    motion = dance("", "facing 8", figure=script(man + barre))
    assert motion.centres[:, number(motion, "rail")] == pytest.approx(
        np.tile([-600, 1000, 0], (len(motion.frames), 1))
    )
