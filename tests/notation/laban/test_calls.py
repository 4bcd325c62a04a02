"""Laban scores that call ballet steps and named positions."""

import numpy as np
import pytest
from helpers import scorecard
from helpers.dancing import angle, axes, centres, foot_roles, heights, joints

from nudes_addon import api
from nudes_addon.drawing.laban.staffs import Staffs
from nudes_addon.drawing.marks import Text
from nudes_addon.notation.laban.read.reader import read_laban
from nudes_addon.notation.laban.write.writer import laban_text
from nudes_addon.notation.laban_edit import edited
from nudes_addon.notation.led.read.reader import read_lbn
from nudes_addon.notation.led.write.writer import lbn_text

HEADER = "laban 1; style ballet; tempo 60; "
MIXED = """laban 1
start
  position fifth
bar 1
  1  do Glissade derrière, assemblé for 2   * small
  3  position arabesque-first mirror for 2
bar 2
  1  step left forward
  2  do plié mirror for 1
"""


@pytest.fixture
def danced(script):
    return lambda text: api.read_motion(script((HEADER + text).replace("; ", "\n"), "x.laban"))


def on(motion, values, beat):
    return values[np.abs(motion.seconds - beat).argmin()]


def lifted(motion, side):
    return heights(motion, *foot_roles(motion, side))


def test_steps_join_on_to_the_signs_before_and_after(danced):
    motion = danced(
        "start; position bras-bas; bar 1; 1 step right forward; 2 step left place pin back; "
        "2 hold right; 3 do glissade derrière, assemblé for 2; "
        "bar 2; 1 step right forward; 1 right arm up; 2 step left forward"
    )
    assert not motion.notices
    assert not scorecard.faults(motion)
    # From fifth with the right foot in front, both go to the left, and the left foot ends in front.
    pelvis = centres(motion, "pelvis")
    assert on(motion, pelvis, 4)[0] < on(motion, pelvis, 2)[0] - 250
    assert np.minimum(lifted(motion, "l"), lifted(motion, "r")).max() > 30
    assert on(motion, joints(motion, "lankle") - joints(motion, "rankle"), 4)[2] > 20
    arm = joints(motion, "rwrist") - joints(motion, "rshldr")
    assert angle(on(motion, arm, 5), (0, 1, 0)) < 3


def test_a_position_goes_with_a_step_and_is_mirrored_by_a_repeat(danced):
    motion = danced(
        "beats 2; repeat bars 1 to 1 alternating; "
        "bar 1; 1 step left forward; 1 position arabesque-first for 2"
    )
    assert not motion.notices
    for beat, side, other in ((2, "r", "l"), (4, "l", "r")):
        assert on(motion, lifted(motion, side), beat) > 600
        assert on(motion, lifted(motion, other), beat) < 3


def test_a_later_sign_takes_a_limb_from_its_contact_and_a_sign_outranks_usual_arms(danced):
    motion = danced(
        "start; position first; position hands-on-waist; bar 1; 1 position retire; "
        "2 position releve; 3 right leg forward; 3 left arm side; "
        "4 step both place; bar 2; 1 do grand plié for 4; 1 left arm up for 4"
    )
    assert not motion.notices
    foot_to_knee = np.linalg.norm(centres(motion, "rtoes") - joints(motion, "lknee"), axis=1)
    assert on(motion, foot_to_knee, 2) < 130
    leg = joints(motion, "rankle") - joints(motion, "rhip")
    arm = joints(motion, "lwrist") - joints(motion, "lshldr")
    assert angle(on(motion, leg, 3), (0, 0, 1)) < 3
    assert angle(on(motion, arm, 3), (-1, 0, 0)) < 3
    assert angle(on(motion, arm, 8), (0, 1, 0)) < 3


def test_a_front_sign_counts_the_turn_that_a_step_makes(danced):
    motion = danced(
        "start; position fifth; bar 1; 1 do demi-détourné for 2; 4 front 180; 4 head up"
    )
    assert not motion.notices
    assert axes(motion, "pelvis")[-1, 2, 2] < -0.95


def test_own_steps_and_positions_and_the_barre(danced, script):
    script("benesh 1\nframe\nrhand level 0.3 5\n", "positions/salute.ben")
    script("step 1\nname bob\nkind barre\n1 plié\n2 flat\n", "steps/bob.step")
    motion = danced("start; do first, left hand on the barre; bar 1; 1 do bob; 3 position salute")
    pelvis = centres(motion, "pelvis")[:, 1]
    assert on(motion, pelvis, 1) < pelvis[0] - 50
    assert centres(motion, "rhand")[-1, 1] > 1750
    rail = motion.centres[0, motion.parts.index("barre_rail1"), 1]
    assert np.abs(centres(motion, "lhand")[:, 1] - rail).max() < 50


@pytest.mark.parametrize(
    ("lines", "line", "told"),
    [
        ("1 do glissade xyzzy", 5, "xyzzy"),
        ("1 position arabesk-first", 5, "arabesque-first"),
        ("1 step left forward for 2; 2 do tendu for 2", 6, "on line 5"),
        ("1 jump; 2 do sauté", 6, "in the air"),
        ("1 step right forward; 2 position arabesque-first", 6, "weight is on the right"),
        ("1 do m times 6000; macro m; 1 position first; end", 5, "5,000 calls"),
    ],
)
def test_a_call_that_cannot_be_danced_is_told_with_its_line(danced, lines, line, told):
    with pytest.raises(api.NudesError, match=told) as caught:
        danced("bar 1; " + lines)
    assert caught.value.line == line


def test_calls_are_written_back_drawn_and_printed():
    score = read_laban(MIXED, "x.laban")
    signs = score.staffs[0].in_order()
    assert laban_text(score).startswith("laban 3\n")
    assert read_laban(laban_text(score), "x.laban").staffs[0].in_order() == signs
    drawing, labels = lbn_text(score)
    assert (read_lbn(drawing, "x.lbn").staffs[0].in_order(), labels) == (signs, 4)
    marks = Staffs(score).marks(-1, 8)
    words = " ".join(mark.text for mark in marks if isinstance(mark, Text))
    assert "Glissade derrière," in words
    assert "position arabesque-" in words


def test_the_editor_moves_a_call_and_keeps_its_words():
    score = read_laban(MIXED, "x.laban")
    call = score.staffs[0].signs[1]
    assert edited(MIXED, score, 0, call, call.at(0.5, 1.5)) == MIXED.replace(
        "1  do Glissade derrière, assemblé for 2", "1.5 do Glissade derrière, assemblé for 1.5"
    )
