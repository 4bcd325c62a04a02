"""Puts directions and times into the roundest signs that are near enough."""

import math

import numpy as np

from ....geometry.arrays import Floats
from ...piece.model import TICKS
from ...piece.rounding import DEGREES
from ..model import START, Sign, Way


def way_of(vector: Floats, precision: float) -> Way:
    """Returns one of the 26 directions that have a sign, or else one in round degrees."""
    right, up, forward = vector.tolist()
    azimuth = math.degrees(math.atan2(right, forward))
    elevation = math.degrees(math.asin(min(max(up, -1), 1)))
    for unit in DEGREES:
        way = Way.at(unit * round(azimuth / unit), unit * round(elevation / unit))
        if np.dot(way.vector, vector) >= math.cos(math.radians(precision)):
            break
    return way


def timed(sign: Sign, start: int, tick: int) -> Sign:
    """Returns the sign from one tick to another. Tick 0 has the starting position."""
    return (
        sign.at(max(start, 0) / TICKS, (tick - max(start, 0)) / TICKS) if tick else sign.at(START)
    )
