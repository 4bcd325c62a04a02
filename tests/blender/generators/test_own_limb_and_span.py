"""Reaches, grasps, limp limbs and handles leave the rest of a dance as it was."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import TO_NUDES, bone_point, fcurves, go_to, motion_of, poses
from helpers.blender.handling import thing
from helpers.dancing import centres, flexion, joints, score, tips, turns_per_sample
from helpers.support import EXAMPLES
from mathutils import Vector

from nudes_addon import api

pytestmark = pytest.mark.usefixtures("add_on")

RIGHT_ARM = {"ruarm", "rlarm", "rhand", "rthumb"}


def dancer(name):
    return api.import_file(EXAMPLES / name, skin="STICK").armatures[0]


def moved_parts(rig, before, frames):
    names = sorted(bone["nudes_part"] for bone in rig.data.bones if "nudes_part" in bone)
    distances = np.abs(poses(rig, frames) - before).max(axis=(0, 2, 3))
    return {name for name, distance in zip(names, distances, strict=True) if distance > 0.05}


def test_the_dance_goes_on_under_and_after_a_reach():
    rig = dancer("crossing.ben")
    outside, during = [1, 5, *range(45, 380, 9)], np.arange(3, 50, 0.5)
    danced, motion = poses(rig, outside), motion_of(rig, during)
    go_to(25)
    point = np.add(rig.matrix_world @ rig.pose.bones["head"].head, (0, -0.35, 0.1))
    made = api.reach(rig, "rhand", point, frame=5)
    assert not made.notices
    assert poses(rig, outside) == pytest.approx(danced, abs=0.01)
    assert np.linalg.norm(centres(motion_of(rig, [25]), "rhand") - TO_NUDES @ point) < 10
    reached = motion_of(rig, during)
    for side in "lr":
        assert np.abs(tips(reached, side) - tips(motion, side)).max() < 5
    assert flexion(reached, "larm") == pytest.approx(flexion(motion, "larm"), abs=0.5)
    assert turns_per_sample(reached).max() < turns_per_sample(motion).max() + 0.1


def test_a_reach_stays_until_the_figure_next_moves():
    rig = api.add_figure(skin="STICK").armatures[0]
    api.walk(rig, 1, frame=60)
    walked, point = poses(rig, [85, 100]), (-0.3, -0.35, 1.2)
    api.reach(rig, "rhand", point, frame=1)
    assert np.abs(centres(motion_of(rig, [21, 59]), "rhand") - TO_NUDES @ point).max() < 10
    assert poses(rig, [85, 100]) == pytest.approx(walked, abs=0.01)


def test_a_reload_shows_through_a_reach_that_stays(script):
    path = script(score("position fifth", ""), "short.ben")
    rig = api.import_file(path, skin="STICK").armatures[0]
    api.reach(rig, "rhand", (-0.3, -0.35, 1.2), frame=5)
    path.write_text(score("position fifth", "", "", "position arms-fifth"))
    api.reload(rig)
    assert centres(motion_of(rig, [60]), "lhand")[0, 1] > 1700


def test_a_pose_set_by_hand_stays_through_a_reach():
    rig = api.add_figure(skin="STICK").armatures[0]
    for name in ("larm.L", "larm.R"):
        rig.pose.bones[name].rotation_quaternion = (0.866, 0.5, 0, 0)
    posed, point = poses(rig, [1]), (-0.3, -0.35, 1.2)
    api.reach(rig, "rhand", point, frame=1)
    assert np.linalg.norm(centres(motion_of(rig, [40]), "rhand") - TO_NUDES @ point) < 10
    api.walk(rig, 1, frame=40)
    assert poses(rig, [1]) == pytest.approx(posed, abs=0.01)


@pytest.mark.parametrize(
    "generate",
    [
        lambda rig: api.fall(rig, frame=10, part="luarm", length=30),
        lambda rig: api.fall(rig, frame=10, tone=0.8, length=15),
        lambda rig: api.grasp(rig, thing("sphere", 0.07), frame=10, length=10, hold=10),
    ],
    ids=["limp arm", "toned fall", "grasp"],
)
def test_a_short_fall_or_grasp_gives_way_to_the_dance(generate):
    rig, outside = dancer("port-de-bras.ben"), [1, 10, *range(80, 200, 10)]
    danced, during = poses(rig, outside), poses(rig, [25])
    generate(rig)
    assert np.abs(poses(rig, [25]) - during).max() > 10
    assert poses(rig, outside) == pytest.approx(danced, abs=0.01)
    assert turns_per_sample(motion_of(rig, np.arange(30, 80, 0.5))).max() < 20


def add_nod(rig):
    """A Combine layer of the user's own, on top, which also bends the right elbow."""
    animation = rig.animation_data
    animation.nla_tracks.new().strips.new("dance", 1, animation.action)
    animation.action, animation.action_blend_type = None, "COMBINE"
    animation.action = bpy.data.actions.new("mine")
    for name in ("head", "larm.R"):
        rig.pose.bones[name].keyframe_insert("rotation_quaternion", frame=1)
    for curve in fcurves(animation.action):
        curve.keyframe_points[0].co.y = (0.985, 0.174, 0, 0)[curve.array_index]
    return animation.action


