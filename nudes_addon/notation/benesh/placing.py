"""Where the feet stand: apart as they are written, or closed so that they touch."""

from functools import lru_cache

import numpy as np

from ...geometry.arrays import Flags, Floats, dot
from ...geometry.contact import contact
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import X, Z
from ...motion.balance import heading
from ...motion.dancer import Dancer
from .score import LimbSigns
from .stave import Column, LimbStave

_LEAST_CROSSED_TURNOUT = np.radians(45)  # third and fifth cannot be made with less
# Where the front heel is along the other foot, from its heel to its tip.
_CROSSINGS = {"third": 0.5, "fifth": 0.82}
_WIDEST = 0.97  # of the legs' span


def foot_places(
    dancer: Dancer,
    signs: list[list[LimbSigns]],
    staves: list[LimbStave],
    columns: list[Column],
    bears: Flags,
    turnout: Floats,
) -> tuple[Floats, Floats, Flags]:
    """By foot and frame, the floor under its ankle and its yaw; and which stances are too wide.

    A foot that alone bears weight is on the centre line, wherever it is written.
    """
    both = bears.all(axis=0)
    ankles = np.array([stave.points(c.ends) * X for stave, c in zip(staves, columns, strict=True)])
    ankles[..., 2] = [column.ends[:, 0] * dancer.feet[0].length / 2 for column in columns]
    apart = np.abs(ankles[1, :, 0] - ankles[0, :, 0]) + 1e-9
    widest = _WIDEST * (2 * dancer.leg_length + staves[1].root[0] - staves[0].root[0])
    ankles[..., 0] *= np.minimum(widest / apart, 1)
    yaws = np.array([-turnout, turnout])
    for frame in np.flatnonzero(both).tolist():
        left, right = (each[frame].closed for each in signs)
        if left and right and left[:2] == right[:2]:
            key = left.kind, left.side, turnout[frame]
        elif ankles[0, frame, 2] == ankles[1, frame, 2]:
            key = "first", "", turnout[frame]
        else:
            continue
        places, turns = _closed(dancer, *key)
        # Single signs close too, where the feet would be in each other.
        if (left and right) or apart[frame] < places[1, 0] - places[0, 0]:
            ankles[:, frame], yaws[:, frame] = places, turns
    return ankles * both[:, None], yaws, both & (apart > 1.1 * widest)


@lru_cache(maxsize=64)
def _closed(dancer: Dancer, kind: str, front: str, turnout: float) -> tuple[Floats, Floats]:
    """By foot, the place of its ankle and its yaw."""
    foot = dancer.feet[0]
    if kind not in _CROSSINGS:
        yaws = np.array([-turnout, turnout])
        shins = dancer.segments[dancer.legs[0].parts[1]].shape.semi_axes[0, 0]
        apart = X * max(_to_touch(dancer, yaws, 0 * X, X), 1.9 * shins)
    else:
        yaws = np.array([-1, 1]) * max(turnout, _LEAST_CROSSED_TURNOUT)
        heel = foot.length + foot.flat_ankle[2]  # behind the ankle
        across = X * heading(yaws)[1, 0] * (2 * heel - _CROSSINGS[kind] * foot.length)
        way = Z if front == "r" else -Z
        apart = across + way * _to_touch(dancer, yaws, across, way)
    return np.array([-apart / 2, apart / 2]), yaws


def _to_touch(dancer: Dancer, yaws: Floats, start: Floats, way: Floats) -> float:
    """How far that way from `start` the right foot is when, sliding in, it meets the left."""
    left, right = (foot.shape(yaw) for foot, yaw in zip(dancer.feet, yaws, strict=True))
    left, distance = Ellipsoids(*(array[:, None] for array in left)), 2 * dancer.feet[0].length
    for _ in range(12):
        found = contact(left, right._replace(centres=right.centres + start + distance * way))
        # No pair can meet before the plane between them is crossed.
        step = (found.distance / np.maximum(dot(found.normal, way), 1e-3)).min()
        distance = max(distance - float(step), 0.0)
        if step < 0.05 or not distance:
            break
    return distance
