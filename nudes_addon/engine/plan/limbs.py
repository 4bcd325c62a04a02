"""An arm's or a leg's gestures, from the trunk outward. Each link carries the next."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...choreography.goals import (
    Contraction,
    Direction,
    Facing,
    Goal,
    Orientation,
    Revolution,
    SpaceHold,
    vector_of,
)
from ...choreography.model import Choreography
from ...choreography.parts import ARM_PARTS, LEG_PARTS
from ...geometry import single
from ...geometry.arrays import Floats, apply, cross, length, transposed, unit
from ...geometry.rotations import X, Y, Z, about, shortest_turn, trunk_turn
from ...motion.easing import ease
from ...motion.filters import smoothed
from ...motion.poses.two_bone_ik import ARM, Angles, Limb
from .agenda import Agenda, Trouble, is_aiming, is_twisting
from .curves.joint_curves import Amount, Axes, Link, roll_between
from .curves.timing import Timing

NOTICEABLE = math.radians(2)  # A goal that is missed by more is told of.
_HIGHEST_LEG = math.radians(68)
_MOST_WRIST = math.radians(82)
_UPPER_SHARE = 0.45  # of a whole arm's twist
_TWISTS = {"upper": (110, 100), "lower": (135, 135), "leg": (45, 90)}  # degrees inward and outward
_WRUNG = math.radians(100)  # A roll of more than this may be better made the other way round.
BEHIND = -0.15  # the forward part of an arm's direction, under which it passes behind the back
_ACROSS = 0.2  # and the inward part, past which it crosses the body
_BOWING = 0.7  # how far a way that goes across the body bows out, against the arm's length
_HANGING = 0.6  # radians from plumb, within which an arm goes wide of the hip
_LIFTED = 0.25  # the sine of the angle from plumb, past which a leg is carried round at its height


class Links(NamedTuple):
    """By sample. The frames are as `Limb.frames` gives them."""

    upper: Floats  # against the carrier
    bend: Floats
    end: Floats  # against the lower link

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


class LimbCurves:
    """It takes in its goals when it is made, and can then be read at any times."""

    def __init__(
        self, limb: Limb, dance: Choreography, agenda: Agenda, axes: Axes, spread: float = 0.0
    ) -> None:
        """`spread` is the angle at which it clears the hip when it hangs."""
        self.spread = spread
        self.limb, self.agenda, self.axes, self.style = limb, agenda, axes, dance.style
        self.is_arm, self.front = limb.hinge is ARM, limb.hinge.front
        self.most = math.pi if dance.is_literal else math.radians(limb.hinge.most_bend)
        self.whole, self.upper, self.lower, *self.ends = ARM_PARTS if self.is_arm else LEG_PARTS
        self.troubles: list[Trouble] = []
        style, is_plain = dance.style, dance.style.is_plain
        self.swivel = math.radians(style.elbow_drop) * self.is_arm
        self.soft = self._soft_bend(-Y)

        # The line that is aimed, the upper link's lean from it, and the twist about it.
        self.base = Link(axes, -Y, is_plain, _lying_naturally(limb, self.swivel, 0.0, -1.0, 0.0))
        self.lean = Amount(self._lean(self.soft), is_plain)
        self.twist = Amount(0 if self.is_arm else limb.side * math.radians(style.turnout), is_plain)
        self.looseness = Amount(1.0, is_plain=True)  # 0 where the limb is placed exactly
        self.bends: dict[int, float] = {}  # by the identity of each Contraction
        for goal in self._own(self.whole, self.upper):
            self._move_base(goal)

        self.hinge = Link(axes.carrying(self._upper_at), -Y, is_plain, self._bent(self.soft))
        self.aiming = Amount(0.0, is_plain=True)  # 1 where the lower link is told where to point
        for goal in self._own(self.whole, self.lower):
            self._move_hinge(goal)
        self.shift = Amount(np.zeros(3), is_plain)
        for goal in self._own(self.whole, self.upper, self.lower, *self.ends):
            self._move_shift(goal)

        # The hand or the foot is twisted, then aimed, and last it faces.
        self.end_twist = Amount(limb.side * math.radians(style.palm) * self.is_arm, is_plain)
        for goal in self._own(self.whole, self.lower, *self.ends):
            self._move_end_twist(goal)
        curl = about(Z, -limb.side * math.radians(style.curl[0]))
        self.rest = curl if self.is_arm else about(X, -math.radians(style.slack_foot))
        self.end = Link(axes.carrying(self._twisted_at), -Y, is_plain, self.rest)
        for goal in self._own(*self.ends):
            self._move_end(goal)
        self.palm = Amount(np.zeros(2), is_plain)
        hand = self.end.axes.carrying(self.end.at)
        for goal in self._own("palm", "hand", "fingers") if self.is_arm else ():
            self._move_palm(goal, hand)

    @property
    def curves(self) -> list[Amount | Link]:
        links = self.base, self.hinge, self.end
        amounts = self.lean, self.twist, self.looseness, self.aiming, self.shift
        return [*links, *(link.roll for link in links), *amounts, self.end_twist, self.palm]

    def at(self, times: Floats) -> Links:
        links = self._links_at(times)
        end = about(Y, self.end_twist.at(times)) @ self.end.at(times)
        if not self.is_arm:
            return links._replace(end=end)
        if self.palm.spans:
            twist, curl = self.palm.at(times).T
            end = end @ about(Y, twist) @ about(Z, curl)
        if not self.style.is_plain and (trail := self.base.midway(times, _trailing)).any():
            trail = apply(transposed(links.lower(self.limb)), trail) * (0.4, 0, 1)
            end = about(unit(trail), -0.6 * np.tanh(length(trail) / 0.6)) @ end
        return links._replace(end=_within_wrist(end))

    def ease_at(self, times: Floats) -> Floats:
        """How free it is to go a little wide, from 0 where it or its lower link is placed, to 1."""
        return self.looseness.at(times) * (1 - self.aiming.at(times))

    def _upper_at(self, times: Floats) -> Floats:
        twisted = self.base.at(times) @ about(Y, self.twist.at(times))
        upper = twisted @ about(X, -self.front * self.lean.at(times))
        if not self.spread:
            return upper
        spread = self.spread * hanging(upper) * self.looseness.at(times)
        return about(Z, self.limb.side * spread) @ upper

    def _links_at(self, times: Floats) -> Links:
        """As far as the wrist or the ankle."""
        upper, (roll, bend) = self._upper_at(times), self._hinge_at(times)
        return self._shifted(
            times, Links(upper @ about(Y, roll) if roll.any() else upper, bend, upper)
        )

    def _twisted_at(self, times: Floats) -> Floats:
        return self._links_at(times).lower(self.limb) @ about(Y, self.end_twist.at(times))

    def _hinge_at(self, times: Floats) -> tuple[Floats, Floats]:
        """The roll of the upper link that lets the lower one point as it is told, and the bend."""
        x, y, z = -self.hinge.at(times)[:, :, 1].T
        bend, off = np.arctan2(np.hypot(x, z), -y).clip(max=self.most), -self.front * (z + 1j * x)
        if np.abs(off.imag).max() < 1e-6 and off.real.min() > -1e-6:
            return 0 * bend, bend
        # A straight limb has no plane, so there the roll is free, and is made smooth.
        roll = np.unwrap(np.angle(off + 0.004 - 0.002j * self.limb.side))
        smooth = smoothed(times, roll, 0.5)
        return smooth + ease(np.abs(off) / 0.3) * (roll - smooth), bend

    def _shifted(self, times: Floats, links: Links) -> Links:
        """With its end moved along straight lines, and cutting the corner of a direct movement."""
        cut = length(self.base.midway(times, lambda timing: timing.efforts[:, 3].clip(0)))
        if not (self.shift.spans or cut.any()):
            return links
        chord = links.chord(self.limb)
        goal = (chord + self.shift.at(times)) * (1 - 0.2 * np.tanh(cut / 2) ** 2)[:, None]
        bend = self.limb.reaching(goal, links.bend).bend
        lean = about(X, self.front * (self._lean(links.bend) - self._lean(bend)))
        upper = shortest_turn(unit(chord), unit(goal)) @ links.upper @ lean
        return links._replace(upper=upper, bend=bend)

    def _own(self, *names: str) -> list[Goal]:
        return self.agenda.of(self.limb.side, *names)

    def _lean(self, bend: Floats | float) -> Floats:
        """Of the upper link, from the line between the limb's ends."""
        upper, lower = self.limb.lengths
        lean: Floats = np.arctan2(lower * np.sin(bend), upper + lower * np.cos(bend))
        return lean

    def _bent(self, bend: float) -> Floats:
        return single.turn(X, self.front * bend)

    def _soft_bend(self, direction: Floats) -> float:
        if self.is_arm:
            return self.style.rounded(self.limb.side * float(direction[0]))[0]
        return math.radians(self.style.soft_knee)

    def _fall_short(self, goal: Goal, verb: str, angle: float) -> None:
        if angle > NOTICEABLE:
            message = f"the {goal.part} cannot {verb} so far, by {math.degrees(angle):.0f} degrees"
            self.troubles.append(Trouble(goal.span, message))

    def _move_base(self, goal: Goal) -> None:
        is_whole, kind = goal.part.name == self.whole, "upper" if self.is_arm else "leg"
        if isinstance(goal, Contraction):
            bend = self._soft_bend(self.base.direction) if goal.bend is None else goal.bend
            self._fall_short(goal, "bend", bend - self.most)
            self.bends[id(goal)] = min(bend, self.most)
            self.lean.to(self._lean(min(bend, self.most)), goal.span)
        elif isinstance(goal, Direction) and not goal.is_movement:
            self._point(goal)
            if not is_whole:
                self.lean.to(0.0, goal.span)
        elif isinstance(goal, Revolution) and goal.is_about_itself:
            share = _UPPER_SHARE if is_whole and self.is_arm and goal.is_twist else 1.0
            self._twist(self.twist, goal, share, kind)
        elif isinstance(goal, Facing):
            x, _, z = self.base.now.T @ self.axes.turn(goal.axes, goal.span.end) @ goal.vector
            turn = Revolution(goal.part, goal.span, math.atan2(x, z), is_from_neutral=True)
            self._twist(self.twist, turn, 1.0, kind)
        else:
            _follow(self.base, goal)

    def _point(self, goal: Direction) -> None:
        link, span = self.base, goal.span
        turn = self.axes.turn(goal.axes, span.end)
        wanted = -Y if goal.vector is None else turn @ goal.vector
        if not self.is_arm and wanted[1] > math.sin(_HIGHEST_LEG):
            self._fall_short(goal, "rise", math.asin(min(wanted[1], 1)) - _HIGHEST_LEG)
            level = unit((wanted + 0.1 * link.direction + 0.01 * Z) * (1, 0, 1))
            wanted = math.cos(_HIGHEST_LEG) * level + math.sin(_HIGHEST_LEG) * Y
        if self.is_arm:
            via = _round_the_trunk(self.limb, link.direction, wanted)
        else:
            via = _carried_round(link.direction, wanted)
        count, roll = len(link.spans), float(link.roll.now)
        link.aim(wanted, span, turn @ goal.via if goal.via else via)
        self.looseness.to(float(goal.front is None), span)
        if goal.front is not None:
            front = turn @ goal.front
            frame = np.column_stack([cross(front, wanted), -wanted, front])
            frame = frame @ single.turn(Y, -float(self.twist.now))
        elif not goal.is_rigid:
            frame = self._natural(wanted)
        else:
            return
        change = roll_between(link.now, frame)
        if abs(change) > _WRUNG and len(link.spans) > count:
            # Of the two ways to roll so far, one would wring the limb midway.
            midway = link.last_midway() @ single.turn(Y, roll)
            natural = roll_between(midway, self._natural(-midway[:, 1]))
            change -= 2 * math.pi * round((change - 2 * natural) / (2 * math.pi))
        link.roll.to(link.roll.now + change, span)

    def _natural(self, direction: Floats) -> Floats:
        return _lying_naturally(self.limb, self.swivel, *direction.round(5).tolist())

    def _twist(self, twist: Amount, goal: Revolution, share: float, kind: str) -> None:
        inward, outward = (self.limb.side * math.radians(each) for each in _TWISTS[kind])
        wanted = share * goal.angle + float(twist.now) * (not goal.is_from_neutral)
        allowed = sorted((-inward, wanted, outward))[1]
        twist.to(allowed, goal.span)
        self._fall_short(goal, "twist", abs(wanted - allowed))

    def _move_hinge(self, goal: Goal) -> None:
        if isinstance(goal, Contraction):
            self.aiming.to(0.0, goal.span)
            bend = self.bends.get(id(goal), self.soft if goal.bend is None else goal.bend)
            self.hinge.aim(
                -self._bent(min(bend, self.most))[:, 1], goal.span, ahead=-self.front * Z
            )
        elif goal.part.name == self.lower and not is_twisting(goal):
            if isinstance(goal, Direction) and is_aiming(goal):
                goal = self._hanging_wide(goal)
                self.aiming.to(float(goal.vector is not None and goal.vector[1] > -0.95), goal.span)
            _follow(self.hinge, goal, self._bent(self.soft))
            if is_aiming(goal):
                bend = math.acos(np.clip(-self.hinge.direction[1], -1, 1))
                self._fall_short(goal, "bend", bend - self.most)

    def _hanging_wide(self, goal: Direction) -> Direction:
        """A forearm that is told to hang goes as wide of the hip as its upper arm does."""
        if not self.spread or goal.vector is None or goal.vector[1] > -0.95:
            return goal
        upper = self.axes.carrier.then(goal.span.end).T @ self.hinge.axes.carrier.then(
            goal.span.end
        )
        wide = about(Z, self.limb.side * self.spread * hanging(upper))
        return goal._replace(vector=vector_of(wide @ goal.vector))

    def _move_shift(self, goal: Goal) -> None:
        if isinstance(goal, Direction) and goal.is_movement:
            stroke = self.axes.turn(goal.axes, goal.span.start) @ (goal.vector or (0.0, 0.0, 0.0))
            self.shift.to(self.shift.now + stroke, goal.span)
        elif (
            isinstance(goal, Direction)
            and self.shift.spans
            and goal.part.name in (self.whole, self.upper)
        ):
            self.shift.to(np.zeros(3), goal.span)

    def _move_end_twist(self, goal: Goal) -> None:
        if isinstance(goal, Revolution) and goal.is_about_itself:
            is_whole = goal.part.name == self.whole
            share = (1 - _UPPER_SHARE) * (self.is_arm and goal.is_twist) if is_whole else 1.0
            if share or (self.is_arm and goal.is_from_neutral):
                self._twist(self.end_twist, goal, share, "lower")

    def _move_end(self, goal: Goal) -> None:
        link = self.end
        if isinstance(goal, Contraction):
            bend = goal.bend or 0
            link.orient(
                about(Z, -self.limb.side * 0.6 * bend) if self.is_arm else about(X, -bend),
                goal.span,
            )
        elif isinstance(goal, Direction) and goal.vector is not None and not goal.is_movement:
            wanted = link.axes.turn(goal.axes, goal.span.end) @ goal.vector
            if self.is_arm:
                self._fall_short(goal, "bend", math.acos(np.clip(-wanted[1], -1, 1)) - _MOST_WRIST)
            link.aim(_within_reach(wanted, self.limb) if self.is_arm else wanted, goal.span)
        elif goal.part.name != "palm" and not is_twisting(goal):
            _follow(link, goal, self.rest)

    def _move_palm(self, goal: Goal, hand: Axes) -> None:
        """It turns about the hand's length as far as that helps, and the wrist does the rest."""
        side = self.limb.side
        if isinstance(goal, Facing):
            turn = hand.turn(goal.axes, goal.span.end)
            x, y, z = turn @ goal.vector
            # Facing along the arm, the palm is left down, so that the fingers point up.
            x, _, z = (x, y, z) + 0.02 * y * turn[:, 1]
            twist = (math.atan2(z, -side * x) + 2.7) % (2 * math.pi) - 2.7
            self.palm.to((side * twist, side * math.asin(np.clip(-y, -1, 1))), goal.span)
        elif goal.part.name == "palm" and isinstance(goal, Direction):
            self.palm.to(np.zeros(2), goal.span)


