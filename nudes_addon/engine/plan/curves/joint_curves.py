"""What one joint does with its goals, as a curve that can be read at any times.

Each goal becomes a change from where the earlier ones leave the joint. So those that overlap add
up, and the last to end arrives where it says. They must be given in the order of their ends.
"""

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ....choreography.goals import BODY_AXES, ROOM, Revolution, SpaceHold
from ....choreography.spans import Span
from ....geometry import single
from ....geometry.arrays import Floats, cross, length, transposed, unit
from ....geometry.rotations import Y, Z, about, from_rotation_vector
from .timing import Timing, row_at

_WANDERING = 0.3  # of an indirect movement, against its angle
_STILL = np.eye(3)


def roll_between(frame: Floats, goal: Floats) -> float:
    """The turn about its own length that takes a link nearest to that orientation."""
    left = frame.T @ goal
    return math.atan2(left[0, 2], left[0, 0])


class Amount:
    """A number or a vector that goals change."""

    TIMING = 6  # the columns of its `keys` that come before its value

    def __init__(self, start: ArrayLike = 0.0, is_plain: bool = False) -> None:
        self.values, self.is_plain = [np.array(start, dtype=float)], is_plain
        self.spans: list[Span] = []

    @property
    def now(self) -> Floats:
        return self.values[-1]

    def to(self, value: ArrayLike, span: Span) -> None:
        value = np.array(value, dtype=float)
        if math.dist(value.flat, self.now.flat) > 1e-9:
            self.values.append(value)
            self.spans.append(span)

    def keys(self) -> Floats:
        """A row for its start and for each movement, which ends in the value that it leaves."""
        values, _, timing = self._table
        return np.hstack([timing.keys(), values])

    @cached_property
    def _table(self) -> tuple[Floats, Floats, Timing]:
        values = np.array(self.values).reshape(len(self.values), -1)
        changes = np.diff(values, axis=0)
        return values, changes, Timing(self.spans, changes, self.is_plain)

    def at(self, times: Floats) -> Floats:
        """It takes no more goals after this."""
        shape = len(times), *self.now.shape
        if not self.spans:
            return np.full(shape, self.now)
        values, changes, timing = self._table
        done, samples, numbers, shares, leaving, arriving = timing.at(times)
        result = values[done]
        np.add.at(result, samples, shares[:, None] * changes[numbers] + leaving + arriving)
        return result.reshape(shape)


class Frame:
    """Axes that turn in the room, such as the chest's."""

    def __init__(self, curve: Callable[[Floats], Floats], marks: Floats) -> None:
        """`marks` are the moments at which goals begin and end, which are worked out together."""
        self.at, self.marks = curve, marks

    @cached_property
    def _at_marks(self) -> Floats:
        return self.at(self.marks)

    def then(self, time: float) -> Floats:
        frame: Floats = self._at_marks[row_at(self.marks, time)]
        return frame

    def carrying(self, curve: Callable[[Floats], Floats]) -> "Frame":
        """That of a part which turns so against this."""
        return Frame(lambda times: self.at(times) @ curve(times), self.marks)


class Axes(NamedTuple):
    """What carries a part, the dancer's front, and the body's own axes."""

    carrier: Frame
    front: Frame
    body: Frame

    def carrying(self, curve: Callable[[Floats], Floats]) -> "Axes":
        return self._replace(carrier=self.carrier.carrying(curve))

    def turn(self, axes: str, time: float) -> Floats:
        """What takes a vector in that cross of axes to the carrier's."""
        if axes == ROOM:
            return self.carrier.then(time).T
        written = self.body if axes == BODY_AXES else self.front
        return _STILL if written is self.carrier else self.carrier.then(time).T @ written.then(time)


