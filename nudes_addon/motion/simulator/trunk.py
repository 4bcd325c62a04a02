"""The pelvis, the chest, the shoulders and the head."""

from dataclasses import dataclass

import numpy as np

from ...body.limits import joint_angles, turns_of
from ...geometry.arrays import Floats, cross, length, transposed, unit
from ...geometry.rotations import X, Y, Z, about, blended
from ..dancer import Dancer
from ..flow import ease
from ..segments import Poses
from .instructions import (
    PIVOT,
    Contraction,
    Direction,
    Facing,
    Gesture,
    Program,
    Revolution,
    Shape,
    SpaceHold,
    Trouble,
    When,
)
from .joints import Amount, Axes, Link, strokes_of
from .timing import row_at, window

# Degrees about x, y and z: the least, then the most. Positive is forward, right, and left.
_PELVIS = np.array([[-38, -45, -55], [115, 45, 55]])
_SPINE = np.array([[-48, -55, -38], [58, 55, 38]])
_NECK = np.array([[-60, -80, -42], [55, 80, 42]])
_HIPS_SHARE = np.array([0.75, 0.3, 0.3])  # of a whole torso's tilt: forward, back and aside
_MOST_TWISTS = {"pelvis": 45, "chest": 88, "head": 80}
# From the pelvis up. The top bends farther than the line from the waist to the neck.
_TILTS, _TWISTS = (0, 0.7, 1.08, 1.25), (0, 0.25, 0.7, 1)
_SHIFT = 300.0  # units of movement that take a part of the trunk as far as it shifts
_SHRUG = 0.045  # in lengths of the leg
_SPOTTING = np.radians(55)


