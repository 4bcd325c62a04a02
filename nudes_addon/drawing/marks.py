"""What a drawing is made of. y runs up."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np

Point: TypeAlias = tuple[float, float]
Colour: TypeAlias = tuple[float, float, float]  # 0 to 255

BLACK, GREY = (0.0, 0.0, 0.0), (110.0, 110.0, 110.0)
_LETTER_WIDTH = 0.56  # of a text's size; about the mean in Helvetica, and exact for digits


class Stroke(NamedTuple):
    """A line with round ends, so that one of no length is a dot. With a `fill` it is closed."""

    points: list[Point]
    width: float
    colour: Colour = BLACK
    fill: Colour | None = None


class Text(NamedTuple):
    at: Point  # the start of its baseline
    text: str
    size: float
    colour: Colour = BLACK
    bold: bool = False


Mark: TypeAlias = Stroke | Text


class Page(NamedTuple):
    """In millimetres."""

    size: Point
    marks: list[Mark]


def text_width(text: str, size: float) -> float:
    return _LETTER_WIDTH * size * sum(2 if letter >= "\u2e80" else 1 for letter in text)


def ring(centre: Point, radius: float, width: float) -> Stroke:
    angles = np.linspace(0, 2 * np.pi, 21)
    xs, ys = centre[0] + radius * np.cos(angles), centre[1] + radius * np.sin(angles)
    return Stroke(list(zip(xs.tolist(), ys.tolist(), strict=True)), width)


def arrow_head(before: Point, tip: Point, size: float) -> list[Point]:
    """The line through its barbs, for a shaft that comes from `before`."""
    end = complex(*tip)
    back = (complex(*before) - end) or 1
    left, right = (end + size * back / abs(back) * complex(0.85, side) for side in (-0.5, 0.5))
    return [(each.real, each.imag) for each in (left, end, right)]


def placed(marks: Iterable[Mark], at: Point, scale: float = 1.0) -> list[Mark]:
    def moved(point: Point) -> Point:
        return at[0] + scale * point[0], at[1] + scale * point[1]

    return [
        mark._replace(at=moved(mark.at), size=scale * mark.size)
        if isinstance(mark, Text)
        else mark._replace(points=[*map(moved, mark.points)], width=scale * mark.width)
        for mark in marks
    ]
