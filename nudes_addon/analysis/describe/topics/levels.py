"""How a dancer stands: on bent or straight knees, and on which part of the foot."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....geometry.arrays import Indices
from ..body import Body
from ..clock import NEAR, Told
from ..supports import FEET, Stance, Supports
from ..words import graded, sided

_BENT, _DEEP = 24.0, 100.0  # degrees at the knee
_LASTING, _PLIE = 35.0, 50.0  # likewise, in a step
_BALL, _POINTE = 35.0, 78.0  # degrees of the foot
_PASSING = 0.8  # seconds on a foot that is walked over
_SPRING = 0.15  # seconds before and after a flight
_CHANGE = 10.0  # less is a wobble, even across one of those


class Level(NamedTuple):
    sides: list[int]  # the legs that are meant
    bend: float
    heel: float

    @classmethod
    def of(cls, body: Body, sides: list[int], row: int) -> "Level":
        """On two feet, it is that of the straighter knee and the flatter foot."""
        return cls(sides, *(float(each[sides, row].min()) for each in (body.knees, body.heels)))

    @classmethod
    def of_step(cls, body: Body, side: int, stay: Stance, key: int) -> "Level":
        """Any knee gives as the weight comes onto it. That is a plié if it lasts, or is deep."""
        clock, frames = body.clock, body.clock.frames
        first, last = frames[key], frames[min(key + (stay.first > frames[key] - NEAR), clock.last)]
        if clock.beats is None:
            last = first + _PASSING / 2 * clock.rate
        elif clock.tells_beginnings:  # its end already leads into the next one
            first, last = (frames[key - 1] + frames[key]) / 2, frames[key]
        first, last = (body.row(float(np.clip(frame, *stay))) for frame in (first, last))
        bends, heel = body.knees[side, first : last + 1], float(body.heels[side, first])
        is_bent = bends[0] > _PLIE or (bends.min() > _LASTING and heel < _BALL)
        return cls([side], float(bends[0]) * is_bent, heel)

    @property
    def knees(self) -> str:
        return graded(self.bend, "", _BENT, "bent", _DEEP, "deeply bent")

    @property
    def feet(self) -> str:
        ball = "on the ball of the foot" if len(self.sides) == 1 else "on the balls of the feet"
        return graded(self.heel, "", _BALL, ball, _POINTE, "on pointe")

    def words(self) -> str:
        """To follow a step or a landing. A straight leg on a flat foot needs none."""
        knees = self.knees and f"{'knee' if len(self.sides) == 1 else 'knees'} {self.knees}"
        return "".join(f", {each}" for each in (self.feet, knees) if each)


def level_changes(
    supports: Supports, flights: list[Stance], known: dict[int, Level]
) -> Iterator[Told]:
    """`known` are the levels that have been told with a step or a landing, by key."""
    body, clock = supports.body, supports.body.clock
    ends, rows = _arrivals(supports, flights)
    was, told = None, 0
    for key in sorted({*ends, *known}):
        frame = clock.frames[key]
        sides = supports.sides(FEET, frame)
        if key in known:
            was, told = known[key], key
        elif supports.is_down(frame):
            was = None
        elif sides and not (was and _is_passing(supports, sides, frame)):
            level = Level.of(body, sides, rows[key])
            if was and (text := _change(was, level)):
                yield clock.told(text, key, max(ends[key], told))
            elif was:
                continue
            was, told = level, key


def _arrivals(supports: Supports, flights: list[Stance]) -> tuple[dict[int, int], Indices]:
    """The keys at which changes end, each with its first; and by key, the sample to look at."""
    body, clock = supports.body, supports.body.clock
    bears = np.zeros(body.knees.shape, dtype=bool)
    for side, role in enumerate(FEET):
        for stay in supports.stays[role]:
            bears[side, body.row(stay.first) : body.row(stay.last) + 1] = True
    angles = np.where(bears[..., None], np.stack([body.knees, body.heels], axis=-1), 180.0)
    # The plié before a jump or a step ends a movement, though the knees go straight on.
    changes = np.cumsum(np.diff(bears, prepend=bears[:, :1]).any(axis=0))[clock.rows]
    stops = np.diff(changes, append=changes[-1]) > 0
    ends = {key: since for since, key in body.movements(np.radians(angles.min(axis=0)), stops)}
    rows, spring = clock.rows.copy(), _SPRING * clock.rate
    for flight in flights:
        key = clock.key_by(flight.first - spring)
        if key and clock.frames[key] < flight.first + NEAR:  # it is pushing off by then
            rows[key] = rows[key - 1] + body.knees[:, rows[key - 1] : rows[key] + 1].min(0).argmax()
        if clock.frames[key := clock.key_by(flight.last)] < flight.last + spring:
            ends.pop(key, None)
    return ends, rows


def _is_passing(supports: Supports, sides: list[int], frame: float) -> bool:
    """A foot that is walked over bends and rolls, and that is no change of level."""
    stays = [supports.around(FEET[side], frame)[0] for side in sides]
    frames, brief = supports.body.motion.frames, _PASSING * supports.body.clock.rate
    return all(s and frames[0] < s.first > s.last - brief and s.last < frames[-1] for s in stays)


def _change(was: Level, level: Level) -> str:
    clauses, is_one = [], len(level.sides) == 1
    if level.knees != was.knees and abs(level.bend - was.bend) > _CHANGE:
        knees = sided(level.sides, "knee")
        if not level.knees:
            bent = [side for side in level.sides if side in was.sides] or level.sides
            clauses.append(f"straightens {sided(bent, 'knee')}")
        elif level.bend < was.bend:
            clauses.append(f"half straightens {knees}")
        else:
            clauses.append(f"bends {knees}{' deeply' * (level.bend >= _DEEP)}")
    if level.feet != was._replace(sides=level.sides).feet and abs(level.heel - was.heel) > _CHANGE:
        place = level.feet.removeprefix("on ").replace("the foot", sided(level.sides, "foot"))
        heels = sided(level.sides, "heel") if is_one else "the heels"
        if not level.feet:
            clauses.append(f"lowers {heels}")
        elif level.knees and level.heel < _POINTE:
            clauses.append(f"lifts {heels}")
        else:
            clauses.append(f"{'rises' if level.heel > was.heel else 'lowers'} onto {place}")
    return " and ".join(clauses)
