"""The face as a mesh on a figure, seen by casting rays at what Blender evaluates."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import census, go_to, text_named, vertices
from helpers.blender.exported import import_from_frame_1
from helpers.blender.portraits import EYE, IRIS, MOUTH, Portrait, figure, weights
from helpers.support import EXAMPLES, posed

from nudes_addon import api
from nudes_addon.blender.face.face_meshes import face_of
from nudes_addon.engine.face.vocabulary import expression_names

pytestmark = pytest.mark.usefixtures("add_on")
SMILING = posed("woman") + "linear 0 30 emote head joy\n"


@pytest.mark.parametrize("skin", ["ELLIPSOID", "SMOOTH"])
def test_it_comes_and_goes_cleanly(skin):
    rig = api.add_figure(skin=skin).armatures[0]
    before, shape = census(), vertices(rig.children[0])
    assert not bpy.data.shape_keys
    api.emote(rig, "joy")
    assert face_of(rig)
    bpy.ops.nudes.set_features(face=False)
    assert {kind: len(names) for kind, names in census().items()} == {
        kind: len(names) for kind, names in before.items()
    }
    assert not bpy.data.shape_keys
    assert vertices(rig.children[0]) == pytest.approx(shape, abs=0.01)


def test_each_action_moves_it_and_sides_mirror():
    face = face_of(figure())
    rest, moves = vertices(face), {}
    for key in face.data.shape_keys.key_blocks[1:]:
        key.value = 1
        moves[key.name], key.value = np.linalg.norm(vertices(face) - rest, axis=1), 0
    assert len(moves) == 52 and all(1 < each.max() < 40 for each in moves.values())
    for name in ("eyeBlink", "browDown", "mouthSmile", "cheekSquint"):
        left, right = (np.average(rest[:, 0], weights=moves[name + s]) for s in ("Left", "Right"))
        assert left < -10 and right == pytest.approx(-left, abs=0.5)


@pytest.mark.parametrize(("name", "skin"), [("woman", "SMOOTH"), ("man", "ELLIPSOID")])
def test_nothing_but_mouth_is_seen_in_the_mouth(name, skin):
    rig = figure(name, skin)
    keys = face_of(rig).data.shape_keys.key_blocks
    keys["jawOpen"].value = keys["mouthUpperUpLeft"].value = keys["mouthUpperUpRight"].value = 1
    portrait = Portrait(rig)
    x, y = portrait.where(MOUTH).mean(axis=0)
    seen = {portrait.seen(x + across, y + up) for across in (-3, 0, 3) for up in range(-4, 5)}
    assert seen <= MOUTH


@pytest.mark.parametrize("name", ["woman", "man"])
def test_a_blink_hides_the_eyes_under_any_emotion(script, name):
    lines = [
        f"linear {at} {at + 20} emote head {each}\nlinear {at + 9} {at + 10} blink head"
        for at, each in zip(range(0, 120, 20), expression_names(), strict=True)
    ]
    lines.append("linear 0 1 gaze head up")
    rig = api.import_file(script(posed(name) + "\n".join(lines)), face=True).armatures[0]
    for frame in range(10, 120, 20):
        go_to(frame - 4)
        assert len(Portrait(rig).where(IRIS)) > 5
        go_to(frame)
        assert not len(Portrait(rig).where(IRIS | EYE))


def test_it_outlasts_changes_to_the_figure(script):
    rig = api.import_file(script(SMILING), face=True).armatures[0]
    api.say(rig, "Ah", frame=40, length=10)

    def played():
        return [weights(rig, frame) for frame in (15, 45)]

    before, height = played(), np.ptp(vertices(face_of(rig))[:, 1])
    assert before[0]["mouthSmileLeft"] == 1 and before[1]["jawOpen"] > 0.5
    for skin in ("SMOOTH", "STICK", "ELLIPSOID"):
        api.set_skin(rig, skin)
        assert played() == before and len(rig.children) == 2
    api.set_segment(rig, "head", length=1.25)
    assert played() == before
    assert np.ptp(vertices(face_of(rig))[:, 1]) == pytest.approx(1.25 * height, rel=0.03)
    api.set_features(rig, face=False)
    api.set_features(rig, face=True)
    assert played() == before
    text_named(".n").from_string(SMILING.replace("joy", "anger"))
    api.reload(rig)
    angry, speaking = played()
    assert (angry["mouthSmileLeft"], angry["browDownLeft"], speaking) == (0, 1, before[1])


def test_undo_takes_a_cue_and_its_face_away():
    name = api.add_figure(skin="ELLIPSOID").armatures[0].name
    bpy.ops.ed.undo_push()
    before = census()
    bpy.ops.nudes.emote(expression="anger", frame=1)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert census() == before
    bpy.ops.ed.redo()
    assert weights(bpy.data.objects[name], 12)["browDownLeft"] == 1


@pytest.mark.parametrize("skin", ["ELLIPSOID", "SMOOTH"])
def test_gltf_plays_it(tmp_path, skin):
    source = tmp_path / "a.n"
    source.write_text(SMILING + 'linear 10 20 say head "Papa"\nlinear 0 30 flex head throat 20\n')
    api.convert(source, tmp_path / "a.glb", skin=skin, face=True)
    bpy.context.scene.render.fps = 20
    ours = face_of(api.import_file(source, skin=skin, face=True).armatures[0])
    import_from_frame_1(tmp_path / "a.glb")
    (theirs,) = (o for o in bpy.context.selected_objects if getattr(o.data, "shape_keys", None))
    assert theirs.data.shape_keys.key_blocks.keys() == ours.data.shape_keys.key_blocks.keys()
    for frame in (1, 8, 13, 16, 25):
        go_to(frame)
        wanted, found = vertices(ours)[::40], vertices(theirs)
        assert np.linalg.norm(wanted[:, None] - found, axis=2).min(axis=1).max() < 0.1


def test_a_saved_file_plays_it_with_no_drivers(tmp_path):
    api.convert(EXAMPLES / "greeting.laban", tmp_path / "a.blend", face=True)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    (keys,) = bpy.data.shape_keys
    assert not keys.animation_data.drivers
    assert not (bpy.app.handlers.frame_change_pre or bpy.app.handlers.frame_change_post)
    go_to(170)
    assert keys.key_blocks["mouthSmileLeft"].value > 0.5


def test_it_is_no_obstacle_and_still_meets_one():
    rig = figure("man", "SMOOTH")
    assert not api.find_collisions(frames=(1, 2))
    x, y, z = vertices(face_of(rig))[vertices(face_of(rig))[:, 1].argmax()] / 1000
    bpy.ops.mesh.primitive_cube_add(size=0.4, location=(-x, -z, y + 0.2 - 0.012))
    (deepest, *_) = sorted(-each.depth for each in api.find_collisions(frames=(1, 2), skins=True))
    assert -deepest == pytest.approx(0.012, abs=0.001)
