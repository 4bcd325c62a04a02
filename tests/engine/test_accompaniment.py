"""The unwritten body takes part, and what is written is still met."""

import numpy as np
import pytest
from helpers.dancing import angle, axes, centres, flexion, joints, number
from helpers.scorecard import faults
from helpers.simulated import danced, line, on, way

from nudes_addon.body.limits import joint_angles

PHRASE = """bar 1
1 step right forward
1 left arm forward middle for 2
2 step left forward
3 step right side low
3 right arm side high for 2
bar 2
1 left leg forward middle for 2
1 right arm side middle for 2
3 step left forward
3 both arms up for 2
"""


def turned(motion, part, against=None):
    """By sample: degrees forward, to the right, and to the left side."""
    turns = axes(motion, part)
    return joint_angles(axes(motion, against).swapaxes(1, 2) @ turns if against else turns)


def spine_travel(motion):
    steps = np.diff(turned(motion, "shldrs", "pelvis"), axis=0)
    return np.linalg.norm(steps, axis=1).sum()


@pytest.mark.parametrize("style", ["neutral", "ballet"])
@pytest.mark.parametrize("figure", ["woman", "man"])
def test_the_trunk_answers_and_the_signs_are_met(style, figure):
    motion = danced(f"style {style}\n{PHRASE}", figure=figure)
    assert faults(motion) == {}
    assert np.ptp(turned(motion, "shldrs", "pelvis"), axis=0).min() > 3
    for beat, first, last, wanted in [
        (2, "lshldr", "lwrist", way("forward")),
        (4, "rshldr", "rwrist", way("right", "high")),
        (6, "lhip", "lankle", way("forward")),
    ]:
        assert angle(line(motion, first, last)[on(motion, beat)], wanted) < 2


def test_a_written_trunk_and_head_arrive_and_stay_while_the_arms_go_on():
    signs = "bar 1\n1 torso right high\n1 face left\n1 left arm up\n2 right arm forward\nbar 2\n"
    motion, plain = (danced(f"style {e}\n{signs}4 hold left") for e in ("neutral", "plain"))
    for part in ("pelvis", "shldrs", "head"):
        misses = angle(axes(motion, part), axes(plain, part)).max(axis=1)
        assert misses[on(motion, 1)] < 0.1
        assert misses[on(motion, 3.5) :].max() < 2


def test_the_plain_style_adds_nothing():
    motion = danced("style plain\nbar 1\n1 right arm side high for 2\n4 hold left")
    for part in ("pelvis", "shldrs", "head"):
        assert np.abs(turned(motion, part)).max() < 1e-6
    assert np.ptp(flexion(motion, "rarm")) < 1e-6


def test_the_same_score_gives_the_same_dance_and_its_mirror_the_mirrored_one():
    motion = danced(PHRASE)
    assert np.array_equal(motion.centres, danced(PHRASE).centres)
    swapped = PHRASE.replace("left", "-").replace("right", "left").replace("-", "right")
    mirrored = danced(swapped)
    for role, image in (("nose", "nose"), ("lhand", "rhand"), ("chest", "chest")):
        assert np.abs(centres(motion, role) * (-1, 1, 1) - centres(mirrored, image)).max() < 1


def test_ballet_keeps_a_quieter_trunk_and_level_hips():
    signs = "bar 1\n1 right arm side middle\n3 right arm up\n"
    neutral, ballet = (danced(f"style {style}\n{signs}") for style in ("neutral", "ballet"))
    assert 0.2 < spine_travel(ballet) / spine_travel(neutral) < 0.75
    assert np.abs(turned(ballet, "pelvis")[:, 2]).max() < 1
    assert np.abs(turned(ballet, "shldrs")).max() < 10


def test_a_held_position_breathes_quietly_and_evenly():
    motion = danced("start\nboth arms side low\nbar 4\n4 hold left")
    held = (motion.seconds > 3) & (motion.seconds < 15)
    pitch = turned(motion, "shldrs")[held, 0]
    assert 1 < np.ptp(pitch) < 4
    breaths = np.diff(motion.seconds[held][1:][np.diff(np.sign(pitch - pitch.mean())) > 0])
    assert np.ptp(breaths) < 0.1 and 12 < 60 / breaths.mean() < 24
    assert angle(line(motion, "rshldr", "rwrist"), way("right", "low")).max() < 2
    assert np.ptp(centres(motion, "rfoot"), axis=0).max() < 0.01


@pytest.mark.parametrize(("side", "sign"), [("right", 1), ("left", -1)])
def test_the_head_goes_before_the_hand(side, sign):
    motion = danced(f"start\n{side} arm forward\nbar 1\n3 {side} arm side middle for 2")
    turn = sign * turned(motion, "head")[:, 1]
    turn -= turn[on(motion, 1.2)]
    hand = sign * line(motion, f"{side[0]}shldr", f"{side[0]}wrist")[:, 0]
    assert turn.max() > 10
    assert np.argmax(turn > turn.max() / 2) < np.argmax(hand > hand.max() / 2)


def test_the_forearm_and_the_hand_trail_and_the_elbow_never_locks_back():
    signs = "start\nright arm up\nbar 1\n2 right arm forward\n3 right arm down\nbar 2\n1 hold left"
    motion = danced(signs)
    bends = flexion(motion, "rarm")
    assert bends[on(motion, 1.6)] > bends[0] + 10 and bends.min() > 0
    # The hand is still settling when the arm has arrived.
    wrist = turned(motion, "rhand", "rlarm")
    assert np.abs(wrist[on(motion, 3)] - wrist[-1]).max() > 1


def test_an_arm_does_not_trail_when_only_a_turn_carries_it():
    motion = danced("start\nboth arms forward bent 2\nbar 1\n2 turn right 720 for 2")
    assert np.ptp(flexion(motion, "rarm")) < 8


def test_effort_colours_the_whole_body():
    def with_effort(word):
        return danced(PHRASE.replace("bar 1\n", f"bar 1\n1 effort {word} for 8\n"))

    assert spine_travel(with_effort("free")) > 1.5 * spine_travel(with_effort("bound"))
    strong, light = (turned(with_effort(e), "shldrs")[:, 0].mean() for e in ("strong", "light"))
    assert strong > light + 4


@pytest.mark.parametrize("facing", [1, 2])
def test_in_a_front_corner_the_head_turns_to_the_audience_unless_it_is_written(dance, facing):
    def face_and_body(*signs):
        motion = dance("; ".join([f"position fifth; facing {facing}", *signs]), "", "", "", "")
        return turned(motion, "head")[-1, 1], turned(motion, "pelvis")[-1, 1]

    face, body = face_and_body()
    assert abs(body) == pytest.approx(45, abs=1) and 0 < face / body < 0.6
    face, body = face_and_body("head tilt 15")
    assert face == pytest.approx(body, abs=3)


def test_floor_work_is_left_alone():
    signs = "start\nstep both knees place middle\nbar 1\n1 right arm side high for 2"
    motion, plain = (danced(f"style {style}\n{signs}") for style in ("neutral", "plain"))
    chest = number(motion, "shldrs")
    assert angle(motion.orientations[:, chest], plain.orientations[:, chest]).max() < 1
    assert joints(motion, "rknee")[:, 1].max() < 100
