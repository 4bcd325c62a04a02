"""Moves each word of a page to the nearest place where it is clear of the signs and the figures.

Signs go where the body is, so no fixed place beside them is always free. Measures are millimetres.
"""

import numpy as np

from ..geometry.arrays import Flags, Indices, length
from .fonts import ASCENT, DESCENT
from .marks import RULE, Mark, Page, Stroke, Text, text_width

_CELL = 0.25
_FARTHEST = 12.0  # A word that has no room so near stays where it is.
_SIDEWAYS_COST = 1.3  # A word is better moved up or down, as it then stays with its own beat.
_EDGE = 5.0  # Printers leave this much of the paper bare.


def cleared(page: Page) -> Page:
    is_taken = np.zeros(np.ceil(np.divide(page.size, _CELL)).astype(int), dtype=bool)
    for mark in page.marks:
        if isinstance(mark, Stroke) and mark.kind != RULE:
            _cover(is_taken, mark)
    texts = {number: mark for number, mark in enumerate(page.marks) if isinstance(mark, Text)}
    # Those that are clear already keep their places, and the others go round them.
    crowded = [number for number, text in texts.items() if not _claim(is_taken, text)]
    marks: list[Mark] = list(page.marks)
    for number in crowded:
        marks[number] = _moved(is_taken, texts[number])
    return Page(page.size, marks)


def _cover(is_taken: Flags, stroke: Stroke) -> None:
    points = np.array(stroke.points + stroke.points[:1] * bool(stroke.fill)) / _CELL
    lengths = np.append(0, np.cumsum(length(np.diff(points, axis=0))))
    along = np.linspace(0, lengths[-1], int(lengths[-1]) + 2)
    cells = np.column_stack([np.interp(along, lengths, each) for each in points.T]).astype(int)
    reach = int(np.ceil(stroke.width / 2 / _CELL))
    if stroke.fill:
        low, high = cells.min(axis=0).clip(0), cells.max(axis=0).clip(0) + 1
        is_taken[low[0] : high[0], low[1] : high[1]] = True
    about = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1).T
    inked = (cells[:, None] + about).reshape(-1, 2).clip(0, np.subtract(is_taken.shape, 1))
    is_taken[inked[:, 0], inked[:, 1]] = True


def _box(text: Text) -> tuple[Indices, Indices]:
    """Returns its first cell, and how many it has across and up."""
    x, y = text.at
    low = np.floor(np.divide((x, y - DESCENT * text.size), _CELL)).astype(int)
    high = x + text_width(text.text, text.size, text.bold), y + ASCENT * text.size
    return low, np.ceil(np.divide(high, _CELL)).astype(int) - low


def _claim(is_taken: Flags, text: Text) -> bool:
    """Takes its cells, if they are all free."""
    (x, y), (width, height) = _box(text)
    cells = is_taken[max(x, 0) : max(x + width, 0), max(y, 0) : max(y + height, 0)]
    if cells.any():
        return False
    cells[:] = True
    return True


def _moved(is_taken: Flags, text: Text) -> Text:
    low, size = _box(text)
    reach, edge = round(_FARTHEST / _CELL), round(_EDGE / _CELL)
    first = np.maximum(low - reach, edge)
    stop = np.minimum(low + size + reach, np.subtract(is_taken.shape, edge))
    near = is_taken[first[0] : stop[0], first[1] : stop[1]]
    sums = np.pad(near.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    width, height = np.maximum(size, 1)
    inside = sums[width:, height:] - sums[:-width, height:] - sums[width:, :-height]
    shifts = np.argwhere(inside + sums[:-width, :-height] == 0) + first - low
    if not len(shifts):
        return text
    across, up = _CELL * shifts[length(shifts * (_SIDEWAYS_COST, 1)).argmin()]
    moved = text._replace(at=(text.at[0] + float(across), text.at[1] + float(up)))
    _claim(is_taken, moved)
    return moved