def hanging(upper: Floats) -> Floats:
    """From 1 for an upper link that hangs plumb from what carries it, to 0."""
    return ease(1 - np.arccos(upper[..., 1, 1].clip(-1, 1)) / _HANGING)


@lru_cache(maxsize=512)
def _lying_naturally(limb: Limb, swivel: float, *direction: float) -> Floats:
    """The frame of a straight limb that points that way."""
    swivels = np.array([swivel])
    frame: Floats = limb.frames(Angles(unit(np.array([direction])), swivels, 0 * swivels))[0][0]
    return frame


def _round_the_trunk(arm: Limb, start: Floats, end: Floats) -> Floats | None:
    """A way for an arm whose shortest one would go through the body."""
    across = [each for each in (start, end) if -arm.side * each[0] > _ACROSS and each[1] < 0.75]
    first, second = (_face_of(arm, each) for each in (start, end))
    if first * second < 0:
        x, y, _ = unit(abs(end[2]) * start + abs(start[2]) * end)
        is_through = arm.side * x < -0.1 and y < 0.7
        return unit(arm.sided(0.3, -1, 0)) if is_through else None
    if len(across) == 1 and min(start[1], end[1]) < -0.95:  # It hangs at one end.
        return unit(start + end + np.sign(first + second) * _BOWING * Z)
    return None


