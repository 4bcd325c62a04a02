"""The trunk against the upright, and the head against the shoulders."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from ....geometry.arrays import Floats, length, transposed
from ..body import Body
from ..clock import Told
from ..words import SIDES, elevation, graded, joined, way

_NOTICED = 0.1  # radians

Clause = tuple[str, str]  # as a state, and as a movement; both are empty for none
_NONE = "", ""


def trunk_movements(body: Body, hidden: set[int]) -> Iterator[Told]:
    axes = transposed(body.front) @ body.axes("shldrs")
    return _told(body, "the trunk", axes, _trunk, ("comes upright", "untwists"), hidden)


def head_movements(body: Body, hidden: set[int]) -> Iterator[Told]:
    axes = transposed(body.axes("shldrs")) @ body.axes("head")
    undoings = "turns to the front", "straightens", "levels"
    return _told(body, "the head", axes, _head, undoings, hidden)


def _told(
    body: Body,
    name: str,
    axes: Floats,
    clauses_of: Callable[[Floats], tuple[Clause, ...]],
    undoings: tuple[str, ...],
    hidden: set[int],
) -> Iterator[Told]:
    clock, values = body.clock, axes.reshape(-1, 9) / 2**0.5
    was, before = clauses_of(np.eye(3)), np.eye(3).ravel() / 2**0.5
    # To be quite straight on a count is a position, even between two bends.
    stops = (length(values[clock.rows] - before) < _NOTICED / 4) & (not clock.tells_beginnings)
    for since, key in body.movements(values, stops):
        row = clock.rows[key]
        if key in hidden or length(values[row] - before) < _NOTICED:
            continue
        if (clauses := clauses_of(axes[row])) == was:
            continue
        if key == 0:
            text = "is " + joined([state for state, _ in clauses if state])
        elif clauses.count(_NONE) == len(clauses) > was.count(_NONE) + 1:
            text = "returns to centre"
        else:
            changes = zip(clauses, was, undoings, strict=True)
            text = joined([new[1] or undoing for new, old, undoing in changes if new != old])
        text = re.sub(r"(\w+) (to the \w+)(,| and) (\w+) \2", r"\1 and \4 \2", text)
        yield clock.told(f"{name} {text}", key, since)
        was, before = clauses, values[row]


def _trunk(axes: Floats) -> tuple[Clause, ...]:
    lean = 90 - elevation(axes[:, 1])
    twist = np.degrees(np.arctan2(axes[0, 2] - axes[2, 0], axes[0, 0] + axes[2, 2]))
    how = graded(lean, "", 10, "slightly ", 22, "", 65, "far ") + way(axes[:, 1])
    return (
        (f"bent {how}", f"{'leans' if lean < 22 else 'bends'} {how}") if lean >= 10 else _NONE,
        _sided(twist * (lean < 120), 18, "twisted", "twists"),
    )


def _head(axes: Floats) -> tuple[Clause, ...]:
    turn, lift = np.degrees(np.arctan2(axes[0, 2], axes[2, 2])), elevation(axes[:, 2])
    tilt = -np.degrees(np.arcsin(axes[1, 0].clip(-1, 1)))
    nod = ("lifted", "lifts") if lift > 0 else ("bowed", "bows")
    return (
        _sided(turn, 17, "turned", "turns"),
        _sided(tilt, 9, "tilted", "tilts"),
        nod if abs(lift) > 9 else _NONE,
    )


def _sided(degrees: float, least: float, state: str, verb: str) -> Clause:
    side = f"to the {SIDES[int(degrees > 0)]}"
    return (f"{state} {side}", f"{verb} {side}") if abs(degrees) > least else _NONE
