"""Adding figures, and changing their proportions."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import (
    TO_NUDES,
    Parts,
    bone_point,
    census,
    go_to,
    keys,
    meshes,
    middle,
    vertices,
)
from helpers.support import BALLS, EXAMPLES, FIGURES

from nudes_addon import api

CHANGES = [{"height": 1.15}, {"spine": 1.3, "width": 1.2}, {"waist": 0.7, "depth": 0.8}]


def walker(**options):
    return api.import_file(EXAMPLES / "walk.n", **options).armatures[0]


def skin_at(rig, frame):
    go_to(frame)
    return vertices(rig.children[0])


def test_add_figure_stands_the_woman_at_the_cursor(add_on):
    bpy.context.scene.cursor.location = (1, 2, 0)
    assert bpy.ops.nudes.add_figure() == {"FINISHED"}
    rig = bpy.context.object
    assert (rig.name, rig.location[:], rig.animation_data) == ("woman", (1, 2, 0), None)
    assert not bpy.data.cameras


def test_scenery_comes_along_and_a_missing_role_is_named(script):
    text = (FIGURES / "frog.n").read_text(encoding="utf-8").removesuffix("stop\n")
    text += "figure rock 1 stone\nellipsoid stone 90 50 90\nrepeat 0 1 moveto rock stone 700 50 0\n"
    text += "repeat 0 1 moveby every world 100 200 300\n"
    added = api.add_figure(script(text), skin="ELLIPSOID")
    parts = Parts().at(1)
    assert middle(parts["stone"]) == pytest.approx([700, 50, 0], abs=0.1)
    assert parts["lfoot"][:, 1].min() == pytest.approx(0, abs=0.5)
    assert not added.notices
    assert "'lfoot'" in str(api.add_figure(script(BALLS)).notices[0])


@pytest.mark.parametrize("change", CHANGES)
def test_new_proportions_keep_the_walk_on_the_floor(change):
    rig = walker()
    frames = np.arange(1, 100, 1.5)

    def feet():
        """By frame: the lowest point, and where the balls of the feet are."""
        return np.array(
            [
                [
                    skin_at(rig, f)[:, 1].min(),
                    *bone_point(rig, "toes.L"),
                    *bone_point(rig, "toes.R"),
                ]
                for f in frames
            ]
        )

    before, turns = feet(), {k: v for k, v in keys(rig).items() if "rotation" in k[0]}
    api.set_proportions(rig, **change)
    after = feet()
    assert turns == {k: v for k, v in keys(rig).items() if "rotation" in k[0]}
    assert np.abs(after[:, 0] - before[:, 0]).max() < 1.5
    for foot in (slice(1, 4), slice(4, 7)):
        was, now = (
            np.linalg.norm(np.diff(each[:, foot], axis=0), axis=1) for each in (before, after)
        )
        assert (was < 0.5).sum() > 10
        assert now[was < 0.5].max() < 5


def test_a_longer_shin_lifts_the_body():
    rig = api.add_figure("man", skin="ELLIPSOID").armatures[0]
    top = skin_at(rig, 1)[:, 1].max()
    api.set_segment(rig, "lleg", length=1.2, girth=1.5, both_sides=True)
    shin = 210 + 242  # as the script declares it
    assert rig.data.bones["leg.R"].length == pytest.approx(1.2 * shin / 1000, abs=0.001)
    heights = skin_at(rig, 1)[:, 1]
    assert (heights.min(), heights.max() - top) == pytest.approx((0, 0.2 * shin), abs=3)


@pytest.mark.parametrize("skin", ["ELLIPSOID", "SMOOTH"])
def test_changing_back_is_exact(tmp_path, skin):
    rig = walker(skin=skin)
    written, points = keys(rig), skin_at(rig, 37)
    for change in CHANGES:
        api.set_proportions(rig, **change)
    api.set_segment(rig, "lthigh", length=1.3)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "walk.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "walk.blend"))
    rig = bpy.data.objects["walker"]
    api.set_proportions(rig, height=1, width=1, depth=1, spine=1, waist=1)
    api.set_segment(rig, "lthigh", length=1)
    assert keys(rig) == written
    assert np.abs(skin_at(rig, 37) - points).max() < 0.01


def test_keys_edited_by_hand_outlast_the_next_change():
    rig = walker()
    api.set_proportions(rig, height=2)
    go_to(200)
    pelvis = rig.pose.bones["pelvis"]
    pelvis.location.y += 1
    pelvis.keyframe_insert("location", frame=200)
    api.set_proportions(rig, height=1)
    assert skin_at(rig, 200)[:, 1].min() == pytest.approx(500, abs=2)


def test_strips_and_euler_keys_keep_their_footing():
    rig = api.add_figure(skin="ELLIPSOID").armatures[0]
    for name, angle in (("thigh", -1.0), ("leg", 2.0), ("foot", -1.0)):
        for side in "LR":
            bone = rig.pose.bones[f"{name}.{side}"]
            bone.rotation_mode, bone.rotation_euler.x = "XYZ", angle
            bone.keyframe_insert("rotation_euler", frame=1)
    rig.pose.bones["pelvis"].location.y = -skin_at(rig, 1)[:, 1].min() / 1000
    rig.pose.bones["pelvis"].keyframe_insert("location", frame=1)
    animation = rig.animation_data
    animation.nla_tracks.new().strips.new("plié", 1, animation.action)
    animation.action = None
    api.set_segment(rig, "lthigh", length=1.5, both_sides=True)
    assert skin_at(rig, 1)[:, 1].min() == pytest.approx(0, abs=1.5)


def test_a_linked_duplicate_is_left_as_it_was():
    rig = walker()
    rig.children[0].select_set(True)
    bpy.ops.object.duplicate(linked=True)
    twin = bpy.context.object
    points = skin_at(rig, 50)
    api.set_proportions(twin, height=1.5)
    assert (skin_at(rig, 50) == points).all()
    assert np.ptp(skin_at(twin, 50)[:, 1]) == pytest.approx(1.5 * np.ptp(points[:, 1]), abs=2)


def test_the_centre_of_mass_at_any_frame():
    motion = api.read_motion(EXAMPLES / "walk.n")
    rig = walker(location=(1, 0, 0))
    go_to(3)
    found = TO_NUDES @ api.centre_of_mass(rig, 60)
    wanted = motion.centres_of_mass()[motion.frames == 60][0]
    assert found == pytest.approx(wanted - (1000, 0, 0), abs=1)
    assert bpy.context.scene.frame_current == 3


@pytest.mark.parametrize("figure", ["woman", "horse"])
def test_a_saved_preset_gives_the_same_figure(add_on, tmp_path, figure):
    bpy.ops.nudes.add_figure(figure=figure)
    bpy.ops.nudes.set_proportions(height=0.9, mass=50)
    bpy.ops.nudes.set_proportions(width=1.1)
    bpy.ops.nudes.set_segment(part="neck", length=1.4)
    first = bpy.context.object
    bpy.ops.nudes.save_figure(name="Zoë 2")
    bpy.ops.nudes.add_figure(figure="Zoë 2")
    assert api.centre_of_mass(bpy.context.object) == pytest.approx(
        api.centre_of_mass(first), abs=1e-5
    )
    old, new = (np.percentile(vertices(each), [0, 100], axis=0) for each in meshes())
    assert new == pytest.approx(old, abs=1)
    saved = api.read_motion(tmp_path / "Zoë 舞/Zoë 2.n")
    original = api.read_motion(FIGURES / f"{figure}.n")
    assert saved.figure.masses().sum() == pytest.approx(50)
    assert (saved.colours[0] == original.colours[0]).all()
    assert [j.limits for j in saved.joints] == [j.limits for j in original.joints]


def test_a_change_keeps_the_mode_and_the_selection(add_on):
    bpy.ops.nudes.add_figure(skin="METABALL")
    rig = bpy.context.object
    bpy.ops.object.mode_set(mode="POSE")
    rig.data.bones.active = rig.data.bones["neck"]
    bpy.ops.nudes.set_segment(length=2)
    assert (bpy.context.object, rig.mode, rig.data.bones.active.name) == (rig, "POSE", "neck")
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.view_layer.objects.active = rig.children[3]
    rig.children[3].select_set(True)
    bpy.ops.nudes.set_skin(skin="STICK")
    assert bpy.context.object == rig


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rig: api.set_proportions(rig, height=0), "height is a factor from"),
        (lambda rig: api.set_proportions(rig, mass=float("nan")), "the mass must be"),
        (lambda rig: api.set_segment(rig, "lthig", length=2), "did you mean 'lthigh'"),
        (lambda rig: api.set_build(rig, 2), "the build must be from -1 to 1"),
        (lambda rig: api.set_skin(rig, "fur"), "unknown skin"),
        (lambda rig: api.set_skin("walker", "STICK"), "not a NUDES figure"),
        (lambda rig: (rig.hide_set(True), api.set_skin(rig, "SMOOTH")), "is hidden"),
    ],
)
def test_a_bad_change_changes_nothing(change, message):
    rig = walker()
    before, points = census(), skin_at(rig, 20)
    with pytest.raises(api.NudesError, match=message):
        change(rig)
    assert census() == before and (skin_at(rig, 20) == points).all()


@pytest.mark.parametrize(
    "name",
    ["set_skin", "set_proportions", "set_segment", "set_build", "centre_of_mass", "save_figure"],
)
def test_an_operator_says_that_it_needs_a_figure(add_on, name):
    with pytest.raises(RuntimeError, match="Select a NUDES figure"):
        getattr(bpy.ops.nudes, name)()
