"""The barre: where it stands, and the hand that rests on it."""

import numpy as np
import pytest
from helpers.dancing import axes, centres, joints

from nudes_addon import api
from nudes_addon.geometry.contact import distances
from nudes_addon.notation.formats import format_of
from nudes_addon.notation.stage.settings import Settings

START = "benesh 1\ntempo 60\nframe\nposition first\nposition bras-bas\n"


@pytest.fixture
def danced(script):
    return lambda text: api.read_motion(script(START + text.replace("; ", "\n"), "barre.ben"))


def gaps(motion, side):
    """By sample, the millimetres between a hand and the rail."""
    shapes = motion.ellipsoids()
    own = [motion.parts.index(side + name) for name in ("hand", "thumb")]
    rail = [motion.parts.index(f"barre_rail{number}") for number in (1, 2, 3)]
    pairs = ((shapes.only(slice(None), a), shapes.only(slice(None), b)) for a in own for b in rail)
    return np.min([distances(*pair, np.inf, np.inf)[0] for pair in pairs], axis=0)


def into_barre(motion):
    return [each.parts for each in api.collisions(motion) if "barre" in "".join(each.parts)]


def test_the_hand_stays_on_the_barre_whatever_the_body_and_its_own_signs_do(danced):
    motion = danced(
        "barre left; frame; position grand-plie; position hands-on-waist; frame; position stand; "
        "frame; position releve; position arms-fifth; frame; position stand; "
        "frame; pelvis bend 70; torso bend 30; frame; position upright; frame; torso bend -35; "
        "frame; position arabesque-first; frame; position arabesque-penchee"
    )
    rail = motion.centres[0, motion.parts.index("barre_rail1")]
    assert rail[1] + 20 == pytest.approx(1050, abs=30)
    assert -550 < rail[0] < -350
    assert 0 < gaps(motion, "l").min() < gaps(motion, "l").max() < 5
    assert not into_barre(motion)
    assert not [each for each in motion.notices if each.is_warning]

    # The palm is on the hand's inner side, which is +x for the left.
    assert axes(motion, "lhand")[0, 1, 0] < -0.9
    shoulder, elbow, wrist = (joints(motion, "l" + name)[0] for name in ("shldr", "elbow", "wrist"))
    assert wrist[2] - shoulder[2] > 150
    assert elbow[1] < (shoulder[1] + wrist[1]) / 2 - 40
    in_plie = np.searchsorted(motion.seconds, 1)
    assert abs(np.diff(centres(motion, "lhand")[[0, in_plie], 2])) < 30


def test_a_half_turn_changes_hands_and_none_lets_go(danced):
    motion = danced(
        "position releve; barre left; hold 1; frame; turn left 1/2; hold 1; barre none; hold 1; "
        "frame; barre right; frame; turn right 1/4; frame; turn right 1/4"
    )
    left, right = (np.interp([0.5, 1.5, 2.5, 4, 6], motion.seconds, gaps(motion, s)) for s in "lr")
    assert (left < 5).tolist() == [True, False, False, False, True]
    assert (right < 5).tolist() == [False, False, True, False, True]
    assert not into_barre(motion)
    for side in "lr":
        steps = np.linalg.norm(np.diff(centres(motion, side + "hand"), axis=0), axis=1)
        assert (steps / np.diff(motion.seconds)).max() < 3000


def test_the_barre_is_no_dancer(danced, tmp_path):
    motion = danced("barre front; frame; position demi-plie")
    assert len(motion.dancers) == 1
    assert max(gaps(motion, side).max() for side in "lr") < 5
    assert "barre" not in api.describe(tmp_path / "barre.ben").lower().replace("barre.ben", "")[20:]
    api.notate(motion, tmp_path / "draft.laban")
    assert "dancer" not in (tmp_path / "draft.laban").read_text()


def test_dancers_in_a_row_share_one_barre(script):
    stave = "frame\nbarre front\nhold 1\n"
    motion = api.read_motion(script(f"benesh 1\ndancer A\n{stave}dancer B\n{stave}", "row.ben"))
    posts = [motion.centres[0, n, 0] for n, name in enumerate(motion.parts) if "_foot" in name]
    assert len(posts) == 2
    assert np.abs(posts).min() > 600 + 1000


def test_a_barre_that_is_written_on_another_side_gets_a_warning(danced):
    (warning,) = danced("barre left\nframe\nbarre right").notices
    assert (warning.line, "on the left here" in warning.message) == (8, True)


def test_an_edit_that_lets_go_of_the_barre_is_danced(script):
    path = script(START + "barre left\nhold 5\nhold 3\n", "barre.ben")
    perform = format_of(path).perform
    before = perform(path.read_text(), str(path), Settings())
    text = path.read_text().replace("hold 3", "barre none\nhold 3")
    after = perform(text, str(path), Settings(rehearsal=before.rehearsal))
    assert gaps(before, "l")[-1] < 5 < 50 < gaps(after, "l")[-1]
