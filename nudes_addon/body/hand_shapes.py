"""The named shapes of a hand."""

HAND_SHAPES = ("relaxed", "ballet", "flat", "spread", "fist", "point", "pinch")
