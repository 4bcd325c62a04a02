"""What a notation asks of a dancer: arrays with a row for each key position."""

from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices
from ..limbs import Angles
from .moves import Moves

_Goals = TypeVar("_Goals", "ArmGoals", "LegGoals")


class Touches(NamedTuple):
    """Where a hand or foot is to touch the body."""

    hosts: Indices  # the segment, or -1 for no touch
    points: Floats  # in it, at or under its surface
    sides: Floats  # the way out from there: in the host for a hand, against the facing for a foot

    @classmethod
    def none(cls, count: int) -> "Touches":
        return cls(np.full(count, -1), np.zeros((count, 3)), np.zeros((count, 3)))

    def only(self, rows: Any) -> "Touches":
        return Touches(self.hosts[rows], self.points[rows], self.sides[rows])


@dataclass(frozen=True, eq=False)
class ArmGoals:
    angles: Angles  # against the shoulders
    twist: Floats  # as Dancer.place_arm takes them
    curl: Floats
    touches: Touches
    via: Floats  # its direction midway to the key; nought for the usual arc


@dataclass(frozen=True, eq=False)
class LegGoals:
    """Against the facing, and so unmoved by the pelvis."""

    angles: Angles  # of a leg that bears weight, the swivel is its knee's yaw
    bears: Flags
    tip: Floats  # if it bears weight: from the middle of the stance
    yaw: Floats
    rise: Floats
    clearance: Floats  # if not: the least height of its lowest point; at 0 it touches the floor
    flexed: Flags
    touches: Touches
    via: Floats


@dataclass(frozen=True, eq=False)
class Positions:
    times: Floats  # two or more, rising
    facing: Floats  # radians to the right of +z; it is not wrapped, and so tells the way round
    turnout: Floats
    # Turn to the right, tilt to the right and bend forward, in that order, against the part below.
    pelvis: Floats
    torso: Floats
    head: Floats
    arms: list[ArmGoals]
    legs: list[LegGoals]
    moves: Moves | None = None

    def only(self, rows: slice) -> "Positions":
        arrays = (self.times, self.facing, self.turnout, self.pelvis, self.torso, self.head)
        times, facing, turnout, pelvis, torso, head = (each[rows] for each in arrays)
        arms, legs = [rows_of(e, rows) for e in self.arms], [rows_of(e, rows) for e in self.legs]
        assert self.moves is None or len(times) == len(self.times)
        return Positions(times, facing, turnout, pelvis, torso, head, arms, legs, self.moves)


def rows_of(goals: _Goals, rows: Any) -> _Goals:
    values = {field.name: getattr(goals, field.name) for field in fields(goals)}
    return replace(
        goals,
        **{n: v.only(rows) if isinstance(v, tuple) else v[rows] for n, v in values.items()},  # type: ignore[attr-defined]
    )