def _face_of(arm: Limb, direction: Floats) -> int:
    """1 if it points before the body, and -1 behind it. Straight across is before it."""
    if direction[2] < BEHIND:
        return -1
    return int(direction[2] > 0.1 or -arm.side * direction[0] > _ACROSS)


def _carried_round(start: Floats, end: Floats) -> Floats | None:
    """The way by which a lifted leg keeps its height, as in a rond de jambe."""
    first, second = (complex(each[2], each[0]) for each in (start, end))
    if min(abs(first), abs(second)) < _LIFTED:
        return None
    middle = first / abs(first) + second / abs(second)
    if not 0.9 < abs(middle) < 1.99:
        return None
    slope = (math.asin(start[1]) + math.asin(end[1])) / 2
    level = middle / abs(middle) * math.cos(slope)
    return np.array([level.imag, math.sin(slope), level.real])


def _trailing(timing: Timing) -> Floats:
    """A hand trails a quick or a light movement, and not a strong or a direct one."""
    weight, _, _, space = timing.efforts.T
    trailing: Floats = (
        0.11 * (1 - weight) * (1 - space.clip(0)) / (timing.ends - timing.starts).clip(0.5)
    )
    return trailing


def _follow(link: Link, goal: Goal, rest: Floats | None = None) -> None:
    """Any goal that needs nothing but the link."""
    if isinstance(goal, SpaceHold):
        link.hold(goal)
    elif isinstance(goal, Revolution):
        link.revolve(goal)
    elif isinstance(goal, Orientation):
        link.orient(trunk_turn(np.array(goal[2:])), goal.span)
    elif isinstance(goal, Direction) and not goal.is_movement:
        if goal.vector is not None:
            link.aim(link.axes.turn(goal.axes, goal.span.end) @ goal.vector, goal.span)
        elif rest is not None:
            link.orient(rest, goal.span)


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
    if angle.max() <= _MOST_WRIST:
        return hand
    allowed = np.minimum(angle, np.minimum(_MOST_WRIST, 1.4 * (np.pi - angle)))
    return about(unit(cross(Y, up)), allowed - angle) @ hand
