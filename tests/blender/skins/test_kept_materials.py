"""The user's work on materials and on the camera outlasts a command, or else it asks first."""

import bpy
import numpy as np
import pytest
from helpers.blender import handiwork
from helpers.blender.evaluated import go_to, text_named, vertices
from helpers.blender.handiwork import add, skin_of, snapshot
from helpers.support import ROOT
from PIL import Image
from pytest import approx

from nudes_addon import api
from nudes_addon.blender import compat
from nudes_addon.blender.face.face_meshes import face_of
from nudes_addon.problems import HandEditedError
from nudes_addon.skin.face.patches import Look

BLUE = (0, 0, 1, 1)
BALLS = """
figure pair 2 big small
ellipsoid big 100 100 100
ellipsoid small 50 50 50
joint j big 120 0 0 small 0 0 0
repeat 0 1 colour big 255 0 0
repeat 0 1 lghtng 255 255 0
linear 1 21 observe 0 30 0
"""


def evaluated(block, frame):
    go_to(frame)
    return block.evaluated_get(bpy.context.evaluated_depsgraph_get())


def material_on(rig, bone):
    skin = skin_of(rig)
    group = skin.vertex_groups[bone].index
    own = (v.index for v in skin.data.vertices if v.groups[0].group == group)
    number = next(own)
    face = next(face for face in skin.data.polygons if number in face.vertices)
    return skin.material_slots[face.material_index].material


def shader(material):
    return material.node_tree.nodes["Principled BSDF"].inputs


def key(holder, name, **by_frame):
    for frame, value in by_frame.items():
        setattr(holder, name, value)
        holder.keyframe_insert(name, frame=int(frame[1:]))


def forget_fingerprints():
    """As in a file that was saved before there were any."""
    trees = [each.node_tree for each in bpy.data.materials]
    for block in (*bpy.data.materials, *trees, *bpy.data.objects, *bpy.data.lights):
        block.pop("nudes_fingerprint", None)


@pytest.fixture(params=["new", "old"])
def pair(request, script):
    imported = api.import_file(script(BALLS))
    if request.param == "old":
        forget_fingerprints()
    return imported.armatures[0], imported.camera.parent


def test_colour_changes_an_edited_material_in_place(pair):
    rig, _ = pair
    material = material_on(rig, "big")
    key(shader(material)["Metallic"], "default_value", f1=0, f11=1)
    key(material, "roughness", f1=0, f11=1)
    material.node_tree.nodes.new("ShaderNodeTexNoise")
    api.command(rig, "linear 1 11 colour big 0 0 255")
    assert material_on(rig, "big") == material and "Noise Texture" in material.node_tree.nodes
    for frame, colour, keyed in ((1, (1, 0, 0, 1), 0), (11, BLUE, 1)):
        shown = evaluated(material, frame)
        assert shown.diffuse_color[:] == shader(shown)["Base Color"].default_value[:] == colour
        assert shown.roughness == shader(shown)["Metallic"].default_value == keyed


def test_a_colour_that_was_keyed_by_hand_is_replaced_only_on_request(pair):
    rig, _ = pair
    material = material_on(rig, "big")
    key(shader(material)["Base Color"], "default_value", f5=(0, 1, 0, 1))
    api.command(rig, "repeat 0 1 colour small 0 0 255")
    before = snapshot()
    with pytest.raises(HandEditedError, match="the base colour of the material 'pair big'"):
        api.command(rig, "repeat 0 1 colour big 0 0 255")
    assert snapshot() == before and "big" not in text_named(".edits").as_string()
    assert shader(evaluated(material, 9))["Base Color"].default_value[:] == (0, 1, 0, 1)
    api.command(rig, "repeat 0 1 colour big 0 0 255", overwrite=True)
    assert shader(evaluated(material, 9))["Base Color"].default_value[:] == BLUE


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_part_that_shared_a_material_gets_a_copy_with_the_users_keys(is_edited):
    rig = add()
    if is_edited:
        handiwork.move_vertex(skin_of(rig), 0)
    material = material_on(rig, "larm.L")
    colour = material.diffuse_color[:]
    key(shader(material)["Metallic"], "default_value", f1=0, f11=1)
    api.command(rig, "linear 1 11 colour llarm 0 0 255")
    left, right = (evaluated(material_on(rig, bone), 11) for bone in ("larm.L", "larm.R"))
    assert (left.diffuse_color[:], right.diffuse_color[:]) == (BLUE, colour)
    assert shader(right)["Base Color"].default_value[:] == colour
    assert [shader(each)["Metallic"].default_value for each in (left, right)] == [1, 1]


