"""One dancer's share of the cycle: turns, gestures, and the body over its supports."""

from dataclasses import replace

import numpy as np

from ...geometry.arrays import Flags, Floats, cross, length, transposed, unit
from ...geometry.rotations import X, Y, Z, about, blended
from ..dancer import Dancer
from ..dancing.trunk import give_to, trunk_turn
from ..flow import ease
from ..limbs import Limb
from ..segments import Poses
from ..smoothing import blurred
from ..stepping.progression import Carriage, progress
from ..stepping.supports import HANDS, HIPS, Support, Swivel, on_samples
from ..stepping.swings import Gesture, LegPose
from ..stepping.walking import hanging_spread
from . import contacts, partners
from .clearing import turn_arm
from .footwork import Footwork, Stance
from .instructions import (
    ARM_PARTS,
    CURVE,
    FLOOR,
    PIVOT,
    Contraction,
    Direction,
    Part,
    Program,
    Trouble,
    When,
)
from .joints import Amount, Axes
from .limbs import LimbMover, Links, freeing
from .progression import Progression
from .strides import Strides
from .timing import rows_in, window
from .trunk import Trunk
from .tumbling import spin, tumble

_IDLING = 0.9  # seconds off the floor, past which a leg with nothing to do hangs by the other
_SPREADING = 1.1  # seconds
_ON_ALL_FOURS = np.radians(75)
_YIELDING = 0.22  # seconds in which a leg leaves its stance for its gesture
_FLEXED = np.radians(-88)
_ARM_SWING = 0.55  # against the opposite leg's


