"""What holds of every dance, whatever notation it was written in."""

import numpy as np
import pytest
from helpers.dancing import POSITIONS, angle, centres, joints, score
from helpers.floor import deepest_between
from helpers.scorecard import faults
from helpers.simulated import danced, landings, line
from helpers.support import EXAMPLES, SHARED, needs_shared, warnings

from nudes_addon import api
from nudes_addon.engine.windows import dance_window
from nudes_addon.notation.formats import format_of
from nudes_addon.notation.stage.settings import Settings

SCORES = sorted(path.name for path in EXAMPLES.glob("*.*") if path.suffix != ".n")
ARM_SWING = 100  # units from front to back, at the least


@pytest.mark.parametrize("name", SCORES)
def test_an_example_is_danced_truly(name):
    motion = api.read_motion(EXAMPLES / name, fps=24)
    assert faults(motion) == {} and not warnings(motion)
    assert len(motion.dancers) == 1 or deepest_between(motion) < 10


@pytest.mark.parametrize("name", POSITIONS)
def test_an_ordinary_position_gives_no_warning(dance, name):
    motion = dance(f"position fifth; position bras-bas\nframe\nposition {name}", header="tempo 80")
    assert not warnings(motion)


def test_a_phrase_is_the_same_in_benesh_and_in_laban(dance):
    sides = ["right", "left"] * 2
    steps = [f"step {side}" for side in sides]
    benesh = dance("", "", *steps, "feet first flat", "", header="style neutral\ntempo 100")
    signs = [f"{beat} step {side} forward" for beat, side in enumerate(sides, start=3)]
    closing = ["7 step right place", "7 hold left"]
    laban = danced("\n".join(["laban 1", "tempo 100", "beats 8", "bar 1", *signs, *closing]))
    frames = benesh.frames[benesh.frames % 1 == 0]
    first, second = (each.at_frames(frames) for each in (benesh, laban))
    assert np.linalg.norm(first.centres - second.centres, axis=2).max() < 10
    assert angle(first.orientations.swapaxes(2, 3), second.orientations.swapaxes(2, 3)).max() < 2
    assert np.ptp((joints(first, "rwrist") - joints(first, "rshldr"))[:, 2]) > ARM_SWING


@needs_shared
def test_arms_that_cross_arrive_on_time():
    motion = api.read_motion(SHARED / "cases/scores/crossing-arms.laban", fps=24)
    assert faults(motion) == {}
    crossed, hanging = motion.at_frames(np.array([25.0])), motion.at_frames(np.array([37.0]))
    for side, across in (("l", (1, 0, 0)), ("r", (-1, 0, 0))):
        assert angle(line(crossed, f"{side}elbow", f"{side}wrist")[0], across) < 25
        assert angle(line(hanging, f"{side}shldr", f"{side}wrist")[0], (0, -1, 0)) < 15
    assert (joints(crossed, "relbow") - joints(crossed, "lelbow"))[0, 1] > 50


def test_a_step_on_the_first_beat_is_on_time():
    motion = danced("bar 1\n1 step right forward\n2 step left forward")
    assert landings(motion) == [
        (pytest.approx(0, abs=0.03), "R"),
        (pytest.approx(1, abs=0.03), "L"),
    ]


@pytest.mark.parametrize(
    "signs",
    [
        "1 right arm back middle\n2 right arm left middle",
        "1 right arm left low pin back\n2 right arm left low pin forward",
        "1 right leg right middle\n2 right leg forward middle",
        "1 step right left low pin forward for 2",
        "1 left leg twists right\n1 right leg twists left",
        "1 torso right middle\n1 left leg left middle\n2 step left place",
    ],
)
@pytest.mark.parametrize("figure", ["woman", "man"])
def test_a_limb_finds_its_way_round_the_body(signs, figure):
    assert faults(danced(f"bar 1\n{signs}", figure=figure)) == {}


def test_an_arm_that_is_pinned_back_crosses_behind():
    motion = danced("bar 1\n1 right arm left low pin back")
    assert (joints(motion, "rwrist") - centres(motion, "stomach"))[-1, 2] < -80