class Link:
    """A segment's orientation against its carrier. It points `along` one of its own axes."""

    TIMING = 9  # the columns of its `keys` that come before its state

    def __init__(self, axes: Axes, along: Floats, is_plain: bool, start: Floats = _STILL) -> None:
        self.axes, self.along, self.is_plain = axes, along, is_plain
        self.states = [start]
        self.roll = Amount(0.0, is_plain)  # about its own length
        self.spans: list[Span] = []
        self._swings: list[Floats] = []  # each an axis times an angle; a space hold's is nought
        self._plane = cross(-Y, Z)  # the axis of its last swing

    @property
    def now(self) -> Floats:
        return self.states[-1] @ single.turn(Y, float(self.roll.now))

    @property
    def direction(self) -> Floats:
        return self.states[-1] @ self.along

    def swing(self, axis: ArrayLike, angle: float, span: Span) -> None:
        if abs(angle) > 1e-6:
            axis = np.asarray(axis)
            self.states.append(single.turn(axis, angle) @ self.states[-1])
            self.spans.append(span)
            self._swings.append(axis * angle)
            self._plane = axis * math.copysign(1, angle)

    def aim(self, goal: Floats, span: Span, via: Floats | None = None, ahead: Floats = Z) -> None:
        """By the shortest arc, or by the circle through `via`. A reversal goes round `ahead`."""
        start = self.direction
        if via is None and (opposition := (1 - start @ goal) / 2) > 0.9:
            way = next(each for each in (ahead, -Y, Z) if abs(start @ each) < 0.95)
            via = unit(start + goal + 0.15 * opposition**16 * (way - (start @ way) * start))
        axis, angle = single.arc(start, goal, via)
        self.swing(axis, angle, span)
        if via is not None:
            # Going round a cone would wring it, so it rolls back by its whole turns.
            laps = round(angle * float(np.dot(axis, self.states[-1][:, 1])) / (2 * math.pi))
            self.roll.to(self.roll.now - 2 * math.pi * laps, span)

    def orient(self, goal: Floats, span: Span) -> None:
        turn = single.quaternion_of_axes((self.now @ goal.T).tolist())
        self.swing(*single.axis_and_angle(turn), span)

    def last_midway(self) -> Floats:
        """Its state half way through its last swing."""
        return from_rotation_vector(self._swings[-1] / 2) @ self.states[-2]

    def revolve(self, given: Revolution, is_limb: bool = True) -> None:
        """About an axis that is fixed in the carrier as the movement starts.

        Going round a cone would wring it, so it rolls back: a limb by its whole turns, and the
        trunk by all.
        """
        turn = self.axes.turn(given.axes, given.span.start)
        if given.toward is None:
            axis = -turn @ np.array(given.axis)
            along = float(axis @ self.now[:, 1])
            laps = round(given.angle / (2 * np.pi) - 0.01 * np.sign(given.angle))
            if 0.2 < abs(along) < 0.999:
                back = np.sign(along) * (2 * np.pi * laps if is_limb else given.angle)
                self.roll.to(self.roll.now - back, given.span)
            self.swing(axis, given.angle, given.span)
            return
        across = cross(self.direction, turn @ np.array(given.toward))
        # A limb that points there already goes on in the plane that it came by.
        onward = self._plane - (self._plane @ self.direction) * self.direction
        self.swing(unit(across if length(across) > 0.02 else onward), given.angle, given.span)

    def hold(self, given: SpaceHold) -> None:
        first, last = (self.axes.carrier.then(time) for time in given.span[:2])
        self.states.append(last.T @ first @ self.states[-1])
        self.spans.append(given.span)
        self._swings.append(np.zeros(3))

    def keys(self) -> Floats:
        """A row for its start and for each movement, which ends in the state that it leaves."""
        states, swings, timing = self._table
        return np.hstack([timing.keys(), np.pad(swings, ((1, 0), (0, 0))), states.reshape(-1, 9)])

    @cached_property
    def _table(self) -> tuple[Floats, Floats, Timing]:
        swings = np.reshape(self._swings, (-1, 3))
        return np.array(self.states), swings, Timing(self.spans, swings, self.is_plain)

    def at(self, times: Floats) -> Floats:
        """It takes no more goals after this."""
        states, swings, timing = self._table
        done, samples, numbers, shares, leaving, arriving = timing.at(times)
        own = swings[numbers]
        turns = from_rotation_vector(own * shares[:, None])
        if leaving.any() or arriving.any():
            turns = from_rotation_vector(arriving) @ turns @ from_rotation_vector(leaving)
        if (space := timing.efforts[numbers, 3].clip(max=0)).any():
            wave = np.sin(2 * np.pi * shares) * np.sin(np.pi * shares) * length(own).clip(max=2)
            aside = unit(cross(own, states[numbers] @ self.along))
            turns = turns @ about(aside, _WANDERING * space * wave)
        if (is_hold := ~own.any(axis=1)).any():
            carrier = self.axes.carrier
            holds, which = np.unique(numbers[is_hold], return_inverse=True)
            began = np.array([carrier.then(time) for time in timing.starts[holds]])
            turns[is_hold] = transposed(carrier.at(times)[samples[is_hold]]) @ began[which]

        # Movements that are under way together act in turn, so each pass takes one to a sample.
        frames, left = states[done], np.arange(len(samples))
        while len(left):
            rows, firsts = np.unique(samples[left], return_index=True)
            frames[rows] = turns[left[firsts]] @ frames[rows]
            left = np.delete(left, firsts)
        rolled: Floats = frames @ about(Y, self.roll.at(times)) if self.roll.spans else frames
        return rolled

    def midway(self, times: Floats, weights: Callable[[Timing], Floats]) -> Floats:
        """By sample, its swings as vectors that swell on the way, each by its weight."""
        result, (_, swings, timing) = np.zeros((len(times), 3)), self._table
        if (own := weights(timing)).any():
            _, samples, numbers, shares, _, _ = timing.at(times)
            swell = own[numbers] * np.sin(np.pi * shares) ** 2
            np.add.at(result, samples, swell[:, None] * swings[numbers])
        return result
