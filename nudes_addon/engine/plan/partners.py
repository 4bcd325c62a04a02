"""Steers partners to where they must be for their holds.

Each staff's steps are written for that dancer alone. Danced as they are, a couple would drift apart
or through each other, so each step is steered a little, as dancers steer theirs.

A place or an offset on the floor is the complex number z + ix, so that its argument is a yaw.
Steering is worked out in S samples, which `steering_rows` chooses from the dance's N.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...choreography.contacts import RELATION, Contact
from ...choreography.parts import HAND_PARTS, Part
from ...geometry.arrays import Flags, Floats, Indices
from ...motion.filters import smoothed
from ..locomotion.body_path import Lead
from .bodies import Body
from .curves.timing import downsampled_rows, span_weights

FloorVectors: TypeAlias = NDArray[np.complex128]

# These are in seconds. Steering is slow, so it needs few samples and can be smoothed widely.
_SAMPLE_INTERVAL = 0.05
_TRACK_SMOOTHING = 0.7
_OFFSET_SMOOTHING = 0.6
_FIRMNESS_SMOOTHING = 1.0
_HOLD_FADE = 0.3

# These are in lengths of the leg.
_ROOM_IN_FRONT = 0.345  # Each dancer needs this much room before and behind the pelvis,
_ROOM_BESIDE = 0.35  # and this much to either side.
_MAX_DISTANCE = 1.3  # The arms are taken to want a couple no farther apart than this.
_MIN_TELLING_DISTANCE = 0.3  # If they want less than this, they say little of the partner's side.
# The room grows by this share for each radian a second of turning, for the legs that fly out.
_ROOM_FOR_TURNING = 0.03

# Two hands can meet almost anywhere, and a hand on a body cannot, so that has this much more say.
_BODY_HOLD_WEIGHT = 1.3
# A couple is in a hold where the weights of its contacts add up to more than this.
_HOLDING = 0.5
# A dancer leans in by up to this angle, if the arms want less room than the legs need.
_MAX_LEAN = np.radians(7)
# A point this many millimetres before a body picks out the front of it, to be held by.
_FAR_AHEAD = 1e4


class Partner(NamedTuple):
    """One dancer as if dancing alone, in the S samples of `steering_rows`."""

    body: Body  # It has the trunk and the arms, with the pelvis at the origin.
    yaws: Floats  # (S,) the facing
    track: FloorVectors  # (S,) where the dancer's own steps lead
    contacts: list[Contact]


class Steering(NamedTuple):
    """How one dancer is steered, in all N samples."""

    lead: Lead  # where the weight is to be, and how firmly
    lean: Floats  # (N, 3) the rotation vectors by which the trunk leans toward the partner


class _Hold(NamedTuple):
    """A contact between two dancers, with their indices in the party."""

    holder: int
    held: int
    contact: Contact


class _Spacing(NamedTuple):
    """How a couple is to stand, in S samples."""

    offsets: FloorVectors  # from the first dancer to the second
    firmness: Floats  # how fully they are in a hold, from 0 to 1
    strain: Floats  # how much farther apart their legs keep them than their arms want, in legs


def steering_rows(times: Floats) -> Indices:
    """Return the samples in which steering is worked out."""
    return downsampled_rows(times, 1 / _SAMPLE_INTERVAL)


def steerings(partners: list[Partner], times: Floats) -> dict[int, Steering]:
    """Return the steering of each dancer who holds or is held, by index in the party."""
    coarse_times = times[steering_rows(times)]
    tracks = [_smoothed(coarse_times, partner.track, _TRACK_SMOOTHING) for partner in partners]
    leans = [np.zeros_like(track) for track in tracks]
    firmnesses: dict[int, Floats] = {}
    for (first, second), holds in sorted(_holds_by_couple(partners).items()):
        unsteered = tracks[second] - tracks[first]
        spacing = _spacing(partners, (first, second), holds, unsteered, coarse_times)
        correction = spacing.offsets - unsteered
        share = _second_dancers_share(first in firmnesses, second in firmnesses)
        tracks[first] = tracks[first] - (1 - share) * correction
        tracks[second] = tracks[second] + share * correction

        toward_second = np.exp(1j * np.angle(spacing.offsets))
        lean = spacing.firmness * spacing.strain.clip(0, _MAX_LEAN) * toward_second
        leans[first] = leans[first] + lean
        leans[second] = leans[second] - lean
        for member in (first, second):
            firmnesses[member] = np.maximum(firmnesses.get(member, 0), spacing.firmness)

    return {
        member: _upsampled(times, coarse_times, tracks[member], firmness, leans[member])
        for member, firmness in firmnesses.items()
    }


def _holds_by_couple(partners: list[Partner]) -> dict[tuple[int, int], list[_Hold]]:
    """Return the holds of each couple, keyed by the two dancers' indices with the lower first."""
    couples: dict[tuple[int, int], list[_Hold]] = {}
    for holder, partner in enumerate(partners):
        for contact in partner.contacts:
            held = contact.partner
            if held is not None and contact.kind != RELATION:
                couple = (min(holder, held), max(holder, held))
                couples.setdefault(couple, []).append(_Hold(holder, held, contact))
    return couples


