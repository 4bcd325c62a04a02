"""Angle triples: the longitude and latitude of an axis, and minus the turn about it, in degrees."""

import math

from ...geometry.single import Quaternion, axis_and_angle, inverse


def quaternion_of(a: float, b: float, t: float) -> Quaternion:
    a, b, half = math.radians(a), math.radians(b), math.radians(-t) / 2
    across, up = math.sin(half) * math.cos(b), math.sin(half) * math.sin(b)
    return math.cos(half), across * math.cos(a), across * math.sin(a), up


def triple_of(quaternion: Quaternion) -> list[float]:
    """Each from 0 to 360, and the turn at most 180."""
    (x, y, z), twist = axis_and_angle(inverse(quaternion))
    across = math.hypot(x, y)
    triple = math.atan2(y, x) if across > 1e-12 else 0.0, math.atan2(z, across), twist
    return [round(math.degrees(angle), 10) % 360 for angle in triple]
