"""A motion written as a script, and read again."""

from dataclasses import replace

import numpy as np
import pytest
from helpers.support import ARM, BALLS, EXAMPLES, REAL, index, needs_shared, turn, warnings
from PIL import Image

from nudes_addon import api
from nudes_addon.notation.nudes.write import transcription
from nudes_addon.notation.nudes.write.transcription import script_text

CHANGING = """
repeat 0 1 moveto one red 100 -300 200
linear 1 9 grojnt upper shoulder 2 1.5 0.5
quadratic 2 12 flex upper shoulder 70
linear 3 8 groell blue 0.1 3 1
repeat 9 10 attach red grip fore 0 -110 0
cubic 10 18 spinby body trunk world 200 y
repeat 12 13 detach red grip one
repeat 12 13 attach red grip blue 0 40 0
linear 13 17 bendby red grip blue 50 z
repeat 18 19 detach fore elbow loose
linear 19 25 moveby loose world 300 100 0
linear 19 25 grofig body trunk 0.5 0.5 0.5
linear 25 28 movjnt shoulder upper 0 -40 0
repeat 28 29 attach upper elbow fore 0 90 0
linear 29 33 spinby body fore world 90 x
quadratic 5 15 colour red 10 200 30
linear 5 15 opacty blue 40
linear 20 30 observe 10 200 0
linear 20 30 lghtng 255 100 100
"""


def misses(motion, again):
    """The most degrees and the most units, over the whole frames."""
    whole = np.flatnonzero(np.abs(motion.frames - motion.frames.round()) < 1e-6)
    rows = np.searchsorted(again.frames, motion.frames[whole].round())
    assert again.frames[[0, -1]].tolist() == [motion.frames[0], np.ceil(motion.frames[-1] - 1e-6)]
    parts = [again.parts.index(name) for name in motion.parts]

    def gaps(name, change=np.asarray):
        found, wanted = getattr(again, name)[rows][:, parts], getattr(motion, name)[whole]
        return np.linalg.norm(
            (change(found) - change(wanted)).reshape(*found.shape[:2], -1), axis=2
        )

    assert gaps("colours").max() < 1
    assert gaps("opacities").max() < 0.01
    degrees = np.degrees(2 * np.arcsin(gaps("orientations").max() / 8**0.5))
    return degrees, max(gaps("centres").max(), gaps("semi_axes", np.abs).max())


@pytest.fixture
def rewritten(script):
    def read_back(motion):
        again = api.read_motion(script(script_text(motion), "again.n"))
        degrees, units = misses(motion, again)
        assert degrees < 0.5
        assert units < 3
        return again

    return read_back


def actions(motion):
    lines = (line.split() for line in script_text(motion).splitlines())
    return [" ".join(w) for w in lines if w and w[0] in ("linear", "repeat") and w[1] != "0"]


@pytest.mark.parametrize("name", ["crossing.ben", "waltz.laban", "duet.n", "arms.ewmn"])
def test_an_example_comes_back(rewritten, name):
    motion = api.read_motion(EXAMPLES / name)
    again = rewritten(motion)
    assert (again.parts, again.joints) == (motion.parts, motion.joints)
    assert again.figure.masses() == pytest.approx(motion.figure.masses(), rel=1e-5)
    assert not warnings(again)


@needs_shared
@pytest.mark.parametrize("name", list(index())[::8])
def test_a_real_script_comes_back(rewritten, name):
    rewritten(api.read_motion(REAL / f"{name}.n"))


def test_joints_sizes_and_looks_change_as_they_did(perform, rewritten):
    motion = perform(ARM + BALLS + CHANGING)
    again = rewritten(motion)

    def links(each):
        return [{frozenset(each.joints[j].parts) for j in np.flatnonzero(r)} for r in each.joined]

    assert links(again) == links(motion)
    assert again.camera.angles == pytest.approx(motion.camera.angles, abs=0.03)
    assert again.light == pytest.approx(motion.light, abs=0.5)
    assert not warnings(again)


def test_a_steady_bend_is_one_line_and_stillness_is_none(perform, rewritten):
    motion = perform(ARM + BALLS + "linear 10 30 flex fore elbow 90\nrepeat 0 50 set v 1\nvar 1 v")
    assert actions(motion) == ["linear 10 30 bendto fore elbow upper 0 0 90"]
    assert len(rewritten(motion).frames) == 50


@pytest.mark.parametrize("degrees", [180, 360, 1080])
def test_a_whole_turn_is_not_cut_short(perform, rewritten, degrees):
    rewritten(perform(ARM + f"linear 1 25 spinby body trunk world {degrees} y"))


@pytest.mark.parametrize("timing", ["view 10 20", "speed -3", "view 0 1"])
def test_frames_keep_their_numbers(perform, rewritten, timing):
    rewritten(perform(ARM + BALLS + CHANGING + timing))


def test_frames_between_samples_are_filled_in(perform, script):
    motion = perform(ARM + "linear 1 5 bendby fore elbow upper 100 z").retimed(1, 2.5)
    again = api.read_motion(script(script_text(motion), "again.n"))
    wanted = np.array([turn("z", degrees) for degrees in range(0, 101, 10)])
    assert again.orientations[:, 2] == pytest.approx(wanted, abs=1e-3)


def test_titles_textures_and_rules_are_kept(perform, rewritten, tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "skin.png")
    motion = perform(BALLS + "repeat 2 3 texture red skin.png 1 2\nrepeat 0 1 allow red world")
    titled = replace(motion.figure, titles={0: "Zoë * B", 1: "Zoë B"})
    again = rewritten(replace(motion, figure=titled))
    assert again.figure.titles == {0: "Zoë_B", 1: "Zoë_B_2"}
    assert (again.textures, again.collision_rules) == (motion.textures, motion.collision_rules)


def test_a_minute_in_which_every_joint_always_moves_takes_half_a_file():
    motion = api.read_motion(EXAMPLES / "adage.ben", length=1)
    motion = motion.held(np.arange(1.0, 1201))
    noise = np.random.default_rng(1).normal(size=(1200, len(motion.parts), 3, 3))
    axes = np.linalg.qr(noise)[0]
    axes *= np.linalg.det(axes)[..., None, None]
    centres = np.zeros(motion.centres.shape)
    tree, offsets = motion.figure.tree(), motion.figure.offsets
    for part in tree.order[1:]:
        parent, ends, end = tree.parent[part], offsets[tree.joint[part]], tree.end[part]
        centres[:, part] = centres[:, parent] + axes[:, parent] @ ends[1 - end]
        centres[:, part] -= axes[:, part] @ ends[end]
    assert len(script_text(replace(motion, centres=centres, orientations=axes))) < 4_000_000


def test_a_script_too_long_to_read_is_refused(perform, monkeypatch):
    monkeypatch.setattr(transcription, "MAX_FILE_BYTES", 200)
    with pytest.raises(api.NudesError, match="over the limit of 200"):
        script_text(perform(ARM))
