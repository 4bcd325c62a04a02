"""Figures and characters in three.js, against the skin that Blender evaluates."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import bpy
import numpy as np
import pytest
from helpers.blender.evaluated import census, go_to, vertices
from helpers.blender.exported import Played, farthest, needs_players
from helpers.blender.skeletons import UNREAL, bare_skeleton
from helpers.dancing import score
from helpers.support import ROOT, SHARED, needs_shared, posed
from mathutils import Vector

from nudes_addon import api
from nudes_addon.blender.context import editing

pytestmark = needs_players
FRAMES = [0, 3, 8]  # counted from 0
LIVELY = (
    posed("woman")
    + """
linear 1 9 moveby woman world 300 0 700
linear 1 9 flex ruarm rshldr 120
linear 1 9 flex lthigh lhip 70
linear 1 9 shape rhand fist
linear 1 9 say head "Ah"
"""
)
REACH = score("", "rhand level 2 3; position demi-plie", header="tempo 150")


def error_of(played, skins, first_frame=1):
    """The farthest, in millimetres, that a vertex in three.js is from these objects."""
    errors = []
    for frame, points in zip(FRAMES, played.vertices(), strict=True):
        go_to(first_frame + frame)
        errors.append(farthest(points, np.vstack([vertices(skin) for skin in skins]), stride=1))
    return max(errors)


def scene_meshes():
    return [
        each for each in bpy.context.scene.objects if each.type == "MESH" and each.visible_get()
    ]


def assert_plain_tops(played):
    for matrix in played.tops.values():
        assert matrix == pytest.approx(np.eye(4), abs=1e-9)


def clothe(rig, bones):
    """Gives each of the bones a triangle of one mesh."""
    corners = [(0.05, 0, 0), (0, 0.1, 0), (0, 0, 0.05)]
    points = [bone.matrix_local @ Vector(corner) for bone in bones for corner in corners]
    faces = np.arange(len(points)).reshape(-1, 3).tolist()
    skin = bpy.data.objects.new("skin", bpy.data.meshes.new("skin"))
    skin.data.from_pydata(points, [], faces)
    bpy.context.scene.collection.objects.link(skin)
    for bone, face in zip(bones, faces, strict=True):
        skin.vertex_groups.new(name=bone.name).add(face, 1, "REPLACE")
    skin.parent = rig
    skin.modifiers.new("rig", "ARMATURE").object = rig
    return skin


def keyed(owner, path, first, last):
    for frame, value in ((1, first), (9, last)):
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def test_fingers_a_face_and_helper_bones_play(script, tmp_path):
    bpy.context.scene.render.fps = 20
    options = {"skin": "SMOOTH", "hands": True, "face": True, "fit_scene": True}
    (rig,) = api.import_file(script(LIVELY), **options).armatures
    deforming = {bone.name.replace(".", "") for bone in rig.data.bones if bone.use_deform}
    api.export_figures([rig], path := tmp_path / "out.glb")
    played = Played(path, FRAMES, stride=23)
    assert error_of(played, scene_meshes()) < 0.1
    assert played.parents.keys() <= {"root", *deforming}
    assert_plain_tops(played)


def test_an_fbx_file_is_in_metres_with_y_up(script, tmp_path):
    api.convert(script("ellipsoid ball 9 9 9"), path := tmp_path / "out.fbx")
    root, _ = import_module("io_scene_fbx.parse_fbx").parse(str(path))
    (settings,) = (each for each in root.elems if each.id == b"GlobalSettings")
    values = {each.props[0]: each.props[-1] for each in settings.elems[-1].elems}
    assert values[b"UnitScaleFactor"] == 100  # centimetres to the unit
    assert [values[name] for name in (b"UpAxis", b"UpAxisSign", b"FrontAxis")] == [1, 1, 2]


@needs_shared
def test_a_character_under_turned_nodes_plays_as_in_blender(script, tmp_path):
    source, character = script(REACH, "a.ben"), SHARED / "mocap/RiggedFigure.glb"
    api.convert(source, path := tmp_path / "out.fbx", onto=character)
    api.convert(source, blend := tmp_path / "out.blend", onto=character)
    bpy.ops.wm.open_mainfile(filepath=str(blend))
    played = Played(path, FRAMES, stride=3)
    assert error_of(played, [each for each in scene_meshes() if each.parent]) < 0.1
    assert [name for name, parent in played.parents.items() if not parent] == ["root"]
    assert_plain_tops(played)


@pytest.mark.parametrize("ending", [".glb", ".fbx"])
def test_an_open_scene_goes_as_it_plays_and_is_left_as_it_was(add_on, tmp_path, ending):
    """The rig is turned and scaled, has a strip under a constraint, and holds what it picks up."""
    scene = bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = 20, 2, 10
    rig = bare_skeleton(UNREAL, 3)
    skin = clothe(rig, [bone for bone in rig.data.bones if not bone.name.endswith("_r")])
    with editing([rig]):
        for name in ("control", "socket"):  # As in an imported rig, both are marked to deform.
            bone = rig.data.edit_bones.new(name)
            bone.tail, bone.parent = (0, 0.1, 0), rig.data.edit_bones["hand_r"]
    skin.modifiers.new("mirror", "MIRROR")
    skin.modifiers.move(1, 0)
    for bone in (each for each in rig.data.bones if each.name.endswith("_r")):
        skin.vertex_groups.new(name=bone.name)
    skin.shape_key_add(name="Basis")
    (swell := skin.shape_key_add(name="swell")).data[0].co.y -= 0.3
    keyed(swell, "value", 0, 1)
    rig.rotation_euler, rig.scale = (0.2, 0, 1), (0.5, 0.5, 0.5)
    keyed(rig, "location", (1, 2, 0), (2, 2, 0))
    keyed(rig.pose.bones["upperarm_r"], "rotation_quaternion", (1, 0, 0, 0), (0.8, 0.6, 0, 0))
    animation = rig.animation_data
    animation.nla_tracks.new().strips.new("dance", 3, animation.action)
    animation.action = None
    follow = rig.pose.bones["head"].constraints.new("COPY_ROTATION")
    follow.target, follow.subtarget = rig, "upperarm_r"

    bpy.ops.mesh.primitive_cube_add(size=0.1)
    cup = bpy.context.object
    hold = cup.constraints.new("COPY_LOCATION")
    hold.target, hold.subtarget = rig, "hand_r"
    keyed(hold, "influence", 0, 1)
    bpy.ops.mesh.primitive_cone_add(vertices=3, depth=0.4)
    sword = bpy.context.object
    sword.parent, sword.parent_type, sword.parent_bone = rig, "BONE", "socket"
    bpy.ops.mesh.primitive_cube_add(size=3)
    rig.pose.bones["pelvis"].custom_shape = widget = bpy.context.object
    widget.parent = rig
    bpy.ops.mesh.primitive_cube_add(size=5)  # This is no part of the character.
    bpy.context.object.select_set(False)
    skin.select_set(True)

    go_to(5)
    before, path = census(), tmp_path / f"out{ending}"
    assert bpy.ops.nudes.export_figures(filepath=str(path), clip_name="wave") == {"FINISHED"}
    assert (census(), scene.frame_current, bpy.context.selected_objects) == (before, 5, [skin])
    played = Played(path, FRAMES, stride=1)
    assert played.clips == [{"name": "wave", "start": 0, "duration": pytest.approx(0.4)}]
    assert error_of(played, [skin, cup, sword], first_frame=2) < 0.1
    whole = np.vstack([vertices(each) for each in (skin, cup, sword)])
    assert farthest(whole, played.vertices()[-1], stride=1) < 0.1
    assert played.tops.keys() == {"character", "skin", "Cube", "Cone"}
    assert played.parents.keys() == {"root", "Cube_bone", *rig.data.bones.keys()} - {"control"}
    assert_plain_tops(played)


def test_what_cannot_be_exported_from_a_scene_is_named(tmp_path):
    (rig,) = api.add_figure("man", skin="METABALL").armatures
    with pytest.raises(api.NudesError, match="give 'man' the Smooth skin"):
        api.export_figures([rig], tmp_path / "out.glb")
    with pytest.raises(api.NudesError, match="choose a figure or a character"):
        api.export_figures([], tmp_path / "out.glb")
    assert not list(tmp_path.iterdir())


def check_rigify(folder):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.preferences.addon_enable(module="rigify")
    bpy.ops.object.armature_basic_human_metarig_add()
    bpy.ops.pose.rigify_generate()
    rig = bpy.data.objects["rig"]
    deforming = [bone for bone in rig.data.bones if bone.use_deform]
    for bone in deforming:
        bone.bbone_segments = 1  # No file format has bendy bones.
    skin = clothe(rig, deforming)
    bpy.context.scene.render.fps, bpy.context.scene.frame_end = 20, 9
    keyed(rig.pose.bones["torso"], "location", (0, 0, 0), (0, -0.3, -0.2))
    keyed(rig.pose.bones["hand_ik.L"], "location", (0, 0, 0), (0.1, -0.6, 0))  # The arm stretches.
    api.export_figures([rig], path := Path(folder, "out.glb"))
    played = Played(path, FRAMES, stride=1)
    assert error_of(played, [skin]) < 1
    joints = {name.removeprefix("size_") for name in played.parents}
    assert joints == {"root", *(bone.name.replace(".", "") for bone in deforming)}
    assert [name for name, parent in played.parents.items() if parent == "root"] == ["DEF-spine"]
    assert played.parents["DEF-upper_armL"] == "DEF-shoulderL"
    assert played.places("root")[-1] == pytest.approx((0, 0, 300), abs=1)


def test_rigify_s_deforming_bones_are_baked_as_one_tree(tmp_path):
    # Once Rigify has generated a rig, the bpy module hangs on a normal exit.
    code = f"""
import os, runpy, traceback
try:
    runpy.run_path({__file__!r})["check_rigify"]({str(tmp_path)!r})
except BaseException:
    traceback.print_exc()
    os._exit(1)
os._exit(0)
"""
    done = subprocess.run(
        [sys.executable, "-uc", code], cwd=ROOT / "tests", timeout=170, check=False
    )
    assert done.returncode == 0
