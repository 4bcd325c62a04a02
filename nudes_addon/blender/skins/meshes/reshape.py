"""Deforms a mesh that the user has worked on to other proportions, or to another build.

As in skinning, each part has an affine map from the old shape to the new one, and each vertex goes
with the parts that it is weighted to.
"""

import numpy as np
from mathutils.kdtree import KDTree

from ....geometry.arrays import Floats, Indices
from ....skin.body.reshape import Shape, Shares, moved, moves_between
from ... import space
from ...rig.build_property import BUILD_SHAPE, baked_build, drive_shape_by_build
from ...rig.rig import Rig
from ...typed import mesh_data, required
from .build import flat_coordinates
from .mesh_layers import VERTICES, WEIGHTS, Items, read_coordinates
from .user_work import MeshWork

_HEAVIEST_BUILD = 1.0  # A build goes from -1, which is lean, to this.


def shape_of(rig: Rig) -> Shape:
    """Return the proportions and the build that the vertices of the rig's meshes should have."""
    return Shape(rig.rest, baked_build(rig), bool(rig.setting("hands")))


def reshape(rig: Rig, work: MeshWork, before: Shape, after: Shape) -> None:
    """Move the mesh's vertices, and those of all its shape keys, from one shape to the other."""
    mesh = mesh_data(work.skin)
    transforms = _vertex_transforms(rig, work, before, after)
    point_sets: list[Items] = [mesh.vertices]
    if mesh.shape_keys:
        point_sets += [shape_key.points for shape_key in mesh.shape_keys.key_blocks]
    for points in point_sets:
        reshaped = moved(transforms, _nudes_points(rig, points))
        points.foreach_set("co", flat_coordinates(rig, reshaped))


def add_build_key(rig: Rig, work: MeshWork) -> None:
    """Add the driven shape key that a keyed build needs, to a mesh of average build."""
    skin = work.skin
    mesh = mesh_data(skin)
    if not mesh.shape_keys:
        skin.shape_key_add(name="Basis")
    basis = _nudes_points(rig, required(mesh.shape_keys).reference_key.points)
    average = shape_of(rig)
    heaviest = average._replace(build=_HEAVIEST_BUILD)
    points = moved(_vertex_transforms(rig, work, average, heaviest), basis)
    shape_key = skin.shape_key_add(name=BUILD_SHAPE, from_mix=False)
    shape_key.points.foreach_set("co", flat_coordinates(rig, points))
    drive_shape_by_build(rig, shape_key)


def nearest_indices(points: Floats, among: Floats) -> Indices:
    """Return, for each of the points, the index of its nearest neighbour in `among`."""
    tree = KDTree(len(among))
    for index, point in enumerate(among.tolist()):
        tree.insert(point, index)
    tree.balance()
    return np.array([tree.find(point)[1] for point in points.tolist()], dtype=int)


def _nudes_points(rig: Rig, points: Items) -> Floats:
    return space.from_points(read_coordinates(points).astype(float), rig.scale)


def _vertex_transforms(rig: Rig, work: MeshWork, before: Shape, after: Shape) -> Floats:
    """Return each vertex's matrix from one shape to the other, shape (vertices, 4, 4).

    An unweighted vertex takes the matrix of the nearest weighted one. If none is weighted, there
    is only one matrix, the root part's.
    """
    points = work.layers[VERTICES].values[:, :3]
    weights = work.layers[WEIGHTS]
    if not len(weights.vertices):
        return moves_between(rig.template(), before, after)[[rig.rest.root]]
    weighted, rows = np.unique(weights.vertices, return_inverse=True)
    carriers = weights.values[:, 0].astype(int)
    shares = Shares.of_carriers(rows, carriers, weights.values[:, 1], rig.rest)
    transforms: Floats = moves_between(rig.template(), before, after, shares.blend)

    vertex_rows = np.full(len(points), -1)
    vertex_rows[weighted] = np.arange(len(weighted))
    is_unweighted = vertex_rows < 0
    if is_unweighted.any():
        vertex_rows[is_unweighted] = nearest_indices(points[is_unweighted], points[weighted])
    by_vertex: Floats = transforms[vertex_rows]
    return by_vertex
