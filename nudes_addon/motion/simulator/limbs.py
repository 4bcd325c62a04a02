"""An arm's or a leg's gestures, from the trunk outward. Each link carries the next."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, apply, cross, length, transposed, unit
from ...geometry.rotations import X, Y, Z, about, shortest_turn
from ..flow import ease
from ..limbs import ARM, Angles, Limb
from ..smoothing import blurred
from .instructions import (
    ARM_PARTS,
    LEG_PARTS,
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

_SOFT_KNEE, _RELAXED_FOOT = np.radians([5, -24])
_HIGHEST_LEG = np.radians(68)
_MOST_WRIST = np.radians(82)
_UPPER_SHARE = 0.45  # of a whole arm's twist
# Degrees inward and outward.
_TWISTS = {"upper": (110, 100), "lower": (110, 110), "leg": (45, 80)}


class Links(NamedTuple):
    """By sample. The frames are as `Limb.frames` gives them."""

    upper: Floats  # against the carrier
    bend: Floats
    end: Floats  # against the lower link
    twist: Floats  # of the whole limb, as it is written

    def lower(self, limb: Limb) -> Floats:
        return self.upper @ about(X, limb.hinge.front * self.bend)

    def chord(self, limb: Limb) -> Floats:
        """From its base to its wrist or ankle."""
        first, second = limb.lengths
        chord: Floats = -first * self.upper[:, :, 1] - second * self.lower(limb)[:, :, 1]
        return chord

    def angles(self, limb: Limb) -> Angles:
        direction = unit(self.chord(limb))
        pole = limb.hinge.front * cross(direction, self.upper[:, :, 0])
        return Angles(direction, limb.swivel_toward(direction, pole), self.bend)


@dataclass(eq=False)
class LimbMover:
    limb: Limb
    program: Program
    axes: Axes
    troubles: list[Trouble]

    def __post_init__(self) -> None:
        self.is_arm, self.times = self.limb.hinge is ARM, self.axes.times
        self.front, self.most = self.limb.hinge.front, np.radians(self.limb.hinge.most_bend)
        self.most = np.pi if self.program.is_literal else self.most
        self.whole, self.upper, self.lower, *self.ends = ARM_PARTS if self.is_arm else LEG_PARTS
        self.soft = self.program.rounding if self.is_arm else _SOFT_KNEE

    def move(self) -> Links:
        base, lean, twist = self._base()
        turned = base.by_sample() @ about(Y, twist)
        upper = turned @ about(X, -self.front * lean)
        roll, bend = self._hinge(upper)
        links = self._shifted(Links(upper @ about(Y, roll), bend, upper, twist), base)
        lower = links.lower(self.limb)
        end = self._end(self.axes.carrier @ lower)
        if self.is_arm and not self.program.is_plain:
            trail = base.midway(_trailing)
            trail = apply(transposed(lower), trail) * (0.4, 0, 1)
            end = about(unit(trail), -0.6 * np.tanh(length(trail) / 0.6)) @ end
        return links._replace(end=_within_wrist(end) if self.is_arm else end)

    def _own(self, *names: str) -> list[Gesture]:
        return self.program.of(self.limb.side, *names)

    def _lean(self, bend: Floats | float) -> Floats:
        """Of the upper link, from the line between the limb's ends."""
        upper, lower = self.limb.lengths
        lean: Floats = np.arctan2(lower * np.sin(bend), upper + lower * np.cos(bend))
        return lean

    def _bend(self, given: Contraction) -> float:
        return float(self.soft if given.bend is None else min(given.bend, self.most))

    def _base(self) -> tuple[Link, Floats, Floats]:
        """The line that is aimed, the upper link's lean from it, and the twist about it."""
        link, lean = Link(self.axes, -Y), Amount(self.times, self._lean(self.soft))
        twist = Amount(self.times, 0 if self.is_arm else self.limb.side * self.program.turnout)
        for each in self._own(self.whole, self.upper):
            is_whole = each.part.name == self.whole
            if isinstance(each, Contraction):
                lean.to(self._lean(self._bend(each)), each.when)
            elif isinstance(each, Direction | Shape) and not each.is_movement:
                self._point(link, each)
                if not is_whole:
                    lean.to(0.0, each.when)
            elif _is_about_itself(each):
                assert isinstance(each, Revolution)
                share = _UPPER_SHARE if is_whole and self.is_arm and each.is_twist else 1.0
                self._twist(twist, each, share, "upper" if self.is_arm else "leg")
            elif isinstance(each, Facing):
                x, _, z = link.now.T @ self.axes.turn(each.axes, each.when.end) @ each.vector
                turn = Revolution(each.part, each.when, np.arctan2(x, z), is_from_neutral=True)
                self._twist(twist, turn, 1.0, "upper" if self.is_arm else "leg")
            else:
                _follow(link, each)
        return link, lean.by_sample(), twist.by_sample()

    def _point(self, link: Link, given: Direction | Shape) -> None:
        def aim(goal: Floats, when: When) -> None:
            if not self.is_arm and goal[1] > np.sin(_HIGHEST_LEG):
                level = unit((goal + 0.1 * link.direction + 0.01 * Z) * (1, 0, 1))
                goal = np.cos(_HIGHEST_LEG) * level + np.sin(_HIGHEST_LEG) * Y
            link.aim(goal, when)
            if not (isinstance(given, Direction) and given.is_rigid):
                link.roll_to(
                    _lying_naturally(
                        self.limb, self.program.elbow_drop * self.is_arm, *goal.round(5).tolist()
                    ),
                    when,
                )

        if isinstance(given, Shape):
            link.trace(given, aim)
        elif given.vector is None:
            aim(-Y, given.when)
        else:
            aim(self.axes.turn(given.axes, given.when.end) @ given.vector, given.when)

    def _twist(self, twist: Amount, given: Revolution, share: float, kind: str) -> None:
        inward, outward = self.limb.side * np.radians(_TWISTS[kind])
        wanted = share * given.angle + twist.now * (not given.is_from_neutral)
        twist.to(np.clip(wanted, *sorted((-inward, outward))), given.when)
        if abs(wanted - twist.now) > 0.3:
            self.troubles.append(Trouble(given.when, f"the {given.part} cannot twist so far"))

    def _hinge(self, upper: Floats) -> tuple[Floats, Floats]:
        """The roll of the upper link that lets the lower one point as it is told, and the bend."""
        link = Link(self.axes.carried(self.axes.carrier @ upper), -Y, self._bent(self.soft))
        via = -self.front * Z
        for each in self._own(self.whole, self.lower):
            if isinstance(each, Contraction):
                link.aim(self._bent(self._bend(each)) @ -Y, each.when, via)
            elif each.part.name == self.lower and not _is_about_itself(each):
                _follow(link, each, self._bent(self.soft))
        x, y, z = (link.by_sample() @ -Y).T
        bend, off = np.arccos((-y).clip(-1, 1)), -self.front * (z + 1j * x)
        if np.abs(off.imag).max() < 1e-6 and off.real.min() > -1e-6:
            return 0 * bend, bend.clip(max=self.most)
        # A straight limb has no plane, so there the roll is free, and is made smooth.
        roll = np.unwrap(np.angle(off + 0.004 - 0.002j * self.limb.side))
        smooth = blurred(self.times, roll, 0.5)
        return smooth + ease(np.abs(off) / 0.4) * (roll - smooth), bend.clip(max=self.most)

    def _bent(self, bend: float) -> Floats:
        return about(X, self.front * bend)

    def _shifted(self, links: Links, base: Link) -> Links:
        """With its end moved along straight lines, and cutting the corner of a direct movement."""
        shift = Amount(self.times, np.zeros(3))
        for each in self._own(self.whole, self.upper, self.lower, *self.ends):
            if isinstance(each, Direction | Shape) and each.is_movement:
                for stroke, when in strokes_of(each):
                    shift.to(shift.now + self.axes.turn(each.axes, when.start) @ stroke, when)
            elif isinstance(each, Direction | Shape) and each.part.name in (self.whole, self.upper):
                shift.to(np.zeros(3), each.when)
        cut = length(base.midway(lambda when: max(when.effort.space, 0)))
        if not (shift.whens or cut.any()):
            return links
        chord = links.chord(self.limb)
        goal = (chord + shift.by_sample()) * (1 - 0.2 * np.tanh(cut / 2) ** 2)[:, None]
        bend = self.limb.reaching(goal, links.bend).bend
        lean = about(X, self.front * (self._lean(links.bend) - self._lean(bend)))
        return links._replace(
            upper=shortest_turn(unit(chord), unit(goal)) @ links.upper @ lean, bend=bend
        )

    def _end(self, lower: Floats) -> Floats:
        """The hand or the foot. It is twisted, then aimed, and last it faces."""
        twist = Amount(self.times, self.limb.side * self.program.palm * self.is_arm)
        rest = about(X, 0 if self.is_arm else _RELAXED_FOOT)
        for each in self._own(self.whole, self.lower, *self.ends):
            if isinstance(each, Revolution) and _is_about_itself(each):
                is_whole = each.part.name == self.whole
                share = (1 - _UPPER_SHARE) * (self.is_arm and each.is_twist) if is_whole else 1.0
                if share or (self.is_arm and each.is_from_neutral):
                    self._twist(twist, each, share, "lower")
        twisted = about(Y, twist.by_sample())
        link = Link(self.axes.carried(lower @ twisted), -Y, rest)
        for each in self._own(*self.ends):
            if isinstance(each, Contraction):
                curl = about(Z, -self.limb.side * 0.6 * (each.bend or 0))
                link.orient(curl if self.is_arm else about(X, -(each.bend or 0)), each.when)
            elif isinstance(each, Direction) and each.vector is not None and not each.is_movement:
                goal = link.axes.turn(each.axes, each.when.end) @ each.vector
                link.aim(_within_reach(goal, self.limb) if self.is_arm else goal, each.when)
            elif each.part.name != "palm" and not _is_about_itself(each):
                _follow(link, each, rest)
        aimed = twisted @ link.by_sample()
        return aimed @ self._palm(lower @ aimed) if self.is_arm else aimed

    def _palm(self, hand: Floats) -> Floats:
        """It turns about the hand's length as far as that helps, and the wrist does the rest."""
        axes, side = self.axes.carried(hand), self.limb.side
        turns = Amount(self.times, np.zeros(2))
        for each in self._own("palm", "hand", "fingers"):
            if isinstance(each, Facing):
                x, y, z = axes.turn(each.axes, each.when.end) @ each.vector
                # Facing along the arm, the palm is left down, so that the fingers point up.
                x, _, z = (x, y, z) + 0.02 * y * axes.turn(each.axes, each.when.end)[:, 1]
                twist = (np.arctan2(z, -side * x) + 2.7) % (2 * np.pi) - 2.7
                turns.to((side * twist, side * np.arcsin(np.clip(-y, -1, 1))), each.when)
            elif each.part.name == "palm" and isinstance(each, Direction):
                turns.to(np.zeros(2), each.when)
        twist, curl = turns.by_sample().T
        return about(Y, twist) @ about(Z, curl)


