"""The sidebar's commands."""

from math import radians

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import (
    Parts,
    bone_point,
    census,
    fcurves,
    go_to,
    keys,
    poses,
    text_named,
    worst_error,
)
from helpers.dancing import score
from helpers.support import ARM, EXAMPLES, posed

from nudes_addon import api
from nudes_addon.notation.nudes.senses import axis_of, sense_of
from nudes_addon.notation.stage.figures import read_figure

pytestmark = pytest.mark.usefixtures("add_on")
SPAN = {"frame_start": 5, "frame_end": 15}
ARM_RAISED = posed("woman", "abduct luarm lshldr 30", "flex llarm lelbow 40")


def imported(path, **options):
    api.import_file(path, **options)
    return bpy.context.object


@pytest.mark.parametrize(
    ("name", "properties", "line"),
    [
        ("flex", {"part": "lleg", "angle": radians(70)}, "flex lleg lknee 70"),
        ("abduct", {"part": "ruarm", "angle": radians(80)}, "abduct ruarm rshldr 80"),
        ("rotate", {"part": "rthigh", "angle": radians(-40)}, "rotate rthigh rhip -40"),
        ("flex", {"part": "pelvis", "joint": "lhip", "angle": 0.5}, "flex pelvis lhip 28.648"),
        ("flex", {"part": "lfoot", "other_side": True, "angle": -0.3}, "flex lleg lankle -17.189"),
        (
            "bendby",
            {"part": "head", "joint": "spine", "reference": "world", "axis": "Z", "angle": 0.3},
            "bendby head spine world 17.189 z",
        ),
        (
            "bendto",
            {"part": "luarm", "longitude": radians(20), "latitude": radians(30), "angle": 2},
            "bendto luarm lshldr shldrs 20 30 114.592",
        ),
        ("face", {"point": "3"}, "spinby woman pelvis world -135 y"),
        ("spin", {"angle": radians(720)}, "spinby woman pelvis world 720 y"),
        ("move", {"right": 0.2, "up": 0.1}, "moveby woman world 200 100 500"),
        (
            "touch",
            {"part": "lhand", "target": "lthigh", "joint": "lshldr", "axis": "Z"},
            "touch lhand lthigh lhand shldrs lshldr z",
        ),
        ("balance", {"part": "stomach", "axis": "Z"}, "balance stomach waist pelvis z"),
        ("grow", {"part": "lleg", "factors": (1.2, 1.5, 1)}, "grojnt lleg lknee 1.2 1.5 1"),
        ("grow", {"whole": True}, "grofig woman pelvis 1.5 1.5 1.5"),
        ("command", {"line": "detach llarm lelbow loose"}, "detach llarm lelbow loose"),
    ],
)
def test_a_command_gives_what_its_line_gives_in_the_script(script, name, properties, line):
    imported(script(ARM_RAISED))
    assert getattr(bpy.ops.nudes, name)(**SPAN, distribution="CUBIC", **properties) == {"FINISHED"}
    assert worst_error(api.read_motion(script(f"{ARM_RAISED}cubic 5 15 {line}", "both.n"))) < 1


def test_commands_build_on_each_other_in_any_order(script):
    imported(script(ARM_RAISED))
    lines = [
        "quadratic 20 30 flex pelvis rhip -25",
        "linear 10 25 flex lleg lknee 60",
        "linear 2 12 spinby woman pelvis world 90 y",
        "linear 24 40 flex rleg rankle 10",
        "quadratic 22 35 abduct pelvis lhip 15",
        "repeat 30 45 ground woman",
    ]
    for line in lines:
        bpy.ops.nudes.command(line=line)
    assert text_named(".edits").as_string().splitlines() == lines
    assert worst_error(api.read_motion(script(ARM_RAISED + "\n".join(lines), "both.n"))) < 1


def test_a_command_over_a_moving_script(script):
    text = ARM + "linear 0 40 flex upper shoulder 120\nlinear 0 40 moveby body world 300 0 0\n"
    imported(script(text))
    bpy.ops.nudes.abduct(
        part="upper", joint="shoulder", angle=radians(50), distribution="LINEAR", **SPAN
    )
    assert (
        worst_error(api.read_motion(script(text + "linear 5 15 abduct upper shoulder 50", "b.n")))
        < 1
    )


