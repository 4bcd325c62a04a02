"""Cuts a changing value into the fewest steady spans, each of which one line can perform."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....geometry.arrays import Flags, Floats, length, transposed, unit
from ....geometry.rotations import angle_between, blended, to_quaternion
from ....motion.key_reduction import thin
from ....motion.tracks import bracket
from ..triples import triple_of

_WIDEST_TURN = math.radians(170)  # beyond this, rounding could change which way is the short one


class Span(NamedTuple):
    """An action in the frames after `start`, through `end`."""

    start: int
    end: int
    action: str

    def __str__(self) -> str:
        pace = "repeat" if self.end - self.start == 1 else "linear"
        return f"{pace} {self.start} {self.end} {self.action}"


def words(numbers: Iterable[float], decimals: int = 2) -> str:
    return " ".join(f"{round(float(number), decimals) + 0.0:.12g}" for number in numbers)


def spans_to(
    action: str, frames: Floats, values: Floats, tolerance: float, forced: Flags | None = None
) -> Iterator[Span]:
    """For an action that takes a goal. A `forced` frame has a line, whether it changes or not."""
    keep = _keys(frames, values, tolerance)
    forced = np.zeros_like(keep) if forced is None else forced
    keep |= forced | np.roll(forced, -1)
    goals = [words(value) for value in values[keep]]
    return _changes(action, frames[keep], goals, forced[keep])


def spans_by(action: str, frames: Floats, values: Floats, tolerance: float) -> Iterator[Span]:
    """For an action that adds an amount. Rounding comes first, so that it does not add up."""
    keep = _keys(frames, values, tolerance)
    steps = np.diff((values[keep] - values[0]).round(3), axis=0)
    for (start, end), step in zip(pairwise(frames[keep]), steps, strict=True):
        if step.any():
            yield Span(int(start), int(end), f"{action} {words(step, 3)}")


def spans_times(action: str, frames: Floats, sizes: Floats, tolerance: float) -> Iterator[Span]:
    """For an action that multiplies sizes, which are above zero."""
    logs = np.log(sizes)
    keep = _keys(frames, logs, np.minimum(tolerance / sizes.max(axis=1), 0.01))
    for (start, end), step in zip(pairwise(frames[keep]), np.diff(logs[keep], axis=0), strict=True):
        if np.abs(step).max() > 1e-7:
            factors = " ".join(f"{factor:.7g}" for factor in np.exp(step))
            yield Span(int(start), int(end), f"{action} {factors}")


def spans_turned(
    action: str, frames: Floats, turns: Floats, radians: Floats, decimals: int
) -> tuple[list[Span], Floats]:
    """For an action that takes an angle triple. Also gives the error by frame, within `radians`."""
    keep, errors = _turn_keys(frames, turns, radians)
    triples = (triple_of(tuple(each)) for each in to_quaternion(turns[keep]).tolist())
    goals = [_triple_words(triple, decimals) for triple in triples]
    return list(_changes(action, frames[keep], goals, np.zeros(len(goals), dtype=bool))), errors


def _triple_words(triple: list[float], decimals: int) -> str:
    if not round(triple[2], decimals):
        return "0 0 0"
    return words((round(angle, decimals) % 360 for angle in triple), decimals)


def _keys(frames: Floats, values: Floats, tolerance: Floats | float) -> Flags:
    keep: Flags = thin(frames, values[None], tolerance)[0][0]
    return keep


def _turn_keys(frames: Floats, turns: Floats, radians: Floats) -> tuple[Flags, Floats]:
    # A steady turn is a straight line in the sum of its steps. That is only a guide where the
    # axis wanders, so what a line would really do is then checked.
    steps = to_quaternion(transposed(turns[:-1]) @ turns[1:])
    angles = 2 * np.arctan2(length(steps[:, 1:]), steps[:, 0])
    path = np.cumsum(np.vstack([np.zeros(3), unit(steps[:, 1:]) * angles[:, None]]), axis=0)
    keep = _keys(frames, path, radians)
    while True:
        keys = np.flatnonzero(keep)
        before, share = bracket(frames[keys], frames)
        first, last = keys[before], keys[np.minimum(before + 1, len(keys) - 1)]
        errors = angle_between(blended(turns[first], turns[last], share), turns)
        too_wide = angle_between(turns[first], turns[last]) > _WIDEST_TURN
        wrong = ((errors > radians) | too_wide) & ~keep
        if not wrong.any():
            return keep, errors
        keep[(first[wrong] + last[wrong]) // 2] = True


def _changes(action: str, frames: Floats, goals: list[str], forced: Flags) -> Iterator[Span]:
    for key in range(1, len(goals)):
        if forced[key] or goals[key] != goals[key - 1]:
            yield Span(int(frames[key - 1]), int(frames[key]), f"{action} {goals[key]}")
