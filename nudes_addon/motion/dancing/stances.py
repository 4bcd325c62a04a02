"""The legs and the place of the pelvis at the keys."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, apply, dot, length, transposed, unit
from ...geometry.rotations import X, Y, about
from ..balance import LEVEL, balanced, bearing_points, heading, support_centres
from ..dancer import Dancer
from ..limbs import Angles, Limb
from ..segments import Poses
from .positions import LegGoals
from .searching import boundary
from .supports import Supports
from .touching import touch

_FLEXED = np.radians(-100)
_LEAST_JUMP = 0.12  # how far the pelvis rises, in lengths of the leg
_MOST_EVENING = 0.06  # how far it may go off balance to have both legs straight


@dataclass(frozen=True, eq=False)
class Stances:
    """By key. Lists are by leg."""

    poses: Poses
    origins: Floats  # of the pelvis
    angles: list[Angles]
    ankles: list[tuple[Floats, Floats]]  # the foot's turn against the shin, and the toes'
    gaps: list[Floats]  # of the touches


def pelvis_heights(leg: Limb, hips: Floats, ankles: Floats, bend: Floats) -> Floats:
    """That give a leg this bend. `hips` are from the floor under the pelvis, as if it lay there."""
    apart = (hips - ankles) * LEVEL
    rise = np.sqrt(np.maximum(leg.span(bend) ** 2 - dot(apart, apart), 0))
    result: Floats = ankles[:, 1] + rise - hips[:, 1]
    return result


class StanceSolver:
    def __init__(self, dancer: Dancer, supports: Supports, poses: Poses, facing: Floats) -> None:
        """`poses` hold the trunk and the arms at the keys, and are given the legs."""
        self.dancer, self.supports, self.poses = dancer, supports, poses
        self.facing, self.turn = facing, about(Y, facing)
        self.hips = [poses.joint(leg.parts[0]) for leg in dancer.legs]
        standing = zip(dancer.feet, supports.yaws, supports.rises, strict=True)
        self.soles = [foot.standing(yaw, rise) for foot, yaw, rise in standing]
        self.ankles = [
            tips + foot.ankle(*sole)
            for tips, foot, sole in zip(supports.tips, dancer.feet, self.soles, strict=True)
        ]
        self.angles = [goals.angles.copy() for goals in supports.legs]
        self.gaps = [np.zeros(len(facing)) for _ in dancer.legs]

    def solve(self) -> Stances:
        plan = self.supports
        points = bearing_points(self.dancer.feet, plan.tips, plan.yaws, plan.rises)
        places = balanced(
            support_centres(points, plan.bears),
            lambda places: self._pose(places, exactly=False) + self.poses.centre_of_mass(),
        )
        origins = self._pose(self._evened(places), exactly=True)
        ankles = []
        for leg, foot in zip(self.dancer.legs, self.dancer.feet, strict=True):
            unturn = transposed(self.poses.turns[leg.parts[1]])
            turns = (self.poses.turns[part] for part in (foot.part, foot.parts[-1]))
            own, toes = (unturn @ turn @ foot.declared.T for turn in turns)
            ankles.append((own, toes))
        return Stances(self.poses, origins, self.angles, ankles, self.gaps)

    def _heights(self, places: Floats) -> Floats:
        """By leg and key, the height of the pelvis that it asks for."""
        legs = zip(self.dancer.legs, self.hips, self.ankles, self.supports.legs, strict=True)
        heights = [
            pelvis_heights(leg, hip + places, ankle, goals.angles.bend)
            for leg, hip, ankle, goals in legs
        ]
        return np.where(self.supports.bears, heights, np.inf)

    def _evened(self, places: Floats) -> Floats:
        """A knee bends far for a few millimetres, so two like legs are given the same reach.

        The centre of mass stays well between the feet.
        """
        left, right = self.supports.legs
        alike = left.bears & right.bears & (np.abs(left.angles.bend - right.angles.bend) < 0.05)
        apart = (self.hips[1] - self.ankles[1] - self.hips[0] + self.ankles[0]) * LEVEL
        shift, slope = np.zeros(len(places)), length(apart) / self.dancer.leg_length + 1e-3
        most = _MOST_EVENING * self.dancer.leg_length + 0.3 * length(apart)
        for _ in range(4):
            lower, higher = np.where(alike, self._heights(places + shift[:, None] * unit(apart)), 0)
            shift = (shift + 0.9 * (higher - lower) / slope).clip(-most, most)
        evened: Floats = places + unit(apart) * np.where(np.abs(shift) < most, shift, 0)[:, None]
        return evened

    def _pose(self, places: Floats, exactly: bool) -> Floats:
        """Places the legs, and gives the places of the pelvis with their heights."""
        aloft = ~self.supports.bears.any(axis=0)
        # Far up, the floor is in no leg's way.
        heights = np.where(aloft, 10 * self.dancer.leg_length, self._heights(places).min(axis=0))
        origins = places + heights[:, None] * Y
        for side, goals in enumerate(self.supports.legs):
            self._stand(side, goals, origins)
            self._lift(side, goals, heights)
            self._place(side, goals)
        for side, goals in enumerate(self.supports.legs):
            if (goals.touches.hosts >= 0).any():
                self._touch(side, goals, exactly)
                self._place(side, goals)
        origins[aloft, 1] = self._flying_heights(aloft)
        result: Floats = origins
        return result

    def _stand(self, side: int, goals: LegGoals, origins: Floats) -> None:
        leg, rows = self.dancer.legs[side], goals.bears
        vector = apply(transposed(self.turn), self.ankles[side] - origins - self.hips[side])[rows]
        # The knee goes with the foot, where that is not as written.
        knee = leg.side * goals.angles.swivel + self.supports.yaws[side] - self.facing - goals.yaw
        swivel = leg.swivel_toward(unit(vector), heading(knee[rows]))
        self.angles[side].put(rows, leg.reaching(vector, swivel))

    def _gesture(self, side: int, rows: Indices | Flags, angles: Angles) -> Poses:
        poses, flexed = (
            self.poses.only(rows, self.dancer.trunk[:1]),
            self.supports.legs[side].flexed,
        )
        shin = self.dancer.place_leg(poses, self.dancer.legs[side], self.turn[rows], angles)
        foot = shin @ about(X, _FLEXED * flexed[rows])
        self.dancer.feet[side].place(poses, foot, foot)
        return poses

    def _lift(self, side: int, goals: LegGoals, heights: Floats) -> None:
        """Raises a free leg that would go through the floor, and lowers one that is to touch it."""
        leg, foot = self.dancer.legs[side], self.dancer.feet[side]
        rows = np.flatnonzero(~goals.bears & (goals.touches.hosts < 0))
        self.angles[side].put(rows, goals.angles.only(rows))

        def spare(rows: Indices, angles: Angles) -> Floats:
            lowest = self._gesture(side, rows, angles).lowest(foot.parts)
            result: Floats = lowest + heights[rows] - goals.clearance[rows]
            return result

        rows = rows[(spare(rows, goals.angles.only(rows)) < 0) | (goals.clearance[rows] == 0)]
        written = goals.angles.only(rows)
        outward = unit(written.direction * LEVEL + leg.sided(1e-6, 0, 0))
        end = written.direction * leg.span(written.bend)[:, None]
        is_bent = written.bend > 0

        def raised(share: Floats) -> Angles:
            """A straight leg swings out, and a bent one draws its foot up."""
            angle = share[:, None] * np.pi / 2
            swung = (np.sin(angle) * outward - np.cos(angle) * Y) * leg.lengths.sum()
            drawn = end * LEVEL - (1 - share[:, None]) * leg.lengths.sum() * Y
            angles = leg.reaching(np.where(is_bent[:, None], drawn, swung), written.swivel)
            return angles._replace(bend=angles.bend * is_bent)

        self.angles[side].put(rows, raised(boundary(lambda s: spare(rows, raised(s)), len(rows))))

    def _touch(self, side: int, goals: LegGoals, exactly: bool) -> None:
        leg, foot, rows = self.dancer.legs[side], self.dancer.feet[side], goals.touches.hosts >= 0
        body, touches, start = (
            self.poses.only(rows),
            goals.touches.only(rows),
            goals.angles.only(rows),
        )
        joints, turns = body.of_each(touches.hosts)
        sides, pole = apply(self.turn[rows], touches.sides), leg.pole(start)
        other = self.dancer.legs[1 - side].parts
        girth = self.dancer.segments[other[1]].shape.semi_axes[0].min()
        points, posed = joints + apply(turns, touches.points) + girth * sides, [body]

        def place(vector: Floats) -> Floats:
            angles = leg.pointing(
                apply(transposed(self.turn[rows]), vector), pole, -foot.pointed[1]
            )
            self.angles[side].put(rows, angles)
            posed[0] = self._gesture(side, rows, angles)
            return foot.tip(posed[0])

        shapes = (lambda: posed[0].ellipsoids(foot.parts)), body.ellipsoids(other)
        vector = points - self.hips[side][rows]
        self.gaps[side][rows] = touch(vector, place, (points, sides), shapes if exactly else None)

    def _place(self, side: int, goals: LegGoals) -> None:
        shin = self.dancer.place_leg(
            self.poses, self.dancer.legs[side], self.turn, self.angles[side]
        )
        free = shin @ about(X, _FLEXED * goals.flexed)
        turns = (np.where(goals.bears[:, None, None], sole, free) for sole in self.soles[side])
        self.dancer.feet[side].place(self.poses, *turns)

    def _flying_heights(self, rows: Flags) -> Floats:
        dancer, poses = self.dancer, self.poses.only(rows)
        least = dancer.standing.joints[dancer.trunk[0]][0, 1] + _LEAST_JUMP * dancer.leg_length
        clearance = np.min([goals.clearance[rows] for goals in self.supports.legs], axis=0)
        heights: Floats = np.maximum(clearance - poses.lowest(poses.turns), least)
        return heights
