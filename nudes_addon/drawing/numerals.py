"""Numbers as strokes, which need no font and which a pen plotter can draw."""

from collections.abc import Iterable, Iterator

from .marks import Mark, Stroke, Text

# Each pair of digits is a point, on a grid 4 wide and 8 high.
_STROKES = {
    "0": "10 30 42 46 38 18 06 02 10",
    "1": "06 28 20",
    "2": "06 07 18 38 47 45 00 40",
    "3": "07 18 38 47 46 35 25 35 43 41 30 10 01",
    "4": "30 38 02 42",
    "5": "48 08 05 35 44 41 30 10 01",
    "6": "38 28 06 01 10 30 41 44 35 15 03",
    "7": "08 48 10",
    "8": "15 06 07 18 38 47 46 35 15 03 01 10 30 41 43 35",
    "9": "10 20 42 47 38 18 07 04 13 33 45",
    "-": "14 34",
    ":": "21 22, 25 26",
}


def with_numerals(marks: Iterable[Mark]) -> Iterator[Mark]:
    """With each text that is a number as strokes."""
    for mark in marks:
        if isinstance(mark, Text) and set(mark.text) <= _STROKES.keys():
            yield from _strokes(mark)
        else:
            yield mark


def _strokes(text: Text) -> Iterator[Stroke]:
    (left, bottom), step = text.at, text.size / 10
    for place, letter in enumerate(text.text):
        for stroke in _STROKES[letter].split(","):
            grid = ((6 * place + int(x), int(y)) for x, y in map(tuple, stroke.split()))
            yield Stroke([(left + step * x, bottom + step * y) for x, y in grid], step, text.colour)
