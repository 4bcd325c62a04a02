"""Taking hold of things, carrying them and letting go, measured on the evaluated skin."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import bone_point, census, go_to, motion_of, poses, vertices
from helpers.blender.handling import DIGITS, carriers, gaps, skin_of, thing
from helpers.travelling import foot_slip, sinking

from nudes_addon import api

pytestmark = pytest.mark.usefixtures("add_on")


@pytest.fixture
def rig():
    return api.add_figure(skin="ELLIPSOID").armatures[0]


def assert_held(rig, held, sides="R", fingers=2):
    for side in sides:
        (thumb, *others), deepest = gaps(rig, held, side)
        assert thumb < 2
        assert sum(gap < 2 for gap in others) >= fingers
        assert deepest > -2


def place(held, frame):
    go_to(frame)
    return np.array(held.matrix_world.translation)


@pytest.mark.parametrize(
    ("figure", "skin", "kind", "size", "sides", "fingers"),
    [
        ("woman", "SMOOTH", "sphere", 0.02, "R", 1),
        ("man", "SMOOTH", "sphere", 0.08, "R", 2),
        ("woman", "ELLIPSOID", "sphere", 0.3, "RL", 2),
        ("man", "ELLIPSOID", "cylinder", 0.02, "R", 2),
        ("woman", "SMOOTH", "cylinder", 0.06, "R", 2),
        ("man", "ELLIPSOID", "cylinder", 0.3, "RL", 2),
        ("man", "ELLIPSOID", "box", 0.02, "R", 1),
        ("woman", "ELLIPSOID", "box", 0.07, "R", 2),
        ("woman", "SMOOTH", "box", 0.3, "RL", 2),
        ("woman", "SMOOTH", "monkey", 0.12, "R", 2),
        ("man", "ELLIPSOID", "ring", 0.12, "R", 2),
    ],
)
def test_the_digits_close_until_they_touch_and_stay_so(figure, skin, kind, size, sides, fingers):
    rig, held = api.add_figure(figure, skin=skin).armatures[0], thing(kind, size)
    assert not api.grasp(rig, held, hand="right", frame=1).notices
    for frame in (21, 41):
        go_to(frame)
        assert_held(rig, held, sides, fingers)
    if fingers == 1:
        assert gaps(rig, held, "R")[0][2:].min() > 5
    if sides == "R":
        assert np.linalg.norm(bone_point(rig, "hand.L") - bone_point(rig, "hand.R")) > 200


def test_a_thing_is_carried_to_a_place_and_left_there(rig):
    held = thing("cylinder", 0.04)
    start, there = place(held, 1), (-0.35, -0.3, 1.2)
    before = poses(rig, [1])
    made = api.grasp(rig, held, to=there, frame=1, release=True)
    assert made.frames == (1, 61)
    for frame in (1, 12, 21):
        assert place(held, frame) == pytest.approx(start, abs=1e-4)
    for frame in (40.9, 41, 50, 90):
        assert place(held, frame) == pytest.approx(there, abs=0.002)
    for frame in (*range(10, 21, 2), *range(42, 54, 2)):
        go_to(frame)
        assert gaps(rig, held, "R")[1] > -4
    assert np.abs(poses(rig, [61]) - before).max() < 1


def test_a_thing_is_picked_off_the_floor_taken_on_a_walk_and_let_go(rig):
    held = thing("sphere", 0.07, (-0.12, -0.35, 0.035))
    bpy.context.view_layer.objects.active = rig
    rig.select_set(True)
    assert bpy.ops.nudes.grasp(frame=1) == {"FINISHED"}
    motion = motion_of(rig, np.arange(1, 41.0))
    assert foot_slip(motion) < 5
    assert sinking(motion) < 2
    assert place(held, 41)[2] > 0.9
    last = api.walk(rig, 2, frame=41).frames[1]
    go_to(70)
    assert_held(rig, held)
    assert bpy.ops.nudes.release(frame=70) == {"FINISHED"}
    assert place(held, last) == pytest.approx(place(held, 70), abs=1e-4)
    assert place(held, 69) == pytest.approx(place(held, 70), abs=0.15)


@pytest.mark.parametrize(("shape", "size", "sides"), [("cylinder", 0.06, "R"), ("box", 0.25, "LR")])
def test_a_thing_is_kept_up_and_level_on_a_walk(rig, shape, size, sides):
    held = thing(shape, size)
    api.grasp(rig, held, frame=1)
    go_to(41)
    before, head = held.matrix_world.copy(), rig.pose.bones["head"]
    assert np.degrees(head.matrix_basis.to_quaternion().angle) < 1  # it has looked up again
    last = api.walk(rig, 2, frame=41).frames[1]
    for frame in np.linspace(41, last, 7):
        go_to(frame)
        assert held.matrix_world.translation.z == pytest.approx(before.translation.z, abs=0.08)
        assert np.degrees(held.matrix_world.col[2].xyz.angle(before.col[2].xyz)) < 10
        assert all(abs(gaps(rig, held, side)[1]) < 3 for side in sides)


def test_an_open_scene_exports_as_one_clip(rig, tmp_path):
    held = thing("sphere", 0.07)
    api.grasp(rig, held, frame=1)
    bpy.context.scene.frame_end = last = int(api.walk(rig, 1, frame=41).frames[1])
    name, there, hand = held.name, place(held, last), rig.pose.bones["hand.R"].head.copy()
    one_clip = {"export_animation_mode": "SCENE", "export_anim_scene_split_object": False}
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "a.glb"), **one_clip)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "a.glb"))
    assert place(bpy.data.objects[name], last) == pytest.approx(there, abs=0.001)
    (again,) = (each for each in bpy.data.objects if each.type == "ARMATURE")
    assert (again.matrix_world @ again.pose.bones["hand.R"].head - hand).length < 0.001


def test_the_hand_goes_with_a_thing_that_moves_by_itself(rig):
    held = thing("cylinder", 0.04)
    held.keyframe_insert("location", frame=21)
    held.location.z += 0.25
    held.keyframe_insert("location", frame=50)
    api.grasp(rig, held, frame=1)
    assert not held.constraints
    for frame in (21, 35, 50):
        go_to(frame)
        assert_held(rig, held)


def near_digits(one, other):
    """Of one's hands, those digits whose skin is at the other's."""
    theirs, own = vertices(skin_of(other)), vertices(skin_of(one))
    theirs = theirs[[name.startswith(("hand", *DIGITS)) for name in carriers(skin_of(other))]]
    names = carriers(skin_of(one))
    return [
        digit
        for digit in DIGITS
        if np.linalg.norm(own[np.char.startswith(names, digit)][:, None] - theirs, axis=2).min() < 4
    ]


def test_a_dancer_takes_anothers_hand(rig):
    other = api.add_figure("man", skin="ELLIPSOID", location=(0, -0.7, 0), hands=True).armatures[0]
    other.rotation_euler.z = np.pi
    api.reach(other, "lhand", (-0.2, -0.35, 1.1), frame=1, length=10)
    api.grasp(rig, other, frame=5)
    go_to(25)
    found = near_digits(rig, other)
    assert "thumb" in found
    assert len(found) >= 3


def test_a_hold_in_a_laban_score_closes_the_fingers_on_the_partner(script):
    text = (
        "laban 1\ndancer Anna\nat -0.35 0\nstart\n  step both place middle\nbar 1\n"
        "  1 right hand grasps left hand of Ben held\n  4 head normal\n"
        "dancer Ben\nfigure man\nat 0.35 0\nstart\n  step both place middle\n"
    )
    anna, ben = api.import_file(script(text, "hold.laban"), skin="ELLIPSOID", hands=True).armatures
    go_to(30)
    assert any(anna.pose.bones[f"{digit}2.R"].rotation_euler.x > 0.2 for digit in DIGITS)
    assert not any(anna.pose.bones[f"{digit}2.L"].rotation_euler.x for digit in DIGITS)
    assert len(near_digits(anna, ben)) >= 3


@pytest.mark.parametrize(
    ("made", "options", "words"),
    [
        (("sphere", 0.07, (0, -3, 1)), {}, "out of reach by"),
        (("sphere", 0.25), {"grip": "pinch"}, "cannot be held in a pinch grip"),
        (("sphere", 0.07), {"grip": "clutch"}, "grip"),
        (("sphere", 0.07), {"to": (1, 2)}, "a point's x, y and z"),
        (None, {}, "cannot grasp itself"),
    ],
)
def test_a_grasp_that_cannot_be_made_changes_nothing(rig, made, options, words):
    held = thing(*made) if made else rig
    before = census(), len(rig.data.bones)
    with pytest.raises(api.NudesError, match=words):
        api.grasp(rig, held, **options)
    assert (census(), len(rig.data.bones)) == before
    assert not held.constraints


def test_there_is_nothing_to_let_go_of(rig):
    with pytest.raises(api.NudesError, match="holds nothing in frame 1"):
        api.release(rig)


def test_fingers_lie_flat_while_the_hand_bears_weight(script):
    text = "laban 4\ntempo 60\nstart\nfloor all-fours\nbar 1\n2 floor kneel\n"
    (rig,) = api.import_file(script(text, "floor.laban"), skin="ELLIPSOID", hands=True).armatures

    def fingers(frame):
        go_to(frame)
        bones = [rig.pose.bones[f"{digit}3.R"] for digit in DIGITS[1:]]
        return [(rig.matrix_world @ bone.tail).z for bone in bones], bones[1].rotation_euler.x

    tips, flat = fingers(10)
    assert min(tips) > -0.01 and max(tips) < 0.03
    assert fingers(70)[1] > flat + 0.1
