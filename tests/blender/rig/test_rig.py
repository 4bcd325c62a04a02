import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import TO_NUDES, bone_point, go_to, vertices
from helpers.support import ARM, BALLS, EXAMPLES
from pytest import approx

from nudes_addon import api


@pytest.fixture
def walker():
    return next(
        rig for rig in api.import_file(EXAMPLES / "walk.n").armatures if rig.name == "walker"
    )


def test_one_collection_with_an_armature_for_each_figure(script):
    imported = api.import_file(script(ARM + BALLS, "trio.n"))
    assert [c.name for c in bpy.context.scene.collection.children] == ["trio"]
    assert [rig.name for rig in imported.armatures] == ["body", "one", "two"]
    widgets = {bone.custom_shape for rig in imported.armatures for bone in rig.pose.bones}
    assert set(imported.collection.objects) == set(bpy.data.objects) - widgets


def test_bones_start_at_joints_and_flex_about_x(perform):
    (rig,) = api.import_file(perform(ARM + "linear 1 3 flex fore elbow 60")).armatures
    go_to(3)
    assert bone_point(rig, "fore") == approx((100, -200, 0), abs=0.01)
    turn = rig.pose.bones["fore"].rotation_quaternion
    assert np.abs(turn.axis) == approx((1, 0, 0))
    assert np.degrees(turn.angle) == approx(60)


def test_a_humanoid_rests_flat_footed_in_an_a_pose_facing_minus_y(walker):
    bones = walker.data.bones
    assert [bone.name for bone in bones["pelvis"].parent_recursive] == ["root"]
    assert bones["root"].head_local[:] == (0, 0, 0)
    arm = bones["hand.L"].head_local - bones["uarm.L"].head_local
    assert arm.normalized()[:] == approx((0.5**0.5, 0, -(0.5**0.5)), abs=1e-3)
    assert bones["toes.L"].head_local.y < bones["foot.L"].head_local.y
    assert bones["foot.L"]["nudes_part"] == "lfoot"
    walker.data.pose_position = "REST"
    assert vertices(walker.children[0])[:, 1].min() == approx(0, abs=0.5)


def test_paired_bones_mirror(walker):
    flip = np.diag([-1, 1, 1, 1])
    lefts = [bone for bone in walker.data.bones if bone.name.endswith(".L")]
    assert len(lefts) == 10
    for bone in lefts:
        twin = walker.data.bones[bone.name[:-1] + "R"]
        assert flip @ bone.matrix_local @ flip == approx(np.array(twin.matrix_local), abs=1e-4)


def test_scale_and_place(perform):
    motion = perform(ARM)
    (rig,) = api.import_file(motion, global_scale=0.01, location=(1, 2, 3)).armatures
    go_to(1)
    assert np.linalg.inv(TO_NUDES) @ bone_point(rig, "fore") == approx((0, 2, 1), abs=1e-5)


def test_odd_names_still_play(perform):
    name = 'a"b\\' + "\u821e" * 40
    text = ARM.replace("fore", name).replace("upper", "root")
    (rig,) = api.import_file(perform(f"{text}linear 1 2 flex {name} elbow 90")).armatures
    go_to(2)
    assert vertices(rig.children[0])[:, 2].max() == approx(200, abs=0.5)
