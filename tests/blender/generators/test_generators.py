"""The Motion panel: walking, reaching, handles, falling and blending."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import TO_NUDES, census, motion_of, poses
from helpers.dancing import (
    angle,
    axes,
    centres,
    flexion,
    heights,
    joints,
    score,
    tips,
    turns_per_sample,
)
from helpers.support import EXAMPLES
from helpers.travelling import bottoms, foot_slip, off_balance, past_limits, sinking

from nudes_addon import api

pytestmark = pytest.mark.usefixtures("add_on")


@pytest.fixture
def rig():
    return api.add_figure(skin="STICK").armatures[0]


def whole(rig, made=None, step=0.25):
    first, last = made.frames if made else rig.animation_data.action.frame_range
    return motion_of(rig, np.arange(first, last + 0.01, step))


def assert_grounded(motion):
    assert foot_slip(motion) < 5
    assert sinking(motion) < 2


def fastest(motion):
    """Of any part, in metres a second."""
    steps = np.linalg.norm(np.diff(motion.centres, axis=0), axis=2)
    return (steps.max(axis=1) / np.diff(motion.frames)).max() / 1000


@pytest.mark.parametrize(
    ("style", "fps"), [("WALK", 24), ("RUN", 25), ("TIPTOE", 60), ("MARCH", 12), ("SNEAK", 30)]
)
def test_a_walk_is_an_ordinary_action_that_goes_its_distance(rig, style, fps):
    bpy.context.scene.render.fps = fps
    assert bpy.ops.nudes.walk(distance=5, style=style) == {"FINISHED"}
    motion = whole(rig, step=0.37)
    assert np.diff(centres(motion, "pelvis")[[0, -1]], axis=0)[0] == pytest.approx(
        (0, 0, 5000), abs=20
    )
    assert_grounded(motion)
    assert past_limits(motion) == {}
    assert not rig.animation_data.nla_tracks
    assert not any(bone.constraints for bone in rig.pose.bones)


def test_metres_are_the_worlds_for_a_figure_that_is_moved_turned_and_scaled(rig):
    rig.location, rig.rotation_euler.z, rig.scale = (3, 1, 0), np.pi / 2, (2, 2, 2)
    rig.pose.bones["root"].location.x = 0.5
    made = api.walk(rig, 6)
    start, end = poses(rig, made.frames)[:, :, :, 0].mean(axis=1)
    assert end - start == pytest.approx((6000, 0, 0), abs=40)


def test_along_a_selected_curve(rig):
    bpy.ops.curve.primitive_bezier_circle_add(radius=2, location=(1, 5, 0))
    bpy.context.object.data.bevel_depth = 0.1
    rig.select_set(True)
    bpy.ops.nudes.walk()
    motion = whole(rig, step=0.5)
    around = (centres(motion, "pelvis") - TO_NUDES @ (1, 5, 0)) @ (1j, 0, 1)
    assert np.abs(np.abs(around) - 2000).max() < 130
    assert np.ptp(np.unwrap(np.angle(around))) == pytest.approx(2 * np.pi, abs=0.05)
    assert_grounded(motion)


def test_over_a_hill_and_on_from_its_top(rig):
    def ground(points):
        return 0.2 * (points[..., 2] - 1000).clip(0, 2000)

    mesh = bpy.data.meshes.new("hill")
    corners = [(x, -y, z) for y, z in ((-1, 0), (1, 0), (3, 0.4), (9, 0.4)) for x in (-2, 2)]
    mesh.from_pydata(corners, [], [(n, n + 1, n + 3, n + 2) for n in (0, 2, 4)])
    bpy.context.scene.collection.objects.link(bpy.data.objects.new("hill", mesh))
    bpy.ops.nudes.walk(distance=4, ground="hill")
    last = api.walk(rig, 2, frame=rig.animation_data.action.frame_range[1] + 2).frames[1]
    motion = motion_of(rig, np.arange(1, last, 0.5))
    assert foot_slip(motion, ground) < 5
    assert sinking(motion, ground) < 2
    points = bottoms(motion, slice(None))
    assert (points[..., 1] - ground(points)).min(axis=1).max() < 8


def test_a_walk_goes_on_from_a_dance_which_still_plays_and_reloads(rig, script):
    path = script(score("position fifth", "facing 8", "", ""), "short.ben")
    api.import_file(path, onto=rig)
    danced = poses(rig, [1, 9, 29])
    made = api.walk(rig, 2, frame=30)
    assert poses(rig, [1, 9, 29]) == pytest.approx(danced, abs=0.01)
    motion = motion_of(rig, np.arange(28, made.frames[1], 0.25))
    assert_grounded(motion)
    assert fastest(motion) < 6
    assert np.diff(centres(motion, "pelvis")[[0, -1]], axis=0)[0] == pytest.approx(
        (2000, 0, 0), abs=40
    )
    path.write_text(score("position fifth", "facing 8; position arms-fifth", *[""] * 9))
    api.reload(rig)
    assert centres(motion_of(rig, [29]), "lhand")[0, 1] > 1700
    assert rig.animation_data.action == made.action


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rig: api.walk(rig), "a distance or a curve"),
        (lambda rig: api.walk(rig, 3, speed=6), "speed must be from 0.2"),
        (lambda rig: api.walk(rig, 3, style="hop"), "unknown style"),
        (lambda rig: api.walk(rig, 1e5), "over the limit"),
        (lambda rig: api.walk(rig, curve=rig), "is not a curve"),
        (lambda rig: api.walk(rig, 3, ground=rig), "has no surface"),
        (lambda rig: api.reach(rig, "nose", (0, 0, 0)), "unknown part"),
        (lambda rig: api.reach(rig, "gaze", (0, 0)), "an object, or a point"),
        (lambda rig: api.fall(rig, part="larm"), "did you mean"),
        (lambda rig: api.fall(rig, tone=2), "from 0 to 1"),
        (lambda rig: api.blend(rig, None, None), "not an action"),
        (api.bake_handles, "has no handles"),
    ],
)
def test_a_bad_call_says_why_and_leaves_the_scene(rig, call, message):
    before = census()
    with pytest.raises(api.NudesError, match=message):
        call(rig)
    assert census() == before


def test_a_horse_is_told_what_it_lacks():
    api.add_figure("horse", skin="STICK")
    with pytest.raises(RuntimeError, match="cannot walk: it has no part for"):
        bpy.ops.nudes.walk()


@pytest.mark.parametrize(
    ("part", "point", "leans"),
    [
        ("rhand", (-0.3, -0.35, 1.2), False),
        ("rhand", (-0.2, -0.1, 1.9), False),
        ("rhand", (-0.2, -0.9, 1.1), True),
        ("rhand", (0.6, -0.3, 1.3), True),
        ("lhand", (0.2, -0.5, 0.1), True),
        ("rfoot", (-0.2, -0.7, 0.6), False),
        ("lfoot", (0.1, 0.8, 0.5), False),
    ],
)
def test_a_reach_arrives_in_balance_within_limits(rig, part, point, leans):
    bpy.context.scene.cursor.location = point
    bpy.ops.nudes.reach(part=part.upper())
    motion = whole(rig)
    end = centres(motion, part) if "hand" in part else tips(motion, part[0])
    assert np.linalg.norm(end[-1] - TO_NUDES @ point) < 10
    assert_grounded(motion)
    assert past_limits(motion) == {}
    assert off_balance(motion, -1) < 0
    assert (angle(axes(motion, "chest")[-1, :, 1], (0, 1, 0)) > 12) == leans


def test_too_far_is_told_and_the_figure_stays_on_its_feet(rig):
    made = api.reach(rig, "rhand", (0, -3, 1))
    motion = whole(rig, made)
    short = np.linalg.norm(centres(motion, "rhand")[-1] - (0, 1000, 3000)) / 1000
    assert f"short of its target by {short:.2f} m" in made.notices[0].message
    assert short < 2.2
    assert max(off_balance(motion, sample) for sample in range(0, 80, 8)) < 0


@pytest.mark.parametrize("part", ["gaze", "lhand"])
def test_following_an_object_and_going_back(rig, part):
    api.import_file(EXAMPLES / "port-de-bras.ben", onto=rig)
    danced, ball = poses(rig, [5, 75]), bpy.data.objects.new("ball", None)
    bpy.context.scene.collection.objects.link(ball)
    for frame, ball.location in ((20, (0.6, -0.1, 1.5)), (60, (-0.1, -0.5, 1.1))):
        ball.keyframe_insert("location", frame=frame)
    assert api.reach(rig, part, ball, frame=10, length=10, release=True).frames == (10, 70)
    for frame in (20, 33.5, 60):
        motion, goal = motion_of(rig, [frame]), TO_NUDES @ ball.location
        if part == "gaze":
            assert angle(axes(motion, "head")[0, :, 2], goal - centres(motion, "head")[0]) < 2
        else:
            assert np.linalg.norm(centres(motion, part)[0] - goal) < 10
    assert poses(rig, [5, 75]) == pytest.approx(danced, abs=0.01)
    assert fastest(motion_of(rig, np.arange(8, 73, 0.5))) < 4


@pytest.mark.parametrize("figure", ["woman", "frog"])
def test_handles_drag_hands_and_feet_and_bake(figure):
    rig = api.add_figure(figure, skin="STICK").armatures[0]
    before, start = census()["objects"], motion_of(rig, [1])
    bpy.ops.nudes.add_handles()
    assert np.abs(motion_of(rig, [1]).centres - start.centres).max() < 6
    moves = {
        "lhand": (-0.2, -0.25, 0.2),
        "rhand": (0.1, 0, 0.1),
        "lfoot": (0, 0, 0.25),
        "rfoot": (-0.2, -0.3, 0.3),
    }
    handles = api.add_handles(rig)
    for part, move in moves.items():
        handles[part].keyframe_insert("location", frame=1)
        handles[part].location = np.add(handles[part].location, move)
        handles[part].keyframe_insert("location", frame=12)
    dragged = motion_of(rig, [4, 7.5, 12])
    for part, move in moves.items():
        joint, limb = (
            part[0] + each for each in (("wrist", "arm") if "hand" in part else ("ankle", "leg"))
        )
        assert joints(dragged, joint)[-1] - joints(start, joint)[0] == pytest.approx(
            TO_NUDES @ move, abs=2
        )
        assert flexion(dragged, limb)[-1] > 30
    bpy.ops.nudes.bake_handles()
    assert census()["objects"] == before
    assert not any(bone.constraints for bone in rig.pose.bones)
    assert np.abs(motion_of(rig, [4, 7.5, 12]).centres - dragged.centres).max() < 1.5


@pytest.mark.parametrize("is_walking", [False, True])
def test_a_fall_keeps_its_speed_and_comes_to_rest_on_the_floor(rig, is_walking):
    if is_walking:
        api.walk(rig, 6)
    before, speed = census(), np.diff(motion_of(rig, [59, 60]).centres_of_mass(), axis=0)[0]
    bpy.ops.nudes.fall(frame=60)
    motion = whole(rig, step=1)
    assert np.diff(motion.centres_of_mass()[:2], axis=0)[0, ::2] == pytest.approx(speed[::2], abs=8)
    assert motion.centres[-1, :, 1].max() < 600
    assert abs(heights(motion)[-1]) < 2 > sinking(motion)
    assert np.abs(np.diff(motion.centres[-3:], axis=0)).max() < 4
    assert max(past_limits(motion).values(), default=0) < 2
    assert all(b.location.length == 0 for b in rig.pose.bones if b.name != "pelvis")
    assert {k: v for k, v in census().items() if k != "actions"} == {
        k: v for k, v in before.items() if k != "actions"
    }
    assert bpy.context.scene.rigidbody_world is None


def test_one_arm_drops_and_the_rest_goes_on(rig):
    api.import_file(EXAMPLES / "port-de-bras.ben", onto=rig)
    danced = motion_of(rig, [100, 130])
    api.fall(rig, frame=90, part="luarm", length=40)
    motion = motion_of(rig, [100, 130])
    assert angle(joints(motion, "lwrist")[1] - joints(motion, "lshldr")[1], (0, -1, 0)) < 25
    assert centres(motion, "rhand") == pytest.approx(centres(danced, "rhand"), abs=0.01)


def test_with_tone_a_pushed_figure_yields_and_recovers(rig):
    head = centres(whole(rig, api.fall(rig, tone=0.6, push=(0, 2, 0)), 1), "head")
    assert head[0, 2] - head[:, 2].min() > 80
    assert np.linalg.norm(head[-1] - head[0]) < 50


def test_with_tone_a_swung_arm_follows_through(rig):
    api.command(rig, "linear 5 12 flex luarm lshldr 70")
    swung = centres(motion_of(rig, [20]), "lhand")[0]
    hand = centres(whole(rig, api.fall(rig, frame=2, part="luarm", tone=0.8), 1), "lhand")
    assert hand[:, 1].max() > hand[-1, 1] + 20
    assert np.linalg.norm(hand[-1] - swung) < 120


def test_a_join_lines_up_and_keeps_planted_feet_planted(rig, script):
    api.import_file(
        script(
            score("position fifth; facing 6", "", "position demi-plie", "position stand", ""),
            "a.ben",
        ),
        onto=rig,
    )
    dance, alone = rig.animation_data.action, whole(rig, step=1)
    walk = api.walk(rig, 2, frame=49).action
    bpy.ops.nudes.blend(first=walk.name, second=dance.name, transition=12)
    motion = whole(rig)
    assert_grounded(motion)
    assert fastest(motion) < 6
    assert turns_per_sample(motion).max() < 15
    assert angle(axes(motion, "pelvis")[-1, :, 2], (-1, 0, 0)) < 3
    assert centres(motion, "pelvis")[-1, 0] == pytest.approx(-2000, abs=250)
    assert flexion(motion, "rleg")[-1 - 4 * 24] == pytest.approx(flexion(alone, "rleg")[-25], abs=1)


def test_a_join_in_mid_stride(rig):
    walk = api.walk(rig, 4).action
    cut = walk.copy()
    del cut["nudes"]
    for curve in cut.layers[0].strips[0].channelbags[0].fcurves:
        curve.keyframe_points.insert(60, curve.evaluate(60)).interpolation = "LINEAR"
        while curve.keyframe_points[-1].co.x > 60:
            curve.keyframe_points.remove(curve.keyframe_points[-1], fast=True)
    motion = whole(rig, api.blend(rig, cut, walk))
    assert_grounded(motion)
    assert fastest(motion) < 7


def test_a_layer_moves_only_its_parts(rig):
    walk = api.walk(rig, 4).action
    walked = motion_of(rig, [70])
    api.import_file(EXAMPLES / "adage.ben", onto=rig)
    dance, danced = rig.animation_data.action, motion_of(rig, [70])
    bpy.ops.nudes.blend(mode="LAYER", first=walk.name, second=dance.name, parts="ruarm, head")
    motion = motion_of(rig, [70])
    for role in ("lfoot", "rfoot", "lhand", "chest"):
        assert centres(motion, role) == pytest.approx(centres(walked, role), abs=1.5)
    first, second = (
        axes(each, "shldrs")[0].T @ axes(each, "rlarm")[0] for each in (motion, danced)
    )
    assert first == pytest.approx(second, abs=0.01)