@dataclass(eq=False)
class Trunk:
    """It follows its instructions when it is made. `front` is by sample."""

    dancer: Dancer
    program: Program
    times: Floats
    front: Floats
    troubles: list[Trouble]

    def __post_init__(self) -> None:
        self.fronts = about(Y, self.front)
        self._aims: list[tuple[Gesture, Floats]] = []
        self.shaping = self._shaping()
        axes = Axes(self.times, self.fronts, self.fronts, self.fronts)
        written = self._moved(axes, "pelvis", "torso")
        wanted = (
            self.fronts @ written @ self._moved(self._on(written), "chest", "torso", "shoulders")
        )
        # What the spine cannot do, the hips do.
        asked = joint_angles(transposed(self.fronts @ written) @ wanted)
        yielded = written @ turns_of(asked - _softly(asked, _SPINE))
        self.pelvis = self.fronts @ turns_of(joint_angles(yielded).clip(*_PELVIS))
        self.spine = joint_angles(transposed(self.pelvis) @ wanted).clip(*_SPINE)
        self.chest = self.pelvis @ turns_of(self.spine)
        self.looking = joint_angles(self._moved(self.axes(), "head", "face"))
        self._check(self.fronts @ turns_of(joint_angles(written).clip(*_PELVIS)))

    def _on(self, pelvis: Floats) -> Axes:
        return Axes(self.times, self.fronts @ pelvis, self.fronts, self.fronts @ pelvis)

    def axes(self) -> Axes:
        """For what the chest carries."""
        return Axes(self.times, self.chest, self.fronts, self.chest)

    def _moved(self, axes: Axes, own: str, *others: str) -> Floats:
        link, twist = Link(axes, Y), Amount(self.times)
        for each in self.program.of(0, own, *others):
            is_share = own == "pelvis" and each.part.name == "torso"
            if isinstance(each, Direction | Shape) and not each.is_movement:
                self._point(link, each, is_share)
            elif isinstance(each, Revolution) and each.axis is None and each.toward is None:
                is_rotation = each.part.name == "torso" and not each.is_twist
                if is_share == is_rotation:
                    self._twist(twist, each, own)
            elif isinstance(each, SpaceHold):
                link.hold(each)
            elif isinstance(each, Revolution) and not is_share:
                link.revolve(each, is_limb=False)
            elif isinstance(each, Contraction) and not is_share:
                link.aim(about(X, 0.4 * (each.bend or 0)) @ Y, each.when)
            elif isinstance(each, Facing) and not is_share:
                x, y, z = each.vector
                look = about(Y, np.arctan2(x, z + 1e-9)) @ about(X, -np.arcsin(np.clip(y, -1, 1)))
                link.orient(axes.turn(each.axes, each.when.end) @ look, each.when)
                twist.to(0.0, each.when)
        return link.by_sample() @ about(Y, twist.by_sample())

    def _point(self, link: Link, given: Direction | Shape, is_share: bool) -> None:
        def aim(goal: Floats, when: When) -> None:
            tilt = np.degrees(np.arccos(np.clip(goal[1], -1, 1))) * unit(cross(Y, goal + 1e-6 * Z))
            if is_share:
                tilt *= (_HIPS_SHARE[int(tilt[0] < 0)], 0, _HIPS_SHARE[2])
            link.orient(turns_of(tilt.clip(-170, 170)), when)

        if isinstance(given, Shape):
            link.trace(given, aim)
        elif given.vector is None:
            aim(Y, given.when)
        else:
            goal = link.axes.turn(given.axes, given.when.end) @ given.vector
            aim(goal, given.when)
            if not is_share:
                self._aims.append(
                    (given, link.axes.carrier[row_at(self.times, given.when.end)] @ goal)
                )

    def _twist(self, twist: Amount, given: Revolution, own: str) -> None:
        most = np.radians(_MOST_TWISTS[own])
        wanted = given.angle + twist.now * (not given.is_from_neutral)
        twist.to(np.clip(wanted, -most, most), given.when)
        if abs(wanted - twist.now) > 0.3:
            self.troubles.append(Trouble(given.when, f"the {given.part} cannot twist so far"))

    def _check(self, pelvis: Floats) -> None:
        for given, goal in self._aims:
            row, name = row_at(self.times, given.when.end), given.part.name
            own = (pelvis if name == "pelvis" else self.chest)[row]
            if name == "head":
                own = own @ turns_of(self.looking[row].clip(*1.6 * _NECK))
            if own[:, 1] @ goal < np.cos(0.45):
                self.troubles.append(Trouble(given.when, f"the {name} cannot tilt so far"))

    def _shaping(self) -> Floats:
        amounts = np.zeros((len(self.times), 3))
        for when, own in self.program.shapings:
            growing = min(0.6 * when.lasting, 1.2)
            rows, weight = window(
                self.times, when._replace(start=when.start + growing), growing, 0.6
            )
            amounts[rows] += weight[:, None] * own
        return amounts.clip(-1, 1)

    def shift(self, side: int, *names: str) -> Floats:
        """By sample, how far a part is out of its place. 1 is as far as it goes."""
        shift = Amount(self.times, np.zeros(3))
        is_placed = bool({"shoulder", "hip", "weight"} & {*names})
        for each in self.program.of(side, *names):
            if not isinstance(each, Direction | Shape):
                continue
            for vector, when in strokes_of(each):
                shift.to(
                    shift.now + vector / _SHIFT if each.is_movement else vector * is_placed, when
                )
        return shift.by_sample().clip(-1, 1)

    def shrugs(self) -> list[Floats]:
        """By side and sample, how far each arm's joint slides on the shoulders."""
        wide, rising, _ = self.shaping.T
        return [
            _SHRUG
            * self.dancer.leg_length
            * (
                self.shift(side, "shoulder")
                + np.column_stack([0.25 * side * wide, 0.25 * rising, -0.45 * wide])
            )
            for side in (-1, 1)
        ]

    def sinking(self) -> Floats:
        """How much more the standing knees bend, to lower the centre of weight."""
        lowered = -(self.shift(0, "weight") + 0.35 * self.shift(0, "pelvis"))[:, 1]
        result: Floats = np.radians(125) * lowered.clip(0, 1)
        return result

    def poses(self, give: Floats) -> Poses:
        """The pelvis yields to the legs by `give`, under a chest that stays as it is."""
        wide, rising, advancing = self.shaping.T
        hips: Floats = 14.0 * _round_the_spine(self.shift(1, "hip") - self.shift(-1, "hip"))
        carried = _tilt(self.shift(0, "pelvis") + self.shift(0, "weight"))
        slid: Floats = 16.0 * _tilt(self.shift(0, "chest", "torso", "shoulders")) - 20 * carried
        lean: Floats = np.outer(7 * advancing + 3 * (-rising).clip(0), X)
        pelvis = self.pelvis @ give @ turns_of(hips + 0.5 * slid + lean)
        excess = (self.looking - self.looking.clip(*_NECK)).clip(-30, 30) * (1, 0, 1)
        spine = joint_angles(transposed(pelvis) @ self.chest) + 0.7 * excess + 1.3 * lean
        rounding = np.outer(-9 * rising - 8 * wide - 5 * advancing, X)
        shoulders = 5 * _round_the_spine(self.shift(1, "shoulder") - self.shift(-1, "shoulder"))
        poses, parts = Poses(self.dancer.segments), self.dancer.rest.spine()
        for number, part in enumerate(parts):
            place = 3 * number / (len(parts) - 1)
            tilt, twist = (np.interp(place, range(4), each) for each in (_TILTS, _TWISTS))
            angles = (
                spine * (tilt, twist, tilt)
                + np.interp(place, range(4), (0, 0, 0.8, 1.3)) * rounding
            )
            angles += slid * np.interp(place, range(3), (0, 1, 0)) + shoulders * (place == 3)
            poses.place(part, pelvis @ turns_of(angles))
        looking = self.looking.clip(*_NECK) + excess - np.outer(13 * rising + 3 * wide, X)
        head = self.chest @ turns_of(looking + np.outer(self._spotting(), Y))
        neck = blended(poses.turns[parts[-1]], head, 0.45)
        poses.place(self.dancer.part("neck"), neck @ turns_of(22 * _tilt(self.shift(0, "head"))))
        poses.place(self.dancer.part("head"), head)
        return poses

    def _spotting(self) -> Floats:
        """In a quick whole turn, the head lingers, and then comes round ahead of the body."""
        spotting = 0 * self.front
        for when, angle, kind in self.program.turns:
            if abs(angle) > 4.5 and abs(angle) > 4 * when.lasting and kind == PIVOT:
                rows, _ = window(self.times, when, 1e-6, 1e-6)
                part = (self.front[rows] - self.front[rows][:1]) / angle
                laps = max(round(abs(angle) / (2 * np.pi)), 1) * np.sign(angle)
                spotting[rows] -= np.degrees(_SPOTTING) * np.sin(2 * np.pi * laps * part)
        result: Floats = spotting * (1 - ease(length(self.looking) / 60))
        return result


def _softly(angles: Floats, limits: Floats) -> Floats:
    most = np.where(angles < 0, *limits)
    result: Floats = most * np.tanh(angles / most)
    return result


def _tilt(shift: Floats) -> Floats:
    """The axis of the lean that carries what is above it that way."""
    return cross(Y, shift)


def _round_the_spine(shift: Floats) -> Floats:
    """The axis of the turn that takes the right hip or shoulder that way."""
    return cross(X, shift)
