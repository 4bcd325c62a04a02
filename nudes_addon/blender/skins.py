"""The ellipsoid skin."""

from dataclasses import replace

import bpy
import numpy as np

from ..geometry.arrays import Indices, length
from ..geometry.ellipsoids import Ellipsoids
from . import space
from .meshes import bound_object, joined, new_mesh, sphere
from .rig import Rig


def add_skin(rig: Rig) -> bpy.types.Object:
    shape = rig.rest.ellipsoids()
    sizes = space.sizes(shape.semi_axes)
    matrices = space.rotations(shape.orientations) * sizes[:, None] * rig.scale
    centres = space.points(shape.centres, rig.scale)
    surfaces = []
    for matrix, centre, rings in zip(matrices, centres, _rings(shape), strict=True):
        ball = sphere(int(rings))
        surfaces.append(replace(ball, vertices=ball.vertices @ matrix.T + centre))
    face_parts = np.repeat(np.arange(len(sizes)), [len(s.face_sizes) for s in surfaces])
    skin = bound_object(rig, new_mesh(rig, joined(surfaces), face_parts))
    starts = np.cumsum([0, *(len(surface.vertices) for surface in surfaces)]).tolist()
    for part, bone in rig.deforming_bones().items():
        skin.vertex_groups.new(name=bone.name).add(
            range(starts[part], starts[part + 1]), 1, "REPLACE"
        )
    return skin


def _rings(shape: Ellipsoids) -> Indices:
    """More facets where they would show: on scenery, and where a shell barely covers a part."""
    sizes = np.abs(shape.semi_axes)
    longest = sizes.max(axis=1)
    rings = np.where(longest < 300, 12, 32)
    for part in np.flatnonzero(sizes.min(axis=1) > 0.5 * longest):
        unlike = length(sizes - sizes[part]) + length(shape.centres - shape.centres[part])
        if (unlike < 0.5 * longest[part]).sum() > 1:
            rings[part] = 40
    return rings
