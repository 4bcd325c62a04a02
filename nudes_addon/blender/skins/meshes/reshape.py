"""Carries a mesh that the user has worked on to other proportions, or to another build."""

from typing import Any

import numpy as np
from mathutils.kdtree import KDTree

from ....geometry.arrays import Floats, Indices
from ....skin.body.reshape import Shape, Shares, moved, moves_between
from ... import space
from ...rig.build_property import BUILD_SHAPE, baked_build, drive_shape_by_build
from ...rig.rig import Rig
from .build import flat_points
from .mesh_layers import VERTICES, WEIGHTS, read
from .user_work import MeshWork


def shape_of(rig: Rig) -> Shape:
    return Shape(rig.rest, baked_build(rig), bool(rig.setting("hands")))


def reshape(rig: Rig, work: MeshWork, before: Shape, after: Shape) -> None:
    """Each vertex goes with the parts that carry it, in the mesh and in all its shape keys."""
    mesh = work.skin.data
    moves = _moves(rig, work, before, after)
    keys = mesh.shape_keys.key_blocks if mesh.shape_keys else ()
    for items in (mesh.vertices, *(key.points for key in keys)):
        items.foreach_set("co", flat_points(rig, moved(moves, _points(rig, items))))


def add_build_key(rig: Rig, work: MeshWork) -> None:
    """For a mesh at an average build, whose build is to be keyed from now on."""
    skin, average = work.skin, shape_of(rig)
    if not skin.data.shape_keys:
        skin.shape_key_add(name="Basis")
    basis = _points(rig, skin.data.shape_keys.reference_key.points)
    heaviest = moved(_moves(rig, work, average, average._replace(build=1.0)), basis)
    key = skin.shape_key_add(name=BUILD_SHAPE, from_mix=False)
    key.points.foreach_set("co", flat_points(rig, heaviest))
    drive_shape_by_build(rig, key)


def nearest(points: Floats, among: Floats) -> Indices:
    """By point, the number of the nearest of the others."""
    tree = KDTree(len(among))
    for number, point in enumerate(among.tolist()):
        tree.insert(point, number)
    tree.balance()
    return np.array([tree.find(point)[1] for point in points.tolist()], dtype=int)


def _points(rig: Rig, items: Any) -> Floats:
    return space.from_points(read(items, "co", 3, "f").astype(float), rig.scale)


def _moves(rig: Rig, work: MeshWork, before: Shape, after: Shape) -> Floats:
    """By vertex. One that no bone carries goes as the nearest does that a bone does carry."""
    points, (vertices, values) = work.layers[VERTICES].values[:, :3], work.layers[WEIGHTS]
    if not len(vertices):
        return moves_between(rig.template(), before, after)[[rig.rest.root]]
    carried, numbers = np.unique(vertices, return_inverse=True)
    shares = Shares.of_carriers(numbers, values[:, 0].astype(int), values[:, 1], rig.rest)
    sources = np.full(len(points), -1)
    sources[carried] = np.arange(len(carried))
    if (loose := sources < 0).any():
        sources[loose] = nearest(points[loose], points[carried])
    moves: Floats = moves_between(rig.template(), before, after, shares.blend)[sources]
    return moves
