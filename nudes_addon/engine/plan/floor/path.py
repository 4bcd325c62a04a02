"""Where a spell's keys take the body, and where each support stays meanwhile.

All is in the spell's own room, whose origin is on the floor under the pelvis as the spell begins,
and whose z is the dancer's front then.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....geometry.arrays import Floats, cross, transposed
from ....geometry.ellipsoids import Ellipsoids
from ....geometry.rotations import Y, to_rotation_vector
from ....motion.filters import smoothed
from ....motion.monotone import MonotoneSpline
from ....motion.poses.balance import LEVEL
from ....motion.poses.dancer import Dancer
from ...locomotion.supports import FEET
from ..curves.timing import rows_in
from .anatomy import footings_of
from .itinerary import Key, Spell
from .posing import planted_yaw, posture_of, rows_of
from .shapes import ELBOWS, HANDS, HEAD, KNEES, LIMB_OF, TRUNK_SUPPORTS, other_side

_SAMPLES = 8  # The path is followed through so many samples in each transition.
_CORNER_TIME = 0.15  # Seconds in which it rounds a corner, as one support takes over from another.
# If both of a pair must step, each takes this share of the transition, and the left goes first.
_STEP_SHARE = 0.5
# A knee comes down a shin's length from where its foot really is, and an elbow likewise.
_END_OF = dict(zip((*KNEES, *ELBOWS), (*FEET, *HANDS), strict=True))


class Stay(NamedTuple):
    """A support is on the floor.

    Attributes:
        place: Where its point is, or None if it rolls or slides.
        yaw: The way that a planted hand or foot points.
    """

    support: str
    start: float
    end: float
    place: Floats | None = None
    yaw: float = 0.0


class Swing(NamedTuple):
    """A support is lifted from one place to the next."""

    support: str
    start: float
    end: float


class Path:
    """The rough movement of one spell.

    Attributes:
        rows: Its poses at any times, as `posing` has them.
        travel: The level vector from where it begins to where it ends.
        stays, swings: What each support does.
    """

    def __init__(self, dancer: Dancer, spell: Spell) -> None:
        self._dancer = dancer
        self._keys = keys = spell.keys
        key_times = np.array([key.time for key in keys])
        yaws = np.array([key.yaw for key in keys])
        self.rows = MonotoneSpline(key_times, rows_of(dancer, [k.way.node for k in keys], yaws))

        phases = np.arange((len(keys) - 1) * _SAMPLES + 1) / _SAMPLES
        times = np.interp(phases, np.arange(len(keys)), key_times)
        shapes = posture_of(dancer, self.rows.at(times)).ellipsoids()
        origins = self._origins(shapes)
        self._origins_by_time = MonotoneSpline(times, origins)
        self.travel: Floats = origins[-1] * LEVEL

        at_keys = shapes.only(slice(None, None, _SAMPLES))
        at_keys = at_keys._replace(centres=at_keys.centres + origins[::_SAMPLES, None])
        self.stays: list[Stay] = []
        self.swings: list[Swing] = []
        for support, footing in footings_of(dancer).items():
            places = footing.point(at_keys) * LEVEL
            if support in _END_OF:
                end = _END_OF[support]
                places += self._offsets(end, footings_of(dancer)[end].point(at_keys) * LEVEL)
            self._follow(support, places)

    def origins(self, times: Floats) -> Floats:
        """Returns the pelvis's places (S, 3)."""
        return smoothed(times, self._origins_by_time.at(times), _CORNER_TIME)

    def _origins(self, shapes: Ellipsoids) -> Floats:
        """Returns the pelvis's places with which what stays on the floor does not slip.

        `shapes` are the poses in the samples, with the pelvis at the origin.
        """
        footings = footings_of(self._dancer)
        lowest = shapes.lowest()
        depths = {name: -lowest[:, each.parts].min(axis=1) for name, each in footings.items()}
        slips = {support: self._slips(support, shapes) for support in footings}

        def height(number: int) -> float:
            bears = sorted(self._keys[number].pose.bears)
            if not bears:
                return float(-lowest[number * _SAMPLES].min())
            return float(np.mean([depths[each][number * _SAMPLES] for each in bears]))

        pieces = [height(0) * Y[None]]
        shares = np.linspace(0, 1, _SAMPLES + 1)[1:, None]
        for number, (before, key) in enumerate(pairwise(self._keys)):
            start = pieces[-1][-1]
            first = number * _SAMPLES
            anchors = _anchors(before, key)
            piece = start + shares * self._in_room(key.way.shift, key)
            if anchors:
                steps = np.mean([slips[e][first : first + _SAMPLES] for e in anchors], axis=0)
                piece -= np.cumsum(steps, axis=0)
                depth = np.mean([depths[e][first : first + _SAMPLES + 1] for e in anchors], axis=0)
                piece[:, 1] = start[1] + depth[1:] - depth[0]
            piece += shares * (height(number + 1) - piece[-1, 1]) * Y
            pieces.append(piece)
        return np.concatenate(pieces)

    def _slips(self, support: str, shapes: Ellipsoids) -> Floats:
        """Returns how far a support would skid between samples, if the pelvis stayed put."""
        footing = footings_of(self._dancer)[support]
        slips = np.diff(footing.point(shapes), axis=0)
        if support in TRUNK_SUPPORTS:
            rolling = shapes.only(slice(None), footing.part)
            turns = rolling.orientations
            spins = to_rotation_vector(turns[1:] @ transposed(turns[:-1]))
            to_floor = rolling.bottoms() - rolling.centres
            slips += cross(spins, (to_floor[1:] + to_floor[:-1]) / 2)
        level: Floats = slips * LEVEL
        return level

    def _in_room(self, vector: complex, key: Key) -> Floats:
        """Takes leg lengths against the front that the dancer has at a key to a vector (3,)."""
        turned = vector * self._dancer.leg_length * np.exp(1j * key.yaw)
        return np.array([turned.imag, 0, turned.real])

    def _offsets(self, support: str, places: Floats) -> Floats:
        """Returns how far a support is planted from its `places` in each key's pose."""
        times = np.array([key.time for key in self._keys])
        offsets = np.zeros_like(places)
        for stay in self.stays:
            if stay.support == support and stay.place is not None:
                keys = rows_in(times, stay.start, stay.end + 1e-6)
                offsets[keys] = stay.place - places[keys]
        return offsets

    def _follow(self, support: str, places: Floats) -> None:
        """Adds one support's stays and swings. `places` are its point's, in each key's pose."""
        stays = list(self._stays_by_transition(support, places))
        for stay in stays:
            last = self.stays[-1] if self.stays else None
            goes_on = last and last.support == support and last.end == stay.start
            if last and goes_on and last.place is stay.place:
                self.stays[-1] = last._replace(end=stay.end)
            else:
                self.stays.append(stay)

    def _stays_by_transition(self, support: str, places: Floats) -> Iterator[Stay]:
        planted: Stay | None = None
        for number, (before, key) in enumerate(pairwise(self._keys)):
            way = key.way
            if support not in before.pose.supports & key.pose.supports:
                planted = None
                continue
            if support not in before.pose.planted:
                planted = None
            elif planted is None:
                planted = self._planted(support, before, places[number])

            if support in way.steps:
                swing = _swing(support, before, key)
                self.swings.append(swing)
                if planted:
                    yield planted._replace(start=before.time, end=swing.start)
                place = places[number + 1] + self._in_room(way.lead, key)
                planted = self._planted(support, key, place)
                yield planted._replace(start=swing.end, end=key.time)
            elif planted and support in key.pose.planted - way.slides:
                yield planted._replace(start=before.time, end=key.time)
            else:
                planted = None
                yield Stay(support, before.time, key.time)

    def _planted(self, support: str, key: Key, place: Floats) -> Stay:
        yaw = key.yaw
        side = LIMB_OF[support].number
        if support in HANDS:
            yaw += planted_yaw(self._dancer.arms[side], key.pose.arms[side], is_arm=True)
        elif support in FEET:
            yaw += planted_yaw(self._dancer.legs[side], key.pose.legs[side], is_arm=False)
        return Stay(support, key.time, key.time, place, yaw)


def _anchors(before: Key, key: Key) -> list[str]:
    """Returns the supports that stay most firmly in a transition. The body moves over them."""
    shared = (before.pose.supports & key.pose.supports) - {HEAD}
    staying = shared - key.way.steps - key.way.slides
    planted = staying & before.pose.planted & key.pose.planted
    bearing = before.pose.bears & key.pose.bears
    choices = (planted & bearing, staying & bearing, planted, staying, shared & bearing, shared)
    return sorted(next((choice for choice in choices if choice), ()))


def _swing(support: str, before: Key, key: Key) -> Swing:
    start, end = before.time, key.time
    if other_side(frozenset([support])) <= key.way.steps:
        lasting = _STEP_SHARE * (end - start)
        is_first = LIMB_OF[support].side < 0
        start, end = (start, start + lasting) if is_first else (end - lasting, end)
    return Swing(support, start, end)
