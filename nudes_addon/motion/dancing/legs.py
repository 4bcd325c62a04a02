"""The legs and the place of the pelvis between the keys."""

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, apply, dot, length, transposed, unit
from ...geometry.rotations import Y, about, blended, shortest_turn
from ..balance import LEVEL, bearing_points, heading
from ..dancer import Dancer
from ..flow import Spans, changes, ease
from ..limbs import Angles, Limb
from ..segments import Poses
from .detours import arc_middles, depth_in, detours, pushed, swung
from .searching import boundary
from .stances import Stances, pelvis_heights
from .supports import Supports, pivots
from .touching import held_ends

# How far a moving foot clears the floor, in lengths of the leg.
_BRUSH = 0.007
_STEP = 0.04
_STEP_SHIFT = 0.45  # how far toward the standing foot the weight goes during a step
_POINTING = 0.5  # the share of its way in which a foot that leaves the floor comes to point


def clearances(dancer: Dancer, supports: Supports, stances: Stances, spans: Spans) -> Floats:
    """By foot and sample, how far above the floor it must be."""
    bears = supports.bears
    moves = np.array([changes(*angles) for angles in stances.angles]) & ~supports.planted
    heights = np.where(bears[:, :-1] & bears[:, 1:], _STEP, _BRUSH * moves) * ~supports.planted
    shape = 2 * np.sqrt(spans.eased * (1 - spans.eased))
    found: Floats = dancer.leg_length * heights[:, spans.index] * shape
    return found


def hip_lift(dancer: Dancer, clearances: Floats) -> Floats:
    """The tilt of the pelvis that lets a straight leg brush the floor with no bend of its knee."""
    left, right = np.minimum(clearances, _BRUSH * dancer.leg_length)
    hips = [dancer.standing.joints[leg.parts[0]][0] for leg in dancer.legs]
    tilt: Floats = (left - right) / max(float(length(hips[1] - hips[0])), 0.1 * dancer.leg_length)
    return tilt


def _led_by_thigh(leg: Limb, keys: Angles, middles: Floats) -> Floats:
    """The middles of the arcs of a leg that unfolds as in a développé: its knee goes up first."""
    thighs = -leg.frames(keys)[0][:, :, 1]
    share = 0.5 + 0.15 * (np.diff(thighs[:, 1]) * np.diff(keys.bend) ** 2)[:, None].clip(-2, 2)
    wanted = unit(thighs[:-1] + share * np.diff(thighs, axis=0) - 1e-3 * Y)
    swivel, bend = ((each[:-1] + each[1:]) / 2 for each in keys[1:])
    for _ in range(3):
        thigh = -leg.frames(Angles(middles, swivel, bend))[0][:, :, 1]
        middles = apply(shortest_turn(thigh, wanted), middles)
    return middles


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
            self._clear_floor(side, angles[side], clearances[side] - origins[:, 1])
        return origins

    def _unturned(self, vectors: Floats) -> Floats:
        return apply(transposed(self.turn), vectors)

    def _swung(self, side: int) -> Angles:
        keys, free = self.stances.angles[side], ~self.supports.legs[side].bears
        middles = arc_middles(self.dancer.legs[side], keys.direction)
        # A leg that is carried round, as in a rond de jambe, keeps its height.
        outward, height = unit(keys.direction * LEVEL), keys.direction[:, 1]
        carried = free[:-1] & free[1:] & (dot(outward[:-1], outward[1:]) > -0.6)
        slope = (np.arcsin(height[:-1].clip(-1, 1)) + np.arcsin(height[1:].clip(-1, 1)))[
            :, None
        ] / 2
        middles[carried] = (np.cos(slope) * unit(middles * LEVEL) + np.sin(slope) * Y)[carried]
        unfolds = free[:-1] & free[1:] & (np.maximum(keys.bend[:-1], keys.bend[1:]) > 0.3)
        middles[unfolds] = _led_by_thigh(self.dancer.legs[side], keys, middles)[unfolds]
        planted = np.pad(self.supports.planted[side], 1)
        return swung(keys, middles, self.spans, stops=planted[:-1] != planted[1:])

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
        steps = plan.bears[:, :-1] & plan.bears[:, 1:] & ~plan.planted
        for side in (0, 1):
            toward = (
                (points[1 - side, :-1] - (keys[:-1] + keys[1:]) / 2) * LEVEL * steps[side, :, None]
            )
            places += _STEP_SHIFT * spans.swell[:, None] * toward[spans.index]
            rows = self.pivoting[side, spans.index]
            places[rows] = self._round_pivot(side, rows)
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

    def _round_the_other(self, side: int, angles: Angles) -> Angles:
        """And on it, while a touch goes on."""
        leg, other, keys = self.dancer.legs[side], self.dancer.legs[1 - side], self.stances.poses
        touches = self.supports.legs[side].touches
        held, ankles = held_ends(touches, leg.parts[2], keys, self.spans, self.poses)
        vectors = apply(transposed(self.turn[held]), ankles - self.hips[side][held])
        angles.put(held, leg.reaching(vectors, angles.swivel[held]))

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

    def _clear_floor(self, side: int, angles: Angles, floors: Floats) -> None:
        """A free foot gives at the toes, then at the ankle, and only then at the knee."""
        leg, foot, poses = self.dancer.legs[side], self.dancer.feet[side], self.poses
        rows = np.flatnonzero(~self.planted[side] & (poses.lowest(foot.parts) < floors - 1e-3))
        free, toes = self._free_foot(side, rows, poses.turns[leg.parts[1]][rows])
        across, floors = free[:, :, 0], (floors - poses.joints[foot.part][:, 1])[rows]
        flat = foot.standing(np.arctan2(-across[:, 2], across[:, 0]), np.zeros(len(rows)))[0]

        def given(share: Floats) -> tuple[Floats, Floats]:
            return blended(free, flat, (2 * share - 1).clip(0)), blended(
                toes, flat, (2 * share).clip(0, 1)
            )

        def spare(share: Floats) -> Floats:
            return foot.alone(*given(share)).lowest(foot.parts) - floors

        share = boundary(spare, len(rows))
        ankles = (poses.joints[foot.part] - self.hips[side])[rows] - spare(share).clip(max=0)[
            :, None
        ] * Y
        vectors = apply(transposed(self.turn[rows]), ankles)
        angles.put(rows, leg.reaching(vectors, angles.swivel[rows]))
        turns = [poses.turns[part] @ foot.declared.T for part in (foot.part, foot.parts[-1])]
        turns[0][rows], turns[1][rows] = given(share)
        self.dancer.place_leg(poses, leg, self.turn, angles)
        foot.place(poses, *turns)
