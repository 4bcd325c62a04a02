"""The user's work on a skin, a face and bones outlasts a change, or else the change asks first."""

import bmesh
import bpy
import numpy as np
import pytest
from helpers.blender import handiwork
from helpers.blender.evaluated import go_to, vertices
from helpers.blender.handiwork import (
    BULGE,
    HORN,
    add,
    do_all,
    horn_of,
    skin_of,
    snapshot,
    vertex_near,
)
from helpers.support import ROOT
from mathutils.bvhtree import BVHTree
from pytest import approx

from nudes_addon import api
from nudes_addon.blender.face.face_meshes import face_of
from nudes_addon.problems import HandEditedError

MM = 1000  # units in a metre


def reach_of_horn(rig):
    """How far forward its tip is in frame 1, and how much further its shape key has it in 11."""
    number, depths = horn_of(rig), []
    for frame in (1, 11):
        go_to(frame)
        depths.append(vertices(skin_of(rig))[number, 2])
    return depths[0], depths[1] - depths[0]


def cube_of(rig):
    """The points of the geometry that was added, which alone has no weights."""
    skin = skin_of(rig)
    return vertices(skin)[[vertex.index for vertex in skin.data.vertices if not vertex.groups]]


def gap(points, others):
    """How far the farthest of some of the points is from all the others."""
    return max(np.linalg.norm(others - point, axis=1).min() for point in points[::97])


def off_surface(points, skin):
    """How far some of the points are from a skin's faces: the median, and the most."""
    faces = [face.vertices[:] for face in skin.data.polygons]
    tree = BVHTree.FromPolygons(vertices(skin).tolist(), faces)
    gaps = [tree.find_nearest(point)[3] for point in points[::7].tolist()]
    return np.median(gaps), max(gaps)


def open_edges(skin):
    edit = bmesh.new()
    edit.from_mesh(skin.data)
    return sum(not (edge.is_manifold and edge.is_contiguous) for edge in edit.edges)


# Each change, with the factor by which it makes the belly deeper.
CHANGES = [
    (lambda rig: api.command(rig, "repeat 0 1 colour llarm 0 0 255"), 1),
    (lambda rig: api.emote(rig, "joy"), 1),
    (lambda rig: api.set_features(rig, hands=True), 1),
    (lambda rig: api.set_proportions(rig, height=1.01), 1.01),
    (lambda rig: api.set_proportions(rig, depth=1.5), 1.5),
    (lambda rig: api.set_segment(rig, "lthigh", girth=1.3), 1),
    (lambda rig: api.command(rig, "linear 20 30 groell rlarm 2 2 2"), 1),
    (lambda rig: api.set_features(rig, hands=False, face=False), 1),
]


@pytest.mark.parametrize("skin", ["STICK", "SMOOTH"])
def test_every_kind_of_work_outlasts_every_change(skin):
    rig = add(skin)
    do_all(rig)
    (tip, bulge), scale = reach_of_horn(rig), 1
    assert tip > 0.7 * HORN * MM and bulge == approx(BULGE * MM, abs=0.01)
    for change, factor in CHANGES:
        change(rig)
        scale *= factor
        now, bulge = reach_of_horn(rig)
        assert (now, bulge) == approx((scale * tip, scale * BULGE * MM), rel=0.02)
        assert np.ptp(cube_of(rig)[:, 2]) == approx(scale * 20, rel=0.02)
    assert open_edges(skin_of(rig)) == 0
    with pytest.raises(HandEditedError, match="the vertices"):  # it is still known as the user's
        api.set_skin(rig, "ELLIPSOID")


# Metaballs melt together a little differently in each shape, by up to a hundredth of the height.
@pytest.mark.parametrize(("skin", "most"), [("ELLIPSOID", 1), ("SMOOTH", 20)])
def test_a_carried_mesh_has_the_shape_of_a_new_one_and_goes_back_exactly(skin, most):
    rig, plain = add(skin), add(skin)
    skin_of(rig).vertex_groups.new(name="Mine")
    first = vertices(skin_of(rig))
    for each in (rig, plain):
        api.set_proportions(each, height=1.2, width=1.2, spine=1.1)
        api.set_build(each, 0.7)
    median, worst = off_surface(vertices(skin_of(rig)), skin_of(plain))
    assert median < 1 and worst < most
    api.set_proportions(rig, height=1, width=1, spine=1)
    api.set_build(rig, 0)
    assert "Mine" in skin_of(rig).vertex_groups
    assert vertices(skin_of(rig)) == approx(first, abs=0.01)


