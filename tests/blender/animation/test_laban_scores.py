"""Laban scores in Blender: what it evaluates, and editing on the staff."""

import bpy
import numpy as np
import pytest
from helpers.support import EXAMPLES

from nudes_addon import api

pytestmark = pytest.mark.usefixtures("add_on")


def head(bone, frame, armature=None):
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    armature = armature or bpy.context.view_layer.objects.active
    return np.array(armature.matrix_world @ armature.pose.bones[bone].head)


def text():
    return bpy.data.texts["score.laban"].as_string()


@pytest.mark.parametrize(
    ("name", "dancers"), [("waltz.laban", 2), ("solo.laban", 1), ("arms.ewmn", 1)]
)
def test_the_rig_plays_the_score(name, dancers):
    assert bpy.ops.import_scene.laban(filepath=str(EXAMPLES / name)) == {"FINISHED"}
    armatures = [each for each in bpy.data.objects if each.type == "ARMATURE"]
    motion = api.read_motion(EXAMPLES / name, fps=24)
    assert len(armatures) == dancers
    lead = next(
        each
        for each in armatures
        if "hand.R" in each.pose.bones and each.name in ("Leader", "woman")
    )
    for frame in (1, 77.5, 200, 433):
        row = np.flatnonzero(motion.frames == frame)[0]
        for bone, joint in (("hand.R", "rwrist"), ("foot.L", "lankle")):
            number = [each.name for each in motion.joints].index(joint)
            part = motion.joints[number].parts[0]
            x, y, z = (
                motion.centres[row, part]
                + motion.orientations[row, part] @ motion.offsets[row, number, 0]
            )
            assert 1000 * head(bone, frame, lead) == pytest.approx((-x, -z, y), abs=0.7)


def test_a_shrug_is_keyed(tmp_path):
    (tmp_path / "a.laban").write_text("laban 1\nbar 1\n1 both shoulders up")
    bpy.ops.import_scene.laban(filepath=str(tmp_path / "a.laban"))
    assert head("uarm.L", 13)[2] - head("uarm.L", 1)[2] > 0.025


def test_dropped_files_go_to_the_importer():
    assert bpy.types.NUDES_FH_laban.bl_file_extensions == ".laban;.lbn;.json;.ewmn"


@pytest.mark.usefixtures("unaccompanied")
def test_symbols_are_added_moved_stretched_and_deleted():
    bpy.ops.nudes.new_laban_score()
    place = bpy.ops.nudes.place_symbol
    low = head("hand.R", 1)[2]
    place(column="RIGHT_ARM", shape="PLACE", level="HIGH", beat=1)
    assert (
        head("hand.R", 17)[2] == pytest.approx(low, abs=0.002) and head("hand.R", 33)[2] > low + 0.9
    )
    place(number=2, beat=4, column="LEFT_ARM")
    assert "bar 2\n  1    left arm place high\n" in text()
    place(number=2, length=2)
    assert head("hand.L", 81)[2] < low + 0.7 < low + 0.9 < head("hand.L", 97)[2]
    place(column="RIGHT_SUPPORT", shape="TURN_LEFT", degrees=180, beat=0)
    assert "turn left 180 on right" in text() and head("hand.R", 30)[0] > 0
    place(number=3, remove=True)
    assert "arm" not in text()


def test_a_sign_from_a_macro_is_left_to_the_text():
    bpy.ops.import_scene.laban(filepath=str(EXAMPLES / "waltz.laban"))
    before = bpy.data.texts["waltz.laban"].as_string()
    with pytest.raises(RuntimeError, match="macro"):
        bpy.ops.nudes.place_symbol(number=2, remove=True)
    assert bpy.data.texts["waltz.laban"].as_string() == before


def test_a_reload_follows_the_text_and_gains_a_dancer():
    bpy.ops.nudes.new_laban_score()
    figure = bpy.context.view_layer.objects.active
    bpy.data.texts["score.laban"].from_string(
        "laban 1\ndancer\nbar 1\n1 right arm up\ndancer\nbar 1\n1 jump"
    )
    api.reload(figure)
    assert head("hand.R", 13, figure)[2] > 1.7
    assert sum(each.type == "ARMATURE" for each in bpy.data.objects) == 2


def test_the_selected_figures_score_is_printed(tmp_path):
    bpy.ops.import_scene.laban(filepath=str(EXAMPLES / "solo.laban"), tempo=200)
    bpy.ops.nudes.print_score(filepath=str(tmp_path / "solo.svg"))
    assert "Pirouette" in (tmp_path / "solo.svg").read_text()


def test_dancers_in_unison_are_each_keyed_on_their_own_bones(script):
    path = script("laban 4\ngroup 3\nbar 1\n1 step right forward\n1 right arm up\n", "group.laban")
    rigs = api.import_file(path, skin="STICK").armatures
    assert [rig.name for rig in rigs] == ["Dancer 1", "Dancer 2", "Dancer 3"]
    bpy.context.scene.frame_set(20)
    first, *others = (np.array([bone.head for bone in rig.pose.bones]) for rig in rigs)
    assert first[:, 2].max() > 1.7
    for other in others:
        assert np.sort(other, axis=0) == pytest.approx(np.sort(first, axis=0), abs=1e-5)
    assert np.diff([rig.location.x for rig in rigs]) ** 2 == pytest.approx(1.9**2)
