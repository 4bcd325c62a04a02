"""Brings a hand or a foot to touch the body, and keeps it there."""

from collections.abc import Callable

import numpy as np

from ...geometry.arrays import Flags, Floats, apply, batches, dot, length, transposed
from ...geometry.contact import contact
from ...geometry.ellipsoids import Ellipsoids
from ..flow import Spans, changes
from ..segments import Poses
from .positions import Touches

_NEAREST = 3  # of the body's ellipsoids
_AIMINGS = 5
_CLOSINGS = 5


def touch(
    vector: Floats,
    place: Callable[[Floats], Floats],
    goals: tuple[Floats, Floats],
    shapes: tuple[Callable[[], Ellipsoids], Ellipsoids] | None,
) -> Floats:
    """Moves a limb's end, from `vector`, until its surface meets the body's. Gives the gaps.

    `place` poses the limb to reach along a vector, and gives the point of it that is to
    touch. `goals` are the places for that point and the ways out from them. `shapes` are the limb's
    end as it is posed, and the body; without them, the point is only brought to its place.
    """
    points, sides = goals
    leeway, vector = 0.1 * length(vector), aimed(vector, place, points)
    gaps, rows = np.zeros(len(points)), np.arange(len(points))
    if shapes is None:
        return gaps
    end, body = shapes[0], _nearest(shapes[1], points)
    for closing in range(_CLOSINGS + 1):
        found = contact(body, Ellipsoids(*(array[:, None] for array in end())))
        pair = found.distance.reshape(len(rows), -1).argmin(axis=1)
        gaps = found.distance.reshape(len(rows), -1)[rows, pair]
        if closing == _CLOSINGS or np.abs(gaps).max() < 0.1:
            break
        normals = found.normal.reshape(len(rows), -1, 3)[rows, pair]
        points = points - (gaps / np.maximum(dot(normals, sides), 0.5))[:, None] * sides
        vector = aimed(vector, place, points)
    # A limb that falls well short may still touch, but not where it was asked to.
    return np.maximum(np.abs(gaps), length(points - place(vector)) - leeway)


def aimed(vector: Floats, place: Callable[[Floats], Floats], points: Floats) -> Floats:
    """The vector for which `place` gives these points. It leaves the limb posed so."""
    most = 1.3 * length(vector)
    for _ in range(_AIMINGS):
        vector = vector + 0.85 * (points - place(vector))
        vector *= np.minimum(most / (length(vector) + 1e-9), 1)[:, None]
    place(vector)
    return vector


def _nearest(body: Ellipsoids, points: Floats) -> Ellipsoids:
    chosen = np.argsort(clearances(body, points[:, None], 0.0)[:, 0], axis=1)[:, :_NEAREST]
    rows = np.arange(len(points))[:, None]
    return Ellipsoids(*(array[rows, chosen][:, :, None] for array in body))


def clearances(body: Ellipsoids, points: Floats, radii: Floats | float) -> Floats:
    """By pose, ball and ellipsoid, about how far apart they are. Negative is inside."""
    found = np.empty((*body.centres.shape[:2], points.shape[1]))
    for rows in batches(len(found), found[:1].size):
        some = body.only(rows)
        sizes = some.semi_axes[:, :, None] + np.reshape(radii, (-1, 1)) + 1e-9
        local = (points[rows, None] - some.centres[:, :, None]) @ some.orientations / sizes
        distance = length(local) + 1e-9
        found[rows] = (distance - 1) * distance / (length(local / sizes) + 1e-12)
    return found.swapaxes(1, 2)


def held_ends(
    touches: Touches, ends: Floats, keys: Poses, spans: Spans, poses: Poses
) -> tuple[Flags, Floats]:
    """The samples in which a touch goes on from key to key, and where the keys' `ends` then are."""
    held = ((touches.hosts[1:] >= 0) & ~changes(*touches))[spans.index]
    joints, turns = keys.of_each(touches.hosts)
    local = apply(transposed(turns), ends - joints)
    within = spans.only(held)
    joints, turns = poses.only(held).of_each(touches.hosts[within.index])
    return held, joints + apply(turns, within.blend(local, within.eased))
