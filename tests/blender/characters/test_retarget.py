import subprocess
import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import fcurves, go_to, vertices
from helpers.blender.exported import import_from_frame_1
from helpers.blender.skeletons import HELD_LIMBS, UNREAL, bare_skeleton, degrees_from_held_limbs
from helpers.support import ROOT, SHARED, needs_shared
from mathutils import Matrix

from nudes_addon import api
from nudes_addon.blender.context import editing
from nudes_addon.blender.rig.skeletons import bones_of
from nudes_addon.cli import main

LIMBS = [
    (s + a, s + b, s + c)
    for s in "lr"
    for a, b, c in (("uarm", "larm", "hand"), ("thigh", "leg", "foot"))
]


def dancer(name="port-de-bras.ben"):
    return api.import_file(ROOT / "presets/examples" / name).armatures[0]


def joints(rig, bones):
    found = []
    # In between, the hands touch, and are moved to do so on the character too.
    for frame in (*range(1, 35, 3), *range(73, 100, 3)):
        bpy.context.scene.frame_set(frame)
        found.append(
            [[rig.matrix_world @ rig.pose.bones[bones[r]].head for r in limb] for limb in LIMBS]
        )
    return np.array(found)


def worst_degrees(source, target, bones):
    a, b = (
        np.diff(each, axis=2) for each in (joints(source, bones_of(source)), joints(target, bones))
    )
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), (a * b).sum(-1))).max()


@needs_shared
@pytest.mark.parametrize("file", ["CesiumMan.glb", "RiggedFigure.glb"])
def test_limbs_agree_on_a_scaled_character(add_on, file):
    bpy.ops.import_scene.gltf(filepath=str(SHARED / "mocap" / file))
    target = next(each for each in bpy.data.objects if each.type == "ARMATURE")
    target.scale *= 0.01
    rest = [bone.matrix_local.copy() for bone in target.data.bones]
    source = dancer()
    source.select_set(True)
    bpy.context.view_layer.objects.active = target
    assert bpy.ops.nudes.retarget() == {"FINISHED"}
    assert target.animation_data.action_slot
    assert worst_degrees(source, target, bones_of(target)) < 2
    assert rest == [bone.matrix_local for bone in target.data.bones]


@pytest.mark.parametrize("scale", [0.6, 1.4])
@pytest.mark.parametrize("legs_alone", [False, True])
def test_a_planted_foot_stays(scale, legs_alone):
    source, target = dancer("crossing.ben"), api.add_figure("man", skin="ELLIPSOID").armatures[0]
    if legs_alone:
        for part in ("lthigh", "lleg"):
            api.set_segment(target, part, length=scale, both_sides=True)
    else:
        target.scale *= scale
    api.retarget(source, target)
    theirs, own = (
        np.linalg.norm(np.diff(joints(rig, bones_of(rig))[:, 1::2, 2], axis=0), axis=-1)
        for rig in (source, target)
    )
    # Feet that are long for their legs have to be lifted clear of the floor.
    assert legs_alone or worst_degrees(source, target, bones_of(target)) < 2
    assert (theirs < 1e-3).any()
    assert (own * (theirs < 1e-3)).sum(axis=0).max() < 0.01
    for frame in range(1, 100, 7):
        go_to(frame)
        assert vertices(target.children[0])[:, 1].min() > -15 * scale


def degrees_on_rigify():
    bpy.ops.preferences.addon_enable(module="rigify")
    bpy.ops.object.armature_human_metarig_add()
    bpy.ops.pose.rigify_generate()
    target, found = bpy.data.objects["rig"], []
    bones = {role: name.replace("ORG-", "DEF-") for role, name in bones_of(target).items()}
    switches = [bone for bone in target.pose.bones if "IK_FK" in bone]
    for source in (dancer(), dancer("crossing.ben")):
        api.retarget(source, target, touches=False)
        for is_fk in (0.0, 1.0):
            for bone in switches:
                bone["IK_FK"] = is_fk
            target.update_tag()
            found.append(worst_degrees(source, target, bones))
    with tempfile.TemporaryDirectory() as folder:
        (score := Path(folder, "limbs.laban")).write_text(HELD_LIMBS)
        api.import_file(score, onto=target, overwrite=True)
    return [*found, degrees_from_held_limbs(target)]


def test_rigify_deforming_bones_follow_in_ik_and_fk():
    # Once Rigify has generated a rig, the bpy module hangs on a normal exit.
    code = f"import os, runpy; print(d := runpy.run_path({__file__!r})['degrees_on_rigify']())"
    code += "; os._exit(int(not max(d) < 2))"
    done = subprocess.run(
        [sys.executable, "-uc", code], cwd=ROOT / "tests", timeout=170, check=False
    )
    assert done.returncode == 0


def test_a_bone_map_is_saved_and_loaded(add_on):
    first, second = dancer(), dancer()
    bpy.context.view_layer.objects.active = first
    bpy.ops.nudes.map_bone(role="head", bone="neck")
    bpy.ops.nudes.save_bone_map(preset="mine")
    bpy.context.view_layer.objects.active = second
    bpy.ops.nudes.load_bone_map(preset="mine")
    assert bones_of(second)["head"] == "neck"