def _second_dancers_share(is_first_placed: bool, is_second_placed: bool) -> float:
    """Return the share of a couple's correction that the second dancer makes.

    The two meet half way, unless just one has been placed with another partner, and so stays.
    """
    if is_first_placed == is_second_placed:
        return 0.5
    return 1.0 if is_first_placed else 0.0


def _upsampled(
    times: Floats, coarse_times: Floats, track: FloorVectors, firmness: Floats, lean: FloorVectors
) -> Steering:
    """Return one dancer's steering in all of the samples."""
    places = _smoothed(times, np.interp(times, coarse_times, track), 2 * _SAMPLE_INTERVAL)
    lead = Lead(_in_space(places), np.interp(times, coarse_times, firmness))
    # The axis of a lean lies a quarter turn to the right of the way that it goes.
    lean_axes = 1j * np.interp(times, coarse_times, lean)
    return Steering(lead, _in_space(lean_axes))


def _spacing(
    partners: list[Partner],
    couple: tuple[int, int],
    holds: list[_Hold],
    unsteered: FloorVectors,
    times: Floats,
) -> _Spacing:
    """Return the spacing that keeps a couple's arms nearest to how they are written.

    `unsteered` has the offsets from the first dancer to the second that their own steps give.
    """
    weighted_sum, weights = _sum_of_offsets(partners, couple[0], holds, times)
    is_holding: Flags = weights > _HOLDING
    if not is_holding.any():
        return _Spacing(unsteered, weights, weights)
    first, second = (partners[member] for member in couple)
    leg_length = (first.body.dancer.leg_length + second.body.dancer.leg_length) / 2

    mean_offsets = weighted_sum[is_holding] / weights[is_holding]
    for_arms = _within_arms_range(mean_offsets, unsteered[is_holding], leg_length)
    for_legs = _kept_apart(for_arms, first.yaws[is_holding], second.yaws[is_holding], leg_length)

    # Between holds, the correction goes evenly from one hold's to the next's.
    hold_times = times[is_holding]
    strain = np.interp(times, hold_times, np.abs(for_legs) - np.abs(for_arms)) / leg_length
    offsets = unsteered + np.interp(times, hold_times, for_legs - unsteered[is_holding])
    return _Spacing(
        offsets=_steady_through_turns(offsets, first, second, leg_length, times),
        firmness=smoothed(times, weights.clip(0, 1), _FIRMNESS_SMOOTHING),
        strain=smoothed(times, strain, _FIRMNESS_SMOOTHING),
    )


def _sum_of_offsets(
    partners: list[Partner], first: int, holds: list[_Hold], times: Floats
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
    if not _is_leg(contact.other):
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
    scale = np.minimum(_MAX_DISTANCE * leg_length / (np.abs(offsets) + 1e-9), 1)
    limited: FloorVectors = offsets * scale
    return limited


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
    offsets: FloorVectors, first: Partner, second: Partner, leg_length: float, times: Floats
) -> FloorVectors:
    """Return the offsets smoothed, and widened where the couple turns fast."""
    turning_speed = smoothed(times, np.abs(np.gradient(first.yaws, times)), _OFFSET_SMOOTHING)
    widened_leg = leg_length * (1 + _ROOM_FOR_TURNING * turning_speed)
    offsets = _kept_apart(offsets, first.yaws, second.yaws, widened_leg)
    # They are smoothed in the first dancer's frame, so that a couple that turns keeps its distance.
    facing = np.exp(1j * first.yaws)
    steady: FloorVectors = _smoothed(times, offsets / facing, _OFFSET_SMOOTHING) * facing
    return steady


def _smoothed(times: Floats, vectors: FloorVectors, width: float) -> FloorVectors:
    z = smoothed(times, vectors.real, width)
    x = smoothed(times, vectors.imag, width)
    return np.asarray(z + 1j * x, dtype=np.complex128)


def _in_space(vectors: FloorVectors) -> Floats:
    """Return vectors on the floor as an (N, 3) array."""
    return np.column_stack([vectors.imag, np.zeros(len(vectors)), vectors.real])
