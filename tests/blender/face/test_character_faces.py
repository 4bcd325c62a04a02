"""The shape keys and the eye bones of the user's own characters."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import fcurves, text_named
from helpers.blender.faces import EYES, OCULUS, VROID, character, degrees_between, eye_points, miss
from helpers.blender.portraits import weights
from helpers.support import warnings
from mathutils import Euler, Matrix, Vector

from nudes_addon import api
from nudes_addon.blender.context import editing

ARKIT = ["jawOpen", "mouthFunnel", "mouthPucker", "mouthSmileLeft", "eyeBlinkLeft", "eyeBlinkRight"]
POINT = np.array([0.4, -1.5, 1.9])
SCORE = 'laban 1\nbar 1\n1 say "Ah" for 2\n1 gaze left\n3 emote joy for 2\nbar 2\n1 gaze ahead\n'


@pytest.fixture(autouse=True)
def _twenty_frames_a_second(empty_scene):
    bpy.context.scene.render.fps = 20


def shown(owner, frame):
    return {name: value for name, value in weights(owner, frame).items() if value}


def leftward(mesh, frame):
    """The degrees that the left eye is turned toward the character's left."""
    centres, pupils = eye_points(mesh, frame)
    return 90 - degrees_between(pupils[0] - centres[0], centres[0] - centres[1])


@pytest.mark.parametrize(
    ("keys", "wide", "closed", "puckered"),
    [
        (OCULUS, "viseme_aa", "viseme_PP", "viseme_U"),
        (VROID, VROID[0], None, VROID[2]),
        ([*"AIUEO"], "A", None, "U"),
        (["aa", "ih", "ou", "ee", "oh"], "aa", None, "ou"),
        (["jawOpen", *OCULUS, *VROID], "viseme_aa", "viseme_PP", "viseme_U"),
        ([*VROID, *"AIUEO"], VROID[0], None, VROID[2]),
    ],
)
def test_speech_drives_one_set_of_mouth_shapes(script, keys, wide, closed, puckered):
    rig, _ = character(keys)
    table = script("0\tD\n0.5\tA\n1\tF\n1.5\tX\n", "a.tsv")
    assert not warnings(api.say(rig, table=table, frame=0))
    wanted = [{name: 1} if name else {} for name in (wide, closed, puckered, None)]
    assert [shown(rig, frame) for frame in (5, 15, 25, 35)] == wanted


def test_a_face_with_every_set_uses_arkits_alone():
    brows = ["mouthFrownLeft", "browDownLeft", "browInnerUp"]
    rig, _ = character([*VROID, *OCULUS, *ARKIT, *brows])
    api.say(rig, "Ah", frame=1, length=10)
    api.emote(rig, "joy", frame=20, hold=200)
    used = {name for frame in range(220) for name in shown(rig, frame)}
    assert {"jawOpen", "mouthSmileLeft", "eyeBlinkLeft"} <= used <= {*ARKIT, *brows}


def test_vrm_emotions_and_blinks():
    rig, _ = character(VROID)
    assert not warnings(api.emote(rig, "joy", 0.6, frame=1, attack=2, hold=4, release=2))
    assert "angry" in warnings(api.emote(rig, "anger", frame=150))[0].message
    assert shown(rig, 5) == {VROID[5]: 0.6}
    assert dict.fromkeys(VROID[-2:], 1) in [shown(rig, frame) for frame in range(10, 150)]


def test_a_character_that_the_user_has_made_blink_does_not_blink_more():
    rig, mesh = character(["Blink", "Joy"])
    lids = mesh.data.shape_keys.key_blocks["Blink"]
    for frame, lids.value in ((1, 0), (3, 1), (5, 0)):
        lids.keyframe_insert("value", frame=frame)
    api.emote(rig, "joy", 0.1, frame=1, hold=150)
    assert [frame for frame in range(160) if "Blink" in shown(rig, frame)] == [2, 3, 4]


@pytest.mark.parametrize(
    ("eyes", "mode"),
    [
        (("mixamorig:LeftEye", "mixamorig:RightEye"), "QUATERNION"),
        (("J_Adj_L_FaceEye", "J_Adj_R_FaceEye"), "ZXY"),
        (("lEye", "rEye"), "AXIS_ANGLE"),
    ],
)
def test_eye_bones_look_at_a_point_however_the_character_lies(eyes, mode):
    rig, mesh = character(eyes=eyes)
    inside = Euler((-np.pi / 2, 0.6, 0)).to_matrix().to_4x4() @ Matrix.Scale(100, 4)
    for owner in (rig, mesh):
        owner.data.transform(inside)
    placed = Matrix.LocRotScale((1, 2, 0), Euler((0.4, 0.2, 2)), None)
    rig.matrix_world = placed @ inside.inverted()
    for name in eyes:
        rig.pose.bones[name].rotation_mode = mode
    head = rig.pose.bones["head"]
    for frame, head.rotation_quaternion in ((10, (1, 0, 0, 0)), (20, (1, 0.03, 0.05, 0))):
        head.keyframe_insert("rotation_quaternion", frame=frame)
    point = np.array(placed @ Vector(POINT))
    assert not warnings(api.gaze(rig, point, frame=3))
    assert miss(mesh, 1, point) > 15
    assert max(miss(mesh, frame, point) for frame in (6, 14.5, 30)) < 0.3
    api.clear_face(rig)
    assert miss(mesh, 6, point) > 15 and not rig.animation_data.nla_tracks


