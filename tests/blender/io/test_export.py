"""Files for other programs, as Blender's own importers bring them back."""

import json

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import TO_NUDES, census, go_to, meshes, vertices
from helpers.blender.exported import farthest, import_from_frame_1
from helpers.support import EXAMPLES, posed

from nudes_addon import api

# The hand comes off a straight arm and falls, the upper arm grows, and a wall stands by.
CHANGING = """
figure arm 4 body upper fore hand
ellipsoid body 80 200 60
ellipsoid upper 40 150 40
ellipsoid fore 30 130 30
ellipsoid hand 20 60 40
ellipsoid wall 500 500 10
joint shoulder body 0 -200 0 upper 0 150 0
joint elbow upper 0 -150 0 fore 0 130 0
joint wrist fore 0 -130 0 hand 0 60 0
repeat 0 1 moveto arm body 300 1500 700
linear 1 5 flex fore elbow 90
linear 1 9 spinby arm body world 200 y
linear 2 6 grojnt upper shoulder 1.5 2 1
repeat 5 6 detach hand wrist loose
linear 6 10 moveby loose world 0 -400 100
"""


def bring_back(path, importer=None):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = 20
    importers = {
        ".glb": lambda filepath: import_from_frame_1(filepath),
        ".fbx": bpy.ops.import_scene.fbx,
        ".bvh": bpy.ops.import_anim.bvh,
    }
    (importer or importers[path.suffix])(filepath=str(path))


