"""Fits ellipsoids to the points of a character's surface. Each is on its own part's axes."""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, length, unit

_STRAY_PERCENT = 1.0  # So many of the outermost points, such as a buckle's, are passed over.
_ENCLOSED_PERCENT = 85.0  # An ellipsoid grows until it holds so many points,
_MOST_GROWTH = 1.25  # but by no more than this, or a boxy part would be far too large.
_LINK_OVERLAP = 0.58  # A limb's half length, as a share of its bone, so that neighbours overlap.
_MIDDLE = (0.3, 0.8)  # The stretch of a limb's bone over which its girth is measured.
_FARTHEST_FLESH = 1.5  # In median radii.
_FIRMNESS = 0.92  # A limb's flesh gives a little, so its ellipsoid has this share of its girth.
_MOST_TIPPING = 0.2  # Radians, by which soles may differ from square to the body.
_LEAST_GIRTH = 0.05  # As a share of the bone.

_MOST_PADS = 7
_PAD_TOLERANCE = 0.006  # In lengths of the foot.
_PAD_RADIUS = 0.03  # Likewise.
_ROLLS = np.radians([-12, 0, 12])


class Flesh(NamedTuple):
    """An ellipsoid, whose centre is measured from its part's joint."""

    centre: Floats
    semi_axes: Floats


def boxed(points: Floats) -> Flesh:
    """Returns the ellipsoid that just fits in the points' bounding box."""
    low, high = np.percentile(points, [_STRAY_PERCENT, 100 - _STRAY_PERCENT], axis=0)
    return Flesh((low + high) / 2, np.maximum((high - low) / 2, 1e-3))


def enclosing(points: Floats) -> Flesh:
    """Returns an ellipsoid that holds most of the points, as a head or a chest needs."""
    centre, semi_axes = boxed(points)
    reach = np.percentile(length((points - centre) / semi_axes), _ENCLOSED_PERCENT)
    return Flesh(centre, semi_axes * np.clip(reach, 1, _MOST_GROWTH))


def along_link(points: Floats, link: float) -> Flesh:
    """Returns the ellipsoid of a limb whose bone, of that length, points down the y axis."""
    along = -points[:, 1] / link
    middle = points[(along > _MIDDLE[0]) & (along < _MIDDLE[1])]
    middle = middle if len(middle) > 7 else points
    # Flesh of the trunk is often weighted to a limb too, and the median takes no heed of it.
    radius = max(float(np.median(length(middle[:, ::2]))), _LEAST_GIRTH * link)
    centre, semi_axes = boxed(middle[length(middle[:, ::2]) < _FARTHEST_FLESH * radius])
    semi_axes = np.maximum(_FIRMNESS * semi_axes, _LEAST_GIRTH * link)
    centre[1], semi_axes[1] = -link / 2, _LINK_OVERLAP * link
    return Flesh(centre, semi_axes)


def resting_up(points: Floats, guess: Floats) -> Floats:
    """Returns the way up, near the `guess`, with which these feet would lie flat on a floor.

    That is the one with which their middle is lowest, as it is for anything that has come to rest.
    """
    steps = np.linspace(-_MOST_TIPPING, _MOST_TIPPING, 41)
    across = unit(np.cross(guess, np.eye(3)[np.abs(guess).argmin()]))
    ways = np.array(np.meshgrid(steps, steps)).reshape(2, -1).T @ [across, np.cross(guess, across)]
    ups = unit(guess + ways)
    heights = (points.mean(axis=0) - points) @ ups.T
    up: Floats = ups[heights.max(axis=0).argmin()]
    return up


def pads(points: Floats, core: Flesh, pitches: Floats, foot_length: float) -> list[Flesh]:
    """Returns small balls that, with the `core`, meet the floor wherever the points would.

    A sole is flat and an ellipsoid is not. The part is to stand at any of these `pitches`, where 0
    is flat. Its y axis points to the heel, and its z axis up from the flat sole.
    """
    pitch, roll = (each.ravel() for each in np.meshgrid(pitches, _ROLLS))
    downs = unit(np.column_stack([np.tan(roll), -np.sin(pitch), -np.cos(pitch)]))
    depths = points @ downs.T
    wanted = depths.max(axis=0)
    reached = downs @ core.centre + length(downs * core.semi_axes)
    radius = _PAD_RADIUS * foot_length
    found: list[Flesh] = []
    # A foot is seldom rolled, so a shortfall there counts for less.
    weights = np.where(roll == 0, 1.0, 0.4)
    while len(found) < _MOST_PADS:
        shortfalls = weights * (wanted - reached)
        worst = shortfalls.argmax()
        if shortfalls[worst] < _PAD_TOLERANCE * foot_length:
            break
        centre = points[depths[:, worst].argmax()] - radius * downs[worst]
        # At a corner, the ball is drawn in until it stands out in no direction.
        for _ in range(3):
            excess = downs @ centre + radius - wanted
            centre = centre - downs[excess.argmax()] * max(excess.max(), 0)
        gained = np.maximum(reached, downs @ centre + radius)
        if (gained - reached).max() > 1e-6:
            found.append(Flesh(centre, np.full(3, radius)))
        reached = gained
        weights[worst] = 0
    return found


def within(flesh: Flesh, points: Floats, pitches: Floats) -> Flesh:
    """Returns the ellipsoid, shrunk until it is nowhere lower than the points at those pitches."""
    downs = np.column_stack([0 * pitches, -np.sin(pitches), -np.cos(pitches)])
    room = (points @ downs.T).max(axis=0) - downs @ flesh.centre
    share = np.clip((room / length(downs * flesh.semi_axes)).min(), 0.3, 1)
    return flesh._replace(semi_axes=share * flesh.semi_axes)
