"""Holds a lifted partner up before the bearer, and finds how the bearer balances the two."""

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.rotations import Y
from ...motion.filters import smoothed
from ...motion.poses.balance import LEVEL, heading
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from .bodies import Body
from .curves.timing import rows_in
from .lifts import Lift

# These are in lengths of the bearer's leg.
_CARRYING_DISTANCE = 0.39  # From the bearer's shoulders to where the partner is held.
_LEAST_RISE = 0.42  # Of the partner, if the bearer's arms are not written higher.
_HIGHEST_HOLD = 0.55  # Above the shoulders.
_HEIGHT_SMOOTHING = 0.5  # Seconds.


def carry(
    lift: Lift, dancers: list[Dancer], postures: list[Posture], times: Floats, yaws: Floats
) -> None:
    """Moves the partner from the arc of a jump into the bearer's hands, in place.

    `yaws` is (N,): the bearer's facing. The hands are as high as the bearer's arms are written.
    """
    rows = rows_in(times, lift.span.start, lift.span.end)
    if rows.stop - rows.start < 2:
        return
    bearer, borne = (
        Body(dancers[member], postures[member].only(rows).poses(dancers[member].segments))
        for member in (lift.bearer, lift.borne)
    )
    leg_length = bearer.dancer.leg_length
    shoulders = np.mean([bearer.poses.joints[arm.parts[0]] for arm in bearer.dancer.arms], axis=0)
    grips = borne.ellipsoid(lift.contact.other).centres

    standing = Body(borne.dancer, borne.dancer.standing).ellipsoid(lift.contact.other).centres
    written = bearer.ellipsoid(lift.contact.part).centres[:, 1]
    heights = np.maximum(written, standing[0, 1] + _LEAST_RISE * leg_length)
    heights = np.minimum(heights, shoulders[:, 1] + _HIGHEST_HOLD * leg_length)
    heights = smoothed(times[rows], heights, _HEIGHT_SMOOTHING)
    held = shoulders * LEVEL + _CARRYING_DISTANCE * leg_length * heading(yaws[rows])
    held += heights[:, None] * Y

    # The arc goes straight to the landing. A partner who is carried stays by the bearer instead.
    pelvis = postures[lift.bearer].origins[rows]
    ends = np.where(times[rows] < (lift.span.start + lift.span.end) / 2, 0, -1)
    jumping = (pelvis + (grips - pelvis)[ends]) * LEVEL + grips * Y
    aloft = lift.aloft(times[rows])[:, None]
    postures[lift.borne].origins[rows] += jumping + aloft * (held - jumping) - grips


def counterpoise(lift: Lift, postures: list[Posture], times: Floats) -> Floats:
    """Returns (N, 3): the shift of both that puts their joint weight where the bearer's is."""
    bearer, borne = postures[lift.bearer], postures[lift.borne]
    own_mass, other_mass = (each.rest.figure.masses().sum() for each in (bearer, borne))
    share = lift.load(times) * other_mass / (own_mass + other_mass)
    shifts: Floats = share[:, None] * (bearer.centre_of_mass() - borne.centre_of_mass()) * LEVEL
    return shifts
