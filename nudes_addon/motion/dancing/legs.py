"""The legs and the place of the pelvis between the keys."""

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, apply, dot, length, transposed, unit
from ...geometry.rotations import Y, about, blended, shortest_turn
from ..balance import LEVEL, bearing_points, heading
from ..dancer import Dancer
from ..flow import Spans, changes, ease
from ..limbs import Angles, Limb
from ..segments import Poses
from .detours import arc_middles, by_way_of, depth_in, detours, pushed, swung
from .positions import LegGoals
from .stances import Stances, pelvis_heights
from .supports import Supports, pivots
from .touching import aimed, held_ends

# How far a moving foot clears the floor, in lengths of the leg.
_BRUSH = 0.006
_STEP = 0.03
_FLATTENING = 0.35  # the least share of its way in which it goes from pointed to flat
_SLANT = 0.25  # the sine of the angle from which a leg is lifted with no bend at all
_STEP_SHIFT = 0.45  # how far toward the standing foot the weight goes during a step
_POINTING = 0.5  # the share of its way in which a foot that leaves the floor comes to point


def clearances(dancer: Dancer, supports: Supports, stances: Stances, spans: Spans) -> Floats:
    """By foot and sample, how far above the floor it must be."""
    bears = supports.bears
    moves = np.array([changes(*angles) for angles in stances.angles]) & ~supports.planted
    steps = (bears[:, :-1] & bears[:, 1:] & ~supports.planted)[:, spans.index]
    # It is off the floor at once, and then a step's knee comes up smoothly.
    arch = 4 * spans.eased * (1 - spans.eased)
    brush = _BRUSH * (moves[:, spans.index] | steps) * arch**0.35
    found: Floats = dancer.leg_length * (brush + _STEP * steps * arch)
    return found


def hip_lift(dancer: Dancer, clearances: Floats) -> Floats:
    """The tilt of the pelvis that lets a straight leg brush the floor with no bend of its knee."""
    left, right = 1.6 * np.minimum(clearances, _BRUSH * dancer.leg_length)
    hips = [dancer.standing.joints[leg.parts[0]][0] for leg in dancer.legs]
    tilt: Floats = (left - right) / max(float(length(hips[1] - hips[0])), 0.1 * dancer.leg_length)
    return tilt


def _with_thigh(leg: Limb, angles: Angles, thigh: Floats) -> Angles:
    """Turned as a whole, so that its thigh points this way."""
    for _ in range(4):
        turn = shortest_turn(-leg.frames(angles)[0][:, :, 1], thigh)
        angles = angles._replace(direction=apply(turn, angles.direction))
    return angles


def _thigh_middles(leg: Limb, keys: Angles, free: Flags) -> Floats:
    """A thigh that is carried round, as in a rond de jambe, keeps its height."""
    middles = arc_middles(leg, keys.direction)
    outward, slopes = unit(keys.direction * LEVEL), np.arcsin(keys.direction[:, 1:2].clip(-1, 1))
    carried = free[:-1] & free[1:] & (dot(outward[:-1], outward[1:]) > -0.6)
    slope = (slopes[:-1] + slopes[1:]) / 2
    middles[carried] = (np.cos(slope) * unit(middles * LEVEL) + np.sin(slope) * Y)[carried]
    return middles


def swung_leg(
    leg: Limb,
    keys: Angles,
    goals: LegGoals,
    spans: Spans,
    stops: Flags | None = None,
    free: Flags | bool = True,
) -> Angles:
    """It is the thigh that takes the straight way, so that a développé keeps its knee up."""
    thighs = keys._replace(direction=-leg.frames(keys)[0][:, :, 1])
    middles = by_way_of(_thigh_middles(leg, thighs, ~goals.bears), goals.via)
    angles = swung(thighs, middles, spans, stops)
    bent = (angles.bend > 0) & free
    roughly = swung(keys, arc_middles(leg, keys.direction), spans.only(bent), stops)
    angles.put(bent, _with_thigh(leg, roughly, angles.direction[bent]))
    return angles