def test_the_users_combine_layer_stays_on_top_of_all_that_is_generated():
    rig, plain = dancer("port-de-bras.ben"), dancer("port-de-bras.ben")
    own, point = add_nod(rig), (-0.3, -0.35, 1.2)
    api.reach(rig, "rhand", point, frame=5)
    assert np.linalg.norm(centres(motion_of(rig, [25]), "rhand") - TO_NUDES @ point) < 10
    for figure in (rig, plain):
        api.walk(figure, 1, frame=100)
        api.command(figure, "linear 110 120 flex llarm lelbow 60")
    assert rig.animation_data.action == own
    for frame in (100, 130):
        go_to(frame)
        heads = [each.pose.bones["head"].rotation_quaternion for each in (rig, plain)]
        assert np.degrees(heads[0].rotation_difference(heads[1]).angle) == pytest.approx(
            20, abs=0.2
        )
        assert bone_point(rig, "hand.L") == pytest.approx(bone_point(plain, "hand.L"), abs=1)


def test_the_users_cycling_action_goes_on_cycling_under_a_reach():
    rig = api.add_figure(skin="STICK").armatures[0]
    for frame, rig.pose.bones["head"].rotation_quaternion.x in ((1, 0), (6, 0.2), (11, 0)):
        rig.pose.bones["head"].keyframe_insert("rotation_quaternion", frame=frame)
    for curve in fcurves(rig.animation_data.action):
        curve.modifiers.new("CYCLES")
    nodding = poses(rig, [96, 101])
    api.reach(rig, "rhand", (-0.3, -0.35, 1.2), frame=1, release=True)
    assert poses(rig, [96, 101]) == pytest.approx(nodding, abs=0.01)


@pytest.mark.parametrize("is_keyed", [False, True])
def test_a_handle_acts_on_its_limb_and_in_its_span(is_keyed, tmp_path):
    # The pose of frame 91 is held past frame 111, so that one place is in reach in both.
    text = (EXAMPLES / "adage.ben").read_text("utf-8").replace("  legato\n", "")
    (path := tmp_path / "held.ben").write_text(text.replace("  legato end\n", ""), "utf-8")
    rig, frames = dancer(path), np.arange(1, 300, 5)
    danced, wrist = poses(rig, frames), joints(motion_of(rig, [91]), "rwrist")[0]
    handles = api.add_handles(rig)
    assert not moved_parts(rig, danced, frames)

    hand, move = handles["rhand"], np.array([0.1, -0.1, 0.1])
    hand.location += Vector(move)
    for frame in (91, 111) * is_keyed:
        hand.keyframe_insert("location", frame=frame)
    assert all(curve.driver.is_simple_expression for curve in rig.animation_data.drivers)
    within = (frames > 81) & (frames < (121 if is_keyed else 101))
    dragged = poses(rig, frames)
    for _ in ("with handles", "baked"):
        assert not moved_parts(rig, danced[~within], frames[~within])
        assert moved_parts(rig, danced[within], frames[within]) == RIGHT_ARM
        assert poses(rig, frames[within]) == pytest.approx(dragged[within], abs=1)
        held = joints(motion_of(rig, [91, 111][: 1 + is_keyed]), "rwrist")
        assert np.abs(held - wrist - TO_NUDES @ move).max() < 3
        assert turns_per_sample(motion_of(rig, np.arange(79, 124, 0.5))).max() < 10
        if rig.animation_data.drivers:
            api.bake_handles(rig)
    assert not rig.animation_data.drivers


def test_handles_follow_to_another_frame_and_bake_a_chosen_span():
    rig = dancer("adage.ben")
    danced = poses(rig, [60, 130])
    api.add_handles(rig, ["rhand"])
    go_to(91)
    (hand,) = api.add_handles(rig, ["rhand"]).values()
    assert hand.location[:] == pytest.approx(rig.pose.bones["hand.R"].head[:], abs=1e-5)
    for frame in (30, 200):
        hand.keyframe_insert("location", frame=frame)
    dragged = poses(rig, [80, 110])
    api.bake_handles(rig, (80, 110))
    assert poses(rig, [80, 110]) == pytest.approx(dragged, abs=1)
    assert poses(rig, [60, 130]) == pytest.approx(danced, abs=0.01)
