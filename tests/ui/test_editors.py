"""Writing a score without typing."""

import wave
from math import radians

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import bone_point, go_to, poses, text_named
from helpers.dancing import score
from helpers.support import EXAMPLES
from mathutils import Quaternion

from nudes_addon import api

pytestmark = pytest.mark.usefixtures("add_on")
nudes = bpy.ops.nudes


def written():
    return text_named(".ben").as_string()


def check_against_a_fresh_import(script, rig, last):
    frames = np.arange(1, last, 2.5)
    found = poses(rig, frames)
    fresh = api.import_file(script(written(), "fresh.ben")).armatures[0]
    assert np.abs(poses(fresh, frames) - found).max() < 2.5


@pytest.mark.parametrize(
    "edit",
    [
        lambda: nudes.place_sign(number=9, sign="RHAND", depth="FRONT", x=0.5, y=4.5),
        lambda: nudes.place_sign(number=0, sign="LELBOW", x=-0.9, y=2.6),
        lambda: nudes.place_sign(number=12, sign="RFOOT", x=0.8, y=-0.1),
        lambda: nudes.place_sign(number=33, sign="RFOOT", x=0.1, y=1, contact=True),
        lambda: nudes.place_sign(number=1, sign="RKNEE", remove=True),
        lambda: nudes.mirror_frame(number=11),
        lambda: nudes.set_facing(number=20, point="6"),
        lambda: nudes.add_frame(number=3),
        lambda: nudes.delete_frame(number=6),
        lambda: nudes.set_tempo(tempo=100),
    ],
)
def test_an_edit_gives_what_importing_its_text_gives(script, edit):
    rig = api.import_file(EXAMPLES / "barre.ben").armatures[0]
    before = written()
    assert edit() == {"FINISHED"} and written() != before
    assert "* on the barre" in written() or "lelbow" in written()
    check_against_a_fresh_import(script, rig, 560)


def test_a_score_from_nothing(script):
    nudes.new_score()
    rig, scene = bpy.context.object, bpy.context.scene
    go_to(13)
    nudes.place_sign(sign="RHAND", x=2, y=3)
    nudes.copy_frame()
    nudes.paste_frame(number=3)
    nudes.mirror_frame(number=3)
    nudes.add_frame(number=3, rhythm="AN")
    nudes.recall_pose(name="retire", mirror=True)
    nudes.add_frame(number=5)
    assert scene.frame_current == 61
    assert [(each.name, each.frame) for each in scene.timeline_markers] == [
        ("bar 1", 13),
        ("bar 2", 61),
    ]
    for frame, hand in ((13, "hand.R"), (37, "hand.L")):
        go_to(frame)
        assert abs(bone_point(rig, hand)[0]) > 650
    go_to(43)
    assert bone_point(rig, "foot.L")[1] > 400
    check_against_a_fresh_import(script, rig, 62)


def test_bar_lines_follow_the_frames(script):
    text = "benesh 1\nbeats 2\nframe\nbar 5\nhold 2\nbar 6 * coda\ntempo 60\nframe\nframe\n"
    api.import_file(script(text, "a.ben"))
    nudes.add_frame(number=1)
    motion = api.read_motion(script(written(), "b.ben"))
    assert [(count.bar, count.frame) for count in motion.counts[1:]] == [
        (5, 11),
        (5, 21),
        (6, 31),
        (6, 41),
        (7, 61),
    ]
    assert "* coda" in written() and "bar 7" in written()


def test_an_edit_that_makes_nonsense_is_refused(script):
    api.import_file(script(score("", "frame an", "frame an"), "a.ben"))
    before = written()
    with pytest.raises(RuntimeError, match="subbeats must rise"):
        nudes.delete_frame(number=3)
    assert written() == before


