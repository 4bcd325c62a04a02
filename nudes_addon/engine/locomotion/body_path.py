"""Carries a body over its supports.

While it travels, its weight sways as a pendulum does and its knees are soft. While it is *poised*,
its weight is right over its supports and its knees are exactly as they are asked to be.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, apply, dot, length, runs_of, times_one, transposed, unit
from ...geometry.rotations import Y, about
from ...motion.easing import ease
from ...motion.filters import smoothed, upper_envelope
from ...motion.poses.balance import CARRIED, LEVEL, Ground, heading
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.segments import Poses
from .centre_of_mass import carried, pendulum_path, with_elevations, with_flights
from .floorwork import Floorwork
from .foot_roll import Roll, Sole
from .supports import FEET, SupportTrack, aloft_of
from .swing_leg import Gesture, LegPose, Swings, dorsiflexion, idle_leg

_SHIFTING = 0.3  # seconds in which a support takes the weight, or gives it up
_BRAKING = 0.4
_LEANING = 0.3  # the farthest that a partner draws the weight off its feet, in lengths of the leg
_SOFT, _EASY, _SPRUNG = np.radians([4, 7, 16])  # a knee: at its straightest, standing, taking off
_READY = np.radians(24)  # and landing; a straighter one would buckle all at once
_MOST_DORSIFLEXION = np.radians([28, 38])  # on the move, and in a plié
_IDLE_BEND, _TRAILING, _LANDING = np.radians([55, 36, 7])
_UNLOADING = 0.6  # the share of its weight that a foot gives up, midway to a new position
_MOST_EVENING = 0.06  # how far the body goes off balance to have both legs alike, in lengths of one
_LEAST_JUMP = 0.12  # by which the pelvis is up in a position in the air, likewise


class Lead(NamedTuple):
    """By sample: where a partner needs the weight to be, and how firmly, from 0 to 1."""

    places: Floats
    firmness: Floats


@dataclass(frozen=True, eq=False)
class BodyTargets:
    """What the body does above its supports, by sample."""

    facing: Floats
    poses: Poses  # the trunk and the arms
    gestures: Sequence[Gesture | None] = (None, None)
    poised: Floats | float = 0.0  # from 0 to 1
    sinking: Floats | float = 0.0  # the least bend of a standing knee
    lead: Lead | None = None
    # Samples in the air, each with the height of the body's lowest point.
    elevations: Sequence[tuple[int, float]] = ()
    in_plie: Floats | float = 0.0  # At 1 the knees are exactly as asked, even on the move.


def progress(
    dancer: Dancer,
    stays: dict[str, SupportTrack],
    carriage: BodyTargets,
    ground: Ground | None = None,
) -> Posture:
    """Some part bears weight in the first sample and in the last."""
    return _Progression(dancer, stays, carriage, ground).run()


class _Progression:
    def __init__(
        self,
        dancer: Dancer,
        stays: dict[str, SupportTrack],
        carriage: BodyTargets,
        ground: Ground | None,
    ) -> None:
        self.dancer, self.carriage, self.stays = dancer, carriage, [stays[part] for part in FEET]
        self.times = self.stays[0].times
        self.poised = carriage.poised + 0 * self.times
        self.floor = Floorwork(dancer, stays, carriage.facing)
        self.aloft = aloft_of(list(stays.values()))
        self.rolls = self.floor.tucked(
            [Roll.of(*each, self.aloft) for each in zip(dancer.feet, self.stays, strict=True)]
        )
        self.rolled = [roll.ankles() for roll in self.rolls]
        self.down = np.array([stay.down for stay in self.stays])
        standing = [
            ankles[0] - np.outer(~down, Y) * dancer.leg_length
            for ankles, down in zip(self.rolled, self.down, strict=True)
        ]
        self.swings = [
            Swings(dancer, side, stay, self._gesture(side), self.aloft, ground, standing[1 - side])
            for side, stay in enumerate(self.stays)
        ]
        self.loads = np.array([stay.load(_SHIFTING) for stay in self.stays])
        for load, stay, other in zip(self.loads, self.stays, self.stays[::-1], strict=True):
            # A step that stops takes more than its share at first, which brakes the body.
            braking = ease(stay.since / 0.06) * (1 - ease(stay.since / _BRAKING))
            load += 3 * braking * ease(stay.until / 0.3) * ease(other.until / 0.3 - 0.7) * stay.down

    def run(self) -> Posture:
        path, carriage = self._path(), self.carriage
        # Each round puts the pelvis where the last one's body would be in balance.
        masses, poses = 0.7 * carriage.poses.centre_of_mass(), self.dancer.standing
        rounds = 14 if self.floor.stays else 2 + bool(self.aloft.any() or self.poised.any())
        for turn in range(rounds):
            tops = self._tops(poses) if turn else {}
            poses, frames = self.floor.trunk(carriage.poses)
            places = self._evened(poses, path - self._steadied(masses) * LEVEL)
            origins = self._pelvis(poses, places, masses[:, 1], tops)
            legs = [
                swing.place(
                    poses, origins, frames, self._standing(side, poses, origins, frames), not turn
                )
                for side, swing in enumerate(self.swings)
            ]
            self.floor.settle(poses, origins)
            # The feet stay behind as the pelvis moves, so a poised body has a little farther to go.
            found = poses.centre_of_mass()
            masses = found + (1 / CARRIED - 1) * self.poised[:, None] * (found - masses) * LEVEL
        for swing, leg in zip(self.swings, legs, strict=True):
            swing.clear_ground(poses, leg)
        posture = Posture.of_poses(self.dancer.rest, poses, origins)
        self.floor.ease_wrists(posture)
        return posture

    def _path(self) -> Floats:
        """Of the centre of mass, over the ground."""
        bearings, leg = [roll.bearing() for roll in self.rolls], self.dancer.leg_length
        path = self._at_rest(bearings)
        if self.poised.min() < 1:
            loads, points = self.floor.bearing(self.loads, bearings)
            pressures = (loads[..., None] * points).sum(axis=0) / (
                loads.sum(axis=0)[:, None] + 1e-300
            )
            moving = pendulum_path(self.times, pressures, self.aloft, 1.1 * leg)
            path = moving + self.poised[:, None] * (path - moving)
        if lead := self.carriage.lead:
            off, most = lead.places - path, _LEANING * leg
            path += (lead.firmness * most * np.tanh(length(off) / most))[:, None] * unit(off)
        return path

    def _at_rest(self, bearings: list[Floats]) -> Floats:
        """Over the feet. One that goes to a gesture gives up its share as it goes."""
        moments, total = np.zeros((len(self.times), 3)), 1e-300 + 0 * self.times
        for swing, points in zip(self.swings, bearings, strict=True):
            way, kept = swing.way, np.ones(len(self.times))
            kept[way.rows] -= _UNLOADING * way.is_step * np.sin(np.pi * way.part) ** 2
            moments += kept[:, None] * way.carried(points * LEVEL)
            total += kept * way.carried(np.ones(len(self.times)))
        places: Floats = moments / total[:, None]
        return places

    def _steadied(self, masses: Floats) -> Floats:
        """The pelvis makes way for what is held out, but not for each swing of a leg."""
        steady = smoothed(self.times, masses, 0.7)
        result: Floats = steady + self.poised[:, None] * (masses - steady)
        return result

    def _gesture(self, side: int) -> Gesture:
        if gesture := self.carriage.gestures[side]:
            return gesture
        stay = self.stays[side]
        is_idle = (self.times < stay.starts[0] - _SHIFTING) | (
            self.times > stay.ends[-1] + _SHIFTING
        )
        return self.floor.gesture(Gesture(idle_leg(0 * self.times + _IDLE_BEND), is_idle))

    def _heights(
        self, poses: Poses, places: Floats, bends: Sequence[Floats], stage: int = 1
    ) -> Floats:
        """By leg and sample, the pelvis's height that gives this bend; infinite if it is free.

        The heel is at that stage of its play.
        """
        found = []
        for leg, ankles, bend in zip(self.dancer.legs, self.rolled, bends, strict=True):
            hips = poses.joint(leg.parts[0])
            apart = (hips + places - ankles[stage]) * LEVEL
            rise = np.sqrt(np.maximum(leg.span(bend) ** 2 - dot(apart, apart), 0))
            found.append(ankles[stage, :, 1] + rise - hips[:, 1])
        return np.where(self.down, found, np.inf)

    def _ceilings(self, poses: Poses, places: Floats, bends: Sequence[Floats]) -> Floats:
        """The highest that the pelvis can be. A heel comes up for it only if that really helps."""
        flat, raised = (
            np.where(self.down, self._heights(poses, places, bends, e), 0) for e in (0, 1)
        )
        moves = np.array([length(ankles[1] - ankles[0]) for ankles in self.rolled]) + 1e-9
        helped = flat + (raised - flat) * ease(2 * (raised - flat) / moves)
        ceilings: Floats = np.where(self.down, np.minimum(helped, raised), np.inf).min(axis=0)
        return ceilings

    @property
    def _bends(self) -> list[Floats]:
        return [np.maximum(stay.bends, self.carriage.sinking) for stay in self.stays]

    def _evened(self, poses: Poses, places: Floats) -> Floats:
        """A knee bends far for a few millimetres, so two like legs are given the same reach."""
        both, bends, leg = self.down.all(axis=0), self._bends, self.dancer.leg_length
        if not (both & (self.poised > 0)).any():
            return places
        left, right = (
            poses.joint(e.parts[0]) - ankles[1]
            for e, ankles in zip(self.dancer.legs, self.rolled, strict=True)
        )
        apart = (right - left) * LEVEL
        shift, most = 0 * self.times, _MOST_EVENING * leg + 0.3 * length(apart)
        for _ in range(4):
            lower, higher = np.where(
                both, self._heights(poses, places + shift[:, None] * unit(apart), bends), 0
            )
            shift = (shift + 0.95 * (higher - lower) * leg / (length(apart) + 1)).clip(-most, most)
        # Legs that are meant to be unlike are left so, as are those that it would not make alike.
        shift *= (1 - ease(np.abs(bends[0] - bends[1]) / 0.1)) * ease(3 - 3 * np.abs(shift) / most)
        shifts = shift[:, None] * unit(apart)
        # There is no time to shift again while the weight only passes over both.
        for first, stop in runs_of(both):
            if self.times[stop - 1] - self.times[first] < _SHIFTING:
                shifts[first:stop] = shifts[first]
        carried = [swing.way.carried(shifts) for swing in self.swings]
        evened: Floats = places + self.poised[:, None] * np.where(self.down[1, :, None], *carried)
        return evened

    def _tops(self, poses: Poses) -> dict[int, float]:
        """By sample, the height of the pelvis in each position in the air."""
        if not self.carriage.elevations:
            return {}
        dancer, lowest = self.dancer, poses.lowest(poses.turns)
        least = dancer.standing.joints[dancer.trunk[0]][0, 1] + _LEAST_JUMP * dancer.leg_length
        return {row: max(height - lowest[row], least) for row, height in self.carriage.elevations}

    def _pelvis(
        self, poses: Poses, places: Floats, masses: Floats, tops: dict[int, float]
    ) -> Floats:
        places, leg, moving = self.floor.places(places), self.dancer.leg_length, 1 - self.poised
        soft = [moving * (_SOFT + _LANDING * roll.landing) for roll in self.rolls]
        ceilings = self._ceilings(poses, places, soft)
        level = self._exact_level(poses, places)
        if moving.any():
            least = np.maximum(_EASY * moving, self.carriage.sinking)
            bends = [
                np.maximum(r.stay.bends, least + 2 * _LANDING * r.landing * moving)
                for r in self.rolls
            ]
            # A foot that has little of the weight does not draw the body down to its own level.
            slack = 0.3 * leg * (1 - ease(2 * self.loads / (self.loads.max(axis=0) + 1e-300)))
            wishes = np.minimum((self._heights(poses, places, bends) + slack).min(axis=0), ceilings)
            smooth = carried(self.times, wishes, ceilings, leg)
            exactness = np.maximum(self.poised, self.carriage.in_plie)
            level = smooth + exactness * np.where(np.isfinite(level), level - smooth, 0)
        if self.aloft.any():
            sprung = [np.where(e.since < e.until, _READY, _SPRUNG) for e in self.stays]
            reaches = self._heights(poses, places, sprung).min(axis=0)
            reaches = np.where(np.isfinite(reaches), reaches, level)
            level = with_flights(self.times, level, self.aloft, reaches, masses, leg)
            level = with_elevations(self.times, level, self.aloft, tops)
        origins: Floats = (
            places + np.minimum(self.floor.level(poses, places, level), ceilings)[:, None] * Y
        )
        return origins

    def _exact_level(self, poses: Poses, places: Floats) -> Floats:
        """That of the lower leg. A leg that lifts or lands hands it over by degrees."""
        heights, both = self._heights(poses, places, self._bends), self.down.all(axis=0)
        lower = np.subtract(*np.where(both, heights, 0))
        level: Floats = heights.min(axis=0)
        for swing, sense in zip(self.swings, (-1, 1), strict=True):
            level -= swing.way.carried((sense * lower).clip(0)) * ~swing.way.down
        return level

    def _standing(self, side: int, poses: Poses, origins: Floats, frames: Floats) -> LegPose:
        """Where the shin would lean too far over the foot, the heel comes up."""
        raised = self._trailing(side, origins + poses.joint(self.dancer.legs[side].parts[0]))
        pose = self._over(side, self.rolls[side].sole(raised), poses, origins, frames)
        most = np.interp(self.poised, (0, 1), _MOST_DORSIFLEXION)
        for _ in range(4):
            excess = (dorsiflexion(pose.foot) - most) * self.down[side]
            if excess.max() < 0.02:
                break
            raised += 0.9 * upper_envelope(self.times, excess, 0.2)
            pose = self._over(side, self.rolls[side].sole(raised), poses, origins, frames)
        return pose

    def _trailing(self, side: int, hips: Floats) -> Floats:
        """How much higher a heel must come for its knee to go on bending into the next step."""
        roll, leg = self.rolls[side], self.dancer.legs[side]
        # Crossed behind the other, its knee would bend into that one's calf.
        across = -leg.side * dot(
            self.rolled[side][0] - hips, heading(self.carriage.facing + np.pi / 2)
        )
        room = 1 - ease(across / (0.15 * self.dancer.leg_length) - 0.5)
        wanted = leg.span(_EASY + (_TRAILING - _EASY) * room * roll.pushing**4)
        gaps = length(hips - self.rolled[side]) - wanted
        # Each stretch of the roll counts for as much of it as the leg is too short in.
        gains, moves = gaps[:-1] - gaps[1:], length(np.diff(self.rolled[side], axis=0)) + 1e-9
        shares = (gaps[:-1] / np.maximum(gains, 0.5 * moves)).clip(0, 1) * ease(2 * gains / moves)
        raised: Floats = shares.mean(axis=0) * roll.play()
        return raised

    def _over(
        self, side: int, sole: Sole, poses: Poses, origins: Floats, frames: Floats
    ) -> LegPose:
        """The knee bends over the foot."""
        leg, unturn, knees = self.dancer.legs[side], transposed(frames), self.stays[side].knees
        vector = apply(unturn, sole.ankles - origins - poses.joint(leg.parts[0]))
        across = apply(about(Y, knees), sole.foot[:, :, 0]) if knees.any() else sole.foot[:, :, 0]
        pole = np.cross(unit(vector), apply(unturn, across))
        pole = self.floor.knee_pole(side, pole, unturn, poses, origins)
        angles = leg.reaching(vector, leg.swivel_toward(unit(vector), pole))
        shin = frames @ times_one(leg.frames(angles)[1], leg.alignments[1])
        return LegPose(angles, transposed(shin) @ sole.foot, transposed(sole.foot) @ sole.toes)