@pytest.mark.parametrize("extra", ["speed 2\nstop\nnonsense", "speed -3", "view 4 30"])
def test_frames_are_the_scenes_whatever_the_script_does_with_its_own(script, extra):
    text = (
        ARM.replace("repeat 0 1", "repeat 100 101")
        + f"linear 100 130 moveby body world 9 0 0\n{extra}"
    )
    rig = imported(script(text), frame_start=11)
    bpy.ops.nudes.flex(
        part="fore", angle=radians(90), frame_start=20, frame_end=90, distribution="LINEAR"
    )
    for frame, degrees in ((20, 0), (55, 45), (90, 90), (120, 90)):
        go_to(frame)
        assert rig.pose.bones["fore"].rotation_quaternion.angle == pytest.approx(
            radians(degrees), abs=0.005
        )


def test_the_trunk_bends_over_feet_that_stay_planted_through_a_score(script):
    steps = ("first", "demi-plie", "stand", "releve", "demi-plie", "stand")
    rig = imported(script(score(*(f"position {step}" for step in steps)), "a.ben"))
    frames = np.arange(1, 62, 0.5)

    def points(bone):
        return np.array([(go_to(frame), bone_point(rig, bone))[1] for frame in frames])

    toes, head = points("toes.L"), points("head")
    bpy.ops.nudes.bendby(part="pelvis", joint="lhip", reference="world", angle=radians(40), **SPAN)
    assert np.abs(points("toes.L") - toes).max() < 1.5
    moved = (points("head") - head)[:, 2]
    assert np.abs(moved[frames <= 5]).max() < 0.5 and moved[frames >= 15].min() > 300


def test_a_turn_carries_the_rest_of_a_score_with_it(script):
    rig = imported(script(score("", "", "", "position second", "position tendu-side"), "a.ben"))
    before = poses(rig, [20, 37, 49])[..., 0]
    bpy.ops.nudes.face(point="8", **SPAN)
    after = poses(rig, [20, 37, 49])[..., 0]
    x, y, z = (before - before[0, 0]).T
    assert pytest.approx(np.array([y, -x, z]), abs=1) == (after - after[0, 0]).T


def test_a_command_writes_only_the_keys_that_it_changes():
    rig = imported(EXAMPLES / "barre.ben")
    before = keys(rig)
    bpy.ops.nudes.flex(part="head", frame_start=200, frame_end=210)
    after = keys(rig)
    changed = {channel for channel in after if after[channel] != before.get(channel)}
    assert {path for path, _ in changed} == {'pose.bones["head"].rotation_quaternion'}
    for channel in changed:
        assert {key for key in after[channel] if key[0] < 198} <= set(before[channel])


def test_an_added_figure_takes_commands_on_its_active_bone():
    bpy.context.scene.cursor.location = (1, 2, 0)
    bpy.ops.nudes.add_figure(figure="man", skin="STICK")
    bpy.ops.nudes.set_proportions(height=0.8)
    rig, scene = bpy.context.object, bpy.context.scene
    before = poses(rig, [1])
    bpy.ops.object.mode_set(mode="POSE")
    rig.data.bones.active = rig.data.bones["larm.L"]
    bpy.ops.nudes.flex(angle=radians(90))
    assert (scene.frame_current, rig.mode) == (13, "POSE")
    upper, lower = (rig.pose.bones[name].y_axis for name in ("uarm.L", "larm.L"))
    assert upper.angle(lower) == pytest.approx(radians(90), abs=0.01) and lower.y < -0.99
    assert poses(rig, [1]) == pytest.approx(before, abs=0.01)


def test_bendto_takes_its_angles_from_the_pose():
    bpy.ops.nudes.add_figure(skin="STICK")
    rig = bpy.context.object
    bone = rig.pose.bones["uarm.R"]
    bone.rotation_quaternion = (0.8, 0.2, -0.4, 0.4)
    bpy.ops.nudes.bendto(part="ruarm", from_pose=True, **SPAN)
    go_to(1)
    assert bone.rotation_quaternion.angle < 1e-3
    go_to(15)
    assert bone.rotation_quaternion[:] == pytest.approx((0.8, 0.2, -0.4, 0.4), abs=1e-3)