@lru_cache(maxsize=512)
def _lying_naturally(limb: Limb, swivel: float, *direction: float) -> Floats:
    """The frame of a straight limb that points that way."""
    swivels = np.array([swivel])
    frame: Floats = limb.frames(Angles(unit(np.array([direction])), swivels, 0 * swivels))[0][0]
    return frame


def _trailing(when: When) -> float:
    """A hand trails a quick or a light movement, and not a strong or a direct one."""
    weight, _, _, space = when.effort
    return 0.11 * (1 - weight) * (1 - max(space, 0)) / max(when.lasting, 0.5)


def _is_about_itself(given: Gesture) -> bool:
    return isinstance(given, Revolution) and given.axis is None and given.toward is None


def _follow(link: Link, given: Gesture, rest: Floats | None = None) -> None:
    """Any instruction that needs nothing but the link."""
    if isinstance(given, SpaceHold):
        link.hold(given)
    elif isinstance(given, Revolution):
        link.revolve(given)
    elif isinstance(given, Shape) and not given.is_movement:
        link.trace(given, link.aim)
    elif isinstance(given, Direction) and not given.is_movement:
        if given.vector is not None:
            link.aim(link.axes.turn(given.axes, given.when.end) @ given.vector, given.when)
        elif rest is not None:
            link.orient(rest, given.when)


def _within_reach(goal: Floats, arm: Limb) -> Floats:
    """The nearest way that a wrist can point its hand."""
    if -goal[1] > np.cos(_MOST_WRIST):
        return goal
    across = unit(goal * (1, 0, 1) + arm.sided(-0.05, 0, 0))
    result: Floats = np.sin(_MOST_WRIST) * across - np.cos(_MOST_WRIST) * Y
    return result


def _within_wrist(hand: Floats) -> Floats:
    """A hand that is told to point back up the arm straightens, so that it need not flip."""
    up = hand[:, :, 1]
    angle = np.arccos(up[:, 1].clip(-1, 1))
    allowed = np.minimum(angle, np.minimum(_MOST_WRIST, 1.4 * (np.pi - angle)))
    return about(unit(cross(Y, up)), allowed - angle) @ hand


def freeing(program: Program, side: int) -> list[Gesture]:
    """The gestures that take a leg off the floor."""
    own = program.of(side, *LEG_PARTS[:3])
    return [
        e
        for e in own
        if not (isinstance(e, SpaceHold | Facing | Contraction) or _is_about_itself(e))
    ]