def test_a_build_is_keyed_on_an_edited_mesh():
    rig, plain = add(), add()
    handiwork.add_shape_key(skin_of(rig), 0)
    for each in (rig, plain):
        api.set_build(each, 0.5)
        api.set_build(each, -1, frame=1)
        api.set_build(each, 1, frame=11)
        api.set_features(each, hands=True)
    for frame in (1, 11):
        go_to(frame)
        ours, wanted = vertices(skin_of(rig)), vertices(skin_of(plain))
        assert len(ours) == len(wanted) and gap(ours[1:], wanted) < 0.01
    assert np.linalg.norm(ours[0] - wanted[0]) == approx(BULGE * MM, rel=0.01)


def test_fingers_and_growth_move_an_edited_mesh_as_they_do_a_new_one():
    rig, plain = add(), add()
    handiwork.add_group(skin_of(rig), vertex_near(rig, "pelvis"))
    for each in (rig, plain):
        api.set_features(each, hands=True)
        api.command(each, "linear 1 9 shape lhand fist\nlinear 1 9 groell rthigh 2 2 2")
    go_to(20)
    ours, wanted = vertices(skin_of(rig)), vertices(skin_of(plain))
    assert gap(ours, wanted) < 0.01 and gap(wanted, ours) < 0.01
    assert "Mine" in skin_of(rig).vertex_groups


@pytest.mark.parametrize(
    ("work", "named"),
    [
        (handiwork.move_vertex, "the vertices of 'woman skin'"),
        (handiwork.add_geometry, "the faces"),
        (handiwork.add_shape_key, "the shape key 'Bulge'"),
        (handiwork.add_group, "the vertex group 'Mine'"),
        (handiwork.paint_weight, "the weights"),
        (handiwork.add_uv_map, "the UV map 'Mine'"),
        (handiwork.edit_our_uv_map, "the UV map 'UVMap'"),
        (handiwork.paint_colour, "the attribute 'Paint'"),
        (handiwork.mark_seam, "the seams"),
        (handiwork.add_hook, "the modifier 'Hook'"),
        (handiwork.assign_material, "the materials of the faces"),
    ],
)
def test_work_on_a_hand_stops_another_skin_and_fingers(work, named):
    rig = add()
    work(skin_of(rig), vertex_near(rig, "hand.L"))
    before = snapshot()
    with pytest.raises(HandEditedError, match=named):
        api.set_skin(rig, "METABALL")
    if work is not handiwork.add_geometry:  # which is no part of the hand
        with pytest.raises(HandEditedError, match=named):
            api.set_features(rig, hands=True)
    assert snapshot() == before
    api.set_features(rig, hands=True, overwrite=True)
    assert "index1.L" in skin_of(rig).vertex_groups


def test_an_untouched_figure_never_asks(tmp_path):
    rig = add(hands=True, face=True)
    api.emote(rig, "joy")
    rig.data.bones["chest"].name = "ribs"
    skin_of(rig).modifiers.new("Mine", "WEIGHTED_NORMAL")
    for each in (skin_of(rig), face_of(rig)):
        bpy.context.view_layer.objects.active = each
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_all(action="INVERT")
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    rig = bpy.data.objects["woman"]
    api.set_proportions(rig, height=1.1)
    api.set_build(rig, 1, frame=1)
    api.set_features(rig, hands=False)
    api.set_features(rig, face=False)
    for skin in ("METABALL", "ELLIPSOID"):
        api.set_skin(rig, skin)
    assert "Mine" in skin_of(rig).modifiers and len(vertices(skin_of(rig))) > 10_000


def test_an_edit_that_is_still_in_edit_mode_counts():
    rig = add()
    skin = bpy.context.view_layer.objects.active = skin_of(rig)
    bpy.ops.object.mode_set(mode="EDIT")
    next(iter(bmesh.from_edit_mesh(skin.data).verts)).co.z = 3
    api.set_proportions(rig, height=2)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert vertices(skin)[:, 1].max() == approx(6 * MM)


def test_a_linked_duplicate_is_left_as_it_is():
    rig = add()
    handiwork.move_vertex(skin_of(rig), 0)
    skin_of(rig).select_set(True)
    bpy.ops.object.duplicate(linked=True)
    twin, before = bpy.data.objects["woman.001"], vertices(skin_of(rig))
    api.set_proportions(twin, height=2)
    assert vertices(skin_of(rig)) == approx(before)
    assert vertices(skin_of(twin)) == approx(2 * before, abs=0.01)


