"""Steers partners to where they must be for their holds.

Each staff's steps are written for that dancer alone. Danced as they are, a couple would drift apart
or through each other, so each step is steered a little, as dancers steer theirs.

A place or an offset on the floor is the complex number z + ix, so that its argument is a yaw.
Steering is worked out in S samples, which `steering_rows` chooses from the dance's N.
"""

from typing import NamedTuple

import numpy as np

from ...choreography.contacts import RELATION
from ...geometry.arrays import Floats, Indices
from ...motion.easing import ease
from ...motion.filters import smoothed
from ..locomotion.body_path import Lead
from .curves.timing import downsampled_rows
from .lifts import Lift, is_supporting
from .spacing import (
    FloorVectors,
    Hold,
    Partner,
    Spacing,
    hold_weights,
    smoothed_vectors,
    spacing_of,
)

# These are in seconds. Steering is slow, so it needs few samples and can be smoothed widely.
_SAMPLE_INTERVAL = 0.05
_TRACK_SMOOTHING = 0.7
_POISE_SMOOTHING = 0.8
_LEANING_TIME = 0.9  # For going out into a counterbalance, and for coming back.

# A dancer leans in by up to this angle, if the arms want less room than the legs need.
_MAX_LEAN = np.radians(7)
_SUPPORTERS_LEAN = np.radians(9)  # One who holds a partner's waist leans in over the gap.
_BEARERS_LEAN = np.radians(17)  # A bearer leans back from there under the load,
_BEARERS_STOOP = (
    0.15  # and forward by this share of the knees' flexion, to take it and set it down.
)
_MAX_COUNTERBALANCE = np.radians(24)
_STRETCHED_REACH = 1.06  # In a counterbalance, from a shoulder to the grip, in lengths of the arm.

# How readily a dancer changes place: with the feet still, stepping, and in a partner's hands.
_MOBILITIES = (0.01, 1.0, 1e3)
_COUPLE_STIFFNESS = 1e5  # Against one over a mobility.


class Steering(NamedTuple):
    """How one dancer is steered, in all N samples."""

    lead: Lead  # where the weight is to be, and how firmly
    lean: Floats  # (N, 3) the rotation vectors by which the trunk leans
    counterpoise: Floats  # (N, 3) how far the weight is off the feet, in a counterbalance


def steering_rows(times: Floats) -> Indices:
    """Return the samples in which steering is worked out."""
    return downsampled_rows(times, 1 / _SAMPLE_INTERVAL)


def steerings(partners: list[Partner], lifts: list[Lift], times: Floats) -> dict[int, Steering]:
    """Return the steering of each dancer who holds or is held, by index in the party."""
    coarse_times = times[steering_rows(times)]
    tracks = np.array([smoothed_vectors(coarse_times, e.track, _TRACK_SMOOTHING) for e in partners])
    leans = np.zeros_like(tracks)
    shifts = np.zeros_like(tracks)
    firmness = np.zeros(tracks.shape)
    # One who is balanced keeps the weight over the feet, and is not drawn toward a partner.
    poise = np.array([each.on_one_foot * (1 - each.stepping) for each in partners])

    corrections = {}
    for couple, holds in sorted(_holds_by_couple(partners).items()):
        members = list(couple)
        unsteered = tracks[couple[1]] - tracks[couple[0]]
        spacing = spacing_of(partners, couple, holds, lifts, unsteered, coarse_times)
        corrections[couple] = spacing.offsets - unsteered
        inward = np.outer((1, -1), np.exp(1j * np.angle(spacing.offsets)))
        angles, leaning = _counterbalance(partners, couple, holds, spacing, coarse_times)
        straining = spacing.firmness * spacing.strain.clip(0, _MAX_LEAN)
        straining *= (1 - leaning) * (1 - spacing.supporting)
        leans[members] += (straining - angles) * inward
        heights = [_mass_height(partners[member]) for member in couple]
        shifts[members] -= np.array(heights)[:, None] * np.sin(angles) * inward
        for member, way in zip(couple, inward, strict=True):
            steadying = [e for e in holds if e.holder == member and is_supporting(e.contact)]
            weights = smoothed(
                coarse_times, hold_weights(steadying, coarse_times), _POISE_SMOOTHING
            )
            leans[member] += _SUPPORTERS_LEAN * weights * way
        firmness[members] = np.maximum(firmness[members], spacing.firmness)
        poise[members] = np.maximum(poise[members], np.maximum(leaning, spacing.supporting))

    if not corrections:
        return {}
    still, stepping, lifted = _MOBILITIES
    mobilities = np.array([still + stepping * each.stepping for each in partners])
    for lift in lifts:
        mobilities[lift.borne] += lifted * lift.load(coarse_times)
        forward = _BEARERS_STOOP * lift.plie(coarse_times) - _BEARERS_LEAN * lift.aloft(
            coarse_times
        )
        leans[lift.bearer] += forward * np.exp(1j * partners[lift.bearer].yaws)
    tracks += _shared_out(corrections, mobilities)
    firmness *= 1 - smoothed(coarse_times, poise.T, _POISE_SMOOTHING).T

    def in_all_samples(vectors: FloorVectors) -> Floats:
        fine = np.interp(times, coarse_times, vectors)
        return _in_space(smoothed_vectors(times, fine, 2 * _SAMPLE_INTERVAL))

    return {
        member: Steering(
            Lead(in_all_samples(tracks[member]), np.interp(times, coarse_times, firmness[member])),
            # The axis of a lean lies a quarter turn to the right of the way that it goes.
            lean=in_all_samples(1j * leans[member]),
            counterpoise=in_all_samples(shifts[member]),
        )
        for member in sorted({member for couple in corrections for member in couple})
    }


