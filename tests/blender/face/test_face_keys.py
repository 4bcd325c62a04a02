"""Emotion, speech and gaze, on our figures and on the user's characters."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import census, fcurves, go_to
from helpers.blender.exported import import_from_frame_1
from helpers.blender.portraits import IRIS, Portrait, figure, weights
from helpers.blender.skeletons import UNREAL, bare_skeleton
from helpers.dancing import score
from helpers.support import EXAMPLES, posed, warnings

from nudes_addon import api
from nudes_addon.blender.face.face_meshes import face_of
from nudes_addon.engine.face.presets import USER_FOLDERS
from nudes_addon.engine.face.vocabulary import expression_names

pytestmark = pytest.mark.usefixtures("add_on")
nudes = bpy.ops.nudes


@pytest.fixture(autouse=True)
def _twenty_frames_a_second(empty_scene):
    bpy.context.scene.render.fps = 20


def parting(rig, frame):
    go_to(frame)
    return Portrait(rig).parting()


def keyed_mesh(*names):
    bpy.ops.mesh.primitive_monkey_add()
    for name in ("Basis", *names):
        bpy.context.object.shape_key_add(name=name).value = 0
    return bpy.context.object


def character():
    rig = bare_skeleton(UNREAL, 3)
    keyed_mesh("JawOpen", "mouthSmile_L", "browDownLeft", "eyeBlinkLeft", "Ears").parent = rig
    return rig


@pytest.mark.parametrize("name", ["woman", "man"])
def test_lips_close_on_m_b_and_p_under_every_emotion(name):
    rig = figure(name)
    api.say(rig, "Ah, mama, baba, papa", frame=1, length=60)
    plain = [weights(rig, frame) for frame in range(1, 61)]
    shut = [n for n, each in enumerate(plain, 1) if each["mouthPressLeft"] > 0.699]
    assert np.count_nonzero(np.diff(shut) > 1) == 5
    for emotions in ([], *([each] for each in expression_names()), expression_names()):
        api.clear_face(rig)
        api.say(rig, "Ah, mama, baba, papa", frame=1, length=60)
        for emotion in emotions:
            api.emote(rig, emotion, frame=-10, hold=100)
        assert parting(rig, 3) > 10
        assert all(parting(rig, frame) == 0 for frame in shut[::3]), emotions


def test_intensity_scales_an_expression():
    rig, rises = figure(), []
    corner = Portrait(rig).lips[:, 0].argmax()
    for intensity in (0, 0.5, 1):
        nudes.emote(expression="joy", intensity=intensity, frame=1, attack=4, hold=4, release=4)
        go_to(6)
        rises.append(Portrait(rig).lips[corner, 1])
    assert rises[2] - rises[0] > 4 and rises[1] == pytest.approx(np.mean(rises), abs=0.2)
    assert not any(weights(rig, 13).values())


def test_the_layers_add_together():
    rig = figure()
    calls = [
        lambda: api.emote(rig, "sadness", frame=1),
        lambda: api.say(rig, "Ah", frame=8, length=8),
        lambda: api.gaze(rig, "left", frame=1),
    ]
    alone = []
    for call in calls:
        call()
        alone.append(weights(rig, 12))
        api.clear_face(rig)
    assert not any(weights(rig, 12).values())
    for call in calls:
        call()
    together = weights(rig, 12)
    for name, own in zip(("browInnerUp", "jawOpen", "eyeLookOutLeft"), alone, strict=True):
        assert together[name] == own[name] > 0.5


def test_a_table_times_the_mouth(script):
    rig = figure()
    nudes.say(filepath=str(script("0\tX\n0.5\tD\n1\tA\n1.25\tC\n2\tX\n", "a.tsv")), frame=101)
    rest, wide, closed, open_, end = (
        parting(rig, 101 + 20 * t) for t in (0.2, 0.75, 1.1, 1.6, 2.2)
    )
    assert wide > open_ > 5 and max(rest, closed, end) == 0


def test_an_unknown_word_warns():
    (notice,) = warnings(api.say(figure(), "Hello, moobaph"))
    assert "'moobaph'" in notice.message


def test_the_eyes_follow_an_object_and_allow_for_the_head(script):
    turning = posed("woman") + "linear 40 50 rotate head throat 15\n"
    rig = api.import_file(script(turning), face=True).armatures[0]
    api.set_blinking(rig, False)
    go_to(2)
    before, ball = Portrait(rig), bpy.data.objects.new("ball", None)
    bpy.context.scene.collection.objects.link(ball)
    for frame, degrees in ((10, 15), (30, -15), (40, 0)):
        ball.location = 50 * np.tan(np.radians(degrees)), -50, before.eye_level / 1000
        ball.keyframe_insert("location", frame=frame)
    api.gaze(rig, ball, frame=3)
    for frame, way in ((10, -1), (30, 1)):  # a figure's left is -x
        go_to(frame)
        assert way * Portrait(rig).where(IRIS)[:, 0].mean() > 2
    # A weight of 1 is 30 degrees.
    assert weights(rig, 10)["eyeLookOutLeft"] == pytest.approx(0.5, abs=0.02)
    turned = weights(rig, 50)
    assert turned["eyeLookOutLeft"] + turned["eyeLookInLeft"] == pytest.approx(0.5, abs=0.02)


def test_dancers_look_at_each_other(script):
    duet = "laban 1\ndancer A\nat -0.2 0\nbar 1\n1 gaze at B\ndancer B\nat 0.2 1.5\nbar 1\n"
    first, second = api.import_file(script(duet, "a.laban"), face=True).armatures
    seen = weights(first, 20)
    here, there = (rig.matrix_world @ rig.pose.bones["head"].head for rig in (first, second))
    wanted = np.degrees(np.arctan2(there.x - here.x, here.y - there.y))
    left = seen["eyeLookOutLeft"] + seen["eyeLookInRight"]
    right = seen["eyeLookInLeft"] + seen["eyeLookOutRight"]
    assert abs(wanted) > 10 and 15 * (left - right) == pytest.approx(wanted, abs=1.5)


@pytest.mark.parametrize("linked", [False, True])
def test_a_duplicate_acts_by_itself(linked):
    rig = figure()
    api.emote(rig, "joy", frame=1)
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.duplicate(linked=linked)
    twin = bpy.context.object
    api.emote(twin, "anger", frame=1)
    assert [weights(each, 12)["browDownLeft"] for each in (rig, twin)] == [0, 1]
    assert [weights(each, 12)["mouthSmileLeft"] for each in (rig, twin)] == [1, 1]


def test_a_lost_preset_leaves_the_figure_whole(script):
    own = script("face 1\neyeBlinkLeft 1", USER_FOLDERS["expressions"] / "wink.expression")
    rig = api.import_file(script(posed("woman", "emote head wink"))).armatures[0]
    own.unlink()
    before = census()
    with pytest.raises(api.NudesError, match="'wink'"):
        api.set_features(rig, face=True)
    assert census() == before


def test_it_blinks_now_and_then_unless_told_not_to():
    rig = api.add_figure(skin="ELLIPSOID").armatures[0]
    api.emote(rig, "joy", frame=1, hold=400)
    lids = [weights(rig, frame)["eyeBlinkLeft"] for frame in range(1, 401)]
    assert 3 <= lids.count(1) <= 8
    nudes.set_blinking(automatic=False)
    assert weights(rig, 1 + lids.index(1))["eyeBlinkLeft"] == 0


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.ben", score("", "emote anger 0.5 for 3", "", "", "")),
        ("a.laban", "laban 1\nbar 1\n  1 emote anger 0.5 for 3\n"),
        ("a.n", posed("man") + "linear 0 30 emote head anger 0.5\n"),
    ],
    ids=["benesh", "laban", "nudes"],
)
def test_a_line_in_a_source_drives_it(script, name, text):
    rig = api.import_file(script(text, name), face=True, frame_start=101).armatures[0]
    assert [weights(rig, frame)["browDownLeft"] for frame in (99, 118, 150)] == [0, 0.5, 0]


def test_a_saved_preset_is_used_in_place_of_the_bundled_one():
    rig = figure()
    nudes.show_face_preset(preset="joy")
    face_of(rig).data.shape_keys.key_blocks["cheekPuff"].value = 0.5
    nudes.save_face_preset(preset="Joy")
    nudes.show_face_preset(kind="MOUTHS", preset="rest")
    nudes.emote(expression="joy", frame=1)
    assert [weights(rig, 12)[name] for name in ("cheekPuff", "mouthSmileLeft")] == [0.5, 1]


def test_keys_edited_by_hand_are_not_replaced_unasked():
    rig = figure()
    api.emote(rig, "anger", frame=1)
    curves = fcurves(face_of(rig).data.shape_keys.animation_data.action)
    next(c for c in curves if "browDownLeft" in c.data_path).keyframe_points.insert(15, 0.25)
    api.say(rig, "Hi", frame=60)
    with pytest.raises(api.NudesError, match=r"browDownLeft.*by hand"):
        api.emote(rig, "anger", frame=80)
    assert weights(rig, 15)["browDownLeft"] == 0.25
    api.emote(rig, "anger", frame=80, overwrite=True)
    assert weights(rig, 15)["browDownLeft"] == weights(rig, 95)["browDownLeft"] == 1


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (lambda rig: api.emote(rig, "jyo"), "joy"),
        (lambda rig: api.emote(rig, "joy", 2), "intensity"),
        (lambda rig: api.say(rig, "?!"), "nothing to say"),
        (lambda rig: api.say(rig, table="missing.tsv"), "missing.tsv"),
        (lambda rig: api.gaze(rig, (1, 2)), "three numbers"),
        (lambda rig: api.emote(rig, "joy", frame=999_999), "limit"),
        (lambda rig: api.emote(bpy.data.objects["Suzanne"], "joy"), "ARKit"),
    ],
)
def test_bad_input_leaves_the_scene(script, call, told):
    rig = api.import_file(script(posed("woman", "flex head throat 5"))).armatures[0]
    keyed_mesh("Ears")
    before = census()
    with pytest.raises(api.NudesError, match=told):
        call(rig)
    assert census() == before


def test_the_operators_drive_any_mesh_with_such_keys():
    mesh = keyed_mesh("JawOpen", "mouthSmile_L", "Ears")
    ears = mesh.data.shape_keys.key_blocks["Ears"]
    ears.value = 0.75
    ears.keyframe_insert("value", frame=1)
    nudes.emote(expression="joy", intensity=0.5, frame=1)
    nudes.say(text="Ah", frame=50, length=10)
    assert weights(mesh, 12)["mouthSmile_L"] == 0.5
    assert weights(mesh, 55) == pytest.approx(
        {"JawOpen": 0.8, "mouthSmile_L": 0, "Ears": 0.75}, abs=0.01
    )
    assert "browDownLeft" in warnings(api.emote(mesh, "anger"))[0].message


def assert_same_face(source, target):
    for frame in range(1, 180, 4):
        ours, theirs = weights(source, frame), weights(target, frame)
        wanted = [ours["jawOpen"], ours["mouthSmileLeft"]]
        assert [theirs["JawOpen"], theirs["mouthSmile_L"]] == pytest.approx(wanted, abs=0.025)


def test_retargeting_carries_the_face():
    target = character()
    source = api.import_file(EXAMPLES / "greeting.laban", face=True).armatures[0]
    api.retarget(source, target)
    api.retarget(source, target)
    assert_same_face(source, target)


@pytest.mark.parametrize("has_face", [False, True])
def test_a_character_with_no_face_has_no_use_for_the_option(tmp_path, has_face):
    character() if has_face else api.add_figure("man", skin="STICK")
    bpy.ops.wm.save_as_mainfile(filepath=str(path := tmp_path / "character.blend"), copy=True)
    options = {"onto": path, "face": True, "length": 2}
    notices = api.convert(EXAMPLES / "adage.ben", tmp_path / "out.blend", **options)
    assert any("no use for --face" in each.message for each in notices) != has_face


@pytest.mark.parametrize("ending", [".blend", ".glb"])
def test_so_does_converting_onto_a_file(tmp_path, ending):
    character()
    path, out = tmp_path / "character.blend", tmp_path / f"out{ending}"
    bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)
    (left_out,) = api.convert(EXAMPLES / "greeting.laban", out, onto=path)
    assert left_out.message.startswith("the hand shapes are left out")
    if ending == ".blend":
        bpy.ops.wm.open_mainfile(filepath=str(out))
    else:
        bpy.data.batch_remove(bpy.data.objects)
        import_from_frame_1(out)
    (target,) = (each for each in bpy.context.scene.objects if each.type == "ARMATURE")
    source = api.import_file(EXAMPLES / "greeting.laban", face=True).armatures[0]
    assert_same_face(source, target)
