"""The Collisions panel: a scene's figures, meshes and skins."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import census, fcurves, motion_of, poses
from helpers.support import BALLS, EXAMPLES, posed
from helpers.travelling import foot_slip, past_limits

from nudes_addon import api

pytestmark = pytest.mark.usefixtures("add_on")

# The small ball is at x = 10 * (frame - 11) mm, half a metre up.
ROLLING = (
    "figure one 1 red\nellipsoid red 10 10 10\n"
    "repeat 0 1 moveto one red -100 500 0\nlinear 1 21 moveby one world 200 0 0\n"
)
INTO_THIGH = posed("woman") + (
    "quadratic 20 30 abduct luarm lshldr -14\nquadratic 34 44 abduct luarm lshldr 14\n"
    "quadratic 60 80 flex ruarm rshldr 40"
)
# A ball comes into her belly, where no limb can help.
PRODDED = (
    "figure one 1 red\nellipsoid red 50 50 50\n"
    + posed("woman")
    + (
        "repeat 0 1 moveto one red 0 950 300\n"
        "quadratic 20 32 moveby one world 0 0 -175\nquadratic 36 48 moveby one world 0 0 175\n"
    )
)


@pytest.fixture
def settings():
    return bpy.context.scene.nudes_collisions


def load(script, text, skin="STICK", **options):
    return api.import_file(script(text), skin=skin, **options).armatures[0]


def box(location, half):
    bpy.ops.mesh.primitive_cube_add(location=location)
    bpy.context.object.scale = half
    return bpy.context.object


def key_values(action):
    return [[tuple(key.co) for key in curve.keyframe_points] for curve in fcurves(action)]


def test_the_scene_has_the_files_events_in_metres(script):
    load(script, INTO_THIGH)
    written = {e.parts: e for e in api.collisions(script(INTO_THIGH))}
    played = {e.parts: e for e in api.find_collisions()}
    assert played.keys() == written.keys() != set()
    for parts, event in played.items():
        assert event.depth == pytest.approx(written[parts].depth / 1000, abs=3e-4)
        assert event.first == pytest.approx(written[parts].first, abs=1)
        assert event.point[2] == pytest.approx(written[parts].point[1] / 1000, abs=3e-3)


def test_the_list_jumps_and_the_markers_are_replaced(script, settings):
    load(script, INTO_THIGH)
    scene = bpy.context.scene
    scene.timeline_markers.new("mine", frame=3)
    for _ in range(2):
        assert bpy.ops.nudes.find_collisions(markers=True) == {"FINISHED"}
    assert len(scene.timeline_markers) == 1 + len(settings.events) > 1
    assert scene.frame_current == 1
    settings.index = 0
    assert 30 <= scene.frame_current <= 34
    count = len(settings.events)
    bpy.ops.nudes.add_collision_rule()
    bpy.ops.nudes.find_collisions()
    assert len(settings.events) == count - 1
    assert [marker.name for marker in scene.timeline_markers] == ["mine"]
    bpy.ops.nudes.remove_collision_rule(number=0)
    bpy.ops.nudes.find_collisions()
    assert len(settings.events) == count


def test_a_wrong_rule_or_no_figure_is_an_error_that_changes_nothing(script, settings):
    with pytest.raises(RuntimeError, match="no NUDES figure"):
        bpy.ops.nudes.find_collisions()
    load(script, INTO_THIGH)
    settings.rules.add().first = "lhnad"
    before = census()
    with pytest.raises(RuntimeError, match="nothing is called"):
        bpy.ops.nudes.fix_collisions()
    assert census() == before


def test_allow_in_a_script_holds_in_the_scene(script):
    load(script, INTO_THIGH + "\nrepeat 0 1 allow world world")
    assert api.find_collisions() == []


def test_figures_that_are_moved_and_scaled(script):
    one, two = (load(script, ROLLING, global_scale=scale) for scale in (0.001, 0.002))
    assert api.find_collisions() == []
    two.scale, two.location = (0.5, 0.5, 0.5), (one.location.x, 0.015, 0)
    (event,) = api.find_collisions()
    assert event.parts == (f"{one.name}:red", f"{two.name}:red")
    assert (event.first, event.last, event.depth) == (1, 21, pytest.approx(0.005, abs=1e-5))
    assert event.direction == pytest.approx((0, -1, 0), abs=1e-3)


def test_against_a_mesh(script, settings):
    load(script, ROLLING)
    shelf = box((0, 0, 0.395), (0.02, 0.5, 0.1))
    (event,) = api.find_collisions()
    assert event.parts == ("red", "Cube")
    assert (event.first, event.last, event.depth) == (9, 13, pytest.approx(0.005, abs=1e-5))
    assert event.direction == pytest.approx((0, 0, 1), abs=1e-4)
    shelf.hide_set(True)
    assert api.find_collisions() == []


@pytest.mark.parametrize("mirror", [1, -1])
def test_wholly_inside_a_mesh(script, mirror):
    load(script, ROLLING)
    box((0, 0, 0.45), (mirror, 1, 0.1))
    (event,) = api.find_collisions()
    assert (event.first, event.last, event.depth) == (1, 21, pytest.approx(0.06, abs=1e-5))


def test_through_a_thin_wall_between_frames(script):
    load(script, ROLLING.replace("linear 1 21", "linear 4 5"))
    bpy.ops.mesh.primitive_plane_add(location=(0, 0, 0.5), rotation=(0, np.pi / 2, 0))
    (event,) = api.find_collisions()
    assert event.worst == pytest.approx(4.5, abs=0.01)


def test_a_mesh_that_moves(script):
    load(script, ROLLING)
    lid = box((0, 0, 0.7), (1, 1, 0.1))
    for frame, height in ((1, 0.7), (14, 0.7), (15, 0.605), (16, 0.7)):
        lid.location.z = height
        lid.keyframe_insert("location", frame=frame)
    (event,) = api.find_collisions()
    assert (event.first, event.last, event.depth) == (15, 15, pytest.approx(0.005, abs=1e-5))


def test_a_sensor_goes_with_its_part(script):
    rig = load(script, ROLLING)
    box((0, 0, 0.395), (0.015, 0.5, 0.1))
    for each in bpy.context.selected_objects:
        each.select_set(False)
    rig.select_set(True)
    bpy.context.view_layer.objects.active = rig
    start = np.array(rig.matrix_world @ rig.pose.bones["red"].center)[0]
    bpy.context.scene.cursor.location = (np.sign(start) * 0.1, 0, 0.51)
    bpy.ops.nudes.add_sensor()
    assert api.find_collisions() == []
    bpy.context.scene.cursor.location.z = 0.492
    bpy.ops.nudes.add_sensor()
    (event,) = api.find_collisions()
    assert (event.first, event.last, event.depth) == (10, 12, pytest.approx(0.003, abs=1e-5))


def test_smooth_skins_as_meshes(script):
    load(script, INTO_THIGH, skin="SMOOTH")
    events = api.find_collisions(skins=True)
    assert {"lhand", "lthigh"} in [set(event.parts) for event in events]
    assert all(20 < event.first <= event.last < 44 for event in events)
    deepest = max(event.depth for event in api.find_collisions())
    assert max(event.depth for event in events) == pytest.approx(deepest, rel=0.5)


@pytest.mark.parametrize("fps", [24, 60])
def test_a_fix_lies_over_the_original_action(script, settings, fps):
    bpy.context.scene.render.fps = fps
    rig = load(script, INTO_THIGH)
    original, frames = rig.animation_data.action, np.arange(1, 81)
    keys, before = key_values(original), poses(rig, frames)
    assert bpy.ops.nudes.fix_collisions() == {"FINISHED"}
    assert len(settings.events) == 0
    assert api.find_collisions() == []
    assert rig.animation_data.nla_tracks[0].strips[0].action == original
    assert key_values(original) == keys
    moved = np.abs(poses(rig, frames) - before).reshape(len(frames), -1).max(axis=1)
    assert moved[31] > 10
    assert moved[(frames < 23 - 0.6 * fps) | (frames > 41 + 0.6 * fps)].max(initial=0) < 0.01
    assert past_limits(motion_of(rig, frames)) == {}
    rig.animation_data.action = None
    assert poses(rig, frames) == pytest.approx(before, abs=0.01)


def test_a_fix_shifts_whole_bodies_as_it_does_without_blender(script):
    path, frames = script(PRODDED), [10, 28, 34, 40]
    bpy.context.scene.render.fps = 20
    written, fixed = (api.read_motion(path, fix_collisions=each) for each in (False, True))
    wanted = fixed.at_frames(frames).centres - written.at_frames(frames).centres
    assert np.linalg.norm(wanted[2, written.parts.index("pelvis")]) > 5
    rigs = api.import_file(path, skin="STICK").armatures
    her = next(rig for rig in rigs if "pelvis" in rig.pose.bones)
    before = motion_of(her, frames)
    # The shifts are found in the world, and keyed in each figure's own space.
    platform = bpy.data.objects.new("platform", None)
    bpy.context.scene.collection.objects.link(platform)
    for rig in rigs:
        rig.parent = platform
    platform.location, platform.rotation_euler.z = (2, 1, 0), 2.0
    assert api.fix_collisions() == []
    platform.location, platform.rotation_euler.z = (0, 0, 0), 0
    wanted = wanted[:, [written.parts.index(part) for part in before.parts]]
    assert motion_of(her, frames).centres - before.centres == pytest.approx(wanted, abs=1)


def test_fixing_what_is_clear_changes_nothing(script):
    api.import_file(EXAMPLES / "crossing.ben", skin="STICK")
    before = census()
    assert api.fix_collisions() == []
    assert census() == before


def test_a_walkers_arm_goes_round_a_post():
    rig = api.add_figure(skin="STICK").armatures[0]
    first, last = api.walk(rig, 4).frames
    assert api.find_collisions() == []
    box((0.23, -2, 0.5), (0.04, 0.04, 0.5))
    assert api.find_collisions()
    assert api.fix_collisions() == []
    assert foot_slip(motion_of(rig, np.arange(first, last, 0.5))) < 5


def test_the_import_option(script):
    bpy.ops.import_scene.nudes(filepath=str(script(INTO_THIGH)), fix_collisions=True)
    assert api.find_collisions() == []
    assert api.find_collisions(depth=0.004, touches=True, exclude=["floor"])


def test_an_import_tells_what_is_left(script):
    text = BALLS + "repeat 0 1 moveto one red 0 500 0\nlinear 0 5 moveto two blue 0 500 0"
    (notice,) = api.import_file(script(text), fix_collisions=True).notices
    assert "red is still in blue" in str(notice)
