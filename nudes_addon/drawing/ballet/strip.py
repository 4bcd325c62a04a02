"""The steps of an exercise that lie about a moment, as words with their counts above them.

The measure is the size of the words, and the origin is the top left corner.
"""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from ...notation.ballet.perform import TimedCall
from ..marks import GREY, Mark, Point, Text, text_width

ROWS = 2
ROW_HEIGHT = 2.7
_PADDING = 0.55  # On each side of a step's words.
_COUNT_SIZE = 0.75
# These are how far the baselines lie under the top of a row.
_COUNT_DROP = 0.95
_WORDS_DROP = 2.15
_FEWEST_LETTERS = 8  # That a step is cut short to, however narrow the strip is.


class Cell(NamedTuple):
    """Where one step stands. Its `number` is its index among all the calls."""

    number: int
    counts: str
    words: str
    left: float
    right: float
    row: int

    @property
    def top(self) -> float:
        return -self.row * ROW_HEIGHT

    def marks(self) -> Iterator[Mark]:
        x = self.left + _PADDING
        yield Text((x, self.top - _COUNT_DROP), self.counts, _COUNT_SIZE, GREY)
        yield Text((x, self.top - _WORDS_DROP), self.words, 1.0)

    def distance_to(self, point: Point) -> tuple[float, float]:
        """Returns how far a point is outside its row, and then how far outside its sides."""
        x, y = point
        return (
            max(y - self.top, self.top - ROW_HEIGHT - y, 0),
            max(self.left - x, x - self.right, 0),
        )


def cells_about(calls: list[TimedCall], present: int, width: float) -> list[Cell]:
    """Returns the page of rows that has the call of this number.

    It turns a page at a time, so that a word stays where it is when it is clicked.
    """
    letters = max(int((width - 2 * _PADDING) / text_width("n", 1)), _FEWEST_LETTERS)
    page: list[Cell] = []
    left = 0.0
    row = 0
    for number, timed in enumerate(calls):
        words = timed.call.words
        if len(words) > letters:
            words = textwrap.shorten(words, letters, placeholder="...")
        widest = max(text_width(words, 1), text_width(timed.counts, _COUNT_SIZE))
        size = widest + 2 * _PADDING
        if left and left + size > width:
            left = 0.0
            row = (row + 1) % ROWS
            if not row and number > present:
                break
            if not row:
                page = []
        page.append(Cell(number, timed.counts, words, left, left + size, row))
        left += size
    return page
