"""What Blender writes for us: whole, ordinary, free of this machine's paths, in any folder."""

import subprocess
import sys
from pathlib import Path

import addon_utils
import bpy
import pytest
from helpers.dancing import score
from helpers.support import BALLS, EXAMPLES
from PIL import Image

from nudes_addon import api
from nudes_addon.cli import main

SECRET = "secret-folder"
TEXTURED = BALLS + (
    "repeat 0 1 texture red a/skin.png 0 0\n"
    "repeat 0 1 texture blue b/skin.png 0 0\n"
    "linear 1 6 moveby two world 80 0 0\n"
)
DANCE = score("", "rhand level 2 3", header="tempo 600")
RED, BLUE = (1, 0, 0), (0, 0, 1)


@pytest.fixture
def folder(tmp_path):
    """With a textured script, a score, and a saved .blend that is open."""
    folder = tmp_path / SECRET
    for name, colour in (("a", "red"), ("b", "blue")):
        (folder / name).mkdir(parents=True)
        Image.new("RGB", (4, 4), colour).save(folder / name / "skin.png")
    (folder / "balls.n").write_text(TEXTURED)
    (folder / "dance.ben").write_text(DANCE)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "open.blend"))
    return folder


def unpacked(path):
    """A .blend is Zstandard's, which Blender can undo though Python cannot."""
    if path.suffix != ".blend":
        return path.read_bytes()
    bpy.ops.wm.open_mainfile(filepath=str(path))
    plain = path.with_name("plain.blend")
    bpy.ops.wm.save_as_mainfile(filepath=str(plain), compress=False, relative_remap=False)
    return plain.read_bytes()


def paths_in(path):
    contents = unpacked(path)
    known = (SECRET, path.parent.parent.name, str(Path.home()), sys.prefix, ".nudes-")
    return [each for each in known if each.encode() in contents]


def colours_of_images():
    return {tuple(image.pixels[:3]) for image in bpy.data.images if image.size[0]}


@pytest.mark.parametrize("ending", [".blend", ".glb", ".fbx", ".bvh", ".csv", ".n"])
def test_a_converted_script_holds_no_path(folder, ending):
    api.convert(folder / "balls.n", folder / f"out{ending}")
    assert not paths_in(folder / f"out{ending}")


@pytest.mark.parametrize("ending", [".svg", ".pdf", ".ben", ".laban", ".lbn", ".json"])
def test_a_converted_score_holds_no_path(folder, ending):
    api.convert(folder / "dance.ben", folder / f"out{ending}")
    assert not paths_in(folder / f"out{ending}")


@pytest.mark.parametrize("ending", [".png", ".mp4", ".gif"])
def test_a_render_holds_no_path(folder, ending):
    api.render(folder / "balls.n", folder / f"out{ending}", frame=1, size=(16, 16))
    assert not paths_in(folder / f"out{ending}")


def test_an_fbx_file_has_each_of_two_pictures_of_one_name(folder):
    api.convert(folder / "balls.n", folder / "out.fbx")
    bpy.ops.import_scene.fbx(filepath=str(folder / "out.fbx"))
    assert colours_of_images() == {RED, BLUE}


def test_a_character_s_blend_is_whole_and_holds_no_path(folder, tmp_path):
    (rig,) = api.import_file(folder / "dance.ben", skin="STICK").armatures
    material = rig.children[0].material_slots[0].material
    picture = material.node_tree.nodes.new("ShaderNodeTexImage")
    picture.image = bpy.data.images.load(str(folder / "a/skin.png"))
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "character.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    api.convert(folder / "dance.ben", folder / "out.blend", onto=folder / "character.blend")
    (folder / "a/skin.png").unlink()
    assert not paths_in(folder / "out.blend")
    assert colours_of_images() == {RED}


