"""Splits each change of facing into a curve and a pivot, and aims the steps that go with it.

Angles are in radians to the right.
"""

import cmath
import math

from ....choreography.spans import Span
from ....choreography.supports import CURVE, PIVOT, SIDEWAYS, Turn
from ..model import CURVED
from .phrasing import FACING, Phrasing


def turns_to(phrasing: Phrasing, key: int, pivot_span: Span) -> list[Turn]:
    """Returns the turns that lead to a frame's facing.

    A curve takes all the time from the frame before, and a pivot is made in `pivot_span`.
    """
    frame = phrasing.frames[key]
    if frame.manner:
        kind = CURVE if frame.manner == CURVED else PIVOT
        return [Turn(phrasing.span(FACING, key), _radians(frame.swivel), kind)]
    curve, pivot = _curve_and_pivot(phrasing, key)
    turns = []
    if curve:
        turns.append(Turn(phrasing.interval(key), curve, CURVE))
    if abs(pivot) > 1e-9:
        turns.append(Turn(phrasing.written(FACING, key) or pivot_span, pivot))
    return turns


def pivot_to(phrasing: Phrasing, key: int) -> float:
    """Returns the part of the turn to a frame's facing that is made on the feet, or in the air."""
    return _curve_and_pivot(phrasing, key)[1]


def travel_to(phrasing: Phrasing, key: int, has_pivoted: bool) -> complex:
    """Returns the travel of a frame's step or jump in natural steps, against the front as it lands.

    `has_pivoted` tells whether the frame's pivot is made by then. With a written turn, the dancer
    travels the way that they set off. On a curve they travel along its chord.
    """
    frame = phrasing.frames[key]
    move = frame.move
    if move is None:
        return 0j
    forward, right = move.way
    forward, right = move.length * forward + move.aside.real, move.length * right + move.aside.imag
    if move.side:  # A step to the side is shorter than one forward, but a jump is not.
        right *= SIDEWAYS
    curve, pivot = _curve_and_pivot(phrasing, key)
    pivot_to_come = 0.0 if has_pivoted else pivot
    angle = pivot_to_come - _radians(frame.turn) - curve / 2
    return complex(forward, right) * cmath.rect(1, angle)


def _curve_and_pivot(phrasing: Phrasing, key: int) -> tuple[float, float]:
    """Returns the part of a change of facing that a curved path makes, and the rest of it."""
    frame = phrasing.frames[key]
    if frame.manner:  # Such a turn has no part in the footwork.
        return 0.0, 0.0
    change = phrasing.facings[key] - phrasing.facings[key - 1]
    curve = change - _radians(frame.turn) if frame.veer else 0.0
    return curve, change - curve


def _radians(eighths: float) -> float:
    return eighths * math.pi / 4
