"""One rotation at a time, in plain floats: far quicker than NumPy at this size."""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from .arrays import Floats

Triple: TypeAlias = Sequence[float]
Quaternion: TypeAlias = tuple[float, float, float, float]


def turn_rows(pivot: Triple, axis: Triple, radians: float) -> Floats:
    """The 4 x 4 matrix that turns homogeneous row vectors about a line."""
    x, y, z = axis
    # Axes are read from turned parts, so an error in their length would feed on itself.
    size = math.sqrt(x * x + y * y + z * z)
    x, y, z = x / size, y / size, z / size
    sine, cosine = math.sin(radians), math.cos(radians)
    rest = 1 - cosine
    xx, xy, xz = cosine + x * x * rest, x * y * rest + z * sine, x * z * rest - y * sine
    yx, yy, yz = x * y * rest - z * sine, cosine + y * y * rest, y * z * rest + x * sine
    zx, zy, zz = x * z * rest + y * sine, y * z * rest - x * sine, cosine + z * z * rest
    x, y, z = pivot
    entries = (
        xx, xy, xz, 0.0,
        yx, yy, yz, 0.0,
        zx, zy, zz, 0.0,
        x - x*xx - y*yx - z*zx, y - x*xy - y*yy - z*zy, z - x*xz - y*yz - z*zz, 1.0,
    )  # fmt: skip
    return np.array(entries).reshape(4, 4)


def quaternion_of_axes(rows: Sequence[Sequence[float]]) -> Quaternion:
    """The orientation whose x, y and z axes begin the first three rows, up to a positive factor."""
    xx, yx, zx = rows[0][:3]
    xy, yy, zy = rows[1][:3]
    xz, yz, zz = rows[2][:3]
    if xx + yy + zz > 0:
        return 1 + xx + yy + zz, zy - yz, xz - zx, yx - xy
    if xx >= yy and xx >= zz:
        return zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx
    if yy >= zz:
        return xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy
    return yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz


def product(first: Quaternion, second: Quaternion) -> Quaternion:
    (w, x, y, z), (s, i, j, k) = first, second
    return (
        w * s - x * i - y * j - z * k,
        w * i + x * s + y * k - z * j,
        w * j - x * k + y * s + z * i,
        w * k + x * j - y * i + z * s,
    )


def inverse(quaternion: Quaternion) -> Quaternion:
    w, x, y, z = quaternion
    return w, -x, -y, -z


def axis_and_angle(quaternion: Quaternion) -> tuple[Triple, float]:
    """The unit axis and the radians, from 0 to pi, of the shortest arc."""
    w, x, y, z = quaternion
    size = math.sqrt(x * x + y * y + z * z)
    if size < 1e-12:
        return (1.0, 0.0, 0.0), 0.0
    signed = math.copysign(size, w)
    return (x / signed, y / signed, z / signed), 2 * math.atan2(size, abs(w))


def turn(axis: Floats, radians: float) -> Floats:
    """The matrix that turns about an axis, as `rotations.about` gives it."""
    return turn_rows((0.0, 0.0, 0.0), axis.tolist(), radians)[:3, :3].T


def arc(start: Floats, end: Floats, via: Floats | None = None) -> tuple[Triple, float]:
    """The axis and the radians that take one unit vector to another, by way of a third if given."""
    first, last = start.tolist(), end.tolist()
    axis = _cross(first, last)
    if via is not None:
        middle = via.tolist()
        if math.dist(first, last) < 1e-6 < math.dist(first, middle):
            return _unit([a + b + 1e-9 for a, b in zip(first, middle, strict=True)]), 2 * math.pi
        chords = (
            [b - a for a, b in zip(*pair, strict=True)]
            for pair in ((first, middle), (middle, last))
        )
        if math.hypot(*(normal := _cross(*chords))) > 1e-9:
            axis = normal
    if math.hypot(*axis) < 1e-9 and _dot(first, last) > 0:
        return (1.0, 0.0, 0.0), 0.0
    axis = _unit(axis)
    height = _dot(axis, first)
    angle = math.atan2(_dot(axis, _cross(first, last)), _dot(first, last) - height**2)
    return axis, angle + 2 * math.pi * (angle < -1e-9)


def _dot(first: Triple, second: Triple) -> float:
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2]


def _cross(first: Triple, second: Triple) -> Triple:
    (x, y, z), (i, j, k) = first, second
    return y * k - z * j, z * i - x * k, x * j - y * i


def _unit(vector: Triple) -> Triple:
    size = math.hypot(*vector)
    return [each / size for each in vector] if size > 1e-12 else (1.0, 0.0, 0.0)
