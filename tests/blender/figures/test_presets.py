"""A figure that is saved as a preset comes back as it was."""

import numpy as np
import pytest
from helpers.blender import handiwork
from helpers.blender.evaluated import text_named, vertices
from helpers.blender.handiwork import add, skin_of
from pytest import approx

from nudes_addon import api
from nudes_addon.problems import HandEditedError


def metaball_box(rig):
    basis = next(each for each in rig.children if each.parent_type == "OBJECT")
    return np.percentile(vertices(basis), [0, 100], axis=0)


def test_a_preset_keeps_the_build(script, tmp_path):
    rig, path = add(), tmp_path / "stout.n"
    plain = vertices(skin_of(rig))
    api.set_build(rig, 0.8)
    assert api.save_figure(rig, path) == []
    stout, again = vertices(skin_of(rig)), add(figure=path)
    assert np.abs(stout - plain).max() > 2
    assert vertices(skin_of(again)) == approx(stout, abs=0.01)
    api.set_proportions(again, height=2)
    assert vertices(skin_of(again)) == approx(2 * stout, abs=0.01)
    api.set_build(again, 0)
    assert vertices(skin_of(again)) == approx(2 * plain, abs=0.01)
    (imported,) = api.import_file(path, skin="STICK").armatures
    text_named("stout.n").from_string(path.read_text().replace("build stout 0.8", ""))
    api.reload(imported)
    assert vertices(skin_of(imported)) == approx(plain, abs=0.01)


def test_a_preset_keeps_sculpted_metaballs(tmp_path):
    rig, path = add("METABALL"), tmp_path / "horned.n"
    head = next(child for child in rig.children if child.parent_bone == "head")
    horn = head.data.elements.new(type="CAPSULE")
    horn.co, horn.radius, horn.size_x = (0, -0.2, 0.15), 0.08, 0.1
    api.set_proportions(rig, height=1.1)
    box = metaball_box(rig)
    assert box[1, 2] > 220
    api.save_figure(rig, path)
    again = add("METABALL", path)
    assert metaball_box(again) == approx(box, abs=1)
    api.set_skin(again, "SMOOTH")
    assert vertices(skin_of(again))[:, 2].max() == approx(box[1, 2], abs=6)


def test_a_preset_says_what_it_cannot_hold(tmp_path):
    rig = add()
    handiwork.move_vertex(skin_of(rig), 0)
    (notice,) = api.save_figure(rig, tmp_path / "mine.n")
    assert "cannot hold your work on 'woman skin'" in notice.message


def test_a_preset_that_was_changed_by_hand_is_replaced_only_on_request(tmp_path):
    rig, path = add(), tmp_path / "mine.n"
    for _ in range(2):
        api.save_figure(rig, path)
    path.write_text("* My notes\n" + path.read_text())
    with pytest.raises(HandEditedError):
        api.save_figure(rig, path)
    assert "My notes" in path.read_text()
    api.save_figure(rig, path, overwrite=True)
    assert "My notes" not in path.read_text()
