"""Work that a user does by hand on a figure, and ways to see whether it is still there."""

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from helpers.blender.evaluated import census, vertices
from nudes_addon import api

HORN = 0.3  # metres, by which a vertex of the belly is pulled forward
BULGE = 0.2  # metres, by which a shape key pulls it further


def add(skin="STICK", figure="woman", **options):
    return api.add_figure(figure, skin=skin, **options).armatures[0]


def skin_of(rig):
    return next(each for each in rig.children if each.type == "MESH" and "nudes_skin" in each)


def points_of(mesh):
    points = np.empty(3 * len(mesh.vertices), dtype="f")
    mesh.vertices.foreach_get("co", points)
    return points.reshape(-1, 3)


def vertex_near(rig, bone, skin=None, end=0.5):
    """The number of the one that is nearest to a point along a bone."""
    bone = rig.data.bones[bone]
    place = np.array(bone.head_local.lerp(bone.tail_local, end))
    return int(np.linalg.norm(points_of((skin or skin_of(rig)).data) - place, axis=1).argmin())


def move_vertex(skin, number):
    skin.data.vertices[number].co.y -= HORN


def add_shape_key(skin, number):
    if not skin.data.shape_keys:
        skin.shape_key_add(name="Basis")
    key = skin.shape_key_add(name="Bulge", from_mix=False)
    key.points[number].co.y -= BULGE
    for frame, value in ((1, 0), (11, 1)):
        key.value = value
        key.keyframe_insert("value", frame=frame)


def add_group(skin, number):
    skin.vertex_groups.new(name="Mine").add([number], 0.75, "REPLACE")


def paint_weight(skin, number):
    skin.vertex_groups["pelvis"].add([number], 0.125, "REPLACE")


def corner_of(mesh, number):
    corners = np.empty(len(mesh.loops), dtype="i")
    mesh.loops.foreach_get("vertex_index", corners)
    return int((corners == number).argmax())


def add_uv_map(skin, number):
    skin.data.uv_layers.new(name="Mine").uv[corner_of(skin.data, number)].vector = (7, 8)


def edit_our_uv_map(skin, number):
    skin.data.uv_layers[0].uv[corner_of(skin.data, number)].vector = (5, 6)


def paint_colour(skin, number):
    skin.data.color_attributes.new("Paint", "FLOAT_COLOR", "POINT").data[number].color = 1, 0, 0, 1


def add_geometry(skin, number):
    """An unweighted cube of 2 cm, just before that vertex."""
    edit = bmesh.new()
    edit.from_mesh(skin.data)
    place = Matrix.Translation(skin.data.vertices[number].co) @ Matrix.Translation((0, 0.02, 0))
    bmesh.ops.create_cube(edit, size=0.02, matrix=place)
    edit.to_mesh(skin.data)


def add_hook(skin, number):
    skin.modifiers.new("Hook", "HOOK").vertex_indices_set([number])


def mark_seam(skin, number):
    next(edge for edge in skin.data.edges if number in edge.vertices).use_seam = True


def assign_material(skin, number):
    skin.data.materials.append(bpy.data.materials.new("Badge"))
    face = next(face for face in skin.data.polygons if number in face.vertices)
    face.material_index = len(skin.data.materials) - 1


def do_all(rig):
    """Every kind of work on the mesh, about one vertex of the belly."""
    skin, number = skin_of(rig), vertex_near(rig, "stomach")
    kinds = [move_vertex, add_geometry, add_group, paint_weight, add_uv_map, edit_our_uv_map]
    for work in (*kinds, paint_colour, assign_material, add_shape_key):
        work(skin, number)
    skin.modifiers.new("Mine", "WEIGHTED_NORMAL")


def horn_of(rig):
    """The number of the vertex that `do_all` worked on, after checking the data that it has."""
    skin = skin_of(rig)
    mesh = skin.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    colours = np.empty(4 * len(mesh.vertices), dtype="f")
    mesh.color_attributes["Paint"].data.foreach_get("color", colours)
    (number,) = np.flatnonzero(colours[1::4] == 0).tolist()
    weights = {skin.vertex_groups[g.group].name: g.weight for g in mesh.vertices[number].groups}
    assert (weights["Mine"], weights["pelvis"]) == (0.75, 0.125)
    corner = corner_of(mesh, number)
    assert [layer.uv[corner].vector[:] for layer in mesh.uv_layers] == [(5, 6), (7, 8)]
    face = next(face for face in mesh.polygons if number in face.vertices)
    assert skin.material_slots[face.material_index].name == "Badge"
    assert "Mine" in skin.modifiers
    return number


def snapshot():
    """Enough of the scene to show that a refused change has changed nothing."""
    shown = [vertices(each).tobytes() for each in bpy.data.objects if each.type == "MESH"]
    return census(), shown, [(each.bones.keys(), each["nudes"]) for each in bpy.data.armatures]
