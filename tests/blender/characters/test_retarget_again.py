"""Retargeting keeps the character's own keys, layers and constraints, and the dancer's score."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import census, fcurves, go_to, poses
from helpers.blender.skeletons import HELD_LIMBS, UNREAL, bare_skeleton, degrees_from_held_limbs
from helpers.dancing import score
from helpers.support import SHARED, needs_shared
from mathutils import Quaternion

from nudes_addon import api
from nudes_addon.blender.context import editing, select_only
from nudes_addon.blender.rig.skeletons import bones_of
from nudes_addon.problems import HandEditedError

pytestmark = pytest.mark.usefixtures("add_on")

FRAMES = (1, 8, 15, 29)


def dance(arms):
    return score("position fifth", f"position {arms}", "facing 1")


@pytest.fixture
def path(script):
    return script(dance("arms-second"), "short.ben")


@pytest.fixture
def dancer(path):
    return api.import_file(path, skin="STICK").armatures[0]


@pytest.fixture
def character():
    """It has a finger and a mesh."""
    rig = bare_skeleton(UNREAL, 3)
    hand = bones_of(rig)["lhand"]
    with editing([rig]):
        finger, parent = rig.data.edit_bones.new("index"), rig.data.edit_bones[hand]
        finger.head, finger.tail, finger.parent = parent.tail, parent.tail * 1.02, parent
    bpy.ops.mesh.primitive_cube_add(size=0.1)
    bpy.context.object.parent = rig
    return rig


def bone(rig, role):
    return rig.pose.bones[bones_of(rig)[role]]


def worst_degrees(dancer, character):
    """Between the two's left upper arms and forearms."""
    found = []
    for frame in FRAMES:
        go_to(frame)
        for rig in (dancer, character):
            ends = [rig.matrix_world @ bone(rig, role).head for role in ("luarm", "llarm", "lhand")]
            found.append([ends[1] - ends[0], ends[2] - ends[1]])
    pairs = zip(found[::2], found[1::2], strict=True)
    return max(np.degrees(a.angle(b)) for own in pairs for a, b in zip(*own, strict=True))


def key_turn(posed, frame=1):
    posed.rotation_quaternion = (0.966, 0.259, 0, 0)
    posed.keyframe_insert("rotation_quaternion", frame=frame)


def turn_of(posed, frame=15):
    go_to(frame)
    return posed.matrix_basis.to_quaternion()


def change_score(dancer, path):
    path.write_text(dance("arms-fifth"))
    api.reload(dancer)


def test_a_keyed_finger_and_a_combine_layer_go_on_playing(dancer, character, path):
    first = api.retarget(dancer, character)
    key_turn(character.pose.bones["index"])
    animation, foot = character.animation_data, bone(character, "rfoot")
    plain = turn_of(foot)
    animation.nla_tracks.new().strips.new("dance", 1, first)
    animation.action, animation.action_blend_type = None, "COMBINE"
    go_to(15)
    foot.rotation_quaternion = plain @ Quaternion((1, 0, 0), 0.3)
    foot.keyframe_insert("rotation_quaternion", frame=15)
    own = animation.action
    added = plain.rotation_difference(turn_of(foot)).angle
    assert added > 0.2

    change_score(dancer, path)
    second = api.retarget(dancer, character)
    character.pose.bones["index"].matrix_basis.identity()
    assert worst_degrees(dancer, character) < 2
    assert turn_of(character.pose.bones["index"]).angle == pytest.approx(np.radians(30), abs=0.01)
    assert (animation.action, animation.action_blend_type) == (own, "COMBINE")
    assert plain.rotation_difference(turn_of(foot)).angle == pytest.approx(added, abs=0.05)
    assert second != first and first.use_fake_user


