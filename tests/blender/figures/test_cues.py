"""Cues on their way to each figure's action, and the options that show them."""

import bpy
import pytest
from helpers.blender.evaluated import census, keys, text_named
from helpers.dancing import score
from helpers.support import ARM, EXAMPLES, FIGURES, posed

from nudes_addon import api
from nudes_addon.blender import stored
from nudes_addon.blender.rig.rig import Rig
from nudes_addon.cli import main

pytestmark = pytest.mark.usefixtures("add_on")
FIST = score("", "lfingers fist 0.5", "emote joy for 1", "")
DUET = """laban 1
dancer A
at -0.3 0
start
  front right
  left hand grasps right hand of B held
bar 1
  1 left arm forward
  2 right hand point
  3 gaze at B
dancer B
at 0.3 0
start
  front left
bar 1
  2 blink
"""


@pytest.fixture(autouse=True)
def _ten_frames_a_beat(empty_scene):
    bpy.context.scene.render.fps = 20


def cues(figure):
    found = stored.load(figure.animation_data.action)["cues"]
    return [(e["kind"], e["part"], e["first"], e["last"], e["word"] or e["other"]) for e in found]


def features(figure):
    return [name for name in ("hands", "face") if Rig.of(figure).setting(name)]


def hints(notices):
    return [notice for notice in notices if "left out" in notice.message]


def test_each_action_has_its_own_cues_in_scene_frames(script):
    imported = api.import_file(script(DUET, "a.laban"), frame_start=101)
    (first, second), end = imported.armatures, imported.frames[1]
    assert cues(first) == [
        ("grasp", "lhand", 101, end, "rhand.2"),
        ("shape", "rhand", 111, 121, "point"),
        ("gaze", "head", 121, 131, "head.2"),
    ]
    assert cues(second) == [
        ("grasp", "rhand.2", 101, end, "lhand"),
        ("blink", "head.2", 111, 111, ""),
    ]
    assert features(first) == features(second) == []


@pytest.mark.parametrize(
    ("options", "wanted"),
    [({}, "--hands --face"), ({"hands": True}, "--face"), ({"face": True}, "--hands")],
)
def test_one_warning_names_the_options_that_are_off(script, options, wanted):
    path = script(FIST, "a.ben")
    script("linear 3 6 shape rhand flat\nlinear 3 3 blink head", "a.ben.edits")
    imported = api.import_file(path, **options)
    (hint,) = hints(imported.notices)
    assert [word for word in ("--hands", "--face") if word in hint.message] == wanted.split()
    assert (hint.source, bool(hint.line)) == (str(path), True)
    assert features(imported.armatures[0]) == list(options)
    assert len(cues(imported.armatures[0])) == 4


def test_no_warning_with_both_on_or_for_a_hold(script):
    assert not hints(api.import_file(script(FIST, "a.ben"), hands=True, face=True).notices)
    assert not hints(api.import_file(EXAMPLES / "waltz.laban", length=3).notices)


def test_only_humans_get_them(script):
    path = script(posed("woman").replace("\nstop", "\n") + ARM)
    assert bpy.ops.import_scene.nudes(filepath=str(path), hands=True, face=True) == {"FINISHED"}
    rigs = [each for each in bpy.data.objects if each.type == "ARMATURE"]
    assert sorted(map(features, rigs)) == [[], ["hands", "face"]]
    added = api.add_figure("horse", skin="ELLIPSOID", hands=True)
    assert any("only a human" in notice.message for notice in added.notices)
    before = census()
    with pytest.raises(api.NudesError, match="only a human"):
        api.set_features(added.armatures[0], face=True)
    assert (census(), features(added.armatures[0])) == (before, [])


def test_the_toggles_leave_each_other_alone():
    bpy.ops.nudes.add_figure(skin="ELLIPSOID", hands=True)
    figure = bpy.context.object
    for change, now in [({"face": True}, ["hands", "face"]), ({"hands": False}, ["face"])]:
        assert bpy.ops.nudes.set_features(**change) == {"FINISHED"}
        assert features(figure) == now


