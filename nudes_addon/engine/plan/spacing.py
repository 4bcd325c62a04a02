"""How far apart, and on which side of each other, a couple must be for their holds.

A place or an offset on the floor is the complex number z + ix, so that its argument is a yaw.
Arrays have the S samples of `partners.steering_rows`.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...choreography.contacts import Contact
from ...choreography.parts import HAND_PARTS, Part
from ...geometry.arrays import Flags, Floats
from ...motion.filters import smoothed
from .bodies import Body
from .curves.timing import span_weights
from .lifts import Lift, is_supporting

FloorVectors: TypeAlias = NDArray[np.complex128]

# These are in seconds. Steering is slow, so it can be smoothed widely.
_OFFSET_SMOOTHING = 0.6
_FIRMNESS_SMOOTHING = 1.0
_HOLD_FADE = 0.3

# These are in lengths of the leg.
_ROOM_IN_FRONT = 0.345  # Each dancer needs this much room before and behind the pelvis,
_ROOM_BESIDE = 0.35  # and this much to either side.
_MAX_DISTANCE = 1.3  # The arms are taken to want a couple no farther apart than this.
_MIN_TELLING_DISTANCE = 0.3  # If they want less than this, they say little of the partner's side.
_SUPPORTING_DISTANCE = 0.47  # One who supports a partner by the waist stands no nearer than this,
_LEANING_DISTANCE = 0.72  # and the feet are so far apart in a counterbalance.
# Hands that only hold hands leave where they are written by up to this, before the steps give way.
_HAND_SLACK = 0.4
# The room grows by this share for each radian a second of turning, for the legs that fly out.
_ROOM_FOR_TURNING = 0.03

# Two hands can meet almost anywhere, and a hand on a body cannot, so that has this much more say.
_BODY_HOLD_WEIGHT = 1.3
# A couple is in a hold where the weights of its contacts add up to more than this.
_HOLDING = 0.5
# A point this many millimetres before a body picks out the front of it, to be held by.
_FAR_AHEAD = 1e4


class Partner(NamedTuple):
    """One dancer as if dancing alone, in the S samples of `steering_rows`."""

    body: Body  # It has the trunk and the arms, with the pelvis at the origin.
    yaws: Floats  # (S,) the facing
    track: FloorVectors  # (S,) where the dancer's own steps lead
    contacts: list[Contact]
    stepping: Floats  # (S,) from 0 where the feet stay put, to 1 about a step
    on_one_foot: Flags


class Hold(NamedTuple):
    """A contact between two dancers, with their indices in the party."""

    holder: int
    held: int
    contact: Contact


class Spacing(NamedTuple):
    """How a couple is to stand, in S samples."""

    offsets: FloorVectors  # from the first dancer to the second
    firmness: Floats  # how fully they are in a hold, from 0 to 1
    strain: Floats  # how much farther apart their legs keep them than their arms want, in legs
    supporting: Floats  # how fully one steadies or lifts the other by the waist


def spacing_of(
    partners: list[Partner],
    couple: tuple[int, int],
    holds: list[Hold],
    lifts: list[Lift],
    unsteered: FloorVectors,
    times: Floats,
) -> Spacing:
    """Return the spacing that keeps a couple's arms nearest to how they are written.

    `unsteered` has the offsets from the first dancer to the second that their own steps give.
    """
    weighted_sum, weights = _sum_of_offsets(partners, couple[0], holds, times)
    is_holding: Flags = weights > _HOLDING
    if not is_holding.any():
        return Spacing(unsteered, weights, weights, weights)
    first, second = (partners[member] for member in couple)
    leg_length = (first.body.dancer.leg_length + second.body.dancer.leg_length) / 2

    def share_of(is_chosen: Callable[[Contact], bool]) -> Floats:
        return hold_weights([hold for hold in holds if is_chosen(hold.contact)], times)

    supporting = share_of(is_supporting)
    on_bodies = share_of(lambda contact: contact.other.name not in HAND_PARTS)
    leaning = share_of(lambda contact: contact.is_leaning)[is_holding]
    room = leg_length * (1 - supporting * (1 - _SUPPORTING_DISTANCE / (2 * _ROOM_IN_FRONT)))

    mean_offsets = weighted_sum[is_holding] / weights[is_holding]
    slack = _HAND_SLACK * leg_length * (1 - on_bodies[is_holding])
    mean_offsets += _clamped(unsteered[is_holding] - mean_offsets, slack)
    for_arms = _within_arms_range(mean_offsets, unsteered[is_holding], leg_length)
    for lift in lifts:
        if {lift.bearer, lift.borne} == set(couple):
            # A partner is taken up and set down before the bearer.
            ahead = _SUPPORTING_DISTANCE * leg_length * np.exp(1j * partners[lift.bearer].yaws)
            wanted = ahead[is_holding] * (1 if lift.bearer == couple[0] else -1)
            for_arms += lift.nearness(times)[is_holding] * (wanted - for_arms)
    for_arms += leaning * (
        _LEANING_DISTANCE * leg_length * np.exp(1j * np.angle(for_arms)) - for_arms
    )
    for_legs = _kept_apart(
        for_arms, first.yaws[is_holding], second.yaws[is_holding], room[is_holding]
    )

    # Between holds, the correction goes evenly from one hold's to the next's.
    hold_times = times[is_holding]
    strain = np.interp(times, hold_times, np.abs(for_legs) - np.abs(for_arms)) / leg_length
    offsets = unsteered + np.interp(times, hold_times, for_legs - unsteered[is_holding])
    return Spacing(
        offsets=_steady_through_turns(offsets, first, second, room, times),
        firmness=smoothed(times, weights.clip(0, 1), _FIRMNESS_SMOOTHING),
        strain=smoothed(times, strain, _FIRMNESS_SMOOTHING),
        supporting=smoothed(times, supporting, _FIRMNESS_SMOOTHING),
    )


def hold_weights(holds: list[Hold], times: Floats) -> Floats:
    """Return how fully any of these holds is made."""
    most = np.zeros(len(times))
    for hold in holds:
        rows, weights = span_weights(times, hold.contact.span, _HOLD_FADE, _HOLD_FADE)
        most[rows] = np.maximum(most[rows], weights)
    return most


def _clamped(vectors: FloorVectors, longest: Floats | float) -> FloorVectors:
    limited: FloorVectors = vectors * np.minimum(longest / (np.abs(vectors) + 1e-9), 1)
    return limited


def _sum_of_offsets(
    partners: list[Partner], first: int, holds: list[Hold], times: Floats
) -> tuple[FloorVectors, Floats]:
    """Return the weighted sum of the offsets that the holds want, and the sum of the weights.

    The offsets go from the dancer whose index is `first` to the other one.
    """
    weighted_sum = np.zeros(len(times), dtype=np.complex128)
    total_weights = np.zeros(len(times))
    for holder, held, contact in holds:
        rows, weights = span_weights(times, contact.span, _HOLD_FADE, _HOLD_FADE)
        if contact.other.name not in HAND_PARTS:
            weights *= _BODY_HOLD_WEIGHT
        holder_body = partners[holder].body.only(rows)
        held_body = partners[held].body.only(rows)
        offsets = _offset_for(contact, holder_body, held_body)
        weighted_sum[rows] += weights * (offsets if holder == first else -offsets)
        total_weights[rows] += weights
    return weighted_sum, total_weights


def _offset_for(contact: Contact, holder: Body, held: Body) -> FloorVectors:
    """Return the offset from the holder's pelvis to the other's at which the two parts meet.

    The legs have not been posed yet, so a part of a leg is taken to be under its pelvis.
    """
    offsets = np.zeros((len(holder.shoulders), 3))
    if not _is_leg(contact.part):
        offsets += holder.ellipsoid(contact.part).centres
    if is_supporting(contact):
        # Two hands take the waist between them, wherever each is written to lie.
        offsets -= held.ellipsoid(contact.other).centres
    elif not _is_leg(contact.other):
        ahead = _FAR_AHEAD * held.shoulders[:, :, 2]
        offsets -= held.contact_point(contact, ahead).point
    x, _, z = offsets.T
    on_floor: FloorVectors = z + 1j * x
    return on_floor


def _is_leg(part: Part) -> bool:
    return part.limb.name == "leg" or part.name == "knee"


def _within_arms_range(
    offsets: FloorVectors, unsteered: FloorVectors, leg_length: float
) -> FloorVectors:
    """Return the offsets that the arms want, made neither too short to go by nor too long."""
    # Hands that hang say little of which side a partner is on, and then the steps decide.
    by_steps = unsteered / (np.abs(unsteered) + 1e-9)
    lacking = (_MIN_TELLING_DISTANCE * leg_length - np.abs(offsets)).clip(0)
    offsets = offsets + by_steps * lacking
    return _clamped(offsets, _MAX_DISTANCE * leg_length)


def _kept_apart(
    offsets: FloorVectors, first_yaws: Floats, second_yaws: Floats, leg_length: Floats | float
) -> FloorVectors:
    """Return the offsets, lengthened wherever the two dancers would not have room to stand."""
    bearings = np.angle(offsets)
    room = _room_toward(bearings - first_yaws) + _room_toward(bearings - second_yaws)
    distances = np.maximum(np.abs(offsets), room * leg_length)
    lengthened: FloorVectors = distances * np.exp(1j * bearings)
    return lengthened


def _room_toward(bearings: Floats) -> Floats:
    """Return the room, in leg lengths, that a dancer needs at these angles from the front."""
    room: Floats = np.hypot(_ROOM_IN_FRONT * np.cos(bearings), _ROOM_BESIDE * np.sin(bearings))
    return room


def _steady_through_turns(
    offsets: FloorVectors, first: Partner, second: Partner, leg_length: Floats, times: Floats
) -> FloorVectors:
    """Return the offsets smoothed, and widened where the couple turns fast."""
    # The couple goes round only as fast as the slower of the two, since the other may turn alone.
    own, other = (np.gradient(each.yaws, times) for each in (first, second))
    speeds = np.where(np.abs(own) <= np.abs(other), own, other)
    turning_speed = smoothed(times, np.abs(speeds), _OFFSET_SMOOTHING)
    widened_leg = leg_length * (1 + _ROOM_FOR_TURNING * turning_speed)
    offsets = _kept_apart(offsets, first.yaws, second.yaws, widened_leg)
    # They are smoothed in the couple's own frame, so that a couple that turns keeps its distance.
    facing = np.exp(1j * np.cumsum(speeds * np.gradient(times)))
    steady: FloorVectors = smoothed_vectors(times, offsets / facing, _OFFSET_SMOOTHING) * facing
    return steady


def smoothed_vectors(times: Floats, vectors: FloorVectors, width: float) -> FloorVectors:
    z = smoothed(times, vectors.real, width)
    x = smoothed(times, vectors.imag, width)
    return np.asarray(z + 1j * x, dtype=np.complex128)