def test_ground_and_colour(script):
    rig = imported(script(ARM))
    bpy.ops.nudes.ground(**SPAN)
    bpy.ops.nudes.colour(part="fore", colour=(0, 0, 1), **SPAN)
    assert Parts().at(15)["fore"][:, 1].min() == pytest.approx(0, abs=0.5)
    slots = rig.children[0].material_slots
    assert sorted(round(slot.material.diffuse_color[2], 2) for slot in slots) == [0.05, 1]
    go_to(5)
    assert {round(slot.material.diffuse_color[2], 2) for slot in slots} == {0.05}


def test_a_typed_line_may_move_the_scripts_camera(script):
    imported(script(ARM))
    bpy.ops.nudes.command(line="linear 1 11 place 0 1000 0")
    go_to(11)
    assert bpy.context.scene.camera.parent.location[:] == pytest.approx((0, 0, 1), abs=1e-4)


def test_a_command_past_a_limit_says_so():
    rig = api.add_figure(skin="STICK").armatures[0]
    assert not api.command(rig, "linear 1 11 flex lleg lknee 150")
    (warning,) = api.command(rig, "linear 11 21 flex lleg lknee 40")
    assert "'lknee' goes past its limit of -3 to 160 degrees about x" in warning.message
    assert (warning.line, warning.frame) == (2, 14)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("flex larm lelbw 90", "edits:1: unknown"),
        ("ellipsoid hat 1 1 1", "belongs in a script"),
        ("linear 1 99999999 ground woman", "over the limit"),
        (" * nothing", "type a line"),
    ],
)
def test_a_bad_line_changes_nothing(line, message):
    bpy.ops.nudes.add_figure(skin="STICK")
    before = census()
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.nudes.command(line=line)
    assert census() == before


def test_a_command_is_one_undo_step(script):
    imported(script(ARM))
    bpy.ops.ed.undo_push()
    bpy.ops.nudes.flex("EXEC_DEFAULT", True, part="fore", **SPAN)
    bpy.ops.ed.undo_push()
    first = keys(bpy.context.object)
    bpy.ops.nudes.flex(part="upper", joint="shoulder", **SPAN)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert keys(bpy.context.object) == first
    bpy.ops.nudes.abduct(part="upper", joint="shoulder", **SPAN)
    assert [line.split()[3] for line in text_named(".edits").as_string().splitlines()] == [
        "flex",
        "abduct",
    ]


def test_keys_edited_by_hand_are_not_replaced_unasked(script):
    rig = imported(script(ARM + "linear 0 20 flex fore elbow 40"))
    (curve, *_) = (c for c in fcurves(rig.animation_data.action) if "fore" in c.data_path)
    curve.keyframe_points.insert(3, 0.5)
    edited = keys(rig)
    with pytest.raises(RuntimeError, match="edited by hand on 'fore'"):
        bpy.ops.nudes.flex(part="fore", **SPAN)
    assert keys(rig) == edited
    bpy.ops.nudes.flex(part="upper", joint="shoulder", **SPAN)
    bpy.ops.nudes.reload()
    assert keys(rig).items() > edited.items()
    bpy.ops.nudes.flex(part="fore", overwrite=True, **SPAN)
    assert (3, 0.5) not in keys(rig)[curve.data_path, curve.array_index]


@pytest.mark.parametrize(
    ("action", "part", "word"),
    [
        *[("flex", "luarm", "forward"), ("flex", "rleg", "back"), ("abduct", "rthigh", "out")],
        *[("abduct", "luarm", "out"), ("rotate", "lthigh", "turn in"), ("flex", "head", "back")],
    ],
)
def test_plain_words(action, part, word):
    rest = read_figure("woman").rest
    number = rest.figure.parts.index(part)
    joint = rest.tree.joint[number]
    assert sense_of(rest, number, joint, axis_of(rest, action, number, joint)) == word


def test_every_operator_and_property_has_a_tooltip_and_says_what_it_needs():
    for name in dir(bpy.ops.nudes):
        operator = getattr(bpy.ops.nudes, name)
        rna = operator.get_rna_type()
        assert rna.description != "(undocumented operator)"
        assert all(each.description for each in rna.properties if each.identifier != "rna_type")
        if not operator.poll():
            with pytest.raises(RuntimeError, match=r"poll\(\) (Select|This needs)"):
                operator()
