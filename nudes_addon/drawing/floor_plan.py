"""A plan of the dancers' floor tracks, with the audience at the top. Measures are millimetres."""

import numpy as np

from ..geometry.arrays import Floats
from ..notation.stage.placement import METRE
from .marks import GREY, Mark, Point, Stroke, Text, ring

_COLOURS = (
    (190.0, 50.0, 45.0),
    (40.0, 90.0, 190.0),
    (30.0, 130.0, 60.0),
    (200.0, 130.0, 20.0),
    (120.0, 60.0, 160.0),
)
_FAINT = (215.0, 215.0, 215.0)


def floor_plan(tracks: list[tuple[str, Floats]], size: Point) -> list[Mark]:
    """Each begins at a ring by its name, and ends at a dot."""
    points = np.vstack([track[:, ::2] for _, track in tracks]) / METRE
    grid = 10.0 ** max(np.floor(np.log10(np.ptp(points, axis=0).max() / 3 + 1)), 0)
    low = grid * np.floor(points.min(axis=0) / grid - 0.4)
    high = grid * np.ceil(points.max(axis=0) / grid + 0.4)
    scale = min((np.subtract(size, (0, 5)) / (high - low)).min(), 25)

    def on_page(metres: Floats) -> list[Point]:
        return [(x, y) for x, y in (scale * (metres - low)).tolist()]

    marks: list[Mark] = []
    for axis in (0, 1):
        for at in np.arange(low[axis], high[axis] + grid / 2, grid):
            ends = np.array([low, high])
            ends[:, axis] = at
            marks.append(Stroke(on_page(ends), 0.15, _FAINT if at else GREY))
    marks.append(
        Text((0, scale * (high - low)[1] + 1.5), f"Audience. A square is {grid:g} m.", 3, GREY)
    )
    for number, (title, track) in enumerate(tracks):
        colour, way = _COLOURS[number % len(_COLOURS)], on_page(track[:, ::2] / METRE)
        marks += [Stroke(way, 0.45, colour), ring(way[0], 1.3, 0.4)._replace(colour=colour)]
        marks.append(Stroke([way[-1], (way[-1][0] + 0.01, way[-1][1])], 2.2, colour))
        marks.append(Text((way[0][0] + 2, way[0][1] + 1.5), title, 3, colour))
    return marks
