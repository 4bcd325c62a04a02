"""The smallest turn or slide that brings an ellipsoid into contact."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from .arrays import Floats
from .contact import contact
from .ellipsoids import Ellipsoids
from .single import Triple, turn_rows

_CLOSED = 1e-6  # a gap this small is contact
_STRIDE = math.radians(12)  # short enough to hold at most one dip of the gap

# An amount of movement -> the gap there, and its rate of change.
_Gap: TypeAlias = Callable[[float], tuple[float, float]]


class Approach(NamedTuple):
    amount: float  # radians or units
    gap: float  # what is left: zero unless the contact is out of reach
    slope: float = 0.0


def turn_to_touch(moving: Ellipsoids, fixed: Ellipsoids, pivot: Triple, axis: Triple) -> Approach:
    pose = np.zeros((4, 4))
    pose[:3, :3], pose[3] = moving.orientations.T, (*moving.centres, 1)
    normal = None

    def gap(angle: float) -> tuple[float, float]:
        nonlocal normal
        rows = pose @ turn_rows(pivot, axis, angle)
        found = contact(Ellipsoids(rows[3, :3], rows[:3, :3].T, moving.semi_axes), fixed, normal)
        normal = found.normal
        return float(found.distance), -_rate(found.on_first, normal, pivot, axis)

    return _nearest_zero(gap, math.pi, _STRIDE, _swing_radius(moving, pivot))


def turn_to_level(moving: Ellipsoids, level: float, pivot: Triple, axis: Triple) -> Approach:
    """The turn that puts the ellipsoid's lowest point at y = level."""
    pose = np.zeros((4, 4))
    pose[:3, :3], pose[3] = moving.shapes().T, (*moving.centres, 1)
    up = np.array([0.0, 1.0, 0.0])

    def gap(angle: float) -> tuple[float, float]:
        rows = (pose @ turn_rows(pivot, axis, angle))[:, :3]
        heights = rows[:3, 1]
        lowest = rows[3] - heights @ rows[:3] / max(math.hypot(*heights), 1e-12)
        return float(lowest[1]) - level, _rate(lowest, up, pivot, axis)

    return _nearest_zero(gap, math.pi, _STRIDE, _swing_radius(moving, pivot))


def slide_to_touch(moving: Ellipsoids, fixed: Ellipsoids, axis: Triple) -> Approach:
    direction = np.array(axis)
    normal = None

    def gap(distance: float) -> tuple[float, float]:
        nonlocal normal
        moved = moving._replace(centres=moving.centres + distance * direction)
        found = contact(moved, fixed, normal)
        normal = found.normal
        return float(found.distance), -float(normal @ direction)

    span = _swing_radius(moving, fixed.centres.tolist()) + float(np.abs(fixed.semi_axes).max()) + 1
    # Along a line the gap is convex, so no stride can hide a second dip.
    return _nearest_zero(gap, span, span, 1.0)


def _swing_radius(moving: Ellipsoids, pivot: Triple) -> float:
    return math.dist(moving.centres, pivot) + float(np.abs(moving.semi_axes).max()) + 1e-9


def _rate(point: Floats, direction: Floats, pivot: Triple, axis: Triple) -> float:
    """How fast a turning point moves along a direction, for each radian."""
    (px, py, pz), (nx, ny, nz), (ux, uy, uz) = point.tolist(), direction.tolist(), axis
    x, y, z = px - pivot[0], py - pivot[1], pz - pivot[2]
    return float(nx * (uy * z - uz * y) + ny * (uz * x - ux * z) + nz * (ux * y - uy * x))


def _nearest_zero(gap: _Gap, span: float, stride: float, steepest: float) -> Approach:
    """Walks out both ways from no movement, to the nearest zero or else the least gap."""
    best = start = Approach(0.0, *gap(0.0))
    if abs(start.gap) <= _CLOSED:
        return Approach(0.0, 0.0)
    first = 1.0 if start.gap * start.slope <= 0 else -1.0
    fronts = {first: start, -first: start}
    while fronts:
        # The lower side first: the sooner a good gap is known, the more of the rest is passed over.
        way, here = min(fronts.items(), key=lambda front: abs(front[1].gap))
        limit = abs(best.amount) if best.gap == 0 else span
        # The gap cannot change fast enough to better the best within this.
        clear = max(abs(here.gap) - abs(best.gap), 0.0) / steepest
        if abs(here.amount) + clear >= limit:
            del fronts[way]
            continue
        amount = way * min(abs(here.amount) + max(clear, stride), limit)
        fronts[way] = there = Approach(amount, *gap(amount))
        found = _least_between(gap, here, there)
        if found.gap == 0:
            del fronts[way]
        if found.gap == 0 or abs(found.gap) < abs(best.gap) - _CLOSED:
            best = found
    return best


def _least_between(gap: _Gap, near: Approach, far: Approach) -> Approach:
    side = math.copysign(1.0, near.gap)
    closing = side * (near.amount - far.amount)
    if side * far.gap > 0 and closing * near.slope > 0 > closing * far.slope:
        far = _dip(gap, near, far)
    if side * far.gap < -_CLOSED:
        far = _crossing(gap, near, far)
    return far._replace(gap=0.0) if abs(far.gap) <= _CLOSED else far


def _dip(gap: _Gap, near: Approach, far: Approach) -> Approach:
    """Where the gap stops closing between two points, or any place where it has changed sign."""
    for step in range(60):
        share = near.slope / (near.slope - far.slope)
        share = 0.5 if step % 3 == 2 else min(max(share, 0.02), 0.98)
        amount = near.amount + share * (far.amount - near.amount)
        middle = Approach(amount, *gap(amount))
        could_gain = abs(middle.slope * (far.amount - near.amount))
        if middle.gap * near.gap <= 0 or could_gain < 1e-3:
            break
        near, far = (middle, far) if middle.slope * near.slope > 0 else (near, middle)
    return middle


def _crossing(gap: _Gap, near: Approach, far: Approach) -> Approach:
    """Newton's method, halving the bracket whenever a step would leave it."""
    latest = near
    for _ in range(60):
        amount = latest.amount - latest.gap / latest.slope if latest.slope else math.inf
        if not min(near.amount, far.amount) < amount < max(near.amount, far.amount):
            amount = (near.amount + far.amount) / 2
        latest = Approach(amount, *gap(amount))
        if abs(latest.gap) <= _CLOSED:
            break
        near, far = (latest, far) if latest.gap * near.gap > 0 else (near, latest)
    return latest._replace(gap=0.0)