def _holds_by_couple(partners: list[Partner]) -> dict[tuple[int, int], list[Hold]]:
    """Return the holds of each couple, keyed by the two dancers' indices with the lower first."""
    couples: dict[tuple[int, int], list[Hold]] = {}
    for holder, partner in enumerate(partners):
        for contact in partner.contacts:
            held = contact.partner
            if held is not None and contact.kind != RELATION and not contact.is_spaced:
                couple = (min(holder, held), max(holder, held))
                couples.setdefault(couple, []).append(Hold(holder, held, contact))
    return couples


def _shared_out(
    corrections: dict[tuple[int, int], FloorVectors], mobilities: Floats
) -> FloorVectors:
    """Return (dancers, S): how far each is moved, for each couple to be moved so far apart.

    Each change goes mostly to whoever is stepping then, by least squares. All couples are solved
    together, so that the dancers of a ring are treated alike.
    """
    count = len(mobilities)
    incidence = np.zeros((len(corrections), count))
    for row, couple in enumerate(corrections):
        incidence[row, couple] = (-1, 1)
    changes = np.diff(list(corrections.values()), prepend=0)
    reluctances = 1 / mobilities.T
    reluctances[0] = 1  # Before the dance begins, anyone can be put anywhere.
    systems = _COUPLE_STIFFNESS * incidence.T @ incidence + reluctances[:, None] * np.eye(count)
    moves = np.linalg.solve(systems, _COUPLE_STIFFNESS * (changes.T @ incidence)[..., None])
    return np.cumsum(moves[..., 0], axis=0, dtype=np.complex128).T


def _counterbalance(
    partners: list[Partner],
    couple: tuple[int, int],
    holds: list[Hold],
    spacing: Spacing,
    times: Floats,
) -> tuple[Floats, Floats]:
    """Return the angles (2, S) by which a couple lean apart, and how fully (S,) they do so.

    They lean until their arms are stretched. The lighter leans more, so that their joint centre
    of mass stays where it was.
    """
    angles = np.zeros((2, len(times)))
    most = np.zeros(len(times))
    dancers = [partners[member].body.dancer for member in couple]
    moments = np.array(
        [
            e.rest.figure.masses().sum() * _mass_height(partners[m])
            for e, m in zip(dancers, couple, strict=True)
        ]
    )
    shares = 1 / moments
    shoulder_heights = [e.standing.joints[e.arms[0].parts[0]][0, 1] for e in dancers]
    for holder, held, contact in holds:
        if not contact.is_leaning:
            continue
        since = times - contact.span.start
        weights = ease(np.minimum(since, contact.span.end - times) / _LEANING_TIME)
        toward = np.exp(1j * np.angle(spacing.offsets)) * (1 if holder == couple[0] else -1)
        span = _reach(partners[holder], contact.part.number, toward)
        span += _reach(partners[held], contact.other.number, -toward) * contact.is_mutual
        spare = (span - np.abs(spacing.offsets)).clip(0)
        sines = np.outer(shares, spare / (shares @ shoulder_heights))
        own = weights * np.arcsin(sines.clip(max=np.sin(_MAX_COUNTERBALANCE)))
        angles = np.maximum(angles, own)
        most = np.maximum(most, weights)
    return angles, most


def _reach(partner: Partner, side: int, toward: FloorVectors) -> Floats:
    """Return how far from the pelvis a stretched arm's grip is, along these unit vectors."""
    arm = partner.body.dancer.arms[side]
    x, _, z = partner.body.poses.joints[arm.parts[0]].T
    reach: Floats = ((z + 1j * x) / toward).real + _STRETCHED_REACH * arm.lengths.sum()
    return reach


def _mass_height(partner: Partner) -> float:
    return float(partner.body.dancer.standing.centre_of_mass()[0, 1])


def _in_space(vectors: FloorVectors) -> Floats:
    """Return vectors on the floor as an (N, 3) array."""
    return np.column_stack([vectors.imag, np.zeros(len(vectors)), vectors.real])
