"""What a drawing is made of. y runs up."""

import textwrap
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np

from .fonts import letter_widths

Point: TypeAlias = tuple[float, float]
Colour: TypeAlias = tuple[float, float, float]  # 0 to 255

BLACK, GREY = (0.0, 0.0, 0.0), (110.0, 110.0, 110.0)
# What a stroke is part of. A word may lie on a rule, such as a line of the stave.
SIGN, RULE, FIGURE = "sign", "rule", "figure"
_FEWEST_LETTERS = 4  # in a line


class Stroke(NamedTuple):
    """A line with round ends, so that one of no length is a dot. With a `fill` it is closed."""

    points: list[Point]
    width: float
    colour: Colour = BLACK
    fill: Colour | None = None
    kind: str = SIGN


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


def text_width(text: str, size: float, bold: bool = False) -> float:
    """A letter that the font lacks is taken to be square, as a Chinese one is."""
    widths = letter_widths(bold)
    return size * sum(widths.get(letter, 1.0) for letter in text)


def wrapped(text: str, size: float, width: float, most: int, bold: bool = False) -> list[str]:
    """Returns at most so many lines, of which none is wider than this."""
    letters = max(int(len(text) * width / (text_width(text, size, bold) or 1)), _FEWEST_LETTERS)
    while True:
        lines = textwrap.wrap(text, letters, max_lines=most, placeholder="...")
        widest = max((text_width(line, size, bold) for line in lines), default=0)
        if widest <= width or letters <= _FEWEST_LETTERS:
            return lines
        letters = max(int(letters * width / widest), _FEWEST_LETTERS)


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
