"""Save keeps whatever plays over a source, and every reading of the file plays it again."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import motion_of, poses, text_named
from helpers.inputs.bvh_files import dance
from helpers.support import posed

from nudes_addon import api
from nudes_addon.blender.animation import nla_stack

SCORE = "benesh 1\ntempo 200\nframe\n  position first\nframe\n  position arms-second\n"
FRAMES = np.arange(1, 70, 2.0)
SPIN = "linear 12 20 spinby woman pelvis world 70 y\n"


@pytest.fixture
def path(script):
    return script(SCORE, "a.ben")


@pytest.fixture
def rig(path):
    return imported(path)


def imported(path, **options):
    return api.import_file(path, skin="STICK", **options).armatures[0]


def check_round_trip(rig, path):
    wanted, centres = poses(rig, FRAMES), motion_of(rig, FRAMES).centres
    assert api.save_source(rig, path) == []
    assert poses(imported(path), FRAMES) == pytest.approx(wanted, abs=1.5)
    read = api.read_motion(path, fps=24)
    rows = np.searchsorted(read.frames, FRAMES - 1e-4).clip(max=len(read.frames) - 1)
    assert read.centres[rows] == pytest.approx(centres, abs=1.5)


def turn_head(rig, frame, amount):
    rig.pose.bones["head"].rotation_quaternion = (1, amount, 0, 0)
    rig.pose.bones["head"].keyframe_insert("rotation_quaternion", frame=frame)


def test_generated_motion_and_later_commands_come_back_as_layers(rig, path):
    api.walk(rig, 1, frame=5)
    api.command(rig, SPIN)
    api.reach(rig, "lhand", (0.3, -0.9, 1.2), frame=20, length=8)
    api.fall(rig, frame=40, length=12)
    check_round_trip(rig, path)
    again = imported(path)
    assert [nla_stack.adds(each) for each in nla_stack.layers_of(again)] == [0, 0, 1, 1, 0]
    assert nla_stack.layers_of(again)[2].action["nudes_commands"].as_string() == SPIN


@pytest.mark.parametrize(("blend_type", "influence"), [("COMBINE", 1), ("REPLACE", 0.5)])
def test_keys_made_by_hand_come_back(rig, path, blend_type, influence):
    rig.pose.bones["pelvis"].location.x = 0.2
    rig.pose.bones["pelvis"].keyframe_insert("location", frame=6)
    nla_stack.push_down(rig)
    turn_head(rig, 3, 0)
    turn_head(rig, 30, 0.4)
    rig.animation_data.action_blend_type = blend_type
    rig.animation_data.action_influence = influence
    check_round_trip(rig, path)


def test_written_keys_that_were_edited_come_back(path):
    rig = imported(path, written_keys=True)
    (arm,) = (each for each in rig.pose.bones if each.bone.get("nudes_part") == "luarm")
    arm.rotation_quaternion = (1, 0.4, 0, 0)
    arm.keyframe_insert("rotation_quaternion", frame=5)
    wanted, actions = poses(rig, range(1, 10)), len(bpy.data.actions)
    api.save_source(rig, path)
    assert len(bpy.data.actions) == actions
    assert poses(imported(path), range(1, 10)) == pytest.approx(wanted, abs=1.5)


def moving_curve(rig):
    curves = nla_stack.curves_in(nla_stack.layers_of(rig)[0].action)
    arms = [each for each in curves if "uarm" in each.data_path and each.array_index == 3]
    return max(arms, key=lambda each: len(each.keyframe_points))


def test_a_modifier_on_the_sources_own_curve_comes_back(rig, path):
    curve = moving_curve(rig)
    curve.modifiers.new("GENERATOR").coefficients = (0.1, 0)
    curve.modifiers[0].use_additive = True
    check_round_trip(rig, path)
    assert len(curve.modifiers) == 1


def test_a_right_handle_that_was_dragged_is_the_users_work(path):
    rig = imported(path, written_keys=True)
    first = moving_curve(rig).keyframe_points[0]
    first.handle_right_type = "FREE"
    first.handle_right.y += 0.3
    path.write_text(SCORE.replace("arms-second", "arms-fifth"))
    for text in list(bpy.data.texts):
        if "arms-second" in text.as_string():
            text.from_string(path.read_text())
    with pytest.raises(api.HandEditedError):
        api.reload(rig)


def key(rig, bone, name, value, frame):
    setattr(rig.pose.bones[bone], name, value)
    rig.pose.bones[bone].keyframe_insert(name, frame=frame)


def test_a_location_that_is_keyed_in_a_walk_comes_back(rig, path):
    api.walk(rig, 0.5, frame=5)
    key(rig, "head", "location", (0.02, 0, 0), 20)
    check_round_trip(rig, path)


def test_a_source_whose_strip_was_moved_comes_back(rig, path):
    nla_stack.push_down(rig)
    rig.animation_data.nla_tracks[0].strips[0].frame_start_ui += 3
    check_round_trip(rig, path)


@pytest.mark.parametrize("name", ["a.ben", "a.n"])
def test_a_dance_comes_back_as_new_proportions_have_left_it(script, name):
    texts = {
        "a.ben": SCORE + "frame\n  position second\n",
        "a.n": posed("woman") + "linear 4 30 moveby woman world 300 0 100\n",
    }
    rig = imported(path := script(texts[name], name))
    api.set_segment(rig, "lthigh", length=1.15, both_sides=True)
    wanted = poses(rig, FRAMES)
    api.save_source(rig, path)
    assert poses(rig, FRAMES) == pytest.approx(wanted)
    assert poses(imported(path), FRAMES) == pytest.approx(wanted, abs=1.5)


def test_a_rig_that_was_moved_and_scaled_saves_its_movement_in_its_own_space(rig, path):
    home = rig.matrix_world.copy()
    rig.location, rig.rotation_euler.z, rig.scale = (1, 2, 0.5), 1, (1.5, 1.5, 1.5)
    hand = api.add_handles(rig, ["rhand"])["rhand"]
    hand.keyframe_insert("location", frame=3)
    hand.location.z += 0.15
    hand.keyframe_insert("location", frame=12)
    api.bake_handles(rig)
    api.walk(rig, 0.7, frame=20)
    api.save_source(rig, path)
    rig.matrix_world = home
    assert poses(imported(path), FRAMES) == pytest.approx(poses(rig, FRAMES), abs=1.5)


@pytest.mark.parametrize("before", ["nothing", "a hand shape", "a walk"])
def test_keys_on_fingers_come_back(path, before):
    def angles(rig):
        for frame in range(1, 40, 3):
            bpy.context.scene.frame_set(frame)
            yield [rig.pose.bones[name].rotation_euler[:] for name in ("index2.R", "ring1.R")]

    rig = imported(path, hands=True)
    if before == "a hand shape":
        api.command(rig, "linear 2 10 shape rhand fist")
    if before == "a walk":
        api.walk(rig, 0.5, frame=5)
    key(rig, "index2.R", "rotation_euler", (0.1, 0, 0), 13)
    key(rig, "index2.R", "rotation_euler", (0.7, 0, 0), 25)
    wanted = np.array(list(angles(rig)))
    assert wanted[8, 0, 0] == pytest.approx(0.7)
    assert api.save_source(rig, path) == []
    assert np.array(list(angles(imported(path)))) == pytest.approx(wanted, abs=0.005)


def test_keys_that_cannot_be_saved_are_told(rig, path):
    key(rig, "head", "scale", (1, 1, 1), 1)
    assert api.save_source(rig, path) == []
    key(rig, "head", "scale", (1.2, 1.2, 1.2), 9)
    (notice,) = api.save_source(rig, path)
    assert "the scale of head" in notice.message and "not saved" in notice.message


def test_a_scripts_figure_keeps_its_proportions_and_needs_no_command_to_be_saved(tmp_path):
    rig = api.add_figure("man", skin="STICK").armatures[0]
    api.set_proportions(rig, height=0.7)
    api.set_segment(rig, "lthigh", length=1.2)
    api.walk(rig, 0.5, frame=4)
    api.save_source(rig, tmp_path / "a.n")
    again = imported(tmp_path / "a.n")
    assert poses(again, FRAMES) == pytest.approx(poses(rig, FRAMES), abs=1.5)
    api.command(again, "linear 1 9 moveby man world 0 90 0")
    check_round_trip(again, tmp_path / "a.n")


def test_a_scripts_figure_of_another_height_stands_in_the_same_place(tmp_path):
    rig = api.add_figure("man", skin="STICK").armatures[0]
    api.command(rig, "linear 1 9 flex llarm lelbow 40")
    api.set_proportions(rig, height=0.7)
    check_round_trip(rig, tmp_path / "a.n")


def test_a_recording_is_saved_as_a_script_with_its_layers_in_time(tmp_path):
    rig = imported(dance().saved(tmp_path / "take.bvh"))
    api.command(rig, "linear 5 20 moveby woman world 200 0 0")
    api.walk(rig, 0.5, frame=25)
    check_round_trip(rig, tmp_path / "a.n")


def test_a_grasp_keeps_its_fingers(rig, path):
    def fingertip(rig):
        bpy.context.scene.frame_set(30)
        return np.array(rig.matrix_world @ rig.pose.bones["index3.R"].tail)

    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.03, location=(-0.25, -0.35, 1.1))
    api.grasp(rig, bpy.context.object, frame=10, length=10)
    api.save_source(rig, path)
    assert fingertip(imported(path)) == pytest.approx(fingertip(rig), abs=0.002)


def test_a_figure_that_walked_before_its_first_command_is_saved(tmp_path):
    rig = api.add_figure("woman", skin="STICK").armatures[0]
    api.walk(rig, 0.6, frame=4)
    api.reach(rig, "lhand", (0.3, -0.9, 1.2), frame=20, length=8)
    api.command(rig, SPIN)
    check_round_trip(rig, tmp_path / "a.n")


def test_layers_keep_their_time_at_another_frame_rate_and_start(rig, path):
    walked = api.walk(rig, 1, frame=5)
    api.command(rig, "linear 9 21 moveby woman world 0 90 0")
    wanted = poses(rig, FRAMES)
    api.save_source(rig, path)
    bpy.context.scene.render.fps = 48
    result = api.import_file(path, skin="STICK", frame_start=101)
    assert poses(result.armatures[0], 101 + 2 * (FRAMES - 1)) == pytest.approx(wanted, abs=2)
    assert result.frames[1] >= 101 + 2 * (walked.frames[1] - 1)


def test_later_commands_follow_a_dancer_who_is_renamed(script):
    path = script(SCORE.replace("frame", "dancer Ann\nframe", 1), "a.ben")
    rig = imported(path)
    api.walk(rig, 0.5, frame=1)
    api.command(rig, "linear 1 9 moveby Ann world 0 90 0")
    path.write_text(path.read_text().replace("Ann", "Bea"))
    assert api.reload(rig) == []
    assert "moveby Bea" in text_named("later commands").as_string()


def test_reload_takes_the_layers_that_were_saved_elsewhere_but_keeps_newer_ones(rig, path):
    other = imported(path)
    api.walk(other, 0.5, frame=1)
    api.save_source(other, path)
    assert api.reload(rig) == []
    assert poses(rig, FRAMES) == pytest.approx(poses(other, FRAMES), abs=1.5)

    api.walk(other, 0.5, frame=30)
    api.save_source(other, path)
    api.reach(rig, "lhand", (0.3, -0.9, 1.2), frame=20, length=8)
    own = poses(rig, FRAMES)
    (notice,) = api.reload(rig)
    assert "are kept" in notice.message and poses(rig, FRAMES) == pytest.approx(own)
    with pytest.raises(api.HandEditedError, match="changed since Blender read it"):
        api.save_source(rig, path)


def test_a_layer_that_is_deleted_leaves_the_file(rig, path):
    walked = api.walk(rig, 0.5, frame=1)
    api.save_source(rig, path)
    nla_stack.remove_layers(rig, walked.action)
    check_round_trip(rig, path)
