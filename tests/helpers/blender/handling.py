"""Things to take hold of, and how near the skin of each digit comes to them."""

import bmesh
import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from helpers.blender.evaluated import TO_NUDES, vertices

DIGITS = ("thumb", "index", "middle", "ring", "little")


def thing(kind, size, place=(-0.1, -0.36, 1.08)):
    """A size is the width in metres. A cylinder stands, and is a handle or a jar."""
    if kind == "sphere":
        bpy.ops.mesh.primitive_uv_sphere_add(radius=size / 2, segments=48, ring_count=24)
    elif kind == "cylinder":
        bpy.ops.mesh.primitive_cylinder_add(radius=size / 2, depth=max(size, 0.16), vertices=48)
    elif kind == "box":
        bpy.ops.mesh.primitive_cube_add(size=size)
    elif kind == "ring":
        bpy.ops.mesh.primitive_torus_add(major_radius=0.4 * size, minor_radius=0.1 * size)
    else:
        bpy.ops.mesh.primitive_monkey_add(size=size / 1.37)
    made = bpy.context.object
    made.location = np.array(place) - (0, size / 2.5, 0)
    bpy.context.view_layer.update()
    return made


def skin_of(rig):
    return next(c for c in rig.children if c.type == "MESH" and "index1.L" in c.vertex_groups)


def carriers(skin):
    """By vertex, the name of the bone that carries it most. A knuckle counts as its link."""
    names = np.array([group.name.removeprefix("knuckle_") for group in skin.vertex_groups])
    return names[[max(v.groups, key=lambda g: g.weight).group for v in skin.data.vertices]]


def distances(points, held):
    """In millimetres, and below nought inside it."""
    mesh = bmesh.new()
    mesh.from_object(held, bpy.context.evaluated_depsgraph_get())
    mesh.transform(held.matrix_world)
    bmesh.ops.triangulate(mesh, faces=mesh.faces)
    tree, corners = BVHTree.FromBMesh(mesh), [[v.co[:] for v in f.verts] for f in mesh.faces]
    corners = np.array(corners)
    mesh.free()
    points = points @ np.linalg.inv(TO_NUDES).T
    found = 1000 * np.array([tree.find_nearest(point)[3] for point in points.tolist()])
    for row in np.flatnonzero(found < 15):
        found[row] *= -1 if abs(_winding(corners - points[row])) > 0.5 else 1
    return found


def _winding(corners):
    """How many times these triangles go round the origin, by their solid angles."""
    a, b, c = (corners / np.linalg.norm(corners, axis=2, keepdims=True)).swapaxes(0, 1)
    turns = np.arctan2((a * np.cross(b, c)).sum(axis=1), 1 + (a * b + b * c + c * a).sum(axis=1))
    return turns.sum() / (2 * np.pi)


def gaps(rig, held, side):
    """The least distance of each digit past its root, and of anything below the elbow."""
    skin = skin_of(rig)
    names = carriers(skin)
    ours = np.char.endswith(names, side) & ~np.isin(np.char.find(names, "uarm"), (0, 1))
    points, names = vertices(skin)[ours], names[ours]
    middle = TO_NUDES @ np.array(held.matrix_world.translation)
    near = np.linalg.norm(points - middle, axis=1) < 60 + 900 * max(held.dimensions)
    found, names = distances(points[near], held), names[near]
    own = [np.char.startswith(names, digit) & (names != f"thumb1.{side}") for digit in DIGITS]
    return np.array([found[each].min(initial=99) for each in own]), found.min()
