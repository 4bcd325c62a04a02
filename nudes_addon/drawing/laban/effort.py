"""Laban's Effort graph: a slanting stroke for the action, with a line for each of its qualities."""

from collections.abc import Collection

from ..marks import Mark, Point, Stroke
from .glyphs import PEN

WIDTH, HEIGHT = 26.0, 24.0  # In a glyph's measures.
_MIDDLE = (10.0, 9.0)
_ACTION: list[Point] = [(0, 0), (4, 4)]
_QUALITIES: dict[str, list[Point]] = {
    "light": [(0, 0), (0, 10)],
    "strong": [(0, 0), (0, -9)],
    "free": [(0, 0), (-10, 0)],
    "bound": [(0, 0), (11, 0)],
    "indirect": [(4, 4), (4, 13)],
    "direct": [(4, 4), (13, 4)],
    "sustained": [(-3, -4), (-10, -4)],
    "sudden": [(3, -4), (10, -4)],
}


def effort_graph(qualities: Collection[str], corner: Point) -> list[Mark]:
    """It stands in a box of WIDTH and HEIGHT, from this bottom left corner."""
    left, bottom = corner[0] + _MIDDLE[0], corner[1] + _MIDDLE[1]
    lines = [_ACTION, *(line for name, line in _QUALITIES.items() if name in qualities)]
    return [Stroke([(left + x, bottom + y) for x, y in line], 1.3 * PEN) for line in lines]
