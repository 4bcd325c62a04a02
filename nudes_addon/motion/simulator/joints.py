"""What one joint does with its instructions.

Each instruction becomes a change from where the earlier ones leave the joint. So those that overlap
add up, and the last to end arrives where it says. They must be given in the order of their ends.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...geometry.arrays import Floats, cross, length, transposed, unit
from ...geometry.rotations import Y, Z, about, to_quaternion
from .instructions import BODY_AXES, ROOM, Direction, Revolution, Shape, SpaceHold, When
from .timing import finished, row_at, shares

_WANDERING = 0.3  # of an indirect movement, against its angle


class Amount:
    """A number or a vector that instructions change."""

    def __init__(self, times: Floats, start: ArrayLike = 0.0) -> None:
        self.times, self.values = times, [np.array(start, dtype=float)]
        self.whens: list[When] = []

    @property
    def now(self) -> Floats:
        return self.values[-1]

    def to(self, value: ArrayLike, when: When) -> None:
        value = np.array(value, dtype=float)
        if np.abs(value - self.now).max() > 1e-9:
            self.values.append(value)
            self.whens.append(when)

    def by_sample(self) -> Floats:
        values = np.array(self.values)
        result: Floats = values[finished(self.times, self.whens)]
        if self.whens:
            changes = np.diff(values, axis=0)
            timed = shares(self.times, self.whens, changes.reshape(len(changes), -1))
            for change, (rows, share) in zip(changes, timed, strict=True):
                result[rows] += np.multiply.outer(share, change)
        return result


@dataclass(frozen=True, eq=False)
class Axes:
    """By sample, in the room: what carries a part, the dancer's front, and the body's own axes."""

    times: Floats
    carrier: Floats
    front: Floats
    body: Floats

    def carried(self, carrier: Floats) -> "Axes":
        return Axes(self.times, carrier, self.front, self.body)

    def turn(self, axes: str, time: float) -> Floats:
        """What takes a vector in that cross of axes to the carrier's."""
        row = row_at(self.times, time)
        cross_ = (
            np.eye(3) if axes == ROOM else (self.body if axes == BODY_AXES else self.front)[row]
        )
        turn: Floats = self.carrier[row].T @ cross_
        return turn


