"""A leg on its way from one stance to the next.

It moves by its joints, and leaves and arrives at the speeds that they have on the ground, so the
knee neither snaps nor stalls.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...body.limits import excess, within_limits
from ...geometry.arrays import Flags, Floats, Indices, apply, times_one, transposed, unit
from ...geometry.rotations import X, Y, about, blended
from ..dancer import Dancer
from ..dancing.detours import depth_in, detours, pushed
from ..dancing.legs import lifted
from ..flow import Spans, ease
from ..limbs import Angles
from ..segments import Poses
from ..smoothing import covering
from .supports import Ground, Stay

_CARRYING = 0.45  # seconds for which a joint's speed carries on
_YIELDING = 0.3  # and in which a leg goes from its stance to its gesture
_CLEARANCE = 0.016  # in lengths of the leg
_STRAIGHT = np.radians(3)
_MOST_LIFT, _TOES_UP, _MOST_FLEXED = np.radians([80, 16, 25])


class LegPose(NamedTuple):
    """By sample."""

    angles: Angles
    foot: Floats  # against the shin
    toes: Floats  # against the foot


class Gesture(NamedTuple):
    """What a leg does while it is free, and how fully, from 0 to 1."""

    pose: LegPose
    weight: Floats
    yielding: float = _YIELDING
    heights: Floats | float = np.inf  # of its foot, which may brush the ground
    keys: Sequence[int] = ()  # the samples in which it must be as it is given
    stiffness: Floats | float = 1.0  # at 1 it swings wider to clear the ground; at 0 it bends


def dorsiflexion(foot: Floats) -> Floats:
    """Of a foot against its shin: how far it is drawn up past square."""
    return np.arctan2(-foot[:, 1, 1], -foot[:, 2, 1])


def _mixed(first: Angles, second: Angles, share: Floats) -> Angles:
    own, theirs = np.column_stack(first), np.column_stack(second)
    mixed = own + share[:, None] * (theirs - own)
    return Angles(unit(mixed[:, :3]), mixed[:, 3], mixed[:, 4])


def idle_leg(bend: Floats) -> LegPose:
    """In line with the trunk."""
    turns = (np.tile(each, (len(bend), 1, 1)) for each in (about(X, -1.0), np.eye(3)))
    return LegPose(Angles(np.tile(-Y, (len(bend), 1)), 0 * bend, bend), *turns)


@dataclass(eq=False)
class Swings:
    """One leg's. `frames` are those that its angles are against, by sample."""

    dancer: Dancer
    side: int
    stay: Stay
    aloft: Flags  # by the span after each sample
    frames: Floats
    ground: Ground | None

    def __post_init__(self) -> None:
        self.leg, self.foot = self.dancer.legs[self.side], self.dancer.feet[self.side]
        stay, times = self.stay, self.stay.times
        self.rows = np.flatnonzero(~stay.down)
        self.number = np.searchsorted(stay.starts, times[self.rows])  # of the stance ahead
        self.after = times[self.rows] - np.append(-np.inf, stay.ends)[self.number]
        self.before = np.append(stay.starts, np.inf)[self.number] - times[self.rows]
        self.left, self.met = (
            np.searchsorted(times, each - 1e-9).clip(0, len(times) - 1)
            for each in (times[self.rows] - self.after, times[self.rows] + self.before)
        )
        # One that never lands, or was never down, is half way once it is well off the ground.
        self.is_step = np.isfinite(self.after + self.before)
        self.left = np.where(np.isfinite(self.after), self.left, self.met)
        self.met = np.where(np.isfinite(self.before), self.met, self.left)
        after, before = (
            np.where(self.is_step, each, each.clip(max=_YIELDING))
            for each in (self.after, self.before)
        )
        self.part = after / (after + before)
        # The gesture's share, and its heights and stiffness.
        self.given = self.brushing = self.stiffness = 0 * self.part
        grounded = np.append(0, np.cumsum(~self.aloft))
        self.is_jump = self.is_step & (grounded[self.left] == grounded[self.met])

    def place(
        self, poses: Poses, origins: Floats, standing: LegPose, gesture: Gesture, is_rough: bool
    ) -> LegPose:
        """Gives the whole of the leg's movement. `standing` holds where it is down.

        A rough one takes no heed of the ground.
        """
        pose = LegPose(standing.angles.copy(), standing.foot.copy(), standing.toes.copy())
        if len(self.rows):
            free = self._with_gesture(self._swung(standing), gesture)
            free = self._lifted(poses, origins, free, is_rough)
            pose.angles.put(self.rows, free.angles)
            pose.foot[self.rows], pose.toes[self.rows] = free[1:]
        self._put(poses, self.frames, pose)
        return pose

    def go_round(self, poses: Poses, origins: Floats, pose: LegPose, fixed: Sequence[int]) -> None:
        """Keeps it out of the ground and the other leg."""
        if not len(self.rows):
            return
        leg, other, times = self.leg, self.dancer.legs[1 - self.side], self.stay.times
        self._clear_ground(poses, origins, pose)
        keys = np.unique([0, *self.left, *self.met, *fixed, len(times) - 1])

        def depth(rows: Indices, push: Floats) -> Floats:
            trial = poses.only(rows, [self.dancer.trunk[0], *other.parts])
            moved = pushed(pose.angles.only(rows), push)
            self._put(trial, self.frames[rows], LegPose(moved, pose.foot[rows], pose.toes[rows]))
            return depth_in(trial.ellipsoids(other.parts), leg, trial)

        spans = Spans.of(times[keys], times)
        moving = np.isin(np.arange(len(keys) - 1), spans.index[self.rows])
        spans = Spans(spans.times, spans.index, (spans.part + spans.eased) / 2)
        ways = [
            0.75 * leg.sided(np.cos(each), 0, np.sin(each)) for each in (0, 0.8, -0.8, 1.6, -1.6)
        ]
        push = detours(leg, spans, moving, ways, depth, depth(keys, np.zeros((len(keys), 3))))
        # In a jump the other leg gives way too.
        push[self.rows[self.is_jump]] *= 1 if self.side else 0.5
        if push.any():
            pose.angles.put(self.rows, pushed(pose.angles, push).only(self.rows))
            self._clear_ground(poses, origins, pose)
        self._put(poses, self.frames, pose)

    def _clear_ground(self, poses: Poses, origins: Floats, pose: LegPose) -> None:
        free = LegPose(pose.angles.only(self.rows), pose.foot[self.rows], pose.toes[self.rows])
        for _ in range(1 if self.ground is None else 3):
            free = self._raised(free, self._shortfalls(poses, origins, free))
        if self._limit_ankle(free):
            free = self._raised(free, self._shortfalls(poses, origins, free))
        pose.angles.put(self.rows, free.angles)
        pose.foot[self.rows] = free.foot

    def _limit_ankle(self, pose: LegPose) -> bool:
        """Tells whether there was any need."""
        rest, declared = self.dancer.rest, self.foot.declared
        limits = rest.figure.joints[rest.tree.joint[self.foot.part]].limits
        if not limits or rest.tree.parent[self.foot.part] != self.leg.parts[1]:
            return False
        turns = times_one(pose.foot, declared)
        rows = excess(turns, limits).max(axis=1) > 0.1
        share = ease(np.minimum(self.after, self.before)[rows] / 0.03)
        pose.foot[rows] = (
            blended(turns[rows], within_limits(turns[rows], limits), share) @ declared.T
        )
        return bool(rows.any())

    def _put(self, poses: Poses, frames: Floats, pose: LegPose) -> None:
        foot = self.dancer.place_leg(poses, self.leg, frames, pose.angles) @ pose.foot
        self.foot.place(poses, foot, foot @ pose.toes)

    def _swung(self, standing: LegPose) -> LegPose:
        times, left, met = self.stay.times, self.left, self.met
        values = np.column_stack(standing.angles)

        def speed(row: Indices, step: int) -> Floats:
            other = (row + step).clip(0, len(times) - 1)
            result: Floats = (values[other] - values[row]) * self.stay.down[other, None]
            result /= (times[other] - times[row] + 1e-12)[:, None]
            return result

        def carried(speeds: Floats, time: Floats, bends: Floats) -> Floats:
            """A knee that is straightening slows, so as to stop short of straight."""
            lasting = np.minimum(self.after + self.before, _CARRYING)[:, None] + 0 * speeds
            room = 4 * (bends - _STRAIGHT).clip(1e-6)
            lasting[:, 4] = np.minimum(lasting[:, 4], room / (-speeds[:, 4]).clip(1e-9))
            time = np.minimum(time[:, None], lasting)
            result: Floats = speeds * time * (1 - time / lasting) ** 2
            return result

        swung = values[left] + ease(self.part)[:, None] * (values[met] - values[left])
        swung += carried(speed(left, -1), self.after, values[left, 4])
        swung += carried(-speed(met, 1), self.before, values[met, 4])
        angles = Angles(unit(swung[:, :3]), swung[:, 3], swung[:, 4].clip(_STRAIGHT / 2))
        foot = blended(standing.foot[left], standing.foot[met], ease(self.part / 0.6))
        # The toes straighten as they leave, and bend again only for landing on them.
        toes = blended(standing.toes[left], np.eye(3), ease(self.part / 0.45))
        toes = blended(toes, standing.toes[met], ease(2 * self.part - 1))
        if self.is_jump.any():  # the leg stretches and the foot points
            stretch = 0.85 * self.is_jump * ease(3 * np.minimum(self.part, 1 - self.part))
            angles.bend[:] += stretch * (_STRAIGHT - angles.bend).clip(max=0)
            foot = blended(foot, np.eye(3), stretch)
        return LegPose(angles, foot, toes)

    def _with_gesture(self, swung: LegPose, gesture: Gesture) -> LegPose:
        rows, lasting = self.rows, np.minimum((self.after + self.before) / 2, gesture.yielding)
        share = gesture.weight[rows] * ease(np.minimum(self.after, self.before) / lasting)
        self.given, self.brushing = share, (gesture.heights + 0 * gesture.weight)[rows]
        self.stiffness = ease(2 * share - 0.5) * (gesture.stiffness + 0 * gesture.weight)[rows]
        if not share.any():
            return swung
        turns = (
            blended(a, b[rows], share) for a, b in zip(swung[1:], gesture.pose[1:], strict=True)
        )
        return LegPose(_mixed(swung.angles, gesture.pose.angles.only(rows), share), *turns)

    def _lifted(self, poses: Poses, origins: Floats, pose: LegPose, is_rough: bool) -> LegPose:
        """With one smooth bend of the knee in each step, as great as the ground calls for."""
        leg, part = self.leg, self.part
        swell = 16 * (part * (1 - part)) ** 2 * self.is_step * (1 - self.given)
        lifts = np.array([*(each.lift for each in self.stay.firsts), 0.0])
        asked, amounts = 1.8 * (1 - part) * swell * lifts[self.number], 0 * lifts
        room = (_MOST_FLEXED - dorsiflexion(pose.foot)).clip(0, _TOES_UP)
        pose = pose._replace(foot=pose.foot @ about(X, -room * swell * part))
        most = np.radians(leg.hinge.most_bend)

        def bent() -> LegPose:
            bend = np.minimum(pose.angles.bend + asked + amounts[self.number] * swell, most)
            return pose._replace(angles=pose.angles._replace(bend=bend))

        for _ in range(0 if is_rough else 2):
            trial = bent()
            span = leg.span(trial.angles.bend) - self._shortfalls(poses, origins, trial).clip(0)
            more = leg.reaching(span[:, None] * Y, part).bend - trial.angles.bend
            needs = np.zeros(len(amounts))
            np.maximum.at(needs, self.number, more * ease(swell / 0.5) / np.maximum(swell, 0.5))
            amounts = np.maximum(amounts, np.minimum(amounts + needs, _MOST_LIFT))
        return bent()

    def _shortfalls(self, poses: Poses, origins: Floats, pose: LegPose) -> Floats:
        """How much higher the free foot must be."""
        trial, rows = poses.only(self.rows, self.dancer.trunk[:1]), self.rows
        self._put(trial, self.frames[rows], pose)
        nearest = np.minimum(self.after, self.before)
        arch = np.maximum(4 * self.part * (1 - self.part), (nearest / 0.2).clip(0, 1))
        arch = np.maximum(arch, 0.16 * (nearest / 0.015).clip(0, 1))  # so that it never skims
        wanted = _CLEARANCE * self.dancer.leg_length * arch
        wanted += self.given * (self.brushing - wanted).clip(max=0) - origins[rows, 1]
        if self.ground is None:
            start, end = self.stay.places[self.left, 1], self.stay.places[self.met, 1]
            floor = start + (end - start) * ease(2 * self.part - (end < start))
            result: Floats = wanted + floor - trial.lowest(self.foot.parts)
            return result
        points = np.hstack(
            [trial.ellipsoids(self.foot.parts).bottoms(), self.foot.tip(trial)[:, None]]
        )
        under = self.ground((points + origins[rows, None]).reshape(-1, 3))
        found: Floats = wanted + (under.reshape(len(rows), -1) - points[..., 1]).max(axis=1)
        return found

    def _raised(self, pose: LegPose, shortfalls: Floats) -> LegPose:
        needs = np.zeros(len(self.frames))
        needs[self.rows] = shortfalls.clip(0)
        smooth = covering(self.stay.times, needs, 0.16)[self.rows]
        share = ease(np.minimum(self.after, self.before) / 0.08)
        lift = needs[self.rows] + share * (smooth - needs[self.rows])
        vector = pose.angles.direction * self.leg.span(pose.angles.bend)[:, None]
        vector += lift[:, None] * apply(transposed(self.frames[self.rows]), Y)
        angles = self.leg.reaching(vector, pose.angles.swivel)
        if (share := self.stiffness * (self.frames[self.rows, 1, 1] > 0.99)).any():
            angles = _mixed(angles, lifted(self.leg, pose.angles, lift), share)
        # The foot keeps its slope, or the knee's bend would tip its toes down again.
        was, now = (
            times_one(self.leg.frames(e)[1], self.leg.alignments[1]) for e in (pose.angles, angles)
        )
        return LegPose(angles, transposed(now) @ was @ pose.foot, pose.toes)
