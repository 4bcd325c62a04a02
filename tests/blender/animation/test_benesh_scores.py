"""Benesh scores in Blender."""

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import (
    Parts,
    bone_point,
    census,
    fcurves,
    go_to,
    picture,
    worst_error,
)
from helpers.dancing import score
from helpers.support import EXAMPLES

from nudes_addon import api
from nudes_addon.cli import main

BARRE = str(EXAMPLES / "barre.ben")


def markers():
    return [(each.frame, each.name) for each in bpy.context.scene.timeline_markers]


@pytest.mark.parametrize("fps", [24, 25, 60])
def test_a_score_lasts_as_long_at_any_frame_rate(add_on, script, fps):
    bpy.context.scene.render.fps = fps
    path = script(score("", "comment Up; rhand level 2 3", "hold 2", "head turn 30"), "a.ben")
    assert bpy.ops.import_scene.benesh(filepath=str(path)) == {"FINISHED"}
    assert bpy.context.scene.render.fps == fps
    assert bpy.context.object.animation_data.action.frame_range[1] == pytest.approx(
        1 + 2.5 * fps, abs=0.5
    )
    beat = [round(1 + n * fps / 2) for n in range(6)]
    assert markers() == [(beat[1], "bar 1"), (beat[1], "Up"), (beat[5], "bar 2")]


def test_the_skin_follows_the_dance():
    motion = api.read_motion(EXAMPLES / "adage.ben", fps=24)
    api.import_file(motion)
    assert worst_error(motion, range(0, len(motion.frames), 3)) < 1


def test_planted_feet_stay_between_the_scenes_frames(script):
    steps = ("first", "grand-plie", "releve", "demi-plie", "releve-pointe", "stand", "tendu-side")
    api.import_file(script(score(*(f"position {step}" for step in steps)), "a.ben"))
    parts, toes, lowest = Parts(), [], []
    for frame in np.arange(1, 73, 0.25):
        found = parts.at(frame)
        toes.append(bone_point(bpy.context.object, "toes.L", "tail"))
        lowest.append(min(points[:, 1].min() for points in found.values()))
    assert np.ptp(toes, axis=0)[::2].max() < 5
    assert np.abs(lowest).max() < 2


def test_a_score_goes_onto_a_figure_with_its_own_proportions(add_on):
    bpy.ops.nudes.add_figure(figure="man", skin="ELLIPSOID")
    bpy.ops.nudes.set_segment(part="lleg", length=1.3, both_sides=True)
    objects = census()["objects"]
    bpy.ops.import_scene.benesh(filepath=BARRE, onto_selected=True, length=9)
    assert census()["objects"] == objects
    parts = Parts()
    toes = np.array([parts.at(frame)["rtoes"].min(axis=0) for frame in range(1, 138, 4)])
    assert np.ptp(toes, axis=0).max() < 2 and abs(toes[0, 1]) < 1


def test_keys_on_the_written_positions_alone(add_on, script):
    path = script(score("", "rhand level 2 3", "rhand level 0.4 5", "head turn 30"), "a.ben")
    bpy.ops.import_scene.benesh(filepath=str(path), figure="frog")
    go_to(25)
    wanted = bone_point(bpy.context.object, "hand.R")
    bpy.ops.import_scene.benesh(filepath=str(path), figure="frog", written_keys=True)
    keys = [k for c in fcurves(bpy.context.object.animation_data.action) for k in c.keyframe_points]
    assert {key.co.x for key in keys} == {1, 13, 25, 37}
    assert {key.interpolation for key in keys} == {"BEZIER"}
    go_to(25)
    assert bone_point(bpy.context.object, "hand.R") == pytest.approx(wanted, abs=1)


def test_a_bad_score_leaves_the_scene_as_it_was(add_on, script):
    good, bad = script(score("", ""), "good.ben"), script(score("facing 9"), "bad.ben")
    before, files = census(), [{"name": good.name}, {"name": bad.name}]
    with pytest.raises(RuntimeError, match=r"bad\.ben:4"):
        bpy.ops.import_scene.benesh(directory=str(good.parent), files=files)
    assert census() == before and not markers()


def test_a_render_shows_the_whole_dancer_from_the_front(script, tmp_path):
    path, target = script(score("position arms-fifth", ""), "a.ben"), tmp_path / "a.png"
    arguments = ["render", str(path), str(target), "--frame", "1", "--size", "128x128"]
    assert main([*arguments, "--figure", "frog", "--no-floor"]) == 0
    pixels = picture(target)
    rows = np.flatnonzero((pixels.min(axis=2) < 240).any(axis=1))
    assert 2 < rows[0] < 12 and 116 < rows[-1] < 126
    red, green, _ = pixels[53, 64]
    assert red > 0.9 * green  # the pale belly, and not the green back
    assert not markers()


def test_export_prints_the_selected_figures_score(add_on, tmp_path):
    with pytest.raises(RuntimeError, match="select a figure"):
        bpy.ops.nudes.print_score(filepath=str(tmp_path / "a.svg"))
    bpy.ops.import_scene.benesh(filepath=BARRE, length=2)
    bpy.ops.nudes.print_score(filepath=str(tmp_path / "a.svg"), paper="LETTER")
    text = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert "Pliés and tendus" in text and 'width="215.9mm"' in text
