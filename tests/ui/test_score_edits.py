"""The stave's and the sidebar's operators change only what they name, and carry all of a frame."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import bone_point, go_to, text_named
from helpers.dancing import score
from helpers.inputs.untidy_scores import STUDY, remarks_in, untidied

from nudes_addon import api
from nudes_addon.ui.preset_folders import user_folder

pytestmark = pytest.mark.usefixtures("add_on")
nudes = bpy.ops.nudes
WALK = (
    "",
    "  step right  * long; rhand via level 2 3; rhand front 0.2 4.8; comment Go; lfingers fist",
    "step left; turn left 1/4; gaze right",
    "jump forward; feet fifth left flat; blink",
    "",
)


def written():
    return text_named(".ben").as_string()


def begin(script, text):
    return api.import_file(script(text, "a.ben"), skin="STICK").armatures[0]


def path_of(rig, bone, beats):
    """Where the bone is at each half beat, at tempo 120 and 24 frames a second."""
    points = []
    for frame in range(1, 12 * beats + 2, 6):
        go_to(frame)
        points.append(bone_point(rig, bone))
    return np.array(points)


def test_edits_that_undo_each_other_give_the_typed_text_back(script):
    text = untidied(STUDY, 3)
    begin(script, text)
    nudes.add_frame(number=3)
    nudes.delete_frame(number=4)
    nudes.place_sign(number=1, sign="RHAND", depth="FRONT", x=0.5, y=4)
    nudes.place_sign(number=1, sign="RHAND", depth="LEVEL", x=1.9, y=2.8)
    nudes.set_tempo(tempo=48)
    nudes.set_tempo(tempo=96)
    nudes.mirror_frame(number=0, count=99)
    nudes.mirror_frame(number=0, count=99)
    nudes.copy_frame(number=1)
    nudes.paste_frame(number=1)
    assert written() == text
    nudes.set_move(number=5, kind="NONE")
    nudes.set_facing(number=1, point="5")
    nudes.add_dancer()
    nudes.add_dancer()
    assert remarks_in(written()) == remarks_in(text)
    assert "dancer Partner 2" in written()


def test_a_mirrored_step_and_movement_line_dance_as_the_mirror_image(script):
    rig = begin(script, score(*WALK[:2], ""))
    images = [path_of(rig, bone, 2) * (-1, 1, 1) for bone in ("hand.R", "foot.R")]
    nudes.mirror_frame(number=1)
    for bone, image in zip(("hand.L", "foot.L"), images, strict=True):
        assert path_of(rig, bone, 2) == pytest.approx(image, abs=5)


@pytest.mark.parametrize("by_copy", [False, True])
def test_frames_dance_in_another_score_as_they_did_in_their_own(script, by_copy):
    rig = begin(script, score(*WALK))
    paths = [path_of(rig, bone, 4) for bone in ("hand.R", "foot.L")]
    copies = []
    for number in range(1, 5):
        nudes.copy_frame(number=number)
        copies.append(bpy.context.scene.nudes.copied)
    go_to(13)
    nudes.store_pose(name="walk", length=4)
    bpy.ops.wm.read_homefile(use_empty=True)
    rig = begin(script, "benesh 1\nframe\n" + "hold 4\n" * by_copy)
    if by_copy:
        for number, copy in enumerate(copies, 1):
            bpy.context.scene.nudes.copied = copy
            nudes.paste_frame(number=number)
    else:
        nudes.recall_pose(name="walk")
    for bone, path in zip(("hand.R", "foot.L"), paths, strict=True):
        assert path_of(rig, bone, 4) == pytest.approx(path, abs=2)
    assert all(line in written() for frame in WALK for line in frame.split("; "))


def test_the_stave_knows_the_positions_that_the_blend_file_holds(script):
    own = script(score("rhand front 0.2 4.8"), "positions/salute.ben")
    rig = begin(script, score("", "position salute", ""))
    own.unlink()
    own.parent.rmdir()
    nudes.mirror_frame(number=1)
    go_to(13)
    assert "position salute mirror" in written() and bone_point(rig, "hand.L")[1] > 1600


def test_store_replaces_a_pose_only_when_told_to(script):
    begin(script, score("position retire", "position attitude"))
    nudes.store_pose(name="mine")
    path = user_folder("poses") / "mine.ben"
    first = path.read_bytes()
    go_to(13)
    with pytest.raises(RuntimeError, match="stored 'mine' already"):
        nudes.store_pose(name="mine")
    assert path.read_bytes() == first
    nudes.store_pose(name="mine", overwrite=True)
    assert "position attitude" in path.read_text("utf-8")


@pytest.mark.usefixtures("unaccompanied")
def test_a_pose_that_was_made_with_bones_is_stored_with_its_step(script):
    rig = begin(script, score("", "step right"))
    go_to(13)
    rig.pose.bones["uarm.L"].rotation_quaternion = (0.7, 0, 0, -0.7)
    bpy.context.view_layer.update()
    wanted = bone_point(rig, "hand.L") - bone_point(rig, "pelvis")
    nudes.store_pose(name="reach")
    bpy.ops.wm.read_homefile(use_empty=True)
    rig = begin(script, score("", ""))
    go_to(13)
    nudes.recall_pose(name="reach")
    assert "step right" in written()
    assert bone_point(rig, "hand.L") - bone_point(rig, "pelvis") == pytest.approx(wanted, abs=45)


def test_poses_and_phrases_in_the_first_form_of_the_library_are_recalled(script):
    whole = (
        "lhand level -0.5 1.5\n  rhand front 0.2 4.8\n  feet first flat\n  pelvis\n  torso\n  head"
    )
    folder = user_folder("poses")
    folder.mkdir(parents=True)
    pose = f"benesh 1\ntitle old\n\nframe\n  {whole}\n"
    (folder / "pose.ben").write_text(pose, "utf-8")
    (folder / "phrase.ben").write_text(f"{pose}frame an\n  rhand level 0.5 1.5\n", "utf-8")
    rig = begin(script, score("", ""))
    go_to(13)
    nudes.recall_pose(name="pose", mirror=True)
    nudes.recall_pose(name="phrase")
    raised = [path_of(rig, bone, 3)[[0, 2, 4, 5], 1] > 1600 for bone in ("hand.L", "hand.R")]
    assert np.array(raised).tolist() == [[False, True, False, False], [False, False, True, False]]
