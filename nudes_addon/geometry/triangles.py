"""Ellipsoids against triangles."""

import numpy as np

from .arrays import Floats, apply, cross, dot, length, transposed, unit
from .ellipsoids import Ellipsoids


def nearest_to_origin(corners: Floats) -> Floats:
    """The point of each triangle."""
    edges = np.roll(corners, -1, axis=1) - corners
    shares = (-dot(corners, edges) / (dot(edges, edges) + 1e-300)).clip(0, 1)
    on_edges = corners + shares[..., None] * edges
    on_edge = on_edges[range(len(corners)), length(on_edges).argmin(axis=1)]
    normals = unit(cross(edges[:, 0], edges[:, 1]))
    is_over = (dot(cross(corners, edges), normals[:, None]) > 0).all(axis=1)
    return np.where(is_over[:, None], normals * dot(normals, corners[:, 0])[:, None], on_edge)


def gaps_to(shapes: Ellipsoids, corners: Floats) -> tuple[Floats, Floats]:
    """For rows of pairs: about the distance, with its exact sign; and the ellipsoid's way out."""
    unshapes, corners = shapes.unshapes(), corners - shapes.centres[:, None]
    face = unit(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    nearest = nearest_to_origin(corners @ transposed(unshapes))
    ways = np.stack([face, -face, unit(apply(transposed(unshapes), -nearest))], axis=1)
    gaps = -length(ways @ shapes.shapes()) - (ways @ transposed(corners)).max(axis=2)
    gaps[length(ways) < 0.5] = -np.inf
    rows, best = np.arange(len(gaps)), gaps.argmax(axis=1)
    return gaps[rows, best], ways[rows, best]