def test_the_operators_change_no_figure_until_they_may_overwrite(add_on):
    plain, rig = add(), add()
    handiwork.move_vertex(skin_of(rig), vertex_near(rig, "nose"))
    plain.select_set(True)
    before = snapshot()
    for operator, options in (("set_features", {"face": True}), ("set_skin", {"skin": "SPHERES"})):
        with pytest.raises(RuntimeError, match="your work on the vertices"):
            getattr(bpy.ops.nudes, operator)(**options)
    with pytest.raises(HandEditedError):
        api.emote(rig, "joy")
    assert snapshot() == before
    bpy.ops.nudes.set_skin(skin="ELLIPSOID", overwrite=True)
    assert vertices(skin_of(rig)) == approx(vertices(skin_of(plain)))


def test_sculpting_on_a_face_and_its_keys_follows_the_head():
    rig = add(face=True)
    face = face_of(rig)
    keys = face.data.shape_keys.key_blocks
    for key in keys:
        key.points[0].co.y -= HORN
    keys["jawOpen"].points[1].co.y -= BULGE
    keys["jawOpen"].value = 1
    before = vertices(face)
    api.set_proportions(rig, height=1.5)
    api.set_skin(rig, "ELLIPSOID")
    assert vertices(face) == approx(1.5 * before, abs=0.01)
    with pytest.raises(HandEditedError, match="the shape key 'jawOpen'"):
        api.set_features(rig, face=False)


def test_face_keys_by_hand_stop_the_face_from_going():
    rig = add(face=True)
    face_of(rig).data.shape_keys.key_blocks["jawOpen"].keyframe_insert("value", frame=3)
    with pytest.raises(HandEditedError, match="the keys of 'woman face'"):
        api.set_features(rig, face=False)


def test_metaballs_keep_their_keys_and_their_material():
    rig = add("METABALL")
    basis = next(each for each in rig.children if each.parent_type == "OBJECT")
    chest = next(each for each in rig.children if each.parent_bone == "chest")
    basis.data.materials[0] = own = bpy.data.materials.new("Mine")
    chest.data.elements[0].keyframe_insert("stiffness", frame=1)
    before = np.ptp(vertices(basis), axis=0)
    api.set_proportions(rig, height=2)
    assert np.ptp(vertices(basis), axis=0) == approx(2 * before, rel=0.01)
    api.set_features(rig, face=True)
    assert "head" not in [each.parent_bone for each in rig.children]
    api.set_features(rig, face=False)
    api.set_build(rig, 1)
    assert np.ptp(vertices(basis)[:, 1]) == approx(2 * before[1], rel=0.01)
    assert chest.scale.x == approx(1.13)  # a heavy chest is that much wider
    assert basis.data.materials[0] == own and chest.data.animation_data.action
    with pytest.raises(HandEditedError, match=r"the material of .* the keyed elements"):
        api.set_skin(rig, "STICK")


def test_bones_that_were_added_or_moved_follow_the_proportions():
    rig = add(hands=True)
    bpy.ops.object.mode_set(mode="EDIT")
    bones = rig.data.edit_bones
    tail = bones.new("ponytail")
    tail.head, tail.tail, tail.parent = (0, 0.1, 1.6), (0, 0.2, 1.4), bones["head"]
    for name in ("leg.L", "index2.R"):
        bones[name].head.y -= 0.01
    bpy.ops.object.mode_set(mode="OBJECT")
    before = np.array([(bone.head_local, bone.tail_local) for bone in rig.data.bones[1:]])
    rig.pose.bones["index1.L"].constraints.new("DAMPED_TRACK")
    api.set_proportions(rig, height=2)
    api.set_skin(rig, "ELLIPSOID")
    after = np.array([(bone.head_local, bone.tail_local) for bone in rig.data.bones[1:]])
    assert after == approx(2 * before, abs=1e-5)
    with pytest.raises(HandEditedError, match=r"the constraints of the bone 'index1\.L'"):
        api.set_features(rig, hands=False)


def test_a_figure_from_before_there_were_fingerprints_is_as_safe(add_on):
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "tests/saved/scene.blend"))
    woman = bpy.data.objects["woman"]
    do_all(woman)
    woman.data.pose_position = "REST"
    tip, _ = reach_of_horn(woman)
    with pytest.raises(HandEditedError, match="the shape key 'Bulge'"):
        api.set_skin(woman, "SPHERES")
    api.set_features(woman, hands=False, face=False)
    api.set_proportions(woman, height=1.1)
    assert reach_of_horn(woman) == approx((1.1 * tip, 1.1 * BULGE * MM), rel=0.01)
