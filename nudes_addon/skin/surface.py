"""A weighted surface, and the simple ones that are made of balls."""

from dataclasses import dataclass, fields, replace
from functools import cache

import numpy as np

from ..geometry.arrays import Floats, Indices, apply, unit
from ..geometry.ellipsoids import Ellipsoids

INFLUENCES = 4  # as many as glTF and game engines keep


@dataclass(frozen=True, eq=False)
class Surface:
    """Faces wind so as to look outward in Blender's right-handed space."""

    vertices: Floats  # (vertices, 3)
    corners: Indices  # the vertices of each face in turn
    face_sizes: Indices
    face_parts: Indices
    uvs: Floats  # (corners, 2); (0.5, 0.5) is the tip of the part's x axis
    # (vertices, INFLUENCES). A part's number plus the count of parts is the middle of its joint,
    # and plus a greater multiple is a bone of a hand's fingers, or another part's corrective.
    carriers: Indices
    weights: Floats

    def on(self, part: int, vertices: Floats) -> "Surface":
        """With these vertices, and carried by this part alone."""
        return replace(
            self,
            vertices=vertices,
            face_parts=np.full_like(self.face_parts, part),
            carriers=np.full_like(self.carriers, part),
        )

    def triangles(self) -> Indices:
        """Of its faces, which have three or four corners."""
        firsts = np.cumsum(self.face_sizes) - self.face_sizes
        corners = [firsts[:, None] + (0, 1, 2), firsts[self.face_sizes == 4, None] + (0, 2, 3)]
        result: Indices = self.corners[np.vstack(corners)]
        return result


@cache
def sphere(rings: int) -> Surface:
    """The unit sphere, with its poles on y."""
    around = 2 * rings
    longitude, latitude = np.meshgrid(
        np.arange(around) * (2 * np.pi / around),
        np.linspace(-np.pi / 2, np.pi / 2, rings + 1)[1:-1],
    )
    radius = -np.cos(latitude)
    belt = np.stack([radius * np.cos(longitude), np.sin(latitude), radius * np.sin(longitude)], -1)
    vertices = np.vstack([belt.reshape(-1, 3), (0, -1, 0), (0, 1, 0)])
    row, column = np.mgrid[:rings, :around]
    rows, columns = row[..., None] + (0, 0, 1, 1), column[..., None] + (0, 1, 1, 0)
    corners = (rows - 1) * around + columns % around
    corners[rows == 0], corners[rows == rings] = len(vertices) - 2, len(vertices) - 1
    used = np.ones(corners.shape, dtype=bool)
    used[0, :, 0] = used[-1, :, 3] = False  # the faces at the poles are triangles
    uvs = np.stack([columns / around, rows / rings], axis=-1)[used]
    sizes = used.sum(axis=-1).ravel()
    weights = np.tile(np.eye(INFLUENCES)[0], (len(vertices), 1))
    return Surface(vertices, corners[used], sizes, 0 * sizes, uvs, 0 * weights.astype(int), weights)


def joined(surfaces: list[Surface]) -> Surface:
    starts = np.cumsum([0, *(len(surface.vertices) for surface in surfaces)])
    moved = [replace(s, corners=s.corners + at) for s, at in zip(surfaces, starts, strict=False)]
    return Surface(*(np.concatenate([getattr(s, f.name) for s in moved]) for f in fields(Surface)))


def wrapped(surface: Surface, shape: Ellipsoids) -> Surface:
    """With UVs that lay a texture round each part as on its ellipsoid."""
    parts = np.repeat(surface.face_parts, surface.face_sizes)
    unshape = shape.unshapes()
    x, y, z = unit(
        apply(unshape[parts], surface.vertices[surface.corners] - shape.centres[parts])
    ).T
    around = np.arctan2(z, x) / (2 * np.pi) + 0.5
    firsts = np.repeat(np.cumsum(surface.face_sizes) - surface.face_sizes, surface.face_sizes)
    around -= np.round(around - around[firsts])  # no face spans the seam
    return replace(surface, uvs=np.column_stack([around, np.arcsin(y.clip(-1, 1)) / np.pi + 0.5]))