@pytest.mark.parametrize(
    ("turns", "watched"),
    [
        ({"uarm.R": ((0, 0, 1), 70)}, "hand.R"),
        ({"uarm.L": ((1, 0, 0), -60), "larm.L": ((1, 0, 0), -70)}, "hand.L"),
        ({"thigh.R": ((1, 0, 0), -80)}, "foot.R"),
        ({"thigh.L": ((1, 0, 0), -70), "leg.L": ((1, 0, 0), 90)}, "foot.L"),
        ({"chest": ((1, 0, 0), 25), "head": ((0, 1, 0), 40)}, "nose"),
        ({"pelvis": ((0, 1, 0), 90)}, "hand.R"),
    ],
)
@pytest.mark.usefixtures("unaccompanied")
def test_a_pose_made_with_bones_is_written_as_signs(script, turns, watched):
    rig = api.import_file(script(score("feet first flat", "", ""), "a.ben")).armatures[0]
    go_to(13)
    for name, (axis, degrees) in turns.items():
        rig.pose.bones[name].rotation_quaternion @= Quaternion(axis, radians(degrees))
    bpy.context.view_layer.update()

    def place():
        return bone_point(rig, watched) - bone_point(rig, "pelvis")

    wanted = place()
    nudes.write_pose()
    go_to(1)
    assert np.linalg.norm(place() - wanted) > 100
    go_to(13)
    assert np.linalg.norm(place() - wanted) < 45
    with pytest.raises(RuntimeError, match="as the score has it"):
        nudes.write_pose()


def test_the_library_stores_recalls_and_mirrors(script):
    frames = ("", "position attitude", "position arabesque-first", "", "", "")
    rig = api.import_file(script(score(*frames), "a.ben")).armatures[0]

    def foot(frame, side):
        go_to(frame)
        return bone_point(rig, f"foot.{side}") - bone_point(rig, "pelvis")

    attitude, arabesque = foot(13, "R"), foot(25, "R")
    go_to(13)
    nudes.store_pose(name="Zoë's", length=1)
    nudes.store_pose(name="both", length=2)
    go_to(37)
    nudes.recall_pose(name="Zoë's", mirror=True)
    go_to(61)
    nudes.recall_pose(name="both")
    assert foot(37, "L") == pytest.approx(attitude * (-1, 1, 1), abs=2)
    assert np.array([foot(73, "R"), foot(85, "R")]) == pytest.approx(
        np.array([attitude, arabesque]), abs=2
    )


def test_a_pose_on_a_figure_with_no_score():
    nudes.add_figure(skin="STICK")
    rig = bpy.context.object
    nudes.recall_pose(name="arms-fifth")
    nudes.recall_pose(name="retire")
    assert bone_point(rig, "hand.L")[1] > 1700 and bone_point(rig, "foot.R")[1] > 400
    assert bone_point(rig, "toes.L")[1] == pytest.approx(17, abs=2)


def test_commands_stay_on_their_beats_when_the_tempo_changes(script):
    rig = api.import_file(script(score("", "", ""), "a.ben")).armatures[0]
    api.command(rig, "linear 13 25 flex head throat 20")
    nudes.set_tempo(tempo=60)
    assert text_named(".edits").as_string() == "linear 25 49 flex head throat 20\n"


def test_a_warning_leads_to_its_line_and_frame(script):
    api.import_file(script(score("", "", "rhand level 4 3"), "a.ben"))
    nudes.show_text(notice=0)
    assert (bpy.context.scene.frame_current, text_named(".ben").current_line_index) == (25, 7)


def test_music_lies_under_the_animation(tmp_path):
    path = tmp_path / "waltz.wav"
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(32000))
    for start in (1, 13):
        nudes.set_music(filepath=str(path), frame_start=start)
    (strip,) = bpy.context.scene.sequence_editor.strips
    assert (strip.frame_final_start, strip.frame_final_duration) == (13, 48)
    with pytest.raises(RuntimeError, match="no such file"):
        nudes.set_music(filepath=str(tmp_path / "none.wav"))


def test_a_dancer_keeps_her_colours_through_edits():
    skin = api.import_file(EXAMPLES / "barre.ben", length=5).armatures[0].children[0]
    worn = [slot.material for slot in skin.material_slots]
    nudes.add_frame(number=1)
    assert [slot.material for slot in skin.material_slots] == worn
    nudes.colour(part="pelvis", frame_start=5, frame_end=9)
    go_to(5)
    (new,) = {slot.material for slot in skin.material_slots} - set(worn)
    assert new.diffuse_color[:3] == pytest.approx((0.195, 0.014, 0.069), abs=0.002)  # 122 32 74
