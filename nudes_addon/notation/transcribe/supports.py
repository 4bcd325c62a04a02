"""Drafts what one dancer does on the floor: footprints, levels, turns and turnout.

Rows are ticks throughout, and a `foot` is 0 for the left and 1 for the right.
"""

import cmath
import math
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...analysis.capture.floor_work import FloorSpell
from ...analysis.capture.observation import Observed
from ...analysis.capture.stances import Stance
from ...choreography.goals import Revolution
from ...choreography.parts import FOOT
from ...choreography.spans import LONG_AGO, Span
from ...choreography.supports import Footprint, Level, Turn
from ...geometry.arrays import Flags, Floats, Indices, runs_of
from ...motion.easing import ease
from ...motion.filters import smoothed, time_from
from ...motion.poses.feet import DEMI, FLAT, POINTE
from ..piece.model import TICKS
from ..piece.outline import LEGS
from ..piece.rounding import DEGREES, roundest
from .keys import KeyFinder

# Seconds.
_SHORTEST_SWING = 0.17
_SHORTEST_STANCE = 0.1
_SHORTEST_FLIGHT = 0.15  # Feet that are both up for less than this are taken to be walking.
_TOGETHER = 0.07  # Two feet that land nearer than this, from the air, land at once.
_SHORTEST_POINT = 0.35  # A foot that is down with no weight for so long is pointed there.
_SHORTEST_TURNOUT = 2.0
# Leg lengths.
_SHIFT = 0.13  # A foot that slides farther than this has stepped.
_POINTED_OUT = 0.3  # From the other foot.
_LOWEST_FLIGHT = 0.95  # The height of the hips.
_UNLOADED = 0.1  # The share of the weight that such a foot bears, at the most.
_HOVER = 30.0  # Millimetres by which a foot must be lower than the other, to take over from it.
_GRAVITY = 9810.0  # Millimetres a second, in each second.
# Radians.
_RISEN, _ON_POINTE = np.radians([36, 78])  # The pitch of a foot.
_LUNGING = math.radians(20)  # Between the bends of the two knees.
_LEAST_TURN = math.radians(20)
_LEAST_TURNOUT_CHANGE = math.radians(15)
_NEAR_GRID = 0.035  # Seconds by which a landing may move to be on the grid.
_LONGEST_TAP = 0.2  # Seconds.
_KNEE_WEIGHT = 8.0  # Of a knee's bend beside its foot, in telling which way a leg faces.
_FEET_SHARE = 0.9  # Of the front, that goes by the standing feet and not by the hips.
_SWAY = 0.5  # Seconds over which the front is smoothed.
_POINTED_PITCH = 0.15  # Radians.
_FLIGHT_ALLOWANCE = 1.25  # A flight may last so many times as long as its height explains.
_RISE_SMOOTHING = 0.3  # Seconds.
_BEND_SMOOTHING = 0.12  # Seconds.
_LUNGE_WIDTH = 0.6  # Leg lengths.
_SHORTEST_LUNGE = 0.3  # Seconds.
_RISE_WEIGHT = 0.4  # The radians of knee bend that a whole rise counts for.
_QUICKEST_LEVEL = 0.2  # Seconds for a change of level.
_MOST_LEVEL_CHANGE = 12.0  # Radians, over the square of the seconds that it takes.
_LEAST_LEVEL_CHANGE = 0.17  # Radians.
_FRONT_ROUNDING = 8.0  # Degrees.
_STRAIGHT_KNEE = 12.0  # Degrees.
_THRUST = 0.2  # Seconds between a flight and the bottom of its plié.
_ROLLING = 0.2  # Seconds after a landing and before a lift, in which a foot's pitch is no level.


class Stay(NamedTuple):
    """A foot bears weight from one tick to another, and its ankle stands over a place."""

    first: int
    last: int
    place: complex


