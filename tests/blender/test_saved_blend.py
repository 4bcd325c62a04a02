"""A file that Blender 4.3 saved, with version 1 of the stored data, opens whole.

In it a woman with hands and a face dances `saved.ben`, with an edit and a spoken word. A man who
was then made a tenth taller has walked a metre.
"""

import json
import shutil

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import go_to, text_named
from helpers.support import ROOT
from pytest import approx

from nudes_addon import api
from nudes_addon.blender.rig.skeletons import bones_of
from nudes_addon.blender.sources.source import Source

pytestmark = pytest.mark.usefixtures("add_on")


@pytest.fixture
def opened():
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "tests/saved/scene.blend"))
    return bpy.data.objects["woman"], bpy.data.objects["man"]


def place(rig, bone, frame):
    go_to(frame)
    return rig.matrix_world @ rig.pose.bones[bone].head


def bend(rig, bone, *frames):
    """The degrees that it turns on its parent between two frames."""
    turns = []
    for frame in frames:
        go_to(frame)
        turns.append(rig.pose.bones[bone].matrix_basis.to_quaternion())
    return np.degrees(turns[0].rotation_difference(turns[1]).angle)


def face_key(name, frame):
    go_to(frame)
    return bpy.data.shape_keys[0].key_blocks[name].value


def check_the_dance(woman):
    head = place(woman, "head", 49).z
    assert place(woman, "hand.L", 1).z < 1 and place(woman, "hand.L", 49).z > head
    assert bend(woman, "middle2.L", 1, 49) > 30
    assert max(face_key("jawOpen", frame) for frame in range(5, 12)) > 0.2
    assert max(face_key("mouthSmileLeft", frame) for frame in range(25, 49)) > 0.5
    assert bend(woman, "head", 37, 49) == approx(30, abs=2)


def test_it_plays_and_keeps_its_settings(opened):
    (woman, man), scene = opened, bpy.context.scene
    check_the_dance(woman)
    assert "title Saved" in text_named(".ben").as_string()
    assert [each.line for each in Source.of(woman).notices if each.is_warning] == [11]
    assert (place(man, "pelvis", 100) - place(man, "pelvis", 1)).length == approx(1.1, abs=0.12)
    assert bones_of(man)["head"] == "neck"
    assert (scene.nudes.length, scene.nudes_render.style) == (17, "hidden")
    assert scene.nudes_collisions.depth == approx(0.005)


def test_it_is_made_again_from_what_it_stores(opened):
    woman, man = opened
    text = text_named(".ben")
    text.from_string(text.as_string().replace("level 7 3", "level 2 3"))
    assert not [each for each in api.reload(woman) if each.is_warning]
    api.set_skin(woman, "ELLIPSOID")
    api.set_blinking(woman, False)
    check_the_dance(woman)
    tall = place(man, "head", 1).z
    api.set_proportions(man, height=1)
    assert tall / place(man, "head", 1).z == approx(1.1, abs=0.01)


def notes():
    """Each data-block and property that holds the product's JSON."""
    kinds = (bpy.data.objects, bpy.data.armatures, bpy.data.actions, bpy.data.texts)
    blocks = (block for kind in kinds for block in kind)
    return [(b, key) for b in blocks for key, value in b.items() if str(value).startswith("{")]


def test_all_that_is_stored_has_a_version(opened):
    api.command(opened[0], "linear 1 9 flex llarm lelbow 20")
    assert len(notes()) > 8 and all(json.loads(b[key])["version"] in (1, 2) for b, key in notes())


@pytest.mark.parametrize("kind", ["armatures", "actions", "texts"])
def test_a_newer_version_is_refused_by_name(opened, kind):
    newer = [(block, key) for block, key in notes() if block in getattr(bpy.data, kind)[:]]
    for block, key in newer:
        block[key] = json.dumps(json.loads(block[key]) | {"version": 3})
    with pytest.raises(api.NudesError, match="saved by a newer") as refusal:
        api.command(opened[0], "linear 1 9 flex llarm lelbow 20")
    assert any(repr(block.name) in str(refusal.value) for block, _ in newer)
    assert not text_named(".edits").as_string().count("llarm")


def test_version_2_reloads_with_no_other_file(tmp_path):
    """In it Zoë and Tom dance `cast.ben` at half of its tempo, and an edit colours his head."""
    alone = shutil.copy(ROOT / "tests/saved/version-2/cast.blend", tmp_path)
    bpy.ops.wm.open_mainfile(filepath=alone)
    zoe, text = bpy.data.objects["Zoë"], text_named(".ben")
    assert place(zoe, "hand.L", 21).z > place(zoe, "head", 21).z
    text.from_string(text.as_string().replace("arms-fifth", "arms-second"))
    api.reload(zoe)
    assert abs(place(zoe, "hand.L", 21).x - place(zoe, "head", 21).x) > 0.6
    assert "colour head.2" in text_named(".edits").as_string()
