"""The whole of a grasp: the body reaches, the hand closes, carries, and lets go."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...body.fingers import Hand
from ...geometry.arrays import Floats, apply, length, unit
from ...geometry.rotations import Y, about, blended
from ...motion.easing import ease
from ...motion.filters import smoothed
from ...motion.poses.balance import LEVEL
from ...motion.poses.blend import crossfaded, facings
from ...motion.poses.dancer import Dancer
from ...motion.poses.posture import Posture
from ...motion.poses.two_bone_ik import Limb
from ..hands.grips import Hold, Thing, best_hold
from ..hands.timeline import Keys
from .arms import Goal, forearm_ways, leaned, let_hang, place, strains
from .tasks import Body

_STAND_OFF = 85.0  # from where the hand goes straight in, in its own units
_FOREARM = np.array([[35, 24], [60, 29], [85, 33], [110, 36]])  # from the wrist, and the radius
_ARRIVES = 0.8  # the share of the reach after which only the fingers move


class Timing(NamedTuple):
    """Frames."""

    first: float
    closed: float
    carried: float
    opens: float
    last: float  # the same as `opens` if it never lets go


class Way(NamedTuple):
    """By sample, the thing's middle, and its turn since the hand closed."""

    places: Floats
    turns: Floats
    is_watched: bool = True  # once it has been carried


