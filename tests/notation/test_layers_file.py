"""The `.layers` file, as it is read without Blender."""

import shutil

import numpy as np
import pytest
from helpers.dancing import angle
from helpers.support import ROOT

from nudes_addon import api


@pytest.fixture
def path(tmp_path):
    for each in (ROOT / "tests/saved/version-2").glob("layered.*"):
        shutil.copy(each, tmp_path)
    return tmp_path / "layered.ben"


def test_a_cover_a_command_and_a_change_play_in_turn(path):
    motion = api.read_motion(path)
    rows = np.searchsorted(motion.frames, [11, 16, 21, 31, 41])
    pelvis = motion.centres[rows, motion.parts.index("pelvis")]
    moves = [(0, 0, 0), (0, 0, 250), (0, 0, 500), (0, 100, 500), (0, 100, 500)]
    assert pelvis - pelvis[0] == pytest.approx(np.array(moves), abs=0.01)
    faces = motion.orientations[rows, motion.parts.index("head"), :, 2]
    assert angle(faces[3:4], faces[4:]) == pytest.approx(30, abs=0.01)
    assert set(range(11, 42)) <= set(motion.frames) and not motion.notices


def test_the_layers_go_with_the_edits_file(path):
    path.with_name("layered.ben.edits").unlink()
    assert api.read_motion(path).frames[-1] < 11


def test_layers_that_nobody_can_take_are_told_of(path):
    layers = path.with_name("layered.ben.layers")
    more = "turns tail 31 1 0 0 0\nfigure Bo\nchange 1 2 nod\n"
    layers.write_text(layers.read_text() + more)
    first, second = (each.message for each in api.read_motion(path).notices)
    assert "'Bo' is not there" in first and "no 'tail'" in second


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("layers 2", "needs a newer release"),
        ("turn head 1 1 0 0 0", "did you mean 'turns'"),
        ("turns head 1 1 0 0", "5 numbers for each key, and has 4"),
        ("turns head 1 1 0 0 O", "'O' is not a number"),
        ("turns head 1 0 0 0 0", "length 1"),
        ("arms head 2 0 0 0 1 0 0 0", "later than the one before"),
        ("arms head 1 nan 0 0", "must lie between"),
        ("cover 1 900000 walk", "200,000"),
        ("proportions 20 1 1 1 1 0", "height"),
        ("command ground Ann", "of their own"),
        ("change 1 2 x\ncommand linear 1 2 flex hed throat 9", "hed"),
    ],
)
def test_damage_is_told_at_its_line(path, line, told):
    layers = path.with_name("layered.ben.layers")
    layers.write_text(text := f"{layers.read_text()}{line}\n")
    with pytest.raises(api.NudesError, match=told) as raised:
        api.read_motion(path)
    assert (raised.value.source, raised.value.line) == (str(layers), text.count("\n"))
