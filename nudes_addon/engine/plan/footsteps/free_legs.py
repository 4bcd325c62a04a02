"""When each leg that is off the floor follows its goals, and when the dancer is at rest."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....choreography.goals import Contraction, Direction, Goal
from ....choreography.parts import LEG_PARTS, Part
from ....choreography.spans import LONG_AGO, Span
from ....geometry.arrays import Flags, Floats
from ..agenda import Agenda
from ..curves.timing import rows_in
from .footwork import Footwork, Stance

# Seconds.
_IDLING = 0.9  # off the floor, past which a leg with nothing to do hangs by the other
_DRAWING_IN = 0.5  # in which it comes to hang so
_COMING_DOWN = (0.2, 0.5)  # the least and the most that a gesture takes to become a step
_SOONEST = 0.12  # after it lifts, at which a leg can be where a goal has it
_SETTLING = (0.25, 0.6)  # the least and the most in which the body comes to rest
_EXACT = 0.002  # within which a sample is at a goal's start or end


class Spell(NamedTuple):
    """A leg is off the floor. It follows its goals once it has `gone`, until it is `coming`."""

    lift: float
    gone: float
    coming: float
    land: float
    done: float | None  # when the last of its goals ends, if it has any
    line: int


def spells_of(stances: list[Stance], goals: list[Goal]) -> Iterator[Spell]:
    """Without those in which the foot only goes from one place to the next."""
    ends = [goal.span.end for goal in goals]
    for left, met in zip(stances, [*stances[1:], None], strict=True):
        lift, land = left.lift, met.land if met else math.inf
        if lift >= land:
            continue
        own = goals[
            bisect_left(ends, lift + 0.05 * (lift > LONG_AGO)) : bisect_left(ends, land + 0.05)
        ]
        sets_off = met.sets_off if met else math.inf
        if not own and (land - lift < _IDLING or (sets_off is not None and sets_off < lift + 0.3)):
            continue
        gone = lift + _DRAWING_IN * (lift > LONG_AGO)
        if own:
            first = own[0].span
            gone = first.end if first.start < lift + 0.3 else min(gone, first.end)
        if sets_off is None:
            arrival = own[-1].span.end if own else gone
            sets_off = land - float(np.clip(land - arrival, *_COMING_DOWN))
        gone = max(gone, lift + _SOONEST * (lift > LONG_AGO))
        coming = min(sets_off, land - _SOONEST)
        if gone > coming:  # There is no time for all of it.
            gone = coming = max(coming, (lift + land) / 2)
        yield Spell(
            lift, gone, coming, land, own[-1].span.end if own else None, met.line if met else 0
        )


def returns(side: int, spells: list[Spell]) -> Iterator[Goal]:
    """A step cancels its leg's gesture, so the next one starts from under the body."""
    for spell in spells:
        if spell.done is not None and spell.land < math.inf:
            span = Span(spell.coming, max(spell.land, spell.done), spell.line)
            yield Direction(Part("leg", side), span, None)
            yield Contraction(Part("leg", side), span, None)
            yield Direction(Part("foot", side), span, None)


def at_goals(times: Floats, side: int, spells: list[Spell], agenda: Agenda) -> Flags:
    """By sample, whether the leg is free, and is resting at a goal or passing through one."""
    is_free, is_moving, has_arrived = np.zeros((3, len(times)), dtype=bool)
    for goal in agenda.of(side, *LEG_PARTS):
        is_moving[rows_in(times, goal.span.start + _EXACT, goal.span.end - _EXACT)] = True
    for spell in spells:
        rows = rows_in(times, spell.gone - _EXACT, spell.coming + _EXACT)
        is_free[rows.start : max(rows.stop, rows.start + 1)] = True
        has_arrived[rows.start : rows.start + 1] = True
    result: Flags = is_free & (~is_moving | has_arrived)
    return result


def calm(times: Floats, work: Footwork, positions: list[float]) -> Floats:
    """By sample: 0 while the dancer is going somewhere, and 1 at rest.

    It comes to rest sooner for a position, of which these are the times.
    """
    if work.others:
        return 0 * times
    starts, ends = np.array(sorted([(-np.inf, LONG_AGO), *_stirs(work), (np.inf, np.inf)])).T
    after = np.searchsorted(starts, times, side="right")
    stirred, due = np.maximum.accumulate(ends)[after - 1], np.sort([*positions, np.inf])
    settling = (due[np.searchsorted(due, stirred + 0.1)] - stirred).clip(*_SETTLING)
    shares: Floats = np.minimum(
        (times - stirred) / settling, (starts[after] - times) / _SETTLING[1]
    )
    return shares.clip(0, 1)


def _stirs(work: Footwork) -> list[tuple[float, float]]:
    stirs: list[tuple[float, float]] = []
    for own in work.feet:
        for left, met in zip(own, [*own[1:], None], strict=True):
            stirs += [(each.start, each.end) for each in left.changes if each.ball is not None]
            if LONG_AGO < left.lift < math.inf and not left.lifts_quietly:
                stirs.append((left.lift, left.lift))
            if met and not met.lands_quietly:
                is_swing = met.land - left.lift < _IDLING or met.sets_off == left.lift
                is_swing &= not left.lifts_quietly
                stirs.append((left.lift if is_swing else met.land - _COMING_DOWN[0], met.land))
    return stirs
