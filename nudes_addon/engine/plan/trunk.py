"""The pelvis, the chest, the shoulders and the head."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...body.limits import joint_angles, turns_of
from ...choreography.goals import (
    Contraction,
    Direction,
    Facing,
    Goal,
    Orientation,
    Revolution,
    SpaceHold,
)
from ...choreography.model import Choreography
from ...choreography.spans import Span
from ...geometry.arrays import Floats, cross, length, transposed, unit
from ...geometry.rotations import X, Y, Z, about, trunk_turn
from ...motion.easing import ease
from ...motion.poses.dancer import Dancer
from ...motion.poses.segments import Poses
from ...motion.poses.two_bone_ik import Limb
from .agenda import Agenda, Trouble
from .curves.facing import Front
from .curves.joint_curves import Amount, Axes, Frame, Link
from .curves.timing import window
from .limbs import NOTICEABLE

# Degrees about x, y and z: the least, then the most. Positive is forward, right, and left.
_PELVIS = np.array([[-38.0, -90, -55], [115, 90, 55]])
_SPINE = np.array([[-48, -55, -38], [58, 55, 38]])
_NECK = np.array([[-60, -80, -42], [55, 80, 42]])
_EASY = 0.75  # the share of its range that the spine takes before the hips help
_STANDING_TILT = 0.35  # the share of its range aside that the pelvis has over two standing legs
_LEVELLING = 0.6  # seconds in which it comes back to that, for a step
_WAIST_SHARES, _NECK_SHARES = np.array([0.55, 0.37, 0.5]), np.array([0.55, 0.42, 0.55])
_RIBS_TWIST = 38.0  # degrees; the shoulders turn on the chest for any more
_HIPS_SHARE = np.array([0.75, 0.3, 0.3])  # of a whole torso's tilt: forward, back and aside
_MOST_TWISTS = {"pelvis": 45, "chest": 88, "head": 80}
_SHIFT = 300.0  # units of movement that take a part of the trunk as far as it shifts
_SHRUG = 0.045  # in lengths of the leg
_DEEPEST_KNEES = np.radians(125)
# A hip goes only so far. Past these angles, the pelvis goes with the leg by these shares.
_FREE_BEHIND, _SHARE_BEHIND = np.radians(35), 0.6
_FREE_ASIDE, _SHARE_ASIDE = np.radians(60), 0.3
# The parts that can be shifted, each with its side and its other names.
_SHIFTED = {
    **{f"{name} {side}": (side, name) for name in ("shoulder", "hip") for side in (-1, 1)},
    **{name: (0, name) for name in ("weight", "pelvis", "head")},
    "chest": (0, "chest", "torso", "shoulders"),
}


class Bearing(NamedTuple):
    """The trunk by sample, as it is written and as far as it can go. Frames are in the room."""

    fronts: Floats
    pelvis: Floats
    chest: Floats


class _Joint:
    """A link that tilts, and its twist."""

    def __init__(self, axes: Axes, is_plain: bool) -> None:
        self.link, self.twist = Link(axes, Y, is_plain), Amount(0.0, is_plain)

    def at(self, times: Floats) -> Floats:
        turns = self.link.at(times)
        return turns @ about(Y, self.twist.at(times)) if self.twist.spans else turns


class Trunk:
    """It takes in its goals when it is made, and can then be read at any times."""

    def __init__(self, dancer: Dancer, dance: Choreography, agenda: Agenda, front: Front) -> None:
        self.dancer, self.dance, self.agenda, self.front = dancer, dance, agenda, front
        self.troubles: list[Trouble] = []
        self._aims: list[tuple[Goal, Floats]] = []
        self.raised = [self._raised(side) for side in (-1, 1)]
        self.fronts = Frame(lambda times: about(Y, front.at(times)), agenda.marks)
        self.hips = self._moved(Axes(self.fronts, self.fronts, self.fronts), "pelvis", "torso")
        written = self.fronts.carrying(self.hips.at)
        self.back = self._moved(Axes(written, self.fronts, written), "chest", "torso", "shoulders")
        self.pelvis = Frame(lambda times: self.at(times).pelvis, agenda.marks)
        chest = Frame(lambda times: self.at(times).chest, agenda.marks)
        self.axes = Axes(chest, self.fronts, chest)  # for what the chest carries
        self.head = self._moved(self.axes, "head", "face")
        self.shifts = {name: self._shifted(*parts) for name, parts in _SHIFTED.items()}  # type: ignore[arg-type]
        self._check_aims()

    @property
    def curves(self) -> list[Amount | Link]:
        joints = self.hips, self.back, self.head
        own: list[Amount | Link] = [e for j in joints for e in (j.link, j.link.roll, j.twist)]
        return [*own, *self.shifts.values(), *self.raised]

    def at(self, times: Floats) -> Bearing:
        fronts, hips, back = self.fronts.at(times), self.hips.at(times), self.back.at(times)
        asked = joint_angles(back)
        excess = asked - _softly(asked, _SPINE)
        # What the spine cannot do, the hips do.
        yielded = hips @ turns_of(excess) if excess.any() else hips
        pelvis = _within(yielded, self._pelvis_limits(times))
        spine = _within(transposed(pelvis) @ hips @ back, _SPINE)
        return Bearing(fronts, fronts @ pelvis, fronts @ pelvis @ spine)

    def _raised(self, side: int) -> Amount:
        """From 0 while that leg stands, to 1 while it makes a gesture."""
        placings = [(step.span, each.part) for step in self.dance.steps for each in step.placings]
        if not self.agenda.of(0, "pelvis", "torso") or any(e.name != "foot" for _, e in placings):
            return Amount(1.0)
        changes = [(goal.span, 1.0) for goal in self.agenda.freeing(side)]
        changes += [
            (Span(span.start - _LEVELLING, span.start + 0.1), 0.0)
            for span, part in placings
            if part.side == side and not span.is_start
        ]
        raised = Amount(0.0, is_plain=True)
        for span, value in sorted(changes, key=lambda change: change[0].end):
            raised.to(value, span)
        return raised

    def _pelvis_limits(self, times: Floats) -> Floats:
        """By sample. A hip can rise far only with its leg."""
        limits = np.repeat(_PELVIS[:, None], len(times), axis=1)
        for own, raised in zip(limits, self.raised, strict=True):
            own[:, 2] *= _STANDING_TILT + (1 - _STANDING_TILT) * raised.at(times).clip(0, 1)
        return limits

    def _moved(self, axes: Axes, own: str, *others: str) -> _Joint:
        joint = _Joint(axes, self.dance.style.is_plain)
        link = joint.link
        for goal in self.agenda.of(0, own, *others):
            is_share = own == "pelvis" and goal.part.name == "torso"
            if isinstance(goal, Direction) and not goal.is_movement:
                self._point(link, goal, is_share)
            elif isinstance(goal, Revolution) and goal.is_about_itself:
                is_rotation = goal.part.name == "torso" and not goal.is_twist
                if is_share == is_rotation:
                    self._twist(joint.twist, goal, own)
            elif isinstance(goal, SpaceHold):
                link.hold(goal)
            elif not is_share:
                self._orient(joint, goal)
        return joint

    def _orient(self, joint: _Joint, goal: Goal) -> None:
        link = joint.link
        if isinstance(goal, Revolution):
            link.revolve(goal, is_limb=False)
        elif isinstance(goal, Contraction):
            link.aim(about(X, 0.4 * (goal.bend or 0)) @ Y, goal.span)
        elif isinstance(goal, Orientation):
            link.orient(trunk_turn(np.array(goal[2:])), goal.span)
            joint.twist.to(0.0, goal.span)
        elif isinstance(goal, Facing):
            x, y, z = goal.vector
            look = about(Y, np.arctan2(x, z + 1e-9)) @ about(X, -np.arcsin(np.clip(y, -1, 1)))
            link.orient(link.axes.turn(goal.axes, goal.span.end) @ look, goal.span)
            joint.twist.to(0.0, goal.span)

    def _point(self, link: Link, goal: Direction, is_share: bool) -> None:
        end = goal.span.end
        wanted = Y if goal.vector is None else link.axes.turn(goal.axes, end) @ goal.vector
        if not is_share and goal.vector is not None:
            self._aims.append((goal, link.axes.carrier.then(end) @ wanted))
        link.orient(_tilted(is_share, *wanted.round(12).tolist()), goal.span)

    def _twist(self, twist: Amount, goal: Revolution, own: str) -> None:
        most = math.radians(_MOST_TWISTS[own])
        wanted = goal.angle + float(twist.now) * (not goal.is_from_neutral)
        twist.to(np.clip(wanted, -most, most), goal.span)
        self._fall_short(goal, "twist", abs(wanted) - most)

    def _fall_short(self, goal: Goal, verb: str, angle: float) -> None:
        if angle > NOTICEABLE:
            message = f"the {goal.part} cannot {verb} so far, by {math.degrees(angle):.0f} degrees"
            self.troubles.append(Trouble(goal.span, message))

    def _check_aims(self) -> None:
        if not self._aims:
            return
        times, rows = np.unique(
            [max(goal.span.end, 0) for goal, _ in self._aims], return_inverse=True
        )
        bearing = self.at(times)
        head = bearing.chest @ turns_of(_looking(joint_angles(self.head.at(times)))[0])
        for (goal, wanted), row in zip(self._aims, rows, strict=True):
            own = {"pelvis": bearing.pelvis, "head": head, "face": head}.get(
                goal.part.name, bearing.chest
            )
            self._fall_short(goal, "tilt", math.acos(np.clip(own[row, :, 1] @ wanted, -1, 1)))

    def _shifted(self, side: int, *names: str) -> Amount:
        """How far a part is out of its place. 1 is as far as it goes."""
        shift = Amount(np.zeros(3), self.dance.style.is_plain)
        is_placed = names[0] in ("shoulder", "hip", "weight")
        for goal in self.agenda.of(side, *names):
            if isinstance(goal, Direction):
                vector = np.array(goal.vector or (0.0, 0.0, 0.0))
                shift.to(
                    shift.now + vector / _SHIFT if goal.is_movement else vector * is_placed,
                    goal.span,
                )
        return shift

    def _shift(self, name: str, times: Floats) -> Floats:
        return self.shifts[name].at(times).clip(-1, 1)

    def shaping(self, times: Floats) -> Floats:
        """By sample: widening, rising and advancing."""
        amounts = np.zeros((len(times), 3))
        for span, own in self.dance.shapings:
            growing = min(0.6 * span.lasting, 1.2)
            rows, weight = window(times, span._replace(start=span.start + growing), growing, 0.6)
            amounts[rows] += weight[:, None] * own
        return amounts.clip(-1, 1)

    @property
    def may_shrug(self) -> bool:
        shoulders = (self.shifts[f"shoulder {side}"] for side in (-1, 1))
        return any(each.spans for each in shoulders) or any(
            any(e.amounts[:2]) for e in self.dance.shapings
        )

    def shrug(self, side: int, times: Floats) -> Floats:
        """By sample, how far that arm's joint slides on the shoulders."""
        wide, rising, _ = self.shaping(times).T
        shaped = np.column_stack([0.25 * side * wide, 0.25 * rising, -0.45 * wide])
        shrug: Floats = (
            _SHRUG * self.dancer.leg_length * (self._shift(f"shoulder {side}", times) + shaped)
        )
        return shrug

    def sinking(self, times: Floats) -> Floats:
        """How much more the standing knees bend, to lower the centre of weight."""
        lowered = -(self._shift("weight", times) + 0.35 * self._shift("pelvis", times))[:, 1]
        result: Floats = _DEEPEST_KNEES * lowered.clip(0, 1)
        return result

    def poses(self, times: Floats, bearing: Bearing, give: Floats | None = None) -> Poses:
        """The pelvis yields to the legs by `give`, under a chest that stays as it is."""
        shift = {name: self._shift(name, times) for name in self.shifts}
        wide, rising, advancing = self.shaping(times).T
        hips: Floats = 14.0 * _round_the_spine(shift["hip 1"] - shift["hip -1"])
        slid: Floats = 16.0 * _tilt(shift["chest"]) - 20 * _tilt(shift["pelvis"] + shift["weight"])
        lean: Floats = np.outer(7 * advancing + 3 * (-rising).clip(0), X)
        pelvis = bearing.pelvis if give is None else bearing.pelvis @ trunk_turn(give)
        pelvis = _turned(pelvis, hips + 0.5 * slid + lean)
        looking, excess = _looking(joint_angles(self.head.at(times)))
        spine = joint_angles(transposed(pelvis) @ bearing.chest) + excess + 1.3 * lean
        rounding = np.outer(-9 * rising - 8 * wide - 5 * advancing, X)
        ribs = spine.clip((-360, -_RIBS_TWIST, -360), (360, _RIBS_TWIST, 360))
        shoulders = 5 * _round_the_spine(shift["shoulder 1"] - shift["shoulder -1"])

        poses, parts = Poses(self.dancer.segments), self.dancer.rest.spine()
        chest = parts.index(self.dancer.part("chest"))
        for number, part in enumerate(parts):
            if number == len(parts) - 1:
                angles = spine + 1.3 * rounding + shoulders
            elif number >= chest:
                angles = ribs + 0.8 * rounding
            else:
                angles = (ribs * _WAIST_SHARES + slid) * 2 * number / chest
            poses.place(part, _turned(pelvis, angles))
        spotting = self.front.spotting(times) * (1 - ease(length(looking) / 60))
        head = _turned(
            bearing.chest, looking + np.outer(spotting, Y) - np.outer(13 * rising + 3 * wide, X)
        )
        top = poses.turns[parts[-1]]
        neck = _NECK_SHARES * joint_angles(transposed(top) @ head) + 22 * _tilt(shift["head"])
        poses.place(self.dancer.part("neck"), _turned(top, neck))
        poses.place(self.dancer.part("head"), head)
        return poses