@needs_shared
@pytest.mark.parametrize("ending", [".glb", ".blend"])
def test_convert_onto_a_file(tmp_path, ending):
    out, character = tmp_path / f"out{ending}", SHARED / "mocap/CesiumMan.glb"
    (score := tmp_path / "limbs.laban").write_text(HELD_LIMBS)
    assert main(["convert", str(score), str(out), "--onto", str(character)]) == 0
    if ending == ".glb":
        bpy.context.scene.render.fps = 20
        import_from_frame_1(out)
    else:
        bpy.ops.wm.open_mainfile(filepath=str(out))
    (target,) = (each for each in bpy.data.objects if each.type == "ARMATURE")
    assert degrees_from_held_limbs(target) < 2


def test_an_unknown_bone_is_refused():
    with pytest.raises(api.NudesError, match="no bone 'hed'"):
        api.retarget(dancer(), dancer(), {"head": "hed"})


def in_a_strip(source):
    animation = source.animation_data
    strip = animation.nla_tracks.new().strips.new("dance", 9, animation.action)
    strip.action_frame_start, strip.scale, animation.action = 30, 0.7, None


def in_euler_angles(source):
    bone = source.pose.bones[bones_of(source)["luarm"]]
    bone.rotation_mode = "ZXY"
    for frame, angles in ((1, (0.3, -0.5, 0.9)), (80, (-1.0, 0.4, 0.2))):
        bone.rotation_euler = angles
        bone.keyframe_insert("rotation_euler", frame=frame)


def with_another_slot(source):
    other = dancer()
    action, other.animation_data.action = (source.animation_data.action,) * 2
    other.animation_data.action_slot = action.slots.new("OBJECT", "other")
    for bone in other.pose.bones:
        for name in ("location", "rotation_quaternion", "scale"):
            bone.keyframe_insert(name, frame=1)


@pytest.mark.parametrize("change", [in_a_strip, in_euler_angles, with_another_slot])
def test_keys_that_are_read_give_what_blender_plays(change):
    source, quick, played = dancer("adage.ben"), dancer(), dancer()
    change(source)
    api.retarget(source, quick, touches=False)
    source.constraints.new("LIMIT_LOCATION")
    go_to(40)
    pose = [bone.matrix.copy() for bone in source.pose.bones]
    api.retarget(source, played, touches=False)
    bpy.context.view_layer.update()
    assert np.allclose(pose, [bone.matrix for bone in source.pose.bones], atol=1e-5)
    assert list(bpy.data.scenes) == [bpy.context.scene]
    bones = bones_of(quick)
    assert np.abs(joints(quick, bones) - joints(played, bones)).max() < 1e-3
    assert worst_degrees(source, quick, bones) < 2


def test_object_transforms_do_not_matter():
    source, plain, target = dancer("crossing.ben"), dancer(), dancer()
    parent = bpy.data.objects.new("parent", None)
    bpy.context.scene.collection.objects.link(parent)
    parent.location = (1, 2, 3)
    own = Matrix.Rotation(np.pi / 2, 4, "X") @ Matrix.Scale(0.01, 4)
    target.data.transform((parent.matrix_basis @ own).inverted() @ target.matrix_basis)
    target.parent, target.matrix_basis = parent, own
    for each in (plain, target):
        api.retarget(source, each)
    bones = bones_of(plain)
    assert np.abs(joints(plain, bones) - joints(target, bones)).max() < 1e-3


@pytest.mark.parametrize("count", [1, 6])
def test_the_number_of_spine_bones_does_not_matter(count):
    source, target = dancer("adage.ben"), bare_skeleton(UNREAL, count)
    api.retarget(source, target, touches=False)
    assert worst_degrees(source, target, bones_of(target)) < 2


def test_convert_onto_a_blend_file(tmp_path, capsys):
    character, out = tmp_path / "character.blend", tmp_path / "out.blend"
    api.add_figure("man", skin="ELLIPSOID")
    bpy.ops.wm.save_as_mainfile(filepath=str(character), copy=True)
    (score := tmp_path / "limbs.laban").write_text(HELD_LIMBS)
    call = ["convert", str(score), str(out), "--onto"]
    (tmp_path / "bad.blend").write_text("no Blender file")
    assert main([*call, str(tmp_path / "bad.blend")]) == 1
    assert "bad.blend" in capsys.readouterr().err
    assert main([*call, str(character)]) == 0
    bpy.ops.wm.open_mainfile(filepath=str(out))
    (target,) = (each for each in bpy.data.objects if each.type == "ARMATURE")
    assert target.children
    assert degrees_from_held_limbs(target) < 2


@pytest.mark.parametrize("degrees", [-60, 0, 35])
def test_rest_poses_and_rolls_do_not_matter(degrees):
    source, plain, target = dancer("adage.ben"), dancer(), dancer()
    bones, random = bones_of(target), np.random.default_rng(0)
    with editing([target]):
        edit = target.data.edit_bones
        for side, sign in (("l", 1), ("r", -1)):
            arm = edit[bones[side + "uarm"]]
            pivot = Matrix.Translation(arm.head)
            turn = pivot @ Matrix.Rotation(np.radians(sign * degrees), 4, "Y") @ pivot.inverted()
            for bone in (arm, *arm.children_recursive):
                bone.transform(turn)
        for bone in edit:
            bone.roll = random.uniform(-3, 3)
    api.retarget(source, plain)
    action = api.retarget(source, target)
    assert worst_degrees(source, target, bones) < 2
    assert np.abs(joints(plain, bones) - joints(target, bones)).max() < 1e-3
    path = f'pose.bones["{bones["luarm"]}"].rotation_quaternion'
    curves = [each for each in fcurves(action) if each.data_path == path]
    keys = np.array([[curve.evaluate(frame) for curve in curves] for frame in range(1, 300)])
    assert (keys[1:] * keys[:-1]).sum(axis=1).min() > 0
