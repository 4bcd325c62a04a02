"""Standing, steps and jumps."""

from collections.abc import Iterator

import numpy as np

from ....geometry.arrays import Floats
from ....geometry.rotations import Y, about
from ....motion.poses.balance import LEVEL
from ..clock import NEAR, START, Told
from ..supports import FEET, KNEES, Stance, Supports
from ..words import SIDES, sided, way
from .levels import Level, level_changes

_CLOSED = 0.24  # lengths of the leg between the ankles
_CROSSED = 0.04  # and by which one of them is ahead, for that to be told
_SLIDING = 0.008  # the most that a foot leaves the floor in a slide
_NUDGE = 0.15  # and that it shifts without going anywhere
_SETTLED = 0.4  # seconds
_TOGETHER = 0.08  # seconds within which two feet leave or land as one


class Footwork:
    def __init__(self, supports: Supports) -> None:
        self.supports, self.body, self.clock = supports, supports.body, supports.body.clock
        self.flights = list(supports.flights())
        self.jumps: list[int] = []  # by flight, the key that it is told at
        self.levels: dict[int, Level] = {}
        self.landings: set[tuple[int, float]] = set()  # the sides and frames of those from flight
        self.steps: set[tuple[int, float]] = set()  # and of the feet that the weight goes onto
        self.told = [*self._stance(), *self._jumps(), *self._footfalls()]
        self.told += level_changes(supports, self.flights, self.levels)

    def _level(self, sides: list[int], key: int) -> str:
        self.levels[key] = Level.of(self.body, sides, self.clock.rows[key])
        return self.levels[key].words()

    def _gap(self, side: int, row: int) -> Floats:
        """From the other ankle to this one."""
        ankles = self.body.legs[:, row, 2]
        return self.body.seen((ankles[side] - ankles[1 - side]) * LEVEL, row)

    def _placing(self, row: int) -> str:
        """Of two feet on the floor."""
        gap = self._gap(1, row)
        ahead = f"the {SIDES[int(gap[2] > 0)]} in front"
        if np.linalg.norm(gap) < _CLOSED:
            return f"feet together{f', {ahead}' * bool(abs(gap[2]) > _CROSSED)}"
        return f"feet apart{f', {ahead}' * bool(abs(gap[2]) > 0.6 * abs(gap[0]))}"

    def _stance(self) -> Iterator[Told]:
        frame = self.clock.frames[0]
        sides = self.supports.sides(FEET, frame)
        if sides and not self.supports.is_down(frame):
            feet = f"with the {self._placing(self.clock.rows[0])}"
            feet = f"on {sided(sides, 'foot')}" if len(sides) == 1 else feet
            yield Told(START, f"stands {feet}{self._level(sides, 0)}")

    def _jumps(self) -> Iterator[Told]:
        body, supports, moment = self.body, self.supports, _TOGETHER * self.clock.rate
        weight = body.motion.centres_of_mass()
        for flight in self.flights:
            left = supports.sides(FEET, flight.first, flight.first - moment)
            landed = supports.sides(FEET, flight.last + moment, flight.last)
            for side in landed:
                if stay := supports.around(FEET[side], flight.last + moment)[0]:
                    self.landings.add((side, stay.first))
            rows = [body.row(frame) for frame in flight]
            travel = body.seen((weight[rows[1]] - weight[rows[0]]) * LEVEL, rows[0])
            where = way(travel) if np.linalg.norm(travel) > 0.15 else "on the spot"
            text, key = _jump(left, landed, where), self.clock.key_ending(flight.last)
            if landed:
                placing = f" with the {self._placing(rows[1])}" * (len(landed) == 2)
                if details := placing + self._level(landed, key):
                    text += f", and lands{details}" if placing else details
            yield self._in_flight(text, flight, key)

    def _in_flight(self, text: str, flight: Stance, key: int) -> Told:
        """It is told ahead of any shape that it has in the air."""
        clock = self.clock
        first = clock.key_after(flight.first)
        is_on_a_beat = clock.beats is not None and round(clock.beats[first], 3) % 1 == 0
        key = first if clock.tells_beginnings or is_on_a_beat else key
        self.jumps.append(key)
        return clock.told(text, key)

    def _footfalls(self) -> Iterator[Told]:
        clock, supports = self.clock, self.supports
        falls = sorted(
            (stay, side)
            for side, role in enumerate(FEET)
            for stay in supports.stays[role]
            if stay.first > clock.frames[0] + NEAR and (side, stay.first) not in self.landings
        )
        for stay, side in falls:
            key = clock.key_ending(stay.first)
            if supports.is_down(stay.first):
                yield clock.told(f"puts {sided([side], 'foot')} on the floor", key)
            elif text := self._footfall(side, stay, key):
                yield clock.told(text, key)

    def _footfall(self, side: int, stay: Stance, key: int) -> str:
        body, supports, frame = self.body, self.supports, self.clock.frames[key]
        came = supports.around(FEET[side], stay.first - 2 * NEAR)[0]
        rows = slice(body.row(came.last) if came else 0, body.row(stay.first) + 1)
        gap, other = self._gap(side, rows.stop - 1), FEET[1 - side]
        has_slid = body.soles[side, rows].max() < _SLIDING
        curve = body.yaw[rows.stop - 1] - body.yaw[rows.start]
        if np.linalg.norm(gap) >= _CLOSED:
            # On a curve, the front has gone on by the time that the foot lands.
            if abs(curve) < 60:
                gap = about(Y, np.radians(curve / 2)) @ gap
            # Feet that go straight ahead keep to their own sides.
            width = (2 * side - 1) * min(_CLOSED, 0.5 * abs(gap[2]))
            gap[0] -= np.clip(gap[0], min(width, 0), max(width, 0))
            is_slide = has_slid and came and self.clock.key_after(came.last) == key
            return self._step(side, stay, key, f"{'slides' if is_slide else 'steps'} {way(gap)}")
        ranged = np.ptp(body.legs[side, rows, 2], axis=0).max() / body.leg_length
        is_carried = abs(curve) > 25 and not self.clock.tells_beginnings
        if ranged < _NUDGE and (has_slid or is_carried):  # it only went round with the other
            return ""
        if supports.bears(KNEES[side], self.clock.frames[min(key + 1, self.clock.last)]):
            return ""  # its toes go down ahead of the knee
        # In a score of positions, to come in from afar is to close, whatever follows.
        is_closing = ranged >= _NUDGE and not self.clock.tells_beginnings
        if self._is_shared(side, stay, key) or (is_closing and supports.bears(other, frame)):
            place = "in front" if gap[2] > 0 else "behind"
            place = place if abs(gap[2]) > _CROSSED else f"beside the {SIDES[1 - side]}"
            return f"closes {sided([side], 'foot')} {place}"
        return self._step(side, stay, key, "steps in place")

    def _is_shared(self, side: int, stay: Stance, key: int) -> bool:
        """Whether the other foot stays. In a walk, too, both are down for a moment."""
        frames, settled = self.clock.frames, stay.first + _SETTLED * self.clock.rate
        until = min(max(frames[min(key + 1, len(frames) - 1)], settled), stay.last)
        until = min(max(until, frames[key] + 2 * NEAR), frames[-1])
        return self.supports.bears(FEET[1 - side], stay.first, until)

    def _step(self, side: int, stay: Stance, key: int, how: str) -> str:
        foot = sided([side], "foot")
        self.steps.add((side, stay.first))
        if self._is_shared(side, stay, key):
            return f"{how} with {foot}, weight on both feet{self._level([0, 1], key)}"
        self.levels[key] = Level.of_step(self.body, side, stay, key)
        words, ball = self.levels[key].words(), ", on the ball of the foot"
        return f"{how} onto {'the ball of ' * (ball in words)}{foot}{words.replace(ball, '')}"


def _jump(left: list[int], landed: list[int], where: str) -> str:
    start, end = (sided(sides, "foot", "feet") if sides else "" for sides in (left, landed))
    if len(left) == len(landed) == 1:
        return f"hops {where} on {end}" if left == landed else f"leaps {where} onto {end}"
    if len(left) == len(landed):
        return f"jumps {where}"
    return f"jumps {where}{start and ' from ' + start}{end and ' onto ' + end}"
