"""A hand, a foot or the gaze goes to a goal, and the trunk helps when it must."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..geometry.arrays import Floats, apply, dot, length, transposed, unit
from ..geometry.rotations import X, Y, Z, about, blended
from .balance import LEVEL, balanced
from .blending import crossfaded, facings, footholds, stand_on
from .dancer import Dancer
from .dancing.trunk import trunk_turn
from .flow import ease
from .limbs import Angles, Limb
from .posture import Posture
from .segments import Poses
from .smoothing import blurred, covering

REACHERS = ("lhand", "rhand", "lfoot", "rfoot", "gaze")
# Turn, tilt and bend.
_LEAST, _MOST = np.radians([[-75, -45, -30], [75, 45, 105]])
_PELVIS_SHARES = np.array([0.35, 0.25, 0.62])
_EASY_LOOK = np.radians([58, 0, 38])
_EFFORTS = np.linspace(0, 1, 9)
_ELBOW_DROP = np.radians(50)
_EASY = 0.985  # of a limb's length
_DEEPEST = 0.36  # that the body sinks, in lengths of the leg
_SQUAT = 0.55  # the same, to pick something up


def reached(
    dancer: Dancer, times: Floats, base: Posture, part: str, goals: Floats, share: Floats
) -> tuple[Posture, Floats]:
    """With that share of the reach made. Gives also how far a whole reach falls short.

    For the gaze that is in radians, and otherwise in units. Times are in seconds.
    """
    steps, reacher = None, _Reacher(dancer, times, base, goals, int(part[0] == "r"))
    if part == "gaze":
        full, misses = reacher.look()
    elif part.endswith("hand"):
        full, misses = reacher.with_least_effort(is_hand=True)
    else:
        full, misses = reacher.with_least_effort(is_hand=False)
        steps = [0 * share, 0 * share]
        # The weight is off the foot before it lifts.
        steps[reacher.side], share = ((share - 0.3) / 0.7).clip(0, 1), np.minimum(1.5 * share, 1)
    return crossfaded(dancer, times, (base, full), ease(share), steps), misses


def within_reach(
    dancer: Dancer, times: Floats, base: Posture, side: int, wrists: Floats
) -> Posture:
    """With the trunk and the legs doing what they must for a wrist to get to these places."""
    reacher = _Reacher(dancer, times, base, wrists, side, is_for_wrist=True)
    return reacher.with_least_effort(is_hand=True)[0]


@dataclass(frozen=True, eq=False)
class _Reacher:
    dancer: Dancer
    times: Floats
    base: Posture
    goals: Floats
    side: int
    is_for_wrist: bool = False

    @property
    def turn(self) -> Floats:
        return about(Y, facings(self.base))

    def with_least_effort(self, is_hand: bool) -> tuple[Posture, Floats]:
        limb = (self.dancer.arms if is_hand else self.dancer.legs)[self.side]
        reach, count = (_Reacher._hand if is_hand else _Reacher._foot), len(self.base)
        # The effort changes slowly, so it is tried in only some samples.
        rows = np.unique(np.linspace(0, count - 1, count // 6 + 2).round().astype(int))
        tried = np.tile(rows, len(_EFFORTS))
        # Each effort's samples follow the last one's, after a pause.
        times = (
            self.times[rows] + (np.ptp(self.times) + 1) * np.arange(len(_EFFORTS))[:, None]
        ).ravel()
        trial = replace(self, times=times, base=self.base.only(tried), goals=self.goals[tried])
        posture, misses, span = reach(trial, limb, np.repeat(_EFFORTS, len(rows)))
        short = length(trial.goals - posture.joints()[:, limb.parts[0]]) - _EASY * span
        legs = [part for leg in self.dancer.legs for part in leg.parts]
        misses += 100 * (posture.strain(legs) - trial.base.strain(legs)).clip(0)
        short = np.where(misses < 2, short, short.clip(0) + misses).reshape(len(_EFFORTS), -1)
        best = (short.clip(0) + 0.03 * span * _EFFORTS[:, None]).argmin(axis=0)
        before, at = (short[each, range(len(rows))] for each in ((best - 1).clip(0), best))
        spare = ((-at) / (before - at + 1e-9)).clip(0, 1) * (best > 0)
        efforts = np.interp(self.times, self.times[rows], _EFFORTS[best] - spare * _EFFORTS[1])
        # A cover is generous, so where the wrist is all that matters only the peaks get one.
        steady = blurred(self.times, efforts, 0.5) * self.is_for_wrist
        efforts = steady + covering(self.times, efforts - steady, 0.5)
        posture, misses, _ = reach(self, limb, efforts.clip(0, 1))
        if self.is_for_wrist:  # A grasp looks at its thing. A reach leaves the head to the dance.
            self._turn_head(posture, 0.7)
        return posture, misses

    def _hand(self, arm: Limb, effort: Floats) -> tuple[Posture, Floats, float]:
        """The trunk leans to point at the goal, and turns the shoulder to it."""
        dancer, leg = self.dancer, self.dancer.leg_length
        x, y, z = apply(transposed(self.turn), self.goals - self.base.origins).T
        level = np.hypot(x, z) + 1e-9
        lean, bearing = np.arctan2(level, y), np.arctan2(arm.side * x, z)
        # From straight ahead to well behind, on its own side, the shoulder is drawn back.
        turn = arm.side * ((bearing + 2.4) % (2 * np.pi) - 2.4 - np.pi / 2) * 0.5
        angles = np.column_stack([turn, lean * x / level, lean * z / level]).clip(_LEAST, _MOST)
        deepest = _SQUAT if self.is_for_wrist else _DEEPEST
        drop = (-y - 0.1 * leg).clip(0, deepest * leg) * effort**2
        posture = self._leaning(angles * effort[:, None])
        onward = -dancer.segments[arm.parts[2]].shape.centres[0, 1]

        def aim() -> None:
            shoulders = dancer.part("shldrs")
            poses = Poses(
                dancer.segments,
                {shoulders: posture.turns[:, shoulders]},
                {shoulders: 0 * self.goals},
            )
            vector = apply(
                transposed(poses.turns[shoulders]), self.goals - posture.joints()[:, arm.parts[0]]
            )
            pole = arm.pole(Angles(unit(vector), 0 * x + _ELBOW_DROP, 0 * x))
            dancer.place_arm(poses, arm, arm.pointing(vector, pole, onward), 0 * x - 0.5, 0 * x)
            for part in arm.parts:
                posture.orient(part, poses.turns[part])

        self._balance(posture, self._ventured(effort), drop, aim)
        misses = self._close_in(posture, arm, lambda: posture.ellipsoids().centres[:, arm.parts[2]])
        if self.is_for_wrist:  # the caller places the arm, which is best left a little bent
            return posture, 0 * misses, 0.96 * arm.lengths.sum()
        return posture, misses, arm.lengths.sum() + onward

    def _ventured(self, effort: Floats) -> Floats:
        """The centre of mass, moved toward the goal and still well over the feet that are down."""
        centres, (tips, ankles) = self.base.centre_of_mass(), footholds(self.dancer, self.base)
        way = unit((self.goals - centres) * LEVEL)
        is_down = tips[..., 1] - tips[..., 1].min(axis=0) < 0.01 * self.dancer.leg_length
        room = np.where(
            is_down, dot(np.array([0.75 * tips + 0.25 * ankles, ankles]) - centres, way), 0
        )
        room = blurred(self.times, room.max(axis=(0, 1)), 0.5)
        result: Floats = (
            centres + (0.7 * effort * room.clip(0, 0.15 * self.dancer.leg_length))[:, None] * way
        )
        return result

    def _foot(self, leg: Limb, effort: Floats) -> tuple[Posture, Floats, float]:
        """The trunk leans away from a high goal, and the other knee bends for a far, low one."""
        dancer, foot, size = self.dancer, self.dancer.feet[self.side], self.dancer.leg_length
        x, y, z = apply(transposed(self.turn), self.goals - self.base.origins).T
        level = np.hypot(x, z) + 1e-9
        lean = -(np.arctan2(level, -y) - 0.5).clip(0) / level
        angles = np.column_stack([0 * x, lean * x, 1.4 * lean * z]).clip(0.6 * _LEAST, 0.8 * _MOST)
        posture = self._leaning(angles * effort[:, None], 1.45)
        drop = (-y - 0.2 * size).clip(0, 0.7 * _DEEPEST * size) * effort
        tips, ankles = footholds(dancer, self.base)

        def aim() -> None:
            vector = apply(transposed(self.turn), self.goals - posture.joints()[:, leg.parts[0]])
            pole = np.cross(unit(vector), about(Y, leg.side * 0.3) @ X)
            poses = Poses(dancer.segments)
            poses.place(dancer.trunk[0], self.turn)
            shin = dancer.place_leg(
                poses, leg, self.turn, leg.pointing(vector, pole, -foot.pointed[1])
            )
            foot.place(poses, shin, shin)
            for part in (*leg.parts[:2], *foot.parts):
                posture.orient(part, poses.turns[part])

        over = 0.35 * tips[1 - self.side] + 0.65 * ankles[1 - self.side]
        self._balance(posture, over, drop, aim)
        misses = self._close_in(posture, leg, lambda: foot.tip(posture.poses(dancer.segments)))
        return posture, misses, leg.lengths.sum() - foot.pointed[1]

    def _leaning(self, angles: Floats, from_hips: float = 1.0) -> Posture:
        """By turn, tilt and bend, spread from the pelvis up. The limbs hang about as they did."""
        posture, spine, turn = self.base.only(slice(None)), self.dancer.rest.spine(), self.turn
        for number, part in enumerate(spine):
            low = np.minimum(_PELVIS_SHARES * from_hips, 1)
            own = angles * (low + (1 - low) * number / (len(spine) - 1))
            leaning = trunk_turn(own * (0, 1, 1)) @ about(Y, own[:, 0])
            posture.orient(part, turn @ leaning @ transposed(turn) @ self.base.turns[:, part])
            posture.limit([part])
        for leg in self.dancer.legs:
            posture.orient(leg.parts[0], self.base.turns[:, leg.parts[0]])
        for upper in (arm.parts[0] for arm in self.dancer.arms):
            posture.orient(upper, blended(posture.turns[:, upper], self.base.turns[:, upper], 0.7))
            posture.limit([upper])
        return posture

    def _balance(
        self, posture: Posture, over: Floats, drop: Floats, aim: Callable[[], None]
    ) -> None:
        """Puts the centre of mass over these places, with the feet where they were."""
        ankles, heights = footholds(self.dancer, self.base)[1], self.base.origins[:, 1] - drop

        def centre_of_mass(places: Floats) -> Floats:
            posture.origins = places + heights[:, None] * Y
            for leg in self.dancer.legs:
                posture.orient(leg.parts[0], self.base.turns[:, leg.parts[0]])
                for part in leg.parts[1:]:
                    posture.orient(part, self.base.turns[:, part])
            stand_on(self.dancer, self.times, posture, ankles)
            aim()
            return posture.centre_of_mass()

        centre_of_mass(balanced(over * LEVEL, centre_of_mass))

    def _close_in(self, posture: Posture, limb: Limb, point: Callable[[], Floats]) -> Floats:
        """As near as the limits let it. Gives the misses."""
        for _ in range(3):
            posture.limit(limb.parts)
            posture.move_end(limb, posture.joints()[:, limb.parts[2]] + self.goals - point())
        posture.limit(limb.parts)
        return length(self.goals - point())

    def look(self) -> tuple[Posture, Floats]:
        """The trunk takes what is past the neck's easy range."""
        angles = self._looking(self.base, self.base.turns[:, self.dancer.part("shldrs")])
        angles = (angles - angles.clip(-_EASY_LOOK, _EASY_LOOK)).clip(_LEAST, (_MOST[0], 0, 0.6))
        posture = self._leaning(blurred(self.times, angles, 0.4))
        self._balance(posture, self.base.centre_of_mass(), 0 * self.times, lambda: None)
        return posture, self._turn_head(posture, 1.0)

    def _looking(self, posture: Posture, frames: Floats) -> Floats:
        """The turn, tilt and bend from these frames that face the goal."""
        head = posture.ellipsoids().centres[:, self.dancer.part("head")]
        x, y, z = apply(transposed(frames), self.goals - head).T
        return np.column_stack([np.arctan2(x, z), 0 * x, np.arctan2(-y, np.hypot(x, z))])

    def _turn_head(self, posture: Posture, share: float) -> Floats:
        neck, head, shoulders = (self.dancer.part(role) for role in ("neck", "head", "shldrs"))
        frames = posture.turns[:, shoulders]
        for _ in range(4):
            angles = (share * self._looking(posture, frames)).clip(-1.5, 1.5)
            # A goal that passes behind must not whip the head round.
            smooth = blurred(self.times, angles, 0.5)
            angles += ease(blurred(self.times, 1.0 * (np.abs(angles[:, 0]) >= 1.5), 0.5) * 3)[
                :, None
            ] * (smooth - angles)
            facing = frames @ trunk_turn(angles)
            for part, turns in ((neck, blended(frames, facing, 0.45)), (head, facing)):
                posture.orient(part, turns)
                posture.limit([part])
        line = unit(self.goals - posture.ellipsoids().centres[:, head])
        misses: Floats = 2 * np.arcsin((length(posture.turns[:, head] @ Z - line) / 2).clip(0, 1))
        return misses