@dataclass(frozen=True, eq=False)
class Fetcher:
    dancer: Dancer
    frames: Floats
    rate: float
    base: Posture
    timing: Timing

    @property
    def row(self) -> int:
        """In which the hand has closed."""
        return int(np.abs(self.frames - self.timing.closed).argmin())

    def toward(self, middle: Floats, hands: list[Hand]) -> Floats:
        shoulders = self.base.joints()[self.row, [self._arm(hand).parts[0] for hand in hands]]
        ahead = about(Y, facings(self.base)[self.row])[:, 2]
        return unit(
            (middle - shoulders.mean(axis=0)) * LEVEL + 0.1 * self.dancer.leg_length * ahead
        )

    def _arm(self, hand: Hand) -> Limb:
        return self.dancer.arms[hand.side == "r"]

    def hold(self, hand: Hand, thing: Thing, middle: Floats, grip: str) -> Hold | None:
        """As suits the arm, when the body has leaned toward the thing."""
        arm, still = self._arm(hand), self.base.only([self.row] * 2)
        near = middle - 70 * hand.size * unit(middle - still.joints()[:, arm.parts[0]])
        posture = leaned(
            Body(self.dancer, np.array([0, 0.05]), still), [Goal(arm, near, still.turns[:, 0])]
        )
        shoulder = posture.joints()[0, arm.parts[0]]

        def strain(turns: Floats, wrists: Floats) -> Floats:
            goal = Goal(arm, middle + hand.size * wrists, turns @ hand.axes.T)
            postures = posture.only([0] * len(turns))
            costs = strains(self.dancer, postures, goal)
            ways = forearm_ways(self.dancer, postures, goal, costs.argmin(axis=0))
            balls = (wrists + _FOREARM[:, 0, None, None] * ways).reshape(-1, 3)
            room = length(thing.nearest(balls) - balls).reshape(len(_FOREARM), -1)
            sunk = (_FOREARM[:, 1:] * hand.digits.girth - room).max(axis=0).clip(0)
            beyond = length(goal.wrists - shoulder) / arm.lengths.sum() - 0.98
            result: Floats = costs.min(axis=0) + 12 * beyond.clip(0) + sunk / 2
            return result

        return best_hold(hand, thing, grip, strain)

    def carried(self, thing: Thing, middle: Floats, hands: list[Hand], to: Floats | None) -> Way:
        """To that place, or else to where it is easy to hold, which goes along with the body."""
        arms, turn = [self._arm(hand) for hand in hands], facings(self.base)
        shoulders = self.base.joints()[:, [arm.parts[0] for arm in arms]].mean(axis=1)
        upper, lower = arms[0].lengths
        ahead = about(Y, smoothed(self.frames / self.rate, np.unwrap(turn), 0.5))[..., 2]
        is_watched = to is not None
        if to is None:
            depth = hands[0].size * length(thing.points * LEVEL).max()
            room = max(1.45 * lower, 0.75 * lower + depth)
            to, toward = shoulders + room * ahead - 1.08 * upper * Y, ahead
        else:
            toward = unit((to - shoulders) * LEVEL + 0.1 * self.dancer.leg_length * ahead)
        share = self._share(self.timing.closed, self.timing.carried)
        places = middle + ease(share)[:, None] * (to - middle)
        lift = min(0.15 * float(length(to - middle).max()), 0.3 * lower)
        places[:, 1] += lift * np.sin(np.pi * ease(share) ** 0.75)
        yaws = np.unwrap(np.arctan2(np.cross(thing.toward, toward)[:, 1], toward @ thing.toward))
        turns = about(Y, ease(share) * yaws)
        rows = np.minimum(np.arange(len(share)), np.abs(self.frames - self.timing.opens).argmin())
        return Way(places[rows], turns[rows], is_watched)

    def _share(self, start: float, end: float) -> Floats:
        return ((self.frames - start) / max(end - start, 1e-9)).clip(0, 1)

    def posture(self, holds: dict[Hand, Hold], way: Way) -> tuple[Posture, Floats]:
        """Gives also, by sample, how far short a hand that should be on the thing falls."""
        first, closed, _, opens, last = self.timing
        times = self.frames / self.rate
        there = np.minimum(
            self._share(first, closed), 1 - self._share(opens, last) * (last > opens)
        )
        goals = []
        for hand, hold in holds.items():
            off = _STAND_OFF * (1 - ease((there - 0.4) / (_ARRIVES - 0.4)))
            wrists = apply(way.turns, hand.size * (hold.wrist + off[:, None] * hold.way))
            orientations = way.turns @ hold.turn @ hand.axes.T
            goals.append(Goal(self._arm(hand), way.places + wrists, orientations))
        body = Body(self.dancer, times, self.base)
        full = leaned(body, goals)
        misses = np.max([place(body, full, goal) for goal in goals], axis=0)
        self._ease_the_rest(full, [goal.arm for goal in goals], way)
        shown = crossfaded(self.dancer, times, (self.base, full), ease(there / 0.68))
        shown.put(there >= 0.68, full.only(there >= 0.68))
        return shown, misses * (there >= _ARRIVES)

    def _ease_the_rest(self, posture: Posture, busy: list[Limb], way: Way) -> None:
        """An idle arm leaves its rest pose, and the head looks up from a thing that is safe."""
        rest, local = self.dancer.rest, self.base.local()
        resting = Posture.at_rest(rest).local()
        for arm in (each for each in self.dancer.arms if each not in busy):
            if np.allclose(local[:, arm.parts], resting[:, arm.parts], atol=1e-3):
                let_hang(self.dancer, arm, posture)
        if not way.is_watched:
            share = ease(self._share(self.timing.closed, self.timing.carried))
            for part in map(self.dancer.part, ("neck", "head")):
                own = posture.turns[:, rest.tree.parent[part]] @ local[:, part]
                posture.orient(part, blended(posture.turns[:, part], own, share))

    def finger_keys(self, hold: Hold, before: Floats, after: Floats) -> Keys:
        """From the pose that the hand had, and back to the one that it would have had."""
        first, closed, _, opens, last = self.timing
        poses = (before, hold.opened, hold.opened, hold.closed)
        shares = (0.0, 0.5, _ARRIVES - 0.04, 1.0)
        keys = [(first + s * (closed - first), pose) for s, pose in zip(shares, poses, strict=True)]
        if last > opens:
            going = zip(shares[::-1], (*poses[:0:-1], after), strict=True)
            keys += [(last - s * (last - opens), pose) for s, pose in going][int(opens == closed) :]
        return keys
