"""Finds when a dancer's weight is on more than the feet, and what they do there."""

import cmath
import math
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...choreography.floor import CARTWHEEL, GO, LYING, ROLL, SOMERSAULT, STAND, FloorMove
from ...choreography.spans import Span
from ...geometry.arrays import Flags, runs_of, transposed
from ...geometry.rotations import to_rotation_vector
from .observation import Observed

# Leg lengths.
_TOUCHING = 0.085  # A part that is lower than this is on the floor.
_STANDING_HIPS = 0.8  # Hips that are higher than this are on the feet again, if the trunk is up.
_ON_THE_FEET = 0.22  # A centre of mass that is so near the feet needs no hands.
_SHORTEST_PLANK = 1.05  # From the hands to the feet.
_LEAST_TRAVEL = 0.3
# Seconds.
_SHORTEST_SPELL = 0.3
_SHORTEST_POSITION = 0.7
_QUICKEST_TUMBLE, _SLOWEST_TUMBLE = 1.8, 3.5  # Of each time over, as the engine can dance it.
_LONGEST_GAP = 1.0  # Two times on the floor that are nearer than this are one.
_STRAIGHTENING = 0.5
_LONGEST_WAY = 1.2  # Down to the floor, or up from it.
# The upward part of the trunk's direction.
_UPRIGHT, _INVERTED = 0.75, -0.35
_HALF_WAY_OVER = {CARTWHEEL: 0.53, SOMERSAULT: 0.45}  # The share of its time that is gone by then.
_LEAST_STILLNESS = 0.6  # The share of a spell that its named positions must take up.
_LEAST_TUMBLE = math.radians(200)
_KNEELING = {"kneel": math.radians(16), "kneel-back": math.radians(45), "kneel-low": math.pi}


class FloorSpell(NamedTuple):
    """A time in which the dancer is not upright on the feet.

    Attributes:
        span: From the last moment upright to the first again, in seconds.
        moves: What is done in it. It has none if it is a tumble in the air.
        front: The way that the dancer must face, for those moves to go as they are seen to.
        tumble: The move that is made in the air, if one is.
        seen: The same as `span`, but as it was seen, where the moves need longer.
        is_posed: Whether it is to be written pose by pose, as no named moves tell it well.
    """

    span: Span
    moves: list[FloorMove]
    front: float
    tumble: FloorMove | None = None
    seen: Span | None = None
    is_posed: bool = False

    @property
    def is_on_floor(self) -> bool:
        return self.is_posed or bool(self.moves)

    def posed(self) -> "FloorSpell":
        return FloorSpell(self.seen or self.span, [], self.front, is_posed=True)


def floor_spells(seen: Observed) -> list[FloorSpell]:
    return joined(list(_FloorWatcher(seen).spells()))


def joined(spells: list[FloorSpell]) -> list[FloorSpell]:
    """Returns them with no getting up between two that are posed and are near in time."""
    result = spells[:1]
    for spell in spells[1:]:
        last = result[-1]
        if (last.is_posed or spell.is_posed) and spell.span.start - last.span.end < _LONGEST_GAP:
            result[-1] = last.posed()._replace(
                span=Span(last.span.start, spell.span.end), seen=None
            )
        else:
            result.append(spell)
    return result


