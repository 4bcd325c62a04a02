"""Numbers, lists and directions as words."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from ...geometry.arrays import Floats

SIDES = ("left", "right")
_FRACTIONS = dict(
    zip(map(Fraction, ("1/4", "1/3", "1/2", "2/3", "3/4")), "¼⅓½⅔¾", strict=True),
)
# Each is clockwise from the front.
_WAYS = (
    *("forward", "diagonally forward to the right", "to the right"),
    *("diagonally back to the right", "back", "diagonally back to the left"),
    *("to the left", "diagonally forward to the left"),
)
_FACINGS = (
    *("the front", "the front right corner", "the right side", "the back right corner"),
    *("the back", "the back left corner", "the left side", "the front left corner"),
)
_COURSES = (
    *("downstage", "downstage right", "to stage right", "upstage right"),
    *("upstage", "upstage left", "to stage left", "downstage left"),
)


def azimuth(vector: Floats) -> float:
    """Degrees from the front to the right."""
    return float(np.degrees(np.arctan2(vector[0], vector[2])))


def elevation(vector: Floats) -> float:
    return float(np.degrees(np.arctan2(vector[1], np.hypot(vector[0], vector[2]))))


def way(vector: Floats) -> str:
    """Of a vector against the dancer's own front."""
    return _WAYS[round(azimuth(vector) / 45) % 8]


def course(vector: Floats) -> str:
    """Of a vector in the scene."""
    return _COURSES[round(azimuth(vector) / 45) % 8]


def facing(degrees: float) -> str:
    return _FACINGS[round(degrees / 45) % 8]


def graded(value: float, *scale: str | float) -> str:
    """The scale is words, with the rising values that part them in between."""
    passed = sum(value >= float(limit) for limit in scale[1::2])
    return str(scale[2 * passed])


def mixed(number: float) -> str:
    """Such as 2½."""
    whole, part = divmod(Fraction(number).limit_denominator(48), 1)
    return f"{whole or ''}{_FRACTIONS[part]}" if part in _FRACTIONS else f"{round(number, 2):g}"


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def joined(phrases: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(phrases[:-1]), *phrases[-1:])))


def sided(sides: Sequence[int], one: str, both: str = "") -> str:
    """Such as "the left arm" or "both arms"."""
    return f"the {SIDES[sides[0]]} {one}" if len(sides) == 1 else f"both {both or one + 's'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
