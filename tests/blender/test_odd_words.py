"""In Blender too, a name stays text, and a file that is named is only read."""

import json
import re
import struct

import bpy
import pytest
from helpers.blender.evaluated import fcurves
from helpers.inputs.odd_words import ODD_WORDS, files_under
from helpers.support import posed
from PIL import Image

from nudes_addon import api
from nudes_addon.blender.io.music import music_of, set_music


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Deep enough for a name that climbs out of it to be seen."""
    (path := tmp_path / "deep/in").mkdir(parents=True)
    monkeypatch.chdir(path)
    return path


def script_with(words):
    """As the names of the figure, a part and a joint."""
    text = posed("woman", "flex luarm lshldr 30", "grojnt nose face 2 2 2", "colour nose 1 2 3")
    for name, ending in (("woman", "f"), ("face", "j"), ("nose", "p")):
        text = re.sub(rf"\b{name}\b", (words + ending).replace("\\", r"\\"), text)
    return text


def assert_nothing_can_run():
    owners = [e for kind in ("objects", "armatures", "shape_keys") for e in getattr(bpy.data, kind)]
    drivers = [c.driver for e in owners if e.animation_data for c in e.animation_data.drivers]
    assert not [each for each in drivers if each.type == "SCRIPTED"]
    assert not [text for text in bpy.data.texts if text.use_module]


@pytest.mark.parametrize("words", ODD_WORDS)
def test_every_curve_finds_its_bone(script, folder, words):
    (rig,) = api.import_file(script(script_with(words)), hands=True).armatures
    curves = fcurves(rig.animation_data.action)
    owners = {rig.path_resolve(c.data_path.rpartition(".")[0]).bone for c in curves}
    assert words + "p" in {bone.get("nudes_size") for bone in owners}
    assert_nothing_can_run()


@pytest.mark.parametrize("words", ODD_WORDS)
def test_a_dancers_name_and_a_comment_are_only_labels(script, folder, tmp_path, words):
    text = f"benesh 1\ndancer {words}\nframe\nframe\ncomment {words}\ndancer Tom\nframe\n"
    source = script(text, "deep/in/a.ben")
    first, _ = api.import_file(source).armatures
    assert first.name.startswith(words[:20])
    assert any(marker.name.startswith(words[:20]) for marker in bpy.context.scene.timeline_markers)
    assert_nothing_can_run()
    api.convert(source, "new.bvh", fps=2)
    assert files_under(tmp_path) == {f"deep/in/{n}" for n in ("a.ben", "new.bvh", "new.2.bvh")}


@pytest.mark.parametrize("words", ODD_WORDS[:2])
def test_an_export_is_one_file_whatever_its_parts_and_textures_are_called(
    script, folder, tmp_path, words
):
    Image.new("RGB", (4, 4), "red").save(image := tmp_path / "far'$(a).png")
    before = image.read_bytes()
    lines = f"repeat 0 1 texture head ../../{image.name} 0 0\n"
    source = script(script_with(words) + lines, "deep/in/a.n")
    names = ["new.blend", "new.glb", "new.fbx", "new.bvh"]
    for name in names:
        api.convert(source, name, allow=[tmp_path])
    assert files_under(tmp_path) == {image.name, *(f"deep/in/{n}" for n in ("a.n", *names))}
    assert image.read_bytes() == before
    glb = (folder / "new.glb").read_bytes()
    scene = json.loads(glb[20 : 20 + struct.unpack_from("<I", glb, 12)[0]])
    assert words + "p" in [node["name"] for node in scene["nodes"]]
    assert [each.get("uri") for each in scene["images"]] == [None]


def test_a_texture_that_is_code_is_neither_run_nor_kept(script, folder, tmp_path):
    script("open('ran', 'w')", "deep/in/code.py")
    source = script("ellipsoid ball 1 1 1\nrepeat 0 1 texture ball code.py 0 0", "deep/in/a.n")
    (notice,) = api.import_file(source).notices
    assert "cannot read the image" in notice.message
    assert not bpy.data.images
    assert files_under(tmp_path) == {"deep/in/code.py", "deep/in/a.n"}


def test_music_that_is_code_is_refused(script, folder, tmp_path):
    with pytest.raises(api.NudesError, match="cannot read this as sound"):
        set_music(bpy.context.scene, script("open('ran', 'w')", "deep/in/tune.wav"), 1)
    assert files_under(tmp_path) == {"deep/in/tune.wav"}
    assert not (bpy.data.sounds or music_of(bpy.context.scene))
