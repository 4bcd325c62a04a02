"""A leg that is off the ground: on its way from one stance to the next, or making gestures.

Its pose is known where it stands, and where it is at a goal. Between two such samples it follows
its gesture, with the difference from that eased across. It moves by its joints, and leaves and
arrives at the speeds that they have on the ground, so the knee neither snaps nor stalls.
"""

from typing import NamedTuple

import numpy as np

from ...body.limits import bounds_of, joint_angles, turns_of
from ...geometry.arrays import (
    Flags,
    Floats,
    Indices,
    apply,
    dot,
    length,
    times_one,
    transposed,
    unit,
)
from ...geometry.rotations import X, Y, about, blended, shortest_turn
from ...motion.easing import ease
from ...motion.filters import upper_envelope
from ...motion.poses.balance import LEVEL, Ground
from ...motion.poses.dancer import Dancer
from ...motion.poses.segments import Poses
from ...motion.poses.two_bone_ik import Angles, Limb
from .supports import SupportTrack

_CARRYING = 0.45  # seconds for which a joint's speed carries on
# How far a foot clears the ground, in lengths of the leg: in a step, at a goal, and on the way.
_CLEARANCE, _LIFTED, _BRUSH = 0.016, 0.035, 0.0026
# How far beside the other ankle it passes, and how near that is to be passing, likewise.
_BESIDE, _PASSING = 0.125, 0.12
_STRAIGHT = np.radians(3)
_MOST_LIFT, _TOES_UP, _MOST_FLEXED = np.radians([80, 16, 25])
_SLANT = 0.25  # the sine of the angle from which a leg is lifted with no bend at all
_POINTING = 0.5  # the share of its way in which a foot that leaves the ground comes to point
_FLATTENING = 0.35  # the least share of its way in which it goes from pointed to flat
_FLICK = 0.2  # the least seconds for that
_OPENING = 0.35  # the share of its way in which a crossed foot comes out beside the other
_FAR = 1.0  # radians
_READYING = 0.4  # seconds in which a knee bends for the ground that is coming
_FITTINGS = 8


class LegPose(NamedTuple):
    """By sample."""

    angles: Angles
    foot: Floats  # against the shin
    toes: Floats  # against the foot

    def only(self, rows: Indices) -> "LegPose":
        return LegPose(self.angles.only(rows), self.foot[rows], self.toes[rows])

    def put(self, rows: Indices, other: "LegPose") -> None:
        self.angles.put(rows, other.angles)
        self.foot[rows], self.toes[rows] = other.foot, other.toes


class Gesture(NamedTuple):
    """What a leg does while it is free, by sample."""

    pose: LegPose
    is_at_goal: Flags  # It must be so there, as far as the ground lets it.
    touches: Flags | bool = False  # Its foot then touches the ground.
    stiffness: Floats | float = 0.0  # At 1 it swings wider to clear the ground, however upright.
    releasing: Floats | float = 0.0  # At 1 a foot that touches is just clear.


def dorsiflexion(foot: Floats) -> Floats:
    """Of a foot against its shin: how far it is drawn up past square."""
    return np.arctan2(-foot[:, 1, 1], -foot[:, 2, 1])


def idle_leg(bend: Floats) -> LegPose:
    """In line with the trunk."""
    turns = (np.tile(each, (len(bend), 1, 1)) for each in (about(X, -1.0), np.eye(3)))
    return LegPose(Angles(np.tile(-Y, (len(bend), 1)), 0 * bend, bend), *turns)


class Passages:
    """The samples in which a leg is on its way, each between two in which its pose is known."""

    def __init__(self, stay: SupportTrack, is_at_goal: Flags) -> None:
        times, self.down = stay.times, stay.down
        is_known = self.down | is_at_goal
        is_known[[0, -1]] = True
        self.goals, self.rows = np.flatnonzero(is_known & ~self.down), np.flatnonzero(~is_known)
        known = np.flatnonzero(is_known)
        self.number = np.searchsorted(known, self.rows)
        self.left, self.met = known[self.number - 1], known[self.number]
        self.after, self.before = (
            times[self.rows] - times[self.left],
            times[self.met] - times[self.rows],
        )
        self.part = self.after / (self.after + self.before)
        self.leaves, self.lands = self.down[self.left], self.down[self.met]
        self.is_step = self.leaves & self.lands

    def carried(self, values: Floats) -> Floats:
        """The values where it is down. They fade as it goes to a goal, and grow as it returns."""
        result = values * self.down.reshape(-1, *[1] * (values.ndim - 1))
        share = ease(self.part).reshape(-1, *[1] * (values.ndim - 1))
        result[self.rows] = (1 - share) * result[self.left] + share * result[self.met]
        return result