class Performer:
    """It works out the gestures above the waist when it is made, since partners need those."""

    def __init__(self, dancer: Dancer, program: Program, times: Floats, holding: Floats) -> None:
        """`holding` is, by sample, how fully it is joined to a partner."""
        self.dancer, self.program, self.times = dancer, program, times
        self.troubles: list[Trouble] = []
        self.pivoting, self.curving = self._turned()
        # Partners must go round each other, so they spread each turn over the steps about it.
        self.pivoting += holding * (blurred(times, self.pivoting, _SPREADING) - self.pivoting)
        self.front = program.front + self.pivoting + self.curving
        self.trunk = Trunk(dancer, program, times, self.front, self.troubles)
        self.arms = [
            LimbMover(arm, program, self.trunk.axes(), self.troubles).move() for arm in dancer.arms
        ]
        self.poses = self._above_legs(np.eye(3))
        self.legs = self._legs(program, [])

    def _turned(self) -> tuple[Floats, Floats]:
        """By sample, how far it has pivoted, and how far its path has curved, which is evenly."""
        pivots, curves = Amount(self.times), 0 * self.times
        for when, angle, kind in sorted(self.program.turns, key=lambda each: each.when.end):
            if kind == CURVE:
                rows = rows_in(self.times, when.start, when.end)
                share = np.diff((self.times[rows] - when.start) / when.lasting, prepend=0, append=1)
                curves[rows.start : rows.stop + 1] += angle * share
            elif kind == PIVOT:
                pivots.to(pivots.now + angle, when)
        # No body starts or stops turning in an instant.
        pivoting, curving = pivots.by_sample(), np.cumsum(curves)
        return blurred(self.times, pivoting, 0.16), blurred(self.times, curving, 0.5)

    def _legs(
        self, program: Program, troubles: list[Trouble], pitch: Floats | float = 0.0
    ) -> list[Links]:
        axes = Axes(
            self.times, self.trunk.fronts @ about(X, pitch), self.trunk.fronts, self.trunk.pelvis
        )
        return [LimbMover(leg, program, axes, troubles).move() for leg in self.dancer.legs]

    def _above_legs(self, give: Floats) -> Poses:
        poses = self.trunk.poses(give)
        for arm, links in zip(self.dancer.arms, self.arms, strict=True):
            # An arm that hangs clears the hip.
            hangs = ease(1 - np.arccos(links.upper[:, 1, 1].clip(-1, 1)) / 0.6)
            turn = self.trunk.chest @ about(Z, arm.side * hanging_spread(self.dancer, arm) * hangs)
            self.dancer.place_links(poses, arm, turn @ links.upper, links.bend, links.end)
        return poses

    def progression(self, stride: float) -> Progression:
        return Progression(
            self.program, Strides(self.dancer, self.times, self.front, self.legs, stride)
        )

    def dance(
        self, work: Footwork, steering: partners.Steering | None
    ) -> tuple[Poses, list[Support]]:
        """With its joints in the scene."""
        dancer, times = self.dancer, self.times
        pitch, seated = self._pitch(work), self._seated(work)
        legs = self._legs(self._with_returns(work), self.troubles, pitch)
        weights = [self._freedom(side, work.feet[side]) for side in (0, 1)]
        gives = zip(dancer.legs, legs, weights, strict=True)
        give = np.sum([give_to(leg, -e.upper[:, :, 1]) * w[:, None] for leg, e, w in gives], axis=0)
        poses = self._above_legs(trunk_turn(give)) if np.any(give) else self.poses
        if steering:
            lean = about(unit(steering.lean), length(steering.lean))
            for part in list(poses.turns):
                poses.place(part, lean @ poses.turns[part])
        gestures = [
            self._gesture(*each, pitch == 0, seated)
            for each in zip(dancer.legs, legs, weights, strict=True)
        ]
        swivels = [
            Swivel(self.pivoting, each.twist, leg.side)
            for leg, each in zip(dancer.legs, self.legs, strict=True)
        ]
        supports = on_samples(work.supports(self._yaw), times, np.inf)[0]
        carriage = Carriage(
            self.front,
            poses,
            gestures,
            self._poise(work),
            swivels,
            self.trunk.sinking(),
            steering and steering.lead,
        )
        posture = progress(dancer, supports, times, carriage)
        for leg, gesture in zip(dancer.legs, gestures, strict=True):
            contacts.touch_floor(dancer, posture, leg, self._touching(leg) * gesture.weight)
        tumble(dancer, posture, times, self.front, self.program.tumbles)
        spin(posture, times, self.program.turns)
        return posture.poses(dancer.segments), supports

    def _pitch(self, work: Footwork) -> Floats:
        """About how far the hands will tip the hips over. A gesture is aimed against that."""
        on_hands, on_feet = np.zeros((2, len(self.times)), dtype=bool)
        for each in (each for hand in HANDS for each in work.others.get(hand, ())):
            on_hands[rows_in(self.times, each.start - 0.05, each.end)] = True
        for stance in (stance for own in work.feet for stance in own):
            on_feet[rows_in(self.times, stance.land, stance.lift - 0.3)] = True
        for each in work.others.get(HIPS, ()):
            on_hands[rows_in(self.times, each.start, each.end)] = False
        return np.where(on_hands, np.where(on_feet, _ON_ALL_FOURS, np.pi), 0.0)

    def _seated(self, work: Footwork) -> Floats:
        seated = 0 * self.times
        for each in work.others.get(HIPS, ()):
            rows, own = window(self.times, When(each.start, each.end), 0.3, 0.3)
            seated[rows] = np.maximum(seated[rows], own)
        return seated

    def _yaw(self, stance: Stance) -> float:
        """On a curve, a foot lands as the body will face when it is over it."""
        over = min((stance.land + stance.lift) / 2, stance.land + 0.5)
        pivoting = np.interp(stance.land, self.times, self.pivoting)
        return float(self.program.front + pivoting + np.interp(over, self.times, self.curving))

    def _with_returns(self, work: Footwork) -> Program:
        """A step cancels its leg's gesture, so the next one starts from under the body."""
        returns = []
        for side, stances in zip((-1, 1), work.feet, strict=True):
            ends = np.array([each.when.end for each in freeing(self.program, side)])
            before = np.searchsorted(ends, [stance.land + 0.05 for stance in stances])
            for stance, is_new in zip(stances, np.diff(before, prepend=0) > 0, strict=True):
                when = When(stance.land + 0.01, stance.land + 0.05)
                returns += _returning(side, when) * bool(is_new)
        return replace(self.program, gestures=self.program.gestures + returns)

    def _freedom(self, index: int, stances: list[Stance]) -> Floats:
        """By sample, how fully the leg follows its gestures, and not the way to its next step."""
        gestures = [each.when for each in freeing(self.program, 2 * index - 1)]
        starts, ends = np.array([when[:2] for when in gestures]).reshape(-1, 2).T
        weight = 0 * self.times
        lifts, lands = [-np.inf, *(s.lift for s in stances)], [*(s.land for s in stances), np.inf]
        for lift, land in (
            (a, b) for a, b in zip(lifts, lands, strict=True) if a < b and b > self.times[0]
        ):
            first, last = np.searchsorted(ends, (lift + 0.05, land + 0.05))
            if first == last and land - lift < _IDLING:
                continue
            arrival = ends[last - 1] if last > first else lift + 0.4
            leaving = float(np.clip(land - arrival, 0.2, 0.5)) if np.isfinite(land) else 1.0
            begun = max(starts[first], lift) if last > first and land - lift < _IDLING else lift
            coming = 0.25 if last > first else 0.5
            rows, own = window(self.times, When(begun + coming, land - leaving), coming, leaving)
            weight[rows] = np.maximum(weight[rows], own)
        return weight

    def _touching(self, leg: Limb) -> Floats:
        touching = 0 * self.times
        for each in self.program.contacts:
            if each.other == FLOOR and each.part.limb == Part("leg", leg.side):
                rows, own = window(self.times, each.when, 0.3, 0.2)
                touching[rows] = np.maximum(touching[rows], own)
        return touching

    def _gesture(
        self, leg: Limb, links: Links, weight: Floats, is_upright: Flags, seated: Floats
    ) -> Gesture:
        """A foot that hangs near the floor flexes to clear it, unless it is to touch.

        The leg of one who sits goes no lower than the floor.
        """
        touching, size = self._touching(leg), self.dancer.leg_length
        low = ease(1.1 - (1 + links.chord(leg)[:, 1] / size) / 0.2) * (1 - touching)
        low *= blurred(self.times, 1.0 * is_upright, 0.6) * (1 - seated)
        angles = links.angles(leg)
        raising = np.outer(seated * (-angles.direction[:, 1]).clip(0), Y + Z)
        angles = angles._replace(direction=unit(angles.direction + raising))
        foot = blended(links.end, about(X, _FLEXED), low)
        pose = LegPose(angles, foot, np.tile(np.eye(3), (len(foot), 1, 1)))
        return Gesture(pose, weight, _YIELDING, 0.05 * size * (1 - touching), (), touching)

    def _poise(self, work: Footwork) -> Floats:
        """The weight is at rest over its supports when none has changed for a while."""
        events = np.sort(
            [-1e9, 1e9, *(t for own in work.feet for s in own for t in (s.land, min(s.lift, 1e9)))]
        )
        after = np.searchsorted(events, self.times)
        down = np.zeros(len(self.times), dtype=bool)
        for stance in (stance for own in work.feet for stance in own):
            down[rows_in(self.times, stance.land, stance.lift)] = True
        calm = np.minimum(events[after] - self.times, self.times - events[after - 1])
        return np.where(down & (not work.others), ease((calm - 0.5) / 0.5), 0.0)

    def freedom(self, arm: Limb, supports: list[Support], held: Floats) -> Floats:
        """By sample, how free an arm is of the floor and of its contacts."""
        is_free: Floats = ease(2.5 * (1 - held))
        part = HANDS[arm.side > 0]
        spans = [When(each.start, each.end) for each in supports if each.part == part]
        for when in spans + [each.when for each in self.program.tumbles]:
            rows, weight = window(self.times, when, 0.6, 0.6)
            is_free[rows] = np.minimum(is_free[rows], 1 - weight)
        return is_free

    def swing(self, poses: Poses, arm: Limb, is_free: Floats) -> None:
        """An arm that has no signs swings with the steps."""
        if self.program.is_plain or self.program.of(arm.side, *ARM_PARTS):
            return
        unturn = transposed(self.trunk.fronts)
        left, right = ((unturn @ poses.turns[leg.parts[0]])[:, 2, 1] for leg in self.dancer.legs)
        swing = blurred(self.times, 0.3 * np.tanh(_ARM_SWING * (left - right) / 0.6), 0.3)
        axis = unit(cross(Y, self.trunk.fronts[:, :, 2]))
        turn_arm(poses, arm, about(axis, arm.side * swing * is_free))


def _returning(side: int, when: When) -> list[Direction | Contraction]:
    leg = Part("leg", side)
    return [
        Direction(leg, when, None),
        Contraction(leg, when, None),
        Direction(Part("foot", side), when, None),
    ]
