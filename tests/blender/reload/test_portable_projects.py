"""A project can be copied, moved or sent, and a source reads only what lies in its own folder."""

import json
import shutil
import subprocess
import sys

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import bone_point, go_to, poses, text_named
from helpers.support import FIGURES, ROOT, warnings
from PIL import Image

from nudes_addon import api
from nudes_addon.ui.handlers import follow_files

SCORE = "benesh 1\nfigure cast/pupil.n\nframe\nframe\n  position salute\n"
RAISED, LOWERED = (f"benesh 1\nframe\n  rhand level {place}\n" for place in ("0.5 5", "0.7 1.5"))
TEXTURED = "ellipsoid ball 50 50 50\nrepeat 0 1 texture ball {} 0 0\n"


@pytest.fixture
def project(script, tmp_path):
    """A folder with a score, its own position and its own figure."""
    script(RAISED, "first/positions/salute.ben")
    script((FIGURES / "man.n").read_bytes(), "first/cast/pupil.n")
    script(SCORE, "first/solo.ben")
    return tmp_path / "first"


@pytest.fixture
def open_blend(monkeypatch):
    def open_afresh(path):
        monkeypatch.setattr("nudes_addon.notation.sources.edited_motion._kept", [])
        bpy.ops.wm.open_mainfile(filepath=str(path))
        return next(each for each in bpy.data.objects if each.type == "ARMATURE")

    return open_afresh


def is_raised(rig):
    go_to(13)
    return bone_point(rig, "hand.R")[1] > bone_point(rig, "head")[1]


def saved_in(folder, save=bpy.ops.wm.save_as_mainfile):
    api.import_file(folder / "solo.ben", skin="STICK")
    save(filepath=str(folder / "scene.blend"), compress=False)


def picture_in(path, colour=(255, 0, 0)):
    path.parent.mkdir(exist_ok=True)
    Image.new("RGB", (4, 4), colour).save(path)
    return path


def shown_colours():
    nodes = (node for each in bpy.data.materials if each.users for node in each.node_tree.nodes)
    images = [node.image for node in nodes if node.type == "TEX_IMAGE"]
    return [tuple(np.round(image.pixels[:3])) for image in images]


@pytest.mark.parametrize("save", ["save_as_mainfile", "save_mainfile"])
def test_a_copied_folder_reads_and_writes_its_own_files(project, open_blend, add_on, save):
    saved_in(project, getattr(bpy.ops.wm, save))
    copy = shutil.copytree(project, project.with_name("second"))
    (copy / "positions/salute.ben").write_text(LOWERED)
    rig = open_blend(copy / "scene.blend")
    api.reload(rig)
    assert not is_raised(rig)
    text_named("solo.ben").from_string(SCORE + "hold 1\n")
    bpy.ops.nudes.save_source()
    assert (copy / "solo.ben").read_text() == SCORE + "hold 1\n"
    assert (project / "solo.ben").read_text() == SCORE


def test_a_blend_that_is_saved_elsewhere_keeps_its_score(project, open_blend):
    saved_in(project)
    (elsewhere := project / "takes").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(elsewhere / "scene.blend"))
    moved = project.rename(project.with_name("moved"))
    (moved / "positions/salute.ben").write_text(LOWERED)
    rig = open_blend(moved / "takes/scene.blend")
    api.reload(rig)
    assert not is_raised(rig)


def test_a_blend_that_is_sent_alone_reloads_edits_and_saves_a_whole_project(
    project, tmp_path, open_blend, add_on
):
    (project / "solo.ben.edits").write_text("linear 1 9 flex head throat 20\n")
    saved_in(project)
    (sent := tmp_path / "sent").mkdir()
    shutil.copy(project / "scene.blend", sent)
    shutil.rmtree(project)
    rig = open_blend(sent / "scene.blend")
    text_named("solo.ben").from_string(SCORE + "frame\n  position second\n")
    assert not api.reload(rig)
    go_to(25)
    bpy.ops.nudes.add_frame()
    assert is_raised(rig) and "flex head" in text_named(".edits").as_string()
    wanted = poses(rig, [1, 13, 25, 37])
    api.save_source(rig, sent / "again/solo.ben")
    again = api.import_file(sent / "again/solo.ben", skin="STICK").armatures[0]
    assert poses(again, [1, 13, 25, 37]) == pytest.approx(wanted, abs=1)


def test_a_blend_that_is_sent_alone_keeps_its_textures(script, tmp_path, open_blend):
    picture_in(tmp_path / "own/red.png")
    api.import_file(script(TEXTURED.format("red.png"), "own/ball.n"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "sent.blend"))
    shutil.rmtree(tmp_path / "own")
    rig = open_blend(tmp_path / "sent.blend")
    text_named("ball.n").from_string(TEXTURED.format("red.png").replace("0 0\n", "1 1\n"))
    assert not api.reload(rig) and shown_colours() == [(1, 0, 0)]
    api.save_source(rig, tmp_path / "again/ball.n")
    assert Image.open(tmp_path / "again/red.png").getpixel((0, 0)) == (255, 0, 0)


