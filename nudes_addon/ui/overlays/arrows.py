"""The labelled arrow that the overlays point with."""

from bpy.types import Context

from ...drawing.marks import Colour, Mark, Point, Stroke, Text, arrow_head
from ..context import ui_scale

# These are in pixels, at an interface scale of 1.
LINE_WIDTH = 2.5
_HEAD_LENGTH = 11
_TEXT_SIZE = 13
_LABEL_OFFSET = 8  # to the right of the tip and above it


def labelled_arrow(context: Context, shaft: list[Point], label: str, colour: Colour) -> list[Mark]:
    """Returns an arrow along these pixels, with its head and its label at the last."""
    scale = ui_scale(context)
    x, y = tip = shaft[-1]
    # On a curve, the head takes its direction from two points back, and so sits along the shaft.
    head = arrow_head(shaft[-3:][0], tip, _HEAD_LENGTH * scale)
    label_at = (x + _LABEL_OFFSET * scale, y + _LABEL_OFFSET * scale)
    return [
        Stroke(shaft, LINE_WIDTH * scale, colour),
        Stroke(head, LINE_WIDTH * scale, colour),
        Text(label_at, label, _TEXT_SIZE * scale, colour),
    ]
