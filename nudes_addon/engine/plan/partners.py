"""Where partners must be for their holds.

Each staff's steps are written for that dancer alone. Danced as they are, a couple would drift apart
or through each other, so each step is steered a little, as dancers steer theirs.
"""

from typing import Any, NamedTuple

import numpy as np

from ...choreography.contacts import RELATION, Contact
from ...choreography.parts import HAND_PARTS, Part
from ...geometry.arrays import Floats, Indices
from ...motion.filters import smoothed
from ..locomotion.body_path import Lead
from .bodies import Body
from .curves.timing import thinned, window

# Between two dancers' middles, in lengths of the leg: half of it before each, and beside each.
_BEFORE, _BESIDE = 0.345, 0.35
_FARTHEST = 1.3
_FLYING_OUT = 0.03  # for each radian a second
_BODY_SHARE = 1.3
_MOST_LEAN = np.radians(7)
_STEP, _GLIDING = 0.05, 0.7  # seconds


class Partner(NamedTuple):
    """In the samples that `coarse_rows` gives."""

    body: Body  # the trunk and the arms, from the pelvis
    front: Floats
    middle: Any  # by sample, a complex place: where its own steps take it
    contacts: list[Contact]


class Steering(NamedTuple):
    lead: Lead
    lean: Floats  # by sample, an axis times an angle: for arms that want to be nearer than legs


def coarse_rows(times: Floats) -> Indices:
    """The samples in which partners are steered."""
    return thinned(times, 1 / _STEP)


def steerings(company: list[Partner], times: Floats) -> dict[int, Steering]:
    """For each dancer who holds or is held."""
    rows = coarse_rows(times)
    places = [_smooth(times[rows], each.middle, _GLIDING) for each in company]
    steered: dict[int, Floats] = {}
    leans = [0j * each for each in places]
    couples: dict[tuple[int, int], list[tuple[int, Contact]]] = {}
    for number, each in enumerate(company):
        for held in (c for c in each.contacts if c.partner is not None and c.kind != RELATION):
            assert held.partner is not None
            key = min(number, held.partner), max(number, held.partner)
            couples.setdefault(key, []).append((number, held))
    for (first, second), holds in sorted(couples.items()):
        gap = places[second] - places[first]
        wanted, firmness, strain = _wanted(company, (first, second), holds, gap, times[rows])
        # One who has been placed with another partner already stays.
        share = 0.5 if (first in steered) == (second in steered) else float(first in steered)
        places[first] = places[first] - (1 - share) * (wanted - gap)
        places[second] = places[second] + share * (wanted - gap)
        lean = firmness * strain.clip(0, _MOST_LEAN) * np.exp(1j * np.angle(wanted))
        leans[first], leans[second] = leans[first] + lean, leans[second] - lean
        steered |= {n: np.maximum(steered.get(n, 0), firmness) for n in (first, second)}

    def steering(number: int) -> Steering:
        place = _smooth(times, np.interp(times, times[rows], places[number]), 2 * _STEP)
        firmness = np.interp(times, times[rows], steered[number])
        lean = np.interp(times, times[rows], leans[number])
        return Steering(Lead(_in_space(place), firmness), _in_space(1j * lean))

    return {number: steering(number) for number in steered}


def _in_space(places: Any) -> Floats:
    return np.column_stack([places.imag, 0 * places.real, places.real])


def _smooth(times: Floats, places: Any, width: float) -> Any:
    return smoothed(times, places.real, width) + 1j * smoothed(times, places.imag, width)


def _wanted(
    company: list[Partner],
    pair: tuple[int, int],
    holds: list[tuple[int, Contact]],
    gap: Any,
    times: Floats,
) -> tuple[Any, Floats, Floats]:
    """From the first to the second: what lets the arms be nearest to how they are written.

    And how firmly they hold, and by how many legs' lengths their own legs keep them farther off.
    """
    total, weights = 0j * gap, 0 * times
    for number, held in holds:
        assert held.partner is not None
        rows, weight = window(times, held.span, 0.3, 0.3)
        own, other = (company[each].body.only(rows) for each in (number, held.partner))
        hand = 0.0 if _is_leg(held.part) else own.solid(held.part).centres
        ahead = 1e4 * other.shoulders[:, :, 2]
        x, _, z = (hand - (0 * ahead if _is_leg(held.other) else other.spot(held, ahead).point)).T
        # Two hands can meet almost anywhere, and a hand on a body cannot.
        weight *= 1 if held.other.name in HAND_PARTS else _BODY_SHARE
        total[rows] += weight * (z + 1j * x) * (1 if number == pair[0] else -1)
        weights[rows] += weight
    known = weights > 0.5
    if not known.any():
        return gap, weights, weights
    first, second = (company[number] for number in pair)
    leg = (first.body.dancer.leg_length + second.body.dancer.leg_length) / 2
    wanted = total[known] / weights[known]
    # Hands that hang say little of which side a partner is on, and then the steps decide.
    wanted += gap[known] / (np.abs(gap[known]) + 1e-9) * (0.3 * leg - np.abs(wanted)).clip(0)
    wanted *= np.minimum(_FARTHEST * leg / (np.abs(wanted) + 1e-9), 1)
    nearest, wanted = np.abs(wanted), _clear(wanted, first.front[known], second.front[known], leg)
    strain = np.interp(times, times[known], np.abs(wanted) - nearest) / leg
    wanted = gap + np.interp(times, times[known], wanted - gap[known])
    # In the leader's own frame, a couple that turns keeps its distance.
    turn = np.exp(1j * first.front)
    # The faster they go round, the more room their free legs need.
    whirling = smoothed(times, np.abs(np.gradient(first.front, times)), 0.6)
    own = _clear(wanted, first.front, second.front, leg * (1 + _FLYING_OUT * whirling)) / turn
    return (
        _smooth(times, own, 0.6) * turn,
        smoothed(times, weights.clip(0, 1), 1.0),
        smoothed(times, strain, 1.0),
    )


def _is_leg(part: Part) -> bool:
    return part.limb.name == "leg" or part.name == "knee"


def _clear(gap: Any, first: Floats, second: Floats, leg: Floats | float) -> Any:
    way = np.angle(gap)
    least = sum(
        np.hypot(_BEFORE * np.cos(way - e), _BESIDE * np.sin(way - e)) for e in (first, second)
    )
    return np.maximum(np.abs(gap), least * leg) * np.exp(1j * way)