def test_the_front_foot_of_a_fifth_passes_through_first_to_go_behind(dance):
    motion = dance("position fifth; position arms-second", "position arabesque-first")
    apart = joints(motion, "rankle") - joints(motion, "lankle")
    assert apart[0, 0] < 0 < apart[0, 2]
    assert apart[np.argmax(apart[:, 2] < 0), 0] > 60


def test_rounding_does_not_change_a_dance_that_keeps_the_solver_busy():
    signs = "bar 1\n1 both arms across\n2 step right left pin forward\n3 right hand touches waist"
    here, there = (danced(f"at {x} 0\n{signs}") for x in (0, 0.7))
    shifts = there.centres - here.centres
    assert np.abs(shifts[0, 0]).max() == pytest.approx(700)
    assert np.abs(shifts - shifts[0, 0]).max() < 1e-3


def test_a_dance_has_no_more_samples_than_its_memory_allows(monkeypatch):
    monkeypatch.setattr("nudes_addon.notation.stage.placement.MAX_FILM_FRAMES", 250)
    motion = danced("bar 1\n1 turn right 720\n2 turn left 720 for 3", fps=30)
    assert motion.frames[-1] > 120 and len(motion.frames) <= 250


BAR = """bar
1 step right forward
2 step left forward
1 both arms side high
3 right arm forward
4 turn right 90
"""
FRAMES = [
    "step right; position arms-fifth",
    "step left",
    "feet fifth right flat",
    "position retire",
]
LONG = {
    "a.laban": "laban 1\n" + BAR * 5 + "bar\n1 right arm across\n",
    "a.ben": score("", *[*FRAMES, "feet first flat; position bras-bas"] * 3),
}


def performed(name, text, **options):
    return format_of(EXAMPLES / name).perform(text, name, Settings(**options))


@pytest.mark.parametrize("name", LONG)
def test_windows_give_the_whole_dance(name, monkeypatch):
    whole = performed(name, LONG[name])
    monkeypatch.setattr("nudes_addon.engine.dance._LONGEST_WINDOW", 5.0)
    monkeypatch.setattr("nudes_addon.engine.dance._FEWEST_SAMPLES", 100)
    assert np.abs(performed(name, LONG[name]).centres - whole.centres).max() < 3


def test_an_arm_that_comes_back_to_its_way_is_not_danced_again_to_the_end(monkeypatch):
    def text(sign):
        circle = ["position arms-first", "position arms-fifth", "position arms-second"]
        return score("position bras-bas", *circle * 4, sign, *circle * 12)

    edited = text("rhand front 1 4")
    before, fresh = performed("a.ben", text("rhand front 1 2")), performed("a.ben", edited)
    samples = []

    def counted(plans, rows):
        samples.append(rows.stop - rows.start)
        return dance_window(plans, rows)

    monkeypatch.setattr("nudes_addon.engine.dance.dance_window", counted)
    again = performed("a.ben", edited, rehearsal=before.rehearsal)
    assert np.abs(again.centres - fresh.centres).max() < 10
    assert 0 < sum(samples) < 0.5 * len(fresh.frames)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("a.laban", "side high", "forward low"),
        ("a.laban", "left forward", "left right-forward long"),
        ("a.laban", "right 90", "left 45"),
        ("a.ben", "arms-fifth", "arms-second"),
        ("a.ben", "step left", "step left 1.4"),
    ],
)
def test_an_edit_gives_what_a_fresh_dance_would(name, old, new):
    text = LONG[name]
    middle = text.index(old, len(text) // 2)
    edited = text[:middle] + text[middle:].replace(old, new, 1)
    before, fresh = performed(name, text), performed(name, edited)
    again = performed(name, edited, rehearsal=before.rehearsal)
    assert np.abs(again.centres - fresh.centres).max() < 10
    rows = min(len(again.frames), len(before.frames))
    assert np.abs(again.centres[:rows] - before.centres[:rows]).max() > 50