class Swings:
    def __init__(
        self,
        dancer: Dancer,
        side: int,
        stay: SupportTrack,
        gesture: Gesture,
        aloft: Flags,
        ground: Ground | None,
        obstacles: Floats,
    ) -> None:
        """`aloft` tells, by the span after each sample, whether the body flies.

        `obstacles` are the other ankle's places, which are far below while it is off the ground.
        """
        self.obstacles = obstacles
        self.dancer, self.side, self.stay, self.gesture, self.ground = (
            dancer,
            side,
            stay,
            gesture,
            ground,
        )
        self.leg, self.foot = dancer.legs[side], dancer.feet[side]
        self.way = way = Passages(stay, gesture.is_at_goal)
        grounded = np.append(0, np.cumsum(~aloft))
        self.is_jump = way.is_step & (grounded[way.left] == grounded[way.met])
        self.frames = self.origins = np.empty(0)

    def place(
        self, poses: Poses, origins: Floats, frames: Floats, standing: LegPose, is_rough: bool
    ) -> LegPose:
        """Gives the whole of the leg's movement, whose angles are against the `frames`.

        `standing` holds where it is down. A rough movement takes no heed of the ground.
        """
        self.origins, self.frames, way = origins, frames, self.way
        pose = LegPose(standing.angles.copy(), standing.foot.copy(), standing.toes.copy())
        if len(way.goals):
            at_goals = self.gesture.pose.only(way.goals)
            pose.put(way.goals, at_goals if is_rough else self._fitted(poses, at_goals))
        if len(way.rows):
            swung = self._round_the_other(poses, pose, self._swung(pose))
            pose.put(way.rows, self._lifted(poses, swung, is_rough))
        self._put(poses, frames, pose)
        return pose

    def clear_ground(self, poses: Poses, pose: LegPose) -> None:
        """On its way, the foot points only as far as it has room to, and the leg lifts it clear."""
        if not len(self.way.rows):
            return
        free = self._flattened(poses, pose.only(self.way.rows))
        for _ in range(1 if self.ground is None else 3):
            free = self._raised(free, self._shortfalls(poses, free))
        if self._limit_ankle(free):
            free = self._raised(free, self._shortfalls(poses, free))
        pose.put(self.way.rows, free)
        self._put(poses, self.frames, pose)

    def _put(self, poses: Poses, frames: Floats, pose: LegPose) -> None:
        foot = self.dancer.place_leg(poses, self.leg, frames, pose.angles) @ pose.foot
        self.foot.place(poses, foot, foot @ pose.toes)

    def _tried(self, poses: Poses, rows: Indices, pose: LegPose) -> Poses:
        trial = poses.only(rows, self.dancer.trunk[:1])
        self._put(trial, self.frames[rows], pose)
        return trial

    def _fitted(self, poses: Poses, pose: LegPose) -> LegPose:
        """At its goals: raised if it would be in the ground, and lowered if it is to touch that."""
        leg, goals, own = self.leg, self.way.goals, np.arange(len(self.way.goals))
        touches = np.broadcast_to(self.gesture.touches, len(self.origins))[goals]
        stiffness = np.maximum(
            np.broadcast_to(self.gesture.stiffness, len(self.origins))[goals], touches
        )
        wanted = _LIFTED * self.dancer.leg_length * ~touches - self.origins[goals, 1]
        releasing = np.broadcast_to(self.gesture.releasing, len(self.origins))[goals]
        wanted += self.stay.places[goals, 1] + 2 * _BRUSH * self.dancer.leg_length * releasing
        wanted += self._ahead_of_need(poses, wanted) * (1 - stiffness)
        for _ in range(_FITTINGS):
            rows, trial = goals[own], self._tried(poses, goals[own], pose.only(own))
            short = wanted[own] - trial.lowest(self.foot.parts)
            is_off = ((short > 0.02) | (touches[own] & (short < -0.02))) & (
                self.frames[rows, 1, 1] > 0.99
            )
            if not is_off.any():
                break
            # A straight leg swings about its hip, about this far from the foot's low point.
            reach = length(self.foot.tip(trial) - trial.joints[leg.parts[0]])[is_off]
            depth = (trial.joints[leg.parts[0]][:, 1] - trial.lowest(self.foot.parts))[is_off]
            own, short = own[is_off], short[is_off]
            was, now = (
                np.arccos((each / np.maximum(reach, depth)).clip(-1, 1))
                for each in (depth, depth - short)
            )
            angles = pose.angles.only(own)
            slant = np.maximum(stiffness[own], ease(length(angles.direction * LEVEL) / _SLANT))
            share = slant * (1 - ease(angles.bend / 0.5 - 0.4))
            drawn, swung = (
                _drawn_up(leg, angles, np.outer(short, Y)),
                _swung_out(leg, angles, now - was),
            )
            fitted = _mixed(drawn, swung, share)
            level = _keeping_slope(leg, angles, fitted, pose.foot[own])
            pose.foot[own] = blended(level, pose.foot[own], np.maximum(share, stiffness[own]))
            pose.angles.put(own, fitted)
        return pose

    def _ahead_of_need(self, poses: Poses, wanted: Floats) -> Floats:
        """By goal, how much higher a hanging foot is drawn up, as the body is low about then."""
        way, needs = self.way, np.zeros(len(self.origins))
        rows = np.append(way.goals, way.rows[~way.lands])
        pose = self.gesture.pose.only(rows)
        heights = np.append(wanted, -self.origins[rows[len(wanted) :], 1])
        hangs = 1 - ease(length(pose.angles.direction * LEVEL) / _SLANT)
        needs[rows] = heights - self._tried(poses, rows, pose).lowest(self.foot.parts)
        lifts = upper_envelope(self.stay.times, needs, _READYING)
        more: Floats = ((lifts - needs) * (lifts > 0.1))[way.goals] * hangs[: len(wanted)]
        return more

    def _swung(self, known: LegPose) -> LegPose:
        way, times, gesture = self.way, self.stay.times, self.gesture.pose
        rows, left, met, part = way.rows, way.left, way.met, way.part
        values, guide = np.column_stack(known.angles), np.column_stack(gesture.angles)
        guide[rows[way.is_step]] = guide[left[way.is_step]]
        ends = guide[left], np.where(way.is_step[:, None], guide[left], guide[met])

        def speed(row: Indices, step: int) -> Floats:
            other = (row + step).clip(0, len(times) - 1)
            result: Floats = (values[other] - values[row]) * (way.down[other] & way.down[row])[
                :, None
            ]
            result /= (times[other] - times[row] + 1e-12)[:, None]
            return result

        def carried(speeds: Floats, time: Floats, bends: Floats) -> Floats:
            """A knee that is straightening slows, so as to stop short of straight."""
            lasting = np.minimum(way.after + way.before, _CARRYING)[:, None] + 0 * speeds
            room = 4 * (bends - _STRAIGHT).clip(1e-6)
            lasting[:, 4] = np.minimum(lasting[:, 4], room / (-speeds[:, 4]).clip(1e-9))
            time = np.minimum(time[:, None], lasting)
            result: Floats = speeds * time * (1 - time / lasting) ** 2
            return result

        first, last = values[left] - ends[0], values[met] - ends[1]
        swung = guide[rows] + first + ease(part)[:, None] * (last - first)
        # A leg that is far from its gesture swings to it, where a straight way would whip it round.
        far = np.flatnonzero(~way.is_step & (length(first[:, :3]) + length(last[:, :3]) > _FAR))
        off, on = (shortest_turn(guide[e[far], :3], values[e[far], :3]) for e in (left, met))
        swung[far, :3] = apply(blended(off, on, ease(part[far])), guide[rows[far], :3])
        swung += carried(speed(left, -1), way.after, values[left, 4])
        swung += carried(-speed(met, 1), way.before, values[met, 4])
        angles = Angles(unit(swung[:, :3]), swung[:, 3], swung[:, 4].clip(0))

        # A foot points soon after it leaves, and is ready for the ground only as it nears that.
        early, late = ease(part / _POINTING), 1 - ease((1 - part) / _POINTING)
        share = np.select(
            [way.is_step, way.leaves, way.lands], [ease(part / 0.6), early, late], ease(part)
        )
        foot = blended(known.foot[left], known.foot[met], share)
        is_between = ~way.leaves & ~way.lands
        foot[is_between] = gesture.foot[rows[is_between]]
        # The toes straighten as they leave, and bend again only for landing on them.
        toes = blended(known.toes[left], np.eye(3), ease(part / 0.45))
        toes = blended(toes, known.toes[met], ease(2 * part - 1))
        if self.is_jump.any():  # The leg stretches and the foot points.
            stretch = 0.85 * self.is_jump * ease(3 * np.minimum(part, 1 - part))
            angles.bend[:] += stretch * (_STRAIGHT - angles.bend).clip(max=0)
            foot = blended(foot, np.eye(3), stretch)
        return LegPose(angles, foot, toes)

    def _from_the_other(self, poses: Poses, rows: Indices, angles: Angles) -> Floats:
        """From the other ankle to its own: outward, up and forward, in lengths of the leg."""
        leg, unturn = self.leg, transposed(self.frames[rows])
        other = self.obstacles[rows] - self.origins[rows] - poses.joint(leg.parts[0])[rows]
        apart = angles.direction * leg.span(angles.bend)[:, None] - apply(unturn, other)
        return apart * (leg.side, 1, 1) / self.dancer.leg_length

    def _round_the_other(self, poses: Poses, known: LegPose, pose: LegPose) -> LegPose:
        """A foot that would go through the standing one swings out to its own side."""
        leg, way = self.leg, self.way
        apart = self._from_the_other(poses, way.rows, pose.angles)
        ends = [self._from_the_other(poses, e, known.angles.only(e)) for e in (way.left, way.met)]
        shifts = _through_first(way, apart, *ends)
        x, y, z = (apart + shifts).T
        nearness = ease(1.5 - np.abs(z) / _PASSING) * ease(2 - y / _PASSING) * way.lands
        swell = np.sin(np.pi * way.part) ** 2
        needs = (_BESIDE - x).clip(0, 2 * _BESIDE) * nearness * ease(swell / 0.5)
        if not (needs.any() or shifts.any()):
            return pose
        amounts = np.zeros(way.number.max() + 1)
        np.maximum.at(amounts, way.number, needs / np.maximum(swell, 0.7))
        shifts[:, 0] += amounts[way.number] * swell
        ankles: Floats = pose.angles.direction * leg.span(pose.angles.bend)[:, None]
        direction = unit(ankles + shifts * (leg.side, 1, 1) * self.dancer.leg_length)
        return pose._replace(angles=pose.angles._replace(direction=direction))

    def _lifted(self, poses: Poses, pose: LegPose, is_rough: bool) -> LegPose:
        """With one smooth bend of the knee in each step, as great as the ground calls for."""
        leg, way, part = self.leg, self.way, self.way.part
        if not way.is_step.any():
            return pose
        swell, stance = 16 * (part * (1 - part)) ** 2 * way.is_step, self.stay.stance[way.met]
        lifts = np.array([each.lift for each in self.stay.firsts])
        asked, amounts = 1.8 * (1 - part) * swell * lifts[stance], 0 * lifts
        room = (_MOST_FLEXED - dorsiflexion(pose.foot)).clip(0, _TOES_UP)
        pose = pose._replace(foot=pose.foot @ about(X, -room * swell * part))
        most = np.radians(leg.hinge.most_bend)

        def bent() -> LegPose:
            bend = np.minimum(pose.angles.bend + asked + amounts[stance] * swell, most)
            return pose._replace(angles=pose.angles._replace(bend=bend))

        for _ in range(0 if is_rough else 2):
            trial = bent()
            span = leg.span(trial.angles.bend) - self._shortfalls(poses, trial).clip(0)
            more = leg.reaching(span[:, None] * Y, part).bend - trial.angles.bend
            needs = np.zeros(len(amounts))
            np.maximum.at(needs, stance, more * ease(swell / 0.5) / np.maximum(swell, 0.5))
            amounts = np.maximum(amounts, np.minimum(amounts + needs, _MOST_LIFT))
        return bent()

    def _flattened(self, poses: Poses, pose: LegPose) -> LegPose:
        """In a gesture, the foot flattens early and points late, and so never flicks."""
        way, foot = self.way, self.foot
        own = np.flatnonzero(~way.is_step & (self.frames[way.rows, 1, 1] > 0.99))
        if not len(own):
            return pose
        rows, part = way.rows[own], way.part[own]
        trial = self._tried(poses, rows, pose.only(own))
        sole, toes = (trial.turns[each] @ foot.declared.T for each in (foot.part, foot.parts[-1]))
        room = trial.joints[foot.part][:, 1] + self.origins[rows, 1] - self.stay.places[rows, 1]
        pointing = foot.room_to_point(sole, toes, room)
        flattening = (_FLICK / (way.after + way.before)[own]).clip(_FLATTENING, 1)
        time = 2 * way.number[own] / _FLATTENING + part / flattening
        after = np.minimum.accumulate(pointing - time) + time
        before = np.minimum.accumulate((pointing + time)[::-1])[::-1] - time
        # Where its pose is known, the foot is as it is to be.
        is_flat = way.down & (self.stay.rises == 0)
        away = np.minimum(part + is_flat[way.left[own]], 1 - part + is_flat[way.met[own]])
        away = np.minimum(away, 6 * np.minimum(part, 1 - part))
        sole, toes = foot.flattened(
            sole, toes, np.maximum(np.minimum(after, before), 1 - ease(away / flattening))
        )
        pose.foot[own] = transposed(trial.turns[self.leg.parts[1]]) @ sole
        # The toes have only a hinge.
        bent = transposed(sole) @ toes
        pose.toes[own] = about(X, np.arctan2(bent[:, 2, 1], bent[:, 1, 1]))
        return pose

    def _limit_ankle(self, pose: LegPose) -> bool:
        """Tells whether there was any need."""
        rest, declared = self.dancer.rest, self.foot.declared
        limits = rest.limits.get(self.foot.part)
        if not limits or rest.tree.parent[self.foot.part] != self.leg.parts[1]:
            return False
        turns = times_one(pose.foot, declared)
        angles = joint_angles(turns)
        allowed = angles.clip(*bounds_of(limits))
        rows = np.abs(angles - allowed).max(axis=1) > 0.1
        share = ease(np.minimum(self.way.after, self.way.before)[rows] / 0.03)
        pose.foot[rows] = blended(turns[rows], turns_of(allowed[rows]), share) @ declared.T
        return bool(rows.any())

    def _shortfalls(self, poses: Poses, pose: LegPose) -> Floats:
        """How much higher the foot must be, on its way."""
        way, rows = self.way, self.way.rows
        trial, nearest = self._tried(poses, rows, pose), np.minimum(way.after, way.before)
        arch = np.maximum(4 * way.part * (1 - way.part), (nearest / 0.2).clip(0, 1))
        # It is off the ground at once, so that it never skims.
        clearance = np.maximum(
            _CLEARANCE * arch * way.is_step, _BRUSH * (nearest / 0.015).clip(0, 1)
        )
        wanted = clearance * self.dancer.leg_length - self.origins[rows, 1]
        if self.ground is None:
            start, end = self.stay.places[way.left, 1], self.stay.places[way.met, 1]
            floor = start + (end - start) * ease(2 * way.part - (end < start))
            result: Floats = wanted + floor - trial.lowest(self.foot.parts)
            return result
        points = np.hstack(
            [trial.ellipsoids(self.foot.parts).bottoms(), self.foot.tip(trial)[:, None]]
        )
        under = self.ground((points + self.origins[rows, None]).reshape(-1, 3))
        found: Floats = wanted + (under.reshape(len(rows), -1) - points[..., 1]).max(axis=1)
        return found

    def _raised(self, pose: LegPose, shortfalls: Floats) -> LegPose:
        """In a gesture, a leg that slants swings farther out. Any other bends its knee."""
        leg, way, frames = self.leg, self.way, self.frames[self.way.rows]
        needs = np.zeros(len(self.frames))
        needs[way.rows] = shortfalls.clip(0)
        smooth = upper_envelope(self.stay.times, needs, 0.16)[way.rows]
        direction, _, bend = pose.angles
        span, slant = leg.span(bend), length(direction * LEVEL)
        is_passing = way.is_step | self._passes_under(direction * LEVEL)
        share = ease(np.minimum(way.after, way.before) / 0.08)
        share *= np.maximum(is_passing, 1 - ease(slant / _SLANT - 1))
        lift = needs[way.rows] + share * (smooth - needs[way.rows])
        height = direction[:, 1] * span + lift
        wider = np.sqrt(np.maximum(span**2 - height**2, 0)) - slant * span
        wider *= ease(slant / _SLANT) * ~is_passing * (frames[:, 1, 1] > 0.99)
        shifts = lift[:, None] * apply(transposed(frames), Y) + wider[:, None] * unit(
            direction * LEVEL
        )
        angles = _drawn_up(leg, pose.angles, shifts)
        return LegPose(angles, _keeping_slope(leg, pose.angles, angles, pose.foot), pose.toes)

    def _passes_under(self, slants: Floats) -> Flags:
        """By sample on its way, whether that goes under the body, from one side to the other."""
        firsts = np.flatnonzero(np.diff(self.way.number, prepend=-1))
        counts = np.diff(firsts, append=len(slants))
        is_across = dot(slants[firsts], slants[firsts + counts - 1]) < -(_SLANT**2) / 2
        return np.repeat(is_across & (np.minimum.reduceat(length(slants), firsts) < _SLANT), counts)