class LegMover:
    def __init__(
        self,
        dancer: Dancer,
        supports: Supports,
        stances: Stances,
        spans: Spans,
        poses: Poses,
        facings: tuple[Floats, Floats],
    ) -> None:
        """`poses` hold the trunk, and are given the legs. `facings` are by key and by sample."""
        self.dancer, self.supports, self.stances = dancer, supports, stances
        self.spans, self.poses = spans, poses
        self.key_facing, self.facing = facings
        self.turn = about(Y, self.facing)
        self.planted = supports.planted[:, spans.index]
        self.pivoting = supports.planted & np.array([changes(yaws) for yaws in supports.yaws])
        self.pivots = pivots(dancer, supports.rises)
        self.hips = [poses.joint(leg.parts[0]) for leg in dancer.legs]

    def move(self, clearances: Floats) -> Floats:
        """Gives the places of the pelvis."""
        angles = [self._swung(side) for side in (0, 1)]
        soles, ankles = zip(*map(self._soles, (0, 1)), strict=True)
        origins = self._pelvis(ankles)
        for side, leg in enumerate(self.dancer.legs):
            rows = self.planted[side]
            vector = self._unturned(ankles[side] - origins - self.hips[side])[rows]
            angles[side].put(rows, leg.reaching(vector, angles[side].swivel[rows]))
            self._place(side, angles[side], soles[side])
        for side in (0, 1):
            angles[side] = self._round_the_other(side, angles[side])
            self._place(side, angles[side], soles[side])
            self._clear_floor(side, angles[side], -origins[:, 1], clearances[side])
        # On some figures a shin or a heel reaches lower than the foot's own reckoning.
        lowest = origins[:, 1] + self.poses.lowest(self.poses.turns.keys() - set(self.dancer.trunk))
        origins[:, 1] -= np.where(self.planted.any(axis=0), lowest, lowest.clip(max=0))
        return origins

    def _unturned(self, vectors: Floats) -> Floats:
        return apply(transposed(self.turn), vectors)

    def _swung(self, side: int) -> Angles:
        planted = np.pad(self.supports.planted[side], 1)
        leg = self.dancer.legs[side]
        keys = self.stances.angles[side]
        goals = self.supports.legs[side]
        return swung_leg(
            leg, keys, goals, self.spans, planted[:-1] != planted[1:], ~self.planted[side]
        )

    def _yaws(self, side: int) -> Floats:
        spans, yaws = self.spans, self.supports.yaws[side]
        turning = self.facing + spans.blend(yaws - self.key_facing, spans.eased)
        return np.where(self.pivoting[side, spans.index], turning, yaws[spans.index])

    def _soles(self, side: int) -> tuple[tuple[Floats, Floats], Floats]:
        """The turns of a planted foot and its toes, and the place of its ankle."""
        foot, plan, index = self.dancer.feet[side], self.supports, self.spans.index
        yaws = self._yaws(side)
        swing = heading(yaws) - heading(plan.yaws[side, index])
        # The heel comes off the floor for a pivot.
        rise = self.spans.flow(plan.rises[side])
        rise = np.maximum(rise, 0.15 * self.spans.swell * self.pivoting[side, index])
        sole = foot.standing(yaws, rise)
        return sole, plan.tips[side, index] + self.pivots[side, index, None] * swing + foot.ankle(
            *sole
        )

    def _pelvis(self, ankles: tuple[Floats, ...]) -> Floats:
        plan, spans, keys = self.supports, self.spans, self.stances.origins
        places = spans.flow(keys * LEVEL)
        points = bearing_points(self.dancer.feet, plan.tips, plan.yaws, plan.rises)
        steps = plan.bears[:, :-1] & plan.bears[:, 1:] & ~plan.planted & ~self.pivoting[::-1]
        for side in (0, 1):
            rows = self.pivoting[side, spans.index]
            places[rows] = self._round_pivot(side, rows)
        for side in (0, 1):
            toward = (
                (points[1 - side, :-1] - (keys[:-1] + keys[1:]) / 2) * LEVEL * steps[side, :, None]
            )
            places += _STEP_SHIFT * spans.swell[:, None] * toward[spans.index]
        heights = [
            pelvis_heights(leg, hips + places, ankle, spans.flow(angles.bend))
            for leg, hips, ankle, angles in zip(
                self.dancer.legs, self.hips, ankles, self.stances.angles, strict=True
            )
        ]
        height = np.where(self.planted, heights, np.inf).min(axis=0)
        result: Floats = (
            places + np.where(self.planted.any(axis=0), height, self._flight())[:, None] * Y
        )
        return result

    def _round_pivot(self, side: int, rows: Flags) -> Floats:
        plan, spans = self.supports, self.spans.only(rows)
        index = spans.index
        pivot = plan.tips[side, index] - self.pivots[side, index, None] * heading(
            plan.yaws[side, index]
        )
        first, second = (
            apply(about(Y, -self.key_facing[key]), self.stances.origins[key] * LEVEL - pivot)
            for key in (index, index + 1)
        )
        result: Floats = pivot + apply(
            self.turn[rows], first + spans.eased[:, None] * (second - first)
        )
        return result

    def _flight(self) -> Floats:
        """The height of the pelvis in the air: a parabola from the floor, and to it."""
        spans, stands = self.spans, self.supports.bears.any(axis=0)
        share = np.select(
            [stands[spans.index], stands[spans.index + 1]],
            [1 - (1 - spans.part) ** 2, spans.part**2],
            spans.eased,
        )
        return spans.blend(self.stances.origins[:, 1], share)

    def _free_foot(self, side: int, rows: Indices, shin: Floats) -> tuple[Floats, Floats]:
        spans, bears = self.spans.only(rows), self.supports.legs[side].bears
        leaves, lands = bears[spans.index], bears[spans.index + 1]
        share = np.select(
            [leaves & ~lands, lands & ~leaves],
            [ease(spans.part / _POINTING), 1 - ease((1 - spans.part) / _POINTING)],
            spans.eased,
        )
        foot, toes = (
            shin @ blended(turns[spans.index], turns[spans.index + 1], share)
            for turns in self.stances.ankles[side]
        )
        return foot, toes

    def _place(self, side: int, angles: Angles, sole: tuple[Floats, Floats]) -> None:
        shin = self.dancer.place_leg(self.poses, self.dancer.legs[side], self.turn, angles)
        rows = np.flatnonzero(~self.planted[side])
        foot, toes = (turns.copy() for turns in sole)
        foot[rows], toes[rows] = self._free_foot(side, rows, shin[rows])
        self.dancer.feet[side].place(self.poses, foot, toes)

    def _keep_touching(self, side: int, angles: Angles) -> Flags:
        """Changes the angles where a touch goes on, and tells where that is."""
        leg, foot, keys = self.dancer.legs[side], self.dancer.feet[side], self.stances.poses
        touches = self.supports.legs[side].touches
        held, tips = held_ends(touches, foot.tip(keys), keys, self.spans, self.poses)
        trial, turn = self.poses.only(held, self.dancer.trunk[:1]), self.turn[held]
        pole = leg.pole(angles.only(held))

        def place(vector: Floats) -> Floats:
            angles.put(held, leg.pointing(apply(transposed(turn), vector), pole, -foot.pointed[1]))
            shin = self.dancer.place_leg(trial, leg, turn, angles.only(held))
            return trial.point(leg.parts[1], leg.links[1]) + shin @ foot.pointed

        aimed(tips - self.hips[side][held], place, tips)
        return held

    def _round_the_other(self, side: int, angles: Angles) -> Angles:
        leg, other, keys = self.dancer.legs[side], self.dancer.legs[1 - side], self.stances.poses
        held = self._keep_touching(side, angles)

        def depth(rows: Indices, push: Floats) -> Floats:
            trial = self.poses.only(rows, [self.dancer.trunk[0], *other.parts, leg.parts[2]])
            self.dancer.place_leg(trial, leg, self.turn[rows], pushed(angles.only(rows), push))
            trial.place(leg.parts[2], trial.turns[leg.parts[2]])
            return depth_in(trial.ellipsoids(other.parts), leg, trial)

        moving = changes(*self.stances.angles[side]) & ~self.supports.planted[side]
        moving[self.spans.index[held]] = False
        ways = [leg.sided(1, 0, 0), leg.sided(0.7, 0, 0.7), leg.sided(0.7, 0, -0.7)]
        at_keys = depth_in(keys.ellipsoids(other.parts), leg, keys)
        return pushed(angles, detours(leg, self.spans, moving, ways, depth, at_keys))

    def _clear_floor(self, side: int, angles: Angles, floors: Floats, clearances: Floats) -> None:
        """A free foot points only as far as it has room to, and then the leg lifts it clear."""
        leg, foot, poses = self.dancer.legs[side], self.dancer.feet[side], self.poses
        rows = np.flatnonzero(~self.planted[side])
        turns = [poses.turns[part] @ foot.declared.T for part in (foot.part, foot.parts[-1])]
        free, room = [each[rows] for each in turns], (poses.joints[foot.part][:, 1] - floors)[rows]
        pointing = self._unhurried(side, rows, foot.room_to_point(free[0], free[1], room))
        low = pointing < 1
        for each, flatter in zip(
            free, foot.flattened(free[0][low], free[1][low], pointing[low]), strict=True
        ):
            each[low] = flatter
        turns[0][rows], turns[1][rows] = free
        lift = (clearances[rows] - room - foot.alone(*free).lowest(foot.parts)).clip(0)
        angles.put(rows, lifted(leg, angles.only(rows), lift))
        self.dancer.place_leg(poses, leg, self.turn, angles)
        foot.place(poses, *turns)

    def _unhurried(self, side: int, rows: Indices, pointing: Floats) -> Floats:
        """The foot flattens early and points late, so that it does neither with a flick."""
        spans, goals = self.spans.only(rows), self.supports.legs[side]
        time = (2 * spans.index + spans.part) / _FLATTENING
        after = np.minimum.accumulate(pointing - time) + time
        before = np.minimum.accumulate((pointing + time)[::-1])[::-1] - time
        # At a key the foot is as written.
        is_flat = goals.bears & (goals.rise == 0)
        from_key = np.minimum(
            spans.part + is_flat[spans.index], 1 - spans.part + is_flat[spans.index + 1]
        )
        smooth: Floats = np.maximum(
            np.minimum(after, before), 1 - ease(from_key / _FLATTENING)
        ).round(9)
        return smooth


def lifted(leg: Limb, angles: Angles, lift: Floats) -> Angles:
    """A leg that slants swings farther out, and one that is upright bends its knee."""
    span = leg.span(angles.bend)
    height, outward = angles.direction[:, 1] * span + lift, angles.direction * LEVEL
    slant = length(outward)
    swung = np.sqrt(np.maximum(span**2 - height**2, 0))
    reach = slant * span + ease(slant / _SLANT) * (swung - slant * span)
    return leg.reaching(unit(outward) * reach[:, None] + height[:, None] * Y, angles.swivel)