def test_onto_a_figure_with_other_names(script):
    text = (FIGURES / "man.n").read_text().replace("lhand", "lpaw").replace("rhand", "rpaw")
    figure = api.add_figure(script(text, "paws.n"), skin="ELLIPSOID").armatures[0]
    source = script(posed("woman").replace("\nstop", "\n") + "\nlinear 2 9 grasp rhand lhand")
    api.import_file(source, onto=figure, hands=True)
    assert (cues(figure), features(figure)) == ([("grasp", "rpaw", 2, 9, "lpaw")], ["hands"])
    api.command(figure, "linear 9 12 shape lpaw fist")
    assert [cue[1] for cue in cues(figure)] == ["rpaw", "lpaw"]
    # The partner stays behind, and so does all that needs one.
    api.import_file(script(DUET, "a.laban"), onto=figure)
    assert cues(figure) == [("shape", "rpaw", 11, 21, "point")]


def test_edits_add_cues_and_move_nothing(script):
    figure = api.import_file(script(FIST, "a.ben")).armatures[0]
    before, own = keys(figure), cues(figure)
    bpy.ops.nudes.hand_shape(shape="PINCH", side="BOTH", amount=0.3, frame_start=12, frame_end=18)
    edits = text_named("a.ben.edits")
    lines = [f"quadratic 12 18 shape {side}hand pinch 0.3" for side in "lr"]
    assert edits.as_string().splitlines() == lines
    bpy.ops.nudes.command(line='say head "Hello, World"', frame_start=14)
    (hint,) = hints(api.command(figure, "linear 25 25 blink head"))
    assert (hint.source.endswith(".edits"), hint.line) == (True, 4)
    assert not hints(api.command(figure, "linear 28 28 write"))
    added = [("shape", f"{side}hand", 12, 18, "pinch") for side in "lr"]
    added += [("say", "head", 14, 14, "Hello, World"), ("blink", "head", 26, 26, "")]
    assert cues(figure) == sorted(own + added, key=lambda cue: cue[2])
    assert keys(figure) == before
    edits.from_string(lines[0])
    api.reload(figure)
    assert cues(figure) == [own[0], added[0], own[1]]


def test_a_bad_line_leaves_the_cues(script):
    figure = api.import_file(script(FIST, "a.ben")).armatures[0]
    before = census(), cues(figure)
    with pytest.raises(api.NudesError, match=r"a\.ben\.edits:1: unknown hand shape"):
        api.command(figure, "linear 1 5 shape lhand fits")
    assert (census(), cues(figure)) == before


def test_a_changed_score_changes_them(script):
    figure = api.import_file(script(FIST, "a.ben"), frame_start=11).armatures[0]
    text_named("a.ben").from_string(FIST.replace("lfingers fist", "rfingers flat"))
    api.reload(figure)
    assert cues(figure) == [("shape", "rhand", 11, 21, "flat"), ("emote", "head", 31, 41, "joy")]
    text_named("a.ben").from_string(score("", "", "", ""))
    api.reload(figure)
    assert cues(figure) == []


def test_a_new_dancer_has_the_others_options(script):
    solo = "benesh 1\ndancer A\nframe\nframe\n"
    api.reload(figure := api.import_file(script(solo, "a.ben"), hands=True).armatures[0])
    text_named("a.ben").from_string(solo + "dancer B\nframe\nframe\nlfingers fist\n")
    api.reload(figure)
    (other,) = (each for each in bpy.data.objects if each.type == "ARMATURE" and each != figure)
    assert (features(other), cues(other)) == (["hands"], [("shape", "lhand.2", 1, 11, "fist")])


def test_the_command_line_has_the_options(script, tmp_path, capsys):
    path, out = str(script(FIST, "a.ben")), tmp_path / "out.blend"
    picture = ["render", path, str(tmp_path / "a.png"), "--frame", "5", "--size", "32x32"]
    for call, told in [
        (["convert", path, str(tmp_path / "a.bvh"), "--hands", "--face"], "BVH file has no face"),
        ([*picture, "--hands"], "turn on Face (--face)"),
        ([*picture, "--hands", "--face", "--style", "stick"], "draws only ellipsoids"),
    ]:
        assert main(call) == 0
        (warning,) = [e for e in capsys.readouterr().err.splitlines() if "left out" in e]
        assert told in warning
    assert main(["convert", path, str(out), "--hands", "--face"]) == 0
    assert not capsys.readouterr().err
    with bpy.data.libraries.load(str(out)) as (saved, wanted):
        wanted.objects = saved.objects
    assert [features(e) for e in wanted.objects if e.type == "ARMATURE"] == [["hands", "face"]]