def test_an_eye_that_is_aimed_at_a_control_is_turned_by_that():
    rig, mesh = character(eyes=("MCH-eye.L", "MCH-eye.R"))
    with editing([rig]):
        for side, centre in zip("LR", EYES, strict=True):
            rig.data.edit_bones[f"MCH-eye.{side}"].tail = centre - (0, 0.02, 0)
            control = rig.data.edit_bones.new(f"eye.{side}")
            control.head, control.tail = centre - (0, 0.3, 0), centre - (0, 0.3, 0.1)
            control.parent = rig.data.edit_bones["head"]
    for side in "LR":
        aim = rig.pose.bones[f"MCH-eye.{side}"].constraints.new("DAMPED_TRACK")
        aim.target, aim.subtarget = rig, f"eye.{side}"
    api.gaze(rig, POINT, frame=1)
    assert miss(mesh, 10, POINT) < 0.3


@pytest.mark.parametrize("moves_the_eyeball", [False, True])
def test_an_eye_is_not_turned_by_both_its_bone_and_a_shape_key(moves_the_eyeball):
    rig, mesh = character(["eyeLookOutLeft"])
    if moves_the_eyeball:
        mesh.data.shape_keys.key_blocks[1].data[2].co.x += 0.006
    api.gaze(rig, POINT, frame=1)
    assert miss(mesh, 10, POINT) < 0.3
    assert bool(shown(rig, 10)) != moves_the_eyeball


def test_the_users_keys_on_the_eyes_stay():
    rig, mesh = character()
    eye = rig.pose.bones["eye_l"]
    eye.rotation_quaternion = (1, 0, 0.05, 0)
    eye.keyframe_insert("rotation_quaternion", frame=1)
    own = leftward(mesh, 1)
    api.gaze(rig, "left", frame=10)
    assert abs(own) > 3 and leftward(mesh, 1) == pytest.approx(own, abs=0.01)
    assert leftward(mesh, 20) == pytest.approx(own + 25.5, abs=1.5)

    cued = rig.animation_data.nla_tracks[-1].strips[0].action
    fcurves(cued)[1].keyframe_points[-1].co.y += 0.1
    with pytest.raises(api.NudesError, match=r"eye_l.*by hand"):
        api.gaze(rig, "right", frame=30)
    api.gaze(rig, "right", frame=30, overwrite=True)
    assert leftward(mesh, 40) == pytest.approx(own - 25.5, abs=1.5)


@pytest.mark.parametrize("is_retargeted", [False, True])
def test_a_score_plays_the_characters_own_face(script, is_retargeted):
    rig, mesh = character(VROID)
    path = script(SCORE, "a.laban")
    if is_retargeted:
        source = api.import_file(path, face=True).armatures[0]
        api.retarget(source, rig)
    else:
        source = rig
        assert not warnings(api.import_file(path, onto=rig, face=True))
    assert rig.children == (mesh,)
    assert shown(rig, 8) == {VROID[0]: 1} and shown(rig, 32)[VROID[5]] > 0.9
    assert [leftward(mesh, frame) for frame in (20, 60)] == pytest.approx([25.5, 0], abs=0.3)

    text_named(".laban").from_string(SCORE.replace("Ah", "Ooh").replace("left", "right"))
    assert not any(notice.is_warning for notice in api.reload(source))
    assert shown(rig, 8) == {VROID[2]: 1}
    assert leftward(mesh, 20) == pytest.approx(-25.5, abs=0.3)


def test_a_second_score_takes_the_face_over_from_the_first(script):
    rig, mesh = character(VROID)
    api.import_file(script(SCORE, "a.laban"), onto=rig)
    rig.pose.bones["eye_l"].keyframe_insert("rotation_quaternion", frame=1)
    api.import_file(script("laban 1\nbar 1\n1 gaze right\n", "b.laban"), onto=rig)
    assert not shown(rig, 8) and leftward(mesh, 20) == pytest.approx(-25.5, abs=0.3)


def test_a_character_without_a_face_is_told_so_and_gets_none_of_ours(script):
    rig, mesh = character(eyes=())
    api.import_file(script("laban 1\nbar 1\n1 blink\n", "a.laban"), onto=rig)
    text_named(".laban").from_string(SCORE)
    (notice,) = (each for each in api.reload(rig) if each.is_warning)
    assert "face lines are left out" in notice.message
    with pytest.raises(api.NudesError, match="has no face"):
        api.say(rig, "Ah")
    assert rig.children == (mesh,)
