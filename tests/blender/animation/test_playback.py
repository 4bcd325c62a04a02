"""The evaluated mesh is where the script says."""

import subprocess
import sys

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import (
    Parts,
    bone_point,
    fcurves,
    go_to,
    middle,
    off_surface,
    worst_error,
)
from helpers.support import (
    ARM,
    BALLS,
    EXAMPLES,
    REAL,
    ROOT,
    expected,
    index,
    needs_shared,
    with_expected,
)

from nudes_addon import api

EVENTFUL = (
    ARM
    + BALLS
    + """
repeat 0 1 moveto one red 100 -300 200
linear 1 9 grojnt upper shoulder 2 1.5 0.5
quadratic 2 12 flex upper shoulder 70
linear 3 8 groell blue 0.1 3 1
repeat 9 10 attach red grip fore 0 -110 0
cubic 10 18 spinby body trunk world 200 y
repeat 18 19 detach fore elbow loose
linear 19 25 moveby loose world 300 100 0
linear 19 25 grofig body trunk 0.5 0.5 0.5
linear 25 28 movjnt shoulder upper 0 -40 0
"""
)


@needs_shared
@pytest.mark.parametrize("name", index())
def test_real_scripts_play_at_every_frame(name):
    motion = api.read_motion(REAL / f"{name}.n")
    api.import_file(motion)
    assert worst_error(motion) < 1


@needs_shared
@pytest.mark.parametrize("name", with_expected())
def test_real_scripts_match_the_original_program(name):
    api.import_file(REAL / f"{name}.n")
    parts = Parts()
    for frame, table in expected(name).items():
        found = parts.at(frame)
        for part, (centre, sizes, axes, _) in table.items():
            # The table's angles are rounded, which tells on a floor 10,000 units wide.
            rounding = np.radians(0.1) * max(np.abs(sizes).max() - 250, 0)
            assert off_surface(found[part][::7], centre, axes, sizes) < 1 + rounding, (frame, part)
            assert np.abs(middle(found[part]) - centre).max() < 1, (frame, part)


def test_growing_attaching_and_detaching(perform):
    motion = perform(EVENTFUL)
    api.import_file(motion)
    assert worst_error(motion) < 1


def test_a_converted_file_plays_without_the_add_on(script, tmp_path):
    path, blend = script(EVENTFUL), tmp_path / "out.blend"
    api.convert(path, blend)
    code = f"""
import sys; sys.path.insert(0, {str(ROOT / "tests")!r})
import bpy
from helpers.blender import evaluated
bpy.ops.wm.open_mainfile(filepath={str(blend)!r})
scene = bpy.context.scene
assert (scene.frame_start, scene.frame_end, scene.render.fps) == (1, 28, 20) and scene.camera
assert not any(o.animation_data and o.animation_data.drivers for o in scene.objects)
from nudes_addon.api import read_motion
assert evaluated.worst_error(read_motion({str(path)!r})) < 1
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    "source",
    [EVENTFUL, EXAMPLES / "duet.n", pytest.param(REAL / "fouetteb.n", marks=needs_shared)],
    ids=["eventful", "duet", "fouetteb"],
)
def test_gltf_round_trip(source, script, tmp_path):
    motion = api.read_motion(script(source) if isinstance(source, str) else source)
    api.import_file(motion, fit_scene=True)
    path = str(tmp_path / "out.glb")
    bpy.ops.export_scene.gltf(
        filepath=path, export_extras=True, export_animation_mode="ACTIVE_ACTIONS"
    )
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=path)
    assert worst_error(motion, range(0, len(motion.frames), 3)) < 1


def test_a_double_turn_never_goes_the_long_way(perform):
    lines = "linear 1 13 spinby body trunk world 720 y\nlinear 1 13 rotate fore elbow 720"
    (rig,) = api.import_file(perform(ARM + lines)).armatures
    for frame in np.arange(1, 13, 0.25):
        go_to(frame)
        angle = np.radians(60 * (frame - 1))
        assert bone_point(rig, "fore") == pytest.approx(
            (100 * np.cos(angle), -200, -100 * np.sin(angle)), abs=4
        )
    for bone in ("upper", "fore"):
        curves = [c for c in fcurves(rig.animation_data.action) if f'"{bone}"].rot' in c.data_path]
        frames = sorted({key.co.x for curve in curves for key in curve.keyframe_points})
        keys = np.array([[curve.evaluate(frame) for curve in curves] for frame in frames])
        assert (np.einsum("ij,ij->i", keys[1:], keys[:-1]) > 0.5).all()


def test_a_part_that_stays_put_does_so_between_frames(perform):
    api.import_file(
        perform(ARM + "linear 1 5 flex trunk shoulder 80\nlinear 1 5 flex upper elbow 100")
    )
    parts = Parts()
    for frame in np.arange(1, 5, 0.5):
        assert middle(parts.at(frame)["fore"]) == pytest.approx((100, -300, 0), abs=1)


def test_a_thrown_part_flies_straight_while_its_old_parent_spins(perform):
    lines = "repeat 1 2 detach fore elbow f\nlinear 2 6 spinby body trunk world 240 y\n"
    api.import_file(perform(ARM + lines + "linear 2 6 moveby f world 400 0 0"))
    assert middle(Parts().at(3.5)["fore"]) == pytest.approx((250, -300, 0), abs=1)


def test_few_keys(perform):
    lines = "linear 1 100 moveby body world 0 0 900\nrepeat 100 200 ground two"
    imported = api.import_file(perform(ARM + BALLS + "repeat 0 1 ground two\n" + lines))
    curves = [c for rig in imported.armatures for c in fcurves(rig.animation_data.action)]
    (moving,) = (curve for curve in curves if len(curve.keyframe_points) > 1)
    assert [(k.co.x, k.interpolation) for k in moving.keyframe_points] == [
        (1, "LINEAR"),
        (100, "LINEAR"),
    ]
    assert all(curve.data_path.endswith("location") for curve in curves)
