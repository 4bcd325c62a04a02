"""Carries a body over its supports."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, apply, dot, length, times_one, transposed, unit
from ...geometry.rotations import Y
from ..balance import LEVEL, heading
from ..dancer import Dancer
from ..dancing.stances import pelvis_heights
from ..feet import DEMI
from ..flow import ease
from ..posture import Posture
from ..segments import Poses
from ..smoothing import blurred, covering
from .floorwork import Floorwork
from .soles import Roll, Sole
from .supports import FEET, Ground, Stay, Support, Swivel, stay_of, swivelled
from .swings import Gesture, LegPose, Swings, dorsiflexion, idle_leg
from .weight import carried, swayed, with_flights

_SHIFTING = 0.3  # seconds in which a support takes the weight, or gives it up
_BRAKING = 0.4
_LEANING = 0.3  # the farthest that a partner draws the weight off its feet, in lengths of the leg
_SOFT, _EASY, _SPRUNG = np.radians([4, 7, 16])  # a knee: at its straightest, standing, taking off
_MOST_DORSIFLEXION = np.radians(28)
_IDLE_BEND, _TRAILING, _LANDING = np.radians([55, 36, 7])


class Lead(NamedTuple):
    """By sample: where a partner needs the weight to be, and how firmly, from 0 to 1."""

    places: Floats
    firmness: Floats


@dataclass(frozen=True, eq=False)
class Carriage:
    """What the body does above its supports, by sample."""

    facing: Floats
    poses: Poses  # the trunk and the arms
    gestures: Sequence[Gesture | None] = (None, None)
    poised: Floats | None = None  # from 0 to 1: how fully it is at rest over its supports
    swivels: Sequence[Swivel] = ()
    sinking: Floats | float = 0.0  # the least bend of a standing knee
    lead: Lead | None = None


def progress(
    dancer: Dancer,
    supports: list[Support],
    times: Floats,
    carriage: Carriage,
    ground: Ground | None = None,
) -> Posture:
    """The supports and times are as `on_samples` gives them. Some
    part bears weight in the first sample and in the last.
    """
    return _Progression(dancer, supports, times, carriage, ground).run()


class _Progression:
    def __init__(
        self,
        dancer: Dancer,
        supports: list[Support],
        times: Floats,
        carriage: Carriage,
        ground: Ground | None,
    ) -> None:
        self.dancer, self.times, self.carriage, self.ground = dancer, times, carriage, ground
        self.stays = [
            stay_of(
                [each for each in supports if each.part == part]
                or [_long_ago(part, times, supports)],
                times,
                carriage.facing,
                lambda rises, foot=foot: foot.bearing(np.maximum(rises, DEMI)),  # type: ignore[misc]
            )
            for part, foot in zip(FEET, dancer.feet, strict=True)
        ]
        for side, (swivel, foot) in enumerate(zip(carriage.swivels, dancer.feet, strict=False)):
            ball = foot.bearing(np.maximum(self.stays[side].rises, DEMI))
            self.stays[side] = swivelled(self.stays[side], swivel, ball, 0.85 * foot.length)
        self.floor = Floorwork(dancer, supports, self.stays, carriage.facing)
        self.aloft = _aloft([*self.stays, *self.floor.stays.values()])
        self.rolls = self.floor.tucked(
            [Roll.of(*each, self.aloft) for each in zip(dancer.feet, self.stays, strict=True)]
        )
        self.rolled = [roll.ankles() for roll in self.rolls]
        self.down = np.array([stay.down for stay in self.stays])
        self.loads = np.array([stay.load(_SHIFTING) for stay in self.stays])
        for load, stay, other in zip(self.loads, self.stays, self.stays[::-1], strict=True):
            # A step that stops takes more than its share at first, which brakes the body.
            braking = ease(stay.since / 0.06) * (1 - ease(stay.since / _BRAKING))
            load += 3 * braking * ease(stay.until / 0.3) * ease(other.until / 0.3 - 0.7) * stay.down

    def run(self) -> Posture:
        dancer, times, poised = self.dancer, self.times, self.carriage.poised
        loads, points = self.floor.bearing(self.loads, [roll.bearing() for roll in self.rolls])
        pressures = (loads[..., None] * points).sum(axis=0) / (loads.sum(axis=0)[:, None] + 1e-300)
        pins = 0 * times if poised is None else poised
        path = swayed(times, pressures, self.aloft, 1.1 * dancer.leg_length, pins)
        if lead := self.carriage.lead:
            off, most = lead.places - path, _LEANING * dancer.leg_length
            path += (lead.firmness * most * np.tanh(length(off) / most))[:, None] * unit(off)
        # Each round puts the pelvis where the last one's body would be in balance.
        masses = 0.7 * self.carriage.poses.centre_of_mass()
        for turn in range(14 if self.floor.stays else 2 + self.aloft.any()):
            places = path - self._steadied(masses) * LEVEL
            poses, frames = self.floor.trunk(self.carriage.poses)
            origins = self._pelvis(poses, places, masses[:, 1])
            swings = [
                Swings(dancer, s, self.stays[s], self.aloft, frames, self.ground) for s in (0, 1)
            ]
            legs = [
                swing.place(
                    poses,
                    origins,
                    self._standing(swing, poses, origins),
                    self._gesture(s),
                    not turn,
                )
                for s, swing in enumerate(swings)
            ]
            self.floor.settle(poses, origins)
            masses = poses.centre_of_mass()
        for swing, leg in zip(swings, legs, strict=True):
            swing.go_round(poses, origins, leg, self._gesture(swing.side).keys)
        posture = Posture.of_poses(dancer.rest, poses, origins)
        self.floor.ease_wrists(posture)
        return posture

    def _steadied(self, masses: Floats) -> Floats:
        """The pelvis makes way for what is held out, but not for each swing of a leg."""
        steady, poised = blurred(self.times, masses, 0.7), self.carriage.poised
        return steady if poised is None else steady + poised[:, None] * (masses - steady)

    def _gesture(self, side: int) -> Gesture:
        if gesture := self.carriage.gestures[side]:
            return gesture
        stay = self.stays[side]
        is_idle = (self.times < stay.starts[0]) | (self.times > stay.ends[-1])
        return self.floor.gesture(Gesture(idle_leg(0 * self.times + _IDLE_BEND), 1.0 * is_idle))

    def _pelvis(self, poses: Poses, places: Floats, masses: Floats) -> Floats:
        def heights(bends: list[Floats]) -> Floats:
            legs = zip(self.dancer.legs, self.rolled, bends, strict=True)
            found = [
                pelvis_heights(leg, poses.joint(leg.parts[0]) + places, ankles[1], bend)
                for leg, ankles, bend in legs
            ]
            return np.where(self.down, found, np.inf)

        places = self.floor.places(places)
        least = np.maximum(_EASY, self.carriage.sinking)
        wishes = heights(
            [np.maximum(r.stay.bends, least + 2 * _LANDING * r.landing) for r in self.rolls]
        )
        ceilings = heights([_SOFT + _LANDING * roll.landing for roll in self.rolls]).min(axis=0)
        # A foot that has little of the weight does not draw the body down to its own level.
        slack = 0.3 * self.dancer.leg_length * (1 - ease(2 * self.loads / _most(self.loads)))
        level = carried(
            self.times,
            np.minimum((wishes + slack).min(axis=0), ceilings),
            ceilings,
            self.dancer.leg_length,
        )
        if self.aloft.any():
            reaches = heights([np.array(_SPRUNG)] * 2).min(axis=0)
            reaches = np.where(np.isfinite(reaches), reaches, level)
            level = with_flights(
                self.times, level, self.aloft, reaches, masses, self.dancer.leg_length
            )
        origins: Floats = (
            places + np.minimum(self.floor.level(poses, places, level), ceilings)[:, None] * Y
        )
        return origins

    def _standing(self, swings: Swings, poses: Poses, origins: Floats) -> LegPose:
        """Where the shin would lean too far over the foot, the heel comes up."""
        side = swings.side
        raised = self._trailing(side, origins + poses.joint(swings.leg.parts[0]))
        pose = self._over(swings, self.rolls[side].sole(raised), poses, origins)
        for _ in range(4):
            excess = (dorsiflexion(pose.foot) - _MOST_DORSIFLEXION) * self.down[side]
            if excess.max() < 0.05:
                break
            raised += 0.9 * covering(self.times, excess, 0.2)
            pose = self._over(swings, self.rolls[side].sole(raised), poses, origins)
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

    def _over(self, swings: Swings, sole: Sole, poses: Poses, origins: Floats) -> LegPose:
        """The knee bends over the foot."""
        leg, unturn = swings.leg, transposed(swings.frames)
        vector = apply(unturn, sole.ankles - origins - poses.joint(leg.parts[0]))
        pole = np.cross(unit(vector), apply(unturn, sole.foot[:, :, 0]))
        pole = self.floor.knee_pole(swings.side, pole, unturn, poses, origins)
        angles = leg.reaching(vector, leg.swivel_toward(unit(vector), pole))
        shin = swings.frames @ times_one(leg.frames(angles)[1], leg.alignments[1])
        return LegPose(angles, transposed(shin) @ sole.foot, transposed(sole.foot) @ sole.toes)


def _long_ago(part: str, times: Floats, supports: list[Support]) -> Support:
    """For a foot that never comes down."""
    return Support(part, times[0] - 11, times[0] - 10, supports[0].place, supports[0].yaw)


def _most(loads: Floats) -> Floats:
    most: Floats = loads.max(axis=0) + 1e-300
    return most


def _aloft(stays: list[Stay]) -> Flags:
    """By the span after each sample."""
    aloft: Flags = ~np.any([stay.down & (stay.until > 0) for stay in stays], axis=0)
    aloft[-1] = False
    return aloft