class _FloorWatcher:
    def __init__(self, seen: Observed) -> None:
        self.seen = seen
        dancer, poses = seen.dancer, seen.poses
        self.leg = leg = dancer.leg_length
        floor = min(float(poses.lowest(poses.turns).min()), 0.0)

        def is_low(*roles: str) -> Flags:
            return poses.lowest([dancer.part(role) for role in roles]) - floor < _TOUCHING * leg

        def is_joint_low(role: str) -> Flags:
            return seen.joints(role)[:, 1] - floor < (_TOUCHING + 0.06) * leg

        self.hands = is_low("lhand", "rhand")
        self.elbows = is_joint_low("llarm") | is_joint_low("rlarm")
        self.knees = [is_joint_low("lleg"), is_joint_low("rleg")]
        self.seat = is_low("pelvis") | (seen.posture.origins[:, 1] - floor < 0.22 * leg)
        self.back = is_low("chest", "shldrs", "head")
        self.feet = is_low("lfoot", "rfoot")
        self.hips = (seen.posture.origins[:, 1] - floor) / leg
        self.pelvis = seen.turns("pelvis")
        spine = seen.joints("neck") - seen.posture.origins
        self.uprightness = spine[:, 1] / np.linalg.norm(spine, axis=1)
        # The radians by which the pelvis has turned about each of its own axes, since the start.
        steps = to_rotation_vector(transposed(self.pelvis[:-1]) @ self.pelvis[1:])
        self.turned = np.concatenate([np.zeros((1, 3)), np.cumsum(steps, axis=0)])

    def spells(self) -> Iterator[FloorSpell]:
        seen, seconds = self.seen, self.seen.seconds
        feet = (seen.joints("lfoot") + seen.joints("rfoot")) / 2
        overhang = np.abs((seen.posture.centre_of_mass() - feet) @ (1j, 0, 1)) / self.leg
        is_on_hands = self.hands & (~self.feet | (overhang > _ON_THE_FEET))
        is_down = is_on_hands | self.seat | self.back | self.knees[0] | self.knees[1]
        is_down |= (self.uprightness < _INVERTED) & ~self.feet
        runs: list[list[int]] = []
        for first, stop in runs_of(is_down):
            if runs and seconds[first] - seconds[runs[-1][1]] < _LONGEST_GAP:
                runs[-1][1] = stop - 1
            else:
                runs.append([first, stop - 1])

        is_up = np.flatnonzero(
            (self.hips > _STANDING_HIPS) & (self.uprightness > _UPRIGHT) & self.feet
        )
        free_from, spells_end = 0, 0.0
        for (first, last), following in zip(runs, [*runs[1:], None], strict=False):
            is_whole = first == 0 and last == len(seen) - 1
            if seconds[last] - seconds[first] < _SHORTEST_SPELL and not is_whole:
                continue
            if last <= free_from and spells_end:
                continue
            first = max(first, free_from)
            before, after = np.searchsorted(is_up, (first, last))
            earliest, latest = np.searchsorted(
                seconds, (seconds[first] - _LONGEST_WAY, seconds[last] + _LONGEST_WAY)
            )
            start = max([free_from, int(earliest), *is_up[max(before - 1, 0) : before].tolist()])
            free_from = min([int(latest), len(seen) - 1, *is_up[after : after + 1].tolist()])
            # A dancer who gets up ends on straight legs, so that is timed for the highest moment.
            soon = int(np.searchsorted(seconds, seconds[free_from] + _STRAIGHTENING))
            free_from += int(np.argmax((self.hips * self.feet)[free_from:soon]))
            free_from = min(free_from, (last + following[0]) // 2) if following else free_from
            if spell := self._spell(start, first, last, free_from, spells_end):
                spells_end = spell.span.end
                free_from = min(int(np.searchsorted(seconds, spells_end)), len(seen) - 1)
                yield spell

    def _spell(
        self, start: int, first: int, last: int, end: int, earliest: float
    ) -> FloorSpell | None:
        """The dancer sets off on one row, is down from a second to a third, and is up by a fourth.

        Hands that only help for a moment make no spell, and are left to be gestures.
        """
        seconds = self.seen.seconds
        span = Span(float(seconds[start]), float(seconds[end]))
        rows = slice(first, last + 1)
        if tumble := self._tumble(start, end):
            front = self._front_for(tumble, start, end)
            if not (self.hands[rows] | self.back[rows] | self.seat[rows]).any():
                return FloorSpell(span, [], front, tumble._replace(span=span))
            if span.lasting < _QUICKEST_TUMBLE * abs(tumble.amount):
                return FloorSpell(span, [], front, is_posed=True)
            # It is timed to be upside down when the dancer is.
            over = float(
                seconds[
                    start + np.flatnonzero(self.uprightness[start : end + 1] < _INVERTED)
                ].mean()
            )
            sets_off = max(over - _HALF_WAY_OVER[tumble.kind] * span.lasting, earliest)
            timed = Span(sets_off, min(sets_off + span.lasting, float(seconds[-1])))
            return FloorSpell(timed, [tumble._replace(span=timed)], front, seen=span)

        held = list(self._held_positions(first, last))
        is_borne = (
            self.seat[rows]
            | self.back[rows]
            | self.knees[0][rows]
            | self.knees[1][rows]
            | ~self.feet[rows]
        )
        is_held = any(
            seconds[departure] - seconds[arrival] >= _SHORTEST_POSITION
            for _, arrival, departure in held
        )
        if not is_held and is_borne.mean() < 0.5:
            return None
        stillness = sum(seconds[departure] - seconds[arrival] for _, arrival, departure in held)
        if not is_held or stillness < _LEAST_STILLNESS * (seconds[last] - seconds[first]):
            return FloorSpell(span, [], 0.0, is_posed=True)
        moves: list[FloorMove] = []
        left = start
        for (position, side), arrival, departure in held:
            # The first position stands for all that is done on the floor before it is held.
            due = float(
                seconds[arrival] if moves else min(seconds[arrival], seconds[first] + _LONGEST_WAY)
            )
            way = (
                Span(max(float(seconds[left]), due - 2 * _LONGEST_WAY), due)
                if due
                else Span.at_start()
            )
            quarters = round((self.turned[arrival, 1] - self.turned[left, 1]) / (math.pi / 2))
            if moves and quarters and {position, moves[-1].position or position} <= {*LYING}:
                moves.append(FloorMove(way, ROLL, amount=quarters / 4))
            elif not moves or (position, side) != (moves[-1].position, moves[-1].side):
                moves.append(FloorMove(way, GO, position, side))
            left = departure
        if last < len(seconds) - 1:
            rising = max(seconds[left], seconds[last] - _LONGEST_WAY)
            moves.append(FloorMove(Span(float(rising), span.end), GO, STAND))
        # The line across the hips tells the front of one who sits or lies, as of one who stands.
        (position, _), arrival, _ = held[0]
        return FloorSpell(
            span, moves, float(self.seen.headings[start if position == "side" else arrival])
        )

    def _tumble(self, start: int, end: int) -> FloorMove | None:
        """Returns the somersault or the cartwheel, if the dancer goes right over and stands up."""
        is_inverted = self.uprightness[start : end + 1] < _INVERTED
        forward, _, leftward = (self.turned[end] - self.turned[start]).tolist()
        overs = round(math.hypot(forward, leftward) / math.tau)
        is_over = math.hypot(forward, leftward) > _LEAST_TUMBLE and self.uprightness[end] > 0
        is_over &= self.seen.seconds[end] - self.seen.seconds[start] < overs * _SLOWEST_TUMBLE
        if not (is_over and is_inverted.any() and len(list(runs_of(is_inverted))) == overs):
            return None
        if abs(forward) > abs(leftward) or self.back[start : end + 1].any():
            return FloorMove(Span(0, 0), SOMERSAULT, amount=math.copysign(overs, forward))
        return FloorMove(Span(0, 0), CARTWHEEL, amount=math.copysign(overs, -leftward))

    def _front_for(self, tumble: FloorMove, start: int, end: int) -> float:
        travel = complex(self.seen.places[end] - self.seen.places[start])
        heading = float(self.seen.headings[start])
        if abs(travel) < _LEAST_TRAVEL * self.leg:
            return heading
        way = math.copysign(1, tumble.amount) * (1j if tumble.kind == CARTWHEEL else 1)
        return heading + math.remainder(cmath.phase(travel / way) - heading, math.tau)

    def _held_positions(self, first: int, last: int) -> Iterator[tuple[tuple[str, int], int, int]]:
        """Yields each position that lasts, with its first and last row. There is always one."""
        seconds = self.seen.seconds
        runs = []
        for position, rows in groupby(range(first, last + 1), self._position):
            own = list(rows)
            runs.append((position, own[0], own[-1]))
        lengths = [seconds[end] - seconds[start] for _, start, end in runs]
        least = min(_SHORTEST_POSITION, max(lengths))
        yield from (run for run, lasting in zip(runs, lengths, strict=True) if lasting >= least)

    def _position(self, row: int) -> tuple[str, int]:
        """Returns the name and the side of the position that what bears the weight makes."""
        right, _, forward = self.pelvis[row, 1]  # How far each of the pelvis's axes points up.
        upright, hands, elbows = self.uprightness[row], self.hands[row], self.elbows[row]
        knees = [bool(each[row]) for each in self.knees]
        if upright < -0.6:
            return "shoulder-stand" if self.back[row] and forward > -0.3 else "handstand", 1
        if self.back[row] or (self.seat[row] and upright < 0.3):
            if abs(right) > abs(forward):
                return "side", -1 if right > 0 else 1
            return "front" if forward < 0 else "back" if self.seat[row] else "shoulder-bridge", 1
        if self.seat[row]:
            if forward < -0.6:
                return "sphinx", 1
            return "recline" if elbows else "lean-back" if hands and forward > 0.4 else "sit", 1
        if any(knees) and (hands or elbows) and upright < 0.6:
            return "knees-elbows" if elbows else "all-fours", 1
        if all(knees):
            thigh = self.seen.limb_links[row, 4]
            lean = math.acos(min(-thigh[1], 1))
            return next(name for name, most in _KNEELING.items() if lean <= most), 1
        if any(knees):
            return "half-kneel", 1 if knees[1] else -1
        return self._on_hands_and_feet(row), 1

    def _on_hands_and_feet(self, row: int) -> str:
        seen = self.seen
        if self.pelvis[row, 1, 2] > 0.3:
            return "bridge" if self.uprightness[row] < -0.2 else "crab"
        if self.elbows[row]:
            return "forearm-plank"
        hands, feet = (
            seen.joints(f"l{e}")[row] + seen.joints(f"r{e}")[row] for e in ("hand", "foot")
        )
        if self.hips[row] > _STANDING_HIPS:
            return "pike"
        return (
            "plank" if np.linalg.norm(hands - feet) / 2 > _SHORTEST_PLANK * self.leg else "crouch"
        )
