import subprocess
import sys

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from nudes_addon import api
from nudes_addon.blender.context import editing
from nudes_addon.blender.skeletons import bones_of
from nudes_addon.cli import main
from tests.in_blender.evaluated import fcurves
from tests.support import ROOT, SHARED, needs_shared

LIMBS = [
    (s + a, s + b, s + c)
    for s in "lr"
    for a, b, c in (("uarm", "larm", "hand"), ("thigh", "leg", "foot"))
]


def dancer(name="port-de-bras.ben"):
    return api.import_file(ROOT / "presets/examples" / name).armatures[0]


def joints(rig, bones):
    found = []
    for frame in range(1, 100, 3):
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
def test_a_planted_foot_stays(scale):
    source = dancer("crossing.ben")
    target = api.import_file(ROOT / "presets/examples/barre.ben", figure="man").armatures[0]
    target.scale *= scale
    api.retarget(source, target)
    theirs, own = (
        np.linalg.norm(np.diff(joints(rig, bones_of(rig))[:, 1::2, 2], axis=0), axis=-1)
        for rig in (source, target)
    )
    assert worst_degrees(source, target, bones_of(target)) < 2
    assert (theirs < 1e-3).any()
    assert (own * (theirs < 1e-3)).sum(axis=0).max() < 0.01


def degrees_on_rigify():
    bpy.ops.preferences.addon_enable(module="rigify")
    bpy.ops.object.armature_human_metarig_add()
    bpy.ops.pose.rigify_generate()
    target, source = bpy.data.objects["rig"], dancer()
    api.retarget(source, target)
    bones = {role: name.replace("ORG-", "DEF-") for role, name in bones_of(target).items()}
    return worst_degrees(source, target, bones)


def test_rigify_deforming_bones_follow():
    # Once Rigify has generated a rig, the bpy module hangs on a normal exit.
    code = "import os, tests.in_blender.test_retargeting as t; print(d := t.degrees_on_rigify())"
    code += "; os._exit(int(not d < 2))"
    assert (
        subprocess.run([sys.executable, "-uc", code], cwd=ROOT, timeout=120, check=False).returncode
        == 0
    )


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
    assert (
        main(
            [
                "convert",
                str(ROOT / "presets/examples/port-de-bras.ben"),
                str(out),
                "--onto",
                str(character),
            ]
        )
        == 0
    )
    if ending == ".glb":
        bpy.context.scene.render.fps = 20
        bpy.ops.import_scene.gltf(filepath=str(out))
    else:
        bpy.ops.wm.open_mainfile(filepath=str(out))
    (target,) = (each for each in bpy.data.objects if each.type == "ARMATURE")
    assert worst_degrees(dancer(), target, bones_of(target)) < 2


def test_an_unknown_bone_is_refused():
    with pytest.raises(api.NudesError, match="no bone 'hed'"):
        api.retarget(dancer(), dancer(), {"head": "hed"})


def test_a_source_that_must_be_played_gives_the_same():
    source, quick, played = dancer("adage.ben"), dancer(), dancer()
    api.retarget(source, quick)
    source.constraints.new("LIMIT_LOCATION")
    api.retarget(source, played)
    bones = bones_of(quick)
    assert np.abs(joints(quick, bones) - joints(played, bones)).max() < 1e-3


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