def test_edited_lips_stay_on_their_face_alone():
    rig = add(face=True)
    lips = face_of(rig).material_slots[Look.LIPS].material
    shader(lips)["Metallic"].default_value = 1
    assert face_of(add(face=True)).material_slots[Look.LIPS].material != lips
    api.command(rig, "repeat 0 1 colour head 0 0 255")
    slots = face_of(rig).material_slots
    assert slots[Look.LIPS].material == lips and slots[Look.SKIN].material.diffuse_color[:] == BLUE
    with pytest.raises(HandEditedError, match="the material 'face lips'"):
        api.set_features(rig, face=False)


def test_a_texture_keeps_its_edits_and_no_path(script, tmp_path):
    folder = tmp_path / "a private folder with a long name"
    path = script(BALLS + "repeat 5 6 texture big dots.png 0 0", f"{folder.name}/pair.n")
    Image.new("RGB", (4, 4), (0, 255, 0)).save(folder / "dots.png")
    (rig,) = api.import_file(path).armatures
    material, (image,) = material_on(rig, "big"), bpy.data.images
    assert image.pixels[:4] == (0, 1, 0, 1)
    bpy.data.libraries.write(str(tmp_path / "image.blend"), {image})
    assert b"long name" not in (tmp_path / "image.blend").read_bytes()
    picture = material.node_tree.nodes["Image Texture"]
    picture.image = own = bpy.data.images.new("Mine", 2, 2)
    api.command(rig, "repeat 0 1 colour big 0 0 255")
    assert picture.image == own
    assert material.node_tree.nodes["Mix"].inputs["A"].default_value[:] == BLUE
    with pytest.raises(HandEditedError, match="the textures of the material"):
        api.command(rig, "repeat 9 10 texture big dots.png 2 2")


def test_observe_leaves_the_cameras_other_keys(pair):
    rig, empty = pair
    (sun,) = bpy.data.lights
    key(empty, "location", f1=(0, 0, 0), f11=(1, 2, 3))
    key(empty, "scale", f1=(1, 1, 1), f11=(2, 2, 2))
    key(sun, "energy", f1=1, f11=9)
    key(sun, "color", f1=(1, 0, 0))
    api.command(rig, "repeat 30 31 observe 0 90 0")
    shown = evaluated(empty, 40)
    assert (shown.location[:], shown.scale[:]) == ((1, 2, 3), (2, 2, 2))
    assert np.degrees(shown.matrix_world.to_quaternion().angle) == approx(90, abs=0.01)
    assert (evaluated(sun, 40).energy, evaluated(sun, 40).color[:]) == (9, (1, 0, 0))
    with pytest.raises(HandEditedError, match="the colour of 'test light'"):
        api.command(rig, "repeat 30 31 lghtng 0 0 255")


def test_a_turn_of_the_camera_by_hand_is_replaced_only_on_request(pair):
    rig, empty = pair
    key(empty, "rotation_euler", f50=(0, 0, 1))
    text = text_named(".n")
    text.from_string(BALLS.replace("0 30 0", "0 90 0"))
    with pytest.raises(HandEditedError, match="the rotation of 'test view'"):
        api.reload(rig)
    assert evaluated(empty, 50).rotation_euler[:] == (0, 0, 1)
    api.reload(rig, overwrite=True)
    assert np.degrees(evaluated(empty, 50).matrix_world.to_quaternion().angle) == approx(90)
    assert all(curve.range()[1] < 50 for curve in compat.fcurves_of(empty))


def test_another_figure_or_a_parted_joint_asks_only_if_there_is_work_to_lose(script):
    (rig,) = api.import_file(script(BALLS), skin="SMOOTH").armatures
    text = text_named(".n")
    text.from_string(BALLS.replace("50 50 50", "60 60 60"))
    api.reload(rig)
    handiwork.move_vertex(skin_of(rig), 0)
    before = snapshot()
    parting = "repeat 1 2 detach small j away\nlinear 2 9 moveby away world 880 0 0"
    with pytest.raises(HandEditedError, match="the vertices"):
        api.command(rig, parting)
    text.from_string(BALLS)
    with pytest.raises(HandEditedError, match="the vertices"):
        api.reload(rig)
    assert snapshot() == before
    api.reload(rig, overwrite=True)
    go_to(1)
    assert np.ptp(vertices(skin_of(rig))[:, 2]) == approx(200, abs=5)


def test_an_old_files_untouched_materials_take_a_colour(add_on):
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "tests/saved/scene.blend"))
    woman = bpy.data.objects["woman"]
    skin = skin_of(woman)
    handiwork.add_group(skin, 0)
    api.command(woman, "repeat 0 1 colour lthigh 0 0 255")
    go_to(5)
    left, right = (material_on(woman, bone).diffuse_color[:] for bone in ("thigh.L", "thigh.R"))
    assert left == BLUE != right and "Mine" in skin.vertex_groups