def test_a_blend_opens_on_its_scene_with_no_warning(folder, capfd):
    bpy.ops.mesh.primitive_cube_add()
    api.convert(folder / "balls.n", folder / "out.blend")
    assert Path(bpy.data.filepath).name == "open.blend" and len(bpy.data.objects) == 1
    program = (
        "import bpy, sys; bpy.ops.wm.open_mainfile(filepath=sys.argv[1]); "
        "print('FOUND', bpy.context.scene.name, len(bpy.data.scenes), 'Cube' in bpy.data.objects)"
    )
    subprocess.run([sys.executable, "-c", program, folder / "out.blend"], check=True)
    printed = "".join(capfd.readouterr())
    assert "FOUND balls 1 False" in printed and "Library file" not in printed


def test_a_moved_blend_finds_its_source(folder):
    api.convert(folder / "dance.ben", folder / "a/out.blend", skin="STICK")
    moved = folder.rename(folder.with_name("moved"))
    bpy.ops.wm.open_mainfile(filepath=str(moved / "a/out.blend"))
    path = bpy.path.abspath(bpy.data.texts["dance.ben"].filepath)
    assert Path(path).samefile(moved / "dance.ben")


def test_a_second_dancer_replaces_no_file_of_another(script, tmp_path):
    duet = script(BALLS + "linear 1 3 moveby one world 9 0 0\nlinear 1 3 moveby two world 0 9 0")
    solo, second = script(DANCE, "solo.ben"), tmp_path / "w.2.bvh"
    api.convert(solo, second)
    theirs = second.read_bytes()
    with pytest.raises(api.NudesError, match=r"w\.2\.bvh"):
        api.convert(duet, tmp_path / "w.bvh", overwrite=True)
    assert second.read_bytes() == theirs and not (tmp_path / "w.bvh").exists()
    second.unlink()
    for _ in range(2):
        api.convert(duet, tmp_path / "w.bvh")
    assert bpy.ops.import_anim.bvh(filepath=str(second)) == {"FINISHED"}
    api.convert(solo, tmp_path / "w.bvh")
    assert not second.exists()


def test_a_forgotten_output_loses_no_recording(script, tmp_path):
    first, second = tmp_path / "take1.bvh", script("the only copy", "take2.bvh")
    api.convert(script(DANCE, "a.ben"), first)
    assert main(["convert", str(first), str(second)]) == 1
    assert second.read_text() == "the only copy"
    assert main(["convert", str(first), str(second), "--force"]) == 0
    assert second.read_text().startswith("HIERARCHY")


def test_a_recording_takes_a_tempo_only_for_its_draft(script, tmp_path):
    api.convert(script(DANCE, "a.ben"), take := tmp_path / "take.bvh")
    for name, unused in (("b.csv", "--tempo or --length"), ("b.laban", "--length")):
        notices = api.convert(take, tmp_path / name, tempo=90, length=1)
        assert notices[0].message == f"a recording has no use for {unused}"


def test_numbered_pictures_are_sound_and_replace_only_their_own(script, tmp_path):
    options = {"style": "stick", "size": (16, 16), "frames": "1-2"}
    for _ in range(2):
        api.render(script(DANCE, "a.ben"), tmp_path / "#.png", **options)
    with Image.open(tmp_path / "2.png") as written:
        written.verify()
    Image.new("RGB", (4, 4)).save(tmp_path / "2.png")
    with pytest.raises(api.NudesError, match=r"2\.png"):
        api.render(tmp_path / "a.ben", tmp_path / "#.png", **options)


@pytest.mark.parametrize(
    ("ending", "add_on"),
    [(".bvh", "io_anim_bvh"), (".fbx", "io_scene_fbx"), (".glb", "io_scene_gltf2")],
)
def test_an_exporter_that_is_off_is_used_and_left_off(script, tmp_path, ending, add_on):
    source = script(DANCE, "a.ben")
    api.convert(source, tmp_path / f"on{ending}")
    addon_utils.disable(add_on, default_set=True)
    try:
        api.convert(source, tmp_path / f"off{ending}")
        assert addon_utils.check(add_on) == (False, False)
    finally:
        addon_utils.enable(add_on, default_set=True)
    sizes = [(tmp_path / f"{name}{ending}").stat().st_size for name in ("on", "off")]
    assert sizes[0] == sizes[1]