class Link:
    """A segment's orientation against its carrier. It points `along` one of its own axes."""

    def __init__(self, axes: Axes, along: Floats, start: Floats | None = None) -> None:
        self.axes, self.along = axes, along
        self.states = [np.eye(3) if start is None else start]
        self.roll = Amount(axes.times)  # about its own length
        self._whens: list[When] = []
        self._swings: list[Floats] = []  # each an axis times an angle; a space hold's is nought
        self._plane = cross(-Y, Z)

    @property
    def now(self) -> Floats:
        return self.states[-1] @ about(Y, self.roll.now)

    @property
    def direction(self) -> Floats:
        return self.states[-1] @ self.along

    def swing(self, axis: Floats, angle: float, when: When) -> None:
        if abs(angle) > 1e-6:
            self.states.append(about(axis, angle) @ self.states[-1])
            self._whens.append(when)
            self._swings.append(axis * angle)
            self._plane = axis * np.sign(angle)

    def aim(self, goal: Floats, when: When, via: Floats = Z) -> None:
        """By the shortest arc; or to the opposite direction, by way of `via`."""
        across, start = cross(self.direction, goal), self.direction
        angle = float(np.arctan2(length(across), start @ goal))
        if angle > 3.1:
            ways = (cross(start, each) for each in (via, -Y, Z))
            axis = unit(next(way for way in ways if length(way) > 0.3))
            self.orient(
                about(unit(cross(-start, goal)), np.pi - angle) @ about(axis, 3.1415) @ self.now,
                when,
            )
        else:
            self.swing(unit(across), angle, when)

    def orient(self, goal: Floats, when: When) -> None:
        turn = to_quaternion(goal @ self.now.T)
        self.swing(unit(turn[1:]), 2 * float(np.arctan2(length(turn[1:]), turn[0])), when)

    def roll_to(self, goal: Floats, when: When) -> None:
        """As near to that orientation as a turn about its length can take it."""
        left = self.now.T @ goal
        self.roll.to(self.roll.now + np.arctan2(left[0, 2], left[0, 0]), when)

    def revolve(self, given: Revolution, is_limb: bool = True) -> None:
        """About an axis that is fixed in the carrier as the movement starts.

        Going round a cone would wring it, so it rolls back: a limb by its whole turns, and the
        trunk by all.
        """
        turn = self.axes.turn(given.axes, given.when.start)
        if given.toward is None:
            assert given.axis is not None
            along = float(-turn @ given.axis @ self.now[:, 1])
            laps = round(given.angle / (2 * np.pi) - 0.01 * np.sign(given.angle))
            if 0.2 < abs(along) < 0.999:
                back = np.sign(along) * (2 * np.pi * laps if is_limb else given.angle)
                self.roll.to(self.roll.now - back, given.when)
            self.swing(-turn @ given.axis, given.angle, given.when)
            return
        across = cross(self.direction, turn @ given.toward)
        # A limb that points there already goes on in the plane that it came by.
        onward = self._plane - (self._plane @ self.direction) * self.direction
        self.swing(unit(across if length(across) > 0.02 else onward), given.angle, given.when)

    def trace(self, given: Shape, aim: Callable[[Floats, When], None]) -> None:
        for point, when in strokes_of(given):
            aim(self.axes.turn(given.axes, when.end) @ point, when)

    def hold(self, given: SpaceHold) -> None:
        first, last = (self.axes.carrier[row_at(self.axes.times, t)] for t in given.when[:2])
        self.states.append(last.T @ first @ self.states[-1])
        self._whens.append(given.when)
        self._swings.append(np.zeros(3))

    def by_sample(self) -> Floats:
        times, carrier = self.axes.times, self.axes.carrier
        frames: Floats = np.array(self.states)[finished(times, self._whens)]
        for number, (when, swing, rows, share) in enumerate(self._timed()):
            angle = float(length(swing))
            if not angle:
                turns = transposed(carrier[rows]) @ carrier[row_at(times, when.start)]
            else:
                turns = about(swing / angle, angle * share)
            if angle and when.effort.space < 0:
                wave = np.sin(2 * np.pi * share) * np.sin(np.pi * share) * min(angle, 2.0)
                aside = unit(cross(swing, self.states[number] @ self.along))
                turns = turns @ about(aside, _WANDERING * when.effort.space * wave)
            frames[rows] = turns @ frames[rows]
        return frames @ about(Y, self.roll.by_sample())

    def midway(self, weight: Callable[[When], float]) -> Floats:
        """By sample, its swings as vectors that swell on the way, and are nought at either end."""
        result = np.zeros((len(self.axes.times), 3))
        if any(weight(when) for when in self._whens):
            for when, swing, rows, share in self._timed():
                result[rows] += weight(when) * np.sin(np.pi * share)[:, None] ** 2 * swing
        return result

    def _timed(self) -> list[tuple[When, Floats, slice, Floats]]:
        timed = shares(self.axes.times, self._whens, np.array(self._swings)) if self._whens else ()
        return [(w, s, *each) for w, s, each in zip(self._whens, self._swings, timed, strict=True)]


def strokes_of(given: Direction | Shape) -> list[tuple[Floats, When]]:
    """Its vectors, each with its time. Back to normal is a vector of no length."""
    if isinstance(given, Shape):
        return list(zip(given.points, _legs_of(given), strict=True))
    return [(np.zeros(3) if given.vector is None else given.vector, given.when)]


def _legs_of(shape: Shape) -> list[When]:
    """An equal share of its time for each point. It flows through them, unless it is bound."""
    when = shape.when
    effort = when.effort._replace(flow=when.effort.flow or -1.0 * (len(shape.points) > 1))
    marks = np.linspace(when.start, when.end, len(shape.points) + 1).tolist()
    ends = [*[effort] * (len(shape.points) - 1), when.effort]
    return [When(a, b, when.line, e) for a, b, e in zip(marks, marks[1:], ends, strict=False)]