def test_hand_edits_in_the_way_are_asked_about(dancer, character, path):
    action = api.retarget(dancer, character)
    key_turn(bone(character, "luarm"), 8)
    action = api.retarget(dancer, character)
    assert turn_of(bone(character, "luarm"), 8).angle == pytest.approx(np.radians(30), abs=0.01)
    change_score(dancer, path)
    before = census()
    with pytest.raises(HandEditedError, match=bone(character, "luarm").name):
        api.retarget(dancer, character)
    assert census() == before and character.animation_data.action == action
    api.retarget(dancer, character, overwrite=True)
    assert worst_degrees(dancer, character) < 2


def test_a_dance_from_an_earlier_version_keeps_its_finger(dancer, character, path):
    action = api.retarget(dancer, character)
    del action["nudes_written"]
    key_turn(character.pose.bones["index"])
    change_score(dancer, path)
    again = api.retarget(dancer, character)
    assert worst_degrees(dancer, character) < 2
    assert any("index" in curve.data_path for curve in fcurves(again))


def test_the_characters_own_action_stays_beneath_and_still_works(dancer, character):
    arm, finger = bone(character, "luarm"), character.pose.bones["index"]
    arm.rotation_mode, arm.rotation_euler, arm.scale = "XYZ", (0.5, 0, 0), (1, 2, 0.5)
    arm.keyframe_insert("rotation_euler", frame=1)
    arm.keyframe_insert("scale", frame=1)
    key_turn(finger)
    for _ in range(2):
        api.retarget(dancer, character)
        assert worst_degrees(dancer, character) < 2
        assert turn_of(finger).angle == pytest.approx(np.radians(30), abs=0.01)
    character.animation_data.action = None
    assert turn_of(arm).angle == pytest.approx(0.5, abs=0.001)


@pytest.mark.parametrize("kind", ["COPY_ROTATION", "IK", "a driver"])
def test_a_constraint_gives_way_and_is_kept(dancer, character, kind):
    if kind == "a driver":
        bone(character, "llarm").driver_add("rotation_quaternion", 1).driver.expression = "1"
    else:
        holder = character.pose.bones["index"] if kind == "IK" else bone(character, "llarm")
        constraint = holder.constraints.new(kind)
        constraint.target, constraint.influence = bpy.data.objects["Cube"], 0.7
    api.retarget(dancer, character)
    assert worst_degrees(dancer, character) < 2
    if kind == "a driver":
        assert character.animation_data.drivers[0].driver.expression == "1"
    else:
        assert (constraint.target.name, constraint.influence) == ("Cube", pytest.approx(0.7))


def test_the_two_may_be_selected_in_either_order(dancer, character):
    action, danced = dancer.animation_data.action, poses(dancer, FRAMES)
    key_turn(bone(character, "luarm"))
    select_only([character, dancer], dancer)
    assert bpy.ops.nudes.retarget() == {"FINISHED"}
    assert dancer.animation_data.action == action
    assert poses(dancer, FRAMES) == pytest.approx(danced)
    assert worst_degrees(dancer, character) < 2


def test_a_dancer_that_is_the_target_keeps_its_score(dancer, character, path):
    key_turn(bone(character, "luarm"))
    with pytest.raises(HandEditedError, match="would hide the dance of 'woman'"):
        api.retarget(character, dancer)
    api.retarget(character, dancer, overwrite=True)
    change_score(dancer, path)
    dancer.animation_data.action = None
    fresh = api.import_file(path, skin="STICK").armatures[0]
    assert poses(dancer, FRAMES) == pytest.approx(poses(fresh, FRAMES), abs=1.5)


@needs_shared
def test_converting_onto_a_character_writes_an_fbx_that_dances(tmp_path, script):
    path = script(HELD_LIMBS, "limbs.laban")
    api.convert(path, tmp_path / "out.fbx", onto=SHARED / "characters" / "woman.glb")
    bpy.ops.import_scene.fbx(filepath=str(tmp_path / "out.fbx"))
    (character,) = (each for each in bpy.data.objects if each.type == "ARMATURE")
    assert degrees_from_held_limbs(character) < 2
