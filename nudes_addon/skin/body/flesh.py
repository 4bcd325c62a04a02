"""Which of a figure's parts can be modelled as flesh, and the shapes of that flesh."""

from typing import NamedTuple

import numpy as np

from ...body.girdle import inner_parts
from ...body.rest import Rest
from ...geometry.arrays import Flags, Floats, Indices, apply
from ...geometry.ellipsoids import Ellipsoids

_CELLS = 13_000  # of a grid, over the surfaces of all the parts
_THINNEST = 0.7  # the least semi-axis that a grid shows, in cells


class Flesh(NamedTuple):
    parts: Flags  # the others are bones inside it, or plates, wires or specks that stay ellipsoids
    cell: float  # the side of a grid's cell that is fine enough for them


def flesh_of(rest: Rest, growth: Floats) -> Flesh:
    """`growth` is by part: the most that it is ever enlarged."""
    least, middle, most = np.sort(np.abs(rest.figure.semi_axes) * growth[:, None], axis=1).T
    areas = (
        4
        * np.pi
        * (((least * middle) ** 1.6 + (least * most) ** 1.6 + (middle * most) ** 1.6) / 3) ** 0.625
    )
    parts, details = np.ones(len(areas), dtype=bool), rest.details() & (growth < 1.01)
    inner = list(inner_parts(rest))
    parts[inner], areas[inner] = False, 0.0
    area = float(areas.sum())
    for part in np.argsort(-areas):
        cell = (max(area, 0.0) / _CELLS) ** 0.5
        is_feature = details[part] and most[part] < 4 * cell and least[part] > 0.15 * cell
        if least[part] <= _THINNEST * cell and not is_feature:
            parts[part], area = False, area - areas[part]
    for part in rest.tree.order:
        if details[part] and least[part] <= _THINNEST * cell:
            parts[part] &= parts[rest.tree.parent[part]]
    return Flesh(parts, max((areas[parts].sum() / _CELLS) ** 0.5, 1e-9))


def shapes_of(rest: Rest, chosen: Flags) -> tuple[Indices, Ellipsoids]:
    """The chosen parts and their muscles, and the part that each belongs to."""
    own = [(part, (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)) for part in range(len(chosen))]
    parts, sizes, places = (np.array(each) for each in zip(*own, *rest.figure.muscles, strict=True))
    centres, axes, semi_axes = (array[parts] for array in rest.ellipsoids())
    shapes = centres + apply(axes, places * semi_axes), axes, np.abs(semi_axes) * sizes
    return parts[chosen[parts]], Ellipsoids(*(array[chosen[parts]] for array in shapes))