@lru_cache(maxsize=512)
def _tilted(is_share: bool, *direction: float) -> Floats:
    """The turn that takes upright to this direction, or else the hips' share of that."""
    wanted = np.array(direction)
    tilt = np.degrees(np.arccos(np.clip(wanted[1], -1, 1))) * unit(cross(Y, wanted + 1e-6 * Z))
    if is_share:
        tilt *= (_HIPS_SHARE[int(tilt[0] < 0)], 0, _HIPS_SHARE[2])
    return turns_of(tilt.clip(-170, 170))


def give_to(leg: Limb, thighs: Floats) -> Floats:
    """The pelvis's turn, tilt and bend, for a thigh that points these ways from it."""
    x, y, z = thighs.T
    raised, level = np.arccos((-y).clip(-1, 1)), np.hypot(x, z) + 1e-9
    behind, aside = (-z / level).clip(0), (leg.side * x / level).clip(0)
    bend = _SHARE_BEHIND * behind * (raised - _FREE_BEHIND).clip(0, np.radians(70))
    tilt = -leg.side * _SHARE_ASIDE * aside * (raised - _FREE_ASIDE).clip(0)
    return np.column_stack([0 * bend, tilt, bend])


def _looking(asked: Floats) -> tuple[Floats, Floats]:
    """The head's angles against the chest as it is written, and the part that the spine makes."""
    excess = 0.7 * (asked - asked.clip(*_NECK)).clip(-30, 30) * (1, 0, 1)
    return asked.clip(*_NECK) + excess, excess


def _turned(frames: Floats, angles: Floats) -> Floats:
    return frames @ turns_of(angles) if angles.any() else frames


def _within(turns: Floats, limits: Floats) -> Floats:
    angles = joint_angles(turns)
    allowed = angles.clip(*limits)
    return turns if (angles == allowed).all() else turns_of(allowed)


def _softly(angles: Floats, limits: Floats) -> Floats:
    """Unchanged while they are easy, and never past the limits."""
    easy = angles.clip(*_EASY * limits)
    room = (1 - _EASY) * np.where(angles < 0, limits[0], limits[1])
    result: Floats = easy + room * np.tanh((angles - easy) / room)
    return result


def _tilt(shift: Floats) -> Floats:
    """The axis of the lean that carries what is above it that way."""
    return cross(Y, shift)


def _round_the_spine(shift: Floats) -> Floats:
    """The axis of the turn that takes the right hip or shoulder that way."""
    return cross(X, shift)
