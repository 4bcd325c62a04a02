"""The movement of a surface from an average build to a heavy one."""

import numpy as np

from ...body.build import swelling_of
from ...body.rest import Rest
from ...geometry.arrays import Floats, apply, transposed
from ..surface import Surface


def heavier(surface: Surface, rest: Rest) -> Floats:
    """By vertex, for a build of 1."""
    shape, (leaders, gains) = rest.ellipsoids(), swelling_of(rest)
    axes = shape.orientations[leaders]
    stretches = (axes * gains[:, None]) @ transposed(axes)
    parts = surface.carriers % len(leaders)
    # A joint's middle swells as the two parts do on average.
    others = np.where(
        surface.carriers // len(leaders) == 1, np.array(rest.tree.parent)[parts], parts
    )
    moves = np.zeros(surface.vertices.shape)
    for owners in (parts, others):
        for owner, weight in zip(owners.T, surface.weights.T, strict=True):
            offsets = surface.vertices - shape.centres[leaders[owner]]
            moves += weight[:, None] / 2 * apply(stretches[owner], offsets)
    return moves