def test_a_picture_that_is_painted_again_is_reloaded(script, tmp_path):
    picture_in(tmp_path / "paint.png")
    rig = api.import_file(script(TEXTURED.format("paint.png"))).armatures[0]
    picture_in(tmp_path / "paint.png", (0, 0, 255))
    api.reload(rig)
    assert shown_colours() == [(0, 0, 1)]


def test_follow_sees_a_position_and_the_edits_change(project, add_on):
    rig = api.import_file(project / "solo.ben", skin="STICK").armatures[0]
    bpy.ops.nudes.follow()
    bpy.ops.ed.undo_push()
    follow_files()
    (project / "positions/salute.ben").write_text(LOWERED)
    follow_files()
    assert not is_raised(rig)
    (project / "solo.ben.edits").write_text("linear 1 9 moveby man world 0 500 0\n")
    follow_files()
    go_to(13)
    assert bone_point(rig, "foot.R")[1] > 500


def test_what_the_product_stores_has_no_absolute_path(project):
    (project / "solo.ben").write_text(SCORE + "  lhand level -9 3\n")
    assert api.import_file(project / "solo.ben", skin="STICK").notices
    bpy.ops.wm.save_as_mainfile(filepath=str(project / "scene.blend"))
    blocks = [*bpy.data.texts, *bpy.data.actions, *bpy.data.objects, *bpy.data.armatures]
    stored = [str(value) for block in blocks for value in block.values()]
    assert not [each for each in stored if project.name in each.replace('"first"', "")]
    assert text_named("solo.ben").filepath == "//solo.ben"


@pytest.mark.parametrize("original", ["{}/first", "C:\\Users\\someone\\dance"])
def test_a_copy_of_a_version_1_project_reads_its_own_files(tmp_path, open_blend, original):
    open_blend(ROOT / "tests/saved/scene.blend")
    edits, score = text_named(".edits"), text_named(".ben").as_string()
    state = json.loads(edits["nudes"])
    state["recipe"]["path"] = f"{original.format(tmp_path)}/scores/saved.ben"
    edits["nudes"] = json.dumps(state)
    for folder, text in (("first", score), ("second", score + "* the copy\n")):
        (tmp_path / folder / "scores").mkdir(parents=True)
        (tmp_path / folder / "scores/saved.ben").write_text(text, "utf-8")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "second/scene.blend"))
    api.reload(bpy.data.objects["woman"])
    assert text_named(".ben").as_string().endswith("* the copy\n")
    assert text_named(".ben").filepath == "//scores/saved.ben"


@pytest.mark.parametrize("name", ["../private.png", "{}/private.png", "link.png"])
def test_a_picture_from_outside_the_folder_is_left_off_until_allowed(script, tmp_path, name):
    private = picture_in(tmp_path / "private.png")
    path = script(TEXTURED.format(name.format(tmp_path)), "downloads/ball.n")
    path.with_name("link.png").symlink_to(private)
    imported = api.import_file(path)
    (warning,) = warnings(imported)
    assert "outside" in warning.message and warning.line == 2 and not bpy.data.images
    assert not api.reload(imported.armatures[0], allow=[tmp_path])
    assert not api.reload(imported.armatures[0]) and shown_colours() == [(1, 0, 0)]


def test_a_figure_or_a_position_from_outside_the_folder_needs_allowing(project, script, tmp_path):
    by_path = script(SCORE.replace("cast/", "../first/cast/").replace("salute", "first"), "b/a.ben")
    by_link = script("benesh 1\nframe\nposition salute\n", "c/a.ben")
    by_link.with_name("positions").symlink_to(project / "positions")
    by_edits = script("benesh 1\nframe\n", "d/a.ben")
    script('option figure "../first/cast/pupil.n"\n', "d/a.ben.edits")
    for path, line in ((by_path, 2), (by_link, 3), (by_edits, None)):
        for allow in ((), str(tmp_path / "b")):
            with pytest.raises(api.NudesError, match="outside") as refusal:
                api.read_motion(path, allow=allow)
            assert refusal.value.line == line
        assert not warnings(api.read_motion(path, allow=[project]))


def test_a_figure_that_the_user_chooses_may_lie_anywhere_and_is_reloaded(script):
    figure = script((FIGURES / "man.n").read_bytes(), "figures/me.n")
    rig = api.import_file(script("benesh 1\nframe\n", "b/a.ben"), figure=figure, skin="STICK")
    figure.write_bytes((FIGURES / "frog.n").read_bytes())
    api.reload(rig.armatures[0])
    assert rig.armatures[0].name == "frog"


def test_a_script_that_imports_a_score_and_saves_nothing_comes_to_an_end(project):
    code = (
        "import sys, bpy, nudes_addon.api; nudes_addon.register();"
        "nudes_addon.api.import_file(sys.argv[1], skin='STICK')"
    )
    command = [sys.executable, "-c", code, project / "solo.ben"]
    assert subprocess.run(command, cwd=ROOT, timeout=60).returncode == 0
