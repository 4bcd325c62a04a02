"""The script stays the source."""

import os

import bpy
import pytest
from helpers.blender.evaluated import census, go_to, keys, poses, text_named, worst_error
from helpers.dancing import score
from helpers.support import ARM, BALLS, EXAMPLES

from nudes_addon import api
from nudes_addon.ui.handlers import follow_files

pytestmark = pytest.mark.usefixtures("add_on")
BEND = ARM + "linear 0 20 flex fore elbow 40\n"


def retype(ending, old, new):
    text = text_named(ending)
    assert old in text.as_string()
    text.from_string(text.as_string().replace(old, new))


def test_reload_keeps_what_the_user_has_added(script):
    rig = api.import_file(script(BEND)).armatures[0]
    bpy.ops.object.camera_add()
    camera = bpy.context.scene.camera = bpy.context.object
    camera.parent, camera.parent_type, camera.parent_bone = rig, "BONE", "fore"
    skin = next(child for child in rig.children if child.type == "MESH")
    skin.material_slots[0].material = gold = bpy.data.materials.new("gold")
    rig.pose.bones["upper"].constraints.new("LIMIT_SCALE")
    animation = rig.animation_data
    animation.nla_tracks.new().strips.new("dance", 1, animation.action)
    animation.action = None
    rig.keyframe_insert("scale", frame=1)
    own = animation.action

    changed = BEND.replace("elbow 40", "elbow 100").replace("fore 10 100 10", "fore 15 140 15")
    changed += "ellipsoid hand 9 30 9\njoint wrist fore 0 -140 0 hand 0 25 0\n"
    changed += "repeat 0 1 colour upper 0 0 255\nfigure sun 1 ball\nellipsoid ball 40 40 40\n"
    text_named("test.n").from_string(changed + "linear 0 20 moveby sun world 0 400 0")
    notices = api.reload(rig)

    assert worst_error(api.read_motion(script(text_named("test.n").as_string(), "new.n"))) < 1
    assert bpy.context.scene.camera == camera and camera.parent_bone == "fore"
    assert gold in [slot.material for slot in skin.material_slots]
    assert "'upper' is your own" in notices[0].message
    assert rig.pose.bones["upper"].constraints[0].type == "LIMIT_SCALE"
    assert animation.action == own and len(animation.nla_tracks[0].strips) == 1


def test_a_failed_reload_keeps_the_animation_and_goes_to_the_line(script):
    rig = api.import_file(script(BEND)).armatures[0]
    before = keys(rig), census()
    retype("test.n", "joint elbow upper", "joint elbow uper_")
    with pytest.raises(RuntimeError, match=r"test\.n:7"):
        bpy.ops.nudes.reload()
    assert (keys(rig), census()) == before and text_named("test.n").current_line_index == 6
    text_named("test.n").cursor_set(0)
    bpy.ops.nudes.show_text(notice=0)
    assert text_named("test.n").current_line_index == 6


def test_taking_a_line_out_of_the_edits_undoes_it(script):
    rig = api.import_file(script(BEND)).armatures[0]
    before = poses(rig, range(1, 30))
    api.command(rig, "linear 3 25 spinby body trunk world 400 y\nlinear 5 9 flex upper shoulder 50")
    text_named(".edits").clear()
    api.reload(rig)
    assert poses(rig, range(1, 30)) == pytest.approx(before, abs=0.5)


def test_a_file_that_changes_is_followed_unless_its_text_has_changed_too(script):
    path = script(BEND)
    rig = api.import_file(path).armatures[0]
    bpy.ops.nudes.follow()
    bpy.ops.ed.undo_push()

    def save(degrees):
        path.write_text(BEND.replace("elbow 40", f"elbow {degrees}"))
        os.utime(path, (degrees, degrees))
        follow_files()

    save(90)
    assert worst_error(api.read_motion(path)) < 1
    retype("test.n", "elbow 90", "elbow 91")
    save(10)
    assert "elbow 91" in text_named("test.n").as_string()
    assert "so has its text" in api.reload(rig)[0].message