def build(source, skin="ELLIPSOID", **options):
    """Gives the armatures, and some of the frames."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = 20
    imported = api.import_file(source, skin=skin, fit_scene=True, **options)
    return imported.armatures, np.unique(np.linspace(1, scene.frame_end, 10).round())


def surfaces(frames):
    found = []
    for frame in frames:
        go_to(frame)
        found.append(np.vstack([vertices(skin) for skin in meshes()]))
    return found


def skin_error(source, path, skin="ELLIPSOID", importer=None, **options):
    api.convert(source, path, skin=skin, **options)
    frames = build(source, skin, **options)[1]
    wanted = surfaces(frames)
    bring_back(path, importer)
    pairs = zip(wanted, surfaces(frames), strict=True)
    return max(max(farthest(a, b), farthest(b, a)) for a, b in pairs)


def carried(armature, names, frames):
    """By frame and bone, its joint and three points that it carries 100 mm from there."""
    found = []
    for frame in frames:
        go_to(frame)
        for name in names:
            bone = armature.pose.bones[name]
            posed = armature.matrix_world @ bone.matrix
            turn = posed.to_3x3() @ bone.bone.matrix_local.to_3x3().inverted()
            found.append(np.vstack([np.zeros(3), 0.1 * np.array(turn).T]) + posed.translation)
    return np.array(found) @ TO_NUDES.T


def skeleton_error(source, paths, **options):
    api.convert(source, paths[0], **options)
    armatures, frames = build(source, **options)
    names = [[b.name for b in each.data.bones if "nudes_part" in b] for each in armatures]
    wanted = [carried(*each, frames) for each in zip(armatures, names, strict=True)]
    errors = []
    for path, own, points in zip(paths, names, wanted, strict=False):
        bring_back(path)
        assert set(bpy.context.object.data.bones.keys()) == set(own)
        errors.append(np.linalg.norm(carried(bpy.context.object, own, frames) - points, axis=-1))
    return max(error.max() for error in errors)


@pytest.mark.parametrize("ending", [".glb", ".fbx"])
@pytest.mark.parametrize("skin", ["ELLIPSOID", "SMOOTH", "SPHERES", "STICK"])
def test_each_skin_grows_and_comes_apart(script, tmp_path, skin, ending):
    assert skin_error(script(CHANGING), tmp_path / f"out{ending}", skin) < 1


@pytest.mark.parametrize("ending", [".glb", ".fbx"])
@pytest.mark.parametrize(("name", "skin"), [("crossing.ben", "SMOOTH"), ("waltz.laban", "STICK")])
def test_a_score_comes_back(tmp_path, name, skin, ending):
    assert skin_error(EXAMPLES / name, tmp_path / f"out{ending}", skin, length=4) < 1
    assert len(bpy.data.cameras) == 0


@pytest.mark.parametrize(
    "importer", [bpy.ops.import_scene.fbx, bpy.ops.wm.fbx_import], ids=["py", "c"]
)
def test_neither_fbx_importer_pins_a_loose_part(script, tmp_path, importer):
    lines = ("detach lleg lknee shin", "detach lfoot lankle foot", "moveby shin world 0 400 0")
    assert skin_error(script(posed("man", *lines)), tmp_path / "out.fbx", importer=importer) < 1


def test_a_couple_is_two_bvh_files_on_one_floor(tmp_path):
    paths = [tmp_path / "waltz.bvh", tmp_path / "waltz.2.bvh"]
    assert skeleton_error(EXAMPLES / "waltz.laban", paths, length=6) < 1
    assert sorted(tmp_path.iterdir()) == sorted(paths)


def test_a_bvh_file_has_the_shape_of_a_capture(tmp_path):
    api.convert(EXAMPLES / "port-de-bras.ben", tmp_path / "out.bvh", length=2, fps=25)
    head, body = (tmp_path / "out.bvh").read_text().split("MOTION")
    words = head.split()
    assert words[:3] == ["HIERARCHY", "ROOT", "pelvis"]
    assert [float(word) for word in words[5:8]] == pytest.approx([0, 0, 0], abs=1e-5)
    assert head.count("Xposition") == 1
    _, _, time, first, *_ = body.splitlines()
    assert time == "Frame Time: 0.040000"
    assert [float(word) for word in first.split()[:3]] == pytest.approx([0, 0.95, 0], abs=0.15)


def test_a_bvh_file_keeps_loose_joints_and_tells_what_it_lacks(script, tmp_path):
    source, path = script(CHANGING), tmp_path / "out.bvh"
    assert skeleton_error(source, [path]) < 1
    told = " ".join(map(str, api.convert(source, path, skin="STICK")))
    assert all(words in told for words in ("no skin", "no sizes", "left out: 'wall'"))
    assert not path.with_stem("out.2").exists()


def test_metaballs_go_as_the_smooth_skin(script, tmp_path):
    lines = CHANGING + "linear 1 5 colour hand 0 0 255"
    notices = api.convert(script(lines), tmp_path / "out.glb", skin="METABALL")
    told = " ".join(map(str, notices))
    assert "the skin is SMOOTH" in told
    assert "changes of colour" in told
    bring_back(tmp_path / "out.glb")
    assert any(len(vertex.groups) > 1 for skin in meshes() for vertex in skin.data.vertices)


@pytest.mark.parametrize("fps", [20, 12.5])
def test_a_glb_file_is_one_animation_in_true_seconds(script, tmp_path, fps):
    api.convert(script(CHANGING), tmp_path / "out.glb", fps=fps)
    data = (tmp_path / "out.glb").read_bytes()
    contents = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    (animation,) = contents["animations"]
    ends = [contents["accessors"][each["input"]]["max"][0] for each in animation["samplers"]]
    assert max(ends) == pytest.approx(9 / fps)  # Ten frames, from time 0.


@pytest.mark.parametrize("ending", [".glb", ".fbx", ".bvh"])
def test_the_scene_is_neither_changed_nor_exported(script, tmp_path, ending):
    (own,) = api.import_file(
        script("ellipsoid own 9 9 9\nlinear 0 9 moveby all own 90 0 0")
    ).armatures
    bpy.ops.object.mode_set(mode="POSE")
    go_to(4)

    def state():
        context, scene = bpy.context, bpy.context.scene
        time = scene.frame_current, scene.frame_start, scene.frame_end, scene.render.fps
        chosen = context.object, context.selected_objects, context.mode
        return (
            census(),
            scene,
            list(scene.keys()),
            time,
            chosen,
            own.pose.bones["own"].matrix.copy(),
        )

    before = repr(state())
    api.convert(script(CHANGING, "other.n"), tmp_path / f"out{ending}")
    assert repr(state()) == before
    bring_back(tmp_path / f"out{ending}")
    assert not [each for each in bpy.data.armatures if "own" in each.bones]
