"""File > Import, and the faults that users of other add-ons have met."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import Parts, bone_point, census, go_to, middle, worst_error
from helpers.inputs.bad_scripts import BAD
from helpers.support import ARM, BALLS, EXAMPLES
from pytest import approx

import nudes_addon
from nudes_addon import api
from nudes_addon.blender.figures import scene_builder

pytestmark = pytest.mark.usefixtures("add_on")
WAVE = ARM + "linear 1 21 flex fore elbow 90\n"


def load(path, **options):
    assert bpy.ops.import_scene.nudes(filepath=str(path), **options) == {"FINISHED"}
    return bpy.context.view_layer.objects.active


def test_enable_disable_enable(script):
    nudes_addon.unregister()
    assert not hasattr(bpy.types, "NUDES_FH_nudes")
    nudes_addon.register()
    assert bpy.types.NUDES_FH_nudes.bl_file_extensions == ".n"
    assert load(script(WAVE)).type == "ARMATURE"


@pytest.mark.parametrize(("end", "fit", "warns"), [(10, False, 1), (10, True, 0), (21, False, 0)])
def test_a_dance_that_outlasts_the_scene_is_told_of(script, capfd, end, fit, warns):
    bpy.context.scene.frame_end = end
    load(script(WAVE), fit_scene=fit)
    assert capfd.readouterr().out.count("goes on to frame 21, but the scene ends at 10") == warns


def test_every_option_has_a_description():
    properties = bpy.ops.import_scene.nudes.get_rna_type().properties
    assert [p.identifier for p in properties if not p.description] == []


def test_several_files_as_a_drop_gives_them(script):
    paths = [script(WAVE, "d\u00e9 \u821e/a.n"), script(BALLS, "d\u00e9 \u821e/b.n")]
    bpy.ops.import_scene.nudes(
        directory=str(paths[0].parent), files=[{"name": p.name} for p in paths]
    )
    assert census()["collections"] == ["a", "b"]


def test_one_bad_file_among_several_imports_none(script):
    paths, before = [script(WAVE, "a.n"), script("nonsense", "b.n")], census()
    with pytest.raises(RuntimeError, match=r"b\.n:1: "):
        bpy.ops.import_scene.nudes(
            directory=str(paths[0].parent), files=[{"name": p.name} for p in paths]
        )
    assert census() == before


@pytest.mark.parametrize("case", BAD)
def test_bad_input_leaves_the_scene(script, case):
    before = census()
    with pytest.raises(RuntimeError, match=r"test\.n:\d+: ") as caught:
        load(script(ARM + BAD[case][0]))
    assert "Traceback" not in str(caught.value)
    assert census() == before


def test_a_failure_while_building_leaves_the_scene(script, monkeypatch):
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.object.mode_set(mode="EDIT")
    before = census()
    monkeypatch.setattr(scene_builder, "add_camera", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        api.import_file(script(WAVE))
    assert census() == before
    assert bpy.context.mode == "EDIT_MESH"


def test_with_nothing_given_it_says_what_it_needs(script):
    with pytest.raises(RuntimeError, match="choose a file"):
        bpy.ops.import_scene.nudes()
    with pytest.raises(RuntimeError, match="select a figure or a character"):
        load(script(WAVE), onto_selected=True)


@pytest.mark.parametrize("fps", [24, 25, 60])
def test_the_scene_keeps_its_rate_and_range(script, fps):
    scene = bpy.context.scene
    scene.render.fps = fps
    plain, kept = load(script(WAVE)), load(script(WAVE), keep_duration=True, frame_start=11)
    assert (scene.render.fps, scene.frame_start, scene.frame_end) == (fps, 1, 250)
    assert plain.animation_data.action.frame_range[:] == (1, 21)
    assert kept.animation_data.action.frame_range[:] == approx((11, 11 + fps))


def test_at_the_cursor_and_fitting_the_scene(script):
    scene = bpy.context.scene
    scene.cursor.location = (-1, 0, 0)
    rig = load(script(WAVE), at_cursor=True, fit_scene=True)
    assert bone_point(rig, "fore") == approx((1100, -200, 0), abs=0.01)
    assert (scene.frame_end, scene.camera.data.type) == (21, "ORTHO")


def test_names_that_are_taken(script):
    decoy = bpy.data.objects.new("body", bpy.data.armatures.new("body"))
    bpy.context.scene.collection.objects.link(decoy)
    action, ball = bpy.data.actions.new("test body"), bpy.data.metaballs.new("body skin")
    first, second = load(script(WAVE)), load(script(WAVE))
    assert (decoy.name, decoy.animation_data, len(decoy.data.bones)) == ("body", None, 0)
    assert (len(action.layers), len(ball.elements)) == (0, 0)
    assert first.animation_data.action != second.animation_data.action
    assert [rig.children[0].find_armature() for rig in (first, second)] == [first, second]


@pytest.mark.parametrize(
    ("kind", "mode"),
    [("rig", "EDIT"), ("rig", "POSE"), ("cube", "EDIT"), ("cube", "SCULPT"), ("cube", "OBJECT")],
)
@pytest.mark.parametrize("hidden", [False, True])
def test_from_any_mode(script, kind, mode, hidden):
    bpy.ops.object.armature_add()
    other = bpy.context.object
    if kind == "cube":
        bpy.ops.mesh.primitive_cube_add()
    bpy.ops.object.mode_set(mode=mode)
    bpy.context.object.hide_viewport = hidden
    path, before = script(WAVE), census()
    try:
        load(path)
    except RuntimeError as error:
        assert hidden and "is hidden" in str(error) and census() == before
    else:
        assert worst_error(api.read_motion(path)) < 1
    assert len(other.data.bones) == 1


def test_undo_and_redo(script):
    def step(name):
        bpy.ops.ed.undo_push(message=name)
        return census()

    def pose():
        bpy.data.objects["body"].pose.bones["root"].location.x += 1

    step("start")
    bpy.ops.mesh.primitive_cube_add()
    with_cube = step("cube")
    load(script(WAVE))
    with_figure = step("import")
    pose()
    step("pose")
    for move, state in [
        ("undo", with_figure),
        ("undo", with_cube),
        ("redo", with_figure),
        ("redo", with_figure),
    ]:
        getattr(bpy.ops.ed, move)()
        assert census() == state
    pose()
    assert bpy.data.objects["body"].pose.bones["root"].location.x == 2


def test_onto_the_selected_figure_and_swapping_back(script, tmp_path):
    rig = load(script(WAVE))
    first = rig.animation_data.action.name
    load(script(ARM + "linear 1 21 flex upper shoulder 90", "lift.n"), onto_selected=True)
    assert len(bpy.data.armatures) == 1
    assert middle(Parts().at(21)["fore"]) == approx((100, 0, 300), abs=0.5)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    rig = bpy.data.objects["body"]
    rig.animation_data.action = bpy.data.actions[first]
    assert rig.animation_data.action_slot
    assert middle(Parts().at(21)["fore"]) == approx((100, -200, 100), abs=0.5)


def test_onto_a_figure_of_another_size_keeps_to_the_floor(script):
    walk = (EXAMPLES / "walk.n").read_text()
    rig = load(script(walk.replace("0.42 0.42 0.42", "1 1 1")))
    load(EXAMPLES / "walk.n", onto_selected=True)
    parts = Parts()
    for frame in range(1, 74, 4):
        assert min(
            parts.at(frame)[p][:, 1].min()
            for p in ("lheel", "rheel", "ltoes", "rtoes", "lfoot", "rfoot")
        ) == approx(0, abs=2)
    toes = [middle(parts.at(frame)["ltoes"]) for frame in (4, 7)]
    assert np.linalg.norm(toes[1] - toes[0]) < 2
    go_to(73)
    assert bone_point(rig, "pelvis")[2] > 3500


def test_onto_an_unlike_figure_is_refused(script):
    load(script(WAVE))
    with pytest.raises(RuntimeError, match="no figure in the script"):
        load(script(BALLS), onto_selected=True)
