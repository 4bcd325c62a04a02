"""Makes a skin of the rough mesh that a grid gives of a metaball surface."""

import numpy as np

from ...body.rest import Rest
from ...geometry.arrays import Flags, Floats, Indices, dot, length, unit
from ..surface import Surface, wrapped
from ..triangles import Triangles
from .joints import Helpers
from .metaball_field import THRESHOLD, Elements
from .weights import strongest, weights_of, with_helpers

_SAG = 0.04  # how far an edge's middle may lie off the surface, in cells
_CRUMB = 12  # vertices: a grid leaves such bits at the tip of a thin part


def smooth_surface(
    rough: Triangles, elements: Elements, cell: float, rest: Rest, looks: Indices, helpers: Helpers
) -> Surface:
    """`looks` numbers the parts by material."""
    mesh = _relaxed(rough.without_crumbs(_CRUMB), elements, cell, rounds=4)
    # Weights spread by neighbours, so they are found while the triangles are all of one size.
    weights = weights_of(mesh, elements.shares(mesh.vertices, elements.parts), rest, helpers)
    for size in (cell, cell / 2):
        mesh, ends = _refined(mesh, elements, cell, size)
        mesh = _relaxed(mesh, elements, size / 2, rounds=2)
        weights = mesh.averaged(np.vstack([weights, weights[ends].mean(axis=0)]))
    clearances = elements.clearances(mesh.vertices, cell)
    weights = with_helpers(weights, mesh.vertices, rest, helpers)
    mesh, parts, (a, b, along) = _cut_at_colours(mesh, clearances, looks)
    weights = np.vstack([weights, weights[a] * (1 - along) + weights[b] * along])
    sizes, face_parts = np.full(len(mesh.faces), 3), parts[mesh.faces.min(axis=1)]
    bare = Surface(
        mesh.vertices, mesh.faces.ravel(), sizes, face_parts, np.empty(0), *strongest(weights)
    )
    return wrapped(bare, rest.ellipsoids())


def _projected(points: Floats, elements: Elements, most: float) -> tuple[Floats, Floats]:
    """One Newton step toward the surface, and the direction in which it went."""
    values, gradients = elements.field(points)
    steps = (THRESHOLD - values) / np.maximum(length(gradients), 1e-300)
    normals = unit(gradients)
    return points + normals * steps.clip(-most, most)[:, None], normals


def _relaxed(mesh: Triangles, elements: Elements, cell: float, rounds: int) -> Triangles:
    """Evens the triangles out, by sliding each vertex over the surface toward its neighbours."""
    points, normals = _projected(mesh.vertices, elements, cell / 2)
    for _ in range(rounds):
        pull = mesh.averaged(points) - points
        pull -= normals * dot(pull, normals)[:, None]
        points, normals = _projected(points + 0.7 * pull, elements, cell / 2)
    return Triangles(points, mesh.faces)


def _refined(
    mesh: Triangles, elements: Elements, cell: float, size: float
) -> tuple[Triangles, Indices]:
    """Halves the edges that cut a corner or lie on a small feature, and gives their ends."""
    first, second = mesh.vertices[mesh.edges.T]
    middles = (first + second) / 2
    landed = _projected(middles, elements, size / 2)[0]
    chosen = length(landed - middles) > _SAG * cell
    reaches = length(elements.reaches.swapaxes(1, 2))
    for element in np.flatnonzero(reaches.max(axis=1) < 2.5 * cell):
        chosen |= length(middles - elements.centres[element]) < reaches[element].max() + size / 3
    chosen &= length(second - first) > 0.4 * size
    return mesh.split(chosen, landed[chosen]), mesh.edges[chosen].T


def _cut_at_colours(
    mesh: Triangles, clearances: Floats, looks: Indices
) -> tuple[Triangles, Indices, tuple[Indices, Indices, Floats]]:
    """Runs edges along the lines where the nearest shape changes to one of another material.

    Gives also each vertex's part, and for each new one the ends that it lies between and how far.
    """
    parts = clearances.argmin(axis=1)
    look = looks[parts]
    chosen: Flags = look[mesh.edges[:, 0]] != look[mesh.edges[:, 1]]
    a, b = mesh.edges[chosen].T
    lead = clearances[a, parts[b]] - clearances[a, parts[a]]
    lag = clearances[b, parts[a]] - clearances[b, parts[b]]
    along = (lead / (lead + lag + 1e-300)).clip(0.03, 0.97)[:, None]
    points = mesh.vertices[a] * (1 - along) + mesh.vertices[b] * along
    return mesh.split(chosen, points), np.concatenate([parts, parts[a]]), (a, b, along)