class Supports:
    """`grid` holds the ticks that a sign may end on.

    Attributes:
        stays: For each foot, in order.
        is_pointing: For each foot and tick, whether it is on the floor with no weight on it.
    """

    def __init__(
        self, seen: Observed, stances: list[Stance], spells: list[FloorSpell], grid: Indices
    ) -> None:
        self.seen = seen
        self.grid = grid
        self.spells = [(self.tick_at(e.span.start), self.tick_at(e.span.end), e) for e in spells]
        self.spell_edges = {row for first, last, _ in self.spells for row in (first, last)}
        self.grid_with_edges = np.union1d(grid, np.array([*self.spell_edges], dtype=int))
        self.is_on_floor = np.zeros(len(seen), dtype=bool)
        self.is_posed = np.zeros(len(seen), dtype=bool)
        for first, last, spell in self.spells:
            self.is_on_floor[first : last + 1] |= spell.is_on_floor
            self.is_posed[first : last + 1] |= spell.is_posed
        dancer = seen.dancer
        self._tips = [foot.tip(seen.poses) @ (1j, 0, 1) for foot in dancer.feet]
        frames = np.array([seen.foot_frames(foot) for foot in (0, 1)])
        yaws = np.arctan2(-frames[..., 2, 0], frames[..., 0, 0])
        # The engine bends a knee over its toes, so a bent knee tells more than its foot does.
        knees = np.array(
            [np.subtract(*seen.links(leg).swapaxes(0, 1)) @ (1j, 0, 1) for leg in dancer.legs]
        )
        self._knee_yaws = np.angle(_KNEE_WEIGHT * knees + np.exp(1j * yaws))
        self._pitches = np.arcsin(frames[..., 1, 1].clip(-1, 1))

        self.knee_biases = np.zeros(len(seen))
        self._mass_heights = seen.posture.centre_of_mass()[:, 1]

        is_down = np.zeros((2, len(seen)), dtype=bool)
        for foot, landing, lift, _ in stances:
            is_down[foot, self._landing_tick(landing) : self.tick_at(lift) + 1] = True
        self.is_pointing = self._pointing(is_down)
        self.is_down = self._walkable(is_down & ~self.is_pointing)
        self.stays = [list(self._stays(foot)) for foot in (0, 1)]

    def tick_at(self, seconds: float) -> int:
        return round(float(np.interp(seconds, self.seen.seconds, np.arange(len(self.seen)))))

    def _landing_tick(self, seconds: float) -> int:
        """A step goes on the grid if that is near."""
        tick = self.tick_at(seconds)
        near = self.grid[max(np.searchsorted(self.grid, tick) - 1, 0) :][:2]
        nearest = int(near[np.abs(self.seen.seconds[near] - seconds).argmin()])
        return nearest if abs(self.seen.seconds[nearest] - seconds) < _NEAR_GRID else tick

    def _lasting(self, first: int, last: int) -> float:
        seconds = self.seen.seconds
        return float(seconds[min(last, len(seconds) - 1)] - seconds[max(first, 0)])

    def _pointing(self, is_down: Flags) -> Flags:
        """The weight is shared between two feet by where the centre of mass is between them."""
        seen = self.seen
        ankles = (seen.joints(role) @ (1j, 0, 1) for role in ("lfoot", "rfoot"))
        left, right = ((ankle + tip) / 2 for ankle, tip in zip(ankles, self._tips, strict=True))
        weight = seen.posture.centre_of_mass() @ (1j, 0, 1)
        on_right = ((weight - left) / (right - left + 1e-9)).real
        is_apart = is_down.all(axis=0) & (
            np.abs(right - left) > _POINTED_OUT * seen.dancer.leg_length
        )
        is_pointing = np.zeros_like(is_down)
        for foot, share in enumerate((1 - on_right, on_right)):
            for first, stop in runs_of(
                is_apart & (share < _UNLOADED) & (self._pitches[foot] > _POINTED_PITCH)
            ):
                is_pointing[foot, first:stop] = self._lasting(first, stop) > _SHORTEST_POINT
        return is_pointing

    def _walkable(self, is_down: Flags) -> Flags:
        """Returns the feet's times on the floor, made such as the footstep engine can take."""
        is_down = is_down.copy()
        is_down |= self.is_on_floor
        if not is_down[:, 0].any():  # A dance that opens in the air springs from its first pose.
            is_down[:, 0] = True
        heights = np.array([self.seen.poses.lowest(foot.parts) for foot in self.seen.dancer.feet])
        for first, stop in runs_of(~is_down.any(axis=0)).tolist():
            take_off, landing = self._flight_in(first, stop)
            # A foot that only hovers or skids, on a figure of another shape, still bears weight.
            is_down[:, first:take_off] = self._lower_foot(
                heights, is_down[:, first - 1], first, take_off
            )
            if landing < stop:
                lower = self._lower_foot(
                    heights[:, ::-1],
                    is_down[:, min(stop, len(self.seen) - 1)],
                    len(self.seen) - stop,
                    len(self.seen) - landing,
                )
                is_down[:, landing:stop] = lower[:, ::-1]
            if take_off < landing < len(self.seen):
                soon = self.tick_at(self.seen.seconds[landing] + _TOGETHER)
                is_down[is_down[:, soon], landing:soon] = True
        # A foot that only taps the floor, or lands as the dance ends, takes no weight.
        for foot in (0, 1):
            for first, stop in runs_of(is_down[foot]).tolist():
                is_tap = first > 0 and self._lasting(first, stop) < _LONGEST_TAP
                is_down[foot, first:stop] = not (
                    is_tap and is_down[1 - foot, first - 1 : stop + 1].all()
                )
        # The weight passes from one foot to the other by way of both.
        for foot in (0, 1):
            is_handed_over = (
                is_down[foot, :-1]
                & ~is_down[foot, 1:]
                & ~is_down[1 - foot, :-1]
                & is_down[1 - foot, 1:]
            )
            is_down[foot, 1:] |= is_handed_over
        return is_down

    def _flight_in(self, first: int, stop: int) -> tuple[int, int]:
        """Returns the first tick in the air and the first after it, of a time with no foot down.

        A body in the air falls, so the height that it reaches tells how long it flies.
        """
        if stop == len(self.seen):
            return stop, stop
        seconds, heights = (
            self.seen.seconds[first - 1 : stop + 1],
            self._mass_heights[first - 1 : stop + 1],
        )
        rises = heights - np.interp(seconds, seconds[[0, -1]], heights[[0, -1]])
        flight = _FLIGHT_ALLOWANCE * math.sqrt(8 * max(rises.max(), 0) / _GRAVITY)
        top = seconds[rises.argmax()]
        take_off, landing = first, stop
        if flight < seconds[-1] - seconds[0]:
            take_off = max(first, self.tick_at(top - flight / 2) + 1)
            landing = min(stop, self.tick_at(top + flight / 2))
        is_flight = take_off < landing and self._lasting(take_off - 1, landing) > _SHORTEST_FLIGHT
        # The engine springs from stretched legs, which a shuffle on deeply bent ones is far from.
        hips = self.seen.posture.origins[first:stop, 1].max()
        is_flight &= bool(hips > _LOWEST_FLIGHT * self.seen.dancer.leg_length)
        return (take_off, landing) if is_flight else (stop, stop)

    @staticmethod
    def _lower_foot(heights: Floats, was_down: Flags, first: int, stop: int) -> Flags:
        """Returns which foot is down. One that was stays so until the other is lower."""
        is_down = np.zeros((2, stop - first), dtype=bool)
        foot = int(np.argmin(heights[:, min(first, heights.shape[1] - 1)] - _HOVER * was_down))
        for number, pair in enumerate(heights[:, first:stop].T):
            foot = 1 - foot if pair[1 - foot] < pair[foot] - _HOVER else foot
            is_down[foot, number] = True
        return is_down

    def _stays(self, foot: int) -> Iterator[Stay]:
        """A foot that slides far is written as stepping, where the other can bear weight."""
        leg_length = self.seen.dancer.leg_length
        tips = self._tips[foot]
        for first, stop in runs_of(self.is_down[foot]).tolist():
            start = first
            while start < stop:
                settled = min(self.tick_at(self.seen.seconds[start] + _SHORTEST_STANCE), stop - 1)
                has_left = np.abs(tips[settled:stop] - tips[settled]) > _SHIFT * leg_length
                has_left &= self.is_down[1 - foot, settled:stop] & ~self.is_on_floor[settled:stop]
                landing = settled + int(has_left.argmax()) + 1
                lift = self.tick_at(self.seen.seconds[landing - 1] - _SHORTEST_SWING)
                has_room = (
                    settled < lift
                    and landing < stop
                    and self._lasting(landing, stop) > _SHORTEST_STANCE
                )
                if not (
                    has_left.any() and has_room and self.is_down[1 - foot, lift : landing + 1].all()
                ):
                    lift, landing = stop - 1, stop
                yield from self._either_side_of_floor(foot, start, lift)
                self.is_down[foot, lift + 1 : landing] = False
                start = landing

    def _either_side_of_floor(self, foot: int, first: int, last: int) -> Iterator[Stay]:
        """A foot stands where it did before a time on the floor, and then where it gets up."""
        for _, end, spell in self.spells:
            if spell.is_on_floor and first < end - 2 and end < last:
                yield Stay(first, end - 2, self._place(foot, first, end - 2))
                first = end - 1
        yield Stay(first, last, self._place(foot, first, last))

    def _place(self, foot: int, first: int, last: int) -> complex:
        """Returns the place under the ankle of a flat foot that has its toes where these are."""
        upright = first + np.flatnonzero(~self.is_on_floor[first : last + 1])
        first, last = (int(upright[0]), int(upright[-1])) if len(upright) else (first, first)
        row = min(self.tick_at(self.seen.seconds[first] + _ROLLING), (first + last) // 2)
        tip_to_ankle = float(self.seen.dancer.feet[foot].flat_ankle[2])
        tips = self._tips[foot][first : last + 1]
        tip = complex(np.median(tips.real), np.median(tips.imag))
        # The foot will be danced with the usual turnout, however it was turned for this one step.
        yaw = self.seen.headings[row] + (2 * foot - 1) * self._turnouts[row]
        return tip + tip_to_ankle * cmath.rect(1, yaw)

    # The front and the turnout.

    @cached_property
    def _headings(self) -> Floats:
        """The front lies between the hips' and the standing feet's, and does not sway."""
        seen = self.seen
        twists = (self._knee_yaws - seen.headings + np.pi) % math.tau - np.pi
        twists -= np.array([[-1], [1]]) * self._turnouts
        of_feet = (twists * self.is_down).sum(axis=0) / np.maximum(self.is_down.sum(axis=0), 1)
        headings = seen.headings + _FEET_SHARE * of_feet.clip(-1, 1)
        for first, last, spell in self.spells:
            # Whatever the hips have gone through, the dancer comes up by the nearest way.
            before = headings[max(first - 1, 0)]
            if spell.is_posed:
                turn = math.remainder(seen.headings[last] - before, math.tau)
                headings[first : last + 1] = np.linspace(before, before + turn, last + 1 - first)
            else:
                headings[first : last + 1] = before + math.remainder(spell.front - before, math.tau)
            after = headings[last + 1 :]
            after -= math.tau * np.round((after[:1] - headings[last]) / math.tau)
        return smoothed(seen.seconds, headings, _SWAY)

    @cached_property
    def _turnouts(self) -> Floats:
        """Half of the angle between the feet, as it is over some seconds while both are down."""
        seconds = self.seen.seconds
        halves = ((self._knee_yaws[1] - self._knee_yaws[0] + np.pi / 2) % math.tau - np.pi / 2) / 2
        weights = (self.is_down.all(axis=0) & ~self.is_on_floor) + 0.02
        sums = smoothed(
            seconds, np.column_stack([weights * halves, weights]), 2 * _SHORTEST_TURNOUT
        )
        turnouts: Floats = (sums[:, 0] / sums[:, 1]).clip(0, np.radians(80))
        return turnouts

    def turnout_goals(self, usual: float) -> Iterator[Revolution]:
        """Yields the legs' twists, wherever the turnout is not the `usual` degrees or the last."""
        written = math.radians(usual)
        pieces = max(round(self.seen.seconds[-1] / _SHORTEST_TURNOUT), 1)
        for rows in np.array_split(np.arange(len(self.seen)), min(pieces, len(self.seen))):
            turnout, first = float(self._turnouts[rows].mean()), TICKS * (int(rows[0]) // TICKS)
            if abs(turnout - written) > _LEAST_TURNOUT_CHANGE / (1 if first else 2):
                written = math.radians(roundest(math.degrees(turnout), 4, DEGREES[:3]))
                span = span_of(first - TICKS, first)
                yield from (
                    Revolution(e, span, e.side * written, is_from_neutral=True) for e in LEGS
                )

    def turns(self, price: float) -> tuple[float, list[Turn]]:
        """Returns the first front, and the turns. One takes up the whole of each posed spell."""
        headings = self._headings
        edges, candidates = self.spell_edges, self.grid_with_edges
        keys = KeyFinder(headings[:, None, None], self.seen.seconds, candidates).keys(price, edges)
        keys = [key for key in keys if key in edges or not self.is_posed[key]]
        first = written = _round_front(headings[0])
        turns = []
        for start, end in pairwise(keys):
            front = _round_front(headings[end])
            is_needed = abs(headings[end] - written) > _LEAST_TURN or end in edges
            middle = (start + end) // 2
            if front != written and is_needed and self.is_on_floor[middle] == self.is_posed[middle]:
                turns.append(Turn(span_of(start, end), front - written))
                written = front
        return first, turns

    # The footprints.

    def footprints(self, price: float) -> Iterator[Footprint]:
        keys, levels = self._level_keys(price)
        for foot, stays in enumerate(self.stays):
            tip_to_ankle = float(self.seen.dancer.feet[foot].flat_ankle[2])
            if not stays or stays[0].first:  # The foot is up from the start.
                yield Footprint(FOOT[foot], Span(LONG_AGO, LONG_AGO), (0.0, 0.0, 0.0), 0.0)
            for stay in stays:
                tip = stay.place - tip_to_ankle
                for span, level in self._changes(stay, keys, levels[foot]):
                    yield Footprint(FOOT[foot], span, (tip.imag, 0.0, tip.real), 0.0, level)

    def _levels(self) -> Floats:
        """Returns each knee's bend and each foot's rise, (ticks, 2, 2).

        Both legs are at one level, which the straighter knee tells, for the other bends as it must.
        So do a heel that comes up as a step leaves it, and the knee over it. Only a lunge has two.
        """
        seen, is_down = self.seen, self.is_down
        rows = np.arange(len(seen))
        bends = np.array([seen.bends(leg) for leg in seen.dancer.legs])
        standing = np.flatnonzero(is_down.any(axis=0))
        # The engine stretches the knees for a jump by itself.
        settled = np.flatnonzero(time_from(seen.seconds, ~is_down.any(axis=0)) > _THRUST)
        settled = settled if len(settled) else standing
        least = np.interp(rows, settled, np.where(is_down, bends, np.inf).min(axis=0)[settled])
        pitch = np.interp(
            rows, standing, np.where(is_down, self._pitches, np.inf).min(axis=0)[standing]
        )
        pitch = smoothed(seen.seconds, pitch, _RISE_SMOOTHING)
        rises = np.where(pitch > _RISEN, np.where(pitch > _ON_POINTE, POINTE, DEMI), FLAT)

        left, right = (seen.joints(role) @ (1j, 0, 1) for role in ("lfoot", "rfoot"))
        is_wide = is_down.all(axis=0) & (
            np.abs(right - left) > _LUNGE_WIDTH * seen.dancer.leg_length
        )
        is_lunge = np.zeros(len(seen), dtype=bool)
        for first, stop in runs_of(is_wide & (np.abs(bends[0] - bends[1]) > _LUNGING)):
            is_lunge[first:stop] = self._lasting(first, stop) > _SHORTEST_LUNGE
        own = (
            smoothed(seen.seconds, np.where(is_lunge, bends, least).T, _BEND_SMOOTHING)
            + self.knee_biases[:, None]
        )
        levels: Floats = np.stack([own.clip(0), np.column_stack([rises, rises])], axis=-1)
        # Poses go on from the legs as they are, but named moves from standing straight.
        begins_poses = self.is_posed & ~np.roll(self.is_posed, 1)
        levels[self.is_on_floor & ~begins_poses] = 0
        return levels

    def _level_keys(self, price: float) -> tuple[list[int], list[list[Level]]]:
        """Returns the ticks on which the levels have arrived, and each foot's level on those."""
        exact = self._levels()
        landings = {stay.first for stays in self.stays for stay in stays}
        landings |= {first for first, _, spell in self.spells if spell.is_posed}
        candidates = np.union1d(self.grid, [*landings])
        finder = KeyFinder(
            exact * (1, _RISE_WEIGHT), self.seen.seconds, candidates, _QUICKEST_LEVEL
        )
        keys = finder.keys(price, landings)
        levels = [[_round_level(level)] for level in exact[0]]
        for start, tick in pairwise(keys):
            # A body cannot be lowered or raised very far in a moment.
            most = _MOST_LEVEL_CHANGE * self._lasting(start, tick) ** 2
            was = np.array([(own[-1].bend, own[-1].rise) for own in levels])
            changes = exact[tick] - was
            changes[:, 0] = changes[:, 0].clip(-most, most)
            changes[:, 1] *= most > _RISE_WEIGHT
            is_new = (np.abs(changes) @ (1, _RISE_WEIGHT)).max() > _LEAST_LEVEL_CHANGE
            for level, own in zip(was + changes, levels, strict=True):
                own.append(_round_level(level) if is_new else own[-1])
        return keys, levels

    def _changes(
        self, stay: Stay, keys: list[int], levels: list[Level]
    ) -> Iterator[tuple[Span, Level]]:
        """Yields the level that a foot lands at, and each that it then goes to, with no gaps."""
        number = bisect_left(keys, stay.first)
        time = stay.first / TICKS if stay.first else LONG_AGO
        level = levels[number]
        yield Span(time, time), level
        while number + 1 < len(keys) and keys[number] < stay.last:
            start, tick = keys[number : number + 2]
            # A foot that leaves the floor on the way goes only so far.
            share = float(ease(np.array((stay.last - start) / (tick - start))))
            reached = levels[number + 1]
            if share < 1:
                reached = level._replace(bend=level.bend + share * (reached.bend - level.bend))
            is_new = abs(reached.bend - level.bend) + abs(
                reached.rise - level.rise
            ) > _LEAST_LEVEL_CHANGE * (share < 1)
            if is_new and not self.is_on_floor[start:tick].all():
                yield Span(time, start / TICKS), level
                time, level = min(tick, stay.last) / TICKS, reached
                yield Span(start / TICKS, time), level
            number += 1
        is_endless = stay.last == len(self.seen) - 1
        yield Span(time, math.inf if is_endless else max(stay.last / TICKS, time)), level


def span_of(start: int, tick: int) -> Span:
    """Returns the beats from one tick to another. Tick 0 has the starting position."""
    return Span(start / TICKS, tick / TICKS) if tick else Span.at_start()


def _round_front(heading: float) -> float:
    return math.radians(roundest(math.degrees(heading), _FRONT_ROUNDING, DEGREES[:2]))


def _round_level(level: Floats) -> Level:
    degrees = math.degrees(level[0])
    return Level(
        float(level[1]), math.radians(5 * round(degrees / 5)) if degrees > _STRAIGHT_KNEE else 0.0
    )