def _through_first(way: Passages, apart: Floats, starts: Floats, ends: Floats) -> Floats:
    """Shifts that take a crossed foot out beside the other, for a gesture on that one's far side.

    So a foot that is in front in fifth passes through first to go behind. The arrays tell where it
    is from the other: on its way, and as each way starts and ends.
    """
    closed, open_ = np.where(way.leaves[:, None], [starts, ends], [ends, starts])
    is_crossed = (closed[:, 0] < _BESIDE / 2) & (length(closed) < 2 * _BESIDE)
    is_opposite = open_[:, 2] * np.sign(closed[:, 2]) < -_PASSING
    passes = is_crossed & is_opposite & (way.leaves != way.lands)
    part = np.where(way.leaves, way.part, 1 - way.part)
    beside = ease(part / _OPENING) * (1 - ease((part - _OPENING) / (1 - _OPENING)))
    waiting = 1 - ease((part - _OPENING / 2) / (1 - _OPENING))
    outward, back = beside * (_BESIDE - apart[:, 0]).clip(0), waiting * (closed - apart)[:, 2]
    shifts: Floats = passes[:, None] * np.column_stack([outward, 0 * part, back])
    return shifts


def _drawn_up(leg: Limb, angles: Angles, shifts: Floats) -> Angles:
    """With its ankle shifted."""
    return leg.reaching(angles.direction * leg.span(angles.bend)[:, None] + shifts, angles.swivel)


def _keeping_slope(leg: Limb, before: Angles, after: Angles, foot: Floats) -> Floats:
    """The foot against the shin, so that the knee's bend does not tip its toes down again."""
    was, now = (times_one(leg.frames(each)[1], leg.alignments[1]) for each in (before, after))
    kept: Floats = transposed(now) @ was @ foot
    return kept


def _swung_out(leg: Limb, angles: Angles, more: Floats) -> Angles:
    """So many more radians from plumb."""
    outward = unit(angles.direction * LEVEL + leg.sided(1e-6, 0, 0))
    raised = (np.arccos((-angles.direction[:, 1]).clip(-1, 1)) + more).clip(1e-3)[:, None]
    return angles._replace(direction=np.sin(raised) * outward - np.cos(raised) * Y)


def _mixed(first: Angles, second: Angles, share: Floats) -> Angles:
    own, theirs = np.column_stack(first), np.column_stack(second)
    mixed = own + share[:, None] * (theirs - own)
    return Angles(unit(mixed[:, :3]), mixed[:, 3], mixed[:, 4])
