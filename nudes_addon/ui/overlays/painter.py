"""Paints flat marks over a 3D view with the GPU. All measures are in the region's pixels."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import blf
import gpu
from bpy.types import Context
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader
from mathutils.geometry import tessellate_polygon

from ...drawing.marks import Colour, Mark, Point, Stroke, Text
from ...geometry.arrays import Floats
from ..context import region_of, view_of

_FONT = 0  # Blender's own
_DOT_SIDES = 10  # enough for a dot of a few pixels to look round
_DOT_ANGLES = [side * math.tau / _DOT_SIDES for side in range(_DOT_SIDES + 1)]
_UNIT_CIRCLE = [(math.cos(angle), math.sin(angle)) for angle in _DOT_ANGLES]


def project(context: Context, points: Floats) -> list[Point]:
    """Returns the pixels of points (n, 3) in the world, or none if any is behind the eye."""
    pixels = []
    for point in points.tolist():
        pixel = location_3d_to_region_2d(region_of(context), view_of(context), point)
        if pixel is None:
            return []
        pixels.append((pixel.x, pixel.y))
    return pixels


def paint_box(low: Point, high: Point, colour: Colour, alpha: float) -> None:
    (left, bottom), (right, top) = low, high
    _paint_triangles([low, (right, bottom), high, high, (left, top), low], colour, alpha)


def paint(marks: Iterable[Mark]) -> None:
    """Paints fills, then lines, dots and texts, in one batch for each colour and width."""
    fills: dict[Colour, list[Point]] = defaultdict(list)
    lines: dict[tuple[Colour, float], list[Point]] = defaultdict(list)
    dots: dict[Colour, list[Point]] = defaultdict(list)
    texts = []
    for mark in marks:
        if isinstance(mark, Text):
            texts.append(mark)
        elif _is_dot(mark):
            dots[mark.colour].extend(_dot_triangles(mark))
        else:
            # Widths go by half pixels, which keeps the batches few.
            width = max(round(mark.width * 2) / 2, 1)
            for segment in pairwise(mark.points):
                lines[mark.colour, width].extend(segment)
            if mark.fill:
                fills[mark.fill].extend(_fill_triangles(mark))

    # The paler go first, and so lie underneath.
    for colour in sorted(fills, key=sum, reverse=True):
        _paint_triangles(fills[colour], colour)
    for colour, width in sorted(lines, key=lambda pen: sum(pen[0]), reverse=True):
        _paint_lines(lines[colour, width], colour, width)
    for colour in sorted(dots, key=sum, reverse=True):
        _paint_triangles(dots[colour], colour)
    for text in texts:
        _paint_text(text)


def _is_dot(stroke: Stroke) -> bool:
    return len(stroke.points) == 2 and math.dist(*stroke.points) < stroke.width / 4


def _dot_triangles(dot: Stroke) -> Iterator[Point]:
    x, y = centre = dot.points[0]
    radius = dot.width / 2
    rim = [(x + radius * across, y + radius * up) for across, up in _UNIT_CIRCLE]
    for first, second in pairwise(rim):
        yield from (centre, first, second)


def _fill_triangles(outline: Stroke) -> Iterator[Point]:
    # A filled stroke is closed, so its last point repeats its first.
    corners = [(x, y, 0) for x, y in outline.points[:-1]]
    for triangle in tessellate_polygon([corners]):
        yield from (outline.points[corner] for corner in triangle)


def _rgba(colour: Colour, alpha: float = 1.0) -> tuple[float, float, float, float]:
    red, green, blue = colour
    return red / 255, green / 255, blue / 255, alpha


def _paint_triangles(corners: list[Point], colour: Colour, alpha: float = 1.0) -> None:
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    shader.uniform_float("color", _rgba(colour, alpha))
    _paint_batch(shader, "TRIS", corners)


def _paint_lines(ends: list[Point], colour: Colour, width: float) -> None:
    viewport: Any = gpu.state.viewport_get()  # the stubs give it no result
    shader = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    shader.uniform_float("color", _rgba(colour))
    shader.uniform_float("viewportSize", viewport[2:])
    shader.uniform_float("lineWidth", width)
    _paint_batch(shader, "LINES", ends)


def _paint_batch(shader: gpu.types.GPUShader, primitive: str, points: list[Point]) -> None:
    batch = batch_for_shader(shader, primitive, {"pos": [(x, y, 0) for x, y in points]})
    gpu.state.blend_set("ALPHA")
    batch.draw(shader)
    gpu.state.blend_set("NONE")


def _paint_text(text: Text) -> None:
    blf.size(_FONT, text.size)
    blf.color(_FONT, *_rgba(text.colour))
    blf.position(_FONT, *text.at, 0)
    blf.draw(_FONT, text.text)
