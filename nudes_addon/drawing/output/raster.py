"""Draws marks on a picture: an array by row (from the top), column and channel, from 0 to 1."""

from collections.abc import Iterable

import numpy as np

from ...geometry.arrays import Floats, length
from ..marks import Colour, Mark, Stroke


def draw(picture: Floats, marks: Iterable[Mark]) -> None:
    """In pixels. Texts are left out; `numerals` writes numbers as strokes."""
    pens: dict[tuple[Colour, float], list[Floats]] = {}
    for mark in marks:
        if isinstance(mark, Stroke):
            points = np.array(mark.points)
            if mark.fill:
                _fill(picture, points, np.array(mark.fill) / 255)
            pens.setdefault((mark.colour, mark.width), []).append(
                np.stack([points[:-1], points[1:]], 1)
            )
    for (colour, width), segments in sorted(pens.items(), key=lambda pen: -sum(pen[0][0])):
        _draw_segments(picture, np.concatenate(segments), width, np.array(colour) / 255)


def _fill(picture: Floats, corners: Floats, colour: Floats) -> None:
    """A pixel is inside if a ray from it crosses the outline an odd number of times."""
    height, breadth, _ = picture.shape
    low, high = (
        e.clip(0, (breadth, height)).astype(int) for e in (corners.min(0), corners.max(0) + 1)
    )
    xs, ys = np.meshgrid(*(np.arange(*ends) + 0.5 for ends in zip(low, high, strict=True)))
    is_inside = np.zeros(xs.shape, dtype=bool)
    for (x, y), (next_x, next_y) in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        if y != next_y:
            is_beside = (y > ys) != (next_y > ys)
            is_inside ^= is_beside & (xs < x + (ys - y) * (next_x - x) / (next_y - y))
    picture[height - 1 - ys[is_inside].astype(int), xs[is_inside].astype(int)] = colour


def _draw_segments(picture: Floats, segments: Floats, width: float, colour: Floats) -> None:
    height, breadth, _ = picture.shape
    steps = segments[:, 1] - segments[:, 0]
    counts = np.ceil(2 * length(steps)).astype(int) + 1
    which = np.repeat(np.arange(len(counts)), counts)
    shares = (np.arange(len(which)) - (np.cumsum(counts) - counts)[which]) / np.maximum(
        counts - 1, 1
    )[which]
    points = segments[which, 0] + shares[:, None] * steps[which]
    radius = int(np.ceil(width / 2))
    about = np.mgrid[-radius : radius + 1, -radius : radius + 1].reshape(2, -1).T
    pixels = np.floor(points).astype(int)[:, None] + about
    cover = (width / 2 + 0.5 - length(pixels + 0.5 - points[:, None])).clip(0, min(width, 1))
    used = (cover > 0) & (pixels >= 0).all(axis=2) & (pixels < (breadth, height)).all(axis=2)
    ink = np.zeros(height * breadth)
    np.maximum.at(ink, (height - 1 - pixels[used, 1]) * breadth + pixels[used, 0], cover[used])
    rows, columns = np.divmod(places := np.flatnonzero(ink), breadth)
    picture[rows, columns] += ink[places, None] * (colour - picture[rows, columns])
