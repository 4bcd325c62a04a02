"""What a draft finds in a movement. Each movement is danced from a score that says what it has."""

import re
from dataclasses import replace

import numpy as np
import pytest
from helpers.dancing import angle, axes, centres, flexion, heights, joints
from helpers.inputs.bvh_files import Bvh
from helpers.notated import limb_errors, on_frames, steps
from helpers.support import SHARED, needs_shared

from nudes_addon import api


def recorded(folder, text, suffix=".laban"):
    """The score's movement, with nothing left of its counts or its signs."""
    (path := folder / f"source{suffix}").write_text(text)
    return replace(api.read_motion(path), counts=[], markers=[], touches=[], reading=None)


def drafted(folder, motion, suffix=".ben", **options):
    """The draft's text, its movement, and what was said of it."""
    notices = api.notate(motion, path := folder / f"draft{suffix}", **options)
    return path.read_text("utf-8"), api.read_motion(path), [each.message for each in notices]


def laban(*bars, tempo=60, start=""):
    lines = [line for bar in bars for line in ("bar", *bar.split("; "))]
    return "\n".join(["laban 1", f"tempo {tempo}", "style neutral", "start", start, *lines])


def jolt(motion):
    frames = np.arange(1, motion.frames[-1])
    hips = on_frames(motion, centres(motion, "pelvis"), frames)
    return np.linalg.norm(np.diff(hips, 2, axis=0), axis=1).max()


@pytest.mark.parametrize("suffix", [".ben", ".laban"])
@pytest.mark.parametrize("seed", range(2))
def test_each_step_of_a_random_walk_is_found(seed, suffix, tmp_path):
    ways = np.random.default_rng(seed).choice(["forward", "back", "side"], 7)
    signs = [f"{n % 4 + 1} step {('left', 'right')[n % 2]} {way}" for n, way in enumerate(ways, 1)]
    take = recorded(tmp_path, laban("; ".join(signs[:3]), "; ".join(signs[3:]), tempo=90))
    _, again, _ = drafted(tmp_path, take, suffix, tempo=90)
    assert len(steps(again, 10)) >= 6  # One that goes nowhere is too small to be seen.
    for frame, side in steps(again, 10)[:6]:
        assert any(abs(frame - each) < 3 for each, own in steps(take, 10) if own == side)


def test_turnout_a_plie_a_rise_and_a_turn_are_found(tmp_path):
    frames = ["position first", "position demi-plie", "", "position releve", "", "position first"]
    frames += ["turn right 1/4", ""]
    text = "benesh 1\ntempo 60\n" + "".join(f"frame\n{each}\n" for each in frames)
    take = recorded(tmp_path, text, ".ben")
    draft, again, _ = drafted(tmp_path, take, tempo=60)
    assert re.search(r"turnout [4-7]\d", draft) and "demi" in draft and "turn right" in draft
    assert flexion(again, "lleg").max() == pytest.approx(flexion(take, "lleg").max(), abs=10)
    assert angle(axes(again, "pelvis")[-1, :, 2], axes(take, "pelvis")[-1, :, 2]) < 10


def test_the_tempo_and_the_first_beat_are_found(tmp_path):
    bar = "; ".join(f"{n + 1} step {('left', 'right')[n % 2]} forward" for n in range(4))
    take = recorded(tmp_path, laban(bar, bar, bar, tempo=84))
    draft, _, told = drafted(tmp_path, take)
    assert float(re.search(r"tempo (\S+)", draft)[1]) == pytest.approx(84, rel=0.01)
    assert any("the tempo was found to be 8" in each and "first beat" in each for each in told)
    assert any("limbs are within" in each and "worst bar" in each for each in told)


def test_a_touch_is_found(tmp_path):
    text = "benesh 1\ntempo 60\nframe\nframe\nposition hands-on-waist\nhold 2\n"
    draft, _, _ = drafted(tmp_path, recorded(tmp_path, text, ".ben"), tempo=60)
    assert ("lhand contact" in draft and "rhand contact" in draft) or "hands-on-waist" in draft


def test_a_hold_is_found(tmp_path):
    first = "dancer A\nframe\nlocation -0.45 0\nframe\ngrasp rhand lhand of B\nhold 2\n"
    text = f"benesh 1\ntempo 60\n{first}dancer B\nframe\nlocation 0.45 0\nhold 3\n"
    draft, again, _ = drafted(tmp_path, recorded(tmp_path, text, ".ben"), tempo=60)
    assert "grasp rhand lhand of" in draft
    right, left = (again.centres[-1, again.parts.index(each)] for each in ("rhand", "lhand.2"))
    assert np.linalg.norm(right - left) < 90


def test_a_wrist_is_kept_in_playing_and_in_drafting(tmp_path):
    take = Bvh.standing(30)
    take.bend("LeftHand", "z", np.minimum(np.arange(30) * 5, 50))

    def wrist(motion):
        hand = centres(motion, "lhand") - joints(motion, "lwrist")
        return angle(hand, joints(motion, "lwrist") - joints(motion, "lelbow"))[[0, -1]]

    played = api.read_motion(take.saved(tmp_path / "take.bvh"))
    assert np.ptp(wrist(played)) == pytest.approx(50, abs=8)
    assert np.ptp(wrist(drafted(tmp_path, played)[1])) == pytest.approx(50, abs=12)


def test_kneeling_is_written_by_name(tmp_path):
    take = recorded(tmp_path, laban("1 floor kneel for 2; 4 comment"))
    assert "floor kneel" in drafted(tmp_path, take, tempo=60)[0]


@pytest.mark.parametrize("suffix", [".ben", ".laban"])
def test_a_quick_roll_is_on_the_floor(suffix, tmp_path):
    slow = recorded(tmp_path, laban("1 floor somersault forward for 3; 4 comment"))
    take = replace(slow, rate=2.5 * slow.rate)
    draft, again, _ = drafted(tmp_path, take, suffix)
    assert "floor pose" in draft
    is_over = axes(again, "pelvis")[:, 1, 1] < 0
    assert is_over.any() and again.ellipsoids().lowest().min(axis=1)[is_over].max() < 60
    assert heights(again, "chest", "shldrs", "pelvis").min() < 60


@needs_shared
def test_a_recorded_cartwheel_is_near_and_does_not_lurch(tmp_path):
    take = api.read_motion(SHARED / "mocap/cmu/49_06.bvh")
    _, again, _ = drafted(tmp_path, take)
    assert limb_errors(take, again).mean() < 13
    assert jolt(again) < 50  # Millimetres, in a frame of a twentieth of a second.
