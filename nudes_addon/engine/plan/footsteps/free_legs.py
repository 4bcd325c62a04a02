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

# All of these are in seconds.
_LONGEST_SWING = 0.9  # A leg with no goal that is off the floor for longer hangs by the other.
_DRAWING_IN_TIME = 0.5  # In this it comes to hang so.
_PROMPT = 0.3  # A goal or a written swing that starts so soon after a lift is what it lifts for.
_GOAL_GRACE = 0.05  # A goal that ends so soon after a lift or a landing belongs before it.
_QUICKEST_TRANSITION = 0.12  # From the floor to a goal, or from a goal to the floor.
_QUICKEST_RETURN = 0.2  # The least and the most in which a gesture becomes a step,
_SLOWEST_RETURN = 0.5  # where that is not written.
_QUICKEST_SETTLING = 0.25  # The least and the most in which the body comes to rest.
_SLOWEST_SETTLING = 0.6
_TOO_SOON_TO_SETTLE = 0.1  # A position that comes sooner after a movement is not settled for.
_SAME_TIME = 0.002  # A sample that is so near to a goal's start or end is at it.


class FreePhase(NamedTuple):
    """A time in which a leg is off the floor, and does more than swing to its next stance."""

    gesture_start: float  # From then the leg follows its goals,
    gesture_end: float  # and from then it is on its way down.
    land: float
    last_goal_end: float | None  # None if it has no goals, and only hangs.
    line: int  # Of the step that ends it, in the source.


def free_phases(stances: list[Stance], goals: list[Goal]) -> Iterator[FreePhase]:
    """Yields one leg's spells. `goals` take it off the floor, and are sorted by their ends."""
    goal_ends = [goal.span.end for goal in goals]
    for stance, next_stance in _with_next(stances):
        lift = stance.lift
        land = next_stance.land if next_stance else math.inf
        if lift >= land:
            continue
        first = bisect_left(goal_ends, _after_lift(lift, _GOAL_GRACE))
        stop = bisect_left(goal_ends, land + _GOAL_GRACE)
        own_goals = goals[first:stop]
        swing_start = next_stance.swing_start if next_stance else math.inf
        swings_at_once = swing_start is not None and swing_start < lift + _PROMPT
        is_plain_step = land - lift < _LONGEST_SWING or swings_at_once
        if is_plain_step and not own_goals:
            continue
        gesture_start, gesture_end = _gesture_times(lift, land, swing_start, own_goals)
        last_goal_end = own_goals[-1].span.end if own_goals else None
        line = next_stance.line if next_stance else 0
        yield FreePhase(gesture_start, gesture_end, land, last_goal_end, line)


def _with_next(stances: list[Stance]) -> Iterator[tuple[Stance, Stance | None]]:
    return zip(stances, [*stances[1:], None], strict=True)


def _after_lift(lift: float, delay: float) -> float:
    """Returns the time so long after a lift. A leg that is free from the start needs no delay."""
    return lift + delay if lift > LONG_AGO else lift


def _gesture_times(
    lift: float, land: float, swing_start: float | None, goals: list[Goal]
) -> tuple[float, float]:
    """Returns when a free leg has joined its goals, and when it leaves them for the floor."""
    start = _after_lift(lift, _DRAWING_IN_TIME)
    if goals:
        first = goals[0].span
        start = first.end if first.start < lift + _PROMPT else min(start, first.end)
    if swing_start is None:
        arrival = goals[-1].span.end if goals else start
        swing_start = land - float(np.clip(land - arrival, _QUICKEST_RETURN, _SLOWEST_RETURN))
    start = max(start, _after_lift(lift, _QUICKEST_TRANSITION))
    end = min(swing_start, land - _QUICKEST_TRANSITION)
    if start > end:
        # There is no time for all of it, so the leg only passes through its gesture.
        passing = max(end, (lift + land) / 2)
        return passing, passing
    return start, end


def returns(sign: int, spells: list[FreePhase]) -> Iterator[Goal]:
    """Yields goals that take a leg back to normal as it lands from each gesture.

    A step cancels its leg's gesture, so that the next one starts from under the body.
    """
    for spell in spells:
        if spell.last_goal_end is not None and spell.land < math.inf:
            span = Span(spell.gesture_end, max(spell.land, spell.last_goal_end), spell.line)
            yield Direction(Part("leg", sign), span, None)
            yield Contraction(Part("leg", sign), span, None)
            yield Direction(Part("foot", sign), span, None)


def at_goals(times: Floats, sign: int, spells: list[FreePhase], agenda: Agenda) -> Flags:
    """Tells, by sample, whether the leg is free and rests at a goal or passes through one."""
    is_moving = np.zeros(len(times), dtype=bool)
    for goal in agenda.of(sign, *LEG_PARTS):
        is_moving[rows_in(times, goal.span.start + _SAME_TIME, goal.span.end - _SAME_TIME)] = True
    is_at_goal = np.zeros(len(times), dtype=bool)
    for spell in spells:
        rows = rows_in(times, spell.gesture_start - _SAME_TIME, spell.gesture_end + _SAME_TIME)
        is_at_goal[rows] |= ~is_moving[rows]
        # The sample in which it joins its goals counts, even if it is moving then.
        is_at_goal[rows.start : rows.start + 1] = True
    return is_at_goal


def calm(times: Floats, work: Footwork, positions: list[float]) -> Floats:
    """Returns, by sample, 0 while the dancer is going somewhere and 1 at rest, with ramps between.

    The dancer comes to rest sooner for a position, and `positions` are the times of those.
    """
    movements = sorted([(-np.inf, LONG_AGO), *_movements(work), (np.inf, np.inf)])
    starts, ends = np.array(movements).T
    upcoming = np.searchsorted(starts, times, side="right")
    last_ends = np.maximum.accumulate(ends)[upcoming - 1]

    due = np.sort([*positions, np.inf])
    next_positions = due[np.searchsorted(due, last_ends + _TOO_SOON_TO_SETTLE)]
    settling_times = (next_positions - last_ends).clip(_QUICKEST_SETTLING, _SLOWEST_SETTLING)
    settled = (times - last_ends) / settling_times
    not_yet_leaving = (starts[upcoming] - times) / _SLOWEST_SETTLING
    calmness: Floats = np.minimum(settled, not_yet_leaving).clip(0, 1)
    return calmness


def _movements(work: Footwork) -> Iterator[tuple[float, float]]:
    """Yields the start and end of each slide, lift and landing that is not quiet."""
    for stances in work.feet:
        for stance, next_stance in _with_next(stances):
            for change in stance.changes:
                if change.ball is not None and not change.is_quiet:
                    yield change.start, change.end
            if LONG_AGO < stance.lift < math.inf and not stance.lifts_quietly:
                yield stance.lift, stance.lift
            if next_stance and not next_stance.lands_quietly:
                yield _step_start(stance, next_stance), next_stance.land


def _step_start(stance: Stance, next_stance: Stance) -> float:
    """Returns when the weight sets off to the next stance: at the lift, if the leg only swings."""
    is_brief = next_stance.land - stance.lift < _LONGEST_SWING
    swings_at_once = next_stance.swing_start == stance.lift
    if (is_brief or swings_at_once) and not stance.lifts_quietly:
        return stance.lift
    return next_stance.land - _QUICKEST_RETURN
