"""Draws flat marks over a 3D view. Measures are in pixels."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import blf
import gpu
from gpu_extras.batch import batch_for_shader
from mathutils.geometry import tessellate_polygon

from ..drawing.marks import Colour, Mark, Point, Stroke, Text

PAPER, CURSOR = (250, 247, 238), (71, 114, 179)
_DOT = [(math.cos(n * math.tau / 10), math.sin(n * math.tau / 10)) for n in range(11)]


def _rgba(colour: Colour, alpha: float = 1.0) -> tuple[float, ...]:
    return (*(each / 255 for each in colour), alpha)


def _batch(
    kind: str, shader_name: str, points: list[Point], colour: tuple[float, ...], width: float = 0
) -> None:
    shader: Any = gpu.shader.from_builtin(shader_name)
    shader.uniform_float("color", colour)
    if width:
        viewport: Any = gpu.state.viewport_get()
        shader.uniform_float("viewportSize", viewport[2:])
        shader.uniform_float("lineWidth", width)
    gpu.state.blend_set("ALPHA")
    batch_for_shader(shader, kind, {"pos": [(x, y, 0) for x, y in points]}).draw(shader)
    gpu.state.blend_set("NONE")


def paint_box(low: Point, high: Point, colour: Colour, alpha: float) -> None:
    corners = [low, (high[0], low[1]), high, high, (low[0], high[1]), low]
    _batch("TRIS", "UNIFORM_COLOR", corners, _rgba(colour, alpha))


def paint(marks: Iterable[Mark]) -> None:
    """In a few batches: one for each kind of line."""
    lines: dict[tuple[Colour, float], list[Point]] = {}
    dots: dict[Colour, list[Point]] = {}
    fills: dict[Colour, list[Point]] = {}
    texts = []
    for mark in marks:
        if isinstance(mark, Text):
            texts.append(mark)
        elif math.dist(*mark.points[:2]) < mark.width / 4 and len(mark.points) == 2:
            dots.setdefault(mark.colour, []).extend(_disc(mark))
        else:
            ends = lines.setdefault((mark.colour, max(round(mark.width * 2) / 2, 1)), [])
            ends.extend(point for pair in pairwise(mark.points) for point in pair)
            if mark.fill:
                corners = tessellate_polygon([[(x, y, 0) for x, y in mark.points[:-1]]])
                fills.setdefault(mark.fill, []).extend(
                    mark.points[n] for own in corners for n in own
                )
    # The paler go first, and so lie underneath.
    for colour, points in sorted(fills.items(), key=lambda item: -sum(item[0])):
        _batch("TRIS", "UNIFORM_COLOR", points, _rgba(colour))
    for (colour, width), points in sorted(lines.items(), key=lambda item: -sum(item[0][0])):
        _batch("LINES", "POLYLINE_UNIFORM_COLOR", points, _rgba(colour), width)
    for colour, points in sorted(dots.items(), key=lambda item: -sum(item[0])):
        _batch("TRIS", "UNIFORM_COLOR", points, _rgba(colour))
    for text in texts:
        blf.size(0, text.size)
        blf.color(0, *_rgba(text.colour))
        blf.position(0, *text.at, 0)
        blf.draw(0, text.text)


def _disc(dot: Stroke) -> Iterator[Point]:
    (x, y), radius = dot.points[0], dot.width / 2
    for first, second in pairwise(_DOT):
        yield from ((x + radius * a, y + radius * b) for a, b in ((0, 0), first, second))
