"""Where partners must be for their holds.

Each staff's steps are written for that dancer alone. Danced as they are, a couple would drift apart
or through each other, so each step is steered a little, as dancers steer theirs.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...geometry.arrays import Floats
from ..dancer import Dancer
from ..segments import Poses
from ..smoothing import blurred
from .instructions import RELATION, Contact
from .places import segment_of, solid_of, spot_of
from .timing import window

# Between two dancers' middles, in lengths of the leg: half of it before each, and beside each.
_BEFORE, _BESIDE = 0.27, 0.33
_FARTHEST = 1.3
_STEP = 0.1  # seconds


class Partner(NamedTuple):
    dancer: Dancer
    poses: Poses  # of the trunk and the arms, from the pelvis
    front: Floats
    middle: Any  # by sample, a complex place: where its own steps take it
    contacts: list[Contact]


def guides(company: list[Partner], times: Floats) -> dict[int, Callable[[float], complex]]:
    """By dancer who holds or is held, where to be at any time."""
    rows = np.unique(np.searchsorted(times, np.arange(times[0], times[-1], _STEP)))
    coarse = [p._replace(poses=p.poses.only(rows), front=p.front[rows]) for p in company]
    places, steered = [each.middle[rows] for each in company], set[int]()
    couples: dict[tuple[int, int], list[tuple[int, Contact]]] = {}
    for number, each in enumerate(company):
        for held in (c for c in each.contacts if c.partner is not None and c.kind != RELATION):
            assert held.partner is not None
            key = min(number, held.partner), max(number, held.partner)
            couples.setdefault(key, []).append((number, held))
    for (first, second), holds in sorted(couples.items()):
        gap = places[second] - places[first]
        change = _wanted(coarse, (first, second), holds, gap, times[rows]) - gap
        # One who has been placed with another partner already stays.
        share = 0.5 if (first in steered) == (second in steered) else float(first in steered)
        places[first], places[second] = places[first] - (1 - share) * change, places[second] + share * change
        steered |= {first, second}

    def guide(place: Any) -> Callable[[float], complex]:
        return lambda time: complex(np.interp(time, times[rows], place))

    return {number: guide(places[number]) for number in steered}


def _wanted(
    company: list[Partner],
    pair: tuple[int, int],
    holds: list[tuple[int, Contact]],
    gap: Any,
    times: Floats,
) -> Any:
    """From the first to the second: what lets the arms be nearest to how they are written."""
    total, weights = 0j * gap, 0 * times
    for number, held in holds:
        assert held.partner is not None
        rows, weight = window(times, held.when, 0.3, 0.3)
        own, other = company[number], company[held.partner]
        hand = solid_of(own.poses.only(rows), _above_legs(own.dancer, held.part)).centres
        if held.other.limb.name == "leg" or held.other.name == "knee":
            point = 0 * hand
        else:
            theirs = other.poses.only(rows)
            point = spot_of(other.dancer, theirs, held, theirs.turns[other.dancer.trunk[0]][:, :, 2] * 1e4).point
        x, _, z = (hand - point).T
        total[rows] += weight * (z + 1j * x) * (1 if number == pair[0] else -1)
        weights[rows] += weight
    known = weights > 0.5
    if not known.any():
        return gap
    first, second = (company[number] for number in pair)
    leg = (first.dancer.leg_length + second.dancer.leg_length) / 2
    wanted = total[known] / weights[known]
    # Hands that hang say little of which side a partner is on, and then the steps decide.
    wanted += gap[known] / (np.abs(gap[known]) + 1e-9) * (0.3 * leg - np.abs(wanted)).clip(0)
    wanted *= np.minimum(_FARTHEST * leg / (np.abs(wanted) + 1e-9), 1)
    wanted = _clear(wanted, first.front[known], second.front[known], leg)
    wanted = gap + np.interp(times, times[known], wanted - gap[known])
    # In the leader's own frame, a couple that turns keeps its distance.
    turn = np.exp(1j * first.front)
    own = _clear(wanted, first.front, second.front, leg) / turn
    return (blurred(times, own.real, 0.6) + 1j * blurred(times, own.imag, 0.6)) * turn


def _above_legs(dancer: Dancer, part: Any) -> int:
    is_leg = part.limb.name == "leg" or part.name == "knee"
    return dancer.trunk[0] if is_leg else segment_of(dancer, part)


def _clear(gap: Any, first: Floats, second: Floats, leg: float) -> Any:
    way = np.angle(gap)
    least = sum(np.hypot(_BEFORE * np.cos(way - e), _BESIDE * np.sin(way - e)) for e in (first, second))
    return np.maximum(np.abs(gap), least * leg) * np.exp(1j * way)
