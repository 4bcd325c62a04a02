"""Writes the poses of one dancer's limbs and trunk as signs. Only what changes is written."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ....choreography.parts import Part
from ....geometry.arrays import Floats, cross, degrees_between, unit
from ....geometry.rotations import Y, shortest_turn
from ....motion.poses.two_bone_ik import Angles
from ...piece.movements import Movement
from ...piece.outline import ARMS, CHEST, HEAD, LEGS, PELVIS, TRUNK
from ...piece.rounding import DEGREES, roundest
from ...piece.study import Study
from ..lower.steps import CONTRACTION_DEGREE
from ..model import SIGNED_VECTORS, SIGNED_WAYS, Sign, Way
from ..vocabulary import STRETCHES
from .ways import timed, way_of

_FROM_NEUTRAL = frozenset({"from-neutral"})
_LINKS = {"arm": ("upper-arm", "forearm"), "leg": ("thigh", "shin")}
_HANGING = -0.8  # A limb that points lower than this is held off the body, unless it is exact.
# Degrees.
_MOST_TWIST = {PELVIS: 45.0, CHEST: 88.0, HEAD: 80.0}
_LEAST_TWIST = 5.0  # The reader would take a smaller one for a number of whole turns.
_STRAIGHT_ROLL = 12.0  # A straight limb's roll is hard to see, and may be rounded by this much.
_END_ALLOWANCE = 4  # A hand or a foot may be this many times as far out as a limb.
_LINKED_BEND = 20.0  # A limb that is bent farther can be written link by link.


def contraction_of(bend: float, precision: float) -> float:
    """Returns the degrees of contraction for a bend in radians. A straight limb is stretched."""
    tolerance = math.radians(precision) / CONTRACTION_DEGREE
    degrees = min(roundest(bend / CONTRACTION_DEGREE, tolerance, (1, 0.5, 0.1, 0.05)), 6)
    return degrees if degrees > 0 else STRETCHES["stretched"]


class GestureSigns:
    """`by_links` gives each link of a bent limb a direction of its own."""

    def __init__(self, study: Study, by_links: bool) -> None:
        self.study = study
        self.outline = study.outline
        self.style = study.role.dance.style
        self.precision = study.precision
        self.by_links = by_links

    def signs(self) -> Iterator[Sign]:
        for arm in ARMS:
            yield from self._limb(arm)
            yield from self._hand(arm)
        for leg in LEGS:
            yield from self._turnout(leg)
            yield from self._limb(leg)
        for part in TRUNK:
            yield from self._trunk(part)

    def _limb(self, limb: Part) -> Iterator[Sign]:
        written: list[Sign] = []
        last = Movement(0, 0)
        foot = None  # Its contraction, while it has one.
        for movement in self.study.movements[limb]:
            if limb in LEGS and self.study.footwork.has_landed(
                limb.number, last.tick, movement.tick
            ):
                written, foot = [], None  # A step has cancelled the leg's signs.
            signs = self._pose(limb, movement.tick, is_exact=foot is not None)
            # An arm's directions are against the front, so they are said again if the chest turns.
            is_carried = limb in ARMS and not np.allclose(
                *self.outline.chest[[last.tick, movement.tick]]
            )
            if signs != written or is_carried:
                yield from (timed(sign, *movement) for sign in signs)
            written, last = signs, movement
            if limb in LEGS and (bent := self._foot(limb, movement.tick, foot)):
                foot = bent.amount
                yield timed(bent, *movement)

    def _pose(self, limb: Part, tick: int, is_exact: bool) -> list[Sign]:
        """Returns the signs for a limb's pose. One that `is_exact` leaves its end as it is."""
        outline, precision = self.outline, self.precision
        carried = outline.chest[tick] if limb in ARMS else np.eye(3)
        links, _ = outline.pose(limb)
        bend = float(links.bend[tick])
        upper, lower = outline.lines(limb)[tick]
        upper_part, lower_part = (Part(name, limb.side) for name in _LINKS[limb.name])
        is_touching = limb in LEGS and self.study.touches_floor(limb.number, tick)
        if self.by_links and math.degrees(bend) > _LINKED_BEND and not is_touching:
            pairs = ((upper_part, upper), (lower_part, lower))
            return [Sign("points", e, ways=(way_of(carried @ v, precision),)) for e, v in pairs]

        contraction = contraction_of(bend, precision)
        # A thigh is aimed, and not the whole of a bent leg, so that a développé keeps its knee up.
        is_whole = limb in ARMS or bend < math.radians(self.style.soft_knee + precision)
        lengths = outline.limb(limb).lengths
        direction = unit(lengths[0] * upper + lengths[1] * lower) if is_whole else upper
        sign = Sign(
            "points",
            limb if is_whole else upper_part,
            ways=(way_of(carried @ direction, precision),),
        )

        front = cross(links.upper[tick, :, 0], -direction)
        roll = max(_STRAIGHT_ROLL, 2 * precision)
        if is_whole:
            roll = min(roll, precision / max(math.sin(bend / 2), 1e-6))
        elif bend:
            roll = min(roll, 1.5 * precision / max(math.sin(min(bend, math.pi / 2)), 1e-6))
        is_natural = degrees_between(front, self._natural_front(limb, direction, tick)) < roll
        is_curled = limb in ARMS and self._wrist(limb, tick)[1] != self._resting_curl()
        if is_exact or is_curled or is_touching or direction[1] < _HANGING or not is_natural:
            sign = replace(sign, facing=_facing(carried @ front, sign.ways[0], roll))
        if is_touching:
            sign = replace(sign, words=frozenset({"toe"}))
        if is_whole:
            usual = (
                self.style.rounded(limb.side * direction[0])[0]
                if limb in ARMS
                else math.radians(self.style.soft_knee)
            )
            is_usual = abs(bend - usual) < math.radians(precision)
            return [sign if is_usual else replace(sign, amount=contraction)]
        return [sign, Sign("bent", lower_part, amount=contraction)]

    def _natural_front(self, limb: Part, direction: Floats, tick: int) -> Floats:
        swivel = math.radians(self.style.elbow_drop)
        if limb in LEGS:
            swivel = float(self.outline.turnouts[limb.number, tick])
        straight = Angles(direction[None], np.array([swivel]), np.zeros(1))
        front: Floats = self.outline.limb(limb).frames(straight)[0][0, :, 2]
        return front

    def _foot(self, leg: Part, tick: int, written: float | None) -> Sign | None:
        """Returns a sign for the foot, unless it is as last written, or as the style has it."""
        bend = float(self.outline.ankle_bends(leg)[tick])
        was = (
            math.radians(self.style.slack_foot)
            if written is None
            else max(written, 0) * CONTRACTION_DEGREE
        )
        if abs(bend - was) < math.radians(max(_END_ALLOWANCE * self.precision, _STRAIGHT_ROLL)):
            return None
        return Sign(
            "bent",
            Part("foot", leg.side),
            amount=contraction_of(bend, _END_ALLOWANCE * self.precision),
        )

    def _resting_curl(self) -> float:
        return self.style.curl[0]

    def _wrist(self, arm: Part, tick: int) -> tuple[float, float]:
        """Returns the degrees of the forearm's twist to the right, and of the wrist's flexion."""
        across = self.outline.pose(arm).end[tick, :, 0]
        twist = math.degrees(math.atan2(-across[2], across[0]))
        curl = -arm.side * math.degrees(math.asin(min(max(across[1], -1), 1)))
        tolerance = _END_ALLOWANCE * self.precision
        usual = arm.side * self.style.palm, self._resting_curl()
        return (
            usual[0] if abs(twist - usual[0]) < tolerance else _twist(twist, tolerance, 135),
            usual[1]
            if abs(curl - usual[1]) < tolerance
            else roundest(curl, tolerance / 2, DEGREES[1:]),
        )

    def _hand(self, arm: Part) -> Iterator[Sign]:
        written = arm.side * self.style.palm, self._resting_curl()
        for movement in self.study.movements[arm]:
            twist, curl = self._wrist(arm, movement.tick)
            if twist != written[0]:
                sign = Sign("rotates", Part("forearm", arm.side), amount=twist, words=_FROM_NEUTRAL)
                yield timed(sign, *movement)
            if curl != written[1]:
                yield timed(Sign("curls", Part("hand", arm.side), amount=curl), *movement)
            written = twist, curl

    def _turnout(self, leg: Part) -> Iterator[Sign]:
        written = self.style.turnout
        for movement in self.study.turnout_changes():
            degrees = math.degrees(self.outline.turnouts[leg.number, movement.tick])
            if abs(degrees - written) > self.precision:
                written = _twist(degrees, self.precision / 2, 90)
                sign = Sign("rotates", leg, amount=leg.side * written, words=_FROM_NEUTRAL)
                yield timed(sign if written else Sign("parallel", leg), *movement)

    def _trunk(self, part: Part) -> Iterator[Sign]:
        """A part is tilted to its direction, and then twisted about its own length."""
        outline = self.outline
        tilt, twist = Y, 0.0
        for movement in self.study.movements[part]:
            turn = outline.turns[part][movement.tick]
            if degrees_between(turn[:, 1], tilt) > self.precision / 2:
                below = {PELVIS: np.eye(3), CHEST: outline.turns[PELVIS][movement.tick]}
                carried = below.get(part, outline.chest[movement.tick])
                tilt = turn[:, 1]
                way = way_of(carried @ tilt, 0.7 * self.precision)
                yield timed(Sign("points", part, ways=(way,)), *movement)
            about_itself = shortest_turn(Y, turn[:, 1]).T @ turn
            degrees = math.degrees(math.atan2(about_itself[0, 2], about_itself[0, 0]))
            if (rounded := _twist(degrees, self.precision, _MOST_TWIST[part])) != twist:
                twist = rounded
                yield timed(Sign("twists", part, amount=twist, words=_FROM_NEUTRAL), *movement)


def _twist(degrees: float, tolerance: float, most: float) -> float:
    rounded = min(max(roundest(degrees, tolerance, DEGREES), -most), most)
    return rounded if abs(rounded) >= _LEAST_TWIST else 0.0


def _facing(front: Floats, way: Way, tolerance: float) -> Way:
    """Returns a direction that gives a limb this front. Only what is square to the limb counts."""
    square = SIGNED_VECTORS - np.outer(SIGNED_VECTORS @ way.vector, way.vector)
    is_near = degrees_between(unit(square), front) < tolerance
    nearness = np.where(is_near, SIGNED_VECTORS @ front, 0)
    return SIGNED_WAYS[int(nearness.argmax())] if nearness.max() > 0.5 else way_of(front, tolerance)