@pytest.mark.parametrize("name", ["barre.ben", "duet.n"])
def test_a_saved_source_and_its_edits_give_the_same_animation(tmp_path, name):
    api.import_file(EXAMPLES / name)
    rig, prefix = bpy.context.object, "w" * name.endswith(".n")
    bpy.ops.nudes.flex(part="pelvis", joint="lhip", frame_start=24, frame_end=48)
    api.command(rig, f"linear 36 60 abduct {prefix}ruarm {prefix}rshldr 40")
    frames, target = range(1, 121, 6), tmp_path / f"Zoë {name}"
    wanted = poses(rig, frames)
    bpy.ops.nudes.save_source(filepath=str(target))
    bpy.ops.wm.read_homefile(use_empty=True)
    api.import_file(target, frame_start=11)
    assert poses(bpy.context.object, range(11, 131, 6)) == pytest.approx(wanted, abs=1)
    bpy.ops.wm.read_homefile(use_empty=True)
    motion = api.read_motion(target, fps=24)
    api.import_file(motion)
    assert worst_error(motion, range(0, 150, 7)) < 1


def test_an_added_figures_commands_can_be_saved(tmp_path):
    rig = api.add_figure("frog", skin="STICK").armatures[0]
    api.command(rig, "linear 1 9 flex lthigh lhip 70")
    wanted = poses(rig, [1, 5, 9])
    api.save_source(rig, tmp_path / "kick.n")
    assert poses(api.import_file(tmp_path / "kick.n").armatures[0], [1, 5, 9]) == pytest.approx(
        wanted, abs=0.5
    )


def test_commands_go_on_after_the_file_is_reopened(script, tmp_path, monkeypatch):
    path = script(BEND)
    api.command(api.import_file(path).armatures[0], "linear 2 8 flex upper shoulder 30")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    path.unlink()
    monkeypatch.setattr("nudes_addon.notation.sources.edited_motion._kept", [])
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    api.command(bpy.data.objects["body"], "linear 4 12 abduct upper shoulder 30")
    both = BEND + text_named(".edits").as_string()
    assert worst_error(api.read_motion(script(both, "both.n"))) < 1


def test_one_figure_touches_another_of_its_script(script):
    text = BALLS + "repeat 0 1 moveto two blue 200 0 0\n"
    api.command(api.import_file(script(text)).armatures[0], "linear 1 9 abut red blue world x")
    assert (
        worst_error(api.read_motion(script(text + "linear 1 9 abut red blue world x", "b.n"))) < 1
    )


def test_a_duplicate_gets_its_own_edits(script):
    rig = api.import_file(script(BEND)).armatures[0]
    bpy.ops.object.duplicate()
    twin, before = bpy.context.object, keys(rig)
    api.command(twin, "linear 2 8 flex upper shoulder 30")
    api.reload(rig)
    assert keys(rig) == before != keys(twin)


def test_new_proportions_do_not_count_as_edits_by_hand(script):
    rig = api.import_file(
        script(score("", "position demi-plie", "position second"), "a.ben")
    ).armatures[0]
    api.set_segment(rig, "lthigh", length=1.3, both_sides=True)
    api.command(rig, "linear 2 8 flex head throat 20")
    go_to(13)
    assert min(rig.pose.bones[f"toes.{side}"].head.z for side in "LR") == pytest.approx(
        0.017, abs=0.002
    )


def test_a_changed_style_is_danced_by_reload_and_goes_along_with_save(script, tmp_path):
    style = script("style 1\nturnout 10\n", "mine.style")
    path = script("benesh 1\nstyle mine.style\nframe\nposition first\nframe\n", "a.ben")
    rig = api.import_file(path, skin="STICK").armatures[0]
    before = poses(rig, [1, 13])
    style.write_text("style 1\nturnout 50\n")
    api.reload(rig)
    api.save_source(rig, tmp_path / "elsewhere/a.ben")
    fresh = api.import_file(tmp_path / "elsewhere/a.ben", skin="STICK").armatures[0]
    assert poses(rig, [1, 13]) == pytest.approx(poses(fresh, [1, 13]), abs=1)
    assert abs(poses(rig, [1, 13]) - before).max() > 30
