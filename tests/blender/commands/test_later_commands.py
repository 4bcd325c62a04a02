"""A command shows over generated motion, and is worked out against the pose that is there."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import census, fcurves, go_to, motion_of, poses, text_named
from helpers.blender.handling import thing
from helpers.dancing import angle, axes, centres, flexion, heights, score
from helpers.support import EXAMPLES, ROOT
from helpers.travelling import foot_slip

from nudes_addon import api
from nudes_addon.blender.rig.rig import Rig
from nudes_addon.problems import HandEditedError

pytestmark = pytest.mark.usefixtures("add_on")

SHORT = score("position fifth", "facing 8; position arms-second", "")
BEND = "linear {} {} flex llarm lelbow 60"


@pytest.fixture(params=["a score", "a command", "neither"])
def rig(request, script):
    figure = api.add_figure(skin="STICK").armatures[0]
    if request.param == "a score":
        api.import_file(script(SHORT, "short.ben"), onto=figure)
    if request.param == "a command":
        api.command(figure, "linear 1 12 abduct ruarm rshldr 50")
    return figure


@pytest.fixture
def bare():
    return api.add_figure(skin="STICK").armatures[0]


def walk(rig, frame, metres=1):
    return int(api.walk(rig, metres, frame=frame).frames[1]) + 1


def elbow(rig, *frames):
    return flexion(motion_of(rig, frames), "larm")


def test_commands_and_walks_follow_each_other_in_any_order(rig):
    end = walk(rig, 30)
    walked, bent = poses(rig, range(1, end, 3)), elbow(rig, end)
    api.command(rig, BEND.format(end, end + 10))
    assert elbow(rig, end + 5, end + 10) - bent == pytest.approx((30, 60), abs=1)

    bpy.ops.nudes.face(point="6", frame_start=end, frame_end=end + 10)
    assert poses(rig, range(1, end, 3)) == pytest.approx(walked, abs=0.01)
    turned = motion_of(rig, [end + 10])
    assert angle(axes(turned, "pelvis")[0, :, 0], (0, 0, 1)) < 0.1

    last = walk(rig, end + 10)
    way = centres(motion_of(rig, [last]), "pelvis") - centres(turned, "pelvis")
    assert way[0, ::2] == pytest.approx((-1000, 0), abs=40)

    span = f"linear {last} {last + 5}"
    api.command(rig, f"{span} bendto ruarm rshldr world 0 0 90")
    assert abs(axes(motion_of(rig, [last + 5]), "ruarm")[0, 2, 1]) > 0.9999
    api.command(
        rig, f"{span} moveby woman world 0 300 0\nlinear {last + 5} {last + 9} ground woman"
    )
    lowest = heights(motion_of(rig, [last + 5, last + 9]))
    assert lowest == pytest.approx((300, 0), abs=2)


def test_a_turn_carries_the_walk_that_is_under_it(bare):
    end = walk(bare, 10, 2)
    api.command(bare, "linear 1 8 spinby woman pelvis world 90 y")
    motion = motion_of(bare, np.arange(8, end, 0.37))
    assert np.diff(centres(motion, "pelvis")[[0, -1], ::2], axis=0)[0] == pytest.approx(
        (2000, 0), abs=20
    )
    assert foot_slip(motion) < 5


def test_a_touch_goes_by_the_pose_after_a_reach(bare):
    api.reach(bare, "lhand", (0.55, 0, 1.1), frame=1)
    api.command(bare, "linear 21 31 touch lhand lthigh lhand shldrs lshldr z")
    (event,) = (
        each
        for each in api.find_collisions(
            frames=(31, 32), touches=True, include=[("lhand", "lthigh")]
        )
        if set(each.parts) == {"lhand", "lthigh"}
    )
    assert event.is_touch


def test_a_reload_works_the_commands_out_again(script):
    path = script(score("position fifth", "position arms-second", "", ""), "short.ben")
    rig = api.import_file(path, skin="STICK").armatures[0]
    api.reach(rig, "gaze", (1, -1, 1.5), frame=5, length=10, hold=20)
    api.command(rig, "linear 20 30 bendto ruarm rshldr world 0 0 90")
    before = motion_of(rig, [30])
    path.write_text(score("position fifth", "position arms-fifth; facing 1", "", ""))
    api.reload(rig)
    after = motion_of(rig, [30])
    assert centres(after, "lhand")[0, 1] > centres(before, "lhand")[0, 1] + 300
    assert abs(axes(after, "ruarm")[0, 2, 1]) > 0.9999


def test_the_text_can_be_edited_and_a_slip_in_it_loses_nothing(bare):
    end = walk(bare, 1)
    straight = elbow(bare, end)
    api.command(bare, BEND.format(end, end + 10))
    text = text_named("later commands")
    text.from_string(text.as_string().replace("lelbow 60", "lelbow 20"))
    api.reload(bare)
    assert elbow(bare, end + 10) - straight == pytest.approx(20, abs=1)
    text.from_string("linear 1 2 flex nothing lelbow 5")
    (notice,) = api.reload(bare)
    assert (notice.source, notice.line) == (text.name, 1)
    assert elbow(bare, end + 10) - straight == pytest.approx(20, abs=1)


def test_a_bad_command_leaves_the_walk_as_it_was(bare):
    made = api.walk(bare, 1, frame=1)
    before = census()
    with pytest.raises(api.NudesError, match="nothing"):
        api.command(bare, "linear 1 5 colour head 0 0 0\nlinear 1 5 flex nothing lelbow 5")
    assert census() == before
    assert bare.animation_data.action == made.action
    assert not bare.animation_data.nla_tracks


def test_each_line_goes_where_it_shows(bare):
    routine = "subroutine nod\nlinear 0 5 flex head throat 20\nendsub"
    api.command(bare, routine)
    end = walk(bare, 1)
    before = motion_of(bare, [end])
    span = f"linear {end} {end + 5}"
    api.command(bare, f"{span} colour head 255 0 0\n{span} call nod\n{span} grofig woman lfoot 2")
    assert "colour" in text_named(".edits").as_string()
    assert "colour" not in text_named("later commands").as_string()
    after = motion_of(bare, [end + 5])
    assert angle(axes(before, "head")[0, :, 1], axes(after, "head")[0, :, 1]) > 19
    hips = [
        centres(each, "pelvis")[0, 1] - centres(before, "lfoot")[0, 1] for each in (before, after)
    ]
    assert hips[1] == pytest.approx(2 * hips[0], abs=3)


def test_a_command_clear_of_a_reach_is_still_saved_with_the_score():
    rig = api.import_file(EXAMPLES / "port-de-bras.ben", skin="STICK").armatures[0]
    api.reach(rig, "rhand", (-0.3, -0.35, 1.2), frame=5, length=10)
    api.command(rig, BEND.format(100, 110))
    assert "lelbow" in text_named(".edits").as_string()


def test_a_line_goes_to_the_dancer_whom_it_names(script):
    staves = "".join(f"dancer {name}\nframe\nposition fifth\nframe\n" for name in ("Ann", "Bea"))
    first, second = api.import_file(
        script(f"benesh 1\n{staves}", "two.ben"), skin="STICK"
    ).armatures
    end = walk(second, 20)
    for rig in (first, second):
        rest, forearm = Rig.of(rig).rest, rig.pose.bones["larm.L"]
        part = rest.roles.parts["llarm"]
        names = rest.figure.parts[part], rest.figure.joints[rest.tree.joint[part]].name
        go_to(end)
        before = forearm.rotation_quaternion.copy()
        api.command(first, "linear {} {} flex {} {} 40".format(end, end + 5, *names))
        go_to(end + 5)
        bend = before.rotation_difference(forearm.rotation_quaternion).angle
        assert np.degrees(bend) == pytest.approx(40, abs=0.1)
    assert text_named(".edits").as_string().count("flex") == 1


def test_the_users_own_action_goes_on_under_a_command(bare):
    bare.pose.bones["larm.L"].keyframe_insert("rotation_quaternion", frame=1)
    bare.pose.bones["larm.L"].rotation_quaternion = (0.966, 0.259, 0, 0)
    bare.pose.bones["larm.L"].keyframe_insert("rotation_quaternion", frame=20)
    own = poses(bare, [1, 10, 20])
    api.command(bare, "linear 20 30 bendto llarm lelbow luarm 0 0 90")
    assert poses(bare, [1, 10, 20]) == pytest.approx(own, abs=0.01)
    motion = motion_of(bare, [30])
    assert angle(axes(motion, "luarm")[0, :, 1], axes(motion, "llarm")[0, :, 1]) == pytest.approx(
        90, abs=0.2
    )


def test_hand_edits_on_later_commands_are_asked_about(bare):
    end = walk(bare, 1)
    api.command(bare, BEND.format(end, end + 10))
    fcurves(bare.animation_data.action)[1].keyframe_points[-1].co.y += 0.1
    edited = elbow(bare, end + 10)
    api.command(bare, f"linear {end} {end + 5} flex head throat 10")
    api.reload(bare)
    assert elbow(bare, end + 10) == pytest.approx(edited, abs=0.01)
    with pytest.raises(HandEditedError, match="larm"):
        api.command(bare, BEND.format(end + 10, end + 20))
    api.command(bare, BEND.format(end + 10, end + 20), overwrite=True)
    assert elbow(bare, end + 20) - elbow(bare, end) == pytest.approx(120, abs=2)


def finger(rig, frame):
    go_to(frame)
    return np.array([rig.pose.bones[f"index{n}.R"].rotation_euler[:] for n in (1, 2, 3)])


def test_hand_shapes_show_after_a_grasp_and_a_letting_go(bare):
    model = api.add_figure(skin="STICK", hands=True).armatures[0]
    for figure in (model, bare):
        api.command(figure, "linear 150 160 shape rhand spread")
    api.command(model, "linear 100 110 shape rhand fist")
    api.grasp(bare, thing("sphere", 0.07), frame=1)
    held = finger(bare, 41)
    assert finger(bare, 170) == pytest.approx(held, abs=0.005)
    api.release(bare, frame=50)
    api.command(bare, "linear 100 110 shape rhand fist")
    for frame in (90, 110, 140, 170):
        assert finger(bare, frame) == pytest.approx(finger(model, frame), abs=0.005)


def test_a_change_of_height_keeps_later_commands_and_the_feet(bare):
    end = walk(bare, 1)
    api.command(bare, f"linear {end} {end + 5} moveby woman world 500 0 0")
    api.reach(bare, "rhand", (-0.8, -1.4, 1.2), frame=end + 5)
    api.command(bare, BEND.format(end + 25, end + 30))
    api.set_proportions(bare, height=1.2)
    assert not api.reload(bare)
    motion = motion_of(bare, [1, end, end + 5, end + 30])
    assert np.abs(heights(motion)).max() < 3
    places = centres(motion, "pelvis")[1:, ::2]
    assert places == pytest.approx(np.array([(0, 1200), (500, 1200), (500, 1200)]), abs=50)


def test_a_file_from_an_earlier_version_takes_commands_after_its_walk():
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "tests/saved/scene.blend"))
    man = bpy.data.objects["man"]
    end = int(man.animation_data.action.frame_range[1]) + 1
    walked = poses(man, range(1, end, 10))
    api.command(man, BEND.format(end, end + 10))
    assert poses(man, range(1, end, 10)) == pytest.approx(walked, abs=0.01)
    assert np.diff(elbow(man, end, end + 10)) == pytest.approx(60, abs=1)