def test_a_video_goes_into_a_folder_of_any_name(script, tmp_path, monkeypatch):
    folder = tmp_path / "take {2} #3 } \u821e"
    folder.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    api.render(script(DANCE, "a.ben"), folder / "{a}#.mp4", size=(16, 16), skin="stick")
    assert [path.name for path in folder.iterdir()] == ["{a}#.mp4"]
    # Its three frames span a tenth of a second, which is four pictures at 30 a second.
    assert bpy.data.movieclips.load(str(folder / "{a}#.mp4")).frame_duration == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--size", "4x4"], "at least 16"), (["--music", str(EXAMPLES / "seal.n")], "as sound")],
)
def test_a_video_that_cannot_be_made_is_refused_at_once(script, tmp_path, capfd, options, message):
    assert main(["render", str(script(BALLS)), str(tmp_path / "a.mp4"), *options])
    assert message in capfd.readouterr().err and len(list(tmp_path.iterdir())) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
@pytest.mark.parametrize("path", ["pli\udce9.ben", "pli\udce9/a.ben"], ids=["file", "folder"])
def test_a_name_that_is_not_utf_8_gets_a_message(script, tmp_path, path):
    source = script(DANCE, path)
    for write, name in ((api.convert, "a.glb"), (api.render, "a.mp4")):
        with pytest.raises(api.NudesError, match="not UTF-8; rename"):
            write(source, tmp_path / name)


def test_a_render_keeps_the_duration_that_was_saved(script, tmp_path):
    source = script(BALLS + "linear 0 5 moveby two world 80 0 0", "a.n")
    script("option keep-duration\n", "a.n.edits")
    api.render(source, tmp_path / "#.svg", style="stick", fps=40, frames="1-5")
    assert len(list(tmp_path.glob("*.svg"))) == 9  # four steps of two pictures, and the first


def test_a_quick_gif_drops_frames_and_keeps_its_length(script, tmp_path):
    source = script(BALLS + "linear 0 30 moveby two world 900 0 0")
    api.render(source, tmp_path / "a.gif", fps=60, style="outline", size=(32, 32))
    with Image.open(tmp_path / "a.gif") as gif:
        delays = [(gif.seek(n), gif.info["duration"])[1] for n in range(gif.n_frames)]
    assert len(delays) == 15 and min(delays) == 30 and sum(delays) == 500


def test_the_export_menu_and_a_face_preset_keep_what_was_typed(add_on, script, tmp_path):
    mine = script("benesh 1\n", "mine.ben")
    arguments = {"source": str(script(DANCE, "a.ben")), "filepath": str(mine)}
    with pytest.raises(RuntimeError, match="by hand"):
        bpy.ops.nudes.notate(**arguments)
    assert mine.read_text() == "benesh 1\n"
    bpy.ops.nudes.notate(**arguments, overwrite=True)
    assert "frame" in mine.read_text()
    api.add_figure(skin="ELLIPSOID", face=True)
    for _ in range(2):
        bpy.ops.nudes.save_face_preset(preset="calm")
    (preset,) = tmp_path.rglob("calm.expression")
    preset.write_text("face 1\n* mine\n")
    with pytest.raises(RuntimeError, match="by hand"):
        bpy.ops.nudes.save_face_preset(preset="calm")
    assert preset.read_text() == "face 1\n* mine\n"


def test_save_keeps_a_newer_file_unless_it_is_told_to_replace_it(add_on, script):
    path = script(DANCE, "a.ben")
    bpy.ops.import_scene.benesh(filepath=str(path), skin="STICK")
    path.write_text(newer := DANCE + "* typed in an editor\n")
    with pytest.raises(RuntimeError, match="changed since"):
        bpy.ops.nudes.save_source(filepath=str(path))
    assert path.read_text() == newer
    bpy.ops.nudes.save_source(filepath=str(path), overwrite=True)
    assert path.read_text() == DANCE
