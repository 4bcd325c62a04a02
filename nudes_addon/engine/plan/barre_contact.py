"""Makes a hand's contact with the barre exact, and keeps a free hand from going through it.

The solver knows nothing of the barre, so this is done to the guide, and again to what the solver
makes of that.
"""

import numpy as np

from ...geometry.arrays import Floats, length, unit
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import Y
from ...motion.barre import RAIL_RADIUS, Rail
from ...motion.easing import ease
from ...motion.filters import upper_envelope
from ...motion.poses.posture import Posture
from ...motion.poses.segments import Poses
from ...motion.poses.two_bone_ik import Limb
from .barre import engagement
from .plan import Plan

# A part meets the rail with a normal at one of these angles from the way that it is shifted.
_NORMAL_ANGLES = np.radians(np.linspace(-78, 78, 53))

# These are in millimetres.
_SKIN_GAP = 1.0  # A hand that rests on the rail is this far off it.
_LARGEST_MISS = 80.0  # One that is so far from it could not reach, and has let go.
_PASSING_GAP = 20.0  # A free hand passes this far over it, or inside it,
_LARGEST_SHIFT = 400.0  # unless it would have to go so far out of its way.
_LEAST_SHIFT = 0.05  # A hand is left where it is for less.

_PASSING_SMOOTHING = 0.5  # seconds
_DEPARTURE = 0.08  # A hand is off the rail once its blend weight has fallen by this much.


def meet_rail(plan: Plan, rows: slice, posture: Posture) -> None:
    """Move each wrist as far as the barre needs, in a posture that has these rows of the plan."""
    if not plan.barre or plan.dance.is_literal:
        return
    rail, is_wanted, _ = plan.barre.only(rows)
    times = plan.times[rows]
    poses = posture.poses(plan.dancer.segments)
    for arm, own in zip(plan.dancer.arms, is_wanted, strict=True):
        departure = ease((1 - engagement(times, own)) / _DEPARTURE)
        shifts = _resting_shifts(rail, poses, arm, 1 - departure)
        shifts += _passing_shifts(rail, poses, arm, times, departure)
        moving = np.flatnonzero(length(shifts) > _LEAST_SHIFT)
        if len(moving):
            moved = posture.only(moving)
            moved.move_end(arm, poses.joints[arm.parts[2]][moving] + shifts[moving])
            posture.put(moving, moved)


def _resting_shifts(rail: Rail, poses: Poses, arm: Limb, weights: Floats) -> Floats:
    """Return (N, 3): what lays the hand on the rail from above, where it has these weights."""
    hand = arm.parts[2]
    rows = np.flatnonzero(weights)
    lifts = np.zeros(len(weights))
    if len(rows):
        shapes = poses.only(rows, [hand]).ellipsoids([hand])
        lifts[rows] = _shifts_to_touch(rail, shapes, Y) + _SKIN_GAP
    return np.outer(weights * _unless_over(lifts, _LARGEST_MISS), Y)


def _passing_shifts(rail: Rail, poses: Poses, arm: Limb, times: Floats, weights: Floats) -> Floats:
    """Return (N, 3): what takes a free hand and forearm up and in, to pass the rail."""
    parts = list(arm.parts[1:])
    wrists = poses.joints[arm.parts[2]]
    is_near = np.abs(wrists @ rail.across - rail.offset) < arm.lengths[1]
    rows = np.flatnonzero(is_near & (weights > 0))
    up_and_in = unit(Y - rail.across)
    needs = np.zeros(len(times))
    if len(rows):
        shapes = poses.only(rows, parts).ellipsoids(parts)
        needs[rows] = _shifts_to_touch(rail, shapes, up_and_in) + _PASSING_GAP
    needs = _unless_over(needs, _LARGEST_SHIFT) * _is_beside(rail, wrists)
    return np.outer(weights * upper_envelope(times, needs, _PASSING_SMOOTHING), up_and_in)


def _unless_over(shifts: Floats, largest: float) -> Floats:
    """Return the shifts, faded to nothing between half of this size and the whole of it."""
    return shifts * ease(2 - 2 * np.abs(shifts) / largest)


def _is_beside(rail: Rail, points: Floats) -> Floats:
    """Return (N,): 1 for a point between the rail's ends, fading to 0 beyond them."""
    along = points @ rail.along
    inside = np.minimum(along - rail.ends[0], rail.ends[1] - along)
    return ease(2 + inside / _LARGEST_SHIFT)


def _shifts_to_touch(rail: Rail, shapes: Ellipsoids, way: Floats) -> Floats:
    """Return (N,): how far (N, parts) shapes must go this way, for the nearest to touch the rail.

    It is negative where they must come back. A shape is clear if a plane with some normal n parts
    it from the rail, which takes a shift of (radius + extent along n - n . offset) / (n . way).
    """
    cosines = np.cos(_NORMAL_ANGLES)
    normals = np.outer(cosines, way) + np.outer(np.sin(_NORMAL_ANGLES), np.cross(rail.along, way))
    offsets = shapes.centres - (rail.offset * rail.across + rail.height * Y)
    extents = length(normals @ shapes.shapes())
    shifts = (RAIL_RADIUS + extents - offsets @ normals.T) / cosines
    least: Floats = shifts.min(axis=2).max(axis=1)
    return least
